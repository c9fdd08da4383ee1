"""The wordings of a question: with synonyms, in parts, and rewritten by the chat model."""

import re
import unicodedata
from collections.abc import Sequence

from ragq.errors import ModelError
from ragq.inference.chat import ChatModel, dialogue
from ragq.language import HAN, subject_terms

MOST_VARIANTS = 4
MOST_PARTS = 4
QUOTED_ANSWER_LENGTH = 300
_QUESTION_WORD = r"(?:what|which|who|when|where|why|how)\b"
_ASKS = re.compile(f"(?i)\\b{_QUESTION_WORD}|[?？]$|什么|怎|如何|哪|多少|多久|几|谁|吗|是否")
_AFTER_QUESTION_MARK = re.compile(r"(?<=[?？])(?![?？!！\"”'’)）》])")
_BETWEEN_CLAUSES = re.compile(f"(?i),? and (?={_QUESTION_WORD})|[，,；;]\\s*(?=[{HAN}])")
_REWRITE = (
    "Rewrite the follow-up so that it can be understood alone, in its own language. If it is about "
    "something new, repeat it unchanged. Reply with that one question."
)


def variants(query: str, synonyms: Sequence[Sequence[str]]) -> list[str]:
    """List the query, then the query with each other name for a thing that it mentions."""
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
    return found[:MOST_VARIANTS]


def split(question: str) -> list[str]:
    """Split a compound question by its grammar. A later part may lean on those before it."""
    parts: list[str] = []
    for sentence in filter(None, map(str.strip, _AFTER_QUESTION_MARK.split(question))):
        clauses = _BETWEEN_CLAUSES.split(sentence)
        parts += clauses if all(map(_ASKS.search, clauses)) else [sentence]
    if 1 < len(parts) <= MOST_PARTS and _ASKS.search(parts[-1]):
        return parts
    return [question]


def rewritten(chat: ChatModel, follow_up: str, question: str, answer: str) -> str | None:
    """Have the model restore what a follow-up leaves out. None if it cannot, or invents things."""
    answer = answer[:QUOTED_ANSWER_LENGTH]
    asked = f"Question: {question}\nAnswer: {answer}\nFollow-up: {follow_up}"
    try:
        whole = chat.text(dialogue(_REWRITE, asked), 60)
    except ModelError:
        return None
    said, own, earlier = (set(subject_terms(t)) for t in (whole, follow_up, f"{question} {answer}"))
    restores_something = bool(said & earlier - own)
    invents_much = len(said - own - earlier) > len(said) / 3
    return whole if restores_something and not invents_much else None
