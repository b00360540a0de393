//! Kotlin's packages, which are Java's.

use crowfly_facts::Specifier;
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, Project, Rules, UnreadManifest};

use super::semantics::KotlinSemantics;
use crate::java::JavaRules;

static DIALECT: Dialect = Dialect {
    family: "java",
    neighbours: &["scala"],
    builtins: &[
        "java/builtins.java",
        "java/lang.java",
        "kotlin/arrays.kt",
        "kotlin/builtins.kt",
        "kotlin/collections.kt",
        "kotlin/io.kt",
        "kotlin/members.kt",
        "kotlin/ranges.kt",
        "kotlin/sequences.kt",
        "kotlin/text.kt",
    ],
    implicit_this: true,
    overloads_are_symbols: true,
    line_ends_statement: true,
    root_class: Some("Object"),
    constructors: &[super::CONSTRUCTOR],
    call_member: Some("invoke"),
    ..Dialect::PLAIN
};

#[derive(Default)]
pub(super) struct KotlinRules {
    jvm: JavaRules,
}

impl Rules for KotlinRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(KotlinSemantics::new(&self.jvm))
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        self.jvm.import(project, from, specifier)
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.jvm.unread_manifests(project)
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        self.jvm.module_name(project, file)
    }

    fn submodule(&self, project: &dyn Project, from: FileId, module: &Module, name: &str) -> Imported {
        self.jvm.submodule(project, from, module, name)
    }

    fn unbound(&self, project: &dyn Project, from: FileId, name: &str) -> Imported {
        self.jvm.unbound(project, from, name)
    }

    fn package_files(&self, project: &dyn Project, from: FileId, package: &str, name: &str) -> Vec<FileId> {
        self.jvm.package_files(project, from, package, name)
    }

    fn neighbour_words(&self, project: &dyn Project, name: &str) -> Vec<String> {
        self.jvm.neighbour_words(project, name)
    }

    fn respellings(&self, project: &dyn Project, name: &str) -> Vec<String> {
        self.jvm.respellings(project, name)
    }
}
