//! The properties and static methods of C# 14's `extension` blocks, which serve where the receiver has no member of
//! their name. A block's other methods are extension methods like any other.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, ScopeId};
use crowfly_resolve::semantics::{
    Access, Assignable, Bindings, Defined, Evaluator, Hit, Inference, Meaning, Reach, Site, Type, prefer,
};
use crowfly_resolve::{Evidence, Symbol, narrow_context};

use super::conversions::Conversions;
use super::extension_methods::has_receiver;

pub(super) struct ExtensionBlocks<'e, 'p> {
    pub(super) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(ExtensionBlocks: Evaluator);

/// A member of a block that the receiver may suit.
struct Offered<'p> {
    defined: Defined<'p>,
    suits: Assignable,
    is_for_just_this_type: bool,
}

impl<'p> ExtensionBlocks<'_, 'p> {
    /// What the member access at `site` means, if the nearest scope that imports a suitable block has it.
    pub(super) fn member(&self, site: Site) -> Option<Meaning<'p>> {
        let facts = self.facts(site.file);
        let Expr::Member { base, name, namespaces } = facts[site.id] else { return None };
        let is_wanted =
            |it: Symbol| self.definition(it).namespaces.intersects(namespaces) && !has_receiver(self, it);
        self.candidates(&facts[name], Namespaces::EXTENSION, Reach::Member)
            .iter()
            .find(|&&it| is_wanted(it))?;
        let receiver = Some(self.expand(&self.value(site.with(base)))).filter(|it| !it.is_vague())?;
        facts.scope_chain(self.scope_at(site)?).find_map(|scope| {
            let sources = facts.globs_of(scope).map(|glob| self.value(site.with(glob.source)));
            let imported: Meaning =
                sources.map(|it| self.cx.member(&it, &facts[name], Namespaces::EXTENSION)).collect();
            let offered =
                imported.places().filter(|&it| is_wanted(it)).filter_map(|it| self.offered(it, &receiver));
            best(offered.collect())
        })
    }

    /// A member access has no scope of its own, but the name that was lowered last before it has.
    fn scope_at(&self, site: Site) -> Option<ScopeId> {
        (0..site.id.index()).rev().find_map(|id| match self.expression(site.with(ExprId::new(id))) {
            Expr::Name { scope, .. } => Some(scope),
            _ => None,
        })
    }

    fn offered(&self, member: Symbol, receiver: &Type<'p>) -> Option<Offered<'p>> {
        let (subject, access) = match receiver {
            Type::Class(class) => (self.expand(class), Access::Class),
            value => (value.clone(), Access::Instance),
        };
        if self.has_flag(member, Flags::STATIC) != (access == Access::Class) {
            return None;
        }
        let block = self.block_of(member)?;
        let (variables, extended) =
            (self.type_parameters(block), self.annotation(block.site(self.definition(block).declared?)));
        let open: Bindings = variables.iter().map(|&it| (it, Type::Variable(it))).collect();
        let mut inference = Inference::default();
        self.unify(&self.substitute(&extended, &open), &subject, &mut inference);
        let bindings: Bindings = variables
            .iter()
            .map(|&it| (it, self.solve(&Type::Variable(it), &inference, &Bindings::default())))
            .collect();
        let extended = self.expand(&self.substitute(&extended, &bindings));
        let suits = Conversions { cx: self }.converts_by_standard(&subject, &extended);
        let defined = Defined { bindings, access, ..Defined::plain([member]) };
        (suits > Assignable::No).then(|| Offered {
            defined,
            suits,
            is_for_just_this_type: subject == extended,
        })
    }

    fn block_of(&self, member: Symbol) -> Option<Symbol> {
        let earlier = (0..member.id.index()).rev().map(|id| member.with(DefId::new(id)));
        earlier.into_iter().find(|&it| self.definition(it).kind == Kind::Extension)
    }
}

fn best(mut offered: Vec<Offered<'_>>) -> Option<Meaning<'_>> {
    prefer(&mut offered, |it| it.is_for_just_this_type);
    let is_proven = offered.iter().all(|it| it.suits == Assignable::Yes);
    let evidence = if is_proven { Evidence::Proven } else { Evidence::Inferred };
    Meaning { evidence, ..Meaning::rivals(offered.into_iter().map(|it| Hit::Defined(it.defined))) }.if_any()
}
