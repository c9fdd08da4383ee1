"""Hybrid search: keyword and vector scores, fused. Everything that retrieves starts here."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ragq.errors import ModelError
from ragq.inference.embedder import Embedder
from ragq.inference.reranker import Reranker
from ragq.language import han_count, language_of, size, subject_terms, terms
from ragq.language.keywords import identifiers, word_terms
from ragq.pipelines.answer.wording import variants
from ragq.store import chunks
from ragq.store.chunks import Chunk, Filter
from ragq.store.index import Index

CANDIDATES = 50
MOST_CANDIDATES = 5000
KEYWORD_WEIGHT = 1.7
# Below this share of the question's terms, even the best keyword hit is partly chance.
TRUSTED_COVERAGE = 0.4
EXACT_WORDING_WEIGHT = 0.5
LEADERS = 10
FAVOUR = 0.5
LARGE_CORPUS = 5000


@dataclass(frozen=True)
class Hit:
    chunk: Chunk
    score: float
    keyword: float
    """Its BM25 score, as a share of the best."""
    similarity: float | None
    typical: float
    """The median similarity of all the candidates: how near the documents are to the subject."""
    query: str
    """The wording that found it."""

    @property
    def meaning(self) -> float:
        """The part of the score that comes from the vectors."""
        return self.typical if self.similarity is None else self.similarity


class Retriever:
    def __init__(self, index: Index, embedder: Embedder, synonyms: Sequence[Sequence[str]]) -> None:
        self._index = index
        self._embedder = embedder
        self._synonyms = synonyms

    def search(
        self, query: str, only: Filter, top_k: int, favoured: Collection[str] = ()
    ) -> list[Hit]:
        """Find the best chunks. Those of `favoured` collections gain a little; none is hidden."""
        return self.candidates(query, only, top_k, favoured)[:top_k]

    def candidates(
        self, query: str, only: Filter, at_least: int, favoured: Collection[str] = ()
    ) -> list[Hit]:
        """List all the chunks that keywords or vectors put forward, best first."""
        if any(each is not None and not each for each in (only.documents, only.collections)):
            return []
        wordings = variants(query, self._synonyms)
        limit = max(CANDIDATES, 2 * at_least)
        while True:
            found = [hit for each in wordings for hit in self._fuse(each, only, limit, favoured)]
            hits = best_first(found)
            # Many copies of one passage can fill the list of candidates.
            if len(hits) >= at_least or len(found) < limit or limit > MOST_CANDIDATES:
                break
            limit *= 5
        return best_first([*map(_with_exact_wording, hits[:LEADERS]), *hits[LEADERS:]])

    def _fuse(self, query: str, only: Filter, limit: int, favoured: Collection[str]) -> list[Hit]:
        wanted = subject_terms(query)
        keyword_search = self._index.threads.submit(self._index.by_terms, wanted, only, limit)
        try:
            vector = self._embedder.queries([query])[0]
        except ModelError:  # an Ollama embedder is down, and keywords carry on alone
            vector, nearest = None, []
        else:
            nearest = self._nearest(vector, only, limit, favoured)
        bm25 = keyword_search.result()
        live = [chunk for chunk in chunks.by_ids({*nearest, *bm25}) if only.admits(chunk)]
        similarities = {} if vector is None else self._similarities(query, vector, live)

        leaders = sorted((c for c in live if c.id in bm25), key=lambda chunk: -bm25[chunk.id])[:3]
        coverage = max((_coverage(wanted, chunk) for chunk in leaders), default=0)
        weight = KEYWORD_WEIGHT * min(1, coverage / TRUSTED_COVERAGE)
        best_bm25 = (bm25[leaders[0].id] if leaders else 0) or 1
        # These stand in for a chunk that is just off the keyword list, or not yet embedded.
        unlisted = min(bm25.values()) / 2 if len(bm25) == limit else 0
        typical = float(np.median(list(similarities.values()))) if similarities else 0
        hits = []
        for chunk in live:
            keyword = bm25.get(chunk.id, unlisted) / best_bm25
            score = weight * keyword + similarities.get(chunk.id, typical)
            score += FAVOUR * (chunk.collection in favoured)
            hits.append(Hit(chunk, score, keyword, similarities.get(chunk.id), typical, query))
        return hits

    def _nearest(
        self, vector: np.ndarray, only: Filter, limit: int, favoured: Collection[str]
    ) -> list[int]:
        model = self._embedder.name
        ids = self._index.by_vector(vector, model, only, limit)
        if favoured and only.documents is None:
            ids += self._index.by_vector(vector, model, Filter(favoured), limit // 5)
        return ids

    def _similarities(self, query: str, vector: np.ndarray, live: list[Chunk]) -> dict[int, float]:
        """Give the exact similarity of each chunk's best window, by the chunk's id."""
        stored = chunks.embeddings_of(self._embedder.name, (chunk.id for chunk in live))
        if not stored:
            return {}
        windows = np.frombuffer(b"".join(stored.values()), np.float16).reshape(-1, len(vector))
        window_bytes = windows.itemsize * len(vector)
        starts = np.cumsum([0, *map(len, stored.values())])[:-1] // window_bytes
        cosines = np.maximum.reduceat(windows.astype(np.float32) @ vector, starts).tolist()
        return dict(zip(stored, map(self._embedder.scale(query).similarity, cosines), strict=True))


def reranked(hits: Sequence[Hit], query: str, reranker: Reranker) -> list[Hit]:
    """Add the reranker's log-odds to each hit's score, and sort them again."""
    odds = reranker.scores(query, [hit.chunk.text for hit in hits])
    return best_first(replace(h, score=h.score + x) for h, x in zip(hits, odds, strict=True))


def bearing_on(hits: Iterable[Hit], only: Filter) -> list[Hit]:
    """Keep the hits that bear on their question at all. Scores cannot say: the best is always high."""
    chance = chance_of_a_match(only)
    return [hit for hit in hits if _bears(hit, chance)]


def chance_of_a_match(only: Filter) -> float:
    """The more text is searched, the better the best match that chance alone gives."""
    return math.log(max(chunks.count_up_to(LARGE_CORPUS, only), 10))


def _bears(hit: Hit, chance: float) -> bool:
    """Weigh a hit's meaning and wording against chance. The weights are a fitted linear rule."""
    wanted = subject_terms(hit.query)
    words = {term for term in wanted if len(term) > 1 or not han_count(term)} or set(wanted)
    matched = len(words.intersection(_terms_of(hit.chunk)))
    share = matched / max(len(words), 1)
    if hit.similarity is None:
        return share >= TRUSTED_COVERAGE
    if language_of(hit.query) is not language_of(hit.chunk.body):
        return hit.similarity + share >= 0.35 + 0.08 * chance
    meaning = hit.similarity + 0.6 * hit.typical
    wording = 1.3 * _coverage(wanted, hit.chunk) + 0.8 * share + 0.25 * math.log1p(matched)
    return meaning + wording >= 0.03 + 0.2 * chance + 0.12 * math.log(size(hit.chunk.text))


