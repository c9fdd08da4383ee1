"""Find what the documents say about one question, wherever its words and its context point."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from ragq.language import subject_terms, terms
from ragq.pipelines.answer import names, overview
from ragq.pipelines.answer.names import Name
from ragq.pipelines.answer.products import Product
from ragq.pipelines.answer.ranking import Finding, Preference, Ranker, Search
from ragq.pipelines.answer.retrieval import (
    Hit,
    Retriever,
    bearing_on,
    best_first,
    chance_of_a_match,
)
from ragq.store.chunks import Chunk, Filter

MOST_SIDES = 4
LEADERS = 3
NO_SUBJECT, OWN_SUBJECT = "no subject", "own subject"
CONTEXT_WEIGHTS = {NO_SUBJECT: 0.7, "new detail": 0.5, OWN_SUBJECT: 0.3}
"""How much the search with context counts, against the search for the question alone, for
each kind of later question in examples.yaml."""
STANDS_ALONE = 1.0
"""The reranker's log-odds above which a question surely has its answer without any context."""
LEAST_SIMILARITY = 0.6
LEAST_SCORE, SCORE_BY_CHANCE = -0.75, 0.25
"""What evidence must reach when it shares few words with the question. The bar for its score rises
with the size of the corpus."""
DOUBTFUL = -2.0
SIDE_EFFORT = 0.5
MODEL_CANDIDATES = 50
WITHOUT_MODEL = 0.75
"""How much a question counts without the name of its product, against the whole of it."""
BY_SCORE_ALONE = 5


@dataclass
class Research:
    """What was found for one question."""

    hits: list[Hit] = field(default_factory=list)
    """Chunks, best first."""
    sides: list[list[Finding]] = field(default_factory=list)
    """Segments, best first: a list for each named document, or just one. Empty with no evidence."""
    covered: list[Chunk] = field(default_factory=list)
    """For a summary, all the chunks that it must cover, in reading order."""
    leans_on_context: bool = False

    @property
    def is_doubtful(self) -> bool:
        """Whether the reranker finds even the best evidence unlikely to answer."""
        odds = (each for side in self.sides for best in side[:LEADERS] for each in best.relevances)
        return max(odds, default=0) < DOUBTFUL


@dataclass(frozen=True)
class Researcher:
    """When it is unsure what was meant, it searches both ways and lets relevance choose."""

    retriever: Retriever
    ranker: Ranker
    asks_for_summary: Callable[[str], bool]
    kind_of_follow_up: Callable[[str], str]

    def research(
        self,
        question: str,
        only: Filter,
        top_k: int,
        *,
        context: str = "",
        favoured: Collection[str] = (),
    ) -> Research:
        """`context` is what was asked before, which the question may or may not lean on."""
        question = names.with_clause_marks(question)
        searches = [self._search(question, only, top_k, favoured)]
        kind = self.kind_of_follow_up(question) if context else OWN_SUBJECT
        if context:
            weight = CONTEXT_WEIGHTS[kind]
            in_context = self._search(f"{context} {question}", only, top_k, favoured)
            searches = [replace(searches[0], weight=1 - weight), replace(in_context, weight=weight)]
        if not any(search.hits for search in searches):
            return Research()
        named = self._names(searches[0], only)
        named_earlier = self._names(searches[-1], only) if context and not named else []
        documents = {id_ for name in (*named, *named_earlier) for id_ in name.documents}
        searches = [self._with_documents(each, documents, only) for each in searches]

        effort = max(1, top_k / 10)
        preference = Preference(documents, favoured)
        findings = self.ranker.rank(searches, preference, effort)
        leans_on_context = bool(context) and (kind != OWN_SUBJECT or not _stands_alone(findings))
        if context and not leans_on_context:
            searches, findings = searches[:1], _by_first_wording(findings)

        found = Research(leans_on_context=leans_on_context)
        if not findings[0].is_named_clause:
            found.covered = self._covered(question, named, documents, findings, only)
        if not found.covered and _is_evidence(searches, findings, only, kind):
            if len(named) == 1 and named[0].is_model and not findings[0].is_named_clause:
                findings = self._about_model(searches[-1], question, named[0], only, preference)
                found.sides = [findings]
            else:
                found.sides = self._sides(searches[-1].wording, question, named, findings, only)
        found.hits = _ranked_chunks(searches, findings, found.sides)[:top_k]
        return found

    def _search(
        self, wording: str, only: Filter, count: int, favoured: Collection[str] = ()
    ) -> Search:
        hits = self.retriever.candidates(wording, only, count, favoured)
        # A synonym may have found the best hit, and is then the wording that the documents use.
        return Search(hits[0].query if hits else wording, hits)

    def _names(self, search: Search, only: Filter) -> list[Name]:
        """One named document may fill a search, so the rest of the question is searched as well."""
        candidates = [hit.chunk for hit in search.hits]
        if found := names.names_in(search.wording, candidates):
            rest = names.without(search.wording, found)
            candidates += (hit.chunk for hit in self._search(rest, only, LEADERS).hits)
        return names.names_in(search.wording, candidates)[:MOST_SIDES] if found else []

    def _with_documents(self, search: Search, documents: set[int], only: Filter) -> Search:
        """Make sure that the best chunks of these documents are among the hits."""
        if not documents:
            return search
        inside = self._search(search.wording, replace(only, documents=documents), LEADERS)
        listed = {hit.chunk for hit in search.hits}
        missing = [hit for hit in inside.hits[:LEADERS] if hit.chunk not in listed]
        # They had no keyword score in the wider search, and the narrower one's is not comparable.
        added = [replace(hit, score=hit.meaning) for hit in missing]
        return replace(search, hits=[*search.hits, *added])

    def _covered(
        self,
        question: str,
        named: list[Name],
        documents: set[int],
        findings: list[Finding],
        only: Filter,
    ) -> list[Chunk]:
        """List the chunks to summarise, if that is asked of some documents."""
        if not documents and only.documents is not None and len(only.documents) == 1:
            documents = {findings[0].segment.chunk.document_id}
        request = names.without(question, named)
        if documents and self.asks_for_summary(request):
            return overview.covered_chunks(documents, request)
        return []

    def _about_model(
        self, whole: Search, question: str, model: Name, only: Filter, preference: Preference
    ) -> list[Finding]:
        """Rank a product's own documents with the general ones, and leave out other products'.

        Its name draws a search to its own and its siblings' pages, whatever is asked. A policy
        that holds for it does not name it, and is found by the rest of the question.
        """
        wording = whole.wording.removesuffix(question) + names.without(question, [model])
        rest = self._search(wording, only, MODEL_CANDIDATES)
        rest = self._with_documents(rest, set(model.documents), only)
        product, searches = Product(model.documents), []
        for search, weight in ((whole, 1 - WITHOUT_MODEL), (rest, WITHOUT_MODEL)):
            hits = [hit for hit in search.hits if not product.is_of_a_sibling(hit.chunk)]
            searches.append(Search(search.wording, hits, weight))
        documents = product.documents_among(hit.chunk for each in searches for hit in each.hits)
        return self.ranker.rank(searches, replace(preference, documents=documents))

    def _sides(
        self, wording: str, question: str, named: list[Name], findings: list[Finding], only: Filter
    ) -> list[list[Finding]]:
        """Search each named document for the rest of the question, unless others answer better."""
        documents = {id_ for name in named for id_ in name.documents}
        is_outside = [each.segment.chunk.document_id not in documents for each in findings]
        if all(is_outside[:LEADERS]) or findings[0].is_named_clause:
            return [findings]
        sides = []
        for name in named:
            rest = wording.removesuffix(question) + names.asked_of(name, question, named)
            search = self._search(rest, replace(only, documents=name.documents), LEADERS)
            sides.append(self.ranker.rank([search], Preference(), SIDE_EFFORT))
        if is_outside[0]:
            sides.insert(0, findings[:1])
        return list(filter(None, sides))


