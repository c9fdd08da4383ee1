"""Comparing disk with database. Upload, watcher, sync and reindex all come through here.

`compare` does all the disk work and hashing, and writes nothing: call it outside any transaction.
`apply` records its result and touches no file, so it may share a transaction.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from ragq.pipelines.ingest.moves import MoveFinder
from ragq.readers import digest_of, reader_version
from ragq.store import claims, documents, facts, relocation, tasks
from ragq.store.documents import Known
from ragq.store.folders import Entry, Folders, identity
from ragq.store.relocation import Move
from ragq.store.whereabouts import State, Whereabouts

Reread = Literal["changed", "failed", "all"]
"""Which files are read again: those that changed, those that failed as well, or all."""


class Changes(BaseModel):
    """What a comparison found. A moved document counts as one deleted and one added."""

    documents_processed: int = 0
    documents_added: int = 0
    documents_modified: int = 0
    documents_deleted: int = 0


@dataclass
class Difference:
    """How the files in some scopes differ from their documents."""

    seen: int = 0
    new: list[Entry] = field(default_factory=list)
    modified: list[Entry] = field(default_factory=list)
    touched: list[Entry] = field(default_factory=list)
    """Files whose times have changed, but not their content."""
    to_reread: list[Entry] = field(default_factory=list)
    outdated: list[Known] = field(default_factory=list)
    """Documents whose files are unchanged, but whose reader has improved since it read them."""
    moved: list[Move] = field(default_factory=list)
    gone: list[Known] = field(default_factory=list)
    missing: list[Known] = field(default_factory=list)
    """Documents that are newly out of reach: their folder is unmounted, or cannot be read."""
    root_identities: dict[str, str | None] = field(default_factory=dict)
    """The identity of each watched folder in which files were found, by a location in it."""

    def arrived_or_changed(self) -> list[Entry]:
        return [*self.new, *self.modified, *self.touched, *(move.new for move in self.moved)]

    def locations(self) -> list[str]:
        """Return every location where disk and database differ."""
        known = [*self.gone, *self.missing, *self.outdated, *(move.old for move in self.moved)]
        present = {entry.location for entry in self.arrived_or_changed()}
        return sorted(present.union(old.location for old in known))


def compare(
    folders: Folders,
    scopes: Iterable[str],
    reread: Reread = "changed",
    *,
    confirm_removal: bool = False,
    skipping: Container[str] = (),
) -> Difference:
    """Find what has changed in these scopes. A folder that has moved is followed beyond them.

    `confirm_removal` counts the files of an unmounted folder as deleted. `skipping` has the
    locations of files that are still being written.
    """
    scopes = folders.widen(scopes)
    unseen = {document.location: document for document in documents.known(scopes)}
    difference = Difference()
    arrivals = []
    for entry in folders.walk(scopes):
        difference.seen += 1
        old = unseen.pop(entry.location, None)
        if old is None:
            arrivals.append(entry)
        elif entry.location not in skipping:
            _compare_file(folders, entry, old, reread, difference)

    whereabouts = Whereabouts(folders)
    deleted = []
    for old in unseen.values():
        state = whereabouts.of(old).state
        if state is State.DELETED:
            deleted.append(old)
        elif state is State.PRESENT or old.location in skipping:
            continue
        elif state is State.UNMOUNTED and confirm_removal:
            difference.gone.append(old)
        elif not old.missing:
            difference.missing.append(old)

    finder = MoveFinder(folders, whereabouts)
    finder.find(deleted, arrivals)
    difference.moved = finder.moves
    difference.gone += (old for old in finder.lost.values() if old.location not in skipping)
    taken = {move.new.location for move in finder.moves}
    unmatched = (entry for entry in arrivals if entry.location not in taken)
    difference.new += (entry for entry in unmatched if entry.location not in skipping)

    tops = {entry.location.partition("/")[0] for entry in difference.arrived_or_changed()}
    top_in_root = {folders.root(top): top for top in tops}
    difference.root_identities = {top: identity(root) for root, top in top_in_root.items()}
    return difference


def apply(folders: Folders, difference: Difference) -> Changes:
    """Record a difference. What must be read is marked as unread; nothing is read yet."""
    relocation.record(difference.moved)
    documents.forget(difference.gone)
    documents.mark_missing(old.id for old in difference.missing)
    documents.mark_outdated(old.id for old in difference.outdated)
    documents.note(difference.touched, unread=False)
    documents.note([*difference.new, *difference.modified, *difference.to_reread], unread=True)
    for location, root_identity in difference.root_identities.items():
        facts.root_identity(folders.root(location)).set(root_identity)
    return Changes(
        documents_processed=difference.seen,
        documents_added=len(difference.new) + len(difference.moved),
        documents_modified=len(difference.modified),
        documents_deleted=len(difference.gone) + len(difference.moved),
    )


def hand_over(task_id: str, locations: Iterable[str], changes: Changes) -> None:
    """Give a task the changes that were recorded before it began, so that it does not look again."""
    claims.add(task_id, locations)
    tasks.save(task_id, tasks.SURVEY, changes.model_dump_json())


def _compare_file(
    folders: Folders, entry: Entry, old: Known, reread: Reread, difference: Difference
) -> None:
    """Add a file that has a document to the part of the difference where it belongs, if any."""
    if old.path != entry.path:  # a loose file has gained or lost a namesake
        difference.gone.append(old)
        difference.new.append(entry)
    elif old.missing or (old.signature, old.device) != (entry.signature, entry.device):
        is_same = _has_same_content(folders, entry, old)
        (difference.touched if is_same else difference.modified).append(entry)
    elif reread == "all" or (reread == "failed" and old.failed):
        difference.to_reread.append(entry)
    elif not entry.problem and _has_older_reader(old):
        difference.outdated.append(old)


def _has_older_reader(old: Known) -> bool:
    if old.reader_version is None or old.unread or old.is_unfinished:
        return False
    return old.reader_version < reader_version(old.location)


def _has_same_content(folders: Folders, entry: Entry, old: Known) -> bool:
    if old.failed or entry.problem or entry.size != old.size:
        return False
    if entry.signature == old.signature:
        return True
    try:
        return digest_of(folders.file(old.location)) == old.digest
    except OSError:
        return False
