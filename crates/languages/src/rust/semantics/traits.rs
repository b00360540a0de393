//! Rust's "Trait implementations" that a type's own MRO does not show: blanket ones such as
//! `impl<T: Display> Show for T`, those for a library's types, and the one that a path call runs.

use crowfly_facts::{ANY_TYPE, ExprId, Flags, KeyKind, Kind, Namespaces};
use crowfly_resolve::semantics::{
    Access, Assignable, Bindings, Defined, Evaluator, Hit, Meaning, MemberQuery, Site, Type, Types,
};
use crowfly_resolve::{Symbol, narrow_context};

/// How many pointers a method call looks through.
const MAX_DEREFERENCES: usize = 8;
/// How many blanket impls may rest on each other.
const MAX_BLANKETS: usize = 4;

pub(super) struct Traits<'e, 'p> {
    pub(super) cx: &'e Types<'e, 'p>,
}

narrow_context!(Traits: Types);

impl<'p> Traits<'_, 'p> {
    /// A member that a blanket implementation gives to every type within its bounds. Ours come first.
    pub(super) fn blanket_member(&self, query: MemberQuery<'_, 'p>) -> Option<Meaning<'p>> {
        let all = self.extensions_named(ANY_TYPE);
        let (theirs, own): (Vec<_>, Vec<_>) =
            all.iter().partition(|(extension, _)| !self.is_ours(*extension));
        own.into_iter().chain(theirs).find_map(|(extension, _)| {
            self.extension_member(*extension, query)
                .filter(|_| self.blanket_applies(*extension, query.receiver))
        })
    }

    /// The bindings of a trait that a blanket implementation gives to `actual`.
    pub(super) fn blanket_trait(&self, actual: &Type<'p>, contract: Symbol) -> Option<Bindings<'p>> {
        self.extensions_named(ANY_TYPE).iter().find_map(|(extension, _)| {
            let mro = self.mro(*extension);
            let ancestor = mro.ancestors.iter().find(|it| it.holder == contract)?;
            self.blanket_applies(*extension, actual)
                .then(|| self.rebind(ancestor, &self.extension_bindings(*extension, actual)))
        })
    }

    /// The impl by which the crate of an installed trait gives it to `subject`.
    pub(super) fn installed_impl(&self, contract: Symbol, subject: &Type<'p>) -> Option<Symbol> {
        self.impl_within(contract, subject, &[])
    }

    /// `outer` has the traits whose impls wait for this one. Lowering drops references, so
    /// `impl<T: Read> Read for &mut T` asks for itself.
    fn impl_within(&self, contract: Symbol, subject: &Type<'p>, outer: &[Symbol]) -> Option<Symbol> {
        if outer.contains(&contract) || outer.len() == MAX_BLANKETS {
            return None;
        }
        let (name, open) = (self.name(contract), [outer, &[contract]].concat());
        let files = self.project.rules(contract.file)?.installed_extenders(self.project, contract.file, name);
        let impls_in = |file| {
            let facts = self.facts(file);
            let names_it = move |&base: &ExprId| facts.last_name(base).is_some_and(|it| &facts[it] == name);
            let impls = facts
                .definitions()
                .filter(move |(_, it)| it.kind == Kind::Extension && facts[it.bases].iter().any(names_it));
            impls.map(move |(id, _)| Symbol { file, id })
        };
        let class = match self.apparent(subject) {
            Type::Instance(class, _) => Some(class),
            _ => None,
        };
        let applies = |&extension: &Symbol| {
            let target = self.definition(extension).name;
            let target = &self.facts(extension.file)[target];
            // Comparing names first spares reading the other types that have the trait.
            (target == ANY_TYPE || class.is_some_and(|it| self.name(it) == target))
                && self.bases(extension).any(|it| matches!(it, Type::Instance(it, _) if it == contract))
                && match self.expand(&self.self_type(extension)) {
                    Type::Parameter(parameter) => {
                        self.bases(parameter).all(|it| self.is_within(subject, &it, &open))
                    }
                    Type::Instance(target, _) => class.is_some_and(|it| self.is_same_class(it, target)),
                    _ => false,
                }
        };
        files.into_iter().flat_map(impls_in).find(applies)
    }

    /// Whether a type is known to meet a bound. One that has no facts is taken on trust.
    fn is_within(&self, subject: &Type<'p>, bound: &Type<'p>, open: &[Symbol]) -> bool {
        let &Type::Instance(contract, _) = bound else { return true };
        let has_impl = || match self.is_installed(contract) {
            true => self.impl_within(contract, subject, open).is_some(),
            false => self.blanket_trait(subject, contract).is_some(),
        };
        self.upcast(subject, contract).is_some() || self.nested(has_impl).unwrap_or(false)
    }

    fn blanket_applies(&self, extension: Symbol, subject: &Type<'p>) -> bool {
        let Type::Parameter(parameter) = self.self_type(extension) else { return false };
        self.bases(parameter).all(|bound| match bound {
            Type::Instance(contract, _) if !self.is_ours(contract) && !self.is_ours(extension) => {
                self.upcast(subject, contract).is_some()
            }
            _ => self.assignable(subject, &bound) > Assignable::No,
        })
    }

    pub(super) fn trait_of(&self, member: Symbol) -> Option<Symbol> {
        self.member_of(member).filter(|&it| self.definition(it).kind == Kind::Trait)
    }

    /// Whether a library's type may have been given this trait of the project.
    pub(super) fn may_extend_library(&self, contract: Symbol) -> bool {
        let is_outside = |extension: Symbol| {
            self.definition(extension).kind == Kind::Extension
                && !matches!(self.expand(&self.self_type(extension)), Type::Instance(class, _) if self.is_ours(class))
        };
        let files = self.files_with_key(KeyKind::Inherits, self.name(contract)).into_iter();
        let mut implementations =
            files.flat_map(|file| self.facts(file).definitions().map(move |(id, _)| Symbol { file, id }));
        implementations.any(|it| is_outside(it) && self.inherits(it, contract))
    }
}

