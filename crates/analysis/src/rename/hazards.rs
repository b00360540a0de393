//! What a rename may break that no search of the code shows.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::{FileId, Project, Symbol};

use super::Plan;
use crate::{Analysis, Category};

/// Something outside the code that may depend on an old name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// A tool wrote this edited file, and will write the old name again.
    Generated(FileId),
    /// The member's type inherits from a library whose members are not known, so it may override one.
    LibraryBase(Symbol),
}

pub(super) fn of(analysis: &Analysis<'_>, plan: &Plan) -> Vec<Hazard> {
    let view = analysis.view;
    let mut files = Vec::from_iter(plan.edits.iter().map(|it| it.site.file));
    files.dedup();
    files.retain(|&it| Category::of_file(view, it) == Category::Generated);
    let may_override = |&symbol: &Symbol| {
        let definition = view.definition(symbol);
        let is_dynamic = view.snapshot.rules(symbol.file).is_some_and(|it| it.dialect().dynamic);
        (matches!(definition.kind, Kind::Method | Kind::Property)
            || is_dynamic && definition.kind == Kind::Field)
            && !definition.flags.contains(Flags::PRIVATE)
            && analysis.overridden(symbol).is_empty()
            && analysis.has_foreign_base(symbol)
    };
    let overrider = plan.subjects.iter().map(|it| it.symbol).find(may_override);
    files.into_iter().map(Hazard::Generated).chain(overrider.map(Hazard::LibraryBase)).collect()
}
