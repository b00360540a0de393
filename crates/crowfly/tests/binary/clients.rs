//! What `setup` writes for each client, and that `doctor` starts it as the client would.

use serde_json::json;

use crate::mocks::expect;
use crate::setup::{Home, PROGRAM};

const PROJECT: &str = "-- project/.git/HEAD --\n-- project/a.py --\ndef total(): ...";

#[test]
fn each_client_gets_its_own_files_and_an_answer() {
    let zed = if cfg!(windows) { "AppData/Roaming/Zed/settings.json" } else { ".config/zed/settings.json" };
    let clients = [
        ("cursor", "user", ".cursor/mcp.json", ".agents"),
        ("copilot-cli", "user", ".copilot/mcp-config.json", ".copilot"),
        ("copilot-cli", "project", "project/.mcp.json", "project/.github"),
        ("windsurf", "user", ".codeium/windsurf/mcp_config.json", ".codeium/windsurf"),
        ("zed", "user", zed, ".agents"),
        ("zed", "project", "project/.zed/settings.json", "project/.agents"),
        ("cline", "user", ".cline/data/settings/cline_mcp_settings.json", ".cline"),
        ("kiro", "user", ".kiro/settings/mcp.json", ".kiro"),
        ("kiro", "project", "project/.kiro/settings/mcp.json", "project/.kiro"),
        ("qwen", "user", ".qwen/settings.json", ".qwen"),
        ("qwen", "project", "project/.qwen/settings.json", "project/.qwen"),
    ];
    for (client, scope, file, skills) in clients {
        let home = Home::new(PROJECT);
        let before = home.contents();
        home.succeed(&format!("setup --client {client} --scope {scope}"));
        let table = if client == "zed" { "context_servers" } else { "mcpServers" };
        assert_eq!(home.json(file)[table]["code-graph"]["args"][0], "serve");
        assert!(home.path(skills).join("skills/codebase-explorer/SKILL.md").exists());
        expect(&home.succeed("doctor"), &["answers: version"]);
        home.succeed("clean --all");
        home.succeed(&format!("setup --scope {scope} --remove"));
        let mut after = home.contents();
        after.retain(|path, _| !path.starts_with(home.path("cache")));
        assert_eq!(after, before, "{client} {scope}");
    }
    expect(&Home::new(PROJECT).run("setup --client cline --scope project").1, &["Use --scope user\n"]);
}

#[test]
fn doctor_asks_from_where_the_client_starts_the_server() {
    let home = Home::new(&format!("{PROJECT}\n-- other/.git/HEAD --\n-- other/b.py --"));
    let doctor = |file: &str, entry| {
        home.write(file, &json!({"mcpServers": {"code-graph": entry}}).to_string());
        let outcome = home.run("doctor");
        home.write(file, "");
        outcome
    };
    let (code, text) =
        doctor(".claude.json", json!({"command": PROGRAM, "args": ["serve", "--root", home.path("gone")]}));
    assert!(code == 1 && text.contains("does not answer: a question fails"), "{text}");
    let (code, text) =
        doctor(".cursor/mcp.json", json!({"command": PROGRAM, "args": ["serve", "--root", "other"]}));
    assert!(code == 0 && text.contains("answers about another project"), "{text}");
    let (code, text) = doctor(".cursor/mcp.json", json!({"command": PROGRAM, "args": ["serve"]}));
    assert!(
        code == 0 && text.contains("answers: version") && text.contains("mcp.json is outdated"),
        "{text}"
    );
    let (code, text) =
        doctor(".kiro/settings/mcp.json", json!({"command": PROGRAM, "args": ["serve", "--any-root"]}));
    assert!(code == 0 && text.contains("if the agent names the project as root"), "{text}");
}

#[test]
fn codex_trusts_a_worktree_as_its_repository_unless_it_has_a_word_of_its_own() {
    let home = Home::new(
        "-- main/.git/worktrees/a/commondir --\n../..\n-- project/.git --\ngitdir: ../main/.git/worktrees/a\n-- project/a.py --",
    );
    home.succeed("setup --client codex --scope project");
    let level =
        |folder, level| format!("[projects.'{}']\ntrust_level = '{level}'\n", home.path(folder).display());
    let trusted = level("main", "trusted");
    for (config, is_trusted) in
        [("".into(), false), (trusted.clone(), true), (trusted + &level("project", "untrusted"), false)]
    {
        home.write(".codex/config.toml", &config);
        assert_eq!(!home.run("doctor").1.contains("not trusted"), is_trusted, "{config}");
    }
}
