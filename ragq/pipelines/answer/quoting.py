"""With no chat model, the answer is a short quotation from the best source of each part."""

from collections.abc import Sequence

from ragq.language import language_of, sentence_spans, size, subject_terms, terms
from ragq.passage import cells_of, is_row
from ragq.pipelines.answer.citations import without_footnote_marks
from ragq.pipelines.answer.segments import Layout, Segment, layout_of
from ragq.store.conversations import Source

SHORT_QUOTATION = 700
OPENING_SIZE = 200
NARROW_TABLE = 8


def quotation(question: str, leaders: Sequence[tuple[Source, Segment | None]]) -> str:
    quoted = {_quoted(question, source, segment): source.index for source, segment in leaders}
    return "\n\n".join(f"{without_footnote_marks(text)} [{n}]" for text, n in quoted.items())


def outline(sources: Sequence[Source]) -> str:
    """Stand in for a summary with the heading and the first sentence of each source."""
    lines = []
    for source in sources:
        opening = "".join(sentence_spans(source.excerpt)[:1]).strip()
        opening = opening if len(opening) <= OPENING_SIZE else f"{opening[:OPENING_SIZE]}…"
        text = without_footnote_marks(": ".join(filter(None, (source.section, opening))))
        lines.append(f"- {text} [{source.index}]")
    return "\n".join(lines)


def _quoted(question: str, source: Source, segment: Segment | None) -> str:
    if segment is None:
        return source.excerpt
    rows = list(filter(is_row, segment.text.split("\n")))
    is_wide = bool(rows) and len(cells_of(rows[0])) > NARROW_TABLE
    if size(source.excerpt) <= SHORT_QUOTATION and not is_wide:
        return source.excerpt
    if len(rows) > 1:
        return _best_row(question, rows[0], rows[1:])
    items = sum(layout_of(line) is Layout.ITEM for line in source.excerpt.split("\n"))
    is_in_list = any(layout_of(line) is Layout.ITEM for line in segment.body.split("\n"))
    is_list = items > 1 and (is_in_list or segment.body.endswith((":", "：")))
    return source.excerpt if is_list else segment.text


def _best_row(question: str, header: str, rows: list[str]) -> str:
    """Write the row that was asked about as a line for each column."""
    wanted = set(subject_terms(question))

    def matches(text: str) -> int:
        return len(wanted.intersection(terms(text)))

    row = max(rows, key=matches)
    cells = [
        (name, cell) for name, cell in zip(cells_of(header), cells_of(row), strict=False) if cell
    ]
    if len(cells) > NARROW_TABLE:
        asked = sorted(cells[1:], key=lambda cell: -matches(" ".join(cell)))[: NARROW_TABLE // 2]
        cells = [cells[0], *(cell for cell in cells[1:] if cell in asked)]
    language = language_of(question)
    lines = (language.message("cell_of_row", column=name, value=cell) for name, cell in cells)
    return "\n".join(lines)
