#!/usr/bin/env python3
"""How many of the functions that answer a question are among the first eight that `explore` names?

    flows.py CROWFLY ROOT QUESTIONS.tsv

The questions have the columns `question` and `symbols`, which joins `path:name` or `path:Class.name` with `|`.
Those in this folder are model-labelled, and are named after their application.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path

FIRST = 8


def labels_named(binary: Path, root: Path, cache: str, question: str) -> set[str]:
    command: list[str | Path] = [binary, "--root", root, "explore", "--json", "--", question]
    result = subprocess.run(command, env={**os.environ, "CROWFLY_CACHE_DIR": cache}, stdout=subprocess.PIPE, check=False)
    symbols = json.loads(result.stdout)["symbols"][:FIRST]
    return {f"{it['path']}:{name}" for it in symbols for name in (it["name"], ".".join(it["qualified_name"].split(".")[-2:]))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("binary", "root", "questions"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    with arguments.questions.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    wanted = found = 0
    with tempfile.TemporaryDirectory() as cache:
        for row in rows:
            labels = set(row["symbols"].split("|"))
            wanted += len(labels)
            found += len(labels & labels_named(arguments.binary, arguments.root, cache, row["question"]))
    print(f"{len(rows)} questions: {found} of {wanted} functions among the first {FIRST} ({found / wanted:.1%})")


if __name__ == "__main__":
    main()
