//! Classes whose decorated methods are routes, and interfaces whose decorated methods are requests.

use crowfly_facts::{Decorator, Flags, Kind};
use crowfly_frameworks::routes::{Controllers, Declaration, Precedence, RouteStyle, Verb};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashSet;

use super::arguments::Arguments;
use super::code::{self, Owner};
use super::conventional::Patterns;
use super::globals::Applications;
use super::handlers::{Handler, lineage};
use super::pattern::Piece;
use super::tree::{Entry, Place, under};
use super::{Route, settings, tables};
use crate::constants::HOLE;
use crate::{Analysis, Site};

#[derive(Clone, Copy)]
pub(super) struct Reader<'i, 'a> {
    pub(super) analysis: &'i Analysis<'a>,
    pub(super) style: &'static RouteStyle,
    pub(super) rules: &'static Controllers,
}

/// One of the framework's decorators.
pub(super) struct Use<'i, 'a> {
    pub(super) verb: &'static Verb,
    pub(super) name: &'a str,
    pub(super) site: Site,
    pub(super) arguments: Arguments<'i, 'a>,
}

/// A method of a class, with the declaration that has its decorators.
#[derive(Clone, Copy)]
pub(super) struct Method {
    pub(super) class: Symbol,
    pub(super) function: Symbol,
    pub(super) declared: Symbol,
}

/// The requests that a file's interfaces declare, as Feign's do. Each has its method as the handler.
pub fn declared_requests(analysis: &Analysis<'_>, file: FileId) -> Vec<Route> {
    let mut routes = Vec::new();
    for style in tables::styles_of(analysis, file) {
        let Declaration::Controllers(rules) = &style.declaration else { continue };
        let (reader, facts) = (Reader { analysis, style, rules }, analysis.view.facts(file));
        if !rules.clients.is_empty() && facts.decorated().next().is_some() {
            let interfaces = facts.definitions().filter(|(_, it)| it.kind == Kind::Interface);
            routes.extend(interfaces.flat_map(|(id, _)| reader.requests(Symbol { file, id })));
        }
    }
    routes
}

impl<'i, 'a> Reader<'i, 'a> {
    pub(super) fn routes(self, files: &[FileId]) -> Vec<Route> {
        let (applications, patterns) = (Applications::read(self), Patterns::read(self));
        let mut routes = Vec::new();
        for class in self.classes(files) {
            let lineage = lineage(self.analysis, class);
            let groups = lineage.iter().map(|&it| self.uses(it, self.rules.groups)).find(|it| !it.is_empty());
            let groups = groups.unwrap_or_default();
            let outermost = Place {
                prefix: Vec::from_iter(settings::deployment_prefix(self, class.file)),
                application: (self.style.precedence == Precedence::First)
                    .then(|| self.analysis.view.site_of(class)),
                ..Place::default()
            };
            let prefixes = Vec::from_iter(groups.iter().flat_map(|it| self.paths(it)));
            for method in self.methods(&lineage) {
                for entry in self.entries(method, &patterns) {
                    let (entry, prefixes) = self.rooted(entry, &prefixes);
                    for (entry, place) in
                        patterns.apply(method, &lineage, entry, under(vec![outermost.clone()], prefixes))
                    {
                        let places = applications.apply(method, &groups, &entry, place);
                        routes.extend(places.iter().map(|it| entry.at(self.analysis, it)));
                    }
                }
            }
        }
        routes
    }

    /// The classes that serve routes: those that declare some, and those that inherit from them.
    fn classes(self, files: &[FileId]) -> Vec<Symbol> {
        let (analysis, mut found) = (self.analysis, Vec::new());
        for &file in files {
            let classes = analysis.view.facts(file).definitions().filter(|(_, it)| it.kind.is_class());
            for class in classes.map(|(id, _)| Symbol { file, id }) {
                let declares =
                    analysis.view.declared_in(class).any(|it| !self.uses(it, self.rules.verbs).is_empty());
                if declares || Patterns::may_serve(self, class) {
                    let subtypes = analysis.subtypes(class).into_iter().filter(|&it| self.is_server(it));
                    let is_base = !self.rules.servers.is_empty()
                        && !self.is_server(class)
                        && subtypes.clone().next().is_some();
                    found.extend(subtypes.chain((!is_base).then_some(class)));
                }
            }
        }
        let mut seen = FxHashSet::default();
        found.retain(|&it| {
            let definition = analysis.view.definition(it);
            let is_concrete =
                definition.kind != Kind::Interface && !definition.flags.contains(Flags::ABSTRACT);
            is_concrete && analysis.view.is_ours(it) && seen.insert(it)
        });
        found
    }

    fn is_server(self, class: Symbol) -> bool {
        let facts = self.analysis.view.facts(class.file);
        self.rules.servers.is_empty()
            || facts.decorators(class.id).any(|it| self.rules.servers.contains(&&facts[it.name]))
    }

    /// The methods that the first of some classes has or inherits from the others.
    fn methods(self, lineage: &[Symbol]) -> Vec<Method> {
        let (view, mut all) = (self.analysis.view, Vec::<Method>::new());
        for &owner in lineage {
            let nearer = all.len();
            for member in self
                .analysis
                .view
                .declared_in(owner)
                .filter(|&it| view.is_callable(it) && view.facts(it.file).is_symbol(it.id))
            {
                let overrides = |it: &&mut Method| {
                    view.name(it.function) == view.name(member)
                        && self.analysis.overridden(it.function).contains(&member)
                };
                match all[..nearer].iter_mut().find(overrides) {
                    Some(method) if self.uses(method.declared, self.rules.verbs).is_empty() => {
                        method.declared = member
                    }
                    Some(_) => {}
                    None => all.push(Method { class: lineage[0], function: member, declared: member }),
                }
            }
        }
        all
    }

