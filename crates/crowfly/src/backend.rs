//! The workspace behind a server: kept warm in the background, and asked many questions at once.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use crowfly_index::Progress;
use crowfly_query::{Cancellation, Error, Workspace};
use tokio::sync::{Semaphore, watch};
use tokio::time::Instant;

use crate::changes::Changes;

/// How long a call waits for an index. Clients give up on a tool after a minute or less.
const PATIENCE: Duration = Duration::from_secs(20);
const REPORT_EVERY: Duration = Duration::from_millis(250);
/// Each question has threads and memory of its own. Further ones wait their turn.
const MOST_AT_ONCE: usize = 16;

#[derive(Clone)]
pub(crate) struct Backend {
    workspace: Arc<Workspace>,
    turns: Arc<Semaphore>,
    indexing: watch::Receiver<Option<Progress>>,
    patience: Duration,
}

impl Backend {
    /// Builds the index on a thread of its own, which follows the tree's changes until the last clone is dropped.
    pub(crate) fn start(workspace: Workspace) -> Self {
        Self::start_with(workspace, Workspace::warm_up)
    }

    /// The same, where `prepare` is what that thread does at first and after each change.
    pub(crate) fn start_with(
        mut workspace: Workspace,
        prepare: impl Fn(&Workspace) -> Result<(), Error> + Send + 'static,
    ) -> Self {
        let (sender, indexing) = watch::channel(None);
        workspace.on_progress(move |progress| {
            sender.send_replace(Some(progress).filter(|it| it.done < it.total));
        });
        let patience = crate::commands::seconds_in("CROWFLY_WAIT_SECONDS").unwrap_or(PATIENCE);
        let changes = Changes::of(&mut workspace);
        let workspace = Arc::new(workspace);
        let watched = Arc::downgrade(&workspace);
        std::thread::spawn(move || {
            // What fails here fails again for the next question, which has someone to tell.
            let warm_up = || watched.upgrade().map(|it| drop(prepare(&it))).ok_or(());
            warm_up().and_then(|()| changes.for_each(warm_up))
        });
        Self { workspace, turns: Arc::new(Semaphore::new(MOST_AT_ONCE)), indexing, patience }
    }

    /// What `work` gives. While it waits for files to be indexed, `report` hears how far that is.
    /// Dropping the future stops the work.
    pub(crate) async fn run<T: Send + 'static, F: Future<Output = ()>>(
        &self,
        work: impl FnOnce(&Workspace, &Cancellation) -> Result<T> + Send + 'static,
        report: impl Fn(Progress) -> F,
    ) -> Result<T> {
        let (started, mut reported) = (Instant::now(), 0);
        let turn = Arc::clone(&self.turns).acquire_owned().await?;
        let question = CancelOnDrop(Arc::default());
        let (workspace, cancellation) = (Arc::clone(&self.workspace), Arc::clone(&question.0));
        let mut answer = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&workspace, &cancellation)
        });
        loop {
            if let Ok(outcome) = tokio::time::timeout(REPORT_EVERY, &mut answer).await {
                let Ok(answer) = outcome else {
                    bail!("crowfly failed on this call. Use grep, and please report this")
                };
                return answer;
            }
            let Some(progress @ Progress { done, total, .. }) = *self.indexing.borrow() else { continue };
            // The protocol wants progress to rise.
            if done > reported && !question.0.has_begun() {
                reported = done;
                report(progress).await;
            }
            // Once it may have written, a call must not be given up with the words that nothing was done.
            if started.elapsed() >= self.patience && !question.0.has_begun() {
                bail!(
                    "Still indexing {done} of {total} files, ask again shortly. Nothing has been searched yet"
                );
            }
        }
    }
}

struct CancelOnDrop(Arc<Cancellation>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
