//! Putting crowfly into clients' settings, and taking it out again.

mod draft;
mod program;
mod settings;
mod shells;
mod skill;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use self::draft::Draft;
pub(crate) use self::program::Program;
use self::program::is_gone;
pub(crate) use self::settings::hooks_running;
use self::skill::skill_in;
pub(crate) use self::skill::{Edition, SKILL, SKILL_NAME, skill_file};
use crate::SERVER_NAME;
use crate::clients::{COPILOT_FOLDER, Client, Scope, ServerFile, UNMOVED_COPILOT};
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
    program: Program,
    draft: Draft<'a>,
    changes: Vec<String>,
    notes: Vec<String>,
}

impl Setup {
    /// Changes every file or none, and returns the lines that tell the user.
    pub fn run(&self, machine: &Machine) -> Result<Vec<String>> {
        let clients = self.chosen(machine)?;
        let program = Program::for_scope(self.scope)?;
        let notes = program.caveat.filter(|_| !self.remove).map(str::to_owned).into_iter().collect();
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
            } else if client.files_of(self.scope).any(|it| work.draft.changes(&machine.path(it.place))) {
                changed.push(client.name);
                lines.push(format!("{} reads the same files.", client.name));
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
            let other =
                if client.files_of(Scope::Project).next().is_some() { " or --scope project" } else { "" };
            bail!("{} has no {} scope. Use --scope user{other}", client.name, self.scope);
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
        let chosen: Vec<_> = Client::all().filter(is_chosen).collect();
        let ids: Vec<&str> = Client::all().filter(|it| has_scope(it)).map(|it| it.id).collect();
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
            Some(Some(Launch::Stdio { command, .. })) => self.update_entry(client, file, &command)?,
            Some(Some(_)) => {}
            Some(None) => {
                bail!("{} has another server called {SERVER_NAME}, which needs another name", path.display())
            }
            None => {
                self.draft.add(
                    &path,
                    &keys,
                    Some(SERVER_NAME),
                    &client.serving(file, &self.program.command),
                )?;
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
            let program = self.setup.hooks.then_some(&self.program);
            if let Some((verb, done)) = settings::set_hooks(&mut self.draft, &path, program)? {
                self.say(verb, done, "the hooks", &path);
            }
        }
        self.set_skill(&skill_file(machine, client, scope), true)
    }

    fn remove(&mut self, client: &Client) -> Result<()> {
        let (machine, scope) = (self.machine, self.setup.scope);
        for file in client.files_of(scope) {
            self.remove_entry(file)?;
        }
        let (unmoved, skills) = &UNMOVED_COPILOT;
        if client.files_of(scope).any(|it| it.place.0 == COPILOT_FOLDER) && self.remove_entry(unmoved)? {
            self.set_skill(&skill_in(&machine.path(*skills)), false)?;
        }
        if let Some(path) = self.settings_file(client) {
            if settings::set_hooks(&mut self.draft, &path, None)?.is_some() {
                self.say("remove", "removed", "the hooks", &path);
            }
            if settings::allow_tools(&mut self.draft, &path, false)? {
                self.say("remove", "removed", "the permissions for its tools", &path);
            }
        }
        // Clients share skill folders, and so do the project and local scopes.
        let skill = skill_file(machine, client, scope);
        let files = Client::all().flat_map(|other| other.server_files.iter().map(move |file| (other, file)));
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

    /// Returns whether the file had our server.
    fn remove_entry(&mut self, file: &ServerFile) -> Result<bool> {
        let Some(Some(_)) = self.entry(file)? else { return Ok(false) };
        let path = self.machine.path(file.place);
        self.draft.remove(&path, &entry_keys(self.machine, file))?;
        self.say("remove", "removed", &format!("the server {SERVER_NAME}"), &path);
        Ok(true)
    }

    /// An entry that is as some release wrote it becomes what this one writes. One that the user has edited
    /// only gets a program in place of one that is gone.
    fn update_entry(&mut self, client: &Client, file: &ServerFile, command: &str) -> Result<()> {
        let (path, keys) = (self.machine.path(file.place), entry_keys(self.machine, file));
        let old = self.draft.value(&path, &keys)?;
        let mut new = old.clone();
        if old == (file.entry)(command, &["serve"]) || old == client.serving(file, command) {
            new = client.serving(file, self.program.in_place_of(command));
        } else if is_gone(command) {
            let places = ["/command", "/command/0", "/command/path", "/transport/command"];
            let place = places.into_iter().find(|it| old.pointer(it).is_some_and(|it| it == command));
            if let Some(program) = place.and_then(|it| new.pointer_mut(it)) {
                *program = self.program.command.as_str().into();
            }
        }
        if new == old {
            return Ok(());
        }
        self.draft.remove(&path, &keys)?;
        self.draft.add(&path, &file.keys(self.machine), Some(SERVER_NAME), &new)?;
        if self.program.in_place_of(command) == command {
            self.say("update", "updated", &format!("the server {SERVER_NAME}"), &path);
        } else {
            self.say("point", "pointed", &format!("the server {SERVER_NAME} at this program"), &path);
        }
        Ok(())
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
