//! Reading the parts of a key where a call or a decorator has them.

use std::cell::RefCell;

use crowfly_facts::{
    CallSite, DEFAULT_EXPORT, Decorator, Expr, ExprId, FileFacts, Flags, Kind, List, Reference, Shape, Span,
    Written,
};
use crowfly_frameworks::events::{Argument, Part, Position};
use crowfly_resolve::{FileId, Symbol};
use heck::ToUpperCamelCase;
use rustc_hash::FxHashMap;

use super::matching::{Atom, Key};
use super::texts;
use crate::constants::{self, Value};
use crate::origins::Root;
use crate::trail::{self, Step};
use crate::{Analysis, Site, origins};

/// The most references after a call that are searched for the rest of its chain, or for a setting.
const MOST_NEARBY: usize = 256;
/// How far from a call the others on its variable are looked for.
const NEARBY_BYTES: u32 = 16_384;
const AUTH_MODELS: [&str; 3] = ["User", "Group", "Permission"];
/// How the names of Django's other bases with a `save` or a `delete` end.
const NO_MODELS: [&str; 7] = ["Manager", "QuerySet", "Form", "FormSet", "View", "Admin", "Storage"];

/// A call or a decorator.
#[derive(Clone, Copy)]
pub(super) struct Spot<'i, 'a> {
    analysis: &'i Analysis<'a>,
    file: FileId,
    span: Span,
    arguments: List<Written>,
    call: Option<&'a CallSite>,
    /// What stands before the dot.
    subject: Option<ExprId>,
    /// The function that it registers.
    function: Option<Symbol>,
}

impl<'i, 'a> Spot<'i, 'a> {
    pub(super) fn of_call(
        analysis: &'i Analysis<'a>,
        file: FileId,
        callee: &Reference,
        call: &'a CallSite,
    ) -> Self {
        let subject = trail::receiver_of(analysis.view.facts(file), callee.expression);
        Self {
            analysis,
            file,
            span: call.span,
            arguments: call.arguments,
            call: Some(call),
            subject,
            function: None,
        }
    }

    pub(super) fn of_function(
        analysis: &'i Analysis<'a>,
        function: Symbol,
        decorator: Option<&Decorator>,
    ) -> Self {
        let (span, arguments) =
            decorator.map_or((Span::default(), List::EMPTY), |it| (it.span, it.arguments));
        Self {
            analysis,
            file: function.file,
            span,
            arguments,
            call: None,
            subject: None,
            function: Some(function),
        }
    }

    /// None if a part is not written.
    pub(super) fn key(self, parts: &[Part]) -> Option<Key> {
        parts.iter().map(|it| Some(self.atoms(it)).filter(|it| !it.is_empty())).collect()
    }

