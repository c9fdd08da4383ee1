"""The OpenAPI document, made from the routes and the models that validate their requests."""

import re
from inspect import getdoc
from typing import Any

from pydantic.json_schema import JsonSchemaMode

import ragq
from ragq.errors import Fault
from ragq.operations.access import Role
from ragq.routing.call import IGNORED_FIELDS
from ragq.routing.replies import JSON, YAML
from ragq.routing.route import Route
from ragq.routing.schemas import REFERENCE, Json, any_task_result, class_name, schemas_of
from ragq.routing.streams import EVENT_STREAM

_PATH_PARAMETER = re.compile(r"<(\w+)(?::[^>]+)?>")
_TEXT = {"type": "string"}
_BYTES = {"type": "string", "format": "binary"}
_TASK_RESULT = ("task", "result")


def describe(routes: list[Route]) -> Json:
    """Describe these routes in OpenAPI 3.1."""
    document = _Document(routes)
    paths: dict[str, Json] = {}
    for route in routes:
        path = _PATH_PARAMETER.sub(r"{\1}", route.path)
        paths.setdefault(path, {})[route.method.lower()] = document.operation(route)
    return {
        "openapi": "3.1.0",
        "info": {"title": "ragq", "version": ragq.__version__},
        "paths": paths,
        "components": {
            "schemas": document.models,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def operation_id(route: Route) -> str:
    """Name a route as `get_tasks_by_task_id`. The name lasts as long as the route's address does."""
    words = re.findall(r"[^\W_]+", _PATH_PARAMETER.sub(r"by/\1", route.path))
    return "_".join([route.method.lower(), *(words or ["root"])])


class _Document:
    """Describes operations, and gathers the models that they refer to."""

    def __init__(self, routes: list[Route]) -> None:
        types: dict[tuple[str, str], tuple[Any, JsonSchemaMode]] = {}
        for route in routes:
            for part in ("body", "query"):
                if part in route.hints:
                    types[operation_id(route), part] = route.hints[part], "validation"
            if route.reply_type:
                types[operation_id(route), "reply"] = route.reply_type, "serialization"
        types[_TASK_RESULT] = any_task_result(), "serialization"
        self._schemas, self.models = schemas_of(types)
        # A result is stored as JSON and passed on unread, so the task's own model cannot type it.
        self.models["TaskView"]["properties"]["result"] = self._schemas[_TASK_RESULT]

    def operation(self, route: Route) -> Json:
        operation: Json = {
            "operationId": operation_id(route),
            "summary": getdoc(route.handler) or "",
            "tags": [route.handler.__module__.rpartition(".")[2]],
            "x-role": route.role.name.lower(),
            "security": [] if route.role == Role.ANYONE else [{"key": []}, {}],
            "parameters": self._parameters(route),
            "responses": {
                "200": _with_content(self._successes(route), description="Success"),
                "default": _with_content(
                    {JSON: self._failure(route)},
                    description="Failure, with the cause and the remedy",
                ),
            },
        }
        if body := self._schema(route, "body"):
            is_required = bool(self._model(body).get("required"))
            operation["requestBody"] = _with_content({JSON: body}, required=is_required)
        elif route.accepts:
            operation["requestBody"] = _with_content(route.accepts, required=True)
        return operation

    def _parameters(self, route: Route) -> list[Json]:
        parameters = [
            {"name": name, "in": "path", "required": True, "schema": _TEXT | {"minLength": 1}}
            for name in _PATH_PARAMETER.findall(route.path)
        ]
        if query := self._schema(route, "query"):
            model = self._model(query)
            required = model.get("required", ())
            parameters += [
                {"name": name, "in": "query", "required": name in required, "schema": schema}
                for name, schema in model["properties"].items()
            ]
        return parameters

    def _successes(self, route: Route) -> Json:
        """Give the schema of a successful reply, for each media type that it may have."""
        reply = self._schema(route, "reply")
        if not route.produces:
            envelope = _envelope(data=reply or {})
            envelope["properties"][IGNORED_FIELDS] = {"type": "array", "items": _TEXT}
            return {JSON: self._named(class_name(f"{operation_id(route)} reply"), envelope)}
        schemas = {media_type: _schema_of_file(media_type) for media_type in route.produces}
        if JSON in schemas:
            schemas[JSON] = reply or {"type": "object"}
        return schemas

    def _failure(self, route: Route) -> Json:
        name, error = "RagqFailure", _TEXT
        if route.is_openai:
            name, error = "OpenAiFailure", _record(message=_TEXT, type=_TEXT, code=_TEXT)
        envelope = _envelope(error=error, reason=_TEXT)
        fault = self._named("Fault", _record(**dict.fromkeys(Fault._fields, _TEXT)))
        envelope["properties"]["faults"] = {"type": "array", "items": fault}
        return self._named(name, envelope)

    def _schema(self, route: Route, part: str) -> Json | None:
        return self._schemas.get((operation_id(route), part))

    def _model(self, reference: Json) -> Json:
        return dict(self.models[reference["$ref"].rpartition("/")[2]])

    def _named(self, name: str, schema: Json) -> Json:
        """Add a schema to the models, and give the reference to it."""
        self.models[name] = schema
        return {"$ref": REFERENCE.format(model=name)}


def _schema_of_file(media_type: str) -> Json:
    """Tools check events and YAML after parsing them, so neither may be called a string."""
    if media_type in (EVENT_STREAM, YAML):
        return {}
    return _TEXT if media_type.startswith("text/") else _BYTES


def _with_content(schemas: Json, **more: object) -> Json:
    content = {media_type: {"schema": schema} for media_type, schema in schemas.items()}
    return more | {"content": content}


def _envelope(**own_fields: Json) -> Json:
    flag, number = {"type": "boolean"}, {"type": "integer"}
    return _record(success=flag, code=_TEXT, status_code=number, message=_TEXT, **own_fields)


def _record(**fields: Json) -> Json:
    return {"type": "object", "properties": fields, "required": list(fields)}