def best_first(hits: Iterable[Hit]) -> list[Hit]:
    """Sort hits, and keep each passage once, however many documents hold it."""
    unique: dict[tuple[str, str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.chunk.path, hit.chunk.position)):
        unique.setdefault((hit.chunk.section, hit.chunk.body), hit)
    return list(unique.values())


def _with_exact_wording(hit: Hit) -> Hit:
    """Favour a chunk that has the question's codes and dates, and its words side by side."""
    phrases, codes = _exact_wording(hit.query)
    gain = 0.0
    if phrases:
        held = word_terms(f"{hit.chunk.doc_id}\n{hit.chunk.text}")
        gain += len(phrases.intersection(pairwise(held))) / len(phrases)
    if codes:
        gain += len(codes.intersection(_terms_of(hit.chunk))) / len(codes)
    return replace(hit, score=hit.score + EXACT_WORDING_WEIGHT * gain)


@lru_cache(maxsize=16)
def _exact_wording(query: str) -> tuple[set[tuple[str, str]], set[str]]:
    """Give a query's pairs of words, and its codes. Pairs of Chinese characters are terms already."""
    words = {term for term in subject_terms(query) if not han_count(term)}
    return set(filter(words.issuperset, pairwise(terms(query)))), identifiers(query)


def _coverage(wanted: list[str], chunk: Chunk) -> float:
    return len(set(wanted).intersection(_terms_of(chunk))) / max(len(wanted), 1)


@lru_cache(maxsize=64)
def _terms_of(chunk: Chunk) -> tuple[str, ...]:
    return tuple(terms(f"{chunk.doc_id}\n{chunk.text}"))
