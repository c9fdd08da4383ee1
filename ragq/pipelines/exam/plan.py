"""Decide what an exam holds: the smart mix of types, and where each question comes from."""

from collections import Counter
from random import Random

from ragq.language import localised
from ragq.pipelines.exam.examiner import Examiner
from ragq.pipelines.exam.job import Analysis
from ragq.pipelines.exam.material import Material, heading_of
from ragq.pipelines.exam.targets import DEFINITION
from ragq.pipelines.exam.writer import Slot
from ragq.questions import QUESTION_TYPES, QuestionType

MOST_BY_DEFAULT = 20
KNOWLEDGE_POINTS = 12


def analyse(material: Material, total: int | None, examiner: Examiner | None) -> Analysis:
    facts = [fact for fact in material.facts if fact.targets]
    worth = Counter[str]()
    for fact in facts:
        worth[heading_of(fact.chunk) or fact.text] += round(fact.worth)
    best = {point for point, _ in worth.most_common(KNOWLEDGE_POINTS)}
    points = [point for point in worth if point in best]
    figures = sum(fact.targets[0].kind in ("number", "time") for fact in facts)
    essays = len(material.listings) + sum(bool(DEFINITION.match(fact.text)) for fact in facts)
    total = total or max(1, min(MOST_BY_DEFAULT, len(facts) * 2 // 5))
    weights: dict[QuestionType, float] = {
        "single_choice": 4,
        "true_false": 2.5,
        "fill_blank": 1 + 2 * figures / max(len(facts), 1),
        "multiple_choice": 1.5 if len(facts) >= 2 * total else 0.5,
        "subjective": min(1.5, 0.6 + essays / 3),
    }
    mix = Counter[QuestionType]()
    for _ in range(total):
        mix[max(weights, key=lambda type_: weights[type_] / (mix[type_] + 0.5))] += 1
    like = material.chunks[0].text + material.chunks[-1].text
    outline = "; ".join(points)[:900]
    return Analysis(
        summary=(examiner and outline and examiner.summarise(outline))
        or localised(like, f"内容涉及：{outline}", f"It covers: {outline}"),
        knowledge_points=points,
        question_types=dict(mix),
        reason=localised(
            like,
            f"材料中有 {len(facts)} 条可考的陈述，其中 {figures} 条含数字，适合填空和单选；"
            f"另有 {essays} 处流程、列表或定义，适合简答。共出 {total} 题，互不透露答案。",
            f"The material has {len(facts)} testable statements. {figures} hold figures, which suit blanks "
            f"and single choice; {essays} procedures, lists or definitions suit written answers. "
            f"The {total} questions each use different statements, so none gives another away.",
        ),
    )


def slots(exam_id: str, wanted: dict[QuestionType, int], seed: int) -> list[Slot]:
    """Spread evenly over the material. The types that need most of it choose first."""
    random = Random(seed)
    types = [type_ for type_ in QUESTION_TYPES for _ in range(wanted.get(type_, 0))]
    places = random.sample(range(len(types)), len(types))
    parity = random.randrange(2)
    truths = [number % 2 == parity for number in range(wanted.get("true_false", 0))]
    random.shuffle(truths)
    order = ("subjective", "multiple_choice", "single_choice", "fill_blank", "true_false")
    numbered = sorted(enumerate(types, 1), key=lambda each: order.index(each[1]))
    return [
        Slot(
            f"{exam_id}-{number:03}",
            type_,
            (places[done] + 0.5) / len(types),
            truths.pop() if type_ == "true_false" else True,
            len(types) - done - 1,
        )
        for done, (number, type_) in enumerate(numbered)
    ]
