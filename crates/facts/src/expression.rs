//! How names are reached and what types values have.
//!
//! One small language serves both. An expression is read either **as a value** (`orders[0]`) or
//! **as a type** (`List<Order>`), depending on the field that points at it.
//!
//! There are no operators, loops or awaits here. Lowering spells them as calls to members and
//! functions of the language's prelude: `for x in xs` gives `x` the value
//! `xs.__iter__().__next__()`. Such calls have no [`Reference`](crate::Reference).
//!
//! Types that flow inwards are expressions too. The lambda in `xs.map(x => …)` is expected to be
//! `ArgumentType { call, 0 }`, so `x` has the value `ParameterType { that, 0 }`.

use serde::{Deserialize, Serialize};

use crate::{DefId, ExprId, List, NameId, Namespaces, ScopeId, SpecifierId};

/// A value or a type. Each variant says how its parts are read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's comment describes its fields")]
pub enum Expr {
    /// Could be anything, the project's own types included.
    Unknown,
    /// Null, void or never: adds nothing to a union.
    Null,
    /// A bare name, looked up from `scope` outwards.
    Name { name: NameId, scope: ScopeId, namespaces: Namespaces },
    /// A member of the value, type or module `base`, which is read as a value.
    Member { base: ExprId, name: NameId, namespaces: Namespaces },
    /// The `Member` that a call names. If none suits the call, an extension method that `scope` sees may.
    Extensible { member: ExprId, scope: ScopeId },
    /// The bare `name` before `.member`. A variable that is named like its own type stands for that
    /// type if the member is static.
    Qualifier { name: ExprId, member: NameId },
    /// The key of a literal whose expected type is that of the value `expected`. Unlike a member,
    /// a key that a known type lacks refers to nothing.
    Key { expected: ExprId, name: NameId },
    /// What the string `name` selects in the mapping `base`: a field, where the mapping's type declares
    /// its keys. Else it names nothing, and has the value `otherwise`.
    Entry { base: ExprId, name: NameId, otherwise: ExprId },
    /// A lookup whose token is a use only if it finds a symbol of the workspace. Else the token is
    /// plain text, as most strings are. Only a reference has one.
    IfFound(ExprId),
    /// The parameter or record field that a keyword argument of `call` fills.
    Keyword { call: ExprId, name: NameId },
    /// The constructors of a type, called without naming it: `super(…)`, `this(…)`.
    Constructor(ExprId),
    /// The module that an import specifier names, as the language's rules find it.
    Module(SpecifierId),
    /// All that the workspace [offers](crate::Offer) under `key`, which ends in `name`. Unknown if nothing is.
    Link { key: NameId, name: NameId },
    /// The column `name`, in any case, of whichever of `tables` has it. Null if all are known to lack it.
    Column { tables: List<ExprId>, name: NameId },
    /// A top-level name of the language's prelude, whatever the file's scopes hold.
    Builtin(NameId),
    /// A definition of this file: a lambda, a function type, a literal, an exported declaration.
    Definition(DefId),
    /// The instance (as a value) or `Self` type (as a type) inside a type, object or extension.
    This(DefId),
    /// The same instance, with member lookup starting after that type.
    Super(DefId),
    /// The same instance, with member lookup starting after its ancestor, the type `after`.
    SuperAfter { owner: DefId, after: ExprId },
    /// The instance inside a block: what the callable value `expected` runs on, or else the value `outer`.
    BlockThis { expected: ExprId, outer: ExprId },
    /// A string, number or boolean of the builtin type `class`. Keep `text` only where it can
    /// select something: a discriminant, a key, an overload.
    Literal { class: NameId, text: NameId },
    /// The result of calling the value `callee`. Calling a type constructs it.
    Call { callee: ExprId, arguments: List<Argument> },
    /// A new instance of the value `class`.
    New { class: ExprId, arguments: List<Argument> },
    /// A generic type or function with type arguments. A named argument binds an associated type.
    Apply { base: ExprId, arguments: List<Argument> },
    /// As a value: an instance of the type. A cast.
    Instance(ExprId),
    /// As a type: the type of the value.
    TypeOf(ExprId),
    /// The type itself as an object, on which static members are found: `type[Order]`, `<T as Tr>`.
    ClassOf(ExprId),
    /// Any one of the parts.
    Union(List<ExprId>),
    /// All of the parts at once.
    Intersection(List<ExprId>),
    /// A tuple or a multiple return.
    Tuple(List<ExprId>),
    /// Part `index` of the value `base` if that is a tuple, counted from the end when negative;
    /// else the value `otherwise`.
    Part { base: ExprId, index: i16, otherwise: ExprId },
    /// The first value that is known; the rest are fallbacks.
    FirstKnown(List<ExprId>),
    /// A variable or member chain, `declared`, whose value at this point is `current`.
    Flow { declared: ExprId, current: ExprId },
    /// What `target` holds after `value` is assigned to it, given its declared type.
    Assigned { target: ExprId, value: ExprId },
    /// The value `base` where `test` is known to hold, or not to.
    Narrow { base: ExprId, test: Test, holds: bool },
    /// As a value: an instance of what `call` expects for its argument number `index`.
    ArgumentType { call: ExprId, index: u16 },
    /// As a value: an instance of parameter `index` of the callable value `function`.
    ParameterType { function: ExprId, index: u16 },
    /// As a value: an instance of what the callable value returns.
    ReturnType(ExprId),
    /// As a type: the type of the member of the type `object` that the type `key` names.
    Indexed { object: ExprId, key: ExprId },
    /// As a type: the names of a type's members, as literals.
    KeyOf(ExprId),
    /// As a type: `[check, pattern, then, otherwise]`, then the type parameters that the pattern
    /// declares and binds.
    Conditional(List<ExprId>),
    /// As a type: an object with a member of type `value` for each literal of the type `keys`,
    /// which the type parameter `key` stands for. The scope of `key` belongs to an object without
    /// members whose `declared` is this expression.
    Mapped { key: DefId, keys: ExprId, value: ExprId },
    /// As a part of a tuple type: all the parts of this list type.
    Spread(ExprId),
    /// As a type: the strings that are these string types in a row.
    Template(List<ExprId>),
}

/// A condition that narrows a value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    /// It is an instance of the type.
    Is(ExprId),
    /// It has a member of this name.
    Has(NameId),
    /// Its member of this name equals the value.
    Equals(NameId, ExprId),
    /// The call, which has it as first argument, returned true.
    Guard(ExprId),
    /// It is an expected type, and this object literal can have it.
    Admits(ExprId),
}

/// One argument of a call or of a generic type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Argument {
    /// How it finds its parameter.
    pub kind: ArgumentKind,
    /// What is passed.
    pub value: ExprId,
}

/// How an [`Argument`] finds its parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArgumentKind {
    /// By position.
    Positional,
    /// By position, as a variable that the callee may set.
    ByReference,
    /// By name.
    Named(NameId),
    /// A lambda after the parentheses, which fills the last parameter.
    Trailing,
    /// It expands to any number of arguments.
    Spread,
    /// It expands to the parameters of this callable value, as a method reference's arguments do.
    Forwarded,
    /// No argument, and last in the list: a value of the type that the call's result should have.
    Expected,
}

impl From<ExprId> for Argument {
    fn from(value: ExprId) -> Self {
        Self { kind: ArgumentKind::Positional, value }
    }
}
