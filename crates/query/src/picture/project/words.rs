//! The words for the parts and arrows of a level.

use crowfly_analysis::services::ServiceKind;
use crowfly_analysis::structure::{Arrow, Level, Part, Scope};

use crate::inquiry::Inquiry;
use crate::page::counted;
use crate::picture::code::{Code, last_names};
use crate::picture::{Action, Key, Look, Node, Scene};

/// How an address names a scope.
pub(super) fn scope_path(inquiry: &Inquiry<'_>, scope: Scope<'_>) -> String {
    match scope {
        Scope::Folder(folder) => folder.to_owned(),
        Scope::Loose(folder) => format!("{folder}*"),
        Scope::File(file) => inquiry.view.path(file).to_owned(),
    }
}

/// A box for each part, which leads down to it.
pub(super) fn nodes(inquiry: &Inquiry<'_>, scope: Scope<'_>, parts: &[Part<'_>]) -> Vec<Node> {
    let path = |part: &Part<'_>| match *part {
        Part::Group { scope, .. } => scope_path(inquiry, scope),
        Part::File(file) => inquiry.view.path(file).to_owned(),
        Part::Symbol(_) => String::new(),
    };
    let (paths, above) = (Vec::from_iter(parts.iter().map(path)), scope_path(inquiry, scope));
    let node = |(part, path): (&Part<'_>, &String)| {
        let (look, detail) = match *part {
            Part::Symbol(symbol) => {
                let (code, mut node) = (Code::Symbol(symbol), Code::Symbol(symbol).node(inquiry));
                node.detail = format!("{}, line {}", code.kind(inquiry), code.place(inquiry).line);
                return Node { action: Some(Action::Go(code.scene(inquiry))), ..node };
            }
            Part::File(file) => {
                (Look::File, counted(inquiry.view.source(file).line_count() as usize, "line"))
            }
            Part::Group { kind: ServiceKind::Module, ref files, .. } => {
                (Look::Folder, counted(files.len(), "file"))
            }
            Part::Group { kind, ref files, .. } => {
                (Look::Service, format!("{}, {}", kind.label(), counted(files.len(), "file")))
            }
        };
        let title = short(path.strip_prefix(above.trim_end_matches('*')).unwrap_or(path), &paths);
        Node {
            description: format!("{path}, {detail}"),
            action: Some(Action::Go(Scene::project(path))),
            ..Node::new(Key::of(path), look, title, detail)
        }
    };
    parts.iter().zip(&paths).map(node).collect()
}

/// A path, or of a long one the end that no other has.
fn short(path: &str, all: &[String]) -> String {
    const LONG_BYTES: usize = 22;
    if path == "*" {
        return "./*".to_owned();
    }
    let is_own = |end: &&str| {
        *end != "*"
            && all.iter().filter(|it| it.strip_suffix(*end).is_some_and(|it| it.ends_with('/'))).count() <= 1
    };
    let mut ends =
        (1..path.split('/').count()).map(|it| last_names(path, it)).filter(|it| it.len() < path.len());
    match (path.len() > LONG_BYTES).then(|| ends.find(is_own)).flatten() {
        Some(end) if end.ends_with(['/', '*']) => format!("…/{end}"),
        Some(end) => end.to_owned(),
        None => path.to_owned(),
    }
}

/// What some parts are.
pub(super) fn noun<'p>(parts: impl Iterator<Item = &'p Part<'p>>) -> &'static str {
    let nouns = parts.map(|it| match it {
        Part::Group { .. } => "folder",
        Part::File(_) => "file",
        Part::Symbol(_) => "symbol",
    });
    nouns.reduce(|left, right| if left == right { left } else { "part" }).unwrap_or("part")
}

/// `12 uses`, `3 http links, 1 of them possible`.
pub(super) fn amount(arrow: &Arrow) -> String {
    let noun = arrow.medium.map_or("use".to_owned(), |it| format!("{} link", it.label()));
    match (arrow.weight.proven, arrow.weight.possible) {
        (proven, 0) => counted(proven, &noun),
        (0, possible) => counted(possible, &format!("possible {noun}")),
        (_, possible) => format!("{}, {possible} of them possible", counted(arrow.weight.total(), &noun)),
    }
}

pub(super) fn summary(scope: Scope<'_>, level: &Level<'_>) -> &'static str {
    match (scope, level.parts.is_empty(), level.arrows.is_empty()) {
        (Scope::File(_), true, _) => "This file defines no symbols. Go up a level, or search for a name.",
        (_, true, _) => "No source file in a known language is here. `crowfly status` says what is indexed.",
        (_, _, true) => "None of these is proven to use another.",
        _ => "An arrow points at what is used, and counts the places.",
    }
}
