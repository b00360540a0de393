//! From the syntax of a `.proto` file to its facts.

use crowfly_facts::{
    Anchor, Builder, Decorator, DefId, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, Role, ScopeId,
    Written,
};

use super::{PACKAGE_PREFIX, outwards};
use crate::paths::file_name;
use crate::syntax::{deeper, grammar};

grammar! {
    language: tree_sitter_proto::LANGUAGE,
    nodes: [
        BlockLit, Constant, Enum, EnumBody, EnumField, EnumName, Extend, Field, FieldOption, FieldOptions, FullIdent,
        Group, Identifier, Import, MapField, Message, MessageBody, MessageName, MessageOrEnumType, Oneof,
        OneofField, Option, Package, Rpc, RpcName, Service, ServiceName, String, Type,
    ],
    tokens: [Brace = "{"],
    fields: [Path],
}

struct Lowering<'t> {
    builder: Builder,
    tree: &'t Tree<'t>,
}

pub(super) fn lower(path: &str, text: &str) -> FileFacts {
    let mut builder = Builder::default();
    for name in ["", file_name(path)] {
        builder.offer(LinkKind::Protobuf, name, ExprId::UNKNOWN);
    }
    let Some(tree) = Tree::parse(text, &mut builder) else { return builder.finish() };
    let declared = tree.root().child(Syntax::Package).and_then(|it| it.child(Syntax::FullIdent));
    let words = Vec::from_iter(declared.iter().flat_map(|it| it.children()).map(Node::text));
    let package = words.join(".");
    builder.set_package(&format!("{PACKAGE_PREFIX}{package}"));
    for package in outwards(&package) {
        let module = builder.import(Anchor::Top.at(package));
        builder.glob(ScopeId::ROOT, module);
    }
    let mut lowering = Lowering { builder, tree: &tree };
    lowering.body(tree.root());
    lowering.builder.finish()
}

impl<'t> Lowering<'t> {
    fn body(&mut self, body: Node<'t>) {
        body.children().for_each(|it| _ = deeper(|| self.declaration(it)));
    }

    fn declaration(&mut self, node: Node<'t>) -> Option<()> {
        match node.kind() {
            Syntax::Import => {
                self.builder.import(Anchor::Folder.at(unquoted(node.field(Field::Path)?)));
            }
            Syntax::Message | Syntax::Group => self.container(node, Syntax::MessageName, Kind::Struct)?,
            Syntax::Enum => self.container(node, Syntax::EnumName, Kind::Enum)?,
            Syntax::Service => self.container(node, Syntax::ServiceName, Kind::Interface)?,
            Syntax::Field | Syntax::MapField | Syntax::OneofField => self.field(node)?,
            Syntax::EnumField => {
                let id = self.define(node, Syntax::Identifier, Kind::Variant)?;
                self.builder[id].flags = Flags::STATIC;
            }
            Syntax::Oneof => {
                self.define(node, Syntax::Identifier, Kind::Field);
                self.body(node);
            }
            Syntax::Rpc => self.rpc(node)?,
            Syntax::Extend => {
                self.path(node.child(Syntax::FullIdent)?, Namespaces::TYPE);
                self.body(node);
            }
            Syntax::Option | Syntax::FieldOption => {
                self.path(node.child(Syntax::FullIdent)?, Namespaces::VALUE);
            }
            Syntax::MessageBody | Syntax::EnumBody | Syntax::FieldOptions | Syntax::Error => self.body(node),
            _ => {}
        }
        Some(())
    }

    fn define(&mut self, node: Node<'t>, name: Syntax, kind: Kind) -> Option<DefId> {
        let name = node.child(name).filter(|it| !it.text().is_empty())?;
        let id = self.builder.define(name.text(), kind, name.start());
        let body =
            [Syntax::MessageBody, Syntax::EnumBody, Syntax::Brace].iter().find_map(|&it| node.child(it));
        let definition = &mut self.builder[id];
        definition.span = node.span();
        definition.signature = node.span_before(body);
        definition.doc = self.tree.doc_before(node.start(), |_| true);
        definition.namespaces = if kind.is_class() { Namespaces::TYPE } else { Namespaces::VALUE };
        Some(id)
    }

    fn container(&mut self, node: Node<'t>, name: Syntax, kind: Kind) -> Option<()> {
        let (id, outer) = (self.define(node, name, kind)?, self.builder.scope);
        self.builder.scope = self.builder.members(id);
        self.body(node);
        self.builder.scope = outer;
        Some(())
    }

    fn field(&mut self, node: Node<'t>) -> Option<()> {
        let id = self.define(node, Syntax::Identifier, Kind::Field)?;
        self.body(node);
        let named = node.child(Syntax::Type)?.child(Syntax::MessageOrEnumType)?;
        self.builder[id].declared = self.path(named, Namespaces::TYPE);
        Some(())
    }

    fn rpc(&mut self, node: Node<'t>) -> Option<()> {
        let id = self.define(node, Syntax::RpcName, Kind::Method)?;
        self.builder[id].flags = Flags::ABSTRACT;
        for message in node.children_of(Syntax::MessageOrEnumType) {
            self.builder[id].declared = self.path(message, Namespaces::TYPE);
        }
        let options = Vec::from_iter(node.children_of(Syntax::Option).filter_map(|it| self.option(it)));
        self.builder.decorate(id, &options);
        Some(())
    }

    /// A custom option, whose arguments are its strings at any depth, each with its own key.
    fn option(&mut self, node: Node<'t>) -> Option<Decorator> {
        let expression = self.path(node.child(Syntax::FullIdent)?, Namespaces::VALUE)?;
        let name = self.builder.facts().last_name(expression)?;
        let mut strings = Vec::new();
        self.strings(node, &mut strings);
        Some(Decorator { name, expression, span: node.span(), arguments: self.builder.items(strings) })
    }

    fn strings(&mut self, block: Node<'t>, found: &mut Vec<Written>) {
        let mut key = None;
        for child in block.children() {
            if child.kind() == Syntax::Identifier {
                key = Some(child);
            }
            let Some(value) = child.first().filter(|_| child.kind() == Syntax::Constant) else { continue };
            if value.kind() == Syntax::BlockLit {
                deeper(|| self.strings(value, found));
            } else if value.kind() == Syntax::String {
                let key = key.map(|it| self.string(it)).map(|it| self.builder.key(it));
                found.push(Written { key, ..self.string(value) });
            }
        }
    }

    fn string(&mut self, node: Node<'t>) -> Written {
        Written { span: node.span(), key: None, shape: self.builder.string(unquoted(node), None) }
    }

    /// Refers to each word of a dotted name. The last is looked for in `last`.
    fn path(&mut self, node: Node<'t>, last: Namespaces) -> Option<ExprId> {
        let mut base = node.text().starts_with('.').then(|| self.builder.import(Anchor::Top.at("")));
        let mut words = node.children_of(Syntax::Identifier).peekable();
        while let Some(word) = words.next() {
            let namespaces = if words.peek().is_none() { last } else { Namespaces::TYPE };
            let expression = match base {
                Some(base) => self.builder.member(base, word.text(), namespaces),
                None => self.builder.name(word.text(), namespaces),
            };
            let role = if namespaces == Namespaces::TYPE { Role::Type } else { Role::Read };
            self.builder.refer(word.text(), word.start(), role, expression, None);
            base = Some(expression);
        }
        base
    }
}

fn unquoted(node: Node<'_>) -> &str {
    node.text().trim_matches(['"', '\''])
}
