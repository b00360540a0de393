//! The reasons for a server to end, besides the end of its input.

use std::io;

/// Completes on SIGINT or SIGTERM, from this call on. Their default is no use where the signal was
/// inherited as ignored, or in a container's first process.
#[cfg(unix)]
pub(crate) fn signalled() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(crate) fn signalled() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}

/// Completes when the parent has died, although some other process may still hold our input open.
/// Linux's own signal for this comes when the parent's *thread* ends, which is too soon.
#[cfg(unix)]
pub(crate) fn orphaned() -> impl Future<Output = ()> {
    let parent = std::os::unix::process::parent_id();
    async move {
        while std::os::unix::process::parent_id() == parent {
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }
    }
}

#[cfg(not(unix))]
pub(crate) fn orphaned() -> impl Future<Output = ()> {
    std::future::pending()
}
