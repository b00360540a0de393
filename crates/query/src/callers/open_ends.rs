//! The calls at which static knowledge ends.

use crowfly_facts::{Expr, Kind, Role};
use crowfly_resolve::{Certainty, Symbol};

use super::walk::{MOST_CANDIDATES, has_calls};
use crate::brackets::bracketed;
use crate::inquiry::Inquiry;
use crate::usage::Site;

/// Why a call leads to no one symbol, from the likeliest to hide a path to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Opening {
    /// It calls an element, a result, a field or a variable.
    Value,
    Parameter,
    /// Too many symbols have the name, and the receiver is not known.
    Receiver,
}

impl Opening {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Value => "calls a stored function",
            Self::Parameter => "calls its parameter",
            Self::Receiver => "receiver unknown",
        }
    }
}

/// The calls in a symbol that may run code of the project without naming it, one for each line.
pub(crate) fn open_ends(inquiry: &Inquiry<'_>, symbol: Symbol) -> Vec<(Site, Opening)> {
    let (view, file) = (inquiry.view, symbol.file);
    let (facts, source, definition) = (view.facts(file), view.source(file), view.definition(symbol));
    let mut ends = Vec::new();
    for reference in view.references_in(file, definition.offset as usize..definition.span.end as usize) {
        let after = reference.offset as usize + facts[reference.name].len();
        // `handlers[index](context)` and `wrap(view)(request)` call what no token names.
        let is_called_next =
            || bracketed(view, file, after).is_some_and(|it| source.slice(it.end..it.end + 1) == "(");
        let opening = match reference.role {
            Role::Read | Role::Call
                if source.slice(after..after + 1) == if reference.role == Role::Read { "[" } else { "(" }
                    && is_called_next() =>
            {
                Some(Opening::Value)
            }
            Role::Call => {
                let resolution = inquiry.resolver.resolve(file, reference);
                match (resolution.certainty, resolution.targets.first()) {
                    (Certainty::Possible, _) => {
                        (resolution.targets.len() > MOST_CANDIDATES).then_some(Opening::Receiver)
                    }
                    (Certainty::Exact | Certainty::Local, Some(&target)) if !has_calls(inquiry, target) => {
                        match view.definition(target).kind {
                            Kind::Parameter => Some(Opening::Parameter),
                            Kind::Field | Kind::Variable if !holds_type(inquiry, target) => {
                                Some(Opening::Value)
                            }
                            _ => None,
                        }
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        ends.extend(opening.map(|opening| (Site { file, offset: reference.offset }, opening)));
    }
    ends.dedup_by_key(|(site, _)| source.line(site.offset));
    ends
}

/// Whether it is set to a class or to something of a library, as in `response_class = Response`.
fn holds_type(inquiry: &Inquiry<'_>, symbol: Symbol) -> bool {
    let (view, definition) = (inquiry.view, inquiry.view.definition(symbol));
    let facts = view.facts(symbol.file);
    let value = definition.value.filter(|&it| matches!(facts[it], Expr::Name { .. } | Expr::Member { .. }));
    let references = view.references_in(symbol.file, definition.span.range());
    references.iter().find(|it| Some(it.expression) == value).is_some_and(|reference| {
        let resolution = inquiry.resolver.resolve(symbol.file, reference);
        resolution.certainty == Certainty::External
            || resolution.targets.first().is_some_and(|&it| view.definition(it).kind.is_class())
    })
}
