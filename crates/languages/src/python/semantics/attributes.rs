//! What an attribute may be at run time, besides what the class that is searched says.

use crowfly_facts::{Expr, Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Access, Defined, Doubt, Evaluator, Hit, Meaning, Mro, Program, Site, Type};
use crowfly_resolve::{Evidence, Symbol, narrow_context};

use super::order::{Base, Orders};

pub(super) struct Attributes<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
    pub(super) orders: &'e Orders<'p>,
}

narrow_context!(Attributes: Evaluator);

impl<'p> Attributes<'_, 'p> {
    /// A member is not proven if a base that cannot be seen may have it instead.
    pub(super) fn weigh(&self, site: Site, mut meaning: Meaning<'p>) -> Meaning<'p> {
        let rivals: Vec<(Base, Symbol)> = meaning
            .defined()
            .flat_map(|it| self.unseen_rivals(site, it).into_iter().map(|base| (base, it.symbol())))
            .collect();
        for &(base, member) in &rivals {
            if let Base::Unknown(_) = base {
                meaning.push(Hit::Unknown(self.name(member)));
            }
        }
        if rivals.is_empty() { meaning } else { self.unproven(meaning, Evidence::Inferred) }
    }

    /// The bases of libraries that are searched before a member's class. If the member is only
    /// assigned to, `self.x = 1`, any of them may own it.
    fn unseen_rivals(&self, site: Site, member: &Defined<'p>) -> Vec<Base<'p>> {
        let (Some(holder), Some(class)) = (self.class_of(member.symbol()), self.receiver(member)) else {
            return Vec::new();
        };
        let mro = self.mro(class);
        let is_closed = !mro.has_unknown_base && !has_library_base(self, &mro);
        if is_closed || !member.places.iter().any(|&it| self.is_ours(it)) {
            return Vec::new();
        }
        let order = self.orders.of(self, class);
        let is_assigned = self.is_only_assigned(member);
        let start = self
            .skipped_by_super(site)
            .and_then(|skipped| order.iter().position(|&it| it == Base::Class(skipped)));
        let searched =
            order[start.unwrap_or(0)..].iter().take_while(|&&it| is_assigned || it != Base::Class(holder));
        // A stub leaves out methods, but declares the attributes that a subclass may set.
        let declares =
            |stub| !self.own_members(stub, self.name(member.symbol()), Namespaces::all()).is_empty();
        let may_have_it = |base: &Base| match *base {
            Base::Class(class) if self.is_installed(class) => is_assigned && declares(class),
            Base::Class(class) => self.is_stub(class) && (!is_assigned || declares(class)),
            Base::Library(_) | Base::Unknown(_) => true,
        };
        searched.copied().filter(may_have_it).collect()
    }

    /// A name such as `__x` is private to its class, and an annotation declares one.
    fn is_only_assigned(&self, member: &Defined<'p>) -> bool {
        let name = self.name(member.symbol());
        let is_bare =
            |&it: &Symbol| self.has_flag(it, Flags::ASSIGNED) && self.definition(it).declared.is_none();
        member.places.iter().filter(|&&it| self.is_ours(it)).all(is_bare)
            && (!name.starts_with("__") || name.ends_with("__"))
    }

    /// The class whose order was searched for a member.
    fn receiver(&self, member: &Defined<'p>) -> Option<Symbol> {
        match self.apparent(member.bindings.get(self.member_of(member.symbol())?)?) {
            Type::Instance(class, _) => Some(class),
            _ => None,
        }
    }

    /// The class after which `super().name` at `site` starts its search.
    fn skipped_by_super(&self, site: Site) -> Option<Symbol> {
        let Expr::Member { base, .. } = self.expression(site) else { return None };
        match self.expression(site.with(base)) {
            Expr::Super(id) => Some(Symbol { file: site.file, id }),
            Expr::SuperAfter { after, .. } => self.meaning(site.with(after)).first(),
            _ => None,
        }
    }

    /// What `super().name` reaches in the subclasses that put another class next.
    pub(super) fn after_super(&self, doubt: Doubt<'_, 'p>) -> Vec<Symbol> {
        let Some(class) = self.skipped_by_super(doubt.site) else { return Vec::new() };
        let next = |join: Symbol| {
            let mro = self.mro(join);
            let later = mro.ancestors.iter().skip_while(|it| it.class != class).skip(1);
            later.flat_map(|it| self.own_members(it.holder, doubt.token, doubt.namespaces)).next()
        };
        self.joins(class).into_iter().filter_map(next).filter(|&it| self.is_ours(it)).collect()
    }

    /// Whether a subclass gives an attribute without a declared type a value of another class.
    pub(super) fn is_retyped(&self, attribute: &Defined<'p>) -> bool {
        let symbol = attribute.symbol();
        let is_open = attribute.access != Access::Plain
            && self.is_ours(symbol)
            && attribute
                .places
                .iter()
                .all(|&it| self.definition(it).kind == Kind::Field && self.definition(it).declared.is_none());
        let Some(class) = is_open.then(|| self.receiver(attribute)).flatten() else { return false };
        let value = self.plain_symbol_value(attribute);
        if value.arms().contains(&Type::Unknown) {
            return false;
        }
        let differs = |other: Symbol| {
            let theirs = self.plain_symbol_value(&Defined::plain([other]));
            theirs
                .arms()
                .iter()
                .any(|arm| *arm != Type::Null && !value.arms().iter().any(|it| self.is_kind_of(arm, it)))
        };
        self.redefinitions(class, self.name(symbol)).into_iter().any(differs)
    }

    fn is_kind_of(&self, subject: &Type<'p>, general: &Type<'p>) -> bool {
        match (subject, general) {
            (Type::Class(subject), Type::Class(general)) => self.is_kind_of(subject, general),
            (Type::Instance(subject, _), Type::Instance(general, _)) => self.inherits(*subject, *general),
            _ => subject == general,
        }
    }
}

/// Whether a library may give a class members. The declarations of an installed base do not show what its
/// hooks and its metaclass add.
pub(super) fn has_library_base(cx: &Program<'_, '_>, mro: &Mro<'_>) -> bool {
    mro.has_foreign_base || mro.ancestors.iter().any(|it| cx.is_installed(it.holder))
}
