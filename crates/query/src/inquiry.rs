//! What every question works with.

use crowfly_analysis::explore::Selected;
use crowfly_analysis::{Analysis, PathFilter, View};
use crowfly_facts::{Flags, Kind};
use crowfly_resolve::Symbol;
use serde_json::Value;

use crate::budget::Budget;
use crate::library::select_with_libraries;
use crate::page::Page;
use crate::select::Wanted;
use crate::{
    Answer, Error, Format, MAX_TOKENS, MIN_TOKENS, Notation, Question, Request, callers, caveats, explore,
    impact, link, path, symbol, unused,
};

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
        Question::Paths { symbol, to } if to.is_empty() => crate::flow::answer(&inquiry, symbol)?,
        Question::Paths { symbol, to } => callers::between::answer(&inquiry, symbol, to)?,
        Question::Explore { query } => explore::answer(&inquiry, query)?,
        Question::Impact { base, .. } => impact::answer(&inquiry, base.as_deref())?,
        Question::Unused => unused::answer(&inquiry),
    };
    match (request.format, &request.question) {
        (Format::Diagram(_), _) | (_, Question::Impact { only_tests: true, .. }) => {
            let own = std::mem::replace(&mut answer.caveats, caveats::page(view));
            answer.caveats.append(&own);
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
        self.inline_name(symbol).unwrap_or_else(|| self.analysis.resolver.display_name(symbol))
    }

    /// The same after the name of its module.
    pub(crate) fn qualified_name(&self, symbol: Symbol) -> String {
        self.inline_name(symbol).unwrap_or_else(|| self.analysis.resolver.qualified_name(symbol))
    }

    /// A function without a name goes by what it handles.
    fn inline_name(&self, symbol: Symbol) -> Option<String> {
        let definition = self.view.definition(symbol);
        let is_inline = definition.kind == Kind::Function && definition.flags.contains(Flags::UNSPELLED);
        is_inline.then(|| Some(format!("handler of {}", link::keys(self, symbol, |_| true)?)))?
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
        let is_enough = |text: &String| matches!(select_with_libraries(self, text, Wanted::Anything), Selected::Symbols(all) if all == [canonical]);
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

    /// An object as a page, with its caveats.
    pub(crate) fn json_page(&self, mut object: Value) -> Page {
        caveats::add_to(&mut object, self.view);
        Page::of_json(&object)
    }

    /// Renders parts one after another. Each gets an even share of what the earlier ones left.
    pub(crate) fn compose<T>(&self, parts: &[T], render: impl Fn(&T, Budget) -> Page) -> Page {
        let before = |caveats: &Page| {
            let mut page = Page::default();
            for (position, part) in parts.iter().enumerate() {
                if position > 0 {
                    page.end_line();
                }
                page.append(&render(
                    part,
                    self.budget.after(caveats).after(&page).share(parts.len() - position),
                ));
            }
            page
        };
        let known = caveats::page(self.view);
        let mut page = before(&known);
        // Rendering runs searches too, and one that it cut short needs room to be named.
        let caveats = caveats::page(self.view);
        if caveats.text() != known.text() {
            page = before(&caveats);
        }
        page.append(&caveats);
        page
    }
}
