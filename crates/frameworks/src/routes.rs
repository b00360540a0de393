//! How a web framework spells its routes. `crowfly-analysis` reads a file's facts by these tables, as it
//! takes a resolver to find a route's handler and its router.

use crowfly_facts::{ExprId, FileFacts, Specifier};

use crate::{FRAMEWORKS, imports};

/// The HTTP methods that have names of their own in frameworks.
pub const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// One way to declare routes.
pub struct RouteStyle {
    /// A file that declares or mounts routes has one of these words. No other file's facts are loaded.
    pub markers: &'static [&'static str],
    /// The libraries that a declaring name may be imported from: see [`Self::admits`].
    pub libraries: &'static [&'static str],
    /// The names that declare a route for one method.
    pub by_method: Option<MethodNames>,
    /// The names that declare a route and leave its methods to the arguments.
    pub by_arguments: &'static [&'static str],
    /// The method of such a route if the arguments name none. Without one, the route takes all.
    pub implied_method: Option<&'static str>,
    /// Where the handler is.
    pub handler: Handler,
    /// Whether a path has to start with a slash, which tells a route from a lookup in a map.
    pub is_rooted: bool,
    /// The keywords of the arguments that may also be given by position.
    pub keywords: Keywords,
    /// Names in a handler's argument that are not the handler, such as Django's `as_view`.
    pub adapters: &'static [&'static str],
    /// Names that give a prefix to the routes of a class, or of the router that they make.
    pub groups: &'static [&'static str],
    /// Fills in the placeholders that a class's prefix may have.
    pub expand_prefix: fn(prefix: &str, class: &str, method: &str) -> String,
    /// Names that put another router or module under a prefix.
    pub mounts: &'static [&'static str],
}

/// Where a route's handler is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handler {
    /// The function that carries the route as a decorator, annotation or attribute.
    Decorated,
    /// The last positional argument.
    Last,
    /// The functions in the last argument, each after its method: `get(show).post(update)`.
    ByMethod,
}

/// Names such as `GetMapping` and `PostMapping`.
#[derive(Clone, Copy)]
pub struct MethodNames {
    pub(crate) before: &'static str,
    pub(crate) case: Case,
    pub(crate) after: &'static str,
}

/// How a name spells an HTTP method.
#[derive(Clone, Copy)]
pub(crate) enum Case {
    Lower,
    Title,
    Upper,
}

/// The keywords that name each argument of a route, a group or a mount.
#[derive(Clone, Copy)]
pub struct Keywords {
    /// Of the path.
    pub path: &'static [&'static str],
    /// Of the handler.
    pub handler: &'static [&'static str],
    /// Of the HTTP methods.
    pub methods: &'static [&'static str],
    /// Of the prefix of a group or a mount.
    pub prefix: &'static [&'static str],
}

impl Keywords {
    pub(crate) const NONE: Self = Self { path: &[], handler: &[], methods: &[], prefix: &[] };
}

impl MethodNames {
    /// The method and nothing else.
    pub(crate) const fn bare(case: Case) -> Option<Self> {
        Some(Self { before: "", case, after: "" })
    }

    fn method(self, name: &str) -> Option<&'static str> {
        let word = name.strip_prefix(self.before)?.strip_suffix(self.after)?;
        let method = METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))?;
        let capitals = match self.case {
            Case::Lower => 0,
            Case::Title => 1,
            Case::Upper => word.len(),
        };
        word.bytes().enumerate().all(|(at, it)| it.is_ascii_uppercase() == (at < capitals)).then_some(method)
    }
}

impl RouteStyle {
    /// What styles with decorators start from.
    pub(crate) const DECORATED: Self = Self {
        markers: &[],
        libraries: &[],
        by_method: None,
        by_arguments: &[],
        implied_method: None,
        handler: Handler::Decorated,
        is_rooted: false,
        keywords: Keywords::NONE,
        adapters: &[],
        groups: &[],
        expand_prefix: |prefix, _, _| prefix.to_owned(),
        mounts: &[],
    };
    /// What styles with calls start from.
    pub(crate) const CALLED: Self = Self { handler: Handler::Last, is_rooted: true, ..Self::DECORATED };

    /// Whether a name declares a route.
    pub fn declares(&self, name: &str) -> bool {
        self.by_arguments.contains(&name) || self.method_of(name).is_some()
    }

    /// The method that a name stands for.
    pub fn method_of(&self, name: &str) -> Option<&'static str> {
        self.by_method?.method(name)
    }

    /// Whether the name that `expression` reaches may be this framework's. It is not if the file imports
    /// it from another library, as with `axios.get`. `is_library` tells those from the project's modules.
    pub fn admits(
        &self,
        facts: &FileFacts,
        expression: ExprId,
        is_library: impl Fn(Specifier<'_>) -> bool,
    ) -> bool {
        imports::explicit(facts, expression).is_none_or(|module| {
            self.libraries.iter().any(|library| imports::is_within(module, library)) || !is_library(module)
        })
    }
}

/// The styles of the frameworks of a language.
pub fn styles(language: &str) -> impl Iterator<Item = &'static RouteStyle> {
    FRAMEWORKS.iter().filter(move |it| it.languages.contains(&language)).flat_map(|it| it.routes)
}