/// A type, and then each that it dereferences to.
pub(super) fn pointees<'p>(cx: &Types<'_, 'p>, pointer: &Type<'p>) -> impl Iterator<Item = Type<'p>> {
    let mut last = pointer.clone();
    let further = std::iter::from_fn(move || {
        last = cx.expand(&cx.dereferenced(&last)?);
        Some(last.clone())
    });
    std::iter::once(pointer.clone()).chain(further.take(MAX_DEREFERENCES))
}

/// "Disambiguating function calls": the method that `Trait::method(value)` runs, where the value or the
/// expected result says whose it is.
pub(super) fn implementation<'p>(
    cx: &Evaluator<'_, 'p>,
    meaning: &Meaning<'p>,
    call: Site,
) -> Option<Meaning<'p>> {
    let [Hit::Defined(method)] = &meaning.hits[..] else { return None };
    let contract = cx.member_of(method.symbol()).filter(|&it| cx.definition(it).kind == Kind::Trait)?;
    if method.access != Access::Class
        || !matches!(method.bindings.get(contract), Some(Type::Instance(it, _)) if *it == contract)
    {
        return None;
    }
    let subject = match cx.has_flag(method.symbol(), Flags::STATIC) {
        true => cx.expected_result(call)?,
        false => cx.arguments(call).into_iter().next()?.value,
    };
    let Type::Instance(class, _) = cx.apparent(&subject) else { return None };
    let mro = cx.mro(class);
    let holders = mro
        .ancestors
        .iter()
        .map(|it| it.holder)
        .filter(|&it| cx.definition(it).kind == Kind::Extension && cx.inherits(it, contract));
    let own = holders.flat_map(|holder| cx.own_members(holder, cx.name(method.symbol()), Namespaces::METHOD));
    Meaning::rivals(own.map(|it| Hit::Defined(Defined::plain([it])))).if_found()
}
