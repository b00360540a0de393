//! `setup` and `doctor`, in a home folder of their own. `tests/clients` has the real clients.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::project::{Project, sections};

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_crowfly");

/// As users have them: with comments, other servers, odd layout and tables that are still empty.
const CONFIGS: &str = r#"
-- .claude.json --
{"numStartups": 3, "mcpServers": {}, "projects": {"/elsewhere": {"mcpServers": {}}}}
-- .claude/settings.json --
{
    "permissions": { "allow": ["Bash(ls:*)"], "deny": [] },
    "hooks": {
        "PostToolUse": [
            {"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt"}]}
        ]
    }
}
-- .codex/config.toml --
# Mine
model = 'large'   # for now

[mcp_servers.docs]
command = "docs"

[tui]
# notifications = true
-- .cursor/mcp.json --
{
	"mcpServers": {
		// Needs a key
		"docs": { "url": "http://localhost:1/mcp" }, // trailing
	},
}
-- .gemini/settings.json --
/* Mine */ {
  "theme": "dark" // or light
}
-- .copilot/mcp-config.json --
-- .config/opencode/opencode.jsonc --
{
  "mcp": {
    // none yet
  }
}
-- project/.mcp.json --
{ "mcpServers": { "docs": { "command": "docs" } } }
-- project/.git/HEAD --
-- project/src/a.py --
def total(): ..."#;

pub(crate) struct Home(pub(crate) Project);

impl Home {
    pub(crate) fn new(fixture: &str) -> Self {
        let home = Self(Project::new(""));
        sections(fixture).iter().for_each(|(path, text)| home.write(path, text));
        home
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.scratch.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        self.0.write(&format!("../{path}"), text);
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// The exit code and all that it printed. No client is on the PATH.
    pub(crate) fn run(&self, arguments: &str) -> (i32, String) {
        self.run_with(arguments, &[])
    }

    pub(crate) fn run_with(&self, arguments: &str, variables: &[(&str, &str)]) -> (i32, String) {
        let mut command = self.0.bare_command();
        command.envs(variables.iter().copied());
        command.env("PATH", Path::new(PROGRAM).parent().unwrap()).env("USERPROFILE", self.path(""));
        let output = command.current_dir(&self.0.root).args(arguments.split(' ')).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    pub(crate) fn succeed(&self, arguments: &str) -> String {
        let (code, printed) = self.run(arguments);
        assert_eq!(code, 0, "{arguments}: {printed}");
        printed
    }

    /// Every file with its text, and every folder.
    pub(crate) fn contents(&self) -> BTreeMap<PathBuf, Option<String>> {
        let (mut contents, mut folders) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                contents.insert(path.clone(), fs::read_to_string(&path).ok());
                folders.extend(path.is_dir().then_some(path));
            }
        }
        contents
    }
}

#[test]
fn removal_undoes_setup_byte_for_byte() {
    let saved_forms: [fn(&str) -> String; 2] =
        [str::to_owned, |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))];
    for (save, scope) in
        saved_forms.into_iter().flat_map(|it| ["user", "project", "local"].map(|scope| (it, scope)))
    {
        let home = Home::new("");
        sections(CONFIGS).iter().for_each(|(path, text)| home.write(path, &save(text)));
        fs::create_dir(home.path(".agents")).unwrap();
        let before = home.contents();
        assert!(home.succeed(&format!("setup --scope {scope} --dry-run")).contains("would add the server"));
        assert_eq!(home.contents(), before);

        let printed = home.succeed(&format!("setup --scope {scope}"));
        assert!(printed.contains("needs a restart"), "{printed}");
        let after = home.contents();
        assert!(home.succeed(&format!("setup --scope {scope}")).ends_with("Nothing changed.\n"));
        assert_eq!(home.contents(), after);
        let (_, findings) = home.run("doctor");
        assert_eq!(
            findings.matches("answers: version").count(),
            if scope == "local" { 1 } else { 6 },
            "{findings}"
        );
        fs::remove_dir_all(home.path("cache")).unwrap();

        home.succeed(&format!("setup --scope {scope} --remove"));
        assert_eq!(home.contents(), before, "{scope}");
    }
}

