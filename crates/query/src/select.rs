//! From a selector to what it means in a project.

use crowfly_analysis::explore::Selected;
use crowfly_analysis::{Site, routes};
use crowfly_facts::{Flags, Kind, Role};
use crowfly_resolve::{FileId, Project, Symbol};
use rustc_hash::FxHashSet;

use crate::inquiry::Inquiry;
use crate::path::{relative, respelled};
use crate::selector::{line_and_column, name_parts, path_splits};

/// What a line should select, where it offers a choice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    /// Something that has callers: the function around a variable, not the variable.
    Function,
}

pub(crate) fn select(inquiry: &Inquiry<'_>, selector: &str, wanted: Wanted) -> Selected {
    let symbols = match files_and_rest(inquiry, selector) {
        Some((files, "")) => return Selected::Files(files),
        Some((files, rest)) => match line_and_column(rest) {
            Some((line, column)) => {
                files.iter().flat_map(|&file| at_line(inquiry, file, line, column, wanted)).collect()
            }
            None => by_name(inquiry, &name_parts(rest), Some(&files)),
        },
        None if is_url(selector) => handlers(&routes::matching(&inquiry.analysis, selector)),
        None => match nearest(inquiry, by_name(inquiry, &name_parts(selector), None), |it| it.file) {
            named if named.is_empty() && selector.contains(['.', ':', '-']) => {
                handlers(&routes::named(&inquiry.analysis, selector))
            }
            named => {
                // What is generated from a `.proto` file is asked about there, unless a path says otherwise.
                let source = |it| crowfly_analysis::protobuf::generated::source(&inquiry.analysis, it);
                named.into_iter().map(|it| source(it).unwrap_or(it)).collect()
            }
        },
    };
    let mut seen = FxHashSet::default();
    let identities = symbols.into_iter().map(|symbol| inquiry.analysis.canonical(symbol));
    let symbols: Vec<Symbol> = identities.filter(|&it| inquiry.view.is_ours(it) && seen.insert(it)).collect();
    if symbols.is_empty() { Selected::Nothing } else { Selected::Symbols(symbols) }
}

/// Whether a selector is a URL or its path, perhaps after a method.
pub(crate) fn is_url(selector: &str) -> bool {
    selector.split_whitespace().last().is_some_and(|it| it.starts_with('/') || it.contains("://"))
}

fn handlers(routes: &[routes::Route]) -> Vec<Symbol> {
    routes.iter().filter_map(|it| it.handler.or(it.function)).collect()
}

/// Those of the root that was asked about, if it has any. Otherwise those of the roots that are joined to it.
fn nearest<T>(inquiry: &Inquiry<'_>, mut all: Vec<T>, file: impl Fn(&T) -> FileId) -> Vec<T> {
    let is_own = |it: &T| !inquiry.view.path(file(it)).starts_with("../");
    if all.iter().any(is_own) {
        all.retain(is_own);
    }
    all
}

/// The files that a selector starts with, by their whole path or else its end, and the rest of it.
pub(crate) fn files_and_rest<'t>(inquiry: &Inquiry<'_>, selector: &'t str) -> Option<(Vec<FileId>, &'t str)> {
    let snapshot = inquiry.view.snapshot;
    // A bare word is a name even if a script is called so; `./word` is the script.
    let splits = || path_splits(selector).filter(|(path, _)| path.contains(['.', '/', '\\']));
    let files_at = |path: &str| {
        let ending = format!("/{path}");
        let files = match snapshot.file(path).filter(|&file| snapshot.source_root(file).is_workspace()) {
            Some(file) => vec![file],
            None => {
                let files = snapshot.files().filter(|&file| snapshot.path(file).ends_with(&ending));
                nearest(inquiry, files.collect(), |&it| it)
            }
        };
        (!files.is_empty()).then_some(files)
    };
    // `Response.json` is a member even if there is a `response.json`, so only what cannot be a name is respelled.
    let respelled_files = |(path, rest): (&str, &'t str)| {
        let is_path = path.contains(['/', '\\']) || line_and_column(rest).is_some();
        Some((files_at(is_path.then(|| respelled(snapshot, &relative(snapshot, path)))??)?, rest))
    };
    let exact = splits().find_map(|(path, rest)| Some((files_at(&relative(snapshot, path))?, rest)));
    exact.or_else(|| splits().find_map(respelled_files))
}

