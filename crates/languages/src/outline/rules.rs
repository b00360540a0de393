//! The rules of a language whose imports are not followed.

use crowfly_facts::Specifier;
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{Dialect, FileId, Imported, Project, Rules};

use super::semantics::ByName;
use crate::neighbours::Neighbours;

pub(super) struct OutlineRules {
    dialect: &'static Dialect,
    neighbours: Neighbours,
}

impl OutlineRules {
    pub(super) fn new(dialect: &'static Dialect) -> Self {
        Self { dialect, neighbours: Neighbours::of(dialect) }
    }
}

impl Rules for OutlineRules {
    fn dialect(&self) -> &'static Dialect {
        self.dialect
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        Box::new(ByName)
    }

    fn import(&self, _project: &dyn Project, _from: FileId, _specifier: Specifier<'_>) -> Imported {
        Imported::Unknown
    }

    fn module_name(&self, project: &dyn Project, file: FileId) -> String {
        crate::packages::name_of(project, file)
    }

    /// Namesakes in two files may be private to each, so they stay two symbols.
    fn package_files(
        &self,
        _project: &dyn Project,
        _from: FileId,
        _package: &str,
        _name: &str,
    ) -> Vec<FileId> {
        Vec::new()
    }

    fn neighbour_words(&self, project: &dyn Project, name: &str) -> Vec<String> {
        self.neighbours.words(project, name)
    }
}
