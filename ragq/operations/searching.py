"""The search that the lists of exams, assignments, results and marks share."""

from pydantic import Field

from ragq.language import fold
from ragq.shapes import Page


class SearchedPage(Page):
    q: str = Field("", max_length=200)
    """Words that must all be in an entry, in any case, width or Chinese script."""

    def matches(self, *texts: str) -> bool:
        words = fold(self.q).split()
        searched = fold(" ".join(texts)) if words else ""
        return all(word in searched for word in words)

    @property
    def span(self) -> slice:
        """Where this page lies in the list of all that match."""
        return slice(self.offset, self.offset + self.limit)
