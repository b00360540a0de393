//! Telling a question from another thread that it should hurry or stop.

use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};

const MOST_PINNED_BYTES: usize = 1 << 30;

/// What a running question is told. Internal: it may change in any release.
#[derive(Debug, Default)]
pub struct Control {
    is_limited: AtomicBool,
    is_late: AtomicBool,
    is_stopped: AtomicBool,
}

/// What a question that was [stopped](Control::stop) unwinds with.
struct Stopped;

impl Control {
    /// Has it hurry by itself once it has loaded too much.
    pub fn limit(&self) {
        self.is_limited.store(true, Ordering::Relaxed);
    }

    /// Has it begin no further search, and answer with what it has.
    pub fn hurry(&self) {
        self.is_late.store(true, Ordering::Relaxed);
    }

    /// Has it unwind the next time that it reads from its snapshot, as nearly every step does.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// Whether it should hurry, now that it holds so many bytes of facts.
    pub fn is_late(&self, loaded_bytes: usize) -> bool {
        if loaded_bytes > MOST_PINNED_BYTES && self.is_limited.load(Ordering::Relaxed) {
            self.hurry();
        }
        self.is_late.load(Ordering::Relaxed)
    }

    /// Whether it was told to stop.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    #[inline]
    pub(crate) fn checkpoint(&self) {
        if self.is_stopped() {
            unwind();
        }
    }
}

/// Unlike a panic, it prints nothing.
#[cold]
fn unwind() -> ! {
    panic::resume_unwind(Box::new(Stopped))
}
