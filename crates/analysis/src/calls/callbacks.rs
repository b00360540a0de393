//! Guesses at how a function is reached after it has been passed on as a value.

use crowfly_facts::{Kind, Role};
use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

use super::edges::{Direction, Edge, callees_by_verdict};
use super::indirect::{Indirection, indirect_calls};
use crate::{Analysis, Site, Verdict, usages};

/// The most functions that are read for where they store a function.
const MOST_STORING: usize = 12;
/// How far back the call that a function is passed to may start, in references.
const LONGEST_CALL: usize = 32;

/// A goal that is handed to a function, as an argument or by a decorator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Registration {
    recipient: Symbol,
    goal: Symbol,
}

fn registrations(analysis: &Analysis<'_>, goals: &[Symbol]) -> Vec<Registration> {
    let (view, mut registrations) = (analysis.view, Vec::new());
    let found = usages::find(analysis, goals, usages::Options::default());
    for (&goal, uses) in goals.iter().zip(found.exact) {
        let passing = uses.iter().filter(|it| it.role == Role::Read).filter_map(|it| {
            let Site { file, offset } = it.site;
            let before = view.references_in(file, 0..offset as usize).iter().rev().take(LONGEST_CALL);
            let around = before.filter(|it| it.role == Role::Call).find(|it| {
                it.call
                    .and_then(|call| view.facts(file).call(call))
                    .is_some_and(|call| call.span.end > offset)
            });
            Some((file, around?))
        });
        let head = view.references_in(
            goal.file,
            view.definition(goal).span.start as usize..view.definition(goal).offset as usize,
        );
        let decorating = head.iter().filter(|it| it.role == Role::Call).map(|it| (goal.file, it));
        registrations.extend(passing.chain(decorating).filter_map(|(file, call)| {
            Some(Registration { recipient: analysis.sole_target(file, call)?.symbol, goal })
        }));
    }
    registrations.sort_unstable();
    registrations.dedup();
    registrations
}

/// An edge to a goal from each function that is handed it and calls a parameter.
pub(super) fn callback_edges(analysis: &Analysis<'_>, goals: &[Symbol]) -> Vec<Edge> {
    let edge = |Registration { recipient: near, goal }| {
        let site =
            indirect_calls(analysis, near).into_iter().find(|it| it.kind == Indirection::Parameter)?.site;
        let (direction, verdict) = (Direction::Outgoing, Verdict::Possible);
        Some(Edge {
            near,
            far: Some(goal),
            direction,
            depth: 0,
            site,
            role: Role::Call,
            verdict,
            estimate: usages::Estimate::Open,
            link: None,
        })
    };
    registrations(analysis, goals).into_iter().filter_map(edge).collect()
}

/// The names of the fields in which the goals may be kept: those that their recipients touch,
/// or have others touch.
pub(super) fn storing_fields<'a>(analysis: &Analysis<'a>, goals: &[Symbol]) -> FxHashSet<&'a str> {
    let (view, mut names) = (analysis.view, FxHashSet::default());
    let mut functions: Vec<Symbol> =
        registrations(analysis, goals).into_iter().map(|it| it.recipient).collect();
    for position in 0..MOST_STORING {
        let Some(&function) = functions.get(position) else { break };
        for reference in view.references_in(function.file, view.definition(function).span.range()) {
            let field = analysis
                .sole_target(function.file, reference)
                .filter(|it| view.definition(it.symbol).kind == Kind::Field);
            names.extend(field.map(|it| view.name(it.symbol)));
        }
        for callee in callees_by_verdict(analysis, function).into_iter().filter_map(|it| it.far) {
            if analysis.view.has_calls(callee) && !functions.contains(&callee) {
                functions.push(callee);
            }
        }
    }
    names
}
