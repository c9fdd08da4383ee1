"""Fetch and prepare the models that run inside ragq, which `Settings.local_models` lists."""

import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx

from ragq.config import Settings
from ragq.errors import RagqError, Unavailable
from ragq.inference.hub import prepared_folder
from ragq.language import message
from ragq.process import spawn

log = logging.getLogger(__name__)
HUB_ANSWER_SECONDS = 3


def prepare_to_serve(settings: Settings) -> Settings:
    """Prepare what is missing, and give the settings with any optional model that failed off."""
    missing = [m for m in settings.local_models if not prepared_folder(m.source).exists()]
    # An optional model must not hold up the start of a machine that has no network.
    optional_downloads = [m for m in missing if not m.required and not _is_path(m.source)]
    is_offline = bool(optional_downloads) and not _hub_answers()

    for model in missing:
        try:
            ensure_prepared(model.source, offline=is_offline and not model.required)
        except Unavailable as error:
            if model.required:
                raise
            log.warning(
                message("local_model_left_out", setting=model.setting, reason=error.args[0])
            )
            settings = settings.model_copy(update={model.setting: ""})
    return settings


def ensure_prepared(source: str, *, offline: bool = False) -> Path:
    """Give a model's prepared folder, making it if need be. `offline` forbids a download."""
    folder = prepared_folder(source)
    if folder.exists():
        return folder
    environment = dict(os.environ)
    if offline:
        environment["HF_HUB_OFFLINE"] = "1"
    else:
        print(message("local_model_preparing", source=source), flush=True)
    # A child process takes the converter's memory with it when it ends.
    arguments = (f"{__name__}:_prepare", source, folder)
    child = spawn(*arguments, env=environment, stdout=subprocess.PIPE)
    reason = child.communicate()[0].decode().strip()
    if child.returncode:
        raise Unavailable(reason or message("local_model_failed", source=source))
    return folder


def _prepare(source: str, folder: str) -> None:
    """Run in the child, which tells its parent of a failure on standard output."""
    from ragq.inference.prepare import prepare

    try:
        prepare(source, Path(folder))
    except RagqError as error:
        print(error)
        sys.exit(1)


def _is_path(source: str) -> bool:
    return Path(source).expanduser().exists()


def _hub_answers() -> bool:
    """Say whether Hugging Face answers promptly. A firewall that drops packets never says no."""
    from huggingface_hub import constants

    answered = threading.Event()

    def ask() -> None:
        with suppress(httpx.HTTPError):
            httpx.head(constants.ENDPOINT)
            answered.set()

    if not constants.HF_HUB_OFFLINE:
        # In a thread, because no timeout covers looking up the host's name.
        asking = threading.Thread(target=ask, daemon=True)
        asking.start()
        asking.join(HUB_ANSWER_SECONDS)
    return answered.is_set()
