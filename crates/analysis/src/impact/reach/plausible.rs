//! Which possible uses a search for tests follows. One wrong step into shared code brings every test.

use crowfly_facts::{Reference, Span};
use crowfly_resolve::Symbol;

use crate::origins::{self, Root};
use crate::usages::{self, Use};
use crate::{Analysis, Site, Verdict, links};

/// Those of a symbol's possible uses that nothing speaks against.
pub(super) fn uses(analysis: &Analysis<'_>, symbol: Symbol, mut uses: Vec<Use>) -> Vec<Use> {
    let is_test = |file| analysis.view.is_test_file(file);
    // The product calls a test's double only through a base, and does not name a test's helper.
    let is_beyond_reach = |it: &Use| is_test(symbol.file) && !is_test(it.site.file);
    uses.retain(|it| {
        it.verdict != Verdict::Possible || !is_beyond_reach(it) && !is_foreign(analysis, symbol, it.site)
    });
    // A wrong step from the product into a test brings just that test.
    let (mut kept, mut doubted): (Vec<Use>, Vec<Use>) =
        uses.into_iter().partition(|it| is_test(it.site.file) && !is_test(symbol.file));
    usages::estimate(analysis, &[symbol], &mut doubted);
    kept.extend(doubted.into_iter().filter(|it| !it.estimate.is_unlikely()));
    kept
}

/// Whether a token is a library's after all: a client's `post`, or a method of an instance of a library's class.
fn is_foreign(analysis: &Analysis<'_>, symbol: Symbol, site @ Site { file, offset }: Site) -> bool {
    let (view, token) = (analysis.view, Span::new(offset, offset + 1));
    let is_member = analysis.resolver.owner(symbol).is_some();
    let is_of_library = |it: &Reference| {
        let origin = origins::of(analysis, file, it.expression);
        // What a library's function returns may be the project's object, but is not its module.
        let is_instance = matches!(origin.names[..], [class, _] if class.starts_with(char::is_uppercase));
        matches!(origin.root, Root::Import(_))
            && (!is_member || is_instance && !matches!(view.receiver_at(site), "self" | "this" | "cls"))
    };
    view.facts(file).references_in(token).iter().any(is_of_library)
        || !links::sent_within(analysis, file, token).is_empty()
}
