//! Asking the client which folders it has open.
#![expect(
    deprecated,
    reason = "the modern protocol discourages roots, but some clients say it in no other way"
)]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult,
    ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::Mutex;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(3);
const QUESTION: &str = "roots";

/// What a legacy client has last listed.
#[derive(Default)]
pub(super) struct Roots(Mutex<Option<Vec<PathBuf>>>);

impl Roots {
    /// The caller's roots, or the result that makes a modern client repeat its call with them.
    pub(super) async fn of_call(
        &self,
        call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Vec<PathBuf>, Box<InputRequiredResult>> {
        if context.client_capabilities().is_none_or(|it| it.roots.is_none()) {
            return Ok(Vec::new());
        }
        if context.protocol_version().is_none_or(|it| it <= ProtocolVersion::LATEST_WITH_INITIALIZE) {
            return Ok(self.of_session(&context.peer).await);
        }
        // A modern client tells of no change, so it is asked each time.
        let Some(answers) = &call.input_responses else {
            let question = (QUESTION.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()));
            return Err(Box::new(InputRequiredResult::from_input_requests([question].into())));
        };
        let answer = answers.get(QUESTION).and_then(|it| serde_json::from_value(it.clone()).ok());
        Ok(answer.map(paths).unwrap_or_default())
    }

    /// A legacy client's roots. One that fails or stays silent has none, and holds up no later call.
    pub(super) async fn of_session(&self, peer: &Peer<RoleServer>) -> Vec<PathBuf> {
        let mut known = self.0.lock().await;
        if known.is_none() && peer.peer_info().is_some_and(|it| it.capabilities.roots.is_some()) {
            let answer = tokio::time::timeout(PATIENCE, peer.list_roots()).await;
            *known = Some(answer.ok().and_then(Result::ok).map(paths).unwrap_or_default());
        }
        known.clone().unwrap_or_default()
    }

    pub(super) async fn forget(&self) {
        *self.0.lock().await = None;
    }
}

/// Some clients give a path in place of a URI.
fn paths(list: ListRootsResult) -> Vec<PathBuf> {
    let path = |uri: &str| Url::parse(uri).ok().filter(|it| it.scheme() == "file")?.to_file_path().ok();
    list.roots.iter().map(|it| path(&it.uri).unwrap_or_else(|| PathBuf::from(&it.uri))).collect()
}
