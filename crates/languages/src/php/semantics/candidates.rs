//! The project's members that an access may reach, where its target is not known.

use std::sync::Arc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Doubt, Hit, Reach, Site, Type, add_new};

use super::Php;

impl<'p> Php<'_, 'p> {
    pub(super) fn left_open(&self, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        let found = match (self.expression(doubt.site), doubt.hit) {
            (Expr::Keyword { call, .. }, Hit::Unknown(name)) => {
                self.promoted_named(doubt.site.with(call), name)
            }
            (Expr::Keyword { .. } | Expr::Constructor(_), _) => return None,
            _ if doubt.reach != Reach::Member => return self.plain_candidates(doubt),
            (_, &Hit::Unknown(name)) => self.members_named(name, doubt.namespaces, None),
            (_, &Hit::Missing { class, name, .. }) => self.of_subtypes(doubt, class, name),
            (Expr::Member { base, .. }, Hit::Unnamed(Type::Unknown)) => {
                self.of_heirs(doubt, doubt.site.with(base))
            }
            _ => return None,
        };
        Some(found.into())
    }

    /// Every member that a name may stand for, in any case or through magic. With `class`, magic counts only
    /// if it is that of a subtype.
    fn members_named(&self, name: &'p str, namespaces: Namespaces, class: Option<Symbol>) -> Vec<Symbol> {
        let mut spellings = vec![name];
        if namespaces == Namespaces::METHOD {
            spellings.extend(self.own.rules.spellings(self.project).others(name, false));
        }
        let named =
            spellings.into_iter().flat_map(|it| self.candidates(it, namespaces, Reach::Member).to_vec());
        let mut found = Vec::from_iter(named.filter(|&it| self.member_of(it).is_some()));
        add_new(&mut found, self.eloquent_candidates(name, namespaces, class));
        found
    }

    /// An instance may be of a subtype. If none has the member and no library can have, the type is wrong.
    /// Any class may implement an interface, as a generated proxy makes it do.
    fn of_subtypes(&self, doubt: Doubt<'_, 'p>, class: Symbol, name: &'p str) -> Vec<Symbol> {
        let hit = Hit::Missing { class, name, has_foreign_base: true };
        let mut found = self.plain_candidates(Doubt { hit: &hit, ..doubt }).unwrap_or_default().to_vec();
        add_new(&mut found, self.eloquent_candidates(name, doubt.namespaces, Some(class)));
        let is_known =
            |it: Symbol| self.is_ours(it) || self.is_builtin(it) && self.is_contract(&self.self_type(it));
        let is_closed = || {
            self.mro(class).ancestors.iter().all(|it| is_known(it.holder))
                && self.foreign_bases(class).next().is_none()
        };
        if found.is_empty()
            && self.is_ours(class)
            && (self.definition(class).kind == Kind::Interface || is_closed())
        {
            self.members_named(name, doubt.namespaces, None)
        } else {
            found
        }
    }

    /// A value of a library's class may be of any class of the project that has a library's base.
    fn of_heirs(&self, doubt: Doubt<'_, 'p>, receiver: Site) -> Vec<Symbol> {
        if matches!(self.expression(receiver), Expr::Super(_)) {
            return Vec::new();
        }
        let is_instance =
            |it: &Type<'p>| matches!(it, Type::Foreign(it) if !it.is_path && it.name != "Closure");
        let receiver = self.value(receiver);
        let is_open =
            |it: &Type<'p>| matches!(it, Type::Class(_) | Type::Parameter(_) | Type::Intersection(_));
        if !receiver.arms().iter().any(|it| is_instance(it) || is_open(it)) {
            return Vec::new();
        }
        let has_foreign_base = |class: Symbol| self.foreign_bases(class).next().is_some();
        let may_be_reached = |&member: &Symbol| {
            let holder = self.member_of(member).filter(|_| !self.has_flag(member, Flags::PRIVATE));
            holder.is_some_and(|it| has_foreign_base(it) || self.joins(it).into_iter().any(has_foreign_base))
        };
        let named = self.candidates(doubt.token, doubt.namespaces, Reach::Member);
        named.iter().copied().filter(|it| self.ask(|| may_be_reached(it)).unwrap_or(true)).collect()
    }

    /// The named argument of an unknown constructor may fill a promoted property.
    fn promoted_named(&self, call: Site, name: &'p str) -> Vec<Symbol> {
        let is_promoted = |&field: &Symbol| {
            self.named(field.file, name).any(|it| self.definition(it).stands_for == Some(field.id))
        };
        match self.expression(call) {
            Expr::New { class, .. } if self.value(call.with(class)).arms().iter().any(Type::is_vague) => self
                .candidates(name, Namespaces::FIELD, Reach::Member)
                .iter()
                .copied()
                .filter(is_promoted)
                .collect(),
            _ => Vec::new(),
        }
    }
}
