#!/usr/bin/env python3
"""How long does `explore_code` take on a warm server, beside one `rg -nw`?

    speed.py CROWFLY ROOT QUESTIONS.tsv

Each question is asked once, after the index is built. ripgrep searches for the question's longest word.
"""

import argparse
import csv
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def send(server: subprocess.Popen[str], method: str, parameters: object) -> float:
    """Makes one request and returns the seconds that it took."""
    assert server.stdin and server.stdout
    started = time.perf_counter()
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}), file=server.stdin, flush=True)
    reply = json.loads(server.stdout.readline())
    if "error" in reply or reply["result"].get("isError"):
        raise SystemExit(str(reply))
    return time.perf_counter() - started


def grep(root: Path, question: str) -> float:
    started = time.perf_counter()
    subprocess.run(["rg", "-nw", max(re.findall(r"\w+", question), key=len), root], stdout=subprocess.PIPE, check=False)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("crowfly", "root", "questions"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    with options.questions.open(encoding="utf-8") as file:
        questions = [row["question"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    times: dict[str, list[float]] = {"explore_code": [], "rg -nw": []}
    with tempfile.TemporaryDirectory() as cache:
        env = {"HOME": cache, "CROWFLY_CACHE_DIR": cache, "CROWFLY_WAIT_SECONDS": "600", "PATH": os.environ["PATH"]}
        command = [options.crowfly, "--root", options.root, "serve"]
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            client = {"name": "bench", "version": "1"}
            send(server, "initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
            print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin, flush=True)
            send(server, "tools/call", {"name": "query_symbol", "arguments": {"symbol": "main"}})
            for question in questions:
                times["explore_code"].append(send(server, "tools/call", {"name": "explore_code", "arguments": {"query": question}}))
                times["rg -nw"].append(grep(options.root, question))
    for name, seconds in times.items():
        print(f"{name}: median {statistics.median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
