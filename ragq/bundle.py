"""A folder with all that a machine with no network needs."""

import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from ragq.config import Settings
from ragq.errors import BadRequest, Conflict, RagqError
from ragq.inference.encoder import Encoder
from ragq.inference.hub import prepared_folder

DEPLOY = Path(__file__).with_name("deploy")


def make_bundle(
    settings: Settings, folder: Path, source: str | None, with_chat_model: bool
) -> None:
    if any(folder.glob("*")):
        raise Conflict(f"{folder} is not empty. Name a new folder.")
    for model in filter(
        None, (settings.chat_model if with_chat_model else "", settings.ollama_embed_model)
    ):
        _copy_from_ollama(model, folder / "ollama")
    for model in settings.local_models:
        Encoder(model)
        prepared = prepared_folder(model)
        shutil.copytree(prepared, folder / "share" / prepared.parent.name / prepared.name)
    source = source or _own_source()
    wanted = f"ragq[mcp] @ {Path(source).resolve().as_uri() if Path(source).exists() else source}"
    if subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--wheel-dir", folder / "wheels", wanted]
    ).returncode:
        raise RagqError("pip could not gather the wheels: see above.")
    (folder / "python-version").write_text("{}.{}\n".format(*sys.version_info))
    shutil.copytree(DEPLOY, folder, dirs_exist_ok=True)


def _own_source() -> str:
    origin = json.loads(distribution("ragq").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        raise BadRequest("It is not known where this ragq came from. Pass --source.")
    git = origin.get("vcs_info")
    return f"git+{origin['url']}@{git['commit_id']}" if git else str(origin["url"])


def _copy_from_ollama(model: str, target: Path) -> None:
    name, _, tag = model.partition(":")
    stores = (
        os.environ.get("OLLAMA_MODELS"),
        Path.home() / ".ollama/models",
        "/usr/share/ollama/.ollama/models",
    )
    for store in (Path(each) for each in stores if each):
        for manifest in store.glob(f"manifests/**/{name}/{tag or 'latest'}"):
            parts = json.loads(manifest.read_bytes())
            blobs = [
                store / "blobs" / part["digest"].replace(":", "-")
                for part in (parts["config"], *parts["layers"])
            ]
            for file in (manifest, *blobs):
                (copy := target / file.relative_to(store)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
            return
    raise BadRequest(
        f"This machine's Ollama has no {model}. Run: ragq models pull {model} (or set OLLAMA_MODELS)"
    )
