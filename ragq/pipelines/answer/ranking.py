"""Read the best candidates of a search closely, and rank their segments."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from operator import mul

from ragq.inference.embedder import Embedder
from ragq.inference.reranker import Reranker
from ragq.language import subject_terms, terms
from ragq.language.keywords import identifiers
from ragq.passage import SECTION_SEPARATOR, Passage
from ragq.pipelines.answer import names
from ragq.pipelines.answer.retrieval import FAVOUR, Hit
from ragq.pipelines.answer.segments import Segment, segments_of
from ragq.store.chunks import Chunk

# How many candidates each stage reads at most, and how far behind the best one they may be.
CHUNKS = 16
EMBEDDED, EMBED_MARGIN = 40, 1.2
RERANKED, RERANK_MARGIN = 22, 1.0
MOST_ASPECTS, SMALLEST_ASPECT = 3, 0.08

# A score is in the unit of the embedders' similarity: see `inference.scale`.
KEYWORD_WEIGHT = 0.2
SIMILARITY_WEIGHT = 0.5
WORDING_WEIGHT = 1.5
IDENTIFIER_WEIGHT = 0.8
RELEVANCE_WEIGHT = 0.2
NAMED_DOCUMENT = 0.4
NAMED_CLAUSE = 4.0


@dataclass(frozen=True)
class Search:
    """One wording of a question, and the chunks that it found, best first."""

    wording: str
    hits: Sequence[Hit]
    weight: float = 1
    """Its share in a segment's score."""


@dataclass(frozen=True)
class Preference:
    """The documents that a question names, and the collections that its intent favours."""

    documents: Collection[int] = ()
    collections: Collection[str] = ()

    def gain(self, chunk: Chunk) -> float:
        is_named, is_favoured = (
            chunk.document_id in self.documents,
            chunk.collection in self.collections,
        )
        return NAMED_DOCUMENT * is_named + FAVOUR * is_favoured


@dataclass(eq=False)
class Finding:
    """A segment, and how well it answers each wording of the question."""

    segment: Segment
    scores: list[float]
    weights: Sequence[float]
    relevances: list[float] = field(default_factory=list)
    """The reranker's log-odds. Empty if it did not read this segment."""
    terms: dict[str, float] = field(default_factory=dict)
    """The question's terms that it holds, each with its share of their weight."""
    is_named_clause: bool = False

    @property
    def score(self) -> float:
        return math.fsum(map(mul, self.scores, self.weights))

    def news(self, known: Collection[str]) -> float:
        """Give its share of the question's terms, leaving out those that are known."""
        return math.fsum(share for term, share in self.terms.items() if term not in known)


class Ranker:
    """Each stage is slower than the one before, and reads fewer segments.

    A segment that is far behind the best is not read further, so a clear hit costs little.
    """

    def __init__(self, embedder: Embedder | None, reranker: Reranker | None) -> None:
        self._embedder = embedder
        self._reranker = reranker

    def rank(
        self, searches: Sequence[Search], preference: Preference, effort: float = 1
    ) -> list[Finding]:
        """Rank segments by their weighted score over the wordings."""
        findings = _candidates(searches, preference, math.ceil(CHUNKS * effort))
        for number, search in enumerate(searches):
            _score_wording(findings, number, search.wording)
        findings = _best(findings, math.ceil(EMBEDDED * effort), EMBED_MARGIN)
        if self._embedder and len(findings) > 1:
            self._score_meaning(self._embedder, findings, searches)
        if self._reranker:
            findings = _best(findings, math.ceil(RERANKED * effort), RERANK_MARGIN)
            self._score_relevance(self._reranker, findings, searches)
        return sorted(findings, key=lambda finding: -finding.score)

    def _score_meaning(
        self, embedder: Embedder, findings: list[Finding], searches: Sequence[Search]
    ) -> None:
        vectors = embedder.passages([_passage(finding.segment) for finding in findings])
        for number, search in enumerate(searches):
            asked, scale = embedder.queries([search.wording])[0], embedder.scale(search.wording)
            for finding, windows in zip(findings, vectors, strict=True):
                similarity = scale.similarity(float((windows @ asked).max()))
                finding.scores[number] += SIMILARITY_WEIGHT * similarity

    def _score_relevance(
        self, reranker: Reranker, findings: list[Finding], searches: Sequence[Search]
    ) -> None:
        texts = [_passage(finding.segment).text for finding in findings]
        for number, search in enumerate(searches):
            for finding, odds in zip(findings, reranker.scores(search.wording, texts), strict=True):
                finding.relevances.append(odds)
                finding.scores[number] += RELEVANCE_WEIGHT * odds


