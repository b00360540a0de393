//! A piece of code as a picture names it: in a box, in a list and in an address.

use std::sync::Arc;

use crowfly_analysis::{Site, calls};
use crowfly_facts::Flags;
use crowfly_resolve::{FileId, Project, Symbol};
use rustc_hash::FxHashMap;

use super::{Action, Choice, Key, Look, Node, Place, Row, Scene};
use crate::inquiry::Inquiry;

/// From this many definitions of one name in a file, their whole names are kept between questions.
const CROWD: usize = 64;

/// A symbol, or what a file does outside its symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Code {
    Symbol(Symbol),
    File(FileId),
}

impl Code {
    pub(super) fn around(inquiry: &Inquiry<'_>, site: Site) -> Self {
        calls::caller(&inquiry.analysis, site).map_or(Self::File(site.file), Self::Symbol)
    }

    pub(super) fn file(self) -> FileId {
        let (Self::Symbol(Symbol { file, .. }) | Self::File(file)) = self;
        file
    }

    pub(super) fn name(self, inquiry: &Inquiry<'_>) -> String {
        match self {
            Self::Symbol(symbol) => inquiry.name(symbol),
            Self::File(file) => last_names(inquiry.view.path(file), 1).to_owned(),
        }
    }

    pub(super) fn kind(self, inquiry: &Inquiry<'_>) -> &'static str {
        match self {
            Self::Symbol(symbol) => inquiry.view.definition(symbol).kind.label(),
            Self::File(_) => "file",
        }
    }

    pub(super) fn place(self, inquiry: &Inquiry<'_>) -> Place {
        match self {
            Self::Symbol(symbol) => inquiry.view.place_of(symbol).into(),
            Self::File(file) => Place { path: inquiry.view.path(file).to_owned(), line: 1, column: 1 },
        }
    }

    pub(super) fn key(self, inquiry: &Inquiry<'_>) -> Key {
        match self {
            Self::Symbol(symbol) => Key::of(locator(inquiry, symbol)),
            Self::File(file) => Key::of(inquiry.view.path(file)),
        }
    }

    /// The picture that is about it.
    pub(super) fn scene(self, inquiry: &Inquiry<'_>) -> Scene {
        match self {
            Self::Symbol(symbol) => Scene::symbol(locator(inquiry, symbol)),
            Self::File(file) => Scene::project(inquiry.view.path(file)),
        }
    }

    pub(super) fn node(self, inquiry: &Inquiry<'_>) -> Node {
        let (view, name, place) = (inquiry.view, self.name(inquiry), self.place(inquiry));
        let (look, title, detail) = match self {
            Self::File(_) => (Look::File, name.clone(), last_names(folder_of(&place.path), 2).to_owned()),
            Self::Symbol(symbol) => {
                let is_table = view.definition(symbol).kind.is_schema();
                let (owner, own) = owner_and_name(inquiry, symbol, &name);
                let detail = if owner.is_empty() { last_names(&place.path, 2) } else { owner };
                (if is_table { Look::Table } else { Look::Symbol }, own.to_owned(), detail.to_owned())
            }
        };
        let look = if view.is_test_file(self.file()) { Look::Test } else { look };
        let description = format!("{} {name}, {}:{}", self.kind(inquiry), place.path, place.line);
        Node { description, ..Node::new(self.key(inquiry), look, title, detail) }
    }

    /// One that leads to its picture.
    pub(super) fn row(self, inquiry: &Inquiry<'_>) -> Row {
        Row {
            text: self.name(inquiry),
            action: Some(Action::Go(self.scene(inquiry))),
            tag: self.kind(inquiry).to_owned(),
            place: Some(self.place(inquiry)),
            ..Row::default()
        }
    }
}

/// `Order` and `total` of `Order.total`.
fn owner_and_name<'n>(inquiry: &Inquiry<'_>, symbol: Symbol, name: &'n str) -> (&'n str, &'n str) {
    let own = inquiry.view.spelled_name(symbol);
    match name.strip_suffix(own).filter(|it| !own.is_empty() && it.ends_with(['.', ':', '#', '\\'])) {
        Some(owner) => (owner.trim_end_matches(['.', ':', '#', '\\']), &name[owner.len()..]),
        None => ("", name),
    }
}

