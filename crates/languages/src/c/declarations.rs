//! Declarations, and the macros that stand in their place.

use crowfly_facts::{ANY_MEMBER, DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind};

use super::declarators::Declarator;
use super::lower::Lowering;
use super::names::Qualifier;
use super::specifiers::{Purpose, Specifiers};
use super::tokens::Class;
use super::{TYPE_NAME, VALUE_NAME};
use crate::kit::FrontEnd;

impl<'t> Lowering<'t> {
    pub(super) fn declaration(&mut self) {
        match self.next() {
            ";" | "," => self.at += 1,
            "" if self.module_syntax() => {}
            "namespace" => self.namespace(),
            "inline" if self.mark(self.at + 1) == "namespace" => self.namespace(),
            "using" => self.using(),
            "template" => self.template_declaration(),
            "extern" if self.mark(self.at + 1) == "template" => self.at += 1,
            "extern" if self.class(self.at + 1) == Class::Text => self.linkage(),
            "concept" if self.is_word(self.at + 1) => {
                self.at += 1;
                let (start, id) = (self.offset(), self.define_next(Kind::Trait, Namespaces::TYPE));
                self.eat("=");
                self.expression();
                self.describe(id, start, u32::MAX);
            }
            "public" | "private" | "protected" => {
                self.at += 1;
                self.label_word();
                self.eat(":");
            }
            "{" if !self.holds_statements(self.at) => _ = self.initialiser(ExprId::UNKNOWN),
            _ if self.class(self.at) == Class::Keyword && self.next() != "operator" || self.next() == "{" => {
                self.within(ScopeKind::Block, None, Self::statement);
            }
            _ if self.is_word(self.at)
                && self.mark(self.at + 1) == "{"
                && self.holds_statements(self.at + 1) =>
            {
                self.macro_use();
                self.block();
            }
            _ if self.label_word() || self.wrapped_function() || self.lone_macro() => {}
            _ if self.is_specifier(self.at) || self.starts_name(self.at) || self.is_attribute(self.at) => {
                self.simple_declaration()
            }
            "~" | "operator" => self.simple_declaration(),
            _ => self.fragment(),
        }
    }

    /// A macro that heads a section of a class: `signals:`.
    fn label_word(&mut self) -> bool {
        let is_label = self.is_word(self.at)
            && self.mark(self.at + 1) == ":"
            && self.class(self.at + 2) != Class::Number;
        if is_label {
            self.macro_use();
            self.at += 1;
        }
        is_label
    }

    /// A macro with a line to itself, which is no part of the declaration that follows.
    fn lone_macro(&mut self) -> bool {
        if !self.is_macro_like(self.at) || self.is_own_class(self.at) {
            return false;
        }
        let has_arguments = self.mark(self.at + 1) == "(";
        let after = if has_arguments { self.after(self.at + 1) } else { self.at + 1 };
        let next = self.token(after);
        let gap =
            self.text.get(self.token(after - 1).end() as usize..next.start as usize).unwrap_or_default();
        let is_return_type =
            self.starts_name(after) && !self.is_macro_like(after) && self.mark(self.after_name(after)) == "("
                || self.is_indirection(after);
        let is_apart = gap.bytes().filter(|&byte| byte == b'\n').nth(1).is_some();
        // Among members, a word that no declarator's end follows is a type or another macro.
        let starts_member = self.own_class().is_some()
            && match self.mark(self.after_name(after)) {
                "(" => self.is_macro_like(after) && !self.is_cpp,
                end => !matches!(end, ";" | "," | "=" | "[" | ":" | "{"),
            };
        let is_lone = (next.starts_line || gap.contains('\n'))
            && !matches!(next.text, "{" | "=")
            && (is_apart || !is_return_type && (has_arguments || next.class != Class::Word || starts_member));
        if is_lone {
            let (name, used) = (self.at, self.macro_use());
            if has_arguments {
                self.declare_argument(name, &Specifiers::default())
            } else {
                self.take_members_from(used);
                self.enter_namespaces_of(name, used);
            }
            self.may_hide_members();
        }
        is_lone
    }

    /// Notes that the class here may have members that its text does not show.
    pub(super) fn may_hide_members(&mut self) {
        let (scope, name) = (self.home(), self.out.intern(ANY_MEMBER));
        if self.own_class().is_some() && self.out.binding_in(scope, name).is_none() {
            let id = self.out.define_in(scope, ANY_MEMBER, Kind::Field, self.offset());
            (self.out[id].flags, self.out[id].span) = (Flags::UNSPELLED, Default::default());
        }
    }

