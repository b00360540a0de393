//! Macros that are not expanded. Their arguments are parsed again as code where they are code, and else read token by token.

use crowfly_facts::{Anchor, Builder, Expr, ExprId, Flags, Form, Kind, Namespaces, Role, ScopeId};

use super::expansion::Position;
use super::grammar::{Field, Node, Syntax, Tree};
use super::items::Attributes;
use super::lowering::{Lowering, PATH_VALUE, word};
use super::tentative::Tokens;
use super::token_bindings;
use crate::kit::{Expected, FrontEnd};
use crate::paths;
use crate::syntax::deeper;
use crate::words::is_letter;

/// Each level of macros within macros parses its text once more.
const MAX_MACRO_DEPTH: u32 = 8;

const DIVERGING: &[&str] = &["bail", "panic", "todo", "unimplemented", "unreachable"];

impl Lowering<'_> {
    pub(super) fn macro_definition(
        &mut self,
        node: Node<'_>,
        attributes: &Attributes<'_>,
        scope: ScopeId,
    ) -> Option<()> {
        let id = self.define_item(scope, node, attributes, Kind::Macro, Namespaces::MACRO)?;
        self.builder[id].signature = self.span(node.span_before(node.child(Syntax::MacroRule)));
        let is_exported = self.remember_macro(id, node, attributes.named().any(|(name, _)| name == "cfg"));
        for body in node
            .children()
            .filter(|it| it.kind() == Syntax::MacroRule)
            .filter_map(|it| it.field(Field::Right))
        {
            match is_exported {
                true => self.templates(body),
                false => self.tentative_names(body, Tokens::Body),
            }
            self.loose_tokens(body, Tokens::Body);
        }
        Some(())
    }

    /// A name that is not in scope here may be where the tokens end up, and may be a member there.
    fn loosely<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.in_block(None, |this| {
            this.builder.glob(this.builder.scope, ExprId::UNKNOWN);
            lower(this)
        })
    }

    pub(super) fn loose_tokens(&mut self, tree: Node<'_>, tokens: Tokens) {
        token_bindings::collect(tree, tokens, &mut self.token_bindings);
        self.loosely(|this| this.tokens(tree, Namespaces::TYPE | PATH_VALUE, Role::Read));
        self.token_bindings.clear();
    }

    /// The name at an offset of the tree, if the tokens around it may bind it. It is then either what the
    /// scope has, or unknown.
    pub(super) fn rebound_name(&mut self, name: &str, namespaces: Namespaces, offset: u32) -> Option<ExprId> {
        self.token_bindings.iter().any(|it| it.may_hide(name, namespaces, offset)).then(|| {
            let outer = self.builder.name(name, namespaces);
            let readings = self.builder.expressions([outer, ExprId::UNKNOWN]);
            self.builder.add(Expr::Union(readings))
        })
    }

    fn loose_name(&mut self, token: Node<'_>, namespaces: Namespaces, role: Role) -> ExprId {
        let name = self.builder.name(word(token).0, namespaces);
        let anything = self.builder.first_known([name]);
        self.refer(token, role, anything, None);
        anything
    }

    /// A name that stands alone and is no variable may be one that the macro puts after a dot.
    fn macro_argument(&mut self, node: Node<'_>) -> ExprId {
        let name = (node.kind() == Syntax::Identifier).then(|| self.builder.intern(word(node).0));
        match name.is_some_and(|name| self.builder.binding(self.builder.scope, name).is_none()) {
            true => self.loosely(|this| this.loose_name(node, Namespaces::TYPE | PATH_VALUE, Role::Read)),
            false => self.value(node),
        }
    }

    /// Lowers the name of a macro call, and returns its last word and its arguments.
    fn macro_name<'n>(&mut self, call: Node<'n>) -> Option<(&'n str, Node<'n>)> {
        let path = call.field(Field::Macro)?;
        self.path(path, Namespaces::MACRO, Role::Call, None);
        Some((path.field(Field::Name).unwrap_or(path).text(), call.child(Syntax::TokenTree)?))
    }

    pub(super) fn expression_macro(&mut self, call: Node<'_>) -> ExprId {
        let Some((name, arguments)) = self.macro_name(call) else { return ExprId::UNKNOWN };
        if self.expansions.is_active() {
            if name == "stringify" {
                return self.builder.primitive("str");
            } else if let Some(value) = self.expand(call, Position::Value) {
                return value;
            }
        }
        self.format_captures(name, arguments);
        let first = match name {
            _ if name.ends_with("matches") => self.matched(arguments),
            "select" | "select_biased" => self.selected(arguments),
            _ => self.list(arguments, inside(arguments)).or_else(|| self.logged(name, arguments)),
        };
        let block = |this: &mut Self, root: Node<'_>| {
            Some(this.statements(root.first()?.field(Field::Body)?, Expected::Nothing))
        };
        let first = first.or_else(|| self.reparse(arguments, inside(arguments), ("fn f(){", "\n}"), block));
        if first.is_none() {
            self.loose_tokens(arguments, Tokens::Arguments);
        }
        let first = first.unwrap_or(ExprId::UNKNOWN);
        match name {
            "vec" => self.builder.call_builtin("__vec", &[first]),
            "dbg" | "pin" => first,
            "try" | "ready" => self.implied(first, "__try", &[]),
            "format" => self.builder.primitive("String"),
            "concat" | "env" | "file" | "include_str" | "stringify" => self.builder.primitive("str"),
            "cfg" | "format_args" | "matches" | "write" | "writeln" => self.builder.primitive(""),
            _ if DIVERGING.contains(&name) => ExprId::NULL,
            _ => ExprId::UNKNOWN,
        }
    }

    /// Lowers `a, b, name = c` and returns the first value.
    pub(super) fn list(&mut self, arguments: Node<'_>, code: &str) -> Option<ExprId> {
        self.reparse(arguments, code, ("const _:_=[", "\n];"), Self::listed_values)
    }

    fn listed_values(&mut self, root: Node<'_>) -> Option<ExprId> {
        let nodes = root.first()?.field(Field::Value)?.children();
        let is_labelled = |it: Node<'_>| {
            it.kind() == Syntax::AssignmentExpression
                && it.first().is_some_and(|it| it.kind() == Syntax::Identifier)
        };
        let values: Vec<ExprId> = nodes
            .map(|it| self.macro_argument(it.field(Field::Right).filter(|_| is_labelled(it)).unwrap_or(it)))
            .collect();
        Some(values.first().copied().unwrap_or(ExprId::UNKNOWN))
    }

    /// `matches!(value, pattern)` as the `match` that it stands for.
    fn matched(&mut self, arguments: Node<'_>) -> Option<ExprId> {
        let mut commas = arguments.children_and_tokens().filter(|it| it.kind() == Syntax::Comma);
        let position = |comma: Node<'_>| (comma.start() - arguments.start() - 1) as usize;
        let (text, comma) = (inside(arguments), position(commas.next()?));
        let end = commas.next().map_or(text.len(), position);
        let code = format!("{}{{{}", text.get(..comma)?, text.get(comma + 1..end)?);
        let lower = |this: &mut Self, root: Node<'_>| Some(this.value(root.first()?.field(Field::Value)?));
        self.reparse(arguments, &code, ("const _:_=match ", "\n=>()};"), lower)
    }

    pub(super) fn item_macro(&mut self, call: Node<'_>, scope: ScopeId) {
        match self.macro_name(call) {
            Some(("include", arguments)) => self.include(arguments, scope),
            Some(_) if self.expand(call, Position::Items(scope)).is_some() => {}
            Some((name, _)) if self.diesel_macro(name, call, scope).is_some() => {}
            Some((_, arguments)) => self.item_tokens(arguments, scope),
            None => {}
        }
    }

    pub(super) fn type_macro(&mut self, call: Node<'_>) -> ExprId {
        match self.expand(call, Position::Type) {
            Some(expanded) => {
                self.macro_name(call);
                expanded
            }
            None => {
                self.expression_macro(call);
                ExprId::UNKNOWN
            }
        }
    }

    /// The items of the file become this module's. One that a build script writes is out of sight.
    fn include(&mut self, arguments: Node<'_>, scope: ScopeId) {
        let literal = arguments.first().filter(|it| it.kind() == Syntax::StringLiteral);
        match literal.and_then(|it| paths::join(paths::folder(self.path), it.text().trim_matches('"'))) {
            Some(path) => {
                let file = self.builder.import(Anchor::Root.at(&path));
                self.builder.glob(scope, file);
            }
            None => self.loose_tokens(arguments, Tokens::Arguments),
        }
    }

    fn item_tokens(&mut self, tree: Node<'_>, scope: ScopeId) {
        let items = |this: &mut Self, root: Node<'_>| {
            this.items(root, scope);
            Some(ExprId::NULL)
        };
        if self.reparse(tree, inside(tree), ("", "\n"), items).is_some() {
            return;
        }
        // `cfg_if!` holds blocks of items; `bitflags!` declares a type with its constants.
        if inside(tree).trim_start().starts_with("if ") {
            let blocks =
                tree.children().filter(|it| it.kind() == Syntax::TokenTree && it.text().starts_with('{'));
            return blocks.for_each(|block| deeper(|| self.item_tokens(block, scope)));
        }
        self.declared_tokens(tree, scope);
        self.tentative_names(tree, Tokens::Arguments);
        self.note_subject(tree, scope);
        self.loose_tokens(tree, Tokens::Arguments);
    }

    /// Defines the names that follow `struct`, `const` and the like, with those in a type's braces as its members.
    fn declared_tokens(&mut self, tree: Node<'_>, scope: ScopeId) {
        let mut open_type = None;
        for token in tree.children() {
            if token.kind() == Syntax::Identifier
                && let Some(kind) = declared_kind(text_before(tree, token))
            {
                let id = self.define(
                    scope,
                    token,
                    kind,
                    if kind.is_class() { Namespaces::TYPE | Namespaces::VALUE } else { PATH_VALUE },
                );
                self.builder[id].flags |= Flags::STATIC;
                self.builder[id].declared = self.builder.facts()[scope]
                    .owner
                    .filter(|_| kind == Kind::Constant && self.is_members(scope))
                    .map(|owner| self.builder.add(Expr::This(owner)));
                open_type = kind.is_class().then_some(id);
            } else if let Some(owner) =
                open_type.filter(|_| token.kind() == Syntax::TokenTree && token.text().starts_with('{'))
            {
                let members = self.builder.members(owner);
                deeper(|| self.declared_tokens(token, members));
                open_type = None;
            }
        }
    }

    /// Parses `code`, which starts just inside `tree`, between two pieces of text, and lowers it if it is valid.
    pub(super) fn reparse(
        &mut self,
        tree: Node<'_>,
        code: &str,
        (before, after): (&str, &str),
        lower: impl FnOnce(&mut Self, Node<'_>) -> Option<ExprId>,
    ) -> Option<ExprId> {
        if tree.children().all(|it| matches!(it.kind(), Syntax::StringLiteral | Syntax::IntegerLiteral)) {
            return Some(self.optional_value(tree.first()));
        }
        if self.macro_depth >= MAX_MACRO_DEPTH {
            return None;
        }
        let (text, mut scratch) = ([before, code, after].concat(), Builder::default());
        let parsed = Tree::parse(&text, &mut scratch).filter(|_| scratch.facts().problems.is_empty())?;
        let outer = self.shift;
        self.shift += i64::from(tree.start()) + 1 - before.len() as i64;
        self.macro_depth += 1;
        let value = lower(self, parsed.root());
        self.macro_depth -= 1;
        self.shift = outer;
        value
    }

    /// The fields of what looks like a struct literal or pattern: `{ port: 1, host }`.
    fn field_tokens(&mut self, tree: Node<'_>, role: Role) {
        for token in tree.children().filter(|it| it.kind() == Syntax::Identifier) {
            let (before, after) = (text_before(tree, token), text_after(tree, token));
            if before.ends_with(['{', ',']) && after.starts_with([':', ',', '}']) && !after.starts_with("::")
            {
                let field = self.builder.member(ExprId::UNKNOWN, word(token).0, Namespaces::FIELD);
                self.refer(token, role, field, None);
                if !after.starts_with(':') {
                    self.spell(token, Form::Shorthand);
                }
            }
        }
    }

    /// Reads tokens that are no valid code: paths and member chains are followed, labels skipped.
    pub(super) fn tokens(&mut self, tree: Node<'_>, namespaces: Namespaces, role: Role) {
        let mut chain = ExprId::UNKNOWN;
        for token in tree.children() {
            let (before, after) = (text_before(tree, token), text_after(tree, token));
            if matches!(token.kind(), Syntax::TokenTree | Syntax::TokenRepetition) {
                if token.text().starts_with('{') && ends_with_type(before) {
                    self.field_tokens(token, role);
                }
                if let Some(path) = before.strip_suffix('!') {
                    self.format_captures(path.rsplit(|it| !is_letter(it)).next().unwrap_or(path), token);
                }
                deeper(|| self.tokens(token, namespaces, role));
                let is_call = token.text().starts_with('(') && chain != ExprId::UNKNOWN;
                chain = if is_call { self.builder.call(chain, &[]) } else { ExprId::UNKNOWN };
                continue;
            }
            let is_label = !token.text().starts_with(char::is_uppercase)
                && after.starts_with([':', '='])
                && !["::", "==", "=>"].iter().any(|it| after.starts_with(it));
            let is_called = after.starts_with(['(', '!']) && !after.starts_with("!=");
            let role = if is_called { Role::Call } else { role };
            let namespaces = match () {
                () if after.starts_with("::") => Namespaces::TYPE,
                () if is_called && after.starts_with('!') => Namespaces::MACRO,
                () => namespaces,
            };
            chain = match token.kind() {
                Syntax::Identifier if before.ends_with('.') && !before.ends_with("..") => {
                    let member = self.builder.member(
                        chain,
                        word(token).0,
                        if is_called { Namespaces::METHOD } else { Namespaces::FIELD },
                    );
                    self.refer(token, role, member, None);
                    member
                }
                Syntax::Identifier
                    if is_label || before.ends_with(['$', '\'']) || declared_kind(before).is_some() =>
                {
                    ExprId::UNKNOWN
                }
                Syntax::Identifier
                    if !before.ends_with("::")
                        && let Some(name) = self.rebound_name(word(token).0, namespaces, token.start()) =>
                {
                    self.refer(token, role, name, None);
                    ExprId::UNKNOWN
                }
                Syntax::Identifier
                    if namespaces.contains(PATH_VALUE)
                        && !before.ends_with("::")
                        && token.text().starts_with(char::is_lowercase) =>
                {
                    // The tokens may bind the name anew, to something of another type.
                    let name = self.loose_name(token, namespaces, role);
                    self.builder.union([name, ExprId::UNKNOWN])
                }
                Syntax::Other if token.text() == "self" && !after.starts_with("::") => self.receiver(),
                Syntax::Identifier | Syntax::Crate | Syntax::Super | Syntax::Metavariable => {
                    self.segment(before.ends_with("::").then_some(chain), token, namespaces, role, None)
                }
                _ => ExprId::UNKNOWN,
            };
        }
    }
}

