//! Talking to an MCP server as a client.

mod call;
mod failure;
mod http;
mod oauth;
mod process;
mod roots;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rmcp::model::{
    ClientConfig, ErrorCode, Implementation, ProgressNotificationParam, ProtocolVersion, SubscriptionFilter,
    Tool,
};
use rmcp::service::{
    ClientLifecycleMode, ClientServiceExt, NotificationContext, RequestContext, RunningService, ServiceError,
};
use rmcp::{ClientCacheConfig, ClientHandler, ErrorData, Peer, RoleClient};
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, broadcast};
use tokio::time::{sleep, timeout};

pub(crate) use self::call::Miss;
pub(crate) use self::failure::{Class, Failure};
use self::http::Http;
pub(crate) use self::oauth::{Account, Login, LoginOptions};
use self::process::Process;
pub use self::process::stop_servers;
use self::roots::Telling;
pub(crate) use self::roots::{Roots, folder_of, root_of};
use crate::servers::Launch;
use crate::wire::LineTransport;
use crate::{secrets, table};

const MOST_PAGES: usize = 2000;
const MOST_FAILURE_CHARACTERS: usize = 400;
/// For what should take no time, and is not worth failing over.
const MOMENT: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// What a server says of itself.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Catalogue {
    pub(crate) identity: Option<Implementation>,
    pub(crate) instructions: String,
    pub(crate) declares_tools: bool,
    pub(crate) tools: Vec<Tool>,
}

/// Dropping it ends the server's process.
pub(crate) struct Connection {
    service: RunningService<RoleClient, Listener>,
    process: Option<Process>,
    launch: Launch,
}

/// Takes what a server says unasked, and answers its questions.
pub(crate) struct Listener {
    pub(crate) progress: broadcast::Sender<ProgressNotificationParam>,
    pub(crate) tools_changed: Notify,
    roots: Telling,
}

/// Connects, lists the tools and disconnects.
pub(crate) async fn catalogue(
    launch: &Launch,
    roots: &Roots,
    patience: Duration,
) -> Result<Catalogue, Failure> {
    let (connection, catalogue) = Connection::open(launch, roots, patience).await?;
    connection.close().await;
    Ok(catalogue)
}

impl Connection {
    /// Without any stored sign-in.
    pub(crate) async fn open(
        launch: &Launch,
        roots: &Roots,
        patience: Duration,
    ) -> Result<(Self, Catalogue), Failure> {
        Self::open_as(None, launch, roots, patience).await
    }

    /// `initialize` comes first, because some older servers die of the modern probe or never answer it,
    /// whereas a modern one rejects `initialize` at once.
    pub(crate) async fn open_as(
        account: Option<&Account>,
        launch: &Launch,
        roots: &Roots,
        patience: Duration,
    ) -> Result<(Self, Catalogue), Failure> {
        let opening = async {
            let connection = match Self::connect(account, launch, roots, ClientLifecycleMode::Initialize)
                .await
            {
                Err(first) if first.class == Class::Rejected => {
                    let modern =
                        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
                    Self::connect(account, launch, roots, modern)
                        .await
                        .map_err(|it| if it.needs_sign_in() { it } else { first })?
                }
                outcome => outcome?,
            };
            // The tools are listed again only when the last list is in doubt.
            connection.peer().set_response_cache_config(ClientCacheConfig::disabled()).await;
            let catalogue = connection.catalogue().await?;
            Ok((connection, catalogue))
        };
        timeout(patience, opening).await.unwrap_or_else(|_| Err(Failure::timed_out(patience)))
    }

    async fn connect(
        account: Option<&Account>,
        launch: &Launch,
        roots: &Roots,
        lifecycle: ClientLifecycleMode,
    ) -> Result<Self, Failure> {
        let listener = Listener {
            progress: broadcast::Sender::new(1024),
            tools_changed: Notify::new(),
            roots: Telling::new(roots),
        };
        let unusable = |why: anyhow::Error| told(launch, Failure::new(Class::Other, format!("{why:#}")));
        let (service, process) = match launch {
            Launch::Stdio { command, args, env, cwd } => {
                let folder = Path::new(cwd.as_deref().unwrap_or("."));
                let (process, output, input) = spawn(command, args, env, folder).map_err(unusable)?;
                let transport = LineTransport::new(output, input);
                (listener.serve_with_lifecycle(transport, lifecycle).await, Some(process))
            }
            Launch::Http { url, headers } => {
                let transport = Http::new(url, headers, account.cloned()).map_err(unusable)?.transport();
                (listener.serve_with_lifecycle(transport, lifecycle).await, None)
            }
        };
        match service {
            Ok(service) => Ok(Self { service, process, launch: launch.clone() }),
            Err(error) => Err(explained(launch, process.as_ref(), Failure::of_handshake(error)).await),
        }
    }

