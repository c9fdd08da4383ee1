"""The search by words that the lists of documents, people, exams and marks share."""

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
