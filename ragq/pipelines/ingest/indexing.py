"""Index what lacks an entry: the one step behind ingest, crash recovery and a change of model."""

import time

import numpy as np
from peewee import chunked

from ragq.errors import ModelDown, RagqError
from ragq.inference.embedder import Embedder
from ragq.pipelines.progress import Progress
from ragq.process import cores
from ragq.store import chunks, documents, facts
from ragq.store.chunks import Chunk
from ragq.store.database import forget_deleted_text
from ragq.store.index_writer import IndexWriter

TERMS_AT_ONCE = 5000
VECTORS_AT_ONCE = 512
QUICK_CHUNKS = 24


class Indexer:
    def __init__(self, writer: IndexWriter, embedder: Embedder) -> None:
        self.writer = writer
        self.embedder = embedder

    def index_terms(self, progress: Progress) -> None:
        for ids in chunked(chunks.backlog("terms", progress.task_id), TERMS_AT_ONCE):
            self.writer.add("terms", chunks.by_ids(ids))

    def index_vectors(self, progress: Progress, span: tuple[int, int]) -> None:
        backlog = chunks.backlog("vectors", progress.task_id)
        total = max(documents.claimed_chunks(progress.task_id), len(backlog))
        done = total - len(backlog)
        for ids in chunked(backlog, VECTORS_AT_ONCE):
            batch = chunks.by_ids(ids)
            stored = chunks.embeddings(self.embedder.name, [chunk.digest for chunk in batch])
            new = list(
                {chunk.digest: chunk for chunk in batch if chunk.digest not in stored}.values()
            )
            if len(new) > QUICK_CHUNKS:
                progress.take_time()
            done += len(ids) - len(new)
            for group in chunked(new, 32 * cores()):
                progress.report("向量化", done, total, group[0].path, span)
                self._embed(progress, group, batch)
                done += len(group)
            self.writer.add("vectors", batch)

    def _embed(self, progress: Progress, group: list[Chunk], batch: list[Chunk]) -> None:
        """After a failure or a crash, go one by one: the text at fault is named, the rest are kept."""
        embedder, is_single = self.embedder, len(group) == 1
        try:
            if is_single or not progress.has_crashed:
                with progress.in_hand(f"chunk {group[0].id}"):
                    windows = embedder.passages(group)
                blobs = (each.astype(np.float16).tobytes() for each in windows)
                digests = (chunk.digest for chunk in group)
                return chunks.save_embeddings(embedder.name, dict(zip(digests, blobs, strict=True)))
        except ModelDown:
            raise
        except RagqError as error:
            if is_single:
                for chunk in (each for each in batch if each.digest == group[0].digest):
                    documents.set_error(
                        chunk.document_id,
                        f"The text that begins “{chunk.body[:40]}” could not be embedded, "
                        f"and is found by keywords only. {error}",
                    )
                return None
        for chunk in group:
            self._embed(progress, [chunk], batch)
        return None

    def scrub(self) -> None:
        """Leave nothing of deleted documents in the index or the database."""
        self.writer.collect_dead()
        self.writer.rebuild()
        chunks.drop_unused_embeddings(self.embedder.name)
        documents.drop_unused_scans()
        facts.scrubbed_at.set(time.time())
        forget_deleted_text()
