//! Things that a file declares.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::{DefId, ExprId, List, NameId, Namespaces, ScopeId, Span};

/// One place that binds a name, or an unnamed function, object or extension.
///
/// Definitions of one name in one scope are places of one symbol (getter and setter, each
/// `self.x =`), unless the language treats overloads as separate symbols.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// The name it binds. For an extension, the last word of the type that it extends.
    pub name: NameId,
    /// What it is.
    pub kind: Kind,
    /// Its modifiers.
    pub flags: Flags,
    /// The namespaces that it occupies.
    pub namespaces: Namespaces,
    /// The scope that holds it.
    pub scope: ScopeId,
    /// The first byte of its name token.
    pub offset: u32,
    /// The whole declaration, with its body and decorators but without its doc comment.
    pub span: Span,
    /// The part of `span` to show as its signature. Empty means the line of its name.
    pub signature: Span,
    /// Its doc comment or docstring, delimiters included.
    pub doc: Span,
    /// Only names lowered from this expression on see it. `None` means the whole scope does.
    pub visible_from: Option<ExprId>,
    /// The scope that holds its members.
    pub members: Option<ScopeId>,
    /// A type expression: the declared type, a function's return type, what a type alias stands
    /// for, a type parameter's default, or the type that an extension extends.
    pub declared: Option<ExprId>,
    /// A value expression: the initialiser, the union of a function's returns, or what an
    /// [`Kind::Alias`] points at.
    pub value: Option<ExprId>,
    /// Its own type parameters.
    pub type_parameters: List<DefId>,
    /// Its parameters, a [`Flags::RECEIVER`] first. For a type without a constructor, the fields
    /// that its implicit one takes.
    pub parameters: List<DefId>,
    /// Type expressions: supertypes, a type parameter's bounds, or the trait that an extension implements.
    pub bases: List<ExprId>,
    /// For a generated member, the written one that its uses are reported under.
    pub stands_for: Option<DefId>,
}

/// What a [`Definition`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// A namespace or inline module.
    Module,
    /// A class or record.
    Class,
    /// A struct or union.
    Struct,
    /// An interface or protocol.
    Interface,
    /// A trait.
    Trait,
    /// An enumeration.
    Enum,
    /// Another name for a type expression. Unlike an [`Kind::Alias`] it is a symbol of its own.
    TypeAlias,
    /// A type parameter, or an associated type that a trait leaves open.
    TypeParameter,
    /// An object literal, type literal or anonymous class.
    Object,
    /// Members added to a type from outside: an impl, a Go method's receiver, a prototype.
    Extension,
    /// A function, lambda or function type.
    Function,
    /// A function that is a member.
    Method,
    /// A constructor. The language's dialect says what it is named.
    Constructor,
    /// A getter or setter. `declared` and `value` give the property's type.
    Property,
    /// A field or attribute.
    Field,
    /// An enum member or variant.
    Variant,
    /// A variable.
    Variable,
    /// A constant.
    Constant,
    /// A parameter.
    Parameter,
    /// A macro.
    Macro,
    /// An import or export binding. It is no symbol: uses go through it to the original.
    Alias,
}

impl Kind {
    /// Whether it declares a type with members of its own.
    pub fn is_class(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Interface | Self::Trait | Self::Enum | Self::Object)
    }

    /// Whether it has parameters and can be called.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Macro)
    }

    /// The kind's name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Enum => "enum",
            Self::TypeAlias => "type",
            Self::TypeParameter => "type parameter",
            Self::Object => "object",
            Self::Extension => "extension",
            Self::Function => "function",
            Self::Method => "method",
            Self::Constructor => "constructor",
            Self::Property => "property",
            Self::Field => "field",
            Self::Variant => "variant",
            Self::Variable => "variable",
            Self::Constant => "constant",
            Self::Parameter => "parameter",
            Self::Macro => "macro",
            Self::Alias => "alias",
        }
    }
}

