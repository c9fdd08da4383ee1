"""Health, login, metrics, and the API's own description."""

import json
from typing import Literal

import bottle
from prometheus_client import CollectorRegistry, Gauge, generate_latest
from pydantic import BaseModel, Field

import ragq
from ragq import access
from ragq.access import Role
from ragq.routes import all_routes, openapi
from ragq.routes.base import Call, route
from ragq.routes.server import ModelState
from ragq.shapes import Input
from ragq.store import chunks, documents, tasks
from ragq.supervisor import running


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class FullHealth(Health):
    version: str
    role: str
    workers: dict[str, bool]
    watcher: bool
    ollama: ModelState
    embed_model: str
    documents_folder: str | None


class Login(Input):
    username: str = ""
    password: str = Field("", max_length=1000)


class Token(BaseModel):
    token: str


@route("GET /health", Role.ANYONE)
def health(call: Call) -> FullHealth | Health:
    """Answers once uploads and search work. A caller with rights is also told the state of each part."""
    if call.caller.role == Role.ANYONE:
        return Health()
    settings, alive = call.services.settings, running()
    return FullHealth(
        version=ragq.__version__,
        role=call.caller.role.name.lower(),
        workers={name: bool(alive[name]) for name in ("indexer", "examiner")},
        watcher=bool(alive["watcher"]),
        ollama=call.server.model,
        embed_model=settings.embed_model,
        documents_folder=str(settings.documents) if call.caller.role == Role.ADMIN else None,
    )


@route("POST /auth/login", Role.ANYONE)
def login(call: Call, body: Login) -> Token:
    """The password is an API key where one is needed, and the token is that key."""
    if access.key_holder(call.services.settings, body.password):
        return Token(token=body.password)
    access.identify(call.services.settings, call.environ | {"HTTP_AUTHORIZATION": ""})
    return Token(token="no-key-needed")


@route("GET /metrics", Role.ADMIN, produces=["text/plain"])
def metrics(call: Call) -> bottle.HTTPResponse:
    """For Prometheus."""
    call.caller.require_all_collections()
    now = CollectorRegistry()
    up = {name: bool(pid) for name, pid in running().items()} | {
        "ollama": call.server.model.status == "ready"
    }
    for name, label, values in (
        ("tasks", "status", tasks.counts()[0]),
        ("documents", "status", documents.counts_by_status()),
        ("up", "part", up),
    ):
        gauge = Gauge(f"ragq_{name}", f"{name} by {label}", [label], registry=now)
        for key, value in values.items():
            gauge.labels(key).set(value)
    Gauge("ragq_chunks", "Chunks", registry=now).set(chunks.count())
    text = generate_latest(now) + generate_latest(call.server.metrics.registry)
    return bottle.HTTPResponse(text, content_type="text/plain; version=0.0.4; charset=utf-8")


@route("GET /openapi.json", Role.READER, produces=["application/json"])
def describe(call: Call) -> bottle.HTTPResponse:
    """This description."""
    document = openapi.describe(all_routes(call.services.settings))
    return bottle.HTTPResponse(json.dumps(document), content_type="application/json")
