//! The entries of a class that handles requests: one for each of its methods.

use crowfly_facts::{Role, Shape, Span};
use crowfly_frameworks::routes::{Actions, METHODS, Syntax, Views, method_named};
use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

use super::arguments::{self, Arguments};
use super::code::{self, Call};
use super::handlers::{Handler, lineage, own_member};
use super::pattern::Piece;
use super::tree::Entry;
use crate::Analysis;
use crate::constants::Value;

/// A class, with what it inherits from libraries.
pub(super) struct View<'i, 'a> {
    analysis: &'i Analysis<'a>,
    views: &'static Views,
    class: Symbol,
    lineage: Vec<Symbol>,
    /// The methods of its library bases.
    inherited: Vec<&'static str>,
    has_unknown_base: bool,
}

/// Some methods of a class under one path.
struct Mapping {
    is_item: bool,
    path: String,
    name: String,
    methods: Vec<(&'static str, String)>,
}

/// An entry as it is, or if a class handles it, one for each method. `adapter` may map those to other names.
pub(super) fn expanded<'a>(analysis: &Analysis<'a>, entry: Entry, adapter: Option<Call<'a>>) -> Vec<Entry> {
    let Some(view) = View::of(analysis, &entry) else { return vec![entry] };
    let given = adapter.and_then(|it| it.arguments(analysis).positional().first().copied());
    let mapping = match given.map(|it| arguments::resolved(analysis, it)) {
        Some(Value { file, written }) if let Shape::Object(entries) = written.shape => {
            let facts = analysis.view.facts(file);
            let pair = |it| Some((method_named(facts.key(it)?)?, facts.string(it)?.to_owned()));
            facts[entries].iter().filter_map(pair).collect()
        }
        _ => Vec::from_iter(METHODS.into_iter().map(|it| (it, it.to_ascii_lowercase()))),
    };
    let entries = view.entries(&entry, &mapping);
    let is_own = |it: &Entry| it.handler.function != Some(view.class);
    let is_known = entries.iter().any(is_own) || !entries.is_empty() && !view.has_unknown_base;
    if is_known { entries } else { vec![Entry { methods: Vec::new(), ..entry }] }
}

impl<'i, 'a> View<'i, 'a> {
    pub(super) fn of(analysis: &'i Analysis<'a>, entry: &Entry) -> Option<Self> {
        let (views, class) = (entry.style.views?, entry.handler.class?);
        let (lineage, mut inherited, mut has_unknown_base) = (lineage(analysis, class), Vec::new(), false);
        for &Symbol { file, id } in &lineage {
            let facts = analysis.view.facts(file);
            for &base in
                facts[facts[id].bases].iter().filter(|&&it| code::symbol(analysis, file, it).is_none())
            {
                let name = code::name_of(facts, base);
                // A base that a framework's rule adds is spelled nowhere.
                let mut tokens = facts
                    .references_in(Span::new(facts[id].offset, facts[id].span.end))
                    .iter()
                    .take_while(|it| it.role != Role::Write);
                if !tokens.any(|it| Some(it.name) == facts.last_name(base)) {
                    continue;
                }
                match views.bases.iter().find(|it| it.0.contains(&name)) {
                    Some((_, methods)) => inherited.extend(*methods),
                    None => {
                        has_unknown_base |=
                            !name.ends_with("Mixin") && !["object", "Generic", "ABC"].contains(&name)
                    }
                }
            }
        }
        Some(Self { analysis, views, class, lineage, inherited, has_unknown_base })
    }

