"""Decide whether a question is a calculation, have the model fill in its query, and answer it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from pydantic import ValidationError

from ragq.errors import ModelError, PromptTooLong, RagqError, TooLarge, Unavailable
from ragq.inference.chat import ChatModel, Sampling
from ragq.inference.embedder import Embedder
from ragq.language import Language, fold, language_of, message, size
from ragq.pipelines.answer.sources import source_of
from ragq.pipelines.answer.understand import Calculated, Part
from ragq.pipelines.answer.wholes import WHOLE_TABLE_SIZE
from ragq.pipelines.calculation import results
from ragq.pipelines.calculation.checking import LeavesOut, query_of
from ragq.pipelines.calculation.choosing import Candidate, Shelf, columns_for, has_rows
from ragq.pipelines.calculation.correcting import Corrector
from ragq.pipelines.calculation.form import Form
from ragq.pipelines.calculation.mentions import Mentions, content_terms
from ragq.pipelines.calculation.phrasing import comparison
from ragq.pipelines.calculation.query import Query, Unfit
from ragq.pipelines.calculation.recognising import CalculationRequests, Request
from ragq.pipelines.calculation.schema import Filled, Schema, schema_adding, schema_of
from ragq.pipelines.calculation.wording import Wording
from ragq.store import documents
from ragq.store.chunks import Filter

POSSIBLE, LIKELY, PROBABLE, SURE = 0.25, 0.4, 0.55, 0.7
"""Levels of the odds that a question asks for a calculation."""
GOOD_COVERAGE = 0.4
FEW_ROWS = 3
SHORTEST_QUESTION = 20
MOST_NAMED_COLUMNS = 30
REPLY_TOKENS = 200
MOST_ADDITIONS = 2


@dataclass(frozen=True)
class Calculator:
    chat: ChatModel
    embedder: Embedder
    requests: CalculationRequests
    today: Callable[[], date] = date.today
    shelf: Shelf = field(default_factory=Shelf)

    def __call__(self, part: Part, only: Filter) -> Calculated | None:
        """Answer a part, or say why it cannot be calculated. None leaves it to the passages."""
        research = part.research
        leaders = [side[0].segment for side in research.sides]
        found = [each.chunk for each in leaders] + [hit.chunk for hit in research.hits]
        found = [chunk for chunk in found if only.admits(chunk) and has_rows(chunk.body)]
        if not found or research.covered:
            return None
        question = part.asked
        try:
            request = self.requests.read(question, part.context)
        except ModelError:  # an Ollama embedder is down, and so is the chat model beside it
            request = Request(LIKELY, "figure")
        odds = request.odds
        rows_lead = any(has_rows(each.body) for each in leaders)
        if odds < (POSSIBLE if rows_lead else PROBABLE):
            return None

        language = language_of(question)
        try:
            candidates = self.shelf.candidates(question, request.earlier, found, self.today())
        except (TooLarge, Unavailable) as error:
            return _refusal(language, error) if odds >= LIKELY else None
        if not candidates or not _is_calculation(candidates[0], request, rows_lead):
            return None
        best = candidates[0]
        # Left to the passages, a large table would be answered from a few of its rows.
        must_answer = odds >= (LIKELY if rows_lead and not _is_small(best) else SURE)
        try:
            return self._calculated(request, candidates, language)
        except ModelError as error:
            return self._without_model(language, best, error) if must_answer else None
        except (Unfit, TooLarge) as error:
            return _refusal(language, error, best) if must_answer else None

    def _calculated(
        self, request: Request, candidates: list[Candidate], language: Language
    ) -> Calculated:
        if request.has_lost_its_start or _names_nothing_new(request, candidates[0].mentions):
            raise Unfit(message("calculation_ask_in_full"))
        best = candidates[0]
        columns = columns_for(best, self.embedder)
        query = self._query(Form(request.shape, best.title, columns, best.mentions, self.today()))
        result = results.run(query, best.table)
        name = best.chunk.doc_name + (f" ({best.table.title})" if best.table.title else "")
        text = Wording(language, best.table, name, columns, query, result).answer(
            _remarks(candidates)
        )
        return Calculated(text, source_of(best.chunk, best.chunk.body))

    def _query(self, form: Form) -> Query:
        """Have the form filled in. For a mention that it leaves out, the model must add a condition."""
        filled = self._filled(form, schema_of(form))
        for _ in range(MOST_ADDITIONS):
            try:
                return query_of(filled, form)
            except LeavesOut as error:
                if not (schema := schema_adding(error.mention, filled, form)):
                    raise
            filled = self._filled(form, schema)
        return query_of(filled, form)

    def _filled(self, form: Form, schema: Schema) -> Filled:
        reply = self.chat.text(form.messages(), REPLY_TOKENS, Sampling(schema=schema))
        try:
            filled = Filled.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
        except ValidationError as error:
            raise Unfit(message("calculation_no_query")) from error
        return Corrector(form, self.requests).corrected(filled)

    def _without_model(self, language: Language, best: Candidate, error: ModelError) -> Calculated:
        if isinstance(error, PromptTooLong):
            return _refusal(language, error, best)
        text = language.message("calculation_needs_model", table=best.chunk.doc_name)
        return Calculated(text, notice=message("no_model_notice", model=self.chat.model))


def _names_nothing_new(request: Request, mentions: Mentions) -> bool:
    """Tell whether a question such as "What about refunds?" would only repeat the last figure."""
    own = mentions.text[mentions.own_start :]
    names_a_column = any(content_terms(own) & content_terms(each.name) for each in mentions.columns)
    names_rows = any(each.start >= mentions.own_start for each in mentions.named)
    return request.asks_the_same and not (names_a_column or names_rows)


def _is_small(candidate: Candidate) -> bool:
    """Tell whether an ordinary answer would be given the whole table."""
    return candidate.table.size <= WHOLE_TABLE_SIZE


def _is_calculation(best: Candidate, request: Request, rows_lead: bool) -> bool:
    """Weigh the question's meaning against what it names in the table."""
    odds, mentions = request.odds, best.mentions
    if not rows_lead and (best.coverage < GOOD_COVERAGE or _names_nothing_new(request, mentions)):
        return False
    if not best.coverage and size(mentions.text) < SHORTEST_QUESTION:
        return False
    question = fold(best.mentions.text)
    if any(" " in label and fold(label) in question for label in best.table.left_out):
        return not _is_small(best)  # it names a total that the table states, as "Total revenue"
    named = best.named_row_count
    if _is_small(best):
        return odds >= (SURE if named and named <= FEW_ROWS else PROBABLE)
    if named == 1:
        return odds >= SURE
    return odds >= LIKELY or named is not None or bool(mentions.periods) or _has_a_bound(mentions)


def _has_a_bound(mentions: Mentions) -> bool:
    return any(comparison(mentions.text, each, mentions.figures) for each in mentions.figures)


def _remarks(candidates: list[Candidate]) -> list[str]:
    """List what may make the figure incomplete."""
    best, *others = candidates
    document = documents.find(best.chunk.document_id)
    remarks = [*document.notes, *filter(None, [document.error])]
    if best.is_unfinished:
        remarks.append(message("calculation_unfinished"))
    alike = [each.chunk.path for each in others if each.table.names == best.table.names]
    if alike := [path for path in dict.fromkeys(alike) if path != best.chunk.path]:
        remarks.append(message("calculation_other_files", paths=", ".join(alike)))
    return remarks


def _refusal(language: Language, error: RagqError, best: Candidate | None = None) -> Calculated:
    if best is None:
        return Calculated(language.message("calculation_not_made", cause=error))
    columns = language.list_separator.join(best.table.names[:MOST_NAMED_COLUMNS])
    table = best.chunk.doc_name
    return Calculated(
        language.message("calculation_unfit", table=table, cause=error, columns=columns)
    )
