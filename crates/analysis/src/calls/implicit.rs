//! What runs a symbol without naming it.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::Symbol;

use crate::Analysis;

/// Why a symbol may run although nothing names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImplicitCaller {
    /// It is a test.
    TestRunner,
    /// The language or a framework calls it.
    Runtime,
    /// It overrides a method of a library.
    LibraryOverride,
    /// Its type inherits from a library, whose methods are not known.
    LibraryBase,
}

/// What may call a symbol from outside the tree, if anything is known to.
pub fn implicit_caller(analysis: &Analysis<'_>, symbol: Symbol) -> Option<ImplicitCaller> {
    let (view, resolver, definition) = (analysis.view, &analysis.resolver, analysis.view.definition(symbol));
    let has = |flags| resolver.places(symbol).iter().any(|&it| view.definition(it).flags.intersects(flags));
    if has(Flags::TEST) {
        return Some(ImplicitCaller::TestRunner);
    }
    if has(Flags::CALLED_IMPLICITLY) {
        return Some(ImplicitCaller::Runtime);
    }
    if !view.is_callable(symbol) || has(Flags::PRIVATE) {
        return None;
    }
    let (overridden, has_foreign_base) = (analysis.overridden(symbol), analysis.has_foreign_base(symbol));
    let overrides_library = overridden.iter().any(|&it| !view.is_ours(it))
        || has_foreign_base && overridden.is_empty() && definition.flags.contains(Flags::OVERRIDE);
    if overrides_library && definition.kind != Kind::Constructor {
        Some(ImplicitCaller::LibraryOverride)
    } else {
        has_foreign_base.then_some(ImplicitCaller::LibraryBase)
    }
}
