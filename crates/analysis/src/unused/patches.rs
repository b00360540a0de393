//! Ruby code that reopens a library's class. The library calls what is defined there.

use crowfly_facts::Expr;
use crowfly_resolve::{FileId, Project, Symbol};

use crate::{Analysis, View};

/// Deeper than this, no real name is nested.
const MOST_OWNERS: usize = 16;

/// Whether a symbol lies in a namespace that is named like a gem of the `Gemfile`, or like something that its file
/// requires, and that the project's `lib` does not have.
pub(super) fn is_in_library(analysis: &Analysis<'_>, symbol: Symbol) -> bool {
    let view = analysis.view;
    if view.snapshot.language(symbol.file) != Some("ruby") {
        return false;
    }
    let owners = std::iter::successors(Some(symbol), |&it| analysis.resolver.owner(it));
    let outermost = view.name(owners.take(MOST_OWNERS).last().unwrap_or(symbol));
    let is_namesake = |library: &&str| library.replace('_', "").eq_ignore_ascii_case(outermost);
    let is_own = |name: &str| {
        ["/", ".rb"].iter().any(|end| !view.snapshot.files_under(&format!("lib/{name}{end}")).is_empty())
    };
    let files = [symbol.file].into_iter().chain(view.snapshot.file("Gemfile"));
    files.flat_map(|file| libraries(view, file)).filter(is_namesake).any(|it| !is_own(it))
}

/// The first word of each name that a file gives to `require` or `gem`.
fn libraries<'a>(view: &View<'a>, file: FileId) -> impl Iterator<Item = &'a str> {
    let facts = view.facts(file);
    facts.calls().iter().filter_map(move |call| {
        let Expr::Call { callee, .. } = facts[call.expression] else { return None };
        let name = facts.string(facts[call.arguments].first()?)?;
        matches!(&facts[facts.last_name(callee)?], "require" | "gem")
            .then(|| name.split(['/', '-']).next())?
    })
}
