#!/usr/bin/env python3
"""Does `impact --tests` name the test files that really fail?

    run.py CROWFLY ROOT --python PYTHON     a Python project, tested with pytest
    run.py CROWFLY ROOT --django PYTHON     a Django project, tested with manage.py
    run.py CROWFLY ROOT --go GO             a Go module

In a copy of the git checkout ROOT, each sampled function in turn is made to fail as soon as it is called.
Only the test files that this runs are counted.
"""

import argparse
import ast
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Break:
    """A statement to put before a line, which counts from 0."""

    path: Path
    name: str
    line: int
    statement: str


def run(folder: Path, *command: str | Path, **env: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, env={**os.environ, **env}, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
    )


def python_breaks(paths: list[Path]) -> Iterator[Break]:
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                first = node.body[0]
                decorators: list[ast.expr] = getattr(first, "decorator_list", [])
                line = min([first.lineno, *(it.lineno for it in decorators)]) - 1
                if not path.read_text().splitlines()[line][: first.col_offset].strip():
                    yield Break(path, node.name, line, " " * first.col_offset + "raise SystemError('broken')")


class Pytest:
    def __init__(self, root: Path, python: Path) -> None:
        self.root, self.python = root, python
        self.files = sorted(root.glob("tests/**/test_*.py"))
        self.failing_anyway = self.failing_tests()

    def breaks(self) -> Iterator[Break]:
        return python_breaks(sorted(self.root.glob("src/**/*.py")))

    def failing_tests(self) -> set[str]:
        options = ["-q", "-rfE", "--tb=no", "--continue-on-collection-errors", "-p", "no:cacheprovider", "tests"]
        source = str(self.root / "src")
        result = run(self.root, self.python, "-B", "-m", "pytest", *options, PYTHONPATH=source)
        if result.returncode > 1:  # Not even conftest.py could be loaded.
            return {path.relative_to(self.root).as_posix() for path in self.files}
        return set(re.findall(r"(?m)^(?:FAILED|ERROR) (\S+)", result.stdout))

    def failing_files(self) -> set[str]:
        return {test.split("::")[0] for test in self.failing_tests() - self.failing_anyway}


class DjangoTest:
    def __init__(self, root: Path, python: Path) -> None:
        self.root, self.python = root, python
        self.files = sorted(root.glob("**/tests/**/test_*.py"))
        self.failing_anyway = self.failing_tests()

    def breaks(self) -> Iterator[Break]:
        paths = [path for path in self.root.glob("*/**/*.py") if not {"tests", "migrations"} & set(path.parts)]
        return python_breaks(sorted(path for path in paths if path.name != "test.py"))

    def failing_tests(self) -> set[str]:
        result = run(self.root, self.python, "-B", "manage.py", "test", "--noinput")
        if not re.search(r"(?m)^Ran \d+ tests", result.stderr):  # Not even the project could be loaded.
            return {self.module(path) + ".all" for path in self.files}
        found = re.findall(r"(?m)^(?:FAIL|ERROR): (\S+) \((\S+)\)", result.stderr)
        return {f"{name}.all" if place.startswith("unittest.loader") else place for name, place in found}

    def module(self, path: Path) -> str:
        return ".".join(path.relative_to(self.root).with_suffix("").parts)

    def failing_files(self) -> set[str]:
        tests = self.failing_tests() - self.failing_anyway
        failing = [path for path in self.files if any(test.startswith(self.module(path) + ".") for test in tests)]
        return {path.relative_to(self.root).as_posix() for path in failing}


