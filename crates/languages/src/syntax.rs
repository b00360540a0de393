//! What the front ends built on tree-sitter share.
//!
//! [`grammar!`] declares the node kinds and fields that a front end cares about. [`Tree::parse`]
//! walks tree-sitter's tree once into a flat table of those enums, so lowering matches on plain
//! values and visits children without cursors or allocation.

use crowfly_facts::{Builder, ExprId, FileFacts, Namespaces, Role, Span};
use rustc_hash::FxHashSet;
use tree_sitter::{Language, Parser};

use crate::limits;
use crate::mending::{Apostrophe, mended};

/// Runs one step of a recursive walk on a stack that grows, so that deep nesting cannot overflow it.
pub(crate) fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 4 * 1024 * 1024, step)
}

/// Declares the enums `Syntax` and `Field`, and `Node` and `Tree` for them.
///
/// A node or field is its name in the grammar, in camel case. What could not be parsed is a
/// `Syntax::Error`, and any other named node is `Syntax::Other`. Keywords and punctuation are left
/// out of the tree unless `tokens` lists them.
///
/// ```text
/// grammar! {
///     language: tree_sitter_java::LANGUAGE,
///     nodes: [Block, ClassDeclaration],
///     tokens: [Static = "static", Plus = "+"],
///     fields: [Body, TypeParameters],
/// }
/// ```
macro_rules! grammar {
    (
        language: $language:expr,
        nodes: [$($node:ident),* $(,)?],
        tokens: [$($token:ident = $spelling:literal),* $(,)?],
        fields: [$($field:ident),* $(,)?] $(,)?
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Syntax { Other, Error, $($node,)* $($token,)* }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::enum_variant_names, reason = "the names are the grammar's")]
        pub(super) enum Field { $($field,)* }

        pub(super) type Node<'t> = $crate::syntax::Node<'t, Syntax>;
        pub(super) type Tree<'t> = $crate::syntax::Tree<'t, Syntax>;

        impl $crate::syntax::Grammar for Syntax {
            type Field = Field;
            const OTHER: Self = Self::Other;
            const ERROR: Self = Self::Error;

            fn tables() -> &'static $crate::syntax::Tables<Self> {
                static TABLES: std::sync::OnceLock<$crate::syntax::Tables<Syntax>> = std::sync::OnceLock::new();
                TABLES.get_or_init(|| {
                    $crate::syntax::Tables::new(
                        $language.into(),
                        &[$((stringify!($node), Self::$node)),*],
                        &[$(($spelling, Self::$token)),*],
                        &[$((stringify!($field), Field::$field)),*],
                    )
                })
            }
        }
    };
}
pub(crate) use grammar;

/// The node kinds of one grammar; see [`grammar!`].
pub(crate) trait Grammar: Copy + Eq + 'static {
    type Field: Copy + Eq;
    const OTHER: Self;
    const ERROR: Self;

    fn tables() -> &'static Tables<Self>;
}

/// A front end's kinds and fields, by tree-sitter's numeric ids.
pub(crate) struct Tables<G: Grammar> {
    language: Language,
    kinds: Vec<Option<G>>,
    fields: Vec<Option<G::Field>>,
}

impl<G: Grammar> Tables<G> {
    pub(crate) fn new(
        language: Language,
        nodes: &[(&str, G)],
        tokens: &[(&str, G)],
        fields: &[(&str, G::Field)],
    ) -> Self {
        let mut kind_table = vec![None; language.node_kind_count()];
        let nodes = nodes.iter().map(|&(name, kind)| (snake_case(name), true, kind));
        let tokens = tokens.iter().map(|&(spelling, kind)| (spelling.to_owned(), false, kind));
        for (name, named, kind) in nodes.chain(tokens) {
            let id = language.id_for_node_kind(&name, named);
            assert!(id != 0, "the grammar has no node `{name}`");
            kind_table[usize::from(id)] = Some(kind);
        }
        let mut field_table = vec![None; language.field_count() + 1];
        for &(name, field) in fields {
            let id = language.field_id_for_name(snake_case(name));
            let id = id.unwrap_or_else(|| panic!("the grammar has no field `{name}`"));
            field_table[usize::from(id.get())] = Some(field);
        }
        Self { language, kinds: kind_table, fields: field_table }
    }
}

