"""Plan an exam: its mix of types, and the knowledge point that each question is to be about."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from ragq.language import Language, language_of, size, squeeze
from ragq.pipelines.exam import limits
from ragq.pipelines.exam.drafts import OPTIONS
from ragq.pipelines.exam.figures import figures_in
from ragq.pipelines.exam.job import Analysis, SectionCoverage
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.points import Point
from ragq.questions import QUESTION_TYPES, QuestionType

LEAST_WORTH = -0.25
"""Below this a point is background, and is never asked about."""
KEY_WORTH = 0.5
MOST_BY_DEFAULT = 20
# What a point loses for each question that is already on its section, chunk or document.
SAME_SECTION, SAME_CHUNK, SAME_DOCUMENT = 0.25, 0.25, 0.2
CHANCE = 0.4
"""The most that the seed adds to a point's worth."""
SUITED = 0.4
SHORT_ITEM = 110

_SHAPES: dict[QuestionType, tuple[str, ...]] = {
    "subjective": ("list", "paragraph"),
    "multiple_choice": ("list", "sentence", "cell"),
    "single_choice": ("sentence", "cell"),
    "fill_blank": ("sentence", "cell"),
    "true_false": ("sentence", "cell"),
}
"""What each type can be about. The types that fewest points suit come first, and choose first."""


@dataclass(frozen=True)
class Slot:
    """A place in the exam."""

    number: int
    type: QuestionType
    turn: int
    """Its turn among the slots of its type, shuffled. It spreads the keys evenly."""

    @property
    def key_place(self) -> int:
        return self.turn % OPTIONS

    @property
    def truth(self) -> bool:
        return self.turn % 2 == 0


def slots_for(wanted: Mapping[QuestionType, int], seed: int) -> list[Slot]:
    """List the slots in the order of writing. Their numbers give the order on the paper."""
    random = Random(seed)
    slots: list[Slot] = []
    for type_name in QUESTION_TYPES:
        count, first_turn = wanted.get(type_name, 0), random.randrange(OPTIONS)
        for turn in random.sample(range(first_turn, first_turn + count), count):
            slots.append(Slot(len(slots) + 1, type_name, turn))
    # A type that is not in _SHAPES is written by hand only, and is reported as a shortfall.
    return [slot for type_name in _SHAPES for slot in slots if slot.type == type_name]


