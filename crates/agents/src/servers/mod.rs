//! The MCP servers that the user's clients would load here.

mod choice;
mod launch;
mod rules;
mod syntax;
pub(crate) mod trust;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value};

pub(crate) use self::choice::{ALWAYS_LOAD_MARK, Choice};
pub(crate) use self::launch::{Launch, Unsupported, runs_crowfly};
pub(crate) use self::rules::Rules;
pub(crate) use self::syntax::{Syntax, editor_variable};
use crate::clients::{CLAUDE_CODE, CLAUDE_FOLDER, CLAUDE_STATE, Client, GEMINI_HOME, Scope};
use crate::config::{self, items};
use crate::machine::{Machine, Place};

/// One entry in one client's table of servers.
pub(crate) struct Registration {
    pub(crate) client: &'static Client,
    pub(crate) scope: Scope,
    pub(crate) file: PathBuf,
    /// A plugin's server is `plugin:PLUGIN:SERVER`.
    pub(crate) name: String,
    pub(crate) entry: Value,
    /// The folder of the plugin that brings it.
    pub(crate) plugin: Option<PathBuf>,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Enabled,
    /// It comes with the project, and nothing shows that the user has agreed to run it.
    Unapproved,
    Disabled,
    /// Another scope has a server of this name.
    Shadowed,
}

/// What the clients' files say.
pub(crate) struct Inventory<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) registrations: Vec<Registration>,
    /// Claude Code's settings files, strongest first.
    pub(crate) claude_settings: Vec<(PathBuf, Value)>,
    /// Why some files could not be read.
    pub(crate) failures: Vec<String>,
}

impl<'a> Inventory<'a> {
    pub(crate) fn of(machine: &'a Machine) -> Self {
        Self::with(machine, &[])
    }

    /// The `named` clients count as installed.
    pub(crate) fn with(machine: &'a Machine, named: &[&Client]) -> Self {
        let mut inventory =
            Self { machine, registrations: Vec::new(), claude_settings: Vec::new(), failures: Vec::new() };
        for &(_, place) in CLAUDE_CODE.settings {
            let path = machine.path(place);
            let settings = inventory.read(&path);
            inventory.claude_settings.push((path, settings));
        }
        let mut paths_read = Vec::new();
        for client in Client::all() {
            let is_installed = named.contains(&client) || client.is_installed(machine);
            for file in client.server_files {
                for path in paths_of(machine, client, file.scope, file.place) {
                    // A file that two clients read does not show that both are here.
                    if is_installed || !paths_read.contains(&(path.clone(), file.scope)) {
                        paths_read.push((path.clone(), file.scope));
                        let table =
                            config::at(&inventory.read(&path), &file.keys(machine)).as_object().cloned();
                        inventory.register(client, file.scope, &path, table.unwrap_or_default(), None);
                    }
                }
            }
        }
        inventory.register_plugins();
        inventory.settle_states();
        inventory
    }

    fn read(&mut self, path: &Path) -> Value {
        config::read(path).unwrap_or_else(|error| {
            let failure = format!("{error:#}");
            if !self.failures.contains(&failure) {
                self.failures.push(failure);
            }
            Value::Null
        })
    }

    fn register(
        &mut self,
        client: &'static Client,
        scope: Scope,
        file: &Path,
        table: Map<String, Value>,
        plugin: Option<&Path>,
    ) {
        for (name, entry) in table.into_iter().filter(|(_, entry)| entry.is_object()) {
            let (file, plugin) = (file.to_owned(), plugin.map(Path::to_owned));
            self.registrations.push(Registration {
                client,
                scope,
                file,
                name,
                entry,
                plugin,
                state: State::Enabled,
            });
        }
    }

    fn register_plugins(&mut self) {
        let installed = self.read(&self.machine.path(Place(CLAUDE_FOLDER, "plugins/installed_plugins.json")));
        for (id, installs) in installed["plugins"].as_object().into_iter().flatten() {
            let choice = self.claude_settings.iter().find_map(|(_, it)| it["enabledPlugins"][id].as_bool());
            let folder = items(installs).iter().find_map(|it| it["installPath"].as_str());
            let Some(folder) = folder.map(Path::new).filter(|_| choice == Some(true)) else { continue };
            let plugin = id.split('@').next().unwrap_or(id);
            for (file, is_own_file) in [(".mcp.json", true), (".claude-plugin/plugin.json", false)] {
                let content = self.read(&folder.join(file));
                let table = content["mcpServers"].as_object().or(content.as_object().filter(|_| is_own_file));
                let named = table
                    .into_iter()
                    .flatten()
                    .map(|(name, it)| (format!("plugin:{plugin}:{name}"), it.clone()));
                self.register(CLAUDE_CODE, Scope::User, &folder.join(file), named.collect(), Some(folder));
            }
        }
    }

