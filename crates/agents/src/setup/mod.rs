//! Putting crowfly into clients' settings, and taking it out again.

mod draft;
mod settings;
mod shells;
mod skill;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::draft::Draft;
pub(crate) use self::settings::hooks_running;
pub(crate) use self::skill::{Edition, SKILL, SKILL_NAME, skill_file};
use crate::SERVER_NAME;
use crate::clients::{CLIENTS, Client, Scope, ServerFile};
use crate::machine::Machine;
use crate::servers::{Inventory, Launch};

/// What to set up, or to remove.
pub struct Setup {
    /// Without any, those that are installed.
    pub clients: Vec<&'static Client>,
    /// Whose settings change.
    pub scope: Scope,
    /// Whether Claude Code gets the hooks.
    pub hooks: bool,
    /// Take crowfly out instead.
    pub remove: bool,
    /// Only say what would change.
    pub dry_run: bool,
}

/// One run, with what it has to say of the client in hand.
struct Work<'a> {
    setup: &'a Setup,
    machine: &'a Machine,
    clients: &'a [&'static Client],
    program: String,
    draft: Draft<'a>,
    changes: Vec<String>,
    notes: Vec<String>,
}

impl Setup {
    /// Changes every file or none, and returns the lines that tell the user.
    pub fn run(&self, machine: &Machine) -> Result<Vec<String>> {
        let clients = self.chosen(machine)?;
        let (program, note) = program(self.scope)?;
        let notes = note.filter(|_| !self.remove).into_iter().collect();
        let draft = Draft::new(machine);
        let mut work =
            Work { setup: self, machine, clients: &clients, program, draft, changes: Vec::new(), notes };
        let refusal = |error| {
            anyhow!("{error:#}. Nothing was changed. Mend that, or name the other clients with --client")
        };
        let (mut lines, mut changed) = (Vec::new(), Vec::new());
        for client in &clients {
            if self.remove { work.remove(client) } else { work.install(client) }.map_err(refusal)?;
            if !work.changes.is_empty() {
                changed.push(client.name);
                lines.push(format!("{}, {} scope", client.name, self.scope));
                lines.extend(work.changes.drain(..).map(|change| format!("  {change}")));
            } else if !self.remove {
                lines.push(format!("{} is set up already.", client.name));
            }
        }
        work.draft.check().map_err(refusal)?;
        lines.append(&mut work.notes);
        lines.push(if changed.is_empty() && self.remove {
            format!("Nothing changed: crowfly is not set up in the {} scope.", self.scope)
        } else if changed.is_empty() {
            "Nothing changed.".to_owned()
        } else if self.dry_run {
            "This was a dry run: nothing was written.".to_owned()
        } else {
            work.draft.save()?;
            format!("A running client needs a restart to see this: {}.", changed.join(", "))
        });
        Ok(lines)
    }

    fn chosen(&self, machine: &Machine) -> Result<Vec<&'static Client>> {
        let has_scope = |client: &Client| client.files_of(self.scope).next().is_some();
        if let Some(client) = self.clients.iter().find(|it| !has_scope(it)) {
            bail!("{} has no {} scope. Use --scope user or --scope project", client.name, self.scope);
        }
        let is_home = dunce::canonicalize(&machine.home).is_ok_and(|home| home.starts_with(&machine.project));
        ensure!(
            self.scope == Scope::User || !is_home,
            "this is not a project's folder. Change to one, or use --scope user"
        );
        let is_chosen = |client: &&Client| match self.clients[..] {
            [] => has_scope(client) && (self.remove || client.is_installed(machine)),
            _ => self.clients.contains(client),
        };
        let chosen: Vec<_> = CLIENTS.iter().filter(is_chosen).collect();
        let ids: Vec<&str> = CLIENTS.iter().filter(|it| has_scope(it)).map(|it| it.id).collect();
        ensure!(!chosen.is_empty(), "no agent client was found. Name one with --client: {}", ids.join(", "));
        Ok(chosen)
    }
}

