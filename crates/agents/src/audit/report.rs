//! What an audit found, as text and as JSON.

use std::cmp::Reverse;

use serde::Serialize;

use super::cost::Cost;
use super::survey::{Server, Status};
use crate::table::{self, grouped};

const MOST_NAMES: usize = 12;

/// The outcome of an audit.
#[derive(Serialize)]
pub struct Report {
    pub(super) servers: Vec<Server>,
    pub(super) clients: Vec<Total>,
    pub(super) findings: Vec<Advice>,
}

/// All that one client loads.
#[derive(Serialize)]
pub(super) struct Total {
    pub(super) client: &'static str,
    pub(super) defers_tools: bool,
    pub(super) tool_count: usize,
    pub(super) estimated_tokens: Cost,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Weight {
    Problem,
    Warning,
    /// It may well be meant, so `--strict` lets it pass.
    Note,
}

/// A finding, with what its remedy would save in each request.
#[derive(Serialize)]
pub(super) struct Advice {
    pub(super) rule: &'static str,
    pub(super) severity: Weight,
    pub(super) message: String,
    pub(super) remedy: String,
    pub(super) tokens_saved: u64,
}

impl Advice {
    pub(super) fn new(rule: &'static str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Weight::Warning,
            message: message.into(),
            remedy: remedy.into(),
            tokens_saved: 0,
        }
    }

    pub(super) fn saving(self, tokens_saved: u64) -> Self {
        Self { tokens_saved, ..self }
    }

    pub(super) fn weighing(self, severity: Weight) -> Self {
        Self { severity, ..self }
    }
}

impl Report {
    pub(super) fn new(servers: Vec<Server>, clients: Vec<Total>, mut findings: Vec<Advice>) -> Self {
        findings.sort_by_key(|it| (Reverse(it.tokens_saved), it.severity));
        Self { servers, clients, findings }
    }

    /// Whether there is nothing worse than a note.
    pub fn is_clean(&self) -> bool {
        self.findings.iter().all(|it| it.severity == Weight::Note)
    }

    /// Whether every server answered.
    pub fn reached_all(&self) -> bool {
        self.servers.iter().all(|it| it.status == Status::Connected)
    }

    /// The report for a person.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = if self.servers.is_empty() {
            vec![
                "No client has an MCP server here. To audit a single server: crowfly audit -- COMMAND"
                    .to_owned(),
            ]
        } else {
            self.table()
        };
        for Total { client, defers_tools, estimated_tokens, .. } in &self.clients {
            let manner = if *defers_tools { "defers tools" } else { "loads every tool" };
            lines.push(format!(
                "{client} {manner}: about {} tokens.",
                grouped(estimated_tokens.paid(*defers_tools))
            ));
        }
        lines.push(String::new());
        lines.push(
            if self.findings.is_empty() { "No findings." } else { "Findings, by estimated tokens saved:" }
                .to_owned(),
        );
        for Advice { rule, severity, message, remedy, tokens_saved } in &self.findings {
            let saved = if *tokens_saved == 0 { "-".to_owned() } else { grouped(*tokens_saved) };
            let severity = ["problem", "warning", "note"][*severity as usize];
            lines.push(format!("{saved:>7}  {severity:<7}  {message} [{rule}]"));
            lines.push(format!("{:18}Remedy: {remedy}", ""));
        }
        lines
    }

    fn table(&self) -> Vec<String> {
        let mut rows =
            vec![table::row(&["Server", "Client", "Scope", "Status", "Tools", "Deferred", "Loaded"])];
        for it in &self.servers {
            let mut row =
                table::row(&[&it.name, it.client.unwrap_or_default(), &it.scope, it.status.label()]);
            if let Some(Cost { deferred, loaded }) = it.estimated_tokens {
                row.extend([it.catalogue.tools.len() as u64, deferred, loaded].map(grouped));
            }
            rows.push(row);
        }
        if self.servers.iter().all(|it| it.client.is_none()) {
            rows.iter_mut().for_each(|row| drop(row.drain(1..3)));
        }
        let mut lines = table::lines(&rows);
        lines.push(String::new());
        lines.push("Deferred and Loaded are estimates of the tokens up front, with tools deferred and with all loaded.".to_owned());
        lines
    }
}

/// `a, b, c and 4 more`.
pub(super) fn listed(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMES) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
