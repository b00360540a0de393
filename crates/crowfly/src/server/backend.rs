//! The workspace behind a server: kept warm in the background, and asked one question at a time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, bail};
use crowfly_index::Progress;
use crowfly_query::{Error, Rename, Request, Workspace};
use tokio::sync::{oneshot, watch};
use tokio::time::Instant;

use crate::changes::Changes;

/// How long a call waits for an index. Clients give up on a tool after a minute or less.
const PATIENCE: Duration = Duration::from_secs(20);
const REPORT_EVERY: Duration = Duration::from_millis(250);

/// What a call of a tool asks for.
pub(super) enum Job {
    Ask(Request),
    Rename(Rename),
}

#[derive(Clone)]
pub(super) struct Backend {
    workspace: Arc<Mutex<Workspace>>,
    indexing: watch::Receiver<Option<Progress>>,
    patience: Duration,
}

impl Backend {
    pub(super) fn new(mut workspace: Workspace) -> Self {
        let (sender, indexing) = watch::channel(None);
        workspace.on_progress(move |progress| {
            sender.send_replace(Some(progress).filter(|it| it.done < it.total));
        });
        let seconds = std::env::var("CROWFLY_WAIT_SECONDS").ok().and_then(|text| text.parse().ok());
        let patience = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).unwrap_or(PATIENCE);
        Self { workspace: Arc::new(Mutex::new(workspace)), indexing, patience }
    }

    /// Builds the index on a thread of its own, and from then on follows the tree's changes.
    pub(super) fn keep_warm(&self) {
        let backend = self.clone();
        std::thread::spawn(move || {
            let changes = Changes::of(&mut backend.lock());
            // What fails here fails again for the next question, which has someone to tell.
            let _ = backend.lock().refresh(None);
            changes.for_each(|| {
                let _ = backend.lock().catch_up();
                Ok::<(), std::convert::Infallible>(())
            })
        });
    }

    /// The text of the answer. While it waits for files to be indexed, `report` hears how far that is.
    pub(super) async fn run<F: Future<Output = ()>>(
        &self,
        job: Job,
        report: impl Fn(Progress) -> F,
    ) -> Result<String> {
        let answer = match job {
            Job::Ask(request) => self.wait(self.patience, move |it| it.ask(&request), &report).await?,
            Job::Rename(rename) => {
                // Once it may have written, a call must not be given up with the words that nothing was done.
                let root = rename.root.clone();
                self.wait(self.patience, move |it| it.refresh(root.as_deref()), &report).await?;
                self.wait(Duration::MAX, move |it| it.rename(&rename), &|_| async {}).await?
            }
        };
        Ok(answer.page.text().to_owned())
    }

    async fn wait<T: Send + 'static, F: Future<Output = ()>>(
        &self,
        patience: Duration,
        work: impl FnOnce(&mut Workspace) -> Result<T, Error> + Send + 'static,
        report: &impl Fn(Progress) -> F,
    ) -> Result<T> {
        let (sender, mut answer) = oneshot::channel();
        let backend = self.clone();
        tokio::task::spawn_blocking(move || {
            let mut workspace = backend.lock();
            if !sender.is_closed() {
                let _ = sender.send(work(&mut workspace));
            }
        });
        let (started, mut reported) = (Instant::now(), 0);
        loop {
            if let Ok(outcome) = tokio::time::timeout(REPORT_EVERY, &mut answer).await {
                let Ok(answer) = outcome else {
                    bail!("crowfly failed on this call. Use grep, and please report this")
                };
                return Ok(answer?);
            }
            let Some(progress @ Progress { done, total, .. }) = *self.indexing.borrow() else { continue };
            // The protocol wants progress to rise.
            if done > reported {
                reported = done;
                report(progress).await;
            }
            if started.elapsed() >= patience {
                bail!(
                    "Still indexing {done} of {total} files, ask again shortly. Nothing has been searched yet"
                );
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Workspace> {
        self.workspace.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
