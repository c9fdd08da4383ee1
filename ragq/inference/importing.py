"""Import a model into Ollama from a GGUF file or from safetensors weights.

Every release of Ollama takes a GGUF file as it is. Older ones also convert safetensors and
quantise. Newer ones leave both to llama.cpp's tools, except for models that run on MLX.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ragq.errors import BadRequest, ModelError
from ragq.inference.hub import fetch
from ragq.inference.ollama import Ollama, Step
from ragq.inference.readiness import release
from ragq.language import message

QUANTISES_GGUF_BEFORE = "0.34.1"
_SAFETENSORS_FILES = ("*.safetensors", "*.json", "*.model", "*.jinja", "1_Pooling/config.json")
_GGUF_NAME = "model.gguf"  # Ollama refuses some characters that a file's own name may have.


def import_model(ollama: Ollama, source: str, name: str, quantize: str | None) -> Iterator[Step]:
    """Import `source`, a file, a folder or a Hugging Face name, as the model `name`."""
    version = ollama.server_version()
    # What is sure to fail is refused before gigabytes are downloaded or copied.
    is_gguf_level = (quantize or "").lower().startswith("q")
    if is_gguf_level and release(version) >= release(QUANTISES_GGUF_BEFORE):
        raise BadRequest(message("import_cannot_quantise", version=version, level=quantize))

    files = _model_files(source)
    try:
        yield from ollama.create(name, files, quantize)
    except ModelError as error:
        needs_converting = quantize or _GGUF_NAME not in files
        if needs_converting and ollama.is_up():
            advice = message("import_cannot_convert", version=version, reason=error.args[0])
            raise ModelError(advice) from error
        raise


def _model_files(source: str) -> dict[str, Path]:
    """Give the files to import, by the names that Ollama is to know them by."""
    if source.lower().endswith(".gguf") and not Path(source).expanduser().exists():
        raise BadRequest(message("import_file_missing", file=source))
    found = fetch(source)
    if found.is_file():
        return {_GGUF_NAME: _whole_gguf(found)}
    if any(found.glob("*.safetensors")):
        files = [file for pattern in _SAFETENSORS_FILES for file in found.glob(pattern)]
        return {str(file.relative_to(found)): file for file in files}
    gguf_files = list(found.glob("*.gguf"))
    if len(gguf_files) != 1:
        raise BadRequest(message("import_no_weights", source=source))
    return {_GGUF_NAME: _whole_gguf(gguf_files[0])}


def _whole_gguf(file: Path) -> Path:
    with open(file, "rb") as content:
        if content.read(4) != b"GGUF":
            raise BadRequest(message("import_not_gguf", file=file))
    if re.search(r"-\d{5}-of-(?!00001)\d{5}$", file.stem):
        raise BadRequest(message("import_gguf_part", file=file))
    return file
