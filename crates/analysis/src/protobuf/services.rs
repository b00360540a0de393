//! The services of the workspace, and which of them a name in code stands for.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use crowfly_facts::{Expr, ExprId, FileFacts, Kind};
use crowfly_frameworks::grpc;
use crowfly_languages::protobuf::package;
use crowfly_resolve::{FileId, Symbol};
use heck::{ToLowerCamelCase, ToSnakeCase};
use rustc_hash::FxHashMap;

use super::{files_named, folded, generated};
use crate::Analysis;
use crate::origins::{self, Root};
use crate::trail::Step;

/// Words that only the module of generated code has in its path.
const MODULE_MARKS: [&str; 5] = ["pb", "proto", "grpc", "connect", "gen"];

/// The most names before one that are read.
const MOST_QUALIFIERS: usize = 16;

/// One service, however many copies of its file there are.
pub(crate) struct Service {
    pub(crate) name: String,
    package: String,
    /// As on the wire: `shop.v1.Till`.
    pub(crate) full_name: String,
    files: Vec<FileId>,
    /// By their folded names.
    pub(crate) rpcs: FxHashMap<String, Symbol>,
}

#[derive(Default)]
pub(crate) struct Services {
    pub(crate) all: Vec<Service>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// The services that have an `rpc`, by each of its spellings.
    by_method: FxHashMap<String, Vec<(usize, Symbol)>>,
}

/// A service that some code means.
#[derive(Clone, Copy)]
pub(crate) struct Meant {
    /// Its position in [`Services::all`].
    pub(crate) service: usize,
    pub(crate) is_proven: bool,
}

/// What the generators call the method for an `rpc`.
pub(crate) fn spellings(rpc: &str) -> Vec<String> {
    let (first, rest) = rpc.split_at(rpc.ceil_char_boundary(1));
    let upper = first.to_uppercase() + rest;
    let mut all = vec![
        rpc.to_owned(),
        first.to_lowercase() + rest,
        rpc.to_lower_camel_case(),
        rpc.to_snake_case(),
        format!("{upper}Async"),
        upper,
    ];
    all.sort_unstable();
    all.dedup();
    all
}

impl Services {
    pub(crate) fn of(analysis: &Analysis<'_>) -> Rc<Self> {
        analysis.memo(|| {
            let mut services = Self::default();
            for &file in files_named(analysis.view, "").iter() {
                let declared =
                    analysis.view.facts(file).definitions().filter(|it| it.1.kind == Kind::Interface);
                declared.for_each(|(id, _)| services.add(analysis, Symbol { file, id }));
            }
            services
        })
    }

    fn add(&mut self, analysis: &Analysis<'_>, symbol: Symbol) {
        let (facts, name) = (analysis.view.facts(symbol.file), analysis.view.name(symbol));
        let package = package(facts).to_owned();
        let namesakes = self.by_name.entry(name.to_owned()).or_default();
        let position =
            namesakes.iter().copied().find(|&it| self.all[it].package == package).unwrap_or_else(|| {
                let full_name =
                    if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") };
                namesakes.push(self.all.len());
                let (name, files, rpcs) = (name.to_owned(), Vec::new(), FxHashMap::default());
                self.all.push(Service { name, package, full_name, files, rpcs });
                self.all.len() - 1
            });
        self.all[position].files.push(symbol.file);
        for &id in facts[symbol.id].members.map_or(&[][..], |it| facts.definitions_in(it)) {
            let (rpc, name) = (analysis.canonical(Symbol { id, ..symbol }), &facts[facts[id].name]);
            if let Entry::Vacant(entry) = self.all[position].rpcs.entry(folded(name)) {
                entry.insert(rpc);
                spellings(name)
                    .into_iter()
                    .for_each(|it| self.by_method.entry(it).or_default().push((position, rpc)));
            }
        }
    }

    /// The `rpc`s that a method of this name may be for, each with the position of its service.
    pub(crate) fn with_method(&self, name: &str) -> &[(usize, Symbol)] {
        self.by_method.get(name).map_or(&[], Vec::as_slice)
    }

    /// The position of the service that declares an `rpc`.
    pub(crate) fn declaring(&self, analysis: &Analysis<'_>, rpc: Symbol) -> Option<usize> {
        let mut named = self.with_method(analysis.view.name(rpc)).iter();
        named
            .find(|it| self.all[it.0].files.contains(&rpc.file) && it.1 == analysis.canonical(rpc))
            .map(|it| it.0)
    }

    /// The services whose names give `name` in one of the patterns.
    pub(crate) fn fitting(&self, patterns: &[&str], name: &str) -> Vec<usize> {
        let stems = patterns.iter().filter_map(|it| grpc::stem(it, name));
        stems.filter_map(|it| self.by_name.get(it)).flatten().copied().collect()
    }

    /// The services that a string names, with or without their package.
    pub(crate) fn called(&self, name: &str) -> Vec<Meant> {
        let mut named = self.fitting(&["{}"], name.rsplit('.').next().unwrap_or(name));
        named.retain(|&it| !name.contains('.') || self.all[it].full_name == name);
        Vec::from_iter(named.iter().map(|&service| Meant { service, is_proven: named.len() == 1 }))
    }

