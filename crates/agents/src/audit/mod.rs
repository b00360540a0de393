//! What the user's MCP servers cost before the first word, and what would cost less.

mod cost;
mod lint;
mod overlap;
mod report;
mod survey;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result};

use self::cost::Cost;
pub use self::report::Report;
use self::report::{Advice, Total, Weight, listed};
use self::survey::{Server, Status, survey};
use crate::clients::{CLAUDE_CODE, Client, Scope};
use crate::machine::Machine;
use crate::servers::{Inventory, Launch, spelled};
use crate::table::grouped;
use crate::{deferral, gateway, secrets, transcripts};

/// Up to here, always-loaded tools cost less than the searches that they spare.
const MODEST_TOKENS: u64 = 1000;

/// About what a search costs. A gateway that saves less than this saves nothing.
const SEARCH_TOKENS: u64 = 1500;

/// Audits every server that the user's clients would load here. Those of the project that the user has not
/// approved are started only if it `trusts_project`.
pub async fn audit_clients(machine: &Machine, patience: Duration, trusts_project: bool) -> Report {
    let inventory = Inventory::of(machine);
    let mut servers: Vec<Server> =
        inventory.registrations.iter().map(|it| Server::registered(it, machine, trusts_project)).collect();
    survey(&mut servers, patience).await;
    let unreadable = |why: &String| {
        Advice::new("unreadable-file", why, "Mend the file: its client cannot read it either")
            .weighing(Weight::Problem)
    };
    let mut findings: Vec<Advice> = inventory.failures.iter().map(unreadable).collect();
    findings.extend(plain_secrets(&inventory));
    findings.extend(servers.iter().filter_map(trouble));
    let may_be_called =
        |client: &Client| servers.iter().any(|it| it.client == Some(client.name) && it.tool_count.is_some());
    let called = Client::all()
        .any(|it| has_tool_search(it) && may_be_called(it))
        .then(|| transcripts::called_servers(machine))
        .flatten();
    let mut totals = Vec::new();
    for client in Client::all() {
        let own: Vec<&Server> = servers.iter().filter(|it| it.client == Some(client.name)).collect();
        let cost: Cost = own.iter().map(|it| it.cost()).sum();
        let is_claude = client == CLAUDE_CODE && (!own.is_empty() || client.is_installed(machine));
        let switches = if is_claude { deferral::off_switches(&inventory) } else { Vec::new() };
        let defers = has_tool_search(client) && switches.is_empty();
        findings.extend(switches.into_iter().map(|it| {
            Advice::new("deferral-off", it.message, it.remedy.unwrap_or_default())
                .saving(cost.loaded.saturating_sub(cost.deferred))
        }));
        findings.extend(overlap::overlaps(&own, defers));
        if has_tool_search(client) {
            findings.extend(own.iter().filter_map(|it| always_loaded(it, defers)));
            findings.extend(own.iter().filter_map(|it| never_called(it, called.as_ref()?, defers)));
        }
        findings.extend(gateway_advice(client, &own).filter(|_| !defers));
        if !own.is_empty() {
            let tool_count = own.iter().filter_map(|it| it.tool_count).sum();
            totals.push(Total {
                client: client.name,
                defers_tools: defers,
                tool_count,
                estimated_tokens: cost,
            });
        }
    }
    Report::new(servers, totals, findings)
}

/// Audits and lints the server that a command line starts.
pub async fn audit_command(words: &[String], patience: Duration) -> Result<Report> {
    let quoted =
        if let [line] = words { shlex::split(line).filter(|_| which::which(line).is_err()) } else { None };
    let (command, args) = quoted.as_deref().unwrap_or(words).split_first().context("the command is empty")?;
    let launch = Launch::Stdio { command: command.clone(), args: args.to_vec(), env: [].into(), cwd: None };
    Ok(audit_one(launch, patience).await)
}

/// Audits and lints a server over HTTP. Each header is `Name: value`.
pub async fn audit_url(url: &str, headers: &[String], patience: Duration) -> Result<Report> {
    let pair =
        |header: &String| header.split_once(':').map(|(name, it)| (name.trim().to_owned(), it.to_owned()));
    let headers = headers.iter().map(pair).collect::<Option<_>>();
    let headers = headers.context("a header has no colon. Write --header 'Name: value'")?;
    let url = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
    Ok(audit_one(Launch::Http { url, headers }, patience).await)
}

async fn audit_one(launch: Launch, patience: Duration) -> Report {
    let mut servers = vec![Server::new(Some(launch))];
    survey(&mut servers, patience).await;
    let server = &servers[0];
    let findings = trouble(server).map_or_else(
        || {
            lint::lint(server)
                .into_iter()
                .chain(always_loaded(server, true))
                .chain(overlap::overlaps(&[server], false))
                .collect()
        },
        |it| vec![it.weighing(Weight::Problem)],
    );
    Report::new(servers, Vec::new(), findings)
}

/// These two are also the clients whose transcripts crowfly reads.
fn has_tool_search(client: &Client) -> bool {
    matches!(client.id, "claude" | "codex")
}

