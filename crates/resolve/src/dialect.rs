//! The traits that several type systems share, and each language's names for common things.

/// What the core knows of a language as data. Start from [`Dialect::PLAIN`].
///
/// A field belongs here only if several languages set it. A rule of one language belongs in its
/// [`Semantics`](crate::semantics::Semantics). Internal: it may change in any release.
#[derive(Debug)]
pub struct Dialect {
    /// Languages of one family use each other's symbols.
    pub family: &'static str,
    /// Other families whose symbols it can use, though no such use is ever proven.
    pub neighbours: &'static [&'static str],
    /// What joins the parts of a qualified name.
    pub separator: &'static str,

    /// Objects may have members that no type declares, and libraries may hand back the project's objects.
    pub dynamic: bool,
    /// A type satisfies an interface by having its members.
    pub structural_interfaces: bool,
    /// A bare name finds the members, inherited ones too, of the types around it.
    pub implicit_this: bool,
    /// Each overload is a symbol of its own.
    pub overloads_are_symbols: bool,
    /// A statement may end with its line.
    pub line_ends_statement: bool,
    /// A function may be given more arguments than it has parameters, or fewer.
    pub surplus_arguments: bool,
    /// Code may leave types out, so that the candidates of its references are worth estimating.
    pub untyped: Option<&'static crate::untyped::Untyped>,

    /// The stubs, below [`PRELUDE_ROOT`](crate::PRELUDE_ROOT), that `Expr::Builtin` searches.
    pub builtins: &'static [&'static str],
    /// The builtin type that every type inherits from.
    pub root_class: Option<&'static str>,
    /// The builtin type, generic in its element, whose members tuples have.
    pub tuple_class: Option<&'static str>,
    /// The builtin type whose members functions have.
    pub function_class: Option<&'static str>,
    /// The member names that constructors are defined under, in order of preference.
    pub constructors: &'static [&'static str],
    /// The keywords that call a constructor without naming its class.
    pub constructor_words: &'static [&'static str],
    /// The member that runs when an instance is called.
    pub call_member: Option<&'static str>,
    /// The method whose result is searched next when a type lacks a member.
    pub dereference: Option<&'static str>,
}

impl Dialect {
    /// A statically typed language with nothing unusual.
    pub const PLAIN: Self = Self {
        family: "",
        neighbours: &[],
        separator: ".",
        dynamic: false,
        structural_interfaces: false,
        implicit_this: false,
        overloads_are_symbols: false,
        line_ends_statement: false,
        surplus_arguments: false,
        untyped: None,
        builtins: &[],
        root_class: None,
        tuple_class: None,
        function_class: None,
        constructors: &[],
        constructor_words: &["super", "this"],
        call_member: None,
        dereference: None,
    };
}
