"""The logic of limits, which neither the judge nor a small chat model gets right.

"At least 11 characters" is no wrong answer where the rule says at least 12: it follows from it.
"""

import re
from enum import IntEnum

from ragq.language.quantities import Quantity, conflicts, quantities


class Side(IntEnum):
    BELOW = -1
    NEITHER = 0
    ABOVE = 1


_BEFORE = re.compile(
    r"(?i)(?P<denied>\b(?:no|not|never|cannot) (?:\w+ ){0,3}|[不未][得能应可]?)?"
    r"(?:(?P<above>\b(?:at least|(?:more|longer|greater|older|later) than|over|above"
    r"|minimum of|exceed(?:s|ing)?)|至少|超过|超出|高于|多于|大于|晚于|达到|满|提前)"
    r"|\b(?:at most|up to|within|under|below|before|by|until|maximum of"
    r"|(?:less|fewer|shorter|younger|earlier) than)|最多|最长|少于|低于|小于|早于|不足)"
    r"(?: the first|[^\x00-\x7f，。；]{0,16}的|[^\x00-\x7f，。；的一]{0,4})?\s*$"
)
_AFTER = re.compile(
    r"(?i).?(?:(?P<above>及?以上|(?:\w+ )?(?:or (?:more|over|older)|ahead|in advance)\b)"
    r"|[以之]?[内前]|以下|(?:\w+ )?or (?:less|fewer|under)\b)"
)
_TO = r"\s*(?:to|[-–—~至到])\s*"
_NUMERAL = r"[\d一二两三四五六七八九十]"
_MAIN_VERB = re.compile(
    r"(?i)\b(?:must|shall|should|cannot|may|can|will|needs?|requires?|is|are)\b|应|须|不得|需|可"
)
_PERMISSION = re.compile(r"(?i)\b(?:may|can)\b(?! not)|(?:is|are) (?:allowed|entitled)|(?<!不)可")
_OPENS_CONDITION = re.compile(r"(?i)\b(?:if|when|where|unless|who)\b[^,]*$")
_CLOSES_CONDITION = re.compile(r"[^，；。]*[的时]”?[，、]|[^，；。]*的[^，；。]{0,6}，")


def side_of(text: str, figure: Quantity) -> Side:
    """Say on which side of a figure the values lie that the text speaks of."""
    before, after = text[: figure.start], text[figure.end :]
    if within := re.search(r" or (?:(?P<above>more)|fewer|less) ", figure.text):
        return Side.ABOVE if within["above"] else Side.BELOW  # as in "four or more days"
    if re.match(_TO + _NUMERAL, after):
        return Side.ABOVE
    if re.search(rf"{_NUMERAL}[^\d\s，]{{0,2}}{_TO}$", before):
        return Side.BELOW
    if limit := _AFTER.match(after):
        return Side.ABOVE if limit["above"] else Side.BELOW
    if limit := _BEFORE.search(before):
        return Side.ABOVE if bool(limit["above"]) != bool(limit["denied"]) else Side.BELOW
    return Side.NEITHER


def is_condition(text: str, figure: Quantity) -> bool:
    """Whether a figure says when a rule applies, and not what the rule then demands or allows."""
    before, after = text[: figure.start], text[figure.end :]
    if _OPENS_CONDITION.search(before) or _CLOSES_CONDITION.match(after):
        return True
    return bool(_MAIN_VERB.search(after)) and not _MAIN_VERB.search(before)


def conditions_in(rule: str) -> list[Quantity]:
    """List the figures that say when a rule applies."""
    figures = [each for each in quantities(rule) if not each.is_incidental]
    return [figure for figure in figures if is_condition(rule, figure)]


def false_side(rule: str, figure: Quantity) -> Side | None:
    """Say which way a figure must move to make the rule false, or None if that cannot be told.

    A duty becomes false when it is made stricter, and a condition or permission when it is made
    wider. An exact figure gives NEITHER, since any change will do.
    """
    side = side_of(rule, figure)
    if side is Side.NEITHER or is_condition(rule, figure):
        return Side(-side)
    verbs = list(_MAIN_VERB.finditer(rule, 0, figure.start))
    if not verbs:
        return None
    return Side(-side) if _PERMISSION.match(rule, verbs[-1].start()) else side


def follows_from(claim: str, rule: str) -> bool:
    """Whether a claim changes one of the rule's limits in a direction that may leave it true."""
    for claimed, original in conflicts(claim, rule):
        moved = Side.ABOVE if claimed.value > original.value else Side.BELOW
        if side_of(claim, claimed) and false_side(rule, original) not in (moved, Side.NEITHER):
            return True
    return False


def is_instance_of(situation: str, rule: str) -> bool:
    """Whether a situation meets every figure of a rule's condition, and has no others.

    Someone with 4 years of service is an instance of "2 to 5 years".
    """
    given = [figure for figure in quantities(situation) if not figure.is_incidental]
    general = conditions_in(rule)

    def meets(figure: Quantity, limit: Quantity) -> bool:
        side, own_side = side_of(rule, limit), side_of(situation, figure)
        if figure.equals(limit):
            return own_side is side
        is_inside = figure.kind == limit.kind and (figure.value - limit.value) * side > 0
        return is_inside and own_side is Side.NEITHER

    each_limit_is_met = all(any(meets(figure, limit) for figure in given) for limit in general)
    none_is_invented = all(any(meets(figure, limit) for limit in general) for figure in given)
    return each_limit_is_met and none_is_invented
