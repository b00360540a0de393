//! The functions and decorators that build a tree of routes, and where each has its arguments.

use super::{Syntax, method_named};

/// Some functions or decorators that do the same with the same arguments.
#[derive(Clone, Copy)]
pub struct Verb {
    /// What they are called.
    pub names: Names,
    /// What they do.
    pub action: Action,
    /// The path or the prefix.
    pub path: Slot,
    /// The handler, or what is mounted.
    pub target: Slot,
    /// The HTTP methods, unless its name gives one.
    pub methods: Slot,
    /// The methods where nothing gives any. Empty for all.
    pub implied: &'static [&'static str],
    /// The name of the route, or the namespace of the routes within.
    pub name: Slot,
    /// How its path is spelled, if not as the style's others are.
    pub syntax: Option<Syntax>,
}

/// What a [`Verb`] does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Adds a route to its receiver.
    Route,
    /// The same as a decorator of the handler.
    Decorate,
    /// Adds the routes of a class with [actions](super::Actions).
    Register,
    /// Makes a router under a prefix, within its receiver if it has one.
    Group,
    /// Makes a router under a prefix, within the one that it is given.
    Wrap,
    /// Makes a group whose routes need no path of their own: `route("/x").get(show)`.
    Resource,
    /// The same, where those routes also take all below the path.
    Subtree,
    /// Puts routers under a prefix of its receiver.
    Mount,
    /// The same, where a prefix takes the place of the router's own.
    Remount,
    /// Calls a function with a router under a prefix of its receiver.
    Plug,
    /// Mounts a list of decorated functions.
    Collect,
    /// Narrows the methods of the route in its chain of calls.
    Restrict,
}

/// The names of a [`Verb`].
#[derive(Clone, Copy)]
pub enum Names {
    /// These.
    Listed(&'static [&'static str]),
    /// One for each HTTP method, with a text before and after it: `GetMapping`.
    ByMethod(&'static str, Case, &'static str),
}

/// How a name spells an HTTP method.
#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Title,
    Upper,
}

/// Where an argument is. A keyword also finds an entry of an object that is given by position.
#[derive(Clone, Copy)]
pub struct Slot {
    /// Its place among those without a keyword.
    pub position: Position,
    /// Its keywords.
    pub keywords: &'static [&'static str],
}

/// A place among the arguments without a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// It is never given by position.
    None,
    /// From 0.
    At(usize),
    /// The first, if that is a path. It may be left out.
    Leading,
    /// This one and all after it.
    From(usize),
    /// The last.
    Last,
}

impl Slot {
    pub(crate) const NONE: Self = Self { position: Position::None, keywords: &[] };
    pub(crate) const LEADING: Self = Self { position: Position::Leading, ..Self::NONE };
    pub(crate) const LAST: Self = Self { position: Position::Last, ..Self::NONE };

    pub(crate) const fn at(position: usize) -> Self {
        Self { position: Position::At(position), ..Self::NONE }
    }

    pub(crate) const fn from(position: usize) -> Self {
        Self { position: Position::From(position), ..Self::NONE }
    }

    /// The first argument, for the readers that have no table of their own.
    pub const FIRST: Self = Self::at(0);

    /// An argument that only has keywords.
    pub const fn keyed(keywords: &'static [&'static str]) -> Self {
        Self { keywords, ..Self::NONE }
    }

    pub(crate) const fn or(self, keywords: &'static [&'static str]) -> Self {
        Self { keywords, ..self }
    }

    /// Whether the verb has no such argument.
    pub fn is_none(self) -> bool {
        self.position == Position::None && self.keywords.is_empty()
    }
}

impl Verb {
    /// One that takes a path first and its target last.
    pub(crate) const fn new(action: Action, names: &'static [&'static str]) -> Self {
        Self {
            names: Names::Listed(names),
            action,
            path: Slot::FIRST,
            target: Slot::LAST,
            methods: Slot::NONE,
            implied: &[],
            name: Slot::NONE,
            syntax: None,
        }
    }

    /// The same, named after each HTTP method.
    pub(crate) const fn by_method(action: Action, case: Case) -> Self {
        Self::new(action, &[]).around("", case, "")
    }

    pub(crate) const fn around(self, before: &'static str, case: Case, after: &'static str) -> Self {
        Self { names: Names::ByMethod(before, case, after), ..self }
    }

    pub(crate) const fn path(self, path: Slot) -> Self {
        Self { path, ..self }
    }

    pub(crate) const fn target(self, target: Slot) -> Self {
        Self { target, ..self }
    }

    pub(crate) const fn methods(self, methods: Slot, implied: &'static [&'static str]) -> Self {
        Self { methods, implied, ..self }
    }

    pub(crate) const fn named(self, name: Slot) -> Self {
        Self { name, ..self }
    }

    /// Whether it goes by this name.
    pub fn is_called(&self, name: &str) -> bool {
        match self.names {
            Names::Listed(names) => names.contains(&name),
            Names::ByMethod(..) => self.method_of(name).is_some(),
        }
    }

    /// The method that one of its names stands for.
    pub fn method_of(&self, name: &str) -> Option<&'static str> {
        let Names::ByMethod(before, case, after) = self.names else { return None };
        let word = name.strip_prefix(before)?.strip_suffix(after)?;
        let capitals = match case {
            Case::Lower => 0,
            Case::Title => 1,
            Case::Upper => word.len(),
        };
        let is_spelled = word.bytes().enumerate().all(|(at, it)| it.is_ascii_uppercase() == (at < capitals));
        method_named(word).filter(|_| is_spelled)
    }
}