    fn linkage(&mut self) {
        let outer = self.has_c_linkage;
        self.has_c_linkage = self.token(self.at + 1).text == "\"C\"";
        if self.mark(self.at + 2) == "{" {
            self.at += 2;
            self.inside(|this| this.repeat(Self::declaration));
        } else {
            self.simple_declaration();
        }
        self.has_c_linkage = outer;
    }

    pub(super) fn simple_declaration(&mut self) {
        let mut specifiers = self.specifiers(Purpose::Statement);
        if specifiers.declared.is_none() && self.is_invocation() {
            return self.invocation(&specifiers);
        }
        if self.next() == ";"
            && self.is_word(self.at.saturating_sub(1))
            && self.mark(self.at.saturating_sub(2)) != "class"
        {
            self.may_hide_members();
            specifiers.declared.into_iter().for_each(|name| self.take_members_from(name));
        }
        loop {
            if specifiers.is_auto && self.structured_binding() {
                break;
            }
            let found = self.declarator(&specifiers);
            let head_end = self.last_end();
            if let (Some(id), true) = (found.id, found.is_function) {
                let has_body = self.function_body(id, found.scope);
                self.describe(id, specifiers.start, head_end);
                if has_body {
                    return;
                }
            } else {
                self.in_scope(found.scope, |this| this.initial_value(&specifiers, found));
                found.id.into_iter().for_each(|id| self.describe(id, specifiers.start, head_end));
            }
            specifiers.construction = None;
            if !self.eat(",") {
                break;
            }
        }
        self.eat(";");
    }

    /// Reads the `[a, b]` of `auto [a, b] = pair`, if it stands here.
    fn structured_binding(&mut self) -> bool {
        let open = self.at + usize::from(self.is_indirection(self.at));
        if self.mark(open) != "[" {
            return false;
        }
        self.at = open;
        let mut names = Vec::new();
        self.inside(|this| {
            this.items(|this| {
                names.extend(
                    this.is_word(this.at).then(|| this.define_next(Kind::Variable, Namespaces::VALUE)),
                )
            })
        });
        let whole = self.value_after_name(ExprId::UNKNOWN).unwrap_or(ExprId::UNKNOWN);
        if let [first, second] = names[..] {
            self.out[first].value = Some(self.out.member(whole, "first", Namespaces::VALUE));
            self.out[second].value = Some(self.out.member(whole, "second", Namespaces::VALUE));
        }
        true
    }

    fn initial_value(&mut self, specifiers: &Specifiers, found: Declarator) {
        self.annotations();
        let start = self.at + usize::from(self.next() == "=");
        let is_assigned = matches!(self.next(), "=" | "{");
        let value = match (specifiers.construction, specifiers.declared) {
            (Some(call), Some(class)) if matches!(self.next(), "(" | "{") => Some(self.call(call, class)),
            _ if matches!(self.next(), "=" | "(" | "{" | ":") => {
                let has_braces = self.next() == "{" || self.mark(self.at + 1) == "{";
                let expected = if has_braces { self.instance(found.declared) } else { ExprId::UNKNOWN };
                self.value_after_name(expected)
            }
            _ => None,
        };
        if self.macro_body.is_some() && self.at == self.tokens.len() {
            self.last_initialiser = value;
        }
        if let (Some(id), Some(_)) = (found.id, value) {
            if is_assigned {
                self.record_initialiser_from(id, start);
            }
            self.out[id].flags -= Flags::FORWARD;
            self.out[id].value = value.filter(|_| specifiers.is_auto);
        }
    }

    /// Reads an initialiser, the width of a bit field, or the range of a loop.
    fn value_after_name(&mut self, expected: ExprId) -> Option<ExprId> {
        match self.next() {
            "=" => self.at += 1,
            ":" => {
                self.at += 1;
                let range = self.assignment(ExprId::UNKNOWN);
                return Some(self.element_of_range(range));
            }
            "(" | "{" => {}
            _ => return None,
        }
        Some(self.assignment(expected))
    }

