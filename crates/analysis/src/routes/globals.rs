//! What NestJS puts before the paths of a controller: a global prefix, a version and the path of its module.

use crowfly_facts::Shape;
use crowfly_frameworks::routes::{Globals, Joint, Names, Slot, Verb};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::Route;
use super::arguments::{self, Arguments};
use super::code::{self, Call};
use super::controllers::{Method, Reader, Use};
use super::matching::Wanted;
use super::pattern::{Pattern, Piece};
use super::tree::{Entry, Place};
use crate::constants::{self, HOLE, Value};

const DEEPEST_MODULE: usize = 8;

/// The applications of the workspace.
pub(super) struct Applications<'i, 'a> {
    reader: Reader<'i, 'a>,
    all: Vec<Application>,
    /// The prefixes that modules give their controllers.
    of_modules: FxHashMap<Symbol, String>,
}

struct Application {
    /// Where it is made.
    file: FileId,
    prefix: Option<String>,
    /// The paths that do without the prefix.
    exempt: Vec<Route>,
    /// The text before a version, if versions are in the path.
    version_prefix: Option<String>,
    default_versions: Vec<Option<String>>,
}

impl<'i, 'a> Applications<'i, 'a> {
    pub(super) fn read(reader: Reader<'i, 'a>) -> Self {
        let mut applications = Self { reader, all: Vec::new(), of_modules: FxHashMap::default() };
        let Some(rules) = &reader.rules.globals else { return applications };
        let (prefixes, versionings) =
            (applications.calls(&rules.prefix), applications.calls(&rules.versioning));
        let is_making = |it: &Call<'a>| {
            it.name() == "create"
                && it.receiver().is_some_and(|receiver| code::name_of(it.facts, receiver) == rules.factory)
        };
        let mut files =
            Vec::from_iter(applications.calls_near(rules.factory).filter(is_making).map(|it| it.file));
        // A script that only seeds a database makes an application too.
        let serves = |&file: &FileId| {
            reader.analysis.view.facts(file).has_name(rules.listen)
                || prefixes.iter().chain(&versionings).any(|it| it.file == file)
        };
        if files.iter().any(serves) {
            files.retain(serves);
        }
        if files.is_empty() {
            files.extend(prefixes.iter().chain(&versionings).map(|it| it.file).take(1));
        }
        files.dedup();
        for &file in &files {
            let is_its = |call: &&Call<'a>| match files.contains(&call.file) {
                true => call.file == file,
                false => code::nearest(reader.analysis, call.file, &files, |&it| it).contains(&&file),
            };
            let (prefix, versioning) = (prefixes.iter().find(is_its), versionings.iter().find(is_its));
            let application = applications.application(rules, file, prefix.copied(), versioning.copied());
            applications.all.push(application);
        }
        let is_routing = |it: &Call<'a>| {
            it.receiver().is_some_and(|receiver| code::name_of(it.facts, receiver) == rules.module_router)
        };
        for call in Vec::from_iter(applications.calls_near(rules.module_router).filter(is_routing)) {
            let items = call.arguments(reader.analysis).items(Slot::FIRST);
            items.into_iter().for_each(|it| applications.read_module(rules, it, "", DEEPEST_MODULE));
        }
        applications
    }

    /// The calls of the product's files that may have a word.
    fn calls_near(&self, word: &str) -> impl Iterator<Item = Call<'a>> + use<'i, 'a> {
        let analysis = self.reader.analysis;
        let files = analysis.view.snapshot.files_that_may_contain(word).into_iter();
        files.filter(move |&it| !analysis.view.is_test_file(it)).flat_map(move |it| Call::all(analysis, it))
    }

    fn calls(&self, verb: &Verb) -> Vec<Call<'a>> {
        let Names::Listed(&[name]) = verb.names else { return Vec::new() };
        self.calls_near(name).filter(|it| it.name() == name).collect()
    }

    fn application(
        &self,
        rules: &Globals,
        file: FileId,
        prefix: Option<Call<'a>>,
        versioning: Option<Call<'a>>,
    ) -> Application {
        let analysis = self.reader.analysis;
        let is_in_path = |it: &Arguments<'_, 'a>| {
            it.value(rules.in_path.0)
                .is_none_or(|kind| arguments::last_word(analysis, kind) == rules.in_path.1)
        };
        let versioning = versioning.map(|it| it.arguments(analysis)).filter(is_in_path);
        let version_prefix = |it: Arguments<'_, 'a>| match it.value(rules.versioning.path) {
            Some(given) if arguments::is_false(analysis, given) => String::new(),
            Some(given) => arguments::text(analysis, given),
            None => rules.version_prefix.to_owned(),
        };
        let exempt = prefix.into_iter().flat_map(|call| {
            call.arguments(analysis)
                .items(rules.prefix.target)
                .into_iter()
                .filter_map(move |it| self.exemption(call, it))
        });
        Application {
            file,
            prefix: prefix.and_then(|it| {
                Some(arguments::text(analysis, it.arguments(analysis).value(rules.prefix.path)?))
            }),
            exempt: exempt.collect(),
            version_prefix: versioning.map(version_prefix),
            default_versions: versioning
                .map_or_else(Vec::new, |it| self.versions(rules, it.items(rules.versioning.target))),
        }
    }

    /// A path, or `{ path, method }`.
    fn exemption(&self, call: Call<'a>, value: Value<'a>) -> Option<Route> {
        let Reader { analysis, style, .. } = self.reader;
        let path = arguments::text(analysis, arguments::entry(analysis, value, "path").unwrap_or(value));
        let method =
            arguments::entry(analysis, value, "method").and_then(|it| arguments::method(analysis, it));
        let entry = Entry {
            methods: Vec::from_iter(method),
            path: vec![Piece::new(&path, style.syntax)],
            ..Entry::new(style, call.site(), Default::default())
        };
        (!path.contains(HOLE)).then(|| entry.at(analysis, &Place::default()))
    }

    /// None stands for the neutral version.
    fn versions(&self, rules: &Globals, values: Vec<Value<'a>>) -> Vec<Option<String>> {
        let analysis = self.reader.analysis;
        let version =
            |it| (arguments::last_word(analysis, it) != rules.neutral).then(|| arguments::text(analysis, it));
        values.into_iter().map(version).collect()
    }

    /// A module, or `{ path, module, children }`.
    fn read_module(&mut self, rules: &Globals, item: Value<'a>, outer: &str, depth: usize) {
        let (analysis, [path, module, children, controllers]) = (self.reader.analysis, rules.module_keys);
        let entry = |key| arguments::entry(analysis, item, key);
        let prefix = entry(path).map_or(outer.to_owned(), |it| {
            format!("{outer}/{}", arguments::text(analysis, it).trim_matches('/'))
        });
        let symbol = |it: Value<'a>| constants::symbol(analysis, it.file, it.written);
        if let Some(Symbol { file, id }) = symbol(entry(module).unwrap_or(item)) {
            let facts = analysis.view.facts(file);
            let options = facts
                .decorators(id)
                .flat_map(|it| &facts[it.arguments])
                .filter(|it| matches!(it.shape, Shape::Object(_)));
            let listed = options
                .filter_map(|written| arguments::entry(analysis, Value { file, written }, controllers));
            let classes = listed.flat_map(|it| arguments::items(analysis, it)).filter_map(symbol);
            self.of_modules.extend(classes.map(|it| (it, prefix.clone())));
        }
        for child in
            entry(children).filter(|_| depth > 0).into_iter().flat_map(|it| arguments::items(analysis, it))
        {
            self.read_module(rules, child, &prefix, depth - 1);
        }
    }

    /// A place under all that the nearest application puts before it, once for each version.
    pub(super) fn apply(
        &self,
        method: Method,
        groups: &[Use<'_, 'a>],
        entry: &Entry,
        mut place: Place,
    ) -> Vec<Place> {
        let Reader { analysis, style, rules } = self.reader;
        let piece = |text: &str| Piece::new(text, style.syntax);
        place.prefix.splice(..0, self.of_modules.get(&method.class).map(|it| piece(it)));
        let near = code::nearest(analysis, method.class.file, &self.all, |it| it.file);
        let Some((rules, application)) = rules.globals.as_ref().zip(near.first()) else { return vec![place] };
        let own = Pattern::new(&[&place.prefix[..], &entry.path].concat(), Joint::Slash, false);
        let is_exempt = |it: &Route| {
            it.allows(entry.methods.first().copied()) && Wanted::new(&own.text).fit(it).is_some()
        };
        let prefix = application.prefix.as_deref().filter(|_| !application.exempt.iter().any(is_exempt));
        let of_method =
            self.reader.arguments_of(method.declared, rules.version.0).map(|it| it.items(Slot::FIRST));
        let of_class = || groups.first().map(|it| it.arguments.items(rules.version.1)).unwrap_or_default();
        let mut versions = self.versions(rules, of_method.unwrap_or_else(of_class));
        if versions.is_empty() {
            versions.clone_from(&application.default_versions);
        }
        if versions.is_empty() || application.version_prefix.is_none() {
            versions = vec![None];
        }
        let versioned = |version: Option<String>| {
            let version =
                application.version_prefix.as_ref().zip(version).map(|(before, it)| format!("{before}{it}"));
            let before = prefix.into_iter().chain(version.as_deref()).map(piece);
            Place { prefix: before.chain(place.prefix.iter().cloned()).collect(), ..place.clone() }
        };
        versions.into_iter().map(versioned).collect()
    }
}
