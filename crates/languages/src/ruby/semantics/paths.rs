//! The full names of constants, such as `Shop::Order`. All that define one name are one constant.
//!
//! This reads only how definitions are nested and spelled, so that no lookup has to wait for another.

use std::rc::Rc;

use crowfly_facts::{Expr, Flags, KeyKind, Kind, ScopeId, ScopeKind};
use crowfly_resolve::semantics::{Memo, Program, Site};
use crowfly_resolve::{FileId, Symbol, narrow_context};
use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::CONSTANT;
use crate::paths;

/// How many names a path may have.
const MAX_NAMES: usize = 64;
/// The file that marks the folder of an application, whose constants no other application has.
const APPLICATION: &str = "config/application.rb";

/// The definitions of one name, by the path of what holds them.
pub(super) type Table = FxHashMap<Rc<str>, Rc<[Symbol]>>;

#[derive(Default)]
pub(super) struct Memos<'p> {
    tables: Memo<&'p str, Rc<Table>>,
    spelled: Memo<&'p str, Rc<FxHashSet<String>>>,
    paths: Memo<Symbol, Rc<str>>,
    parts: Memo<(Symbol, Option<&'p str>), Rc<[Symbol]>>,
    applications: Memo<FileId, Option<&'p str>>,
}

pub(super) struct Paths<'e, 'p> {
    pub(super) cx: &'e Program<'e, 'p>,
    pub(super) memos: &'e Memos<'p>,
}

narrow_context!(Paths: Program);

pub(super) fn join(holder: &str, name: &str) -> String {
    if holder.is_empty() || holder == "Object" { name.to_owned() } else { format!("{holder}::{name}") }
}

