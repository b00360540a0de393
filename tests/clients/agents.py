"""Real agent clients meet crowfly, with a mock model and no account.

Usage: npm install --no-save && python3 agents.py PATH_TO_BINARY [PART_OF_A_NAME]
"""

from __future__ import annotations

import json
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from mock_model import Json, Script, Turn
from sandbox import CHECKOUT, HERE, Conversation, Sandbox, expect, run_checks, text_of

# Each tool's arguments, and a part of its answer once Voucher.java is deleted.
QUESTIONS: dict[str, tuple[Json, str]] = {
    "query_symbol": ({"symbol": "Order.amount"}, "OrderConverter.toDto: int cents = order.getAmount();"),
    "graph_callers": ({"symbol": "Order.reprice"}, "Checkout.redeem"),
    "explore_code": ({"query": "how is a voucher redeemed"}, "order.reprice(order.getAmount() - voucher.amount);"),
    "change_impact": ({}, "dangling uses of Voucher"),
}
AFTER_SETUP, AS_PLUGIN = "mcp__code-graph__", "mcp__plugin_crowfly_code-graph__"

# The scenarios that call none of the suite's own tools, prompts or resources in most of their checks,
# each with the checks that do, and so cannot pass.
SCENARIOS: dict[tuple[str, str], set[str]] = {
    ("2025-11-25", "server-initialize"): set(),
    ("2025-11-25", "ping"): set(),
    ("2025-11-25", "tools-list"): set(),
    ("2025-11-25", "dns-rebinding-protection"): set(),
    ("2026-07-28", "tools-list"): set(),
    ("2026-07-28", "dns-rebinding-protection"): set(),
    ("2026-07-28", "http-header-validation"): set(),
    ("2026-07-28", "server-sse-multiple-streams"): set(),
    ("2026-07-28", "server-stateless"): {
        "sep-2575-server-rejects-undeclared-capability",
        "sep-2575-missing-capability-http-400",
        "sep-2575-http-server-no-independent-requests-on-stream",
        "sep-2575-server-no-log-without-loglevel",
    },
    ("2026-07-28", "caching"): {
        "sep-2549-prompts-list-caching-hints",
        "sep-2549-resources-list-caching-hints",
        "sep-2549-resources-templates-list-caching-hints",
    },
}


def call(tool: str, **arguments: object) -> Turn:
    return [{"name": tool, "input": arguments}]


def subfolder(box: Sandbox) -> Path:
    return box.project / "src/main"


def play_a_task(box: Sandbox, prefix: str, skill: str, cwd: Path) -> None:
    """An agent uses all that crowfly installs, and each part must reach its model."""
    next(cwd.rglob("Voucher.java")).unlink()
    grep = call("Bash", command="grep -rn reprice . | head")
    script: Script = {
        "MAIN-TASK": [
            *(call(prefix + tool, **arguments) for tool, (arguments, _) in QUESTIONS.items()),
            grep,
            grep,
            call("Skill", skill=skill),
            call("Agent", description="Look", prompt="SUB-TASK", subagent_type="Explore", run_in_background=False),
        ],
        "SUB-TASK": [call(prefix + "query_symbol", symbol="Order.amount")],
    }
    conversation = box.claude(script, cwd=cwd)
    assert list(conversation.servers.values()) == ["connected"], conversation.servers
    assert not conversation.denials, conversation.denials

    results = dict(conversation.results("MAIN-TASK"))
    for tool, (_, answer) in QUESTIONS.items():
        expect(results[prefix + tool], answer)
    expect(dict(conversation.results("SUB-TASK"))[prefix + "query_symbol"], QUESTIONS["query_symbol"][1])

    first, *_, last = map(text_of, conversation.sent("MAIN-TASK"))
    expect(first, "Before grep or reading files: query_symbol", f"{skill}: Find definitions")
    expect(last, "An empty result is no proof")
    hints = re.findall(r"code-graph: reprice is .*", last)
    assert len(hints) == 1, hints
    expect(hints[0], "Order.reprice src/main/java/shop/billing/Order.java:14", 'query_symbol(symbol="Order.reprice")')
    expect(text_of(conversation.sent("SUB-TASK")[0]), "This project has a code graph")


def claude_code_uses_the_graph_after_setup_and_not_after_removal(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "claude")
    play_a_task(box, AFTER_SETUP, "codebase-explorer", subfolder(box))
    expect(box.run("crowfly", "doctor").stdout, "(Claude Code, user scope, ~/.claude.json) answers")

    # Claude Code has rewritten its files by now.
    expect(box.run("crowfly", "setup", "--client", "claude").stdout, "Nothing changed")
    box.run("crowfly", "setup", "--remove")
    conversation = box.claude({"MAIN-TASK": [call("Bash", command="grep -rn toDto .")]})
    assert not conversation.servers, conversation.servers
    assert not re.search("code-graph|codebase-explorer", text_of(conversation.requests))


