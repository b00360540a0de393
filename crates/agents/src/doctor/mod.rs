//! Whether the clients can reach crowfly.

mod rehearsal;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use self::rehearsal::{Outcome, Rehearsal};
use crate::clients::{CLAUDE_CODE, Client, Scope};
use crate::finding::Finding;
use crate::machine::Machine;
use crate::servers::{Inventory, Launch, Registration, State, trust};
use crate::setup::{Edition, skill_file};
use crate::{SERVER_NAME, config, deferral, permissions};

/// Checks each client's registration of crowfly, with a real question.
pub async fn check_clients(machine: &Machine) -> Vec<Finding> {
    let inventory = Inventory::of(machine);
    let unreadable = |why: &String| Finding::problem(why, "Mend the file: its client cannot read it either");
    let mut findings: Vec<Finding> = inventory.failures.iter().map(unreadable).collect();
    let is_ours = |it: &&Registration| {
        it.name == SERVER_NAME || Launch::of_entry(&it.entry).is_ok_and(|it| it.is_crowfly())
    };
    let ours: Vec<&Registration> = inventory.registrations.iter().filter(is_ours).collect();
    if ours.is_empty() {
        findings.push(Finding::problem("No agent client has crowfly registered", "Run crowfly setup"));
    }
    let (mut outcomes, mut skills) = (HashMap::new(), HashSet::new());
    for client in Client::all() {
        let own: Vec<&Registration> = ours.iter().copied().filter(|it| it.client == client).collect();
        if own.is_empty() && !ours.is_empty() && client.is_installed(machine) {
            let message = format!("{} is installed, but does not have crowfly registered", client.name);
            findings.push(Finding::warning(message, format!("Run crowfly setup --client {}", client.id)));
        }
        for registration in &own {
            findings.push(check(machine, registration, &mut outcomes).await);
            findings.extend(outdated_entry(machine, registration));
            findings.extend(outdated_skill(machine, registration, &mut skills));
        }
        for registration in own.iter().filter(|it| !matches!(it.state, State::Disabled | State::Shadowed)) {
            findings.extend(permissions::blanket_approval(&inventory, registration));
        }
        findings.extend(registered_twice(machine, client, &own));
        findings.extend(distrust(machine, client, &own));
    }
    if CLAUDE_CODE.is_installed(machine) || ours.iter().any(|it| it.client == CLAUDE_CODE) {
        findings.extend(deferral::off_switches(&inventory));
    }
    findings
}

async fn check(
    machine: &Machine,
    registration: &Registration,
    outcomes: &mut HashMap<Rehearsal, Result<Outcome>>,
) -> Finding {
    let Registration { client, scope, name, state, .. } = registration;
    let subject = format!("{name} ({})", registration.whereabouts(machine));
    let remedy = format!(
        "Run crowfly setup --client {} --scope {scope}. If that changes nothing, mend the entry, or remove it first",
        client.id
    );
    let rehearsal = match Rehearsal::of(machine, registration) {
        Ok(rehearsal) => rehearsal,
        Err(why) => return Finding::problem(format!("{subject} cannot be started: {why:#}"), remedy),
    };
    if *state == State::Disabled {
        return Finding::problem(format!("{subject} is disabled"), format!("Enable it in {}", client.name));
    }
    // A checked-out project can put any command under our name.
    let launch = Launch::of_entry(&registration.entry).ok();
    let mut harmless = client
        .files_of(*scope)
        .flat_map(|it| [client.serving(it, "crowfly"), (it.entry)("crowfly", &["serve"])]);
    if *scope == Scope::Project
        && *state != State::Enabled
        && !harmless.any(|it| Launch::of_entry(&it).ok() == launch)
    {
        let message = format!(
            "{subject} was not started: it is the project's own command, and you have not approved it"
        );
        return Finding::warning(message, format!("Read the entry, and approve it in {}", client.name));
    }
    if !outcomes.contains_key(&rehearsal) {
        outcomes.insert(rehearsal.clone(), rehearsal.run(machine).await);
    }
    match &outcomes[&rehearsal] {
        Ok(Outcome { is_elsewhere: true, .. }) => Finding::warning(
            format!("{subject} answers about another project"),
            "Take --root or cwd out of the entry, or add this project with a further --root",
        ),
        Ok(Outcome { summary, .. }) => Finding::ok(format!("{subject} answers: {summary}")),
        Err(why) => Finding::problem(format!("{subject} does not answer: {why:#}"), remedy),
    }
}

fn outdated_entry(machine: &Machine, registration: &Registration) -> Option<Finding> {
    let Registration { client, scope, name, entry, .. } = registration;
    let Ok(Launch::Stdio { command, .. }) = Launch::of_entry(entry) else { return None };
    let file = client.files_of(*scope).find(|it| machine.path(it.place) == registration.file)?;
    (name == SERVER_NAME
        && *entry == (file.entry)(&command, &["serve"])
        && *entry != client.serving(file, &command))
    .then(|| {
        Finding::warning(
            format!(
                "The entry in {} is outdated: the server may not find the project",
                machine.shown(&registration.file)
            ),
            format!("Run crowfly setup --client {} --scope {scope}", client.id),
        )
    })
}

/// Clients share skill folders, so each is looked at once.
fn outdated_skill(
    machine: &Machine,
    registration: &Registration,
    seen: &mut HashSet<PathBuf>,
) -> Option<Finding> {
    let Registration { client, scope, plugin, .. } = registration;
    let path = skill_file(machine, client, *scope);
    if plugin.is_some() || !seen.insert(path.clone()) {
        return None;
    }
    (Edition::of(&config::read_text(&path).ok()??) == Edition::Outdated).then(|| {
        Finding::warning(
            format!("The skill in {} is outdated: an earlier version wrote it", machine.shown(&path)),
            format!("Run crowfly setup --client {} --scope {scope}", client.id),
        )
    })
}

fn registered_twice(machine: &Machine, client: &Client, own: &[&Registration]) -> Option<Finding> {
    let live: Vec<_> = own.iter().filter(|it| it.state != State::Disabled).collect();
    let [first, .., last] = live[..] else { return None };
    let places: Vec<String> =
        live.iter().map(|it| format!("{} in {}", it.name, machine.shown(&it.file))).collect();
    let effect = if live.iter().all(|it| it.name == first.name) {
        "only the first counts"
    } else {
        "its tools are loaded twice"
    };
    let message =
        format!("crowfly is registered twice in {}, and {effect}: {}", client.name, places.join("; "));
    let remedy = if last.plugin.is_some() {
        "Keep one: disable the plugin, or run crowfly setup --remove --client claude".to_owned()
    } else if last.name == SERVER_NAME {
        format!("Keep one: run crowfly setup --remove --client {} --scope {}", client.id, last.scope)
    } else {
        format!("Keep one: remove {} from {}", last.name, machine.shown(&last.file))
    };
    Some(Finding::warning(message, remedy))
}

/// A command that answers is still of no use to a client that will not start it in this folder.
fn distrust(machine: &Machine, client: &Client, own: &[&Registration]) -> Option<Finding> {
    let is_ignored = match client.id {
        "codex" | "copilot-cli" => own.iter().all(|it| it.state == State::Unapproved),
        "gemini" => !trust::gemini(machine),
        _ => false,
    };
    (is_ignored && !own.is_empty()).then(|| {
        Finding::warning(
            format!("{} does not start crowfly here, because you have not trusted this folder", client.name),
            format!("Start {} here, and trust the folder when it asks", client.name),
        )
    })
}
