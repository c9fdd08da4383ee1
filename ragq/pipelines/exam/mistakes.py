"""The wrong answers that code can make: a neighbouring rule's value, or a figure near the key."""

from itertools import zip_longest

from ragq.language import size
from ragq.language.quantities import quantities, sole_quantity
from ragq.pipelines.exam.figures import Figure, figure_of
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.limits import Side
from ragq.pipelines.exam.points import Point


def neighbours(point: Point, figure: Figure, level: Level) -> list[str]:
    """List the figures in the same unit that its column or paragraph gives for other cases.

    Beyond recall, a trainee must tell these apart from the key.
    """
    if level == "recall":
        return []
    if point.cell:
        found = list(filter(None, map(sole_quantity, point.peers)))
    else:
        own = quantities(point.text)
        found = [each for each in quantities(point.surroundings) if not any(map(each.equals, own))]
    if figure.quantity.kind == "number" and not point.cell:
        return []  # They may count other things.
    others = filter(None, map(figure_of, found))
    alike = [other for other in others if other.with_numeral("") == figure.with_numeral("")]
    alike.sort(key=lambda other: abs(other.value - figure.value))
    return [figure.respelling(other) for other in alike]


def wrong_figures(point: Point, figure: Figure, level: Level) -> list[str]:
    """List distinct wrong figures. The likeliest mistakes come first."""
    pairs = zip_longest(figure.others(Side.BELOW), figure.others(Side.ABOVE))
    nearby = [text for pair in pairs for text in pair if text]
    borrowed = neighbours(point, figure, level)
    by_value: dict[object, str] = {}
    for text in [*borrowed, *nearby]:
        if (quantity := sole_quantity(text)) and not quantity.equals(figure.quantity):
            by_value.setdefault(quantity.value, text)
    return list(by_value.values())


def wrong_cells(point: Point) -> list[str]:
    """List the other values of a cell's column, those nearest its own length first."""
    cell = point.cell.casefold()
    alike = [
        peer
        for peer in point.peers
        if peer.casefold() not in cell and cell not in peer.casefold()
        # A column of specifications mixes weights, times and names.
        if _what_it_measures(peer) == _what_it_measures(cell)
    ]
    return sorted(alike, key=lambda peer: abs(size(peer) - size(point.cell)))


def _what_it_measures(cell: str) -> str:
    return next((each.family for each in quantities(cell) if not each.is_incidental), "")
