"""Fields that a request has and its route does not read.

They are ignored, and the reply names them. One that looks like a slip for a field that limits scope
is refused, because ignoring it would widen the call without anyone noticing.
"""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any

from pydantic import AliasChoices, BaseModel

from ragq.errors import BadRequest
from ragq.language import message

SCOPE_FIELDS = (
    "collection",
    "collections",
    "kb_name",
    "path",
    "paths",
    "file_path",
    "topic",
    "department",
    "exam_id",
)
"""In any route, leaving one of these out makes the call cover more."""
LEAST_LIKENESS = 0.8
"""At this, a name of five letters may have one of them wrong or two of them swapped."""
LONGEST_NAME = 60
MOST_NAMED = 20
MOST_IGNORED = 1000


@cache
def spellings(model: type[BaseModel]) -> dict[str, str]:
    """Map each name that a model accepts to the field that it fills."""
    accepted: dict[str, str] = {}
    for name, field in model.model_fields.items():
        alias = field.validation_alias
        aliases = alias.choices if isinstance(alias, AliasChoices) else [alias]
        accepted |= {each: name for each in (name, *aliases) if isinstance(each, str)}
    return accepted


def unread(sent: object, parsed: object, place: str = "") -> Iterator[str]:
    """Name what was sent and has no place in what was parsed from it, as in `answers[].note`."""
    if isinstance(sent, dict) and isinstance(parsed, BaseModel):
        accepted = spellings(type(parsed))
        for name, value in sent.items():
            inner_place = f"{place}.{name}" if place else name
            if name in accepted:
                yield from unread(value, getattr(parsed, accepted[name]), inner_place)
            elif value is not None:
                yield inner_place
    elif isinstance(sent, dict) and isinstance(parsed, dict):
        for key, value in sent.items():
            yield from unread(value, parsed.get(key), f"{place}.*")
    elif isinstance(sent, list) and isinstance(parsed, list):
        for item, parsed_item in zip(sent, parsed, strict=False):
            yield from unread(item, parsed_item, f"{place}[]")


def checked(
    ignored: Iterable[str], accepted: Mapping[str, str], sent: Mapping[str, Any]
) -> list[str]:
    """Give the first few ignored names. Refuse one that is close to a scope field left out of `sent`."""
    given = {field for name, field in accepted.items() if sent.get(name) is not None}
    scope_left_out = {
        _plain(name): name
        for name, field in accepted.items()
        if field in SCOPE_FIELDS and field not in given
    }
    names = list(dict.fromkeys(name[:LONGEST_NAME] for name in ignored))
    if len(names) > MOST_IGNORED:
        raise BadRequest(message("fields_too_many_unknown", most=MOST_IGNORED))
    for name in names:
        if name in scope_left_out.values():
            raise BadRequest(message("field_belongs_in_body", name=name))
        if close := get_close_matches(_plain(name), scope_left_out, 1, LEAST_LIKENESS):
            raise BadRequest(message("field_misspelt", name=name, meant=scope_left_out[close[0]]))
    return names[:MOST_NAMED]


def _plain(name: str) -> str:
    """Drop case and punctuation, so that `filePath` and `file_path` are the same."""
    return "".join(filter(str.isalnum, name.casefold()))
