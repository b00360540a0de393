//! The calls at which static knowledge ends.

use crowfly_facts::{Expr, Kind, Role};
use crowfly_resolve::{Certainty, Symbol};

use super::edges::MOST_CANDIDATES;
use crate::brackets::bracketed;
use crate::{Analysis, Site};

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
    let mut calls = Vec::new();
    for reference in view.references_in(file, definition.offset as usize..definition.span.end as usize) {
        let after = reference.offset as usize + facts[reference.name].len();
        // `handlers[index](context)` and `wrap(view)(request)` call what no token names.
        let is_called_next =
            || bracketed(view, file, after).is_some_and(|it| source.slice(it.end..it.end + 1) == "(");
        let kind = match reference.role {
            Role::Read | Role::Call
                if source.slice(after..after + 1) == if reference.role == Role::Read { "[" } else { "(" }
                    && is_called_next() =>
            {
                Some(Indirection::Value)
            }
            Role::Call => {
                let resolution = analysis.resolver.resolve(file, reference);
                match (resolution.certainty, resolution.targets.first()) {
                    (Certainty::Possible, _) => {
                        (resolution.targets.len() > MOST_CANDIDATES).then_some(Indirection::Receiver)
                    }
                    (Certainty::Exact | Certainty::Local, Some(&target))
                        if !analysis.view.has_calls(target) =>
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
