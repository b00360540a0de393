#!/usr/bin/env python3
"""Measure the time and peak memory of `crowfly stats` on made-up transcripts, and check its count.

    run.py CROWFLY [MEGABYTES]

Each shape is written to a temporary folder in turn. Linux only.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MAX_MEGABYTES = 256
# The bytes of a tool result, and the calls of a conversation.
SHAPES = {"usual": (4000, 200), "one conversation of tiny calls": (10, 10**9), "short conversations": (4000, 20)}


def write(folder: Path, size: int, result_bytes: int, calls_each: int) -> int:
    """Returns the number of calls."""
    call = {"type": "tool_use", "id": "toolu_NUMBER", "name": "Bash", "input": {"command": "grep -rn name_NUMBER src | head"}}
    result = {"type": "tool_result", "tool_use_id": "toolu_NUMBER", "content": "x" * result_bytes}
    usage = {"input_tokens": 100, "output_tokens": 7}
    messages = {"assistant": {"id": "msg_NUMBER", "content": [call], "usage": usage}, "user": {"content": [result]}}
    common = {"cwd": "/project", "timestamp": "2026-01-01T10:00:00.000Z"}
    pair = "".join(json.dumps({"type": role, **common, "message": it}) + "\n" for role, it in messages.items())
    calls = size // len(pair)
    for first in range(0, calls, calls_each):
        with (folder / f"{first}.jsonl").open("w") as file:
            file.writelines(pair.replace("NUMBER", f"{number:06x}") for number in range(first, min(calls, first + calls_each)))
    return calls


def measure(binary: str, folder: str, label: str, calls: int) -> bool:
    started = time.monotonic()
    with subprocess.Popen([binary, "stats", "--json", folder], env={"HOME": folder}, stdout=subprocess.PIPE) as process:
        assert process.stdout
        # The total comes first. Keeping the rest would add to the next child's peak, which begins as a copy of us.
        start = process.stdout.read(40).decode()
        while process.stdout.read(1 << 16):
            pass
        megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    is_good = start.startswith(f'{{"tool_calls":{calls},') and megabytes <= MAX_MEGABYTES
    print(f"{label}: {calls:,} calls, {time.monotonic() - started:.1f} s, {megabytes:.0f} MB{'' if is_good else ', FAILED'}", flush=True)
    return is_good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("megabytes", type=int, nargs="?", default=1000)
    args = parser.parse_args()
    size, outcomes = args.megabytes * 10**6, []
    for label, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(measure(args.binary, folder, label, write(Path(folder), size, *shape)))
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "line.jsonl").open("wb") as file:
            file.truncate(size)
        outcomes.append(measure(args.binary, folder, "one endless line", 0))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
