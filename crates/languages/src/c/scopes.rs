//! Namespaces and templates.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, ScopeId, ScopeKind, Span};

use super::TYPE_NAME;
use super::lower::{Lowering, MAX_DEPTH};
use crate::kit::FrontEnd;
use crate::limits::{Refusal, refuse};

impl Lowering<'_> {
    /// The names of an unnamed or inline namespace go into the namespace around it.
    pub(super) fn namespace(&mut self) {
        let (start, is_inline) = (self.offset(), self.eat("inline"));
        self.at += 1;
        self.attribute();
        if self.is_word(self.at) && self.mark(self.at + 1) == "=" {
            return self.namespace_alias();
        }
        let outer = (self.out.scope, self.in_unnamed_namespace);
        self.in_unnamed_namespace |= !self.is_word(self.at);
        let mut opened = Vec::new();
        while self.is_word(self.at) {
            self.depth += 1;
            if self.depth >= MAX_DEPTH {
                refuse(Refusal::TooDeep);
            }
            opened.push(self.open_namespace(is_inline));
            if !self.eat("::") {
                break;
            }
        }
        self.annotations();
        let head_end = self.last_end();
        if self.next() == "{" {
            self.inside(|this| this.repeat(Self::declaration));
        }
        self.depth -= opened.len() as u32;
        opened.into_iter().for_each(|id| self.describe(id, start, head_end));
        (self.out.scope, self.in_unnamed_namespace) = outer;
    }

    /// A namespace without a scope of its own stands for the one around it. So does one that a macro
    /// opens, because the code between two such macros seems to be outside it.
    fn open_namespace(&mut self, is_inline: bool) -> DefId {
        let home = if self.macro_body.is_some() { ScopeId::ROOT } else { self.home() };
        let (token, name) = (self.at, self.out.intern(self.tokens[self.at].text));
        let earlier = self.out.binding_in(home, name).filter(|&it| self.out[it].kind == Kind::Module);
        let is_left_open = self.macro_body.is_some() && self.tokens.last().is_some_and(|it| it.text != "}");
        let home = if is_left_open { home } else { self.home() };
        let id = self.define(home, self.tokens[token].text, token, Kind::Module, Namespaces::TYPE);
        self.at += 1;
        if is_left_open {
            self.left_open.push(self.out.add(Expr::Definition(id)));
        }
        if !is_inline && self.macro_body.is_none() {
            self.out[id].members = earlier.and_then(|it| self.out[it].members);
            self.out.scope = self.out.members(id);
        }
        id
    }

    fn namespace_alias(&mut self) {
        let token = self.at;
        self.at += 2;
        let Some(original) = self.type_path(TYPE_NAME) else { return };
        self.refer(original.token, Role::Import, original.name, None);
        self.refer(token, Role::Import, original.name, None);
        self.out.spell(Span::new(self.tokens[token].start, self.tokens[token].end()), Form::Alias);
        self.alias(token, original.name);
        self.announce_imports();
    }

    pub(super) fn template_declaration(&mut self) {
        let start = self.offset();
        self.at += 1;
        if self.next() != "<" {
            // An explicit instantiation only uses what it names.
            self.at += usize::from(matches!(self.next(), "class" | "struct"));
            while self.at < self.end && self.next() != ";" {
                self.fragment();
            }
            return;
        }
        let owner = self.define_unnamed(Kind::Object);
        self.out[owner].span.start = start;
        self.template = None;
        self.within(ScopeKind::Header, Some(owner), |this| {
            this.template_parameters(owner);
            this.requirement();
            while this.is_macro_like(this.at)
                && matches!(this.mark(this.at + 1), "class" | "struct" | "using" | "template")
            {
                this.macro_use();
            }
            this.template = Some(owner);
            this.nested(Self::declaration);
        });
        self.template = None;
    }

    pub(super) fn template_parameters(&mut self, owner: DefId) {
        let mut parameters = Vec::new();
        self.inside_angles(false, |this| parameters.push(this.template_parameter()));
        self.out[owner].type_parameters = self.out.definitions(parameters);
    }

    /// A parameter that is a value counts as one that is a type, so that arguments keep their positions.
    fn template_parameter(&mut self) -> DefId {
        if self.eat("template") {
            self.within(ScopeKind::Header, None, |this| {
                this.inside_angles(false, |this| _ = this.template_parameter())
            });
        }
        let is_type =
            matches!(self.next(), "class" | "typename") && self.after_qualifier(self.at + 1).is_none();
        if is_type {
            self.at += 1;
        } else {
            self.type_id();
        }
        let is_pack = self.eat("...") || self.mark(self.at.saturating_sub(1)) == "...";
        let id = match self.is_word(self.at) {
            true => {
                self.at += 1;
                self.define(
                    self.out.scope,
                    self.tokens[self.at - 1].text,
                    self.at - 1,
                    Kind::TypeParameter,
                    super::VALUE_NAME,
                )
            }
            false => self.define_unnamed(Kind::TypeParameter),
        };
        self.out[id].flags.set(Flags::VARIADIC, is_pack);
        if is_type && self.eat("=") {
            self.out[id].declared = Some(self.type_id());
        }
        id
    }

    /// Reads a `requires` clause if one stands here.
    pub(super) fn requirement(&mut self) -> bool {
        if !self.eat("requires") {
            return false;
        }
        loop {
            if self.next() == "(" {
                self.inside(Self::expressions);
            } else if let Some(concept) = self.type_path(super::VALUE_NAME) {
                self.refer(concept.token, Role::Type, concept.name, None);
            } else {
                self.nested(|this| this.unary(ExprId::UNKNOWN));
            }
            if !(self.eat("&&") || self.eat("||")) {
                return true;
            }
        }
    }

    /// The value of `this`, which is read-only in a `const` method.
    pub(super) fn this(&mut self) -> ExprId {
        let facts = self.out.facts();
        let scopes = || facts.scope_chain(self.out.scope).map(|scope| &facts[scope]);
        let class = scopes().find(|it| it.kind == ScopeKind::Members).and_then(|it| it.owner);
        let is_read_only =
            scopes().filter_map(|it| it.owner).any(|it| facts[it].flags.contains(Flags::READ_ONLY_RECEIVER));
        let Some(class) = class else { return ExprId::UNKNOWN };
        let (id, instance) = (self.define_unnamed(Kind::Parameter), self.out.add(Expr::This(class)));
        self.out[id].declared = Some(self.pointer_to(instance));
        self.out[id].flags.set(Flags::READ_ONLY, is_read_only);
        self.out.add(Expr::Definition(id))
    }
}
