"""Plan an exam: its mix of types, and the knowledge point that each question is to be about."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from ragq.language import Language, language_of, squeeze
from ragq.pipelines.exam import grammar, limits
from ragq.pipelines.exam.job import Analysis, SectionCoverage
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.points import Point
from ragq.pipelines.exam.recipes import OPTIONS, RECIPES
from ragq.questions import QUESTION_TYPES, QuestionType

LEAST_WORTH = -0.1
"""Below this a point is background, and is never asked about."""
KEY_WORTH = 0.5
MOST_BY_DEFAULT = 20
# What a point loses for each question that is already on its section, chunk or document.
SAME_SECTION, SAME_CHUNK, SAME_DOCUMENT = 0.25, 0.25, 0.2
CHANCE = 0.3
"""The most that the seed adds to a point's worth."""
SUITED = 2.0
HAS_CONDITION = 0.5
"""What a condition is worth when situations are wanted, since a situation needs one to meet."""
VARIETY_EVERY = 3


@dataclass(frozen=True)
class Slot:
    """A place in the exam."""

    number: int
    type: QuestionType
    turn: int
    """Its turn among the slots of its type, shuffled. It spreads the keys evenly."""


def slots_for(wanted: Mapping[QuestionType, int], seed: int) -> list[Slot]:
    """List the slots in the order of writing. Their numbers give the order on the paper."""
    random = Random(seed)
    slots: list[Slot] = []
    for type_name in QUESTION_TYPES:
        count, first_turn = wanted.get(type_name, 0), random.randrange(OPTIONS)
        for turn in random.sample(range(first_turn, first_turn + count), count):
            slots.append(Slot(len(slots) + 1, type_name, turn))
    return [slot for type_name in RECIPES for slot in slots if slot.type == type_name]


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
        self.all_points = list(worth)
        self.language: Language = language_of(" ".join(point.text for point in worth))
        self._level = level
        self._seed = seed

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
        recipe = RECIPES[slot.type]
        wants_case = self._level == "apply" and recipe.case_tries > 0

        def appeal(point: Point) -> float:
            crowding = (
                SAME_SECTION * sections[point.place]
                + SAME_CHUNK * chunks[point.chunk.id]
                + SAME_DOCUMENT * documents[point.chunk.path]
            )
            fit = SUITED * recipe.suits(point)
            if wants_case and _invites_a_situation(point):
                fit += HAS_CONDITION
            return self._worth[point] + fit - crowding + CHANCE * random.random()

        free = [
            point
            for point in self.points
            if recipe.suits(point) and not any(map(point.overlaps, snippets))
        ]
        ranked = sorted(free, key=appeal, reverse=True)
        # So that an exam is not all figures, some slots first try the best point on who decides.
        if slot.number % VARIETY_EVERY == 0:
            decisions = [each for each in ranked if each.party and not each.figures]
            ranked = list(dict.fromkeys([*decisions[:1], *ranked]))
        return ranked

    def mix(self, total: int | None) -> dict[QuestionType, int]:
        """Share out the questions among the types. None gets more than the points that suit it."""
        total = total or max(1, min(MOST_BY_DEFAULT, len(self._key_points()) // 2))
        room = {name: sum(map(recipe.suits, self.points)) for name, recipe in RECIPES.items()}
        mix = Counter[QuestionType]()

        def claim(name: QuestionType) -> tuple[bool, float]:
            return mix[name] + 1 <= room[name], RECIPES[name].share / (mix[name] + 0.5)

        for _ in range(total):
            mix[max(RECIPES, key=claim)] += 1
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
                figures=sum(bool(point.figures) for point in key_points),
                lists=sum(point.shape == "list" for point in self.points),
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
        return [point for point, worth in self._worth.items() if worth >= KEY_WORTH]


def _invites_a_situation(point: Point) -> bool:
    """Whether a rule opens with a condition. A small model seldom meets one that has figures."""
    is_simple = bool(point.cell) or not limits.conditions_in(point.text)
    return is_simple and not point.background and bool(grammar.opening_condition(point.text))


def _said_two_ways(points: Sequence[Point]) -> set[Point]:
    """Find the sentences that one section has with different figures. A question would have two keys."""
    by_wording: dict[tuple[str, str], list[Point]] = {}
    for point in points:
        if point.shape == "sentence" and point.figures:
            wording = squeeze(point.text.replace(point.figures[0].quantity.text, ""))
            by_wording.setdefault((point.place, wording), []).append(point)
    return {point for twins in by_wording.values() if len(twins) > 1 for point in twins}
