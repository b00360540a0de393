//! Where the gateway's client is working: its roots, or else the project that the gateway was started in.
//!
//! A legacy client is asked after the handshake, and whenever it reports a change. A modern one can be asked
//! only by answering a call with `input_required`, and reports no changes.
#![expect(deprecated, reason = "the modern protocol discourages roots, but servers rely on them")]

use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult, Root,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::settings::Rooting;
use crate::connection::{Roots, folder_of, root_of};
use crate::servers::Launch;

/// How long servers are held back for a client that has yet to name its roots.
const PATIENCE: Duration = Duration::from_secs(3);
/// The name of the question to a modern client, and the state that marks a call as its answer.
const QUESTION: &str = "roots";

pub(super) struct Workplace {
    pub(super) project: Option<PathBuf>,
    /// The client's roots.
    named: watch::Sender<Vec<Root>>,
    /// The same, or the project if there are none.
    effective: watch::Sender<Vec<Root>>,
    /// While a legacy client's answer is awaited: until when.
    awaited: watch::Sender<Option<Instant>>,
    has_modern_answer: AtomicBool,
}

impl Workplace {
    /// A server that is given the home folder, or one above it, could read all of the user's secrets.
    pub(super) fn new(project: &Path) -> Self {
        let home = env::home_dir().and_then(|it| dunce::canonicalize(it).ok());
        let is_project =
            |it: &PathBuf| it.parent().is_some() && home.as_ref().is_none_or(|home| !home.starts_with(it));
        let project = dunce::canonicalize(project).ok().filter(is_project);
        Self {
            named: watch::Sender::default(),
            effective: watch::Sender::new(project.as_deref().and_then(root_of).into_iter().collect()),
            awaited: watch::Sender::default(),
            has_modern_answer: AtomicBool::new(false),
            project,
        }
    }

    /// What `${workspaceFolder}` stands for.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.effective.borrow().iter().find_map(folder_of)
    }

    /// Servers put roots in the place of the folders among their arguments, so those must be roots too. The
    /// project is only a guess, and is not added to folders that the user has chosen.
    pub(super) fn roots(&self, rooting: Rooting, launch: &Launch) -> Roots {
        let own = match rooting {
            Rooting::None => return Roots::NONE,
            Rooting::Clients => Vec::new(),
            Rooting::WithArguments => folders_among_arguments(launch),
        };
        Roots::following(if own.is_empty() { &self.effective } else { &self.named }.subscribe(), own)
    }

    /// Holds servers back until the client has named its roots, or is known not to.
    pub(super) fn expect_roots(&self) {
        self.awaited.send_replace(Some(Instant::now() + PATIENCE));
    }

    /// A modern client has no handshake that would end the wait.
    pub(super) fn meet(&self, context: &RequestContext<RoleServer>) {
        if is_modern(context) {
            self.awaited.send_replace(None);
        }
    }

    pub(super) async fn settled(&self) {
        let mut awaited = self.awaited.subscribe();
        let deadline = *awaited.borrow();
        if let Some(deadline) = deadline {
            // A later answer still counts, as a change.
            let _ = timeout_at(deadline, awaited.wait_for(Option::is_none)).await;
        }
    }

    pub(super) async fn ask_legacy(&self, client: &Peer<RoleServer>) {
        if client.peer_info().is_some_and(|it| it.capabilities.roots.is_some()) {
            self.expect_roots();
            if let Ok(list) = client.list_roots().await {
                self.take_in(list.roots);
            }
        }
        self.awaited.send_replace(None);
    }

    /// What to answer a modern client's call with, to learn its roots. It is asked once, and again whenever a
    /// change `would_matter`.
    pub(super) fn question(
        &self,
        call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
        would_matter: bool,
    ) -> Option<InputRequiredResult> {
        let has_roots = context.client_capabilities().is_some_and(|it| it.roots.is_some());
        let is_due = would_matter || !self.has_modern_answer.load(Ordering::Relaxed);
        (is_modern(context) && has_roots && is_due && !is_answer(call)).then(|| {
            let questions = [(QUESTION.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()))];
            InputRequiredResult::new(Some(questions.into()), Some(QUESTION.to_owned()))
        })
    }

    /// Takes in the roots that a call brings. True if they are the client's first, and are not what servers
    /// have been told meanwhile.
    pub(super) fn corrects_a_guess(&self, call: &CallToolRequestParams) -> bool {
        let is_first = is_answer(call) && !self.has_modern_answer.swap(true, Ordering::Relaxed);
        let answer =
            call.input_responses.as_ref().and_then(|it| ListRootsResult::deserialize(it.get(QUESTION)?).ok());
        answer.is_some_and(|it| self.take_in(it.roots)) && is_first
    }

    /// Whether the folders have changed.
    fn take_in(&self, roots: Vec<Root>) -> bool {
        let project = self.project.as_deref().filter(|_| roots.is_empty()).and_then(root_of);
        let effective: Vec<Root> = roots.iter().cloned().chain(project).collect();
        let is_changed = !self.effective.borrow().iter().map(folder_of).eq(effective.iter().map(folder_of));
        self.effective.send_replace(effective);
        self.named.send_replace(roots);
        is_changed
    }
}

fn is_modern(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_some_and(|it| !it.has_initialize())
}

fn is_answer(call: &CallToolRequestParams) -> bool {
    call.request_state.is_some() || call.input_responses.is_some()
}

/// An option's value, as in `--directory DIR`, is more often the server's own place.
fn folders_among_arguments(launch: &Launch) -> Vec<PathBuf> {
    let Launch::Stdio { args, cwd, .. } = launch else { return Vec::new() };
    let before = std::iter::once("").chain(args.iter().map(String::as_str));
    let plain = before
        .zip(args)
        .filter(|(before, it)| !it.is_empty() && (!before.starts_with('-') || *before == "--"));
    let folder = |(_, argument): (&str, &String)| {
        let path = match Path::new(argument).strip_prefix("~") {
            Ok(rest) => env::home_dir()?.join(rest),
            // A bare word such as `run` is a subcommand, even if a folder has that name.
            Err(_) if !argument.contains(['.', '/', '\\']) => return None,
            Err(_) => Path::new(cwd.as_deref().unwrap_or(".")).join(argument),
        };
        dunce::canonicalize(path).ok().filter(|it| it.is_dir())
    };
    plain.filter_map(folder).collect()
}
