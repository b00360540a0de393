//! Declarators: the name that is declared, and what `*`, `[]` and `()` make of its type.

use crowfly_facts::{DefId, Expr, ExprId, Flags, Kind, Namespaces, Role, ScopeId, ScopeKind};

use super::CONSTRUCTOR;
use super::lookahead::HORIZON;
use super::lower::Lowering;
use super::names::Qualifier;
use super::specifiers::{Purpose, Specifiers};
use super::tokens::Class;
use crate::kit::FrontEnd;

/// What a declarator came to.
#[derive(Clone, Copy)]
pub(super) struct Declarator {
    pub(super) declared: ExprId,
    pub(super) id: Option<DefId>,
    /// For a function, the scope of its parameters. For anything else, where its initialiser looks names up.
    pub(super) scope: ScopeId,
    pub(super) is_function: bool,
    /// `READ_ONLY` and `TEMPORARY`, as they apply.
    pub(super) flags: Flags,
}

impl<'t> Lowering<'t> {
    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Declarator {
        self.declarator_of(specifiers, specifiers.declared.unwrap_or(ExprId::UNKNOWN))
    }

    fn declarator_of(&mut self, specifiers: &Specifiers, declared: ExprId) -> Declarator {
        let mut found = Declarator {
            declared,
            id: None,
            scope: self.out.scope,
            is_function: false,
            flags: Flags::empty(),
        };
        self.indirections(specifiers, &mut found);
        let is_in_parentheses = self.is_nested_declarator(self.at);
        if is_in_parentheses && !(self.is_word(self.at + 1) && self.mark(self.at + 2) == ")") {
            let open = self.at;
            self.skip();
            let declared = self.suffixes(found.declared);
            let after = std::mem::replace(&mut self.at, open);
            found = self.inside(|this| this.declarator_of(specifiers, declared)).unwrap_or(found);
            self.at = after;
            return found;
        }
        if specifiers.purpose != Purpose::Type {
            self.at += usize::from(is_in_parentheses);
            let qualifier = self.qualifier();
            let token = self.at;
            let special = self.special_name(qualifier);
            if special.is_some() || self.is_word(token) {
                self.at += usize::from(special.is_none()) + usize::from(is_in_parentheses);
                let name = special.as_deref().unwrap_or(self.tokens[token].text);
                return self.named(specifiers, found, qualifier, (name, token));
            }
        }
        Declarator { declared: self.suffixes(found.declared), ..found }
    }

    fn indirections(&mut self, specifiers: &Specifiers, found: &mut Declarator) {
        let mut is_indirect = false;
        for _ in 0..HORIZON {
            match self.next() {
                "*" | "^" => {
                    let is_function = matches!(self.out.facts()[found.declared], Expr::Definition(it) if self.out[it].kind == Kind::Function);
                    found.declared =
                        if is_function { found.declared } else { self.pointer_to(found.declared) };
                    is_indirect = true;
                }
                "&" => is_indirect = true,
                "&&" => found.flags |= Flags::TEMPORARY,
                "..." => found.flags |= Flags::VARIADIC,
                _ if self.class(self.at) == Class::Qualifier => {}
                _ if self.attribute() => continue,
                _ if !self.is_word(self.at) => break,
                _ if self.mark(self.last_part(self.at)) == "*" => {
                    self.qualifier();
                    continue;
                }
                _ if specifiers.purpose == Purpose::Type && !self.is_macro_like(self.at) => break,
                _ if specifiers.purpose != Purpose::Type
                    && (specifiers.declared.is_none() || self.is_declared_name(self.at, true, true)) =>
                {
                    break;
                }
                _ => {
                    self.macro_or_type();
                    continue;
                }
            }
            self.at += 1;
        }
        // A parameter's own constness is no part of a signature.
        let is_read_only = specifiers.is_const && (is_indirect || specifiers.purpose != Purpose::Parameter);
        found.flags.set(Flags::READ_ONLY, is_read_only);
    }

    /// Reads the `[]` and `()` after a declarator that is no function's.
    fn suffixes(&mut self, mut declared: ExprId) -> ExprId {
        while self.next() == "[" && !self.is_attribute(self.at) {
            self.inside(Self::expressions);
            declared = self.pointer_to(declared);
        }
        if self.next() != "(" && !self.is_wrapped_parameters() {
            return declared;
        }
        let function = self.define_unnamed(Kind::Function);
        self.out[function].declared = Some(declared);
        self.within(ScopeKind::Block, Some(function), |this| this.signature(function));
        self.out.add(Expr::Definition(function))
    }

    /// Whether a macro holds the parameters, as in `int open OF((char *path))`.
    fn is_wrapped_parameters(&self) -> bool {
        let at = self.at;
        self.is_macro_like(at)
            && self.mark(at + 1) == "("
            && self.mark(at + 2) == "("
            && self.holds_parameters(at + 2) == Some(true)
    }

