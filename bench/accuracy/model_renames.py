#!/usr/bin/env python3
"""Rename sampled model fields of a Django project, one at a time, and run the project's own tests.

    model_renames.py CROWFLY CHECKOUT PYTHON [--count N] [--seed N] [FIELD...]

CHECKOUT is a git repository with `manage.py` at its top, and PYTHON an interpreter that has its requirements. Each
field is renamed in a fresh clone, `makemigrations` is told that it is a rename, and nothing is edited by hand. A
clone whose tests fail is kept, with the rename's answer in `rename.json`, to see whether `left` lists the cause.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Django itself says what the fields are, so that the sample does not depend on crowfly.
LIST_FIELDS = """
import inspect, os
from django.apps import apps
for model in apps.get_models():
    path = os.path.relpath(inspect.getsourcefile(model))
    for field in [*model._meta.local_fields, *model._meta.local_many_to_many]:
        if not path.startswith("..") and not field.primary_key:
            print(f"field {path}:{model.__name__}.{field.name}")
"""


def run(command: list[str], folder: Path, answers: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, input=answers, capture_output=True, text=True, check=False)


def fields(checkout: Path, python: str) -> list[str]:
    listed = run([python, "manage.py", "shell", "-c", LIST_FIELDS], checkout)
    if listed.returncode != 0:
        sys.exit(f"Django could not list its models:\n{listed.stderr}")
    return sorted(line.split()[1] for line in listed.stdout.splitlines() if line.startswith("field "))


def attempt(binary: str, clone: Path, python: str, field: str) -> tuple[bool, str]:
    """Whether the tests pass after the rename, and a row that says what happened."""
    new = "new_" + field.rsplit(".", 1)[1]
    renamed = run([binary, "rename", field, new, "--write", "--json", "--all"], clone)
    if renamed.returncode != 0:
        return False, f"| | | refused: {renamed.stderr.strip()} |"
    (clone / "rename.json").write_text(renamed.stdout, encoding="utf-8")
    answer = json.loads(renamed.stdout)
    unproven = sum(place["kind"] == "unproven" for place in answer["left"])
    steps = [run([python, "manage.py", "makemigrations"], clone, "y\n"), run([python, "manage.py", "test"], clone)]
    failed = next((step for step in steps if step.returncode != 0), None)
    outcome = "pass" if failed is None else f"{failed.args[2]} fails"
    return failed is None, f"| {answer['totals']['edits']} | {unproven} | {outcome} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("python")
    parser.add_argument("fields", nargs="*", help="PATH:Model.field; by default a sample")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    sample = args.fields or random.Random(args.seed).sample(fields(args.checkout, args.python), args.count)
    print("| Field | Edits | Unproven | Tests |\n|---|--:|--:|---|")
    passed = 0
    for field in sample:
        clone = Path(tempfile.mkdtemp(prefix="model-rename-"))
        subprocess.run(["git", "clone", "--quiet", str(args.checkout), str(clone)], check=True)
        passes, row = attempt(args.binary, clone, args.python, field)
        print(f"| {field.rsplit(':', 1)[1]} {row}{'' if passes else f' {clone}'}", flush=True)
        passed += passes
        if passes:
            shutil.rmtree(clone)
    print(f"\n{passed} of {len(sample)} pass with no edit by hand.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