def hooks_run_from_a_path_that_a_shell_would_misread(box: Sandbox) -> None:
    folder = box.folder / "it's my $tools"
    folder.mkdir()
    box.run(shutil.copy(box.folder / "bin/crowfly", folder), "setup", "--client", "claude")
    play_a_task(box, AFTER_SETUP, "codebase-explorer", box.project)


def claude_code_names_the_project_when_it_starts_in_the_home_folder(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "claude")
    project = shutil.move(box.project, box.home)
    tool, (arguments, answer) = AFTER_SETUP + "query_symbol", QUESTIONS["query_symbol"]
    script: Script = {"MAIN-TASK": [call(tool, **arguments), call(tool, **arguments, root=project)]}
    (_, refusal), (_, result) = box.claude(script, cwd=box.home).results("MAIN-TASK")
    expect(refusal, "absolute path as root")
    expect(result, answer)


def claude_code_uses_the_graph_in_the_local_scope(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "claude", "--scope", "local", cwd=subfolder(box))
    trust_in_claude_code(box)
    play_a_task(box, AFTER_SETUP, "codebase-explorer", subfolder(box))


def the_local_scope_serves_every_worktree(box: Sandbox) -> None:
    added = box.folder / "added"
    box.run("git", "worktree", "add", "--quiet", added)
    box.run("crowfly", "setup", "--client", "claude", "--scope", "local", cwd=added)
    for worktree in (added, box.project):
        play_a_task(box, AFTER_SETUP, "codebase-explorer", worktree)
        expect(box.run("crowfly", "doctor", cwd=worktree).stdout, "Claude Code, local scope")


def the_local_scope_serves_a_worktree_of_a_bare_repository(box: Sandbox) -> None:
    bare, added = box.folder / "shop.git", box.folder / "added"
    box.run("git", "clone", "--quiet", "--bare", ".", bare)
    box.run("git", "worktree", "add", "--quiet", added, cwd=bare)
    box.run("crowfly", "setup", "--client", "claude", "--scope", "local", cwd=added)
    play_a_task(box, AFTER_SETUP, "codebase-explorer", added)


def claude_code_uses_the_graph_in_the_project_scope(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "claude", "--scope", "project", cwd=subfolder(box))
    trust_in_claude_code(box)
    # Claude Code reads a project's shared permissions and hooks only in the folder where it starts.
    play_a_task(box, AFTER_SETUP, "codebase-explorer", box.project)


def trust_in_claude_code(box: Sandbox) -> None:
    """What the user's yes to the first start's question does."""
    path = box.home / ".claude.json"
    state = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    state.setdefault("projects", {}).setdefault(str(box.project), {})["hasTrustDialogAccepted"] = True
    box.write(path, json.dumps(state))


def the_plugin_is_valid_and_works(box: Sandbox) -> None:
    for manifest in (CHECKOUT, CHECKOUT / "crates/agents/plugin"):
        expect(box.run("claude", "plugin", "validate", manifest).stdout, "Validation passed")
    with box.model({}) as url:
        box.run("claude", "plugin", "marketplace", "add", CHECKOUT, ANTHROPIC_BASE_URL=url)
        box.run("claude", "plugin", "install", "crowfly@crowfly", ANTHROPIC_BASE_URL=url)

    unpermitted = box.claude({"MAIN-TASK": [call(AS_PLUGIN + "change_impact")]})
    assert unpermitted.denials == [AS_PLUGIN + "change_impact"], unpermitted.denials
    path = box.home / ".claude/settings.json"
    permission = {"permissions": {"allow": [AS_PLUGIN.rstrip("_")]}}
    box.write(path, json.dumps(json.loads(path.read_text(encoding="utf-8")) | permission))
    play_a_task(box, AS_PLUGIN, "crowfly:codebase-explorer", subfolder(box))

    expect(box.run("crowfly", "doctor").stdout, "answers")
    expect(box.run("crowfly", "setup", "--client", "claude").stdout, "has crowfly's plugin too")
    expect(box.run("crowfly", "doctor").stdout, "registered twice")


def codex_lists_the_server_and_the_skill(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "codex")
    [server] = json.loads(box.run("codex", "mcp", "list", "--json", cwd=subfolder(box)).stdout)
    assert (server["name"], server["enabled"], server["transport"]["args"]) == ("code-graph", True, ["serve"]), server
    expect(box.run("codex", "debug", "prompt-input", cwd=subfolder(box)).stdout, "codebase-explorer")


