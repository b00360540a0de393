//! The methods that C# calls by pattern, without a token that names them. Each use is recorded at a
//! keyword or at punctuation, and counts only if it leads to the workspace.

use crowfly_facts::{ArgumentKind, Expr, ExprId, Namespaces, Span};

use super::VALUE;
use super::grammar::{Field, Node, Syntax};
use super::lower::Lowering;
use crate::kit::{Call, Callee, Expected, FrontEnd};
use crate::words::is_letter;

impl<'t> Lowering<'t> {
    /// Ends `call` as one of the method `name` of `receiver`, or of an extension method.
    fn call_implicitly(&mut self, at: Node<'t>, receiver: ExprId, name: &str, call: Call) -> ExprId {
        let member = self.out.member(receiver, name, self.searched(at, Namespaces::METHOD));
        self.out.refer_implicitly(name, self.anchor(at), member, Some(call.id));
        let callee = self.out.add(Expr::Extensible { member, scope: self.out.scope });
        call.fill(&mut self.out, Callee::Value(callee))
    }

    /// A token itself, or else the first byte of a node. If a name starts there, the byte before it.
    fn anchor(&self, node: Node<'t>) -> Span {
        match node.start() {
            _ if !node.is_named() => node.span(),
            start if node.text().starts_with(is_letter) => {
                let before = self.text()[..start as usize].chars().next_back().map_or(0, char::len_utf8);
                Span::new(start - before as u32, start)
            }
            start => Span::new(start, start + 1),
        }
    }

    /// §12.8.17.3.1: each item of a collection initialiser is passed to `Add`.
    pub(super) fn add_to(&mut self, collection: ExprId, item: Node<'t>, call: Call) {
        self.call_implicitly(item, collection, "Add", call);
    }

    /// §12.7: what is no tuple is taken apart by `Deconstruct`, with an `out` argument for each of `parts`.
    pub(super) fn take_apart(&mut self, whole: ExprId, parts: Node<'t>) {
        let mut call = Call::reserve(&mut self.out);
        parts.children().for_each(|_| call.pass_as(ArgumentKind::ByReference, ExprId::UNKNOWN));
        self.call_implicitly(parts, whole, "Deconstruct", call);
    }

    /// §13.9.5: the members that a `foreach` uses.
    pub(super) fn enumerate(&mut self, collection: ExprId, each: Node<'t>) {
        let (start, step) = match each.has(Syntax::Await) {
            true => ("GetAsyncEnumerator", "MoveNextAsync"),
            false => ("GetEnumerator", "MoveNext"),
        };
        let tokens = [Syntax::In, Syntax::Foreach, Syntax::OpenParenthesis].map(|it| each.child(it));
        let [Some(within), Some(keyword), Some(bracket)] = tokens else { return };
        let (first, next) = (Call::reserve(&mut self.out), Call::reserve(&mut self.out));
        let enumerator = self.call_implicitly(within, collection, start, first);
        self.call_implicitly(keyword, enumerator, step, next);
        let current = self.out.member(enumerator, "Current", self.searched(each, VALUE));
        self.out.refer_implicitly("Current", bracket.span(), current, None);
    }

    /// §13.14: a `using` statement or declaration disposes of what it holds.
    pub(super) fn resources(&mut self, statement: Node<'t>) {
        let mut resource = None;
        for child in statement.children() {
            match child.kind() {
                Syntax::VariableDeclaration => resource = resource.or(self.locals(child)),
                _ if resource.is_some() || child.role() == Some(Field::Body) => self.visit(child),
                _ => resource = Some(self.expression(child, Expected::Anything)),
            }
        }
        let (Some(keyword), Some(resource)) = (statement.child(Syntax::Using), resource) else { return };
        let name = if statement.has(Syntax::Await) { "DisposeAsync" } else { "Dispose" };
        let member = self.out.member(resource, name, self.searched(keyword, Namespaces::METHOD));
        let call = self.out.call(member, &[]);
        self.out.refer_implicitly(name, keyword.span(), member, Some(call));
    }
}
