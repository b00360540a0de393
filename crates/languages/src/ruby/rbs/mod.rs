//! RBS, the language of Ruby's signatures, by `docs/syntax.md` of the `rbs` gem. The stubs are written in it too.
//!
//! What a file declares is a further place of the class or method that Ruby defines.

mod cursor;
mod types;

use crowfly_facts::{
    DefId, Expr, ExprId, FileFacts, Flags, Kind, LinkKind, Namespaces, Role, ScopeKind, Span,
};

use self::cursor::Cursor;
use super::classes::Qualifier;
use super::lowering::{Body, Context, Lowering};
use super::tokens::Token;
use super::{Mixing, READER, VARIABLE, WRITER};

struct Reader<'l, 't> {
    lowering: &'l mut Lowering<'t>,
    cursor: Cursor<'t>,
}

pub(super) fn lower(text: &str) -> FileFacts {
    let mut lowering = Lowering::new(text);
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with('#') {
            lowering.out.comment(Span::from(start..start + line.len()));
        }
        start += line.len();
    }
    let mut reader = Reader { lowering: &mut lowering, cursor: Cursor::new(text, 0) };
    while !reader.cursor.rest().is_empty() {
        reader.members();
    }
    lowering.finish()
}

impl Lowering<'_> {
    /// Reads a comment such as `#: (Order) -> Integer` above a method, as a signature of it.
    pub(super) fn inline_signature(&mut self, method: DefId) {
        let (text, doc) = (self.text, self.out[method].doc);
        let mut start = doc.start as usize;
        for line in text.get(doc.range()).unwrap_or_default().split_inclusive('\n') {
            let end = start + line.len();
            if let Some(signature) = line.trim_start().strip_prefix("#:").filter(|it| it.contains("->")) {
                let own = self.out[method].clone();
                let id = self.out.define_in(own.scope, "", own.kind, own.offset);
                self.out[id] = own;
                self.out[id].flags |= Flags::UNSPELLED | Flags::FORWARD | Flags::OVERLOAD;
                Reader { lowering: self, cursor: Cursor::new(&text[..end], end - signature.len()) }
                    .method_type(id);
            }
            start = end;
        }
    }
}

