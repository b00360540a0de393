//! The members of libraries that have no facts, whose types are opaque.

use crowfly_facts::{Kind, Namespaces};

use crate::Symbol;
use crate::context::Types;
use crate::meaning::{Access, Hit, Meaning};
use crate::members::MemberQuery;
use crate::members::mro::Ancestor;
use crate::types::{Bindings, Foreign, Type};

impl<'p> Types<'_, 'p> {
    pub(super) fn foreign_member(&self, foreign: Foreign<'p>, query: MemberQuery<'_, 'p>) -> Meaning<'p> {
        let extensions = self.extensions_named(foreign.name);
        let on_foreign = extensions.iter().filter(|(_, target)| matches!(target, Type::Foreign(_)));
        let mut added: Meaning =
            on_foreign.filter_map(|(extension, _)| self.extension_member(*extension, query)).collect();
        added.hits.retain(|hit| matches!(hit, Hit::Defined(defined) if self.is_ours(defined.symbol())));
        if added.is_found() {
            return Meaning { are_rivals: !self.dialect.dynamic, ..added };
        }
        if foreign.is_path || query.access == Access::Class {
            let is_attribute =
                self.dialect.dynamic && !foreign.is_module() && query.namespaces != Namespaces::TYPE;
            let path = Foreign { name: query.name, is_path: true, is_attribute, ..foreign };
            return Hit::Unnamed(Type::Foreign(path)).into();
        }
        match self.dialect.dynamic {
            // It may stand in for one of the project's objects, as a proxy or a descriptor does.
            true => Meaning::unknown(query.name),
            false => Hit::Unnamed(self.foreign_result(foreign.carries)).into(),
        }
    }

    /// A member of an extension or of the trait that it implements.
    pub fn extension_member(&self, extension: Symbol, query: MemberQuery<'_, 'p>) -> Option<Meaning<'p>> {
        let mro = self.mro(extension);
        let has_member =
            |it: &Ancestor| !self.own_members(it.holder, query.name, query.namespaces).is_empty();
        let ancestor = mro.ancestors.iter().find(|it| has_member(it) && it.distance <= 1)?;
        let bindings = self.rebind(ancestor, &self.extension_bindings(extension, query.receiver));
        let bindings =
            Bindings::from_iter([(ancestor.holder, query.receiver.clone())]).and(bindings.iter().cloned());
        self.split_overloads(
            self.own_members(ancestor.holder, query.name, query.namespaces),
            &bindings,
            query.access,
        )
    }

    /// What comes out of a library's object. Without dynamic typing it can only be one of the
    /// project's types if one went in.
    pub(crate) fn foreign_result(&self, carries: bool) -> Type<'p> {
        if carries || self.dialect.dynamic { Type::Unknown } else { Foreign::instance("", false) }
    }

    /// What a member gives that a class can only have from a library, or from a part that a stub leaves out.
    pub(crate) fn inherited_foreign_result(&self, class: Symbol) -> Type<'p> {
        let mro = self.mro(class);
        let stubs = mro.ancestors.iter().filter(|it| self.is_stub(it.holder));
        let arguments = stubs.flat_map(|it| it.bindings.iter()).map(|(_, bound)| bound.clone());
        self.foreign_result(arguments.chain(self.foreign_bases(class)).any(|it| self.carries_project(&it)))
    }

    /// Whether a library that is handed this type could hand one of the project's back.
    pub fn carries_project(&self, subject: &Type<'p>) -> bool {
        subject.any(&mut |inner| match inner {
            Type::Instance(symbol, _) | Type::Alias(symbol, _) => {
                // A trait stands for any type that has it, as when only a parameter's bound is known.
                self.is_ours(*symbol)
                    || self.is_installed(*symbol) && self.definition(*symbol).kind == Kind::Trait
            }
            Type::Foreign(foreign) => foreign.carries,
            Type::Unknown | Type::Parameter(_) | Type::Function(_) | Type::Deferred(..) => true,
            _ => false,
        })
    }

    /// The supertypes of a class of which only the name is known, if that.
    pub fn foreign_bases(&self, class: Symbol) -> impl Iterator<Item = Type<'p>> {
        let holders: Vec<Symbol> = self.mro(class).ancestors.iter().map(|it| it.holder).collect();
        let bases = holders.into_iter().flat_map(|holder| self.bases(holder)).map(|base| self.expand(&base));
        bases.filter(|base| matches!(base, Type::Foreign(_) | Type::Unknown))
    }
}
