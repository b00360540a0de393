//! Modules, types, traits, impls and constants.

use crowfly_facts::{
    ANY_TYPE, Anchor, Argument, ArgumentKind, DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId,
    ScopeKind,
};

use super::grammar::{Field, Node, Syntax};
use super::lowering::{Lowering, PATH_VALUE, word};
use super::written::Part;
use crate::kit::{Expected, FrontEnd};
use crate::syntax::deeper;

/// The attributes before an item.
#[derive(Default)]
pub(super) struct Attributes<'t> {
    nodes: Vec<Node<'t>>,
}

impl<'t> Attributes<'t> {
    /// Keeps `node` if it is an attribute, and says whether it was.
    pub(super) fn take(&mut self, node: Node<'t>) -> bool {
        let is_attribute = node.kind() == Syntax::AttributeItem;
        self.nodes.extend(is_attribute.then_some(node));
        is_attribute
    }

    pub(super) fn start(&self, item: Node<'_>) -> u32 {
        self.nodes.first().map_or(item.start(), |first| first.start())
    }

    /// The last word of each attribute's path, with the attribute.
    pub(super) fn named(&self) -> impl Iterator<Item = (&'t str, Node<'t>)> {
        self.nodes.iter().filter_map(|node| {
            let attribute = node.first()?;
            Some((attribute.first()?.text().rsplit("::").next()?, attribute))
        })
    }

    /// The file of `#[path = "file"]`.
    fn path(&self) -> Option<&'t str> {
        let (_, attribute) = self.named().find(|(name, _)| *name == "path")?;
        Some(attribute.field(Field::Value)?.text().trim_matches('"'))
    }

    /// The file of each `#[cfg_attr(condition, path = "file")]`.
    fn conditional_paths(&self) -> impl Iterator<Item = &'t str> {
        let conditional = self.named().filter(|(name, _)| *name == "cfg_attr");
        conditional.filter_map(|(_, attribute)| {
            let mut tokens = attribute.field(Field::Arguments)?.children();
            tokens.find(|it| it.text() == "path")?;
            Some(tokens.next()?.text().trim_matches('"'))
        })
    }
}

