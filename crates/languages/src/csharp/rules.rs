//! C#'s namespaces.

use std::sync::OnceLock;

use crowfly_facts::{Anchor, FileFacts, Flags, KeyKind, Kind, Namespaces, ScopeId, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, Project, Rules, Symbol, UnreadManifest};
use rustc_hash::FxHashSet;

use super::assemblies::Assemblies;
use super::project_file::UsingKind;
use super::semantics::CSharpSemantics;
use super::{CONSTRUCTOR, GLOBAL_USINGS, INVOKE, PROGRAM, SYSTEM_PRELUDE, razor};
use crate::syntax::deeper;
use crate::visibility::Visibility;

static DIALECT: Dialect = Dialect {
    family: "csharp",
    builtins: &[SYSTEM_PRELUDE],
    implicit_this: true,
    overloads_are_symbols: true,
    root_class: Some("Object"),
    tuple_class: Some("__Tuple"),
    function_class: Some("Delegate"),
    constructors: &[CONSTRUCTOR],
    constructor_words: &["base", "this", "new"],

    call_member: Some(INVOKE),
    dereference: Some("__Inner"),
    ..Dialect::PLAIN
};

#[derive(Default)]
pub(super) struct CSharpRules {
    namespaces: OnceLock<FxHashSet<String>>,
    assemblies: OnceLock<Assemblies>,
    razor: OnceLock<razor::Namespaces>,
}

impl Rules for CSharpRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(CSharpSemantics::new(self))
    }

    /// A namespace may be named from within one of those around it.
    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        match specifier.path {
            _ if specifier.anchor == Anchor::Implicit => {
                Imported::Module(Module::Package(GLOBAL_USINGS.into()))
            }
            name @ ("" | razor::OUTER | razor::IMPORTS) => Imported::Module(Module::Package(name.into())),
            razor::OWN => Imported::Module(Module::Package(self.named(project, from, razor::OWN).into())),
            name => self
                .namespace(project, "", name)
                .or_else(|| self.relative(project, from, name))
                .unwrap_or(Imported::External),
        }
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        self.named(project, file, &crate::packages::name_of(project, file)).to_owned()
    }

    fn submodule(&self, project: &dyn Project, _from: FileId, module: &Module, name: &str) -> Imported {
        let Module::Package(outer) = module else { return Imported::External };
        self.namespace(project, outer, name).unwrap_or_else(|| missing(project, name))
    }

    /// A syntax error may have hidden the name's declaration.
    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        let namespace = self.relative(project, from, name).or_else(|| self.namespace(project, "", name));
        namespace.unwrap_or_else(|| match project.facts(from).problems.is_empty() {
            true => missing(project, name),
            false => Imported::Unknown,
        })
    }

    /// Only the parts of a partial type are one symbol, and they say so themselves.
    fn package_files(
        &self,
        _project: &dyn Project,
        _from: FileId,
        _package: &str,
        _name: &str,
    ) -> Vec<FileId> {
        Vec::new()
    }

    fn package_scopes(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        match package {
            GLOBAL_USINGS => {}
            razor::IMPORTS => return self.razor(project).imported(project, from),
            razor::OUTER => {
                let around = outwards(self.named(project, from, razor::OWN)).skip(1).chain([""]);
                let mut declared = around.map(|it| self.declarers(project, from, it, name));
                return declared.find(|it| !it.is_empty()).unwrap_or_default();
            }
            _ => return self.declarers(project, from, self.named(project, from, package), name),
        }
        let assemblies = self.assemblies(project);
        let files = assemblies.global_usings(from).filter(|_| project.source_root(from).is_workspace());
        let mut scopes: Vec<_> =
            files.filter_map(|file| Some((file, scope_of(project.facts(file), package)?))).collect();
        if !project.files_with_key(KeyKind::Defines, name).is_empty() {
            scopes.extend(assemblies.usings(from).flat_map(|using| match using.kind {
                UsingKind::Namespace => self.declarers(project, from, &using.target, name),
                UsingKind::Static => self.static_members(project, from, &using.target, name),
                UsingKind::Alias(_) => Vec::new(),
            }));
        }
        scopes
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.assemblies(project).unread()
    }

    /// The aliases that project files give.
    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        let aliases = self.assemblies(project).all_usings().filter_map(|using| match &using.kind {
            UsingKind::Alias(alias) if using.target.rsplit('.').next() == Some(name) => Some(alias.clone()),
            _ => None,
        });
        aliases.collect()
    }
}

/// The definitions of one name that a file adds to a namespace.
struct Declarer {
    file: FileId,
    scope: ScopeId,
    namespaces: Namespaces,
    visibility: Visibility,
    is_stub: bool,
}

impl Declarer {
    /// Extension methods do not hide each other.
    fn hides(&self, other: &Self) -> bool {
        let is_nearer = if other.is_stub {
            !self.is_stub
        } else {
            !self.is_stub && self.visibility.hides(other.visibility)
        };
        is_nearer
            && self.namespaces.contains(other.namespaces)
            && !other.namespaces.intersects(Namespaces::EXTENSION.in_any_build())
    }
}

impl CSharpRules {
    pub(super) fn assemblies(&self, project: &dyn Project) -> &Assemblies {
        self.assemblies.get_or_init(|| Assemblies::read(project))
    }

    fn razor(&self, project: &dyn Project) -> &razor::Namespaces {
        self.razor.get_or_init(|| razor::Namespaces::read(project, self.assemblies(project)))
    }