impl Work<'_> {
    fn install(&mut self, client: &Client) -> Result<()> {
        let (machine, scope) = (self.machine, self.setup.scope);
        let mut files: Vec<&ServerFile> = client.files_of(scope).collect();
        files.sort_by_key(|file| !machine.path(file.place).exists());
        let mut holder = None;
        for &file in &files {
            holder = holder.or(self.entry(file)?.map(|launch| (file, launch)));
        }
        let file = holder.as_ref().map_or(files[0], |(file, _)| file);
        let (path, keys) = (machine.path(file.place), file.keys(machine));
        match holder.map(|(_, launch)| launch) {
            Some(Some(Launch::Stdio { command, .. })) if is_gone(&command) => {
                self.repoint(&path, &keys)?;
                self.say("point", "pointed", &format!("the server {SERVER_NAME} at this program"), &path);
            }
            Some(Some(_)) => {}
            Some(None) => {
                bail!("{} has another server called {SERVER_NAME}, which needs another name", path.display())
            }
            None => {
                self.draft.add(&path, &keys, Some(SERVER_NAME), &(file.entry)(&self.program))?;
                self.say("add", "added", &format!("the server {SERVER_NAME}"), &path);
                let caveats = client.caveats.iter().filter(|it| it.0 == scope);
                self.notes.extend(caveats.map(|it| it.1.to_owned()));
                if has_plugin(machine, client) {
                    let note = "has crowfly's plugin too, and will load the tools twice. Disable the plugin.";
                    self.notes.push(format!("{} {note}", client.name));
                }
            }
        }
        if let Some(path) = self.settings_file(client) {
            if settings::allow_tools(&mut self.draft, &path, true)? {
                self.say("allow", "allowed", "its four read-only tools", &path);
            }
            let program = self.setup.hooks.then_some(self.program.as_str());
            if settings::set_hooks(&mut self.draft, &path, program)? {
                let (verb, done) = if self.setup.hooks { ("add", "added") } else { ("remove", "removed") };
                self.say(verb, done, "the hooks", &path);
            }
        }
        self.set_skill(&skill_file(machine, client, scope), true)
    }

    fn remove(&mut self, client: &Client) -> Result<()> {
        let (machine, scope) = (self.machine, self.setup.scope);
        for file in client.files_of(scope) {
            if let Some(Some(_)) = self.entry(file)? {
                let path = machine.path(file.place);
                self.draft.remove(&path, &entry_keys(machine, file))?;
                self.say("remove", "removed", &format!("the server {SERVER_NAME}"), &path);
            }
        }
        if let Some(path) = self.settings_file(client) {
            if settings::set_hooks(&mut self.draft, &path, None)? {
                self.say("remove", "removed", "the hooks", &path);
            }
            if settings::allow_tools(&mut self.draft, &path, false)? {
                self.say("remove", "removed", "the permissions for its tools", &path);
            }
        }
        // Clients share skill folders, and so do the project and local scopes.
        let skill = skill_file(machine, client, scope);
        let files = CLIENTS.iter().flat_map(|other| other.server_files.iter().map(move |file| (other, file)));
        let mut sharers = files.filter(|&(other, file)| {
            skill_file(machine, other, file.scope) == skill
                && !(file.scope == scope && self.clients.contains(&other))
        });
        let sharers: Vec<_> = sharers.by_ref().collect();
        if sharers.into_iter().any(|(_, file)| matches!(self.entry(file), Ok(Some(Some(_))))) {
            return Ok(());
        }
        self.set_skill(&skill, false)
    }

    /// None if the file has no server of our name; within that, none if it is not crowfly.
    fn entry(&mut self, file: &ServerFile) -> Result<Option<Option<Launch>>> {
        let entry = self.draft.value(&self.machine.path(file.place), &entry_keys(self.machine, file))?;
        Ok((!entry.is_null()).then(|| Launch::of_entry(&entry).ok().filter(Launch::is_crowfly)))
    }

    /// Replaces the program of our entry, and keeps what the user has added to it.
    fn repoint(&mut self, path: &Path, table: &[String]) -> Result<()> {
        let keys = [table, &[SERVER_NAME.to_owned()]].concat();
        let mut entry = self.draft.value(path, &keys)?;
        let command = &mut entry["command"];
        *if command.is_array() { &mut command[0] } else { command } = self.program.as_str().into();
        self.draft.remove(path, &keys)?;
        self.draft.add(path, table, Some(SERVER_NAME), &entry)
    }

    fn set_skill(&mut self, path: &Path, is_wanted: bool) -> Result<()> {
        let text = self.draft.text(path)?;
        let (verb, done) = match text.as_deref().map(Edition::of) {
            None if is_wanted => ("add", "added"),
            Some(Edition::Current | Edition::Outdated) if !is_wanted => ("remove", "removed"),
            Some(Edition::Outdated) => ("update", "updated"),
            Some(Edition::Foreign) => {
                let note = format!(
                    "{} differs from this version's skill, so it stays as it is.",
                    self.machine.shown(path)
                );
                self.notes.extend((!self.notes.contains(&note)).then_some(note));
                return Ok(());
            }
            _ => return Ok(()),
        };
        *text = is_wanted.then(|| SKILL.to_owned());
        self.say(verb, done, &format!("the skill {SKILL_NAME}"), path);
        Ok(())
    }

    fn settings_file(&self, client: &Client) -> Option<PathBuf> {
        client
            .settings
            .iter()
            .find(|(scope, _)| *scope == self.setup.scope)
            .map(|&(_, place)| self.machine.path(place))
    }

    fn say(&mut self, verb: &str, done: &str, what: &str, path: &Path) {
        let verb = if self.setup.dry_run { format!("would {verb}") } else { done.to_owned() };
        self.changes.push(format!("{}: {verb} {what}", self.machine.shown(path)));
    }
}

