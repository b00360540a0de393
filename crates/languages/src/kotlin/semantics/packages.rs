//! The top-level declarations that a file sees, by priority. §10.1 and §11.2.

use std::rc::Rc;

use crowfly_facts::{Flags, KeyKind, ScopeId};
use crowfly_resolve::semantics::{Defined, Hit, Meaning, Site, Type};
use crowfly_resolve::{Evidence, FileId, Imported, Module, PRELUDE_ROOT, Rules, Symbol};

use super::{Kotlin, is_kotlin};
use crate::kotlin::{CONSTRUCTOR, IMPORTED};
use crate::visibility::Visibility;

/// Declarations of one name and one priority.
#[derive(Clone, Default)]
pub(super) struct Level<'p> {
    pub(super) symbols: Vec<Defined<'p>>,
    /// The file is not known to be compiled against them.
    pub(super) is_doubted: bool,
    /// What an explicit import of the name leads to, if that has no facts.
    pub(super) unseen: Option<Hit<'p>>,
    /// A star import of a library without facts may bring the name.
    pub(super) is_open: bool,
}

impl<'p> Level<'p> {
    pub(super) fn of(symbols: impl IntoIterator<Item = Symbol>) -> Self {
        Self::from(Vec::from_iter(symbols.into_iter().map(|it| Defined::plain([it]))))
    }

    fn add(&mut self, other: Self) {
        self.symbols.extend(other.symbols);
        self.is_doubted |= other.is_doubted;
    }
}

impl<'p> From<Vec<Defined<'p>>> for Level<'p> {
    fn from(symbols: Vec<Defined<'p>>) -> Self {
        Self { symbols, ..Self::default() }
    }
}

