"""Answer a question from a whole table: choose it, have a query filled in, run it and word it."""

from dataclasses import dataclass, field
from datetime import date

from pydantic import ValidationError

from ragq.errors import ModelError, PromptTooLong, RagqError, TooLarge, Unavailable
from ragq.inference.chat import ChatModel, Sampling
from ragq.inference.embedder import Embedder
from ragq.language import Language, language_of, message
from ragq.pipelines.answer.sources import source_of
from ragq.pipelines.answer.understand import Calculated, Part
from ragq.pipelines.calculation import results
from ragq.pipelines.calculation.checking import LeavesOut, query_of
from ragq.pipelines.calculation.choosing import Candidate, Shelf, columns_for, has_rows
from ragq.pipelines.calculation.correcting import Corrector
from ragq.pipelines.calculation.deciding import LIKELY, Decision, is_worth_a_look
from ragq.pipelines.calculation.form import Form
from ragq.pipelines.calculation.query import Query, Unfit
from ragq.pipelines.calculation.recognising import CalculationRequests, Request
from ragq.pipelines.calculation.schema import Filled, Schema, schema_adding, schema_of
from ragq.pipelines.calculation.wording import Wording
from ragq.store import documents
from ragq.store.chunks import Filter

MOST_NAMED_COLUMNS = 30
REPLY_TOKENS = 200
MOST_ADDITIONS = 2


@dataclass(frozen=True)
class Calculator:
    chat: ChatModel
    embedder: Embedder
    requests: CalculationRequests
    shelf: Shelf = field(default_factory=Shelf)

    def __call__(self, part: Part, only: Filter) -> Calculated | None:
        """Answer a part, or say why it cannot be calculated. None leaves it to the passages."""
        research = part.research
        leaders = [side[0].segment for side in research.sides]
        found = [each.chunk for each in leaders] + [hit.chunk for hit in research.hits]
        found = [chunk for chunk in found if only.admits(chunk) and has_rows(chunk.body)]
        if not found or research.covered:
            return None
        try:
            request = self.requests.read(part.asked, part.context)
        except ModelError:  # an Ollama embedder is down, and so is the chat model beside it
            request = Request(LIKELY, "figure")
        rows_lead = any(has_rows(each.body) for each in leaders)
        if not is_worth_a_look(request, rows_lead=rows_lead):
            return None

        language = language_of(part.asked)
        try:
            candidates = self.shelf.candidates(part.asked, request.earlier, found, date.today())
        except (TooLarge, Unavailable) as error:
            refusal = Calculated(language.message("calculation_not_made", cause=error))
            return refusal if request.odds >= LIKELY else None
        if not candidates:
            return None
        decision = Decision(request, candidates[0], rows_lead)
        if not decision.is_calculation:
            return None
        try:
            return self._calculated(decision, _remarks(candidates), language)
        except (ModelError, Unfit, TooLarge) as error:
            refusal = self._refusal(decision.candidate, error, language)
            has_model = not isinstance(error, ModelError)
            return refusal if decision.rules_out_passages(has_model=has_model) else None

    def _calculated(self, decision: Decision, remarks: list[str], language: Language) -> Calculated:
        if decision.request.has_lost_its_start or decision.names_nothing_new:
            raise Unfit(message("calculation_ask_in_full"))
        best = decision.candidate
        columns = columns_for(best, self.embedder)
        form = Form(decision.request.shape, best.title, columns, best.mentions, date.today())
        query = self._query(form)
        result = results.run(query, best.table)
        wording = Wording(language, best.table, best.name, columns, query, result)
        return Calculated(wording.answer(remarks), source_of(best.chunk, best.chunk.body))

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

    def _refusal(self, best: Candidate, error: RagqError, language: Language) -> Calculated:
        if isinstance(error, ModelError) and not isinstance(error, PromptTooLong):
            text = language.message("calculation_needs_model", table=best.name)
            return Calculated(text, notice=message("no_model_notice", model=self.chat.model))
        columns = language.list_separator.join(best.table.names[:MOST_NAMED_COLUMNS])
        text = language.message("calculation_unfit", table=best.name, cause=error, columns=columns)
        return Calculated(text)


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