/// Why a server has no figures.
fn trouble(server: &Server) -> Option<Advice> {
    let (subject, error) = (server.subject(), server.error.as_deref().unwrap_or_default());
    let (rule, weight, message, remedy) = match server.status {
        Status::Connected | Status::Disabled => return None,
        Status::Failed => (
            "failed",
            Weight::Problem,
            format!("failed: {error}"),
            "Mend the server or its entry, or remove it",
        ),
        Status::TimedOut => (
            "timed-out",
            Weight::Problem,
            error.to_owned(),
            "Check that it speaks MCP. If it is only slow, raise --timeout",
        ),
        Status::SignIn => (
            "needs-sign-in",
            Weight::Note,
            format!("was not measured: {error}"),
            "Leave it with the client, which signs in, or give a token in a header",
        ),
        Status::Unsupported => (
            "unsupported",
            Weight::Note,
            format!("was not measured: {error}"),
            "Use its command or its Streamable HTTP address, if it has one",
        ),
        Status::Unapproved => (
            "not-approved",
            Weight::Note,
            "was not started: it comes with the project, and you have not approved it".to_owned(),
            "Read its entry. Then approve it in the client, or add --trust-project",
        ),
        Status::Shadowed => (
            "duplicate-name",
            Weight::Note,
            "is shadowed by a server of the same name in another scope".to_owned(),
            "Remove or rename one of the two",
        ),
    };
    Some(Advice::new(rule, format!("{subject} {message}"), remedy).weighing(weight))
}

fn always_loaded(server: &Server, defers: bool) -> Option<Advice> {
    let deferred = |tool| Cost::of_tool(&server.name, tool, false).deferred;
    let saved: u64 = server
        .catalogue
        .tools
        .iter()
        .map(|it| server.cost_of(it).deferred.saturating_sub(deferred(it)))
        .sum();
    let remedy = if !server.choice.always_loaded.is_empty() {
        format!("Remove alwaysLoad from its entry in {}, unless most conversations use it", server.file)
    } else if server.client.is_some() {
        "The server asks for this itself. If you seldom use it, see whether it has an option to defer them"
            .to_owned()
    } else {
        "Keep anthropic/alwaysLoad only on tools that most conversations use".to_owned()
    };
    let message = format!("{} has always-loaded tools: {}", server.subject(), listed(&server.always_loaded));
    let weight = if saved > MODEST_TOKENS { Weight::Warning } else { Weight::Note };
    let advice = Advice::new("always-loaded", message, remedy).saving(if defers { saved } else { 0 });
    (!server.always_loaded.is_empty()).then(|| advice.weighing(weight))
}

fn never_called(server: &Server, called: &BTreeSet<String>, defers: bool) -> Option<Advice> {
    let folded = |name: &str| spelled(name).replace('-', "_");
    let is_idle =
        !server.catalogue.tools.is_empty() && !called.iter().any(|it| folded(it) == folded(&server.name));
    is_idle.then(|| {
        let message = format!("{} was never called in your transcripts", server.subject());
        Advice::new("never-called", message, "Disable it until you need it")
            .saving(server.cost().paid(defers))
    })
}

/// For a client that loads every tool. Always-loaded tools would stay loaded, and plugins stay with it.
fn gateway_advice(client: &Client, servers: &[&Server]) -> Option<Advice> {
    let movable = servers.iter().filter(|it| it.tool_count.is_some() && it.scope != "plugin");
    let tools = movable.clone().flat_map(|server| {
        server
            .catalogue
            .tools
            .iter()
            .filter(|it| !server.choice.always_loads(it))
            .map(|it| server.cost_of(it).loaded)
    });
    let (before, after) = (tools.sum::<u64>(), gateway::tokens_up_front(movable.count()));
    let saved = before.checked_sub(after).filter(|&saved| saved > SEARCH_TOKENS)?;
    let message = format!(
        "{} loads about {} tokens of tools in every request; behind the gateway they would take about {}",
        client.name,
        grouped(before),
        grouped(after)
    );
    let remedy = format!("Run crowfly gateway import --client {}", client.id);
    Some(Advice::new("use-gateway", message, remedy).saving(saved).weighing(Weight::Note))
}

fn plain_secrets(inventory: &Inventory<'_>) -> Vec<Advice> {
    let mut places = BTreeSet::new();
    for it in inventory.registrations.iter().filter(|it| it.scope == Scope::Project) {
        // The transport has no bearing on what is written.
        let mut entry = it.entry.clone();
        entry["type"].take();
        let mut found = Launch::of_entry(&entry).map(|it| secrets::places_in(&it)).unwrap_or_default();
        let oauth =
            entry["oauth"]["clientSecret"].as_str().filter(|it| secrets::is_plain_secret("secret", it));
        found.extend(oauth.map(|_| "oauth.clientSecret".to_owned()));
        places.extend(found.into_iter().map(|place| (&it.file, format!("{place} of {}", it.name))));
    }
    let settings = CLAUDE_CODE.settings.iter().zip(&inventory.claude_settings);
    let in_project =
        |path: &std::path::Path| inventory.claude_settings.iter().filter(|(it, _)| it == path).count() == 1;
    for (_, (path, settings)) in
        settings.filter(|((scope, _), (path, _))| *scope == Scope::Project && in_project(path))
    {
        let variables = settings["env"].as_object().into_iter().flatten();
        let plain =
            variables.filter(|(name, it)| secrets::is_plain_secret(name, it.as_str().unwrap_or_default()));
        places.extend(plain.map(|(name, _)| (path, format!("env.{name}"))));
    }
    let advice = |(file, place): (&std::path::PathBuf, String)| {
        let message =
            format!("{} is shared, and has a secret in plain text: {place}", inventory.machine.shown(file));
        let remedy =
            "Put it in an environment variable and write ${NAME} there. If it was ever committed, revoke it";
        Advice::new("plain-secret", message, remedy).weighing(Weight::Problem)
    };
    places.into_iter().map(advice).collect()
}
