//! The folders that a server is told to work in.
#![expect(deprecated, reason = "the modern protocol discourages roots, but servers rely on them")]

use std::path::Path;

use reqwest::Url;
use rmcp::model::{ClientCapabilities, InputRequest, InputRequests, InputResponses, ListRootsResult, Root};
use serde_json::json;
use tokio::sync::watch;

/// What a server gets when it asks for its roots.
#[derive(Clone)]
pub(crate) struct Roots(Option<watch::Receiver<Vec<Root>>>);

impl Roots {
    /// The server is told that its client has none.
    pub(crate) const NONE: Self = Self(None);

    /// These folders, for as long as the connection lasts.
    pub(crate) fn of_folders(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let roots = folders.into_iter().filter_map(|it| root_of(it.as_ref())).collect();
        Self(Some(watch::channel(roots).1))
    }

    pub(super) fn capabilities(&self) -> ClientCapabilities {
        let mut capabilities = ClientCapabilities::default();
        if self.0.is_some() {
            capabilities.roots.get_or_insert_default().list_changed = Some(true);
        }
        capabilities
    }

    pub(super) fn list(&self) -> ListRootsResult {
        ListRootsResult::new(self.0.as_ref().map(|it| it.borrow().clone()).unwrap_or_default())
    }

    /// The answers to a modern server's questions, if all of them ask for roots.
    pub(super) fn answers(&self, questions: InputRequests) -> Option<InputResponses> {
        let answer = |(key, it)| matches!(it, InputRequest::ListRoots(_)).then(|| (key, json!(self.list())));
        questions.into_iter().map(answer).collect()
    }
}

fn root_of(folder: &Path) -> Option<Root> {
    let mut root = Root::new(Url::from_file_path(std::path::absolute(folder).ok()?).ok()?);
    root.name = folder.file_name().map(|it| it.to_string_lossy().into_owned());
    Some(root)
}
