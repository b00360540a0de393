//! The rules that only PHP has.
//!
//! | Module | Decides |
//! |---|---|
//! | `globals` | Which class, function or constant a full name means |
//! | `members` | What `->` and `::` reach, through traits, mixins and magic methods |
//! | `overriding` | Overrides whose names differ in case |
//! | `candidates` | What they may reach where that is not known |
//! | `types` | Docblocks beside declared types, assignments and `instanceof` |
//! | `results` | What a function gives, where its declaration says too little |
//! | `arrays` | What arrays, iterators and the contexts of templates hold |
//! | `eloquent`, `services` | What the magic methods of Laravel's stubs do, which no type can say |

mod arrays;
mod candidates;
mod eloquent;
mod globals;
mod members;
mod overriding;
mod results;
mod services;
mod types;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Expr, Flags, Kind, LinkKind, Namespaces, Reference, Test};
use crowfly_resolve::semantics::{
    Ancestor, Assignable, CallRules, Defined, Doubt, Evaluator, Meaning, MemberLookup, Memo, NameLookup,
    Program, Site, SymbolIdentity, Type, TypeRules, Types, without_repeats,
};
use crowfly_resolve::{FileId, Symbol, narrow_context};
use rustc_hash::FxHashMap;

use super::rules::PhpRules;

/// The member whose type is what a class's `@mixin` tags name.
pub(super) const MIXIN: &str = "@mixin";

pub(super) struct PhpSemantics<'p> {
    rules: &'p PhpRules,
    globals: RefCell<FxHashMap<globals::Sought<'p>, Rc<globals::Declarations>>>,
    entries: Memo<(Site, &'p str), Option<Type<'p>>>,
    users: Memo<Symbol, Rc<[Symbol]>>,
}

/// The evaluator, for code in the file `from`.
#[derive(Clone, Copy)]
struct Php<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
    own: &'e PhpSemantics<'p>,
    from: FileId,
}

narrow_context!(Php: Evaluator);

impl<'p> PhpSemantics<'p> {
    pub(super) fn new(rules: &'p PhpRules) -> Self {
        Self { rules, globals: RefCell::default(), entries: Memo::default(), users: Memo::default() }
    }

    fn at<'e>(&'e self, cx: &'e Evaluator<'e, 'p>, from: FileId) -> Php<'e, 'p> {
        Php { cx, own: self, from }
    }
}

impl<'p> NameLookup<'p> for PhpSemantics<'p> {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        let (php, facts) = (self.at(cx, site.file), cx.facts(site.file));
        let Expr::Member { base, name, namespaces } = facts[site.id] else { return cx.lexical_meaning(site) };
        match facts[base] {
            Expr::Module(module) => php.global(facts.specifier(module), &facts[name], namespaces),
            Expr::Super(id) => php.parent_member(Symbol { file: site.file, id }, &facts[name], namespaces),
            _ => php.lookup(&cx.value(site.with(base)), &facts[name], namespaces),
        }
    }

    fn refine(
        &self,
        cx: &Evaluator<'_, 'p>,
        file: FileId,
        reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        let php = self.at(cx, file);
        php.imported_namespace(reference, &meaning)
            .unwrap_or_else(|| php.accessors_for(reference.role, meaning))
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        self.at(cx, doubt.site.file).left_open(doubt)
    }
}

impl<'p> SymbolIdentity<'p> for PhpSemantics<'p> {
    /// Namesakes in two files are two symbols, as only one of them is ever loaded. A column is one in all migrations.
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        let table_places = |table: Symbol| {
            let mut places =
                Vec::from_iter(cx.linked(&LinkKind::Table.key(&cx.name(table).to_lowercase())).places());
            places.sort_by_key(|&it| (cx.has_flag(it, Flags::PARTIAL), it));
            places
        };
        let places = match (cx.definition(symbol).kind, cx.member_of(symbol)) {
            (Kind::Table, _) => table_places(symbol),
            (Kind::Column, Some(table)) => cx.columns_named(table_places(table), cx.name(symbol)),
            (Kind::Field | Kind::Method, Some(class)) => {
                self.at(cx, symbol.file).documented_relation(class, cx.name(symbol))
            }
            _ => Vec::new(),
        };
        if places.contains(&symbol) { places } else { cx.siblings(symbol) }
    }
}