    /// Whether the parentheses after a declared name make it a function, rather than initialise it.
    pub(super) fn is_function(&self, open: usize, specifiers: &Specifiers) -> bool {
        if !self.is_cpp
            || specifiers.is_typedef
            || specifiers.is_extern
            || specifiers.declared == Some(ExprId::NULL)
        {
            return true;
        }
        let ends = matches!(self.mark(self.after(open)), ";" | ",");
        match self.home_kind() {
            ScopeKind::Members => true,
            ScopeKind::Block => {
                self.holds_parameters(open) == Some(true) || self.mark(self.after(open)) == "{"
            }
            _ if !ends => true,
            _ => self.holds_parameters(open).unwrap_or_else(|| {
                let word = self.token(self.last_part(open + 1)).text;
                word.ends_with("_t")
                    || word == "string"
                    || word.starts_with(char::is_uppercase) && !self.is_macro_like(open + 1)
                    || self.mark(open + 2) != ")" && self.mark(open + 2) != ","
            }),
        }
    }

    fn named(
        &mut self,
        specifiers: &Specifiers,
        mut found: Declarator,
        qualifier: Qualifier,
        (name, token): (&str, usize),
    ) -> Declarator {
        let is_specialised = !self.template_arguments(false).is_empty();
        let has_parentheses = self.next() == "(";
        found.is_function = specifiers.purpose == Purpose::Statement
            && !specifiers.is_typedef
            && (has_parentheses && self.is_function(self.at, specifiers) || self.is_wrapped_parameters());
        let is_linked = found.is_function || specifiers.is_extern;
        let mut scope = match self.home_kind() {
            _ if specifiers.is_friend => self.namespace_scope(),
            ScopeKind::Block if is_linked => self.namespace_scope(),
            _ => self.home(),
        };
        let mut class = self.own_class().filter(|_| !specifiers.is_friend);
        if let Qualifier::Named(owner, word) = qualifier {
            class = Some(self.extension(owner, word));
            scope = class.map_or(scope, |it| self.out.members(it));
            found.scope = scope;
        }
        let is_constructor = class.is_some_and(|it| &self.out.facts()[self.out[it].name] == name);
        let kind = match () {
            () if specifiers.purpose == Purpose::Parameter => Kind::Parameter,
            () if specifiers.is_typedef => Kind::TypeAlias,
            () if found.is_function && is_constructor => Kind::Constructor,
            () if found.is_function && class.is_some() => Kind::Method,
            () if found.is_function => Kind::Function,
            () if class.is_some() => Kind::Field,
            () => Kind::Variable,
        };
        let is_deduction_guide = self.is_cpp
            && kind == Kind::Function
            && specifiers.declared.is_none()
            && !specifiers.is_auto
            && self.mark(self.after(self.at)) == "->";
        if (is_specialised || is_deduction_guide) && matches!(qualifier, Qualifier::None) {
            let namespaces = if is_deduction_guide { Namespaces::TYPE } else { Namespaces::VALUE };
            let template = self.out.name(name, namespaces);
            self.out.refer_if_found(name, self.tokens[token].start, Role::Type, template);
        }
        // No lookup finds these: they repeat a declaration that is elsewhere.
        let namespaces = match kind {
            _ if is_specialised || is_deduction_guide || matches!(qualifier, Qualifier::Named(..)) => {
                Namespaces::empty()
            }
            Kind::TypeAlias => Namespaces::TYPE,
            _ => Namespaces::VALUE,
        };
        let id = self.define(
            scope,
            if kind == Kind::Constructor { CONSTRUCTOR } else { name },
            token,
            kind,
            namespaces,
        );
        found.id = Some(id);
        let mut flags = found.flags;
        flags.set(
            Flags::INTERNAL_LINKAGE,
            specifiers.is_static && self.out.facts()[scope].kind == ScopeKind::Module,
        );
        flags.set(Flags::STATIC, specifiers.is_static && kind == Kind::Field);
        flags.set(Flags::FORWARD, is_linked);
        flags.set(Flags::VIRTUAL, specifiers.is_virtual);
        flags.set(Flags::EXPLICIT, specifiers.is_explicit);
        flags.set(Flags::MANGLED, found.is_function && (class.is_some() || !self.has_c_linkage));
        flags.set(
            Flags::CALLED_IMPLICITLY,
            found.is_function && (name == "main" || self.tokens[token].class != Class::Word),
        );
        self.out[id].flags |= flags;
        if !found.is_function
            && (!has_parentheses || specifiers.purpose == Purpose::Parameter || specifiers.is_typedef)
        {
            found.declared = self.in_scope(found.scope, |this| this.suffixes(found.declared));
        }
        self.out[id].declared = (!specifiers.is_auto && kind != Kind::Constructor).then_some(found.declared);
        if found.is_function {
            found.scope = self.in_scope(found.scope, |this| {
                this.within(ScopeKind::Block, Some(id), |this| {
                    this.signature(id);
                    this.out.scope
                })
            });
        } else if self.out.facts()[scope].kind == ScopeKind::Block {
            self.out.visible_from_here(id);
        }
        found
    }

