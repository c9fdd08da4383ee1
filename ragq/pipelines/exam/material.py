"""What an exam can be made from: statements that stand alone, procedures, and short sections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from ragq.language import LIST_MARKER, is_chinese, localised, sentences, size, squeeze, terms
from ragq.passage import SECTION_SEPARATOR, cells_of, is_row
from ragq.pipelines.exam.targets import DEFINITION, WORTH, Target, find_targets
from ragq.store.chunks import Chunk

SIZES = range(30, 450)
_NUMBERING = re.compile(
    r"^(?:第[一二三四五六七八九十百零\d]+[条章节]|[一二三四五六七八九十]+、|\d+(?:\.\d+)+\.?|\d+\.)\s*"
)
_CONNECTIVE = re.compile(
    r"(?:However|Meanwhile|Later|Finally|Moreover|Furthermore|Nevertheless|Subsequently|Additionally"
    r"|Similarly|Also|Thus|Therefore|In addition|For example), (?=.)|(?:因此|然而|同时|另外|此外)，(?=.)"
)
_DEPENDENT = re.compile(
    r"(?i)^\W*(?:he|she|it|they|this|these|that|those|his|her|its|their|such|however|but|and|also|then|thus"
    r"|therefore|here|there|both|other|another|instead|otherwise|we|i|our|so|yet|for example|in addition"
    r"|meanwhile|later|finally|moreover|furthermore|nevertheless|subsequently|additionally|similarly)\b"
    r"|^[^,]{0,25}\b(?:them|this|these|the next|the same)\b[^,]{0,12},"
    r"|^[他她它其该这此但而也又则]|^(?:因此|所以|然而|否则|同时|另外|例如|我)"
)
LEANS_ON_TEXT = re.compile(
    r"(?i)\b(?:the above|(?:text|passage|table|figure|shown|described|mentioned|listed|see) (?:above|below)"
    r"|(?:the|this) (?:text|passage|excerpt|paragraph|sentence|source|context|statement above)\b"
    r"|as follows|figure \d|table \d|(?:all|none) of (?:the above|these))"
    r"|上文|上述|前款|如下|文中|本文|[上下][图表]|以上(?:都|均|皆|选项)|这段"
)
_BOILERPLATE = re.compile(
    r"(?i)https?:|www\.|@|©|copyright|all rights reserved|et al\b|\bisbn\b|\bdoi\b|版权|\.{4}|…|[{}\\|=<>^]|~~|___"
    r"|\b(?:welcome|thank|the following\b|on the (?:right|left)[,.])|欢迎|感谢"
)
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:he|she|they|them|his|her|their|(?-i:its?)|also|too|this|these|here|at the time"
    r"|that (?:year|day|time))\b|[他她它该这]|当时"
)
_RULE = re.compile(
    r"(?i)\b(?:must|shall|require[sd]?|needs?|may|entitled|within|at least|at most|up to)\b"
    r"|应当|不得|[须需]|禁止|可[以享]|最多|至少"
)
_ORDERED = re.compile(r"\s*(?:\d|[①-⑳]|[Ss]tep|第.步)")
_IS_PROCEDURE = re.compile(
    r"(?i)\b(?:steps?|procedure|process|how to|in order|to \w+.*:$)|步骤|流程|程序|顺序"
)


@dataclass(frozen=True, eq=False)
class Fact:
    chunk: Chunk
    snippet: str
    """The document's own words."""
    text: str
    """The same as a statement. It has no opening "However,", and a table's cell is put into words."""
    targets: tuple[Target, ...]

    @cached_property
    def key(self) -> str:
        return squeeze(self.text if self.is_cell else self.snippet)

    @property
    def is_cell(self) -> bool:
        return is_row(self.snippet)

    @property
    def is_rule(self) -> bool:
        return bool(_RULE.search(self.text))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @property
    def worth(self) -> float:
        best = max((WORTH[target.kind] for target in self.targets), default=0)
        return (
            best
            + self.is_rule
            + bool(DEFINITION.match(self.text))
            - 2 * bool(_POINTS_ELSEWHERE.search(self.text))
            - size(self.text) / 200
        )

    def with_blank(self, target: Target, filling: str) -> str:
        return self.text[: target.start] + filling + self.text[target.end :]


@dataclass(frozen=True)
class Listing:
    """A list, with the line that introduces it."""

    chunk: Chunk
    lead: str
    items: tuple[str, ...]
    is_procedure: bool


def heading_of(chunk: Chunk) -> str:
    return _NUMBERING.sub("", chunk.section.rpartition(SECTION_SEPARATOR)[2])


def _bare(line: str) -> str:
    marker = LIST_MARKER.match(line)
    return _NUMBERING.sub("", line[marker.end() :] if marker else line).strip()