    /// The namespace that one of a file's packages is.
    fn named<'a>(&'a self, project: &dyn Project, file: FileId, package: &'a str) -> &'a str {
        if package == razor::OWN { self.razor(project).of(file).unwrap_or_default() } else { package }
    }

    /// What the build says of a symbol for the file `from`.
    pub(super) fn visibility(&self, project: &dyn Project, from: FileId, symbol: Symbol) -> Visibility {
        let flags = project.facts(symbol.file)[symbol.id].flags;
        match project.source_root(symbol.file).is_workspace() {
            false => Visibility::Dependency,
            true if symbol.file == from && !flags.contains(Flags::PARTIAL) => Visibility::Own,
            true if symbol.file != from && flags.contains(Flags::INTERNAL_LINKAGE) => Visibility::Hidden,
            true if !project.source_root(from).is_workspace() => Visibility::Hidden,
            true => self.assemblies(project).visibility(from, symbol.file, flags),
        }
    }

    fn namespace(&self, project: &dyn Project, outer: &str, name: &str) -> Option<Imported> {
        let namespaces = self.namespaces.get_or_init(|| {
            let mut all = crate::packages::with_prefixes(project, &[DIALECT.family]);
            all.extend(self.razor(project).all().flat_map(outwards).map(str::to_owned));
            all
        });
        let full = if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") };
        namespaces.contains(&full).then(|| Imported::Module(Module::Package(full.into())))
    }

    /// A namespace within one of the file's, or within one around those.
    fn relative(&self, project: &dyn Project, from: FileId, name: &str) -> Option<Imported> {
        let facts = project.facts(from);
        facts
            .packages
            .iter()
            .flat_map(|&(own, _)| outwards(self.named(project, from, &facts[own])))
            .find_map(|it| self.namespace(project, it, name))
    }

    /// The scopes of a namespace that have a name, but for those that are sure to be out of sight.
    fn declarers(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        let is_taken =
            package.is_empty() && name == PROGRAM && self.assemblies(project).has_implicit_program(from);
        let least = if is_taken { Visibility::Own } else { Visibility::Doubtful };
        let components = self.razor(project).components(package, name);
        let declared =
            project.package_definers(package, name).into_iter().chain(components).filter_map(|file| {
                let facts = project.facts(file);
                let scope = scope_of(facts, package)
                    .or_else(|| scope_of(facts, razor::OWN).and(Some(facts.exports)))?;
                let own = facts.named_in(scope, facts.find_name(name)?);
                let visibility =
                    own.iter().map(|&id| self.visibility(project, from, Symbol { file, id })).max()?;
                let namespaces = own.iter().map(|&id| facts[id].namespaces).collect();
                let is_stub = !project.source_root(file).is_workspace();
                (visibility >= least).then_some(Declarer { file, scope, namespaces, visibility, is_stub })
            });
        let declared: Vec<Declarer> = declared.collect();
        let kept = declared.iter().filter(|own| !declared.iter().any(|other| other.hides(own)));
        kept.map(|it| (it.file, it.scope)).collect()
    }

    /// The member scopes of the type with a full name, if they have a static `member`.
    fn static_members(
        &self,
        project: &dyn Project,
        from: FileId,
        full: &str,
        member: &str,
    ) -> Vec<(FileId, ScopeId)> {
        let has_member = |&(file, scope): &(FileId, ScopeId)| {
            let facts = project.facts(file);
            let named = facts.find_name(member).map_or(&[][..], |it| facts.named_in(scope, it));
            named.iter().any(|&id| facts[id].flags.contains(Flags::STATIC) || facts[id].kind == Kind::Variant)
        };
        self.member_scopes(project, from, full).into_iter().filter(has_member).collect()
    }

    fn member_scopes(&self, project: &dyn Project, from: FileId, full: &str) -> Vec<(FileId, ScopeId)> {
        let (outer, name) = full.rsplit_once('.').unwrap_or(("", full));
        let mut scopes = self.declarers(project, from, outer, name);
        if scopes.is_empty() && !outer.is_empty() {
            scopes = deeper(|| self.member_scopes(project, from, outer));
        }
        let members = |(file, scope)| {
            let facts = project.facts(file);
            let named = facts.find_name(name).map_or(&[][..], |it| facts.named_in(scope, it));
            named.iter().filter_map(move |&id| Some((file, facts[id].members?)))
        };
        scopes.into_iter().flat_map(members).collect()
    }
}

/// A namespace, and then those around it.
fn outwards(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |inner| Some(inner.rsplit_once('.')?.0))
}

/// A name that is nowhere in sight is a library's, unless some other build declares it.
fn missing(project: &dyn Project, name: &str) -> Imported {
    let is_dormant = |&file: &FileId| {
        let facts = project.facts(file);
        facts
            .named(name)
            .iter()
            .any(|&id| Namespaces::DORMANT.contains(facts[id].namespaces) && facts.member_of(id).is_none())
    };
    let definers = project.files_with_key(KeyKind::Defines, name);
    let mut definers =
        definers.iter().filter(|&&it| crate::packages::family_of(project, it) == DIALECT.family);
    if definers.any(is_dormant) { Imported::Unknown } else { Imported::External }
}

pub(super) fn scope_of(facts: &FileFacts, namespace: &str) -> Option<ScopeId> {
    facts.packages.iter().find(|&&(name, _)| &facts[name] == namespace).map(|&(_, scope)| scope)
}
