//! What a C or C++ file sees, and how its numbers convert.

use std::sync::{Arc, OnceLock};

use crowfly_facts::ExprId;
use crowfly_resolve::{Conversion, Dialect, FileId, Imported, Module, Project, Rules, Sight};

use super::conditions::Build;
use super::includes::Includes;
use super::{CONSTRUCTOR, NUMBER, POINTER};

pub(super) static DIALECT: Dialect = Dialect {
    family: "c",
    builtins: &["c/builtins.hpp"],
    separator: "::",
    implicit_this: true,
    overloads_are_symbols: true,
    has_linkage: true,
    pointer_class: Some(POINTER),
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

impl CRules {
    fn includes(&self, project: &dyn Project) -> &Includes {
        self.includes.get_or_init(|| Includes::new(project))
    }
}

impl Rules for CRules {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: &str) -> Imported {
        let found = self.includes(project).find(project, from, specifier);
        found.first().map_or(Imported::External, |&file| Imported::Module(Module::File(file)))
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }

    fn files_in_sight(&self, project: &dyn Project, from: FileId, sight: Sight) -> Arc<[FileId]> {
        self.includes(project).in_sight(project, from, sight)
    }

    fn is_included(&self, project: &dyn Project, file: FileId) -> bool {
        self.includes(project).is_included(project, file)
    }

    fn is_built(&self, project: &dyn Project, from: FileId, file: FileId, offset: u32) -> bool {
        Build::new(project, self.includes(project), from).has(file, offset)
    }

    fn inclusion(&self, project: &dyn Project, from: FileId, file: FileId) -> Option<ExprId> {
        Build::new(project, self.includes(project), from).inclusion(file)
    }

    fn conversion(&self, from: &str, to: &str) -> Option<Conversion> {
        let is_number = |name: &str| name.starts_with('$') && name != POINTER;
        match (from, to) {
            (_, NUMBER) => (is_number(from) || from == "enum").then_some(Conversion::Boxing),
            ("$bool" | "$char" | "$schar" | "$uchar" | "$short" | "$ushort" | "enum", "$int")
            | ("$float", "$double") => Some(Conversion::Widening),
            (POINTER, "$bool") => Some(Conversion::Boxing),
            _ => ((is_number(from) || from == "enum") && is_number(to)).then_some(Conversion::Boxing),
        }
    }
}
