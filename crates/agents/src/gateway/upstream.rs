//! One server behind the gateway: starting it when it is needed, and trying again when that can help.

use std::path::Path;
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
use super::workplace::Workplace;
use crate::connection::{Account, Catalogue, Class, Connection, Failure, Miss};
use crate::servers::Launch;

const RETRIES_AT_START: u32 = 3;
const RETRIES_AFTER_DROP: u32 = 5;
/// After 401, 403 or 404, calls get that answer for this many retry delays without another request.
const DENIAL_DELAYS: u32 = 60;
const PING_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Upstream {
    pub(super) entry: Entry,
    pub(super) cache: CatalogueCache,
    surroundings: Arc<Surroundings>,
    state: watch::Sender<State>,
}

/// What all servers of a gateway share.
pub(super) struct Surroundings {
    pub(super) settings: Settings,
    pub(super) workplace: Workplace,
    /// Notified whenever a server's state changes.
    pub(super) changes: Notify,
    /// The value of [`CHAIN_VARIABLE`].
    chain: String,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) link: Link,
    /// Only the tools that the entry allows.
    pub(super) catalogue: Option<Arc<Catalogue>>,
    /// That of the last attempt to connect.
    basis: Option<Basis>,
}

/// What a connection or a failure rests on. It does not outlast a change of this.
#[derive(Clone, PartialEq, Eq)]
struct Basis {
    launch: Result<Launch, String>,
    /// The stamp of the stored sign-in.
    sign_in: Option<u64>,
}

#[derive(Clone)]
pub(super) enum Link {
    Idle,
    /// With the last failure, if this is a retry.
    Pending(Option<Failure>),
    Connected(Arc<Connection>),
    Failed(Failure, Instant),
}

impl Surroundings {
    pub(super) fn new(settings: &Settings, project: &Path) -> anyhow::Result<Arc<Self>> {
        let (chain, workplace) = (settings.chain()?, Workplace::new(project));
        Ok(Arc::new(Self { settings: settings.clone(), workplace, changes: Notify::new(), chain }))
    }

    pub(super) fn upstreams(self: &Arc<Self>) -> anyhow::Result<Vec<Arc<Upstream>>> {
        Ok(self.settings.entries()?.into_iter().map(|it| Upstream::new(it, self)).collect())
    }
}

