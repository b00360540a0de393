#!/usr/bin/env python3
"""Measure what installed dependencies add to indexing and answering. Linux only.

    dependencies.py CROWFLY [APPLICATION...]

The applications are those of bench/accuracy. The questions are about 60 of each one's fields and methods, sampled from
its truth. Each cell has the cost with nothing installed, and then with the dependencies.

First question   of a new server with only the project's own files in its cache: the slowest of ten, and the median
Later            of a server that has answered all 60 once: the median of a second round
Command          a one-shot `crowfly symbol`, after the same: the median
Memory           of that server after both rounds
"""

import argparse
import csv
import gzip
import os
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parent.parent / "accuracy"))

from corpus import checkout, environment
from measuring import Server, cost, median

APPLICATIONS = Path(__file__).parent.parent / "accuracy" / "applications"


class Costs(NamedTuple):
    cold_index: float
    slowest_first: float
    median_first: float
    later: float
    command: float
    megabytes: float


def members(manifest: Path) -> list[str]:
    with gzip.open(manifest.with_suffix(".tsv.gz"), "rt", encoding="utf-8") as truth:
        rows = csv.DictReader(truth, delimiter="\t", quoting=csv.QUOTE_NONE)
        places = {row["targets"].split("|")[0] for row in rows if row["scope"] == "corpus" and row["kind"] in ("field", "method")}
    return random.Random(0).sample(sorted(places), min(60, len(places)))


def measure(binary: str, manifest: Path, cache: Path, installed: bool) -> Costs:
    root, variables, symbols = checkout(manifest, installed), environment(str(cache), installed), members(manifest)
    command, cold, first = [binary, "--root", str(root)], [], []
    for symbol in symbols[:10]:
        shutil.rmtree(cache, ignore_errors=True)
        cold.append(cost([*command, "index"], root, variables))
        with Server(binary, root, variables) as server:
            first.append(server.ask("query_symbol", symbol=symbol))
    with Server(binary, root, variables) as server:
        later = [server.ask("query_symbol", symbol=symbol) for symbol in symbols * 2][len(symbols) :]
        megabytes = server.megabytes()
    commands = median([cost([*command, "symbol", symbol], root, variables) for symbol in symbols])
    return Costs(median(cold).seconds, max(first), statistics.median(first), statistics.median(later), commands.seconds, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("applications", nargs="*", default=sorted(path.stem for path in APPLICATIONS.glob("*.json")))
    args = parser.parse_args()
    print("| Application | Cold index, ms | First question, slowest, ms | The same, median | Later, ms | Command, ms | Memory, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in args.applications:
        with tempfile.TemporaryDirectory() as scratch:
            bare, installed = (measure(args.binary, APPLICATIONS / f"{name}.json", Path(scratch, "cache"), it) for it in (False, True))
        formats = [(1000, 0), (1000, 0), (1000, 0), (1000, 1), (1000, 0), (1, 0)]
        cells = [f"{a * scale:.{digits}f} → {b * scale:.{digits}f}" for a, b, (scale, digits) in zip(bare, installed, formats, strict=True)]
        print(f"| {' | '.join([name, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
