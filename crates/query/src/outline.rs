//! What a file or a type holds, and who imports a file.

use crowfly_analysis::{Verdict, View};
use crowfly_languages::Tier;
use crowfly_resolve::{FileId, Project, Symbol};

use serde_json::{Value, json};

use crate::budget::Budget;
use crate::excerpt::signature;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style, counted, some_of};
use crate::{Question, Request};

/// What stands for a symbol in an outline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caption {
    Signature,
    Name,
}

/// The outline of one file, with its importers.
pub(crate) struct Outline {
    file: FileId,
    symbols: Vec<Symbol>,
    importers: Vec<FileId>,
}

impl Outline {
    pub(crate) fn new(inquiry: &Inquiry<'_>, file: FileId) -> Self {
        let is_source = inquiry.view.snapshot.syntax(file).is_some();
        let mut importers = if is_source { inquiry.analysis.importers(file) } else { Vec::new() };
        importers.retain(|&importer| inquiry.analysis.includes(importer));
        Self { file, symbols: inquiry.view.symbols_in(file), importers }
    }

    /// The items are the symbols, then the importers.
    pub(crate) fn len(&self) -> usize {
        self.symbols.len() + self.importers.len()
    }

    pub(crate) fn page(&self, inquiry: &Inquiry<'_>, budget: Budget) -> Page {
        let left = self.len().saturating_sub(inquiry.request.offset);
        let with_signatures =
            budget.may_fit(left * 4).then(|| self.render(inquiry, left, Caption::Signature));
        with_signatures
            .filter(|page| budget.fits(page))
            .unwrap_or_else(|| budget.longest(left, |count| self.render(inquiry, count, Caption::Name)))
    }

    fn render(&self, inquiry: &Inquiry<'_>, count: usize, caption: Caption) -> Page {
        let (view, offset) = (inquiry.view, inquiry.request.offset);
        let (path, language) = (view.path(self.file), view.snapshot.syntax(self.file));
        let lines = counted(view.source(self.file).line_count() as usize, "line");
        let mut page = Page::default();
        page.plain("file ").put(Style::Path, path);
        let Some(language) = language else {
            page.line(Style::Plain, format!("  {lines}, searched as plain text"));
            return page;
        };
        page.line(Style::Plain, format!("  {language}, {lines}, {}", counted(self.symbols.len(), "symbol")));
        if let Some(trouble) = view.snapshot.trouble(self.file) {
            page.line(Style::Note, format!("Line {}: {}.", trouble.line, trouble.message));
        }
        let (symbols, importers) = self.window(offset, count);
        for &symbol in symbols {
            put_symbol(view, symbol, depth(view, symbol), caption, &mut page);
        }
        let needs_imports = view.snapshot.rules(self.file).is_none_or(|it| it.needs_imports());
        let imported = if needs_imports && view.snapshot.tier(self.file) != Some(Tier::Outline) {
            format!("Imported by {}{}", counted(self.importers.len(), "file"), inquiry.narrowing())
        } else {
            format!("Importers are not known in {language}: ask for the uses of its symbols")
        };
        page.put(Style::Heading, imported);
        let listed = some_of(importers.iter().map(|&file| view.path(file).to_owned()), usize::MAX);
        page.plain(if listed.is_empty() { "." } else { ": " }).line(Style::Path, listed);
        if offset.saturating_add(count) < self.len() {
            page.line(
                Style::Note,
                format!("Not shown: {} more symbols and importers.", self.len() - offset - count),
            );
            page.next(
                inquiry.notation,
                &Request { offset: offset + count, ..inquiry.again(Question::symbol(path.to_owned(), None)) },
            );
        }
        page
    }

    pub(crate) fn json(&self, inquiry: &Inquiry<'_>, offset: usize, count: usize) -> Value {
        let (symbols, importers) = self.window(offset, count);
        json!({
            "path": inquiry.view.path(self.file),
            "outline": symbols.iter().map(|&symbol| describe(inquiry, symbol)).collect::<Vec<_>>(),
            "importers": importers.iter().map(|&file| inquiry.view.path(file)).collect::<Vec<_>>(),
        })
    }

    fn window(&self, offset: usize, count: usize) -> (&[Symbol], &[FileId]) {
        let symbols = window(&self.symbols, offset, count);
        (symbols, window(&self.importers, offset.saturating_sub(self.symbols.len()), count - symbols.len()))
    }
}

/// How many symbols hold this one.
fn depth(view: &View<'_>, symbol: Symbol) -> usize {
    let facts = view.facts(symbol.file);
    let owners = std::iter::successors(Some(symbol.id), |&id| facts[facts[id].scope].owner);
    owners.skip(1).take(8).filter(|&owner| facts.is_symbol(owner)).count()
}

/// At most `count` items from `offset` on.
pub(crate) fn window<T>(items: &[T], offset: usize, count: usize) -> &[T] {
    let rest = items.get(offset..).unwrap_or_default();
    &rest[..count.min(rest.len())]
}

/// One line of an outline: the symbol's lines, then its signature or name.
pub(crate) fn put_symbol(view: &View<'_>, symbol: Symbol, depth: usize, caption: Caption, page: &mut Page) {
    let (line, last) = (view.place_of(symbol).line, view.lines_of(symbol).last);
    page.plain("  ".repeat(depth + 1));
    page.put(Style::Number, if last > line { format!("{line}-{last}") } else { line.to_string() }).plain(" ");
    if caption == Caption::Signature {
        page.line(Style::Plain, signature(view, symbol));
    } else {
        page.plain(view.definition(symbol).kind.label()).plain(" ").line(Style::Name, view.name(symbol));
    }
}

/// The keys that every symbol has in JSON.
pub(crate) fn describe(inquiry: &Inquiry<'_>, symbol: Symbol) -> Value {
    let view = inquiry.view;
    let mut value = json!(view.place_of(symbol));
    value["end_line"] = view.lines_of(symbol).last.into();
    value["name"] = view.name(symbol).into();
    value["qualified_name"] = inquiry.analysis.resolver.qualified_name(symbol).into();
    value["kind"] = view.definition(symbol).kind.label().into();
    if let Some(package) = view.package_of(symbol) {
        value["package"] = json!({"name": package.name, "version": package.version});
    }
    value
}

/// The `resolution` of a use in JSON.
pub(crate) fn resolution(verdict: Verdict) -> &'static str {
    if verdict == Verdict::Exact { "exact" } else { "possible" }
}
