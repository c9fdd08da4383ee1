"""Compare the figures in our text of each PDF with those in pypdfium2's, and explain each difference.

A figure is a run of digits. Pictures are left unread, since pypdfium2 has no text for them.
"""

import re
import unicodedata
from collections import Counter

import pypdfium2

from bench.common import parser, report
from ragq import readers
from ragq.errors import RagqError
from ragq.passage import SECTION_SEPARATOR, is_row
from ragq.readers.margins import NEAR_MARGIN
from ragq.readers.pdf.characters import Viewport
from tests.support.reading import LIMITS

FIGURE = re.compile(r"\d+")
ADDRESS = re.compile(r"\([^()]*(?:https?://|\w@\w)[^()]*\)")


def figures(text):
    """List the figures. A raised one counts on its own, as it is printed."""
    apart = re.sub("[⁰¹²³⁴-⁹]+", r" \g<0> ", text)
    return FIGURE.findall(unicodedata.normalize("NFKC", apart))


def theirs(file):
    """Give pypdfium2's text, and count the figures in its page numbers and repeated margin lines."""
    pages, margin_lines = [], Counter()
    for page in pypdfium2.PdfDocument(file):
        characters, viewport = page.get_textpage(), Viewport(page)
        pages.append(characters.get_text_range())
        for line in re.finditer(r"\S[^\r\n]*", pages[-1]):
            index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(characters, line.start())
            depth = viewport.box(*characters.get_charbox(index)).centre[1] / page.get_height()
            if min(depth, 1 - depth) < NEAR_MARGIN:
                margin_lines[line[0].strip()] += 1
    running = Counter()
    for line, count in margin_lines.items():
        running.update(figures(line) * (count if line.isdigit() else count - 1))
    return "\n".join(pages), running


def ours(passages):
    """Count our figures, with each heading once, and those of them that we add on purpose."""
    everywhere = Counter()
    added = {"link_address": Counter(), "repeated_header_or_label": Counter()}
    headings, rows_seen, row_above = [], set(), []
    for passage in passages:
        path = passage.section.split(SECTION_SEPARATOR)
        everywhere.update(figures(" ".join(each for each in path if each not in headings)))
        headings = path
        for line in passage.body.split("\n"):
            everywhere.update(figures(line))
            added["link_address"].update(figures(" ".join(ADDRESS.findall(line))))
            cells = line.split("|") if is_row(line) else []
            repeats = [cell for cell, above in zip(cells, row_above, strict=False) if cell == above]
            repeated = line if line in rows_seen else " ".join(repeats)
            added["repeated_header_or_label"].update(figures(repeated))
            rows_seen.add(line)
            row_above = cells
    return everywhere, added


def regrouped(only_theirs, only_ours, their_text, our_text):
    """Take out the figures that one side has whole and the other in adjacent parts; count them."""
    count = 0
    for whole_side, parts_side, text in [
        (only_ours, only_theirs, their_text),
        (only_theirs, only_ours, our_text),
    ]:
        sequence = figures(text)
        for length in (2, 3):
            for start in range(len(sequence) - length + 1):
                parts = sequence[start : start + length]
                if whole_side["".join(parts)] > 0 and all(
                    parts_side[part] >= parts.count(part) for part in parts
                ):
                    whole_side["".join(parts)] -= 1
                    parts_side.subtract(parts)
                    count += 1
    return count


def compare(file):
    try:
        passages = readers.parse(file, LIMITS, {}).passages
    except RagqError as error:
        report(file.name, refused=error)
        return
    their_text, in_margins = theirs(file)
    their_figures = Counter(figures(their_text))
    our_figures, added = ours(passages)
    only_theirs, only_ours = their_figures - our_figures, our_figures - their_figures
    our_text = "\n".join(each.text for each in passages)
    causes = {"broken_or_raised": regrouped(only_theirs, only_ours, their_text, our_text)}
    causes["running_header_or_page_number"] = (only_theirs & in_margins).total()
    only_theirs -= in_margins
    for cause, counted in added.items():
        causes[cause] = (only_ours & counted).total()
        only_ours -= counted
    report(
        file.name,
        figures=their_figures.total(),
        same=(their_figures & our_figures).total(),
        **{cause: count for cause, count in causes.items() if count},
        unexplained=only_theirs.total() + only_ours.total(),
    )
    for side, rest, text in [("pypdfium2", only_theirs, their_text), ("ours", only_ours, our_text)]:
        for figure, count in rest.items():
            place = re.search(rf"(?s).{{0,25}}(?<!\d){figure}(?!\d).{{0,25}}", text)
            print(f"    {count} more of {figure} in {side}, as in {place[0] if place else ''!r}")


if __name__ == "__main__":
    for each in sorted((parser(__doc__).parse_args().data / "files").glob("*.pdf")):
        compare(each)
