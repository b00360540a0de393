//! What every question works with.

use crowfly_resolve::{FileId, Resolver, Symbol};

use crate::budget::Budget;
use crate::page::{Page, Style, some_of};
use crate::path_filter::PathFilter;
use crate::select::{self, Selected};
use crate::view::View;
use crate::{Answer, Error, Format, MAX_TOKENS, MIN_TOKENS, Question, Request, callers, symbol};

/// One request being answered from one snapshot.
pub(crate) struct Inquiry<'a> {
    pub(crate) request: &'a Request,
    pub(crate) view: &'a View<'a>,
    pub(crate) resolver: Resolver<'a>,
    pub(crate) filter: PathFilter,
    pub(crate) budget: Budget,
}

pub(crate) fn answer<'a>(view: &'a View<'a>, request: &'a Request) -> Result<Answer, Error> {
    let inquiry = Inquiry {
        request,
        view,
        resolver: view.resolver(),
        filter: PathFilter::new(view.snapshot, request.path.as_deref())?,
        budget: Budget(request.max_tokens.map(|tokens| tokens.clamp(MIN_TOKENS, MAX_TOKENS))),
    };
    let mut answer = match &request.question {
        Question::Symbol { symbol, role } => symbol::answer(&inquiry, symbol, *role)?,
        Question::Callers { symbol, depth, direction } => {
            callers::answer(&inquiry, symbol, *depth, *direction)?
        }
    };
    if request.format == Format::Text {
        inquiry.budget.cut(&mut answer.page);
    }
    Ok(answer)
}

impl Inquiry<'_> {
    pub(crate) fn admits(&self, file: FileId) -> bool {
        self.filter.admits(self.view.snapshot, file)
    }

    /// ` in PATH` if the answer is narrowed.
    pub(crate) fn narrowing(&self) -> String {
        match (&self.filter, &self.request.path) {
            (PathFilter::Everything, _) | (_, None) => String::new(),
            (_, Some(path)) => format!(" in {path}"),
        }
    }

    /// The symbol's name after those of its owners.
    pub(crate) fn name(&self, symbol: Symbol) -> String {
        self.resolver.display_name(symbol)
    }

    /// The symbol's name and place.
    pub(crate) fn label(&self, symbol: Symbol) -> String {
        format!("{} {}", self.name(symbol), self.view.place_of(symbol))
    }

    /// A selector for this symbol and no other: its name if that is enough.
    pub(crate) fn selector_for(&self, symbol: Symbol) -> String {
        let (name, identity) = (self.name(symbol), select::identity(self, symbol));
        let place = self.view.place_of(symbol);
        let mut candidates = [place.to_string(), format!("{}:{name}", place.path)].into_iter();
        let is_enough = |text: &String| matches!(select::select(self, text, select::Wanted::Anything), Selected::Symbols(all) if all == [identity]);
        Some(name)
            .filter(is_enough)
            .or_else(|| candidates.find(is_enough))
            .unwrap_or_else(|| format!("{place}:{}", place.column))
    }

    /// This request again with another question, from its first item.
    pub(crate) fn again(&self, question: Question) -> Request {
        Request { question, offset: 0, ..self.request.clone() }
    }

    /// Renders parts one after another. Each gets an even share of what the earlier ones left.
    pub(crate) fn compose<T>(&self, parts: &[T], render: impl Fn(&T, Budget) -> Page) -> Page {
        let mut caveats = Page::default();
        let unread: Vec<_> = self.view.snapshot.unread_code().collect();
        if !unread.is_empty() {
            let listed = some_of(unread.iter().map(|(path, why)| format!("{path} ({why})")), 3);
            caveats.line(Style::Note, format!("Not searched: {listed}."));
        }
        if let Err(why) = self.view.snapshot.cache() {
            caveats.line(Style::Note, format!("The index is not saved ({why}), which costs only time. Set CROWFLY_CACHE_DIR to mend that."));
        }
        let mut page = Page::default();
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
