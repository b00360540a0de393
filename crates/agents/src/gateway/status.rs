//! `gateway status`: how each server stands.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::store::Board;
use super::upstream::{Link, Surroundings, Upstream};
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

/// How a server's OAuth sign-in stands.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Standing {
    Valid,
    Needed,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Row {
    name: String,
    status: Health,
    tool_count: Option<usize>,
    error: Option<String>,
    /// Its other names in the file.
    merged: Vec<String>,
    sign_in: Option<Standing>,
    /// On a board, the stamp of the sign-in that the row rests on.
    #[serde(skip_serializing_if = "Option::is_none")]
    stamp: Option<u64>,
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
            error: failure.as_ref().map(|it| format!("{it}{}", upstream.remedy(it))),
            sign_in: failure.is_some_and(|it| it.needs_sign_in()).then_some(Standing::Needed),
            stamp: upstream.sign_in(),
            merged: upstream.entry.names[1..].to_vec(),
        }
    }
}

impl Status {
    /// What the running gateways say. A server that none of them speaks for is tried once, unless it is known to work.
    pub async fn of(settings: &Settings) -> Result<Self> {
        Self::of_project(settings, Path::new(".")).await
    }

    /// The same, with the folder that the servers which are tried get as their root.
    pub async fn of_project(settings: &Settings, project: &Path) -> Result<Self> {
        let (upstreams, boards) = (Surroundings::new(settings, project)?.upstreams()?, Board::all(settings));
        // A gateway learns of a sign-in or sign-out only when it next needs the server.
        let shown = |upstream: &Upstream| {
            let stamp = upstream.account().and_then(|it| it.stamp());
            let is_current = |it: &&Row| it.stamp == stamp || it.status == Health::Idle;
            boards
                .iter()
                .flatten()
                .filter(|it| it.name == upstream.name())
                .filter(is_current)
                .min_by_key(|it| it.status)
        };
        let validity = |upstream: &Upstream| upstream.account()?.is_valid();
        let is_doubtful = |it: &&Arc<Upstream>| {
            validity(it) == Some(false) && shown(it).is_none_or(|it| it.status != Health::Failed)
                || shown(it).is_none() && (it.state().catalogue.is_none() || it.cache.has_failed())
        };
        let tried: Vec<_> = upstreams.iter().filter(is_doubtful).collect();
        futures::future::join_all(tried.iter().map(|&it| it.clone().try_once())).await;
        let row = |upstream: &Arc<Upstream>| {
            let was_tried = tried.iter().any(|it| Arc::ptr_eq(it, upstream));
            let row = shown(upstream).filter(|_| !was_tried).cloned().unwrap_or_else(|| Row::of(upstream));
            let stored =
                validity(upstream).map(|is_valid| if is_valid { Standing::Valid } else { Standing::Needed });
            Row { sign_in: row.sign_in.or(stored), stamp: None, ..row }
        };
        Ok(Self { running_gateways: boards.len(), servers: upstreams.iter().map(row).collect() })
    }

    /// The status for a person.
    pub fn lines(&self) -> Vec<String> {
        let mut rows = vec![table::row(&["Server", "Status", "Tools"])];
        for Row { name, status, tool_count, error, merged, sign_in, .. } in &self.servers {
            let merged = (!merged.is_empty()).then(|| format!("merged with {}", merged.join(", ")));
            let signed_in = (*sign_in == Some(Standing::Valid)).then(|| "signed in".to_owned());
            let notes: Vec<String> = error.iter().cloned().chain(signed_in).chain(merged).collect();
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
