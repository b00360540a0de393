//! The calls by which code goes to the database without SQL of its own.

use crowfly_facts::{Flags, Reference, Role};
use crowfly_frameworks::stores::{self, Access};
use crowfly_resolve::{FileId, Project, Symbol};

use crate::{Analysis, origins};

/// What a call does in the database, if it is one of an ORM's or a repository's methods.
pub(crate) fn access(analysis: &Analysis<'_>, file: FileId, reference: &Reference) -> Option<Access> {
    let view = analysis.view;
    let language = view.snapshot.language(file).filter(|_| reference.role == Role::Call)?;
    stores::of(language).find_map(|(framework, store)| {
        let access = store.access(&view.facts(file)[reference.name])?;
        let resolution = analysis.resolver.resolve(file, reference);
        let is_store = match resolution.targets.first().copied() {
            Some(own) if view.is_ours(own) && resolution.certainty.is_proven() => {
                return declared_access(analysis, own);
            }
            Some(known) if !view.is_ours(known) && !view.is_installed(known) => {
                framework.stubs.iter().any(|stub| view.snapshot.path(known.file).ends_with(stub.path))
            }
            _ => origins::of(analysis, file, reference.expression).is_from(store.libraries),
        };
        is_store.then_some(access)
    })
}

/// What a repository's method does, which has no body as the library derives one from its name.
pub(crate) fn declared_access(analysis: &Analysis<'_>, method: Symbol) -> Option<Access> {
    let view = analysis.view;
    let is_declared = view.definition(method).flags.intersects(Flags::ABSTRACT | Flags::UNSPELLED);
    stores::of(view.snapshot.language(method.file).filter(|_| is_declared)?).find_map(|(_, store)| {
        let access = store.access(view.name(method))?;
        origins::of_symbol(analysis, analysis.resolver.owner(method)?)
            .is_from(store.libraries)
            .then_some(access)
    })
}