    fn facts(self) -> &'a FileFacts {
        self.analysis.view.facts(self.file)
    }

    fn atoms(self, part: &Part) -> Vec<Atom> {
        let (analysis, file) = (self.analysis, self.file);
        let text = |text: &str| Atom::Text(text.to_owned());
        let each = |argument, read: &dyn Fn(Value<'a>) -> Vec<Atom>| {
            self.values(argument).into_iter().flat_map(read).collect()
        };
        match *part {
            Part::Any => vec![Atom::Any],
            Part::Unknown => vec![Atom::Unknown],
            Part::Fixed(texts) => texts.iter().map(|it| text(it)).collect(),
            Part::Text(argument) => each(argument, &|it| {
                Vec::from_iter((!is_number(analysis, it)).then(|| texts::atom(analysis, it)))
            }),
            Part::Type(argument) => each(argument, &|it| self.types(it)),
            Part::Object(argument) => {
                each(argument, &|it| vec![object(analysis, &trail::of_value(analysis, it))])
            }
            Part::Bean(argument, makers) => {
                each(argument, &|it| vec![bean(analysis, it, makers).unwrap_or(Atom::Unknown)])
            }
            Part::Subject => {
                Vec::from_iter(self.subject.map(|it| object(analysis, &trail::of(analysis, file, it))))
            }
            Part::SubjectFunction => {
                let function = self
                    .subject
                    .and_then(|it| trail::first_function(analysis, &trail::of(analysis, file, it)));
                Vec::from_iter(function.map(|it| Atom::Symbol(analysis.canonical(it))))
            }
            Part::SubjectModel => self.models(),
            Part::Function => Vec::from_iter(self.function.map(|it| Atom::Symbol(analysis.canonical(it)))),
            Part::Name => Vec::from_iter(self.function.map(|it| text(analysis.view.name(it)))),
            Part::QualifiedName => {
                Vec::from_iter(self.function.map(|it| Atom::Text(analysis.resolver.qualified_name(it))))
            }
            Part::ParameterType => Vec::from_iter(self.parameter_type()),
            Part::Of(names, inner) => {
                self.related(names).into_iter().flat_map(|it| it.atoms(inner)).collect()
            }
            Part::Setting(name) => Vec::from_iter(self.setting(name).map(|it| texts::atom(analysis, it))),
            Part::First(parts) => {
                parts.iter().map(|it| self.atoms(it)).find(|it| !it.is_empty()).unwrap_or_default()
            }
            Part::Each(parts) => parts.iter().flat_map(|it| self.atoms(it)).collect(),
        }
    }

    /// The values of an argument: itself, its items, or its entries with one of the argument's names.
    pub(super) fn values(self, Argument { position, keys }: Argument) -> Vec<Value<'a>> {
        let (analysis, facts, file) = (self.analysis, self.facts(), self.file);
        let mut plain = facts[self.arguments].iter().filter(|it| it.key.is_none());
        let keyed = keys.iter().find_map(|it| facts.keyed(self.arguments, it));
        let written = match (keyed, position) {
            (Some(written), _) => vec![written],
            (None, Position::At(position)) => Vec::from_iter(plain.nth(position)),
            (None, Position::Last) => Vec::from_iter(plain.next_back()),
            (None, Position::All) => plain.collect(),
            (None, Position::Nowhere) => Vec::new(),
        };
        let items = |value: Value<'a>| {
            let held = constants::value(analysis, value.file, value.written);
            match held.written.shape {
                Shape::List(items) => analysis.view.facts(held.file)[items]
                    .iter()
                    .map(|written| Value { written, ..held })
                    .collect(),
                _ => vec![value],
            }
        };
        let entries = |value: Value<'a>| {
            let held = constants::value(analysis, value.file, value.written);
            // C#'s `new Paid { … }` is a value, and no set of named arguments.
            let is_literal =
                analysis.view.source(held.file).slice(held.written.span.range()).starts_with('{');
            match held.written.shape {
                Shape::Object(entries) if !keys.is_empty() && is_literal => {
                    let named =
                        keys.iter().filter_map(|it| analysis.view.facts(held.file).keyed(entries, it));
                    named.flat_map(|written| items(Value { written, ..held })).collect()
                }
                _ => vec![value],
            }
        };
        written.into_iter().flat_map(|written| items(Value { file, written })).flat_map(entries).collect()
    }

    /// The classes that a value is or is an instance of. A library's class is known by its name.
    fn types(self, value: Value<'a>) -> Vec<Atom> {
        let (analysis, facts) = (self.analysis, self.analysis.view.facts(value.file));
        if let Some(label) = constants::whole_text(analysis, value.file, value.written) {
            // Django names a model as `shop.Order`.
            let mut classes = analysis.view.symbols_named(label.rsplit('.').next().unwrap_or(&label));
            classes.retain(|&it| analysis.view.definition(it).kind == Kind::Class && label.contains('.'));
            let is_exact = classes.len() == 1;
            return if is_exact {
                vec![Atom::Type { class: classes[0], is_exact }]
            } else {
                vec![Atom::Unknown]
            };
        }
        let position = facts[self.arguments]
            .iter()
            .position(|it| value.file == self.file && std::ptr::eq(it, value.written));
        let given =
            self.call.zip(position).and_then(|(call, position)| trail::argument(facts, call, position));
        let Some(expression) = given.or_else(|| trail::expression_of(facts, value.written)) else {
            return vec![Atom::Unknown];
        };
        let steps = trail::of(analysis, value.file, expression);
        let is_class =
            |it: &Step<'_>| it.symbol.is_some_and(|it| analysis.view.definition(it).kind.is_class());
        let is_made = steps.iter().any(|it| is_class(it) && it.call.is_some());
        let is_exact = is_made
            || steps.first().is_some_and(|it| is_class(it) && !matches!(facts[it.expression], Expr::This(_)));
        let classes = analysis.resolver.classes_of(value.file, expression).into_iter().map(|it| it[0]);
        let own = classes.filter(|&it| analysis.view.is_ours(it));
        let atoms = Vec::from_iter(own.map(|it| Atom::Type { class: analysis.canonical(it), is_exact }));
        match steps.first() {
            _ if !atoms.is_empty() => atoms,
            Some(step) if step.symbol.is_none() && step.name.starts_with(char::is_uppercase) => {
                let is_named = step.call.is_none() || matches!(facts[expression], Expr::New { .. });
                let is_constant = step.name.contains('_');
                vec![if is_named && !is_constant {
                    Atom::Foreign(step.name.to_owned())
                } else {
                    Atom::Unknown
                }]
            }
            _ => vec![Atom::Unknown],
        }
    }

    /// The model that the subject is, or that its manager or query is of.
    fn models(self) -> Vec<Atom> {
        let (analysis, view) = (self.analysis, self.analysis.view);
        let mut arms = self.subject.map(|it| analysis.resolver.classes_of(self.file, it)).unwrap_or_default();
        if arms.is_empty() {
            return self.models_by_name();
        }
        arms.retain(|it| view.is_ours(it[0]) || view.path(it[0].file).contains("django"));
        let model = |arm: Vec<Symbol>| match arm.iter().position(|&it| is_model(analysis, it)) {
            // An instance may be of a subclass, which a manager's results are not.
            Some(at) => Some(Atom::Type { class: analysis.canonical(arm[at]), is_exact: at > 0 }),
            None => {
                let mut names = arm.iter().filter(|&&it| !view.is_ours(it)).map(|&it| view.name(it));
                names.find(|it| AUTH_MODELS.contains(it)).map(|it| Atom::Foreign(it.to_owned()))
            }
        };
        arms.into_iter().filter_map(model).collect()
    }

    /// A variable without a type may hold the model that it is named after.
    fn models_by_name(self) -> Vec<Atom> {
        let facts = self.facts();
        let name = self.subject.and_then(|it| facts.last_name(it)).map(|it| facts[it].to_upper_camel_case());
        let mut classes = name.map(|it| self.analysis.view.symbols_named(&it)).unwrap_or_default();
        classes.retain(|&it| {
            self.analysis.view.definition(it).kind == Kind::Class && is_model(self.analysis, it)
        });
        classes.into_iter().map(Atom::Guess).collect()
    }

    fn parameter_type(self) -> Option<Atom> {
        let (analysis, facts) = (self.analysis, self.facts());
        let mut parameters = facts[facts[self.function?.id].parameters].iter();
        let declared = facts[*parameters.find(|&&it| !facts[it].flags.contains(Flags::RECEIVER))?].declared?;
        let step = *trail::until(analysis, self.file, declared, |_| true).first()?;
        Some(match step.symbol {
            Some(class) if analysis.view.definition(class).kind.is_class() => {
                Atom::Type { class: analysis.canonical(class), is_exact: false }
            }
            Some(_) => Atom::Unknown,
            None => Atom::Foreign(step.name.to_owned()),
        })
    }

    /// The calls and decorators of some names that belong with this one, from the first place that has any.
    fn related(self, names: &[&str]) -> Vec<Self> {
        let searches = [Self::makers, Self::within, Self::chained, Self::siblings, Self::of_class];
        searches.iter().map(|search| search(self, names)).find(|it| !it.is_empty()).unwrap_or_default()
    }

    fn at(self, file: FileId, span: Span, arguments: List<Written>) -> Self {
        Self { file, span, arguments, call: None, subject: None, ..self }
    }

    /// What made the subject or the first argument, or decorates a variable that holds it.
    fn makers(self, names: &[&str]) -> Vec<Self> {
        let (analysis, mut found) = (self.analysis, Vec::new());
        let starts = [self.subject, self.call.and_then(|it| trail::argument(self.facts(), it, 0))];
        for step in starts.into_iter().flatten().flat_map(|it| trail::of(analysis, self.file, it)) {
            // A default import has whatever name its file chooses.
            let is_default = || {
                let origin = origins::of(analysis, step.file, step.expression);
                matches!(origin.root, Root::Import(_)) && origin.names.iter().all(|&it| it == DEFAULT_EXPORT)
            };
            let call = step
                .call
                .filter(|_| names.contains(&step.name) || names.contains(&DEFAULT_EXPORT) && is_default());
            found.extend(call.map(|it| self.at(step.file, it.span, it.arguments)));
            let Some(Symbol { file, id }) = step.symbol else { continue };
            let facts = analysis.view.facts(file);
            // A constructor's parameter may declare a field, and shares its token.
            let twins = facts.named(step.name).iter().filter(|&&it| facts[it].offset == facts[id].offset);
            let decorators =
                twins.flat_map(|&it| facts.decorators(it)).filter(|it| names.contains(&&facts[it.name]));
            found.extend(decorators.map(|it| self.at(file, it.span, it.arguments)));
        }
        found.dedup_by_key(|it| (it.file, it.span));
        found
    }

    fn calls_in(self, references: &'a [Reference], names: &[&str]) -> Vec<(&'a Reference, &'a CallSite)> {
        let facts = self.facts();
        let named = references.iter().filter(|it| names.contains(&&facts[it.name]));
        named.filter_map(|it| Some((it, facts.call(it.call?)?))).collect()
    }

    /// The annotations within a decorator.
    fn within(self, names: &[&str]) -> Vec<Self> {
        let facts = self.facts();
        let calls = facts.calls_in(self.span).iter().filter(|it| {
            let (Expr::Call { callee, .. } | Expr::New { class: callee, .. }) = facts[it.expression] else {
                return false;
            };
            self.call.is_none() && facts.last_name(callee).is_some_and(|it| names.contains(&&facts[it]))
        });
        calls.map(|it| self.at(self.file, it.span, it.arguments)).collect()
    }

    /// The later calls of its chain.
    fn chained(self, names: &[&str]) -> Vec<Self> {
        let later = self.facts().references_in(Span::new(self.span.end, u32::MAX));
        let calls = self.calls_in(&later[..later.len().min(MOST_NEARBY)], names).into_iter();
        calls
            .filter(|it| it.1.span.start == self.span.start)
            .map(|it| self.at(self.file, it.1.span, it.1.arguments))
            .collect()
    }

    /// The file's other calls on the same variable.
    fn siblings(self, names: &[&str]) -> Vec<Self> {
        let around = Span::new(
            self.span.start.saturating_sub(NEARBY_BYTES),
            self.span.end.saturating_add(NEARBY_BYTES),
        );
        let holder = |it: ExprId| trail::until(self.analysis, self.file, it, |_| true).first()?.symbol;
        let Some(own) = self.subject.and_then(holder) else { return Vec::new() };
        let calls = self.calls_in(self.facts().references_in(around), names).into_iter();
        let same = calls
            .filter(|it| trail::receiver_of(self.facts(), it.0.expression).and_then(holder) == Some(own));
        same.map(|it| self.at(self.file, it.1.span, it.1.arguments)).collect()
    }

    fn of_class(self, names: &[&str]) -> Vec<Self> {
        let facts = self.facts();
        let class = self.function.filter(|it| it.file == self.file).and_then(|it| facts.member_of(it.id));
        let decorators = class
            .into_iter()
            .flat_map(|it| facts.decorators(it))
            .filter(|it| names.contains(&&facts[it.name]));
        decorators.map(|it| self.at(self.file, it.span, it.arguments)).collect()
    }

    fn setting(self, name: &str) -> Option<Value<'a>> {
        let (view, facts, file) = (self.analysis.view, self.facts(), self.file);
        let function = view.enclosing(Site { file, offset: self.span.start })?;
        let mut calls = facts.calls_in(view.definition(function).span).iter().take(MOST_NEARBY);
        let pair = calls
            .find_map(|it| facts[it.arguments].windows(2).find(|it| facts.string(&it[0]) == Some(name)))?;
        Some(Value { file, written: &pair[1] })
    }
}

