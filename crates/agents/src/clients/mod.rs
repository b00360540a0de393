//! What crowfly must know of an agent client.

mod table;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Serialize;
use serde_json::{Value, json};

pub use self::table::CLIENTS;
pub(crate) use self::table::{
    CLAUDE_CODE, CLAUDE_FOLDER, CLAUDE_STATE, CODEX_FOLDER, COPILOT_FOLDER, GEMINI_HOME, UNMOVED_COPILOT,
};
use crate::machine::Base::MainWorktree;
use crate::machine::{Machine, Place};
use crate::servers::Syntax;

/// The environment variable in which a client tells the server which folder is open.
pub const WORKSPACE_VARIABLE: &str = "CROWFLY_WORKSPACE";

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
    pub(crate) start: Start,
    /// How its files spell variables.
    pub(crate) syntax: Syntax,
    /// What the user must know for the files of a scope to take effect.
    pub(crate) caveats: &'static [(Scope, &'static str)],
}

/// A file with a table of servers.
pub(crate) struct ServerFile {
    pub(crate) scope: Scope,
    pub(crate) place: Place,
    table: &'static str,
    /// The entry for a program with its arguments.
    pub(crate) entry: fn(&str, &[&str]) -> Value,
}

/// Where a client starts a user's server, and how the server can learn which project is open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// In the folder that the user works in.
    InProject,
    /// Anywhere. It lists its folders as roots.
    WithRoots,
    /// The same, and it expands `${workspaceFolder}` in any entry.
    WithVariable,
    /// Anywhere, and it says nothing. The agent must name the project.
    Blind,
}

impl Client {
    /// Every client that crowfly knows.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        CLIENTS.iter().chain(&table::FURTHER_CLIENTS)
    }

    /// The entry that runs `crowfly serve`.
    pub(crate) fn serving(&self, file: &ServerFile, program: &str) -> Value {
        match self.start {
            Start::Blind => (file.entry)(program, &["serve", "--any-root"]),
            Start::WithVariable => {
                let mut entry = (file.entry)(program, &["serve"]);
                entry["env"] = json!({WORKSPACE_VARIABLE: "${workspaceFolder}"});
                entry
            }
            Start::InProject | Start::WithRoots => (file.entry)(program, &["serve"]),
        }
    }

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
