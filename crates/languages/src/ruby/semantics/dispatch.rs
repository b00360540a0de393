//! What else a call may run than the method that its receiver's class has.

use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Doubt, Hit, Reach, Site, Type, add_new};

use super::super::{CONSTANT, CONSTRUCTOR, READER, VARIABLE, WRITER};
use super::Ruby;
use super::ancestors::Object;

impl<'p> Ruby<'_, 'p> {
    /// The members that the subclasses of an object's class have instead of its own, or besides it.
    pub(super) fn redefinitions_of(
        &self,
        object: Object,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Rc<[Symbol]> {
        self.memoise(&self.memos.redefinitions, (object, name, namespaces), Rc::default, || {
            let named = match self.name(object.class) {
                // Nothing in another file can name it.
                "" => self
                    .named(object.class.file, name)
                    .filter(|&it| self.definition(it).namespaces.intersects(namespaces))
                    .collect(),
                _ => self.candidates(name, namespaces, Reach::Member),
            };
            let own = self.ancestors(object);
            let is_redefinition = |&member: &Symbol| {
                let Some(owner) =
                    self.owner_of(member).filter(|&owner| !own.links.iter().any(|it| it.is(owner)))
                else {
                    return false;
                };
                self.takers(owner)
                    .into_iter()
                    .any(|taker| self.ancestors(taker).links.iter().any(|it| it.is(object)))
            };
            named.iter().copied().filter(is_redefinition).collect()
        })
    }

    /// Whether a subclass may answer a call of `self`'s method with a result of its own.
    pub(super) fn may_be_redefined(&self, callee: Site) -> bool {
        let facts = self.facts(callee.file);
        let Expr::Member { base, name, namespaces } = facts[callee.id] else { return false };
        let receiver = self.value(callee.with(base));
        let is_self =
            matches!(if let Type::Class(inner) = &receiver { inner } else { &receiver }, Type::Parameter(_));
        let is_untyped = |it: Symbol| self.is_ours(it) && self.definition(it).declared.is_none();
        is_self
            && self.meaning(callee).places().any(is_untyped)
            && self
                .object(&receiver)
                .is_some_and(|it| !self.redefinitions_of(it, &facts[name], namespaces).is_empty())
    }

    /// The workspace's members of its name that a member hides in some object, nearest first.
    pub(super) fn overridden(&self, member: Symbol) -> Vec<Symbol> {
        let (namespaces, mut found) = (self.definition(member).namespaces, Vec::new());
        let Some(owner) = self.owner_of(member).filter(|_| namespaces != CONSTANT && namespaces != VARIABLE)
        else {
            return found;
        };
        let own = self.places(member);
        let sides =
            own.iter().fold(Namespaces::empty(), |all, &it| all | self.definition(it).namespaces) - VARIABLE;
        for ancestors in self.takers(owner).into_iter().map(|it| self.ancestors(it)) {
            let later = ancestors.links.iter().skip_while(|it| !it.is(owner)).skip(1);
            let members = later.flat_map(|it| self.defined_by(it, self.name(member), sides));
            add_new(
                &mut found,
                members.filter(|&it| {
                    self.is_ours(it) && !own.contains(&it) && self.facts(it.file).is_symbol(it.id)
                }),
            );
        }
        found
    }

    pub(super) fn overriders(&self, member: Symbol) -> Vec<Symbol> {
        let (own, mut found) = (self.places(member), Vec::new());
        let overrides = |&&other: &&Symbol| {
            self.ask(|| self.overridden(other).iter().any(|it| own.contains(it))) == Some(true)
        };
        let named = self.candidates(self.name(member), READER | WRITER, Reach::Member);
        add_new(&mut found, named.iter().filter(overrides).map(|&it| self.places(it)[0]));
        found
    }

    /// The workspace's symbols that one hit of a lookup leaves open.
    pub(super) fn left_open(&self, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        let Doubt { site, token, hit, namespaces, .. } = doubt;
        let base =
            if let Expr::Member { base, .. } = self.expression(site) { Some(site.with(base)) } else { None };
        match (hit, base) {
            (Hit::Unknown(_), _) if namespaces == CONSTANT => {
                Some(self.candidates(token, CONSTANT, Reach::Any))
            }
            // `self.class::LIMIT` may be a subclass's.
            (Hit::Defined(_), Some(base))
                if namespaces == CONSTANT && self.paths().spelling(base).is_none() =>
            {
                Some(self.candidates(token, CONSTANT, Reach::Any))
            }
            (_, None) => None,
            _ if namespaces == CONSTANT => None,
            (_, Some(base)) => self.methods_left_open(doubt, base).filter(|it| !it.is_empty()).map(Arc::from),
        }
    }

    fn methods_left_open(
        &self,
        Doubt { token, hit, namespaces, .. }: Doubt<'_, 'p>,
        base: Site,
    ) -> Option<Vec<Symbol>> {
        let named = self.candidates(token, namespaces, Reach::Member);
        if named.is_empty() && token != "new" {
            return None;
        }
        let mut named = named
            .iter()
            .copied()
            .filter(|&it| self.member_of(it).is_some() || namespaces != VARIABLE && self.is_self(base));
        let holder = |it: Symbol| self.member_of(it).map(|it| self.definition(it).kind);
        let redefinitions = || {
            let objects = Vec::from_iter(self.value(base).arms().iter().filter_map(|it| self.object(it)));
            Vec::from_iter(
                objects.into_iter().flat_map(|it| self.redefinitions_of(it, token, namespaces).to_vec()),
            )
        };
        let mut found = match hit {
            Hit::Unknown(_) | Hit::Missing { has_foreign_base: false, .. } => named.collect(),
            // Any module may be included at run time, and a block may define methods on any class.
            Hit::Missing { class, .. } if !self.is_builtin(*class) => {
                let is_loose = |&it: &Symbol| match holder(it) {
                    Some(Kind::Mixin) => {
                        !self.has_flag(it, Flags::STATIC) || self.has_flag(it, Flags::VIRTUAL)
                    }
                    Some(Kind::Extension) => self.class_of(it) == self.member_of(it),
                    kind => matches!(kind, Some(Kind::Object) | None),
                };
                // A template may be rendered by any controller.
                let is_anywhere = namespaces == VARIABLE && self.definition(*class).kind == Kind::Object;
                named.filter(|it| is_anywhere || is_loose(it)).chain(redefinitions()).collect()
            }
            // A use of the workspace's method is listed under those that override it anyway.
            Hit::Defined(defined) if self.is_ours(defined.symbol()) => {
                let is_attached = |it: &Symbol| {
                    it.file == base.file
                        && holder(*it) == Some(Kind::Object)
                        && !self.facts(it.file).is_local(it.id)
                };
                Vec::from_iter(
                    (namespaces != VARIABLE && !self.is_self(base))
                        .then(|| named.find(is_attached))
                        .flatten(),
                )
            }
            Hit::Defined(_) | Hit::Missing { .. } => {
                let is_own = self
                    .value(base)
                    .arms()
                    .iter()
                    .filter_map(|it| self.object(it))
                    .any(|it| self.is_ours(it.class) && !it.is_static);
                // A module that nothing is seen to include may replace a library's method in any class.
                let is_stray = |&it: &Symbol| {
                    let owner = self.owner_of(it).filter(|_| is_own && holder(it) == Some(Kind::Mixin));
                    owner.is_some_and(|owner| !owner.is_static && self.hosts(owner.class).is_empty())
                };
                named.filter(is_stray).chain(redefinitions()).collect()
            }
            Hit::Unnamed(_) => return None,
        };
        if token == "new" && matches!(hit, Hit::Unknown(_)) {
            found.extend(self.candidates(CONSTRUCTOR, READER, Reach::Member).iter());
        }
        found.retain(|&it| self.facts(it.file).is_symbol(it.id));
        found.sort_unstable();
        found.dedup();
        Some(found)
    }
}
