//! `crowfly audit`: what the user's MCP servers cost.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use crowfly_agents::{audit_clients, audit_command, audit_url, stop_servers};

use crate::{agents, lifetime, terminal};

#[derive(Args)]
pub(crate) struct AuditOptions {
    /// Lint the one server at this address (Streamable HTTP)
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// Send this with --url, as 'Name: value'. May be repeated
    #[arg(long, short = 'H', requires = "url")]
    header: Vec<String>,
    /// Exit with 1 if there is a warning or a problem
    #[arg(long)]
    strict: bool,
    /// How long each server gets to start and list its tools
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = seconds)]
    timeout: Duration,
    /// Also start the project's own servers that you have not approved in a client
    #[arg(long)]
    trust_project: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Lint the one server that this starts
    #[arg(last = true)]
    command: Vec<String>,
}

/// Returns whether the audit passed.
pub(crate) fn run(root: Option<PathBuf>, options: AuditOptions) -> Result<bool> {
    let AuditOptions { url, header, strict, timeout, trust_project, json, command } = options;
    let report = with_servers(async {
        match &url {
            Some(url) => audit_url(url, &header, timeout).await,
            None if !command.is_empty() => audit_command(&command, timeout).await,
            None => Ok(audit_clients(&agents::machine(root)?, timeout, trust_project).await),
        }
    })?;
    if json {
        terminal::print_json(&serde_json::to_value(&report)?)?;
    } else {
        report.lines().iter().try_for_each(terminal::say)?;
    }
    let is_of_one = url.is_some() || !command.is_empty();
    Ok((!strict || report.is_clean()) && (!is_of_one || report.reached_all()))
}

/// Does work that starts servers, and returns once they are gone, even after Ctrl-C.
pub(crate) fn with_servers<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    agents::block_on(async {
        let signalled = lifetime::signalled()?;
        let outcome = tokio::select! {
            outcome = work => Some(outcome),
            () = signalled => None,
        };
        stop_servers().await;
        let Some(outcome) = outcome else { bail!("interrupted") };
        outcome
    })?
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let (number, unit) = text.strip_suffix("ms").map_or((text.trim_end_matches('s'), 1.0), |it| (it, 0.001));
    let seconds =
        number.trim().parse::<f64>().ok().map(|it| it * unit).filter(|it| *it > 0.0 && *it <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("give seconds, such as 10 or 0.5, up to a day")
}
