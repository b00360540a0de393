//! Connecting to each server, and measuring what it offers.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::Tool;
use serde::{Serialize, Serializer};
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::cost::Cost;
use crate::connection::{self, Catalogue, Class, Failure};
use crate::machine::Machine;
use crate::servers::{Choice, Launch, Registration, State, Unsupported};

/// More at once would slow each other into their time-outs.
const MOST_AT_ONCE: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Connected,
    Failed,
    TimedOut,
    SignIn,
    Unapproved,
    Unsupported,
    Disabled,
    Shadowed,
}

/// One row of the report.
#[derive(Serialize)]
pub(super) struct Server {
    pub(super) name: String,
    pub(super) client: Option<&'static str>,
    pub(super) scope: String,
    pub(super) file: String,
    pub(super) status: Status,
    pub(super) error: Option<String>,
    pub(super) tool_count: Option<usize>,
    pub(super) estimated_tokens: Option<Cost>,
    pub(super) always_loaded: Vec<String>,
    /// Only the tools that the entry allows.
    #[serde(skip)]
    pub(super) catalogue: Catalogue,
    #[serde(skip)]
    pub(super) launch: Option<Launch>,
    #[serde(skip)]
    pub(super) choice: Choice,
}

impl Status {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Connected => "connected",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
            Self::SignIn => "needs sign-in",
            Self::Unapproved => "not approved",
            Self::Unsupported => "unsupported",
            Self::Disabled => "disabled",
            Self::Shadowed => "shadowed",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.label())
    }
}

impl Server {
    /// It counts as connected until [`survey`] shows otherwise.
    pub(super) fn new(launch: Option<Launch>) -> Self {
        Self {
            name: String::new(),
            client: None,
            scope: String::new(),
            file: String::new(),
            status: Status::Connected,
            error: None,
            tool_count: None,
            estimated_tokens: None,
            always_loaded: Vec::new(),
            catalogue: Catalogue::default(),
            launch,
            choice: Choice::of_entry(&Value::Null),
        }
    }

    pub(super) fn registered(registration: &Registration, machine: &Machine, trusts_project: bool) -> Self {
        let launch = registration.launch(machine);
        let status = match (registration.state, &launch) {
            (State::Disabled, _) => Status::Disabled,
            (State::Shadowed, _) => Status::Shadowed,
            (State::Unapproved, _) if !trusts_project => Status::Unapproved,
            (_, Err(why)) if why.is::<Unsupported>() => Status::Unsupported,
            (_, Err(_)) => Status::Failed,
            (_, Ok(_)) => Status::Connected,
        };
        Self {
            name: registration.name.clone(),
            client: Some(registration.client.name),
            scope: if registration.plugin.is_some() {
                "plugin".to_owned()
            } else {
                registration.scope.to_string()
            },
            file: machine.shown(&registration.file),
            status,
            error: launch.as_ref().err().map(ToString::to_string),
            choice: Choice::of_entry(&registration.entry),
            ..Self::new(launch.ok())
        }
    }

    /// Such as `github (Cursor, ~/.cursor/mcp.json)`.
    pub(super) fn subject(&self) -> String {
        self.client
            .map_or_else(|| self.name.clone(), |client| format!("{} ({client}, {})", self.name, self.file))
    }

    pub(super) fn cost(&self) -> Cost {
        self.estimated_tokens.unwrap_or_default()
    }

    pub(super) fn cost_of(&self, tool: &Tool) -> Cost {
        Cost::of_tool(&self.name, tool, self.choice.always_loads(tool))
    }

    fn take_in(&mut self, mut catalogue: Catalogue) {
        if self.name.is_empty() {
            self.name = catalogue.identity.as_ref().map_or("server", |it| &it.name).to_owned();
        }
        catalogue.tools.retain(|tool| self.choice.allows(&tool.name));
        let tools = catalogue.tools.iter();
        let costs = tools.clone().map(|tool| self.cost_of(tool));
        self.estimated_tokens = Some(costs.chain([Cost::of_instructions(&catalogue.instructions)]).sum());
        self.always_loaded =
            tools.filter(|it| self.choice.always_loads(it)).map(|it| it.name.to_string()).collect();
        self.tool_count = Some(catalogue.tools.len());
        self.catalogue = catalogue;
    }

    fn fail(&mut self, Failure { class, message }: &Failure) {
        if self.name.is_empty() {
            "server".clone_into(&mut self.name);
        }
        self.status = match class {
            Class::TimedOut => Status::TimedOut,
            Class::SignIn => Status::SignIn,
            _ => Status::Failed,
        };
        let unset = self.launch.as_ref().and_then(Launch::unset_variable);
        self.error = Some(unset.map_or_else(|| message.clone(), |it| format!("{message} ({it} is not set)")));
    }
}

/// A server that several entries name is started once.
pub(super) async fn survey(servers: &mut [Server], patience: Duration) {
    let mut wanted: HashMap<Launch, Vec<&mut Server>> = HashMap::new();
    for server in servers.iter_mut().filter(|it| it.status == Status::Connected) {
        server
            .launch
            .clone()
            .into_iter()
            .zip([server])
            .for_each(|(it, server)| wanted.entry(it).or_default().push(server));
    }
    let (turns, mut probes) = (Arc::new(Semaphore::new(MOST_AT_ONCE)), JoinSet::new());
    for launch in wanted.keys().cloned() {
        let turns = turns.clone();
        probes.spawn(async move {
            let _turn = turns.acquire().await;
            (connection::catalogue(&launch, &connection::Roots::NONE, patience).await, launch)
        });
    }
    for (outcome, launch) in probes.join_all().await {
        for server in wanted.remove(&launch).unwrap_or_default() {
            match &outcome {
                Ok(catalogue) => server.take_in(catalogue.clone()),
                Err(failure) => server.fail(failure),
            }
        }
    }
}
