"""Wrong answers that look right: nearby figures, and things of the same sort from the document."""

import re
from random import Random

import numpy as np

from ragq.inference.embedder import Embedder
from ragq.language import han_count, is_chinese, squeeze, subject_terms
from ragq.pipelines.exam.material import Fact, Material
from ragq.pipelines.exam.targets import CALENDAR, NUMBER_WORDS, Target
from ragq.questions.spelling import canonical

_LIMIT = re.compile(
    r"(?i)(?P<denied>\b(?:no|not|never|cannot) (?:\w+ ){0,2}|[不未][得能应可]?)?"
    r"(?:(?P<lower>\b(?:at least|more than|longer than|over|above|minimum of|exceeds?)|至少|超过|高于|多于|满)"
    r"|\b(?:at most|up to|within|under|(?:less|fewer|shorter) than|maximum of)|最多|少于|低于)\s*$"
)
_CONSEQUENCE = re.compile(r"\b(?:requires?|needs?|must|are|is|gets?)\b|的[，,]|须|应当|可以")
_ROUGHLY = re.compile(
    r"(?i)(?:about|around|approximately|roughly|nearly|almost|some|perhaps|约|近|或许)\s*$"
)
_TO = r"\s*(?:to|and|至|到|和)\s*"
_OPPOSITES = {
    "must not": "may",
    "may not": "may",
    "cannot": "can",
    "must": "need not",
    "can": "cannot",
}
_OPPOSITES |= {f"{verb} not": verb for verb in ("is", "are", "was", "were")}
_OPPOSITES |= {verb: f"{verb} not" for verb in ("is", "are", "was", "were")}
_OPPOSITES |= {"不得": "可以", "禁止": "允许", "必须": "不必", "应当": "不必", "不是": "是"}
_MAIN_VERB = re.compile("|".join(f"(?<![A-Za-z]){verb}(?![A-Za-z'’])" for verb in _OPPOSITES))
# "Some are" and "some are not" can both be true, and a verb in a side clause is not the claim.
_HEDGE = re.compile(
    r"(?i)\b(?:some\w*|many|most|several|few|often|usually|also|there|no|not only|never|who|which|that"
    r"|when|where|if|while|although|as|since|because|after|before)\b|有些|一些|部分|有时|如果|虽然"
)
POOL = 300
SYNONYM_COSINE = 0.72
_Sort = tuple[str, bool, bool]


def bound(fact: Fact, target: Target) -> int:
    """-1 if the figure is an upper limit, 1 if a lower one, 0 if it is exact."""
    before, after = fact.text[: target.start], fact.text[target.end :]
    if limit := _LIMIT.search(before):
        return 1 if bool(limit["lower"]) != bool(limit["denied"]) else -1
    if re.match("以?内|以下|之内| or (?:less|fewer)", after):
        return -1
    if re.match(f"以上|多|余| or more|{_TO}\\d", after):
        return 1
    return -1 if re.search(f"\\d[%％年]?{_TO}$", before) else 0


def opposite(statement: str) -> str | None:
    """The statement with its main verb denied, where that is sure to be false."""
    verb = _MAIN_VERB.search(statement)
    if not verb or _HEDGE.search(statement[: verb.end() + 12]):
        return None
    return statement[: verb.start()] + _OPPOSITES[verb[0]] + statement[verb.end() :]


def figures_around(fact: Fact, target: Target, close: bool) -> tuple[list[str], list[str]]:
    """Smaller and larger figures, nearest first, written as the target is."""
    try:
        value = float(canonical(target.figure))
    except ValueError:
        return [], []
    decimals = len(target.figure.partition(".")[2])
    before = fact.text[: target.start]
    unit = target.text.partition(target.figure)[2].strip()
    is_year = (
        re.fullmatch(r"1\d{3}|20\d\d", target.figure)
        and unit in ("", "年")
        and target.text[0].isdigit()
    )
    is_day = re.search("月\\s*$", before) or any(
        name in fact.text[max(target.start - 11, 0) : target.end + 11] for name in CALENDAR[0]
    )
    step = 10.0 ** np.floor(np.log10(max(value, 10.0**-decimals) / 2.5))
    step = max(step * (5 if value / step >= 14 and value % (5 * step) == 0 else 1), 10.0**-decimals)
    most = 28 if is_day else np.inf
    if unit == "月":
        most = 12
    elif unit in ("%", "％", "percent") and value <= 100:
        most = 100
    if is_year:
        step, most = 2, np.inf
    elif unit == "世纪":
        step, most = 1, 21
    if not close or _ROUGHLY.search(before):
        step *= 2 if value + 6 * step <= most else 1

    def written(number: float) -> str:
        figure = f"{number:{',' if ',' in target.figure else ''}.{decimals}f}"
        if target.figure in NUMBER_WORDS:
            figure = NUMBER_WORDS[int(number)] if number < len(NUMBER_WORDS) else figure
        elif han_count(target.figure):
            import cn2an

            figure = "两" if number == 2 and unit not in ("月", "日") else cn2an.an2cn(figure)
        return target.text.replace(target.figure, figure, 1)

    least = 2 if unit.endswith("s") and not decimals else 10.0**-decimals
    below = [written(value - k * step) for k in (1, 2, 3) if value - k * step >= least]
    return below, [written(value + k * step) for k in (1, 2, 3) if value + k * step <= most]


