//! Names with their qualifiers and template arguments.

use crowfly_facts::{Expr, ExprId, Namespaces, Role, ScopeId};

use super::lower::Lowering;
use super::tokens::Class;
use super::{CALLEE, TYPE_NAME, VALUE_NAME};

/// What stands before the last `::` of a name.
#[derive(Clone, Copy)]
pub(super) enum Qualifier {
    None,
    Global,
    /// A namespace or type, with the position of its last word.
    Named(ExprId, usize),
}

/// A name whose last word is yet to be recorded, because its role depends on what follows.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub(super) token: usize,
    pub(super) name: ExprId,
    /// The name with its template arguments.
    pub(super) whole: ExprId,
}

impl<'t> Lowering<'t> {
    pub(super) fn qualifier(&mut self) -> Qualifier {
        let mut qualifier = if self.eat("::") { Qualifier::Global } else { Qualifier::None };
        while let Some(after) = self.after_qualifier(self.at) {
            let part = self.part(qualifier, TYPE_NAME, false);
            self.refer(part.token, Role::Type, part.name, None);
            (qualifier, self.at) = (Qualifier::Named(part.whole, part.token), after);
        }
        qualifier
    }

    /// Reads a type's name.
    pub(super) fn type_path(&mut self, namespaces: Namespaces) -> Option<Path> {
        let qualifier = self.qualifier();
        self.is_word(self.at).then(|| self.part(qualifier, namespaces, false))
    }

    /// Reads a name in an expression.
    pub(super) fn value_path(&mut self) -> Option<Path> {
        let qualifier = if self.mark(self.at + 1) == "<" && self.is_variable(self.at) {
            Qualifier::None
        } else {
            self.qualifier()
        };
        if !self.is_word(self.at) {
            self.special_name(qualifier);
            return None;
        }
        let namespaces = if self.mark(self.at + 1) == "(" { CALLEE } else { VALUE_NAME };
        Some(self.part(qualifier, namespaces, true))
    }

    /// Reads one word of a name, and its template arguments.
    pub(super) fn part(&mut self, qualifier: Qualifier, namespaces: Namespaces, may_compare: bool) -> Path {
        let token = self.at;
        let name = self.out.intern(self.tokens[token].text);
        let name = self.out.add(match qualifier {
            Qualifier::None => Expr::Name { name, scope: self.out.scope, namespaces },
            Qualifier::Global => Expr::Name { name, scope: ScopeId::ROOT, namespaces },
            Qualifier::Named(base, _) => Expr::Member { base, name, namespaces },
        });
        self.at += 1;
        let is_compared = may_compare && self.next() == "<" && self.is_variable(token);
        let arguments = if is_compared { Vec::new() } else { self.template_arguments(may_compare) };
        let whole = if arguments.is_empty() { name } else { self.out.apply(name, &arguments) };
        Path { token, name, whole }
    }

    pub(super) fn template_arguments(&mut self, may_compare: bool) -> Vec<ExprId> {
        let mut arguments = Vec::new();
        self.inside_angles(may_compare, |this| {
            let argument = this.template_argument();
            arguments.push(argument);
        });
        arguments
    }

    /// Runs `step` at the start of each item of the angle brackets here, if there are any.
    pub(super) fn inside_angles(&mut self, may_compare: bool, mut step: impl FnMut(&mut Self)) {
        let Some(after) = self.after_angles(self.at, may_compare) else { return };
        let outer = (self.end, self.in_angles);
        (self.at, self.end, self.in_angles) = (self.at + 1, after - 1, true);
        self.nested(|this| this.items(&mut step));
        (self.at, (self.end, self.in_angles)) = (after, outer);
    }

    /// Runs `step` at the start of each item of a list. What it leaves of an item is read as expressions.
    pub(super) fn items(&mut self, mut step: impl FnMut(&mut Self)) {
        let mut is_fresh = true;
        self.repeat(|this| {
            let before = this.at;
            if this.eat(",") {
                is_fresh = true;
            } else if std::mem::take(&mut is_fresh) {
                step(this);
            }
            if this.at == before {
                this.fragment();
            }
        });
    }

    fn template_argument(&mut self) -> ExprId {
        let end = self.after_name(self.at);
        let is_name = self.starts_name(self.at) && (end == self.end || matches!(self.mark(end), "," | "..."));
        let is_function = self.starts_name(self.at)
            && self.mark(end) == "("
            && !self.is_macro_like(self.at)
            && self.holds_parameters(end) != Some(false);
        if is_name && let Some(path) = self.type_path(VALUE_NAME) {
            self.refer(path.token, Role::Type, path.name, None);
            return path.whole;
        }
        if is_function || self.is_type(self.at) {
            return self.type_id();
        }
        self.assignment(ExprId::UNKNOWN);
        ExprId::UNKNOWN
    }

    /// Reads the name of an operator or a destructor, if one stands here after its `qualifier`.
    pub(super) fn special_name(&mut self, qualifier: Qualifier) -> Option<String> {
        if self.next() == "~" && self.is_word(self.at + 1) {
            self.at += 1;
            let class = self.part(Qualifier::None, TYPE_NAME, false);
            // `[basic.lookup.qual]`: in `Outer::Inner::~Inner` both words are looked up in one place.
            let named = match qualifier {
                Qualifier::Named(owner, word) if self.tokens[word].text == self.tokens[class.token].text => {
                    match self.out.facts()[owner] {
                        Expr::Apply { base, .. } => base,
                        _ => owner,
                    }
                }
                _ => class.name,
            };
            self.refer(class.token, Role::Type, named, None);
            return Some(format!("~{}", self.tokens[class.token].text));
        }
        if !self.eat("operator") {
            return None;
        }
        let start = self.at;
        if self.starts_name(start) || self.is_specifier(start) {
            let open = (start..self.end).take(64).find(|&at| self.mark(at) == "(").unwrap_or(start);
            let outer = std::mem::replace(&mut self.end, open);
            self.type_id();
            (self.at, self.end) = (open, outer);
        } else {
            self.skip();
            while self.at < self.end.min(start + 3)
                && self.next() != "("
                && self.next() != ";"
                && self.next() != "<"
            {
                self.at += 1;
            }
        }
        let spell = |at: usize| {
            [if matches!(self.class(at), Class::Mark | Class::Text) { "" } else { " " }, self.token(at).text]
        };
        Some(std::iter::once("operator").chain((start..self.at).flat_map(spell)).collect())
    }
}
