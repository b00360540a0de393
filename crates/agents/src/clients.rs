//! The table of clients.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Serialize;
use serde_json::{Value, json};

use crate::machine::Base::{Home, MainWorktree, Movable, Project};
use crate::machine::{Base, Machine, Place};

/// Whom a setting is for. Where two scopes name one server, the earlier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// This user, in this project.
    Local,
    /// Everyone who works on this project.
    Project,
    /// This user, everywhere.
    User,
}

/// A program that runs an agent and loads MCP servers.
pub struct Client {
    /// What `--client` calls it.
    pub id: &'static str,
    /// Other values of `--client` that mean it.
    pub aliases: &'static [&'static str],
    pub(crate) name: &'static str,
    /// It is installed if one of these is on the PATH, or one of the `traces` exists.
    programs: &'static [&'static str],
    traces: &'static [Place],
    /// Within a scope, setup writes to the first that exists, else to the first.
    pub(crate) server_files: &'static [ServerFile],
    /// The folders of the user's skills and the project's.
    skills: [Place; 2],
    /// The files that hold its permissions and hooks.
    pub(crate) settings: &'static [(Scope, Place)],
    /// What the user must know for the files of a scope to take effect.
    pub(crate) caveats: &'static [(Scope, &'static str)],
}

/// A file with a table of servers.
pub(crate) struct ServerFile {
    pub(crate) scope: Scope,
    pub(crate) place: Place,
    table: &'static str,
    /// The entry for a program that is run with `serve`.
    pub(crate) entry: fn(&str) -> Value,
}

pub(crate) const CLAUDE_CODE: &Client = &CLIENTS[0];
pub(crate) const CLAUDE_FOLDER: Base = Movable("CLAUDE_CONFIG_DIR", ".claude");
pub(crate) const CLAUDE_STATE: Place = Place(Movable("CLAUDE_CONFIG_DIR", ""), ".claude.json");
pub(crate) const CODEX_FOLDER: Base = Movable("CODEX_HOME", ".codex");
pub(crate) const GEMINI_HOME: Base = Movable("GEMINI_CLI_HOME", "");
const XDG_CONFIG: Base = Movable("XDG_CONFIG_HOME", ".config");
const SHARED_SKILLS: [Place; 2] = [Place(Home, ".agents/skills"), Place(Project, ".agents/skills")];
const VS_CODE_PROFILE: Place = if cfg!(windows) {
    Place(Movable("APPDATA", "AppData/Roaming"), "Code/User/mcp.json")
} else if cfg!(target_os = "macos") {
    Place(Home, "Library/Application Support/Code/User/mcp.json")
} else {
    Place(XDG_CONFIG, "Code/User/mcp.json")
};

/// Every client that crowfly knows.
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
        traces: &[Place(Home, ".vscode"), Place(Home, ".copilot"), VS_CODE_PROFILE],
        server_files: &[
            file(Scope::Project, Place(Project, ".mcp.json"), "mcpServers", typed),
            file(Scope::Project, Place(Project, ".vscode/mcp.json"), "servers", typed),
            file(Scope::User, Place(Home, ".copilot/mcp-config.json"), "mcpServers", with_all_tools),
            file(Scope::User, VS_CODE_PROFILE, "servers", typed),
        ],
        skills: [Place(Home, ".copilot/skills"), Place(Project, ".github/skills")],
        settings: &[],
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
        caveats: &[],
    },
];

const fn file(scope: Scope, place: Place, table: &'static str, entry: fn(&str) -> Value) -> ServerFile {
    ServerFile { scope, place, table, entry }
}

fn plain(program: &str) -> Value {
    json!({"command": program, "args": ["serve"]})
}

fn typed(program: &str) -> Value {
    json!({"type": "stdio", "command": program, "args": ["serve"]})
}

fn with_all_tools(program: &str) -> Value {
    json!({"type": "stdio", "command": program, "args": ["serve"], "tools": ["*"]})
}

fn as_list(program: &str) -> Value {
    json!({"type": "local", "command": [program, "serve"], "enabled": true})
}

impl Client {
    pub(crate) fn is_installed(&self, machine: &Machine) -> bool {
        self.traces.iter().any(|&place| machine.path(place).exists())
            || self.programs.iter().any(|program| which::which(program).is_ok())
    }

    pub(crate) fn files_of(&self, scope: Scope) -> impl Iterator<Item = &'static ServerFile> {
        self.server_files.iter().filter(move |file| file.scope == scope)
    }

    pub(crate) fn skills_folder(&self, machine: &Machine, scope: Scope) -> PathBuf {
        let [user, project] = self.skills;
        machine.path(match scope {
            Scope::Local => Place(MainWorktree, project.1),
            Scope::Project => project,
            Scope::User => user,
        })
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl ServerFile {
    /// The keys that lead to the table of servers.
    pub(crate) fn keys(&self, machine: &Machine) -> Vec<String> {
        let table = self.table.to_owned();
        match self.scope {
            Scope::Local => vec!["projects".to_owned(), machine.project_key(), table],
            Scope::Project | Scope::User => vec![table],
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Local => "local",
            Self::Project => "project",
            Self::User => "user",
        })
    }
}

impl FromStr for Scope {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let scope = [Self::User, Self::Project, Self::Local].into_iter().find(|it| it.to_string() == text);
        scope.ok_or("use user, project or local")
    }
}
