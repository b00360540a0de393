//! `gateway import`: copying clients' servers into the gateway's file. The clients' own files stay as they are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value, json};
use tokio::task::JoinSet;

use super::Settings;
use crate::clients::{CLIENTS, Client, Scope};
use crate::config::{self, write_atomically};
use crate::connection::{self, Class};
use crate::machine::Machine;
use crate::secrets::pattern;
use crate::servers::{Choice, Inventory, Launch, Registration, State, runs_crowfly};

const TABLE: &str = "mcpServers";
const SIGN_IN: &str = "it needs an OAuth sign-in";

pattern!(VARIABLE, r"(?:\$\{(?:env:)?|\{env:)([A-Za-z_][A-Za-z0-9_]*)");

/// What to import.
pub struct Import {
    /// None means all.
    pub clients: Vec<&'static Client>,
    /// Whether to take the project's servers that the user has not approved.
    pub trusts_project: bool,
    /// Whether to write nothing.
    pub dry_run: bool,
}

impl Import {
    /// Returns what to tell the user.
    pub async fn run(&self, machine: &Machine, settings: &Settings) -> Result<Vec<String>> {
        let inventory = Inventory::of(machine);
        let is_chosen = |it: &&Registration| self.clients.is_empty() || self.clients.contains(&it.client);
        let registrations: Vec<&Registration> = inventory.registrations.iter().filter(is_chosen).collect();
        let mut lines: Vec<String> =
            inventory.failures.iter().map(|why| format!("Passed over: {why}")).collect();
        ensure!(!registrations.is_empty(), "there is no server to import. {}", lines.join(". "));
        let mut obstacles: Vec<Option<String>> = registrations.iter().map(|it| self.obstacle(it)).collect();
        for position in needing_sign_in(&registrations, &obstacles, machine, settings).await {
            obstacles[position] = Some(SIGN_IN.to_owned());
        }
        let (mut draft, mut moved) = (Draft::of(&settings.file)?, Vec::new());
        for (&it, obstacle) in registrations.iter().zip(obstacles) {
            let subject = format!("{} ({})", it.name, it.whereabouts(machine));
            let outcome = match obstacle {
                Some(why) => Err(why),
                None => draft.add(it, converted(it, machine)?)?,
            };
            moved.extend(outcome.is_ok().then_some(it));
            lines.push(match outcome {
                Ok(what) => format!("{subject}: {what}"),
                Err(why) => format!("{subject}: left with the client, because {why}"),
            });
        }
        let shown = settings.file.display();
        if self.dry_run || !draft.is_changed {
            lines.push(format!("{shown} was not changed."));
        } else {
            write_atomically(&settings.file, &draft.text, true)
                .map_err(|why| anyhow!("cannot write {shown}: {why}"))?;
            lines.push(format!("Wrote {shown}."));
        }
        for client in &CLIENTS {
            let own: Vec<&Registration> = moved.iter().copied().filter(|it| it.client == client).collect();
            if !own.is_empty() {
                lines.extend(changes(client, &own, machine, settings)?);
            }
        }
        Ok(lines)
    }

    fn obstacle(&self, it: &Registration) -> Option<String> {
        let written = it.entry.to_string();
        let why = match (it.state, Launch::of_entry(&it.entry)) {
            (State::Disabled, _) => "it is disabled",
            (State::Shadowed, _) => "another scope has a server of this name",
            (State::Unapproved, _) if !self.trusts_project => {
                "it comes with the project and you have not approved it. Read it, then add --trust-project"
            }
            (_, Err(why)) => return Some(why.to_string()),
            (_, Ok(Launch::Stdio { command, args, .. })) if runs_crowfly(&command, &args, "gateway") => {
                "it is the gateway"
            }
            _ if it.plugin.is_some() => "its plugin installs and updates it",
            _ if it.entry["oauth"].is_object() && it.entry["oauth"]["enabled"] != false => SIGN_IN,
            _ if written.contains("${input:")
                || written.contains("{file:")
                || ["headersHelper", "envFile"].iter().any(|key| !it.entry[key].is_null()) =>
            {
                "the client supplies some of its values"
            }
            _ => return None,
        };
        Some(why.to_owned())
    }
}

/// Only the server can tell: its entry is a bare address.
async fn needing_sign_in(
    registrations: &[&Registration],
    obstacles: &[Option<String>],
    machine: &Machine,
    settings: &Settings,
) -> Vec<usize> {
    let (mut probes, patience) = (JoinSet::new(), settings.patience);
    for (position, it) in
        registrations.iter().enumerate().filter(|(position, _)| obstacles[*position].is_none())
    {
        if let Ok(launch @ Launch::Http { .. }) = it.launch(machine) {
            probes.spawn(async move {
                connection::catalogue(&launch, &connection::Roots::NONE, patience)
                    .await
                    .is_err_and(|it| it.class == Class::SignIn)
                    .then_some(position)
            });
        }
    }
    probes.join_all().await.into_iter().flatten().collect()
}

