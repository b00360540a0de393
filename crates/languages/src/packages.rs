//! Packages with dotted names.

use crowfly_facts::KeyKind;
use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashSet;

/// The family of a file's language; empty if it is not source.
pub(crate) fn family_of(project: &dyn Project, file: FileId) -> &'static str {
    project.rules(file).map_or("", |rules| rules.dialect().family)
}

/// Every package that a file of these families declares, and every prefix of one.
pub(crate) fn with_prefixes(project: &dyn Project, families: &[&str]) -> FxHashSet<String> {
    let mut packages = FxHashSet::default();
    for (package, files) in project.keys(KeyKind::Package) {
        if files.iter().any(|&file| families.contains(&family_of(project, file))) {
            packages.extend(package.match_indices('.').map(|(end, _)| package[..end].to_owned()));
            packages.insert(package);
        }
    }
    packages
}

/// The package that a file declares; empty if it declares none.
pub(crate) fn name_of(project: &dyn Project, file: FileId) -> String {
    let facts = project.facts(file);
    facts.package.map_or("", |package| &facts[package]).to_owned()
}
