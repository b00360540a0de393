#!/usr/bin/env python3
"""Print the routes that Django or FastAPI has for an application, as `../routes.py` reads them.

    routes.py django SETTINGS_MODULE
    routes.py fastapi MODULE:VARIABLE

Run it in the application's folder, with the Python that has its dependencies. It sends no request.
REST framework's variants with a format suffix and its index of a router are left out.
"""

import importlib
import inspect
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]


def is_own(value: Any) -> bool:
    module = sys.modules.get(getattr(value, "__module__", ""))
    path = Path(getattr(module, "__file__", None) or "/").resolve()
    return path.is_relative_to(Path.cwd()) and "site-packages" not in path.parts


def row(method: str, path: str, handlers: list[Any], own: bool) -> dict[str, object]:
    names = [getattr(it, "__name__", type(it).__name__) for it in handlers if is_own(it)]
    return {"method": method, "path": path, "handler": names, "own": own}


def django_view(path: str, view: Any, own: bool) -> Iterator[dict[str, object]]:
    """A method that a library's base class has goes by the name of the application's class."""
    owner = getattr(view, "view_class", None) or getattr(view, "cls", None)
    if owner is None or not is_own(owner) or owner.__qualname__ == "WrappedAPIView":
        yield row("", path, [owner or view, inspect.unwrap(view)], own)
        return
    actions = getattr(view, "actions", None) or {it.lower(): it.lower() for it in METHODS}
    for method, name in actions.items():
        if method in owner.http_method_names and hasattr(owner, name):
            function = getattr(owner, name)
            yield row(method.upper(), path, [function if is_own(function) else owner], own)


def django_list(patterns: list[Any], prefix: str, own: bool) -> Iterator[dict[str, object]]:
    for pattern in patterns:
        path = prefix + str(pattern.pattern).removeprefix("^").removesuffix("$")
        if hasattr(pattern, "url_patterns"):
            module = pattern.urlconf_module
            is_foreign = pattern.app_name == "admin" or "site-packages" in getattr(module, "__file__", "")
            yield from django_list(pattern.url_patterns, path, own and not is_foreign)
        elif "format>" not in path and pattern.name != "api-root":
            yield from django_view(path, pattern.callback, own)


def django(settings: str) -> Iterator[dict[str, object]]:
    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    importlib.import_module("django").setup()
    yield from django_list(importlib.import_module("django.urls").get_resolver().url_patterns, "/", True)


def fastapi(target: str) -> Iterator[dict[str, object]]:
    module, _, variable = target.partition(":")
    routes = getattr(importlib.import_module(module), variable).routes
    # Newer versions keep included routers nested, and have a function that flattens them.
    flatten = getattr(importlib.import_module("fastapi.routing"), "iter_route_contexts", iter)
    for route in flatten(routes):
        for method in sorted(getattr(route, "methods", None) or []):
            yield row(method, route.path, [route.endpoint], is_own(route.endpoint))


if __name__ == "__main__":
    sys.path.insert(0, str(Path.cwd()))
    json.dump(list({"django": django, "fastapi": fastapi}[sys.argv[1]](sys.argv[2])), sys.stdout, indent=0)
