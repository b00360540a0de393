//! What a C or C++ file sees.

use std::sync::{Arc, OnceLock};

use crowfly_facts::{ExprId, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, Project, Rules};

use super::CONSTRUCTOR;
use super::conditions::Build;
use super::includes::{IncludeScope, Includes};
use super::semantics::CSemantics;

pub(super) static DIALECT: Dialect = Dialect {
    family: "c",
    builtins: &["c/builtins.hpp"],
    separator: "::",
    implicit_this: true,
    overloads_are_symbols: true,

    constructors: &[CONSTRUCTOR],
    constructor_words: &[],
    call_member: Some("operator()"),
    dereference: Some("$target"),
    ..Dialect::PLAIN
};

#[derive(Default)]
pub(super) struct CRules {
    includes: OnceLock<Includes>,
}

impl Rules for CRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(CSemantics::new(self))
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        let found = self.includes(project).find(project, from, specifier);
        found.first().map_or(Imported::External, |&file| Imported::Module(Module::File(file)))
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }
}

impl CRules {
    /// The files whose declarations `from` sees, ascending, the stubs among them.
    pub(super) fn visible_files(
        &self,
        project: &dyn Project,
        from: FileId,
        within: IncludeScope,
    ) -> Arc<[FileId]> {
        self.includes(project).visible(project, from, within)
    }

    /// Whether other files may include this one.
    pub(super) fn is_included(&self, project: &dyn Project, file: FileId) -> bool {
        self.includes(project).is_included(project, file)
    }

    /// Whether the likeliest build of `from` has the code at an offset of `file`.
    pub(super) fn is_built(&self, project: &dyn Project, from: FileId, file: FileId, offset: u32) -> bool {
        Build::new(project, self.includes(project), from).has(file, offset)
    }

    /// The first expression of `from` that comes after the text of `file`; none if the likeliest build
    /// of `from` leaves that file out.
    pub(super) fn inclusion(&self, project: &dyn Project, from: FileId, file: FileId) -> Option<ExprId> {
        Build::new(project, self.includes(project), from).inclusion(file)
    }

    fn includes(&self, project: &dyn Project) -> &Includes {
        self.includes.get_or_init(|| Includes::new(project))
    }
}
