"""Mark a written answer point by point.

Similarity to the reference cannot see a contradiction, and a small model cannot be trusted alone.
So the two are combined, the model by its measured skill, and where they disagree a person decides.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ragq.errors import ModelDown, ModelError
from ragq.inference.embedder import Embedder
from ragq.language import LIST_MARKER, is_chinese, sentences, squeeze, subject_terms, terms
from ragq.pipelines.grading import screening
from ragq.pipelines.grading.records import Answer, Mark, Result, result_of
from ragq.pipelines.judging import STRONG, Judge
from ragq.questions import GivenContent, ScoringPoint
from ragq.questions.spelling import canonical, in_digits, is_blank

MOST_POINTS = 12
TERM_WEIGHT = 0.55
STRONG_MODEL_WEIGHT = 0.85
WORTH_ASKING = 0.1
UNRELATED = 0.05
FULL_MARKS_AT = 0.88
DISAGREEMENT = 0.55
ECHO_WEIGHT = 0.05
MET = 0.7
_LEVELS = {"met": MET, "partly": 0.3, "missed": -math.inf}

_WORDS = {
    "met": ("已答到", "Met"),
    "partly": ("部分答到", "Partly met"),
    "missed": ("未答到", "Missed"),
    "reversed": ("与要点的意思相反", "It seems to say the opposite"),
    "figure": ("数字与要点不符", "Its figures differ"),
    "no model": (
        "没有可用的模型，仅按相似度给出暂定分。",
        "No model judged this: the mark is from similarity alone.",
    ),
    "unjudged": (
        "模型未能判断，仅按相似度给出暂定分。",
        "The model could not judge this: the mark is from similarity alone.",
    ),
    "disagree": (
        "模型的判断与相似度不一致。",
        "The model and the similarity to the reference disagree.",
    ),
    "unconfirmed": (
        "要点词语齐全，但无法确认表述正确。",
        "It has the right words, but they may not say the right thing.",
    ),
    "empty": ("答案没有实质内容。", "The answer says nothing on the question."),
    "trainer": ("同一答案已由人工评分。", "A trainer has marked this same answer."),
}


@dataclass(frozen=True)
class _Verdict:
    achieved: float
    remark: str = ""
    doubt: str = ""


def points_of(content: GivenContent) -> list[ScoringPoint]:
    """Those given, or else the reference's sentences, each weighted by what it adds to the question."""
    if content.data and any(each.weight for each in content.data.scoring_points):
        return content.data.scoring_points
    lines = content.answer if isinstance(content.answer, list) else [content.answer]
    parts = [
        part.strip()
        for line in lines
        for each in sentences(str(line))
        for part in re.split("[;；]", each)
    ]
    parts = [
        part[marker.end() :] if (marker := LIST_MARKER.match(part)) else part for part in parts
    ]
    parts = [part for part in parts if squeeze(part)]
    step = len(parts) // (MOST_POINTS + 1) + 1
    asked = set(terms(content.stem))
    parts = [" ".join(parts[start : start + step]) for start in range(0, len(parts), step)]
    weights = [max(len(set(subject_terms(part)) - asked), 1) for part in parts]
    return [
        ScoringPoint.model_construct(point=p, weight=round(w / sum(weights), 4))
        for p, w in zip(parts, weights, strict=True)
    ]


