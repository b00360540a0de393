//! Definitions that already have a new name, where two may not share one.

use crowfly_facts::{DefId, Flags, Kind, NameId};
use crowfly_resolve::{Project, Symbol};

use super::subjects::{Subject, Subjects};
use super::{Edit, Refusal};
use crate::{Analysis, View};

pub(super) fn admit(analysis: &Analysis<'_>, edits: &[Edit], subjects: &Subjects) -> Result<(), Refusal> {
    let view = analysis.view;
    let mut pairs = Vec::new();
    // An import that is edited declares the new name in its own file.
    for edit in edits {
        let (file, facts) = (edit.site.file, view.facts(edit.site.file));
        let Some(new) = facts.find_name(&edit.text) else { continue };
        for (id, _) in facts.definitions().filter(|(_, it)| it.offset == edit.site.offset) {
            let own = Symbol { file, id };
            pairs.extend(neighbours(view, own, new).map(|rival| (own, rival)));
        }
    }
    for subject in subjects.all.iter().filter(|it| view.definition(it.symbol).kind != Kind::Constructor) {
        let (own, facts) = (subject.symbol, view.facts(subject.symbol.file));
        let near = facts.find_name(&subject.new).into_iter().flat_map(|new| neighbours(view, own, new));
        pairs.extend(near.chain(distant(analysis, subject)).map(|rival| (own, rival)));
    }
    match pairs.into_iter().find(|&(own, rival)| !subjects.has(rival) && clashes(view, own, rival)) {
        Some((_, rival)) => Err(Refusal::Collision(rival)),
        None => Ok(()),
    }
}

/// The definitions of a name in the same scope and, for a local, in the local scopes around and within it.
fn neighbours<'v>(view: &View<'v>, own: Symbol, name: NameId) -> impl Iterator<Item = Symbol> + use<'v> {
    let facts = view.facts(own.file);
    let is_variable = move |id: DefId| facts.is_local(id) && !facts.is_symbol(id);
    let encloses = move |outer: DefId, inner: DefId| {
        facts.scope_chain(facts[inner].scope).any(|it| it == facts[outer].scope)
    };
    let is_near = move |&id: &DefId| {
        facts[id].scope == facts[own.id].scope
            || is_variable(id) && is_variable(own.id) && (encloses(id, own.id) || encloses(own.id, id))
    };
    facts.named(&facts[name]).iter().copied().filter(is_near).map(move |id| Symbol { id, ..own })
}

/// The members of the new name in the owner's hierarchy, or its namesakes elsewhere in the package.
fn distant(analysis: &Analysis<'_>, Subject { symbol, old, new, .. }: &Subject) -> Vec<Symbol> {
    let (view, resolver, facts) = (analysis.view, &analysis.resolver, analysis.view.facts(symbol.file));
    let mut named = view.symbols_named(new);
    if named.is_empty() || !facts.is_symbol(symbol.id) {
        return Vec::new();
    }
    if let Some(owner) = resolver.owner(*symbol).filter(|_| facts.member_of(symbol.id).is_some()) {
        let types = [owner].into_iter().chain(analysis.subtypes(owner));
        return types.flat_map(|it| analysis.member(it, new)).collect();
    }
    let qualified = resolver.qualified_name(*symbol);
    let wanted = format!("{}{new}", qualified.strip_suffix(old.as_str()).unwrap_or_default());
    let family = |it: Symbol| view.snapshot.rules(it.file).map(|rules| rules.dialect().family);
    let is_internal = |it: Symbol| view.definition(it).flags.contains(Flags::INTERNAL_LINKAGE);
    named.retain(|&it| {
        family(it) == family(*symbol)
            && !(is_internal(it) && is_internal(*symbol))
            && resolver.qualified_name(it) == wanted
    });
    named
}

fn clashes(view: &View<'_>, own: Symbol, rival: Symbol) -> bool {
    let (ours, theirs) = (view.definition(own), view.definition(rival));
    let has_overloads = view.snapshot.rules(own.file).is_some_and(|it| it.dialect().overloads_are_symbols);
    let parameters = |it: Symbol| {
        let facts = view.facts(it.file);
        let name = |&id: &DefId| view.declared_name(it.with(id));
        Vec::from_iter(facts[facts[it.id].parameters].iter().map(name))
    };
    // C has no overloads, though it shares its rules with C++.
    let overloads =
        |it: &crowfly_facts::Definition| it.kind == Kind::Method || it.flags.contains(Flags::MANGLED);
    let are_overloads =
        has_overloads && overloads(ours) && overloads(theirs) && parameters(own) != parameters(rival);
    let shadows = (ours.flags | theirs.flags).contains(Flags::SHADOWS) && ours.kind == Kind::Variable;
    ours.namespaces.intersects(theirs.namespaces) && !are_overloads && !shadows
}
