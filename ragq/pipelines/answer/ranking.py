"""Read the best candidates of a search closely, and rank their segments."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest
from operator import mul

from ragq.inference.embedder import Embedder
from ragq.inference.reranker import Reranker
from ragq.language import subject_terms, terms
from ragq.language.keywords import identifiers
from ragq.passage import SECTION_SEPARATOR, Passage, is_row
from ragq.pipelines.answer import names, openings
from ragq.pipelines.answer.retrieval import FAVOUR, Hit
from ragq.pipelines.answer.segments import Layout, Segment, segments_of, sentences_of
from ragq.store import chunks
from ragq.store.chunks import Chunk

# How many candidates each stage reads at most, and how far behind the best one they may be.
CHUNKS = 16
EMBEDDED, EMBED_MARGIN = 40, 1.2
RERANKED, RERANK_MARGIN = 32, 1.2
BY_SENTENCE, SENTENCE_MARGIN = 12, 0.8
MOST_ASPECTS, SMALLEST_ASPECT = 3, 0.08

# A score is in the unit of the embedders' similarity: see `inference.scale`.
KEYWORD_WEIGHT = 0.2
SIMILARITY_WEIGHT = 0.5
WORDING_WEIGHT = 1.5
IDENTIFIER_WEIGHT = 0.8
RELEVANCE_WEIGHT = 0.2
SENTENCE_WEIGHT = 0.1
NAMED_DOCUMENT = 0.4
NAMED_CLAUSE = 4.0

CORE_MARGIN = 2.0
"""How far behind a segment's best sentence another may be, in log-odds, and still matter."""
AFTER_A_TITLE = 3
"""How many chunks are read on from a document's first, when its title fits the question."""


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
    title: str = ""
    """The line that opens its document and fits the question, if no heading has come since."""
    core: Segment | None = None
    """Its sentences that answer, if they were read one by one."""
    core_relevance: float = -math.inf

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
            leaders = _best(findings, math.ceil(BY_SENTENCE * effort), SENTENCE_MARGIN)
            self._score_sentences(self._reranker, leaders, searches)
        return sorted(findings, key=lambda finding: -finding.score)

    def _score_meaning(
        self, embedder: Embedder, findings: list[Finding], searches: Sequence[Search]
    ) -> None:
        vectors = embedder.passages([_passage(finding) for finding in findings])
        for number, search in enumerate(searches):
            asked, scale = embedder.queries([search.wording])[0], embedder.scale(search.wording)
            for finding, windows in zip(findings, vectors, strict=True):
                similarity = scale.similarity(float((windows @ asked).max()))
                finding.scores[number] += SIMILARITY_WEIGHT * similarity

    def _score_relevance(
        self, reranker: Reranker, findings: list[Finding], searches: Sequence[Search]
    ) -> None:
        texts = [_passage(finding).text for finding in findings]
        for number, search in enumerate(searches):
            for finding, odds in zip(findings, reranker.scores(search.wording, texts), strict=True):
                finding.relevances.append(odds)
                finding.scores[number] += RELEVANCE_WEIGHT * odds

    def _score_sentences(
        self, reranker: Reranker, findings: list[Finding], searches: Sequence[Search]
    ) -> None:
        """Find each segment's core. A small reranker overlooks one good sentence among others."""
        number = max(range(len(searches)), key=lambda number: searches[number].weight)
        prose = [each for each in findings if not any(map(is_row, each.segment.text.split("\n")))]
        split = [sentences_of(finding.segment) for finding in prose]
        texts = [_by_itself(sentence) for sentences in split for sentence in sentences]
        all_odds = iter(reranker.scores(searches[number].wording, texts))
        for finding, sentences in zip(prose, split, strict=True):
            odds = {sentence: next(all_odds) for sentence in sentences}
            finding.core_relevance = max(odds.values())
            good = [s for s in sentences if odds[s] >= finding.core_relevance - CORE_MARGIN]
            finding.core = replace(good[0], end=good[-1].end)
            gain = max(finding.core_relevance - finding.relevances[number], 0)
            finding.scores = [score + SENTENCE_WEIGHT * gain for score in finding.scores]


