"""The OpenAPI document, made from the routes and the models that validate their requests."""

import re
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

import ragq
from ragq.operations.access import Role
from ragq.routing.route import Route

Json = dict[str, Any]
_PATH_PARAMETER = re.compile(r"<(\w+)(?::[^>]+)?>")
_TEXT = {"type": "string"}


def describe(routes: list[Route]) -> Json:
    schemas_by_route, components = _schemas(routes)
    paths: dict[str, Json] = {}
    for route, schemas in zip(routes, schemas_by_route, strict=True):
        path = _PATH_PARAMETER.sub(r"{\1}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _operation(route, schemas, components)
    return {
        "openapi": "3.1.0",
        "info": {"title": "ragq", "version": ragq.__version__},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def _schemas(routes: list[Route]) -> tuple[list[Json], Json]:
    """Give each route's schemas for `body`, `query` and `return`, and the models that they refer to.

    They are made in one call, so that a model shared by several routes is described once.
    """
    wanted: list[tuple[tuple[int, str], JsonSchemaMode, TypeAdapter[Any]]] = []
    for number, route in enumerate(routes):
        for name, hint in route.hints.items():
            if name in ("body", "query"):
                wanted.append(((number, name), "validation", TypeAdapter(hint)))
            elif name == "return" and not route.produces:
                wanted.append(((number, name), "serialization", TypeAdapter(hint)))
    made, shared = TypeAdapter.json_schemas(wanted, ref_template="#/components/schemas/{model}")
    by_route: list[Json] = [{} for _ in routes]
    for ((number, name), _mode), schema in made.items():
        by_route[number][name] = schema
    return by_route, shared["$defs"]


def _operation(route: Route, schemas: Json, components: Json) -> Json:
    operation: Json = {
        "summary": route.handler.__doc__,
        "tags": [route.handler.__module__.rpartition(".")[2]],
        "x-role": route.role.name.lower(),
        "security": [] if route.role == Role.ANYONE else [{"key": []}, {}],
        "parameters": _parameters(route, schemas, components),
        "responses": _responses(route, schemas),
    }
    bodies = {"application/json": schemas["body"]} if "body" in schemas else route.accepts
    if bodies:
        content = {media_type: {"schema": schema} for media_type, schema in bodies.items()}
        operation["requestBody"] = {"content": content}
    return operation


def _parameters(route: Route, schemas: Json, components: Json) -> list[Json]:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": _TEXT | {"minLength": 1}}
        for name in _PATH_PARAMETER.findall(route.path)
    ]
    if "query" in schemas:
        model = components[schemas["query"]["$ref"].rpartition("/")[2]]
        required = model.get("required", ())
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": schema}
            for name, schema in model["properties"].items()
        ]
    return parameters


def _responses(route: Route, schemas: Json) -> Json:
    if route.produces:
        success: Json = {media_type: {} for media_type in route.produces}
    else:
        success = _envelope(success=True, data=schemas["return"])
    failure = _envelope(success=False, error={"type": "object"} if route.is_openai else _TEXT)
    return {
        "200": {"description": "Success", "content": success},
        "default": {"description": "Failure, with the cause and the remedy", "content": failure},
    }


def _envelope(success: bool, **own_fields: object) -> Json:
    fields = {
        "success": {"const": success},
        "code": _TEXT,
        "status_code": {"type": "integer"},
        "message": _TEXT,
        **own_fields,
    }
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    return {"application/json": {"schema": schema}}
