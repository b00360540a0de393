//! Running questions side by side, each on threads of its own.
//!
//! In one pool a quick question would wait until a slow one had no work left to hand out.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crowfly_index::{Control, STACK_BYTES, Snapshot};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

const MOST_IDLE_POOLS: usize = 2;
/// How long a question may take to finish once it has been told to.
const GRACE: Duration = Duration::from_secs(25);

/// Lets another thread stop a question. Each question needs its own.
#[derive(Debug, Default)]
pub struct Cancellation {
    control: Arc<Control>,
    has_begun: AtomicBool,
}

impl Cancellation {
    /// Stops the work within moments. The question gives an error, and a rename that has not begun to write never does.
    pub fn cancel(&self) {
        self.control.stop();
    }

    /// Whether the question has got past waiting for the index.
    pub fn has_begun(&self) -> bool {
        self.has_begun.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        match (self.control.is_stopped(), self.control.is_late(0)) {
            (false, _) => Ok(()),
            (true, false) => Err(Error::Argument("the question was cancelled".to_owned())),
            (true, true) => {
                Err(Error::Argument(format!("the question took too long. {}", crate::caveats::LATE_REMEDY)))
            }
        }
    }
}

/// When a question is told to answer with what it has.
#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    pub(crate) start: Instant,
    pub(crate) limit: Duration,
}

#[derive(Default)]
pub(crate) struct Runner {
    idle: Mutex<Vec<ThreadPool>>,
}

impl Runner {
    /// A panic costs this call alone.
    pub(crate) fn run<T: Send>(
        &self,
        snapshot: &Snapshot,
        cancellation: &Cancellation,
        deadline: Option<Deadline>,
        work: impl FnOnce(&Snapshot) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let control = &cancellation.control;
        cancellation.has_begun.store(true, Ordering::Relaxed);
        let idle = self.idle().pop();
        let pool = idle.map_or_else(|| ThreadPoolBuilder::new().stack_size(STACK_BYTES).build(), Ok);
        let pool = pool.map_err(|why| Error::Fault(why.to_string()))?;
        let (running, ended) = mpsc::channel::<()>();
        let mut outcome = Err(Error::Unsettled);
        if deadline.is_some() {
            control.limit();
        }
        if deadline.is_some_and(|it| it.start.elapsed() >= it.limit) {
            control.hurry();
        }
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _running = running;
                let work = AssertUnwindSafe(|| work(&snapshot.under(Arc::clone(control))));
                outcome = panic::catch_unwind(work)
                    .unwrap_or_else(|panic| cancellation.check().and(Err(fault(&*panic))));
            });
            let Some(Deadline { start, limit }) = deadline else { return };
            let outlasts = |limit: Duration| {
                ended.recv_timeout(limit.saturating_sub(start.elapsed())) == Err(RecvTimeoutError::Timeout)
            };
            if outlasts(limit) {
                control.hurry();
                if outlasts(limit.saturating_add(GRACE)) {
                    control.stop();
                }
            }
        });
        let mut idle = self.idle();
        if idle.len() < MOST_IDLE_POOLS {
            idle.push(pool);
        }
        outcome
    }

    fn idle(&self) -> MutexGuard<'_, Vec<ThreadPool>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn fault(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    Error::Fault(message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic").to_owned())
}
