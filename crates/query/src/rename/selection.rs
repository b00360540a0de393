//! The one symbol that a rename's selector means.
//!
//! A question may take a line for the function around it, or an alias for its original. A rename may not:
//! the selector must spell the name that changes, or point at it.

use crowfly_analysis::explore::Selected;
use crowfly_analysis::{Site, family};
use crowfly_facts::{Flags, Kind};
use crowfly_resolve::{FileId, Symbol};

use super::Rename;
use crate::Error;
use crate::inquiry::Inquiry;
use crate::library::select_with_libraries;
use crate::page::some_of;
use crate::select::{Wanted, files_and_rest, select};
use crate::selector::{line_and_column, name_parts, split};
use crate::suggest::Unknown;

/// How many matches are tried as the head of a family that has all the others.
const MOST_HEADS: usize = 4;

/// A symbol, or the overloads of one name.
pub(super) enum Chosen {
    Fresh(Vec<Symbol>),
    /// They have the new name already.
    Renamed {
        symbols: Vec<Symbol>,
        old: String,
    },
}

pub(super) fn choose(inquiry: &Inquiry<'_>, request: &Rename) -> Result<Chosen, Error> {
    let refuse = |why: String| Err(Error::Argument(format!("nothing was renamed: {why}")));
    let [selector] = split(&request.symbol)?[..] else {
        return refuse("symbol lists several selectors. Rename one at a time".to_owned());
    };
    let (mut symbols, mut renamed_from) = (Vec::new(), None);
    match files_and_rest(inquiry, selector) {
        Some((_, "")) => return refuse(format!("{selector} is a file. Give a symbol of it, as path:name")),
        Some((files, rest)) if let Some((line, column)) = line_and_column(rest) => {
            symbols.extend(files.iter().flat_map(|&file| pointed_at(inquiry, file, line, column)));
            if symbols.is_empty() {
                return refuse(format!(
                    "{selector} defines nothing. Give a name, or path:line:column of a proven use that is no alias"
                ));
            }
        }
        _ => {
            let old = name_parts(selector).pop().unwrap_or_default();
            symbols = named(inquiry, selector, &old);
            if symbols.is_empty()
                && let Some((head, tail)) = selector.rsplit_once(&old)
            {
                symbols = named(inquiry, &[head, request.new_name(), tail].concat(), request.new_name());
                renamed_from = Some(old);
            }
        }
    }
    let Some(&first) = symbols.first() else {
        return refuse(match select_with_libraries(inquiry, selector, Wanted::Anything) {
            Selected::Symbols(all) if inquiry.view.is_installed(all[0]) => format!(
                "{selector} is declared by {}, which is installed. Only the project's own symbols can be renamed",
                inquiry.view.package_of(all[0]).map_or("a package".to_owned(), |it| it.to_string())
            ),
            Selected::Symbols(all) => format!(
                "{selector} is only another name for {}. Rename {}, or edit that name by hand",
                inquiry.label(all[0]),
                inquiry.selector_for(all[0])
            ),
            _ => Unknown::new(inquiry, selector)
                .page()
                .text()
                .lines()
                .map(|it| it.trim_end_matches('.'))
                .collect::<Vec<_>>()
                .join(". "),
        });
    };
    if !symbols.iter().all(|&it| is_overload(inquiry, first, it)) {
        let listed = some_of(symbols.iter().map(|&it| choice(inquiry, it)), 12);
        return refuse(format!("{} symbols match {selector}. Give one of: {listed}", symbols.len()));
    }
    Ok(match renamed_from {
        Some(old) => Chosen::Renamed { symbols, old },
        None => Chosen::Fresh(symbols),
    })
}

fn choice(inquiry: &Inquiry<'_>, symbol: Symbol) -> String {
    format!("{} ({})", inquiry.selector_for(symbol), inquiry.view.definition(symbol).kind.label())
}

