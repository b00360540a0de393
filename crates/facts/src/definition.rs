//! Things that a file declares.

use serde::{Deserialize, Serialize};

use crate::{DefId, ExprId, Flags, List, NameId, Namespaces, ScopeId, Span};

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

/// The token in the body of another file's macro that names a [`Definition`] of an expansion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template {
    /// The path of the macro's file.
    pub path: NameId,
    /// The token's first byte.
    pub offset: u32,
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
    /// A module that classes take members from, and that may have members and constants of its own.
    Mixin,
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
    /// A table or view of a database, as SQL declares it.
    Table,
    /// A column of one.
    Column,
    /// An import or export binding. It is no symbol: uses go through it to the original.
    Alias,
}

impl Kind {
    /// Whether it declares a type with members of its own.
    pub fn is_class(self) -> bool {
        matches!(
            self,
            Self::Class
                | Self::Struct
                | Self::Interface
                | Self::Trait
                | Self::Mixin
                | Self::Enum
                | Self::Object
                | Self::Table
        )
    }

    /// Whether it is a part of a database.
    pub fn is_schema(self) -> bool {
        matches!(self, Self::Table | Self::Column)
    }

    /// Whether it has parameters and can be called.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Macro)
    }

    /// The kind's name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Module | Self::Mixin => "module",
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
            Self::Table => "table",
            Self::Column => "column",
            Self::Alias => "alias",
        }
    }
}
