//! Waiting for a tree to change and come to rest.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crowfly_query::Workspace;

/// Long enough for a save or a checkout to finish.
const REST: Duration = Duration::from_millis(150);
/// A tree that never rests is caught up with this often.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// Work in the background is followed by a pause this many times as long.
const PAUSE_FACTOR: u32 = 4;

pub(crate) struct Changes(Receiver<()>);

impl Changes {
    /// Has the workspace watch its trees.
    pub(crate) fn of(workspace: &mut Workspace) -> Self {
        let (sender, receiver) = mpsc::sync_channel(1);
        workspace.watch(Arc::new(move || {
            // A full channel already says all that there is to say.
            let _ = sender.try_send(());
        }));
        Self(receiver)
    }

    /// Runs `work` after each burst of changes, until it fails.
    pub(crate) fn for_each<E>(self, mut work: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        while self.0.recv().is_ok() {
            let first = Instant::now();
            loop {
                thread::sleep(REST);
                if self.0.try_recv().is_err() || first.elapsed() > LONGEST_WAIT {
                    break;
                }
            }
            let started = Instant::now();
            work()?;
            thread::sleep(started.elapsed() * PAUSE_FACTOR);
        }
        Ok(())
    }
}