    fn settle_states(&mut self) {
        let machine = self.machine;
        let claude = self.read(&machine.path(CLAUDE_STATE))["projects"][machine.project_key()].take();
        let (codex_trusts, copilot_trusts) = (trust::codex(machine), trust::copilot(machine));
        let gemini = self.read(&machine.path(Place(GEMINI_HOME, ".gemini/settings.json")));
        let gemini_switches =
            self.read(&machine.path(Place(GEMINI_HOME, ".gemini/mcp-server-enablement.json")));
        // The project's own files could approve anything, so they count only in a folder that the user trusts.
        let is_trusted = claude["hasTrustDialogAccepted"] == true;
        let scopes = CLAUDE_CODE.settings.iter().map(|(scope, _)| *scope);
        let settings: Vec<(Scope, &Value)> = scopes
            .zip(self.claude_settings.iter().map(|(_, it)| it))
            .chain([(Scope::User, &claude)])
            .collect();
        let mut loaded: Vec<(&str, String)> = Vec::new();
        for it in &mut self.registrations {
            let lists = |list: &Value| items(list).iter().any(|name| *name == it.name);
            let is_shared = it.scope == Scope::Project;
            let (is_disabled, is_approved) = match it.client.id {
                "claude" => (
                    lists(&claude["disabledMcpServers"])
                        || is_shared && settings.iter().any(|(_, it)| lists(&it["disabledMcpjsonServers"])),
                    settings.iter().filter(|(scope, _)| is_trusted || *scope == Scope::User).any(
                        |(_, it)| {
                            it["enableAllProjectMcpServers"] == true || lists(&it["enabledMcpjsonServers"])
                        },
                    ),
                ),
                "codex" => (it.entry["enabled"] == false, codex_trusts),
                "copilot-cli" => (false, copilot_trusts),
                "gemini" => (
                    lists(&gemini["mcp"]["excluded"]) || gemini_switches[&it.name]["enabled"] == false,
                    false,
                ),
                _ => (it.entry["enabled"] == false || it.entry["disabled"] == true, false),
            };
            let key = (it.client.id, it.name.clone());
            it.state = if is_disabled {
                State::Disabled
            } else if loaded.contains(&key) {
                State::Shadowed
            } else if is_shared && !is_approved {
                State::Unapproved
            } else {
                loaded.push(key);
                State::Enabled
            };
        }
    }
}

/// Claude Code reads the project file of the folder that it starts in and of each one above.
fn paths_of(machine: &Machine, client: &Client, scope: Scope, place: Place) -> Vec<PathBuf> {
    let path = machine.path(place);
    match scope {
        Scope::Project if client == CLAUDE_CODE => {
            machine.working_folder.ancestors().map(|it| it.join(place.1)).collect()
        }
        // In the home folder, the user's file would be read as the project's too.
        Scope::Project if client.files_of(Scope::User).any(|it| machine.path(it.place) == path) => Vec::new(),
        _ => vec![path],
    }
}

/// A server's name as it stands in the names of its tools.
pub(crate) fn spelled(server: &str) -> String {
    server.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_")
}

impl Registration {
    /// How to reach it, with each variable as `${NAME}`.
    pub(crate) fn respelled(&self) -> Result<Launch> {
        Ok(self.client.syntax.respelled(&Launch::of_entry(&self.entry)?))
    }

    /// How to reach it, with variables expanded as its client would.
    pub(crate) fn launch(&self, machine: &Machine) -> Result<Launch> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut launch = self.respelled()?.expanded(&|name| match (name, &self.plugin) {
            ("CLAUDE_PLUGIN_ROOT", Some(folder)) => Some(text(folder)),
            ("CLAUDE_PROJECT_DIR", Some(_)) => Some(text(&machine.project)),
            _ => editor_variable(name, Some(&machine.project)).or_else(|| env::var(name).ok()),
        });
        if let Launch::Stdio { cwd, .. } = &mut launch {
            let own = cwd.as_deref().filter(|_| self.client != CLAUDE_CODE);
            *cwd = Some(text(
                &own.map_or_else(|| machine.working_folder.clone(), |it| machine.project.join(it)),
            ));
        }
        Ok(launch)
    }

    /// Such as `Claude Code, user scope, ~/.claude.json`.
    pub(crate) fn whereabouts(&self, machine: &Machine) -> String {
        let scope = if self.plugin.is_some() { "plugin".to_owned() } else { format!("{} scope", self.scope) };
        format!("{}, {scope}, {}", self.client.name, machine.shown(&self.file))
    }
}
