//! The members that only a docblock declares, as magic methods supply them.

use crowfly_facts::{DefId, ExprId, Flags, Kind, Namespaces, ScopeKind, Span};

use super::Docblock;
use super::cursor::Cursor;
use crate::kit::FrontEnd;
use crate::php::lowering::Lowering;
use crate::php::semantics::MIXIN;

impl<'a> Lowering<'a> {
    /// Defines them in the current scope, which is that of the class's members.
    pub(in crate::php) fn documented_members(&mut self, doc: &Docblock<'a>) {
        for mut body in doc.bodies(&["property", "property-read", "property-write"]) {
            let (start, declared) = (body.offset(), self.doc_type(&mut body));
            if let Some((name, offset)) = body.eat("$").then(|| body.word()).flatten() {
                let id =
                    self.documented(name, Kind::Field, offset, Span::new(start, offset + name.len() as u32));
                self.out[id].declared = Some(declared);
            }
        }
        doc.bodies(&["method"]).for_each(|it| _ = self.documented_method(it));
        let mixins = Vec::from_iter(doc.bodies(&["mixin"]).map(|mut it| self.doc_type(&mut it)));
        if !mixins.is_empty() {
            let id = self.out.define(MIXIN, Kind::Variable, 0);
            (self.out[id].flags, self.out[id].namespaces) = (Flags::UNSPELLED, Namespaces::LABEL);
            self.out[id].declared = Some(self.intersection(mixins));
        }
    }

    fn documented(&mut self, name: &'a str, kind: Kind, offset: u32, span: Span) -> DefId {
        let id = self.out.define(name, kind, offset);
        let namespaces = if kind == Kind::Field { Namespaces::FIELD } else { Namespaces::METHOD };
        (self.out[id].flags, self.out[id].namespaces) = (Flags::FORWARD, namespaces);
        (self.out[id].span, self.out[id].signature) = (span, span);
        self.note_spelling(name, namespaces);
        id
    }

    /// `@method [static] [Result] name(Type $parameter = default, …)`. A lone `static` is the result.
    fn documented_method(&mut self, mut body: Cursor<'a>) -> Option<()> {
        let (start, mut rest) = (body.offset(), body);
        let is_static = rest.eat_word("static")
            && !rest.is_at_call()
            && !rest.is_at("|")
            && !rest.is_at("[")
            && !rest.is_at("<");
        if is_static {
            body = rest;
        }
        let declared = if body.is_at_call() { ExprId::UNKNOWN } else { self.doc_type(&mut body) };
        let (name, offset) = body.word()?;
        let id = self.documented(name, Kind::Method, offset, Span::new(start, offset + name.len() as u32));
        self.out[id].flags.set(Flags::STATIC, is_static);
        self.out[id].declared = Some(declared);
        if body.eat("(") {
            self.within(ScopeKind::Block, Some(id), |this| this.doc_parameters(id, &mut body, 0));
            let span = Span::new(start, body.end_of_previous());
            (self.out[id].span, self.out[id].signature) = (span, span);
        }
        Some(())
    }
}
