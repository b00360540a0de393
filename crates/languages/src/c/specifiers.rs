//! The part of a declaration before its declarators: the type, among keywords, attributes and macros.

use crowfly_facts::{Expr, ExprId, Role, ScopeKind};

use super::lookahead::{HORIZON, looks_like_macro};
use super::lower::Lowering;
use super::tokens::Class;
use super::{CALLEE, TYPE_NAME};

/// What a declaration declares, which decides how its words are read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    #[default]
    Statement,
    Parameter,
    /// Nothing: it is the type of a cast or an argument.
    Type,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Specifiers {
    pub(super) purpose: Purpose,
    pub(super) start: u32,
    /// None if no type is written.
    pub(super) declared: Option<ExprId>,
    pub(super) is_auto: bool,
    pub(super) is_const: bool,
    pub(super) is_explicit: bool,
    pub(super) is_extern: bool,
    pub(super) is_friend: bool,
    pub(super) is_static: bool,
    pub(super) is_typedef: bool,
    pub(super) is_virtual: bool,
    /// The call of a constructor that the first declarator is to fill in.
    pub(super) construction: Option<ExprId>,
}

impl<'t> Lowering<'t> {
    pub(super) fn specifiers(&mut self, purpose: Purpose) -> Specifiers {
        let mut found = Specifiers { purpose, start: self.offset(), ..Specifiers::default() };
        let (mut primitives, mut doubtful, mut is_sure) = (Vec::new(), Vec::new(), false);
        for _ in 0..HORIZON {
            let (token, has_word) = (*self.token(self.at), is_sure || !doubtful.is_empty());
            match token.class {
                _ if self.attribute() => {}
                Class::Storage | Class::Qualifier => self.keyword(&mut found),
                Class::Primitive => {
                    primitives.push(token.text);
                    (self.at, is_sure) = (self.at + 1, true);
                }
                Class::Tag if found.declared.is_none() || !token.starts_line => {
                    (found.declared, is_sure) = (Some(self.tagged_type(&found)), true);
                }
                Class::TypeOf => {
                    let declared = self.type_of();
                    (found.declared, is_sure) = (declared.or(found.declared), is_sure || declared.is_some());
                }
                _ if !self.starts_name(self.at) => break,
                _ if purpose != Purpose::Type
                    && (has_word || !found.is_typedef)
                    && self.is_declared_name(self.at, is_sure, has_word) =>
                {
                    break;
                }
                _ if purpose == Purpose::Type && is_sure && !self.is_macro_like(self.at) => break,
                _ if self.is_macro_like(self.at) && !self.is_constructed(&found) => {
                    doubtful.push(self.macro_or_type())
                }
                _ => {
                    found.construction = self.is_constructed(&found).then(|| self.out.reserve());
                    let Some(path) = self.type_path(TYPE_NAME) else { break };
                    let role = if found.construction.is_some() { Role::Call } else { Role::Type };
                    self.refer(path.token, role, path.name, found.construction);
                    match found.declared {
                        Some(earlier) if !doubtful.contains(&earlier) => {
                            doubtful.extend([path.whole, earlier])
                        }
                        _ => found.declared = Some(path.whole),
                    }
                    is_sure = true;
                }
            }
        }
        if !primitives.is_empty() {
            found.is_auto = matches!(primitives[..], ["auto" | "__auto_type"]);
            found.declared = Some(if found.is_auto { ExprId::UNKNOWN } else { self.primitive(&primitives) });
        } else if found.declared.is_none_or(|it| doubtful.contains(&it)) {
            found.declared = self.first_type(&doubtful);
        } else if let ([_, ..], Some(declared)) = (&doubtful[..], found.declared)
            && !self.is_cpp
        {
            // Either of two words may be the macro: `__le32 packed`, `local u32`.
            doubtful.insert(0, declared);
            found.declared = self.first_type(&doubtful);
        }
        found
    }

    fn keyword(&mut self, found: &mut Specifiers) {
        let keyword = self.next();
        self.at += 1;
        match keyword {
            "const" => found.is_const = true,
            "extern" => {
                found.is_extern = true;
                self.at += usize::from(self.class(self.at) == Class::Text);
            }
            "explicit" if self.next() == "(" => _ = self.inside(Self::expressions),
            "explicit" => found.is_explicit = true,
            "friend" => found.is_friend = true,
            "static" => found.is_static = true,
            "typedef" => found.is_typedef = true,
            "virtual" => found.is_virtual = true,
            _ => {}
        }
    }

