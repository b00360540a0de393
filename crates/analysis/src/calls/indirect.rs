//! The calls at which static knowledge ends.

use crowfly_facts::{Expr, FileFacts, Kind, Reference, Role, Span};
use crowfly_resolve::{Certainty, Symbol};
use rustc_hash::FxHashSet;

use super::edges::MOST_CANDIDATES;
use crate::{Analysis, Site, Source};

/// How far before a call's arguments the name of its table may be, in references.
const LONGEST_INDEX: usize = 8;

/// Why a call leads to no one symbol, from the likeliest to hide a path to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Indirection {
    /// It calls an element, a result, a field or a variable.
    Value,
    /// It calls what the function was given.
    Parameter,
    /// Too many symbols have the name, and the receiver is not known.
    Receiver,
}

/// A call whose target is known only at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndirectCall {
    /// The token.
    pub site: Site,
    /// Why its target is not known.
    pub kind: Indirection,
}

/// Where a function first calls a function that is stored somewhere.
pub fn first_stored_call(analysis: &Analysis<'_>, symbol: Symbol) -> Option<Site> {
    let calls = if analysis.view.is_callable(symbol) { indirect_calls(analysis, symbol) } else { Vec::new() };
    calls.into_iter().find(|it| it.kind == Indirection::Value).map(|it| it.site)
}

/// The calls in a symbol that may run code of the project without naming it, one for each line.
pub(super) fn indirect_calls(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<IndirectCall> {
    let (view, file) = (analysis.view, symbol.file);
    let (facts, source, definition) = (view.facts(file), view.source(file), view.definition(symbol));
    let body = Span::new(definition.offset, definition.span.end);
    let (called_values, mut calls) = (called_values(facts, source, body), Vec::new());
    for reference in facts.references_in(body) {
        let kind = match reference.role {
            _ if called_values.contains(&reference.offset) => Some(Indirection::Value),
            Role::Call => {
                let resolution = analysis.resolver.resolve(file, reference);
                // A generated accessor, such as Lombok's, resolves to its field.
                let is_accessor = |target: Symbol| {
                    let all = view.facts(target.file);
                    all.named(&facts[reference.name]).iter().any(|&it| all[it].stands_for == Some(target.id))
                };
                match (resolution.certainty, resolution.targets.first()) {
                    (Certainty::Possible, _) => {
                        (resolution.targets.len() > MOST_CANDIDATES).then_some(Indirection::Receiver)
                    }
                    (Certainty::Exact | Certainty::Local, Some(&target))
                        if !analysis.view.has_calls(target) && !is_accessor(target) =>
                    {
                        match view.definition(target).kind {
                            Kind::Parameter => Some(Indirection::Parameter),
                            Kind::Field | Kind::Variable if !holds_type(analysis, target) => {
                                Some(Indirection::Value)
                            }
                            _ => None,
                        }
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        calls.extend(kind.map(|kind| IndirectCall { site: Site { file, offset: reference.offset }, kind }));
    }
    calls.dedup_by_key(|it| source.line(it.site.offset));
    calls
}

/// `handlers[index](context)` and `wrap(view)(request)` call what no token names. Gives the offsets of
/// `handlers` and `wrap`. Facts do not say how a callee is spelled, so one byte of the text tells.
fn called_values(facts: &FileFacts, source: &Source, body: Span) -> FxHashSet<u32> {
    let has = |offset: u32, byte: u8| source.text.as_bytes().get(offset as usize) == Some(&byte);
    let references = facts.references_in(body);
    let is_result_called = |it: &&Reference| {
        it.call.and_then(|call| facts.call(call)).is_some_and(|call| has(call.span.end, b'('))
    };
    let named: FxHashSet<_> = references.iter().filter_map(|it| it.call).collect();
    let unnamed = facts.calls_in(body).iter().filter(|call| {
        !named.contains(&call.expression)
            && matches!(facts[call.expression], Expr::Call { callee, .. } if !matches!(facts[callee], Expr::Definition(_)))
    });
    let tables = unnamed.filter_map(|call| {
        // In C a call starts at its callee's last token.
        let start = if has(call.span.start, b']') { body.start } else { call.span.start };
        let end = facts[call.arguments].first().map_or(call.span.end, |it| it.span.start);
        let mut callee = facts.references_in(Span::new(start, end)).iter().rev().take(LONGEST_INDEX);
        callee.find(|it| it.role == Role::Read && has(it.end(), b'['))
    });
    references.iter().filter(is_result_called).chain(tables).map(|it| it.offset).collect()
}

/// Whether it is set to a class or to something of a library, as in `response_class = Response`.
fn holds_type(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let (view, definition) = (analysis.view, analysis.view.definition(symbol));
    let facts = view.facts(symbol.file);
    let value = definition.value.filter(|&it| matches!(facts[it], Expr::Name { .. } | Expr::Member { .. }));
    let references = view.references_in(symbol.file, definition.span.range());
    references.iter().find(|it| Some(it.expression) == value).is_some_and(|reference| {
        let resolution = analysis.resolver.resolve(symbol.file, reference);
        resolution.certainty == Certainty::External
            || resolution.targets.first().is_some_and(|&it| view.definition(it).kind.is_class())
    })
}
