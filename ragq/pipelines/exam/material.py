"""Gather the knowledge points that an exam is to be written from, each with its worth."""

from random import Random

from ragq.errors import BadRequest, NoSuchFile, Unreadable
from ragq.inference.embedder import Embedder
from ragq.language import message
from ragq.pipelines.answer.retrieval import Retriever
from ragq.pipelines.exam.job import ExamJob
from ragq.pipelines.exam.points import Point, points_in
from ragq.pipelines.exam.worth import Appraiser
from ragq.pipelines.progress import Wait
from ragq.store import chunks, documents
from ragq.store.chunks import Filter

MOST_CHUNKS = 400
MOST_POINTS = 800
"""Each point is embedded, so longer material is sampled."""
TOPIC_CHUNKS = 30


class Material:
    def __init__(self, retriever: Retriever, embedder: Embedder) -> None:
        self._retriever = retriever
        self._appraiser = Appraiser(embedder)

    def chunk_ids(self, job: ExamJob) -> list[int]:
        """Choose the chunks to read. Raises Wait while their documents are being indexed."""
        found = [documents.find(job.path)] if job.path else documents.listing(job.collections)[0]
        # A topic is looked for with vectors too. Otherwise the text is enough.
        unfinished = ("pending", "indexing") if job.topic else ("pending",)
        if any(document.status in unfinished and not document.error for document in found):
            raise Wait(message("exam_waits_for_index"))
        if job.path and not found[0].chunk_count:
            raise Unreadable(message("exam_file_unusable", path=job.path, cause=found[0].error))
        ids = chunks.ids_of(document.id for document in found)
        if not ids:
            raise NoSuchFile(message("exam_has_no_documents", names=", ".join(job.collections)))
        if job.topic:
            only = Filter(job.collections, {found[0].id} if job.path else None)
            return [hit.chunk.id for hit in self._retriever.search(job.topic, only, TOPIC_CHUNKS)]
        return [ids[place] for place in _spread(len(ids), MOST_CHUNKS, job.seed)]

    def points(self, job: ExamJob, chunk_ids: list[int]) -> dict[Point, float]:
        """Find the points of these chunks, in reading order, and score each."""
        found = sorted(chunks.by_ids(chunk_ids), key=lambda chunk: (chunk.path, chunk.position))
        if chunk_ids and not found:
            raise NoSuchFile(message("exam_documents_changed"))
        points = points_in(found)
        if job.topic and not (points := self._appraiser.on_topic(points, job.topic)):
            raise BadRequest(message("exam_topic_not_found", topic=job.topic))
        sample = [points[place] for place in _spread(len(points), MOST_POINTS, job.seed)]
        return self._appraiser.worth(sample) if sample else {}


def _spread(count: int, most: int, seed: int) -> list[int]:
    """Choose at most so many of `count` places, evenly. Another seed chooses others."""
    if count <= most:
        return list(range(count))
    offset = Random(seed).randrange(count)
    return [(step * count + offset) // most for step in range(most)]
