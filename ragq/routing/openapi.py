"""The OpenAPI document, from the route table and the models that validate requests."""

import re
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

import ragq
from ragq.operations.access import Role
from ragq.routing.route import Route

_PARAMETER = re.compile(r"<(\w+)(?::[^>]+)?>")
_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}


def _envelope(success: bool, **fields: object) -> dict[str, Any]:
    common = {
        "success": {"const": success},
        "code": _TEXT,
        "status_code": _NUMBER,
        "message": _TEXT,
    }
    schema = {"type": "object", "properties": common | fields, "required": [*common, *fields]}
    return {"application/json": {"schema": schema}}


def describe(routes: list[Route]) -> dict[str, Any]:
    wanted: list[tuple[tuple[int, str], JsonSchemaMode, TypeAdapter[Any]]] = [
        ((number, name), "serialization" if name == "return" else "validation", TypeAdapter(hint))
        for number, route in enumerate(routes)
        for name, hint in route.hints.items()
        if name in ("body", "query") or (name == "return" and not route.produces)
    ]
    made, shared = TypeAdapter.json_schemas(wanted, ref_template="#/components/schemas/{model}")
    paths: dict[str, dict[str, Any]] = {}
    for number, route in enumerate(routes):
        schemas = {name: schema for ((owner, name), _), schema in made.items() if owner == number}
        path = _PARAMETER.sub(r"{\1}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = _operation(
            route, schemas, shared["$defs"]
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": "ragq", "version": ragq.__version__},
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, schemas: dict[str, Any], shared: dict[str, Any]) -> dict[str, Any]:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": _TEXT | {"minLength": 1}}
        for name in _PARAMETER.findall(route.path)
    ]
    if "query" in schemas:
        model = shared[schemas["query"]["$ref"].rpartition("/")[2]]
        parameters += [
            {
                "name": name,
                "in": "query",
                "required": name in model.get("required", ()),
                "schema": schema,
            }
            for name, schema in model["properties"].items()
        ]
    success: dict[str, Any] = {kind: {} for kind in route.produces} or _envelope(
        True, data=schemas["return"]
    )
    failure = _envelope(False, error={"type": "object"} if route.path.startswith("/v1/") else _TEXT)
    operation: dict[str, Any] = {
        "summary": route.handler.__doc__,
        "tags": [route.handler.__module__.rpartition(".")[2]],
        "x-role": route.role.name.lower(),
        "security": [] if route.role == Role.ANYONE else [{"key": []}, {}],
        "parameters": parameters,
        "responses": {
            "200": {"description": "Success", "content": success},
            "default": {
                "description": "Failure, with the cause and the remedy",
                "content": failure,
            },
        },
    }
    if bodies := route.accepts or ("body" in schemas and {"application/json": schemas["body"]}):
        operation["requestBody"] = {"content": {kind: {"schema": s} for kind, s in bodies.items()}}
    return operation
