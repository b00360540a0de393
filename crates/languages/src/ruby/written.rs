//! How arguments and initialisers are written. A symbol is kept as a string, without its colon.

use crowfly_facts::{DefId, List, MAX_ITEMS, Shape, Written};
use ruby_prism::{Node, NodeList};

use super::lowering::Lowering;
use super::tokens::{Token, extent};

/// Lists and hashes that lie deeper are data, and their shape is not kept.
const MAX_DEPTH: usize = 8;

impl Lowering<'_> {
    pub(super) fn record_initialiser(&mut self, id: DefId, node: &Node<'_>) {
        let value = self.written(node, 0);
        self.out.initialise(id, value);
    }

    pub(super) fn record_arguments<'n>(
        &mut self,
        arguments: impl Iterator<Item = Node<'n>>,
    ) -> List<Written> {
        let mut items = Vec::new();
        for argument in arguments {
            match argument.as_keyword_hash_node() {
                Some(keywords) => items.extend(keywords.elements().iter().map(|it| self.written(&it, 0))),
                None => items.push(self.written(&argument, 0)),
            }
        }
        self.out.items(items)
    }

    fn written(&mut self, node: &Node<'_>, depth: usize) -> Written {
        if let Some(symbol) = Token::symbol(node) {
            return Written { span: symbol.span(), key: None, shape: self.out.string(symbol.text, Some(0)) };
        }
        if let Some(entry) = node.as_assoc_node() {
            let key = self.written(&entry.key(), depth);
            return Written { key: Some(self.out.key(key)), ..self.written(&entry.value(), depth) };
        }
        let interpolated = node.as_embedded_statements_node().and_then(|it| it.statements()?.body().last());
        let frozen = || node.as_call_node().filter(|it| it.name().as_slice() == b"freeze")?.receiver();
        let inner = interpolated.or_else(frozen).or_else(|| Some(node.as_implicit_node()?.value()));
        match inner.filter(|_| depth < MAX_DEPTH) {
            Some(inner) => self.written(&inner, depth + 1),
            None => Written { span: extent(node), key: None, shape: self.shape(node, depth) },
        }
    }

    fn shape(&mut self, node: &Node<'_>, depth: usize) -> Shape {
        if let Some(string) = node.as_string_node() {
            let content = string.content_loc();
            let distance =
                content.start().checked_sub(string.location().start()).and_then(|it| u8::try_from(it).ok());
            let verbatim_from = distance.filter(|_| content.as_slice() == string.unescaped());
            return self.out.string(&String::from_utf8_lossy(string.unescaped()), verbatim_from);
        }
        let mut items = |nodes: NodeList<'_>| {
            let fits = depth < MAX_DEPTH && nodes.len() <= MAX_ITEMS;
            let items = fits.then(|| Vec::from_iter(nodes.iter().map(|it| self.written(&it, depth + 1))))?;
            Some(self.out.items(items))
        };
        let shape = match node {
            Node::ArrayNode { .. } => {
                node.as_array_node().and_then(|it| items(it.elements())).map(Shape::List)
            }
            Node::HashNode { .. } => {
                node.as_hash_node().and_then(|it| items(it.elements())).map(Shape::Object)
            }
            Node::InterpolatedStringNode { .. } => {
                node.as_interpolated_string_node().and_then(|it| items(it.parts())).map(Shape::Joined)
            }
            Node::TrueNode { .. } => Some(Shape::Boolean(true)),
            Node::FalseNode { .. } => Some(Shape::Boolean(false)),
            Node::CallNode { .. } => Some(Shape::Call),
            Node::SplatNode { .. } | Node::AssocSplatNode { .. } => Some(Shape::Spread),
            _ => None,
        };
        shape.unwrap_or(Shape::Other)
    }
}