#[test]
fn a_project_gets_no_absolute_path_and_claude_code_gets_permissions_hooks_and_the_skill() {
    let home = Home::new("");
    home.succeed("setup --client claude-code --scope project");
    let server = &home.json("project/.mcp.json")["mcpServers"]["code-graph"];
    assert_eq!(*server, json!({"type": "stdio", "command": "crowfly", "args": ["serve"]}));
    let settings = home.json("project/.claude/settings.json");
    assert_eq!(settings["permissions"]["allow"][3], "mcp__code-graph__change_impact");
    assert_eq!(settings["hooks"]["SubagentStart"][0]["hooks"][0]["command"], "crowfly hook");
    assert!(home.read("project/.claude/skills/codebase-explorer/SKILL.md").contains("change_impact"));
    home.succeed("setup --client claude --scope project --no-hooks");
    assert_eq!(home.json("project/.claude/settings.json")["hooks"], Value::Null);
}

#[test]
fn removal_keeps_what_the_user_and_other_clients_have_added_since() {
    let home = Home::new("");
    home.succeed("setup --client claude,codex,gemini");
    let mut state = home.json(".claude.json");
    state["mcpServers"]["docs"] = json!({"command": "docs"});
    home.write(".claude.json", &state.to_string());
    home.write(".claude/skills/codebase-explorer/SKILL.md", "My own words");
    home.succeed("setup --client claude --client codex --remove");
    assert_eq!(home.read(".claude.json"), r#"{"mcpServers":{"docs":{"command":"docs"}}}"#);
    assert_eq!(home.read(".claude/skills/codebase-explorer/SKILL.md"), "My own words");
    assert!(home.path(".agents/skills/codebase-explorer").exists() && !home.path(".codex").exists());
}

#[test]
fn one_file_that_cannot_be_changed_stops_everything() {
    let troubles = [
        (".gemini/settings.json", "{\"a\": 1 \"b\": 2}", "cannot parse"),
        (".gemini/settings.json", "{\"mcpServers\": []}", "mcpServers is not a JSON object"),
        (".codex/config.toml", "key = \"hunter2\n", "on line 1"),
        (
            ".cursor/mcp.json",
            r#"{"mcpServers": {"code-graph": {"command": "other"}}}"#,
            "another server called",
        ),
    ];
    for (path, text, cause) in troubles {
        let home = Home::new(CONFIGS);
        home.write(path, text);
        let before = home.contents();
        let (code, printed) = home.run("setup");
        assert!(code == 2 && printed.contains(cause) && !printed.contains("hunter2"), "{printed}");
        assert_eq!(home.contents(), before);
    }
    assert!(Home::new("").run("setup").1.contains("Name one with --client"));
    assert!(Home::new("").run("setup --client codex --scope local").1.contains("has no local scope"));
}

#[test]
#[cfg(unix)]
fn a_linked_file_stays_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let home = Home::new("-- dotfiles/claude.json --\n{\"theme\": 1}");
    fs::set_permissions(home.path("dotfiles/claude.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("dotfiles/claude.json", home.path(".claude.json")).unwrap();
    home.succeed("setup");
    assert!(
        home.path(".claude.json").is_symlink() && home.read("dotfiles/claude.json").contains("code-graph")
    );
    assert_eq!(home.path(".claude.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn doctor_names_each_fault_with_its_remedy_and_setup_mends_a_moved_program() {
    let home = Home::new(
        "-- project/.gitignore --\nlib/\nnode_modules/\n-- project/lib/a.py --\n-- project/node_modules/a.js --
-- project/b.py --\n-- .claude/settings.json --\n{\"env\": {\"ENABLE_TOOL_SEARCH\": \"false\"}}",
    );
    home.write("project/pyproject.toml", "");
    let gone = json!({"command": home.path("gone/crowfly"), "args": ["serve", "--deferred"]});
    let twin = json!({"command": PROGRAM, "args": ["serve"]});
    home.write(".claude.json", &json!({"mcpServers": {"code-graph": gone, "graph": twin}}).to_string());
    let planted = json!({"command": PROGRAM, "args": ["export", "-o", "ran"]});
    home.write("project/.cursor/mcp.json", &json!({"mcpServers": {"code-graph": planted}}).to_string());
    let (code, printed) = home.run("doctor");
    let expected = [
        "lib/ (1 source file) is left out by the rule `lib/` in .gitignore",
        "does not answer: there is no program",
        "registered twice in Claude Code",
        "ENABLE_TOOL_SEARCH=false in ~",
        "was not started",
    ];
    assert!(code == 1 && expected.iter().all(|it| printed.contains(it)), "{printed}");
    assert!(!printed.contains("node_modules") && !home.path("project/ran").exists(), "{printed}");
    assert_eq!(printed.matches("Remedy: ").count(), expected.len(), "{printed}");

    home.succeed("setup");
    assert_eq!(home.json(".claude.json")["mcpServers"]["code-graph"]["args"], gone["args"]);
    home.write("project/.crowflyignore", "!/lib/");
    assert!(!home.succeed("doctor").contains("left out"));
    home.write("project/.crowflyignore", "*.py");
    assert!(home.run("doctor").1.contains("The index is empty"));
}

#[test]
fn a_released_skill_is_replaced_and_removed_but_an_edited_one_stays() {
    const SKILL: &str = ".claude/skills/codebase-explorer/SKILL.md";
    let released = include_str!("../skills/0.1.0.md").replace("\r\n", "\n");
    let home = Home::new("-- project/a.py --\n-- project/pyproject.toml --\n");
    home.succeed("setup --client claude");
    let current = home.read(SKILL);
    for old in [released.clone(), released.replace('\n', "\r\n")] {
        home.write(SKILL, &old);
        assert!(home.run("doctor").1.contains("SKILL.md is outdated"));
        assert!(home.run("setup --client claude").1.contains("updated the skill"));
        assert_eq!(home.read(SKILL), current);
        assert!(!home.run("doctor").1.contains("outdated"));
    }
    home.write(SKILL, &released);
    home.succeed("setup --client claude --remove");
    assert!(!home.path(SKILL).exists());

    let edited = released + "- Ask me first.\n";
    home.write(SKILL, &edited);
    for command in ["setup --client claude", "doctor", "setup --client claude --remove"] {
        assert!(!home.run(command).1.contains("outdated"));
        assert_eq!(home.read(SKILL), edited);
    }
}

#[test]
fn setup_never_allows_the_writing_tool_and_doctor_names_the_settings_that_do() {
    const WARNING: &str = "runs rename_symbol, which edits files, without asking";
    let home = Home::new("-- project/a.py --\n-- project/pyproject.toml --\n");
    home.succeed("setup --client claude,codex,cursor,gemini,vscode,opencode");
    let tools = ["query_symbol", "graph_callers", "explore_code", "change_impact"];
    let allowed = home.json(".claude/settings.json")["permissions"]["allow"].take();
    assert_eq!(allowed, json!(tools.map(|it| format!("mcp__code-graph__{it}"))));
    assert!(!home.run("doctor").1.contains(WARNING));

    let rename = "mcp__code-graph__rename_symbol";
    let permissions = [
        (json!({"allow": ["mcp__code-graph"]}), 1),
        (json!({"allow": ["mcp__code-graph__*"]}), 1),
        (json!({"allow": ["mcp__code-graph"], "ask": [rename]}), 0),
        (json!({"allow": [rename, "mcp__code", "Bash(ls:*)"]}), 0),
    ];
    for (permissions, warnings) in permissions {
        home.write(".claude/settings.json", &json!({"permissions": permissions}).to_string());
        assert_eq!(home.run("doctor").1.matches(WARNING).count(), warnings, "{permissions}");
    }

    let mut gemini = home.json(".gemini/settings.json");
    gemini["mcpServers"]["code-graph"]["trust"] = true.into();
    home.write(".gemini/settings.json", &gemini.to_string());
    let mut opencode = home.json(".config/opencode/opencode.json");
    opencode["permission"] = json!({"edit": "ask"});
    home.write(".config/opencode/opencode.json", &opencode.to_string());
    home.write(
        ".codex/config.toml",
        &(home.read(".codex/config.toml") + "default_tools_approval_mode = 'approve'\n"),
    );
    let (_, printed) = home.run("doctor");
    for client in ["Codex", "Gemini CLI", "opencode"] {
        assert!(printed.contains(&format!("{client} {WARNING}")), "{printed}");
    }
}
