"""The real Claude Code finds and calls a tool through the gateway, with a mock model and no account.

Usage: npm install --no-save && python3 gateway.py PATH_TO_BINARY [PART_OF_A_NAME]
"""

from __future__ import annotations

import json
import re
import sys

from agents import QUESTIONS, call
from mock_model import Script
from sandbox import CHECKOUT, Sandbox, expect, run_checks, text_of


def claude_code_searches_for_a_tool_and_calls_it_through_the_gateway(box: Sandbox) -> None:
    box.run("claude", "mcp", "add", "-s", "user", "graph", "--", "crowfly", "serve", "--deferred")
    advice = box.run("crowfly", "gateway", "import", "--client", "claude").stdout
    expect(advice, "Remove graph from ~/.claude.json")
    [entry] = re.findall(r'"gateway": (\{.*\})', advice)
    box.run("claude", "mcp", "remove", "-s", "user", "graph")
    box.run("claude", "mcp", "add-json", "-s", "user", "gateway", entry)
    expect(box.run("crowfly", "gateway", "status").stdout, "idle")

    arguments, answer = QUESTIONS["graph_callers"]
    script: Script = {
        "MAIN-TASK": [
            call("mcp__gateway__search_tools", query="who calls a function"),
            [{"name": "mcp__gateway__call_tool", "input": {"server": "graph", "tool": "graph_callers", "arguments": arguments}}],
        ]
    }
    conversation = box.claude(script, "--allowedTools", "mcp__gateway")
    assert conversation.servers == {"gateway": "connected"}, conversation.servers
    results = dict(conversation.results("MAIN-TASK"))
    best = json.loads(results["mcp__gateway__search_tools"].splitlines()[0].strip("[,]"))
    assert (best["server"], best["name"]) == ("graph", "graph_callers"), best
    expect(results["mcp__gateway__call_tool"], answer)
    last = conversation.sent("MAIN-TASK")[-1]
    expect(text_of(last), "graph: Before grep")
    offered = {tool["name"] for tool in last["tools"] if tool["name"].startswith("mcp__")}
    assert offered == {f"mcp__gateway__{it}" for it in ("search_tools", "call_tool", "read_result")}, offered


def claude_codes_roots_reach_servers_of_either_generation(box: Sandbox) -> None:
    mock = str(CHECKOUT / "crates/crowfly/tests/binary/mock_server.py")
    servers = {name: {"command": sys.executable, "args": [mock, name, "roots", name]} for name in ("legacy", "modern")}
    box.write(box.home / ".config/crowfly/gateway.json", json.dumps({"mcpServers": servers}))
    box.run("claude", "mcp", "add", "-s", "user", "gateway", "--", "crowfly", "gateway")
    # The gateway's own guess would be the project.
    folder = box.project / "inner"
    folder.mkdir()
    inputs = [{"server": name, "tool": "echo", "text": ""} for name in servers]
    script: Script = {"MAIN-TASK": [[{"name": "mcp__gateway__call_tool", "input": it}] for it in inputs]}
    conversation = box.claude(script, "--allowedTools", "mcp__gateway", cwd=folder)
    results = [text for _, text in conversation.results("MAIN-TASK")]
    assert len(results) == len(servers), results
    for text in results:
        expect(text, json.dumps([folder.as_uri()]))


if __name__ == "__main__":
    sys.exit(run_checks([claude_code_searches_for_a_tool_and_calls_it_through_the_gateway, claude_codes_roots_reach_servers_of_either_generation]))