fn entry_keys(machine: &Machine, file: &ServerFile) -> Vec<String> {
    [file.keys(machine), vec![SERVER_NAME.to_owned()]].concat()
}

fn has_plugin(machine: &Machine, client: &Client) -> bool {
    Inventory::of(machine).registrations.iter().any(|it| {
        it.client == client
            && it.plugin.is_some()
            && Launch::of_entry(&it.entry).is_ok_and(|it| it.is_crowfly())
    })
}

/// Whether a command names a program that has been moved or deleted.
fn is_gone(command: &str) -> bool {
    Path::new(command).is_absolute() && !Path::new(command).exists()
}

/// How clients should name this program, and what the user must know about that.
pub(crate) fn program(scope: Scope) -> Result<(String, Option<String>)> {
    let on_path = which::which("crowfly").ok();
    if scope == Scope::Project {
        let note = "A project's files name the program as crowfly, which is not on your PATH. Add it there.";
        return Ok(("crowfly".to_owned(), on_path.is_none().then(|| note.to_owned())));
    }
    // Clients that start from a desktop do not get the shell's PATH. A link on it outlasts upgrades.
    let own = std::env::current_exe()
        .and_then(dunce::canonicalize)
        .context("cannot find this program's own file")?;
    let path = on_path
        .filter(|it| it.is_absolute() && dunce::canonicalize(it).is_ok_and(|it| it == own))
        .unwrap_or(own);
    let is_transient = path.iter().any(|name| name == "_npx" || name == "archive-v0");
    let note = "This program is in a package runner's cache, which may be emptied. Install crowfly, then run setup again.";
    let text =
        path.to_str().with_context(|| format!("{} is not Unicode. Move the program", path.display()))?;
    Ok((text.to_owned(), is_transient.then(|| note.to_owned())))
}
