"""Have the chat model write a question, and keep the parts of its reply that hold up."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ragq.inference.chat import ChatModel
from ragq.language import sentences, size, squeeze
from ragq.language.quantities import quantities, sole_quantity, unsupported
from ragq.pipelines.exam import drafts, grammar, limits, mistakes, prompting
from ragq.pipelines.exam.checks import Checker, share_kept
from ragq.pipelines.exam.drafts import OPTIONS, Claim, Draft, Item
from ragq.pipelines.exam.figures import figure_of, figures_in
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.points import Point, without_number
from ragq.pipelines.exam.prompting import Form, Reply

log = logging.getLogger(__name__)

RULE_COVERED = 0.4
"""The least share of a rule's terms in a question and its answer. Less has lost a condition."""
QUESTION_KEPT = 0.35
"""The least share of a question's terms that its case keeps, and the reverse. Less asks something else."""
SHORTEST_POINT = 18
"""A scoring point that is shorter than this is only a keyword, and cannot be judged alone."""
_NAME = re.compile(r"(?<= )[A-Z][a-z]+")


class ModelWriter:
    """Each method asks the model once. At `apply` it yields the case, then the plain question."""

    def __init__(self, chat: ChatModel, checker: Checker, level: Level) -> None:
        self._chat = chat
        self._checker = checker
        self._level = level

    def items(self, point: Point) -> Iterator[Item]:
        reply = self._ask(point, "one_right")
        if not reply or len(reply.right) != 1:
            return
        answer = _bare(reply.right[0])
        grounds = Claim(point, answer, reply.question)
        if not _keeps_conditions(grounds) or not self._checker.is_right(grounds):
            log.debug("The reply does not follow its source: %s", grounds.statement)
            return
        quantity = sole_quantity(answer)
        borrowed: list[str] = []
        # Code makes wrong figures, and a table has its own wrong answers.
        if quantity and (figure := figure_of(quantity)):
            wrong = mistakes.wrong_figures(point, figure, self._level)
            borrowed = mistakes.neighbours(point, figure, self._level)
        elif answer == point.cell:
            wrong = mistakes.wrong_cells(point)
        else:
            wrong = self._wrong_answers(grounds, reply)
        for stem, level in self._stems(point, reply):
            yield Item(point, stem, answer, wrong, level, grounds, borrowed)

    def multiple_choice(self, point: Point, random: Random) -> Iterator[Draft]:
        has_several = point.shape == "list" or point.names_several_things
        if not has_several or not (reply := self._ask(point, "several_right")):
            return
        right = list(filter(self._checker.is_right, _claims(point, reply, _split(reply.right))))
        wrong = list(filter(self._checker.is_wrong, _claims(point, reply, reply.wrong)))[:2]
        # Two or three are right, so that their number gives nothing away.
        if wrong and len(right) >= OPTIONS - 1 and random.random() < 0.5:
            wrong = wrong[:1]
        right = right[: OPTIONS - len(wrong)]
        if wrong and len(right) + len(wrong) == OPTIONS:
            for stem, level in self._stems(point, reply):
                yield drafts.multiple_choice(stem, right, wrong, level, random)

    def written(self, point: Point) -> Iterator[Draft]:
        if not (reply := self._ask(point, "written")):
            return
        if point.shape == "list":
            claims = [Claim(point, item, reply.question) for item in point.parts]
        else:
            claims = _claims(point, reply, _split(reply.right))
        answers = [claim.answer for claim in claims]
        is_too_slight = (
            point.shape != "list" and min(map(size, answers), default=0) < SHORTEST_POINT
        )
        if len(claims) < 2 or is_too_slight:
            return
        for stem, level in self._stems(point, reply):
            yield replace(drafts.written(stem, point, answers, level), right=claims)

    def _ask(self, point: Point, form: Form) -> Reply | None:
        reply = prompting.ask(self._chat, point, form, self._level)
        source = f"{point.place} {point.background} {point.text}"
        # The judge overlooks a "not" in a question.
        is_reversed = grammar.is_negative(reply.question) and not grammar.is_negative(source)
        is_faithful = not is_reversed and not unsupported(reply.question, source)
        if is_faithful and grammar.is_open_question(reply.question):
            return reply
        log.debug("The reply has no question that can be used: %s", reply)
        return None

    def _wrong_answers(self, right: Claim, reply: Reply) -> list[str]:
        """Take the model's wrong answers, then the key with its figure changed, if it has one."""
        point, answer = right.point, right.answer
        offered = [claim.answer for claim in _claims(point, reply, reply.wrong)]
        for figure in figures_in(answer)[:1]:
            others = mistakes.wrong_figures(point, figure, self._level)
            offered += [answer.replace(figure.quantity.text, other, 1) for other in others]
        distinct = {squeeze(each): each for each in offered if squeeze(each) != squeeze(answer)}
        return [
            each
            for each in distinct.values()
            if self._checker.is_wrong(replace(right, answer=each))
        ]

    def _stems(self, point: Point, reply: Reply) -> Iterator[tuple[str, Level]]:
        if self._level == "apply" and _is_case_of(reply.case, reply.question, point):
            yield _with_parties_kept(reply, point), "apply"
        yield reply.question, "recall" if self._level == "recall" else "explain"


def _bare(answer: str) -> str:
    """Remove a list's number and the final stop, either of which would mark an option out."""
    answer = without_number(answer)
    return answer if answer.endswith(".m.") else answer.rstrip(".。;；")


def _split(answers: list[str]) -> list[str]:
    """Part the answers that a model has put on one line."""
    return [part.strip() for line in answers for part in re.split("[;；]", line)]


def _claims(point: Point, reply: Reply, answers: list[str]) -> list[Claim]:
    distinct = dict.fromkeys(filter(squeeze, map(_bare, answers)))
    return [Claim(point, answer, reply.question) for answer in distinct]


def _keeps_conditions(claim: Claim) -> bool:
    """Whether a question with its answer has most of the rule, and each figure of its conditions."""
    rule = claim.point.text
    conditions = [
        figure.text
        for figure in quantities(rule)
        if not figure.is_incidental and limits.is_condition(rule, figure)
    ]
    if any(unsupported(condition, claim.statement) for condition in conditions):
        return False
    return share_kept(rule, claim.statement) >= RULE_COVERED


def _with_parties_kept(reply: Reply, point: Point) -> str:
    """End a case with the general question if it puts its person in another party's place.

    A small model will turn "notify the respondent" into "notify Sam", whoever Sam is.
    """
    *situation, asking = sentences(reply.case)
    if situation and grammar.is_object(prompting.person_in_cases(point.language), asking):
        return point.language.space.join([*situation, reply.question])
    return reply.case


def _is_case_of(case: str, question: str, point: Point) -> bool:
    """Whether a case describes someone's situation, and still asks the question."""
    new_names = set(_NAME.findall(case)) - set(_NAME.findall(f" {question} {point.place}"))
    has_person = prompting.person_in_cases(point.language) in case
    is_about_someone = has_person or bool(new_names) or len(sentences(case)) > 1
    return (
        is_about_someone
        and grammar.is_open_question(case)
        and grammar.question_word(case) == grammar.question_word(question)
        and share_kept(question, case) >= QUESTION_KEPT
        and share_kept(sentences(case)[-1], question) >= QUESTION_KEPT
        and limits.is_instance_of(case, question)
    )
