#!/usr/bin/env python3
"""How often does `explore` name the file that a real fix changed?

    run.py CROWFLY ROOT QUESTIONS.tsv

The questions have the columns `path` and `question`. Each is asked within the default budget.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path


def files_named(binary: Path, root: Path, cache: str, question: str) -> list[str]:
    command: list[str | Path] = [binary, "--root", root, "explore", "--json", "--", question]
    result = subprocess.run(command, env={**os.environ, "CROWFLY_CACHE_DIR": cache}, stdout=subprocess.PIPE, check=False)
    if result.returncode > 1:
        raise SystemExit(f"crowfly failed on {question!r}")
    return list(dict.fromkeys(symbol["path"] for symbol in json.loads(result.stdout)["symbols"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("crowfly", "root", "questions"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--misses", action="store_true", help="list the questions whose file is not among five")
    options = parser.parse_args()
    with options.questions.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    first = among_five = 0
    with tempfile.TemporaryDirectory() as cache:
        for row in rows:
            files = files_named(options.crowfly, options.root, cache, row["question"])
            first += row["path"] in files[:1]
            among_five += row["path"] in files[:5]
            if options.misses and row["path"] not in files[:5]:
                print(f"{row['question']}\n  wanted {row['path']}, got {', '.join(files[:5])}")
    print(f"{len(rows)} questions: first {first / len(rows):.1%}, among five {among_five / len(rows):.1%}")


if __name__ == "__main__":
    main()
