"""`stats` and `trial` against the real Claude Code and Codex, with a mock model and no account.

Usage: npm install --no-save && python3 measuring.py PATH_TO_BINARY [PART_OF_A_NAME]

With CROWFLY_FIXTURES=DIR, the transcripts are also saved there, trimmed, for the tests of `cargo test`.
"""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path

from agents import call, trust_in_claude_code
from mock_model import Json, Script
from sandbox import CHECKOUT, HERE, Sandbox, expect, run_checks, text_of

ORDER = "src/main/java/shop/billing/Order.java"
QUERY = "mcp__code-graph__query_symbol"
# What fixtures keep. The rest is the clients' own prompts, or says nothing that stats reads.
KEPT_KEYS = """type timestamp uuid sessionId agentId isSidechain cwd message role content text id name input command
    file_path symbol tool_use_id is_error usage input_tokens output_tokens cache_creation_input_tokens
    cache_read_input_tokens ordinal payload item server tool arguments status result isError aggregated_output
    exit_code call_id namespace output response_id cached_input_tokens info total_token_usage last_token_usage
    forked_from_id parent_thread_id subagent_history_start_ordinal history_base thread_id"""


def counts(box: Sandbox) -> list[Json]:
    """The figures of each conversation that stats finds by itself."""
    stats = json.loads(box.run("crowfly", "stats", "--json").stdout)
    assert stats["skipped_lines"] == 0, stats
    assert stats["tool_calls"] == sum(it["tool_calls"] for it in stats["conversations"]), stats
    names = {"subagents": "subagents", "files_read_again": "again", "failed_calls": "failed", "graph_calls_followed_by_grep": "grep"}
    return [
        {kind: calls for kind, calls in it["calls_by_kind"].items() if calls}
        | {short: it[name] for name, short in names.items() if it[name]}
        | {"tokens": (it["tokens"]["input"], it["tokens"]["output"])}
        for it in stats["conversations"]
    ]


def trimmed(value: object) -> object:
    if isinstance(value, dict):
        return {key: trimmed(item) for key, item in value.items() if key in KEPT_KEYS.split()}
    if isinstance(value, list):
        return [trimmed(item) for item in value]
    return "A subagent's report" if isinstance(value, str) and "Subagent hand-back" in value else value


def save_fixtures(box: Sandbox, store: Path, client: str) -> None:
    def is_kept(line: Json) -> bool:
        is_prompt = line.get("payload", {}).get("type") in ("message", "agent_message", "additional_tools")
        return not is_prompt and line["type"] not in ("attachment", "world_state") and not line["type"].startswith("api-")

    for path in store.rglob("*.jsonl") if "CROWFLY_FIXTURES" in os.environ else []:
        lines = filter(is_kept, map(json.loads, path.read_text(encoding="utf-8").splitlines()))
        text = "".join(json.dumps(trimmed(line), separators=(",", ":")) + "\n" for line in lines)
        box.write(Path(os.environ["CROWFLY_FIXTURES"], client, path.relative_to(store)), text.replace(str(box.project), "/shop"))


def stats_counts_claude_code_with_a_subagent_and_a_fork(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "claude")
    script: Script = {
        "MAIN-TASK": [
            ["Looking.", *call(QUERY, symbol="Order.reprice"), *call("Bash", command=f"cat {ORDER}")],
            call("Bash", command="grep -rn reprice src | head"),
            call("Read", file_path=str(box.project / ORDER)),
            call("Bash", command="false"),
            call("Write", file_path=str(box.project / "notes.txt"), content="x"),
            call("Agent", description="Look", prompt="SUB-TASK", subagent_type="Explore", run_in_background=False),
            ["Finished."],
            call("Bash", command=f"head -3 {ORDER}"),
        ],
        "SUB-TASK": [call("Bash", command="ls src"), call("Bash", command=f"sed -n 1,3p {ORDER}")],
    }
    options = ["--allowedTools", "Bash,Write"]
    box.claude(script, *options)
    box.claude(script, *options, "--continue", "--fork-session")
    # The mock charges 420 and 7 tokens a response. The parent gets 7 responses, its subagent 3 and the fork 2.
    parent = {"search": 2, "read": 3, "edit": 1, "run": 1, "graph": 1, "other": 1, "tokens": (4200, 70)}
    found = counts(box)
    assert found == [parent | {"subagents": 1, "again": 1, "failed": 1, "grep": 1}, {"read": 1, "again": 1, "tokens": (840, 14)}], found
    save_fixtures(box, next((box.home / ".claude/projects").iterdir()), "claude")


