"""The parts of a sentence that are worth asking for: figures, names and terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ragq.language import HAN, han_count, is_chinese, subject_terms
from ragq.questions.spelling import CHINESE_NUMBER

Kind = Literal["number", "time", "calendar", "cell", "term", "name", "phrase"]
WORTH: dict[Kind, float] = {
    "number": 3,
    "time": 3,
    "cell": 3,
    "term": 2.5,
    "calendar": 2,
    "name": 2,
    "phrase": 1,
}

NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
CALENDAR = (
    "January February March April May June July August September October November December".split(),
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(),
    [f"周{day}" for day in "一二三四五六日"],
)
_UNIT = (
    r"\s?(?:%|％|°[CF]?)| (?:(?:working|business|calendar) )?(?:percent|million|billion|(?:second|minute"
    r"|hour|day|week|month|year|mile|metre|meter|kilometre|character|time|point|yard)s?|km|kg|feet)\b"
    r"|\s?(?:个工作日|个小时|个月|工作日|小时|分钟|公里|千米|厘米|万元|亿元|周岁|世纪|[天日年月周元次人倍岁米位名个件条页级万亿])"
)
_NUMBER = re.compile(
    r"(?<![A-Za-z\d.,/:：–—~～第_-])(?P<sign>[$£€¥￥]?)"
    rf"(?P<figure>(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?|\b(?:{'|'.join(NUMBER_WORDS[2:])})\b(?= )"
    rf"|(?<![{HAN}][十百千万两一二三四五六七八九第])(?!一(?![十百千万])){CHINESE_NUMBER.pattern}(?={_UNIT}))"
    rf"(?![A-Za-z\d/:：–—~～½_-]|[.,]\d)(?P<unit>{_UNIT})?"
)
_NUMBERED_THING = re.compile(
    r"(?i)\b(?:section|figure|table|article|page|step|chapter|clause|no\.|p\.)\s*$|[图表第\[]\s*$"
)
_TIME = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-3])[:：][0-5]\d(?![\d:])")
_CALENDAR = re.compile(
    "|".join(f"(?<![A-Za-z]){name}(?![A-Za-z])" for names in CALENDAR for name in names)
)
_QUOTED = re.compile(r"[“\"《「]([^“”\"《》「」，,]{2,30})[”\"》」]")
DEFINITION = re.compile(
    r"^(?:An? |The )?(?P<en>[\w-]{3,}(?: [\w-]+){0,3}?) (?:means|is defined as|refers to)\b"
    rf"|^(?:本\w{{2,4}}所称)?(?P<zh>[{HAN}]{{2,10}}?)，?(?:是指|指的是)"
)
_WORD = r"[A-Z][^\W\d_]+(?:-[^\W\d_]+)*"
_NAME = re.compile(
    rf"(?<![\w'’.-]){_WORD}(?: (?:of |de |van |von |[A-Z]\. )?{_WORD})*(?![\w-]| [A-Z\d])"
)
_OPENER = re.compile(
    r"(?:Before|After|During|Since|Under|Although|While|Despite|Unlike|Like|Until|Between|Following"
    r"|Many|Most|Some|Each|Every|All|Several|Today|\w+ly|\w+ing) "
)
_PHRASE = re.compile(
    r"\b(?:by|to|from|with|in|on|at|for|of|through|into|using|needs?|requires?|notify|tell|contact)"
    r" (?:the|an?|your|their) ((?:[a-z]{3,} ){0,2}?[a-z]{4,})"
    r"(?=[.,;]| (?:within|before|after|by|to|in|on|at|for|with|if|when|unless)\b)"
)
# "73 miles (117 km)", "Service Desk (SD)"
_RESTATED = re.compile(r"\s*[(（](?:[\d.,]+ ?[^\d\s)）–-]{1,8}|[A-Z]\w?[A-Z]\w{0,5})[)）]")
_PEOPLE_OR_PLACE_ADJECTIVE = re.compile(r"[A-Z][a-z]+(?:ic|ian|can|ean|ish|ese) [a-z]")
_NAME_JOINT = re.compile("[·•・-]")
_NOUN_TAGS: dict[str, Kind] = {
    "nr": "name",
    "ns": "name",
    "nt": "name",
    "nz": "name",
    "nrt": "name",
    "n": "phrase",
    "vn": "phrase",
}


@dataclass(frozen=True)
class Target:
    kind: Kind
    text: str
    start: int
    figure: str = ""
    """The digits alone, where `text` also has a sign or a unit."""
    peers: tuple[str, ...] = ()
    """Things of the same sort that are known to be wrong here."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def find_targets(sentence: str) -> list[Target]:
    """Best first. None overlaps a better one, and none is given away elsewhere in the sentence."""
    kept: list[Target] = []
    for target in sorted(_candidates(sentence), key=lambda target: -WORTH[target.kind]):
        core = re.escape(target.figure or target.text)
        once = len(re.findall(f"(?i)(?<![a-z\\d]){core}(?![a-z\\d])", sentence)) == 1
        is_apart = all(target.end <= other.start or other.end <= target.start for other in kept)
        if once and is_apart and not _RESTATED.match(sentence, target.end):
            kept.append(target)
    return kept


