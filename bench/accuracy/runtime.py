#!/usr/bin/env python3
"""Score `crowfly symbol` against what a project's tests really called (oracles/*_runtime.*).

    runtime.py CROWFLY MANIFEST.json... [--methods N] [--misses N] [--open]

Samples methods that a run reached outside tests, and judges their call sites. A true site reached the
method in the run. The manifest may give three regular expressions, whose defaults suit Python:

tests      is found in the path of a test file
before     is found in the text of a judged site's line, up to its name; the default takes `x.name(...)`
special    is the whole name of a method that is not sampled

proven     of the true sites, the share listed as exact or `via` a method that this one overrides
or likely  the same, with those that are marked `likely`
found      of the true sites, the share listed at all; the rest are lost
noise      of the plain `possible` sites that ran, the share that never reached the method
wrong      exact sites that ran and reached neither the method nor an override of it
union      of the wrong sites, those that are also proven for a method that they did reach
precision  of the exact sites that ran, the share that is not wrong, or is a union
p50, p90   plain `possible` references listed for a method, whether they ran or not
likely     of the `likely` sites that ran, the share that is true (precision);
           of the true plain `possible` sites, the share marked `likely` (recall)

`all`, `source` and `tests` pool the sites, so a few common names weigh most; `mean` weighs each method alike.
A test suite shows only some receivers, so noise is an upper bound, and a wrong site needs a look.
"""

import argparse
import csv
import gzip
import json
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from corpus import checkout, environment

Site = tuple[str, int, int]
Json = dict[str, Any]

PATTERNS = {"tests": r"(^|/)(tests/|test_[^/]*$|conftest\.py$)", "before": r"\.\s*$", "special": r"__\w+__"}
SHARES = {
    "precision": ("right", "exact ran"),
    "proven": ("proven", "true"),
    "or likely": ("proven or likely", "true"),
    "found": ("found", "true"),
    "noise": ("noise", "possible ran"),
}
LIKELY_SHARES = {"likely P": ("likely true", "likely ran"), "likely R": ("likely true", "possible true")}


def place(item: Json) -> str:
    return f"{item['path']}:{item['line']}"


def tier(reference: Json) -> str:
    return "via" if reference["resolution"] == "possible" and reference.get("via") else str(reference["resolution"])


@cache
def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").split("\n")