def _by_itself(sentence: Segment) -> str:
    """Give a sentence without headings, which blur it. An item needs its list's introduction."""
    return sentence.text if sentence.layout is Layout.ITEM else sentence.body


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
    titles = _titles(leaders, searches[-1].wording)
    # A title is found in a document's first chunk, and what was asked may stand further down.
    scored_as = {chunk: chunk for chunk in leaders}
    for first in filter(scored_as.__contains__, titles):
        for later in chunks.of_document(first.document_id, 1, AFTER_A_TITLE):
            if later.section == first.section:
                scored_as[later] = first
    title_of = {(first.document_id, first.section): title for first, title in titles.items()}
    findings = []
    for chunk, found in scored_as.items():
        may_be_named = not preference.documents or chunk.document_id in preference.documents
        title = title_of.get((chunk.document_id, chunk.section), "")
        for segment in segments_of(chunk):
            is_named = bool(clauses) and may_be_named and names.clause_opened_by(segment) in clauses
            own = [
                max(each.get(chunk, least), each.get(found, least)) + NAMED_CLAUSE * is_named
                for each, least in zip(scores, unlisted, strict=True)
            ]
            findings.append(Finding(segment, own, weights, is_named_clause=is_named, title=title))
    return findings


def _titles(found: Sequence[Chunk], wording: str) -> dict[Chunk, str]:
    """Give the title lines of these chunks' documents, each under the chunk that holds it."""
    wanted = set(subject_terms(wording))
    documents = dict.fromkeys(chunk.document_id for chunk in found)
    firsts = (first for document in documents for first in chunks.of_document(document, 0, 0))
    return {first: title for first in firsts if (title := openings.title_line(first, wanted))}


def _score_wording(findings: list[Finding], number: int, wording: str) -> None:
    """Reward the question's terms that tell these candidates apart, and its codes and dates."""
    wanted, codes = set(subject_terms(wording)), identifiers(wording)
    headings = [f"{f.segment.chunk.path}\n{f.segment.chunk.section}\n{f.title}" for f in findings]
    in_heading = {heading: wanted.intersection(terms(heading)) for heading in set(headings)}
    in_text = [wanted.intersection(terms(finding.segment.text)) for finding in findings]
    held = [own | in_heading[heading] for own, heading in zip(in_text, headings, strict=True)]
    holders = Counter(term for each in held for term in each)
    rarity = {term: math.log((len(held) + 1) / (holders[term] + 0.5)) for term in wanted}
    total = math.fsum(rarity.values()) or 1
    for finding, own, heading in zip(findings, held, headings, strict=True):
        shares = {term: rarity[term] / total for term in own}
        if finding.weights[number] == max(finding.weights):
            finding.terms = shares
        finding.scores[number] += WORDING_WEIGHT * math.fsum(shares.values())
        if codes:
            # A code in a heading says what all of the text is about, so it counts twice.
            matches = len(codes & own) + len(codes & in_heading[heading])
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


def _passage(finding: Finding) -> Passage:
    title = "" if finding.title in finding.segment.text else finding.title
    heading = SECTION_SEPARATOR.join(filter(None, (heading_of(finding.segment.chunk), title)))
    return Passage(finding.segment.text, heading)


def heading_of(chunk: Chunk) -> str:
    """Give a chunk's headings, led by its file's name unless they repeat that."""
    is_serial_number = 2 * sum(map(str.isdigit, chunk.doc_id)) >= len(chunk.doc_id) > 12
    if chunk.doc_id in chunk.section or is_serial_number or chunk.doc_id.isdigit():
        return chunk.section
    return SECTION_SEPARATOR.join(filter(None, (chunk.doc_id, chunk.section)))
