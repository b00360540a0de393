//! `gateway status`: how each server stands.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::store::Board;
use super::upstream::{Link, Surroundings, Upstream};
use crate::connection::{Class, Failure};
use crate::table;

/// Of several gateways on one file, the earliest of these is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Health {
    Connected,
    Pending,
    Failed,
    Idle,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row {
    name: String,
    status: Health,
    tool_count: Option<usize>,
    error: Option<String>,
    /// Its other names in the file.
    merged: Vec<String>,
}

/// How the servers of one file stand.
#[derive(Serialize)]
pub struct Status {
    running_gateways: usize,
    servers: Vec<Row>,
}

impl Row {
    pub(super) fn of(upstream: &Arc<Upstream>) -> Self {
        let state = upstream.state();
        let (status, failure) = match state.link {
            Link::Idle => (Health::Idle, None),
            Link::Pending(failure) => (Health::Pending, failure),
            Link::Connected(_) => (Health::Connected, None),
            Link::Failed(failure, _) => (Health::Failed, Some(failure)),
        };
        Self {
            name: upstream.name().to_owned(),
            status,
            tool_count: state.catalogue.map(|it| it.tools.len()),
            error: failure.as_ref().map(explained),
            merged: upstream.entry.names[1..].to_vec(),
        }
    }
}

pub(super) fn explained(failure: &Failure) -> String {
    match failure.class {
        Class::SignIn => format!("{failure}, which the gateway cannot do. Leave this server with the client"),
        _ => failure.to_string(),
    }
}

impl Status {
    /// What the running gateways say. If there is none, each server that is not known to work is tried once.
    pub async fn of(settings: &Settings) -> Result<Self> {
        Self::of_project(settings, Path::new(".")).await
    }

    /// The same, with the folder that the servers which are tried get as their root.
    pub async fn of_project(settings: &Settings, project: &Path) -> Result<Self> {
        let (upstreams, boards) = (Surroundings::new(settings, project)?.upstreams()?, Board::all(settings));
        if boards.is_empty() {
            let doubtful =
                upstreams.iter().filter(|it| it.state().catalogue.is_none() || it.cache.has_failed());
            futures::future::join_all(doubtful.map(|it| it.clone().try_once())).await;
        }
        let row = |upstream: &Arc<Upstream>| {
            let shown = boards.iter().flatten().filter(|it| it.name == upstream.name());
            shown.min_by_key(|it| it.status).cloned().unwrap_or_else(|| Row::of(upstream))
        };
        Ok(Self { running_gateways: boards.len(), servers: upstreams.iter().map(row).collect() })
    }

    /// The status for a person.
    pub fn lines(&self) -> Vec<String> {
        let mut rows = vec![table::row(&["Server", "Status", "Tools"])];
        for Row { name, status, tool_count, error, merged } in &self.servers {
            let merged = (!merged.is_empty()).then(|| format!("merged with {}", merged.join(", ")));
            let notes: Vec<String> = error.iter().cloned().chain(merged).collect();
            let (status, tools) = (format!("{status:?}").to_lowercase(), tool_count.map(|it| it.to_string()));
            rows.push(vec![name.clone(), status, tools.unwrap_or_default(), notes.join("; ")]);
        }
        let mut lines = table::lines(&rows);
        lines.push(format!(
            "{} running on this file.",
            table::counted(self.running_gateways as u64, "gateway")
        ));
        lines
    }
}
