//! Where a handler sends a client that follows redirects.

use crowfly_facts::Role;
use crowfly_frameworks::clients;
use crowfly_resolve::Symbol;

use super::destinations;
use super::values::{self, NAMED, Values};
use crate::Analysis;
use crate::constants::{HOLE, Value};

/// The most functions that are read for one request: handlers, and those of their files that they call.
const MOST_READ: usize = 32;

/// The handlers that some may redirect to, in any number of steps. None if a redirect is not known.
pub(super) fn from(analysis: &Analysis<'_>, handlers: &[Symbol]) -> Option<Vec<Symbol>> {
    let (view, values) = (analysis.view, Values::new(analysis));
    let (mut functions, mut targets, mut next) = (handlers.to_vec(), Vec::new(), 0);
    while let Some(&function @ Symbol { file, .. }) = functions.get(next) {
        next += 1;
        let (facts, language) =
            (view.facts(file), view.snapshot.language(file).filter(|_| next <= MOST_READ)?);
        for reference in
            facts.references_in(view.definition(function).span).iter().filter(|it| it.role == Role::Call)
        {
            let mut found =
                Vec::from_iter(values::function(analysis, file, reference).filter(|it| it.file == file));
            if clients::of(language).any(|it| it.redirects.contains(&&facts[reference.name])) {
                let written = facts[facts.call(reference.call?)?.arguments].first()?;
                let mut url = values.text(Value { file, written });
                if !url.contains(['/', NAMED, HOLE]) {
                    url = format!("{NAMED}{url}{NAMED}");
                }
                let destination = destinations::of(analysis, Some("GET"), &url);
                if destination.is_open {
                    return None;
                }
                found = destination.handlers();
                targets.extend(&found);
            }
            found.retain(|it| !functions.contains(it));
            functions.append(&mut found);
        }
    }
    targets.sort_unstable();
    targets.dedup();
    targets.retain(|it| !handlers.contains(it));
    // Without a redirect in sight, it is a decorator or middleware that redirects.
    (!targets.is_empty()).then_some(targets)
}
