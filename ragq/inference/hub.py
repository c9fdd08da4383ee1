"""Where a model's files are: in a folder or on Hugging Face, and once prepared, in the cache."""

import hashlib
import os
import sys
from pathlib import Path

from ragq.config import cache_folder
from ragq.errors import ModelError
from ragq.language import message


def fetch(source: str) -> Path:
    """Give `source` if it is a path here. Otherwise download the model of that name."""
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
        problem = message("local_model_not_found", source=source, error=type(error).__name__)
        raise ModelError(problem) from error
    return Path(folder)


def prepared_folder(source: str) -> Path:
    """Return where a model is, or will be, prepared: in an installed bundle, or in the cache."""
    name = _prepared_name(source, _identity(source))
    bundled = Path(sys.prefix, "share", "ragq", name)
    return bundled if bundled.exists() else cache_folder() / name


def bundled_name(source: str) -> Path:
    """Give a model's place in a bundle, where it is found even if its folder was left behind."""
    return _prepared_name(source, identity=source)


def _identity(source: str) -> str:
    """A folder whose weights or settings change is a new model. A Hugging Face name never is."""
    folder = Path(source).expanduser()
    weights = folder / "model.safetensors"
    if not weights.exists():
        return source
    files = [weights, *sorted(folder.glob("*.json")), *sorted(folder.glob("*/config.json"))]
    versions = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return f"{folder.resolve()} {versions}"


def _prepared_name(source: str, identity: str) -> Path:
    digest = hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]
    return Path("models-1", f"{Path(source).name}-{digest}")
