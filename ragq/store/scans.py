"""The text that OCR found on scanned pages, kept by the file's hash so that no page is done twice."""

from ragq.store.batches import batches
from ragq.store.chunks import ANY_OF
from ragq.store.database import array, rows

PAGES_AT_ONCE = 500


def pages(digest: str) -> dict[int, str]:
    """Return the text of each page of a file that has been recognised so far."""
    return dict(rows("SELECT page, text FROM scanned_page WHERE digest = ?", digest))


def save_page(digest: str, page: int, text: str) -> None:
    rows("REPLACE INTO scanned_page VALUES (?, ?, ?)", digest, page, text)


def drop_unused() -> None:
    """Delete the pages of files that no document has as its searched version."""
    query = """
        SELECT rowid FROM scanned_page
        WHERE digest NOT IN (SELECT digest FROM document WHERE digest IS NOT NULL)"""
    for batch in batches((row_id for (row_id,) in rows(query)), PAGES_AT_ONCE):
        rows(f"DELETE FROM scanned_page WHERE rowid {ANY_OF}", array(batch))
