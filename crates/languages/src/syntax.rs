//! What the front ends built on tree-sitter share.

use crowfly_facts::{Builder, Span};
use tree_sitter::{Language, Node, Parser, Tree};

/// Runs one step of a recursive walk on a stack that grows, so that deep nesting cannot overflow it.
pub(crate) fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 4 * 1024 * 1024, step)
}

/// Parses `text`, and records its first syntax error.
pub(crate) fn parse(language: &Language, text: &str, builder: &mut Builder) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    let tree = parser.parse(text, None)?;
    if let Some(error) = first_error(tree.root_node()) {
        builder.problem(error.start_byte() as u32, "syntax error");
    }
    Some(tree)
}

fn first_error(mut node: Node<'_>) -> Option<Node<'_>> {
    if !node.has_error() {
        return None;
    }
    while !node.is_error()
        && let Some(child) = node.children(&mut node.walk()).find(Node::has_error)
    {
        node = child;
    }
    Some(node)
}

/// The bytes of a node.
pub(crate) fn span(node: Node<'_>) -> Span {
    node.byte_range().into()
}