impl<'p> Kotlin<'_, 'p> {
    /// Explicit imports, the file's own package, star imports, Kotlin's default imports, and `java.lang`.
    pub(super) fn top_level(&self, file: FileId, name: &'p str) -> Rc<[Level<'p>]> {
        self.memoise(&self.own.levels, (file, name), Rc::default, || {
            let facts = self.facts(file);
            let package = self.in_package(facts.package.map_or("", |it| &facts[it]), name, file);
            let defaults = |ending| Level::of(self.in_prelude(ending, name, file));
            Rc::new([
                self.imported(file, name),
                package,
                self.starred(file, name),
                defaults(".kt"),
                defaults(".java"),
            ])
        })
    }

    fn imported(&self, file: FileId, name: &str) -> Level<'p> {
        let (facts, mut level) = (self.facts(file), Level::default());
        let Some((scope, name)) = facts[facts.exports].parent.zip(facts.find_name(name)) else {
            return level;
        };
        for original in facts.named_in(scope, name).iter().filter_map(|&id| facts[id].value) {
            let meaning = self.meaning(Site { file, id: original });
            level.is_doubted |= meaning.evidence != Evidence::Proven;
            for hit in meaning.hits {
                match hit {
                    Hit::Defined(defined) if level.symbols.contains(&defined) => {}
                    Hit::Defined(defined) => level.symbols.push(defined),
                    other => level.unseen = Some(other),
                }
            }
        }
        level
    }

    fn starred(&self, file: FileId, name: &'p str) -> Level<'p> {
        let mut level = Level::default();
        for glob in self.facts(file).globs_of(ScopeId::ROOT) {
            let source = Site { file, id: glob.source };
            match self.value(source) {
                Type::Module(Module::Package(package), _) => {
                    level.is_open |= !self.is_own_package(&package);
                    level.add(self.in_package(&package, name, file));
                }
                Type::Foreign(_) | Type::Unknown => level.is_open = true,
                class => level.add(self.statics(&class, name, IMPORTED, file).into()),
            }
        }
        level
    }

    /// The declarations of the builtins whose paths have an ending.
    pub(super) fn in_prelude(&self, ending: &str, name: &'p str, from: FileId) -> Vec<Symbol> {
        let is_in_sight = |path: &&&str| {
            path.ends_with(ending) && (**path != "java/builtins.java" || self.project.is_prelude(from))
        };
        let paths = self.dialect.builtins.iter().filter(is_in_sight);
        let files = paths.filter_map(|it| self.project.file(&format!("{PRELUDE_ROOT}{it}")));
        files.flat_map(|it| self.exported(it, name, from)).collect()
    }

    fn exported(&self, file: FileId, name: &str, from: FileId) -> impl Iterator<Item = Symbol> {
        let facts = self.facts(file);
        let named = facts.find_name(name).map_or(&[][..], |name| facts.named_in(facts.exports, name));
        named.iter().map(move |&id| Symbol { file, id }).filter(move |&it| {
            facts[it.id].namespaces.intersects(IMPORTED)
                && !self.is_for_java(it)
                && (file == from || !self.has_flag(it, Flags::PRIVATE))
        })
    }

    /// Whether it is only there for Java to see.
    pub(super) fn is_for_java(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        let is_own = |name: &str| {
            name == CONSTRUCTOR || name.starts_with("component") && name.ends_with(char::is_numeric)
        };
        definition.flags.contains(Flags::UNSPELLED)
            && (definition.stands_for.is_some() || self.name(symbol) == "INSTANCE")
            && !is_own(self.name(symbol))
            && is_kotlin(self, symbol.file)
    }

    /// What a package has on the file's class path. If it has nothing there, the build may get at another
    /// module in ways that are not followed.
    pub(super) fn in_package(&self, package: &str, name: &str, from: FileId) -> Level<'p> {
        let mut files = self.own.jvm.own_definers(self.project, package, name);
        if !files.is_empty() {
            let wants_ours = self.project.source_root(from).is_workspace() && self.is_own_package(package);
            files.retain(|&it| self.project.source_root(it).is_workspace() == wants_ours);
        }
        let all = Vec::from_iter(files.into_iter().flat_map(|it| self.exported(it, name, from)));
        let rated = Vec::from_iter(all.into_iter().map(|it| (it, self.visibility(from, it))));
        let best = rated.iter().map(|it| it.1).max().unwrap_or(Visibility::Own);
        let kept = rated.into_iter().filter(|&(it, visibility)| match best {
            Visibility::Hidden => !self.own.jvm.is_out_of_reach(self.project, from, it.file),
            _ => visibility > Visibility::Hidden,
        });
        let symbols = self.collapsed(kept.map(|it| Defined::plain([it.0])).collect(), from);
        Level { is_doubted: best <= Visibility::Doubtful, ..symbols.into() }
    }

    fn is_own_package(&self, package: &str) -> bool {
        let files = self.project.files_with_key(KeyKind::Package, package);
        files.iter().any(|&it| self.project.source_root(it).is_workspace())
    }

    /// What the build says of a symbol. A script is compiled against what its host gives it.
    pub(super) fn visibility(&self, from: FileId, symbol: Symbol) -> Visibility {
        if !self.is_ours(symbol) || !self.project.source_root(from).is_workspace() {
            return Visibility::Dependency;
        }
        let visibility = self.own.jvm.visibility(self.project, from, symbol.file);
        if self.project.path(from).ends_with(".kts") {
            visibility.max(Visibility::Assumed)
        } else {
            visibility
        }
    }

    /// What a name is that a package does not declare: a package, a library's, or generated code.
    pub(super) fn missing_from(&self, module: &Module, name: &'p str, from: FileId) -> Meaning<'p> {
        let is_generated =
            matches!(module, Module::Package(it) if self.own.jvm.may_generate(self.project, it, name));
        match self.own.jvm.submodule(self.project, from, module, name) {
            Imported::Module(inner) => Hit::Unnamed(Type::Module(inner, from)).into(),
            Imported::External if is_generated => Hit::Unnamed(Type::Unknown).into(),
            Imported::External => Meaning::foreign(name),
            Imported::Unknown => Meaning::unknown(name),
        }
    }
}
