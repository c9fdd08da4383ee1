"""Make a folder with all that a machine with no network needs to install ragq."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from ragq.config import Settings
from ragq.errors import BadRequest, Conflict, RagqError
from ragq.inference import ollama_store
from ragq.inference.hub import bundled_name
from ragq.inference.local_models import ensure_prepared
from ragq.language import message

DEPLOY = Path(__file__).with_name("deploy")


def make_bundle(
    settings: Settings, folder: Path, source: str | None, with_chat_model: bool
) -> None:
    """Fill `folder`, or leave it empty on failure. `source` is where pip is to get ragq."""
    if any(folder.glob("*")):
        raise Conflict(message("bundle_folder_not_empty", folder=folder))
    source = source or _own_source()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        bundle = Path(scratch)
        _gather_models(settings, bundle, with_chat_model)
        _gather_wheels(source, bundle / "wheels")
        (bundle / "python-version").write_text("{}.{}\n".format(*sys.version_info))
        shutil.copytree(DEPLOY, bundle, dirs_exist_ok=True)
        for part in list(bundle.iterdir()):
            part.rename(folder / part.name)


def _gather_models(settings: Settings, bundle: Path, with_chat_model: bool) -> None:
    if with_chat_model:
        ollama_store.copy_model(settings.chat_model, bundle / "ollama")
    if settings.ollama_embed_model:
        ollama_store.copy_model(settings.ollama_embed_model, bundle / "ollama")
    # Optional models are carried too: the offline machine has no other way to get them.
    for source in {model.source for model in settings.local_models}:
        shutil.copytree(ensure_prepared(source), bundle / "share" / bundled_name(source))


def _gather_wheels(source: str, wheels: Path) -> None:
    """Build ragq's wheel first, since pip cannot add an extra to every kind of source."""
    _pip_wheel(
        wheels, "--no-deps", str(Path(source).resolve()) if Path(source).exists() else source
    )
    (own_wheel,) = wheels.glob("*.whl")
    _pip_wheel(wheels, f"{own_wheel}[mcp]")


def _pip_wheel(wheels: Path, *arguments: str) -> None:
    command = [sys.executable, "-m", "pip", "wheel", f"--wheel-dir={wheels}", *arguments]
    if subprocess.run(command).returncode:
        raise RagqError(message("bundle_wheels_failed"))


def _own_source() -> str:
    """Give the checkout, wheel or git commit from which pip installed this ragq."""
    origin = json.loads(distribution("ragq").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        raise BadRequest(message("bundle_source_unknown"))
    if git := origin.get("vcs_info"):
        return f"git+{origin['url']}@{git['commit_id']}"
    return str(origin["url"])
