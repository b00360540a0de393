"""Timing whole processes, and single calls to a running server."""

import itertools
import json
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple, Self

Environment = dict[str, str]
IDLE_SECONDS = 0.5


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command: list[str], folder: Path, environment: Environment) -> Cost:
    """Wall time and peak resident memory. Exit code 1 is grep's "nothing found"."""
    # Through GNU time, because a direct child would inherit this script's own peak.
    timed = ["time", "--format", "%M", *command]
    started = time.perf_counter()
    result = subprocess.run(timed, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    seconds = time.perf_counter() - started
    if result.returncode not in (0, 1):
        raise RuntimeError(f"{command} failed: {result.stderr[-500:]!r}")
    return Cost(seconds, int(result.stderr.split()[-1]) / 1024)


def median(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(it.seconds for it in costs), max(it.megabytes for it in costs))


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20


class Server:
    """`crowfly serve`, spoken to as a client would."""

    def __init__(self, binary: str, root: Path, environment: Environment) -> None:
        started = time.perf_counter()
        command = [binary, "--root", str(root), "serve"]
        environment = environment | {"CROWFLY_WAIT_SECONDS": "900"}
        self.process = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ids = itertools.count(1)
        self.replies: dict[int, str] = {}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}})
        self.handshake_seconds = time.perf_counter() - started
        self.send({"method": "notifications/initialized"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def send(self, message: dict[str, object]) -> None:
        assert self.process.stdin is not None
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def request(self, method: str, parameters: dict[str, object]) -> str:
        assert self.process.stdout is not None
        number = next(self.ids)
        self.send({"id": number, "method": method, "params": parameters})
        while number not in self.replies:
            line = self.process.stdout.readline()
            self.replies[json.loads(line)["id"]] = line
        return self.replies.pop(number)

    def start(self, tool: str, **arguments: str) -> int:
        """Asks without waiting, and gives the question's id."""
        number = next(self.ids)
        self.send({"id": number, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
        return number

    def has_answered(self, number: int) -> bool:
        """As of the last reply that was waited for."""
        return number in self.replies

    def ask(self, tool: str, expecting: str = "", **arguments: str) -> float:
        """The seconds that an answer takes. It must be no error, and hold the expected text."""
        started = time.perf_counter()
        reply = self.request("tools/call", {"name": tool, "arguments": arguments})
        seconds = time.perf_counter() - started
        result = json.loads(reply)["result"]
        if result.get("isError") or expecting not in result["content"][0]["text"]:
            raise RuntimeError(f"{tool} {arguments}: {reply[:500]}")
        return seconds

    def megabytes(self, measure: str = "VmRSS") -> float:
        resident = re.findall(rf"{measure}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        return int(resident[0]) / 1024

    def seconds_until_idle(self) -> float:
        """How long it goes on using processor time, to a hundredth of a second."""
        started = busy = time.perf_counter()
        ticks = self.ticks()
        while time.perf_counter() - busy < IDLE_SECONDS:
            time.sleep(0.002)
            if (now := self.ticks()) != ticks:
                ticks, busy = now, time.perf_counter()
        return busy - started

    def ticks(self) -> list[str]:
        return Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
