//! Memoisation whose results do not depend on the order of questions.
//!
//! Evaluations may need each other's results in a cycle. One that meets itself gets a fallback
//! value, so what a member of a cycle evaluates to depends on where the cycle was entered. Cycles
//! are found as in Tarjan's algorithm, and only the result at the entry is kept. When another
//! member is asked later, it is evaluated afresh, ignoring every older result that a cycle fed.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::Searched;

/// The longest chain of evaluations that one question may need.
const MAX_DEPTH: u32 = 1024;
/// The work after which a question is given up.
const MAX_STEPS: u32 = 400_000;

/// Counts evaluations as they start.
type Tick = u64;

enum Entry<V> {
    /// Running, or finished inside a cycle. Valid only while `started` is among the open ticks.
    Open {
        started: Tick,
        value: Option<V>,
    },
    Done {
        started: Tick,
        value: V,
        height: u32,
        fed_by_cycle: bool,
    },
    /// Ran into the depth limit, so it needs at least this height.
    TooDeep {
        height: u32,
    },
}

/// The results of one kind of evaluation.
pub struct Memo<K, V>(RefCell<FxHashMap<K, Entry<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K, V> Memo<K, V> {
    pub(crate) fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub(crate) fn clear(&self) {
        self.0.borrow_mut().clear();
    }
}

/// What the running evaluation has depended on so far.
#[derive(Clone, Copy)]
struct Frame {
    depth: u32,
    height: u32,
    oldest_open: Tick,
    fed_by_cycle: bool,
    /// Results fed by a cycle count only if they started at this tick or later.
    barrier: Tick,
}

impl Default for Frame {
    fn default() -> Self {
        Self { depth: 0, height: 0, oldest_open: Tick::MAX, fed_by_cycle: false, barrier: 0 }
    }
}

/// The evaluations in progress, across all memos.
#[derive(Default)]
pub(crate) struct Tracker {
    clock: Cell<Tick>,
    open: RefCell<Vec<Tick>>,
    frame: Cell<Frame>,
    /// How many questions are running, one within another.
    questions: Cell<u32>,
    /// The work of the innermost question.
    steps: Cell<u32>,
    too_deep: Cell<bool>,
    /// Some question ran into the limits since the latest search began.
    lost_part: Cell<bool>,
}

/// Runs a step of a recursion, on a new stack if this one is running out.
pub(crate) fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, step)
}

impl Tracker {
    /// Runs one question within the limits; none if it ran into them.
    ///
    /// A question within another has limits of its own, so that its answer does not depend on what
    /// was asked before it. It counts as one step of the outer one, whose count then goes on.
    pub(crate) fn ask<T>(&self, question: impl FnOnce() -> T) -> Option<T> {
        let is_nested = self.questions.get() > 0;
        if is_nested && !self.step() {
            return None;
        }
        self.questions.update(|count| count + 1);
        let (steps, too_deep) = (self.steps.take(), self.too_deep.take());
        let answer = question();
        let gave_up = self.gave_up();
        self.questions.update(|count| count - 1);
        self.steps.set(steps);
        self.too_deep.set(too_deep);
        self.lost_part.update(|lost| lost || gave_up);
        (!gave_up).then_some(answer)
    }

    /// Runs a question whose parts are worth having even if some ran into the limits.
    pub(crate) fn search<T: Default>(&self, question: impl FnOnce() -> T) -> Searched<T> {
        let mut found = T::default();
        self.lost_part.set(false);
        self.ask(|| found = question());
        Searched { found, is_cut_short: self.lost_part.get() }
    }

    /// Counts a step of work that no memo covers, and says whether to go on.
    pub(crate) fn step(&self) -> bool {
        self.steps.set(self.steps.get().saturating_add(1));
        !self.gave_up()
    }

