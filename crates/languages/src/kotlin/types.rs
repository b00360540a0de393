//! Type expressions and type parameters.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role};

use super::THIS;
use super::lower::Lowering;
use super::modifiers::Modifiers;
use super::syntax::{Node, Syntax};
use crate::kit::FrontEnd;
use crate::syntax::deeper;

/// What the JVM makes of a primitive that may be null.
const BOXED: [(&str, &str); 8] = [
    ("Boolean", "Boolean"),
    ("Byte", "Byte"),
    ("Char", "Character"),
    ("Double", "Double"),
    ("Float", "Float"),
    ("Int", "Integer"),
    ("Long", "Long"),
    ("Short", "Short"),
];

impl<'t> Lowering<'t> {
    pub(super) fn type_expression(&mut self, node: Node<'t>) -> ExprId {
        self.called_type(node, Role::Type, None)
    }

    /// The type in the child of one kind.
    pub(super) fn type_in(&mut self, node: Node<'t>, kind: Syntax) -> Option<ExprId> {
        node.within(kind).map(|it| self.type_expression(it))
    }

    /// A type whose last word is the callee of `call`.
    pub(super) fn called_type(&mut self, node: Node<'t>, role: Role, call: Option<ExprId>) -> ExprId {
        deeper(|| match (node.kind(), node.last()) {
            (Syntax::NamedType, _) => self.named_type(node, role, call),
            (Syntax::FunctionType, _) => self.function_type(node),
            (Syntax::Nullable, Some(inner)) => {
                let plain = self.type_expression(inner);
                BOXED.iter().find(|it| it.0 == inner.text()).map_or(plain, |it| self.out.builtin(it.1))
            }
            (Syntax::Annotated, Some(inner)) => {
                self.annotations(node);
                for parameter in Modifiers::of(node).all(Syntax::Parameters).flat_map(Node::children) {
                    self.type_in(parameter, Syntax::Declared);
                }
                self.called_type(inner, role, call)
            }
            // `T & Any` only says that it is not null.
            (Syntax::Intersection, _) => {
                Vec::from_iter(node.children().map(|it| self.type_expression(it)))[0]
            }
            _ => ExprId::UNKNOWN,
        })
    }

    fn named_type(&mut self, node: Node<'t>, role: Role, call: Option<ExprId>) -> ExprId {
        let last = node.all(Syntax::Word).last().map(Node::start);
        let (mut named, mut whole) = (None, ExprId::UNKNOWN);
        for part in node.children() {
            if part.kind() == Syntax::Word {
                whole = match named {
                    Some(base) => self.out.member(base, part.text(), Namespaces::TYPE),
                    None => self.out.name(part.text(), Namespaces::TYPE),
                };
                named = Some(whole);
                let (role, call) = if Some(part.start()) == last { (role, call) } else { (Role::Type, None) };
                self.refer(part, role, whole, call);
            } else if part.kind() == Syntax::TypeArguments {
                whole = self.with_type_arguments(whole, Some(part));
            }
        }
        whole
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, list: Option<Node<'t>>) -> ExprId {
        let argument =
            |it: Node<'t>| if it.text() == "_" { ExprId::UNKNOWN } else { self.type_expression(it) };
        let arguments = Vec::from_iter(list.into_iter().flat_map(Node::children).map(argument));
        // With nothing but `*`, the arguments are their bounds.
        if arguments.iter().all(|&it| it == ExprId::UNKNOWN) {
            base
        } else {
            self.out.apply(base, &arguments)
        }
    }

    fn function_type(&mut self, node: Node<'t>) -> ExprId {
        let id = self.out.define_unnamed("", Kind::Function, node.span());
        self.in_block(Some(id), |this| {
            let mut parameters = Vec::from_iter(this.receiver(node));
            for parameter in node.all(Syntax::Parameters).flat_map(Node::children) {
                this.annotations(parameter);
                let declared = this.type_in(parameter, Syntax::Declared);
                let id = match parameter.child(Syntax::Word) {
                    Some(word) => this.define(word, Kind::Parameter, Namespaces::VALUE),
                    None => this.define_implied("", Kind::Parameter, parameter.start()),
                };
                this.out[id].declared = declared;
                parameters.push(id);
            }
            this.out[id].parameters = this.out.definitions(parameters);
            this.out[id].declared = this.type_in(node, Syntax::Declared);
        });
        self.out.add(Expr::Definition(id))
    }

    /// Defines the receiver of an extension or a function type, if it has one.
    pub(super) fn receiver(&mut self, node: Node<'t>) -> Option<DefId> {
        let written = node.within(Syntax::Receiver)?;
        let declared = self.type_expression(written);
        let id = self.define_implied(THIS, Kind::Parameter, written.start());
        self.out[id].flags |= Flags::RECEIVER;
        self.out[id].declared = Some(declared);
        Some(id)
    }

    /// Defines the type parameters of a declaration in the current scope.
    pub(super) fn type_parameters(&mut self, owner: DefId, declaration: Node<'t>) {
        let written = declaration.all(Syntax::TypeParameters).flat_map(Node::children);
        let parameters = Vec::from_iter(written.filter_map(|node| {
            self.annotations(node);
            let id = self.define(node.child(Syntax::Word)?, Kind::TypeParameter, Namespaces::TYPE);
            self.out[id].flags = Modifiers::of(node).flags();
            let bound = self.type_in(node, Syntax::Declared);
            self.out[id].bases = self.out.expressions(bound);
            Some(id)
        }));
        self.out[owner].type_parameters = self.out.definitions(parameters);
        declaration.all(Syntax::Constraint).for_each(|it| _ = self.constraint(it));
    }

    fn constraint(&mut self, node: Node<'t>) -> Option<()> {
        /// No real parameter has more bounds, and each further one would copy the list.
        const MAX_BOUNDS: usize = 16;
        let (word, bound) = (node.child(Syntax::Word)?, self.type_in(node, Syntax::Declared));
        let named = self.out.name(word.text(), Namespaces::TYPE);
        self.refer(word, Role::Type, named, None);
        let name = self.out.intern(word.text());
        let id = self.out.binding_in(self.out.scope, name)?;
        let known = self.out.facts()[self.out[id].bases].to_vec();
        self.out[id].bases = self.out.expressions(known.into_iter().chain(bound).take(MAX_BOUNDS));
        Some(())
    }

    pub(super) fn array_of(&mut self, element: ExprId) -> ExprId {
        let array = self.out.builtin("$Array");
        self.out.apply(array, &[element])
    }
}
