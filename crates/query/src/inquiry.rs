//! What every question works with.

use crowfly_analysis::explore::Selected;
use crowfly_analysis::{Analysis, PathFilter, View};
use crowfly_resolve::Symbol;
use serde_json::{Value, json};

use crate::budget::Budget;
use crate::outline::window;
use crate::page::{Page, Style, some_of};
use crate::select::{Wanted, select};
use crate::{
    Answer, Error, Format, MAX_TOKENS, MIN_TOKENS, Notation, Question, Request, callers, explore, impact,
    path, symbol, unused,
};

/// The most skipped paths that an answer names.
const MOST_UNREAD: usize = 3;

/// One request being answered from one snapshot.
pub(crate) struct Inquiry<'a> {
    pub(crate) request: &'a Request,
    pub(crate) notation: &'a dyn Notation,
    pub(crate) view: &'a View<'a>,
    pub(crate) analysis: Analysis<'a>,
    pub(crate) budget: Budget,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(
        view: &'a View<'a>,
        request: &'a Request,
        notation: &'a dyn Notation,
    ) -> Result<Self, Error> {
        Ok(Self {
            request,
            notation,
            view,
            analysis: Analysis::within(view, path::filter(view.snapshot, request.path.as_deref())?),
            budget: Budget(request.max_tokens.map(|tokens| tokens.clamp(MIN_TOKENS, MAX_TOKENS))),
        })
    }
}

pub(crate) fn answer<'a>(
    view: &'a View<'a>,
    request: &'a Request,
    notation: &'a dyn Notation,
) -> Result<Answer, Error> {
    let inquiry = Inquiry::new(view, request, notation)?;
    let mut answer = match &request.question {
        Question::Symbol { symbol, role } => symbol::answer(&inquiry, symbol, *role)?,
        Question::Callers { symbol, depth, direction } => {
            callers::answer(&inquiry, symbol, *depth, *direction)?
        }
        Question::Paths { symbol, to } => callers::between::answer(&inquiry, symbol, to)?,
        Question::Explore { query } => explore::answer(&inquiry, query)?,
        Question::Impact { base, .. } => impact::answer(&inquiry, base.as_deref())?,
        Question::Unused => unused::answer(&inquiry),
    };
    match (request.format, &request.question) {
        (Format::Diagram(_), _) | (_, Question::Impact { only_tests: true, .. }) => {
            answer.caveats = inquiry.caveats()
        }
        (Format::Text, _) => inquiry.budget.cut(&mut answer.page),
        (Format::Json, _) => {}
    }
    Ok(answer)
}

impl Inquiry<'_> {
    /// The same request without its `path`, asked of a view that may be another.
    pub(crate) fn unnarrowed<'v>(&'v self, view: &'v View<'v>) -> Inquiry<'v> {
        Inquiry {
            request: self.request,
            notation: self.notation,
            view,
            analysis: Analysis::new(view),
            budget: self.budget,
        }
    }

    /// ` in PATH` if the answer is narrowed.
    pub(crate) fn narrowing(&self) -> String {
        match (&self.analysis.filter, &self.request.path) {
            (PathFilter::Everything, _) | (_, None) => String::new(),
            (_, Some(path)) => format!(" in {path}"),
        }
    }

    /// The symbol's name after those of its owners.
    pub(crate) fn name(&self, symbol: Symbol) -> String {
        self.analysis.resolver.display_name(symbol)
    }

    /// The symbol's name and place.
    pub(crate) fn label(&self, symbol: Symbol) -> String {
        format!("{} {}", self.name(symbol), self.view.place_of(symbol))
    }

    /// A selector for this symbol and no other: its name if that is enough.
    pub(crate) fn selector_for(&self, symbol: Symbol) -> String {
        let (name, canonical) = (self.name(symbol), self.analysis.canonical(symbol));
        let place = self.view.place_of(symbol);
        let in_file = format!("{}:{name}", place.path);
        let is_enough = |text: &String| matches!(select(self, text, Wanted::Anything), Selected::Symbols(all) if all == [canonical]);
        let found = [name, place.to_string(), in_file].into_iter().find(is_enough);
        found.unwrap_or_else(|| format!("{place}:{}", place.column))
    }

    /// What the reader adds to this question to skip some items.
    pub(crate) fn spell_offset(&self, offset: usize) -> String {
        self.notation.offset(&self.request.question, offset)
    }

    /// This request again with another question, from its first item.
    pub(crate) fn again(&self, question: Question) -> Request {
        Request { question, offset: 0, ..self.request.clone() }
    }

    /// An object as a page, with the first few skipped paths that may hold code, if there are any.
    pub(crate) fn json_page(&self, mut object: Value) -> Page {
        let unread: Vec<&str> = self.view.snapshot.unread_code().map(|(path, _)| path.as_str()).collect();
        if !unread.is_empty() {
            object["not_searched"] = json!({"count": unread.len(), "paths": window(&unread, 0, MOST_UNREAD)});
        }
        Page::of_json(&object)
    }

    fn caveats(&self) -> Page {
        let mut caveats = Page::default();
        let unread: Vec<_> = self.view.snapshot.unread_code().collect();
        if !unread.is_empty() {
            let listed = some_of(unread.iter().map(|(path, why)| format!("{path} ({why})")), MOST_UNREAD);
            caveats.line(Style::Note, format!("Not searched: {listed}."));
        }
        if let Err(why) = self.view.snapshot.cache() {
            caveats.line(Style::Note, format!("The index is not saved ({why}), which costs only time. Set CROWFLY_CACHE_DIR to mend that."));
        }
        caveats
    }

    /// Renders parts one after another. Each gets an even share of what the earlier ones left.
    pub(crate) fn compose<T>(&self, parts: &[T], render: impl Fn(&T, Budget) -> Page) -> Page {
        let (caveats, mut page) = (self.caveats(), Page::default());
        for (position, part) in parts.iter().enumerate() {
            if position > 0 {
                page.end_line();
            }
            page.append(&render(
                part,
                self.budget.after(&caveats).after(&page).share(parts.len() - position),
            ));
        }
        page.append(&caveats);
        page
    }
}
