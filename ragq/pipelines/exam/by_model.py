"""The chat model's three jobs. Each keeps only the parts of a reply that hold up."""

import logging
import re
from collections.abc import Collection, Sequence

from ragq.inference.chat import ChatModel
from ragq.inference.judge import Judge, Verdict
from ragq.language import ENGLISH, fold, sentences, size, squeeze
from ragq.language.quantities import respelled, unsupported
from ragq.pipelines.exam import grammar, limits, prompting
from ragq.pipelines.exam.grammar import share_kept
from ragq.pipelines.exam.points import Point, without_number
from ragq.pipelines.exam.prompting import Job, Lines

log = logging.getLogger(__name__)

MOST_CALLS = 4
"""How often the model is asked for one question. After that only rules are tried."""
CONTRADICTED = 0.5
"""From here on, the judge finds that one text goes against another."""
NOT_STATED = 0.2
"""The judge's entailment of a wrong item must be below this."""

# Each of these is the share of one text's terms that another text has too.
RULE_COVERED = 0.55  # of a rule, in a question and its answer
CONDITION_KEPT = 0.6  # of a condition, in a question or a situation
OWN_WORDS = 0.75  # of a question, in its source: less may have changed the sense
COPIED = 0.9  # of a wrong answer, in its paragraph: more may well be stated there
SAME_ANSWER = 0.85  # of one answer, in another

_ASKING_WORDS = re.compile(r"(?i)\b(?:must|often|long|soon|maximum|minimum|amount|number)\b")


class ModelWriter:
    """Works on one question. With no model, or no calls left, each job gives nothing."""

    def __init__(self, chat: ChatModel | None, judge: Judge, skip: Collection[str]) -> None:
        """`skip` has the snippets that the model was asked about for earlier questions."""
        self._chat = chat
        self._judge = judge
        self._skip = skip
        self.asked: list[str] = []
        """The snippet of each call."""

    @property
    def may_be_asked(self) -> bool:
        return self._chat is not None and len(self.asked) < MOST_CALLS

    def question(self, point: Point, answer: str) -> str:
        """Word the question to which a rule, or the lead-in of a list, gives this answer."""
        rule = point.lead or point.text
        given = {"source": point.place, "rule": rule, "right": answer}
        question = "".join(self._ask(point, "question", given))
        if not _follows_the_rule(question, answer, point):
            return ""
        # The judge seldom finds a question with a bare answer entailed, but it sees a conflict.
        verdict = self._verdict(rule, f"{question} {answer}")
        return question if verdict.contradiction < CONTRADICTED else ""

    def wrong_answers(self, point: Point, question: str, right: Sequence[str]) -> list[str]:
        """Make answers that could be taken for a duty, or for the items of a list.

        Those that may be right as well are left out, and so are those that nobody would choose.
        """
        given = {"source": point.place, "question": question, "right": right}
        offered = map(_bare, self._ask(point, "wrong_answers", given))
        is_any_negative = any(map(grammar.is_negative, right))
        shortest, longest = min(map(size, right)), max(map(size, right))
        kept: list[str] = []
        for answer in filter(squeeze, offered):
            is_usable = (
                shortest / 2.5 <= size(answer) <= 2 * longest
                and (is_any_negative or not grammar.is_dismissive(answer))
                and not any(_are_much_the_same(answer, each) for each in [*right, *kept])
                and share_kept(answer, point.surroundings) < COPIED
                and squeeze(answer) not in squeeze(point.chunk.body)
            )
            if is_usable and self._is_wrong(point, answer):
                kept.append(answer)
        return kept

    def as_case(self, point: Point, stem: str) -> str:
        """Open a stem with a situation, which takes the place of the condition if it meets it.

        The model sees no answer, which it would give away, and leaves the question as it is,
        since it would put its person in the wrong role.
        """
        reply = "".join(self._ask(point, "situation", {"source": point.place, "question": stem}))
        situation = grammar.before_the_ruling(reply) + point.language.full_stop
        condition = grammar.opening_condition(point.text)
        is_sound = (
            prompting.person_in_situations(point.language) in situation.casefold()
            and len(sentences(situation)) == 1
            and "?" not in fold(situation)
            and limits.is_instance_of(situation, point.text)
            and self._verdict(situation, condition or stem).contradiction < CONTRADICTED
        )
        if not is_sound:
            return ""
        rest = grammar.capitalised(stem.removeprefix(condition))
        if not _replaces_the_condition(situation, rest, point):
            rest = point.language.message("by_the_rules", stem=stem)
        return point.language.space.join([situation, rest])

    def _ask(self, point: Point, job: Job, given: Lines) -> list[str]:
        if not self._chat or not self.may_be_asked or point.snippet in self._skip:
            return []
        self.asked.append(point.snippet)
        reply = prompting.ask(self._chat, point.language, job, given)
        log.debug("For %s the model wrote %s", point.text, reply)
        return reply

    def _is_wrong(self, point: Point, answer: str) -> bool:
        """An item need only be missing from its list. Another action must go against the rule."""
        if not point.duty:
            return self._verdict(point.text, f"{point.lead} {answer}").entailment < NOT_STATED
        changed_rule = point.text.replace(point.duty.action, answer)
        return self._verdict(point.text, changed_rule).contradiction >= CONTRADICTED

    def _verdict(self, source: str, statement: str) -> Verdict:
        return self._judge.verdict(source, respelled(statement, source))


def _follows_the_rule(question: str, answer: str, point: Point) -> bool:
    """Whether a question keeps its rule's subject, conditions and sense, and adds nothing."""
    rule = point.lead or point.text
    source, asked = f"{point.place} {point.snippet}", f"{question} {answer}"
    condition = grammar.opening_condition(rule)
    return (
        grammar.is_open_question(question)
        # The judge overlooks a "not" in a question.
        and (grammar.is_negative(source) or not grammar.is_negative(question))
        and not unsupported(asked, source)
        # Any other figure of the rule may be a condition.
        and not unsupported(rule, asked)
        and (not condition or share_kept(condition, question) >= CONDITION_KEPT)
        and share_kept(rule, asked) >= RULE_COVERED
        and share_kept(_ASKING_WORDS.sub("", question), source) >= OWN_WORDS
    )


def _replaces_the_condition(situation: str, rest: str, point: Point) -> bool:
    """Whether a situation says all that a rule's condition does, and the rest can follow it."""
    if point.cell:
        # The condition of a table's row is only its figures, and those have been met.
        return bool(limits.conditions_in(point.text))
    # A Chinese rule may name its subject only in its condition.
    has_subject = point.language is ENGLISH or grammar.has_own_subject(rest)
    is_met = share_kept(grammar.opening_condition(point.text), situation) >= CONDITION_KEPT
    return is_met and has_subject and not grammar.leans_on_earlier_words(rest)


def _are_much_the_same(one: str, other: str) -> bool:
    return max(share_kept(one, other), share_kept(other, one)) >= SAME_ANSWER


def _bare(answer: str) -> str:
    """Remove a list's number and the final stop, either of which would mark an option out."""
    return re.sub(r"(?<!\.m)[.。;；]$", "", without_number(answer))