impl<'p> Paths<'_, 'p> {
    pub(super) fn table(&self, name: &'p str) -> Rc<Table> {
        self.memoise(&self.memos.tables, name, Rc::default, || {
            let mut groups: FxHashMap<Rc<str>, Vec<Symbol>> = FxHashMap::default();
            let mut all = self.definitions(name);
            let file_name = name.to_snake_case();
            let libraries = Vec::from_iter(
                all.iter().filter(|it| !self.is_ours(**it) && self.is_in_workspace(**it, &all)).copied(),
            );
            all.retain(|it| !libraries.contains(it));
            // What identifies a class is its stub, or else the part that looks most like its home.
            all.sort_by_cached_key(|&it| {
                let stem = paths::file_name(self.project.path(it.file)).split('.').next();
                (
                    self.is_ours(it),
                    !self.is_builtin(it),
                    self.has_flag(it, Flags::FORWARD),
                    stem != Some(&file_name),
                    self.definition(it).bases.is_empty(),
                    it,
                )
            });
            all.into_iter().for_each(|it| groups.entry(self.holder_path(it)).or_default().push(it));
            Rc::new(groups.into_iter().map(|(path, symbols)| (path, symbols.into())).collect())
        })
    }

    fn definitions(&self, name: &str) -> Vec<Symbol> {
        let named =
            self.files_with_key(KeyKind::Defines, name).into_iter().flat_map(|file| self.named(file, name));
        named.filter(|&it| self.definition(it).namespaces == CONSTANT).collect()
    }

    /// Whether the library that a stub stands for is the workspace itself.
    fn is_in_workspace(&self, stub: Symbol, namesakes: &[Symbol]) -> bool {
        let library = paths::file_name(self.project.path(stub.file)).trim_end_matches(".rbs");
        let homes =
            [format!("lib/{library}.rb"), format!("lib/{library}/{}.rb", self.name(stub).to_snake_case())];
        let is_home = |it: &Symbol| homes.iter().any(|home| self.project.path(it.file).ends_with(home));
        !self.project.path(stub.file).ends_with("/core.rbs") && namesakes.iter().any(is_home)
    }

    fn holder_path(&self, symbol: Symbol) -> Rc<str> {
        self.member_of(symbol)
            .map(|it| self.of(it))
            .filter(|it| &**it != "Object")
            .unwrap_or_else(|| "".into())
    }

    /// The path of a constant, or of what an extension extends.
    pub(super) fn of(&self, symbol: Symbol) -> Rc<str> {
        self.memoise(
            &self.memos.paths,
            symbol,
            || "?".into(),
            || {
                let definition = self.definition(symbol);
                match definition.declared.filter(|_| definition.kind == Kind::Extension) {
                    Some(target) => self.qualifier_path(symbol.site(target)).into(),
                    None => join(&self.holder_path(symbol), self.name(symbol)).into(),
                }
            },
        )
    }

    /// In `class Shop::Order`, `Shop` is the nearest module of that name that is spelled out somewhere.
    fn qualifier_path(&self, site: Site) -> String {
        let Some((scope, names)) = self.spelling(site) else { return "?".to_owned() };
        let mut around = self.nesting(site.file, scope).map(|it| self.of(it)).peekable();
        let holders = around.peek().map(|_| {
            self.memoise(&self.memos.spelled, names[0], Rc::default, || {
                Rc::new(self.definitions(names[0]).into_iter().map(|it| self.spelled_holder(it)).collect())
            })
        });
        let holder = holders.and_then(|holders| around.find(|it| holders.contains(&**it)));
        join(holder.as_deref().unwrap_or_default(), &names.join("::"))
    }

    /// The path of what holds a constant, if no qualifier on the way names something further out.
    fn spelled_holder(&self, symbol: Symbol) -> String {
        let mut names = Vec::new();
        for holder in std::iter::successors(self.member_of(symbol), |&it| self.member_of(it)).take(MAX_NAMES)
        {
            match self.definition(holder).declared.and_then(|it| self.spelling(holder.site(it))) {
                Some((_, qualifier)) => names.extend(qualifier.into_iter().rev()),
                None => names.push(self.name(holder)),
            }
        }
        names.reverse();
        names.join("::")
    }

    /// The names of an expression such as `Shop::Order`, and the scope of the first.
    pub(super) fn spelling(&self, site: Site) -> Option<(ScopeId, Vec<&'p str>)> {
        let (facts, mut names, mut id) = (self.facts(site.file), Vec::new(), site.id);
        while let Expr::Member { base, name, namespaces: CONSTANT } = facts[id]
            && names.len() < MAX_NAMES
        {
            names.push(&facts[name]);
            id = base;
        }
        let Expr::Name { name, scope, namespaces: CONSTANT } = facts[id] else { return None };
        names.push(&facts[name]);
        names.reverse();
        Some((scope, names))
    }

    /// `Module.nesting`: the classes and modules around a scope, innermost first.
    pub(super) fn nesting(&self, file: FileId, scope: ScopeId) -> impl Iterator<Item = Symbol> + use<'p> {
        let facts = self.facts(file);
        let owners = facts
            .scope_chain(scope)
            .filter(|&it| facts[it].kind == ScopeKind::Members)
            .filter_map(|it| facts[it].owner);
        owners
            .filter(|&id| facts[id].namespaces == CONSTANT)
            .take(MAX_NAMES)
            .map(move |id| Symbol { file, id })
    }

    /// Every definition of a constant that its application may load.
    pub(super) fn places(&self, constant: Symbol) -> Rc<[Symbol]> {
        let table = self.table(self.name(constant));
        let Some(all) = table.get(&self.holder_path(constant)) else { return Rc::new([constant]) };
        if all.len() == 1 {
            return Rc::clone(all);
        }
        let key = (all[0], self.application(constant.file));
        self.memoise(&self.memos.parts, key, Rc::default, || self.seen_from(constant.file, all).into())
    }

    /// The places of a class that is opened several times.
    pub(super) fn parts(&self, class: Symbol) -> Option<Rc<[Symbol]>> {
        let is_class = |it: &Symbol| self.definition(*it).kind.is_class();
        if self.definition(class).namespaces != CONSTANT || !is_class(&class) {
            return None;
        }
        let mut places = self.places(class);
        if places.len() > 1 && !places.iter().all(is_class) {
            places = places.iter().copied().filter(is_class).collect();
        }
        (places.len() > 1).then_some(places)
    }

    /// Those of some definitions that are in no other application than a file is, if there are any.
    pub(super) fn seen_from(&self, file: FileId, all: &[Symbol]) -> Vec<Symbol> {
        let Some(own) = (all.len() > 1).then(|| self.application(file)).flatten() else {
            return all.to_vec();
        };
        let seen = Vec::from_iter(
            all.iter().copied().filter(|it| self.application(it.file).is_none_or(|it| it == own)),
        );
        if seen.is_empty() { all.to_vec() } else { seen }
    }

    pub(super) fn application(&self, file: FileId) -> Option<&'p str> {
        self.memoise(&self.memos.applications, file, Option::default, || {
            let is_marked = |folder: &&str| {
                paths::join(folder, APPLICATION).is_some_and(|it| self.project.file(&it).is_some())
            };
            paths::ancestors(self.project.path(file)).find(is_marked)
        })
    }
}
