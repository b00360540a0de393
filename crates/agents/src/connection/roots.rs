//! The folders that a server is told to work in.
#![expect(deprecated, reason = "the modern protocol discourages roots, but servers rely on them")]

use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::Url;
use rmcp::model::{ClientCapabilities, InputRequest, InputRequests, InputResponses, ListRootsResult, Root};
use rmcp::{Peer, RoleClient};
use serde_json::json;
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep_until, timeout};

use super::MOMENT;

/// Nothing tells when a server has taken in new roots, and a call that comes sooner is denied access.
const TAKING_IN: Duration = Duration::from_millis(250);

/// What a server gets when it asks for its roots.
#[derive(Clone)]
pub(crate) struct Roots {
    /// None if the server is told that its client has no roots.
    changing: Option<watch::Receiver<Vec<Root>>>,
    /// These follow the others.
    fixed: Vec<Root>,
}

/// What one server has been told of its roots.
pub(super) struct Telling {
    roots: Roots,
    /// The last list that it got, and when it first got that.
    given: watch::Sender<Option<(Vec<Root>, Instant)>>,
    /// The last list that it was invited to ask for.
    announced: Mutex<Vec<Root>>,
}

impl Roots {
    /// The server is told that its client has none.
    pub(crate) const NONE: Self = Self { changing: None, fixed: Vec::new() };

    /// These folders, for as long as the connection lasts.
    pub(crate) fn of_folders(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::following(watch::channel(Vec::new()).1, folders)
    }

    /// Whatever `changing` holds at the time, and then `folders`.
    pub(crate) fn following(
        changing: watch::Receiver<Vec<Root>>,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Self {
        Self {
            changing: Some(changing),
            fixed: folders.into_iter().filter_map(|it| root_of(it.as_ref())).collect(),
        }
    }

    fn list(&self) -> Vec<Root> {
        let mut list = self.changing.as_ref().map(|it| it.borrow().clone()).unwrap_or_default();
        for root in &self.fixed {
            if !list.iter().any(|it| folder_of(it) == folder_of(root)) {
                list.push(root.clone());
            }
        }
        list
    }
}

impl Telling {
    pub(super) fn new(roots: &Roots) -> Self {
        Self { roots: roots.clone(), given: watch::Sender::new(None), announced: Mutex::new(roots.list()) }
    }

    pub(super) fn capabilities(&self) -> ClientCapabilities {
        let mut capabilities = ClientCapabilities::default();
        if self.roots.changing.is_some() {
            capabilities.roots.get_or_insert_default().list_changed = Some(true);
        }
        capabilities
    }

    pub(super) fn was_asked(&self) -> bool {
        self.given.borrow().is_some()
    }

    pub(super) fn give(&self) -> ListRootsResult {
        let list = self.roots.list();
        if self.given.borrow().as_ref().is_none_or(|(given, _)| *given != list) {
            self.given.send_replace(Some((list.clone(), Instant::now())));
        }
        ListRootsResult::new(list)
    }

    /// The answers to a modern server's questions, if all of them ask for roots.
    pub(super) fn answers(&self, questions: InputRequests) -> Option<InputResponses> {
        let answer = |(key, it)| matches!(it, InputRequest::ListRoots(_)).then(|| (key, json!(self.give())));
        questions.into_iter().map(answer).collect()
    }

    /// Tells a legacy server if its roots have changed, and gives it the time to follow.
    pub(super) async fn catch_up(&self, server: &Peer<RoleClient>) {
        let (mut announced, list) = (self.announced.lock().await, self.roots.list());
        if *announced != list {
            let following = async {
                if server.notify_roots_list_changed().await.is_ok() && self.was_asked() {
                    let mut given = self.given.subscribe();
                    let _ = given.wait_for(|it| it.as_ref().is_some_and(|(given, _)| *given == list)).await;
                }
            };
            // It need not care.
            let _ = timeout(MOMENT, following).await;
            *announced = list;
        }
        let given_at = self.given.borrow().as_ref().map(|&(_, time)| time);
        if let Some(time) = given_at {
            sleep_until(time + TAKING_IN).await;
        }
    }

    /// Tells a legacy server of each change. It ends when there can be no more.
    pub(super) async fn keep_up(&self, server: &Peer<RoleClient>) {
        let Some(mut changing) = self.roots.changing.clone() else { return };
        while changing.changed().await.is_ok() {
            self.catch_up(server).await;
        }
    }
}

pub(crate) fn root_of(folder: &Path) -> Option<Root> {
    let mut root = Root::new(Url::from_file_path(std::path::absolute(folder).ok()?).ok()?);
    root.name = folder.file_name().map(|it| it.to_string_lossy().into_owned());
    Some(root)
}

pub(crate) fn folder_of(root: &Root) -> Option<PathBuf> {
    let path = Url::parse(&root.uri).ok().filter(|it| it.scheme() == "file")?.to_file_path().ok()?;
    Some(path.components().collect())
}