class Plan:
    """The points that are worth asking about, and the order in which to try them for a slot."""

    def __init__(self, worth: Mapping[Point, float], level: Level, seed: int) -> None:
        ambiguous = _said_two_ways(list(worth))
        self._worth = {
            point: value
            for point, value in worth.items()
            if value >= LEAST_WORTH and point not in ambiguous
        }
        self.points = list(self._worth)
        self.language: Language = language_of(" ".join(point.text for point in worth))
        self._level = level
        self._seed = seed
        self._with_figures = {point for point in self.points if figures_in(point.text)}
        self._conditional = {point for point in self.points if limits.has_condition(point.text)}

    def candidates(self, slot: Slot, asked: Sequence[str]) -> list[Point]:
        """Rank the free points for a slot. `asked` has the snippets that the exam already uses."""
        snippets = set(asked)
        taken = {
            point.snippet: point for point in self.points if point.snippet in snippets
        }.values()
        sections = Counter(point.place for point in taken)
        chunks = Counter(point.chunk.id for point in taken)
        documents = Counter(point.chunk.path for point in taken)
        random = Random(f"{self._seed} {slot.number}")

        def appeal(point: Point) -> float:
            crowding = (
                SAME_SECTION * sections[point.place]
                + SAME_CHUNK * chunks[point.chunk.id]
                + SAME_DOCUMENT * documents[point.chunk.path]
            )
            luck = CHANCE * random.random()
            return self._worth[point] + SUITED * self._suitability(point, slot) - crowding + luck

        free = [
            point
            for point in self.points
            if point.shape in _SHAPES[slot.type] and not any(map(point.overlaps, snippets))
        ]
        ranked = sorted(free, key=appeal, reverse=True)
        # So that an exam is not all figures, some choices first try the best duty or decision.
        if slot.type == "single_choice" and slot.turn % 2:
            duties = [point for point in ranked if point not in self._with_figures]
            ranked = list(dict.fromkeys([*duties[:1], *ranked]))
        return ranked

    def _suitability(self, point: Point, slot: Slot) -> float:
        if slot.type in ("subjective", "multiple_choice"):
            if point.shape == "list":
                return 5 * all(size(text) <= SHORT_ITEM for text in (point.lead, *point.parts))
            return 1.5 * point.names_several_things
        # A figure has one right spelling and sure wrong answers, which these two types depend on.
        if slot.type in ("fill_blank", "true_false"):
            return 6 * (point in self._with_figures)
        # A case needs a condition to meet.
        suits_level = self._level == "apply" and point in self._conditional
        return 2 * (point in self._with_figures) + suits_level

    def mix(self, total: int | None) -> dict[QuestionType, int]:
        """Share out the questions among the types, by what the material offers for each."""
        key_points = self._key_points()
        total = total or max(1, min(MOST_BY_DEFAULT, len(key_points) // 2))
        with_figures = len(self._with_figures.intersection(key_points))
        longer = sum(point.shape in _SHAPES["subjective"] for point in self.points)
        weights: dict[QuestionType, float] = {
            "single_choice": 4,
            "true_false": 2.5,
            "fill_blank": min(2, 10 * with_figures / total),
            "multiple_choice": 1.5 if len(key_points) >= 2 * total else 0,
            "subjective": min(1.2, 10 * longer / total),
        }
        mix = Counter[QuestionType]()
        for _ in range(total):
            mix[max(weights, key=lambda name: weights[name] / (mix[name] + 0.5))] += 1
        return dict(mix)

    def analysis(self, wanted: dict[QuestionType, int], asked: Collection[str]) -> Analysis:
        """Describe the plan as it was carried out. `asked` has the texts of the points used."""
        chosen = [point for point in self.points if point.text in asked]
        language, key_points = self.language, self._key_points()
        headings = dict.fromkeys(point.heading or point.title for point in chosen)
        return Analysis(
            summary=language.message(
                "plan_summary",
                points=len(key_points),
                sections=len({point.place for point in key_points}),
                headings=language.list_separator.join(headings),
            ),
            knowledge_points=[point.text for point in chosen],
            question_types=wanted,
            reason=language.message(
                "plan_reason",
                figures=len(self._with_figures.intersection(key_points)),
                lists=sum(point.shape in _SHAPES["subjective"] for point in self.points),
                total=sum(wanted.values()),
            ),
        )

    def coverage(self, snippets_by_question: Sequence[Sequence[str]]) -> list[SectionCoverage]:
        """Count each section's key points and questions, in reading order."""
        section_of = {p.snippet: (p.chunk.path, p.chunk.section) for p in self.points}
        points = Counter(section_of[point.snippet] for point in self._key_points())
        questions = Counter(
            section
            for snippets in snippets_by_question
            for section in {section_of[each] for each in snippets if each in section_of}
        )
        return [
            SectionCoverage(
                path=path,
                section=section,
                knowledge_points=points[path, section],
                questions=questions[path, section],
            )
            for path, section in dict.fromkeys(section_of.values())
            if points[path, section] or questions[path, section]
        ]

    def _key_points(self) -> list[Point]:
        """List the points that clearly matter. A paragraph only repeats its sentences."""
        return [
            point
            for point, worth in self._worth.items()
            if worth >= KEY_WORTH and point.shape != "paragraph"
        ]


def _said_two_ways(points: Sequence[Point]) -> set[Point]:
    """Find the sentences that one section has with different figures. A question would have two keys."""
    by_wording: dict[tuple[str, str], list[Point]] = {}
    for point in points:
        if point.shape == "sentence" and (figures := figures_in(point.text)):
            wording = squeeze(point.text.replace(figures[0].quantity.text, ""))
            by_wording.setdefault((point.place, wording), []).append(point)
    return {point for twins in by_wording.values() if len(twins) > 1 for point in twins}