impl<'t> Reader<'_, 't> {
    /// Reads up to and with an `end`.
    fn members(&mut self) {
        loop {
            self.cursor.annotations();
            if self.cursor.rest().is_empty() || self.cursor.eat_word("end") {
                return;
            }
            let start = self.cursor.take(0).offset;
            if self.member(start).is_none() {
                if self.lowering.out.facts().problems.is_empty() {
                    self.lowering.out.problem(start, "syntax error");
                }
                self.cursor.until('\n');
            }
        }
    }

    fn member(&mut self, start: u32) -> Option<()> {
        let before = self.cursor;
        match self.cursor.word().map_or("", |it| it.text) {
            "class" => self.class(Kind::Class, start),
            "module" => self.class(Kind::Mixin, start),
            "interface" => self.class(Kind::Interface, start),
            "def" => self.method(start),
            "attr_reader" => self.attribute(READER, start),
            "attr_writer" => self.attribute(WRITER, start),
            "attr_accessor" => self.attribute(READER | WRITER, start),
            "alias" => self.alias(),
            "type" => self.typed_constant(Kind::TypeAlias, "=", start),
            "public" | "private" => Some(()),
            "use" => {
                self.cursor.until('\n');
                Some(())
            }
            word if let Some(mixing) = Mixing::named(word) => self.mixin(mixing),
            word if word == "self" || self.cursor.rest().starts_with(['@', '$']) && word.is_empty() => {
                self.cursor = before;
                self.attribute(Namespaces::empty(), start)
            }
            _ => {
                self.cursor = before;
                self.typed_constant(Kind::Constant, ":", start)
            }
        }
    }

    fn define_path(&mut self, kind: Kind) -> Option<DefId> {
        let (qualifier, name) = self.path()?;
        let id = self.lowering.define_constant(qualifier, name, kind);
        self.lowering.out[id].flags = Flags::FORWARD;
        Some(id)
    }

    /// The last name of a path, and what stands before it.
    fn path(&mut self) -> Option<(Option<Qualifier>, Token<'t>)> {
        let mut qualifier = self.cursor.eat("::").then_some(Qualifier::Top);
        loop {
            let name = self.cursor.word()?;
            if !self.cursor.eat_attached("::") {
                return Some((qualifier, name));
            }
            qualifier = Some(Qualifier::Constant(self.lowering.constant(qualifier, name, Role::Read)));
        }
    }

    fn class(&mut self, kind: Kind, start: u32) -> Option<()> {
        let id = self.define_path(kind)?;
        if self.cursor.eat("=") {
            (self.lowering.out[id].kind, self.lowering.out[id].value) =
                (Kind::Constant, Some(self.named_type(Role::Type)?));
            return Some(());
        }
        let (outer, scope) = (self.lowering.context, self.lowering.out.scope);
        self.lowering.out.scope = self.lowering.out[id].scope;
        self.type_parameters(id);
        let members = self.lowering.out.members(id);
        if self.cursor.eat("<") {
            let base = self.named_type(Role::Inherit).unwrap_or(ExprId::UNKNOWN);
            self.lowering.mix(id, Mixing::Include, base);
        }
        // What a module asks of the classes that include it.
        while !self.cursor.rest().starts_with("::") && (self.cursor.eat(":") || self.cursor.eat(",")) {
            let required = self.named_type(Role::Type).unwrap_or(ExprId::UNKNOWN);
            let required = self.lowering.out.add(Expr::Instance(required));
            self.lowering.out.glob(members, required);
        }
        self.lowering.context = Context { lexical: members, ..self.lowering.class_context(id) };
        self.lowering.out.scope = members;
        self.nested(|this| this.members());
        (self.lowering.context, self.lowering.out.scope) = (outer, scope);
        self.lowering.out[id].span = Span::new(start, self.cursor.offset());
        Some(())
    }

    fn nested<T>(&mut self, step: impl FnOnce(&mut Reader<'_, 't>) -> T) -> T {
        let cursor = self.cursor;
        let (result, after) = self.lowering.nested(|lowering| {
            let mut inner = Reader { lowering, cursor };
            (step(&mut inner), inner.cursor)
        });
        self.cursor = after;
        result
    }

    fn typed_constant(&mut self, kind: Kind, mark: &str, start: u32) -> Option<()> {
        let mut ahead = self.cursor;
        ahead.until('\n').contains(mark).then_some(())?;
        let (id, scope) = (self.define_path(kind)?, self.lowering.out.scope);
        self.type_parameters(id);
        let declared = self.cursor.eat(mark).then(|| self.union()).flatten();
        self.lowering.out.scope = scope;
        (self.lowering.out[id].declared, self.lowering.out[id].span) =
            (declared, Span::new(start, self.cursor.offset()));
        declared.map(drop)
    }

    fn mixin(&mut self, mixing: Mixing) -> Option<()> {
        let holder = self.lowering.context.holder;
        // A stub's way to take the methods that the files of a project offer.
        if self.cursor.eat("Crowfly::Offered[\"") {
            let (name, out) = (self.cursor.until('"'), &mut self.lowering.out);
            let (members, offered) = (out.members(holder), out.link(LinkKind::Context, name));
            out.glob_of(members, offered, READER | WRITER);
            return self.cursor.eat("]").then_some(());
        }
        let module = self.named_type(Role::Inherit)?;
        self.lowering.mix(holder, mixing, module);
        Some(())
    }

    /// Runs `step` for the class itself if `self.` comes next, and else for its instances.
    fn on_side<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.lowering.context.flags = if self.cursor.eat("self.") { Flags::STATIC } else { Flags::empty() };
        let result = step(self);
        self.lowering.context.flags = Flags::empty();
        result
    }

    fn method(&mut self, start: u32) -> Option<()> {
        let is_module_function = self.cursor.eat("self?.");
        self.on_side(|this| {
            let name = this.cursor.method_name();
            (this.cursor.eat(":") && this.lowering.context.body == Body::Class).then_some(())?;
            let mut flags = Flags::FORWARD | Flags::OVERLOAD;
            while (flags.contains(Flags::UNSPELLED) == this.cursor.eat("|")) && !this.cursor.eat("...") {
                let id = this.lowering.define_method(name, Span::default());
                this.lowering.out[id].flags |= flags;
                this.method_type(id)?;
                this.lowering.out[id].span = Span::new(start, this.cursor.offset());
                // One token names all the overloads.
                flags |= Flags::UNSPELLED;
            }
            if is_module_function {
                this.lowering.copy_to_module(name.text);
            }
            Some(())
        })
    }

    /// An attribute, or without `namespaces` a variable.
    fn attribute(&mut self, namespaces: Namespaces, start: u32) -> Option<()> {
        self.on_side(|this| {
            let is_static = this.cursor.eat("@@");
            _ = this.cursor.eat("@") || this.cursor.eat("$");
            let name = this.cursor.word()?;
            this.cursor.eat_attached("?");
            if this.cursor.eat("(") {
                this.cursor.until(')');
            }
            this.cursor.eat(":").then_some(())?;
            let (declared, id) =
                (this.union()?, this.lowering.define_member(name, Kind::Field, namespaces | VARIABLE));
            let definition = &mut this.lowering.out[id];
            definition.flags |= if is_static { Flags::FORWARD | Flags::STATIC } else { Flags::FORWARD };
            (definition.declared, definition.span) = (Some(declared), Span::new(start, this.cursor.offset()));
            Some(())
        })
    }

    fn alias(&mut self) -> Option<()> {
        self.on_side(|this| {
            let (new, namespaces) = this.cursor.method_name().as_method();
            this.cursor.eat("self.");
            let (old, _) = this.cursor.method_name().as_method();
            let (id, lowering) =
                (this.lowering.define_member(new, Kind::Alias, namespaces), &mut *this.lowering);
            let receiver = lowering.this_of(lowering.definee());
            let original = lowering.out.member(receiver, old.text, namespaces);
            lowering.out.refer_if_found(old.text, old.offset, Role::Read, original);
            (lowering.out[id].flags, lowering.out[id].value) =
                (lowering.out[id].flags | Flags::FORWARD, Some(original));
            (!old.text.is_empty()).then_some(())
        })
    }

    /// Opens the scope of a definition's type parameters, and reads any.
    fn type_parameters(&mut self, owner: DefId) {
        self.lowering.out.enter(ScopeKind::Header, Some(owner));
        let mut all = Vec::new();
        while self.cursor.eat(if all.is_empty() { "[" } else { "," }) {
            while ["unchecked", "in", "out"].iter().any(|it| self.cursor.eat_word(it)) {}
            let Some(name) = self.cursor.word() else { break };
            all.push(self.lowering.out.define(name.text, Kind::TypeParameter, name.offset));
            while ["<", ">", "="].iter().any(|it| self.cursor.eat(it)) {
                self.union();
            }
        }
        if !all.is_empty() {
            self.cursor.eat("]");
        }
        self.lowering.out[owner].type_parameters = self.lowering.out.definitions(all);
    }
}
