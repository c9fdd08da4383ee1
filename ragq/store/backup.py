"""One archive of a data folder. The index is left out: the database has all that rebuilds it."""

import hashlib
import io
import json
import os
import stat
import tarfile
import tempfile
import zlib
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ragq.config import Settings
from ragq.errors import BadRequest, Conflict, Unreadable
from ragq.language import message
from ragq.store import database, facts
from ragq.store.database import DATABASE_FILE, array, db, rows
from ragq.store.folders import Folders, allow_deep_trees, readable, relative_path, signature_of
from ragq.store.staging import DOCUMENTS, Copy, Item, Staging, Survey
from ragq.store.whereabouts import State, Whereabouts

MANIFEST = "manifest.json"
DATABASE_NAME = f"state/{DATABASE_FILE}"
MOST_PASSES = 8
MOST_NAMED = 10


class _Listed(NamedTuple):
    """A document's row, with only columns that every format has.

    A backup made before an upgrade must stay in its format, so that the older ragq can restore it.
    """

    id: int
    location: str
    signature: str
    device: str


def write_backup(settings: Settings, archive: Path) -> int:
    """Write an archive that holds every document its database lists, and return its file count.

    The database is copied first, and then the files. A document that was deleted or moved in
    between is taken out of the copied database; after a restore, a moved file is found anew.
    """
    if not (settings.state / DATABASE_FILE).exists():
        raise BadRequest(message("backup_no_data_folder", data=settings.data))
    if archive.resolve().is_relative_to(settings.documents.resolve()):
        raise BadRequest(message("backup_among_documents"))
    folders = Folders(settings)
    with tempfile.TemporaryDirectory(dir=archive.parent, prefix=".ragq-") as scratch_name:
        scratch = Path(scratch_name)
        database.connect(settings.state)
        rows("VACUUM INTO ?", str(scratch / DATABASE_FILE))
        database.connect(scratch)
        try:
            items = _gather(Staging(settings.data, folders, scratch), folders)
            _unlist_all_but(items, folders)
            database.forget_deleted_text()  # which also moves the log into the database file
        finally:
            database.connect(settings.state)
        snapshot = Copy(scratch / DATABASE_FILE, _digest(scratch / DATABASE_FILE))
        snapshot.file.chmod(0o600)
        items = {DATABASE_NAME: Item(snapshot.file.stat(), snapshot), **items}
        partial = scratch / "archive"
        file_count = _pack(items, partial)
        partial.replace(archive)
    return file_count


def restore_backup(archive: Path, data: Path) -> int:
    """Unpack an archive into a new data folder. Nothing is put in place until all is verified."""
    if any((data / name).exists() for name in ("state", DOCUMENTS, "ragq.toml")):
        raise Conflict(message("restore_folder_in_use", data=data))
    allow_deep_trees()
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data, prefix=".ragq-") as scratch:
        unpacked = Path(scratch)
        try:
            _unpack(archive, unpacked)
            file_count = _verify(unpacked)
        except (tarfile.TarError, zlib.error, EOFError, OSError, ValueError, KeyError) as error:
            raise Unreadable(message("restore_failed", archive=archive, reason=error)) from error
        database.migrate(unpacked / "state")
        facts.forget_index()
        db.close_all()
        for part in unpacked.iterdir():
            part.rename(data / part.name)
    os.sync()
    return file_count


def _gather(staging: Staging, folders: Folders) -> dict[str, Item]:
    """Pass over the files until one pass finds all that the pass before it did.

    A file that moves from a folder not yet read into one already read escapes a single pass.
    """
    listed = _listed_documents(folders)
    survey = staging.survey()
    for _ in range(MOST_PASSES):
        earlier, survey = survey, staging.survey()
        slipped = _slipped(earlier, survey)
        lacking = _lacking(listed, survey.items | slipped, folders)
        if not (slipped or lacking):
            break
    if survey.unreadable:
        places = [f"{name} ({reason})" for name, reason in survey.unreadable.items()]
        raise Unreadable(message("backup_unreadable", places=_first_few(places)))
    if lacking:
        raise Unreadable(message("backup_lacking", places=_first_few(lacking)))
    # If files are still vanishing, keep the last of them: they may only have been moved.
    return survey.items | slipped


def _listed_documents(folders: Folders) -> dict[str, _Listed]:
    """Return the documents that belong in an archive, by their names there."""
    stored = map(_Listed._make, rows("SELECT id, location, signature, device FROM document"))
    return {
        f"{DOCUMENTS}/{relative_path(document.location)}": document
        for document in stored
        if folders.root(document.location) == folders.documents
    }


