//! Structs, unions, classes and enumerations.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind};

use super::TYPE_NAME;
use super::lower::Lowering;
use super::names::Qualifier;
use super::specifiers::{Purpose, Specifiers};
use super::tokens::Class;

/// The words between a tag and its body.
struct Head {
    /// Where the type's name starts, if it has one.
    name: Option<usize>,
    /// The position of the `{`, the `:` or the `;`.
    end: usize,
}

impl Lowering<'_> {
    /// Reads a type that starts with a tag, with its body if it has one.
    pub(super) fn tagged_type(&mut self, specifiers: &Specifiers) -> ExprId {
        let kind = match self.next() {
            "enum" => Kind::Enum,
            "class" => Kind::Class,
            _ => Kind::Struct,
        };
        self.at += 1;
        let is_scoped = kind == Kind::Enum && (self.eat("class") || self.eat("struct"));
        let Some(head) = self.head(kind, specifiers) else {
            while self.attribute() {}
            let Some(path) = self.type_path(Namespaces::TYPE) else { return ExprId::UNKNOWN };
            self.refer(path.token, Role::Type, path.name, None);
            self.template = self.template.filter(|_| self.next() != ";");
            return path.whole;
        };
        self.head_words(head.name.unwrap_or(head.end));
        let is_merged = head.name.is_none() && kind != Kind::Enum && self.mark(self.after(head.end)) == ";";
        if is_merged && self.next() == "{" {
            // The members of an anonymous union are those of what holds it.
            self.inside(|this| this.repeat(Self::declaration));
            return ExprId::UNKNOWN;
        }
        let outer = self.out.scope;
        let (id, typedef_name) = self.define_type(kind, &head, specifiers);
        self.out[id].flags.set(Flags::SCOPED | Flags::FINAL, is_scoped);
        self.head_words(head.end);
        self.bases(id);
        let head_end = self.last_end();
        if self.next() == "{" {
            self.body(id, outer);
        } else {
            self.out[id].flags |= Flags::FORWARD;
        }
        self.out.scope = outer;
        if typedef_name == Some(self.at) {
            self.at += 1;
        }
        self.describe(id, specifiers.start, head_end);
        self.out.add(Expr::Definition(id))
    }

    /// None if the tag only mentions a type.
    fn head(&self, kind: Kind, specifiers: &Specifiers) -> Option<Head> {
        let (mut at, mut name, mut words, mut plain) = (self.at, None, 0, 0);
        for _ in 0..16 {
            if self.is_attribute(at) || self.is_macro_like(at) && self.mark(at + 1) == "(" && plain == 0 {
                at = self.after(at + usize::from(self.mark(at) != "["));
            } else if self.token(at).text == "final" && name.is_some() {
                at += 1;
            } else if self.starts_name(at) {
                let is_plain = !self.is_macro_like(at);
                let is_attribute =
                    self.token(at).text.starts_with("__") && self.token(at).text.ends_with("packed");
                name = if is_plain || plain == 0 && !is_attribute { Some(at) } else { name };
                (at, words, plain) =
                    (self.after_name(at).max(at + 1), words + 1, plain + usize::from(is_plain));
            } else {
                break;
            }
        }
        let is_head = match self.mark(at) {
            _ if plain > 1 => false,
            "{" => true,
            ":" => self.class(at + 1) != Class::Number && specifiers.purpose == Purpose::Statement,
            ";" => {
                let stands_alone = specifiers.purpose == Purpose::Statement
                    && !specifiers.is_friend
                    && !specifiers.is_typedef;
                stands_alone && name.is_some() && (words == 1 || kind == Kind::Class)
            }
            _ => false,
        };
        is_head.then_some(Head { name, end: at })
    }

    /// Reads the attributes and macros up to a position.
    fn head_words(&mut self, end: usize) {
        while self.at < end {
            match self.token(self.at).text {
                "final" => self.pass_word(),
                _ if self.is_word(self.at) => _ = self.macro_use(),
                _ if self.is_attribute(self.at) => _ = self.attribute(),
                _ => self.skip(),
            }
        }
    }

    /// Also gives the position of the name that a `typedef` lends to a type without one.
    fn define_type(&mut self, kind: Kind, head: &Head, specifiers: &Specifiers) -> (DefId, Option<usize>) {
        let mut scope = self.tag_scope();
        if head.name.is_none() {
            let name = self.after(head.end);
            if specifiers.is_typedef && self.is_word(name) && self.mark(name + 1) == ";" {
                return (
                    self.define(self.home(), self.tokens[name].text, name, kind, Namespaces::TYPE),
                    Some(name),
                );
            }
            let id = self.define_unnamed(kind);
            if kind == Kind::Enum {
                self.out[id].scope = scope;
            }
            return (id, None);
        }
        let qualifier = self.qualifier();
        if let Qualifier::Named(owner, word) = qualifier {
            let extension = self.extension(owner, word);
            scope = self.out.members(extension);
            self.out.scope = scope;
        }
        if !self.is_word(self.at) {
            return (self.define_unnamed(kind), None);
        }
        let token = self.at;
        let is_found_by_name = self.mark(token + 1) != "<" && !matches!(qualifier, Qualifier::Named(..));
        let namespaces = if is_found_by_name { Namespaces::TYPE } else { Namespaces::empty() };
        let id = self.define(scope, self.tokens[token].text, token, kind, namespaces);
        self.at += 1;
        let is_specialisation = self.next() == "<";
        if is_specialisation {
            let (name, start) = (self.tokens[token].text, self.tokens[token].start);
            let template = match qualifier {
                Qualifier::Named(owner, _) => self.out.member(owner, name, Namespaces::TYPE),
                _ => self.out.name(name, Namespaces::TYPE),
            };
            self.out.refer_if_found(name, start, Role::Type, template);
        }
        self.out[id].flags.set(Flags::SPECIALISATION, is_specialisation);
        self.template_arguments(false);
        (id, None)
    }

    /// In C, a struct is no scope for the types within it.
    fn tag_scope(&self) -> ScopeId {
        self.nearest_scope(|kind| kind != ScopeKind::Header && (self.is_cpp || kind != ScopeKind::Members))
    }

    fn bases(&mut self, id: DefId) {
        let mut bases = Vec::new();
        while self.eat(":") || self.next() == "," && !bases.is_empty() && self.eat(",") {
            while matches!(self.next(), "public" | "private" | "protected" | "virtual") {
                self.at += 1;
            }
            let is_named = self.starts_name(self.at) && self.mark(self.after_name(self.at)) != "(";
            bases.push(match is_named.then(|| self.type_path(TYPE_NAME)).flatten() {
                Some(path) => {
                    let role = if self.out[id].kind == Kind::Enum { Role::Type } else { Role::Inherit };
                    self.refer(path.token, role, path.name, None);
                    path.whole
                }
                None => self.type_id(),
            });
            self.eat("...");
        }
        if self.out[id].kind != Kind::Enum {
            self.out[id].bases = self.out.expressions(bases);
        }
    }

    fn body(&mut self, id: DefId, outer: ScopeId) {
        let members = self.out.members(id);
        let enclosing = (self.function.take(), self.template.take());
        if self.out[id].kind == Kind::Enum {
            let declared = self.out.add(Expr::Definition(id));
            let around = self.in_scope(outer, |this| this.tag_scope());
            self.in_scope(members, |this| {
                this.inside(|this| this.items(|this| this.enumerator(id, declared, around)))
            });
        } else {
            self.in_scope(members, |this| this.inside(|this| this.repeat(Self::declaration)));
        }
        (self.function, self.template) = enclosing;
    }

    /// The resolver sees through an unscoped enumeration in a namespace. Elsewhere each name gets an alias.
    fn enumerator(&mut self, owner: DefId, declared: ExprId, around: ScopeId) {
        let is_before_name = |this: &Self| {
            let next = this.token(this.at + 1);
            let is_attribute = this.mark(this.at + 2) == "("
                || next.text.starts_with("__")
                || next.text.contains("DEPRECATED");
            this.is_macro_like(this.at) && next.class == Class::Word && next.starts_line && !is_attribute
        };
        while self.is_word(self.at) && (self.mark(self.at + 1) == "(" || is_before_name(self)) {
            let name = self.at;
            self.macro_use();
            self.declare_argument(name, &Specifiers::default());
        }
        if !self.is_word(self.at) {
            return;
        }
        let (start, token) = (self.offset(), self.at);
        let id = self.define_next(Kind::Variant, Namespaces::VALUE);
        self.out[id].declared = Some(declared);
        if !self.out[owner].flags.contains(Flags::SCOPED)
            && self.out.facts()[around].kind != ScopeKind::Module
        {
            let original = self.out.add(Expr::Definition(id));
            self.in_scope(around, |this| this.alias(token, original));
        }
        self.annotations();
        if self.eat("=") {
            self.assignment(ExprId::UNKNOWN);
        }
        self.describe(id, start, u32::MAX);
    }
}
