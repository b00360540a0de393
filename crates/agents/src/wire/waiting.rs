//! Which request an unreadable reply belongs to.

use std::time::Duration;

use rmcp::ErrorData;
use rmcp::model::RequestId;
use tokio::time::Instant;

/// What looks like a broken reply may be a log's excerpt of the real one, which then follows at once.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Waiting {
    /// The requests that have no reply yet.
    requests: Vec<RequestId>,
    losses: Vec<Loss>,
}

/// An unreadable reply.
struct Loss {
    /// The requests that it may have answered, and that nothing else has.
    suspects: Vec<RequestId>,
    error: ErrorData,
    due: Instant,
}

impl Waiting {
    pub(super) fn add(&mut self, request: RequestId) {
        self.requests.push(request);
    }

    pub(super) fn remove(&mut self, request: &RequestId) {
        let is_other = |it: &RequestId| !is_same(it, request);
        self.requests.retain(is_other);
        self.losses.iter_mut().for_each(|it| it.suspects.retain(is_other));
        self.losses.retain(|it| !it.suspects.is_empty());
    }

    pub(super) fn lose(&mut self, id: Option<RequestId>, error: ErrorData) {
        let mut suspects = self.requests.clone();
        suspects.retain(|it| id.as_ref().is_none_or(|id| is_same(it, id)));
        if !suspects.is_empty() {
            self.losses.push(Loss { suspects, error, due: Instant::now() + GRACE });
        }
    }

    /// Completes with a request that will get no other reply. A reply without an id is held until there are as
    /// many such replies as requests that they may have answered, so that no sound call fails with it.
    pub(super) async fn lost(&mut self) -> (RequestId, ErrorData) {
        let is_certain = |loss: &Loss| {
            let is_within = |other: &&Loss| other.suspects.iter().all(|it| loss.suspects.contains(it));
            self.losses.iter().filter(is_within).count() >= loss.suspects.len()
        };
        let Some(position) = self.losses.iter().position(is_certain) else {
            return std::future::pending().await;
        };
        tokio::time::sleep_until(self.losses[position].due).await;
        let Loss { mut suspects, error, .. } = self.losses.remove(position);
        let request = suspects.swap_remove(0);
        self.remove(&request);
        (request, error)
    }
}

/// Some peers answer `1` with `"1"`.
fn is_same(one: &RequestId, other: &RequestId) -> bool {
    one.to_string() == other.to_string()
}
