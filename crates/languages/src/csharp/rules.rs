//! C#'s namespaces .

use std::sync::OnceLock;

use crowfly_facts::{Anchor, FileFacts, Flags, KeyKind, Namespaces, ScopeId, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, Project, Rules};
use rustc_hash::FxHashSet;

use super::projects::Projects;
use super::semantics::CSharpSemantics;
use super::{CONSTRUCTOR, GLOBAL_USINGS, INVOKE, SYSTEM_PRELUDE};
use crate::paths;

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
    projects: OnceLock<Projects>,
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
            "" => Imported::Module(Module::Package("".into())),
            name => self
                .namespace(project, "", name)
                .or_else(|| self.relative(project, from, name))
                .unwrap_or(Imported::External),
        }
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        crate::packages::name_of(project, file)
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
        if package != GLOBAL_USINGS {
            return self.declarers(project, from, package, name);
        }
        let projects = self.projects(project);
        let own = projects.folder_of(project, from);
        let files = project.files_with_key(KeyKind::Package, GLOBAL_USINGS);
        let near = files.iter().filter(|&&file| {
            project.source_root(from).is_workspace() && projects.folder_of(project, file) == own
        });
        let mut scopes: Vec<_> =
            near.filter_map(|&file| Some((file, scope_of(project.facts(file), package)?))).collect();
        if !project.files_with_key(KeyKind::Defines, name).is_empty() {
            scopes.extend(
                projects.usings(project.path(from)).flat_map(|it| self.declarers(project, from, it, name)),
            );
        }
        scopes
    }
}

impl CSharpRules {
    fn projects(&self, project: &dyn Project) -> &Projects {
        self.projects.get_or_init(|| Projects::read(project))
    }

    fn namespace(&self, project: &dyn Project, outer: &str, name: &str) -> Option<Imported> {
        let namespaces =
            self.namespaces.get_or_init(|| crate::packages::with_prefixes(project, &[DIALECT.family]));
        let full = if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") };
        namespaces.contains(&full).then(|| Imported::Module(Module::Package(full.into())))
    }

    /// A namespace within one of the file's, or within one around those.
    fn relative(&self, project: &dyn Project, from: FileId, name: &str) -> Option<Imported> {
        let facts = project.facts(from);
        let outwards = |own| std::iter::successors(Some(own), |inner: &&str| Some(inner.rsplit_once('.')?.0));
        facts
            .packages
            .iter()
            .flat_map(|&(own, _)| outwards(&facts[own]))
            .find_map(|it| self.namespace(project, it, name))
    }

    /// Where several projects declare one type, a file sees the nearest.
    fn declarers(
        &self,
        project: &dyn Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Vec<(FileId, ScopeId)> {
        let declared = project.package_definers(package, name).into_iter().filter_map(|file| {
            let facts = project.facts(file);
            let scope = scope_of(facts, package).filter(|_| {
                !project.source_root(file).is_workspace() || project.source_root(from).is_workspace()
            })?;
            let own = facts.named_in(scope, facts.find_name(name)?).iter().map(|&id| &facts[id]);
            let is_partial = own.clone().any(|it| it.flags.contains(Flags::PARTIAL));
            let namespaces: Namespaces = own.map(|it| it.namespaces).collect();
            (!namespaces.is_empty()).then_some((file, scope, namespaces, is_partial))
        });
        let declared: Vec<_> = declared.collect();
        if declared.len() < 2 {
            return declared.into_iter().map(|(file, scope, ..)| (file, scope)).collect();
        }
        let nearness = |&(file, _, namespaces, is_partial): &(FileId, ScopeId, Namespaces, bool)| {
            let is_shared = is_partial || namespaces.intersects(Namespaces::EXTENSION.in_any_build());
            let depth =
                paths::shared_depth(project.path(from), project.path(file)) + usize::from(file == from);
            (self.reach(project, from, file, namespaces), if is_shared { 0 } else { depth })
        };
        let ranks: Vec<_> = declared.iter().map(nearness).collect();
        let kept = declared.iter().zip(&ranks).filter(|&(own, rank)| {
            !declared.iter().zip(&ranks).any(|(other, theirs)| theirs > rank && other.2.contains(own.2))
        });
        kept.map(|(&(file, scope, ..), _)| (file, scope)).collect()
    }

    /// Ranks a file by its project: the same one, a referenced one, the prelude, any other. Extension
    /// methods do not hide each other, so all in sight rank alike.
    fn reach(&self, project: &dyn Project, from: FileId, file: FileId, namespaces: Namespaces) -> u8 {
        let projects = self.projects(project);
        let rank = match (projects.folder_of(project, from), projects.folder_of(project, file)) {
            _ if !project.source_root(file).is_workspace() => 1,
            (ours, theirs) if ours == theirs => 3,
            (Some(ours), Some(theirs)) if !projects.references(ours, theirs) => 0,
            _ => 2,
        };
        if namespaces.intersects(Namespaces::EXTENSION.in_any_build()) { rank.min(1) } else { rank }
    }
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
    if definers.iter().any(is_dormant) { Imported::Unknown } else { Imported::External }
}

fn scope_of(facts: &FileFacts, namespace: &str) -> Option<ScopeId> {
    facts.packages.iter().find(|&&(name, _)| &facts[name] == namespace).map(|&(_, scope)| scope)
}
