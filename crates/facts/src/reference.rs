//! Uses of names.

use serde::{Deserialize, Serialize};

use crate::{Expr, ExprId, FileFacts, NameId, Span};

/// One token that uses something: an identifier, a name within a string, or the punctuation of an
/// implicit call. A token that does two jobs, such as the shorthand `{ amount }`, has two references at
/// one offset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// The token's first byte.
    pub offset: u32,
    /// The token's length in bytes. An escape makes it longer than `name`.
    pub length: u16,
    /// How the token relates to the name of its target.
    pub form: Form,
    /// The token's text. For an implicit call, the word that a search for its target looks for.
    pub name: NameId,
    /// What the code does with it.
    pub role: Role,
    /// How it is reached: a `Name`, `Member`, `Key`, `Keyword`, `Constructor`, `Module`,
    /// `Qualifier`, `Definition` or `IfFound`.
    pub expression: ExprId,
    /// The `Call` or `New` whose callee it is. Its arguments choose among overloads.
    pub call: Option<ExprId>,
}

impl Reference {
    /// The byte after the token.
    pub fn end(&self) -> u32 {
        self.offset + u32::from(self.length)
    }

    /// The bytes of the token.
    pub fn span(&self) -> Span {
        Span::new(self.offset, self.end())
    }
}

impl FileFacts {
    /// Whether a reference may turn out to be plain text. See [`Expr::IfFound`].
    pub fn may_be_text(&self, reference: &Reference) -> bool {
        matches!(self[reference.expression], Expr::IfFound(_))
    }

    /// The names of its references that the file's text need not have as words.
    pub fn implied_names(&self) -> impl Iterator<Item = &str> {
        self.references
            .iter()
            .filter(|it| {
                matches!(it.form, Form::Implicit | Form::Capitalised | Form::SnakeCase | Form::ResultColumn)
            })
            .map(|it| &self[it.name])
    }
}

/// How a [`Reference`] spells its target, which decides how renaming the target edits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Form {
    /// The token is the name.
    Plain,
    /// The token is both a key and its value or variable, as in `{ amount }`. It must be split in two.
    /// In a template it is an attribute and its value: `:amount`, `bind:amount`, `{amount}`.
    Shorthand,
    /// The token is both the name of a template's attribute and its value, as in `:amount`. It must be split too.
    BareAttribute,
    /// The token is a name that an import or export chooses: `b` in `import a as b`. It stays.
    Alias,
    /// The token is the name with hyphens: `<price-tag>` for `PriceTag`.
    KebabCase,
    /// The token is the name with a capital, as a part of a longer word: `Total` in `findByTotal`.
    /// [`Reference::name`] is the name itself.
    Capitalised,
    /// The token is the name with underscores: the alias `net_price` of a query's column for `netPrice`.
    SnakeCase,
    /// The token is a column of a query's result, which fills the field that is named like it. Renaming the
    /// field gives it an alias.
    ResultColumn,
    /// The token does not spell the target, which the language calls by itself. It is never edited.
    Implicit,
}

/// What a [`Reference`] does with its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// Calls, constructs, decorates with it or renders it as a tag.
    Call,
    /// Reads it or passes it on.
    Read,
    /// Assigns, updates, initialises or deletes it.
    Write,
    /// Imports or re-exports it.
    Import,
    /// Names it as a type.
    Type,
    /// Extends or implements it.
    Inherit,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 6] = [Self::Call, Self::Read, Self::Write, Self::Import, Self::Type, Self::Inherit];

    /// The role's name in answers.
    pub fn label(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Read => "read",
            Self::Write => "write",
            Self::Import => "import",
            Self::Type => "type",
            Self::Inherit => "inherit",
        }
    }
}