impl Lowering<'_> {
    /// Lowers the items of a file, module, trait or impl into `scope`.
    pub(super) fn items(&mut self, list: Node<'_>, scope: ScopeId) {
        let mut attributes = Attributes::default();
        for node in list.children() {
            if !attributes.take(node) && !self.item(node, &std::mem::take(&mut attributes), scope) {
                self.unexpected_item(node, scope);
            }
        }
    }

    pub(super) fn annotate(&mut self, id: DefId, attributes: &Attributes<'_>) {
        let decorators: Vec<_> = attributes.nodes.iter().filter_map(|&it| self.attribute(it)).collect();
        self.builder.decorate(id, &decorators);
    }

    /// A macro call, or what the parser made of a syntax error.
    fn unexpected_item(&mut self, node: Node<'_>, scope: ScopeId) {
        match node.first().filter(|_| node.kind() == Syntax::ExpressionStatement).unwrap_or(node) {
            call if call.kind() == Syntax::MacroInvocation => self.item_macro(call, scope),
            other if other.kind() == Syntax::Other => deeper(|| self.items(other, scope)),
            other => {
                self.value(other);
            }
        }
    }

    /// Lowers `node` if it is an item, and says whether it was.
    pub(super) fn item(&mut self, node: Node<'_>, attributes: &Attributes<'_>, scope: ScopeId) -> bool {
        let outer = (self.builder.scope, self.owner);
        match node.kind() {
            Syntax::FunctionItem | Syntax::FunctionSignatureItem => self.function(node, attributes, scope),
            Syntax::StructItem | Syntax::UnionItem | Syntax::EnumItem => {
                self.data_type(node, attributes, scope)
            }
            Syntax::TraitItem => deeper(|| self.trait_item(node, attributes, scope)),
            Syntax::ImplItem => deeper(|| self.impl_item(node, attributes)),
            Syntax::ModItem => deeper(|| self.module(node, attributes, scope)),
            Syntax::ConstItem | Syntax::StaticItem => self.constant(node, attributes, scope),
            // Associated types are lowered before the other members of their trait or impl.
            Syntax::TypeItem | Syntax::AssociatedType if self.is_members(scope) => None,
            Syntax::TypeItem | Syntax::AssociatedType => self.type_alias(node, attributes, scope).map(drop),
            Syntax::MacroDefinition => self.macro_definition(node, attributes, scope),
            Syntax::UseDeclaration => node
                .field(Field::Argument)
                .map(|tree| self.use_tree(tree, None, node.child(Syntax::VisibilityModifier))),
            Syntax::ExternCrateDeclaration => self.extern_crate(node),
            Syntax::ForeignModItem => node.field(Field::Body).map(|body| self.items(body, scope)),
            Syntax::InnerAttributeItem => None,
            _ => return false,
        };
        (self.builder.scope, self.owner) = outer;
        true
    }

    pub(super) fn is_members(&self, scope: ScopeId) -> bool {
        self.builder.facts()[scope].kind == ScopeKind::Members
    }

    fn module(&mut self, node: Node<'_>, attributes: &Attributes<'_>, scope: ScopeId) -> Option<()> {
        let Some(body) = node.field(Field::Body) else {
            return self.file_module(node, attributes, scope);
        };
        let id = self.define_item(scope, node, attributes, Kind::Module, Namespaces::TYPE)?;
        // A module sees nothing of the one around it.
        self.builder.scope = ScopeId::ROOT;
        self.builder.scope = self.builder.members(id);
        self.modules.push(id);
        self.items(body, self.builder.scope);
        self.modules.pop().map(drop)
    }

    /// `mod name;`. It stands for each file that some configuration gives it.
    fn file_module(&mut self, node: Node<'_>, attributes: &Attributes<'_>, scope: ScopeId) -> Option<()> {
        let (name, facts) = (node.field(Field::Name)?, self.builder.facts());
        let inline: String = self.modules.iter().flat_map(|&id| [&facts[facts[id].name], "/"]).collect();
        let usual = attributes.path().map_or(Anchor::Child.at(word(name).0), |path| Anchor::Folder.at(path));
        let files = attributes.conditional_paths().map(|path| Anchor::Folder.at(path)).chain([usual]);
        for (position, file) in files.enumerate() {
            let module = self.builder.import(file.anchor.at(&[&inline, file.path].concat()));
            if position == 0 {
                self.refer(name, Role::Import, module, None);
            }
            let alias = self.define(scope, name, Kind::Alias, Namespaces::TYPE);
            self.builder[alias].value = Some(module);
            self.set_visibility(alias, node.child(Syntax::VisibilityModifier));
        }
        Some(())
    }

    fn data_type(&mut self, node: Node<'_>, attributes: &Attributes<'_>, scope: ScopeId) -> Option<()> {
        let body = node.field(Field::Body);
        let is_enum = node.kind() == Syntax::EnumItem;
        let is_value = !is_enum && body.is_none_or(|it| it.kind() == Syntax::OrderedFieldDeclarationList);
        let namespaces = if is_value { Namespaces::TYPE | Namespaces::VALUE } else { Namespaces::TYPE };
        let id = self.define_item(
            scope,
            node,
            attributes,
            if is_enum { Kind::Enum } else { Kind::Struct },
            namespaces,
        )?;
        for (_, derive) in attributes.named().filter(|(name, _)| *name == "derive") {
            self.tokens(derive.field(Field::Arguments)?, Namespaces::TYPE | Namespaces::MACRO, Role::Inherit);
        }
        self.owner = Some(id);
        self.generics(node, id);
        match body {
            Some(variants) if is_enum => self.variants(variants, id),
            Some(fields) => {
                self.fields(fields, id);
                self.formatted_fields(id, attributes);
                self.diesel_row(id, attributes, fields);
            }
            // The name of a unit struct is also its only value.
            None => self.builder[id].flags |= Flags::SINGLETON,
        }
        Some(())
    }

    fn variants(&mut self, list: Node<'_>, owner: DefId) {
        let members = self.builder.members(owner);
        let own_type = self.builder.add(Expr::This(owner));
        let mut attributes = Attributes::default();
        for node in list.children() {
            if attributes.take(node) || node.kind() != Syntax::EnumVariant {
                continue;
            }
            let attributes = &std::mem::take(&mut attributes);
            let Some(id) = self.define_item(
                members,
                node,
                attributes,
                Kind::Variant,
                Namespaces::TYPE | Namespaces::METHOD,
            ) else {
                continue;
            };
            self.builder[id].declared = Some(own_type);
            self.builder[id].flags |= Flags::STATIC;
            self.optional_value(node.field(Field::Value));
            if let Some(fields) = node.field(Field::Body) {
                let header = std::mem::replace(&mut self.builder.scope, members);
                self.builder.members(id);
                self.builder.scope = header;
                self.fields(fields, id);
                self.formatted_fields(id, attributes);
            }
        }
    }

    /// The fields are also the parameters of the literal or call that builds the type.
    fn fields(&mut self, list: Node<'_>, owner: DefId) {
        let members = self.builder.members(owner);
        let (mut ids, mut visibility) = (Vec::new(), None);
        let mut attributes = Attributes::default();
        for node in list.children() {
            if node.kind() == Syntax::VisibilityModifier {
                visibility = Some(node);
                continue;
            } else if attributes.take(node) {
                continue;
            }
            let attributes = &std::mem::take(&mut attributes);
            let (id, declared) = match node.kind() {
                Syntax::FieldDeclaration => (
                    self.define_item(members, node, attributes, Kind::Field, Namespaces::FIELD),
                    node.field(Field::Type),
                ),
                _ if node.role() == Some(Field::Type) => {
                    let id = self.builder.define_in(
                        members,
                        &ids.len().to_string(),
                        Kind::Field,
                        self.offset(node.start()),
                    );
                    (self.builder[id].flags, self.builder[id].namespaces) =
                        (Flags::UNSPELLED, Namespaces::FIELD);
                    self.annotate(id, attributes);
                    self.set_visibility(id, visibility.take());
                    (Some(id), Some(node))
                }
                _ => continue,
            };
            let declared = self.optional_type(declared);
            ids.extend(id.inspect(|&id| self.builder[id].declared = declared));
        }
        self.builder[owner].parameters = self.builder.definitions(ids);
    }

    fn trait_item(&mut self, node: Node<'_>, attributes: &Attributes<'_>, scope: ScopeId) -> Option<()> {
        let id = self.define_item(scope, node, attributes, Kind::Trait, Namespaces::TYPE)?;
        self.owner = Some(id);
        self.generics(node, id);
        let bases = self.bounds(node.field(Field::Bounds), Role::Inherit);
        self.add_bases(id, bases);
        let (body, members) = (node.field(Field::Body)?, self.builder.members(id));
        self.associated_types(body, members);
        self.items(body, members);
        Some(())
    }

    fn impl_item(&mut self, node: Node<'_>, attributes: &Attributes<'_>) -> Option<()> {
        let id = self.builder.define_unnamed("", Kind::Extension, self.span(node.span()));
        self.builder[id].signature = self.span(node.span_before(node.field(Field::Body)));
        self.annotate(id, attributes);
        self.owner = Some(id);
        self.generics(node, id);
        let target = self.annotation(node.field(Field::Type)?);
        self.builder[id].declared = Some(target);
        self.builder[id].name = self.extended_name(target);
        let contract = node
            .field(Field::Trait)
            .map(|contract| self.annotation_as(contract, Role::Inherit, ExprId::UNKNOWN));
        let (body, members) = (node.field(Field::Body), self.builder.members(id));
        let associated = body.map(|body| self.associated_types(body, members)).unwrap_or_default();
        let contract = contract.map(|contract| self.with_associated(contract, &associated));
        self.add_bases(id, contract);
        self.items(body?, members);
        Some(())
    }

    /// The name that an impl is found by: its type's own, even if it is imported under another.
    fn extended_name(&mut self, target: ExprId) -> crowfly_facts::NameId {
        let facts = self.builder.facts();
        let Some(name) = facts.last_name(target) else { return self.builder.intern("") };
        let is_bare = !matches!(facts[target], Expr::Member { .. });
        match self.builder.binding(self.builder.scope, name).filter(|_| is_bare).map(|id| &facts[id]) {
            Some(found) if found.kind == Kind::TypeParameter => self.builder.intern(ANY_TYPE),
            Some(found) if matches!(found.kind, Kind::Alias | Kind::TypeAlias) => {
                found.value.or(found.declared).and_then(|original| facts.last_name(original)).unwrap_or(name)
            }
            _ => name,
        }
    }

    /// The trait, with the impl's associated types as named arguments.
    fn with_associated(&mut self, contract: ExprId, associated: &[DefId]) -> ExprId {
        if associated.is_empty() {
            return contract;
        }
        let facts = self.builder.facts();
        let (base, mut arguments) = match facts[contract] {
            Expr::Apply { base, arguments } => (base, facts[arguments].to_vec()),
            _ => (contract, Vec::new()),
        };
        let named = |&id: &DefId| {
            Some(Argument { kind: ArgumentKind::Named(facts[id].name), value: facts[id].declared? })
        };
        arguments.extend(associated.iter().filter_map(named));
        let arguments = self.builder.arguments(arguments);
        self.builder.add(Expr::Apply { base, arguments })
    }

    fn associated_types(&mut self, body: Node<'_>, members: ScopeId) -> Vec<DefId> {
        let header = self.builder.scope;
        let nodes =
            body.children().filter(|it| matches!(it.kind(), Syntax::TypeItem | Syntax::AssociatedType));
        let lower = |node: Node<'_>| {
            let id = self.type_alias(node, &Attributes::default(), members);
            self.builder.scope = header;
            id
        };
        nodes.filter_map(lower).collect()
    }

    fn type_alias(&mut self, node: Node<'_>, attributes: &Attributes<'_>, scope: ScopeId) -> Option<DefId> {
        let is_open = node.kind() == Syntax::AssociatedType;
        let id = self.define_item(
            scope,
            node,
            attributes,
            if is_open { Kind::TypeParameter } else { Kind::TypeAlias },
            Namespaces::TYPE,
        )?;
        self.generics(node, id);
        self.builder[id].declared = self.optional_type(node.field(Field::Type));
        let bounds = self.bounds(node.field(Field::Bounds), Role::Type);
        self.add_bases(id, bounds);
        Some(id)
    }

    fn constant(&mut self, node: Node<'_>, attributes: &Attributes<'_>, scope: ScopeId) -> Option<()> {
        let kind = if node.kind() == Syntax::ConstItem { Kind::Constant } else { Kind::Variable };
        let namespaces = if self.is_members(scope) { PATH_VALUE } else { Namespaces::VALUE };
        let id = self.define_item(scope, node, attributes, kind, namespaces);
        let declared = self.optional_type(node.field(Field::Type));
        if let Some(value) = node.field(Field::Value) {
            self.expression(value, declared.map_or(Expected::Nothing, Expected::Type));
            self.record_initialiser(id?, Part::Value(value));
        }
        self.builder[id?].declared = declared;
        self.builder[id?].flags |= Flags::STATIC;
        Some(())
    }
}
