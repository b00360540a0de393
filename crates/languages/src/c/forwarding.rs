//! The library's functions that pass their arguments on to a constructor, as `make_unique` does.
//!
//! The prelude marks them with a parameter of the type `_Forwarded<T>`. A call of anything with such a
//! name is lowered with a second call, of the constructors of that `T`. It finds nothing unless the
//! first is the library's.

use std::sync::LazyLock;

use crowfly_facts::{Expr, ExprId, Namespaces, Span};

use super::STANDARD_LIBRARY;
use super::lower::Lowering;
use crate::words::is_letter;

const MARKER: &str = "_Forwarded<";
/// The marker's member that has the type `T`.
const MADE: &str = "$made";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Forwarder {
    name: &'static str,
    /// How many arguments it keeps for itself.
    kept: u16,
}

static FORWARDERS: LazyLock<Vec<Forwarder>> = LazyLock::new(|| {
    let marked = |(at, _)| {
        let (head, parameters) = STANDARD_LIBRARY[..at].rsplit_once('(')?;
        let name = head.rsplit(|it| !is_letter(it)).next()?;
        Some(Forwarder { name, kept: u16::try_from(parameters.matches(',').count()).ok()? })
    };
    let mut all = Vec::from_iter(STANDARD_LIBRARY.match_indices(MARKER).filter_map(marked));
    all.sort_unstable();
    all.dedup();
    all
});

/// The words by which the calls that they make are found.
pub(super) fn forwarder_names() -> impl Iterator<Item = &'static str> {
    FORWARDERS.iter().map(|it| it.name)
}

impl Lowering<'_> {
    /// Records the construction that a `call` of `name` may make, at its opening `bracket`.
    pub(super) fn forward_arguments(&mut self, name: &str, call: ExprId, bracket: Span) {
        let Expr::Call { arguments, .. } = self.out.facts()[call] else { return };
        for forwarder in FORWARDERS.iter().filter(|it| it.name == name) {
            let Some(passed) = self.out.facts()[arguments].get(forwarder.kept.into()..) else { continue };
            let passed = passed.to_vec();
            let marker = self.out.add(Expr::ArgumentType { call, index: forwarder.kept });
            let made = self.out.member(marker, MADE, Namespaces::VALUE);
            let class = self.out.add(Expr::TypeOf(made));
            let (callee, arguments) = (self.out.add(Expr::Constructor(class)), self.out.arguments(passed));
            let construction = self.out.add(Expr::Call { callee, arguments });
            self.out.refer_implicitly(name, bracket, callee, Some(construction));
        }
    }
}