class GoTest:
    """A panic ends a whole test binary, so the tests of each file get a process of their own."""

    def __init__(self, root: Path, go: Path) -> None:
        self.root, self.go = root, go
        self.files = sorted(root.rglob("*_test.go"))
        self.binaries = root.with_name("binaries")
        self.build()
        names = {path: re.findall(r"(?m)^func (Test\w*)\(t ", path.read_text()) for path in self.files}
        self.tests = {path: [name for name in found if self.passes(path, [name])] for path, found in names.items()}
        if self.failing_files():
            raise SystemExit("tests that pass alone fail together")

    def breaks(self) -> Iterator[Break]:
        for path in sorted(set(self.root.rglob("*.go")) - set(self.files)):
            for number, line in enumerate(path.read_text().splitlines()):
                if found := re.match(r"func (?:\(.*?\) )?(\w+).*\{$", line):
                    yield Break(path, found[1], number + 1, '\tif true { panic("broken") }')

    def binary(self, folder: Path) -> Path:
        return self.binaries / f"{folder.name}.test"

    def build(self) -> None:
        for folder in {path.parent for path in self.files}:
            result = run(folder, self.go, "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", self.binary(folder))
            if result.returncode:
                raise SystemExit(result.stderr)

    def passes(self, path: Path, names: list[str]) -> bool:
        pattern = f"-test.run=^({'|'.join(names)})$"
        return run(path.parent, self.binary(path.parent), pattern, "-test.timeout=60s").returncode == 0

    def failing_files(self) -> set[str]:
        self.build()
        failing = [path for path, names in self.tests.items() if names and not self.passes(path, names)]
        return {path.relative_to(self.root).as_posix() for path in failing}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("crowfly", type=Path)
    parser.add_argument("root", type=Path)
    runner = parser.add_mutually_exclusive_group(required=True)
    runner.add_argument("--python", type=Path, help="an interpreter that has pytest and the project's dependencies")
    runner.add_argument("--django", type=Path, help="an interpreter that has the project's dependencies")
    runner.add_argument("--go", type=Path)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a JSON file that remembers what failed, so that reruns are quick")
    options = parser.parse_args()
    kept: dict[str, list[str]] = json.loads(options.keep.read_text()) if options.keep and options.keep.exists() else {}
    failed = found = in_vain = caught = caught_first = 0
    counts: list[int] = []
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "project"
        if options.go and os.environ.get("GO111MODULE") == "off":
            # Without modules, as with Debian's packages, the copy has to come first in GOPATH.
            root = Path(scratch) / "src" / (options.root / "go.mod").read_text().split()[1]
            os.environ["GOPATH"] = os.pathsep.join([scratch, os.environ["GOPATH"]])
        subprocess.run(["git", "clone", "-q", options.root, root], check=True)
        suite: Pytest | DjangoTest | GoTest
        if options.python:
            suite = Pytest(root, options.python.absolute())
        elif options.django:
            suite = DjangoTest(root, options.django.absolute())
        else:
            suite = GoTest(root, options.go.absolute())
        for it in random.Random(options.seed).sample(list(suite.breaks()), options.count):
            label, original = f"{it.path.relative_to(root).as_posix()}:{it.line} {it.name}", it.path.read_text()
            lines = original.splitlines(keepends=True)
            it.path.write_text("".join([*lines[: it.line], it.statement + "\n", *lines[it.line :]]))
            answer = run(root, options.crowfly.absolute(), "impact", "--tests", CROWFLY_CACHE_DIR=f"{scratch}/cache")
            if answer.returncode > 1:
                raise SystemExit(answer.stderr)
            if label not in kept:
                kept[label] = sorted(suite.failing_files())
                if options.keep:
                    options.keep.write_text(json.dumps(kept, indent=1))
            it.path.write_text(original)
            ordered = [path for path in answer.stdout.splitlines() if root / path in suite.files]
            named, failing = set(ordered), set(kept[label])
            print(f"{label}: {len(failing)} fail, {len(named)} named", *sorted(failing - named), sep="\n  missed ")
            counts.append(len(named))
            failed += len(failing)
            found += len(failing & named)
            in_vain += len(named - failing)
            caught += bool(failing)
            caught_first += not failing.isdisjoint(ordered[:1])
    print(f"{found} of {failed} failing test files named ({found / max(failed, 1):.1%}); {in_vain} named in vain")
    print(f"The first file named fails for {caught_first} of the {caught} functions that some test catches")
    print(f"The median answer names {statistics.median(counts):g} of {len(suite.files)} files")
    print(f"Naming all {len(suite.files)} each time would name {len(suite.files) * options.count - failed} in vain")


if __name__ == "__main__":
    main()