class Distractors:
    def __init__(self, material: Material, embedder: Embedder) -> None:
        self.material, self.embedder = material, embedder
        self._pools: dict[_Sort, tuple[list[str], np.ndarray]] = {}

    def wrong(
        self, fact: Fact, target: Target, count: int, close: bool, random: Random
    ) -> list[str]:
        """Fillings that the document does not support. Fewer than `count` if it has too few."""
        own = canonical(target.text)
        unique: dict[str, str] = {}
        for candidate in self._candidates(fact, target, count, close, random):
            is_in_sentence = target.kind != "number" and squeeze(candidate) in fact.key
            may_be_true = self.material.says_elsewhere(fact, fact.with_blank(target, candidate))
            if canonical(candidate) != own and not (is_in_sentence or may_be_true):
                unique.setdefault(canonical(candidate), candidate)
            if len(unique) == count:
                break
        return list(unique.values())

    def falsehood(self, fact: Fact, target: Target, close: bool, random: Random) -> str | None:
        """The statement made false, and not merely weaker.

        "Keep it at least 3 years" follows from "at least 5", so such a limit is tightened. "Over 5
        days needs a note" follows from "over 3", so a limit in a condition is loosened.
        """
        fillings = self.wrong(fact, target, 1, close, random)
        if target.kind == "number" and (side := bound(fact, target)):
            is_condition = bool(_CONSEQUENCE.search(fact.text, target.end))
            fillings = figures_around(fact, target, close)[(side > 0) != is_condition][:1]
        texts = [fact.with_blank(target, filling) for filling in fillings]
        return next((text for text in texts if not self.material.says_elsewhere(fact, text)), None)

    def _candidates(
        self, fact: Fact, target: Target, count: int, close: bool, random: Random
    ) -> list[str]:
        peers = random.sample(target.peers, len(target.peers))
        if target.kind == "number":
            below, above = figures_around(fact, target, close)
            split = random.randint(0, count)  # so that the key is as often the largest as any other
            return peers + below[:split] + above[: count - split] + above + below
        if target.kind == "time":
            hour, rest = re.split("(?=[:：])", target.text)
            hours = [int(hour) + shift for shift in random.sample((-2, -1, 1, 2), 4)]
            return [
                f"{each:0{len(hour) if hour[0] == '0' else 1}}{rest}"
                for each in hours
                if 0 <= each < 24
            ]
        if target.kind in ("cell", "calendar"):
            own = squeeze(target.text)
            return [peer for peer in peers if own not in squeeze(peer) and squeeze(peer) not in own]
        return self._alike(fact, target, close)

    def _alike(self, fact: Fact, target: Target, close: bool) -> list[str]:
        """The nearest in meaning, short of being another word for the same thing."""
        if (sort := _sort_of(fact, target)) not in self._pools:
            facts = self.material.facts
            texts = list({t.text: 0 for f in facts for t in f.targets if _sort_of(f, t) == sort})
            texts = texts[:: 1 + len(texts) // POOL]
            self._pools[sort] = texts, self.embedder.queries(texts)
        texts, vectors = self._pools[sort]
        floor = self.embedder.scale(target.text).unrelated
        cosines = (vectors @ self.embedder.queries([target.text])[0] - floor) / (1 - floor)
        words = {term for term in subject_terms(target.text) if len(term) > 1}
        found = [
            texts[i]
            for i in np.argsort(-cosines, kind="stable")
            if cosines[i] < SYNONYM_COSINE
            and not words.intersection(subject_terms(texts[i]))
            and _initials(texts[i]) != _initials(target.text)
        ]
        return (found if close else found[2:] + found[:2])[:12]


def _sort_of(fact: Fact, target: Target) -> _Sort:
    """An article tells "the Arctic" and "the Senate" from people and towns."""
    has_article = target.kind == "name" and fact.text[: target.start].lower().endswith("the ")
    return target.kind, is_chinese(target.text), has_article


def _initials(name: str) -> str:
    return re.sub("[^A-Z]", "", name) or name