/// The entry in the gateway's spelling. Variables stay variables, except those that only the client knows.
fn converted(it: &Registration, machine: &Machine) -> Result<Value> {
    let project = machine.project.to_string_lossy();
    let launch = Launch::of_entry(&it.entry)?.rewritten(&|text| {
        VARIABLE.replace_all(&text.replace("${workspaceFolder}", &project), "$${$1").into_owned()
    });
    let mut entry = match launch {
        Launch::Stdio { command, args, env, cwd } => {
            // The gateway's file serves every project, so one project's server keeps its folder.
            let own = cwd.filter(|_| it.client.id != "claude").map(|it| machine.project.join(it));
            let cwd = own.or_else(|| (it.scope != Scope::User).then(|| machine.working_folder.clone()));
            json!({"command": command, "args": args, "env": env, "cwd": cwd})
        }
        Launch::Http { url, headers } => json!({"type": "http", "url": url, "headers": headers}),
    };
    let Choice { allowed, denied, .. } = Choice::of_entry(&it.entry);
    entry["deny"] = json!(denied);
    entry["description"] = it.entry["description"].clone();
    entry["alwaysLoad"] = it.entry["alwaysLoad"].clone();
    let is_empty = |value: &Value| [Value::Null, json!([]), json!({})].contains(value);
    entry.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !is_empty(value)));
    if allowed != ["*"] {
        entry["allow"] = json!(allowed);
    }
    Ok(entry)
}

struct Draft {
    text: String,
    servers: Map<String, Value>,
    is_changed: bool,
}

impl Draft {
    fn of(file: &Path) -> Result<Self> {
        ensure!(!config::is_toml(file), "import writes JSON. Give --config a .json file");
        let read = || -> Result<Self> {
            let text = config::read_text(file)?.unwrap_or_else(|| "\n".to_owned());
            let servers = config::parse(file, &text)?[TABLE].as_object().cloned().unwrap_or_default();
            Ok(Self { text, servers, is_changed: false })
        };
        read().map_err(|why| anyhow!("{why:#}. Mend it, and import again"))
    }

    /// What was done, or why nothing could be. An entry that is there is never changed.
    fn add(&mut self, it: &Registration, entry: Value) -> Result<Result<String, String>> {
        let launch = Launch::of_entry(&entry)?;
        let is_same = |other: &Value| Launch::of_entry(other).is_ok_and(|other| other.is_same(&launch));
        let is_as_strict = |other: &Value| {
            ["allow", "deny"].iter().all(|key| entry[key].is_null() || entry[key] == other[key])
        };
        if let Some((name, _)) = self.servers.iter().find(|(_, other)| is_same(other) && is_as_strict(other))
        {
            return Ok(Ok(format!("already there as {name}")));
        }
        let names = [it.name.clone(), format!("{}-{}", it.name, it.client.id)];
        let Some(name) = names.into_iter().find(|name| !self.servers.contains_key(name)) else {
            return Ok(Err("the gateway has another server of this name".to_owned()));
        };
        let (mark, text) = config::split_mark(&self.text);
        self.text = mark.to_owned() + &config::json::add(text, &[TABLE.to_owned()], Some(&name), &entry)?.0;
        let what = if name == it.name { "copied".to_owned() } else { format!("copied as {name}") };
        self.servers.insert(name, entry);
        self.is_changed = true;
        Ok(Ok(what))
    }
}

/// What the user must change in one client.
fn changes(
    client: &Client,
    moved: &[&Registration],
    machine: &Machine,
    settings: &Settings,
) -> Result<Vec<String>> {
    let mut lines = vec![String::new(), format!("To finish, in {}:", client.name)];
    for file in moved.iter().map(|it| &it.file).collect::<BTreeSet<&PathBuf>>() {
        let names: Vec<&str> =
            moved.iter().filter(|it| it.file == *file).map(|it| it.name.as_str()).collect();
        lines.push(format!("  Remove {} from {}", names.join(", "), machine.shown(file)));
    }
    let files = || client.files_of(Scope::User);
    let file = files().find(|it| machine.path(it.place).exists()).or(files().next()).context("no file")?;
    let (path, table) = (machine.path(file.place), file.keys(machine).join("."));
    // The entry for `serve`, with other arguments. A client may not pass on what locates the usual file.
    let mut entry = (file.entry)(&std::env::current_exe()?.to_string_lossy());
    let list = if entry["args"].is_array() { "args" } else { "command" };
    if let Some(words) = entry[list].as_array_mut() {
        words.pop();
        words.extend([json!("gateway"), json!("--config"), json!(std::path::absolute(&settings.file)?)]);
    }
    if config::is_toml(&path) {
        // Codex gives a server only the variables that its entry names.
        let written: String =
            moved.iter().filter_map(|it| converted(it, machine).ok()).map(|it| it.to_string()).collect();
        let passed =
            moved.iter().flat_map(|it| config::items(&it.entry["env_vars"])).filter_map(Value::as_str);
        let used: BTreeSet<&str> =
            VARIABLE.captures_iter(&written).map(|it| it.extract::<1>().1[0]).chain(passed).collect();
        if !used.is_empty() {
            entry["env_vars"] = json!(used);
        }
        lines.push(format!("  Add to {}:", machine.shown(&path)));
        lines.extend(config::toml::add("", &table, "gateway", &entry)?.lines().map(|it| format!("    {it}")));
    } else {
        lines.push(format!("  Add to \"{table}\" in {}:", machine.shown(&path)));
        lines.push(format!("    \"gateway\": {entry}"));
    }
    lines.push("  Its per-tool permissions will then see only call_tool. Put denials in the gateway's file, under \"deny\".".to_owned());
    Ok(lines)
}