def statements(chunk: Chunk) -> list[str]:
    """Every sentence of the prose, whether or not it could stand alone."""
    return [
        text
        for line in chunk.body.split("\n")
        if not is_row(line)
        for text in sentences(_bare(line))
    ]


class Material:
    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = chunks
        found = (fact for chunk in chunks for fact in (*_prose(chunk), *_cells(chunk)))
        self.facts = list({fact.key: fact for fact in found}.values())
        self.listings = [listing for chunk in chunks for listing in _listings(chunk)]
        said = {text for chunk in chunks for text in statements(chunk)}
        said |= {fact.text for fact in self.facts if fact.is_cell}
        self._said = [(squeeze(text), frozenset(terms(text))) for text in said]

    def listings_in(self, chunk: Chunk) -> list[Listing]:
        return [each for each in self.listings if each.chunk is chunk]

    def says_elsewhere(self, fact: Fact, text: str) -> bool:
        """Whether some other statement has all the words of this text, and so may make it true."""
        words = frozenset(terms(text))
        return any(words <= held and key != fact.key for key, held in self._said)


def _prose(chunk: Chunk) -> Iterator[Fact]:
    for snippet in statements(chunk):
        text = snippet
        if aside := _CONNECTIVE.match(snippet):
            text = snippet[aside.end()].upper() + snippet[aside.end() + 1 :]
        is_whole = text.rstrip('"”').endswith((".", "。", "；", ";")) and not text[0].islower()
        is_balanced = text.count('"') % 2 == 0 and all(
            text.count(a) == text.count(b) for a, b in ("()", "（）", "“”")
        )
        is_spoilt = (
            _DEPENDENT.match(text) or LEANS_ON_TEXT.search(text) or _BOILERPLATE.search(text)
        )
        if size(text) in SIZES and is_whole and is_balanced and not is_spoilt:
            yield Fact(chunk, snippet, text, tuple(find_targets(text)))


def _cells(chunk: Chunk) -> Iterator[Fact]:
    for is_table, group in groupby(chunk.body.split("\n"), is_row):
        lines = list(group)
        header, *rows = map(cells_of, lines)
        if not is_table or any(len(row) != len(header) for row in rows) or not all(header):
            continue
        labels = [row[0] for row in rows]
        is_headed = len(set(header)) == len(header) and not any(
            name[0].isdigit() for name in header
        )
        for line, row in zip(lines[1:], rows, strict=True):
            if is_headed and row[0] and labels.count(row[0]) == 1:
                yield from _row_facts(chunk, line, header, row, rows)


def _row_facts(
    chunk: Chunk, line: str, header: list[str], row: list[str], rows: list[list[str]]
) -> Iterator[Fact]:
    for column, cell in list(enumerate(row))[1:4]:
        if (
            not squeeze(cell)
            or size(cell) > 40
            or size(row[0]) > 80
            or squeeze(cell) in squeeze(row[0])
        ):
            continue
        name, like = header[column], " ".join(header)
        lead = localised(
            like,
            f"{header[0]}为“{row[0]}”时，{name}为",
            f"Where “{header[0]}” is “{row[0]}”, “{name}” is ",
        )
        peers = tuple(
            {
                other[column]: 0
                for other in rows
                if squeeze(other[column]) not in ("", squeeze(cell))
            }
        )
        figures = [t for t in find_targets(cell) if t.kind == "number" and t.text == cell]
        target = (
            replace(figures[0], start=len(lead), peers=peers)
            if figures
            else Target("cell", cell, len(lead), peers=peers)
        )
        yield Fact(chunk, line, lead + cell + ("。" if is_chinese(like) else "."), (target,))


def _listings(chunk: Chunk) -> Iterator[Listing]:
    """Only lists that are known to be whole: a numbered one starts at 1, and no chunk ends inside one."""
    lead = ""
    for is_list, group in groupby(
        chunk.body.split("\n"), lambda line: bool(LIST_MARKER.match(line))
    ):
        lines = list(group)
        if not is_list:
            last = sentences(_bare(lines[-1]))
            lead = last[-1] if last and lines[-1].endswith((":", "：")) else ""
            continue
        items = tuple(map(_bare, lines))
        may_run_on = size(chunk.body) > 800 and chunk.body.endswith(lines[-1])
        is_ordered = all(map(_ORDERED.match, lines))
        starts = not is_ordered or re.match(r"\D*(?:1(?!\d)|①|一)", lines[0])
        fits = 3 <= len(items) <= 12 and all(8 <= size(item) <= 250 for item in items)
        if fits and starts and not may_run_on and (lead or chunk.section):
            is_procedure = is_ordered and bool(_IS_PROCEDURE.search(f"{heading_of(chunk)} {lead}"))
            yield Listing(chunk, lead, items, is_procedure)
