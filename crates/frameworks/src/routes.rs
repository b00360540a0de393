//! How a web framework declares its routes. `crowfly-analysis` reads facts by these tables, as it takes a
//! resolver to find a route's handler and its router.

mod declarations;
mod grouped;
mod verbs;

pub use self::declarations::{
    Actions, Blocks, Controllers, Conventional, Declaration, FileRoutes, Globals, Listed, Lists, Procedures,
    Routers, Serves, Views,
};
pub use self::grouped::{Endpoint, Grouped, Handled, Load, PathPart};
pub(crate) use self::verbs::Case;
pub use self::verbs::{Action, Names, Position, Slot, Verb};

/// The HTTP methods that have names of their own in frameworks.
pub const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// One way to declare routes.
pub struct RouteStyle {
    /// The libraries that its names come from.
    pub libraries: &'static [&'static str],
    /// Whether its names may be in sight without an import, as with C#'s implicit usings.
    pub is_ambient: bool,
    /// A workspace that uses it has one of these words. Empty if the markers say enough.
    pub signs: &'static [&'static str],
    /// A file that declares or mounts routes has one of these words. No other file is searched.
    pub markers: &'static [&'static str],
    /// What declares a route.
    pub declaration: Declaration,
    /// How a path spells its parameters.
    pub syntax: Syntax,
    /// How a path is put after a prefix.
    pub joint: Joint,
    /// Which of several routes that fit a request answers it.
    pub precedence: Precedence,
    /// Whether `/Orders` fits `/orders`.
    pub ignores_case: bool,
    /// How a class handles requests, if one can.
    pub views: Option<&'static Views>,
    /// What stands between a namespace and the name of a route. Empty if routes have no names.
    pub name_separator: &'static str,
}

/// How a path spells its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `<id>`, `<int:id>`, `<rest..>`.
    Angles,
    /// `{id}`, `{id:int}`, `{id:[0-9]+}`, `{id?}`, `{*rest}`, `**`.
    Braces,
    /// Like braces, and a path that ends in a slash also takes all below it.
    Subtrees,
    /// `:id`, `:id?`, `:id(\d+)`, `{/:id}`, `*rest`.
    Colons,
    /// `:id`, `(/:id)`, `*rest`. A request may add a format to any path, as in `/orders.json`.
    Parentheses,
    /// `[id]`, `[[id]]`, `[...rest]`.
    Brackets,
    /// A regular expression. Without `$` it takes all that starts so.
    Regex,
}

/// How a path is put after a prefix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    /// With nothing between them.
    Bare,
    /// With one slash between them. The path `/` adds nothing.
    Slash,
    /// With one slash between them. The path `/` adds a slash.
    TrailingSlash,
}

/// Which of several routes that fit a request answers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    /// The one with a fixed segment where the others first have a parameter.
    Specific,
    /// The one that was added first.
    First,
    /// The same, but a route for all methods is taken for middleware, which hands the request on.
    Chain,
    /// The first whose path fits, even if it refuses the method.
    FirstPath,
}

impl RouteStyle {
    /// What the styles start from.
    pub(crate) const PLAIN: Self = Self {
        libraries: &[],
        is_ambient: false,
        signs: &[],
        markers: &[],
        declaration: Declaration::Routers(Routers::NONE),
        syntax: Syntax::Braces,
        joint: Joint::Slash,
        precedence: Precedence::Specific,
        ignores_case: false,
        views: None,
        name_separator: "",
    };
}

/// The HTTP method that a word spells, in any case.
pub fn method_named(word: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))
}