    /// The result for `key`, computed at most once. It is `fallback` to itself.
    pub(crate) fn memoise<K: Hash + Eq + Clone, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        fallback: impl FnOnce() -> V,
        compute: impl FnOnce() -> V,
    ) -> V {
        let outer = self.frame.get();
        let started = self.clock.get();
        let mut barrier = outer.barrier;
        match memo.0.borrow().get(&key) {
            Some(Entry::Done { started, value, height, fed_by_cycle })
                if !fed_by_cycle || *started >= barrier =>
            {
                self.depend_on(*height, Tick::MAX, *fed_by_cycle);
                return value.clone();
            }
            Some(Entry::Open { started, value }) if self.open.borrow().binary_search(started).is_ok() => {
                self.depend_on(0, *started, true);
                return value.clone().unwrap_or_else(fallback);
            }
            Some(Entry::Open { started: earlier, .. }) if *earlier >= barrier => barrier = started,
            Some(Entry::TooDeep { height }) if outer.depth + height > MAX_DEPTH => self.too_deep.set(true),
            _ => {}
        }
        self.depend_on(1, Tick::MAX, false);
        if !self.step() {
            return fallback();
        }

        self.clock.set(started + 1);
        self.open.borrow_mut().push(started);
        memo.0.borrow_mut().insert(key.clone(), Entry::Open { started, value: None });
        let outer = self.frame.replace(Frame { depth: outer.depth + 1, barrier, ..Frame::default() });
        let value = with_stack(compute);
        let inner = self.frame.replace(outer);

        let in_cycle = inner.oldest_open < started && !self.gave_up();
        if !in_cycle {
            let mut open = self.open.borrow_mut();
            let older = open.partition_point(|&tick| tick < started);
            open.truncate(older);
        }
        let (height, fed_by_cycle) = (inner.height + 1, inner.fed_by_cycle);
        let entry = if self.too_deep.get() {
            Entry::TooDeep { height: MAX_DEPTH + 1 - outer.depth }
        } else if in_cycle || self.gave_up() {
            Entry::Open { started, value: Some(value.clone()) }
        } else {
            Entry::Done { started, value: value.clone(), height, fed_by_cycle }
        };
        memo.0.borrow_mut().insert(key, entry);
        self.depend_on(height, if in_cycle { inner.oldest_open } else { Tick::MAX }, fed_by_cycle);
        value
    }

    fn gave_up(&self) -> bool {
        self.too_deep.get() || self.steps.get() > MAX_STEPS
    }

    fn depend_on(&self, height: u32, oldest_open: Tick, fed_by_cycle: bool) {
        let mut frame = self.frame.get();
        if frame.depth + height > MAX_DEPTH {
            self.too_deep.set(true);
        }
        frame.height = frame.height.max(height);
        frame.oldest_open = frame.oldest_open.min(oldest_open);
        frame.fed_by_cycle |= fed_by_cycle;
        self.frame.set(frame);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Spells out the paths through a graph, so that any difference in evaluation shows.
    fn paths(tracker: &Tracker, memo: &Memo<usize, String>, edges: &[Vec<usize>], node: usize) -> String {
        let compute = || {
            let next: Vec<_> = edges[node].iter().map(|&to| paths(tracker, memo, edges, to)).collect();
            format!("{node}({})", next.concat())
        };
        tracker.memoise(memo, node, || "!".to_owned(), compute)
    }

    #[test]
    fn earlier_questions_never_change_an_answer() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let edges: Vec<Vec<usize>> =
                (0..7).map(|_| (0..random.usize(0..3)).map(|_| random.usize(0..7)).collect()).collect();
            let (tracker, memo) = Default::default();
            for node in (0..12).map(|_| random.usize(0..7)) {
                let fresh = paths(&Tracker::default(), &Memo::default(), &edges, node);
                assert_eq!(paths(&tracker, &memo, &edges, node), fresh, "{edges:?}");
            }
        }
    }

    #[test]
    fn a_nested_question_leaves_the_outer_count_alone() {
        let tracker = Tracker::default();
        let work = |steps| (0..steps).for_each(|_| _ = tracker.step());
        let answer = tracker.ask(|| {
            work(MAX_STEPS - 10);
            assert_eq!(tracker.ask(|| work(MAX_STEPS - 10)), Some(()));
            work(20);
            assert_eq!(tracker.ask(|| ()), None);
        });
        assert_eq!(answer, None);
    }

    #[test]
    fn a_search_says_that_it_lost_a_part() {
        let tracker = Tracker::default();
        let part = |steps| tracker.ask(|| (0..steps).for_each(|_| _ = tracker.step())).map(|()| steps);
        let search =
            |parts: [u32; 2]| tracker.search(|| parts.into_iter().filter_map(part).collect::<Vec<_>>());
        assert_eq!(search([MAX_STEPS + 1, 5]), Searched { found: vec![5], is_cut_short: true });
        assert_eq!(search([MAX_STEPS, 5]), Searched { found: vec![MAX_STEPS, 5], is_cut_short: false });
    }

    #[test]
    fn the_depth_limit_ignores_what_is_already_known() {
        let length = MAX_DEPTH as usize + 10;
        let edges: Vec<Vec<usize>> = (0..length).map(|node| Vec::from_iter(node.checked_sub(1))).collect();
        let (tracker, memo): (Tracker, _) = Default::default();
        for node in (0..length).chain((0..length).rev()) {
            let answer = tracker.ask(|| paths(&tracker, &memo, &edges, node));
            assert_eq!(answer.is_some(), node < MAX_DEPTH as usize, "{node}");
        }
    }
}