def codex_and_doctor_agree_that_a_project_needs_trust(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "codex", "--scope", "project")
    added = box.folder / "added"
    box.run("git", "worktree", "add", "--quiet", added)
    box.run("crowfly", "setup", "--client", "codex", "--scope", "project", cwd=added)
    trusted = f'projects."{box.project}".trust_level = "trusted"\n'
    for config, folder, is_trusted in (
        ("", subfolder(box), False),
        (trusted, subfolder(box), True),
        (trusted, added, True),
        (trusted + f'projects."{added}".trust_level = "untrusted"', added, False),
    ):
        box.write(box.home / ".codex/config.toml", config)
        assert ("code-graph" in box.run("codex", "mcp", "list", cwd=folder).stdout) == is_trusted, (config, folder)
        assert ("not trusted" in box.run("crowfly", "doctor", cwd=folder).stdout) != is_trusted, (config, folder)


def gemini_connects_where_doctor_says_so_and_lists_the_skill(box: Sandbox) -> None:
    expect(box.run("crowfly", "setup", "--client", "gemini").stdout, "only in folders that you have trusted")
    trusted = {str(box.project): "TRUST_PARENT"}
    for rules, is_trusted in (({}, False), (trusted | {str(subfolder(box)): "DO_NOT_TRUST"}, False), (trusted, True)):
        box.write(box.home / ".gemini/trustedFolders.json", json.dumps(rules))
        listing = box.run("gemini", "mcp", "list", cwd=subfolder(box)).stderr
        assert re.search("code-graph.*" + ("Connected" if is_trusted else "Disabled"), listing), listing
        assert ("not trusted" in box.run("crowfly", "doctor", cwd=subfolder(box)).stdout) != is_trusted
    skills = box.run("gemini", "skills", "list", cwd=subfolder(box))
    expect(skills.stdout + skills.stderr, "codebase-explorer")


def opencode_connects_and_lists_the_skill(box: Sandbox) -> None:
    box.run("crowfly", "setup", "--client", "opencode")
    listing = box.run("opencode", "mcp", "list", cwd=subfolder(box)).stdout
    assert re.search("✓.* code-graph .*connected", listing), listing
    expect(box.run("opencode", "debug", "skill", cwd=subfolder(box)).stdout, "codebase-explorer")


def ask_through(box: Sandbox, tool: str, run: Callable[[str], object]) -> str:
    """`run` starts a client on the mock model's URL. The skill and an answer must reach the model."""
    arguments, answer = QUESTIONS["query_symbol"]
    with box.model({"MAIN-TASK": [call(tool, **arguments)]}) as url:
        run(url)
    sent = text_of(box.requests())
    expect(sent, "codebase-explorer", answer)
    return sent


def copilot_cli_gets_an_answer_and_agrees_with_doctor_on_trust(box: Sandbox) -> None:
    box.environment |= {"COPILOT_HOME": str(box.folder / "copilot"), "COPILOT_OFFLINE": "true", "COPILOT_MODEL": "claude-sonnet-4"}
    box.run("crowfly", "setup", "--client", "copilot-cli")

    def run(url: str) -> None:
        command = ["copilot", "-p", "MAIN-TASK", "--allow-tool", "code-graph"]
        box.run(*command, cwd=subfolder(box), status=0, COPILOT_PROVIDER_TYPE="anthropic", COPILOT_PROVIDER_BASE_URL=url)

    ask_through(box, "code-graph-query_symbol", run)
    box.run("crowfly", "setup", "--remove")
    box.run("crowfly", "setup", "--client", "copilot-cli", "--scope", "project")
    for folders in ([], [str(box.project)]):
        box.write(box.folder / "copilot/config.json", json.dumps({"trustedFolders": folders}))
        assert ("code-graph" in box.run("copilot", "mcp", "list", cwd=subfolder(box)).stdout) == bool(folders)
        assert ("Copilot CLI does not start" in box.run("crowfly", "doctor", cwd=subfolder(box)).stdout) != bool(folders)


def qwen_code_gets_an_answer(box: Sandbox) -> None:
    box.environment |= {"QWEN_HOME": str(box.folder / "qwen"), "ANTHROPIC_MODEL": "claude-sonnet-4"}
    box.run("crowfly", "setup", "--client", "qwen")
    tool = AFTER_SETUP + "query_symbol"
    command = ["qwen", "--auth-type", "anthropic", "--allowed-tools", tool, "-p", "MAIN-TASK"]
    ask_through(box, tool, lambda url: box.run(*command, cwd=subfolder(box), status=0, ANTHROPIC_BASE_URL=url))


