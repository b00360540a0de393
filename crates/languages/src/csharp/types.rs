//! Written types.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role};

use super::VALUE;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::kit::FrontEnd;
use crate::syntax::deeper;

/// One part of a tuple: its name, if it has one, and its type.
pub(super) type Element<'t> = (Option<Node<'t>>, ExprId);

impl<'t> Lowering<'t> {
    pub(super) fn type_expression(&mut self, node: Node<'t>, role: Role) -> ExprId {
        self.called_type(node, role, None)
    }

    /// The type in a field of `node`.
    pub(super) fn type_in(&mut self, node: Node<'t>, field: Field) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |it| self.type_expression(it, Role::Type))
    }

    /// The type of a variable, unless that is left to be inferred.
    pub(super) fn declared_type(&mut self, node: Node<'t>) -> Option<ExprId> {
        let is_inferred =
            |it: &Node| it.text().rsplit(' ').next().is_some_and(|it| it.trim_end_matches('?') == "var");
        node.field(Field::Type).filter(|it| !is_inferred(it)).map(|it| self.type_expression(it, Role::Type))
    }

    pub(super) fn types(&mut self, list: Node<'t>, role: Role) -> Vec<ExprId> {
        list.children().map(|it| self.type_expression(it, role)).collect()
    }

    /// A type whose constructor `call` may run.
    pub(super) fn called_type(&mut self, node: Node<'t>, role: Role, call: Option<ExprId>) -> ExprId {
        deeper(|| match node.kind() {
            Syntax::Identifier if node.text() == "dynamic" => {
                self.mention(None, node, Namespaces::TYPE, role);
                ExprId::UNKNOWN
            }
            Syntax::Identifier | Syntax::GenericName | Syntax::QualifiedName | Syntax::AliasQualifiedName => {
                self.type_name(node, Namespaces::TYPE, role, call)
            }
            Syntax::PredefinedType => predefined(node.text()).map_or(ExprId::NULL, |it| self.out.builtin(it)),
            Syntax::ArrayType => {
                node.fields(Field::Rank).for_each(|sizes| self.children(sizes));
                self.wrap("__Array", node)
            }
            Syntax::NullableType => self.wrap("Nullable", node),
            Syntax::RefType | Syntax::ScopedType | Syntax::PointerType | Syntax::FunctionPointerParameter => {
                self.type_in(node, Field::Type)
            }
            Syntax::TupleType => {
                let elements =
                    node.children().map(|it| (it.field(Field::Name), self.type_in(it, Field::Type)));
                let elements: Vec<Element> = elements.collect();
                self.tuple_type(node, &elements)
            }
            _ => {
                self.types(node, Role::Type);
                ExprId::UNKNOWN
            }
        })
    }

    fn wrap(&mut self, class: &str, node: Node<'t>) -> ExprId {
        let (class, inner) = (self.out.builtin(class), self.type_in(node, Field::Type));
        self.out.apply(class, &[inner])
    }

    /// A simple or dotted name whose last word, unless it is generic, is looked up in `namespaces`.
    pub(super) fn type_name(
        &mut self,
        node: Node<'t>,
        namespaces: Namespaces,
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        let outer_role = if role == Role::Import { role } else { Role::Type };
        let base = match node.field(Field::Alias) {
            Some(alias) if alias.text() != "global" => {
                Some(self.mention(None, alias, Namespaces::TYPE, outer_role))
            }
            Some(alias) => {
                let global = self.out.module("");
                self.refer(alias, Role::Import, global, None);
                Some(global)
            }
            None => node.field(Field::Qualifier).map(|it| self.type_expression(it, outer_role)),
        };
        let last = node.field(Field::Name).unwrap_or(node);
        let (token, arguments) = split_generic(last);
        let namespaces = match arguments {
            Some(list) if namespaces != Namespaces::ATTRIBUTE => Namespaces::of_arity(arity(list)),
            _ => namespaces,
        };
        let found = self.lookup(base, token, namespaces);
        self.refer(token, role, found, call);
        self.with_type_arguments(found, arguments)
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, list: Option<Node<'t>>) -> ExprId {
        let Some(list) = list else { return base };
        let mut arguments = self.types(list, Role::Type);
        arguments.resize(arity(list), ExprId::UNKNOWN);
        self.out.apply(base, &arguments)
    }

    /// `T` in `Task<T>` or `T[]`, as written.
    pub(super) fn first_type_argument(&self, generic: ExprId) -> ExprId {
        let facts = self.out.facts();
        let mut inner = generic;
        while let Expr::Apply { base, arguments } = facts[inner] {
            inner = facts[arguments].first().map_or(ExprId::UNKNOWN, |it| it.value);
            if !matches!(facts[base], Expr::Builtin(name) if &facts[name] == "Nullable") {
                return inner;
            }
        }
        ExprId::UNKNOWN
    }

    /// A tuple whose parts have names is an object with those members, on top of the plain tuple.
    pub(super) fn tuple_type(&mut self, node: Node<'t>, elements: &[Element<'t>]) -> ExprId {
        let parts = self.out.expressions(elements.iter().map(|&(_, part)| part));
        let plain = self.out.add(Expr::Tuple(parts));
        if elements.iter().all(|(name, _)| name.is_none()) {
            return plain;
        }
        let object = self.object(node, elements);
        self.out[object].bases = self.out.expressions([plain]);
        self.out[object].flags |= Flags::VALUE_TYPE;
        self.out.add(Expr::Definition(object))
    }

    /// An unnamed type with these members, which are no symbols.
    pub(super) fn object(&mut self, node: Node<'t>, members: &[Element<'t>]) -> DefId {
        self.in_block(None, |this| {
            let object = this.out.define_unnamed("", Kind::Object, node.span());
            this.out.scope = this.out.members(object);
            for (name, declared) in members.iter().filter_map(|&(name, declared)| Some((name?, declared))) {
                let id = this.define_in(this.out.scope, name, Kind::Variable, VALUE);
                this.out[id].declared = Some(declared);
            }
            object
        })
    }
}

/// The word of a simple name, and its type arguments.
pub(super) fn split_generic(name: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    match name.kind() {
        Syntax::GenericName => (name.first().unwrap_or(name), name.child(Syntax::TypeArgumentList)),
        _ => (name, None),
    }
}

/// How many type arguments a list has, or leaves out as `<,>` does.
pub(super) fn arity(list: Node<'_>) -> usize {
    if list.first().is_some() { list.children().count() } else { list.text().matches(',').count() + 1 }
}

/// The type of `System` that a keyword stands for; none for `void`.
fn predefined(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "char" => "Char",
        "decimal" => "Decimal",
        "double" => "Double",
        "float" => "Single",
        "int" => "Int32",
        "long" => "Int64",
        "nint" => "IntPtr",
        "nuint" => "UIntPtr",
        "object" => "Object",
        "sbyte" => "SByte",
        "short" => "Int16",
        "string" => "String",
        "uint" => "UInt32",
        "ulong" => "UInt64",
        "ushort" => "UInt16",
        _ => return None,
    })
}
