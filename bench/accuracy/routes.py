#!/usr/bin/env python3
"""Score the routes of an application against its framework's own list.

    routes.py CROWFLY ROOT LIST [--prefix PATH] [--misses]

LIST is what `oracles/routes.py` or `oracles/routes.cjs` printed for a copy of ROOT that can run: a JSON array of
objects with `method` (empty for all), `path`, `handler` (the last names that it may go by, empty if it has none)
and `own` (whether the application declares it, rather than a library).

A route is found if crowfly lists its method and path with that handler. One of crowfly's is wrong if the list
lacks it. A route without a handler that ends in `.*` stands for a library's routes, and is right if there are any.
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import NamedTuple


class Route(NamedTuple):
    method: str
    path: str


def listed(binary: str, root: Path, prefix: str) -> dict[Route, set[str]]:
    """Each of crowfly's routes, with the last names of its handlers."""
    command = [binary, "--root", str(root), "explore", "--json", "--all"]
    answer = json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout)
    routes: dict[Route, set[str]] = {}
    for route in answer["routes"]:
        methods, _, path = route["route"].partition("/")
        path = f"{prefix if route.get('incomplete') else ''}/{path}"
        for method in methods.strip().split("|"):
            routes.setdefault(Route(method, path), set()).add((route["handler"] or "").rpartition(".")[2])
    return routes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("root", type=Path)
    parser.add_argument("list", type=Path)
    parser.add_argument("--prefix", default="", help="what a setting puts before the routes that crowfly calls incomplete")
    parser.add_argument("--misses", action="store_true", help="list the routes that are missed or wrong")
    options = parser.parse_args()
    rows = json.loads(options.list.read_text(encoding="utf-8"))
    truth: dict[Route, set[str]] = {}
    for row in rows:
        truth.setdefault(Route(row["method"], row["path"]), set()).update(row["handler"] or [""])
    own = {Route(row["method"], row["path"]) for row in rows if row["own"]}
    ours = listed(options.binary, options.root, options.prefix)

    def is_right(route: Route, handler: str) -> bool:
        if not handler and route.path.endswith(".*"):
            return any(it.path.startswith(route.path.removesuffix(".*")) for it in truth)
        return handler in truth.get(route, set())

    missed = sorted(it for it in own if not ours.get(it, set()) & truth[it])
    wrong = sorted((it, handler) for it, handlers in ours.items() for handler in handlers if not is_right(it, handler))
    if options.misses:
        for route in missed:
            print(f"missed {route.method} {route.path} -> {' '.join(sorted(truth[route]))}")
        for route, handler in wrong:
            print(f"wrong {route.method} {route.path} -> {handler}")
    found = len(own) - len(missed)
    print(f"{found} of {len(own)} found ({100 * found / max(len(own), 1):.1f}%), {len(wrong)} wrong")


if __name__ == "__main__":
    main()
