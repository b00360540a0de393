#!/usr/bin/env python3
"""Measure what finding every use costs with one default `symbol` call, beside `rg -nw`.

    context.py CROWFLY [CORPUS...] [--portable] [--sample N]

Samples fields and methods with 5 to 40 true uses, whose name ripgrep finds on at least three times
as many lines. An answer is complete if its text lists the line of every true use.
"""

import argparse
import csv
import gzip
import random
import re
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corpus import checkout, environment
from run import manifests

Line = tuple[str, int]


class Cost(NamedTuple):
    missing: set[Line]
    answer_bytes: int
    grep_bytes: int


def true_uses(manifest: Path) -> dict[tuple[str, str], list[Line]]:
    """The uses of each field and method, by its name and its first place."""
    uses: dict[tuple[str, str], list[Line]] = defaultdict(list)
    with gzip.open(manifest.with_suffix(".tsv.gz"), "rt", encoding="utf-8") as truth:
        for row in csv.DictReader(truth, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["scope"] == "corpus" and row["kind"] in ("field", "method"):
                uses[row["name"], row["targets"].split("|")[0]].append((row["path"], int(row["line"])))
    return uses


def listed_lines(answer: str, root: Path) -> set[Line]:
    """The lines that an answer names: `  12 read …` under a file's path, or `path:12,14`."""
    lines: set[Line] = set()
    path = ""
    for text in answer.splitlines():
        if numbers := re.match(r"  (\d+(?:,\d+)*)\b", text):
            lines.update((path, int(number)) for number in numbers[1].split(","))
        elif " " not in text and len(text) < 256 and (root / text).is_file():
            path = text
        else:
            for file, several in re.findall(r"(\S+):(\d+(?:,\d+)*)", text):
                lines.update((file, int(number)) for number in several.split(","))
    return lines


def costs(binary: str, manifest: Path, cache: str) -> Iterator[tuple[str, Cost]]:
    root = checkout(manifest)
    symbols = sorted(true_uses(manifest).items())
    random.Random(0).shuffle(symbols)
    for (name, place), uses in symbols:
        if not 5 <= len(uses) <= 40:
            continue
        search = ["rg", "-nwF", "--", name]
        hits = subprocess.run(search, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
        if hits.count(b"\n") >= 3 * len(uses):
            command = [binary, "--root", str(root), "symbol", place]
            variables = environment(cache)
            answer = subprocess.run(command, env=variables, capture_output=True, check=False).stdout
            yield place, Cost(set(uses) - listed_lines(answer.decode(), root), len(answer), len(hits))


def row(name: str, sample: list[Cost]) -> str:
    complete = 100 * sum(not cost.missing for cost in sample) / len(sample)
    answer = statistics.median(cost.answer_bytes for cost in sample)
    grep = statistics.median(cost.grep_bytes for cost in sample)
    ratio = statistics.median(cost.answer_bytes / cost.grep_bytes for cost in sample)
    return f"| {name} | {len(sample)} | {complete:.1f} | {answer:,.0f} | {grep:,.0f} | {ratio:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("corpora", nargs="*")
    parser.add_argument("--portable", action="store_true", help="leave out the corpora from Debian")
    parser.add_argument("--sample", type=int, default=30, help="symbols for each corpus")
    parser.add_argument("--misses", action="store_true", help="show the incomplete answers")
    args = parser.parse_args()
    print("| Corpus | Symbols | Complete, % | Answer, median bytes | `rg -nw`, median bytes | Median ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    everything: list[Cost] = []
    for manifest in manifests(args.corpora, args.portable):
        with tempfile.TemporaryDirectory() as cache:
            sample = [item for _, item in zip(range(args.sample), costs(args.binary, manifest, cache), strict=False)]
        everything += [cost for _, cost in sample]
        if sample:
            print(row(manifest.stem, [cost for _, cost in sample]), flush=True)
        for place, cost in sample:
            if args.misses and cost.missing:
                print(f"  {place} lacks {len(cost.missing)}, such as {min(cost.missing)}")
    print(row("all", everything))


if __name__ == "__main__":
    main()
