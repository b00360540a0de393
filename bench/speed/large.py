#!/usr/bin/env python3
"""Measure the largest trees, beside an earlier build and ripgrep. Linux only.

    large.py CROWFLY EARLIER_CROWFLY [PART...] [--spring CLONE]

The parts are copies, kernel, spring and together. The last two need a clone of Spring Framework with its history.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

# First, as it puts the corpora's module on the path.
from run import SETTLING_SECONDS, Benchmark  # isort: skip

import kernel
from measuring import Server, median, megabytes_in

SPRING_COMMIT = "91eb42645e26a7ef9382b4a655bcefe5c8682fee"
ASSERT = "spring-core/src/main/java/org/springframework/util/Assert.java"
EDITED_FILES = 500
OLD_BASE = "HEAD~1000"


class Comparison:
    def __init__(self, builds: list[Benchmark], clone: Path | None) -> None:
        self.builds, self.clone = builds, clone

    def row(self, what: str, measure: Callable[[Benchmark], str], comparison: str = "") -> None:
        print(f"| {what} | {' | '.join(measure(it) for it in self.builds)} | {comparison} |", flush=True)

    def command(self, what: str, root: Path, *arguments: str, runs: int = 3, ripgrep: float | None = None) -> None:
        """The builds take turns, after one run that is not counted."""
        rounds = [[it.command(root, *arguments) for it in self.builds] for _ in range(runs + 1)][1:]
        ours, earlier = (median(list(it)) for it in zip(*rounds, strict=True))
        comparison = f"{earlier.seconds / ours.seconds:.1f} times as fast"
        if ripgrep is not None:
            comparison += f", {ours.seconds / ripgrep:.2f} of rg's {ripgrep:.2f} s"
        cells = (f"{it.seconds:.2f} s, {it.megabytes:.0f} MB" for it in (ours, earlier))
        print(f"| {what} | {' | '.join(cells)} | {comparison} |", flush=True)

    def open(self, title: str, root: Path, rare_name: str) -> None:
        def index(build: Benchmark) -> str:
            cost = build.cold_index(root, runs=1)
            return f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB, index {megabytes_in(build.cache):.0f} MB"

        self.row(f"Cold index, {title}", index)
        # Or the system would still be writing the indexes out.
        os.sync()
        ripgrep = self.builds[0].ripgrep(root, rare_name, runs=7)
        self.command(f"`crowfly symbol {rare_name}`", root, "symbol", rare_name, runs=7, ripgrep=ripgrep)
        self.row("The hook, after a search for it", lambda it: hook(it, root, rare_name))

    def copies(self) -> None:
        self.open("ten copies of Django", self.builds[0].copies_of_django(10), "only_in_one_copy")

    def kernel(self) -> None:
        root = kernel.checkout()

        def serve(build: Benchmark) -> str:
            with Server(build.binary, root, build.environment) as server:
                server.ask("query_symbol", symbol="start_kernel")
                seconds = server.ask("query_symbol", "msleep", symbol="msleep")
                return f"{seconds:.1f} s, {server.megabytes('VmHWM'):.0f} MB"

        self.open("Linux 6.1", root, "start_kernel")
        self.row("A server, asked about `msleep`", serve)

    @cached_property
    def tree(self) -> Path:
        if self.clone is None:
            raise SystemExit("This part needs --spring, with a clone of Spring Framework.")
        root: Path = self.builds[0].scratch / "spring"
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", self.clone, root], check=True)
        check_out(root)
        return root

    def spring(self) -> None:
        root = self.tree
        self.command("`unused` on Spring", root, "unused")
        self.command("`export`", root, "export", "--output", os.devnull)
        self.command(f"`impact --base {OLD_BASE}`", root, "impact", "--base", OLD_BASE)
        edit([root / ASSERT], r"(?<=void notNull\(@Nullable Object object, String message\) \{)", 1)
        self.command("`impact`, one line of `Assert.notNull`", root, "impact")
        check_out(root)
        edit(sorted(root.glob("*/src/main/**/*.java"))[::6], r"(?<=\t)(?=return )", EDITED_FILES)
        self.command(f"`impact`, one line in each of {EDITED_FILES} files", root, "impact")
        check_out(root)

    def together(self) -> None:
        self.row("A quick question, alone and beside a slow one", lambda it: beside_slow(it, self.tree))
        self.row("Work after a cancellation, median and longest", lambda it: after_cancelling(it, self.tree))


def check_out(root: Path) -> None:
    subprocess.run(["git", "checkout", "-q", "--force", "--detach", SPRING_COMMIT], cwd=root, check=True)
    time.sleep(SETTLING_SECONDS)


def edit(paths: list[Path], place: str, count: int) -> None:
    """Adds a statement to so many files, at the first match in each."""
    matching = [it for it in paths if re.search(place, it.read_text())][:count]
    if len(matching) < count:
        raise RuntimeError(f"Only {len(matching)} files match {place}")
    for path in matching:
        path.write_text(re.sub(place, "assert true; ", path.read_text(), count=1))
    time.sleep(SETTLING_SECONDS)


def hook(build: Benchmark, root: Path, name: str) -> str:
    times = []
    for session in range(5):
        event = {"hook_event_name": "PostToolUse", "session_id": f"{name}{session}", "cwd": str(root), "tool_name": "Grep", "tool_input": {"pattern": name}}
        started = time.perf_counter()
        reply = subprocess.run([build.binary, "--root", root, "hook"], input=json.dumps(event), env=build.environment, capture_output=True, text=True, check=True)
        if name in reply.stdout:
            times.append(time.perf_counter() - started)
    return f"{len(times)} of 5 answer" + (f", {statistics.median(times):.2f} s" if times else "")


def ask_quick(server: Server) -> float:
    return server.ask("query_symbol", "StopWatch", symbol="StopWatch.getTaskCount")


def beside_slow(build: Benchmark, root: Path) -> str:
    with Server(build.binary, root, build.environment) as server:
        alone = []
        for _ in range(40):
            alone.append(ask_quick(server))
            time.sleep(0.05)
        slow, beside = server.start("change_impact", base=OLD_BASE), []
        while not server.has_answered(slow):
            time.sleep(0.05)
            beside.append(ask_quick(server))
    return f"{statistics.median(alone) * 1000:.1f} ms, {statistics.median(beside) * 1000:.1f} ms"


def after_cancelling(build: Benchmark, root: Path) -> str:
    times = []
    with Server(build.binary, root, build.environment) as server:
        ask_quick(server)
        for delay in [0.5, 1, 2, 3, 4]:
            slow = server.start("change_impact", base=OLD_BASE)
            time.sleep(delay)
            server.send({"method": "notifications/cancelled", "params": {"requestId": slow}})
            times.append(server.seconds_until_idle())
    return f"{statistics.median(times) * 1000:.0f} ms, {max(times) * 1000:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binaries", nargs=2, type=os.path.abspath)
    parser.add_argument("parts", nargs="*", default=["copies", "kernel", "spring", "together"])
    parser.add_argument("--spring", type=Path, metavar="CLONE")
    args = parser.parse_args()
    print("| What | This build | The earlier one | Comparison |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        builds = [Benchmark(it, Path(tempfile.mkdtemp(dir=scratch)), None) for it in args.binaries]
        comparison = Comparison(builds, args.spring)
        for part in args.parts:
            getattr(comparison, part)()


if __name__ == "__main__":
    main()