    /// The methods that a library base has share one entry, whose handler is the class.
    fn entries(&self, entry: &Entry, mapping: &[(&'static str, String)]) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        for (method, name) in mapping {
            let may_inherit = self.has_unknown_base && !["HEAD", "OPTIONS"].contains(method);
            let function = match own_member(self.analysis, self.class, name) {
                Some(own) => own,
                None if may_inherit || self.inherited.contains(&name.as_str()) => self.class,
                None => continue,
            };
            let handler = Handler { class: Some(self.class), ..Handler::of(self.analysis, function) };
            match entries.iter_mut().find(|it| it.handler == handler) {
                Some(same) => same.methods.push(method),
                None => entries.push(Entry { methods: vec![method], handler, ..entry.clone() }),
            }
        }
        entries
    }

    /// The entries that a router makes for the class. `entry` has their prefix, and the start of their names.
    pub(super) fn registered(&self, entry: &Entry, router: Option<Call<'a>>) -> Vec<Entry> {
        let Some(actions) = &self.views.actions else { return Vec::new() };
        let setting = router.and_then(|it| it.arguments(self.analysis).value(actions.trailing_slash));
        let slash = if setting.is_some_and(|it| arguments::is_false(self.analysis, it)) { "" } else { "/" };
        let (prefix, item) = (entry.path.first().map_or("", |it| &it.text), self.item(actions));
        let base = entry.name.clone().or_else(|| self.model(actions));
        let mut entries = Vec::new();
        for (position, mapping) in self.mappings(actions).into_iter().enumerate() {
            let parts = [prefix, if mapping.is_item { &item } else { "" }, &mapping.path];
            let path = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("/");
            let end = if path.is_empty() { "" } else { slash };
            let own = Entry {
                path: vec![Piece::new(format!("{path}{end}$"), Syntax::Regex)],
                name: base.as_ref().map(|it| format!("{it}-{}", mapping.name)),
                position: position as u32,
                ..entry.clone()
            };
            entries.extend(self.entries(&own, &mapping.methods));
        }
        entries
    }

    /// In the order in which the router tries them.
    fn mappings(&self, actions: &Actions) -> Vec<Mapping> {
        let standard = |is_item, (methods, name): (&[(&'static str, &str)], &str)| Mapping {
            is_item,
            path: String::new(),
            name: name.to_owned(),
            methods: methods.iter().map(|&(method, name)| (method, name.to_owned())).collect(),
        };
        let mut all = vec![standard(false, actions.collection), standard(true, actions.item)];
        let mut seen = FxHashSet::default();
        let own = self.lineage.iter().flat_map(|&it| self.analysis.view.declared_in(it));
        let mut own = Vec::from_iter(own.filter(|&it| seen.insert(self.analysis.view.name(it))));
        own.sort_by_key(|&it| self.analysis.view.name(it));
        all.extend(own.iter().filter_map(|&it| self.extra(actions, it, &own)));
        all.sort_by_key(|it| it.is_item);
        all
    }

    fn extra(&self, actions: &Actions, method: Symbol, all: &[Symbol]) -> Option<Mapping> {
        let (view, verb) = (self.analysis.view, &actions.extra);
        let (facts, name) = (view.facts(method.file), view.name(method));
        let decorator =
            facts.decorators(method.id).find(|it| verb.is_called(code::name_of(facts, it.expression)))?;
        let arguments = Arguments::new(self.analysis, method.file, decorator.arguments);
        let mut methods =
            Vec::from_iter(arguments.methods(verb, "").into_iter().map(|it| (it, name.to_owned())));
        // `@renew.mapping.delete` gives the same path another method.
        for &other in all.iter().filter(|it| it.file == method.file) {
            let further = facts.decorators(other.id).filter_map(|it| {
                let mapping = code::receiver_of(facts, it.expression)?;
                let owner = code::name_of(facts, code::receiver_of(facts, mapping)?);
                method_named(&facts[it.name]).filter(|_| owner == name)
            });
            methods.extend(further.map(|it| (it, view.name(other).to_owned())));
        }
        Some(Mapping {
            is_item: arguments.value(verb.target).is_some_and(|it| !arguments::is_false(self.analysis, it)),
            path: arguments.paths(verb, Syntax::Regex).pop().map_or(name.to_owned(), |it| it.text),
            name: arguments.text(verb.name).unwrap_or_else(|| name.replace('_', "-")),
            methods,
        })
    }

    /// The segment that stands for one item.
    fn item(&self, actions: &Actions) -> String {
        let text = |name: &str| Some(arguments::text(self.analysis, self.attribute(name)?));
        let name = actions.parameter.0.iter().find_map(|it| text(it));
        let (name, expression) = (name.as_deref().unwrap_or(actions.parameter.1), text(actions.expression.0));
        format!("(?P<{name}>{})", expression.as_deref().unwrap_or(actions.expression.1))
    }

    fn model(&self, actions: &Actions) -> Option<String> {
        let Value { file, written } = self.attribute(actions.rows)?;
        let mut named = self.analysis.view.facts(file).references_in(written.span).iter();
        let facts = self.analysis.view.facts(file);
        let model = named.find(|it| facts[it.name].starts_with(char::is_uppercase))?;
        Some(code::name_of(facts, model.expression).to_lowercase())
    }

    fn attribute(&self, name: &str) -> Option<Value<'a>> {
        let Symbol { file, id } = own_member(self.analysis, self.class, name)?;
        Some(Value { file, written: self.analysis.view.facts(file).initialiser(id)? })
    }
}

/// Whether a method of this name may be one that a view's route leads to.
pub(super) fn may_handle(views: &Views, name: &str) -> bool {
    let mut actions = views.actions.iter().flat_map(|it| it.collection.0.iter().chain(it.item.0));
    method_named(name).is_some() || actions.any(|it| it.1 == name) || is_hook(views, name)
}

pub(super) fn is_hook(views: &Views, name: &str) -> bool {
    views.hooks.iter().any(|it| name.starts_with(it))
}
