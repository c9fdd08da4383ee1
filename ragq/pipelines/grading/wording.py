"""What the words of an answer show without any model: its clauses, and how it copies a point."""

import re
from difflib import SequenceMatcher

from ragq.language import HAN, fold, language_of, sentence_spans, squeeze
from ragq.language.quantities import quantities

_WORD = re.compile(rf"[{HAN}]|(?<![\w.])-?\d+(?:\.\d+)?|[^\W{HAN}]+(?:['’]t)?|[<>≤≥≠=]+")
_BREAKS = (
    r"[;；，、→\n]|,(?!\d{3}\b)|->|[(（]\d\d?[)）]",
    rf"(?<=[{HAN}]) +(?=[{HAN}])",
    r"(?<=[a-z]{3})\. +",  # People often begin a sentence with no capital.
    r"(?<!and)(?<!only) (?=(?:and )?(?:then|finally)\b)|(?<=\w)(?=然后|接着|最后)",
    r"(?<=\w) (?=(?:and|but|while) (?:\S+ ){2}\S)",
)
_CLAUSE_BREAK = re.compile("|".join(_BREAKS))
_STEP_BREAK = re.compile("|".join((*_BREAKS, r"(?<=\w\w)(?=再)")))
_JOINTS = {"and", "or", "和", "与", "及", "或"}
NEAR_COPY = 0.65
"""The share of its words that a near copy has from its original."""
LONGEST_REPLACEMENT = 4
LONGEST_EXCHANGE = 80


def clauses(answer: str, *, of_procedure: bool = False) -> list[str]:
    """Split an answer into the short runs of its own words that can be quoted, in order."""
    breaks = _STEP_BREAK if of_procedure else _CLAUSE_BREAK
    parts = [
        part.strip().rstrip("。.")
        for sentence in sentence_spans(answer)
        for step in _numbered_steps(sentence)
        for part in breaks.split(step)
    ]
    return [part for part in parts if squeeze(part)]


def as_sentence(text: str) -> str:
    """Give text a capital and punctuation. The judge learnt on sentences, and misreads notes."""
    text = re.sub(rf"(?<=[{HAN}])(?: +|→)(?=[{HAN}])", "，", text.strip())
    has_end = text.endswith(tuple(".!?。！？"))
    return text[:1].upper() + text[1:] + ("" if has_end else language_of(text).full_stop)


def _numbered_steps(sentence: str) -> list[str]:
    """Split "1 stop 2 look 3 listen" at numbers that count up from one."""
    starts, position = [0], 0
    for number in range(1, 20):
        found = re.compile(rf"(?<![\w.:]){number}[.)、]?(?![\d.:%])").search(sentence, position)
        if not found:
            break
        starts.append(found.start())
        position = found.end()
    if len(starts) < 4:
        return [sentence]
    return [sentence[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def words(text: str) -> list[str]:
    """Return a text's words, counting each Chinese character and sign of comparison as one."""
    return _WORD.findall(fold(text))


def contains(text: str, phrase: str) -> bool:
    """Tell whether a text has a phrase word for word."""
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def around(text: str, phrase: str) -> tuple[str, str]:
    """Return the words before and after a phrase that a text has word for word, if it has."""
    before, found, after = f" {' '.join(words(text))} ".partition(f" {' '.join(words(phrase))} ")
    return (_joined(before.split()), _joined(after.split())) if found else ("", "")


def changes_a_sign(point: str, answer: str) -> bool:
    """Tell whether an answer has another sign of comparison than the point, between the same words."""

    def signs(text: str) -> dict[tuple[str, str], str]:
        found = words(text.replace("≤", "<=").replace("≥", ">="))
        triples = zip(found, found[1:], found[2:], strict=False)
        return {(left, right): sign for left, sign, right in triples if not squeeze(sign)}

    ours, theirs = signs(point), signs(answer)
    return any(theirs.get(place, sign) != sign for place, sign in ours.items())


def only_omits(point: str, said: str) -> bool:
    """Tell whether something said is the point with words left out, and none added or changed."""
    remaining = iter(words(point))
    return all(word in remaining for word in words(said))


def replacements(point: str, said: str) -> list[tuple[str, str]]:
    """Return each short phrase that a near copy of a point has in place of the point's, with that."""
    ours, theirs = words(point), words(said)
    if len(theirs) > 5 * len(ours) + 40:
        return []
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    copied = sum(run.size for run in matcher.get_matching_blocks())
    shorter, longer = sorted((len(ours), len(theirs)))
    if copied < max(3, NEAR_COPY * shorter):
        return []
    changes = matcher.get_opcodes()
    if copied < NEAR_COPY * longer:
        # The judge reads a loose copy well enough, except for the limit on a figure.
        if not quantities(point):
            return []
        changes = changes[1:-1]  # It differs at its ends anyway.
    return [
        (_joined(theirs[their_start:their_end]), _joined(ours[our_start:our_end]))
        for change, our_start, our_end, their_start, their_end in changes
        if change == "replace"
        and max(our_end - our_start, their_end - their_start) <= LONGEST_REPLACEMENT
    ]


def has_exchange(original: str, said: str) -> bool:
    """Tell whether a text is the original with two phrases in each other's places."""
    ours, theirs = words(original), words(said)
    if ours == theirs or sorted(ours) != sorted(theirs):
        return False
    differing = [place for place, word in enumerate(ours) if word != theirs[place]]
    changed = slice(differing[0], differing[-1] + 1)
    ours, theirs = ours[changed], theirs[changed]
    if len(ours) > LONGEST_EXCHANGE:
        return False
    middles = [
        ours[first_end:second_start]
        for first_end in range(1, len(ours))
        for second_start in range(first_end, len(ours))
        if theirs == ours[second_start:] + ours[first_end:second_start] + ours[:first_end]
    ]
    # "Gloves and goggles" is "goggles and gloves", and a phrase may move to the front.
    return bool(middles) and all(middle and not _JOINTS & set(middle) for middle in middles)


def _joined(some_words: list[str]) -> str:
    return re.sub(f"(?<=[{HAN}]) | (?=[{HAN}])", "", " ".join(some_words))
