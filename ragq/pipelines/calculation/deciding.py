"""Decide whether a question is answered by a calculation, or from passages like any other.

The odds from its meaning are weighed against what it names in the table. The bar is lower for a
large table, since passages would show only a few of its rows.
"""

from dataclasses import dataclass

from ragq.language import fold, size
from ragq.pipelines.answer.wholes import WHOLE_TABLE_SIZE
from ragq.pipelines.calculation.choosing import Candidate
from ragq.pipelines.calculation.mentions import content_terms
from ragq.pipelines.calculation.phrasing import comparison
from ragq.pipelines.calculation.recognising import Request

REMOTE, POSSIBLE, LIKELY, PROBABLE, SURE = 0.05, 0.25, 0.4, 0.55, 0.7
GOOD_COVERAGE = 0.4
FEW_ROWS = 3
SHORTEST_QUESTION = 20


def is_worth_a_look(request: Request, *, rows_lead: bool) -> bool:
    """Tell whether to read the tables at all. `rows_lead` says that the best evidence is rows."""
    return request.odds >= (REMOTE if rows_lead else PROBABLE)


@dataclass(frozen=True)
class Decision:
    request: Request
    candidate: Candidate
    rows_lead: bool

    @property
    def is_calculation(self) -> bool:
        odds = self.request.odds
        if not self._is_about_the_table:
            return False
        named_rows = self.candidate.named_row_count
        if self._is_small:
            is_a_lookup = named_rows and named_rows <= FEW_ROWS
            return odds >= (SURE if is_a_lookup else PROBABLE) and not self._names_a_stated_total
        if named_rows == 1:
            return odds >= SURE
        signs = (named_rows is not None) + self._names_a_range
        return odds >= (LIKELY, POSSIBLE, REMOTE)[signs]

    def rules_out_passages(self, *, has_model: bool) -> bool:
        """Tell whether, if no calculation can be made, the answer must say just that.

        A model that is given even a whole table adds it up wrongly. With no model, a small table
        is only quoted, which does no harm.
        """
        odds = self.request.odds
        if self.rows_lead and not self._is_small:
            return odds >= LIKELY or self._names_a_range
        return odds >= (PROBABLE if self.rows_lead and has_model else SURE)

    @property
    def names_nothing_new(self) -> bool:
        """Whether a follow-up such as "What about refunds?" would only repeat the last figure."""
        mentions = self.candidate.mentions
        own_terms = content_terms(mentions.question)
        names_a_column = any(own_terms & content_terms(each.name) for each in mentions.columns)
        names_rows = any(each.start >= mentions.own_start for each in mentions.named)
        return self.request.asks_the_same and not (names_a_column or names_rows)

    @property
    def _is_about_the_table(self) -> bool:
        coverage = self.candidate.coverage
        if not self.rows_lead:
            return coverage >= GOOD_COVERAGE and not self.names_nothing_new
        # A word or two is a subject to look up, unless it is in a table too large to show.
        is_a_question = size(self.candidate.mentions.text) >= SHORTEST_QUESTION
        return is_a_question or (coverage > 0 and not self._is_small)

    @property
    def _names_a_range(self) -> bool:
        mentions = self.candidate.mentions
        has_a_bound = any(comparison(mentions.text, f, mentions.figures) for f in mentions.figures)
        return has_a_bound or bool(mentions.periods)

    @property
    def _is_small(self) -> bool:
        """Whether an ordinary answer would be given the whole table."""
        return self.candidate.table.size <= WHOLE_TABLE_SIZE

    @property
    def _names_a_stated_total(self) -> bool:
        """Whether it asks for a row such as "Total revenue"."""
        question = fold(self.candidate.mentions.text)
        labels = self.candidate.table.left_out
        return any(size(label) > len("Total:") and fold(label) in question for label in labels)
