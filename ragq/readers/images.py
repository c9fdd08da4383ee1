"""Picture files, which are all left for OCR."""

import hashlib
import io
from functools import partial

from PIL import Image

from ragq.readers.blocks import Block, Limits, Picture, Reading


def read(data: bytes, limits: Limits) -> Reading:
    with Image.open(io.BytesIO(data)) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    limits.check_pages(count)
    digest = hashlib.sha256(data).hexdigest()
    blocks = []
    for page in range(1, count + 1):
        picture = Picture(f"{digest}:{page}", partial(_frame, data, page), is_page=True)
        blocks.append(Block("picture", page=page, picture=picture))
    return Reading(blocks)


def _frame(data: bytes, page: int) -> Image.Image:
    image = Image.open(io.BytesIO(data))
    image.seek(page - 1)
    return image