pub(crate) fn at_line(
    inquiry: &Inquiry<'_>,
    file: FileId,
    line: u32,
    column: Option<u32>,
    wanted: Wanted,
) -> Vec<Symbol> {
    let view = inquiry.view;
    let (facts, source) = (view.facts(file), view.source(file));
    let range = source.line_range(line);
    let on_line = |offset: u32| range.contains(&(offset as usize));
    let mut defined: Vec<Symbol> =
        facts.definitions().filter(|(_, it)| on_line(it.offset)).map(|(id, _)| Symbol { file, id }).collect();
    defined.retain(|&it| !matches!(view.definition(it).kind, Kind::Alias | Kind::Extension));
    if defined.iter().any(|&it| Some(view.place_of(it).column) == column) {
        defined.retain(|&it| Some(view.place_of(it).column) == column);
    }
    let those = |keep: &dyn Fn(Symbol) -> bool| {
        let kept: Vec<Symbol> = defined.iter().copied().filter(|&it| keep(it)).collect();
        (!kept.is_empty()).then_some(kept)
    };
    let is_spelled = |symbol| !view.definition(symbol).flags.contains(Flags::UNSPELLED);
    let indent = source.shown(range.clone()).find(|it: char| !it.is_whitespace()).unwrap_or(0);
    let enclosing = || Some(vec![view.enclosing(Site { file, offset: (range.start + indent) as u32 })?]);
    let symbols = || those(&|it| facts.is_symbol(it.id));
    // `export default function () {}` has users, though no name.
    let nameless =
        || those(&|it| !facts.is_local(it.id) && (view.is_callable(it) || !view.name(it).is_empty()));
    let imported = || {
        let imports = facts.references.iter().filter(|it| it.role == Role::Import && on_line(it.offset));
        let resolved = imports
            .map(|it| inquiry.analysis.resolver.resolve(file, it))
            .filter(|it| it.certainty.is_proven());
        resolved.filter_map(|it| it.targets.first().copied()).collect()
    };
    let found = match wanted {
        Wanted::Anything => symbols().or_else(|| those(&is_spelled)).or_else(enclosing),
        Wanted::Function => {
            let has_callers = |it| view.is_callable(it) || view.definition(it).kind.is_class();
            those(&|it| facts.is_symbol(it.id) && has_callers(it)).or_else(enclosing).or_else(symbols)
        }
    };
    found.or_else(nameless).unwrap_or_else(imported)
}

fn by_name(inquiry: &Inquiry<'_>, parts: &[String], files: Option<&[FileId]>) -> Vec<Symbol> {
    // The `!` is part of Ruby's `save!`, and no part of Rust's `ensure!`.
    if let [owners @ .., name] = parts
        && let Some(bare) = name.strip_suffix('!')
        && inquiry.view.symbols_named(name).is_empty()
    {
        return by_name(inquiry, &[owners, &[bare.trim_end_matches('!').to_owned()]].concat(), files);
    }
    let Some((name, owners)) = parts.split_last() else { return Vec::new() };
    let mut named = inquiry.view.symbols_named(name);
    if owners.last() == Some(name) {
        // Answers name a constructor as the source spells it, which is not always how it is filed.
        let members = |class: &Symbol| {
            let (file, facts) = (class.file, inquiry.view.facts(class.file));
            let all = facts[class.id].members.map_or(&[][..], |scope| facts.definitions_in(scope));
            let constructors =
                all.iter().filter(move |&&id| facts[id].kind == Kind::Constructor && facts.is_symbol(id));
            constructors.map(move |&id| Symbol { file, id })
        };
        named.extend(named.iter().flat_map(members).collect::<Vec<_>>());
    }
    named.retain(|symbol| files.is_none_or(|files| files.contains(&symbol.file)));
    if owners.is_empty() {
        // Where constructors bear the name of their class, the name alone means the class.
        let is_constructor = |symbol: &Symbol| inquiry.view.definition(*symbol).kind == Kind::Constructor;
        if named.iter().any(|&it| inquiry.view.definition(it).kind.is_class()) {
            named.retain(|it| !is_constructor(it));
        }
        return if named.is_empty() { renamed_as(inquiry, name, files) } else { named };
    }
    let qualified = |symbol| name_parts(&inquiry.analysis.resolver.qualified_name(symbol));
    let mut found: Vec<Symbol> = named.iter().copied().filter(|&it| qualified(it).ends_with(parts)).collect();
    if found.is_empty() {
        let types = by_name(inquiry, owners, files);
        found = types.iter().flat_map(|&owner| inquiry.analysis.member(owner, name)).collect();
        if found.is_empty() {
            found = types.iter().flat_map(|&owner| inquiry.analysis.column(owner, name)).collect();
        }
    }
    if found.is_empty() {
        // A package often re-exports what an inner module defines: `shop.Cart` for `shop.cart.Cart`.
        named.retain(|&symbol| {
            let (all, own) = (qualified(symbol), name_parts(&inquiry.name(symbol)));
            let mut rest = all.iter();
            parts.ends_with(&own) && parts.iter().all(|part| rest.any(|it| it == part))
        });
        found = named;
    }
    found
}

/// What imports and exports make available under this name.
fn renamed_as(inquiry: &Inquiry<'_>, name: &str, files: Option<&[FileId]>) -> Vec<Symbol> {
    let snapshot = inquiry.view.snapshot;
    let mut symbols = Vec::new();
    for file in files.map_or_else(|| snapshot.files_that_may_contain(name), <[_]>::to_vec) {
        let facts = snapshot.facts(file);
        if !facts.named(name).iter().any(|&id| facts[id].kind == Kind::Alias) {
            continue;
        }
        let uses = facts.references.iter().filter(|reference| &facts[reference.name] == name);
        let resolved =
            uses.map(|it| inquiry.analysis.resolver.resolve(file, it)).filter(|it| it.certainty.is_proven());
        let mut targets = resolved.filter_map(|it| it.targets.first().copied());
        symbols.extend(targets.find(|it| !snapshot.facts(it.file).is_local(it.id)));
    }
    symbols
}