/// The symbols that a selector matches and that are spelled `name`. `Cart.total.sum` is a local of `Cart.total`.
fn named(inquiry: &Inquiry<'_>, selector: &str, name: &str) -> Vec<Symbol> {
    let view = inquiry.view;
    let matches = |selector: &str| match select(inquiry, selector, Wanted::Anything) {
        Selected::Symbols(symbols) => symbols,
        _ => Vec::new(),
    };
    let mut symbols = matches(selector);
    symbols.retain(|&it| view.spelled_name(it) == name);
    // A key within a function yields to a variable, and the matches that are all one family are one symbol.
    let keys = Vec::from_iter(
        symbols.extract_if(.., |it| view.facts(it.file).is_local(it.id) && !view.has_calls(*it)),
    );
    symbols.sort_by_key(|&it| view.definition(it).kind != Kind::Field);
    let is_head = |&head: &Symbol| {
        let family = family::of(&inquiry.analysis, head);
        symbols.iter().all(|&it| family.contains(it))
    };
    if let Some(head) = symbols.iter().take(MOST_HEADS).copied().find(is_head) {
        symbols = vec![head];
    }
    let outer = selector.strip_suffix(name).map(|it| it.trim_end_matches(['.', ':']));
    if let Some(outer) = outer.filter(|it| symbols.is_empty() && !it.is_empty()) {
        let functions = matches(outer).into_iter().filter(|&it| view.has_calls(it));
        for place in functions.flat_map(|it| inquiry.analysis.resolver.places(it)) {
            let facts = view.facts(place.file);
            let locals = facts
                .named(name)
                .iter()
                .filter(|&&id| !facts.is_symbol(id))
                .map(|&id| Symbol { id, ..place });
            symbols.extend(locals.filter(|&it| view.enclosing(view.site_of(it)) == Some(place)));
        }
    }
    distinct(inquiry, if symbols.is_empty() { keys } else { symbols })
}

/// What a line defines or, given a column, the name there.
fn pointed_at(inquiry: &Inquiry<'_>, file: FileId, line: u32, column: Option<u32>) -> Vec<Symbol> {
    let (view, facts) = (inquiry.view, inquiry.view.facts(file));
    let range = view.source(file).line_range(line);
    let covers = |offset: u32, name: &str| {
        let start = view.place(Site { file, offset }).column;
        column.is_some_and(|it| (start..start + name.chars().count() as u32).contains(&it))
    };
    let defined = facts.definitions().filter(|(_, it)| {
        range.contains(&(it.offset as usize))
            && !it.flags.contains(Flags::UNSPELLED)
            && !matches!(it.kind, Kind::Alias | Kind::Extension)
    });
    let mut defined = Vec::from_iter(defined.map(|(id, _)| Symbol { file, id }));
    let is_under = |&it: &Symbol| covers(view.definition(it).offset, view.spelled_name(it));
    let mut used =
        facts.references_in(range.clone().into()).iter().filter(|it| covers(it.offset, &facts[it.name]));
    if defined.iter().any(is_under) {
        defined.retain(is_under);
    } else if let Some(reference) = used.next() {
        // As in a question, the line's own definition of that name comes first.
        defined.retain(|&it| view.definition(it).name == reference.name && facts.is_symbol(it.id));
        let resolution = inquiry.analysis.resolver.resolve(file, reference);
        if defined.is_empty() && resolution.certainty.is_proven() {
            defined.extend(resolution.targets.first().filter(|&&it| view.name(it) == &facts[reference.name]));
        }
    }
    if defined.iter().any(|it| view.facts(it.file).is_symbol(it.id)) {
        defined.retain(|it| view.facts(it.file).is_symbol(it.id));
    }
    distinct(inquiry, defined)
}

fn distinct(inquiry: &Inquiry<'_>, symbols: Vec<Symbol>) -> Vec<Symbol> {
    let mut symbols = Vec::from_iter(symbols.into_iter().map(|it| inquiry.analysis.canonical(it)));
    symbols.retain(|&it| inquiry.view.is_ours(it));
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}

/// Whether both are one function or overloads of it.
fn is_overload(inquiry: &Inquiry<'_>, first: Symbol, other: Symbol) -> bool {
    let (ours, theirs) = (inquiry.view.definition(first), inquiry.view.definition(other));
    let is_beside = first.file == other.file && (ours.scope, ours.name) == (theirs.scope, theirs.name);
    first == other || is_beside && ours.kind.is_function() && theirs.kind.is_function()
}