/// Bull takes a number of workers where a job's name may stand.
fn is_number(analysis: &Analysis<'_>, Value { file, written }: Value<'_>) -> bool {
    analysis.view.source(file).slice(written.span.range()).starts_with(|it: char| it.is_ascii_digit())
}

#[derive(Default)]
struct Models(RefCell<FxHashMap<Symbol, bool>>);

/// Whether a class inherits from one of Django's, and is no form, view or manager.
fn is_model(analysis: &Analysis<'_>, class: Symbol) -> bool {
    let is_djangos = |it: &Step<'_>| {
        it.symbol.is_none() && origins::of(analysis, it.file, it.expression).is_from(&["django"])
    };
    let is_other = |it: &Step<'_>| it.symbol.is_none() && NO_MODELS.iter().any(|end| it.name.ends_with(end));
    let find = || {
        let bases = trail::of_bases(analysis, class);
        bases.iter().any(is_djangos) && !bases.iter().any(is_other)
    };
    analysis.view.is_ours(class)
        && *analysis.memo(Models::default).0.borrow_mut().entry(class).or_insert_with(find)
}

/// An object is known by the variable that it was made for, and by its class. A library's is known by its name.
fn object(analysis: &Analysis<'_>, steps: &[Step<'_>]) -> Atom {
    let view = analysis.view;
    let own = || steps.iter().filter(|it| it.is_direct).filter_map(|it| it.symbol);
    let is_made = |&it: &Symbol| {
        let is_call = view.facts(it.file).initialiser(it.id).is_some_and(|it| it.shape == Shape::Call);
        is_call && view.definition(it).kind != Kind::Parameter
    };
    let made = steps
        .iter()
        .position(|it| it.call.is_some() && it.symbol.is_none_or(|it| view.definition(it).kind.is_class()));
    let home = steps[..made.unwrap_or(0)]
        .iter()
        .filter_map(|it| it.symbol)
        .rfind(is_made)
        .map(|it| analysis.canonical(it));
    let class = own().find(|&it| view.definition(it).kind == Kind::Class).map(|it| analysis.canonical(it));
    let is_variable = |it: &&Step<'_>| it.symbol.is_some_and(|it| view.definition(it).kind == Kind::Variable);
    let is_imported = |it: &Step<'_>| {
        it.name.starts_with(char::is_lowercase)
            && matches!(origins::of(analysis, it.file, it.expression).root, Root::Import(_))
    };
    match steps.iter().find(|it| !is_variable(it)) {
        _ if home.is_some() || class.is_some() => Atom::Object { home, class },
        Some(step) if step.symbol.is_none() && step.call.is_none() && is_imported(step) => {
            Atom::Text(step.name.to_owned())
        }
        _ => Atom::Unknown,
    }
}

