//! One server behind the gateway: starting it when it is needed, and trying again when that can help.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ClientRequest, JsonObject, PingRequest, Tool};
use rmcp::service::{RequestContext, ServiceError};
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use super::Settings;
use super::settings::{CHAIN_VARIABLE, Entry};
use super::store::CatalogueCache;
use crate::connection::{Catalogue, Class, Connection, Failure, Miss, Roots};
use crate::servers::Launch;

const RETRIES_AT_START: u32 = 3;
const RETRIES_AFTER_DROP: u32 = 5;
/// After 401, 403 or 404, calls get that answer for this many retry delays without another request.
const DENIAL_DELAYS: u32 = 60;
const PING_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Upstream {
    pub(super) entry: Entry,
    pub(super) cache: CatalogueCache,
    settings: Settings,
    /// The entry's, marked as running behind this gateway.
    launch: Result<Launch, String>,
    state: watch::Sender<State>,
    changes: Arc<Notify>,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) link: Link,
    /// Only the tools that the entry allows.
    pub(super) catalogue: Option<Arc<Catalogue>>,
}

#[derive(Clone)]
pub(super) enum Link {
    Idle,
    /// With the last failure, if this is a retry.
    Pending(Option<Failure>),
    Connected(Arc<Connection>),
    Failed(Failure, Instant),
}

impl Upstream {
    pub(super) fn new(entry: Entry, settings: &Settings, chain: &str, changes: Arc<Notify>) -> Arc<Self> {
        let mut launch = entry.launch.clone();
        if let Ok(Launch::Stdio { env, .. }) = &mut launch {
            env.insert(CHAIN_VARIABLE.to_owned(), chain.to_owned());
        }
        let cache = CatalogueCache::of(settings, entry.launch.as_ref().ok());
        let catalogue = cache.catalogue().map(|it| allowed(&entry, it));
        let state = watch::Sender::new(State { link: Link::Idle, catalogue });
        Arc::new(Self { entry, cache, settings: settings.clone(), launch, state, changes })
    }

    pub(super) fn name(&self) -> &str {
        &self.entry.names[0]
    }

    pub(super) fn state(&self) -> State {
        self.state.borrow().clone()
    }

    pub(super) fn tool(&self, name: &str) -> Option<Tool> {
        let catalogue = self.state().catalogue?;
        let folded = |name: &str| name.to_lowercase().replace('-', "_");
        let exact = catalogue.tools.iter().find(|it| it.name == name);
        exact.or_else(|| catalogue.tools.iter().find(|it| folded(&it.name) == folded(name))).cloned()
    }

    /// Connects in the background, unless it is connected or about to be.
    pub(super) fn start(self: &Arc<Self>) {
        self.start_with(RETRIES_AT_START);
    }

    pub(super) fn start_with(self: &Arc<Self>, retries: u32) {
        let is_due = match self.state().link {
            Link::Pending(_) => false,
            Link::Connected(connection) => connection.peer().is_transport_closed(),
            Link::Failed(Failure { class: Class::Denied | Class::SignIn, .. }, since) => {
                since.elapsed() > self.settings.retry_delay * DENIAL_DELAYS
            }
            Link::Idle | Link::Failed(..) => true,
        };
        if is_due {
            self.set(Link::Pending(None));
            tokio::spawn(self.clone().keep_connected(None, retries));
        }
    }

    /// Completes when there is a catalogue, or the first attempt to get one has failed.
    pub(super) async fn catalogued(&self) {
        self.until(|it| it.catalogue.is_some() || !matches!(it.link, Link::Pending(None))).await;
    }

    pub(super) async fn connection(self: &Arc<Self>) -> Result<Arc<Connection>, Failure> {
        self.start();
        self.settled().await
    }

    /// The outcome of the attempts that are under way.
    pub(super) async fn settled(&self) -> Result<Arc<Connection>, Failure> {
        match self.until(|it| !matches!(it.link, Link::Pending(_))).await.link {
            Link::Connected(connection) => Ok(connection),
            Link::Failed(failure, _) => Err(failure),
            Link::Idle | Link::Pending(_) => Err(Failure::new(Class::Other, "the gateway is closing")),
        }
    }

    /// Lets go of the connection, which closes a server's input.
    pub(super) fn disconnect(&self) {
        self.set(Link::Idle);
    }