bitflags! {
    /// Modifiers of a [`Definition`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Flags: u64 {
        /// No token spells its name: a lambda, a literal, an extension, a generated member.
        const UNSPELLED = 1;
        /// Belongs to the type, not to an instance.
        const STATIC = 1 << 1;
        /// Hidden from glob imports and from subtypes, and never overridden.
        const PRIVATE = 1 << 2;
        /// A parameter or field that may be left out; a lambda whose result may be dropped.
        const OPTIONAL = 1 << 3;
        /// A parameter that takes the remaining positional arguments. `declared` is the type of
        /// one of them, `value` the collection that the body sees. On an unnamed function: it takes
        /// whatever it is given, as a method reference does.
        const VARIADIC = 1 << 4;
        /// A parameter that only a keyword fills; with `VARIADIC`, all remaining keywords.
        const KEYWORD = 1 << 5;
        /// The explicit `self` parameter, which a call on an instance fills.
        const RECEIVER = 1 << 6;
        /// Hides earlier definitions of its name in the same scope instead of joining them.
        const SHADOWS = 1 << 7;
        /// A member created by assignment, `self.x = 1`: the same symbol as an inherited `x`.
        const ASSIGNED = 1 << 8;
        /// An overload signature. Calls ignore the implementation that follows such signatures.
        const OVERLOAD = 1 << 9;
        /// Returns whether its first argument has the type in `declared`.
        const TYPE_GUARD = 1 << 10;
        /// The language or a framework calls it: an operator, an entry point, a decorated handler.
        const CALLED_IMPLICITLY = 1 << 11;
        /// Has no body.
        const ABSTRACT = 1 << 12;
        /// A type whose implicit constructor takes its fields, inherited ones included, by keyword.
        const RECORD = 1 << 13;
        /// A test, by the conventions of its language.
        const TEST = 1 << 14;
        /// A type that nothing extends.
        const FINAL = 1 << 15;
        /// An overload that only its own package may call.
        const PACKAGE_PRIVATE = 1 << 16;
        /// A type whose name, as a value, is its only instance.
        const SINGLETON = 1 << 17;
        /// A variable, parameter or result through which nothing may be changed.
        const READ_ONLY = 1 << 18;
        /// A method that may be called on a read-only instance.
        const READ_ONLY_RECEIVER = 1 << 19;
        /// A parameter or result that is a reference to a temporary.
        const TEMPORARY = 1 << 20;
        /// A method that subtypes override, where methods have to say so.
        const VIRTUAL = 1 << 21;
        /// A constructor that is no implicit conversion.
        const EXPLICIT = 1 << 22;
        /// A macro's argument that the macro may declare; on the macro's parameter, that it does.
        const TENTATIVE = 1 << 23;
        /// A parameter that takes a variable, not its value; with `READ_ONLY`, either.
        const BY_REFERENCE = 1 << 24;
        /// A type that cannot be a type argument; on a type parameter, that it takes such a type.
        const STACK_ONLY = 1 << 25;
        /// One part of a type or method that other files may have parts of.
        const PARTIAL = 1 << 28;
        /// Says that it overrides, and so competes with other overloads as what it overrides does.
        const OVERRIDE = 1 << 29;
        /// A tuple type, or a type parameter that stands for value types only.
        const VALUE_TYPE = 1 << 30;
        /// A type parameter that a subtype may stand in for.
        const COVARIANT = 1 << 26;
        /// A type parameter that a supertype may stand in for.
        const CONTRAVARIANT = 1 << 27;
        /// Has the keyword or decorator by which its language marks an override, whatever its base is.
        const MARKED_OVERRIDE = 1 << 31;
        /// Carries a decorator. In most outline languages this is all that is known of them.
        const DECORATED = 1 << 32;
        /// A field that only its initialiser or a constructor assigns. Java's front end sets it.
        const ASSIGNED_ONCE = 1 << 33;
        /// A function that is declared `async`. Python's front end sets it.
        const ASYNC = 1 << 34;
        /// A function that yields. Python's front end sets it.
        const GENERATOR = 1 << 35;
    }
}
