//! The conventions of the frameworks that a project uses.

use crowfly_facts::{Decorator, KeyKind};
use crowfly_frameworks::FRAMEWORKS;
use crowfly_frameworks::conventions::Rule;
use crowfly_resolve::{FileId, Project, Symbol};
use globset::{GlobBuilder, GlobMatcher};

use super::{holder, modules};
use crate::origins::{self, Origin, Root};
use crate::{Analysis, View};

/// The frameworks' rules, ready to be matched.
#[derive(Default)]
pub(super) struct Conventions {
    exports: Vec<InFiles>,
    members: Vec<InFiles>,
    subtypes: Vec<OfLibrary>,
    implemented: Vec<OfLibrary>,
    passive: Vec<OfLibrary>,
}

struct InFiles {
    paths: GlobMatcher,
    names: GlobMatcher,
}

struct OfLibrary {
    libraries: &'static [&'static str],
    names: GlobMatcher,
}

impl Conventions {
    pub(super) fn of(view: &View<'_>) -> Self {
        let imports = view.snapshot.keys(KeyKind::Imports);
        let manifests =
            Vec::from_iter(view.snapshot.files().filter(|&it| view.path(it).ends_with("package.json")));
        // No file of an application needs to import a framework that goes by paths.
        let is_present = |library: &&str| {
            let is_within = |path: &str| {
                path.strip_prefix(library).is_some_and(|it| it.is_empty() || it.starts_with(['.', '/']))
            };
            imports.iter().any(|(key, _)| is_within(key))
                || manifests.iter().any(|&it| view.source(it).text.contains(&format!("\"{library}\":")))
        };
        let mut all = Self::default();
        for convention in FRAMEWORKS.iter().flat_map(|it| it.conventions) {
            let libraries = convention.libraries;
            let in_files = |paths, names| {
                let applies = libraries.is_empty() || libraries.iter().any(is_present);
                applies.then(|| InFiles::new(paths, names)).flatten()
            };
            let of_library = |names| Some(OfLibrary { libraries, names: matcher(names)? });
            match convention.rule {
                Rule::Exports { paths, names } => all.exports.extend(in_files(paths, names)),
                Rule::Members { paths, names } => all.members.extend(in_files(paths, names)),
                Rule::Subtypes(names) => all.subtypes.extend(of_library(names)),
                Rule::Implements(names) => all.implemented.extend(of_library(names)),
                Rule::PassiveDecorators(names) => all.passive.extend(of_library(names)),
            }
        }
        all
    }

    /// Whether a framework finds the symbol by its name and its file's path.
    pub(super) fn reaches(&self, analysis: &Analysis<'_>, symbol: Symbol) -> bool {
        let view = analysis.view;
        let is_member = holder(view, symbol).is_some_and(|it| view.definition(it).kind.is_class())
            || analysis.resolver.owner(symbol).is_some_and(|it| view.definition(it).kind.is_class());
        let (rules, names) = if is_member {
            (&self.members, vec![view.name(symbol)])
        } else {
            (&self.exports, modules::exported_names(view, symbol))
        };
        rules.iter().any(|rule| {
            names.iter().any(|it| rule.names.is_match(it)) && rule.paths.is_match(view.path(symbol.file))
        })
    }

    /// Whether the library of a base class may search for its subtypes. One that is not known may.
    pub(super) fn may_search_for(&self, origin: &Origin<'_>, base: &str) -> bool {
        let is_imported = matches!(origin.root, Root::Import(_));
        let mut known =
            self.subtypes.iter().filter(|it| is_imported && origin.is_from(it.libraries)).peekable();
        known.peek().is_none() || known.any(|it| it.names.is_match(base))
    }

    pub(super) fn is_passive(&self, analysis: &Analysis<'_>, file: FileId, decorator: &Decorator) -> bool {
        self.passive.iter().any(|it| it.has(analysis, file, decorator))
    }

    /// Whether a framework writes the type's code, which may call any of its members.
    pub(super) fn is_implemented(&self, analysis: &Analysis<'_>, Symbol { file, id }: Symbol) -> bool {
        let mut decorators = analysis.view.facts(file).decorators(id);
        decorators.any(|decorator| self.implemented.iter().any(|it| it.has(analysis, file, decorator)))
    }
}

impl OfLibrary {
    fn has(&self, analysis: &Analysis<'_>, file: FileId, decorator: &Decorator) -> bool {
        self.names.is_match(&analysis.view.facts(file)[decorator.name])
            && (self.libraries.is_empty()
                || origins::of(analysis, file, decorator.expression).is_from(self.libraries))
    }
}

impl InFiles {
    fn new(paths: &str, names: &str) -> Option<Self> {
        Some(Self { paths: matcher(&format!("**/{paths}"))?, names: matcher(names)? })
    }
}

fn matcher(glob: &str) -> Option<GlobMatcher> {
    Some(GlobBuilder::new(glob).literal_separator(true).build().ok()?.compile_matcher())
}

#[cfg(test)]
mod tests {
    use super::{FRAMEWORKS, InFiles, Rule, matcher};

    #[test]
    fn every_glob_is_valid() {
        for convention in FRAMEWORKS.iter().flat_map(|it| it.conventions) {
            match convention.rule {
                Rule::Exports { paths, names } | Rule::Members { paths, names } => {
                    assert!(InFiles::new(paths, names).is_some(), "{paths} {names}");
                }
                Rule::Subtypes(names) | Rule::Implements(names) | Rule::PassiveDecorators(names) => {
                    assert!(matcher(names).is_some(), "{names}")
                }
            }
        }
    }
}
