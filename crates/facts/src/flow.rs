//! What variables hold at each point of a function, worked out while lowering it.
//!
//! A **place** is a variable or a chain of members on one. The **state** maps places to the
//! expression that they hold right now; a place without an entry has its declared type. Lowering
//! reports assignments and tests, and saves, restores and merges states around branches:
//!
//! ```text
//! before = flow_state();   narrow(x, test, true);   …then…;   after_then = flow_state();
//! set_flow_state(before);  narrow(x, test, false);  …else…;   merge_flow(after_then);
//! ```

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::{Builder, Expr, ExprId, Test};

/// Keeps branches cheap in huge functions. An untracked place falls back to its declared type.
const MAX_PLACES: usize = 128;
const MAX_CHAIN: usize = 4;

/// The hash of each prefix of a member chain, the variable first; unused slots repeat the last.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place([u64; MAX_CHAIN]);

impl Place {
    fn starts_with(self, prefix: Self) -> bool {
        self.0.contains(&prefix.0[MAX_CHAIN - 1])
    }
}

/// What the places hold at one point of a function.
#[derive(Clone, Default)]
pub struct FlowState {
    entries: Vec<(Place, ExprId)>,
    unreachable: bool,
}

impl FlowState {
    fn get(&self, place: Place) -> Option<ExprId> {
        self.entries.iter().find(|(known, _)| *known == place).map(|&(_, value)| value)
    }

    fn set(&mut self, place: Place, value: ExprId) {
        self.entries.retain(|(known, _)| *known != place);
        if self.entries.len() == MAX_PLACES {
            self.entries.remove(0);
        }
        self.entries.push((place, value));
    }
}

/// The start of a region that may be left or repeated at any point: a loop or a `try`.
pub struct FlowMark {
    state: FlowState,
    assignments: usize,
    reads: usize,
    first_expression: ExprId,
}

#[derive(Default)]
pub(crate) struct Flow {
    state: FlowState,
    assignments: Vec<(Place, ExprId)>,
    reads: Vec<(Place, ExprId)>,
}

impl Builder {
    /// The value of a name or member expression here, given the assignments and tests before it.
    pub fn current(&mut self, declared: ExprId) -> ExprId {
        if self.flow.state.entries.is_empty() {
            return declared;
        }
        let known = self.place(declared).and_then(|place| Some((place, self.flow.state.get(place)?)));
        let Some((place, current)) = known else { return declared };
        let read = self.add(Expr::Flow { declared, current });
        self.flow.reads.push((place, read));
        read
    }

    /// Records that `target`, a name or member expression, now holds `value`.
    pub fn assign(&mut self, target: ExprId, value: ExprId) {
        let Some(place) = self.place(target) else { return };
        let assigned = self.add(Expr::Assigned { target, value });
        self.flow.state.entries.retain(|(known, _)| !known.starts_with(place));
        self.flow.state.set(place, assigned);
        self.flow.assignments.push((place, assigned));
    }

    /// Records that `test` holds, or does not, for `subject`: a lowered name or member expression.
    pub fn narrow(&mut self, subject: ExprId, test: Test, holds: bool) {
        let Some(place) = self.place(subject) else { return };
        let base = match self.flow.state.get(place) {
            Some(current) if current > subject => current,
            _ => subject,
        };
        let narrowed = self.add(Expr::Narrow { base, test, holds });
        self.flow.state.set(place, narrowed);
    }

    /// Records that control does not get past this point: a return, throw, break or continue.
    pub fn stop_flow(&mut self) {
        self.flow.state.unreachable = true;
    }

    /// A copy of the state.
    pub fn flow_state(&self) -> FlowState {
        self.flow.state.clone()
    }

    /// Replaces the state and returns the old one. A function body starts from the default state.
    pub fn set_flow_state(&mut self, state: FlowState) -> FlowState {
        std::mem::replace(&mut self.flow.state, state)
    }

    /// Joins another branch with the current one.
    pub fn merge_flow(&mut self, other: FlowState) {
        if other.unreachable {
            return;
        }
        let own = self.set_flow_state(FlowState::default());
        if own.unreachable {
            self.flow.state = other;
            return;
        }
        for (place, value) in own.entries {
            if let Some(other_value) = other.get(place) {
                let merged = self.join(other_value, value);
                self.flow.state.entries.push((place, merged));
            }
        }
    }

    /// Marks the start of a loop or `try`.
    pub fn flow_mark(&self) -> FlowMark {
        FlowMark {
            state: self.flow_state(),
            assignments: self.flow.assignments.len(),
            reads: self.flow.reads.len(),
            first_expression: self.next_expression(),
        }
    }

    /// Sets the state to that of a jump from anywhere since `mark`: the start of a `catch`.
    pub fn leave_anywhere(&mut self, mark: &FlowMark) {
        let mut state = mark.state.clone();
        let assignments = self.flow.assignments[mark.assignments..].to_vec();
        state.entries.retain(|&(place, _)| {
            !assignments.iter().any(|&(assigned, _)| assigned != place && place.starts_with(assigned))
        });
        for (place, value) in &mut state.entries {
            *value = self.with_assignments(*value, *place, &assignments);
        }
        self.flow.state = state;
    }

    /// Ends the loop that began at `mark`. Reads in its body also see what later rounds assign.
    pub fn end_loop(&mut self, mark: &FlowMark) {
        let assignments = self.flow.assignments[mark.assignments..].to_vec();
        for position in mark.reads..self.flow.reads.len() {
            let (place, read) = self.flow.reads[position];
            if let Expr::Flow { declared, current } = self.facts[read]
                && (current < mark.first_expression || mark.state.get(place) == Some(current))
            {
                let current = self.with_assignments(current, place, &assignments);
                self.fill(read, Expr::Flow { declared, current });
            }
        }
        self.leave_anywhere(mark);
    }

    fn with_assignments(&mut self, value: ExprId, place: Place, assignments: &[(Place, ExprId)]) -> ExprId {
        let assigned = assignments.iter().filter(|(known, _)| *known == place).map(|&(_, value)| value);
        self.union(std::iter::once(value).chain(assigned))
    }

    /// The two outcomes of one test join to the untested value.
    fn join(&mut self, left: ExprId, right: ExprId) -> ExprId {
        match (self.facts[left], self.facts[right]) {
            (
                Expr::Narrow { base, test, holds },
                Expr::Narrow { base: other, test: same, holds: opposite },
            ) if base == other && test == same && holds != opposite => base,
            _ => self.union([left, right]),
        }
    }

    fn place(&self, mut expression: ExprId) -> Option<Place> {
        let mut members = [None; MAX_CHAIN - 1];
        let mut length = 0;
        let root = loop {
            match self.facts[expression] {
                Expr::Flow { declared, .. } => expression = declared,
                Expr::Member { base, name, .. } => {
                    *members.get_mut(length)? = Some(name);
                    length += 1;
                    expression = base;
                }
                Expr::Name { name, scope, .. } => {
                    let home = self.binding(scope, name).map(|id| self[id].scope);
                    break FxBuildHasher.hash_one((name, home));
                }
                Expr::This(owner) => break FxBuildHasher.hash_one((u64::MAX, owner)),
                _ => return None,
            }
        };
        let mut prefixes = [root; MAX_CHAIN];
        for (depth, name) in members[..length].iter().rev().enumerate() {
            let hash = FxBuildHasher.hash_one((prefixes[depth], name));
            prefixes[depth + 1..].fill(hash);
        }
        Some(Place(prefixes))
    }
}
