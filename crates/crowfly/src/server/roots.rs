//! Asking the client which folders it has open.
#![expect(
    deprecated,
    reason = "the modern protocol discourages roots, but some clients say it in no other way"
)]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::watch;
use tokio::time::timeout;
use url::Url;

const PATIENCE: Duration = Duration::from_secs(3);
const QUESTION: &str = "roots";

/// What a legacy client has last listed, or none while its answer is awaited.
#[derive(Default)]
pub(super) struct Roots(watch::Sender<Option<Vec<PathBuf>>>);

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
        if context.protocol_version().is_none_or(|it| it.has_initialize()) {
            let _ = timeout(PATIENCE, self.0.subscribe().wait_for(Option::is_some)).await;
            return Ok(self.0.borrow().clone().unwrap_or_default());
        }
        // A modern client tells of no change, so it is asked each time.
        if call.request_state.is_none() && call.input_responses.is_none() {
            let question = (QUESTION.to_owned(), InputRequest::ListRoots(ListRootsRequest::default()));
            return Err(Box::new(InputRequiredResult::new(
                Some([question].into()),
                Some(QUESTION.to_owned()),
            )));
        }
        let answer = call
            .input_responses
            .as_ref()
            .and_then(|it| serde_json::from_value(it.get(QUESTION)?.clone()).ok());
        Ok(answer.map(paths).unwrap_or_default())
    }

    /// Asks a legacy client. One that stays silent holds up calls only briefly, and a late answer still counts.
    pub(super) async fn ask(&self, peer: &Peer<RoleServer>) -> Vec<PathBuf> {
        if peer.peer_info().is_none_or(|it| it.capabilities.roots.is_none()) {
            return Vec::new();
        }
        self.0.send_replace(None);
        let mut request = std::pin::pin!(peer.list_roots());
        let answer = match timeout(PATIENCE, &mut request).await {
            Ok(answer) => answer,
            Err(_) => {
                self.0.send_modify(|it| _ = it.get_or_insert_default());
                request.await
            }
        };
        let roots = answer.map(paths).unwrap_or_default();
        self.0.send_replace(Some(roots.clone()));
        roots
    }
}

/// Some clients give a path in place of a URI.
fn paths(list: ListRootsResult) -> Vec<PathBuf> {
    let path = |uri: &str| Url::parse(uri).ok().filter(|it| it.scheme() == "file")?.to_file_path().ok();
    list.roots.iter().map(|it| path(&it.uri).unwrap_or_else(|| PathBuf::from(&it.uri))).collect()
}
