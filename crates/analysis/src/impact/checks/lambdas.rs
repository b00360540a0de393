//! The functions that implement a declaration without overriding it: mocks, the members of object literals, and
//! lambdas that are given as a function type or a functional interface.

use std::collections::BTreeSet;

use crowfly_facts::{Definition, Expr, ExprId, Flags, Kind, Role};
use crowfly_resolve::fitting::Operand;
use crowfly_resolve::semantics::Site;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::contract::{Contract, function_of, header};
use super::members::Member;
use super::{Check, Checker, Finding, Reason};
use crate::usages::Finder;
use crate::{Analysis, View, family};

impl Checker<'_, '_> {
    /// In the earlier tree, as is the `finder`.
    pub(super) fn given_as(&self, declared: Symbol, finder: &mut Finder<'_, '_>) -> Vec<Symbol> {
        let (before, view) = (self.before, self.before.view);
        let Some(function) = function_of(view, declared) else { return Vec::new() };
        let mut found = Vec::new();
        if view.facts(declared.file).member_of(declared.id).is_some() {
            for site in finder.find(&[declared]).exact.iter().flatten().map(|it| it.site) {
                let named = view
                    .facts(site.file)
                    .named(view.name(declared))
                    .iter()
                    .map(|&id| Symbol { file: site.file, id });
                found.extend(named.filter(|&it| view.site_of(it) == site && function_of(view, it).is_some()));
            }
        }
        for file in self.files_with_lambdas_for(declared, finder) {
            let is_wanted = |wanted| before.resolver.fitting().callbacks(wanted).contains(&function);
            let givens = givens(before, file).into_iter().filter(|it| is_wanted(it.wanted));
            found.extend(givens.map(|it| it.function));
            found.extend(
                self.bare_lambdas(file, declared).into_iter().filter(|&it| !is_method_reference(view, it)),
            );
        }
        found.sort();
        found.dedup();
        found
    }

    /// The earlier method references that go into the interface of a method, as in `Job job = this::run`.
    pub(super) fn method_references(&self, method: Symbol, finder: &mut Finder<'_, '_>) -> Vec<Symbol> {
        let files = self.files_with_lambdas_for(method, finder).into_iter();
        files
            .flat_map(|it| self.bare_lambdas(it, method))
            .filter(|&it| is_method_reference(self.before.view, it))
            .collect()
    }

    pub(super) fn check_method_references(
        &self,
        method: &Member,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        for given in
            self.method_references(method.old, finder).into_iter().filter_map(|it| self.counterpart(it))
        {
            let (finding, span) = (Finding::unsure(Reason::Callback), self.after.view.definition(given).span);
            let is_edited = self.edits.is_edited(given.file, span);
            checks.push(if is_edited { finding.trusted() } else { finding }.at(
                given.file,
                span,
                method.leader,
            ));
        }
    }

    /// The earlier lambdas that go into the interface of a method, and have no parameter that says so.
    fn bare_lambdas(&self, file: FileId, method: Symbol) -> Vec<Symbol> {
        let (view, facts) = (self.before.view, self.before.view.facts(file));
        let Some(name) = self.before.resolver.owner(method).map(|it| view.name(it)) else {
            return Vec::new();
        };
        let goes_into_it = |lambda: Symbol| {
            let wanted = self.destinations(lambda.file, self.after.view.definition(lambda).span);
            matches!(&wanted[..], [only] if only.arms.iter().any(|it| it.trim_start_matches('(').split(' ').next() == Some(name)))
        };
        let is_bare = |it: &Definition| {
            it.kind == Kind::Function && it.flags.contains(Flags::UNSPELLED) && it.parameters.is_empty()
        };
        let lambdas = facts.definitions().filter(|(_, it)| is_bare(it)).map(|(id, _)| Symbol { file, id });
        let is_functional = view.definition(method).kind == Kind::Method
            && !self.before.resolver.fitting().dialect(file).dynamic;
        lambdas.filter(|&it| is_functional && self.counterpart(it).is_some_and(goes_into_it)).collect()
    }

    /// Where types are dynamic, the methods that may stand in for one without inheriting it: those with its
    /// name and its parameters' names, of a test's class or of a class with every member of its interface.
    pub(super) fn stand_ins(&self, method: Symbol) -> Vec<Symbol> {
        let (before, view) = (self.before, self.before.view);
        let is_dynamic = before.resolver.fitting().dialect(method.file).dynamic;
        let owner = view.facts(method.file).member_of(method.id).filter(|_| is_dynamic);
        let Some(owner) = owner.filter(|_| view.definition(method).kind != Kind::Constructor) else {
            return Vec::new();
        };
        let facts = view.facts(method.file);
        let names =
            |it| Vec::from_iter(Contract::of(before, it).parameters().iter().map(|it| it.name.clone()));
        let satisfies = |it: Symbol| {
            let required = facts[owner]
                .members
                .map_or(&[][..], |scope| facts.definitions_in(scope))
                .iter()
                .map(|&id| &facts[id]);
            let mut required = required.filter(|it| !it.flags.intersects(Flags::OPTIONAL | Flags::UNSPELLED));
            facts[owner].kind == Kind::Interface
                && before.resolver.owner(it).is_some_and(|class| {
                    required.all(|member| !before.member(class, &facts[member.name]).is_empty())
                })
        };
        let (own, family) = (names(method), family::of(before, method));
        let mut found = view.symbols_named(view.name(method));
        found.retain(|&it| {
            view.facts(it.file).member_of(it.id).is_some()
                && before.resolver.fitting().dialect(it.file).family
                    == before.resolver.fitting().dialect(method.file).family
                && function_of(view, it).is_some()
                && !view.definition(it).flags.contains(Flags::ABSTRACT)
                && !family.contains(before.canonical(it))
                && names(it) == own
                && (view.is_test_file(it.file) && !view.is_test_file(method.file) || satisfies(it))
        });
        found
    }

