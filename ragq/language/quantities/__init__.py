"""Find and compare the quantities in a text: figures with units, money, shares, dates and times.

Marking, exam writing and the check of an answer against its evidence all use this one reading, in
which 90 minutes is 1.5 hours and 7 months is not 7 years.
"""

from collections.abc import Sequence

from ragq.language.quantities.amounts import amounts
from ragq.language.quantities.moments import moments
from ragq.language.quantities.numerals import one_spelling
from ragq.language.quantities.readings import Quantity

__all__ = ["Quantity", "conflicts", "quantities", "respelled", "sole_quantity", "unsupported"]


def quantities(text: str) -> list[Quantity]:
    """Return the quantities in a text, in order.

    Citation marks, the numbers of list items and the digits in names such as XR-200 are left out.
    """
    plain = one_spelling(text)
    found: list[Quantity] = []
    rest = list(plain)
    for moment in sorted(moments(text, plain), key=lambda each: (each.start, -each.end)):
        if not found or moment.start >= found[-1].end:
            found.append(moment)
            # A bracket in the last place keeps the dash of "9:00-5" from being read as a minus.
            rest[moment.start : moment.end] = "\0" * (len(moment.text) - 1) + ")"
    found += amounts(text, "".join(rest))
    return sorted(found, key=lambda each: each.start)


def sole_quantity(text: str) -> Quantity | None:
    """Return the quantity that a text consists of, if it is one quantity and nothing else."""
    found = quantities(text.strip())
    return found[0] if found and found[0].text == text.strip() else None


def unsupported(claim: str, evidence: str | Sequence[Quantity]) -> list[Quantity]:
    """Return the quantities of a claim that the evidence does not state in any spelling or unit.

    To check many claims against one text, find its quantities once and pass those.
    """
    known = quantities(evidence) if isinstance(evidence, str) else evidence
    return [
        claimed
        for claimed in quantities(claim)
        if not claimed.is_incidental and not any(each.supports(claimed) for each in known)
    ]


def conflicts(claim: str, source: str) -> list[tuple[Quantity, Quantity]]:
    """Return each quantity that a claim has in place of one of the source's, with that one.

    The two are comparable, and neither is found in the other text. A claim that only adds a
    quantity, or only leaves one out, has no conflict.
    """
    left_out = unsupported(source, claim)
    return [
        (claimed, original)
        for claimed in unsupported(claim, source)
        for original in left_out
        if claimed.is_comparable_to(original)
    ]


def respelled(text: str, like: str) -> str:
    """Return the text with each quantity that `like` also has written as it is written there.

    Language models cannot be trusted to see that half a tonne is 500 kg.
    """
    models = [each for each in quantities(like) if not each.is_incidental]
    for found in reversed(quantities(text)):
        model = next((each for each in models if each.equals(found)), None)
        is_article = found.is_incidental and found.kind == "number"
        if model and not is_article and _stands_alone(model) and _stands_alone(found):
            text = text[: found.start] + model.text + text[found.end :]
    return text


def _stands_alone(quantity: Quantity) -> bool:
    """Tell whether its words mean the same elsewhere. The 3 of "3 to 5 days" does not."""
    alone = sole_quantity(quantity.text)
    return alone is not None and alone.equals(quantity)