    /// Whether the type here is followed by a variable with arguments for its constructor.
    fn is_constructed(&self, found: &Specifiers) -> bool {
        if !self.is_cpp || found.purpose != Purpose::Statement || found.is_typedef {
            return false;
        }
        let name = self.after_name(self.at);
        self.is_word(name)
            && self.home_kind() != ScopeKind::Members
            && (self.mark(name + 1) == "{"
                || self.mark(name + 1) == "(" && !self.is_function(name + 1, found))
    }

    /// Reads a word that may be a macro, with its arguments, as a type.
    pub(super) fn macro_or_type(&mut self) -> ExprId {
        if self.mark(self.at + 1) == "(" && !self.is_nested_declarator(self.at + 1) {
            let call = self.macro_use();
            return self.out.add(Expr::TypeOf(call));
        }
        let name = self.out.name(self.tokens[self.at].text, TYPE_NAME);
        self.refer(self.at, Role::Type, name, None);
        self.at += 1;
        name
    }

    /// Reads a word that must be a macro, with its arguments if it has any.
    pub(super) fn macro_use(&mut self) -> ExprId {
        let (token, name) = (self.at, self.out.name(self.tokens[self.at].text, CALLEE));
        self.at += 1;
        if self.next() != "(" {
            self.refer(token, Role::Read, name, None);
            return name;
        }
        let call = self.out.reserve();
        self.refer(token, Role::Call, name, Some(call));
        self.call(call, name)
    }

    /// The first of some words that turns out to be a type.
    fn first_type(&mut self, words: &[ExprId]) -> Option<ExprId> {
        if words.len() < 2 {
            return words.first().copied();
        }
        let instances: Vec<ExprId> = words.iter().map(|&it| self.instance(it)).collect();
        let first = self.anywhere(&instances);
        Some(self.out.add(Expr::TypeOf(first)))
    }

    fn primitive(&mut self, words: &[&str]) -> ExprId {
        let has = |word| words.contains(&word);
        let longs = words.iter().filter(|&&word| word == "long").count();
        let (signed, unsigned) = match () {
            () if has("void") => return ExprId::NULL,
            () if has("bool") || has("_Bool") => ("$bool", ""),
            () if has("float") => ("$float", ""),
            () if has("double") => (if longs > 0 { "$ldouble" } else { "$double" }, ""),
            () if has("char") => (if has("signed") { "$schar" } else { "$char" }, "$uchar"),
            () if has("short") => ("$short", "$ushort"),
            () if has("__int128") => ("$int128", "$uint128"),
            () if longs > 1 => ("$llong", "$ullong"),
            () if longs == 1 => ("$long", "$ulong"),
            () => ("$int", "$uint"),
        };
        self.out.builtin(if has("unsigned") { unsigned } else { signed })
    }

    /// `typeof(x)`, `decltype(x)::type` or `_Atomic(T)`; none for an `_Atomic` that only qualifies.
    fn type_of(&mut self) -> Option<ExprId> {
        self.at += 1;
        if self.next() != "(" {
            return None;
        }
        let value = self.inside(|this| {
            let value = this.operand_or_type(ExprId::UNKNOWN);
            this.expressions();
            value
        });
        let mut declared = self.out.add(Expr::TypeOf(value.unwrap_or(ExprId::UNKNOWN)));
        while self.next() == "::" && self.is_word(self.at + 1) {
            self.at += 1;
            let part = self.part(super::names::Qualifier::Named(declared, self.at), TYPE_NAME, false);
            self.refer(part.token, Role::Type, part.name, None);
            declared = part.whole;
        }
        Some(declared)
    }

    /// Reads an attribute if one stands here. Its own words name nothing, but its arguments may.
    pub(super) fn attribute(&mut self) -> bool {
        if !self.is_attribute(self.at) {
            return false;
        }
        if self.next() != "[" {
            self.at += 1;
            while self.class(self.at) == Class::Qualifier || matches!(self.next(), "goto" | "inline") {
                self.at += 1;
            }
            if self.next() != "(" {
                return true;
            }
        }
        if matches!(self.mark(self.at + 1), "(" | "[") {
            self.keep_attributes(self.at + 1);
        }
        let word = |this: &mut Self| match this.next() {
            _ if this.is_word(this.at) && looks_like_macro(this.tokens[this.at].text) => _ = this.macro_use(),
            _ if this.is_word(this.at) => this.pass_word(),
            "(" => _ = this.inside(Self::expressions),
            _ => {}
        };
        self.inside(|this| match this.next() {
            "(" | "[" => _ = this.inside(|this| this.repeat(word)),
            _ => this.expressions(),
        });
        true
    }

    /// Reads a type that declares nothing.
    pub(super) fn type_id(&mut self) -> ExprId {
        let read = |this: &mut Self| {
            let specifiers = this.specifiers(Purpose::Type);
            this.declarator(&specifiers).declared
        };
        self.nested(read).unwrap_or(ExprId::UNKNOWN)
    }
}
