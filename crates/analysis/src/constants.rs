//! What a written value comes to, as far as constants say.
//!
//! ```text
//! const BASE = "/api";        `${BASE}/hives/${id}`        "/api/hives/" and a HOLE
//! ```

use crowfly_facts::{Definition, Expr, FileFacts, Kind, Reference, Role, Shape, Written};
use crowfly_resolve::{FileId, Symbol};

use crate::{Analysis, Site};

/// Stands in a text for a part that is known only at run time.
pub const HOLE: char = '\u{fffc}';
/// The most values that one text is made of. Constants may form a cycle, or double at each step.
const MOST_VALUES: usize = 96;

/// A written value, with the file whose facts hold it.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub(crate) file: FileId,
    pub(crate) written: &'a Written,
}

/// The text of a value, with a [`HOLE`] for each run of unknown parts.
pub(crate) fn text<'a>(analysis: &Analysis<'a>, file: FileId, written: &'a Written) -> String {
    text_with(analysis, file, written, &|_| None)
}

/// The text of a value that is known whole.
pub(crate) fn whole_text<'a>(analysis: &Analysis<'a>, file: FileId, written: &'a Written) -> Option<String> {
    Some(text(analysis, file, written)).filter(|it| !it.contains(HOLE))
}

/// Like [`text`], where `fill` may know a part that no constant gives.
pub(crate) fn text_with<'a>(
    analysis: &Analysis<'a>,
    file: FileId,
    written: &'a Written,
    fill: &dyn Fn(Value<'a>) -> Option<String>,
) -> String {
    let (mut text, mut waiting, mut room) = (String::new(), vec![Value { file, written }], MOST_VALUES);
    while let Some(Value { file, written }) = waiting.pop() {
        let (value, facts) = (Value { file, written }, analysis.view.facts(file));
        room = room.saturating_sub(1);
        match written.shape {
            Shape::String(string) if !string.is_cut => text.push_str(&facts[string.text]),
            Shape::Joined(pieces) if room > 0 => {
                waiting.extend(facts[pieces].iter().rev().map(|written| Value { file, written }))
            }
            _ => match initialiser(analysis, value).filter(|_| room > 0) {
                Some(next) => waiting.push(next),
                None => match fill(value) {
                    Some(part) => text.push_str(&part),
                    None if text.ends_with(HOLE) => {}
                    None => text.push(HOLE),
                },
            },
        }
    }
    text
}

/// The value itself, or for a name the value that it is declared with, through any number of names.
pub(crate) fn value<'a>(analysis: &Analysis<'a>, file: FileId, written: &'a Written) -> Value<'a> {
    let first = Value { file, written };
    let values = std::iter::successors(Some(first), |&it| initialiser(analysis, it));
    values.take(MOST_VALUES).last().unwrap_or(first)
}

/// The definition that a value is proven to name, if it is only a name such as `a` or `a.b`.
pub(crate) fn symbol(analysis: &Analysis<'_>, file: FileId, written: &Written) -> Option<Symbol> {
    let resolution = analysis.resolver.resolve(file, name(analysis, file, written)?);
    resolution
        .targets
        .first()
        .copied()
        .filter(|&it| resolution.certainty.is_proven() && analysis.view.is_ours(it))
}

/// The last token of a value that is only a name.
pub(crate) fn name<'a>(analysis: &Analysis<'a>, file: FileId, written: &Written) -> Option<&'a Reference> {
    let references = analysis.view.facts(file).references_in(written.span);
    let last = references.iter().rfind(|it| it.end() == written.span.end && it.role != Role::Write)?;
    let before = analysis.view.source(file).slice(written.span.start as usize..last.offset as usize);
    let is_path = before
        .strip_prefix("$this->")
        .unwrap_or(before)
        .chars()
        .all(|it| it.is_alphanumeric() || it.is_whitespace() || "_$.:?!\\".contains(it));
    (written.shape == Shape::Other && is_path).then_some(last)
}

/// The one value that a name is given.
fn initialiser<'a>(analysis: &Analysis<'a>, Value { file, written }: Value<'a>) -> Option<Value<'a>> {
    let reference = name(analysis, file, written)?;
    let resolution = analysis.resolver.resolve(file, reference);
    let mut targets = resolution.targets.iter().copied().filter(|&it| analysis.view.is_ours(it));
    let symbol = targets.next()?;
    if targets.any(|it| it != symbol) || analysis.resolver.places(symbol).len() > 1 {
        return None;
    }
    let (facts, site) = (analysis.view.facts(symbol.file), Site { file, offset: reference.offset });
    let is_fixed = facts[symbol.id].kind != Kind::Parameter && !is_reassigned(facts, symbol, site);
    let written = facts.initialiser(symbol.id).filter(|_| resolution.certainty.is_proven() && is_fixed)?;
    Some(Value { file: symbol.file, written })
}

/// Whether its own file may assign to a variable before `site` reads it.
fn is_reassigned(facts: &FileFacts, symbol: Symbol, site: Site) -> bool {
    let Definition { name, kind, scope, span, .. } = facts[symbol.id];
    let is_local = facts.is_local(symbol.id) && site.file == symbol.file;
    let is_member = facts.member_of(symbol.id).is_some();
    let may_be_it = |it: &Reference| match facts[it.expression] {
        Expr::Name { scope: from, .. } => facts.scope_chain(from).any(|it| it == scope),
        Expr::Key { .. } | Expr::Keyword { .. } => false,
        _ => is_member,
    };
    let between = crowfly_facts::Span::new(span.end.min(site.offset), site.offset);
    let references = if is_local { facts.references_in(between) } else { &facts.references };
    kind != Kind::Constant
        && references
            .iter()
            .any(|it| it.name == name && it.role == Role::Write && !span.contains(it.offset) && may_be_it(it))
}
