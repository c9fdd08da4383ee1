"""One module for each resource: parse the request, call one function, shape the reply."""

from importlib import import_module

from ragq.config import Settings
from ragq.routes.base import ROUTES, Route

_MODULES = (
    "system tasks uploads documents collections trash knowledge_base search chat conversations "
    "intents openai exams gradings evaluations console"
).split()


def all_routes(settings: Settings) -> list[Route]:
    for module in _MODULES:
        import_module(f"{__name__}.{module}")
    return [route for route in ROUTES if settings.eval_route or route.path != "/rag/eval"]
