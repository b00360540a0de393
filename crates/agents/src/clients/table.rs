//! The table of clients.

use serde_json::{Value, json};

use super::{Client, Scope, ServerFile, Start};
use crate::machine::Base::{Home, MainWorktree, Movable, Project};
use crate::machine::{Base, Place};
use crate::servers::Syntax;

pub(crate) const CLAUDE_CODE: &Client = &CLIENTS[0];
pub(crate) const CLAUDE_FOLDER: Base = Movable("CLAUDE_CONFIG_DIR", ".claude");
pub(crate) const CLAUDE_STATE: Place = Place(Movable("CLAUDE_CONFIG_DIR", ""), ".claude.json");
pub(crate) const CODEX_FOLDER: Base = Movable("CODEX_HOME", ".codex");
pub(crate) const GEMINI_HOME: Base = Movable("GEMINI_CLI_HOME", "");
const XDG_CONFIG: Base = Movable("XDG_CONFIG_HOME", ".config");
const SHARED_SKILLS: [Place; 2] = [Place(Home, ".agents/skills"), Place(Project, ".agents/skills")];
pub(crate) const COPILOT_FOLDER: Base = Movable("COPILOT_HOME", ".copilot");
const CLINE_FOLDER: Base = Movable("CLINE_DIR", ".cline");
const QWEN_FOLDER: Base = Movable("QWEN_HOME", ".qwen");
const APP_DATA: Base = Movable("APPDATA", "AppData/Roaming");

/// VS Code and Copilot CLI share these.
const COPILOT_SERVERS: ServerFile =
    file(Scope::User, Place(COPILOT_FOLDER, "mcp-config.json"), "mcpServers", with_all_tools);
const COPILOT_SKILLS: [Place; 2] = [Place(COPILOT_FOLDER, "skills"), Place(Project, ".github/skills")];
/// The servers and skills as the first release placed them, whatever `COPILOT_HOME` said.
pub(crate) const UNMOVED_COPILOT: (ServerFile, Place) = (
    ServerFile { place: Place(Home, ".copilot/mcp-config.json"), ..COPILOT_SERVERS },
    Place(Home, ".copilot/skills"),
);

macro_rules! in_vs_code_profile {
    ($path:literal) => {
        if cfg!(target_os = "macos") {
            Place(Home, concat!("Library/Application Support/Code/User/", $path))
        } else {
            Place(if cfg!(windows) { APP_DATA } else { XDG_CONFIG }, concat!("Code/User/", $path))
        }
    };
}
const VS_CODE_PROFILE: Place = in_vs_code_profile!("mcp.json");
/// Where the extension kept its servers before it shared them with the command line.
const CLINE_IN_VS_CODE: Place =
    in_vs_code_profile!("globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json");
/// Windsurf's successor, Devin Desktop, has this file too.
const DEVIN_SERVERS: Place =
    Place(if cfg!(windows) { APP_DATA } else { XDG_CONFIG }, "devin/mcp_config.json");
const ZED_SETTINGS: Place = if cfg!(windows) {
    Place(APP_DATA, "Zed/settings.json")
} else if cfg!(target_os = "macos") {
    Place(Home, ".config/zed/settings.json")
} else {
    Place(XDG_CONFIG, "zed/settings.json")
};

