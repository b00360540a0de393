//! How likely a definition is to be what a question about behaviour wants, whatever its words.

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::Symbol;

use crate::View;

/// Beside 1 for a function of the usual length.
const CLASS: f32 = 0.8;
const DATA: f32 = 0.5;
const ACCESSOR: f32 = 0.6;
/// Markup has all the words that users see, and little of what happens.
const MARKUP: f32 = 0.6;
const ACCESSOR_LINES: u32 = 3;
const USUAL_LINES: f32 = 20.0;
/// A function does more the longer it is, up to this many lines.
const LONG_LINES: u32 = 60;
const LENGTH_EFFECT: f32 = 0.2;

/// Whether the symbol is a function with a body.
pub(super) fn has_logic(view: &View<'_>, symbol: Symbol) -> bool {
    view.is_callable(symbol) && !view.definition(symbol).flags.intersects(Flags::WITHOUT_BODY)
}

pub(super) fn of(view: &View<'_>, symbol: Symbol) -> f32 {
    let kind = view.definition(symbol).kind;
    let of_kind = if has_logic(view, symbol) || kind == Kind::Property {
        let lines = view.lines_of(symbol);
        let lines = lines.last - lines.first + 1;
        let of_length = (lines.min(LONG_LINES) as f32 / USUAL_LINES).powf(LENGTH_EFFECT);
        if lines <= ACCESSOR_LINES { of_length * ACCESSOR } else { of_length }
    } else if kind == Kind::Class {
        CLASS
    } else {
        DATA
    };
    if is_markup(view, symbol) { of_kind * MARKUP } else { of_kind }
}

/// A template, or a component of React.
fn is_markup(view: &View<'_>, symbol: Symbol) -> bool {
    let path = view.path(symbol.file);
    view.snapshot.language(symbol.file).is_none()
        || (path.ends_with(".tsx") || path.ends_with(".jsx"))
            && view.name(symbol).starts_with(char::is_uppercase)
}
