//! From a selector to the symbols of installed packages that it means.

use crowfly_analysis::explore::Selected;
use crowfly_analysis::libraries;
use crowfly_resolve::{Project, Symbol};

use crate::inquiry::Inquiry;
use crate::path::relative;
use crate::select::{Wanted, at_line, is_url, select};
use crate::selector::{line_and_column, name_parts, path_splits};

/// What a selector means in the workspace or, if nothing there, in a package that it uses.
pub(crate) fn select_with_libraries(inquiry: &Inquiry<'_>, selector: &str, wanted: Wanted) -> Selected {
    let own = select(inquiry, selector, wanted);
    if !matches!(own, Selected::Nothing) || selector.contains(' ') && is_url(selector) {
        return own;
    }
    let symbols =
        by_place(inquiry, selector, wanted).unwrap_or_else(|| by_name(inquiry, &name_parts(selector)));
    if symbols.is_empty() { own } else { Selected::Symbols(symbols) }
}

/// `path:line`, as answers give it.
fn by_place(inquiry: &Inquiry<'_>, selector: &str, wanted: Wanted) -> Option<Vec<Symbol>> {
    let snapshot = inquiry.view.snapshot;
    path_splits(selector).find_map(|(path, rest)| {
        let (line, column) = line_and_column(rest)?;
        let file = snapshot.dependency_file(&relative(snapshot, path))?;
        let symbols = at_line(inquiry, file, line, column, wanted).into_iter();
        Some(
            symbols
                .map(|it| inquiry.analysis.canonical(it))
                .filter(|&it| inquiry.view.is_installed(it))
                .collect(),
        )
    })
}

fn by_name(inquiry: &Inquiry<'_>, parts: &[String]) -> Vec<Symbol> {
    let Some((name, owners)) = parts.split_last() else { return Vec::new() };
    let name = name.trim_end_matches('!');
    let Some(owner) = owners.last() else { return libraries::used_as(&inquiry.analysis, name) };
    // A package often re-exports what an inner module or another package declares.
    let is_within = |&symbol: &Symbol| {
        let package = inquiry.view.package_of(symbol).map(|it| name_parts(&it.name)).unwrap_or_default();
        let all = [package, name_parts(&inquiry.analysis.resolver.qualified_name(symbol))].concat();
        let mut rest = all.iter();
        owners.iter().all(|part| rest.any(|it| it.replace('-', "_") == part.replace('-', "_")))
    };
    let is_module = |path: &str| name_parts(path).ends_with(owners);
    let found = libraries::members(&inquiry.analysis, owner, is_module, name);
    if found.len() == 1 {
        return found;
    }
    let mut used = libraries::used_as(&inquiry.analysis, name);
    used.retain(is_within);
    match (&used[..], &found[..]) {
        ([], []) => libraries::members_of(&inquiry.analysis, &by_name(inquiry, owners), name),
        ([], _) => found,
        _ => used,
    }
}
