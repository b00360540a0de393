//! Files that are routes by where they are, as in Next.js.

use crowfly_facts::{DEFAULT_EXPORT, Shape, WHOLE_EXPORT};
use crowfly_frameworks::routes::{FileRoutes, METHODS, RouteStyle, Serves, method_named};
use crowfly_resolve::{FileId, Project};
use rustc_hash::FxHashMap;

use super::handlers::{Finder, Handler};
use super::pattern::Piece;
use super::tree::{Entry, Place};
use super::{Route, code, settings};
use crate::constants::Value;
use crate::{Analysis, Site};

/// A file in one of a framework's folders.
pub(super) struct Found<'a> {
    pub(super) file: FileId,
    rule: &'static FileRoutes,
    /// The folder of its package, with a slash unless it is the root.
    package: &'a str,
    /// The names of the folders and the file below the framework's folder, without the extension.
    below: &'a str,
}

/// Those of some files that a rule makes routes of. It reads no source.
pub(super) fn find<'a>(
    analysis: &Analysis<'a>,
    rules: &'static [FileRoutes],
    files: &[FileId],
) -> Vec<Found<'a>> {
    let (view, mut depends, mut found) = (analysis.view, FxHashMap::default(), Vec::new());
    for &file in files {
        let (path, mut claimed) = (view.path(file), None);
        for rule in rules {
            let mut splits = rule.folders.iter().flat_map(|it| splits(path, it));
            let is_package = |&(package, _): &(&'a str, &'a str)| {
                *depends.entry(package).or_insert_with(|| {
                    let manifest = view.snapshot.manifest(&format!("{package}package.json"));
                    manifest.is_some_and(|it| it.contains(&format!("\"{}\":", rule.package)))
                })
            };
            let Some((package, below)) = splits.find(is_package) else { continue };
            let below = below.rsplit_once('.').map_or(below, |it| it.0);
            let is_private = below.split('/').any(|name| rule.private.iter().any(|it| name.starts_with(it)));
            let is_named_so = rule.stem.is_none_or(|it| below.rsplit('/').next() == Some(it));
            // A folder within another, such as `pages/api`, has a rule of its own that comes first.
            if is_named_so
                && !is_private
                && !below.ends_with(".d")
                && *claimed.get_or_insert(rule.folders) == rule.folders
            {
                found.push(Found { file, rule, package, below });
            }
        }
    }
    found
}

/// What stands before and after each occurrence of a folder in a path.
fn splits<'p>(path: &'p str, folder: &'static str) -> impl Iterator<Item = (&'p str, &'p str)> {
    path.match_indices(folder).filter_map(move |(at, _)| {
        let (before, below) = (&path[..at], path[at + folder.len()..].strip_prefix('/')?);
        (before.is_empty() || before.ends_with('/')).then_some((before, below))
    })
}

pub(super) fn routes(analysis: &Analysis<'_>, style: &'static RouteStyle, files: &[Found<'_>]) -> Vec<Route> {
    let (mut routes, mut places) = (Vec::new(), FxHashMap::default());
    for found in files {
        let place = places.entry(found.package).or_insert_with(|| {
            let prefix = found
                .rule
                .prefix_setting
                .and_then(|it| settings::spelled_prefix(analysis, found.package, it));
            Place {
                prefix: Vec::from_iter(
                    prefix.map(|it| Piece { is_optional: true, ..Piece::new(it, style.syntax) }),
                ),
                application: Some(Site { file: found.file, offset: 0 }),
                ..Place::default()
            }
        });
        let (path, ending) = found.path();
        let exports = match found.rule.serves {
            Serves::ByMethod => Vec::from_iter(METHODS.map(|it| (it, vec![it]))),
            Serves::Export(name, methods) => vec![(name, methods.to_vec())],
            Serves::ByEnding => vec![(DEFAULT_EXPORT, Vec::from_iter(ending))],
        };
        for (name, methods) in exports {
            for (site, handler) in handlers(analysis, style, found.file, name).unwrap_or_default() {
                let path = vec![Piece::new(&path, style.syntax)];
                routes.push(
                    Entry { methods: methods.clone(), path, ..Entry::new(style, site, handler) }
                        .at(analysis, place),
                );
            }
        }
    }
    routes
}

impl Found<'_> {
    /// With the method that ends the file's name, if the rule reads one.
    fn path(&self) -> (String, Option<&'static str>) {
        let by_ending = self.below.rsplit_once('.').filter(|_| matches!(self.rule.serves, Serves::ByEnding));
        let ending = by_ending.and_then(|(rest, word)| Some((rest, method_named(word)?)));
        let mut names = Vec::from_iter(ending.map_or(self.below, |it| it.0).split('/'));
        names.pop_if(|it| self.rule.stem.is_some() || *it == "index");
        names.retain(|name| !self.rule.groups.iter().any(|it| name.starts_with(it)));
        let path = names.into_iter().fold(self.rule.prefix.to_owned(), |path, it| format!("{path}/{it}"));
        (path, ending.map(|it| it.1))
    }
}

/// The handlers that a file exports under a name.
fn handlers(
    analysis: &Analysis<'_>,
    style: &'static RouteStyle,
    file: FileId,
    name: &str,
) -> Option<Vec<(Site, Handler)>> {
    let facts = analysis.view.facts(file);
    let exported = |name| Some((name, *facts.named_in(facts.exports, facts.find_name(name)?).first()?));
    let (name, id) = exported(name).or_else(|| exported(WHOLE_EXPORT).filter(|_| name == DEFAULT_EXPORT))?;
    let symbol = code::export(analysis, file, name);
    let offset = symbol.filter(|it| it.file == file).map_or(facts[id].offset, |it| facts[it.id].offset);
    let site = Site { file, offset };
    let Some(symbol) = symbol else { return Some(vec![(site, Handler::default())]) };
    let held = analysis.view.facts(symbol.file);
    if let Some(Shape::Object(entries)) = held.initialiser(symbol.id).map(|it| it.shape) {
        let of_entry = |written| Finder::new(analysis, style).value(Value { file: symbol.file, written });
        let named = |it: Handler| (site, Handler { named: it.named.or(Some(symbol)), ..it });
        return Some(held[entries].iter().filter_map(of_entry).map(named).collect());
    }
    let handler = Finder::new(analysis, style).symbol(symbol).unwrap_or_default();
    Some(vec![(
        site,
        Handler { named: handler.named.or(held.is_symbol(symbol.id).then_some(symbol)), ..handler },
    )])
}
