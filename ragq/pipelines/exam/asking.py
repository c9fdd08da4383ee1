"""Turn a rule into the question that it answers, where grammar alone can do that naturally.

Chinese puts the question word where the answer stood. English moves it to the front and puts the
auxiliary before the subject, which is safe only in a plain sentence. A question that cannot be
worded is empty.
"""

import re
from typing import NamedTuple

from ragq.language import CHINESE, language_of
from ragq.pipelines.exam import grammar
from ragq.pipelines.exam.figures import Figure

_LIMIT = r"(?:up to|at least|at most|no more than|no later than)"
_PREPOSITION = r"(?:within|for|after|by|at|to|in|before|until|from|every)"
_NO_PLAIN_CLAUSE = re.compile(
    r"(?i)[,;:()]|\b(?:and|or|but|if|when|who|that|which|because|unless|only|not|than|plus)\b"
)
_BEFORE_THE_ANSWER = re.compile(
    r"(?P<subject>(?:\S+ ){1,7}?)(?P<auxiliary>must|shall|should|may|can|will|is|are) "
    rf"(?P<verb>(?:\S+ ){{0,6}}?)(?P<preposition>{_PREPOSITION} )?(?P<limit>{_LIMIT} )?"
)
_ADVERBIAL = r" (?:for|to|in|at|on|if|when|each|every|per|a|by|during|unless|within)\b"
# The words that go with a figure move with it: "how many days of sick leave".
_AFTER_A_FIGURE = re.compile(
    r"(?P<own>(?: (?:of|after|before|from|in advance|prior to)\b[^,]*?|(?: [a-z]+){1,3}?)??)"
    rf"(?P<rest>(?:{_ADVERBIAL}.*)?)"
)
_ANOTHER_CLAUSE = re.compile(
    r"[;:]| but |^ (?:and|or)\b|(?:,| and| or| so) .*\b(?:you|we|it|is|are|must|will|can|may)\b"
)
_CHINESE_DUTY = re.compile(
    r"(?P<case>.+[的时后前]，[^，]{0,16}?(?:应当|必须|须|应(?![当急对用聘届])))"
    r"(?![由经是为]|符合|具备)(?!.*(?:承担|有关规定|[依按]照))"
    r"(?P<action>[^，；：]{4,28}(?:，并[^，]{2,16})?)。"
)
_ENGLISH_DUTY = re.compile(
    r"(?:(?P<subject>(?:[\w’']+ ){1,4}?)(?P<modal>must|should) (?!be |have )|[Pp]lease |Always )?"
    r"(?P<action>[^,;:()]{12,90}?)(?P<case> (?:before|after|when|whenever|while|if) [^,;:]+)?\."
)
_LOOSE_END = re.compile(rf" (?:{_PREPOSITION}|even|only|and|or)$")
_NO_SUBJECT = re.compile(r" if (?!(?:you|your|the|an?|any|there)\b)")
_NAMES_ITS_ITEMS = re.compile(
    r"(?P<purpose>.+), (?:you must |please )?(?P<verb>[a-z]+) (?:the following|these)"
    r" (?P<things>\w+s):"
)
_IN_THESE_CASES = re.compile("有(?:下列|以下)情[形况]之一的?，?")
_THE_FOLLOWING = re.compile("(?:下列|以下|如下)(?=[^，：]{2,6}(?:办理|进行)?[，:：])")


def for_figure(rule: str, figure: Figure) -> str:
    """Ask for a figure: "Within how many days must a claim be sent?"."""
    quantity = figure.quantity
    return _question(rule[: quantity.start], _asking_words(figure, rule), rule[quantity.end :])


def for_party(rule: str, party: re.Match[str]) -> str:
    """Ask for a party: "By whom must a claim be approved?"."""
    whom = language_of(rule).message("ask_party")
    return _question(rule[: party.start()], whom, rule[party.end() :])


class Duty(NamedTuple):
    question: str
    action: str


