"""Choose the fewest tokens that answer. On a CPU, the prompt's length is the wait."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from ragq.errors import ModelError
from ragq.inference.chat import estimate_tokens
from ragq.inference.embedder import Embedder
from ragq.language import LIST_MARKER, sentences, subject_terms, terms
from ragq.passage import Passage, cells_of, is_row
from ragq.pipelines.answer.retrieval import Hit
from ragq.store import chunks
from ragq.store.chunks import Chunk

HITS = 4
HIT_MARGIN = 0.9
EMBEDDED = 12
PICKS = 4
PICK_MARGIN = 0.8
NEIGHBOURS = 6
SMALL_TABLE = 8
_EXCEPTION = re.compile(
    r"(?i)^(?:however|but|except|unless|otherwise|provided|note|only|this (?:rule |limit )?does not)\b"
    r"|\b(?:exception|exempt|does not apply|do not apply)|^(?:但|不过|然而|除|否则|其中|注)|除外|例外|不适用|不受此"
)
_LEANS_BACK = re.compile(
    r"(?i)^(?:he|she|it|they|this|these|that|those|his|her|its|their|such)\b|^[他她它其该这此]"
)
_WANTS_ALL = re.compile(
    r"(?i)\b(?:steps|procedure|how (?:do|can|should) (?:i|we|you)|how to|list|summar\w+)\b"
    r"|流程|步骤|程序|哪些|如何|怎么|怎样|列出|总结"
)


@dataclass(frozen=True)
class Evidence:
    chunk: Chunk
    text: str
    is_partial: bool
    """Whether the list or table went on beyond the budget."""


@dataclass(eq=False)
class _Unit:
    """A sentence, a list item or a table row."""

    chunk: Chunk
    text: str
    line: int
    kind: str
    header: str = ""
    score: float = 0


@dataclass(eq=False)
class _Excerpt:
    """One hit's units, with those of its neighbours once a list or a rule runs on into them."""

    hit: Hit
    units: list[_Unit]
    chosen: list[_Unit] = field(default_factory=list)
    is_widened: bool = False
    is_partial: bool = False

    def widen(self) -> None:
        own, self.is_widened = self.hit.chunk, True
        near = chunks.of_document(
            own.document_id, own.position - NEIGHBOURS, own.position + NEIGHBOURS
        )
        for step in (-1, 1):
            beside = [chunk for chunk in near[::step] if (chunk.position - own.position) * step > 0]
            for chunk in beside:
                if chunk.section != own.section:
                    break
                self.units = _units(chunk) + self.units if step < 0 else self.units + _units(chunk)


def select(
    embedder: Embedder, hits: list[Hit], budget: int, *, deep: bool = False
) -> list[Evidence]:
    """Best first. `budget` is in tokens; only the best list or table is ever shortened to meet it."""
    depth = 2 if deep else 1
    leaders = [
        hit for hit in hits[: HITS * depth] if hit.score >= hits[0].score - HIT_MARGIN * depth
    ]
    excerpts = [_Excerpt(hit, _units(hit.chunk)) for hit in leaders]
    ranked = _rank(embedder, excerpts)
    order: list[_Excerpt] = []
    for excerpt, unit in ranked[: PICKS * depth]:
        if unit.score < ranked[0][1].score - PICK_MARGIN * depth:
            break
        taken = {(u.chunk.id, u.line, u.text) for each in excerpts for u in each.chosen}
        group = _whole(excerpt, unit, is_best=not order)
        new = [each for each in group if (each.chunk.id, each.line, each.text) not in taken]
        if order and sum(estimate_tokens(each.text) + 1 for each in new) > budget:
            continue
        for member in sorted(new, key=lambda member: member is not unit):
            budget -= estimate_tokens(member.text) + 1
            if budget < 0 and excerpt.chosen:
                excerpt.is_partial = True
                break
            excerpt.chosen.append(member)
        if excerpt.chosen and excerpt not in order:
            order.append(excerpt)
    return [evidence for excerpt in order for evidence in _render(excerpt)]


def _units(chunk: Chunk) -> list[_Unit]:
    units: list[_Unit] = []
    for number, line in enumerate(chunk.body.split("\n")):
        if is_row(line):
            header = (
                (units[-1].header or units[-1].text) if units and units[-1].kind == "row" else ""
            )
            units.append(_Unit(chunk, line, number, "row", header))
        elif LIST_MARKER.match(line):
            units.append(_Unit(chunk, line, number, "item"))
        else:
            units += (_Unit(chunk, text, number, "sentence") for text in sentences(line))
    return units


