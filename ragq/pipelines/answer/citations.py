"""Check an answer as it streams: its citation marks, and the figures, dates and codes that it cites."""

import re
from collections.abc import Callable, Mapping

from ragq.language import NEGATION, Language, sentence_spans, squeeze, subject_terms, terms
from ragq.language.keywords import identifiers
from ragq.language.quantities import quantities, unsupported
from ragq.pipelines.answer.names import clauses_in
from ragq.pipelines.answer.segments import CLAUSE_NUMBER, introduces

_NUMBERS = r"[\[【](\d{1,3}(?:\s*[,，、]\s*\d{1,3})*)[\]】]"
_MARK = re.compile(rf"`|(?P<name>(?<![A-Za-z_])[A-Za-z_]+)?(?P<space> ?){_NUMBERS}")
_LEADING_MARKS = re.compile(rf"(?:[ \t]*{_NUMBERS})*[ \t]*")
_UNFINISHED_MARK = re.compile(r"(?:[\[【][\d,，、\s]{0,16})?")
_SAFE_TO_SHOW = re.compile(r"[^\[【]*[^\[【\s]")
_FOOTNOTE = re.compile(r"(?<![A-Za-z_])\[([1-9]\d{0,2})\]")
_CODE = re.compile(r"(?<![A-Za-z\d])(?=[A-Z\d-]*\d)[A-Z]+-?[A-Z\d]+(?:-[A-Z\d]+)*(?![A-Za-z\d])")


def without_footnote_marks(text: str) -> str:
    """Change a document's own [3], which would be taken for our third source."""
    return _FOOTNOTE.sub(r"⟦\1⟧", text)


class AnswerCheck:
    """Filters an answer, sentence by sentence.

    Words are passed on at once, but a citation mark waits for the end of its sentence. A sentence
    with a figure that neither the sources nor the question support loses its marks, and says so.
    """

    def __init__(
        self,
        sources: Mapping[int, str],
        question: str,
        language: Language,
        is_refusal: Callable[[str], bool],
        *,
        may_end: bool = False,
    ) -> None:
        """With `may_end`, a refusal in the first sentence ends the answer."""
        self.is_ended = False
        self.cited: set[int] = set()
        self.unsupported: list[str] = []
        self.verdicts: list[bool] = []
        """For each finished sentence, whether it says that the sources have no answer."""
        self._sources = sources
        self._language = language
        self._may_end = may_end
        self._is_refusal = is_refusal
        self._known = "\n".join([*sources.values(), question])
        self._known_quantities = quantities(self._known)
        self._known_clauses = clauses_in(self._known)
        self._statements: list[str] = []
        self._sentence = ""
        self._shown = 0
        """How much of the sentence in hand has been passed on."""
        self._in_code = False

    @property
    def has_begun(self) -> bool:
        return bool(self.verdicts or self._sentence)

    def feed(self, delta: str) -> str:
        """Take the next piece of the answer, and give what can be shown now."""
        self._sentence += delta if self.has_begun else delta.lstrip()
        shown = ""
        while end := _end_of_sentence(self._sentence):
            shown += self._finish(end)
            if self.is_ended:
                return shown.rstrip()
        first_sentence = "".join(sentence_spans(self._sentence)[:1])
        if safe := _SAFE_TO_SHOW.match(first_sentence, self._shown):
            shown += safe[0]
            self._shown = safe.end()
        return shown

    def close(self) -> str:
        """Give the end of the answer. If the model cited nothing, cite the sources it drew on."""
        shown = self._finish(len(self._sentence)).rstrip()
        may_cite = self._sources and self._statements and not (self.unsupported or self.is_ended)
        if self.cited or not may_cite:
            return shown
        held = {index: set(terms(text)) for index, text in self._sources.items()}
        for statement in self._statements:
            said = set(subject_terms(statement))
            nearest = max(held, key=lambda index: len(said & held[index]))
            if len(said & held[nearest]) > len(said) / 3:
                self.cited.add(nearest)
        self.cited = self.cited or {min(held)}
        return f"{shown} " + "".join(f"[{index}]" for index in sorted(self.cited))

    def _finish(self, end: int) -> str:
        """Check the sentence that ends here, and give the part of it that was held back."""
        sentence, self._sentence = self._sentence[:end], self._sentence[end:]
        shown, self._shown = self._shown, 0
        words = re.sub(_NUMBERS, "", sentence).strip()
        if not words:
            return sentence[shown:] if sentence.isspace() else ""
        is_refusal = bool(self._sources and NEGATION.search(words)) and self._is_refusal(words)
        doubtful = [] if is_refusal or not self._sources else self._doubtful(words)
        self.verdicts.append(is_refusal)
        self.unsupported += doubtful
        if is_refusal and self._may_end and len(self.verdicts) == 1:
            self.is_ended = True
        if not is_refusal:
            self._statements.append(words)
        may_cite = not is_refusal and not doubtful
        checked = _MARK.sub(lambda mark: self._checked(mark, may_cite), sentence)[shown:]
        if not doubtful:
            return checked
        figures = self._language.list_separator.join(doubtful)
        warning = self._language.message("figures_not_in_sources", figures=figures)
        return checked.rstrip() + warning + checked[len(checked.rstrip()) :]

    def _doubtful(self, sentence: str) -> list[str]:
        """List the figures, dates, codes and clause numbers that the model was not given."""
        clauses = [
            clause
            for clause in CLAUSE_NUMBER.findall(sentence)
            if self._known_clauses and clauses_in(clause) - self._known_clauses
        ]
        figures = [
            figure.text
            for figure in unsupported(sentence, self._known_quantities)
            # The model may count the items of its own list, and call a source by its number.
            if figure.kind != "number"
            or not (introduces(sentence) or figure.value in self._sources)
            if not any(figure.text in clause for clause in clauses)
        ]
        codes = [
            code
            for code in _CODE.findall(sentence)
            if squeeze(code) not in squeeze(self._known)
            and not identifiers(code) <= set(terms(self._known))
        ]
        return list(dict.fromkeys(clauses + figures + codes))

    def _checked(self, mark: re.Match[str], may_cite: bool) -> str:
        if mark[0] == "`":
            self._in_code = not self._in_code
            return mark[0]
        name = mark["name"] or ""
        numbers = [int(number) for number in re.findall(r"\d+", mark[3])]
        is_an_index = name and not mark["space"] and (numbers == [0] or f"{name}[" in self._known)
        if self._in_code or is_an_index:
            return mark[0]
        real = [number for number in numbers if may_cite and number in self._sources]
        self.cited.update(real)
        return name + (mark["space"] if real else "") + "".join(f"[{number}]" for number in real)


def _end_of_sentence(text: str) -> int:
    """Find where the first sentence ends, with the marks after it. 0 if that is not yet known."""
    spans = sentence_spans(text)
    if len(spans) < 2:
        return 0
    end = len(spans[0])
    if not spans[0].endswith("\n") and (marks := _LEADING_MARKS.match(text, end)):
        end = marks.end()
    return 0 if _UNFINISHED_MARK.fullmatch(text, end) else end
