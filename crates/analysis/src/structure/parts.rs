//! Dividing a scope into its parts.

use crowfly_facts::Kind;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use super::{Part, Scope};
use crate::services::{self, Service, ServiceKind, is_in_service};
use crate::{Analysis, Category, View};

/// The loose files of a folder are parts of their own while a level has no more parts than this, or if they are
/// most of its files.
const FEW_PARTS: usize = 14;
/// A service with more than this share of the files stands for them all, so its own parts are shown. So does a
/// type with this share of its file's text.
const FILLING_SHARE: f32 = 0.85;
/// How deep a symbol may lie within a part.
pub(super) const MOST_OWNERS: usize = 16;

/// The source files of a scope that are most the project's own. In a folder of tests those are the tests.
pub(super) struct Selection {
    pub(super) category: Option<Category>,
    pub(super) files: Vec<FileId>,
    pub(super) left_out: usize,
}

impl Selection {
    pub(super) fn of(view: &View<'_>, scope: Scope<'_>) -> Self {
        let all = Vec::from_iter(view.source_files().filter(|&it| scope.holds(view, it)));
        // Generated code alone goes with the product, whose table has it.
        let category = all.iter().map(|&it| Category::of_path(view, it)).min().map(|it| match it {
            Category::Generated => Category::Product,
            other => other,
        });
        let mut files = Vec::from_iter(all.iter().copied().filter(|&it| is_in_service(view, it, category)));
        if files.is_empty() {
            files.clone_from(&all);
        }
        Self { category, left_out: all.len() - files.len(), files }
    }
}

pub(super) fn of<'a>(analysis: &Analysis<'a>, scope: Scope<'a>, files: &[FileId]) -> Vec<Part<'a>> {
    match scope {
        Scope::Folder(folder) => of_folder(analysis.view, folder, files),
        Scope::Loose(_) => files.iter().copied().map(Part::File).collect(),
        Scope::File(file) => symbols(analysis, file).into_iter().map(Part::Symbol).collect(),
    }
}

fn of_folder<'a>(view: &View<'a>, parent: &'a str, files: &[FileId]) -> Vec<Part<'a>> {
    let mut services = services::split(view, parent, files);
    let fills = |it: &Service<'_>| {
        it.kind != ServiceKind::Module && it.files.len() as f32 > files.len() as f32 * FILLING_SHARE
    };
    if services.first().is_some_and(fills) {
        let Service { folder, files, .. } = services.remove(0);
        services.splice(0..0, services::split(view, folder, &files));
    }
    let folders = Vec::from_iter(services.iter().map(|it| it.folder));
    let total = files.len();
    let (mut parts, mut count) = (Vec::new(), services.len());
    for Service { folder, kind, files } in services {
        let is_flat = files.iter().all(|&it| Scope::Loose(folder).holds(view, it));
        let has_subfolders = folders.iter().any(|it| it.starts_with(folder) && *it != folder);
        let is_loose = kind == ServiceKind::Module && is_flat && (has_subfolders || folder == parent);
        if folders.len() == 1 && is_flat
            || is_loose && (files.len() == 1 || files.len() * 2 > total || count + files.len() <= FEW_PARTS)
        {
            count += files.len() - 1;
            parts.extend(files.into_iter().map(Part::File));
        } else {
            let scope = if is_loose { Scope::Loose(folder) } else { Scope::Folder(folder) };
            parts.push(Part::Group { scope, kind, files });
        }
    }
    parts
}

/// The outermost symbols of a file, with the members in place of a module, type or object that fills it.
fn symbols(analysis: &Analysis<'_>, file: FileId) -> Vec<Symbol> {
    let (view, mut held) = (analysis.view, FxHashMap::<_, Vec<Symbol>>::default());
    for symbol in view.symbols_in(file) {
        // A method that is written outside its type stands alone.
        let holds = |it: &Symbol| {
            it.file == file
                && view.facts(file).is_symbol(it.id)
                && view.definition(*it).span.contains(view.definition(symbol).offset)
        };
        let mut owners =
            std::iter::successors(Some(symbol), |&it| analysis.resolver.owner(it)).skip(1).take(MOST_OWNERS);
        held.entry(owners.find(holds)).or_default().push(symbol);
    }
    let length = |it: Symbol| view.definition(it).span.range().len() as f32;
    let held_by = |holder: Option<Symbol>| held.get(&holder).cloned().unwrap_or_default();
    let mut parts = held_by(None);
    loop {
        let total: f32 = parts.iter().map(|&it| length(it)).sum();
        let is_opened = |&it: &Symbol| {
            let kind = view.definition(it).kind;
            let is_container = |members: &Vec<Symbol>| {
                kind.is_class() || kind == Kind::Module || members.iter().any(|&it| view.is_callable(it))
            };
            length(it) > total * FILLING_SHARE && held.get(&Some(it)).is_some_and(is_container)
        };
        let Some(position) = parts.iter().position(is_opened) else { return parts };
        let mut members = held_by(Some(parts[position]));
        // Every method uses the fields, and those arrows would hide the calls.
        if members.iter().any(|&it| view.is_callable(it)) {
            members.retain(|&it| view.definition(it).kind != Kind::Field || view.runs_code(it));
        }
        parts.splice(position..=position, members);
    }
}

impl Scope<'_> {
    pub(super) fn holds(self, view: &View<'_>, file: FileId) -> bool {
        match self {
            Self::Folder(folder) => view.path(file).starts_with(folder),
            Self::Loose(folder) => view.path(file).strip_prefix(folder).is_some_and(|it| !it.contains('/')),
            Self::File(own) => own == file,
        }
    }

    /// The start of a path outside the scope, up to its first name that the scope's path lacks.
    pub(super) fn outermost_beside(self, path: &str) -> &str {
        let own = match self {
            Self::Folder(folder) | Self::Loose(folder) => folder,
            Self::File(_) => return path,
        };
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        folders.find(|it| !own.starts_with(it)).unwrap_or(path)
    }
}