    /// What holds the members that are defined outside the class or namespace `owner`.
    pub(super) fn extension(&mut self, owner: ExprId, word: usize) -> DefId {
        let token = self.tokens[word];
        let is_plain = matches!(self.out.facts()[owner], Expr::Name { .. });
        if is_plain && let Some(&known) = self.extensions.get(&(self.out.scope, token.text)) {
            return known;
        }
        let id = self.out.define_unnamed(
            token.text,
            Kind::Extension,
            crowfly_facts::Span::new(token.start, token.end()),
        );
        self.out[id].declared = Some(owner);
        if is_plain {
            self.extensions.insert((self.out.scope, token.text), id);
        }
        id
    }

    /// Reads a function's parameters, and what follows them up to its body.
    pub(super) fn signature(&mut self, function: DefId) {
        let template = self.template.take();
        let mut parameters = Vec::new();
        if self.is_word(self.at) {
            let name = self.out.name(self.tokens[self.at].text, super::MACRO_NAME);
            self.refer(self.at, Role::Call, name, None);
            self.at += 1;
            self.inside(|this| this.parameters(&mut parameters));
        } else if let Some(body) = self.old_style_body() {
            self.skip();
            let outer = std::mem::replace(&mut self.end, body);
            self.repeat(Self::simple_declaration);
            self.end = outer;
        } else if self.next() == "(" {
            self.parameters(&mut parameters);
        }
        self.out[function].parameters = self.out.definitions(parameters);
        self.after_parameters(function);
        self.template = template;
    }

    /// Where the body starts, if the types of the parameters are declared after their list.
    fn old_style_body(&mut self) -> Option<usize> {
        let (open, after) = (self.at, self.after(self.at));
        if self.is_cpp
            || !(self.is_word(after) || self.is_specifier(after))
            || self.holds_parameters(open).is_some()
        {
            return None;
        }
        let mut following = std::iter::successors(Some(after), |&at| Some(self.after(at))).take(HORIZON);
        let body = following.find(|&at| self.mark(at) == "{").filter(|&at| self.mark(at - 1) == ";")?;
        for at in open..after {
            let name = self.out.name(self.tokens[at].text, Namespaces::VALUE);
            self.refer(at, Role::Read, name, None);
        }
        Some(body)
    }

    fn parameters(&mut self, parameters: &mut Vec<DefId>) {
        if self.mark(self.at + 1) == "void" && self.mark(self.at + 2) == ")" {
            return self.skip();
        }
        self.inside(|this| this.items(|this| parameters.push(this.parameter())));
    }

    pub(super) fn parameter(&mut self) -> DefId {
        let specifiers = self.specifiers(Purpose::Parameter);
        let found = self.declarator(&specifiers);
        let id = found.id.unwrap_or_else(|| self.define_unnamed(Kind::Parameter));
        self.out[id].declared = specifiers.declared.map(|_| found.declared);
        self.out[id].flags |= found.flags;
        self.annotations();
        if self.eat("=") {
            self.out[id].flags |= Flags::OPTIONAL;
            self.assignment(ExprId::UNKNOWN);
        }
        id
    }

    fn after_parameters(&mut self, function: DefId) {
        for _ in 0..HORIZON {
            let text = self.token(self.at).text;
            match text {
                "const"
                    if !self.token(self.at).starts_line
                        || !self.is_word(self.at + 1) && !self.is_specifier(self.at + 1) =>
                {
                    self.out[function].flags |= Flags::READ_ONLY_RECEIVER;
                }
                "&" | "&&" | "volatile" | "mutable" | "try" => {}
                "override" | "final" => {
                    self.out[function].flags |= Flags::VIRTUAL;
                    if text == "override" {
                        self.out[function].flags |= Flags::OVERRIDE;
                    }
                    self.pass_word();
                    continue;
                }
                "noexcept" | "throw" if self.mark(self.at + 1) == "(" => {
                    self.at += 1;
                    self.inside(Self::expressions);
                    continue;
                }
                "noexcept" => {}
                "->" => {
                    self.at += 1;
                    self.out[function].declared = Some(self.type_id());
                    continue;
                }
                _ if self.requirement() || self.annotations() => continue,
                _ => return,
            }
            self.at += 1;
        }
    }

    /// Reads the attributes and macros after a declarator, and says whether there were any.
    pub(super) fn annotations(&mut self) -> bool {
        let start = self.at;
        while self.attribute() || self.is_trailing_macro() && self.macro_use() != ExprId::UNKNOWN {}
        self.at > start
    }

    /// Whether only macros stand between here and the end of a declarator. If more does, a
    /// semicolon is missing or another branch of an `#if` has started.
    fn is_trailing_macro(&self) -> bool {
        let mut at = self.at;
        for _ in 0..16 {
            let is_on_line = !self.token(at).starts_line;
            if !(self.is_macro_like(at)
                || self.is_word(at) && is_on_line
                || self.class(at) == Class::Attribute)
            {
                let ends = matches!(self.mark(at), ";" | "{" | "=" | "," | ":" | "->" | "const" | "noexcept")
                    || at >= self.end;
                return at > self.at && self.is_word(self.at) && ends;
            }
            at = if self.mark(at + 1) == "(" { self.after(at + 1) } else { at + 1 };
        }
        false
    }
}
