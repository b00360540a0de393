//! The prefixes that files of settings give to all routes.

use std::cell::RefCell;

use crowfly_facts::Role;
use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashMap;

use super::controllers::Reader;
use super::pattern::Piece;
use crate::Analysis;

/// The prefix of each folder that has been looked at.
#[derive(Default)]
struct Known(RefCell<FxHashMap<String, Option<String>>>);

/// The path that a file's application is deployed at, as Spring's `server.servlet.context-path` gives it.
pub(super) fn deployment_prefix(reader: Reader<'_, '_>, file: FileId) -> Option<Piece> {
    let (view, (names, keys)) = (reader.analysis.view, reader.rules.prefix_settings);
    let (path, known) = (view.path(file), reader.analysis.memo(Known::default));
    let folder = &path[..path.find("src/main/").filter(|_| !names.is_empty())? + "src/main/".len()];
    let read = || {
        let mut texts = names.iter().filter_map(|it| view.snapshot.manifest(&format!("{folder}{it}")));
        texts.find_map(|it| value_of(&it, keys))
    };
    let prefix = known.0.borrow_mut().entry(folder.to_owned()).or_insert_with(read).clone()?;
    Some(Piece { is_optional: true, ..Piece::new(prefix, reader.style.syntax) })
}

/// The path under a key with one of some endings, in a file of properties or the first document of YAML.
fn value_of(text: &str, endings: &[&str]) -> Option<String> {
    let mut open: Vec<(usize, &str)> = Vec::new();
    text.lines().skip_while(|it| *it == "---").take_while(|it| *it != "---").find_map(|line| {
        let (key, value) = line.split_once([':', '=']).filter(|it| !it.0.contains('#'))?;
        let indent = key.len() - key.trim_start().len();
        open.retain(|it| it.0 < indent);
        open.push((indent, key.trim()));
        let path = Vec::from_iter(open.iter().map(|it| it.1)).join(".");
        let value = value.split_whitespace().next()?.trim_matches(['"', '\'']);
        (value.starts_with('/') && value.len() > 1 && endings.iter().any(|it| path.ends_with(it)))
            .then(|| value.to_owned())
    })
}

/// The path that a package's settings in JavaScript spell under a key, as in `basePath: "/shop"`.
pub(super) fn spelled_prefix(
    analysis: &Analysis<'_>,
    package: &str,
    (stem, key): (&str, &str),
) -> Option<String> {
    let view = analysis.view;
    let file = ["js", "mjs", "cjs", "ts", "mts"]
        .iter()
        .find_map(|it| view.snapshot.file(&format!("{package}{stem}.{it}")))?;
    let facts = view.facts(file);
    let defined = facts.named(key).iter().map(|&it| facts[it].offset);
    let written = facts.references.iter().filter(|it| it.role == Role::Write && &facts[it.name] == key);
    defined.chain(written.map(|it| it.offset)).find_map(|offset| {
        let after = view.source(file).text.get(offset as usize + key.len()..)?.trim_start();
        let string = after.strip_prefix([':', '='])?.trim_start().strip_prefix(['"', '\''])?;
        Some(string.split_once(['"', '\''])?.0).filter(|it| it.starts_with('/')).map(str::to_owned)
    })
}
