"""Indexing what lacks an entry: the one step behind ingest, crash recovery and a change of model."""

import time

import numpy as np
from peewee import chunked

from ragq.errors import ModelDown, RagqError
from ragq.inference.embedder import Embedder
from ragq.language import message
from ragq.pipelines.progress import Progress
from ragq.process import cores
from ragq.store import chunks, claims, facts, readings
from ragq.store.chunks import Chunk
from ragq.store.database import forget_deleted_text
from ragq.store.index_writer import IndexWriter

TERMS_AT_ONCE = 5000
VECTORS_AT_ONCE = 512
EMBEDDED_AT_ONCE_PER_CORE = 32
QUICK_CHUNKS = 24
"""A job with more texts than this to embed belongs in the bulk lane."""


class Indexer:
    """Works off the part of the backlog that belongs to a task's documents."""

    def __init__(self, writer: IndexWriter, embedder: Embedder) -> None:
        self.writer = writer
        self.embedder = embedder

    def index_terms(self, progress: Progress) -> None:
        """Make the task's chunks findable by keywords."""
        for ids in chunked(chunks.backlog("terms", progress.task_id), TERMS_AT_ONCE):
            self.writer.add("terms", chunks.by_ids(ids))

    def index_vectors(self, progress: Progress, span: tuple[int, int]) -> None:
        """Make the task's chunks findable by meaning. `span` is this step's part of the progress."""
        backlog = chunks.backlog("vectors", progress.task_id)
        total = max(claims.chunk_count(progress.task_id), len(backlog))
        done = total - len(backlog)
        for ids in chunked(backlog, VECTORS_AT_ONCE):
            batch = chunks.by_ids(ids)
            new = self._not_yet_embedded(batch)
            if len(new) > QUICK_CHUNKS:
                progress.take_time()
            done += len(ids) - len(new)
            for group in chunked(new, EMBEDDED_AT_ONCE_PER_CORE * cores()):
                progress.report(message("ingest_embedding"), done, total, group[0].path, span)
                self._embed_group(progress, group, batch)
                done += len(group)
            self.writer.add("vectors", batch)

    def scrub(self) -> None:
        """Leave nothing of deleted documents in the index or the database."""
        self.writer.collect_dead()
        self.writer.rebuild()
        chunks.drop_unused_embeddings(self.embedder.name)
        facts.scrubbed_at.set(time.time())
        forget_deleted_text()

    def _not_yet_embedded(self, batch: list[Chunk]) -> list[Chunk]:
        """Return one chunk for each text that has no stored vectors."""
        by_digest = {chunk.digest: chunk for chunk in batch}
        stored = chunks.embeddings(self.embedder.name, list(by_digest))
        return [chunk for digest, chunk in by_digest.items() if digest not in stored]

    def _embed_group(self, progress: Progress, group: list[Chunk], batch: list[Chunk]) -> None:
        """After a failure or a crash, go one by one: the text at fault is named, the rest are kept."""
        together = len(group) > 1 and not progress.has_crashed
        if together and self._embed(progress, group) is None:
            return
        for chunk in group:
            if error := self._embed(progress, [chunk]):
                problem = message("ingest_not_embedded", start=chunk.body[:40], error=error)
                for document_id in {each.document_id for each in batch if each.text == chunk.text}:
                    readings.set_error(document_id, problem)

    def _embed(self, progress: Progress, group: list[Chunk]) -> RagqError | None:
        """Embed and store these texts. Return the error if one of them is at fault."""
        try:
            with progress.in_hand(f"chunk {group[0].id}"):
                windows = self.embedder.passages(group)
        except ModelDown:
            raise
        except RagqError as error:
            return error
        vectors = {
            chunk.digest: of_chunk.astype(np.float16).tobytes()
            for chunk, of_chunk in zip(group, windows, strict=True)
        }
        chunks.save_embeddings(self.embedder.name, vectors)
        return None
