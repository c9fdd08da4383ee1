"""Each document's pictures and scanned pages, with the text that OCR has found in them so far.

A picture's key comes from its content. So one that recurs, in a new version of a file or in other
files, is recognised only once.
"""

from ragq.store.batches import batches
from ragq.store.chunks import ANY_OF
from ragq.store.database import array, db, rows, run_many


def expect(document_id: int, keys: list[str], reader_version: int) -> None:
    """Make these the document's pictures. Those that it had already keep their text."""
    stale = f"""
        SELECT key FROM picture
        WHERE document_id = ? AND (reader_version != ? OR NOT key {ANY_OF})"""
    for batch in batches(key for (key,) in rows(stale, document_id, reader_version, array(keys))):
        rows(
            f"DELETE FROM picture WHERE document_id = ? AND key {ANY_OF}", document_id, array(batch)
        )
    insert = "INSERT OR IGNORE INTO picture SELECT id, ?, ?, NULL FROM document WHERE id = ?"
    for batch in batches(keys):
        with db.atomic():
            run_many(insert, ((key, reader_version, document_id) for key in batch))


def texts(document_id: int) -> dict[str, str | None]:
    """Return the text of each of a document's pictures, or None where no document has it yet."""
    query = """
        SELECT key, (SELECT text FROM picture same WHERE same.key = p.key
                     AND same.reader_version = p.reader_version AND same.text IS NOT NULL)
        FROM picture p WHERE document_id = ? ORDER BY rowid"""
    return dict(rows(query, document_id))


def save_text(document_id: int, key: str, text: str) -> None:
    update = "UPDATE picture SET text = ? WHERE document_id = ? AND key = ? AND text IS NULL"
    rows(update, text, document_id, key)


def count(document_ids: list[int]) -> int:
    query = f"SELECT count(*) FROM picture WHERE document_id {ANY_OF}"
    return int(rows(query, array(document_ids))[0][0])
