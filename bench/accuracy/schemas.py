#!/usr/bin/env python3
"""Score the uses of members that zod, Prisma and Drizzle declare, against the rows of `oracles/schemas.mjs`.

    schemas.py CROWFLY ROOT TRUTH.tsv [--misses]

ROOT is a checkout of the commit that the oracle read. Nothing need be installed in it.
Reads, and the keys of literals, are scored apart.

exact      of the uses of a schema's members, the share that is proven and has one of the compiler's targets
precision  of the proven answers for such a use, or with such a target, the share that has one of the compiler's
surplus    the right answers that also have a target which the compiler has not, as when a union is not narrowed
ruled out  the uses of a schema's members that are taken for a library's, or for no use at all
"""

import argparse
import csv
import json
import subprocess
from collections import Counter
from pathlib import Path

from score import NO_ANSWER, Answer, Row, Site

KINDS = ("zod", "prisma", "drizzle")


def exported(binary: str, root: str) -> dict[Site, Answer]:
    with subprocess.Popen([binary, "--root", root, "export"], stdout=subprocess.PIPE) as export:
        found = {
            (item["path"], item["line"], item["column"]): Answer(item["resolution"], [f"{t['path']}:{t['line']}" for t in item["targets"]])
            for item in map(json.loads, export.stdout or [])
            if item["type"] == "reference"
        }
    if export.returncode:
        raise subprocess.CalledProcessError(export.returncode, export.args)
    return found


def report(role: str, rows: list[Row], answers: dict[Site, Answer], lists_misses: bool) -> None:
    declared = {target for row in rows if row["kind"] in KINDS for target in row["targets"].split("|")}
    counts: Counter[str] = Counter()
    for row in rows:
        answer = answers.get((row["path"], int(row["line"]), int(row["column"])), NO_ANSWER)
        proven = set(answer.targets if answer.resolution in ("exact", "local") else [])
        truth = set(row["targets"].split("|"))
        is_right = bool(proven & truth)
        if row["kind"] not in KINDS and (is_right or not any(it in declared or ".prisma:" in it for it in proven)):
            continue
        counts.update({row["kind"]: 1, f"right {row['kind']}": is_right, "right": is_right, "proven": bool(proven)})
        counts["surplus"] += is_right and role == "read" and bool(proven - truth)
        counts["ruled out"] += not proven and answer.resolution != "possible"
        if lists_misses and not is_right:
            place = f"{row['path']}:{row['line']}:{row['column']} {row['name']}"
            print(f"{place}: want {row['targets']}, got {role} {answer.resolution} {' '.join(sorted(proven)[:2])}")

    def share(part: str, whole: str) -> str:
        return f"{counts[part]} of {counts[whole]} ({100 * counts[part] / max(counts[whole], 1):.1f}%)"

    exact = ", ".join(f"{kind} {share(f'right {kind}', kind)}" for kind in KINDS if counts[kind])
    print(f"{role}s: exact {exact}; precision {share('right', 'proven')}; ", end="")
    print(f"surplus {counts['surplus']}; ruled out {counts['ruled out']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("root")
    parser.add_argument("truth", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the uses that are not exact and right")
    options = parser.parse_args()
    with options.truth.open(encoding="utf-8") as truth:
        rows = list(csv.DictReader(truth, delimiter="\t", quoting=csv.QUOTE_NONE))
    answers = exported(options.binary, options.root)
    for role in ("read", "key"):
        report(role, [row for row in rows if row["role"] == role], answers, options.misses)


if __name__ == "__main__":
    main()