/// Six of the clients that crowfly knows. [`Client::all`] has every one.
pub static CLIENTS: [Client; 6] = [
    Client {
        id: "claude",
        aliases: &["claude-code"],
        name: "Claude Code",
        programs: &["claude"],
        traces: &[Place(CLAUDE_FOLDER, ""), CLAUDE_STATE],
        server_files: &[
            file(Scope::Local, CLAUDE_STATE, "mcpServers", typed),
            file(Scope::Project, Place(Project, ".mcp.json"), "mcpServers", typed),
            file(Scope::User, CLAUDE_STATE, "mcpServers", typed),
        ],
        skills: [Place(CLAUDE_FOLDER, "skills"), Place(Project, ".claude/skills")],
        settings: &[
            (Scope::Local, Place(MainWorktree, ".claude/settings.local.json")),
            (Scope::Project, Place(Project, ".claude/settings.json")),
            (Scope::User, Place(CLAUDE_FOLDER, "settings.json")),
        ],
        start: Start::InProject,
        syntax: Syntax::Braced,
        caveats: &[
            (Scope::Project, "Claude Code asks each user once before it starts a project's server."),
            (
                Scope::Project,
                "Claude Code reads a project's permissions and hooks only if it starts in the top folder.",
            ),
            (Scope::Local, "The local settings name a path on this machine, so do not commit them."),
        ],
    },
    Client {
        id: "codex",
        aliases: &[],
        name: "Codex",
        programs: &["codex"],
        traces: &[Place(CODEX_FOLDER, "")],
        server_files: &[
            file(Scope::Project, Place(Project, ".codex/config.toml"), "mcp_servers", plain),
            file(Scope::User, Place(CODEX_FOLDER, "config.toml"), "mcp_servers", plain),
        ],
        skills: SHARED_SKILLS,
        settings: &[],
        start: Start::InProject,
        syntax: Syntax::Literal,
        caveats: &[(
            Scope::Project,
            "Codex reads a project's settings only if you have trusted the project.",
        )],
    },
    Client {
        id: "cursor",
        aliases: &[],
        name: "Cursor",
        programs: &["cursor", "cursor-agent"],
        traces: &[Place(Home, ".cursor")],
        server_files: &[
            file(Scope::Project, Place(Project, ".cursor/mcp.json"), "mcpServers", plain),
            file(Scope::User, Place(Home, ".cursor/mcp.json"), "mcpServers", plain),
        ],
        skills: SHARED_SKILLS,
        settings: &[],
        start: Start::WithVariable,
        syntax: Syntax::Editor,
        caveats: &[],
    },
    Client {
        id: "gemini",
        aliases: &["gemini-cli"],
        name: "Gemini CLI",
        programs: &["gemini"],
        traces: &[Place(GEMINI_HOME, ".gemini")],
        server_files: &[
            file(Scope::Project, Place(Project, ".gemini/settings.json"), "mcpServers", plain),
            file(Scope::User, Place(GEMINI_HOME, ".gemini/settings.json"), "mcpServers", plain),
        ],
        skills: [Place(GEMINI_HOME, ".agents/skills"), SHARED_SKILLS[1]],
        settings: &[],
        start: Start::InProject,
        syntax: Syntax::Shell,
        caveats: &[
            (
                Scope::Project,
                "Gemini CLI reads a project's settings only if it starts in the top folder, and you trust that.",
            ),
            (Scope::User, "Gemini CLI starts servers only in folders that you have trusted."),
        ],
    },
    Client {
        id: "vscode",
        aliases: &["vs-code", "code", "copilot"],
        name: "VS Code",
        programs: &["code"],
        traces: &[Place(Home, ".vscode"), Place(COPILOT_FOLDER, ""), VS_CODE_PROFILE],
        server_files: &[
            file(Scope::Project, Place(Project, ".mcp.json"), "mcpServers", typed),
            file(Scope::Project, Place(Project, ".vscode/mcp.json"), "servers", typed),
            COPILOT_SERVERS,
            file(Scope::User, VS_CODE_PROFILE, "servers", typed),
        ],
        skills: COPILOT_SKILLS,
        settings: &[],
        start: Start::WithRoots,
        syntax: Syntax::Editor,
        caveats: &[],
    },
    Client {
        id: "opencode",
        aliases: &[],
        name: "opencode",
        programs: &["opencode"],
        traces: &[Place(XDG_CONFIG, "opencode")],
        server_files: &[
            file(Scope::Project, Place(Project, "opencode.json"), "mcp", as_list),
            file(Scope::Project, Place(Project, "opencode.jsonc"), "mcp", as_list),
            file(Scope::User, Place(XDG_CONFIG, "opencode/opencode.json"), "mcp", as_list),
            file(Scope::User, Place(XDG_CONFIG, "opencode/opencode.jsonc"), "mcp", as_list),
        ],
        skills: SHARED_SKILLS,
        settings: &[],
        start: Start::InProject,
        syntax: Syntax::Opencode,
        caveats: &[],
    },
];

