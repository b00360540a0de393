//! What a rename may break that no search of the code shows.

use std::collections::BTreeSet;

use crowfly_facts::{Flags, Form, Kind, Span};
use crowfly_resolve::{FileId, Project, Symbol};

use super::{Bond, Plan};
use crate::family::{Tie, relations};
use crate::other_names::{self, OtherName};
use crate::{Analysis, Category};

/// Something outside the code that may depend on an old name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hazard {
    /// A tool wrote this edited file, and will write the old name again.
    Generated(FileId),
    /// The member's type inherits from a library whose members are not known, so it may override one.
    LibraryBase(Symbol),
    /// The method's type is given for a library's type of this name, which may ask for the method.
    LibraryInterface(String),
    /// More types have the shape of the subject's than are offered. This is the member of the next.
    Lookalike(Symbol),
    /// So many files were not searched for types that stand in for the member's.
    Unsearched(usize),
    /// The field has a name outside the program, which may or may not change with its own.
    OtherName(OtherName),
    /// This method copies the field by its name, and will silently stop doing so.
    Copied(Symbol),
    /// A framework finds this symbol by the subject's name, as Rails finds the class of an association.
    Implied(Symbol),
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
            && (definition.kind != Kind::Field || definition.value.is_some())
            && analysis.overridden(symbol).is_empty()
            && analysis.has_foreign_base(symbol)
    };
    let own = plan.subjects.iter().filter(|it| it.bond != Bond::Family(Tie::Accessor)).map(|it| it.symbol);
    let (mut names, mut seen) =
        (Vec::from_iter(own.clone().flat_map(|it| other_names::of(analysis, it))), BTreeSet::new());
    names.retain(|it| seen.insert((it.kind, it.name.clone(), it.follows_field)));
    let mut hazards = Vec::from_iter(names.into_iter().map(Hazard::OtherName));
    for copier in own.clone().flat_map(|it| relations::of(analysis, it)).filter(|it| it.tie == Tie::Copy) {
        let hazard = Hazard::Copied(copier.symbol);
        hazards.extend((!hazards.contains(&hazard)).then_some(hazard));
    }
    hazards.extend(own.clone().flat_map(|it| implied_by(analysis, it)).map(Hazard::Implied));
    // A model's field is its own, whatever its base has.
    if hazards.is_empty() {
        hazards.extend(own.clone().find(may_override).map(Hazard::LibraryBase));
    }
    hazards.extend(files.into_iter().map(Hazard::Generated));
    hazards
}

/// What a declaration uses without naming it, before its own name.
fn implied_by(analysis: &Analysis<'_>, symbol: Symbol) -> Vec<Symbol> {
    let (facts, definition) = (analysis.view.facts(symbol.file), analysis.view.definition(symbol));
    let head = facts.references_in(Span::new(definition.span.start, definition.offset)).iter();
    head.filter(|it| it.form == Form::Implicit)
        .filter_map(|it| analysis.proven_target(symbol.file, it))
        .collect()
}
