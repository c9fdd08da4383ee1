"""The checks that every question passes, whoever wrote it."""

from collections.abc import Iterable
from functools import lru_cache

from ragq.errors import BadRequest
from ragq.inference.judge import Judge
from ragq.language import size, squeeze, subject_terms, terms
from ragq.language.quantities import conflicts, quantities, respelled, sole_quantity, unsupported
from ragq.pipelines.exam import grammar, limits
from ragq.pipelines.exam.drafts import Claim, Draft
from ragq.questions.choice import Choice
from ragq.questions.spelling import canonical

STATED = 0.5
"""The judge's least entailment for a key."""
NOT_STATED = 0.5
"""A wrong answer must be below this."""
OWN_WORDS = 0.7
"""The least share of a key's terms that come from its source."""
SOURCE_WORDS = 0.85
"""A wrong answer with this share of its terms in the source may well be stated there."""
LEAD_KEPT = 0.5
RULE_REPEATED = 0.55
SAME_QUESTION = 0.8
LONGER_KEY = 1.4
"""A key may be this many times as long as the longest wrong option, and one word more."""


class Checker:
    """Without a judge, it can confirm only what a source says in the same words."""

    def __init__(self, judge: Judge | None) -> None:
        self._judge = judge
        self._entailment = lru_cache(maxsize=256)(self._ask_judge)

    def fault(self, draft: Draft, earlier_stems: Iterable[str]) -> str | None:
        """Say why a draft cannot be used, for the log. The cheap checks come first."""
        if fault := _fault_of_form(draft):
            return fault
        if any(_is_same_question(draft.gist, earlier) for earlier in earlier_stems):
            return "it repeats another question"
        if not all(map(self.is_right, draft.right)):
            return "the source does not state the key"
        if not all(map(self.is_wrong, draft.wrong)):
            return "a wrong answer may be right"
        return None

    def is_right(self, claim: Claim) -> bool:
        point = claim.point
        if claim.statement == point.text:
            return True
        if point.shape == "list" and claim.answer in point.parts:
            # The judge cannot follow a list, so code checks that the question is about its lead-in.
            return share_kept(point.lead, claim.question) >= LEAD_KEPT
        source = f"{point.background} {point.text}".strip()
        if unsupported(claim.answer, source):
            return False
        if share_kept(claim.answer, f"{point.place} {source} {claim.question}") < OWN_WORDS:
            return False
        if _asks_for_the_only_figure(claim):
            return True
        return bool(self._judge) and self._entailment(source, claim.statement) >= STATED

    def is_wrong(self, claim: Claim) -> bool:
        point = claim.point
        if limits.follows_from(claim.answer, point.text):
            return False
        if conflicts(claim.answer, point.text) or claim.answer in point.peers:
            return True
        # The sentences around a rule may give it a second right answer.
        source = point.surroundings
        if claim.question and share_kept(claim.answer, source) >= SOURCE_WORDS:
            return False
        return bool(self._judge) and self._entailment(source, claim.statement) < NOT_STATED

    def _ask_judge(self, source: str, statement: str) -> float:
        assert self._judge
        return self._judge.verdict(source, respelled(statement, source)).entailment


def share_kept(text: str, within: str) -> float:
    """Give the share of a text's subject terms that another text has too."""
    wanted = set(subject_terms(text))
    return len(wanted & set(terms(within))) / max(len(wanted), 1)


def mentions(text: str, answer: str) -> bool:
    """Whether a text has an answer in whole terms: 15 does not mention 5."""
    wanted = set(terms(answer))
    return bool(wanted) and wanted <= set(terms(text)) and squeeze(answer) in squeeze(text)


def _asks_for_the_only_figure(claim: Claim) -> bool:
    """Whether a question repeats its rule and asks for the one figure in it.

    The judge often doubts such a key, because a question with a bare figure is not a statement.
    """
    rule, asked = claim.point.text, sole_quantity(claim.answer)
    stated = [each for each in quantities(rule) if not each.is_incidental]
    return (
        asked is not None
        and len(stated) == 1
        and asked.equals(stated[0])
        and grammar.is_negative(claim.question) == grammar.is_negative(rule)
        and share_kept(rule, claim.statement) >= RULE_REPEATED
    )


def _fault_of_form(draft: Draft) -> str | None:
    content = draft.content
    try:
        content.check()
    except BadRequest as error:
        return str(error)
    options = [option.content for option in content.options]
    if any(map(grammar.refers_elsewhere, [content.stem, *options])):
        return "it refers to text that the trainee cannot see"
    if len(set(map(canonical, options))) < len(options):
        return "two options are the same"
    if any(mentions(content.stem, secret) for secret in draft.secrets):
        return "the stem gives the answer away"
    if isinstance(content, Choice) and _key_stands_out(content):
        return "the key's length gives it away"
    return None


def _key_stands_out(choice: Choice) -> bool:
    wrong = [each.content for each in choice.options if each.key not in choice.right_keys]
    longest_wrong = max(map(size, wrong), default=0)
    return min(map(size, choice.right_texts)) > LONGER_KEY * longest_wrong + len(" word ")


def _is_same_question(one: str, other: str) -> bool:
    ours, theirs = set(terms(one)), set(terms(other))
    return len(ours & theirs) > SAME_QUESTION * len(ours | theirs)
