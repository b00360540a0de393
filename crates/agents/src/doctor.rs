//! Whether the clients can reach crowfly.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::clients::{CLAUDE_CODE, CLIENTS, Client, GEMINI_HOME};
use crate::finding::Finding;
use crate::machine::{Machine, Place};
use crate::servers::{Inventory, Launch, Registration, State};
use crate::setup::{Edition, skill_file};
use crate::{SERVER_NAME, TOOL_NAMES, config, connection, deferral, permissions};

const PATIENCE: Duration = Duration::from_secs(10);

/// Checks each client's registration of crowfly, with a real handshake.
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
    let (mut handshakes, mut skills) = (HashMap::new(), HashSet::new());
    for client in &CLIENTS {
        let own: Vec<&Registration> = ours.iter().copied().filter(|it| it.client == client).collect();
        if own.is_empty() && !ours.is_empty() && client.is_installed(machine) {
            let message = format!("{} is installed, but does not have crowfly registered", client.name);
            findings.push(Finding::warning(message, format!("Run crowfly setup --client {}", client.id)));
        }
        for registration in &own {
            findings.push(check(machine, registration, &mut handshakes).await);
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
    handshakes: &mut HashMap<Launch, Result<String>>,
) -> Finding {
    let Registration { client, scope, name, state, .. } = registration;
    let subject = format!("{name} ({})", registration.whereabouts(machine));
    let remedy =
        format!("Mend the entry, or remove it and run crowfly setup --client {} --scope {scope}", client.id);
    let launch = match registration.launch(machine) {
        Ok(launch) => launch,
        Err(why) => return Finding::problem(format!("{subject} cannot be started: {why:#}"), remedy),
    };
    if *state == State::Disabled {
        return Finding::problem(format!("{subject} is disabled"), format!("Enable it in {}", client.name));
    }
    // A checked-out project can put any command under our name.
    let is_harmless = matches!(&launch, Launch::Stdio { command, args, env, .. } if command == "crowfly" && args == &["serve"] && env.is_empty());
    if *scope == crate::Scope::Project && *state != State::Enabled && !is_harmless {
        let message = format!(
            "{subject} was not started: it is the project's own command, and you have not approved it"
        );
        return Finding::warning(message, format!("Read the entry, and approve it in {}", client.name));
    }
    if !handshakes.contains_key(&launch) {
        handshakes.insert(launch.clone(), handshake(&launch).await);
    }
    match &handshakes[&launch] {
        Ok(summary) => Finding::ok(format!("{subject} answers: {summary}")),
        Err(why) => Finding::problem(format!("{subject} does not answer: {why:#}"), remedy),
    }
}

/// The server's version and how many tools it has, if crowfly's are among them.
async fn handshake(launch: &Launch) -> Result<String> {
    let catalogue = connection::catalogue(launch, &connection::Roots::NONE, PATIENCE).await?;
    for name in TOOL_NAMES {
        ensure!(
            catalogue.tools.iter().any(|tool| tool.name == name),
            "it has no tool {name}, so it is not crowfly"
        );
    }
    let version = catalogue.identity.map(|it| it.version).unwrap_or_default();
    Ok(format!("version {version}, {} tools", catalogue.tools.len()))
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
        "codex" => own.iter().all(|it| it.state == State::Unapproved),
        "gemini" => !gemini_trusts_working_folder(machine),
        _ => false,
    };
    (is_ignored && !own.is_empty()).then(|| {
        Finding::warning(
            format!("{} does not start crowfly here, because you have not trusted this folder", client.name),
            format!("Start {} here, and trust the folder when it asks", client.name),
        )
    })
}

/// Of the rules that cover the folder, the one with the longest path decides.
fn gemini_trusts_working_folder(machine: &Machine) -> bool {
    let read = |file| config::read(&machine.path(Place(GEMINI_HOME, file))).unwrap_or_default();
    if read(".gemini/settings.json")["security"]["folderTrust"]["enabled"] == false {
        return true;
    }
    let rules = read(".gemini/trustedFolders.json");
    let covering = rules.as_object().into_iter().flatten().filter(|&(path, level)| {
        let folder = Path::new(path).ancestors().nth(usize::from(level == "TRUST_PARENT"));
        folder
            .is_some_and(|it| dunce::canonicalize(it).is_ok_and(|it| machine.working_folder.starts_with(it)))
    });
    covering.max_by_key(|(path, _)| path.len()).is_some_and(|(_, level)| level != "DO_NOT_TRUST")
}