def stats_counts_codex_with_a_subagent_and_a_fork(box: Sandbox) -> None:
    def shell(line: str) -> str:
        return f"text(await tools.exec_command({json.dumps({'cmd': line})}));"

    box.run("crowfly", "setup", "--client", "codex")
    script = {
        "MAIN-TASK": [
            "text(await tools.mcp__code_graph__query_symbol({symbol: 'Order.reprice'}));" + shell("grep -rn reprice src"),
            shell(f"cat {ORDER}"),
            {"name": "exec_command", "arguments": {"cmd": f"sed -n 1,3p {ORDER}"}},
            shell("false"),
            r"await tools.apply_patch('*** Begin Patch\n*** Add File: notes.txt\n+x\n*** End Patch')",
            r"await tools.apply_patch('*** Begin Patch\n*** Update File: gone.txt\n@@\n-x\n+y\n*** End Patch')",
            {"name": "spawn_agent", "namespace": "collaboration", "arguments": {"task_name": "look", "message": "SUB-TASK"}},
            {"name": "wait_agent", "namespace": "collaboration", "arguments": {"timeout_ms": 60000}},
        ],
        "SUB-TASK": [shell("ls src")],
        "FORK-TASK": [shell("cat notes.txt")],
    }
    box.write(box.folder / "script.json", json.dumps(script))
    mock = [sys.executable, str(HERE / "mock_responses.py"), f"--script={box.folder}/script.json", f"--record={box.folder}/requests"]
    codex = [*mock, "--", "codex", "exec", "--sandbox", "danger-full-access"]
    box.run(*codex, "MAIN-TASK")
    box.run(*codex, "fork", min((box.home / ".codex/sessions").rglob("*.jsonl")).stem[-36:], "FORK-TASK")
    # The mock charges 400 and 7 tokens a response. The parent gets 9 responses, its subagent 2 and the fork 2.
    parent = {"search": 2, "read": 2, "edit": 2, "run": 1, "graph": 1, "other": 2, "tokens": (4400, 77)}
    found = counts(box)
    assert found == [parent | {"subagents": 1, "again": 1, "failed": 2, "grep": 1}, {"read": 1, "tokens": (800, 14)}], found
    save_fixtures(box, min((box.home / ".codex/sessions").glob("*/*/*")), "codex")


def trial_gives_one_arm_the_graph_however_crowfly_is_installed(box: Sandbox) -> None:
    box.run("claude", "plugin", "marketplace", "add", CHECKOUT)
    box.run("claude", "plugin", "install", "crowfly@crowfly")
    box.run("crowfly", "setup", "--client", "claude")
    box.run("crowfly", "setup", "--client", "claude", "--scope", "project")
    trust_in_claude_code(box)
    box.run("git", "add", "--all")
    box.run("git", "-c", "user.name=check", "-c", "user.email=check@localhost", "commit", "-qm", "Set up")
    box.write(box.folder / "tasks.toml", '[[task]]\nkind = "bug"\nprompt = "MAIN-TASK"\nacceptance = "grep toDto found"')
    script: Script = {
        "MAIN-TASK": [
            call("Bash", command="grep -rn reprice src"),
            call("Agent", description="Look", prompt="SUB-TASK", subagent_type="Explore", run_in_background=False),
            call(QUERY, symbol="Order.amount"),
            call("Bash", command=f"{box.folder}/bin/crowfly symbol Order.amount > found; command -v crowfly"),
        ],
        "SUB-TASK": [call("Bash", command="ls src")],
    }
    with box.model(script) as url:
        trial = box.run("crowfly", "trial", "../tasks.toml", "--runs", "1", "--yes", "--json", ANTHROPIC_BASE_URL=url)
    without, with_graph = json.loads(trial.stdout)["runs"]
    for run, arm in [(without, "without"), (with_graph, "with")]:
        figures = (run["arm"], run["passed"], run["tool_calls"], run["tokens"]["input"], run["tokens"]["output"])
        assert figures == (arm, arm == "with", 5, 7 * 420, 7 * 7), run

    record = map(json.loads, (box.folder / "requests.jsonl").read_text(encoding="utf-8").splitlines())
    requests = [it["body"] for it in record if it["body"].get("tools")]
    assert len(requests) == 14 and len({it["model"] for it in requests}) == 1, [it["model"] for it in requests]
    control, treated = [text_of(it) for it in requests[:7]], [text_of(it) for it in requests[7:]]
    # Until the script itself names the graph, nothing in the control arm does.
    leaks = re.findall(r".{0,80}(?:code-graph|codebase-explorer|query_symbol|crowfly(?!-)).{0,80}", "".join(control[:5]))
    assert not leaks, leaks
    expect(control[-1], "No such tool", "switched off")
    assert "/crowfly" not in text_of(requests[6]["messages"][-1]), requests[6]["messages"][-1]
    expect(treated[0], "Before grep or reading files: query_symbol")
    assert treated[0].count("codebase-explorer: Find definitions") == 1, treated[0]
    expect(treated[2], "This project has a code graph")
    expect(treated[-1], "OrderConverter.toDto: int cents = order.getAmount();")
    assert not box.run("git", "status", "--porcelain").stdout
    assert not list((box.folder / "tmp").glob("trial-*"))
    assert not list(box.home.glob(".claude/projects/*/*.jsonl"))


CHECKS = [
    stats_counts_claude_code_with_a_subagent_and_a_fork,
    stats_counts_codex_with_a_subagent_and_a_fork,
    trial_gives_one_arm_the_graph_however_crowfly_is_installed,
]

if __name__ == "__main__":
    sys.exit(run_checks(CHECKS))