    pub(crate) async fn catalogue(&self) -> Result<Catalogue, Failure> {
        let info = self.service.peer_info();
        let declares_tools = info.as_ref().is_some_and(|it| it.capabilities.tools.is_some());
        let listing = self.service.list_all_tools_with_max_pages(MOST_PAGES);
        // Some servers have tools without saying so.
        let listed = if declares_tools {
            Some(listing.await)
        } else {
            timeout(MOMENT, listing).await.ok().filter(Result::is_ok)
        };
        let tools = match listed {
            Some(Ok(list)) => list.items,
            Some(Err(ServiceError::McpError(error))) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                Vec::new()
            }
            Some(Err(error)) => return Err(self.failure(error).await),
            None => Vec::new(),
        };
        let instructions = info.as_ref().and_then(|it| it.instructions.clone()).unwrap_or_default();
        Ok(Catalogue {
            identity: info.and_then(|it| it.server_info.clone()),
            instructions,
            declares_tools,
            tools,
        })
    }

    /// Passes changes of roots on, and has those of tools reported. It never ends.
    pub(crate) async fn follow(&self) {
        if self.is_legacy() {
            self.listener().roots.keep_up(self.peer()).await;
        } else if self
            .peer()
            .peer_info()
            .is_some_and(|it| it.capabilities.tools.as_ref().is_some_and(|it| it.list_changed == Some(true)))
        {
            self.subscribe().await;
        }
        std::future::pending().await
    }

    /// A modern server reports changes only to a subscriber, and may end a subscription at any time.
    async fn subscribe(&self) {
        let mut filter = SubscriptionFilter::new();
        filter.tools_list_changed = Some(true);
        let mut pause = MOMENT / 2;
        while !self.peer().is_transport_closed() {
            let started = Instant::now();
            match self.peer().listen(filter.clone()).await {
                Ok(mut subscription) => loop {
                    // The first time, for a change that came before the subscription.
                    self.listener().tools_changed.notify_one();
                    if !matches!(subscription.next().await, Ok(Some(_))) {
                        break;
                    }
                },
                Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => return,
                Err(_) => {}
            }
            sleep(pause.saturating_sub(started.elapsed())).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    pub(crate) fn is_legacy(&self) -> bool {
        self.peer().peer_info().is_some_and(|it| it.protocol_version.has_initialize())
    }

    pub(crate) fn has_asked_for_roots(&self) -> bool {
        self.listener().roots.was_asked()
    }

    pub(crate) fn peer(&self) -> &Peer<RoleClient> {
        self.service.peer()
    }

    pub(crate) fn listener(&self) -> &Listener {
        self.service.service()
    }

    pub(crate) async fn failure(&self, error: ServiceError) -> Failure {
        explained(&self.launch, self.process.as_ref(), Failure::of_request(error)).await
    }

    /// Completes when the server's process has ended, if it has one.
    pub(crate) async fn ended(&self) -> Failure {
        match &self.process {
            Some(process) if let Some(ending) = process.ended().await => {
                told(&self.launch, Failure::of_ending(&ending))
            }
            _ => std::future::pending().await,
        }
    }

    /// Closes the server's input, or ends the HTTP session. Nothing depends on how that goes.
    pub(crate) async fn close(mut self) {
        let _ = self.service.close_with_timeout(MOMENT).await;
    }
}

impl ClientHandler for Listener {
    fn get_info(&self) -> ClientConfig {
        let identity = Implementation::new("crowfly", env!("CARGO_PKG_VERSION"));
        let mut config = ClientConfig::new(self.roots.capabilities(), identity);
        config.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        config
    }

    #[expect(deprecated, reason = "servers rely on roots")]
    async fn list_roots(
        &self,
        _: RequestContext<RoleClient>,
    ) -> Result<rmcp::model::ListRootsResult, ErrorData> {
        Ok(self.roots.give())
    }

    async fn on_progress(&self, notice: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        // No call may be waiting for it.
        let _ = self.progress.send(notice);
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.tools_changed.notify_one();
    }
}

/// A closed pipe says little. The process's last words say why.
async fn explained(launch: &Launch, process: Option<&Process>, failure: Failure) -> Failure {
    let ending = match process.filter(|_| failure.class == Class::Transient && !failure.is_answer()) {
        Some(process) => timeout(MOMENT, process.ended()).await.ok().flatten(),
        None => None,
    };
    told(launch, ending.as_ref().map_or(failure, Failure::of_ending))
}

/// The failure as it may be shown.
fn told(launch: &Launch, mut failure: Failure) -> Failure {
    failure.message = table::shortened(&secrets::redacted(&failure.message, launch), MOST_FAILURE_CHARACTERS);
    failure
}

fn spawn(
    command: &str,
    args: &[String],
    env: &BTreeMap<String, String>,
    folder: &Path,
) -> Result<(Process, tokio::process::ChildStdout, tokio::process::ChildStdin)> {
    let folder = dunce::canonicalize(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    let is_path = |name: &str| name == "PATH" || cfg!(windows) && name.eq_ignore_ascii_case("PATH");
    let path = env.iter().find(|it| is_path(it.0)).map(|it| it.1.into()).or_else(|| std::env::var_os("PATH"));
    // A client may start crowfly without `PATHEXT`, which lists these.
    let endings: &[&str] = if cfg!(windows) { &["", ".exe", ".cmd", ".bat"] } else { &[""] };
    let program =
        endings.iter().find_map(|it| which::which_in([command, it].concat(), path.as_ref(), &folder).ok());
    let program = program.with_context(|| format!("there is no program {command} (not found)"))?;
    let mut process = tokio::process::Command::new(program);
    process.args(args).envs(env).current_dir(folder);
    Process::spawn(process).with_context(|| format!("cannot run {command}"))
}
