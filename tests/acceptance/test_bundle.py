"""Making a bundle, and installing from it on paths that have spaces in them."""

import hashlib
import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from ragq.bundle import make_bundle
from ragq.config import Settings
from ragq.errors import BadRequest, RagqError
from tests.support.models import NO_OPTIONAL_MODELS
from tests.support.references import NEWER_FILES, variant
from tests.support.service import environment

PROJECT = Path(__file__).parents[2]
OLD_PLACE = "manifests/registry.ollama.ai/library/chat/4b"
NEW_PLACE = "manifests-v2/ollama.com/library/chat/4b"
NO_LOCAL_MODELS = NO_OPTIONAL_MODELS | {"embed_model": "ollama:chat:4b"}


class Store:
    """A folder of models, laid out as Ollama lays it out."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "blobs").mkdir(parents=True)

    def blob(self, content):
        digest = hashlib.sha256(content.encode()).hexdigest()
        (self.folder / f"blobs/sha256-{digest}").write_text(content)
        return {"digest": f"sha256:{digest}"}

    def manifest(self, weights):
        return json.dumps({"config": self.blob("config"), "layers": [self.blob(weights)]})

    def name(self, place, manifest):
        """Old releases keep a manifest under its name. New ones link the name to a blob."""
        file = self.folder / place
        file.parent.mkdir(parents=True, exist_ok=True)
        if place.startswith("manifests-v2"):
            file.symlink_to("../../../../blobs/" + self.blob(manifest)["digest"].replace(":", "-"))
        else:
            file.write_text(manifest)


def blobs(store):
    return {file.read_text() for file in (store / "blobs").iterdir()}


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "store"))
    return Store(tmp_path / "store")


@pytest.fixture
def bundle_models(tmp_path, monkeypatch):
    """Makes a bundle with a chat model and no wheels, and gives its folder of Ollama's models."""
    monkeypatch.setattr("ragq.bundle._gather_wheels", lambda *_: None)
    monkeypatch.setattr("ragq.inference.ollama_store.SYSTEM_STORE", tmp_path / "system store")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))

    def make(model="chat:4b"):
        settings = Settings(chat_model=model, **NO_LOCAL_MODELS)
        make_bundle(settings, tmp_path / "my bundle", str(PROJECT), with_chat_model=True)
        return tmp_path / "my bundle/ollama"

    return make


@pytest.fixture
def machine(tmp_path):
    """The environment of a machine with a home of its own, where `says` scripts a command."""
    commands = tmp_path / "commands"
    commands.mkdir()

    def says(command, output):
        (commands / command).write_text(f"#!/bin/sh\necho '{output}'\n")
        (commands / command).chmod(0o755)

    says("getent", "")
    says("systemctl", "")
    own = {"HOME": str(tmp_path / "home"), "PATH": f"{commands}:{os.environ['PATH']}"}
    return environment() | own | {"OLLAMA_MODELS": ""}, says


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("place", [OLD_PLACE, NEW_PLACE])
def test_the_chat_model_is_found_in_either_layout(place, store, bundle_models):
    store.name("manifests/registry.ollama.ai/someone/chat/4b", store.manifest("a namesake"))
    store.name(place, manifest := store.manifest("weights"))
    bundled = bundle_models("Chat:4B")
    assert (bundled / place).read_text() == manifest
    assert not (bundled / place).is_symlink()  # A memory stick may not hold links.
    assert blobs(bundled) - {manifest} == {"config", "weights"}


def test_a_list_of_manifests_brings_those_that_were_pulled(store, bundle_models):
    pulled = store.manifest("weights")
    inline = json.loads(store.manifest("other weights"))
    not_pulled = {"digest": "sha256:" + "0" * 64}
    store.name(NEW_PLACE, json.dumps({"manifests": [not_pulled, store.blob(pulled), inline]}))
    assert blobs(bundle_models()) >= {pulled, "config", "weights", "other weights"}


