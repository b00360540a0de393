//! The syntax tree. It keeps no punctuation, and a part that may be left out is told by its kind.

use crowfly_facts::Span;

use super::parser::Parser;
use crate::mending::{Apostrophe, mended};

/// What a node is. Each comment lists its children in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// Statements, `Package` and `Import`s.
    File,
    /// An identifier, without its backticks.
    Word,
    /// A keyword, a modifier or an operator.
    Keyword,
    /// The name of a label or of an argument, the new name of an import, or the target of an annotation.
    Label,
    /// Something that is not there.
    Missing,

    /// `Word`s.
    Package,
    /// `Word`s, and a `Star` or a `Label`.
    Import,
    /// `Annotation`s, `Keyword`s and the `Parameters` of a context.
    Modifiers,
    /// `Label`, `NamedType`, `Arguments`.
    Annotation,
    /// `Modifiers`, `Keyword`, `Word`, `TypeParameters`, `Constructor`, `Supertype`s, `Constraint`s, `Body`.
    Class,
    /// A type, `Arguments`, `Delegate`.
    Supertype,
    /// `Entry`s, then members.
    Body,
    /// `Modifiers`, `Word`, `Arguments`, `Body`.
    Entry,
    /// `Modifiers`, `Keyword`, `Parameters`, `Delegation`, `Block`.
    Constructor,
    /// `Keyword`, `Arguments`.
    Delegation,
    /// A `Block`.
    Init,
    /// `Modifiers`, `TypeParameters`, `Receiver`, `Word`, `Parameters`, `Declared`, `Constraint`s, and a
    /// `Block` or an `Initialiser`.
    Function,
    /// `Modifiers`, `Keyword`, `TypeParameters`, `Receiver`, a `Word` or a `Destructuring`, `Declared`,
    /// `Constraint`s, an `Initialiser` or a `Delegate`, `Accessor`s.
    Property,
    /// `Modifiers`, `Keyword`, `Parameters`, `Declared`, and a `Block` or an `Initialiser`. Also a backing field.
    Accessor,
    /// `Modifiers`, `Word`, `TypeParameters`, `Declared`.
    TypeAlias,
    TypeParameters,
    /// `Modifiers`, `Word`, `Declared`. So is a `Constraint`.
    TypeParameter,
    Constraint,
    Parameters,
    /// `Modifiers`, `Keyword`, a `Word` or a `Destructuring`, `Declared`, `Initialiser`.
    Parameter,
    /// `Parameter`s.
    Destructuring,
    /// A type. So is `Declared`.
    Receiver,
    Declared,
    /// An expression. So is `Delegate`.
    Initialiser,
    Delegate,

    /// `Word`s, each with its `TypeArguments`.
    NamedType,
    /// `Receiver`, `Parameters`, `Declared`.
    FunctionType,
    /// A type.
    Nullable,
    /// Two types.
    Intersection,
    TypeArguments,
    Star,

    /// `Modifiers` and a type or an expression.
    Annotated,
    /// `Label` and an expression.
    Labelled,
    /// A number, a character, `true`, `false` or `null`.
    Literal,
    /// `Text`s and expressions.
    String,
    Text,
    /// `Label`.
    This,
    /// `TypeArguments`, `Label`.
    Super,
    Parenthesised,
    /// `Arguments`, in square brackets.
    List,
    /// An expression and a `Word`.
    Member,
    /// `Receiver` with an expression, and a `Word` or the `Keyword` `class`.
    Reference,
    /// An expression, `TypeArguments`, `Arguments`, `Trailing`.
    Call,
    Arguments,
    /// `Label`, `Star`, an expression.
    Argument,
    /// A lambda, which may be labelled or annotated.
    Trailing,
    /// An expression and `Arguments`.
    Index,
    /// `Keyword` and an expression.
    Prefix,
    /// An expression and `Keyword`.
    Postfix,
    /// Two expressions around a `Keyword`. So is `Assignment`.
    Binary,
    Assignment,
    /// Two expressions around a `Word`.
    Infix,
    /// An expression, `Keyword` and a type. So is `As`. In a `Branch` the expression is `Missing`.
    Is,
    As,
    /// `Parameters`, `Block`.
    Lambda,
    Block,
    /// A condition and one or two statements.
    If,
    /// A subject, and `Branch`es.
    When,
    /// Conditions, `Guard`, a statement.
    Branch,
    Guard,
    /// `Block`, `Catch`es, `Finally`.
    Try,
    /// `Parameters`, `Block`.
    Catch,
    Finally,
    /// `Parameter`, `Keyword`, an expression, a statement.
    For,
    /// A condition and a statement.
    While,
    /// A statement and a condition.
    DoWhile,
    /// `Keyword`, `Label`, an expression.
    Jump,
}

