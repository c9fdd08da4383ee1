"""Hybrid search: keyword and vector scores, fused. Every route that retrieves comes here."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ragq.errors import ModelError
from ragq.inference.embedder import Embedder
from ragq.inference.reranker import Reranker
from ragq.language import han_count, is_chinese, size, subject_terms, terms
from ragq.pipelines.answer.rewrite import variants
from ragq.store import chunks
from ragq.store.chunks import Chunk, Filter
from ragq.store.index import Index

CANDIDATES = 50
KEYWORD_WEIGHT = 1.7
# Below this share of the question's terms, even the best keyword hit is partly chance.
TRUSTED_COVERAGE = 0.4
PHRASE_WEIGHT = 0.5
PHRASED = 10
FAVOUR = 0.5
RERANKED = 20
LARGE_CORPUS = 5000


@dataclass(frozen=True)
class Hit:
    chunk: Chunk
    score: float
    keyword: float
    similarity: float | None
    typical: float
    """The median similarity of all the candidates: how near the documents are to the subject."""
    query: str
    """The wording that found it."""


class Retriever:
    def __init__(
        self,
        index: Index,
        embedder: Embedder,
        reranker: Reranker | None,
        synonyms: Sequence[Sequence[str]],
    ) -> None:
        self.index = index
        self.embedder = embedder
        self.reranker = reranker
        self.synonyms = synonyms

    def search(
        self, query: str, only: Filter, top_k: int, favoured: Collection[str] = ()
    ) -> list[Hit]:
        """`favoured` collections gain a little; they hide nothing."""
        if any(each is not None and not each for each in (only.documents, only.collections)):
            return []
        wordings = variants(query, self.synonyms)
        wanted = max(top_k, RERANKED) if self.reranker else top_k
        limit = max(CANDIDATES, 2 * wanted)
        while True:
            found = [hit for each in wordings for hit in self._fuse(each, only, limit, favoured)]
            hits = _best_of(found)
            # Many copies of one passage can fill the list of candidates.
            if len(hits) >= wanted or len(found) < limit or limit > 100 * CANDIDATES:
                break
            limit *= 5
        hits = _best_of([*map(_with_phrases, hits[:PHRASED]), *hits[PHRASED:]])
        if self.reranker:
            logits = self.reranker.scores(query, [hit.chunk.text for hit in hits[:wanted]])
            hits = _best_of(
                [replace(h, score=h.score + x) for h, x in zip(hits, logits, strict=False)]
            )
        return hits[:top_k]

    def _fuse(self, query: str, only: Filter, limit: int, favoured: Collection[str]) -> list[Hit]:
        wanted, index = subject_terms(query), self.index
        keywords = index.threads.submit(index.by_terms, wanted, only, limit)
        ids: set[int] = set()
        try:
            embedder = self.embedder
            vector = embedder.queries([query])[0]
        except ModelError:  # an Ollama embedder that is down: keywords carry on
            vector = None
        else:
            ids.update(index.by_vector(vector, embedder.name, only, limit))
            if favoured and only.documents is None:
                ids.update(index.by_vector(vector, embedder.name, Filter(favoured), limit // 5))
        bm25 = keywords.result()
        live = [chunk for chunk in chunks.by_ids(ids | bm25.keys()) if only.admits(chunk)]
        similarities = {} if vector is None else self._similarities(query, vector, live)

        leaders = sorted((c for c in live if c.id in bm25), key=lambda chunk: -bm25[chunk.id])[:3]
        coverage = max((_coverage(wanted, chunk) for chunk in leaders), default=0)
        weight = KEYWORD_WEIGHT * min(1, coverage / TRUSTED_COVERAGE)
        best = (bm25[leaders[0].id] if leaders else 0) or 1
        # What a score would be for a chunk that is just off the keyword list, or not yet embedded.
        unlisted = min(bm25.values()) / 2 if len(bm25) == limit else 0
        typical = float(np.median(list(similarities.values()))) if similarities else 0
        hits = []
        for chunk in live:
            keyword = bm25.get(chunk.id, unlisted) / best
            similarity = similarities.get(chunk.id)
            score = weight * keyword + (typical if similarity is None else similarity)
            score += FAVOUR * (chunk.collection in favoured)
            hits.append(Hit(chunk, score, keyword, similarity, typical, query))
        return hits

    def _similarities(self, query: str, vector: np.ndarray, live: list[Chunk]) -> dict[int, float]:
        """Exact, and that of each chunk's best window."""
        stored = chunks.embeddings_of(self.embedder.name, (chunk.id for chunk in live))
        if not stored:
            return {}
        windows = np.frombuffer(b"".join(stored.values()), np.float16).reshape(-1, len(vector))
        starts = np.cumsum([0, *map(len, stored.values())])[:-1] // (2 * len(vector))
        cosines = np.maximum.reduceat(windows.astype(np.float32) @ vector, starts).tolist()
        return dict(zip(stored, map(self.embedder.scale(query).similarity, cosines), strict=True))


def bearing_on(hits: list[Hit], only: Filter) -> list[Hit]:
    """The hits that bear on their question at all. Scores cannot say: the best is always high.

    The more text there is, the better the best match that chance alone gives.
    """
    chance = math.log(max(chunks.count_up_to(LARGE_CORPUS, only), 10))

    def bears(hit: Hit) -> bool:
        wanted = subject_terms(hit.query)
        words = {term for term in wanted if len(term) > 1 or not han_count(term)} or set(wanted)
        matched = len(words.intersection(_terms_of(hit.chunk)))
        share = matched / max(len(words), 1)
        if hit.similarity is None:
            return share >= TRUSTED_COVERAGE
        if is_chinese(hit.query) != is_chinese(hit.chunk.body):
            return hit.similarity + share >= 0.35 + 0.08 * chance
        meaning = hit.similarity + 0.6 * hit.typical
        wording = 1.3 * _coverage(wanted, hit.chunk) + 0.8 * share + 0.25 * math.log1p(matched)
        return meaning + wording >= 0.03 + 0.2 * chance + 0.12 * math.log(size(hit.chunk.text))

    return list(filter(bears, hits))


def _best_of(hits: list[Hit]) -> list[Hit]:
    """Best first, and each passage once, however many documents hold it."""
    unique: dict[tuple[str, str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.chunk.path, hit.chunk.position)):
        unique.setdefault((hit.chunk.section, hit.chunk.body), hit)
    return list(unique.values())


def _with_phrases(hit: Hit) -> Hit:
    """Favour words that stand together as they do in the question."""
    if not (asked := _phrases(hit.query)):
        return hit
    found = asked.intersection(pairwise(_terms_of(hit.chunk)))
    return replace(hit, score=hit.score + PHRASE_WEIGHT * len(found) / len(asked))


@lru_cache(maxsize=16)
def _phrases(query: str) -> frozenset[tuple[str, str]]:
    """Pairs of words. Pairs of Chinese characters are terms already."""
    words = {term for term in subject_terms(query) if not han_count(term)}
    return frozenset(filter(words.issuperset, pairwise(terms(query))))


def _coverage(wanted: list[str], chunk: Chunk) -> float:
    return len(set(wanted).intersection(_terms_of(chunk))) / max(len(wanted), 1)


@lru_cache(maxsize=64)
def _terms_of(chunk: Chunk) -> tuple[str, ...]:
    return tuple(terms(f"{chunk.doc_id}\n{chunk.text}"))
