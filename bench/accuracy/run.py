#!/usr/bin/env python3
"""Score every corpus and compare the figures with those recorded in figures.json.

    run.py CROWFLY [CORPUS...] [--portable] [--reverse N] [--record]

Exits with 1 if a figure is worse than recorded, or if `symbol` misses a use that `export` reports.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from score import Corpus

DATA = Path(__file__).parent / "data"
RECORDED = Path(__file__).parent / "figures.json"
# Debian drops old versions, so only these registries can be counted on to keep a pin.
PORTABLE = ("pypi", "npm", "crates")

Figures = dict[str, float]


def manifests(names: list[str], portable: bool) -> list[Path]:
    """The chosen corpora, or all of them, by language."""
    known = {path: json.loads(path.read_text()) for path in DATA.glob("*.json")}
    if unknown := set(names) - {path.stem for path in known}:
        sys.exit(f"no corpus is called {', '.join(sorted(unknown))}; see {DATA}")
    chosen = [
        path
        for path, manifest in known.items()
        if (not names or path.stem in names) and (not portable or manifest["source"]["registry"] in PORTABLE)
    ]
    return sorted(chosen, key=lambda path: (known[path]["language"], path.stem))


def setbacks(now: Figures, recorded: Figures) -> list[str]:
    def is_worse(name: str) -> bool:
        return now[name] > recorded[name] if name == "doubt" else now[name] < recorded[name]

    return [f"{name} went from {recorded[name]} to {now[name]}" for name in recorded if is_worse(name)]


class Baseline:
    """The recorded figures, and what has fallen short of them."""

    def __init__(self, path: Path, is_recording: bool) -> None:
        self.path, self.is_recording = path, is_recording
        self.recorded: dict[str, Figures] = json.loads(path.read_text())
        self.failures: list[str] = []

    def check(self, name: str, figures: Figures) -> None:
        if self.is_recording:
            self.recorded[name] = figures
        problems = setbacks(figures, self.recorded[name]) if name in self.recorded else ["no figures are recorded"]
        self.failures += [f"{name}: {problem}" for problem in problems]

    def finish(self) -> int:
        """Saves what is being recorded, prints the failures and gives the exit code."""
        if self.is_recording:
            rows = (f"  {json.dumps(name)}: {json.dumps(self.recorded[name])}" for name in sorted(self.recorded))
            self.path.write_text("{\n" + ",\n".join(rows) + "\n}\n")
        for failure in self.failures:
            print(failure, file=sys.stderr)
        return 1 if self.failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("corpora", nargs="*")
    parser.add_argument("--portable", action="store_true", help="leave out the corpora from Debian")
    parser.add_argument("--reverse", type=int, default=200, help="ask `symbol` for N definitions")
    parser.add_argument("--record", action="store_true", help="write the figures instead of comparing them")
    args = parser.parse_args()
    baseline = Baseline(RECORDED, args.record)
    print("| Corpus | Language | Sites | Precision | Recall | Found | Doubt | Reverse |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for path in manifests(args.corpora, args.portable):
        with tempfile.TemporaryDirectory() as cache:
            corpus = Corpus(args.binary, path, cache)
            score = corpus.scores()["all"]
            reverse = corpus.reverse(args.reverse) if args.reverse else None
        figures = {name: round(value, 1) for name, value in score.figures().items()}
        manifest = json.loads(path.read_text())
        cells = [f"{path.stem} {manifest['source']['version']}", manifest["language"], f"{score.counts['judged']:,}"]
        cells += [*map(str, figures.values()), "-" if reverse is None else f"{reverse:.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)
        baseline.check(path.stem, figures)
        if reverse is not None and reverse < 100:
            baseline.failures.append(f"{path.stem}: reverse is {reverse:.2f}")
    return baseline.finish()


if __name__ == "__main__":
    sys.exit(main())
