"""Where a model's files are: in a folder or on Hugging Face, and once prepared, in the cache."""

import hashlib
import os
import sys
from pathlib import Path

from ragq.config import cache_folder
from ragq.errors import ModelError


def fetch(source: str) -> Path:
    if Path(source).expanduser().exists():
        return Path(source).expanduser()
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(
            source,
            allow_patterns=["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja"],
            ignore_patterns=["onnx/*", "openvino/*", "runs/*"],
        )
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Cannot get the model {source}: it is no folder here, and Hugging Face gave "
            f"{type(error).__name__}. Check the name; with no network, name a folder that holds "
            "the model, or install from a bundle."
        ) from error
    return Path(folder)


def prepared_folder(source: str) -> Path:
    """Where a model is, or will be, prepared. A folder whose weights change is a new model."""
    weights = Path(source).expanduser() / "model.safetensors"
    identity = source
    if weights.exists():
        identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime_ns}"
    digest = hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]
    name = f"models-1/{Path(source).name}-{digest}"
    bundled = Path(sys.prefix, "share", "ragq", name)
    return bundled if bundled.exists() else cache_folder() / name
