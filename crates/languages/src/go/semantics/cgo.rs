//! Calls into C through the pseudo-package `C` (cmd/cgo). The preamble is not read, so nothing here is proven.

use crowfly_facts::{Expr, KeyKind, Kind, ScopeId};
use crowfly_resolve::semantics::{Meaning, Program, Site, prefer};
use crowfly_resolve::{Evidence, FileId, Symbol};

use crate::go::C_PACKAGE;
use crate::packages::family_of;
use crate::paths;

/// What `C.name` is likely to mean. None if the site is something else, or the project's C lacks the name.
pub(super) fn meaning<'p>(cx: &Program<'_, 'p>, site: Site) -> Option<Meaning<'p>> {
    let facts = cx.facts(site.file);
    let Expr::Member { base, name, .. } = facts[site.id] else { return None };
    if !matches!(facts[base], Expr::Name { name, .. } if &facts[name] == C_PACKAGE) || !uses_c(cx, site.file)
    {
        return None;
    }
    let mut found = declared_in_c(cx, &facts[name]);
    found.retain(|&it| cx.member_of(it).is_none() || cx.definition(it).kind == Kind::Variant);
    // The C files of the package are compiled with it.
    let folder = |file| paths::folder(cx.project.path(file));
    prefer(&mut found, |it| folder(it.file) == folder(site.file));
    (!found.is_empty()).then(|| Meaning { evidence: Evidence::Guessed, ..Meaning::of(found) })
}

/// The fields of C's structs that a member of an unknown value may be.
pub(super) fn fields(cx: &Program<'_, '_>, from: FileId, name: &str) -> Vec<Symbol> {
    let mut found = if uses_c(cx, from) { declared_in_c(cx, name) } else { Vec::new() };
    found.retain(|&it| cx.definition(it).kind == Kind::Field);
    found
}

fn uses_c(cx: &Program<'_, '_>, file: FileId) -> bool {
    let facts = cx.facts(file);
    facts.find_name(C_PACKAGE).is_some_and(|name| !facts.named_in(ScopeId::ROOT, name).is_empty())
}

fn declared_in_c(cx: &Program<'_, '_>, name: &str) -> Vec<Symbol> {
    let files = cx.project.files_with_key(KeyKind::Defines, name);
    let files = files.iter().filter(|&&it| family_of(cx.project, it) == "c");
    let named = files.flat_map(|&file| cx.named(file, name));
    named.filter(|&it| cx.is_ours(it) && cx.facts(it.file).is_symbol(it.id)).collect()
}
