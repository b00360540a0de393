//! What a framework reads from one file of routes, when files load each other.

use crowfly_facts::{ExprId, Written};

/// The routes of one file, and the files that it loads.
#[derive(Default)]
pub struct Grouped<'f> {
    /// Its routes, in their order.
    pub endpoints: Vec<Endpoint<'f>>,
    /// The files whose routes it adds.
    pub loads: Vec<Load<'f>>,
}

/// A route, with all that the groups of its own file add.
pub struct Endpoint<'f> {
    /// Where it is declared.
    pub offset: u32,
    /// What it is added to, which is not the framework's if it is a class of the workspace.
    pub router: ExprId,
    /// In capitals. Empty if it takes all.
    pub methods: Vec<&'static str>,
    /// Its prefixes and its own path.
    pub path: Vec<PathPart<'f>>,
    /// The parameters that must fit a converter or a regular expression.
    pub constraints: Vec<(&'f str, String)>,
    /// What code knows it by.
    pub name: Option<String>,
    /// What answers it.
    pub handler: Handled<'f>,
}

/// A file that is loaded within a group.
pub struct Load<'f> {
    /// How its path ends.
    pub ending: &'f str,
    /// What stands before the paths of its routes.
    pub prefix: Vec<PathPart<'f>>,
    /// What stands before their names.
    pub name: String,
}

/// Some segments of a path.
#[derive(Clone)]
pub enum PathPart<'f> {
    /// As the source has them, perhaps through constants.
    Written(&'f Written),
    /// As the framework makes them.
    Text(String),
}

/// What answers an [`Endpoint`].
#[derive(Clone, Copy)]
pub enum Handled<'f> {
    /// The function that a value is, or names last.
    By(&'f Written),
    /// A method of the class that a value names.
    ByMember(&'f Written, &'static str),
    /// The framework itself.
    Otherwise,
}
