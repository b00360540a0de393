"""A throwaway machine for real agent clients: a scratch HOME, an emptied environment and a mock model."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mock_model import Json, MockServer, Script

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
CLIENTS = HERE / "node_modules/.bin"
PATIENCE_SECONDS = 180
UNSHARED = "CROWFLY_CHECK_UNSHARED"


@dataclass(frozen=True)
class Conversation:
    """One headless run of Claude Code: what it printed, and what it sent to the model."""

    events: list[Json]
    requests: list[Json]

    @property
    def servers(self) -> dict[str, str]:
        start = next(event for event in self.events if event.get("subtype") == "init")
        return {server["name"]: server["status"] for server in start["mcp_servers"]}

    @property
    def denials(self) -> list[str]:
        end = next(event for event in self.events if event["type"] == "result")
        return [denial["tool_name"] for denial in end["permission_denials"]]

    def sent(self, marker: str) -> list[Json]:
        """The requests of the agent or subagent whose prompt holds `marker`."""
        return [it for it in self.requests if it.get("tools") and marker in json.dumps(it["messages"][0])]

    def results(self, marker: str) -> list[tuple[str, str]]:
        """Each tool that this agent called, with the text that its model got back."""
        contents = [message["content"] for message in self.sent(marker)[-1]["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        names = {block["id"]: block["name"] for block in blocks if block["type"] == "tool_use"}
        return [(names[it["tool_use_id"]], text_of(it["content"])) for it in blocks if it["type"] == "tool_result"]


class Sandbox:
    """`project` is a git repository with examples/shop. The PATH has crowfly, the pinned clients and the system's tools."""

    def __init__(self, folder: Path, binary: Path) -> None:
        self.folder, self.home, self.project = folder, folder / "home", folder / "shop"
        programs, temporary = folder / "bin", folder / "tmp"
        for each in (self.home, programs, temporary):
            each.mkdir()
        (programs / "crowfly").symlink_to(binary)
        (programs / "git").symlink_to(shutil.which("git") or sys.exit("git is not on the PATH"))
        self.environment = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(programs), str(CLIENTS), os.defpath]),
            "TMPDIR": str(temporary),
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
        }
        shutil.copytree(CHECKOUT / "examples/shop", self.project)
        self.run("git", "init", "-q")
        self.run("git", "add", "--all")
        self.run("git", "-c", "user.name=check", "-c", "user.email=check@localhost", "commit", "-qm", "Shop")

    def run(self, *command: str | Path, cwd: Path | None = None, status: int = 0, **variables: str) -> subprocess.CompletedProcess[str]:
        """Runs a command in the project, and fails unless it exits with `status`."""
        done = subprocess.run(
            command,
            cwd=cwd or self.project,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        assert done.returncode == status, f"{command} exited with {done.returncode}:\n{done.stdout}\n{done.stderr}"
        return done

    def write(self, path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    @contextmanager
    def model(self, script: Script) -> Iterator[str]:
        """Serves the mock model, and yields its URL."""
        with MockServer(script, self.folder / "requests.jsonl") as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def claude(self, script: Script, *options: str, cwd: Path | None = None, **variables: str) -> Conversation:
        """Plays `script` to Claude Code. Its first marker is the prompt."""
        with self.model(script) as url:
            command = ["claude", "-p", next(iter(script)), "--output-format", "stream-json", "--verbose", *options]
            output = self.run(*command, cwd=cwd, status=0, ANTHROPIC_BASE_URL=url, **variables).stdout
        return Conversation([json.loads(line) for line in output.splitlines()], self.requests())

    def requests(self) -> list[Json]:
        """What the mock model was last sent."""
        record = map(json.loads, (self.folder / "requests.jsonl").read_text(encoding="utf-8").splitlines())
        return [it["body"] for it in record if it["path"] == "/v1/messages"]

    @contextmanager
    def http_server(self, *arguments: str, **variables: str) -> Iterator[str]:
        """Runs crowfly with `arguments`, which must make it listen, and yields its URL."""
        environment = self.environment | variables
        with subprocess.Popen(["crowfly", *arguments], cwd=self.project, env=environment, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                line = server.stderr.readline()
                assert "http://" in line, line
                yield line[line.index("http://") :].split()[0]
            finally:
                server.terminate()


def text_of(value: object) -> str:
    """The strings within a request, message or block, one a line."""
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "type"]
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return value if isinstance(value, str) else ""


def expect(text: str, *parts: str) -> None:
    for part in parts:
        assert part in text, f"{part!r} is not in:\n{text[-4000:]}"


def leave_network() -> None:
    """Starts this script again in a network namespace with loopback alone, where the system permits one."""
    if os.environ.pop(UNSHARED, None):
        set_flags, up = 0x8914, 1  # SIOCSIFFLAGS and IFF_UP of netdevice(7).
        with socket.socket() as handle:
            fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))
        return
    unshare = ["unshare", "--net"] + (["--map-root-user"] if os.getuid() else [])
    if shutil.which("unshare") and subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode == 0:
        os.execvpe("unshare", [*unshare, sys.executable, *sys.orig_argv[1:]], os.environ | {UNSHARED: "1"})
    print("note: no network namespace is available, so the clients can reach the network", file=sys.stderr)


def run_checks(checks: Sequence[Callable[[Sandbox], None]]) -> int:
    """The command line of a script of checks: PATH_TO_BINARY [PART_OF_A_NAME]. Each check gets its own sandbox."""
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(f"usage: {sys.argv[0]} PATH_TO_BINARY [PART_OF_A_NAME]")
    if not (CLIENTS / "claude").exists():
        sys.exit(f"The clients are not installed. Run npm install --no-save in {HERE}")
    binary = Path(sys.argv[1]).resolve(strict=True)
    chosen = [check for check in checks if "".join(sys.argv[2:]) in check.__name__]
    if not chosen:
        sys.exit(f"No check has {sys.argv[2]} in its name")
    leave_network()
    failures = 0
    for check in chosen:
        started, verdict = time.monotonic(), "ok"
        with tempfile.TemporaryDirectory(prefix="crowfly-", ignore_cleanup_errors=True) as folder:
            try:
                check(Sandbox(Path(folder).resolve(), binary))
            except Exception:  # noqa: BLE001 (one failure must not hide the others)
                traceback.print_exc()
                failures, verdict = failures + 1, "FAILED"
        print(f"{check.__name__}: {verdict} ({time.monotonic() - started:.0f} s)", flush=True)
    return 1 if failures else 0
