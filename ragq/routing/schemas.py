"""JSON schemas for /openapi.json, under names that a generated client can use for its classes."""

import re
from collections.abc import Hashable, Mapping
from functools import reduce
from inspect import getmembers
from operator import or_
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from ragq.task_types import Pipelines

Json = dict[str, Any]
Key = TypeVar("Key", bound=Hashable)
REFERENCE = "#/components/schemas/{model}"


class _ForGenerators(GenerateJsonSchema):
    """Generators name a class after its schema's title, so titles must not repeat."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def normalize_name(self, name: str) -> str:
        """Tell two models of one name apart by their modules: `search.Result` is `SearchResult`."""
        return class_name(" ".join(name.split(".")[-2:]))


def class_name(words: str) -> str:
    """Join words in the way of a class's name: `get_tasks` gives `GetTasks`."""
    return "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", words))


def schemas_of(types: Mapping[Key, tuple[Any, JsonSchemaMode]]) -> tuple[dict[Key, Json], Json]:
    """Give each type's schema, and the models that they refer to, each of which is described once."""
    wanted = [(key, mode, TypeAdapter(hint)) for key, (hint, mode) in types.items()]
    made, shared = TypeAdapter.json_schemas(
        wanted, ref_template=REFERENCE, schema_generator=_ForGenerators
    )
    models = {name: schema | {"title": name} for name, schema in shared["$defs"].items()}
    return {key: schema for (key, _mode), schema in made.items()}, models


def any_task_result() -> Any:
    """Give the union of the result types that the pipelines declare."""
    declared = getmembers(Pipelines, lambda member: isinstance(member, property))
    pipelines = (get_type_hints(each.fget)["return"] for _name, each in declared)
    return reduce(or_, (result for _job, result in map(get_args, pipelines)))