fn snake_case(camel: &str) -> String {
    let mut snake = String::new();
    for letter in camel.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// A node in preorder: its descendants are the entries that follow it, up to `after`.
struct Entry<G: Grammar> {
    kind: G,
    field: Option<G::Field>,
    named: bool,
    span: Span,
    after: u32,
}

/// A node in postorder, as a parser of our own finishes it.
#[cfg(any(feature = "go", feature = "java"))]
pub(crate) struct Finished<G: Grammar> {
    pub(crate) kind: G,
    pub(crate) field: Option<G::Field>,
    pub(crate) named: bool,
    pub(crate) span: Span,
    /// Itself and its descendants, which come just before it.
    pub(crate) size: u32,
}

/// The syntax of one file, without its comments and without the tokens that recovery made up.
pub(crate) struct Tree<'t, G: Grammar> {
    text: &'t str,
    entries: Vec<Entry<G>>,
    comments: Vec<Span>,
    /// The text of each entry, if the tree is of code that was generated from the file.
    generated: Vec<&'t str>,
}

impl<'t, G: Grammar> Tree<'t, G> {
    /// Parses `text`, and records its comments and its first syntax error.
    pub(crate) fn parse(text: &'t str, builder: &mut Builder) -> Option<Self> {
        Self::parse_as(text, text.as_bytes(), builder)
    }

    /// Like [`Self::parse`], but shows the grammar `shown`, which has the length of `text`.
    pub(crate) fn parse_as(text: &'t str, shown: &[u8], builder: &mut Builder) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&G::tables().language).ok()?;
        let mut parsed = limits::parse(&mut parser, shown)?;
        report_first_error(&parsed, builder);
        if parsed.root_node().has_error() {
            let again = mended(shown, Apostrophe::Character).and_then(|it| limits::parse(&mut parser, &it));
            parsed = again.filter(|it| damage(it) < damage(&parsed)).unwrap_or(parsed);
        }
        let entries = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut tree = Self { text, entries, comments: Vec::new(), generated: Vec::new() };
        tree.flatten(parsed.walk());
        tree.comments.iter().for_each(|&comment| builder.comment(comment));
        (!tree.entries.is_empty()).then_some(tree)
    }

    /// The tree of some nodes, of which the last is the root, with its comments recorded. None if it is too deep.
    #[cfg(any(feature = "go", feature = "java"))]
    pub(crate) fn from_postorder(
        text: &'t str,
        nodes: &[Finished<G>],
        comments: Vec<Span>,
        builder: &mut Builder,
    ) -> Option<Self> {
        let blank = |_| Entry { kind: G::OTHER, field: None, named: false, span: Span::default(), after: 0 };
        let (mut entries, mut ancestors) = (Vec::from_iter(nodes.iter().map(blank)), Vec::new());
        for (position, &Finished { kind, field, named, span, size }) in nodes.iter().enumerate().rev() {
            while ancestors.pop_if(|first| *first > position).is_some() {}
            // In preorder its ancestors come before it too.
            let first = position + 1 - size as usize;
            let index = first + ancestors.len();
            entries[index] = Entry { kind, field, named, span, after: index as u32 + size };
            ancestors.push(first);
            if ancestors.len() >= limits::MAX_LEVELS {
                return None;
            }
        }
        comments.iter().for_each(|&comment| builder.comment(comment));
        Some(Self { text, entries, comments, generated: Vec::new() })
    }

    /// Where it first differs from another tree of the same text, with what each has there.
    #[cfg(all(test, any(feature = "go", feature = "java")))]
    pub(crate) fn difference(&self, other: &Self) -> Option<String>
    where
        G: std::fmt::Debug,
        G::Field: std::fmt::Debug,
    {
        let parts = |it: &Entry<G>| (it.kind, it.field, it.named, it.span);
        let pairs = || self.entries.iter().zip(&other.entries);
        let unlike = pairs().find(|(ours, theirs)| parts(ours) != parts(theirs));
        let unlike = unlike.or_else(|| pairs().find(|(ours, theirs)| ours.after != theirs.after));
        let shown = |it: &Entry<G>| {
            format!("{:?} {:?}", parts(it), String::from_iter(self.text[it.span.range()].chars().take(60)))
        };
        let difference = unlike.map(|(ours, theirs)| format!("{} against {}", shown(ours), shown(theirs)));
        difference.or_else(|| (self.comments != other.comments).then(|| "the comments".to_owned()))
    }

    /// Parses code that was generated from `text`. `locate` says where each of its nodes is in that.
    pub(crate) fn parse_generated(
        text: &'t str,
        code: &'t str,
        locate: impl Fn(Span) -> Span,
        builder: &mut Builder,
    ) -> Option<Self> {
        let mut scratch = Builder::default();
        let mut entries = Self::parse(code, &mut scratch)?.entries;
        for problem in &scratch.facts().problems {
            builder.problem(locate(Span::new(problem.offset, code.len() as u32)).start, &problem.message);
        }
        let generated = entries.iter().map(|it| code.get(it.span.range()).unwrap_or_default()).collect();
        entries.iter_mut().for_each(|it| it.span = locate(it.span));
        Some(Self { text, entries, comments: Vec::new(), generated })
    }

