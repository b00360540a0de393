//! Field paths, which name a field of a model and go on through its relations.
//!
//! ```text
//! Crossing.objects.filter(vessel__tonnage__gt=9)      Crossing.vessel, then Vessel.tonnage
//! ```
//!
//! Each part is an [`Expr::Entry`] of the `__paths__` that the stubs give rows, managers and querysets. On
//! any other value it finds nothing, so a path may be read wherever a call looks like a query.
//! See "Field lookups" in <https://docs.djangoproject.com/en/stable/topics/db/queries/>.

use crowfly_facts::{Builder, DefId, Expr, ExprId, Namespaces, Role};
use rustc_hash::FxHashSet;

use crate::spelled::{Quoted, lists};

/// The built-in lookups and transforms, which may follow a field.
const LOOKUPS: &str = "exact iexact contains icontains in gt gte lt lte startswith istartswith endswith iendswith \
    range date year iso_year month day week week_day iso_week_day quarter time hour minute second isnull regex \
    iregex search contained_by has_key has_keys has_any_keys overlap len unaccent";
/// What may stand before a path: a direction of ordering, or a kind of search.
const PREFIXES: [char; 5] = ['-', '^', '=', '@', '$'];

/// The model at which a path starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// That of a value: a row, a model, a manager or a queryset.
    Value(ExprId),
    /// A definition of this file.
    Own(DefId),
}

/// Where a path is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// As a keyword, which is a use of something even if the model is not known.
    Keyword,
    /// As a keyword of one part, which is a reference already. Only its role is wrong.
    Lookup,
    /// In a string.
    String,
    /// In a string that may also name a method or a property.
    Attribute,
    /// In a string that names the start itself: a member of the class that has the string.
    Itself,
}

pub(super) struct Path {
    text: String,
    offset: u32,
    start: Start,
    position: Position,
    role: Role,
}

impl Path {
    pub(super) fn new(written: Quoted<'_>, start: Start, position: Position) -> Self {
        let text = written.text.trim_start_matches(PREFIXES);
        let offset = written.offset + (written.text.len() - text.len()) as u32;
        Self { text: text.to_owned(), offset, start, position, role: Role::Read }
    }

    pub(super) fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// `__` joins the parts in a query, and a dot in a serializer's `source`.
    fn parts(&self) -> impl Iterator<Item = (u32, &str)> {
        let separator = if self.text.contains('.') { "." } else { "__" };
        let parts = self.text.split(separator).scan(self.offset, move |next, part| {
            Some((std::mem::replace(next, *next + (part.len() + separator.len()) as u32), part))
        });
        parts.take_while(|(_, part)| {
            !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_')
        })
    }
}

/// Makes each part of each path a reference. A path that is here twice may start at either model.
pub(super) fn write(out: &mut Builder, paths: &[Path]) {
    let keywords =
        FxHashSet::from_iter(paths.iter().filter(|it| it.position == Position::Keyword).map(|it| it.offset));
    out.references_mut().retain(|it| !keywords.contains(&it.offset));
    let lookups =
        FxHashSet::from_iter(paths.iter().filter(|it| it.position == Position::Lookup).map(|it| it.offset));
    out.references_mut()
        .iter_mut()
        .filter(|it| lookups.contains(&it.offset))
        .for_each(|it| it.role = Role::Read);
    let mut paths = Vec::from_iter(paths.iter().filter(|it| it.position != Position::Lookup));
    paths.sort_by_key(|it| it.offset);
    for same in paths.chunk_by(|left, right| left.offset == right.offset) {
        let starts = Vec::from_iter(same.iter().map(|it| it.start.value(out)));
        let start = out.union(starts);
        refer(out, same[0], start);
    }
}

impl Start {
    pub(super) fn value(self, out: &mut Builder) -> ExprId {
        match self {
            Self::Value(value) => value,
            Self::Own(id) => out.add(Expr::Definition(id)),
        }
    }
}

/// A row of a model, a manager or a queryset.
pub(crate) fn row(out: &mut Builder, holder: ExprId) -> ExprId {
    let paths = out.member(holder, "__paths__", Namespaces::all());
    out.member(paths, "__row__", Namespaces::all())
}

/// What such a row has under a name, a method or a property too.
pub(super) fn attribute(out: &mut Builder, holder: ExprId, name: &str) -> ExprId {
    let row = row(out, holder);
    out.member(row, name, Namespaces::all())
}

fn refer(out: &mut Builder, path: &Path, mut holder: ExprId) {
    for (offset, part) in path.parts() {
        holder = match path.position {
            Position::Itself => holder,
            Position::Attribute => attribute(out, holder, part),
            _ => {
                let (base, name) = (out.member(holder, "__paths__", Namespaces::all()), out.intern(part));
                out.add(Expr::Entry { base, name, otherwise: ExprId::UNKNOWN })
            }
        };
        let may_be_lookup = offset > path.offset && lists(LOOKUPS, part);
        if path.position == Position::Keyword && !may_be_lookup {
            out.refer(part, offset, path.role, holder, None);
        } else {
            out.refer_if_found(part, offset, path.role, holder);
        }
    }
}