def _candidates(sentence: str) -> Iterator[Target]:
    for found in _TIME.finditer(sentence):
        yield Target("time", found[0], found.start())
    for found in _NUMBER.finditer(sentence):
        before = sentence[: found.start()]
        is_aside = before.count("(") + before.count("（") > before.count(")") + before.count("）")
        is_part_of_name = (
            not found["unit"]
            and re.search(r"\w [A-Z]\w+ $", before)
            and not _CALENDAR.search(before[-11:])
        )
        if not (_NUMBERED_THING.search(before) or is_aside or is_part_of_name):
            yield Target("number", found[0], found.start(), found["figure"])
    for found in _CALENDAR.finditer(sentence):
        names = next(names for names in CALENDAR if found[0] in names)
        if found.start():
            yield Target(
                "calendar",
                found[0],
                found.start(),
                peers=tuple(n for n in names if n not in sentence),
            )
    if defined := DEFINITION.match(sentence):
        group = "en" if defined["en"] else "zh"
        yield Target("term", defined[group], defined.start(group))
    for found in _QUOTED.finditer(sentence):
        if len(found[1].split()) <= 3:
            yield Target("term", found[1], found.start(1))
    yield from _chinese_nouns(sentence) if is_chinese(sentence) else _english_nouns(sentence)


def _english_nouns(sentence: str) -> Iterator[Target]:
    for found in _NAME.finditer(sentence):
        name, start = found[0], found.start()
        if not start and name.startswith("The "):
            name, start = name[4:], 4
        # A sentence's first word has a capital whether or not it is a name.
        is_name = (
            sentence[start - 1] == " "
            if start
            else len(subject_terms(name)) == name.count(" ") + 1 > 1
        )
        is_adjective = _PEOPLE_OR_PLACE_ADJECTIVE.match(sentence, start)
        if is_name and len(name) > 2 and (start or not _OPENER.match(name)) and not is_adjective:
            yield Target("name", name, start)
    for found in _PHRASE.finditer(sentence):
        if len(subject_terms(found[1])) == len(found[1].split()):
            yield Target("phrase", found[1], found.start(1))


def _chinese_nouns(sentence: str) -> Iterator[Target]:
    """Whole runs of nouns: 部门 alone would be half of 部门负责人."""
    import rjieba

    run: list[tuple[str, str]] = []
    offset = 0
    for word, tag in [*rjieba.tag(sentence), ("", "")]:
        if tag in _NOUN_TAGS and (run or len(word) > 1):
            run.append((word, tag))
        else:
            text = "".join(part for part, _ in run)
            start = offset - len(text)
            is_part_of_name = _NAME_JOINT.search(sentence, max(start - 1, 0), offset + 1)
            if 3 <= han_count(text) == len(text) <= 8 and not is_part_of_name:
                yield Target(_NOUN_TAGS[run[0][1]] if len(run) == 1 else "phrase", text, start)
            run = []
        offset += len(word)