    pub(crate) fn text(&self) -> &'t str {
        self.text
    }

    /// The node of the whole file.
    pub(crate) fn root(&self) -> Node<'_, G> {
        Node { tree: self, index: 0 }
    }

    /// The comments that end just above `offset`, or before it on its line, as long as each starts
    /// its own line and `is_doc` accepts its text. Empty if there are none.
    pub(crate) fn doc_before(&self, offset: u32, is_doc: impl Fn(&str) -> bool) -> Span {
        doc_before(self.text, &self.comments, offset, is_doc)
    }

    /// The first byte from `offset` on that is not white space.
    pub(crate) fn next_code(&self, offset: u32) -> u32 {
        (self.text.len() - self.text.get(offset as usize..).unwrap_or_default().trim_start().len()) as u32
    }

    /// Makes a reference of each word that lowering stepped over because of a syntax error.
    pub(crate) fn refer_to_strays(&self, builder: &mut Builder, is_word: impl Fn(G) -> bool) {
        let facts = builder.facts();
        if facts.problems.is_empty() {
            return;
        }
        let known = accounted(facts);
        let nodes = (0..self.entries.len() as u32).map(|index| Node { tree: self, index });
        nodes
            .filter(|it| is_word(it.kind()) && !known.contains(&it.start()))
            .for_each(|it| it.refer_loosely(builder));
    }

    fn flatten(&mut self, mut cursor: tree_sitter::TreeCursor<'_>) {
        let mut open = Vec::new();
        loop {
            if self.push(&cursor) && cursor.goto_first_child() {
                open.push(self.entries.len() - 1);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return };
                self.entries[parent].after = self.entries.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    /// Adds the cursor's node, and says whether it may have children to add.
    fn push(&mut self, cursor: &tree_sitter::TreeCursor<'_>) -> bool {
        let (node, tables) = (cursor.node(), G::tables());
        let named = node.is_named();
        let kind = tables.kinds.get(usize::from(node.kind_id())).copied().flatten();
        if !named && kind.is_none() || node.is_missing() {
            return false;
        }
        let span = node.byte_range().into();
        if node.is_extra() && !node.is_error() {
            self.comments.push(span);
            return false;
        }
        let field = cursor.field_id().and_then(|id| tables.fields[usize::from(id.get())]);
        let after = self.entries.len() as u32 + 1;
        let kind = kind.unwrap_or(if node.is_error() { G::ERROR } else { G::OTHER });
        self.entries.push(Entry { kind, field, named, span, after });
        named
    }
}

/// Where each token starts that is a definition or a reference.
fn accounted(facts: &FileFacts) -> FxHashSet<u32> {
    let defined = facts.definitions().map(|(_, definition)| definition.offset);
    defined.chain(facts.references.iter().map(|reference| reference.offset)).collect()
}

/// The bytes that the grammar could not place, and one for each token that it made up.
pub(crate) fn damage(tree: &tree_sitter::Tree) -> usize {
    let (mut bytes, mut nodes) = (0, vec![tree.root_node()]);
    while let Some(node) = nodes.pop() {
        if node.is_error() || node.is_missing() {
            bytes += node.byte_range().len().max(1);
        } else {
            nodes.extend(node.children(&mut node.walk()).filter(tree_sitter::Node::has_error));
        }
    }
    bytes
}

/// See [`Tree::doc_before`].
pub(crate) fn doc_before(text: &str, comments: &[Span], offset: u32, is_doc: impl Fn(&str) -> bool) -> Span {
    let mut doc = Span::default();
    let mut next = offset as usize;
    for comment in comments[..comments.partition_point(|it| it.end <= offset)].iter().rev() {
        let start = comment.start as usize;
        let written = text.get(comment.range()).unwrap_or_default().trim_end();
        let gap = text.get(start + written.len()..next).unwrap_or_default();
        let adjacent = gap.trim_end().is_empty() && gap.matches('\n').count() <= 1;
        let before = text.get(..start).unwrap_or_default().trim_end_matches([' ', '\t']);
        if !(adjacent && (before.is_empty() || before.ends_with('\n')) && is_doc(written)) {
            break;
        }
        doc = Span::new(comment.start, doc.end.max((start + written.len()) as u32));
        next = start;
    }
    doc
}

pub(crate) fn report_first_error(tree: &tree_sitter::Tree, builder: &mut Builder) {
    if let Some(error) = first_error(tree.root_node()) {
        builder.problem(error.start_byte() as u32, "syntax error");
    }
}

fn first_error(mut node: tree_sitter::Node<'_>) -> Option<tree_sitter::Node<'_>> {
    if !node.has_error() {
        return None;
    }
    while !node.is_error()
        && let Some(child) = node.children(&mut node.walk()).find(tree_sitter::Node::has_error)
    {
        node = child;
    }
    Some(node)
}

/// One node of a [`Tree`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'t, G: Grammar> {
    tree: &'t Tree<'t, G>,
    index: u32,
}

impl<G: Grammar> PartialEq for Node<'_, G> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t, G: Grammar> Node<'t, G> {
    pub(crate) fn kind(self) -> G {
        self.entry().kind
    }

    /// The field of its parent that it fills.
    pub(crate) fn role(self) -> Option<G::Field> {
        self.entry().field
    }

    pub(crate) fn span(self) -> Span {
        self.entry().span
    }

    pub(crate) fn start(self) -> u32 {
        self.span().start
    }

    pub(crate) fn text(self) -> &'t str {
        let generated = self.tree.generated.get(self.index as usize).copied();
        generated.or_else(|| self.tree.text.get(self.span().range())).unwrap_or_default()
    }

    /// The text between its end and the start of a later node.
    pub(crate) fn text_until(self, later: Self) -> &'t str {
        self.tree.text.get(Span::new(self.span().end, later.start()).range()).unwrap_or_default()
    }

    /// From its start up to `body`, without the space between: a signature. All of it if there is no body.
    pub(crate) fn span_before(self, body: Option<Self>) -> Span {
        let end = body.map_or(self.span().end, Self::start);
        let head = self.tree.text.get(Span::new(self.start(), end).range()).unwrap_or_default();
        Span::new(self.start(), self.start() + head.trim_end().len() as u32)
    }

    /// Records a word that a syntax error has cut loose. After a dot it may be any member.
    pub(crate) fn refer_loosely(self, builder: &mut Builder) {
        let before = self.tree.text.get(..self.start() as usize).unwrap_or_default();
        let expression = match before.trim_end().ends_with('.') {
            true => builder.member(ExprId::UNKNOWN, self.text(), Namespaces::all()),
            false => builder.name(self.text(), Namespaces::all()),
        };
        builder.refer(self.text(), self.start(), Role::Read, expression, None);
    }

    /// Whether it is no keyword or punctuation.
    pub(crate) fn is_named(self) -> bool {
        self.entry().named
    }

    /// Its children of a kind.
    pub(crate) fn children_of(self, kind: G) -> impl Iterator<Item = Self> {
        self.children_and_tokens().filter(move |child| child.kind() == kind)
    }

    /// Its named children.
    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.children_and_tokens().filter(|child| child.entry().named)
    }

    /// Its named children, and the tokens that the front end listed.
    pub(crate) fn children_and_tokens(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.entry().after;
        let at = move |index: u32| (index < end).then_some(Self { tree: self.tree, index });
        std::iter::successors(at(self.index + 1), move |child| at(child.entry().after))
    }

    /// Its first named child.
    pub(crate) fn first(self) -> Option<Self> {
        self.children().next()
    }

    /// Its first child or token of a kind.
    pub(crate) fn child(self, kind: G) -> Option<Self> {
        self.children_and_tokens().find(|child| child.kind() == kind)
    }

    /// Whether it has a child or token of a kind.
    pub(crate) fn has(self, kind: G) -> bool {
        self.child(kind).is_some()
    }

    /// The first child or token in a field.
    pub(crate) fn field(self, field: G::Field) -> Option<Self> {
        self.fields(field).next()
    }

    /// Every child or token in a field.
    pub(crate) fn fields(self, field: G::Field) -> impl Iterator<Item = Self> + Clone {
        self.children_and_tokens().filter(move |child| child.role() == Some(field))
    }

    fn entry(self) -> &'t Entry<G> {
        &self.tree.entries[self.index as usize]
    }
}

/// The words of `text` that the grammar takes for identifiers, but that `facts` neither define nor use.
#[cfg(test)]
pub(crate) fn unaccounted<'t, G: Grammar>(text: &'t str, facts: &FileFacts) -> Vec<&'t str> {
    let mut parser = Parser::new();
    parser.set_language(&G::tables().language).unwrap();
    let tree = parser.parse(text, None).unwrap();
    let known = accounted(facts);
    let (mut pending, mut missed) = (vec![tree.root_node()], Vec::new());
    while let Some(node) = pending.pop() {
        pending.extend(node.named_children(&mut node.walk()));
        let is_word = node.child_count() == 0 && node.kind().ends_with("identifier") && !node.is_missing();
        if is_word && !known.contains(&(node.start_byte() as u32)) {
            missed.push(&text[node.byte_range()]);
        }
    }
    missed
}
