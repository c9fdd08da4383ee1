"""The HTTP API, a module for each resource. A route parses, calls one operation, and shapes the reply."""

import pkgutil
from importlib import import_module

from ragq.config import Settings
from ragq.routing.route import Route, enabled_routes


def all_routes(settings: Settings) -> list[Route]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return enabled_routes(settings)
