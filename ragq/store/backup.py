"""One archive of a data folder. The index is left out: the database has all that rebuilds it."""

import hashlib
import io
import json
import os
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from ragq.config import Settings
from ragq.errors import BadRequest, Conflict, Unreadable
from ragq.store import database
from ragq.store.database import DATABASE_FILE, db, rows
from ragq.store.files import PARTIAL_PREFIX

MANIFEST = "manifest.json"
_KEPT = ("ragq.toml", "documents", "state/trash", "state/evaluations")


def write_backup(settings: Settings, archive: Path) -> int:
    """The database is one moment's. Files that change meanwhile are noticed after a restore."""
    if not (settings.state / DATABASE_FILE).exists():
        raise BadRequest(f"{settings.data} is not a ragq data folder. Pass --data.")
    if archive.resolve().is_relative_to(settings.documents):
        raise BadRequest("An archive must not be written among the documents.")
    database.connect(settings.state)
    digests = {}
    with tempfile.TemporaryDirectory(dir=archive.parent, prefix=".ragq-") as scratch:
        snapshot = Path(scratch, DATABASE_FILE)
        partial = Path(scratch, "archive")
        rows("VACUUM INTO ?", str(snapshot))
        with tarfile.open(partial, "w:gz", compresslevel=1) as tar:
            for name, file in [(f"state/{DATABASE_FILE}", snapshot), *_contents(settings.data)]:
                if digest := _add(tar, name, file, scratch):
                    digests[name] = digest
            manifest = json.dumps(digests).encode()
            entry = tarfile.TarInfo(MANIFEST)
            entry.size = len(manifest)
            tar.addfile(entry, io.BytesIO(manifest))
        with open(partial, "rb") as written:
            os.fsync(written.fileno())
        partial.chmod(0o600)
        partial.replace(archive)
    return len(digests)


def _contents(data: Path) -> Iterator[tuple[str, Path]]:
    for top in (data / name for name in _KEPT):
        yield str(top.relative_to(data)), top.resolve()
        for folder, folders, files in os.walk(top):
            for file in (Path(folder, name) for name in (*folders, *files)):
                if not file.name.startswith(PARTIAL_PREFIX):
                    yield str(file.relative_to(data)), file


def _add(tar: tarfile.TarFile, name: str, file: Path, scratch: str) -> str | None:
    """The digest of what was stored, if it is a file."""
    try:
        entry = tar.gettarinfo(file, name)
        if entry is None or not (entry.isfile() or entry.islnk()):
            if entry and (entry.isdir() or entry.issym()):
                tar.addfile(entry)
            return None
        # A copy first, since the file may grow or shrink while it is read.
        with (
            open(file, "rb") as content,
            tempfile.SpooledTemporaryFile(8 << 20, dir=scratch) as copy,
        ):
            shutil.copyfileobj(content, copy)
            entry.type = tarfile.REGTYPE
            entry.linkname = ""
            entry.size = copy.tell()
            copy.seek(0)
            tar.addfile(entry, copy)
            copy.seek(0)
            return hashlib.file_digest(copy, "sha256").hexdigest()
    except FileNotFoundError:
        return None


def restore_backup(archive: Path, data: Path) -> int:
    """Nothing is put in place until all of it has been verified."""
    if data.exists() and any(
        (data / name).exists() for name in ("state", "documents", "ragq.toml")
    ):
        raise Conflict(f"{data} is not empty. Restore into a new folder, with --data.")
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data, prefix=".ragq-") as scratch:
        unpacked = Path(scratch)
        count = _unpack(archive, unpacked)
        database.migrate(unpacked / "state")
        rows("DELETE FROM fact WHERE key LIKE 'index %' OR key LIKE 'damaged %'")
        db.close_all()
        for part in unpacked.iterdir():
            part.rename(data / part.name)
    os.sync()
    return count


def _unpack(archive: Path, folder: Path) -> int:
    def safe(entry: tarfile.TarInfo, target: str) -> tarfile.TarInfo | None:
        try:
            return tarfile.data_filter(entry, target)
        except (tarfile.AbsoluteLinkError, tarfile.LinkOutsideDestinationError):
            return None  # such links are never followed, so nothing searchable is lost

    try:
        with tarfile.open(archive, "r:gz") as tar:
            tar.extractall(folder, filter=safe)
            # gzip's own checksum is at the very end.
            while tar.fileobj and tar.fileobj.read(1 << 20):
                pass
        digests = json.loads((folder / MANIFEST).read_bytes())
        (folder / MANIFEST).unlink()
        for name in {f"state/{DATABASE_FILE}", *digests}:
            with open(folder / name, "rb") as content:
                if hashlib.file_digest(content, "sha256").hexdigest() != digests[name]:
                    raise ValueError(f"{name} does not match its checksum")
    except (tarfile.TarError, zlib.error, EOFError, OSError, ValueError, KeyError) as error:
        raise Unreadable(
            f"{archive} cannot be restored, and nothing was changed: {error}"
        ) from error
    return len(digests)
