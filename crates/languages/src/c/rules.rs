//! What a C or C++ file sees.

use std::sync::{Arc, OnceLock};

use crowfly_facts::{ExprId, KeyKind, Specifier};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Module, Project, Rules, UnreadManifest};

use super::conditions::Build;
use super::forwarding::forwarder_names;
use super::includes::{IncludeScope, Includes};
use super::search::Directive;
use super::semantics::CSemantics;
use super::semantics::other_languages::OBJECTIVE_C;
use super::{CONSTRUCTOR, PASTE};
use crate::files;
use crate::packages::family_of;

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
    has_pasted_types: OnceLock<bool>,
    has_other_languages: OnceLock<bool>,
}

impl Rules for CRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(CSemantics::new(self))
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        let found = self.includes(project).search.in_unit(project, from, Directive { file: from, specifier });
        if found.is_empty() {
            Imported::External
        } else {
            Imported::one_of(found.into_iter().map(Module::File))
        }
    }

    fn unread_manifests(&self, project: &dyn Project) -> Vec<UnreadManifest> {
        self.includes(project).search.commands.unread.clone()
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }

    fn respellings(&self, _project: &dyn Project, name: &str) -> Vec<String> {
        forwarder_names().filter(|_| name == CONSTRUCTOR).map(str::to_owned).collect()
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

    /// Whether any macro declares a type whose name it pastes together.
    pub(super) fn has_pasted_types(&self, project: &dyn Project) -> bool {
        let find = || project.keys(KeyKind::Package).iter().any(|(key, _)| key.contains(PASTE));
        *self.has_pasted_types.get_or_init(find)
    }

    /// Whether the project has a language that can define a function for C.
    pub(super) fn has_other_languages(&self, project: &dyn Project) -> bool {
        let find =
            || files::in_workspace(project).any(|it| matches!(family_of(project, it), "go" | OBJECTIVE_C));
        *self.has_other_languages.get_or_init(find)
    }

    fn includes(&self, project: &dyn Project) -> &Includes {
        self.includes.get_or_init(|| Includes::new(project))
    }
}