impl<'p> MemberLookup<'p> for PhpSemantics<'p> {
    /// A class's traits come before its parent, and interfaces last:
    /// <https://www.php.net/manual/en/language.oop5.traits.php#language.oop5.traits.precedence>.
    fn linearize(
        &self,
        cx: &Types<'_, 'p>,
        _class: Symbol,
        inherited: Vec<Ancestor<'p>>,
    ) -> Vec<Ancestor<'p>> {
        let is_interface = |it: &Ancestor| cx.definition(it.holder).kind == Kind::Interface;
        let (interfaces, others): (Vec<_>, Vec<_>) = inherited.into_iter().partition(is_interface);
        // An interface comes after all those that extend it.
        let interfaces = without_repeats(interfaces.into_iter().rev()).into_iter().rev();
        without_repeats(others).into_iter().chain(interfaces).collect()
    }

    /// Neither a trait's abstract method nor a docblock's hides the code that a class inherits.
    fn prefers_inherited(&self, cx: &Program<'_, 'p>, inherited: &Defined<'p>, nearer: &Defined<'p>) -> bool {
        let is_of_trait =
            |it: Symbol| cx.member_of(it).is_some_and(|it| cx.definition(it).kind == Kind::Trait);
        let is_stand_in = |&it: &Symbol| {
            cx.has_flag(it, Flags::FORWARD) || cx.has_flag(it, Flags::ABSTRACT) && is_of_trait(it)
        };
        cx.is_ours(inherited.symbol())
            && !cx.has_flag(inherited.symbol(), Flags::WITHOUT_BODY | Flags::PRIVATE)
            && nearer.places.iter().all(is_stand_in)
    }
}

impl<'p> TypeRules<'p> for PhpSemantics<'p> {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        let php = self.at(cx, site.file);
        match cx.expression(site) {
            Expr::Member { namespaces: Namespaces::FIELD, .. } => php.property_value(&cx.meaning(site)),
            Expr::Call { .. } => {
                php.operation(site).or_else(|| php.service_made(site)).unwrap_or_else(|| php.result(site))
            }
            Expr::FirstKnown(both) if let [documented, value] = cx.facts(site.file)[both] => {
                php.stated(cx.value(site.with(documented)), cx.value(site.with(value)))
            }
            Expr::Assigned { target, value } => php.held(site.with(target), site.with(value)),
            Expr::Narrow { base, test: Test::Is(class), holds } => {
                php.narrowed(&cx.value(site.with(base)), &cx.annotation(site.with(class)), holds)
            }
            _ => cx.plain_value(site),
        }
    }

    fn annotation(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        let (php, facts) = (self.at(cx, site.file), cx.facts(site.file));
        match facts[site.id] {
            Expr::FirstKnown(both) if let [documented, native] = facts[both] => php
                .documented_or_native(cx.annotation(site.with(documented)), cx.annotation(site.with(native))),
            Expr::Apply { arguments, .. } if facts[arguments].len() == 1 => {
                php.with_values_only(cx.plain_annotation(site))
            }
            _ => cx.plain_annotation(site),
        }
    }

    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        self.at(cx, defined.symbol().file).completed(defined, cx.plain_symbol_value(defined))
    }
}

impl<'p> CallRules<'p> for PhpSemantics<'p> {
    /// Scalars are coerced, a class's name is a string, and nothing checks a docblock.
    fn passes(
        &self,
        cx: &Evaluator<'_, 'p>,
        value: Option<Site>,
        actual: &Type<'p>,
        declared: &Type<'p>,
    ) -> Assignable {
        let is_own_class = |it: &Type<'p>| matches!(it, Type::Instance(class, _) if cx.is_ours(*class) && !cx.name(*class).is_empty());
        let Some(php) = value.map(|it| self.at(cx, it.file)) else {
            return cx.assignable(actual, declared).max(Assignable::Maybe);
        };
        match cx.assignable(actual, declared) {
            // A value that is declared as a supertype may be of the subtype.
            Assignable::No if cx.assignable(declared, actual) == Assignable::No => {
                let is_checked = declared.arms().iter().all(is_own_class)
                    && actual
                        .arms()
                        .iter()
                        .all(|it| php.is_scalar(it) || is_own_class(it) && !php.is_contract(it));
                Assignable::maybe_when(!is_checked)
            }
            answer => answer.max(Assignable::Maybe),
        }
    }

    /// No method has a parameter for its receiver.
    fn is_bound(
        &self,
        _cx: &Program<'_, 'p>,
        _function: Symbol,
        _access: crowfly_resolve::semantics::Access,
    ) -> bool {
        true
    }
}
