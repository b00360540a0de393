//! Macros that write declarations. A file seldom holds the macro that it uses, so lowering only
//! notes what may be declared, and the resolver checks that against the macro.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind, Span};

use super::CALLEE;
use super::PASTE;
use super::lookahead::HORIZON;
use super::lower::Lowering;
use super::specifiers::{Purpose, Specifiers};
use super::tokens::Class;
use crate::words::words;

/// How many arguments of a macro, and how many macros of a struct, are looked at.
const MAX_PARTS: usize = 16;

impl Lowering<'_> {
    pub(super) fn holds_only_invocations(&self) -> bool {
        let mut at = 0;
        while self.is_word(at) && self.mark(at + 1) == "(" {
            at = self.after(at + 1);
            at += usize::from(self.mark(at) == ",");
        }
        at == self.end
    }

    /// Notes that the macro being defined declares what its parameter of this name stands for.
    pub(super) fn note_declared(&mut self, name: &str) {
        let Some(owner) = self.macro_body else { return };
        let facts = self.out.facts();
        let mut parameters = facts[facts[owner].parameters].iter().take(MAX_PARTS);
        if let Some(&parameter) = parameters.find(|&&it| &facts[facts[it].name] == name) {
            self.out[parameter].flags |= Flags::DECLARES_ARGUMENT;
        }
    }

    /// Notes the fixed ends of a name such as `name##_list`, by which the macro `owner` declares a type.
    pub(super) fn note_pasted_type(&mut self, owner: DefId, name: &str) {
        let (first, last) = (name.split(PASTE).next(), name.rsplit(PASTE).next());
        let facts = self.out.facts();
        let is_fixed =
            |word: &&str| facts[facts[owner].parameters].iter().all(|&it| &facts[facts[it].name] != *word);
        let start = first.map(str::trim).filter(is_fixed).map(|it| format!("{it}{PASTE}"));
        let end = last.map(str::trim).filter(is_fixed).map(|it| format!("{PASTE}{it}"));
        if let Some(pattern) = end.or(start) {
            self.out.package_scope(&pattern);
        }
    }

    /// Records the parameters in the rest of a macro's body that `#` or `##` has made part of a longer token.
    pub(super) fn pasted_parameters(&mut self) {
        for at in self.at..self.end {
            let token = self.tokens[at];
            if !(token.class == Class::Text && token.text.starts_with('#')
                || token.class != Class::Text && token.text.contains(PASTE))
            {
                continue;
            }
            for (word, offset) in words(token.text, 0..token.text.len()) {
                let name = self.out.intern(word);
                if let Some(parameter) = self.out.binding_in(self.out.scope, name) {
                    let parameter = self.out.add(Expr::Definition(parameter));
                    self.out.refer(word, token.start + offset as u32, Role::Read, parameter, None);
                }
            }
        }
    }

    /// A body such as `name,` or `name = value,` makes an enumerator.
    pub(super) fn note_enumerator(&mut self) {
        if self.is_word(self.at) && (matches!(self.mark(self.at + 1), "," | "=") || self.at + 1 == self.end) {
            self.note_declared(self.tokens[self.at].text);
        }
    }

    /// Defines the argument that the macro at `name`, which has just been read, is likeliest to declare.
    pub(super) fn declare_argument(&mut self, name: usize, specifiers: &Specifiers) {
        let Specifiers { is_static, is_extern, .. } = *specifiers;
        let class = self.own_class().map(|it| self.out[it].kind);
        let kind = match class {
            _ if self.mark(name + 1) != "(" || self.macro_body.is_some() => return,
            Some(Kind::Enum) => Kind::Variant,
            Some(_) if !self.is_cpp => Kind::Field,
            None if self.home_kind() == ScopeKind::Module => Kind::Variable,
            _ => return,
        };
        let Some((token, is_function)) =
            self.declared_argument(name, is_static || is_extern || kind == Kind::Variant)
        else {
            return;
        };
        if self.binding(token).is_some() && kind != Kind::Field {
            return;
        }
        let kind = if is_function && class.is_none() { Kind::Function } else { kind };
        let namespaces = if kind == Kind::Variable { CALLEE } else { Namespaces::VALUE };
        let id = self.define(self.home(), self.tokens[token].text, token, kind, namespaces);
        let is_announced =
            kind == Kind::Function || is_extern || self.tokens[name].text.contains("DECL") && !is_static;
        self.out[id].flags |= Flags::TENTATIVE;
        self.out[id].flags.set(Flags::INTERNAL_LINKAGE, is_static);
        self.out[id].flags.set(Flags::FORWARD, is_announced && class.is_none());
        self.describe(id, self.tokens[name].start, u32::MAX);
    }

    /// The position of that argument, and whether a list of parameters follows it.
    fn declared_argument(&mut self, name: usize, is_declaration: bool) -> Option<(usize, bool)> {
        let close = self.token(name + 1).partner as usize;
        let inside = std::iter::successors(Some(name + 2), |&at| Some(self.after(at)));
        let starts: Vec<usize> = inside
            .take_while(|&at| at < close)
            .take(HORIZON)
            .filter(|&at| at == name + 2 || self.mark(at - 1) == ",")
            .take(MAX_PARTS)
            .collect();
        let known = self.binding(name).filter(|&it| self.out[it].kind == Kind::Macro);
        let is_lone = |&at: &usize| self.is_word(at) && (self.mark(at + 1) == "," || at + 1 == close);
        let mut words = starts.iter().copied().filter(is_lone);
        let has_parameters =
            |&at: &usize| self.mark(at + 2) == "(" && self.holds_parameters(at + 2) == Some(true);
        if let Some(function) = words.clone().find(has_parameters) {
            return Some((function, true));
        }
        let facts = self.out.facts();
        let parameters = known.map_or(&[][..], |it| &facts[facts[it].parameters]);
        let declared = parameters.iter().position(|&it| facts[it].flags.contains(Flags::DECLARES_ARGUMENT));
        let says_so = |part: &str| matches!(part, "DEFINE" | "DEF" | "DECLARE" | "DECL" | "HEAD");
        let found = match declared {
            Some(position) => starts.get(position).copied().filter(is_lone),
            None if self.is_list => starts.first().copied().filter(is_lone),
            None if is_declaration || self.tokens[name].text.split('_').any(says_so) => {
                words.find(|&at| !is_spelled_as_type(self.tokens[at].text))
            }
            None => None,
        };
        let is_prototype =
            known.zip(declared).is_some_and(|(owner, position)| self.announces(owner, parameters[position]));
        found.map(|at| (at, is_prototype))
    }

    /// Whether a macro is the head of a function that one of its parameters names.
    fn announces(&self, owner: DefId, parameter: DefId) -> bool {
        let facts = self.out.facts();
        let later = facts.definitions().skip(parameter.index()).map(|(_, it)| it);
        later.take_while(|it| facts[owner].span.contains(it.offset)).any(|it| {
            it.name == facts[parameter].name && it.kind == Kind::Function && it.flags.contains(Flags::FORWARD)
        })
    }

    /// Reads a function's head that a macro wraps, as in `UNUSED(static int size(void)) { … }`, if one stands here.
    pub(super) fn wrapped_function(&mut self) -> bool {
        let (start, first) = (self.offset(), self.at + 2);
        if !self.is_word(self.at) || self.mark(self.at + 1) != "(" || !self.is_macro_like(self.at) {
            return false;
        }
        let is_part = |&at: &usize| self.is_word(at) || self.is_specifier(at) || self.is_indirection(at);
        let open = first + (first..first + MAX_PARTS).take_while(is_part).count();
        let is_head = open > first + 1
            && self.is_word(open - 1)
            && !self.is_macro_like(open - 1)
            && self.mark(open) == "("
            && self.holds_parameters(open) == Some(true)
            && (self.is_specifier(first) || self.is_word(first) && self.mark(open + 1) != ")");
        if !is_head {
            return false;
        }
        let name = self.part(super::names::Qualifier::None, super::MACRO_NAME, true);
        self.refer(name.token, crowfly_facts::Role::Call, name.name, None);
        let read = |this: &mut Self| {
            let specifiers = this.specifiers(Purpose::Statement);
            (this.declarator(&specifiers), this.expressions()).0
        };
        if let Some(found) = self.inside(read)
            && let Some(id) = found.id
        {
            let head_end = self.last_end();
            self.function_body(id, found.scope);
            self.describe(id, start, head_end);
        }
        true
    }

    /// Whether the body of a C macro is a run of fields, for structs to share.
    pub(super) fn holds_members(&self) -> bool {
        let first = self.at;
        let top =
            || std::iter::successors(Some(first), |&at| Some(self.after(at))).take_while(|&at| at < self.end);
        let fits = |at: usize| match self.mark(at) {
            "(" => self.is_nested_declarator(at) || self.mark(at - 1) == ")" || self.is_macro_like(at - 1),
            "{" => self.class(at - 1) == Class::Tag || self.class(at - 2) == Class::Tag,
            "" | "*" | ";" | "," | "[" | ":" => true,
            _ => matches!(
                self.class(at),
                Class::Primitive | Class::Qualifier | Class::Tag | Class::Number | Class::Attribute
            ),
        };
        let starts_field = |at: usize| {
            self.is_specifier(at) || self.is_word(at) && (self.is_word(at + 1) || self.mark(at + 1) == "*")
        };
        !self.is_cpp && top().all(fits) && top().any(|at| self.mark(at) == ";") && top().any(starts_field)
    }

    /// Such a macro stands for a struct of those fields.
    pub(super) fn members_of_macro(&mut self, id: DefId, span: Span) {
        self.in_scope(ScopeId::ROOT, |this| {
            let holder = this.out.define_unnamed(this.tokens[1].text, Kind::Struct, span);
            let members = this.out.members(holder);
            this.in_scope(members, |this| this.repeat(Self::declaration));
            let declared = this.out.add(Expr::Definition(holder));
            this.out[id].value = Some(this.instance(declared));
        });
    }

    /// The code after a macro that opens namespaces sees their names.
    pub(super) fn enter_namespaces_of(&mut self, token: usize, name: ExprId) {
        let word = self.tokens[token].text;
        let may_open = ["BEGIN", "START", "OPEN", "NAMESPACE"].iter().any(|it| word.contains(it));
        if may_open
            && self.is_cpp
            && self.home_kind() == ScopeKind::Module
            && self.openers.insert((self.home(), word))
        {
            self.out.glob(self.home(), name);
            self.announce_imports();
        }
    }

    /// A C struct that uses a macro among its fields has those of the macro as if from a base.
    pub(super) fn take_members_from(&mut self, name: ExprId) {
        let Some(class) = self.own_class().filter(|_| !self.is_cpp) else { return };
        let mut bases = self.out.facts()[self.out[class].bases].to_vec();
        if bases.len() < MAX_PARTS {
            bases.push(name);
            self.out[class].bases = self.out.expressions(bases);
        }
    }
}

/// `size_t`, `u32`.
pub(super) fn is_spelled_as_type(word: &str) -> bool {
    let is_sized = word.strip_prefix(['u', 's']).is_some_and(|bits| matches!(bits, "8" | "16" | "32" | "64"));
    is_sized || word.ends_with("_t") || word == "bool"
}