    /// Sends the call at most once, and passes its progress back and its cancellation on.
    pub(super) async fn call(
        self: &Arc<Self>,
        tool: &str,
        arguments: &JsonObject,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, Miss> {
        let mut is_first_connection = true;
        loop {
            let connecting = context.ct.run_until_cancelled(self.connection()).await;
            let connection =
                connecting.unwrap_or_else(|| Err(Failure::cancelled())).map_err(Miss::NotSent)?;
            let outcome = match self.check(&connection).await {
                Ok(()) => connection.call(tool, arguments, Some(context)).await,
                Err(failure) => Err(Miss::NotSent(failure)),
            };
            if let Err(Miss::NotSent(failure) | Miss::Lost(failure)) = &outcome {
                self.note_trouble(&connection, failure);
            }
            match outcome {
                Err(Miss::NotSent(failure)) if is_first_connection && failure.may_pass() => {
                    is_first_connection = false
                }
                outcome => return outcome,
            }
        }
    }

    /// A lost session or a proxy's 5xx must show before the call is sent, since afterwards it is too late
    /// to try again. Any answer proves that the server is there. The modern protocol has no sessions or pings.
    async fn check(&self, connection: &Connection) -> Result<(), Failure> {
        let peer = connection.peer();
        if !self.is_http() || peer.peer_info().is_none_or(|it| !it.protocol_version.has_initialize()) {
            return Ok(());
        }
        match timeout(PING_PATIENCE, peer.send_request(ClientRequest::PingRequest(PingRequest::default())))
            .await
        {
            Ok(Err(error @ (ServiceError::TransportSend(_) | ServiceError::TransportClosed))) => {
                Err(connection.failure(error).await)
            }
            // Many servers say this of a session that they do not know, with status 400.
            Ok(Err(ServiceError::McpError(error))) if error.message.to_lowercase().contains("session") => {
                Err(Failure::new(Class::Transient, "it has ended the session"))
            }
            _ => Ok(()),
        }
    }

    fn note_trouble(self: &Arc<Self>, connection: &Arc<Connection>, failure: &Failure) {
        if !self.is_current(connection) {
            return;
        }
        if self.is_http() && failure.may_pass() {
            self.set(Link::Pending(Some(failure.clone())));
            tokio::spawn(self.clone().keep_connected(Some(failure.clone()), RETRIES_AFTER_DROP));
        } else if matches!(failure.class, Class::Denied | Class::SignIn)
            || connection.peer().is_transport_closed()
        {
            self.set(Link::Failed(failure.clone(), Instant::now()));
        }
    }

    async fn keep_connected(self: Arc<Self>, dropped: Option<Failure>, retries: u32) {
        let connection = match self.connect(dropped, retries).await {
            Ok((connection, catalogue)) => {
                self.take_in(catalogue);
                Arc::new(connection)
            }
            Err(failure) => {
                self.cache.note_failure();
                return self.set(Link::Failed(failure, Instant::now()));
            }
        };
        self.set(Link::Connected(connection.clone()));
        loop {
            tokio::select! {
                _ = self.until(|it| !it.link.is_to(&connection)) => return,
                failure = connection.ended() => {
                    if self.is_current(&connection) {
                        self.set(Link::Failed(failure, Instant::now()));
                    }
                    return;
                }
                () = connection.listener().tools_changed.notified() => self.refresh(&connection).await,
            }
        }
    }

    /// A dropped connection stands for the first attempt.
    async fn connect(
        &self,
        dropped: Option<Failure>,
        retries: u32,
    ) -> Result<(Connection, Catalogue), Failure> {
        let launch = self.launch.as_ref().map_err(|why| Failure::new(Class::Other, why))?;
        let attempt = || Connection::open(launch, &Roots::NONE, self.settings.patience);
        let mut outcome = match dropped {
            Some(failure) => Err(failure),
            None => attempt().await,
        };
        for retry in 0..retries {
            match outcome {
                Err(failure) if self.is_http() && failure.may_pass() => {
                    self.set(Link::Pending(Some(failure)))
                }
                outcome => return outcome,
            }
            sleep(self.settings.retry_delay * (1 << retry)).await;
            outcome = attempt().await;
        }
        let after = |it: Failure| Failure::new(it.class, format!("{it}, after {retries} retries"));
        outcome.map_err(|it| if retries > 0 && it.may_pass() { after(it) } else { it })
    }

    /// If this fails, the old list stands.
    pub(super) async fn refresh(&self, connection: &Connection) {
        if let Ok(Ok(catalogue)) = timeout(self.settings.patience, connection.catalogue()).await {
            self.take_in(catalogue);
        }
    }

    fn take_in(&self, catalogue: Catalogue) {
        self.cache.keep(&catalogue);
        self.state.send_modify(|it| it.catalogue = Some(allowed(&self.entry, catalogue)));
        self.changes.notify_one();
    }

    fn set(&self, link: Link) {
        self.state.send_modify(|it| it.link = link);
        self.changes.notify_one();
    }

    async fn until(&self, holds: impl FnMut(&State) -> bool) -> State {
        // It fails only once the sender is gone, which is ours.
        self.state.subscribe().wait_for(holds).await.map_or_else(|_| self.state(), |it| it.clone())
    }

    fn is_current(&self, connection: &Arc<Connection>) -> bool {
        self.state.borrow().link.is_to(connection)
    }

    fn is_http(&self) -> bool {
        matches!(self.launch, Ok(Launch::Http { .. }))
    }
}

impl Link {
    fn is_to(&self, connection: &Arc<Connection>) -> bool {
        matches!(self, Self::Connected(it) if Arc::ptr_eq(it, connection))
    }
}

fn allowed(entry: &Entry, mut catalogue: Catalogue) -> Arc<Catalogue> {
    catalogue.tools.retain(|tool| entry.choice.allows(&tool.name));
    Arc::new(catalogue)
}
