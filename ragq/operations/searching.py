"""The search that the lists of exams, assignments, results and marks share."""

from functools import cached_property

from pydantic import Field

from ragq.language import fold
from ragq.shapes import Page


class SearchedPage(Page):
    q: str = Field("", max_length=200)
    """Words that must all be in an entry, in any case, width or Chinese script."""

    @cached_property
    def words(self) -> list[str]:
        return fold(self.q).split()

    def matches(self, *texts: str) -> bool:
        searched = fold(" ".join(texts)) if self.words else ""
        return all(word in searched for word in self.words)

    @property
    def span(self) -> slice:
        """Where this page lies in the list of all that match."""
        return slice(self.offset, self.offset + self.limit)