def _slipped(earlier: Survey, later: Survey) -> dict[str, Item]:
    """Return the files of the earlier pass that the later one found under no name."""
    inodes = {item.inode for item in later.items.values()}
    files = {name for name, item in later.items.items() if not stat.S_ISDIR(item.status.st_mode)}

    def has_room(name: str) -> bool:
        parents = map(str, PurePosixPath(name).parents)
        return name not in later.items and files.isdisjoint(parents)

    return {
        name: item
        for name, item in earlier.items.items()
        if item.copy and item.inode not in inodes and has_room(name)
    }


def _lacking(listed: dict[str, _Listed], items: dict[str, Item], folders: Folders) -> list[str]:
    """Return the listed documents that were neither copied, under any name, nor deleted."""
    copied = {(PurePosixPath(name).name, signature_of(item.status)) for name, item in items.items()}
    whereabouts = Whereabouts(folders)
    return [
        name
        for name, document in listed.items()
        if name not in items
        and (PurePosixPath(name).name, document.signature) not in copied
        and whereabouts.of(document).state is not State.DELETED
    ]


def _unlist_all_but(items: dict[str, Item], folders: Folders) -> None:
    """Take out of the copied database each document and trash item that has no file in `items`."""
    listed = _listed_documents(folders)
    gone = [document.id for name, document in listed.items() if name not in items]
    rows("DELETE FROM document WHERE id IN (SELECT value FROM json_each(?))", array(gone))
    in_trash = [PurePosixPath(name).name for name in items if name.startswith("state/trash/")]
    rows("DELETE FROM trash WHERE id NOT IN (SELECT value FROM json_each(?))", array(in_trash))


def _first_few(places: list[str]) -> str:
    named = ", ".join(map(readable, sorted(places)[:MOST_NAMED]))
    return f"{named} (+{len(places) - MOST_NAMED})" if len(places) > MOST_NAMED else named


def _pack(items: dict[str, Item], archive: Path) -> int:
    """Write the items and a manifest of their checksums. Return the number of files."""
    digests = {name: item.copy.digest for name, item in items.items() if item.copy}
    uses_left = Counter(item.copy for item in items.values())  # hard links share a copy
    with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
        for name, item in items.items():
            _add(tar, name, item)
            uses_left[item.copy] -= 1
            if item.copy and not uses_left[item.copy]:
                item.copy.file.unlink()  # so that the disk need not hold everything twice
        manifest = json.dumps(digests).encode()
        entry = tarfile.TarInfo(MANIFEST)
        entry.size = len(manifest)
        tar.addfile(entry, io.BytesIO(manifest))
    with open(archive, "rb") as written:
        os.fsync(written.fileno())
    archive.chmod(0o600)
    return len(digests)


def _add(tar: tarfile.TarFile, name: str, item: Item) -> None:
    """Add a file, link or folder. Special files, such as pipes, have no content to keep."""
    entry = tarfile.TarInfo(name)
    entry.mode = stat.S_IMODE(item.status.st_mode)
    entry.mtime = item.status.st_mtime
    entry.uid, entry.gid = item.status.st_uid, item.status.st_gid
    if item.copy:
        entry.size = item.copy.file.stat().st_size
        with open(item.copy.file, "rb") as content:
            tar.addfile(entry, content)
    elif item.link:
        entry.type, entry.linkname = tarfile.SYMTYPE, item.link
        tar.addfile(entry)
    elif stat.S_ISDIR(item.status.st_mode):
        entry.type = tarfile.DIRTYPE
        tar.addfile(entry)


def _unpack(archive: Path, folder: Path) -> None:
    subfolders = []

    def safe(entry: tarfile.TarInfo, target: str) -> tarfile.TarInfo | None:
        if entry.isdir():
            # Most are made along with their files, and vetting each one is slow in a deep tree.
            subfolders.append(entry)
            return None
        try:
            return tarfile.data_filter(entry, target)
        except (tarfile.AbsoluteLinkError, tarfile.LinkOutsideDestinationError):
            return None  # such links are never followed, so nothing searchable is lost

    with tarfile.open(archive, "r:gz") as tar:
        tar.extractall(folder, filter=safe)
        for entry in reversed(subfolders):
            if not (folder / entry.name).is_dir():
                tar.extract(entry, folder, filter="data")
        # gzip's own checksum is at the very end.
        while tar.fileobj and tar.fileobj.read(1 << 20):
            pass


def _verify(folder: Path) -> int:
    """Check the unpacked files against the manifest, and remove it. Return the number of files."""
    digests = json.loads((folder / MANIFEST).read_bytes())
    (folder / MANIFEST).unlink()
    for name in {DATABASE_NAME, *digests}:
        if _digest(folder / name) != digests[name]:
            raise ValueError(message("restore_checksum", name=readable(name)))
    return len(digests)


def _digest(file: Path) -> str:
    with open(file, "rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
