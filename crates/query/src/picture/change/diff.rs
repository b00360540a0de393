//! The lines of some code before and after a change.

use crowfly_analysis::View;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use crate::excerpt::{Doc, declaration_lines, source_line};
use crate::picture::code::Code;
use crate::picture::panel::LINES_PER_ROW;
use crate::picture::{Address, Excerpt, Line, LineKind};

/// How many unchanged lines are shown around a changed one.
const CONTEXT: usize = 4;

type Version<'v> = Option<(&'v View<'v>, Code)>;

pub(super) fn excerpt(address: &Address, old: Version<'_>, new: Version<'_>) -> Excerpt {
    let [(old_numbers, old_texts), (new_numbers, new_texts)] = [lines(old), lines(new)];
    let all = capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts);
    let operations = if old_texts == new_texts { all } else { group_diff_ops(all, CONTEXT).concat() };
    let changes = operations.iter().flat_map(|it| it.iter_changes(&old_texts, &new_texts));
    let mut all = changes.map(|it| {
        let kind = match it.tag() {
            ChangeTag::Equal => LineKind::Plain,
            ChangeTag::Delete => LineKind::Removed,
            ChangeTag::Insert => LineKind::Added,
        };
        let number = it.new_index().map(|it| new_numbers[it]).or(it.old_index().map(|it| old_numbers[it]));
        Line { number: number.unwrap_or(1), text: it.value(), kind }
    });
    let lines = Vec::from_iter(all.by_ref().take(address.rows() * LINES_PER_ROW));
    Excerpt { path: new.map(|(view, code)| view.path(code.file()).to_owned()), lines, left_out: all.count() }
}

/// Their numbers and their texts.
fn lines(version: Version<'_>) -> (Vec<u32>, Vec<String>) {
    let Some((view, code)) = version else { return Default::default() };
    let numbers = match code {
        Code::Symbol(symbol) => declaration_lines(view, symbol, Doc::Included),
        Code::File(file) => (1..=view.source(file).line_count()).collect(),
    };
    numbers.into_iter().map(|it| (it, source_line(view, code.file(), it))).unzip()
}
