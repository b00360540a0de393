//! Names in expressions, members, calls and initialisers.

use crowfly_facts::{ArgumentKind, Expr, ExprId, Namespaces, Role, Span};

use super::expressions::is_assignment;
use super::lower::Lowering;
use super::names::{Path, Qualifier};
use super::specifiers::Purpose;
use super::tokens::Class;
use super::{ELEMENT, TYPE_NAME};
use crate::kit::{Call, Callee, FrontEnd};

impl Lowering<'_> {
    pub(super) fn named_value(&mut self) -> ExprId {
        let start = self.at;
        if matches!(self.token(start).text, "offsetof" | "__builtin_offsetof") && self.mark(start + 1) == "("
        {
            return self.offset_of();
        }
        let Some(mut path) = self.value_path() else { return ExprId::UNKNOWN };
        if self.is_cpp && self.macro_body.is_some() && path.token == start {
            // A macro may be used within a class, where its words are members.
            path.name = self.anywhere(&[path.name]);
        }
        // `MACRO(x) { … }` heads a block, but `Type{x}` makes a value.
        let has_braces = self.is_cpp && self.next() == "{" && !self.holds_statements(self.at);
        self.used(path, start, has_braces)
    }

    /// Records a name or member in the role that its neighbours give it, and reads its call if it has one.
    fn used(&mut self, path: Path, start: usize, has_braces: bool) -> ExprId {
        let launch_end = self.launch_end(self.at);
        if self.next() == "(" || has_braces || launch_end.is_some() {
            let call = self.out.reserve();
            if let Some(end) = launch_end {
                let outer = std::mem::replace(&mut self.end, end);
                self.at += 2;
                self.nested(Self::expressions);
                (self.at, self.end) = (end + 3, outer);
            }
            self.refer(path.token, Role::Call, path.name, Some(call));
            let (name, bracket) = (self.tokens[path.token].text, self.token(self.at).start);
            self.call(call, path.whole);
            if self.is_cpp {
                self.forward_arguments(name, call, Span::new(bracket, bracket + 1));
            }
            return call;
        }
        let before = start.checked_sub(1).map_or("", |at| self.mark(at));
        let is_last = !matches!(self.next(), "." | "->" | "[");
        let is_shifted = self.next() == ">" && self.mark(self.at + 1) == ">=";
        let is_written = matches!(self.next(), "++" | "--")
            || (is_assignment(self.next()) || is_shifted) && before != "*"
            || is_last && matches!(before, "++" | "--");
        self.refer(path.token, if is_written { Role::Write } else { Role::Read }, path.name, None);
        path.whole
    }

    pub(super) fn postfix(&mut self, mut value: ExprId) -> ExprId {
        let start = self.at.saturating_sub(1);
        loop {
            value = match self.next() {
                "(" => {
                    let call = self.out.reserve();
                    self.call(call, value)
                }
                "[" if !self.is_attribute(self.at) => {
                    let read = |this: &mut Self| (this.expression(), this.expressions()).0;
                    let index = self.inside(read).unwrap_or(ExprId::UNKNOWN);
                    self.element(value, "operator[]", &[index])
                }
                "." | "->" => self.member(value, start),
                "++" | "--" | "..." => {
                    self.at += 1;
                    value
                }
                _ => return value,
            }
        }
    }

    /// The members of a pointer are those of its target, so C needs nothing for `->`.
    fn member(&mut self, mut base: ExprId, start: usize) -> ExprId {
        if self.next() == "->" && self.is_cpp {
            base = self.out.call_member(base, "operator->", &[]);
        }
        self.at += 1;
        let is_template = self.eat("template");
        let qualifier = self.qualifier();
        if let Qualifier::Named(class, _) = qualifier {
            base = class;
        }
        if !self.is_word(self.at) {
            let Some(name) = self.special_name(qualifier) else { return ExprId::UNKNOWN };
            return self.out.member(base, &name, Namespaces::VALUE);
        }
        let token = self.at;
        let member = self.out.member(base, self.tokens[token].text, Namespaces::VALUE);
        let name = if self.is_macro_parameter(token) {
            self.out.name(self.tokens[token].text, Namespaces::VALUE)
        } else {
            member
        };
        self.at += 1;
        let is_generic =
            is_template || self.after_angles(self.at, true).is_some_and(|after| self.mark(after) == "(");
        let arguments = if is_generic { self.template_arguments(false) } else { Vec::new() };
        let whole = if arguments.is_empty() { member } else { self.out.apply(member, &arguments) };
        self.used(Path { token, name, whole }, start, false)
    }

    /// Reads the arguments here, and fills in the reserved `call`.
    pub(super) fn call(&mut self, call: ExprId, callee: ExprId) -> ExprId {
        let (open, mut call) = (self.at, Call::reserved(call));
        if self.next() == "{" && self.mark(self.at + 1) == "." {
            let expected = self.instance(callee);
            self.initialiser(expected);
        } else {
            self.inside(|this| this.items(|this| this.argument(&mut call)));
        }
        self.record_call_at(call.id, open);
        call.fill(&mut self.out, Callee::Value(callee))
    }

    fn argument(&mut self, call: &mut Call) {
        let at = self.at;
        let is_lone_word = self.is_word(at) && (self.mark(at + 1) == "," || at + 1 == self.end);
        // A macro may take a word as the name of a member. The name of a variable is meant as that
        // only after a type, as in `container_of(link, struct node, link)`.
        if is_lone_word
            && (!self.is_variable(at) || call.arguments().len() > 1 && at + 1 == self.end)
            && !self.is_macro_parameter(at)
        {
            let path = self.part(Qualifier::None, super::VALUE_NAME, true);
            let name = self.out.intern(self.tokens[at].text);
            let member = self.out.add(Expr::Keyword { call: call.id, name });
            let either = self.anywhere(&[member, path.name]);
            self.refer(at, Role::Read, either, None);
            return call.pass(path.name);
        }
        let expected = match self.next() {
            "{" => self.expected_value(call.next()).unwrap_or(ExprId::UNKNOWN),
            "." => return call.pass(self.postfix(ExprId::UNKNOWN)),
            _ => ExprId::UNKNOWN,
        };
        let value = self.operand_or_type(expected);
        let is_pack = self.at > at && self.mark(self.at - 1) == "...";
        let is_rest = self.token(at).text == "__VA_ARGS__";
        let is_whole = self.at >= self.end || self.next() == ",";
        let kind = if is_pack || is_rest { ArgumentKind::Spread } else { ArgumentKind::Positional };
        call.pass_as(kind, if is_whole { value } else { ExprId::UNKNOWN });
    }

    fn offset_of(&mut self) -> ExprId {
        let name = self.part(Qualifier::None, super::CALLEE, true);
        self.refer(name.token, Role::Call, name.name, None);
        self.inside(|this| {
            let declared = this.type_id();
            let instance = this.instance(declared);
            if this.next() == "," {
                let member = this.member(instance, this.at);
                this.postfix(member);
            }
            this.expressions();
        });
        self.literal("$ulong", "")
    }

    /// `new Type(arguments)`.
    pub(super) fn allocation(&mut self) -> ExprId {
        self.at += 1;
        if self.next() == "(" {
            self.inside(Self::expressions);
        }
        let after = self.after_name(self.at);
        let is_constructed = self.starts_name(self.at) && !matches!(self.mark(after), "*" | "[");
        let mut declared = match is_constructed.then(|| self.type_path(TYPE_NAME)).flatten() {
            Some(path) => {
                let call = self.out.call(path.whole, &[]);
                self.refer(path.token, Role::Call, path.name, Some(call));
                if matches!(self.next(), "(" | "{") {
                    self.call(call, path.whole);
                }
                path.whole
            }
            None => self.specifiers(Purpose::Type).declared.unwrap_or(ExprId::UNKNOWN),
        };
        while self.eat("*") {
            declared = self.pointer_to(declared);
        }
        while matches!(self.next(), "[" | "(" | "{") {
            self.inside(Self::expressions);
        }
        let pointer = self.pointer_to(declared);
        self.instance(pointer)
    }

    /// Reads braces that make a value like `expected`.
    pub(super) fn initialiser(&mut self, expected: ExprId) -> ExprId {
        self.inside(|this| this.initialiser_items(expected));
        ExprId::UNKNOWN
    }

    /// A macro may stand for several items, with no comma after it.
    pub(super) fn initialiser_items(&mut self, expected: ExprId) {
        let mut element = None;
        self.repeat(|this| {
            let target = match this.next() {
                "." | "[" if this.is_designator() => this.designator(expected),
                "{" => *element.get_or_insert_with(|| this.out.member(expected, ELEMENT, Namespaces::VALUE)),
                _ => ExprId::UNKNOWN,
            };
            this.assignment(target);
            this.eat(",");
        });
    }

    fn is_designator(&self) -> bool {
        self.next() == "." || matches!(self.mark(self.after(self.at)), "=" | "." | "[")
    }

    /// Reads `.a.b[2] =`, and gives what it designates.
    fn designator(&mut self, mut target: ExprId) -> ExprId {
        loop {
            if self.next() == "[" {
                self.inside(Self::expressions);
                target = self.out.member(target, ELEMENT, Namespaces::VALUE);
            } else if self.next() == "." && self.class(self.at + 1) == Class::Word {
                let token = self.at + 1;
                target = self.out.member(target, self.tokens[token].text, Namespaces::VALUE);
                let name = if self.is_macro_parameter(token) {
                    self.out.name(self.tokens[token].text, Namespaces::VALUE)
                } else {
                    target
                };
                self.refer(token, Role::Write, name, None);
                self.at += 2;
            } else {
                self.eat("=");
                return target;
            }
        }
    }
}
