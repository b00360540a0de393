//! The functions with C's linkage that other languages define: those of Objective-C, and those that Go exports.

use crowfly_facts::{KeyKind, Kind, LinkKind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::Program;

use crate::c::rules::CRules;
use crate::packages::family_of;

pub(in crate::c) const OBJECTIVE_C: &str = "objective-c";

/// Those of one name. No include leads to them, so none is proven to be what a call means.
pub(super) fn functions(cx: &Program<'_, '_>, rules: &CRules, name: &str) -> Vec<Symbol> {
    if !rules.has_other_languages(cx.project) {
        return Vec::new();
    }
    let mut files = cx.project.files_with_key(KeyKind::Defines, name).to_vec();
    files.retain(|&it| family_of(cx.project, it) == OBJECTIVE_C);
    files.extend(cx.project.files_with_key(KeyKind::Offers, &LinkKind::Export.key(name)).iter());
    let named = files.into_iter().flat_map(|file| cx.named(file, name));
    named.filter(|&it| cx.definition(it).kind == Kind::Function).collect()
}
