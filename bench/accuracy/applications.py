#!/usr/bin/env python3
"""Score applications, which lean on libraries, without their dependencies and with them installed.

    applications.py CROWFLY [APPLICATION...] [--misses N] [--record]

The figures are score.py's, for fields and methods and the other uses of their names. `Ruled out` counts the
project's references that crowfly calls `external` or `local`. Each manifest's `install` command is run once, in a
second copy. Exits with 1 if a figure with dependencies is worse than recorded.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from run import Baseline
from score import Corpus, Score

DATA = Path(__file__).parent / "applications"
RECORDED = Path(__file__).parent / "application_figures.json"


def members(binary: str, manifest: Path, installed: bool) -> Score:
    with tempfile.TemporaryDirectory() as cache:
        return Corpus(binary, manifest, cache, installed).score_of_kinds(("field", "method"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("applications", nargs="*", default=sorted(path.stem for path in DATA.glob("*.json")))
    parser.add_argument("--misses", type=int, default=0, help="show N sampled wrong answers")
    parser.add_argument("--record", action="store_true", help="write the figures instead of comparing them")
    args = parser.parse_args()
    baseline = Baseline(RECORDED, args.record)
    print("| Application | Language | Sites | Recall, nothing installed | Recall | Precision | Found | Doubt | Ruled out |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in args.applications:
        path = DATA / f"{name}.json"
        if not path.exists():
            sys.exit(f"no application is called {name}; see {DATA}")
        manifest = json.loads(path.read_text())
        bare, score = members(args.binary, path, installed=False), members(args.binary, path, installed=True)
        figures = {key: round(value, 1) for key, value in score.figures().items()}
        shares = [round(bare.figures()["recall"], 1), *(figures[key] for key in ("recall", "precision", "found", "doubt"))]
        cells = [f"{name} {manifest['source']['version']}", manifest["language"], f"{score.counts['judged']:,}"]
        print(f"| {' | '.join([*cells, *map(str, shares), str(score.counts['ruled out'])])} |", flush=True)
        for miss in sorted(random.Random(0).sample(score.misses, min(args.misses, len(score.misses)))):
            print(f"  {miss}")
        baseline.check(name, figures)
    return baseline.finish()


if __name__ == "__main__":
    sys.exit(main())