/// The others. The length of [`CLIENTS`] is part of its type, which callers may have written out.
pub(super) static FURTHER_CLIENTS: [Client; 6] = [
    Client {
        id: "copilot-cli",
        aliases: &[],
        name: "Copilot CLI",
        programs: &["copilot"],
        traces: &[Place(COPILOT_FOLDER, "config.json")],
        server_files: &[
            file(Scope::Project, Place(Project, ".mcp.json"), "mcpServers", typed),
            file(Scope::Project, Place(Project, ".github/mcp.json"), "mcpServers", typed),
            COPILOT_SERVERS,
        ],
        skills: COPILOT_SKILLS,
        settings: &[],
        start: Start::InProject,
        syntax: Syntax::Shell,
        caveats: &[(
            Scope::Project,
            "Copilot CLI starts a project's servers only if you have trusted the folder.",
        )],
    },
    Client {
        id: "windsurf",
        aliases: &["devin"],
        name: "Windsurf",
        programs: &["windsurf"],
        traces: &[Place(Home, ".codeium/windsurf"), DEVIN_SERVERS],
        server_files: &[
            file(Scope::User, Place(Home, ".codeium/windsurf/mcp_config.json"), "mcpServers", plain),
            file(Scope::User, DEVIN_SERVERS, "mcpServers", plain),
        ],
        skills: [Place(Home, ".codeium/windsurf/skills"), Place(Project, ".windsurf/skills")],
        settings: &[],
        start: Start::Blind,
        syntax: Syntax::Editor,
        caveats: &[],
    },
    Client {
        id: "zed",
        aliases: &[],
        name: "Zed",
        programs: &["zed", "zeditor"],
        traces: &[ZED_SETTINGS],
        server_files: &[
            file(Scope::Project, Place(Project, ".zed/settings.json"), "context_servers", plain),
            file(Scope::User, ZED_SETTINGS, "context_servers", plain),
        ],
        skills: SHARED_SKILLS,
        settings: &[],
        // It means to start it in the project, but may do so before that is open.
        start: Start::Blind,
        syntax: Syntax::Literal,
        caveats: &[(Scope::Project, "Zed reads a project's settings only if you have trusted the project.")],
    },
    Client {
        id: "cline",
        aliases: &[],
        name: "Cline",
        programs: &["cline"],
        traces: &[Place(CLINE_FOLDER, ""), CLINE_IN_VS_CODE],
        server_files: &[
            file(
                Scope::User,
                Place(CLINE_FOLDER, "data/settings/cline_mcp_settings.json"),
                "mcpServers",
                plain,
            ),
            file(Scope::User, CLINE_IN_VS_CODE, "mcpServers", plain),
        ],
        skills: [Place(CLINE_FOLDER, "skills"), Place(Project, ".cline/skills")],
        settings: &[],
        start: Start::Blind,
        syntax: Syntax::Editor,
        caveats: &[],
    },
    Client {
        id: "kiro",
        aliases: &["kiro-cli"],
        name: "Kiro",
        programs: &["kiro", "kiro-cli"],
        traces: &[Place(Home, ".kiro")],
        server_files: &[
            file(Scope::Project, Place(Project, ".kiro/settings/mcp.json"), "mcpServers", plain),
            file(Scope::User, Place(Home, ".kiro/settings/mcp.json"), "mcpServers", plain),
        ],
        skills: [Place(Home, ".kiro/skills"), Place(Project, ".kiro/skills")],
        settings: &[],
        start: Start::Blind,
        syntax: Syntax::Braced,
        caveats: &[],
    },
    Client {
        id: "qwen",
        aliases: &["qwen-code"],
        name: "Qwen Code",
        programs: &["qwen"],
        traces: &[Place(QWEN_FOLDER, "")],
        server_files: &[
            file(Scope::Project, Place(Project, ".qwen/settings.json"), "mcpServers", plain),
            file(Scope::User, Place(QWEN_FOLDER, "settings.json"), "mcpServers", plain),
        ],
        skills: [Place(QWEN_FOLDER, "skills"), Place(Project, ".qwen/skills")],
        settings: &[],
        start: Start::InProject,
        syntax: Syntax::Shell,
        caveats: &[(
            Scope::Project,
            "Qwen Code reads a project's settings only if it starts in the top folder, and asks before it starts their servers.",
        )],
    },
];

const fn file(
    scope: Scope,
    place: Place,
    table: &'static str,
    entry: fn(&str, &[&str]) -> Value,
) -> ServerFile {
    ServerFile { scope, place, table, entry }
}

fn plain(program: &str, args: &[&str]) -> Value {
    json!({"command": program, "args": args})
}

fn typed(program: &str, args: &[&str]) -> Value {
    json!({"type": "stdio", "command": program, "args": args})
}

fn with_all_tools(program: &str, args: &[&str]) -> Value {
    json!({"type": "stdio", "command": program, "args": args, "tools": ["*"]})
}

fn as_list(program: &str, args: &[&str]) -> Value {
    let words = [&[program], args].concat();
    json!({"type": "local", "command": words, "enabled": true})
}
