//! `gateway import`: copying clients' servers into the gateway's file. The clients' own files stay as they are.

mod advice;
mod draft;
mod entry;

use anyhow::{Result, anyhow, ensure};
use tokio::task::JoinSet;

use self::draft::Draft;
use self::entry::Copy;
use super::{Settings, try_entry};
use crate::clients::Client;
use crate::config::write_atomically;
use crate::connection::{Catalogue, Class, Failure};
use crate::machine::Machine;
use crate::servers::{Inventory, Registration, State};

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
        let inventory = Inventory::with(machine, &self.clients);
        let is_chosen = |it: &&Registration| self.clients.is_empty() || self.clients.contains(&it.client);
        let registrations: Vec<&Registration> = inventory.registrations.iter().filter(is_chosen).collect();
        let mut lines: Vec<String> =
            inventory.failures.iter().map(|why| format!("Passed over: {why}")).collect();
        ensure!(!registrations.is_empty(), "there is no server to import. {}", lines.join(". "));
        let copies = Vec::from_iter(registrations.iter().map(|it| self.copy(it, machine)));
        let trials = try_all(&copies, machine, settings).await;
        let (mut draft, mut moved) = (Draft::of(&settings.file)?, Vec::new());
        for ((&it, copy), trial) in registrations.iter().zip(copies).zip(trials) {
            let outcome = match (copy, trial) {
                (Err(why), _) => Err(why),
                (_, Some(Err(failure)))
                    if ["HTTP 404", "HTTP 405"].iter().any(|it| failure.message.starts_with(it)) =>
                {
                    Err(format!(
                        "it does not speak Streamable HTTP at that url ({failure}). HTTP+SSE servers stay with the client"
                    ))
                }
                (Ok(copy), trial) => {
                    let tools = trial.iter().flatten().flat_map(|it| &it.tools);
                    let entry = copy.entry(&Vec::from_iter(tools.map(|it| &*it.name)));
                    draft.add(it, entry.clone())?.map(|(name, what)| match trial {
                        Some(Err(failure)) => format!("{what}, but {}", doubt(&failure, &name, settings)),
                        _ => {
                            moved.push((it, entry));
                            what
                        }
                    })
                }
            };
            let outcome = outcome.unwrap_or_else(|why| format!("left with the client, because {why}"));
            lines.push(format!("{} ({}): {outcome}", it.name, it.whereabouts(machine)));
        }
        let shown = settings.file.display();
        if self.dry_run || !draft.is_changed {
            lines.push(format!("{shown} was not changed."));
        } else {
            write_atomically(&settings.file, &draft.text, true)
                .map_err(|why| anyhow!("cannot write {shown}: {why}"))?;
            lines.push(format!("Wrote {shown}."));
        }
        for client in Client::all() {
            let own = Vec::from_iter(moved.iter().filter(|(it, _)| it.client == client));
            if !own.is_empty() {
                lines.extend(advice::lines(client, &own, machine, &settings.file)?);
            }
        }
        if self.dry_run && draft.is_changed {
            lines.push("This was a dry run. Import without --dry-run before you remove anything.".to_owned());
        }
        Ok(lines)
    }

    fn copy(&self, it: &Registration, machine: &Machine) -> Result<Copy, String> {
        let why = match it.state {
            State::Disabled => "it is disabled",
            State::Shadowed => "another scope has a server of this name",
            State::Unapproved if !self.trusts_project => {
                "it comes with the project and you have not approved it. Read it, then add --trust-project"
            }
            State::Unapproved | State::Enabled => return Copy::of(it, machine),
        };
        Err(why.to_owned())
    }
}

/// Starts each copy as the gateway would, all at once.
async fn try_all(
    copies: &[Result<Copy, String>],
    machine: &Machine,
    settings: &Settings,
) -> Vec<Option<Result<Catalogue, Failure>>> {
    let mut running = JoinSet::new();
    for (position, copy) in copies.iter().enumerate() {
        let Ok(copy) = copy else { continue };
        let (entry, project, settings) = (copy.entry(&[]), machine.project.clone(), settings.clone());
        running.spawn(async move { (position, try_entry(&entry, &project, &settings).await) });
    }
    let mut trials = vec![None; copies.len()];
    running.join_all().await.into_iter().for_each(|(position, trial)| trials[position] = Some(trial));
    trials
}

/// Why the original must stay for now.
fn doubt(failure: &Failure, name: &str, settings: &Settings) -> String {
    match failure.class {
        Class::SignIn | Class::Scope => format!(
            "it needs a sign-in. Keep the original, run {}, and import again",
            settings.login_command(name)
        ),
        _ => format!("the copy does not answer: {failure}. Keep the original, mend that, and import again"),
    }
}
