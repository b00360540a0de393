//! The routes of each family of languages, read when a question first needs them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use crowfly_facts::{FileFacts, Flags, Kind, Reference, Role, Shape};
use crowfly_frameworks::FRAMEWORKS;
use crowfly_frameworks::routes::{Action, Declaration, RouteStyle, Verb};
use crowfly_resolve::{FileId, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{self, Call};
use super::routers::Tracer;
use super::tree::Tree;
use super::{Route, blocks, calls, controllers, files, handlers, lists, procedures, views};
use crate::Analysis;

/// The tables by the first language of their frameworks.
#[derive(Default)]
struct Tables(RefCell<FxHashMap<&'static str, Arc<Table>>>);

/// The routes that this question has asked for, by the same.
#[derive(Default)]
struct Reads(RefCell<FxHashMap<&'static str, Arc<Read>>>);

struct Table {
    /// The styles that the workspace may use, each with the files to search, ascending.
    styles: Vec<(&'static RouteStyle, Vec<FileId>)>,
    family: &'static str,
}

struct Read {
    routes: Vec<Route>,
    /// The positions of the routes of each handler, function and class.
    by_symbol: FxHashMap<Symbol, Vec<usize>>,
}

pub(super) fn styles_of(
    analysis: &Analysis<'_>,
    file: FileId,
) -> impl Iterator<Item = &'static RouteStyle> + use<> {
    let language = analysis.view.snapshot.syntax(file).unwrap_or_default();
    FRAMEWORKS.iter().filter(move |it| it.languages.contains(&language)).flat_map(|it| it.routes)
}

pub(super) fn all(analysis: &Analysis<'_>) -> Vec<Route> {
    let families = FRAMEWORKS.iter().filter(|it| !it.routes.is_empty()).map(|it| it.languages[0]);
    let families = BTreeSet::from_iter(families).into_iter();
    let mut routes =
        Vec::from_iter(families.flat_map(|it| table(analysis, it).read(analysis).routes.clone()));
    routes.sort_by_key(|it| it.site);
    routes
}

/// The routes that lead to a function or a class. A method that a view's library base calls has all of its
/// class's. For most symbols it says none without reading any route.
pub fn of_handler(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Route> {
    of_handlers(analysis, std::iter::once(symbol))
}

/// The same for several, in the order of places.
pub(crate) fn of_handlers(analysis: &Analysis<'_>, symbols: impl Iterator<Item = Symbol>) -> Vec<Route> {
    let (mut routes, mut seen) = (Vec::new(), FxHashSet::default());
    for symbol in symbols {
        let language = analysis.view.snapshot.syntax(symbol.file).unwrap_or_default();
        let framework =
            FRAMEWORKS.iter().find(|it| !it.routes.is_empty() && it.languages.contains(&language));
        let Some(family) = framework.map(|it| it.languages[0]) else { continue };
        let table = table(analysis, family);
        if analysis.memo(Reads::default).0.borrow().contains_key(family)
            || table.may_lead_to(analysis, symbol)
        {
            let read = table.read(analysis);
            let positions = read.of(analysis, symbol).into_iter().filter(|&it| seen.insert((family, it)));
            routes.extend(positions.map(|it| (it, read.routes[it].clone())));
        }
    }
    routes.sort_by_key(|(position, it)| (it.site, *position));
    routes.into_iter().map(|it| it.1).collect()
}

fn table(analysis: &Analysis<'_>, family: &'static str) -> Arc<Table> {
    let tables = analysis.memo(Tables::default);
    let mut tables = tables.0.borrow_mut();
    Arc::clone(
        tables.entry(family).or_insert_with(|| analysis.view.remembered(family, |it| Table::new(it, family))),
    )
}

impl Table {
    fn new(analysis: &Analysis<'_>, family: &'static str) -> Self {
        let (snapshot, mut styles) = (analysis.view.snapshot, Vec::new());
        for framework in FRAMEWORKS.iter().filter(|it| it.languages.first() == Some(&family)) {
            let is_own =
                |&it: &FileId| snapshot.syntax(it).is_some_and(|it| framework.languages.contains(&it));
            let with_any = |words: &[&str]| {
                Vec::from_iter(analysis.view.files_with_any(words).into_iter().filter(is_own))
            };
            let is_used =
                |it: &&RouteStyle| it.signs.is_empty() || is_shown(analysis, it.signs, &with_any(it.signs));
            for style in framework.routes.iter().filter(is_used) {
                let files = match style.declaration {
                    Declaration::Files(rules) => {
                        let all = Vec::from_iter(snapshot.files().filter(is_own));
                        let mut files =
                            Vec::from_iter(files::find(analysis, rules, &all).iter().map(|it| it.file));
                        files.dedup();
                        files
                    }
                    _ => with_any(style.markers),
                };
                styles.extend((!files.is_empty()).then_some((style, files)));
            }
        }
        Self { styles, family }
    }

    fn read(&self, analysis: &Analysis<'_>) -> Arc<Read> {
        let read = || analysis.view.remembered(self.family, |it| self.read_afresh(it));
        Arc::clone(analysis.memo(Reads::default).0.borrow_mut().entry(self.family).or_insert_with(read))
    }

    fn read_afresh(&self, analysis: &Analysis<'_>) -> Read {
        let (view, mut tree, mut routes, mut taken) =
            (analysis.view, Tree::default(), Vec::new(), FxHashMap::default());
        for &(style, ref files) in &self.styles {
            // Loading facts is most of the work, and the only part that can be shared among threads.
            files.par_iter().for_each(|&file| _ = view.facts(file));
            match &style.declaration {
                Declaration::Routers(rules) => {
                    calls::Reader::new(Tracer::new(analysis, style, rules, &mut tree), &mut taken)
                        .read(files);
                }
                Declaration::Lists(rules) => lists::read(analysis, style, rules, &mut tree, files),
                Declaration::Blocks(rules) => blocks::read(analysis, style, rules, &mut tree, files),
                Declaration::Controllers(rules) => {
                    routes.extend(controllers::Reader { analysis, style, rules }.routes(files))
                }
                Declaration::Files(rules) => {
                    routes.extend(files::routes(analysis, style, &files::find(analysis, rules, files)))
                }
                Declaration::Listed(list) => {
                    routes.extend(super::listed::routes(analysis, style, *list, files))
                }
                Declaration::Grouped(read) => super::grouped::read(analysis, style, *read, &mut tree, files),
                Declaration::Gateway => routes.extend(super::gateway::routes(analysis, style)),
                Declaration::Procedures(rules) => {
                    routes.extend(procedures::routes(analysis, style, rules, files))
                }
            }
        }
        routes.extend(tree.routes(analysis));
        Read::new(analysis, routes)
    }

    /// Whether a file that declares routes spells a name by which the symbol may be a handler.
    fn may_lead_to(&self, analysis: &Analysis<'_>, symbol: Symbol) -> bool {
        let (view, facts) = (analysis.view, analysis.view.facts(symbol.file));
        let definition = &facts[symbol.id];
        let holds_call = facts.initialiser(symbol.id).is_some_and(|it| it.shape != Shape::Other);
        if self.styles.is_empty()
            || !(view.is_callable(symbol) || definition.kind == Kind::Class || holds_call)
        {
            return false;
        }
        // A function without a name is reached by the variable around it, if not in place.
        let is_named = facts.is_symbol(symbol.id);
        let named = if is_named { Some(symbol) } else { view.enclosing(view.site_of(symbol)) };
        let mut words = named.map(|it| analysis.spellings(it)).unwrap_or_default();
        if let Some(class) = facts.member_of(symbol.id).filter(|_| self.may_be_called_by_class(facts, symbol))
        {
            let class = Symbol { id: class, ..symbol };
            words.extend(
                analysis.subtypes(class).into_iter().chain([class]).map(|it| view.name(it).to_owned()),
            );
        }
        let mut spelling =
            Vec::from_iter(words.iter().flat_map(|it| view.snapshot.files_that_may_contain(it)));
        spelling.push(symbol.file);
        spelling.sort_unstable();
        spelling.dedup();
        self.styles.iter().any(|(style, files)| {
            let mut near = spelling.iter().filter(|it| files.binary_search(it).is_ok());
            near.any(|&file| may_declare(analysis, style, file, &words, !is_named && file == symbol.file))
        })
    }

    fn may_be_called_by_class(&self, facts: &FileFacts, method: Symbol) -> bool {
        let (name, is_decorated) =
            (&facts[facts[method.id].name], facts[method.id].flags.contains(Flags::DECORATED));
        self.styles.iter().any(|(style, _)| match (&style.declaration, style.views) {
            (_, Some(views)) => is_decorated || views::may_handle(views, name),
            (Declaration::Routers(rules), _) => rules.serving_method == name,
            (Declaration::Grouped(_), _) => true,
            _ => false,
        })
    }
}

/// Whether one of the files really has a sign. A filter of words lets a few others through.
fn is_shown(analysis: &Analysis<'_>, signs: &[&str], files: &[FileId]) -> bool {
    files.iter().any(|&file| signs.iter().any(|it| analysis.view.source(file).text.contains(it)))
}

/// Whether a file may make a route of one of some names, or of a function that it has in place.
fn may_declare(
    analysis: &Analysis<'_>,
    style: &RouteStyle,
    file: FileId,
    words: &[String],
    is_inline: bool,
) -> bool {
    let facts = analysis.view.facts(file);
    let is_verb = |verbs: &[Verb], name: &str| verbs.iter().any(|it| it.is_called(name));
    let defined = || words.iter().flat_map(|it| facts.named(it));
    let is_decorated = |verbs| {
        defined()
            .flat_map(|&it| facts.decorators(it))
            .any(|it| is_verb(verbs, code::name_of(facts, it.expression)) || is_verb(verbs, &facts[it.name]))
    };
    let verbs = match &style.declaration {
        Declaration::Files(_)
        | Declaration::Procedures(_)
        | Declaration::Gateway
        | Declaration::Grouped(_)
        | Declaration::Listed(_) => return true,
        Declaration::Controllers(rules) => {
            let is_class = defined().any(|&it| facts[it].kind.is_class());
            return is_decorated(rules.verbs)
                || is_class
                || rules.conventional.is_some() && defined().next().is_some();
        }
        Declaration::Blocks(_) => return is_inline,
        Declaration::Routers(rules) => rules.verbs,
        Declaration::Lists(rules) => rules.verbs,
    };
    let adds_route = |name| {
        verbs.iter().any(|it| matches!(it.action, Action::Route | Action::Register) && it.is_called(name))
    };
    let is_spelled = |it: &Reference| words.iter().any(|word| *word == facts[it.name]);
    let mut calls = Call::all(analysis, file).filter(|it| adds_route(it.name())).peekable();
    let is_passed_on = || facts.references.iter().any(|it| it.role == Role::Read && is_spelled(it));
    is_decorated(verbs)
        || calls.peek().is_some() && (is_inline || is_passed_on())
        || calls.any(|call| {
            facts[call.spelled.arguments].iter().flat_map(|it| facts.references_in(it.span)).any(is_spelled)
        })
}

impl Read {
    fn new(analysis: &Analysis<'_>, mut routes: Vec<Route>) -> Self {
        routes.sort_by_key(|it| it.site);
        let mut seen = FxHashSet::default();
        routes.retain(|it| seen.insert((it.site, it.function, it.class, it.to_string(), it.name.clone())));
        let mut by_symbol: FxHashMap<Symbol, Vec<usize>> = FxHashMap::default();
        for (position, route) in routes.iter().enumerate() {
            let view_class = route.class.filter(|_| route.style.views.is_some());
            // A variable that holds a function stands for it.
            let body = route.function.map(|it| analysis.view.held_function(it));
            for symbol in [route.handler, route.function, body, view_class].into_iter().flatten() {
                by_symbol.entry(symbol).or_default().push(position);
            }
        }
        Self { routes, by_symbol }
    }

    fn of(&self, analysis: &Analysis<'_>, symbol: Symbol) -> Vec<usize> {
        let view = analysis.view;
        let mut positions = self.by_symbol.get(&symbol).cloned().unwrap_or_default();
        let (owner, name) = (view.facts(symbol.file).member_of(symbol.id), view.name(symbol));
        let is_hook = |it: &RouteStyle| it.views.is_some_and(|it| views::is_hook(it, name));
        if let Some(id) = owner.filter(|_| positions.is_empty() && view.is_callable(symbol))
            && styles_of(analysis, symbol.file).any(is_hook)
        {
            let class = Symbol { id, ..symbol };
            let classes = analysis.subtypes(class).into_iter().chain([class]);
            let routed = classes.filter_map(|class| Some((class, self.by_symbol.get(&class)?)));
            let using = routed.filter(|it| handlers::own_member(analysis, it.0, name).is_some());
            positions.extend(using.flat_map(|it| it.1).filter(|&&it| is_hook(self.routes[it].style)));
        }
        positions
    }
}
