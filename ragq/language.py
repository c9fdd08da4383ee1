"""What ragq knows of Chinese and English: terms, sentences, and the size of a text."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_RUN = re.compile(f"([{HAN}]+)|([^\\W_{HAN}]+)")
_LATIN_WORD = re.compile("[A-Za-z]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_CLAUSE_NUMBER = re.compile(r"第 ?([0-9]+|[零一二三四五六七八九十百千]+) ?([条章节款])")
_SENTENCE_END = re.compile(r"""[。！？]+[”’」』）)]*\s*|[.!?]+["'”’)\]]*\s+(?![a-z])|\n+""")
_NOT_AN_END = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|No|Fig|Art|Sec|Inc|Ltd|Co|Jr|Sr|vs|al|cf|ca?|e\.g|i\.e)"
    r"|^\s*(?:\d+(?:\.\d+)*|[a-z]|[ivx]+))\.$"
)
LIST_MARKER = re.compile(
    r"\s*(?:[-*•·●▪]\s|\d{1,3}[.)]\s|\d{1,3}(?:[、．）]|\.(?=[^\x00-\x7f]))|[a-z][.)]\s|[①-⑳]"
    r"|[(（](?:\d{1,3}|[a-z]|[一二三四五六七八九十]+)[)）]|[Ss]tep \d+[:.]|第[一二三四五六七八九十\d]+步)"
)
NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|neither|nor|none|without|(?:do|does|did|is|are|ca|wo)nt)\b|n['’]t\b"
    r"|不(?![同断仅但过])|没|无(?![论线])|未(?!来)|非(?!常)|禁|勿",
    re.IGNORECASE,
)

# Words that shape a question and say nothing of its subject. Documents are indexed with them.
_ENGLISH_FILLER = re.compile(
    r"\b(?:how (?:many|much)|a|an|the|is|are|was|were|be|been|being|am|do|does|did|has|have|had|of"
    r"|in|on|at|to|for|from|by|with|as|and|or|that|this|these|those|there|what|which|who|whom|whose"
    r"|when|where|why|how|can|could|should|would|will|i|me|my|we|our|you|your|he|his|she|her|they"
    r"|them|their|its|about|please|tell|if|into|than|then|s)\b"
)
_LOWER_CASE_FILLER = re.compile(r"\b(?:it|It|us)\b")  # "IT" and "US" are subjects
_CHINESE_FILLER = re.compile(
    "请问|为什么|是什么|什么样|什么|怎么样|怎么办|怎么|怎样|如何|哪些|哪里|哪个|哪一|是否|是不是"
    "|有没有|能不能|可不可以|[有是要]?(?:多少|多久|多长|几(?![乎何]))|[哪谁吗呢啥]"
)
_stemmer_lock = threading.Lock()


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer().stemWord(word))


def fold(text: str) -> str:
    """One spelling for full-width and half-width, upper and lower, Traditional and Simplified."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return text if text.isascii() else str(_simplifier().convert(text))


def squeeze(text: str) -> str:
    """Folded letters and digits alone, for asking whether two texts say the same words."""
    return "".join(run[0] for run in _RUN.finditer(fold(text)))


@lru_cache(maxsize=4096)
def _count(numeral: str) -> str:
    import cn2an

    try:
        return numeral if numeral.isascii() else str(int(cn2an.cn2an(numeral, "smart")))
    except (ValueError, KeyError):
        return numeral


def terms(text: str) -> list[str]:
    """Chinese characters and character pairs, stemmed words, and one term for 第十二条 or 第12条."""
    text = _THOUSANDS.sub("", fold(text))
    found = [f"第{_count(number)}{unit}" for number, unit in _CLAUSE_NUMBER.findall(text)]
    for han, word in _RUN.findall(text):
        if word:
            found.append(_stem(word))
        else:
            found += han
            found += map(str.__add__, han, han[1:])
    return found


def subject_terms(text: str) -> list[str]:
    """The distinct terms that say what a text is about; all its terms if none does."""
    rest = fold(_LOWER_CASE_FILLER.sub(" ", text))
    rest = _CHINESE_FILLER.sub(" ", _ENGLISH_FILLER.sub(" ", rest))
    return list(dict.fromkeys(terms(rest) or terms(text)))


def sentence_spans(text: str) -> list[str]:
    """Sentences with their trailing space, so that joined they are the text again."""
    spans, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        tail = text[max(start, end.start() - 12) : end.start() + 1]
        if "\n" in end[0] or not _NOT_AN_END.search(tail):
            spans.append(text[start : end.end()])
            start = end.end()
    return [*spans, text[start:]] if start < len(text) else spans


def sentences(text: str) -> list[str]:
    return [sentence for span in sentence_spans(text) if (sentence := span.strip())]


def han_count(text: str) -> int:
    return 0 if text.isascii() else len(_HAN_CHARACTER.findall(text))


def is_chinese(text: str) -> bool:
    return 0 < han_count(text) >= len(_LATIN_WORD.findall(text)) / 2


def size(text: str) -> int:
    """Length in English characters; a Chinese character says as much as three."""
    return len(text) + 2 * han_count(text)


def localised(like: str, chinese: str, english: str) -> str:
    """Whichever wording is in the language of `like`."""
    return chinese if is_chinese(like) else english