class Marker:
    """For one question. `examples` are the trainer's own marks for it."""

    def __init__(
        self,
        embedder: Embedder,
        content: GivenContent,
        examples: Sequence[Mark],
        judge: Judge | None,
    ) -> None:
        self.embedder, self.question, self.judge = embedder, content.stem, judge
        has_key = not is_blank(content.answer) or (content.data and content.data.scoring_points)
        self.points = points_of(content) if has_key else []
        self.reference = "\n".join(each.point for each in self.points)
        self.english = not is_chinese(self.question + self.reference)
        self.examples = {
            self._cleaned(mark.answer): (mark.result.score or 0) / mark.result.max_score
            for mark in examples
            if mark.result.max_score
        }
        self._vector = cache(lambda text: embedder.queries([text])[0])
        self._verdicts = cache(self._judge_points)

    def grade(self, answer: Answer) -> Result:
        if not self.points:
            return result_of(
                answer, None, {}, "The question has no reference answer and no scoring points."
            )
        text, summary = self._cleaned(answer), ""
        verdicts = self._verdicts(text)
        share = self._share(verdicts)
        doubt = next((each.doubt for each in verdicts if each.doubt), "")
        if text in self.examples:
            share, doubt, summary = self.examples[text], "", self._say("trainer")
        elif screening.says_nothing(text, self.question, self.reference):
            summary = self._say("empty")
        else:
            if self.examples and not any(each.remark for each in verdicts):
                share = self._as_the_trainer_would(text, share)
            share = round(20 * share) / 20
            if share == 1 and not doubt and not self._is_confirmed(text):
                doubt = "unconfirmed"
        return result_of(
            answer, share, self._details(verdicts, summary), self._say(doubt) if doubt else None
        )

    def _cleaned(self, answer: Answer) -> str:
        said = answer.student_answer
        text = "\n".join(
            str(each) for each in (said if isinstance(said, list) else [said]) if each is not None
        )
        return screening.without_demands(text, self.reference)

    def _share(self, verdicts: list[_Verdict]) -> float:
        return float(
            np.average(
                [each.achieved for each in verdicts], weights=[each.weight for each in self.points]
            )
        )

    def _judge_points(self, text: str) -> list[_Verdict]:
        if screening.says_nothing(text, self.question, self.reference):
            return [_Verdict(0, doubt="" if self.judge else "no model")] * len(self.points)
        return [self._judge_point(each.point, text) for each in self.points]

    def _judge_point(self, point: str, text: str) -> _Verdict:
        similarity, nearest = self._similarity(point, text)
        is_word_for_word = canonical(point) == canonical(nearest)
        beside = text.replace(nearest, "")
        if is_word_for_word and not screening.is_reversed(point, nearest, beside):
            return _Verdict(1, doubt="" if self.judge else "no model")
        is_copy = screening.wording_kept(point, nearest) >= 0.6
        evidence, doubt = self._with_model(point, text, similarity)
        achieved = min(evidence / FULL_MARKS_AT, 1)
        if similarity < UNRELATED:
            achieved = 0  # whatever it says to the model, it says nothing of the point
        if screening.is_reversed(point, nearest, text) and (is_copy or achieved >= MET):
            return (
                _Verdict(0, "reversed", "reversed")
                if is_copy
                else _Verdict(achieved, doubt="reversed")
            )
        given = screening.figures(f"{self.question} {self.reference}")
        if (
            screening.figures(point) - screening.figures(f"{self.question} {text}")
            and screening.figures(nearest) - given
        ):
            return _Verdict(achieved * (0 if is_copy else 0.7), "figure", doubt or "figure")
        return _Verdict(achieved, doubt=doubt)

    def _similarity(self, point: str, text: str) -> tuple[float, str]:
        """From 0 to 1, with the part of the answer that is nearest. Echoing the question counts for little."""
        recall = self._recall(point, text)
        parts = [
            part for each in sentences(text) for part in re.split("[;；]", each) if squeeze(part)
        ]
        cosines = {
            part: float(self._beyond_question(point) @ self._beyond_question(part))
            for part in (*parts, text)
        }
        floor = self.embedder.scale(point).unrelated
        meaning = np.clip((max(cosines.values()) - floor) / (1 - floor) / 0.8, 0, 1)
        nearest = max(parts, key=lambda part: cosines[part] + screening.wording_kept(point, part))
        if point.count("、") >= 2:  # to an embedder, one item means much the same as its list
            meaning = min(meaning, recall + 0.1)
        return TERM_WEIGHT * recall + (1 - TERM_WEIGHT) * float(meaning), nearest

    def _recall(self, point: str, text: str) -> float:
        asked = set(terms(in_digits(self.question)))
        said = set(terms(in_digits(text)))
        worth = {
            term: ECHO_WEIGHT if term in asked else max(self._clauses_with[term], 1) ** -2
            for term in subject_terms(in_digits(point))
        }
        recall = sum(worth[term] for term in said & worth.keys()) / (sum(worth.values()) or 1)
        # One English word of several shows more than one Chinese character does.
        return float(recall ** (0.5 if self.english else 1.2))

    @cached_property
    def _clauses_with(self) -> Counter[str]:
        """A term that many clauses of the reference share shows none of them to be answered."""
        clauses = re.split("[、。,;:\n]", in_digits(self.reference))
        return Counter(term for clause in clauses for term in set(terms(clause)))

    def _beyond_question(self, text: str) -> np.ndarray:
        vector: np.ndarray = self._vector(text)
        if self.question.strip():
            asked = self._vector(self.question)
            floor = self.embedder.scale(self.question).unrelated
            vector = vector - 0.6 * max(float(vector @ asked) - floor, 0) * asked
        return np.asarray(vector / np.linalg.norm(vector))

    def _with_model(self, point: str, text: str, similarity: float) -> tuple[float, str]:
        if not self.judge:
            return similarity, "no model"
        # A small model ranks clear cases well, and little else.
        weight = STRONG_MODEL_WEIGHT * self._skill**4
        if weight < WORTH_ASKING:  # then only a clear case can stand unreviewed
            return similarity, "unjudged" * (UNRELATED < similarity < FULL_MARKS_AT)
        try:
            judged = self.judge.meets(self.question, point, text)
        except ModelDown:
            raise
        except ModelError:
            return similarity, "unjudged"
        is_split = abs(judged - similarity) > DISAGREEMENT
        return weight * judged + (1 - weight) * similarity, "disagree" * is_split

    @cached_property
    def _skill(self) -> float:
        return self.judge.skill(self.reference) if self.judge else 0

    def _is_confirmed(self, text: str) -> bool:
        """Full marks stand if the answer has the reference's own wording, or prose that a strong model accepts."""
        if all(screening.wording_kept(each.point, text) >= 0.8 for each in self.points):
            return True
        is_choppy = len(text) < 14 * (1 + len(re.findall("[,，、;；\n]", text)))
        is_list = is_choppy or set(terms(text)) <= set(subject_terms(self.reference))
        return self._skill >= STRONG and not is_list

    def _as_the_trainer_would(self, text: str, share: float) -> float:
        """Gaussian-process regression on how the trainer's marks differed from ours."""
        marked = [
            each
            for each in self.examples
            if not screening.says_nothing(each, self.question, self.reference)
        ][-100:]
        if not marked:
            return share
        shares = np.array([*(self._share(self._verdicts(each)) for each in marked), share])
        vectors = np.array([self._beyond_question(each) for each in (*marked, text)])
        held = [set(subject_terms(each)) - set(terms(self.question)) for each in (*marked, text)]
        overlap = np.array(
            [[len(a & b) / (math.sqrt(len(a) * len(b)) or 1) for a in held] for b in held]
        )
        alike = (overlap + (vectors @ vectors.T).clip(0) ** 3) / 2
        if not share and alike[-1, :-1].max() < 2 * UNRELATED:
            return 0.0
        # A lenient trainer lifts weak answers most, and like answers get like marks.
        kernel = 0.3 + 1.5 * np.outer(1 - shares, 1 - shares) + 2 * alike
        gaps = np.array([self.examples[each] for each in marked]) - shares[:-1]
        shift = kernel[-1, :-1] @ np.linalg.solve(kernel[:-1, :-1] + np.eye(len(marked)), gaps)
        return float(np.clip(share + shift, 0, 1))

    def _details(self, verdicts: list[_Verdict], summary: str) -> dict[str, object]:
        breakdown, met, missed = [], list[str](), list[str]()
        for each, verdict in zip(self.points, verdicts, strict=True):
            level = next(name for name, least in _LEVELS.items() if verdict.achieved >= least)
            comment = self._say(verdict.remark or level)
            breakdown.append(
                dict(each) | {"achieved": round(verdict.achieved, 2), "comment": comment}
            )
            (met if level == "met" else missed).append(each.point)
        counted = (
            f"Met {len(met)} of {len(verdicts)} points."
            if self.english
            else f"{len(verdicts)}个要点中答到{len(met)}个。"
        )
        lacking = (
            (" Missing or incomplete: " if self.english else "缺少或不完整：") + " ".join(missed)
        ) * bool(missed)
        return {
            "scoring_breakdown": breakdown,
            "highlights": met,
            "shortcomings": missed,
            "overall_feedback": summary or counted + lacking,
        }

    def _say(self, what: str) -> str:
        return _WORDS[what][self.english]
