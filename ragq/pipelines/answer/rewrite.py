"""Make a question fit for retrieval: synonyms, compound questions and follow-ups."""

import re
import unicodedata
from collections.abc import Sequence

from ragq.errors import ModelError
from ragq.inference.chat import ChatModel, dialogue
from ragq.inference.embedder import Embedder
from ragq.language import HAN, is_chinese, size, subject_terms

MAX_VARIANTS = 4
MAX_PARTS = 4
_WH = "(?:what|which|who|when|where|why|how)"
_ASKS = re.compile(
    f"(?i)^\\W*(?:{_WH}|can|do|does|is|are|may|must)\\b|什么|怎|如何|哪|多少|多久|几|谁|吗|是否"
)
_AFTER_QUESTION = re.compile(r"(?<=[?？])(?![?？\"”'’)）》])")
_JOINT = re.compile(
    f"(?i),? and (?:also )?(?={_WH}\\b)|[，,；;]\\s*(?:另外|还有|以及|此外)?[，,]?(?=[{HAN}])"
)
_ELLIPSIS = re.compile(
    r"(?:那么?|还有)?[，,]?(?P<zh>[^，,。]{1,12}?)(?:的话)?呢[?？]?"
    rf"|(?:(?:and )?(?:what|how) about|and(?! {_WH}\b)) (?P<en>(?:\S+ ){{0,4}}[^\s?]+)\s?\??",
    re.IGNORECASE,
)
_ANAPHOR = re.compile(
    r"\b(?:[Ii]t|[Ii]ts|[Tt]hey|them|[Tt]heir|[Hh]e|[Ss]he|[Hh]is|[Hh]er|those|these|one)\b"
    r"|\b(?:that|this)(?: \w+)?\W*$|^(?:[Aa]nd|[Ww]hy\W*$)"
    r"|它|(?<!其)[他她]|[这那][个些种样项类]|上述|刚才|^[那这该]|^为什么\W*$"
)
_PREPOSITION = re.compile(r"(?i)^(?:(?:for|in|on|at|with|the|an?) )+")
_REWRITE = (
    "Rewrite the follow-up so that it can be understood alone, in its own language. "
    "Reply with that one question."
)
SAME_KIND = 0.5


def variants(query: str, synonyms: Sequence[Sequence[str]]) -> list[str]:
    """The query, then the query with each other name for a thing that it mentions."""
    found = [query]
    plain = unicodedata.normalize("NFKC", query) if synonyms else query
    for group in synonyms:
        for name in sorted(group, key=len, reverse=True):
            # Two capitals are an abbreviation: "IT" is not "it".
            flags = 0 if len(name) <= 2 else re.IGNORECASE
            if said := re.search(f"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", plain, flags):
                before, after = plain[: said.start()], plain[said.end() :]
                found += (before + other + after for other in group if other != name)
                break
    return found[:MAX_VARIANTS]


def split(embedder: Embedder, question: str) -> list[str]:
    """The questions in a compound one, each able to stand alone. No model is called."""
    parts: list[str] = []
    for sentence in filter(None, map(str.strip, _AFTER_QUESTION.split(question))):
        clauses = _JOINT.split(sentence)
        parts += clauses if all(map(_ASKS.search, clauses)) else [sentence]
    if not 1 < len(parts) <= MAX_PARTS or not (_ASKS.search(parts[-1]) or parts[-1][-1] in "?？"):
        return [question]
    for number in range(1, len(parts)):
        parts[number] = _resolve_by_rule(embedder, parts[number], parts[number - 1])
    return parts


def resolve(
    embedder: Embedder, chat: ChatModel, question: str, previous: str, previous_answer: str
) -> str:
    """A follow-up as a whole question. The model is asked only what a pronoun stands for."""
    if _leans_on_context(question) and not _focus(question):
        asked = f"Question: {previous}\nAnswer: {previous_answer[:300]}\nFollow-up: {question}"
        try:
            whole = chat.text(dialogue(_REWRITE, asked), 60)
        except ModelError:
            whole = ""
        if _is_faithful(whole, question, f"{previous} {previous_answer}"):
            return whole
    return _resolve_by_rule(embedder, question, previous)


def _focus(question: str) -> str:
    """The new subject in "what about X?"."""
    match = _ELLIPSIS.fullmatch(question)
    focus = (match["zh"] or match["en"]) if match else ""
    return "" if _ASKS.search(focus) or _ANAPHOR.search(focus) else focus


def _leans_on_context(question: str) -> bool:
    return size(question) < 70 and bool(_ANAPHOR.search(question))


def _is_faithful(whole: str, question: str, before: str) -> bool:
    said, asked, context = (set(subject_terms(text)) for text in (whole, question, before))
    kept = len(said & asked) >= len(asked) / 2
    invented = len(said - asked - context) > len(said) / 3
    return whole.endswith(("?", "？")) and kept and not invented and bool(said & context - asked)


def _resolve_by_rule(embedder: Embedder, question: str, previous: str) -> str:
    previous = previous[-300:]
    if focus := _focus(question):
        stem = previous.rstrip("?？ ")
        added = f"{focus}{previous}" if is_chinese(previous) else f"{stem} {focus}?"
        return _swap(embedder, previous, _PREPOSITION.sub("", focus)) or added
    return f"{previous} {question}" if _leans_on_context(question) else question


def _swap(embedder: Embedder, previous: str, focus: str) -> str | None:
    """Put the new subject in the place of the words that are most like it."""
    unit = re.compile(f"[{HAN}]|[^\\W{HAN}]+")
    units = list(unit.finditer(previous))[-30:]
    length = len(unit.findall(focus))
    spans = [
        (first.start(), last.end())
        for extra in {max(length - 1, is_chinese(focus)), length}
        for first, last in zip(units, units[extra:], strict=False)
    ]
    try:
        vectors = embedder.queries([focus, *(previous[a:b] for a, b in spans)])
    except ModelError:
        return None
    scale, own = embedder.scale(focus), set(subject_terms(focus))
    best, place = SAME_KIND, None
    for (a, b), vector in zip(spans, vectors[1:], strict=True):
        words = unit.findall(previous[a:b])
        # "annual leave" for "sick leave": the same length and the same head word.
        parallel = len(words) == length and bool(own.intersection(subject_terms(words[-1])))
        likeness = (
            scale.similarity(float(vector @ vectors[0])) + parallel - 0.2 * (len(words) != length)
        )
        if likeness > best and not _ASKS.search(previous[a:b]):
            best, place = likeness, (a, b)
    return previous[: place[0]] + focus + previous[place[1] :] if place else None