pub(super) struct Entry {
    pub(super) kind: Syntax,
    pub(super) span: Span,
    /// Its part of [`Tree::children`].
    pub(super) children: Span,
    pub(super) height: u32,
}

/// The syntax of one file.
#[derive(Default)]
pub(crate) struct Tree<'t> {
    pub(crate) text: &'t str,
    pub(crate) comments: Vec<Span>,
    /// Where the first error is.
    pub(crate) error: Option<u32>,
    /// The words that errors made the parser skip.
    pub(crate) skipped: Vec<Span>,
    /// How many errors and skipped tokens there are.
    pub(super) damage: usize,
    /// Each after its children.
    pub(super) entries: Vec<Entry>,
    pub(super) children: Vec<u32>,
}

impl<'t> Tree<'t> {
    /// Only a script has statements at its top level.
    pub(crate) fn parse(text: &'t str, is_script: bool) -> Self {
        let tree = Parser::file(text, is_script);
        let again =
            tree.error.and_then(|_| String::from_utf8(mended(text.as_bytes(), Apostrophe::Character)?).ok());
        match again.as_deref().map(|it| Parser::file(it, is_script)) {
            Some(Tree { comments, skipped, damage, entries, children, .. }) if damage < tree.damage => {
                Self { comments, skipped, damage, entries, children, ..tree }
            }
            _ => tree,
        }
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node { tree: self, index: self.entries.len() as u32 - 1 }
    }

    /// Every node.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len() as u32).map(|index| Node { tree: self, index })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index as usize]
    }

    pub(crate) fn kind(self) -> Syntax {
        self.entry().kind
    }

    pub(crate) fn span(self) -> Span {
        self.entry().span
    }

    pub(crate) fn start(self) -> u32 {
        self.span().start
    }

    pub(crate) fn text(self) -> &'t str {
        self.tree.text.get(self.span().range()).unwrap_or_default()
    }

    pub(crate) fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.tree.children[self.entry().children.range()].iter().map(move |&index| Self { index, ..self })
    }

    /// The children of one kind.
    pub(crate) fn all(self, kind: Syntax) -> impl Iterator<Item = Self> {
        self.children().filter(move |it| it.kind() == kind)
    }

    pub(crate) fn child(self, kind: Syntax) -> Option<Self> {
        self.all(kind).next()
    }

    /// What the child of one kind wraps.
    pub(crate) fn within(self, kind: Syntax) -> Option<Self> {
        self.child(kind)?.last()
    }

    pub(crate) fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub(crate) fn last(self) -> Option<Self> {
        self.children().next_back()
    }

    /// The children of a node that always has this many.
    pub(crate) fn parts<const N: usize>(self) -> Option<[Self; N]> {
        let all = <[u32; N]>::try_from(&self.tree.children[self.entry().children.range()]).ok()?;
        Some(all.map(|index| Self { index, ..self }))
    }

    /// The text of its keyword or operator. Empty if it has none.
    pub(crate) fn keyword(self) -> &'t str {
        self.child(Syntax::Keyword).map_or("", Self::text)
    }
}