/// The name that a bean is made with. A parameter stands for the method of its name, or for the only one of its type.
fn bean<'a>(analysis: &Analysis<'a>, value: Value<'a>, makers: &[&str]) -> Option<Atom> {
    let (view, steps) = (analysis.view, trail::of_value(analysis, value));
    let first = |file, call: &CallSite| {
        Some(texts::atom(analysis, Value { file, written: view.facts(file)[call.arguments].first()? }))
    };
    if let Some(step) = steps.iter().find(|it| it.call.is_some() && makers.contains(&it.name)) {
        return first(step.file, step.call?);
    }
    let mut method = steps.first()?.symbol?;
    let facts = view.facts(method.file);
    if facts[method.id].kind == Kind::Parameter {
        let qualifier = facts.decorators(method.id).find(|it| &facts[it.name] == "Qualifier");
        let name =
            qualifier.and_then(|it| facts.string(facts[it.arguments].first()?)).unwrap_or(view.name(method));
        let methods =
            facts.definitions().filter(|it| it.1.kind == Kind::Method).map(|(id, _)| Symbol { id, ..method });
        let alike =
            Vec::from_iter(methods.filter(|&it| view.declared_name(it) == view.declared_name(method)));
        method = *alike
            .iter()
            .find(|&&it| view.name(it) == name)
            .or(alike.first().filter(|_| alike.len() == 1))?;
    }
    let mut references =
        facts.references_in(facts[method.id].span).iter().filter(|it| makers.contains(&&facts[it.name]));
    first(method.file, references.find_map(|it| facts.call(it.call?))?)
}
