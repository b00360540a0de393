//! Which services and modules does a project have, and which of them call which?
//!
//! A [`Service`] is a folder with its own manifest or entry point. The other files form the top modules.
//! An [`Arrow`] sums up the uses and the [links](crate::links) from one to another.

mod arrows;
mod folders;
mod uses;

use crowfly_resolve::FileId;

pub(crate) use self::folders::split;
pub(crate) use self::uses::Uses;
use crate::category::is_migration;
use crate::links::Medium;
use crate::{Analysis, Category, View};

/// A folder, and the source files below it that no deeper one has. Tests, migrations and vendored code are in none.
#[derive(Debug)]
pub struct Service<'a> {
    /// With a `/` at its end; empty for the root.
    pub folder: &'a str,
    /// What makes it one.
    pub kind: ServiceKind,
    /// Ascending.
    pub files: Vec<FileId>,
}

/// What sets a folder apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServiceKind {
    /// It has a manifest, such as `package.json`.
    Package,
    /// It has an entry point, such as `main.go`.
    Program,
    /// It is one of the top folders of the rest.
    Module,
}

/// All that leads from one service to another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arrow {
    /// The position of the service that uses or sends.
    pub from: usize,
    /// The position of the other.
    pub to: usize,
    /// How many files of the one are proven to use a function or type of the other.
    pub files: usize,
    /// By medium.
    pub links: Vec<LinkCount>,
}

/// How many places send messages of one kind along an arrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkCount {
    /// The kind.
    pub medium: Medium,
    /// Those that are proven to arrive there.
    pub proven: usize,
    /// Those that may.
    pub possible: usize,
}

/// The services of a project and the arrows between them.
#[derive(Debug)]
pub struct Graph<'a> {
    /// The largest first.
    pub services: Vec<Service<'a>>,
    /// Those with links first, and then the heaviest.
    pub arrows: Vec<Arrow>,
    /// Whether only some files were read, so that counts are too low and light arrows may be missing.
    pub is_sampled: bool,
    pub(crate) uses: Uses,
}

/// The graph of the files that the analysis includes.
pub fn graph<'a>(analysis: &Analysis<'a>) -> Graph<'a> {
    let view = analysis.view;
    let mut files = Vec::from_iter(view.source_files().filter(|&it| analysis.includes(it)));
    let best =
        files.iter().filter(|&&it| !is_migration(view, it)).map(|&it| Category::of_path(view, it)).min();
    files.retain(|&it| is_in_service(view, it, best));
    let services = split(view, "", &files);
    let uses = Uses::in_sample(view, &services, |file| Some(Category::of_path(view, file)) == best);
    let arrows = arrows::between(analysis, &services, &uses);
    Graph { is_sampled: uses.is_sampled || arrows.is_truncated, services, arrows: arrows.items, uses }
}

/// Whether a file is in the services of a category. A generated client sends the requests of the service that holds it.
pub(crate) fn is_in_service(view: &View<'_>, file: FileId, category: Option<Category>) -> bool {
    let own = Category::of_path(view, file);
    (Some(own) == category || own == Category::Generated) && !is_migration(view, file)
}

impl ServiceKind {
    /// Its name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Package => "package",
            Self::Program => "program",
            Self::Module => "module",
        }
    }
}