    /// An entry without a path has only the prefix of its class.
    fn entries(self, method: Method, patterns: &Patterns<'_, '_>) -> Vec<Entry> {
        let handler = Handler { class: Some(method.class), ..Handler::of(self.analysis, method.function) };
        let mut all = Vec::new();
        for found in self.uses(method.declared, self.rules.verbs) {
            let entry = Entry {
                methods: found.arguments.methods(found.verb, found.name),
                ..Entry::new(self.style, found.site, handler)
            };
            match self.paths(&found) {
                paths if paths.is_empty() => all.push(entry),
                paths => all.extend(paths.into_iter().map(|it| Entry { path: vec![it], ..entry.clone() })),
            }
        }
        if all.is_empty() && patterns.is_action(method) {
            return vec![Entry::new(self.style, self.analysis.view.site_of(method.function), handler)];
        }
        // In `[HttpGet] [Route("x")]` one gives the method and the other the path.
        let (lends, borrows) =
            (|it: &Entry| it.path.is_empty(), |it: &Entry| it.methods.is_empty() && !it.path.is_empty());
        if all.iter().any(borrows) {
            let lent = Vec::from_iter(all.iter().filter(|it| lends(it)).flat_map(|it| it.methods.clone()));
            all.retain(|it| !lends(it));
            all.iter_mut().filter(|it| borrows(it)).for_each(|it| it.methods.clone_from(&lent));
        }
        all
    }

    /// An absolute path does without the prefixes of its class.
    fn rooted(self, mut entry: Entry, prefixes: &[Piece]) -> (Entry, &[Piece]) {
        let Some(path) = entry.path.first_mut() else { return (entry, prefixes) };
        match self.rules.absolute.iter().find_map(|it| path.text.strip_prefix(it)) {
            Some(rest) => {
                path.text = format!("/{rest}");
                (entry, &[])
            }
            None => (entry, prefixes),
        }
    }

    fn requests(self, interface: Symbol) -> Vec<Route> {
        let client =
            self.decorators(interface).find_map(|it| self.used(interface.file, it, self.rules.clients));
        let is_exchange =
            |it: &Use<'_, '_>| self.rules.client_ending.is_some_and(|ending| it.name.ends_with(ending));
        if client.is_none()
            && !self
                .analysis
                .view
                .declared_in(interface)
                .any(|it| self.uses(it, self.rules.verbs).iter().any(is_exchange))
        {
            return Vec::new();
        }
        let (lineage, patterns) = (lineage(self.analysis, interface), Patterns::none(self));
        let groups = lineage.iter().flat_map(|&it| self.uses(it, self.rules.groups)).take(1);
        let places = client
            .into_iter()
            .chain(groups)
            .fold(vec![Place::default()], |places, it| under(places, &self.paths(&it)));
        let entries = self.methods(&lineage).into_iter().flat_map(|it| self.entries(it, &patterns));
        entries
            .flat_map(|entry| Vec::from_iter(places.iter().map(|it| entry.at(self.analysis, it))))
            .collect()
    }

    fn paths(self, found: &Use<'_, '_>) -> Vec<Piece> {
        let paths = found.arguments.paths(found.verb, self.style.syntax).into_iter();
        paths.map(|it| Piece { text: without_placeholders(&it.text), ..it }).collect()
    }

    /// The framework's decorators on a definition that are one of some verbs.
    pub(super) fn uses(self, symbol: Symbol, verbs: &'static [Verb]) -> Vec<Use<'i, 'a>> {
        self.decorators(symbol).filter_map(|it| self.used(symbol.file, it, verbs)).collect()
    }

    /// The arguments of a definition's decorator of this name.
    pub(super) fn arguments_of(self, symbol: Symbol, name: &str) -> Option<Arguments<'i, 'a>> {
        let facts = self.analysis.view.facts(symbol.file);
        let decorator = self.decorators(symbol).find(|it| &facts[it.name] == name)?;
        Some(Arguments::new(self.analysis, symbol.file, decorator.arguments))
    }

    fn decorators(self, symbol: Symbol) -> impl Iterator<Item = &'a Decorator> {
        self.analysis.view.facts(symbol.file).decorators(symbol.id)
    }

    fn used(self, file: FileId, decorator: &Decorator, verbs: &'static [Verb]) -> Option<Use<'i, 'a>> {
        let facts = self.analysis.view.facts(file);
        let spelled = Some(code::name_of(facts, decorator.expression)).filter(|it| !it.is_empty());
        let name = spelled.unwrap_or(&facts[decorator.name]).trim_end_matches("Attribute");
        let verb = verbs.iter().find(|it| it.is_called(name))?;
        let offset = facts.reference_of(decorator).map_or(decorator.span.start, |it| it.offset);
        let arguments = Arguments::new(self.analysis, file, decorator.arguments);
        (code::owner(self.analysis, self.style, file, decorator.expression) == Owner::Framework)
            .then_some(Use { verb, name, site: Site { file, offset }, arguments })
    }
}

/// Spring's `${key:default}` is its default, or else a hole. A client's path may start with a host.
fn without_placeholders(path: &str) -> String {
    let mut rest = match path.split_once("://").filter(|it| !it.0.contains(['/', '{'])) {
        Some((_, host)) => host.find('/').map_or("", |at| &host[at..]),
        None => path,
    };
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once("${")
        && let Some((inner, after)) = after.split_once('}')
    {
        text.push_str(before);
        match inner.split_once(':').filter(|it| !it.1.contains("${")) {
            Some((_, default)) => text.push_str(default),
            None => text.push(HOLE),
        }
        rest = after.trim_start_matches('}');
    }
    text + rest
}