def test_a_model_with_a_blob_missing_is_refused(store, bundle_models):
    store.name(OLD_PLACE, store.manifest("weights"))
    next((store.folder / "blobs").iterdir()).unlink()
    with pytest.raises(BadRequest, match="ragq models pull chat:4b"):
        bundle_models()


def test_a_bundle_that_fails_leaves_nothing_in_the_way(store, tmp_path):
    store.name(OLD_PLACE, store.manifest("weights"))
    (tmp_path / "empty").mkdir()
    with pytest.raises(RagqError, match="pip"):
        make_bundle(Settings(**NO_LOCAL_MODELS), tmp_path / "out", str(tmp_path / "empty"), False)
    assert not any((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("user", "service", "place"),
    [
        ("", "", "home/.ollama/models"),
        ("ollama:x:9:9::{}/system:/bin/false", "PATH=/bin", "system/.ollama/models"),
        ("ollama:x:9:9::{}/system:/bin/false", 'A=b "OLLAMA_MODELS={}/big disk"', "big disk"),
    ],
)
def test_the_model_goes_where_ollama_looks(
    user, service, place, store, bundle_models, machine, tmp_path
):
    env, says = machine
    says("getent", user.format(tmp_path))
    says("systemctl", service.format(tmp_path))
    store.name(NEW_PLACE, manifest := store.manifest("weights"))
    earlier = Store(tmp_path / place)
    earlier.name(NEW_PLACE, earlier_manifest := earlier.manifest("earlier weights"))
    if os.geteuid() == 0:
        os.chown(earlier.folder, 9, 9)

    run("sh", bundle_models().parent / "install-models.sh", env=env)

    installed = earlier.folder / NEW_PLACE
    assert installed.read_text() == manifest
    assert installed.stat().st_uid == earlier.folder.stat().st_uid
    assert blobs(earlier.folder) >= {"weights", earlier_manifest}


def test_a_bundle_installs_and_has_its_models_with_no_network(
    store, machine, tmp_path, monkeypatch
):
    """To keep this quick, only ragq's own wheel is bundled, and our libraries are lent to it."""
    env, says = machine
    says("getent", f"ollama:x:9:9::{tmp_path}/system:/bin/false")
    source = tmp_path / "source"
    for name in ("ragq", "data/sample"):
        shutil.copytree(PROJECT / name, source / name)
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, source)
    store.name(OLD_PLACE, store.manifest("weights"))
    model = variant(tmp_path / "encoder", NEWER_FILES)
    models = NO_LOCAL_MODELS | {"second_embed_model": model}
    monkeypatch.setattr("ragq.inference.hub.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PIP_NO_DEPS", "1")
    make_bundle(Settings(chat_model="chat:4b", **models), tmp_path / "my bundle", str(source), True)
    shutil.rmtree(model)

    run("sh", "my bundle/install.sh", "R&D 100% tools", cwd=tmp_path, env=env)

    target = tmp_path / "R&D 100% tools"
    assert "weights" in blobs(tmp_path / "system/.ollama/models")
    lent = {"PYTHONPATH": sysconfig.get_path("purelib"), "HF_HUB_OFFLINE": "1"}
    check = """
import pkgutil, sys, ragq
from ragq.inference.embedder import LocalEmbedder
from ragq.language import message
for module in pkgutil.walk_packages(ragq.__path__, "ragq."):
    print(module.name)
print(ragq.__file__, LocalEmbedder(sys.argv[1]).queries(["Hello"]).shape, message("chat_server"))
"""
    said = run(target / "bin/python", "-c", check, model, cwd=target, env=env | lent)
    assert str(target) in said and "(1, 384)" in said
    packages = {
        ".".join(file.parent.relative_to(PROJECT).parts)
        for file in PROJECT.glob("ragq/*/**/__init__.py")
    }
    assert packages <= set(said.split())
    assert "serve" in run(target / "bin/ragq", "--help", env=env | lent)

    unit = target / "ragq.service"
    assert f'ExecStart="{tmp_path}/R&D 100%% tools/bin/ragq" serve' in unit.read_text()
    if shutil.which("systemd-analyze"):
        run("systemd-analyze", "verify", shutil.copy(unit, tmp_path))
