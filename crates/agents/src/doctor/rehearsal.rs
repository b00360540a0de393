//! Starting the server as a client would, and asking it about the project.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use crate::clients::{Scope, Start};
use crate::connection::{self, Roots};
use crate::machine::Machine;
use crate::servers::{Launch, Registration};
use crate::{TOOL_NAMES, secrets, table};

/// A server waits up to 20 s for its index before it says so.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_ERROR_CHARACTERS: usize = 300;

/// Clients that would do the same share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Rehearsal {
    launch: Launch,
    has_roots: bool,
    /// Whether the agent has to name the project in each call.
    needs_root: bool,
}

pub(super) struct Outcome {
    /// The server's version and how many tools it has.
    pub(super) summary: String,
    /// Whether it answers, but about some other project.
    pub(super) is_elsewhere: bool,
}

impl Rehearsal {
    pub(super) fn of(machine: &Machine, registration: &Registration) -> Result<Self> {
        let (mut launch, start) = (registration.launch(machine)?, registration.client.start);
        let is_anywhere = start != Start::InProject && registration.scope == Scope::User;
        if let Launch::Stdio { cwd, .. } = &mut launch
            && is_anywhere
            && registration.entry["cwd"].is_null()
        {
            *cwd = Some(machine.home.to_string_lossy().into_owned());
        }
        let has_roots = matches!(start, Start::WithRoots | Start::WithVariable);
        Ok(Self { launch, has_roots, needs_root: is_anywhere && start == Start::Blind })
    }

    /// Outside a project there is nothing to ask about, and the handshake must do.
    pub(super) async fn run(&self, machine: &Machine) -> Result<Outcome> {
        let roots = if self.has_roots { Roots::of_folders([&machine.project]) } else { Roots::NONE };
        let (connection, catalogue) = connection::Connection::open(&self.launch, &roots, PATIENCE).await?;
        for name in TOOL_NAMES {
            let has_it = catalogue.tools.iter().any(|tool| tool.name == name);
            ensure!(has_it, "it has no tool {name}, so it is not crowfly");
        }
        let ask = async |root: Option<&std::path::Path>| {
            let arguments = [("root".to_owned(), json!(root)), ("max_tokens".to_owned(), json!(200))];
            let result =
                connection.call_within("explore_code", &arguments.into_iter().collect(), PATIENCE).await?;
            let text = result.content.first().and_then(|it| it.as_text()).map_or("", |it| it.text.trim());
            let why = table::shortened(&secrets::redacted(text, &self.launch), MOST_ERROR_CHARACTERS);
            if result.is_error == Some(true) { Err(anyhow!("a question fails: {why}")) } else { Ok(()) }
        };
        let mut is_elsewhere = false;
        if machine.is_in_project && self.needs_root {
            ask(Some(&machine.project)).await?;
        } else if machine.is_in_project {
            ask(None).await?;
            // It refuses a root that it does not serve.
            is_elsewhere = ask(Some(&machine.project)).await.is_err();
        }
        connection.close().await;
        let version = catalogue.identity.map(|it| it.version).unwrap_or_default();
        let proviso = if self.needs_root { ", if the agent names the project as root" } else { "" };
        Ok(Outcome {
            summary: format!("version {version}, {} tools{proviso}", catalogue.tools.len()),
            is_elsewhere,
        })
    }
}
