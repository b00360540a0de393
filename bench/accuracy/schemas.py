#!/usr/bin/env python3
"""Score the reads of members that zod and Prisma declare, against the rows of `oracles/schemas.mjs`.

    schemas.py CROWFLY ROOT TRUTH.tsv [--misses]

ROOT is a checkout of the commit that the oracle read. Nothing need be installed in it.

exact      of the reads of a schema's members, the share answered `exact` and right
precision  of the reads that are a schema's or were taken for one, and answered `exact`, the share that is right
"""

import argparse
import csv
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from score import NO_ANSWER, Answer, Site

KINDS = ("zod", "prisma")


def answers(binary: str, root: str) -> dict[Site, list[Answer]]:
    """A shorthand has two references at one site."""
    exported = subprocess.run([binary, "--root", root, "export"], stdout=subprocess.PIPE, check=True).stdout
    found: dict[Site, list[Answer]] = defaultdict(list)
    for item in map(json.loads, exported.splitlines()):
        if item["type"] == "reference":
            targets = [f"{target['path']}:{target['line']}" for target in item["targets"]]
            found[item["path"], item["line"], item["column"]].append(Answer(item["resolution"], targets))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("root")
    parser.add_argument("truth", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the reads that are not exact and right")
    options = parser.parse_args()
    with options.truth.open(encoding="utf-8") as truth:
        rows = list(csv.DictReader(truth, delimiter="\t", quoting=csv.QUOTE_NONE))
    declared = {target for row in rows if row["kind"] in KINDS for target in row["targets"].split("|")}
    found = answers(options.binary, options.root)
    counts: Counter[str] = Counter()
    for row in rows:
        answer = found.get((row["path"], int(row["line"]), int(row["column"])), [NO_ANSWER])[0]
        is_exact = answer.resolution in ("exact", "local") and bool(answer.targets)
        is_right = is_exact and any(target in row["targets"].split("|") for target in answer.targets)
        is_claimed = is_exact and any(target in declared or ".prisma:" in target for target in answer.targets)
        if row["kind"] not in KINDS and (is_right or not is_claimed):
            continue
        counts.update({row["kind"]: 1, f"right {row['kind']}": is_right, "right": is_right, "exact": is_exact})
        counts["ruled out"] += answer.resolution == "external"
        if options.misses and not is_right:
            got = f"{answer.resolution} {' '.join(answer.targets[:2]) if is_exact else ''}"
            print(f"{row['path']}:{row['line']}:{row['column']} {row['name']}: want {row['targets']}, got {got}")
    for kind in KINDS:
        right = counts[f"right {kind}"]
        print(f"{kind}: {right} of {counts[kind]} exact ({100 * right / max(counts[kind], 1):.1f}%)")
    print(f"precision: {counts['right']} of {counts['exact']} ({100 * counts['right'] / max(counts['exact'], 1):.1f}%)")
    print(f"taken for a library's: {counts['ruled out']}")


if __name__ == "__main__":
    main()
