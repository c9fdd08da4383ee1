"""See that each [n] in an answer points to a real source, and that an answer has one."""

import re
from collections.abc import Sequence

from ragq.language import sentences, subject_terms, terms

_MARK = re.compile(r"`| ?[\[【](\d{1,3}(?:\s*[,，]\s*\d{1,3})*)[\]】]")
_UNFINISHED = re.compile(r" ?[\[【][\d,，\s]{0,16}$| $")
_FOOTNOTE = re.compile(r"(?<![A-Za-z_])\[(\d{1,3})\]|\[(\d{1,3})\](?=[.,;]?(?:\s+[A-Z]|$))")


def without_footnote_marks(text: str) -> str:
    """A document's own [3] would be taken for our third source."""
    return _FOOTNOTE.sub(lambda mark: f"⟦{mark[1] or mark[2]}⟧", text)


class Citations:
    """Filters an answer as it streams."""

    def __init__(self, sources: Sequence[str]) -> None:
        self.sources, self.cited = sources, set[int]()
        self._held, self._said, self._in_code = "", "", False

    def feed(self, delta: str) -> str:
        text = self._held + delta if self._said or self._held else delta.lstrip()
        unfinished = _UNFINISHED.search(text)
        cut = unfinished.start() if unfinished else len(text)
        checked, self._held = _MARK.sub(self._check, text[:cut]), text[cut:]
        self._said += checked
        return checked

    def close(self) -> str:
        """The end of the answer: where the model cited nothing, the sources it drew on."""
        if self.cited or not self.sources or not self._said.strip():
            return self._held.rstrip()
        held = [set(terms(source)) for source in self.sources]
        for sentence in sentences(self._said):
            said = set(subject_terms(sentence))
            shared = [len(said & source) for source in held]
            if max(shared) > len(said) / 3:
                self.cited.add(shared.index(max(shared)) + 1)
        self.cited = self.cited or {1}
        return f"{self._held.rstrip()} " + "".join(f"[{n}]" for n in sorted(self.cited))

    def _check(self, mark: re.Match[str]) -> str:
        if mark[0] == "`":
            self._in_code = not self._in_code
        if mark[0] == "`" or self._in_code:
            return mark[0]
        real = [n for n in map(int, re.findall(r"\d+", mark[1])) if 1 <= n <= len(self.sources)]
        self.cited.update(real)
        space = " " if real and mark[0].startswith(" ") else ""
        return space + "".join(f"[{n}]" for n in real)