    /// Whether a symbol of the present tree is in a file of tests.
    pub(super) fn is_test(&self, symbol: Symbol) -> bool {
        self.after.view.is_test_file(symbol.file)
    }

    /// Where types are static, no lambda stands for an interface that requires several methods.
    fn files_with_lambdas_for(&self, declared: Symbol, finder: &mut Finder<'_, '_>) -> BTreeSet<FileId> {
        let (before, view) = (self.before, self.before.view);
        let is_required = |&it: &Symbol| {
            let definition = view.definition(it);
            definition.kind == Kind::Method
                && definition.flags.contains(Flags::ABSTRACT)
                && before.overridden(it).is_empty()
        };
        let requires_several = |owner| view.declared_in(owner).filter(is_required).nth(1).is_some();
        let is_method = view.definition(declared).kind == Kind::Method;
        if is_method
            && !before.resolver.fitting().dialect(declared.file).dynamic
            && before.resolver.owner(declared).is_some_and(requires_several)
        {
            return BTreeSet::new();
        }
        self.files_with_values_of(declared, finder)
    }

    /// The files that name the type whose values a function stands for, or use something that is declared with it.
    pub(super) fn files_with_values_of(
        &self,
        declared: Symbol,
        finder: &mut Finder<'_, '_>,
    ) -> BTreeSet<FileId> {
        let (before, view) = (self.before, self.before.view);
        let definition = view.definition(declared);
        let is_interface = |it: &Symbol| view.definition(*it).kind == Kind::Interface;
        let named = match definition.kind {
            Kind::Method if definition.flags.contains(Flags::ABSTRACT) => {
                before.resolver.owner(declared).filter(is_interface)
            }
            kind => (kind == Kind::TypeAlias || kind.is_class()).then_some(declared),
        };
        let mut files = named.map(|it| self.files_with_type(it, finder)).unwrap_or_default();
        files.extend(named.map(|_| declared.file));
        files
    }

    /// The earlier files that name a type, or use something that is declared with it.
    pub(super) fn files_with_type(&self, named: Symbol, finder: &mut Finder<'_, '_>) -> BTreeSet<FileId> {
        let (before, view) = (self.before, self.before.view);
        let is_interface = |it: &Symbol| view.definition(*it).kind == Kind::Interface;
        let types: Vec<Symbol> =
            [named].into_iter().chain(before.subtypes(named).into_iter().filter(is_interface)).collect();
        let uses = finder.find(&types).exact.concat();
        let typed = uses.iter().filter(|it| it.role == Role::Type).filter_map(|it| {
            let user = view.enclosing(it.site)?;
            let is_in_header = header(view, user).contains(it.site.offset);
            (is_in_header && !view.definition(user).kind.is_class()).then_some(user)
        });
        let further = finder.find(&Vec::from_iter(BTreeSet::from_iter(typed))).exact.concat();
        uses.iter().chain(&further).map(|it| it.site.file).chain([named.file]).collect()
    }
}

fn is_method_reference(view: &View<'_>, lambda: Symbol) -> bool {
    view.definition(lambda).flags.contains(Flags::ANY_PARAMETERS)
}

/// A function that stands where a type is expected.
struct Given {
    function: Symbol,
    wanted: Operand,
}

/// The lambdas of a file whose place expects a type.
fn givens(analysis: &Analysis<'_>, file: FileId) -> Vec<Given> {
    let (facts, mut found) = (analysis.view.facts(file), Vec::new());
    let mut add = |value: ExprId, wanted: Operand| {
        let values =
            if let Expr::Union(parts) = facts[value] { &facts[parts] } else { std::slice::from_ref(&value) };
        for &value in values {
            if let Expr::Definition(id) = facts[value]
                && facts[id].kind.is_function()
            {
                found.push(Given { function: Symbol { file, id }, wanted });
            }
        }
    };
    let is_function =
        |value: ExprId| matches!(facts[value], Expr::Definition(id) if facts[id].kind.is_function());
    let mut values_of = FxHashMap::default();
    for (value, expression) in facts.expressions() {
        if let Expr::Definition(id) = *expression {
            values_of.entry(id).or_insert(value);
        }
    }
    for (id, definition) in facts.definitions() {
        let symbol = Symbol { file, id };
        if let Some(value) = definition.value.filter(|_| definition.declared.is_some()) {
            add(value, Operand::Declared(symbol));
        }
        // A lambda's parameters say what is expected of it, wherever it stands.
        let mut values = facts[definition.parameters].iter().filter_map(|&it| facts[it].value);
        if let Some(Expr::ParameterType { function, .. }) = values.next().map(|it| facts[it])
            && let Some(&own) = values_of.get(&id)
        {
            add(own, Operand::Value(Site { file, id: function }));
        }
    }
    for (id, expression) in facts.expressions() {
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = *expression else { continue };
        for (index, argument) in facts[arguments].iter().enumerate().filter(|(_, it)| is_function(it.value)) {
            if let [parameter] = analysis.resolver.fitting().parameters_for(Site { file, id }, index)[..] {
                add(argument.value, Operand::Declared(parameter));
            }
        }
    }
    found
}
