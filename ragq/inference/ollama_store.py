"""Copy a model out of Ollama's folder of models. Its API has no way to export one.

The folder keeps content in `blobs/`, named by digest. A manifest lists the blobs of one model.
Older releases keep it at `manifests/HOST/OWNER/MODEL/TAG`. Newer ones keep it as a blob too, with
a link under `manifests-v2/`, and there it may be a list of manifests, one for each runner.
"""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from ragq.errors import BadRequest
from ragq.language import message

SYSTEM_STORE = Path("/usr/share/ollama/.ollama/models")
_LIBRARY_HOST, _OLD_LIBRARY_HOST = "ollama.com", "registry.ollama.ai"


def copy_model(model: str, target: Path) -> None:
    """Copy a model's files from this machine's Ollama into `target`, in the same layout."""
    stores = [Path.home() / ".ollama/models", SYSTEM_STORE]
    if chosen := os.environ.get("OLLAMA_MODELS"):
        stores.insert(0, Path(chosen))
    for store in stores:
        if files := _model_files(store, model):
            for file in files:
                copy = target / file.relative_to(store)
                copy.parent.mkdir(parents=True, exist_ok=True)
                # A link is copied as a file, which Ollama accepts and any disk can hold.
                shutil.copyfile(file, copy)
            return
    folders = ", ".join(map(str, stores))
    raise BadRequest(message("bundle_model_missing", model=model, folders=folders))


def _model_files(store: Path, model: str) -> set[Path]:
    """Give each whole manifest of the model, in either layout, and the blobs that they need."""
    files: set[Path] = set()
    for manifest in store.glob("manifests*/*/*/*/*"):
        host, owner, name, tag = manifest.parts[-4:]
        is_wanted = _full_name(f"{host}/{owner}/{name}:{tag}") == _full_name(model)
        if is_wanted and (blobs := _blobs_of_file(store, manifest)):
            files |= {manifest, *blobs}
    return files


def _full_name(model: str) -> tuple[str, ...]:
    """Give the host, owner, name and tag, with Ollama's defaults for those that are left out."""
    *path, last = model.lower().replace("%3a", ":").split("/")
    name, _, tag = last.partition(":")
    owner = path.pop() if path else "library"
    host = path.pop() if path else _LIBRARY_HOST
    return host.replace(_OLD_LIBRARY_HOST, _LIBRARY_HOST), owner, name, tag or "latest"


def _blobs_of_file(store: Path, manifest: Path) -> set[Path]:
    return _blobs(store, json.loads(manifest.read_bytes())) if manifest.is_file() else set()


def _blobs(store: Path, manifest: dict[str, Any]) -> set[Path]:
    """Give the blobs that a manifest needs, or none if the store does not have them all."""
    if entries := manifest.get("manifests"):
        # Ollama pulls only those entries of a list that it can run.
        return {blob for entry in entries for blob in _blobs(store, entry)}
    if "layers" in manifest:
        blobs = {_blob(store, part) for part in (manifest["config"], *manifest["layers"])}
        return blobs if all(blob.is_file() for blob in blobs) else set()
    # What is left is an entry of a list that refers to a manifest by its digest.
    referred = _blob(store, manifest)
    blobs = _blobs_of_file(store, referred)
    return {referred, *blobs} if blobs else set()


def _blob(store: Path, reference: dict[str, str]) -> Path:
    return store / "blobs" / reference["digest"].replace(":", "-")
