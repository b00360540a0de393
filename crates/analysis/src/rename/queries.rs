//! The edits of names that a query spells in its own way.

use crowfly_facts::{Form, Reference, Span};
use crowfly_resolve::Symbol;

use super::{Cause, Edit};
use crate::family::spelling::capitalised;
use crate::{Analysis, Site};

/// What a derived query is called once `field` is called `new`: in `findByNameAndBoatName` only the parts
/// that mean the field change. None if its name has no such part.
pub(super) fn derived_name(
    analysis: &Analysis<'_>,
    method: Symbol,
    field: Symbol,
    new: &str,
) -> Option<String> {
    let (view, start) = (analysis.view, analysis.view.definition(method).offset as usize);
    let mut name = view.name(method).to_owned();
    let parts = view.references_in(method.file, start..start + name.len()).iter().rev();
    for part in parts
        .filter(|it| it.form == Form::Capitalised && analysis.proven_target(method.file, it) == Some(field))
    {
        name.replace_range(part.offset as usize - start..part.end() as usize - start, &capitalised(new));
    }
    (name != view.name(method)).then_some(name)
}

/// Drops the edit of each whole name whose parts have edits of their own. The edits are by place.
pub(super) fn keep_parts(edits: &mut Vec<Edit>) {
    edits.dedup_by(|part, whole| {
        let is_within = part.site.file == whole.site.file && whole.span.contains(part.span.start);
        if is_within {
            std::mem::swap(part, whole);
        }
        is_within
    });
}

/// `total` becomes `total AS price`, so that the column stays and still fills its field.
pub(super) fn with_alias(text: &str, site: Site, column: &Reference, new: &str) -> Edit {
    let (before, after) = (&text[..column.offset as usize], &text[column.end() as usize..]);
    let quotes = [("`", "`"), ("\\\"", "\\\""), ("\"", "\""), ("[", "]")];
    let quote =
        quotes.iter().find(|(opening, closing)| before.ends_with(opening) && after.starts_with(closing));
    let span = Span::new(column.offset, column.end() + quote.map_or(0, |it| it.1.len() as u32));
    Edit { site, span, text: format!("{} AS {new}", &text[span.range()]), cause: Cause::Use(column.role) }
}
