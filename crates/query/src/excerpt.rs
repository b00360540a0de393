//! Pieces of source, trimmed for an answer.

use crowfly_analysis::{HIDDEN, LineSpan, Site, View};
use crowfly_facts::Kind;
use crowfly_facts::Span;
use crowfly_languages::is_notebook;
use crowfly_resolve::{FileId, Symbol};

use crate::inquiry::Inquiry;
use crate::page::{Page, Style};

/// The bytes shown of a line that holds a use, of a signature, and of a line of a definition.
const USE_WIDTH: usize = 120;
const SIGNATURE_WIDTH: usize = 200;
const SOURCE_WIDTH: usize = 400;
/// The same of a step of a flow.
const STATEMENT_WIDTH: usize = 260;

/// The line of a site without its indentation; of a long one, the part around the site.
pub(crate) fn line_at(view: &View<'_>, site: Site) -> String {
    line_within(view, site, USE_WIDTH)
}

/// The same in at most `width` bytes.
pub(crate) fn line_within(view: &View<'_>, site: Site, width: usize) -> String {
    let source = view.source(site.file);
    let range = source.line_range(source.line(site.offset));
    let line = source.shown(range.clone()).trim_start();
    let at = (site.offset as usize).saturating_sub(range.end - line.len());
    let line = line.trim_end();
    let start = line.floor_char_boundary(at.saturating_sub(width / 2).min(line.len().saturating_sub(width)));
    format!("{}{}", if start > 0 { "…" } else { "" }, clip(&line[start..], width))
}

/// The lines that a span touches, on one line.
pub(crate) fn statement(view: &View<'_>, file: FileId, span: Span) -> String {
    let source = view.source(file);
    let (first, last) = (source.line(span.start), source.line(span.end.saturating_sub(1).max(span.start)));
    if first == last {
        return line_within(view, Site { file, offset: span.start }, STATEMENT_WIDTH);
    }
    let words = source.shown(source.line_range(first).start..source.line_range(last).end).split_whitespace();
    clip(&Vec::from_iter(words.take(STATEMENT_WIDTH)).join(" "), STATEMENT_WIDTH)
}

/// The declaration without its body, on one line.
pub(crate) fn signature(view: &View<'_>, symbol: Symbol) -> String {
    let (source, definition) = (view.source(symbol.file), view.definition(symbol));
    // A notebook's cell has no line of its own.
    if definition.kind == Kind::Module && is_notebook(view.path(symbol.file)) {
        return view.name(symbol).to_owned();
    }
    if definition.signature.is_empty() {
        return line_at(view, view.site_of(symbol));
    }
    let words: Vec<&str> =
        source.shown(definition.signature.range()).split_whitespace().take(SIGNATURE_WIDTH).collect();
    clip(&words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")"), SIGNATURE_WIDTH)
}

/// The first sentence of the symbol's doc comment.
pub(crate) fn summary(view: &View<'_>, symbol: Symbol) -> Option<String> {
    let doc = view.source(symbol.file).shown(view.definition(symbol).doc.range());
    let doc = doc.strip_prefix("r\"").unwrap_or(doc);
    let lines = doc.lines().map(|line| line.trim().trim_matches(['/', '*', '#', '!', '"', '\'']).trim());
    let paragraph =
        lines.skip_while(|line| line.is_empty()).take_while(|it| !it.is_empty() && !it.starts_with('@'));
    let paragraph = paragraph.take(4).collect::<Vec<_>>().join(" ");
    let sentence = paragraph.split_inclusive(". ").next()?.trim_end();
    Some(clip(sentence, SIGNATURE_WIDTH))
}

/// `kind Owner.name  path:line`, without a line break.
pub(crate) fn title(inquiry: &Inquiry<'_>, symbol: Symbol, page: &mut Page) {
    page.plain(inquiry.view.definition(symbol).kind.label()).plain(" ");
    page.put(Style::Name, inquiry.name(symbol)).plain("  ").put(Style::Path, inquiry.view.place_of(symbol));
    if let Some(package) = inquiry.view.package_of(symbol) {
        page.put(Style::Note, format!("  (installed: {package})"));
    }
}

/// What becomes of a doc comment above a declaration, or of a docstring inside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doc {
    Included,
    Omitted,
}

/// The numbers of the declaration's lines.
pub(crate) fn declaration_lines(view: &View<'_>, symbol: Symbol, choice: Doc) -> Vec<u32> {
    let (source, LineSpan { first, last }) = (view.source(symbol.file), view.lines_of(symbol));
    let doc: Span = view.definition(symbol).doc;
    if doc.is_empty() {
        return (first..=last).collect();
    }
    let doc_lines = source.line(doc.start)..=source.line(doc.end - 1);
    if choice == Doc::Included {
        return (first.min(*doc_lines.start())..=last).collect();
    }
    let name_line = view.place_of(symbol).line;
    (first..=last).filter(|line| *line == name_line || !doc_lines.contains(line)).collect()
}

/// Numbered lines of the symbol's file, exactly as they are but for private keys, so that an edit can quote them.
pub(crate) fn put_lines(view: &View<'_>, symbol: Symbol, lines: &[u32], page: &mut Page) {
    put_lines_of(view, symbol.file, lines, page);
}

/// The same for any file.
pub(crate) fn put_lines_of(view: &View<'_>, file: FileId, lines: &[u32], page: &mut Page) {
    let source = view.source(file);
    for &line in lines {
        let text = source.shown(source.line_range(line));
        page.put(Style::Number, line).plain(if text.is_empty() { "" } else { "\t" });
        page.line(Style::Plain, clip(text, SOURCE_WIDTH));
    }
}

/// One line as [`put_lines`] shows it.
pub(crate) fn source_line(view: &View<'_>, file: FileId, line: u32) -> String {
    let source = view.source(file);
    clip(source.shown(source.line_range(line)), SOURCE_WIDTH)
}

/// The start of a text, with one word in the place of each secret.
fn clip(text: &str, width: usize) -> String {
    let (start, rest) = text.split_at(text.floor_char_boundary(width));
    let (mut clipped, mut previous) = (String::with_capacity(start.len()), ' ');
    for character in start.chars() {
        match character {
            HIDDEN if previous == HIDDEN => {}
            HIDDEN => clipped.push_str("[hidden]"),
            _ => clipped.push(character),
        }
        previous = character;
    }
    clipped + if rest.chars().all(|it| it == HIDDEN && previous == HIDDEN) { "" } else { "…" }
}