def cline_gets_an_answer_that_names_the_project(box: Sandbox) -> None:
    box.environment["CLINE_DIR"] = str(box.folder / "cline")
    box.run("crowfly", "setup", "--client", "cline")

    def run(url: str) -> None:
        # Its command takes no URL for this provider.
        box.run("cline", "auth", "--provider", "anthropic", "--apikey", "made-up", "--modelid", "claude-sonnet-4-5")
        path = box.folder / "cline/data/settings/providers.json"
        providers = json.loads(path.read_text(encoding="utf-8"))
        providers["providers"]["anthropic"]["settings"]["baseUrl"] = f"{url}/v1"
        box.write(path, json.dumps(providers))
        try:
            box.run("cline", "--act", "MAIN-TASK now", cwd=subfolder(box))
        finally:
            box.run("cline", "hub", "stop")

    expect(ask_through(box, "code-graph__query_symbol", run), f"In {box.project}.")


def setup_follows_the_variables_that_move_settings(box: Sandbox) -> None:
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        box.environment[name] = str(box.folder / name)
    box.run("crowfly", "setup")
    with box.model({}) as url:
        for client in ("claude", "codex", "gemini", "opencode"):
            listing = box.run(client, "mcp", "list", ANTHROPIC_BASE_URL=url)
            expect(listing.stdout + listing.stderr, "code-graph")


def removal_restores_the_files_that_clients_wrote(box: Sandbox) -> None:
    box.run("claude", "mcp", "add", "--scope", "user", "other", "--", "true")
    box.run("codex", "mcp", "add", "other", "--", "true")
    box.run("gemini", "mcp", "add", "--scope", "user", "other", "true")

    def files() -> dict[Path, bytes | None]:
        return {path: path.read_bytes() if path.is_file() else None for path in box.home.rglob("*")}

    before = files()
    expect(box.run("crowfly", "setup").stdout, "Claude Code, Codex, Gemini CLI, opencode")
    box.run("crowfly", "setup", "--remove")
    after = files()
    assert after == before, [path for path in before | after if before.get(path, 0) != after.get(path, 0)]


def the_conformance_suite_passes_over_http(box: Sandbox) -> None:
    with box.http_server("serve", "--http", "0") as url:
        for (version, scenario), impossible in SCENARIOS.items():
            output = box.folder / version / scenario
            options = ["--url", url, "--scenario", scenario, "--spec-version", version, "--output-dir", str(output)]
            box.run("conformance", "server", *options, status=1 if impossible else 0)
            [report] = output.rglob("checks.json")
            checks = json.loads(report.read_text(encoding="utf-8"))
            assert any(check["status"] == "SUCCESS" for check in checks), (version, scenario)
            failed = {check["id"] for check in checks if check["status"] in ("FAILURE", "WARNING")}
            assert failed == impossible, (version, scenario, failed ^ impossible)


def claude_code_asks_over_http_with_a_token(box: Sandbox) -> None:
    arguments, answer = QUESTIONS["query_symbol"]
    script: Script = {"MAIN-TASK": [call(AFTER_SETUP + "query_symbol", **arguments)]}
    with box.http_server("serve", "--http", "0", CROWFLY_HTTP_TOKEN="right") as url:

        def converse(token: str) -> Conversation:
            servers = {"code-graph": {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}}}
            return box.claude(script, "--mcp-config", json.dumps({"mcpServers": servers}), "--allowedTools", "mcp__code-graph")

        expect(text_of(converse("right").sent("MAIN-TASK")[-1]), answer)
        assert converse("wrong").servers["code-graph"] != "connected"


def official_clients_carry_on_after_a_restart(box: Sandbox) -> None:
    box.run("node", HERE / "restart.mjs")


CHECKS = [
    claude_code_uses_the_graph_after_setup_and_not_after_removal,
    hooks_run_from_a_path_that_a_shell_would_misread,
    claude_code_names_the_project_when_it_starts_in_the_home_folder,
    claude_code_uses_the_graph_in_the_local_scope,
    the_local_scope_serves_every_worktree,
    the_local_scope_serves_a_worktree_of_a_bare_repository,
    claude_code_uses_the_graph_in_the_project_scope,
    the_plugin_is_valid_and_works,
    codex_lists_the_server_and_the_skill,
    codex_and_doctor_agree_that_a_project_needs_trust,
    gemini_connects_where_doctor_says_so_and_lists_the_skill,
    opencode_connects_and_lists_the_skill,
    copilot_cli_gets_an_answer_and_agrees_with_doctor_on_trust,
    qwen_code_gets_an_answer,
    cline_gets_an_answer_that_names_the_project,
    setup_follows_the_variables_that_move_settings,
    removal_restores_the_files_that_clients_wrote,
    the_conformance_suite_passes_over_http,
    claude_code_asks_over_http_with_a_token,
    official_clients_carry_on_after_a_restart,
]

if __name__ == "__main__":
    sys.exit(run_checks(CHECKS))
