"""The JSON schema that holds the model's reply to a form's choices, and the reply as a record."""

from collections.abc import Iterable
from typing import Any, Literal, get_args

from pydantic import BaseModel

from ragq.language import NEGATION
from ragq.language.quantities import Quantity
from ragq.pipelines.calculation.figures import bare
from ragq.pipelines.calculation.form import Form, label_of
from ragq.pipelines.calculation.mentions import Placed, Value, overlap
from ragq.pipelines.calculation.phrasing import SAYS_BLANK
from ragq.pipelines.calculation.query import Operator, Shape

Schema = dict[str, Any]
Written = tuple[str, Operator, str]
"""A condition as the model writes it: a column, an operator and a value."""

WHOLE_ROW, TODAY, AVERAGE = "*", "today", "average"
UNNAMED_CONDITIONS = 2
"""How many conditions a query may have beyond one for each thing that the question names."""
USUAL_TOPS = (1, 2, 3, 5, 10)
_OPTIONAL = ("top", "having", "among")
_ANY_OPERATOR = {"enum": list(get_args(Operator))}
_IS_OR_IS_NOT = {"enum": ["=", "!="]}


class Filled(BaseModel):
    """The form as the model returns it. Each shape of query has a few of these keys."""

    for_each: str | None = None
    select: str | None = None
    rank_by: str | None = None
    want: Literal["highest", "lowest"] | None = None
    top: int | None = None
    having: tuple[Operator, str] | None = None
    percent_of: str | None = None
    list: str | None = None
    where: tuple[Written, ...] = ()
    among: tuple[Written, ...] = ()


def schema_of(form: Form) -> Schema:
    mentions = form.mentions
    named = mentions.named
    where = _array(_conditions(form), len(named) + UNNAMED_CONDITIONS)
    measure, group = _one_of(form.measures), _one_of(form.groups)
    wholes = (name for name, each in form.measures.items() if each.function in ("count", "sum"))
    counts = [int(each.value) for each in mentions.figures if each.value.denominator == 1]
    top = {"enum": sorted({*USUAL_TOPS, *(count for count in counts if count > 0)})}
    figures = _spellings_of_figures(form)
    having = _tuple(_ANY_OPERATOR, _one_of(figures)) if figures else None
    slots = [slot for each in named if (slot := _condition_on(each, form))]
    among = _array(slots, len(slots) - 1) if len(slots) > 1 else None
    end = _one_of(["highest", "lowest"])
    breakdown = _object(for_each=group, select=measure, having=having, where=where)
    replies: dict[Shape, list[Schema]] = {
        "figure": [_object(select=measure, where=where)],
        "ranking": [_object(select=group, rank_by=measure, want=end, top=top, where=where)],
        "breakdown": [breakdown],
        "share": [_object(percent_of=_one_of(wholes), where=where, among=among)],
        "list": [_object(list=_one_of([WHOLE_ROW, *form.fields]), where=where)],
    }
    if having:  # "Which fitters had more than 20 jobs?" lists groups
        replies["list"].append(breakdown | {"required": list(breakdown["properties"])})
    return {"anyOf": [*replies[form.shape], _object(unanswerable={"const": True})]}


def schema_adding(mention: Placed, filled: Filled, form: Form) -> Schema | None:
    """Allow only the same reply with one more condition, on a mention that it left out."""
    added = _condition_on(mention, form)
    if added is None:
        return None
    kept = filled.model_dump(mode="json", exclude_defaults=True)
    properties: dict[str, Schema] = {key: {"const": value} for key, value in kept.items()}
    properties["where"] = _tuple(*({"const": each} for each in kept.get("where", [])), added)
    return _object(**properties) | {"required": list(properties)}


def _conditions(form: Form) -> list[Schema]:
    """A value of text is free, so that a name which the table lacks shows, and is not bent."""
    mentions = form.mentions
    texts, numbers, dates = form.names("text"), form.names("number"), form.names("date")
    figures = _spellings_of_figures(form) or ["0"]
    named_rows = map(mentions.words, mentions.sure_values)
    periods = [*map(mentions.words, mentions.periods), TODAY]
    kinds = [
        (texts, _IS_OR_IS_NOT, {"type": "string"}),
        (numbers, _ANY_OPERATOR, _one_of([*figures, AVERAGE, *numbers, *named_rows])),
        (dates, _ANY_OPERATOR, _one_of([*periods, *dates]) if periods[1:] else {"type": "string"}),
    ]
    if SAYS_BLANK.search(mentions.text) or NEGATION.search(mentions.text):
        kinds.append(([*numbers, *dates], _IS_OR_IS_NOT, {"const": ""}))
    return [_tuple(_one_of(names), operator, value) for names, operator, value in kinds if names]


def _condition_on(mention: Placed, form: Form) -> Schema | None:
    """Allow the conditions that these words of the question could be."""
    mentions = form.mentions
    ways = []
    for each in mentions.named:
        if not overlap(each, mention):
            continue
        if isinstance(each, Value):
            value = {"const": form.words_of(each)}
            ways.append(_tuple({"const": label_of(each.column)}, _IS_OR_IS_NOT, value))
        elif names := form.names("date" if each in mentions.periods else "number"):
            ways.append(_tuple(_one_of(names), _ANY_OPERATOR, {"const": mentions.words(each)}))
    return {"anyOf": ways} if ways else None


def spellings_of(figure: Quantity) -> tuple[str, str]:
    """Models like to write $7,500 as 7500, and must not then be forced to another choice."""
    return figure.text, f"{bare(figure):.15g}"


def _spellings_of_figures(form: Form) -> list[str]:
    return [text for each in form.mentions.figures for text in spellings_of(each)]


def _one_of(names: Iterable[str]) -> Schema:
    return {"enum": list(dict.fromkeys(names))}


def _tuple(*items: Schema) -> Schema:
    return {"type": "array", "prefixItems": list(items)}


def _array(kinds: list[Schema], most: int) -> Schema:
    return {"type": "array", "items": {"anyOf": kinds}, "maxItems": most}


def _object(**given: Schema | None) -> Schema:
    properties = {key: each for key, each in given.items() if each}
    return {
        "type": "object",
        "properties": properties,
        "required": [key for key in properties if key not in _OPTIONAL],
        "additionalProperties": False,
    }
