"""Measures the gateway in front of real servers: context up front, and how well its search finds tools.

Usage: npm ci --ignore-scripts && python3 run.py PATH_TO_BINARY [FOLDER_FOR_CATALOGUES]
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HERE = Path(__file__).resolve().parent
UNSHARED = "CROWFLY_BENCH_UNSHARED"


def servers(home: str) -> Json:
    def entry(program: str, *args: str, **env: str) -> Json:
        return {"command": str(HERE / "node_modules/.bin" / program), "args": args, "env": env}

    return {
        "filesystem": entry("mcp-server-filesystem", home),
        "memory": entry("mcp-server-memory", MEMORY_FILE_PATH=f"{home}/memory.json"),
        "github": entry("mcp-server-github"),
        "slack": entry("mcp-server-slack", SLACK_BOT_TOKEN="made-up", SLACK_TEAM_ID="made-up"),
        "playwright": entry("playwright-mcp"),
        "notion": entry("notion-mcp-server"),
        "everything": entry("mcp-server-everything"),
        "thinking": entry("mcp-server-sequential-thinking"),
    }


class Session:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, env=environment, cwd=environment["HOME"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        self.instructions: str = self.request("initialize", hello).get("instructions", "")
        self.send({"method": "notifications/initialized"})
        self.tools: list[Json] = self.request("tools/list", {})["tools"]

    def send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def request(self, method: str, params: Json) -> Json:
        self.send({"id": time.monotonic_ns() % 10**9, "method": method, "params": params})
        assert self.process.stdout
        result: Json = next(it for it in map(json.loads, self.process.stdout) if "method" not in it)["result"]
        return result

    def call(self, tool: str, /, **arguments: object) -> str:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return str(result["content"][0]["text"])

    def bytes_up_front(self) -> int:
        definitions = [{key: tool.get(key) for key in ("name", "description", "inputSchema")} for tool in self.tools]
        return len((json.dumps(definitions, separators=(",", ":"), ensure_ascii=False) + self.instructions).encode())

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()


def measure(binary: str, home: str, catalogues: Path | None) -> None:
    environment = {"HOME": home, "PATH": os.environ["PATH"]}

    def crowfly(*arguments: str) -> str:
        return subprocess.run([binary, *arguments], env=environment, cwd=home, capture_output=True, text=True, check=True).stdout

    Path(home, ".cursor").mkdir()
    Path(home, ".cursor/mcp.json").write_text(json.dumps({"mcpServers": servers(home)}), encoding="utf-8")
    audited = json.loads(crowfly("audit", "--json", "--timeout", "120"))
    tools, before = 0, 0
    for (name, entry), row in zip(servers(home).items(), audited["servers"], strict=True):
        direct = Session([entry["command"], *entry["args"]], environment | entry["env"])
        direct.close()
        assert row["tool_count"] == len(direct.tools), row
        print(f"{name:12} {len(direct.tools):3} tools, estimates {row['estimated_tokens']}")
        tools, before = tools + len(direct.tools), before + direct.bytes_up_front()
        if catalogues:
            (catalogues / f"{name}.tools").write_text(json.dumps(direct.tools), encoding="utf-8")

    crowfly("gateway", "import", "cursor")
    crowfly("gateway", "status", "--timeout", "120")
    gateway = Session([binary, "gateway"], environment)
    after = gateway.bytes_up_front()
    print(f"Up front, {tools} tools: {before} bytes directly, {after} through the gateway, {1 - after / before:.1%} less")
    loaded = json.loads(crowfly("audit", "--json", "--", binary, "gateway"))["servers"][0]["estimated_tokens"]["loaded"]
    print(f"Estimated tokens: {audited['clients'][0]['estimated_tokens']['loaded']} and {loaded}")

    lines = (HERE / "requests.tsv").read_text(encoding="utf-8").splitlines()
    requests = [line.split("\t") for line in lines if not line.startswith("#")]
    first = among_five = size = 0
    for query, right in requests:
        answer = gateway.call("search_tools", query=query)
        found = [f"{it['server']}.{it['name']}" for it in json.loads(answer)] if answer.startswith("[") else []
        hits = [it in right.split() for it in found[:5]]
        first, among_five, size = first + any(hits[:1]), among_five + any(hits), size + len(answer.encode())
        if not any(hits):
            print(f"missed: {query}: {' '.join(found)}")
    print(f"Of {len(requests)} requests: right tool first {first}, among five {among_five}; {size // len(requests)} bytes an answer")
    print(gateway.call("call_tool", server="everything", tool="get-sum", arguments={"a": 2, "b": 3}))
    gateway.close()


if __name__ == "__main__":
    if not os.environ.get(UNSHARED):
        # The servers are other people's code, and get no network.
        unshare = ["unshare", "--net"] + (["--map-root-user"] if os.getuid() else [])
        os.execvpe("unshare", [*unshare, sys.executable, *sys.argv], os.environ | {UNSHARED: "1"})
    with tempfile.TemporaryDirectory() as scratch:
        measure(str(Path(sys.argv[1]).resolve()), scratch, Path(sys.argv[2]) if sys.argv[2:] else None)
