//! Go's embedding and implicit interfaces. Sections are those of the Go specification.

mod cgo;
mod interfaces;

use self::interfaces::Interfaces;
use super::ELEMENT;
use std::sync::Arc;

use crowfly_facts::{Expr, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{
    Ancestor, Assignable, Bindings, CallRules, Doubt, Evaluator, Foreign, Hierarchy, Hit, Meaning,
    MemberLookup, NameLookup, Overriding, Reach, Site, SymbolIdentity, Type, TypeRules, Types,
};
use crowfly_resolve::semantics::{add_new, without_repeats};

pub(super) struct GoSemantics;

impl SymbolIdentity<'_> for GoSemantics {}

impl<'p> CallRules<'p> for GoSemantics {
    /// "Assignability": an untyped constant, or a value of an unnamed type, takes a named type that is built on its own.
    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        let answer = cx.assignable(actual, declared);
        let is_scalar = |name: &str| !name.starts_with("__");
        let sort = |name| ["string", "bool"].iter().position(|&it| it == name);
        let is_constant = value.is_some_and(|it| !cx.has_written_type(it));
        match (&cx.apparent(actual), declared) {
            _ if answer > Assignable::No => answer,
            (&Type::Instance(ours, _), &Type::Instance(theirs, _)) => {
                let (from, to) = (cx.name(ours), cx.name(theirs));
                Assignable::maybe_when(match (cx.is_builtin(ours), cx.is_builtin(theirs)) {
                    (true, true) => is_constant && is_scalar(from) && is_scalar(to) && sort(from) == sort(to),
                    (true, false) => is_constant || !is_scalar(from),
                    (false, true) => !is_scalar(to),
                    (false, false) => from.is_empty() || to.is_empty(),
                })
            }
            _ => Assignable::Maybe,
        }
    }
}

impl<'p> NameLookup<'p> for GoSemantics {
    /// "Instantiations": brackets after a library's name may hold one of the project's types, not an index.
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        let found = cgo::meaning(cx, site).unwrap_or_else(|| cx.lexical_meaning(site));
        match found.hits[..] {
            [Hit::Unnamed(Type::Foreign(Foreign { name: ELEMENT, is_path: true, .. }))] => {
                Hit::Unnamed(Type::Unknown).into()
            }
            _ => found,
        }
    }

    /// "Qualified identifiers": after the name of a package comes one of its top-level names.
    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        let facts = cx.facts(doubt.site.file);
        let Expr::Member { base, .. } = facts[doubt.site.id] else { return cx.plain_candidates(doubt) };
        let is_open = matches!(doubt.hit, Hit::Unknown(_));
        let in_c = if is_open { cgo::fields(cx, doubt.site.file, doubt.token) } else { Vec::new() };
        let Expr::Name { name, scope, namespaces } = facts[base] else {
            return cx.plain_candidates_and(doubt, in_c);
        };
        let base = doubt.site.with(base);
        let bound = facts.scope_chain(scope).find_map(|it| cx.visible(base, it, name, namespaces).pop());
        let reach = match bound {
            Some(id) if facts[id].kind == Kind::Alias => Reach::TopLevel,
            None if cx.meaning(base).first().is_none() => Reach::Any,
            _ => doubt.reach,
        };
        cx.plain_candidates_and(Doubt { reach, ..doubt }, in_c)
    }
}

/// "Selectors": a type's bases are the types that it embeds, and nothing overrides.
impl<'p> MemberLookup<'p> for GoSemantics {
    /// The member at the shallowest depth wins.
    fn linearize(
        &self,
        _cx: &Types<'_, 'p>,
        _class: Symbol,
        mut inherited: Vec<Ancestor<'p>>,
    ) -> Vec<Ancestor<'p>> {
        inherited.sort_by_key(|it| it.distance);
        without_repeats(inherited)
    }

    /// A promoted method's receiver is the embedded field.
    fn self_in(&self, ancestor: &Ancestor<'p>, bindings: &Bindings<'p>, receiver: &Type<'p>) -> Type<'p> {
        if ancestor.distance > 0 {
            Type::Instance(ancestor.class, bindings.clone())
        } else {
            receiver.clone()
        }
    }
}

impl<'p> TypeRules<'p> for GoSemantics {
    /// A type implements a generic interface without saying for which arguments, so a type parameter
    /// may turn out to be anything.
    fn is_same_type(&self, cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        matches!(ours, Type::Parameter(_))
            || matches!(theirs, Type::Parameter(_))
            || cx.is_plainly_same_type(ours, theirs)
    }
}

impl<'p> Overriding<'p> for GoSemantics {
    fn supertypes(&self, cx: &Hierarchy<'_, 'p>, class: Symbol) -> Vec<Symbol> {
        let mut found = cx.declared_supertypes(class);
        if cx.definition(class).kind != Kind::Interface {
            add_new(&mut found, Interfaces { cx }.implemented(class));
        }
        found
    }

    fn subtypes(&self, cx: &Hierarchy<'_, 'p>, class: Symbol) -> Vec<Symbol> {
        let mut found = cx.declared_subtypes(class);
        if cx.definition(class).kind == Kind::Interface {
            add_new(&mut found, Interfaces { cx }.implementers(class));
        }
        found
    }

    fn overridden(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        Interfaces { cx }.satisfied(member)
    }

    fn overriders(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        Interfaces { cx }.satisfiers(member)
    }
}