impl Upstream {
    pub(super) fn new(entry: Entry, surroundings: &Arc<Surroundings>) -> Arc<Self> {
        // The client's roots are not known yet. Most often the first is the project.
        let launch =
            entry.launch(surroundings.workplace.project.as_deref()).ok().or_else(|| entry.launch_anywhere());
        let cache = CatalogueCache::of(&surroundings.settings, launch.as_ref());
        let catalogue = cache.catalogue().map(|it| allowed(&entry, it));
        let state = watch::Sender::new(State { link: Link::Idle, catalogue, basis: None });
        Arc::new(Self { entry, cache, surroundings: surroundings.clone(), state })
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

    fn start_with(self: &Arc<Self>, retries: u32) {
        let is_due = match self.state().link {
            Link::Pending(_) => false,
            _ if self.is_outdated() => true,
            Link::Connected(connection) => connection.peer().is_transport_closed(),
            Link::Failed(Failure { class: Class::Denied | Class::SignIn, .. }, since) => {
                since.elapsed() > self.surroundings.settings.retry_delay * DENIAL_DELAYS
            }
            Link::Idle | Link::Failed(..) => true,
        };
        if is_due {
            self.set(Link::Pending(None));
            tokio::spawn(self.clone().keep_connected(None, retries));
        }
    }

    /// Whether the last attempt to connect would now be made differently.
    pub(super) fn is_outdated(&self) -> bool {
        self.state().basis.is_some_and(|it| it != self.basis())
    }

    fn basis(&self) -> Basis {
        let launch = self.entry.launch(self.surroundings.workplace.folder().as_deref());
        let sign_in = launch.as_ref().ok().and_then(Account::of).and_then(|it| it.stamp());
        Basis { launch: launch.map_err(|why| why.to_string()), sign_in }
    }

    pub(super) fn account(&self) -> Option<Account> {
        Account::of(&self.basis().launch.ok()?)
    }

    /// The stamp of the sign-in that the state rests on.
    pub(super) fn sign_in(&self) -> Option<u64> {
        self.state().basis?.sign_in
    }

    /// What to add to a failure's message.
    pub(super) fn remedy(&self, failure: &Failure) -> String {
        let command = || self.surroundings.settings.login_command(self.name());
        if failure.needs_sign_in() {
            format!(". To sign in, run `{}`", command())
        } else if failure.message.starts_with("HTTP 401") && self.account().is_some() {
            // Not every server that wants a sign-in says so.
            format!(". If it uses OAuth, run `{}`", command())
        } else {
            String::new()
        }
    }

    pub(super) fn has_asked_for_roots(&self) -> bool {
        matches!(self.state().link, Link::Connected(it) if it.has_asked_for_roots())
    }

    /// Completes when there is a catalogue, or the first attempt to get one has failed.
    pub(super) async fn catalogued(&self) {
        self.until(|it| it.catalogue.is_some() || !matches!(it.link, Link::Pending(None))).await;
    }

    pub(super) async fn connection(self: &Arc<Self>) -> Result<Arc<Connection>, Failure> {
        self.surroundings.workplace.settled().await;
        self.start();
        let outcome = self.settled().await;
        if !self.is_outdated() {
            return outcome;
        }
        // The attempt was already under way when the change came.
        self.start();
        self.settled().await
    }

    /// The outcome of the attempts that are under way.
    async fn settled(&self) -> Result<Arc<Connection>, Failure> {
        match self.until(|it| !matches!(it.link, Link::Pending(_))).await.link {
            Link::Connected(connection) => Ok(connection),
            Link::Failed(failure, _) => Err(failure),
            Link::Idle | Link::Pending(_) => Err(Failure::new(Class::Other, "the gateway is closing")),
        }
    }

    /// Connects without a retry, and disconnects.
    pub(super) async fn try_once(self: Arc<Self>) -> Result<Catalogue, Failure> {
        self.start_with(0);
        self.settled().await?;
        self.disconnect();
        Ok(self.state().catalogue.as_deref().cloned().unwrap_or_default())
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
        if !self.is_http() || !connection.is_legacy() {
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
        let refreshing = async {
            loop {
                connection.listener().tools_changed.notified().await;
                self.refresh(&connection).await;
            }
        };
        tokio::select! {
            _ = self.until(|it| !it.link.is_to(&connection)) => {}
            failure = connection.ended() => {
                if self.is_current(&connection) {
                    self.set(Link::Failed(failure, Instant::now()));
                }
            }
            () = connection.follow() => {}
            () = refreshing => {}
        }
    }

    /// A dropped connection stands for the first attempt.
    async fn connect(
        &self,
        dropped: Option<Failure>,
        retries: u32,
    ) -> Result<(Connection, Catalogue), Failure> {
        let Surroundings { settings, workplace, chain, .. } = &*self.surroundings;
        workplace.settled().await;
        let basis = self.basis();
        self.state.send_modify(|it| it.basis = Some(basis.clone()));
        let mut launch = basis.launch.map_err(|why| Failure::new(Class::Other, why))?;
        if let Launch::Stdio { env, .. } = &mut launch {
            env.insert(CHAIN_VARIABLE.to_owned(), chain.clone());
        }
        let roots = workplace.roots(self.entry.rooting, &launch);
        let account = Account::of(&launch);
        let attempt = || Connection::open_as(account.as_ref(), &launch, &roots, settings.patience);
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
            sleep(settings.retry_delay * (1 << retry)).await;
            outcome = attempt().await;
        }
        let after = |it: Failure| Failure::new(it.class, format!("{it}, after {retries} retries"));
        outcome.map_err(|it| if retries > 0 && it.may_pass() { after(it) } else { it })
    }

    /// If this fails, the old list stands.
    pub(super) async fn refresh(&self, connection: &Connection) {
        if let Ok(Ok(catalogue)) = timeout(self.surroundings.settings.patience, connection.catalogue()).await
        {
            self.take_in(catalogue);
        }
    }

    fn take_in(&self, catalogue: Catalogue) {
        self.cache.keep(&catalogue);
        self.state.send_modify(|it| it.catalogue = Some(allowed(&self.entry, catalogue)));
        self.surroundings.changes.notify_one();
    }

    fn set(&self, link: Link) {
        self.state.send_modify(|it| it.link = link);
        self.surroundings.changes.notify_one();
    }

    async fn until(&self, holds: impl FnMut(&State) -> bool) -> State {
        // It fails only once the sender is gone, which is ours.
        self.state.subscribe().wait_for(holds).await.map_or_else(|_| self.state(), |it| it.clone())
    }

    fn is_current(&self, connection: &Arc<Connection>) -> bool {
        self.state.borrow().link.is_to(connection)
    }

    fn is_http(&self) -> bool {
        matches!(self.state.borrow().basis, Some(Basis { launch: Ok(Launch::Http { .. }), .. }))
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