    /// Reads what follows a function's signature, and says whether that was a body.
    pub(super) fn function_body(&mut self, id: DefId, scope: ScopeId) -> bool {
        if self.eat("=") {
            let is_defaulted = self.next() == "default";
            self.out[id].flags.set(Flags::FORWARD, !is_defaulted);
            self.assignment(ExprId::UNKNOWN);
            self.eat("default");
            return false;
        }
        if self.next() != "{" && !(self.next() == ":" && self.starts_name(self.at + 1)) {
            return false;
        }
        self.out[id].flags -= Flags::FORWARD;
        let outer = (self.function.replace((id, scope)), self.template.take());
        self.in_scope(scope, |this| {
            while this.eat(":") || this.eat(",") {
                this.member_initialiser(scope);
            }
            if this.next() == "{" {
                this.inside(|this| this.repeat(|this| _ = this.statement()));
            }
            while this.next() == "catch" {
                this.statement();
            }
        });
        (self.function, self.template) = outer;
        true
    }

    /// In `size(size)` the first name is not the parameter.
    fn member_initialiser(&mut self, parameters: ScopeId) {
        let outside = self.out.facts()[parameters].parent.unwrap_or(parameters);
        let Some(path) = self.in_scope(outside, |this| this.type_path(super::CALLEE)) else { return };
        let is_base = self.tokens[path.token].text.starts_with(char::is_uppercase) || path.whole != path.name;
        let call = matches!(self.next(), "(" | "{").then(|| self.out.reserve());
        self.refer(path.token, if is_base { Role::Call } else { Role::Write }, path.name, call);
        call.into_iter().for_each(|call| _ = self.call(call, path.whole));
        self.eat("...");
    }

    /// Whether a word with parentheses but no type before it is a macro, rather than a constructor or
    /// a function that returns an implied `int`.
    fn is_invocation(&self) -> bool {
        let (at, open) = (self.at, self.at + 1);
        let is_function = || match self.holds_parameters(open) {
            Some(holds) => holds && (self.mark(open + 1) != ")" || self.mark(self.after(open)) == "{"),
            None => {
                !self.is_cpp && (self.mark(self.after(open)) == "{" || self.is_specifier(self.after(open)))
            }
        };
        self.is_word(at)
            && self.mark(open) == "("
            && !self.is_own_class(at)
            && (self.is_macro_like(at) || !is_function())
    }

    fn invocation(&mut self, specifiers: &Specifiers) {
        if self.mark(self.after(self.at + 1)) == "{" {
            return self.function_by_macro(specifiers.start);
        }
        let name = self.at;
        self.expression();
        self.declare_argument(name, specifiers);
        self.may_hide_members();
    }

    /// `using Name = Type`, `using namespace n` and `using n::name`.
    fn using(&mut self) {
        let start = self.offset();
        self.at += 1;
        if self.is_word(self.at)
            && self.mark(self.last_part(self.at) + 1) != ";"
            && self.last_part(self.at) == self.at
        {
            let id = self.define_next(Kind::TypeAlias, Namespaces::TYPE);
            self.annotations();
            self.eat("=");
            let is_read_only = self.next() == "const";
            self.out[id].flags.set(Flags::READ_ONLY, is_read_only);
            self.out[id].declared = Some(self.type_id());
            return self.describe(id, start, u32::MAX);
        }
        let is_wholesale = self.eat("namespace") || self.eat("enum");
        self.eat("typename");
        let Some(path) = self.type_path(if is_wholesale { TYPE_NAME } else { VALUE_NAME }) else {
            self.special_name(Qualifier::None);
            return;
        };
        // `using Base::Base` names the constructors.
        let facts = self.out.facts();
        let named = match facts[path.name] {
            Expr::Member { base, name, .. }
                if facts.last_name(base) == Some(name) && self.own_class().is_some() =>
            {
                base
            }
            _ => path.name,
        };
        self.refer(path.token, Role::Import, named, None);
        if is_wholesale {
            self.out.glob(self.home(), path.name);
        } else if let Some(class) = self.own_class() {
            // The overloads of its bases are no longer hidden.
            self.out[class].flags |= Flags::USES_BASE_MEMBERS;
        } else {
            self.alias(path.token, path.name);
        }
        self.announce_imports();
    }

    pub(super) fn alias(&mut self, token: usize, original: ExprId) -> DefId {
        let id =
            self.out.define_in(self.home(), self.tokens[token].text, Kind::Alias, self.tokens[token].start);
        (self.out[id].value, self.out[id].namespaces) = (Some(original), VALUE_NAME);
        self.out.visible_from_here(id);
        id
    }

    /// Lets the files that include this one find its `using` declarations.
    pub(super) fn announce_imports(&mut self) {
        if self.home_kind() == ScopeKind::Module {
            let scope = self.out.scope;
            self.out.directives().shared_imports.push(scope);
        }
    }
}
