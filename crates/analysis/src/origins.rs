//! Which library a name comes from, whether or not it is installed or has a stub.
//!
//! The way leads back through members, calls, variables, declared types and base classes, until an import
//! leaves the workspace.
//!
//! ```text
//! import axios from "axios"; export const api = axios.create();      api.get      axios: default, create, get
//! from flask import Blueprint; shop = Blueprint(…)                   shop.route   flask: Blueprint, route
//! using MediatR; class Till(IMediator bus)                           bus.Send     perhaps MediatR: IMediator, Send
//! ```

use crowfly_facts::{
    Anchor, DefId, Expr, ExprId, FileFacts, KeyKind, Kind, NameId, Namespaces, ScopeId, SpecifierId,
};
use crowfly_frameworks::INJECTORS;
use crowfly_languages::GLOBAL_USINGS;
use crowfly_resolve::{FileId, Imported, Module, Project, Symbol};

use crate::Analysis;

/// The most expressions that are looked at for one name. Variables may form a cycle.
const MOST_STEPS: usize = 64;

/// Where a name comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin<'a> {
    pub(crate) root: Root<'a>,
    /// The names on the way from the root, the name itself last.
    pub(crate) names: Vec<&'a str>,
}

/// Where the way back from a name ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Root<'a> {
    /// At the import of a library's module. Java's classes and Rust's items follow it as names.
    Import(&'a str),
    /// At a name that nothing binds: a global, a package, or what one of these wildcard imports brings.
    Unbound(Vec<&'a str>),
    /// At a function, a class or a module of the workspace, with no library behind it.
    Own,
    /// At something without a type, such as an untyped parameter.
    #[default]
    Unknown,
}

impl Origin<'_> {
    /// Whether it comes from one of these libraries or a module within one, or a wildcard import of one is in sight.
    pub(crate) fn is_from(&self, libraries: &[&str]) -> bool {
        let is_within = |path: &str| {
            let is_boundary = |rest: &str| rest.is_empty() || rest.starts_with(['.', '/']);
            libraries.iter().any(|library| path.strip_prefix(library).is_some_and(is_boundary))
        };
        match &self.root {
            Root::Import(module) => is_within(&[&[*module], &self.names[..]].concat().join(".")),
            Root::Unbound(wildcards) => {
                wildcards.iter().any(|it| is_within(it)) || is_within(&self.names.join("."))
            }
            Root::Own | Root::Unknown => false,
        }
    }

    /// Whether one of these names is on the way.
    pub(crate) fn passes(&self, names: &[&str]) -> bool {
        self.names.iter().any(|it| names.contains(it))
    }
}

/// The origin of an expression, such as that of a reference or a decorator, a base or a declared type.
pub(crate) fn of<'a>(analysis: &Analysis<'a>, file: FileId, expression: ExprId) -> Origin<'a> {
    Trace { analysis, room: MOST_STEPS }.expression(file, expression)
}

/// The origin of what a variable holds, a function returns, or a class inherits.
pub(crate) fn of_symbol<'a>(analysis: &Analysis<'a>, symbol: Symbol) -> Origin<'a> {
    Trace { analysis, room: MOST_STEPS }.definition(symbol)
}

/// The origin of a member that a stub or a library declares in a namespace, wherever its receiver came from.
pub(crate) fn of_declaration<'a>(
    analysis: &Analysis<'a>,
    file: FileId,
    member: ExprId,
) -> Option<Origin<'a>> {
    let symbol =
        *analysis.resolver.proven_symbols(file, member).first().filter(|&&it| !analysis.view.is_ours(it))?;
    let (namespace, class) = analysis.view.facts(symbol.file).package_of(symbol.id)?;
    let names = [Symbol { id: class, ..symbol }, symbol].map(|it| analysis.view.name(it));
    Some(Origin { root: Root::Import(namespace), names: names.into() })
}

struct Trace<'i, 'a> {
    analysis: &'i Analysis<'a>,
    room: usize,
}