/// The text between a token tree's brackets.
pub(super) fn inside(tree: Node<'_>) -> &str {
    tree.text().get(1..tree.text().len().saturating_sub(1)).unwrap_or_default()
}

pub(super) fn text_before<'t>(tree: Node<'t>, token: Node<'t>) -> &'t str {
    tree.text().get(..(token.start() - tree.start()) as usize).unwrap_or_default().trim_end()
}

pub(super) fn text_after<'t>(tree: Node<'t>, token: Node<'t>) -> &'t str {
    tree.text().get((token.span().end - tree.start()) as usize..).unwrap_or_default().trim_start()
}

/// Whether the last word of `before` is capitalised, and declares nothing.
fn ends_with_type(before: &str) -> bool {
    let rest = before.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
    before[rest.len()..].starts_with(char::is_uppercase) && declared_kind(rest.trim_end()).is_none()
}

/// What the keyword at the end of `before` declares.
pub(super) fn declared_kind(before: &str) -> Option<Kind> {
    let ends_with = |keyword| {
        before
            .strip_suffix(keyword)
            .is_some_and(|rest| !rest.ends_with(|it: char| it.is_alphanumeric() || "_'*".contains(it)))
    };
    let keywords = [
        ("struct", Kind::Struct),
        ("enum", Kind::Enum),
        ("fn", Kind::Function),
        ("const", Kind::Constant),
        ("static", Kind::Variable),
    ];
    keywords.into_iter().find(|&(keyword, _)| ends_with(keyword)).map(|(_, kind)| kind)
}
