//! The project's symbols that a name may mean whose receiver is not known.

use std::sync::Arc;

use crowfly_facts::{Expr, Flags, KeyKind, Kind, Namespaces};
use crowfly_resolve::semantics::{Doubt, Hit, Invocation, Meaning, Reach, Site, Type, add_new};
use crowfly_resolve::{Evidence, Symbol};

use super::tower::{Query, Usage};
use super::{Kotlin, is_classifier, is_kotlin, receiver_of, value_parameters};
use crate::neighbours::{getter_names, without_is};
use crate::packages::family_of;
use crate::words::capitalised;

impl<'p> Kotlin<'_, 'p> {
    pub(super) fn left_open(&self, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        match (doubt.hit, self.query(doubt.site)) {
            (Hit::Unknown(_), Some(query)) => {
                let mut all = self.namesakes(&query);
                if query.base.is_none_or(|it| matches!(self.value(it), Type::Module(..)))
                    && !self.is_in_receiver(&query)
                {
                    add_new(&mut all, self.plain_candidates(doubt)?.iter().copied());
                }
                Some(all.into())
            }
            // A smart cast that was not followed may have made the receiver one of its subtypes.
            (&Hit::Missing { class, name, .. }, Some(query)) => {
                let mut all = self.namesakes(&query);
                all.retain(|&it| {
                    self.is_in_heir_of(it, class)
                        && !matches!(query.base.map(|it| self.expression(it)), Some(Expr::Super(_)))
                });
                let hit = &Hit::Missing { class, name, has_foreign_base: true };
                add_new(
                    &mut all,
                    self.plain_candidates(Doubt { hit, ..doubt }).unwrap_or_default().iter().copied(),
                );
                Some(all.into())
            }
            _ => self.plain_candidates(doubt),
        }
    }

    /// Whether a bare name is unknown only because a receiver around it is.
    fn is_in_receiver(&self, query: &Query<'p>) -> bool {
        let is_imported = self
            .top_level(query.site.file, query.name)
            .first()
            .is_some_and(|it| matches!(it.unseen, Some(Hit::Unknown(_))));
        query.base.is_none()
            && !is_imported
            && !matches!(self.unbound(query.site.file, query.name).hits[..], [Hit::Unknown(_)])
    }

    fn is_in_heir_of(&self, member: Symbol, class: Symbol) -> bool {
        let may_be_cast = |owner: Symbol| {
            owner != class && (self.inherits(owner, class) || self.has_flag(class, Flags::FORWARD))
        };
        self.member_of(member).is_some_and(may_be_cast) && !self.has_flag(member, Flags::STATIC)
    }

    /// The class of a receiver, if it is the project's and a subtype of it has a member of this name.
    pub(super) fn with_heir_that_has(&self, receiver: &Type<'p>, name: &'p str) -> Option<Symbol> {
        let Type::Instance(class, _) = self.apparent(receiver) else { return None };
        let named = self.candidates(name, Namespaces::VALUE | Namespaces::METHOD, Reach::Member);
        let is_open = self.is_ours(class) && !self.mro(class).has_foreign_base;
        (is_open && named.iter().any(|&it| self.is_in_heir_of(it, class))).then_some(class)
    }

    /// The members of any type that the name could be, going by how it is used.
    pub(super) fn namesakes(&self, query: &Query<'p>) -> Vec<Symbol> {
        let mut all = self.candidates(query.name, query.namespaces, Reach::Member).to_vec();
        all.retain(|&it| !self.is_in_family(it) || self.may_be_meant(it, query));
        if !matches!(query.usage, Usage::Call(_)) {
            add_new(&mut all, self.accessors_named(query));
        }
        all
    }

    fn is_in_family(&self, symbol: Symbol) -> bool {
        family_of(self.project, symbol.file) == self.dialect.family
    }

    fn may_be_meant(&self, member: Symbol, query: &Query<'p>) -> bool {
        let definition = self.definition(member);
        let is_respelled = self.name(member) != query.name;
        let suits_call = |call| match definition.kind {
            _ if is_respelled => !is_kotlin(self, member.file) || query.name.starts_with("component"),
            kind if kind.is_function() => {
                self.pair(member, &self.passed(call)).is_some() || definition.flags.contains(Flags::OVERRIDE)
            }
            _ => is_classifier(definition) || self.may_be_invoked(member),
        };
        self.member_of(member).is_some()
            && self.is_accessible(member, query.site.file)
            && if query.base.is_some() {
                receiver_of(self, member).is_none()
            } else {
                !(is_classifier(definition) && definition.flags.contains(Flags::STATIC))
            }
            && match query.usage {
                Usage::Call(call) => suits_call(call),
                _ => !is_respelled,
            }
    }

    /// Only a declared type is looked at, so that listing candidates evaluates no code.
    fn may_be_invoked(&self, variable: Symbol) -> bool {
        let Some(declared) = self.definition(variable).declared else { return true };
        match self.apparent(&self.annotation(variable.site(declared))) {
            instance @ Type::Instance(class, _) => {
                self.is_ours(class) && self.is_opaque(&instance)
                    || !self.signatures_of(&instance, Invocation::Call).is_empty()
            }
            _ => true,
        }
    }

    /// The getters and setters of Java's that a property's name may stand for.
    fn accessors_named(&self, query: &Query<'p>) -> Vec<Symbol> {
        let is_written = query.namespaces == Namespaces::VALUE;
        let setter = format!("set{}", capitalised(without_is(query.name).unwrap_or(query.name)));
        let mut names = Vec::from_iter(getter_names(query.name).into_iter().map(|it| (it, 0)));
        names.extend(without_is(query.name).map(|_| (query.name.to_owned(), 0)));
        names.extend(is_written.then_some((setter, 1)));
        let mut found = Vec::new();
        for (name, parameters) in names {
            let files = self.files_with_key(KeyKind::Defines, &name).into_iter();
            let named = files.flat_map(|it| self.named(it, &name));
            found.extend(
                named
                    .filter(|&it| {
                        self.is_ours(it)
                            && self.is_java_accessor(it, parameters)
                            && self.is_accessible(it, query.site.file)
                    })
                    .map(|it| self.written(it)),
            );
        }
        found
    }

    /// The parameter that a named argument fills. Java's annotations have methods instead.
    pub(super) fn named_parameter(&self, call: Site, name: &'p str) -> Meaning<'p> {
        let callee = self.callee_site(call).map(|it| self.meaning(it)).unwrap_or_default();
        let mut found = Meaning { are_rivals: true, ..Meaning::default() };
        for signature in self.signatures_called(call) {
            let own = |it: Symbol| value_parameters(self, it).find(|&it| self.name(it) == name);
            let mut places = Vec::from_iter(own(signature.symbol));
            if self.definition(signature.symbol).kind == Kind::Interface {
                places.extend(self.own_members(signature.symbol, name, Namespaces::METHOD));
            }
            if !places.is_empty() {
                found.extend(Meaning::of(places));
            }
        }
        if callee.hits.iter().any(|it| matches!(it, Hit::Unknown(_))) || callee.evidence == Evidence::Guessed
        {
            found.push(Hit::Unknown(name));
        }
        let found = found.if_any().unwrap_or_else(|| Meaning::foreign(name));
        self.unproven(found, callee.evidence)
    }
}
