//! Where is it defined, and who uses it?

mod accounting;
mod definition;
mod hint;
mod json;
mod text;

use std::cmp::Reverse;

use crowfly_resolve::Symbol;
use rustc_hash::FxHashSet;

pub(crate) use self::hint::hint;
use crate::hits::{Mention, Reach};
use crate::inquiry::Inquiry;
use crate::outline::Outline;
use crate::select::{Selected, Wanted, select};
use crate::suggest::Unknown;
use crate::usage::{Search, Usage, Use};
use crate::{Answer, Error, Format, Shown, selector};

/// The answer to one selector, or to one of the files that it names.
enum Part {
    Symbols { selector: String, symbols: Vec<Symbol> },
    File(Outline),
    Unknown(Unknown),
}

pub(crate) fn answer(inquiry: &Inquiry<'_>, selectors: &str, shown: Option<Shown>) -> Result<Answer, Error> {
    let mut parts = Vec::new();
    for selector in selector::split(selectors)? {
        match select(inquiry, selector, Wanted::Anything) {
            Selected::Symbols(symbols) => {
                parts.push(Part::Symbols { selector: selector.to_owned(), symbols })
            }
            Selected::Files(files) if files.len() > MOST_FILES => {
                parts.push(Part::Unknown(Unknown::among_files(inquiry, selector, &files)));
            }
            Selected::Files(files) => {
                parts.extend(files.iter().map(|&it| Part::File(Outline::new(inquiry, it))))
            }
            Selected::Nothing => parts.push(Part::Unknown(Unknown::new(inquiry, selector))),
        }
    }
    let page = match inquiry.request.format {
        Format::Json => json::page(inquiry, &parts, shown),
        _ => inquiry.compose(&parts, |part, budget| match part {
            Part::Symbols { symbols, .. } if shown == Some(Shown::Definition) && symbols.len() == 1 => {
                definition::whole(inquiry, symbols[0], budget)
            }
            Part::Symbols { selector, symbols } => text::page(inquiry, selector, symbols, shown, budget),
            Part::File(outline) => outline.page(inquiry, budget),
            Part::Unknown(unknown) => unknown.page(),
        }),
    };
    Ok(Answer::new(page, parts.iter().any(|part| !matches!(part, Part::Unknown(_)))))
}

/// A file name that more files share, such as `index.ts`, gets their paths instead of their outlines.
const MOST_FILES: usize = 3;

/// The usage of `symbols` with only the lists that `shown` asks for, likelier possible uses first.
fn gather(search: &mut Search<'_, '_>, symbols: &[Symbol], shown: Option<Shown>) -> Usage {
    let mut usage = search.usage(symbols);
    let has_role = |it: &Use| shown.is_none_or(|shown| shown == Shown::Role(it.role));
    // A file that is proven to use the symbol is likelier to mean it elsewhere too.
    let users: FxHashSet<_> =
        usage.exact.iter().flatten().map(|it| it.site.file).chain(symbols.iter().map(|it| it.file)).collect();
    usage.possible.sort_by_key(|it| (Reverse(it.via), !users.contains(&it.site.file), it.site));
    usage.exact.iter_mut().for_each(|uses| uses.retain(has_role));
    usage.possible.retain(|it| has_role(it) || shown == Some(Shown::Possible));
    if shown.is_some_and(|shown| shown != Shown::Mention) {
        usage.mentions.clear();
    }
    usage
}

fn search<'i, 'a>(inquiry: &'i Inquiry<'a>, shown: Option<Shown>) -> Search<'i, 'a> {
    let needs_text = matches!(shown, None | Some(Shown::Mention));
    Search::new(inquiry, if needs_text { Reach::Everything } else { Reach::References })
}

/// Docs, comments and longer names are counted, and listed only on request.
fn is_listed(inquiry: &Inquiry<'_>, mention: Mention, shown: Option<Shown>) -> bool {
    mention == Mention::Text || shown == Some(Shown::Mention) || inquiry.budget.0.is_none()
}