class Corpus:
    def __init__(self, binary: str, manifest: Path, cache_folder: str, shows_open: bool) -> None:
        self.shows_open = shows_open
        self.root = checkout(manifest)
        self.command = [binary, "--root", str(self.root)]
        self.env = environment(cache_folder)
        given = PATTERNS | json.loads(manifest.read_text())
        self.tests, self.before, self.special = (re.compile(given[key]) for key in PATTERNS)
        self.symbols: dict[str, Json] = {}
        self.reached: dict[Site, list[str]] = {}
        self.names: dict[str, set[str]] = defaultdict(set)
        self.callers: dict[str, set[Site]] = defaultdict(set)
        with gzip.open(manifest.with_suffix(".tsv.gz"), "rt", encoding="utf-8") as truth:
            for row in csv.DictReader(truth, delimiter="\t", quoting=csv.QUOTE_NONE):
                self.add(row)

    def add(self, row: dict[str, str]) -> None:
        path, line, column = site = row["path"], int(row["line"]), int(row["column"])
        if not self.before.search(lines(self.root / path)[line - 1][: column - 1]):
            return
        self.reached[site] = row["targets"].split("|") if row["targets"] else []
        for target in self.reached[site]:
            self.names[target].add(row["name"])
        if row["kind"] == "method" and not self.special.fullmatch(row["name"]):
            for target in self.reached[site]:
                self.callers[target].add(site)

    def part(self, site: Site) -> str:
        return "tests" if self.tests.search(site[0]) else "source"

    def sample(self, count: int) -> list[str]:
        methods = sorted(method for method in self.callers if not self.tests.search(method.rpartition(":")[0]))
        return random.Random(0).sample(methods, min(count, len(methods)))

    def symbol(self, target: str) -> Json:
        """What `symbol` says of the definition at `path:line`, where parameters may be defined too."""
        if target not in self.symbols:
            command = [*self.command, "symbol", target, "--json", "--all"]
            done = subprocess.run(command, env=self.env, stdout=subprocess.PIPE, check=False)
            if done.returncode != 1:
                done.check_returncode()
            # A line may define several methods, as `attr_reader :a, :b` does. The sites' names tell which is meant.
            named = [s for s in json.loads(done.stdout)["symbols"] if s["kind"] != "parameter"]
            named.sort(key=lambda s: (s["name"] not in self.names[target], s["kind"] in ("field", "variable")))
            same = [s for s in named if s["name"] in self.names[target]][1:]
            references = [r for s in named[:1] + same for r in s.get("references", [])]
            self.symbols[target] = named[0] | {"references": references} if named else {}
        return self.symbols[target]

    def listed(self, target: str) -> dict[Site, Json]:
        return {(r["path"], r["line"], r["column"]): r for r in self.symbol(target).get("references", [])}

    def proves(self, target: str, site: Site) -> bool:
        reference = self.listed(target).get(site)
        return reference is not None and tier(reference) != "possible"

    def is_or_overrides(self, target: str, method: str) -> bool:
        places = {method, *map(place, self.symbol(method).get("places", []))}
        return target in places or any(place(base) in places for base in self.symbol(target).get("overrides", []))

    def judge(self, method: str, misses: list[str]) -> dict[str, Counter[str]]:
        """One method's counts, for source and for tests."""
        counts: dict[str, Counter[str]] = {"source": Counter(), "tests": Counter()}
        listed = self.listed(method)

        def miss(verdict: str, site: Site) -> None:
            reached = " ".join(self.reached[site][:3]) or "external code"
            misses.append(f"{verdict} for {method}: {':'.join(map(str, site))} reached {reached}")

        for site in sorted(self.callers[method]):
            proven = site in listed and tier(listed[site]) != "possible"
            likely = site in listed and bool(listed[site].get("likely"))
            counts[self.part(site)].update({"true": 1, "found": site in listed, "proven": proven, "proven or likely": proven or likely})
            if site not in listed:
                miss("lost", site)
            elif not (proven or likely) and self.shows_open:
                miss("open", site)
        for site, reference in listed.items():
            count, ran, true = counts[self.part(site)], site in self.reached, site in self.callers[method]
            if tier(reference) == "possible":
                count.update({"possible": 1, "possible ran": ran, "possible true": true, "noise": ran and not true})
                if reference.get("likely"):
                    count.update({"likely": 1, "likely ran": ran, "likely true": true})
            elif tier(reference) == "exact" and ran:
                wrong = not true and not any(self.is_or_overrides(target, method) for target in self.reached[site])
                union = wrong and any(self.proves(target, site) for target in self.reached[site])
                count.update({"exact ran": 1, "wrong": wrong, "union": union, "right": union or not wrong})
                if wrong and not union:
                    miss("wrong", site)
        return counts


def mean_share(counts: list[Counter[str]], some: str, whole: str) -> str:
    shares = [100 * count[some] / count[whole] for count in counts if count[whole]]
    return f"{fmean(shares):.1f}" if shares else "-"


def report(name: str, methods: list[dict[str, Counter[str]]]) -> None:
    def show(sites: str, cells: list[object]) -> None:
        print(f"{name:<22}{sites:<8}" + "".join(f"{cell!s:>10}" for cell in cells))

    both = [method["source"] + method["tests"] for method in methods]
    shown = (SHARES | LIKELY_SHARES if any(count["likely"] for count in both) else SHARES).values()
    for sites in ("all", "source", "tests"):
        counts = both if sites == "all" else [method[sites] for method in methods]
        total = sum(counts, Counter[str]())
        listed = sorted(count["possible"] for count in counts)
        wrong = f"{total['wrong']}/{total['exact ran']}"
        sizes = [total["true"], wrong, total["union"], listed[len(listed) // 2], listed[len(listed) * 9 // 10]]
        show(sites, [*sizes, *(mean_share([total], *share) for share in shown)])
    show("mean", ["", "", "", "", "", *(mean_share(both, *share) for share in shown)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument("--methods", type=int, default=150, help="sample N methods")
    parser.add_argument("--misses", type=int, default=20, help="show N sampled sites that are lost, or wrong and no union")
    parser.add_argument("--open", action="store_true", help="count true sites that are neither proven nor likely among the misses")
    args = parser.parse_args()
    titles = ["true", "wrong", "union", "p50", "p90", *SHARES, *LIKELY_SHARES]
    print(f"{'corpus':<22}{'sites':<8}" + "".join(f"{title:>10}" for title in titles))
    for manifest in args.manifests:
        misses: list[str] = []
        with tempfile.TemporaryDirectory() as cache_folder:
            corpus = Corpus(args.binary, manifest, cache_folder, args.open)
            report(manifest.stem, [corpus.judge(method, misses) for method in corpus.sample(args.methods)])
        for miss in sorted(random.Random(0).sample(misses, min(args.misses, len(misses)))):
            print(f"  {miss}")


if __name__ == "__main__":
    main()