impl<'a> Trace<'_, 'a> {
    fn expression(&mut self, file: FileId, expression: ExprId) -> Origin<'a> {
        let Some(room) = self.room.checked_sub(1) else { return Origin::default() };
        self.room = room;
        let facts = self.analysis.view.facts(file);
        match facts[expression] {
            Expr::Module(module) => Origin { root: self.module(file, module), names: Vec::new() },
            Expr::Name { name, scope, namespaces } => match binding(facts, name, scope, namespaces) {
                Some(id) => self.definition(Symbol { file, id }),
                None => self.own(file, expression).unwrap_or_else(|| Origin {
                    root: Root::Unbound(self.wildcards(file, scope)),
                    names: vec![&facts[name]],
                }),
            },
            Expr::Member { base, name, .. } => self.own(file, expression).unwrap_or_else(|| {
                let mut origin = self.expression(file, base);
                origin.names.push(&facts[name]);
                origin
            }),
            // The language's own wrappers, as for `await x`, hand on what they are given.
            Expr::Call { callee, arguments } if matches!(facts[callee], Expr::Builtin(_)) => {
                self.first(facts[arguments].iter().map(|it| (file, it.value)))
            }
            Expr::Call { callee, arguments }
                if facts.last_name(callee).is_some_and(|it| INJECTORS.contains(&&facts[it])) =>
            {
                self.first(facts[arguments].first().map(|it| (file, it.value)))
            }
            Expr::Apply { base, arguments } if matches!(facts[base], Expr::Builtin(_)) => {
                self.first(facts[arguments].iter().map(|it| (file, it.value)))
            }
            Expr::Flow { declared, current } => self.first([(file, declared), (file, current)]),
            Expr::Assigned { target, value } => self.first([(file, value), (file, target)]),
            Expr::Union(parts) | Expr::Intersection(parts) | Expr::FirstKnown(parts) => {
                self.first(facts[parts].iter().map(|&it| (file, it)))
            }
            Expr::Definition(id) | Expr::This(id) | Expr::Super(id) => self.definition(Symbol { file, id }),
            Expr::Call { callee: inner, .. }
            | Expr::New { class: inner, .. }
            | Expr::Apply { base: inner, .. }
            | Expr::Extensible { member: inner, .. }
            | Expr::Qualifier { name: inner, .. }
            | Expr::Narrow { base: inner, .. }
            | Expr::BlockThis { outer: inner, .. }
            | Expr::Part { base: inner, .. }
            | Expr::Instance(inner)
            | Expr::TypeOf(inner)
            | Expr::ClassOf(inner) => self.expression(file, inner),
            _ => Origin::default(),
        }
    }

    /// The origin of the workspace's symbol that an expression is proven to name.
    fn own(&mut self, file: FileId, expression: ExprId) -> Option<Origin<'a>> {
        let mut symbols = self.analysis.resolver.proven_symbols(file, expression);
        symbols.retain(|&it| {
            self.analysis.view.is_ours(it) && self.analysis.view.definition(it).kind != Kind::Module
        });
        let origins = Vec::from_iter(symbols.into_iter().take(4).map(|it| self.definition(it)));
        origins.into_iter().min_by_key(|it| it.root.rank())
    }

    fn definition(&mut self, Symbol { file, id }: Symbol) -> Origin<'a> {
        let facts = self.analysis.view.facts(file);
        let definition = &facts[id];
        let bases = facts[definition.bases].iter().copied();
        let parts = definition.declared.into_iter().chain(definition.value).chain(bases);
        let origin = self.first(parts.map(|it| (file, it)));
        let is_own = definition.kind.is_class() || definition.kind.is_function();
        if is_own && origin.root == Root::Unknown { Origin { root: Root::Own, ..origin } } else { origin }
    }

    /// The first that leads to an import, or else the one that says most.
    fn first(&mut self, parts: impl IntoIterator<Item = (FileId, ExprId)>) -> Origin<'a> {
        let mut best = Origin::default();
        for (file, part) in parts {
            let origin = self.expression(file, part);
            if origin.root.rank() < best.root.rank() {
                best = origin;
            }
            if matches!(best.root, Root::Import(_)) || self.room == 0 {
                break;
            }
        }
        best
    }

    fn module(&self, file: FileId, module: SpecifierId) -> Root<'a> {
        let (project, module) =
            (self.analysis.view.snapshot, self.analysis.view.facts(file).specifier(module));
        if module.anchor != Anchor::SearchPath {
            return Root::Unknown;
        }
        match project.rules(file).map(|rules| rules.import(project, file, module)) {
            Some(Imported::Module(Module::File(it))) if project.source_root(it).is_workspace() => {
                Root::Unknown
            }
            // An alias such as `~/` or `@/` leads into the workspace.
            _ if module.path.starts_with(['~', '#', '$']) || module.path.starts_with("@/") => Root::Unknown,
            _ => Root::Import(module.path),
        }
    }

    /// The modules whose names a scope sees without naming them.
    fn wildcards(&self, file: FileId, scope: ScopeId) -> Vec<&'a str> {
        let (snapshot, facts) = (self.analysis.view.snapshot, self.analysis.view.facts(file));
        let globs = facts.scope_chain(scope).flat_map(|it| facts.globs_of(it));
        let mut modules = Vec::from_iter(globs.filter_map(|it| module_of(facts, it.source)));
        let sharing = snapshot.files_with_key(KeyKind::Package, GLOBAL_USINGS);
        for &other in sharing.iter().filter(|&&it| snapshot.family(it) == snapshot.family(file)) {
            let facts = self.analysis.view.facts(other);
            let scopes = facts.packages.iter().filter(|it| &facts[it.0] == GLOBAL_USINGS);
            let globs = scopes.flat_map(|it| facts.globs_of(it.1));
            modules.extend(globs.filter_map(|it| module_of(facts, it.source)));
        }
        modules
    }
}

impl Root<'_> {
    /// Lower for those that say more.
    fn rank(&self) -> u8 {
        match self {
            Self::Import(_) => 0,
            Self::Unbound(_) => 1,
            Self::Own => 2,
            Self::Unknown => 3,
        }
    }
}

/// The definition of a bare name in its own file.
fn binding(facts: &FileFacts, name: NameId, scope: ScopeId, namespaces: Namespaces) -> Option<DefId> {
    let mut bindings = facts.scope_chain(scope).flat_map(|it| facts.named_in(it, name));
    bindings.find(|&&id| facts[id].namespaces.intersects(namespaces)).copied()
}

fn module_of(facts: &FileFacts, mut expression: ExprId) -> Option<&str> {
    loop {
        match facts[expression] {
            Expr::Module(module) => return Some(facts.specifier(module).path),
            Expr::Member { base, .. } => expression = base,
            Expr::Name { name, .. } => return Some(&facts[name]),
            _ => return None,
        }
    }
}
