#!/usr/bin/env python3
"""Does `impact` list the lines that a compiler rejects after one declaration has changed?

    compilers.py CROWFLY CORPORA [NAME...] [--verbose]

CORPORA holds the git checkouts that changes.tsv names. In a copy of each, one change at a time is made. The lines on
which the compiler then reports a new error are compared with the lines that `impact` shows. javac, gcc, g++, go, cargo
and tsc come from the PATH.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ERROR = r"^(?:\./)?(\S+?):(\d+):(?:\d+:)? error: (.*)"

# What is said of a class because one of its methods does not match, which has an error of its own.
REPEATS = re.compile(r"is not abstract and does not override|new-expression of abstract class|to be of abstract type")


@dataclass(frozen=True)
class Compiler:
    command: str
    # The files that the command compiles.
    files: str
    error: str = ERROR


COMPILERS = {
    "gson": Compiler(
        "javac -Xmaxerrs 9999 -nowarn -proc:none -d ../classes"
        " $(find gson/src/main/java gson/src/main/java-templates -name '*.java' ! -name module-info.java)",
        r"gson/src/main/",
    ),
    "lua": Compiler(
        "gcc -fsyntax-only -ftrack-macro-expansion=0 -Werror=incompatible-pointer-types -Werror=int-conversion src/*.c",
        r"src/",
    ),
    "leveldb": Compiler(
        "g++ -fsyntax-only -std=c++11 -DLEVELDB_PLATFORM_POSIX -I. -Iinclude $(ls table/*.cc | grep -v _test)",
        r"table/(?!.*_test).*\.cc",
    ),
    # For Windows it needs nothing but the standard library.
    "bbolt": Compiler(
        "GO111MODULE=off GOOS=windows go build -gcflags=-e .", r"(?!.*_test|bolt_|mlock_)[^/]*$", r"^\./(\S+?):(\d+):\d+: (.*)"
    ),
    "ignore": Compiler(
        "cargo check --quiet --message-format short", r"src/", r"^(src/\S+?):(\d+):\d+: error\S* (.*)"
    ),
    "rxjs": Compiler(
        "tsc --noEmit --strict --skipLibCheck --target es2018 --lib esnext,dom --moduleResolution node src/index.ts",
        r"src/internal/(?!ajax|testing|observable/dom/(Web|web|fetch))",
        r"^(\S+?)\((\d+),\d+\): error (.*)",
    ),
}


def errors(root: Path, compiler: Compiler) -> dict[tuple[str, int], str]:
    done = subprocess.run(compiler.command, shell=True, cwd=root, capture_output=True, text=True, check=False)
    found = re.findall(compiler.error, done.stdout + done.stderr, re.MULTILINE)
    return {
        (path, without_annotations(root / path, int(line))): message
        for path, line, message in found
        if not REPEATS.search(message)
    }


def without_annotations(path: Path, line: int) -> int:
    """javac puts the error of an override on its annotation, which may have a line of its own."""
    text = path.read_text().splitlines()
    while re.fullmatch(r"\s*@\w+(\(.*\))?\s*(//.*)?", text[line - 1]):
        line += 1
    return line


def lines(place: dict[str, Any]) -> set[tuple[str, int]]:
    return {(place["path"], it["line"]) for it in place.get("source", [place])}


def compare(
    crowfly: Path, root: Path, compiler: Compiler, known: dict[tuple[str, int], str], is_verbose: bool
) -> Counter[str]:
    rejected = {place: message for place, message in errors(root, compiler).items() if place not in known}
    command = [str(crowfly), "--root", str(root), "impact", "--json", "--all"]
    answer = json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)
    compiled = {
        key: [it for it in answer[key] if re.match(compiler.files, it["path"])] for key in ("to_edit", "cannot_tell")
    }
    to_edit, unsure = (set().union(*map(lines, answer[key])) for key in ("to_edit", "cannot_tell"))
    missed = sorted(rejected.keys() - to_edit - unsure)
    accepted = [it for it in compiled["to_edit"] if not lines(it) & rejected.keys()]
    if is_verbose:
        for path, line in missed:
            text = (root / path).read_text().splitlines()[line - 1].strip()
            print(f"    not listed {path}:{line}: {text[:90]}  <- {rejected[path, line][:80]}")
        for it in accepted:
            print(f"    accepted {it['path']}:{it['line']} {it['reason']}: {it['source'][0]['text'].strip()[:90]}")
    return Counter(
        errors=len(rejected),
        as_to_edit=len(rejected.keys() & to_edit),
        as_cannot_tell=len(rejected.keys() & unsure - to_edit),
        not_listed=len(missed),
        to_edit_accepted=len(accepted),
        cannot_tell_accepted=sum(not lines(it) & rejected.keys() for it in compiled["cannot_tell"]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("crowfly", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", default=list(COMPILERS))
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_intermixed_args()
    with Path(__file__).with_name("changes.tsv").open() as table:
        changes = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as folder:
            root, compiler, total = Path(folder) / name, COMPILERS[name], Counter[str]()
            shutil.copytree(arguments.corpora / name, root, symlinks=True)
            known = errors(root, compiler)
            for change in (it for it in changes if it["corpus"] == name):
                path = root / change["path"]
                text = path.read_text()
                if change["old"] not in text:
                    raise SystemExit(f"{change['path']} lacks {change['old']}")
                path.write_text(text.replace(change["old"], change["new"], 1))
                print(f"  {change['new']}", flush=True)
                counts = compare(arguments.crowfly.resolve(), root, compiler, known, arguments.verbose)
                print(f"    {dict(counts)}", flush=True)
                total.update(counts, changes=1)
                path.write_text(text)
            print(name, dict(total), flush=True)


if __name__ == "__main__":
    main()