def for_duty(rule: str) -> Duty | None:
    """Ask what must be done in the case that a rule describes. A ban or a permission gives None."""
    if chinese := _CHINESE_DUTY.fullmatch(rule):
        duty = Duty(chinese["case"] + "怎么做？", chinese["action"])
        return None if grammar.is_negative(duty.action) else duty
    condition = grammar.opening_condition(rule)
    english = _ENGLISH_DUTY.fullmatch(rule.removeprefix(condition))
    # A case as slight as "after use" has many right answers.
    if not english or len((condition + (english["case"] or "")).split()) < 3:
        return None
    subject, modal, action, case = english.groups("")
    # In "remove lenses if present" the case is about the object, and cannot be parted from it.
    is_parted_badly = _LOOSE_END.search(action) or _NO_SUBJECT.match(case)
    is_duty = bool(modal or grammar.is_order(action)) and not grammar.is_negative(subject + action)
    if is_parted_badly or not is_duty:
        return None
    who = _in_mid_sentence(subject or "you ")
    return Duty(grammar.capitalised(f"{condition}what {modal or 'should'} {who}do{case}?"), action)


def for_chinese_list(lead: str) -> str:
    """Ask for the items of a Chinese list, from the sentence that introduces it."""
    asking = _IN_THESE_CASES.sub("在哪些情形下", lead, count=1)
    asking = _THE_FOLLOWING.sub("哪些", asking, count=1)
    is_natural = asking != lead and "之一" not in asking
    return asking.rstrip(":：") + CHINESE.question_mark if is_natural else ""


def for_english_list(lead: str) -> str:
    """Ask for the items of a list whose lead-in is like "To claim, follow these steps:"."""
    if not (found := _NAMES_ITS_ITEMS.fullmatch(lead)):
        return ""
    return f"{found['purpose']}, which {found['things']} must you {found['verb']}?"


def _question(before: str, asking_words: str, after: str) -> str:
    after = after.rstrip(".。")
    if language_of(before + after) is CHINESE:
        # A labelled line such as "补贴：每月多少元" is no sentence, and a bracket may hint at the key.
        is_a_sentence = not re.search(r"：|（[^）]*\d", before + after)
        return before + asking_words + after + CHINESE.question_mark if is_a_sentence else ""
    return _inverted(before, asking_words, after)


def _inverted(before: str, asking_words: str, after: str) -> str:
    """Word an English question from what stands before and after its answer."""
    condition = grammar.opening_condition(before)
    clause = _BEFORE_THE_ANSWER.fullmatch(before.removeprefix(condition))
    tail = _AFTER_A_FIGURE.fullmatch(after)
    if not clause or not tail or _ANOTHER_CLAUSE.search(after):
        return ""
    subject, auxiliary, verb, preposition, limit = clause.groups("")
    own_words, rest = ("", after) if asking_words == "whom" else tail.groups()
    is_object = len(verb.removeprefix("be ").split()) <= 1
    is_plain = not _NO_PLAIN_CLAUSE.search(subject + verb + own_words)
    if not is_plain or not (preposition or limit or is_object) or verb.endswith((" a ", " of ")):
        return ""
    if not verb and not preposition and not own_words:
        front = "what"
    elif preposition == "every ":
        front = "how often" + own_words
    else:
        front = preposition + limit + asking_words + own_words
    question = f"{front} {auxiliary} {_in_mid_sentence(subject)}{verb}".rstrip() + rest + "?"
    return grammar.capitalised(condition + question)


def _in_mid_sentence(subject: str) -> str:
    """Write a sentence's opening words without their capital, unless they look like a name."""
    first, second, *_ = [*subject.split(), ""]
    is_article = first in ("A", "An", "The", "Your", "Our", "All", "Each")
    is_name = not first[1:].islower() or second[:1].isupper()
    return subject if is_name and not is_article else subject[0].lower() + subject[1:]


def _asking_words(figure: Figure, rule: str) -> str:
    """Give the words that ask for a figure, such as "how many days" for "30 days"."""
    language, quantity = language_of(rule), figure.quantity
    unit = quantity.text[figure.numeral.end() :]
    if figure.is_time_of_day:
        return language.message("ask_time")
    if "分之" in quantity.text:
        return figure.with_numeral(language.message("ask_count", unit=""))
    if quantity.kind == "share":
        return language.message("ask_share")
    if quantity.family == "money" and unit.isascii():
        return language.message("ask_money")
    is_singular = unit.startswith(" ") and figure.value == 1
    return language.message("ask_count", unit=unit + "s" * is_singular)
