//! Rust's rules of lookup and typing. Chapters are those of the Rust Reference.

mod doubts;
mod imported_traits;
mod libraries;
mod traits;

use self::doubts::Doubts;
use self::imported_traits::{ImportedTraits, TraitsByScope};
use self::traits::Traits;
use std::sync::Arc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces, Reference, Test};
use crowfly_resolve::semantics::{
    Access, Assignable, Bindings, CallRules, Doubt, Evaluator, Foreign, Meaning, MemberLookup, MemberQuery,
    Mro, NameLookup, Overriding, Program, Site, SymbolIdentity, Type, TypeRules, Types,
};
use crowfly_resolve::{Evidence, FileId, Symbol};

use super::tree;
use crate::paths;

/// Generic types that libraries commonly offer, each with the standard one that it acts like.
const STAND_INS: &[(&str, &str)] = &[
    ("Result", "Result"),
    ("HashMap", "HashMap"),
    ("FxHashMap", "HashMap"),
    ("IndexMap", "HashMap"),
    ("HashSet", "HashSet"),
    ("FxHashSet", "HashSet"),
    ("IndexSet", "HashSet"),
    ("Lazy", "LazyLock"),
    ("OnceCell", "OnceCell"),
];

#[derive(Default)]
pub(super) struct RustSemantics {
    traits_by_scope: TraitsByScope,
}

impl SymbolIdentity<'_> for RustSemantics {}
impl Overriding<'_> for RustSemantics {}

impl<'p> CallRules<'p> for RustSemantics {
    /// "Type coercions" go through `Deref`, a trait may be derived, and a number takes its type from its use.
    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        let is_number = |name: &str| {
            name.strip_prefix(['i', 'u', 'f'])
                .is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok())
        };
        let primitive = |of: &Type<'p>| match cx.apparent(of) {
            Type::Foreign(Foreign { name, .. }) if is_number(name) || matches!(name, "bool" | "char") => {
                Some(name)
            }
            _ => None,
        };
        let is_concrete = |of: &Type<'p>| matches!(cx.apparent(of), Type::Instance(class, _) if cx.definition(class).kind != Kind::Trait);
        // A macro may have written the impl of an installed type.
        let is_installed = matches!(cx.apparent(actual), Type::Instance(class, _) if cx.is_installed(class));
        let has_deref = || is_installed || cx.dereferenced(actual).is_some();
        match (cx.assignable(actual, declared), primitive(actual), primitive(declared)) {
            (_, Some(from), Some(to)) if from != to => Assignable::maybe_when(
                is_number(from) && is_number(to) && value.is_some_and(|it| !cx.has_written_type(it)),
            ),
            (_, Some(_), None) if is_concrete(declared) => Assignable::No,
            (_, None, Some(_)) if is_concrete(actual) => Assignable::maybe_when(has_deref()),
            (Assignable::No, ..) => Assignable::maybe_when(!is_concrete(declared) || has_deref()),
            (answer, ..) => answer,
        }
    }
}

impl<'p> NameLookup<'p> for RustSemantics {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        match doubts::rebound_name(cx, site) {
            Some(name) => cx.unproven(cx.meaning(name), Evidence::Guessed),
            None if let Some(meaning) = doubts::in_every_expansion(cx, site) => meaning,
            None => {
                let meaning = doubts::unless_hidden(cx, site, cx.lexical_meaning(site));
                ImportedTraits { cx, by_scope: &self.traits_by_scope }.apply(site, meaning)
            }
        }
    }

    fn refine(
        &self,
        cx: &Evaluator<'_, 'p>,
        file: FileId,
        reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        if meaning.places().any(|it| doubts::has_no_token(cx, it)) {
            return Meaning::unknown(&cx.facts(file)[reference.name]);
        }
        reference
            .call
            .and_then(|id| traits::implementation(cx, &meaning, Site { file, id }))
            .unwrap_or(meaning)
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        Doubts { cx, doubt: doubts::widened(cx, doubt) }.candidates()
    }

    /// "Visibility and privacy". `super` and `crate` lead outwards, and for a longer path the folders tell.
    fn may_import_from_within(&self, cx: &Program<'_, 'p>, importer: Site, file: FileId) -> bool {
        importer.file == file
            || matches!(cx.expression(importer), Expr::Module(_))
            || paths::is_under(cx.project.path(importer.file), tree::usual_folder(cx.project.path(file)))
    }

    /// "Use declarations": `use Enum::*` brings the variants, and no associated item.
    /// The impls must stay unasked: they are found by names, which would then all depend on each other.
    fn glob_member(
        &self,
        cx: &Types<'_, 'p>,
        source: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let owner = if let Type::Class(inner) = source { inner } else { source };
        let variants_of = |arm: &Type<'p>| {
            let Type::Instance(class, bindings) = arm else { return None };
            let bindings = Bindings::from_iter([(*class, arm.clone())])
                .and(cx.complete(*class, bindings).iter().cloned());
            cx.split_overloads(cx.own_members(*class, name, namespaces), &bindings, Access::Class)
        };
        cx.expand(owner).arms().iter().filter_map(variants_of).collect::<Meaning<'p>>().if_found()
    }
}