    /// The services for which a step is generated code. A hand-written namesake is none.
    pub(crate) fn meant_by(&self, analysis: &Analysis<'_>, patterns: &[&str], step: &Step<'_>) -> Vec<Meant> {
        if let Some(symbol) = step.symbol {
            return self.generated_as(analysis, patterns, symbol);
        }
        let mut services = self.fitting(patterns, step.name);
        if services.is_empty() {
            return Vec::new();
        }
        let (words, text) = (path_words(analysis, step), &analysis.view.source(step.file).text);
        // tonic's `include_proto!` has the package in a string.
        let is_quoted = |it: usize| text.contains(&format!("include_proto!(\"{}\")", self.all[it].package));
        let has_package = |it: &usize| self.all[*it].is_named_in(&words) || is_quoted(*it);
        let is_named = services.iter().any(has_package);
        services.retain(|it| !is_named || has_package(it));
        let is_telling =
            |word: &String| is_mark(word) || services.iter().any(|&it| self.all[it].is_holder(word));
        let is_proven = services.len() == 1 && (is_named || words.iter().any(is_telling));
        services.into_iter().map(|service| Meant { service, is_proven }).collect()
    }

    /// The services that a symbol is generated for, under one of the patterns.
    pub(crate) fn generated_as(
        &self,
        analysis: &Analysis<'_>,
        patterns: &[&str],
        symbol: Symbol,
    ) -> Vec<Meant> {
        let (file, name) = (symbol.file, analysis.view.name(symbol));
        let mut services =
            match analysis.resolver.owner(symbol).filter(|_| grpc::NESTED_TYPES.contains(&name)) {
                Some(holder) => self.fitting(&["{}"], analysis.view.name(holder)),
                None => self.fitting(patterns, name),
            };
        let sources = if services.is_empty() { None } else { generated::sources_of(analysis, file) };
        let Some(sources) = sources else { return Vec::new() };
        let text = &analysis.view.source(file).text;
        let is_spelled = |it: &usize| text.contains(&self.all[*it].full_name);
        let is_source = |it: &usize| self.all[*it].files.iter().any(|it| sources.contains(it));
        // A file that says where it is from is no other service's.
        services.retain(|it| sources.is_empty() || is_source(it) || is_spelled(it));
        if services.iter().any(is_spelled) {
            services.retain(is_spelled);
        }
        let is_proven = matches!(&services[..], [only] if is_source(only) || is_spelled(only));
        services.into_iter().map(|service| Meant { service, is_proven }).collect()
    }
}

impl Service {
    /// Whether a path ends its package as the service does: `shop.v1`, `Shop.V1`, `shop/v1`.
    fn is_named_in(&self, words: &[String]) -> bool {
        let package = Vec::from_iter(self.package.rsplit('.').take(2).map(folded));
        !self.package.is_empty() && package.iter().all(|it| words.contains(it))
    }

    /// Whether a word is the class or module that holds its client and server: `Till.TillClient`, `till_client`.
    fn is_holder(&self, word: &str) -> bool {
        word.strip_prefix(&folded(&self.name))
            .is_some_and(|rest| ["", "client", "server", "module"].contains(&rest))
    }
}

fn is_mark(word: &str) -> bool {
    MODULE_MARKS.iter().any(|it| word.starts_with(it) || word.ends_with(it) || word.ends_with("pb2"))
}

/// The folded words of the modules and classes that lead to a name that the workspace does not declare.
fn path_words(analysis: &Analysis<'_>, step: &Step<'_>) -> Vec<String> {
    let origin = origins::of(analysis, step.file, step.expression);
    let mut paths = spelled_path(analysis.view.facts(step.file), step.expression);
    match &origin.root {
        Root::Import(module) => paths.push(module),
        Root::Unbound(wildcards) => paths.extend(wildcards),
        Root::Own | Root::Unknown => {}
    }
    paths.extend(origin.names.split_last().map_or(&[][..], |it| it.1));
    // Java's `TillGrpc` says by itself what it is.
    paths.extend(step.name.ends_with("Grpc").then_some(step.name));
    paths.iter().flat_map(|it| it.split(['.', '/', ':'])).map(folded).collect()
}

/// What stands before a name in its own file, through that file's imports.
fn spelled_path(facts: &FileFacts, expression: ExprId) -> Vec<&str> {
    let before = |&it: &ExprId| match facts[it] {
        Expr::Member { base: inner, .. } | Expr::Qualifier { name: inner, .. } => Some(inner),
        Expr::Name { name, .. } => {
            facts[*facts.named(&facts[name]).iter().find(|&&it| facts[it].kind == Kind::Alias)?].value
        }
        _ => None,
    };
    let word = |it: ExprId| match facts[it] {
        Expr::Module(module) => Some(facts.specifier(module).path),
        _ => facts.last_name(it).map(|it| &facts[it]),
    };
    let path = std::iter::successors(Some(expression), before).take(MOST_QUALIFIERS);
    // An import repeats the name itself.
    let own = word(expression);
    let mut words = Vec::from_iter(path.filter_map(word));
    let is_imported = matches!(facts[expression], Expr::Name { .. }) && words.get(1).copied() == own;
    words.split_off((1 + usize::from(is_imported)).min(words.len()))
}