def _candidates(searches: Sequence[Search], preference: Preference, most: int) -> list[Finding]:
    """List the segments of each search's best chunks, scored as their chunks were.

    Keywords mislead when a question is in other words than the documents. So they count for less
    here than in the search, and the chunks that are nearest in meaning are taken too.
    """
    scores, leaders = [], []
    for search in searches:
        gains = {hit.chunk: preference.gain(hit.chunk) for hit in search.hits}
        by_search = {hit.chunk: hit.score + gains[hit.chunk] for hit in search.hits}
        by_meaning = {
            hit.chunk: hit.meaning + KEYWORD_WEIGHT * (hit.score - hit.meaning) + gains[hit.chunk]
            for hit in search.hits
        }
        scores.append(by_meaning)
        for each in (by_search, by_meaning):
            leaders += nlargest(most, each, key=each.__getitem__)
    unlisted = [min(each.values(), default=0) for each in scores]
    weights = [search.weight for search in searches]
    clauses = names.clauses_in(searches[0].wording)
    findings = []
    for chunk in dict.fromkeys(leaders):
        may_be_named = not preference.documents or chunk.document_id in preference.documents
        for segment in segments_of(chunk):
            is_named = bool(clauses) and may_be_named and names.clause_opened_by(segment) in clauses
            own = [
                each.get(chunk, least) + NAMED_CLAUSE * is_named
                for each, least in zip(scores, unlisted, strict=True)
            ]
            findings.append(Finding(segment, own, weights, is_named_clause=is_named))
    return findings


def _score_wording(findings: list[Finding], number: int, wording: str) -> None:
    """Reward the question's terms that tell these candidates apart, and its codes and dates."""
    wanted, codes = set(subject_terms(wording)), identifiers(wording)
    chunks = {finding.segment.chunk for finding in findings}
    in_heading = {
        chunk: wanted.intersection(terms(f"{chunk.path}\n{chunk.section}")) for chunk in chunks
    }
    in_text = [wanted.intersection(terms(finding.segment.text)) for finding in findings]
    held = [
        own | in_heading[finding.segment.chunk]
        for finding, own in zip(findings, in_text, strict=True)
    ]
    holders = Counter(term for each in held for term in each)
    rarity = {term: math.log((len(held) + 1) / (holders[term] + 0.5)) for term in wanted}
    total = math.fsum(rarity.values()) or 1
    for finding, own in zip(findings, held, strict=True):
        shares = {term: rarity[term] / total for term in own}
        if finding.weights[number] == max(finding.weights):
            finding.terms = shares
        finding.scores[number] += WORDING_WEIGHT * math.fsum(shares.values())
        if codes:
            # A code in a heading says what all of the text is about, so it counts twice.
            matches = len(codes & own) + len(codes & in_heading[finding.segment.chunk])
            finding.scores[number] += IDENTIFIER_WEIGHT * matches / 2 / len(codes)


def _best(findings: list[Finding], most: int, margin: float) -> list[Finding]:
    """Keep the leaders, the best for each wording alone, and those on other aspects of the question."""
    if not findings:
        return []
    ranked = sorted(findings, key=lambda finding: -finding.score)
    kept = [finding for finding in ranked[:most] if finding.score >= ranked[0].score - margin]
    for number in range(len(ranked[0].scores)):
        kept += sorted(ranked, key=lambda finding: -finding.scores[number])[:2]
    known = set(ranked[0].terms)
    for _ in range(MOST_ASPECTS):
        newest = max(ranked, key=lambda finding: finding.news(known))
        if newest.news(known) >= SMALLEST_ASPECT:
            kept.append(newest)
            known.update(newest.terms)
    return list(dict.fromkeys(kept))


def _passage(segment: Segment) -> Passage:
    return Passage(segment.text, heading_of(segment.chunk))


def heading_of(chunk: Chunk) -> str:
    """Give a chunk's headings, led by its file's name unless they repeat that."""
    is_serial_number = 2 * sum(map(str.isdigit, chunk.doc_id)) >= len(chunk.doc_id) > 12
    if chunk.doc_id in chunk.section or is_serial_number or chunk.doc_id.isdigit():
        return chunk.section
    return SECTION_SEPARATOR.join(filter(None, (chunk.doc_id, chunk.section)))