def _rank(embedder: Embedder, excerpts: list[_Excerpt]) -> list[tuple[_Excerpt, _Unit]]:
    """By the chunk's score, the question's rarer terms, and for the best few, meaning."""
    pairs = [(excerpt, unit) for excerpt in excerpts for unit in excerpt.units]
    held = [set(terms(f"{unit.chunk.section} {unit.header} {unit.text}")) for _, unit in pairs]
    frequency = Counter(term for each in held for term in each)
    asked = {excerpt.hit.query: subject_terms(excerpt.hit.query) for excerpt in excerpts}
    for (excerpt, unit), own in zip(pairs, held, strict=True):
        rarity = {
            t: math.log(1 + len(pairs) / (1 + frequency[t])) for t in asked[excerpt.hit.query]
        }
        found = sum(weight for term, weight in rarity.items() if term in own)
        unit.score = 0.6 * excerpt.hit.score + 2.5 * found / (sum(rarity.values()) or 1)
    pairs = sorted(pairs, key=lambda pair: -pair[1].score)[:EMBEDDED]
    if len(pairs) > 1:
        with suppress(ModelError):
            query = excerpts[0].hit.query
            vector, scale = embedder.queries([query])[0], embedder.scale(query)
            vectors = embedder.passages([Passage(unit.text, unit.header) for _, unit in pairs])
            for (_, unit), windows in zip(pairs, vectors, strict=True):
                unit.score += scale.similarity(float((windows @ vector).max()))
    return sorted(pairs, key=lambda pair: -pair[1].score)


def _whole(excerpt: _Excerpt, unit: _Unit, is_best: bool) -> list[_Unit]:
    """The unit with all that it cannot be read without."""
    query = excerpt.hit.query
    wanted = set(subject_terms(query))
    title = set(terms(unit.chunk.section))
    wants_all = is_best and (bool(_WANTS_ALL.search(query)) or wanted <= title)
    own = [each for each in excerpt.units if each.chunk is unit.chunk]
    if unit.kind == "row":
        at = own.index(unit)
        rows = _run(own, at, "row")
        # A row that the question does not name may be only one end of a range: show the table.
        others = {t for row in rows if row is not unit for t in terms(cells_of(row.text)[0])}
        is_named = (wanted - others).intersection(terms(unit.text))
        if is_named and not wants_all and unit is not rows[0]:
            return [*rows[: 2 if "|  |" in rows[0].text else 1], unit]
        if not is_best and len(rows) > SMALL_TABLE:
            return []
    if not excerpt.is_widened:
        excerpt.widen()
    units = excerpt.units
    at = units.index(unit)
    follows = units[at + 1] if at + 1 < len(units) else None
    if unit.kind != "sentence":
        group = _run(units, at, unit.kind)
    elif follows and follows.kind != "sentence" and (wants_all or unit.text.endswith((":", "："))):
        group = [unit, *_run(units, at + 1, follows.kind)]
    else:
        group = [unit]
    if wants_all and title & wanted:
        listed = [
            u for each in own if each.kind == "item" for u in _run(units, units.index(each), "item")
        ]
        group = [*group, *own, *listed]
    group = sorted(set(group), key=units.index)
    first, last = units.index(group[0]), units.index(group[-1])
    is_dependent = _EXCEPTION.search(group[0].text) or _LEANS_BACK.match(group[0].text)
    if first and (is_dependent or units[first - 1].text.endswith((":", "："))):
        group.insert(0, units[first - 1])
    return group + [each for each in units[last + 1 : last + 3] if _EXCEPTION.search(each.text)]


def _run(units: list[_Unit], at: int, kind: str) -> list[_Unit]:
    """The list or table that a unit is in. A paragraph between two items is part of the list."""
    first = last = at
    reach = 3 if kind == "item" else 1
    while near := [i for i in range(max(first - reach, 0), first) if units[i].kind == kind]:
        first = near[0]
    while near := [i for i in range(last + 1, len(units))[:reach] if units[i].kind == kind]:
        last = near[-1]
    return units[first : last + 1]


def _render(excerpt: _Excerpt) -> list[Evidence]:
    """In reading order; one piece of evidence for each page, so that each is cited rightly."""
    chosen, partial = set(excerpt.chosen), excerpt.is_partial
    pages: dict[int | None, Evidence] = {}
    previous = None
    for unit in (unit for unit in excerpt.units if unit in chosen):
        if so_far := pages.get(unit.chunk.page):
            if unit.kind == "row" and so_far.text.startswith(unit.text):
                continue  # the header, repeated at the top of a later chunk
            same_line = previous and (previous.chunk.id, previous.line) == (
                unit.chunk.id,
                unit.line,
            )
            joint = "\n" if not same_line else " " if so_far.text[-1].isascii() else ""
            pages[unit.chunk.page] = Evidence(
                so_far.chunk, so_far.text + joint + unit.text, partial
            )
        else:
            pages[unit.chunk.page] = Evidence(unit.chunk, unit.text, partial)
        previous = unit
    return list(pages.values())
