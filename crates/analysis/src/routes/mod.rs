//! HTTP routes, read by the tables of `crowfly-frameworks`.
//!
//! A reader for each way of declaring routes gives *entries*: a path and a handler on one *router*. Routers
//! are *mounted* in each other, and each way from an entry to an outermost router is one [`Route`].
//!
//! ```text
//! orders.get("/:id", show)        an entry on the router that `Router()` made
//! app.use("/orders", orders)      a mount of that router in the one that `express()` made
//! ```

mod arguments;
mod blocks;
mod calls;
mod code;
mod controllers;
mod conventional;
mod files;
mod gateway;
mod globals;
mod grouped;
mod handlers;
mod listed;
mod lists;
mod lookup;
mod loops;
mod matching;
mod outermost;
mod pattern;
mod procedures;
mod routers;
mod settings;
mod shortlist;
mod sources;
mod syntax;
mod tables;
mod tree;
mod views;

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use crowfly_frameworks::routes::RouteStyle;
use crowfly_resolve::{FileId, Symbol};

pub use self::controllers::declared_requests;
pub use self::lookup::{Lookup, lookup, matching, named};
pub use self::matching::{Match, answering};
use self::pattern::Pattern;
use self::shortlist::Shortlists;
pub use self::tables::of_handler;
pub(crate) use self::tables::of_handlers;
use crate::{Analysis, Site};

/// A path that leads to a handler.
#[derive(Clone)]
pub struct Route {
    /// Where it is declared.
    pub site: Site,
    /// The symbol that a person would call its handler. None for a function without a name, or a library's.
    pub handler: Option<Symbol>,
    /// The function that runs, which may have no name. It is a class where a library's base does the work.
    pub function: Option<Symbol>,
    /// What Django's `reverse` or Flask's `url_for` knows it by, or the dotted path of a procedure.
    pub name: Option<String>,
    /// The class whose instance handles it, which may inherit the function.
    pub class: Option<Symbol>,
    methods: Vec<&'static str>,
    pattern: Arc<Pattern>,
    style: &'static RouteStyle,
    /// Tells the outermost routers apart, where that is known.
    application: Option<Site>,
    /// Where it and each mount around it are added, outermost first.
    order: Arc<[Site]>,
    is_test: bool,
}

/// `GET|POST /orders/{id}`.
impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.methods.is_empty() { "" } else { " " };
        write!(formatter, "{}{space}{}", self.methods.join("|"), self.path())
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self} at {:?}", self.site)
    }
}

impl Route {
    /// In capitals. Empty if it takes all.
    pub fn methods(&self) -> &[&'static str] {
        &self.methods
    }

    /// As its framework writes it, after all prefixes that are known. An unknown part within it is `…`.
    pub fn path(&self) -> &str {
        &self.pattern.text
    }

    /// Whether all of the path is known. If not, it may stand under a prefix that could not be followed.
    pub fn is_complete(&self) -> bool {
        self.pattern.is_complete()
    }

    fn allows(&self, method: Option<&str>) -> bool {
        let is_listed = |method: &str| self.methods.iter().any(|it| it.eq_ignore_ascii_case(method));
        self.methods.is_empty() || method.is_none_or(is_listed)
    }
}

/// All routes of the workspace, in the order of places.
pub fn table(analysis: &Analysis<'_>) -> Rc<Vec<Route>> {
    analysis.memo(|| tables::all(analysis))
}

fn shortlists(analysis: &Analysis<'_>) -> Rc<Shortlists> {
    analysis.memo(|| Shortlists::of(&table(analysis)))
}

/// The routes that have this name in any namespace, in the order of places.
pub(crate) fn namesakes(analysis: &Analysis<'_>, name: &str) -> Vec<Route> {
    let table = table(analysis);
    shortlists(analysis).for_name(name).iter().map(|&it| table[it].clone()).collect()
}

/// The routes of the files that `admits` lets through, in the order of places.
pub(crate) fn all(analysis: &Analysis<'_>, admits: impl Fn(FileId) -> bool) -> Vec<Route> {
    table(analysis).iter().filter(|it| admits(it.site.file)).cloned().collect()
}
