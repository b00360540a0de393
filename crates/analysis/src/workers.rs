//! Resolving many files on all threads, in bounded memory.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crowfly_resolve::{FileId, Resolver};

use crate::{Analysis, View};

/// Files with more text than this are loaded apart from the question, and let go again. Each worker then holds its
/// share of as much, or the least that is worth a resolver.
const MOST_TEXT_BYTES: usize = 64 << 20;
const LEAST_TEXT_BYTES: usize = 8 << 20;
/// Each worker's resolver knows nothing at first, and one file alone does not pay for that.
const LEAST_PER_WORKER: usize = 16;
/// A worker takes neighbours, which share most of what it has to work out.
const MOST_AT_ONCE: usize = 32;
const TURNS_PER_WORKER: usize = 8;

/// The results that wait for earlier ones, by the position of their first item.
struct Outbox<T, F, E> {
    waiting: BTreeMap<usize, Vec<T>>,
    next: usize,
    take: F,
    outcome: Result<(), E>,
}

impl Analysis<'_> {
    /// What `make` gives for each item, which is about one file.
    pub(crate) fn map_files<I: Sync, T: Send>(
        &self,
        items: &[I],
        file: impl Fn(&I) -> FileId + Sync,
        make: impl Fn(&View<'_>, &Resolver<'_>, &I) -> T + Sync,
    ) -> Vec<T> {
        let mut all = Vec::with_capacity(items.len());
        let Ok(()) = self.stream_files(items, file, make, |it| {
            all.push(it);
            Ok::<(), Infallible>(())
        });
        all
    }

    /// Hands what `make` gives for each item to `take`, in their order, until that fails. `make` must read
    /// facts through the view that it is given.
    pub fn stream_files<I: Sync, T: Send, E: Send>(
        &self,
        items: &[I],
        file: impl Fn(&I) -> FileId + Sync,
        make: impl Fn(&View<'_>, &Resolver<'_>, &I) -> T + Sync,
        take: impl FnMut(T) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let view = self.view;
        let length = |it: &I| view.snapshot.length(file(it));
        let is_heavy = items.iter().map(length).sum::<usize>() > MOST_TEXT_BYTES;
        let workers = rayon::current_num_threads().min(items.len() / LEAST_PER_WORKER).max(1);
        let step = (items.len() / (workers * TURNS_PER_WORKER)).clamp(1, MOST_AT_ONCE);
        let room = if is_heavy { LEAST_TEXT_BYTES.max(MOST_TEXT_BYTES / 2 / workers) } else { usize::MAX };
        let (next, outbox) = (
            AtomicUsize::new(0),
            Mutex::new(Outbox { waiting: BTreeMap::new(), next: 0, take, outcome: Ok(()) }),
        );
        // Returns whether it stopped for want of room.
        let work = |make: &dyn Fn(&I) -> T| {
            let mut taken = 0;
            while taken < room {
                let start = next.fetch_add(step, Ordering::Relaxed);
                let Some(turn) = items.get(start..).and_then(|rest| rest.chunks(step).next()) else {
                    return false;
                };
                taken += turn.iter().map(length).sum::<usize>();
                let made = turn.iter().map(make).collect();
                if !outbox.lock().unwrap_or_else(PoisonError::into_inner).put(start, made) {
                    return false;
                }
            }
            true
        };
        let work_with = |view: &View<'_>, resolver: &Resolver<'_>| {
            work(&|item| {
                resolver.trim();
                make(view, resolver, item)
            })
        };
        let work_afresh = || match is_heavy {
            true => loop {
                let snapshot = view.snapshot.fork();
                let view = view.fork(&snapshot);
                if !work_with(&view, &view.resolver()) {
                    break;
                }
            },
            false => _ = work_with(view, &view.resolver()),
        };
        rayon::in_place_scope(|scope| {
            (1..workers).for_each(|_| scope.spawn(|_| work_afresh()));
            if is_heavy { work_afresh() } else { _ = work_with(view, &self.resolver) }
        });
        outbox.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
    }
}

impl<T, F: FnMut(T) -> Result<(), E>, E> Outbox<T, F, E> {
    /// Returns whether more is wanted.
    fn put(&mut self, start: usize, made: Vec<T>) -> bool {
        self.waiting.insert(start, made);
        while let Some(due) = self.waiting.remove(&self.next).filter(|_| self.outcome.is_ok()) {
            self.next += due.len();
            self.outcome = due.into_iter().try_for_each(&mut self.take);
        }
        self.outcome.is_ok()
    }
}