/// A selector that still means the symbol when its lines have moved: `path:Order.total`, and then `@2` for the
/// second of that name in the file.
pub(super) fn locator(inquiry: &Inquiry<'_>, symbol: Symbol) -> String {
    let view = inquiry.view;
    if !view.is_ours(symbol) {
        return view.place_of(symbol).to_string();
    }
    let name = inquiry.analysis.resolver.display_name(symbol);
    let (file, own) = (symbol.file, view.definition(symbol).name);
    let group = || namesakes(inquiry, file, |it| view.definition(*it).name == own);
    // A generated file may have thousands of members called `type`, and each would spell all the others.
    let groups = match view.facts(file).named(view.name(symbol)).len() {
        ..CROWD => Arc::new(group()),
        _ => view.snapshot.remembered(&format!("{file:?} {}", view.name(symbol)), group),
    };
    let namesakes = groups.get(&name).map_or(&[][..], Vec::as_slice);
    match namesakes.iter().position(|&it| it == symbol) {
        Some(_) if namesakes.len() == 1 && !name.is_empty() => format!("{}:{name}", view.path(symbol.file)),
        Some(position) => format!("{}:{name}@{}", view.path(symbol.file), position + 1),
        None => format!("{}:{}", view.place_of(symbol), view.place_of(symbol).column),
    }
}

/// The symbol that a [`locator`] means.
pub(super) fn located(inquiry: &Inquiry<'_>, text: &str) -> Option<Symbol> {
    let mut splits = text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let (file, rest) = splits.find_map(|(path, rest)| Some((inquiry.view.snapshot.file(path)?, rest)))?;
    let numbered =
        rest.rsplit_once('@').and_then(|(name, number)| Some((name, number.parse::<usize>().ok()?)));
    let (view, name) = (inquiry.view, numbered.map_or(rest, |it| it.0));
    // Only a function may be spelled otherwise than it is filed, as a constructor is.
    let may_be = |it: &Symbol| view.definition(*it).kind.is_function() || name.ends_with(view.name(*it));
    let all = namesakes(inquiry, file, may_be).remove(name)?;
    let found = match numbered {
        Some((_, number)) => all.get(number.checked_sub(1)?),
        None => all.first().filter(|_| all.len() == 1),
    };
    found.copied().filter(|&it| inquiry.view.is_ours(it))
}

/// Some definitions of a file by their whole names, each list in the order of the text. A field that methods assign
/// is there once.
fn namesakes(
    inquiry: &Inquiry<'_>,
    file: FileId,
    is_wanted: impl Fn(&Symbol) -> bool,
) -> FxHashMap<String, Vec<Symbol>> {
    let (view, facts) = (inquiry.view, inquiry.view.facts(file));
    let all = facts.definitions().filter(|&(id, it)| facts.is_symbol(id) || it.kind.is_function());
    let mut all = Vec::from_iter(all.map(|(id, _)| Symbol { file, id }).filter(is_wanted));
    all.sort_by_key(|&it| view.definition(it).offset);
    let mut groups: FxHashMap<String, Vec<Symbol>> = FxHashMap::default();
    for symbol in all {
        let is_repeated = view.definition(symbol).flags.contains(Flags::ASSIGNED)
            && inquiry.analysis.canonical(symbol) != symbol;
        groups
            .entry(inquiry.analysis.resolver.display_name(symbol))
            .or_default()
            .extend((!is_repeated).then_some(symbol));
    }
    groups
}

/// The end of a path, with at most `count` names.
pub(super) fn last_names(path: &str, count: usize) -> &str {
    let mut starts = path.trim_end_matches('/').rmatch_indices('/').map(|(at, _)| at + 1);
    &path[starts.nth(count - 1).unwrap_or(0)..]
}

/// With a `/` at its end; empty for the root.
fn folder_of(path: &str) -> &str {
    &path[..path.len() - last_names(path, 1).len()]
}

/// The way from the root down to a file or folder, which is the last.
pub(super) fn trail(inquiry: &Inquiry<'_>, path: &str) -> Vec<Choice> {
    let snapshot = inquiry.view.snapshot;
    let paths = Vec::from_iter(inquiry.view.source_files().map(|it| snapshot.path(it)));
    let count = |start: &str| paths.iter().filter(|it| it.starts_with(start)).count();
    let mut ends = Vec::from_iter(path.match_indices('/').map(|(at, _)| at + 1));
    ends.extend((!path.is_empty() && !path.ends_with('/')).then_some(path.len()));
    let choice =
        |text: &str, path| Choice { text: text.to_owned(), action: Action::Go(Scene::project(path)) };
    let (mut choices, mut start) = (vec![choice(&project_name(inquiry), "")], 0);
    for (position, &end) in ends.iter().enumerate() {
        // A folder that holds nothing but the next has the same picture.
        let next = ends.get(position + 1).map(|&it| &path[..it]).filter(|it| it.ends_with('/'));
        if next.is_none_or(|next| count(next) < count(&path[..end])) {
            choices.push(choice(path[start..end].trim_end_matches('/'), &path[..end]));
            start = end;
        }
    }
    choices
}

fn project_name(inquiry: &Inquiry<'_>) -> String {
    let root = inquiry.view.snapshot.root();
    root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned()
}