def _stands_alone(findings: list[Finding]) -> bool:
    """A question stands alone if it has a sure answer, and its context leads to the same one."""
    best = findings[0]
    is_best_alone = best is max(findings, key=lambda finding: finding.scores[0])
    return is_best_alone and (not best.relevances or best.relevances[0] > STANDS_ALONE)


def _by_first_wording(findings: list[Finding]) -> list[Finding]:
    alone = [
        replace(f, scores=f.scores[:1], weights=[1], relevances=f.relevances[:1]) for f in findings
    ]
    return sorted(alone, key=lambda finding: -finding.score)


def _is_evidence(
    searches: Sequence[Search], findings: list[Finding], only: Filter, kind: str
) -> bool:
    """Tell whether anything bears on the question.

    The bar is low, since everyday words score poorly against formal text. A question that is on
    the documents' subject but not answered in them is left for the chat model to refuse.
    """
    alone = searches[0]
    if findings[0].is_named_clause or bearing_on(alone.hits[:LEADERS], only):
        return True
    is_near = any(hit.meaning >= LEAST_SIMILARITY for hit in alone.hits)
    best_score = max(finding.scores[0] for finding in findings)
    is_reranked = bool(findings[0].relevances)
    bar = LEAST_SCORE + SCORE_BY_CHANCE * chance_of_a_match(only)
    if is_near and is_reranked and best_score >= bar:
        return True
    if len(searches) == 1 or not bearing_on(searches[1].hits[:LEADERS], only):
        return False
    # The context finds its own subject whatever is asked, so a new subject must show as well.
    asked = set(subject_terms(alone.wording))
    said = {term for finding in findings[:LEADERS] for term in terms(finding.segment.text)}
    return kind == NO_SUBJECT or is_near or len(asked - said) <= max(1, 2 * len(asked) / 3)


def _ranked_chunks(
    searches: Sequence[Search], findings: list[Finding], sides: list[list[Finding]]
) -> list[Hit]:
    """List the chunks that were read closely, by their best segments, and then the others."""
    hits = best_first(hit for search in searches for hit in search.hits)
    by_chunk = {hit.chunk: hit for search in searches for hit in search.hits}
    leaders = [side[0] for side in sides] if len(sides) > 1 else []
    ranked: dict[bytes, Hit] = {}
    for finding in (findings[0], *leaders, *findings):
        chunk = finding.segment.chunk
        hit = by_chunk.get(chunk) or Hit(chunk, 0, 0, None, 0, searches[0].wording)
        ranked.setdefault(chunk.digest, replace(hit, score=finding.score))
    others = (hit for hit in hits if hit.chunk.digest not in ranked)
    listed = _varied([*ranked.values(), *others])
    # The stages score differently, and a list's scores must never rise.
    scores = accumulate((hit.score for hit in listed), min)
    return [replace(hit, score=score) for hit, score in zip(listed, scores, strict=True)]


def _varied(hits: list[Hit]) -> list[Hit]:
    """After the best few chunks, put other documents before more of the same ones."""
    first, later = hits[:BY_SCORE_ALONE], list[Hit]()
    seen = {hit.chunk.document_id for hit in first}
    for hit in hits[BY_SCORE_ALONE:]:
        (later if hit.chunk.document_id in seen else first).append(hit)
        seen.add(hit.chunk.document_id)
    return first + later
