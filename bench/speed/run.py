#!/usr/bin/env python3
"""Measure indexing and answering beside ripgrep, and if asked beside two other code graphs. Linux only.

    run.py CROWFLY [PART...] [--peers NODE_22_FOLDER]

The parts are cold, warm, scale, memory and kernel. All but the last run by default.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "accuracy"))

import kernel
from corpus import checkout
from measuring import Cost, Server, cost, median, megabytes_in
from peers import PEERS

CORPORA = Path(__file__).parent / "corpora"
SYMBOLS = 200
# A file that is newer than this is compared by content, which is not the state being measured.
SETTLING_SECONDS = 2.5
QUESTIONS = [
    "how is a request routed to a view",
    "where are passwords hashed and checked",
    "how does a queryset become SQL",
    "why does saving a model send signals",
    "how are migrations ordered",
    "CSRF token missing",
    "how are templates loaded and cached",
    "form field validation errors",
    "where do static files get their hashed names",
]


def row(what: str, value: str, comparison: str = "") -> None:
    print(f"| {what} | {value} | {comparison} |", flush=True)


def beside_ripgrep(what: str, seconds: float, ripgrep: float) -> None:
    row(what, f"{seconds * 1000:.1f} ms", f"{seconds / ripgrep:.2f} of rg's {ripgrep * 1000:.0f} ms")


class Benchmark:
    def __init__(self, binary: str, scratch: Path, node: Path | None) -> None:
        self.binary, self.scratch, self.node = binary, scratch, node
        self.cache = scratch / "cache"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(scratch), "CROWFLY_CACHE_DIR": str(self.cache)}

    def command(self, root: Path, *arguments: str) -> Cost:
        return cost([self.binary, "--root", str(root), *arguments], root, self.environment)

    def cold_index(self, root: Path, runs: int = 5) -> Cost:
        costs = []
        for _ in range(runs):
            shutil.rmtree(self.cache, ignore_errors=True)
            costs.append(self.command(root, "index"))
        return median(costs)

    def ripgrep(self, root: Path, name: str, runs: int = 5) -> float:
        return median([cost(["rg", "-nw", name, "."], root, self.environment) for _ in range(runs)]).seconds

    def copies_of_django(self, count: int) -> Path:
        root = self.scratch / f"django-{count}"
        if not root.exists():
            for copy in range(count):
                shutil.copytree(checkout(CORPORA / "django.json"), root / f"copy{copy}", ignore=shutil.ignore_patterns(".git"))
            (root / "copy0/only_here.py").write_text("def only_in_one_copy(): ...\nonly_in_one_copy()\n")
            time.sleep(SETTLING_SECONDS)
        return root

    def symbols(self, root: Path) -> list[dict[str, str]]:
        """Every symbol, in a seeded random order."""
        export = subprocess.run([self.binary, "--root", root, "export"], env=self.environment, capture_output=True, check=True)
        symbols = [json.loads(line) for line in export.stdout.splitlines() if b'"type":"symbol"' in line]
        random.Random(1).shuffle(symbols)
        return symbols

    def cold(self) -> None:
        for name in ["django", "effect", "guava"]:
            root = checkout(CORPORA / f"{name}.json")
            ours = self.cold_index(root)
            row(f"Cold index, {name}", f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB, index {megabytes_in(self.cache):.0f} MB")
            for peer in PEERS:
                if self.node is not None:
                    theirs, size = peer.cold_index(root, self.node)
                    value = f"{theirs.seconds:.1f} s, {theirs.megabytes:.0f} MB, index {size:.0f} MB"
                    row(f"The same, {peer.package}", value, f"{theirs.seconds / ours.seconds:.1f} times crowfly's time")

    def warm(self) -> None:
        root = self.copies_of_django(1)
        symbols = self.symbols(root)[:SYMBOLS]
        ripgrep = statistics.median(self.ripgrep(root, it["name"], runs=1) for it in symbols[:40])
        with Server(self.binary, root, self.environment) as server:
            server.ask("query_symbol", symbol="only_in_one_copy")
            times = [server.ask("query_symbol", it["name"], symbol=f"{it['path']}:{it['line']}:{it['column']}") for it in symbols]
            beside_ripgrep("`query_symbol`, median", statistics.median(times), ripgrep)
            beside_ripgrep("`query_symbol`, 95th percentile", statistics.quantiles(times, n=20)[-1], ripgrep)
            for name in ["get", "name", "Model"]:
                seconds = statistics.median(server.ask("query_symbol", name, symbol=name) for _ in range(3))
                beside_ripgrep(f"`query_symbol` for `{name}`", seconds, self.ripgrep(root, name))
            beside_ripgrep("`explore_code`, median", statistics.median(server.ask("explore_code", query=it) for it in QUESTIONS), ripgrep)
            edited, times = root / "copy0/django/db/models/query.py", []
            for number in range(15):
                edited.write_text(f"{edited.read_text()}\ndef just_written_{number}(): ...\n")
                times.append(server.ask("query_symbol", "query.py", symbol=f"just_written_{number}"))
            beside_ripgrep("Edit a file, then ask", statistics.median(times), ripgrep)
        time.sleep(SETTLING_SECONDS)
        times = [self.command(root, "symbol", f"{it['path']}:{it['line']}:{it['column']}").seconds for it in symbols[:40]]
        beside_ripgrep("One-shot `crowfly symbol`, median", statistics.median(times), ripgrep)

    def scale(self) -> None:
        figures = []
        for copies in [1, 10]:
            root = self.copies_of_django(copies)
            indexing = self.cold_index(root, runs=3).seconds
            with Server(self.binary, root, self.environment) as server:
                asking = statistics.median(server.ask("query_symbol", "1 call", symbol="only_in_one_copy") for _ in range(200))
            figures.append((indexing, asking))
        (indexing, asking), (indexing_ten, asking_ten) = figures
        row("Cold index, ten copies of Django", f"{indexing_ten:.1f} s", f"{indexing_ten / indexing:.1f} times one copy's")
        row("A name in one of the ten", f"{asking_ten * 1000:.2f} ms", f"{asking * 1000:.2f} ms in one copy")
        times = []
        for _ in range(5):
            shutil.rmtree(self.cache, ignore_errors=True)
            with Server(self.binary, root, self.environment) as server:
                times.append(server.handshake_seconds)
        row("Start to handshake, ten copies, no cache", f"{statistics.median(times) * 1000:.0f} ms")

    def memory(self) -> None:
        root = self.copies_of_django(1)
        symbols, resident = self.symbols(root), []
        with Server(self.binary, root, self.environment) as server:
            for step, symbol in enumerate(symbols[:10_000], start=1):
                if step % 10 == 0:
                    with (root / symbol["path"]).open("a") as file:
                        file.write("\n")
                elif step % 25 == 1:
                    server.ask("explore_code", query=symbol["qualified_name"])
                else:
                    server.ask("graph_callers" if step % 4 == 0 else "query_symbol", symbol=f"{symbol['path']}:{symbol['line']}")
                if step % 2000 == 0:
                    resident.append(f"{server.megabytes():.0f}")
        row("Server memory after each 2,000 of 10,000 questions and edits", f"{', '.join(resident)} MB")

    def kernel(self) -> None:
        root = kernel.checkout()
        parsing = cost(kernel.bare_parse_command(), root, self.environment).seconds
        ours = self.cold_index(root, runs=1)
        value = f"{ours.seconds:.0f} s, {ours.megabytes:.0f} MB, index {megabytes_in(self.cache):.0f} MB"
        row("Cold index, Linux 6.1", value, f"{ours.seconds / parsing:.2f} of tree-sitter's {parsing:.0f} s to parse it")
        with Server(self.binary, root, self.environment) as server:
            server.ask("query_symbol", symbol="start_kernel")
            for name in ["kthread_stop", "skb_clone", "alloc_workqueue"]:
                beside_ripgrep(f"First question about `{name}`", server.ask("query_symbol", name, symbol=name), self.ripgrep(root, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("parts", nargs="*", default=["cold", "warm", "scale", "memory"])
    parser.add_argument("--peers", type=Path, metavar="FOLDER", help="a Node 22 installation, with bin/ and include/")
    args = parser.parse_args()
    print("| What | Cost | Comparison |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(args.binary, Path(scratch), args.peers)
        for part in args.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
