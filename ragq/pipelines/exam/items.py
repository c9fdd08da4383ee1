"""Items: a point's short answer, with wrong answers that come from the document itself."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ragq.language import size, squeeze
from ragq.language.quantities import quantities, sole_quantity
from ragq.pipelines.exam import asking, grammar, limits
from ragq.pipelines.exam.figures import Figure, figure_of
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.limits import Side
from ragq.pipelines.exam.parties import are_alike, parties_in
from ragq.pipelines.exam.points import Point

SAME_PARTY = 0.5
"""Two names that share more of their terms may be one party."""


@dataclass(frozen=True)
class Item:
    """A question with one short answer. It can be a choice, a blank or a statement to judge."""

    point: Point
    question: str
    """It is empty if only the chat model can word it."""
    answer: str
    wrong_answers: Sequence[str]
    """The likeliest mistakes come first."""
    level: Level = "explain"
    figure: Figure | None = None
    borrowed: Sequence[str] = ()
    """The wrong figures that are right under a neighbouring rule. A choice should offer them."""

    def statement(self, answer: str) -> str:
        """Give the rule with this answer in place of the right one."""
        text = self.point.text
        in_prose = self.figure and not self.point.cell
        start = self.figure.quantity.start if self.figure and in_prose else text.rindex(self.answer)
        said = text[:start] + answer + text[start + len(self.answer) :]
        return grammar.capitalised(said)

    def false_statements(self) -> list[str]:
        """Give the rule with each wrong answer that makes it false, and not only weaker."""
        statements = map(self.statement, self.wrong_answers)
        return [each for each in statements if not limits.follows_from(each, self.point.text)]


class Items:
    """Finds the items of a point. `points` are all those of the material."""

    def __init__(self, points: Sequence[Point], level: Level) -> None:
        self._level = level
        self._parties: dict[str, Counter[str]] = {}
        for point in points:
            self._parties.setdefault(point.chunk.path, Counter()).update(parties_in(point.text))

    def of(self, point: Point) -> Iterator[Item]:
        for figure in point.figures:
            yield self._figure_item(point, figure)
        if point.cell and not point.figures:
            wrong = _unlike(point.cell.value, point.cell.peers)
            yield Item(point, point.cell.question, point.cell.value, wrong)
        if point.party:
            question = asking.for_party(point.text, point.party)
            name = point.party[0]
            if grammar.share_kept(name, point.snippet.replace(name, " ")) <= SAME_PARTY:
                yield Item(point, question, name, self._other_parties(point, name))

    def _figure_item(self, point: Point, figure: Figure) -> Item:
        question = point.cell.question if point.cell else asking.for_figure(point.text, figure)
        borrowed = [] if self._level == "recall" else _neighbours(point, figure)
        pairs = zip_longest(figure.others(Side.BELOW), figure.others(Side.ABOVE))
        by_value: dict[object, str] = {}
        for text in [*borrowed, *(text for pair in pairs for text in pair if text)]:
            if (quantity := sole_quantity(text)) and not quantity.equals(figure.quantity):
                by_value.setdefault(quantity.value, text)
        level: Level = "explain" if borrowed else "recall"
        wrong = list(by_value.values())
        return Item(point, question, figure.quantity.text, wrong, level, figure, borrowed)

    def _other_parties(self, point: Point, party: str) -> list[str]:
        """List the document's commonest parties, without any that the paragraph also names."""
        chosen = [party]
        for name, _ in self._parties[point.chunk.path].most_common():
            is_another = all(
                max(grammar.share_kept(name, each), grammar.share_kept(each, name)) <= SAME_PARTY
                for each in chosen
            )
            is_like = are_alike(name, party) and 0.4 <= size(name) / size(party) <= 2.5
            if is_another and is_like and name not in point.surroundings:
                chosen.append(name)
        return chosen[1:]


def _neighbours(point: Point, figure: Figure) -> list[str]:
    """List the figures in the same unit that its column or paragraph gives for other cases."""
    if point.cell:
        found = list(filter(None, map(sole_quantity, point.cell.peers)))
    elif figure.quantity.kind == "number":
        return []  # They may count other things.
    else:
        shown = quantities(f"{point.background} {point.text}")
        found = [
            each for each in quantities(point.surroundings) if not any(map(each.equals, shown))
        ]
    others = filter(None, map(figure_of, found))
    alike = [other for other in others if other.with_numeral("") == figure.with_numeral("")]
    alike.sort(key=lambda other: abs(other.value - figure.value))
    return [figure.respelling(other) for other in alike]


def _unlike(value: str, peers: Sequence[str]) -> list[str]:
    """Keep the values that neither hold this one nor are part of it, nearest in length first."""
    own = squeeze(value)
    distinct = [peer for peer in peers if squeeze(peer) not in own and own not in squeeze(peer)]
    return sorted(distinct, key=lambda peer: abs(size(peer) - size(value)))
