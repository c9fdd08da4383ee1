"""Read what a question's plain wording settles: its comparisons, exclusions and averages.

Small models confuse "over" with "at least", and pass over "not". Where the wording is one of
these, it decides. Elsewhere the model does.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ragq.language import NEGATION
from ragq.pipelines.calculation.mentions import Placed
from ragq.pipelines.calculation.query import Operator

_OPPOSITES: dict[Operator, Operator] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_WORDS_BEFORE: dict[Operator, str] = {
    ">": "(?:more|greater|higher|larger|bigger|longer|heavier|later) than|over|above|exceed(?:s|ed|ing)?"
    "|after|超过了?|大于|高于|多于|晚于|超出",
    "<": "(?:less|fewer|lower|smaller|shorter|lighter|earlier) than|under|below|before|prior to"
    "|小于|低于|少于|早于|[不没未]到|不足|[不未]满",
    ">=": "at least|since|on or after|meets?|met|reach(?:es|ed)?|至少有?|大于等于|达到|完成了?|满",
    "<=": "at most|up to|until|through|on or before|至多|小于等于|截至|截止到?",
}
_WORDS_AFTER: dict[Operator, str] = {
    ">=": r"or (?:more|above|over|higher|later)|and (?:above|over|up)|onwards?|[及或]?以上|以来|起",
    "<=": r"or (?:less|fewer|below|under|lower|earlier)|and (?:below|under)|[及或]?以[下内]",
    ">": "[之以]?后",
    "<": "[之以]前",
}
_BEFORE = {
    operator: re.compile(rf"(?<![a-z])(?:{words}) ?(?:the |their |its )?$", re.IGNORECASE)
    for operator, words in _WORDS_BEFORE.items()
}
_AFTER = {
    operator: re.compile(rf"份? ?(?:{words})(?![a-z])", re.IGNORECASE)
    for operator, words in _WORDS_AFTER.items()
}
_RANGE_OPENS = re.compile(r"(?i)between $")
_RANGE_JOINS = re.compile(r"(?i)份? ?(?:to|through|[-–~到至]) ?")
_LISTED = re.compile(r"(?i),? ?(?:and|or|nor|[、和与或及,]) ?")
_EXCLUDES = re.compile(
    r"(?i)(?:\b(?:not|never|non|neither|except|excluding|outside|besides|other than|apart from)"
    r"|n['’]t)(?:[ -](?:yet|been|be|for|in|from|of|by|the|an?|counting|including))*[ -]$"
    r"|(?:除了?|除去|不含|不算|不包括|不是|不在|不属于|没有?|未|非)$"
)
_EXCLUDED = re.compile("[以之]外|除外")

SAYS_AVERAGE = re.compile(r"(?i)\b(?:average|avg|mean|typical(?:ly)?)\b|均")
SAYS_BLANK = re.compile(r"(?i)\b(?:blank|empty|missing|lack|un(?:\w+ed|paid|sold|sent)\b)|空|缺")
SAYS_EACH = re.compile(r"(?i)\b(?:each|every|per|by|break|split|rank|\w+ly)\b|[各每按分]|排[名序]")
SAYS_HOW_MANY = re.compile(r"(?i)(?:how many |多少.?|几.?)$")
SAYS_OR = re.compile(r"(?i),? or (?:\w+ ){0,2}|.?或者?.?")
SAYS_PAST_ITS_DATE = re.compile(
    r"(?i)due\b|\blate\b|expir|so far|to date|\byet\b|[逾过超到]期|目前|至今"
)
SAYS_SHARE = re.compile(
    r"(?i)\bwhat (?:percent|share|proportion|fraction)|占(?![地用有]).*(?:多少|多大|几)"
)
HINTS_AT_SHARE = re.compile(
    r"(?i)per ?cent|share|proportion|fraction|\brat(?:e|io)\b|[%占比率成]|分之"
)
SAYS_MOST_IN_ALL = re.compile(
    r"(?i)\b(?:most|least)(?:\W*$| (?:in|on|to|with|for|from|money)\b)|最[多少]"
)
"""As in "Who sold the most?", which asks for a total and not for the largest single sale."""
SAYS_SINGLE_ROWS = re.compile(r"(?i)\bsingle\b|单[笔次]|(?:最.的.{0,2}|哪一?)[笔份张条]")
ASKS_WHICH = re.compile(r"(?i)(?:in )?(?:who|which|where|when)\b")
ASKS_FOR_MORE = re.compile(
    r"(?i)\bmedian|\bconsecutive|\bdeviation|中位数|标准差|连续|同比|环比"
    r"|(?P<share>\bpercentage|\bproportion|\bratio\b|占比|比例|率)"
)
"""Figures that a query cannot give. It can give a share, but cannot rank or group by one."""
RANKED_NOUN = re.compile(r"(?i)\b(?:\w{2,}est|most recent|most expensive|top \w+) (\w+)")

OF_ANY_CALCULATION = re.compile(
    r"\b(?:total|sum|all|altogether|number|count|average|most|least|top|\w+est|spen[dt]|pay|sell|sold)\b"
    r"|一共|总共|总额|合计|平均|排名|最.|[花卖]了?|钱|的"
)
"""Words that say how to calculate, and nothing of which rows are meant."""

NAMES_A_DEADLINE = re.compile(
    r"(?i)due|deadline|expir|\bend|until|promis|[到交]期|截止|有效期|期限|结束"
)
NAMES_A_PRICE = re.compile(r"(?i)\bprice\b|\bunit cost|\bcost per\b|单价")
NAMES_A_QUANTITY = re.compile(r"(?i)\b(?:quantity|qty|units|pieces|pcs)\b|数量|件数|台数|销量")


def comparison(text: str, own: Placed, alike: Sequence[Placed]) -> Operator | None:
    """Give the comparison with a figure or period. `alike` are all those of its kind, in order."""
    before, after = text[: own.start], text[own.end :]
    for low, high in pairwise(alike):
        between = text[low.end : high.start]
        is_between = _RANGE_OPENS.search(text[: low.start]) and between.strip() == "and"
        if own in (low, high) and (is_between or _RANGE_JOINS.fullmatch(between)):
            return ">=" if own is low else "<="
    found = [
        (said.start(), each) for each, words in _BEFORE.items() if (said := words.search(before))
    ]
    if found:
        start, operator = min(found)
        is_negated = NEGATION.search(before[max(start - 4, 0) : start])
        return _OPPOSITES[operator] if is_negated else operator
    return next((each for each, words in _AFTER.items() if words.match(after)), None)


def is_excluded(text: str, own: Placed, alike: Sequence[Placed]) -> bool:
    """Tell whether a value is named to be left out, alone or in a list of its like."""
    start = own.start
    for other in sorted(alike, key=lambda each: -each.end):
        if other.end <= start and _LISTED.fullmatch(text[other.end : start]):
            start = other.start
    return bool(_EXCLUDES.search(text[:start]) or _EXCLUDED.match(text, own.end))
