//! Which lines of a function say what it does.

use crowfly_analysis::{View, flows};
use crowfly_facts::Span;
use crowfly_resolve::{FileId, Symbol};

use crate::excerpt::{Doc, declaration_lines};

/// A function with no more telling lines than this is shown whole.
const MOST_WHOLE: usize = 26;
/// A call of more lines holds a block or a callback, and only its first line is a step's.
const LONGEST_STATEMENT: u32 = 9;
/// How a line starts that decides whether the lines within it run.
const CONDITIONS: [&str; 10] =
    ["if", "elif", "else", "} else", "for", "while", "case", "default", "except", "} catch"];

/// All telling lines of a short function. Of a long one the `chosen` lines, with the conditions around them.
pub(super) fn around(view: &View<'_>, symbol: Symbol, chosen: &[u32]) -> Vec<u32> {
    let (source, definition) = (view.source(symbol.file), view.definition(symbol));
    let text = |line| source.shown(source.line_range(line));
    let indent = |line| indent(view, symbol.file, line);
    let starts =
        |line, start: &str| line <= source.line_count() && text(line).trim_start().starts_with(start);
    let head = source.line(definition.signature.end.max(definition.offset));
    let (mut lines, mut noise) = (Vec::new(), None);
    for line in declaration_lines(view, symbol, Doc::Omitted).into_iter().filter(|&it| it > head) {
        let is_comment =
            view.facts(symbol.file).in_comment((source.line_range(line).start + indent(line)) as u32);
        if is_comment
            || !text(line).contains(char::is_alphanumeric)
            || noise.is_some_and(|it| indent(line) > it)
        {
            continue;
        }
        let hands_error_on = starts(line, "if err != nil {") && starts(line + 1, "return");
        let callee = text(line).trim_start().split_once('(').map(|it| it.0).filter(|it| !it.contains(' '));
        noise = (hands_error_on || callee.is_some_and(flows::is_logging)).then(|| indent(line));
        lines.extend(noise.is_none().then_some(line));
    }
    if lines.len() <= MOST_WHOLE {
        return lines;
    }
    let is_condition = |line| {
        let rest = CONDITIONS.iter().find_map(|it| text(line).trim_start().strip_prefix(it));
        rest.is_some_and(|it| !it.starts_with(|it: char| it.is_alphanumeric() || it == '_'))
    };
    let mut kept = chosen.to_vec();
    for &line in chosen {
        let mut depth = indent(line);
        let outer = lines[..lines.partition_point(|&it| it < line)].iter().rev();
        let outer = outer.filter(|&&it| indent(it) < depth && std::mem::replace(&mut depth, indent(it)) > 0);
        kept.extend(outer.filter(|&&it| is_condition(it)));
    }
    kept
}

/// In bytes.
pub(super) fn indent(view: &View<'_>, file: FileId, line: u32) -> usize {
    let text = view.source(file).shown(view.source(file).line_range(line));
    text.len() - text.trim_start().len()
}

/// What is shown of a step.
pub(super) fn statement_span(view: &View<'_>, file: FileId, span: Span) -> Span {
    let source = view.source(file);
    let is_block = source.line(span.end) - source.line(span.start) > LONGEST_STATEMENT
        && source.shown(source.line_range(source.line(span.start))).contains(['>', '{'])
        && source.shown(span.range()).contains([';', '>']);
    if is_block && view.snapshot.format(file).is_none() {
        Span::new(span.start, span.start + 1)
    } else {
        span
    }
}
