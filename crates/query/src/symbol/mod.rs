//! Where is it defined, and who uses it?

mod accounting;
mod definition;
mod headings;
mod hint;
mod json;
mod mentions;
mod plan;
mod report;
mod sections;
mod text;
mod unproven;

use crowfly_analysis::explore::Selected;
use crowfly_analysis::usages::{self, Finder, MentionKind, Usages};
use crowfly_facts::Role;
use crowfly_resolve::Symbol;

pub(crate) use self::accounting::other_owners;
pub(crate) use self::hint::hint;
use crate::inquiry::Inquiry;
use crate::library::select_with_libraries;
use crate::outline::Outline;
use crate::select::Wanted;
use crate::suggest::Unknown;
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
        match select_with_libraries(inquiry, selector, Wanted::Anything) {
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
        _ => sections::page(inquiry, &parts, shown),
    };
    Ok(Answer::new(page, parts.iter().any(|part| !matches!(part, Part::Unknown(_)))))
}

/// A file name that more files share, such as `index.ts`, gets their paths instead of their outlines.
const MOST_FILES: usize = 3;

/// A search that reads no more than `shown` needs.
fn finder<'i, 'a>(inquiry: &'i Inquiry<'a>, shown: Option<Shown>) -> Finder<'i, 'a> {
    let accounting = matches!(shown, None | Some(Shown::Mention));
    let role = if let Some(Shown::Role(role)) = shown { Some(role) } else { None };
    Finder::new(&inquiry.analysis, usages::Options { accounting, role, likeliest_first: true })
}

/// The usages of some symbols with their families' and the links to them, as far as `shown` asks for them.
fn find(
    inquiry: &Inquiry<'_>,
    finder: &mut Finder<'_, '_>,
    symbols: &[Symbol],
    shown: Option<Shown>,
) -> Usages {
    let mut usages = narrowed(finder.find_with_families(symbols), shown);
    if matches!(shown, None | Some(Shown::Role(Role::Call))) {
        usages.add_links(&inquiry.analysis, symbols);
    }
    usages
}

/// The usages with only the lists that `shown` asks for.
fn narrowed(mut usages: Usages, shown: Option<Shown>) -> Usages {
    if !matches!(shown, None | Some(Shown::Role(_))) {
        usages.exact.iter_mut().for_each(Vec::clear);
    }
    if matches!(shown, Some(Shown::Mention | Shown::Definition)) {
        usages.possible.clear();
        usages.related.clear();
    }
    usages
}

/// Docs, comments and longer names are counted, and listed only on request.
fn is_listed(inquiry: &Inquiry<'_>, mention: MentionKind, shown: Option<Shown>) -> bool {
    mention == MentionKind::Text || shown == Some(Shown::Mention) || inquiry.budget.0.is_none()
}