impl<'p> MemberLookup<'p> for RustSemantics {
    /// Two traits, or one trait with two arguments, may give a type methods of one name.
    fn has_rival_members(&self, cx: &Program<'_, 'p>, holder: Symbol) -> bool {
        let definition = cx.definition(holder);
        definition.kind == Kind::Extension && !definition.bases.is_empty()
    }

    fn implied_member(
        &self,
        cx: &Types<'_, 'p>,
        subject: &Type<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        Traits { cx }.blanket_member(query).or_else(|| libraries::member_from_macro(cx, subject, query))
    }

    fn unseen_member(
        &self,
        cx: &Types<'_, 'p>,
        subject: &Type<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        libraries::opaque_member(cx, subject, query)
    }

    fn implied_base(&self, cx: &Types<'_, 'p>, subject: &Type<'p>, base: Symbol) -> Option<Bindings<'p>> {
        Traits { cx }.blanket_trait(subject, base)
    }

    /// A library's trait adds too few members to explain one that a type of ours lacks.
    fn may_have_foreign_members(&self, cx: &Program<'_, 'p>, class: Symbol, mro: &Mro<'p>) -> bool {
        mro.has_foreign_base && cx.is_stub(class)
    }
}

impl<'p> TypeRules<'p> for RustSemantics {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        match cx.expression(site) {
            Expr::Name { namespaces, .. } | Expr::Member { namespaces, .. }
                if !namespaces.contains(Namespaces::TYPE) =>
            {
                unit_struct_value(cx, cx.plain_value(site))
            }
            Expr::Narrow { base, test: Test::Is(pattern), holds: true } => matched(
                cx,
                &cx.expand(&cx.value(site.with(base))),
                &cx.expand(&cx.annotation(site.with(pattern))),
            ),
            // What a library's function makes may take its type arguments from later uses: `channel()`.
            Expr::Call { callee, .. }
                if matches!(cx.value(site.with(callee)), Type::Foreign(Foreign { is_path: true, .. })) =>
            {
                Type::Unknown
            }
            _ => cx.plain_value(site),
        }
    }

    fn assignable(&self, cx: &Evaluator<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        cx.plain_assignable(actual, declared)
            .max(Assignable::maybe_when(libraries::may_suit(cx, actual, declared)))
    }

    fn foreign_generic(&self, cx: &Types<'_, 'p>, foreign: Foreign<'p>, applied: Site) -> Option<Type<'p>> {
        let (_, standard) = STAND_INS.iter().find(|(name, _)| *name == foreign.name)?;
        Some(cx.type_of(&cx.builtin(standard).if_found()?, Some(applied)))
    }
}

/// "Structs": the name of a unit-like struct is also a constant of that type.
fn unit_struct_value<'p>(cx: &Types<'_, 'p>, value: Type<'p>) -> Type<'p> {
    match &value {
        Type::Class(inner) if matches!(**inner, Type::Instance(class, _) if cx.has_flag(class, Flags::SINGLETON)) => {
            cx.forget_variables(inner)
        }
        _ => value,
    }
}

/// What a value is that matches a pattern. A variant takes its type arguments from the value's enum.
fn matched<'p>(cx: &Types<'_, 'p>, subject: &Type<'p>, pattern: &Type<'p>) -> Type<'p> {
    let of_arm = |arm: &Type<'p>| match *arm {
        Type::Instance(variant, _)
            if *subject != Type::Never
                && cx.definition(variant).kind == Kind::Variant
                && let Some(owner) = cx.member_of(variant) =>
        {
            // Lowering drops the `*` of `match *guard`.
            let mut pointees = subject.arms().iter().flat_map(|it| traits::pointees(cx, it));
            let known = pointees.find_map(|it| cx.upcast(&it, owner)).unwrap_or_default();
            Type::Instance(variant, cx.complete(owner, &known))
        }
        Type::Foreign(variant) => Type::Foreign(Foreign { carries: cx.carries_project(subject), ..variant }),
        _ => cx.narrow_to(subject, arm),
    };
    Type::union(pattern.arms().iter().map(of_arm))
}
