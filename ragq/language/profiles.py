"""One profile for each language, holding all that differs between them."""

import re
from dataclasses import dataclass

from ragq.language import catalog
from ragq.language.text import han_count

_LATIN_WORD = re.compile("[A-Za-z]+")


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    """Its key in the message catalog."""
    name: str
    """Its name in English, for telling a model which language to write."""
    space: str
    """What stands between two words or two sentences."""
    list_separator: str
    full_stop: str
    question_mark: str
    filler: re.Pattern[str]
    """Words that shape a question and say nothing of its subject."""

    def message(self, key: str, /, **values: object) -> str:
        """Word a message of the catalog in this language, unless its reader asks for another."""
        made = catalog.message(key, **values)
        return made.with_default(made.translated(self.code))


ENGLISH = Language(
    code="en",
    name="English",
    space=" ",
    list_separator=", ",
    full_stop=".",
    question_mark="?",
    filler=re.compile(
        r"\b(?:how (?:many|much)|a|an|the|is|are|was|were|be|been|being|am|do|does|did|has|have|had"
        r"|of|in|on|at|to|for|from|by|with|as|and|or|that|this|these|those|there|what|which|who|whom"
        r"|whose|when|where|why|how|can|could|should|would|will|i|me|my|we|our|you|your|he|his|she"
        r"|her|they|them|their|its|about|please|tell|if|into|than|then|s)\b"
    ),
)

CHINESE = Language(
    code="zh",
    name="Chinese",
    space="",
    list_separator="、",
    full_stop="。",
    question_mark="？",
    filler=re.compile(
        "请问|为什么|是什么|什么样|什么|怎么样|怎么办|怎么|怎样|如何|哪些|哪里|哪个|哪一|是否|是不是"
        "|有没有|能不能|可不可以|[有是要]?(?:多少|多久|多长|几(?![乎何]))|[哪谁吗呢啥]"
    ),
)

LANGUAGES = (ENGLISH, CHINESE)


def language_of(text: str) -> Language:
    """Tell a text's language. Chinese often quotes English terms, so a character counts double."""
    characters = han_count(text)
    if characters and 2 * characters >= len(_LATIN_WORD.findall(text)):
        return CHINESE
    return ENGLISH
