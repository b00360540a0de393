//! Declarations, with their modifiers and annotations.

use super::parser::{MAX_LOOKAHEAD, Parser};
use super::tokens::TokenKind;
use super::tree::Syntax;

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    File,
    Class,
    /// In a block or a script, where `get("/") { … }` after a property is a call.
    Local,
}

fn is_modifier(word: &str) -> bool {
    matches!(
        word,
        "public"
            | "private"
            | "protected"
            | "internal"
            | "abstract"
            | "final"
            | "open"
            | "override"
            | "lateinit"
            | "const"
            | "enum"
            | "sealed"
            | "annotation"
            | "data"
            | "inner"
            | "value"
            | "companion"
            | "tailrec"
            | "operator"
            | "infix"
            | "inline"
            | "external"
            | "suspend"
            | "vararg"
            | "noinline"
            | "crossinline"
            | "reified"
            | "in"
            | "out"
            | "expect"
            | "actual"
    )
}

impl Parser<'_> {
    pub(super) fn top_level(&mut self, is_script: bool) {
        while self.token().kind != TokenKind::End {
            let start = self.position;
            match self.peek(0) {
                ";" => self.advance(),
                "@" if self.peek(1) == "file" => self.annotation(),
                "package" => self.node(Syntax::Package, Self::path),
                "import" if self.is_name(start + 1) => self.node(Syntax::Import, Self::path),
                _ if is_script => self.statement(),
                _ => self.member(Level::File),
            }
            if self.position == start {
                self.skip();
            }
        }
    }

    fn path(&mut self) {
        loop {
            self.advance();
            if self.at("*") {
                self.take(Syntax::Star)
            } else {
                self.name()
            }
            if !self.at(".") {
                break;
            }
        }
        if self.eat("as") && self.at_name() {
            self.take(Syntax::Label);
        }
    }

    /// Code that strays among declarations is an error, but is read all the same.
    fn member(&mut self, level: Level) {
        if !self.declaration(level) {
            self.error();
            self.statement();
        }
    }

    /// Reads a declaration, if one is next.
    pub(super) fn declaration(&mut self, level: Level) -> bool {
        let keyword = self.after_modifiers(self.position);
        match (self.text_at(keyword), self.text_at(keyword + 1)) {
            ("class" | "interface", _) => self.node(Syntax::Class, Self::class),
            ("object", _) if level != Level::Local || self.is_name(keyword + 1) => {
                self.node(Syntax::Class, Self::class)
            }
            ("fun", _) => self.node(Syntax::Function, Self::function),
            ("val" | "var", _) => self.node(Syntax::Property, |it| it.property(level)),
            ("typealias", _) => self.node(Syntax::TypeAlias, Self::type_alias),
            ("constructor", "(") if level == Level::Class => {
                self.node(Syntax::Constructor, Self::constructor)
            }
            ("init", "{") if level == Level::Class => self.node(Syntax::Init, |this| {
                this.position = keyword + 1;
                this.block();
            }),
            _ => return false,
        }
        true
    }

    /// The position after the modifier at one, if there is one.
    fn after_modifier(&self, position: usize) -> Option<usize> {
        let leads_on = |next: usize| self.token_at(next).kind == TokenKind::Word || self.text_at(next) == "@";
        match (self.text_at(position), self.text_at(position + 1)) {
            ("@", _) => Some(self.after_annotation(position)),
            ("fun", "interface") => Some(position + 1),
            ("context", "(") => Some(self.after(position + 1)).filter(|&it| leads_on(it)),
            (_, "in") => None,
            (word, _) => (is_modifier(word) && leads_on(position + 1)).then_some(position + 1),
        }
    }

    fn after_modifiers(&self, position: usize) -> usize {
        let positions = std::iter::successors(Some(position), |&it| self.after_modifier(it));
        positions.take(MAX_LOOKAHEAD).last().unwrap_or(position)
    }

    pub(super) fn after_annotations(&self, position: usize) -> usize {
        let next = |&it: &usize| (self.text_at(it) == "@").then(|| self.after_annotation(it));
        std::iter::successors(Some(position), next).take(MAX_LOOKAHEAD).last().unwrap_or(position)
    }

    fn after_annotation(&self, start: usize) -> usize {
        let mut position = start + if self.text_at(start + 2) == ":" { 3 } else { 1 };
        while self.text_at(position + 1) == "." && position < start + MAX_LOOKAHEAD {
            position += 2;
        }
        position = self.after(position);
        if self.text_at(position) == "<" {
            position = self.after_type_arguments(position).unwrap_or(position);
        }
        if self.has_annotation_arguments(position) { self.after(position) } else { position }
    }

    /// In `@Composable () -> Unit` and `@Composable (() -> Unit)?` the parenthesis belongs to the type.
    fn has_annotation_arguments(&self, position: usize) -> bool {
        let follower = self.after(position);
        let is_before_declaration =
            self.token_at(follower).kind == TokenKind::Word || self.text_at(follower) == "@";
        let is_type = || (position..follower).take(MAX_LOOKAHEAD).any(|it| self.text_at(it) == "->");
        self.text_at(position) == "("
            && self.text_at(follower) != "->"
            && !self.token_at(position).starts_line
            && (self.is_attached(position) || is_before_declaration && !is_type())
    }

    pub(super) fn modifiers(&mut self) {
        if self.after_modifier(self.position).is_some() {
            self.node(Syntax::Modifiers, |this| {
                while this.after_modifier(this.position).is_some() {
                    if this.at("@") { this.annotation() } else { this.modifier() }
                }
            });
        }
    }

    pub(super) fn modifier(&mut self) {
        if self.eat("context") { self.unnamed_parameters() } else { self.take(Syntax::Keyword) }
    }

    pub(super) fn annotation(&mut self) {
        let mark = self.mark();
        self.advance();
        let target = (self.peek(1) == ":").then(|| self.token().span);
        self.position += if target.is_some() { 2 } else { 0 };
        let read = |this: &mut Self, mark| {
            target.into_iter().for_each(|it| this.leaf(Syntax::Label, it));
            this.plain_named_type();
            if this.has_annotation_arguments(this.position) {
                this.arguments("(");
            }
            this.finish(mark, Syntax::Annotation);
        };
        if !self.at("[") {
            return read(self, mark);
        }
        self.bracketed("[", |this| {
            while this.at_name() {
                read(this, this.mark());
            }
        });
    }

    /// Also an object literal.
    pub(super) fn class(&mut self) {
        let is_enum = (self.position..self.after_modifiers(self.position))
            .take(MAX_LOOKAHEAD)
            .any(|it| self.text_at(it) == "enum");
        self.modifiers();
        let is_object = self.at("object");
        self.take(Syntax::Keyword);
        if !is_object || self.at_name() && !self.token().starts_line && !is_modifier(self.peek(0)) {
            self.name();
        }
        self.type_parameters();
        if !is_object && (self.at("(") || self.text_at(self.after_modifiers(self.position)) == "constructor")
        {
            self.node(Syntax::Constructor, |this| {
                this.modifiers();
                this.eat("constructor");
                this.parameters();
            });
        }
        let mut goes_on = self.eat(":");
        while goes_on {
            self.node(Syntax::Supertype, Self::supertype);
            goes_on = self.eat(",");
        }
        self.constraints();
        if self.at("{") {
            self.body(is_enum);
        }
    }

    fn supertype(&mut self) {
        self.type_reference();
        if self.goes_on_with("(") {
            self.arguments("(");
        }
        if self.eat("by") {
            let outer = std::mem::replace(&mut self.takes_lambda, false);
            self.node(Syntax::Delegate, Self::expression);
            self.takes_lambda = outer;
        }
    }

    fn body(&mut self, has_entries: bool) {
        let members = |this: &mut Self| {
            let mut goes_on = has_entries;
            while goes_on && this.is_name(this.after_annotations(this.position)) {
                this.node(Syntax::Entry, Self::entry);
                goes_on = this.eat(",");
            }
            this.sequence(|it| it.member(Level::Class));
        };
        self.node(Syntax::Body, |it| it.bracketed("{", members));
    }

    fn entry(&mut self) {
        self.modifiers();
        self.name();
        if self.at("(") {
            self.arguments("(");
        }
        if self.at("{") {
            self.body(false);
        }
    }

    fn constructor(&mut self) {
        self.modifiers();
        self.take(Syntax::Keyword);
        self.parameters();
        if self.eat(":") {
            self.node(Syntax::Delegation, |this| {
                if matches!(this.peek(0), "this" | "super") {
                    this.take(Syntax::Keyword)
                } else {
                    this.error()
                }
                this.arguments("(");
            });
        }
        if self.at("{") {
            self.block();
        }
    }

    /// Also an anonymous function.
    pub(super) fn function(&mut self) {
        self.modifiers();
        self.advance();
        self.type_parameters();
        self.receiver();
        if !self.at("(") {
            self.name();
        }
        self.parameters();
        self.declared();
        self.constraints();
        self.function_body();
    }

    fn function_body(&mut self) {
        if self.at("{") { self.block() } else { self.initialiser() }
    }

    fn initialiser(&mut self) {
        if self.eat("=") {
            self.node(Syntax::Initialiser, Self::expression);
        }
    }

    pub(super) fn parameters(&mut self) {
        self.node(Syntax::Parameters, |it| it.list("(", Self::parameter));
    }

    /// Also the variable of a loop.
    pub(super) fn parameter(&mut self) {
        self.node(Syntax::Parameter, |this| {
            this.modifiers();
            if matches!(this.peek(0), "val" | "var") {
                this.take(Syntax::Keyword);
            }
            this.variables();
            this.initialiser();
        });
    }

    fn variables(&mut self) {
        match self.peek(0) {
            opener @ ("(" | "[") => self.node(Syntax::Destructuring, |it| it.list(opener, Self::parameter)),
            _ => self.name(),
        }
        self.declared();
    }

    pub(super) fn property(&mut self, level: Level) {
        self.modifiers();
        self.take(Syntax::Keyword);
        self.type_parameters();
        self.receiver();
        self.variables();
        self.constraints();
        if self.eat("by") {
            self.node(Syntax::Delegate, Self::expression)
        } else {
            self.initialiser()
        }
        while self.at_accessor(level) {
            self.eat(";");
            self.node(Syntax::Accessor, |this| {
                this.modifiers();
                this.take(Syntax::Keyword);
                if this.at("(") {
                    this.parameters();
                }
                this.declared();
                this.function_body();
            });
        }
    }

    fn at_accessor(&self, level: Level) -> bool {
        let keyword = self.after_modifiers(self.position + usize::from(self.at(";")));
        let follower = self.text_at(self.after(keyword + 1));
        match self.text_at(keyword) {
            "get" | "set" | "field" if level != Level::Local => true,
            "get" => self.text_at(keyword + 2) == ")" && matches!(follower, "=" | ":"),
            _ => false,
        }
    }

    fn type_alias(&mut self) {
        self.modifiers();
        self.advance();
        self.name();
        self.type_parameters();
        self.expect("=");
        self.node(Syntax::Declared, Self::type_reference);
    }
}
