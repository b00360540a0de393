//! The names that a macro may declare where it is not expanded. No lookup finds these, so their uses are only
//! ever possible, unless an expansion in another file leads here.

use crowfly_facts::{Flags, Kind, Namespaces, ScopeId, ScopeKind};

use super::grammar::{Node, Syntax};
use super::lowering::{Lowering, PATH_VALUE};
use super::macros::{declared_kind, text_after, text_before};
use crate::syntax::deeper;

/// Which tokens a macro's names are taken from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tokens {
    /// The body of a `macro_rules!`, in which a keyword comes before each name.
    Body,
    /// The arguments of a call, in which each entry of a block may start with a name: `port: u16`, `id -> Text`.
    Arguments,
}

/// The prelude's types, which a macro is given without any import.
const PRELUDE_TYPES: &[&str] = &["Box", "Option", "Result", "Self", "String", "Vec"];

/// The first argument of a macro in item position, as in `identifier!(UserId)`.
pub(super) struct Subject {
    name: String,
    offset: u32,
    scope: ScopeId,
}

impl Lowering<'_> {
    pub(super) fn note_subject(&mut self, arguments: Node<'_>, scope: ScopeId) {
        let Some(token) = arguments.children().find(|it| it.kind() == Syntax::Identifier) else { return };
        let is_type = token.text().starts_with(char::is_uppercase)
            && !PRELUDE_TYPES.contains(&token.text())
            && !text_after(arguments, token).starts_with("::");
        if is_type && !self.expansions.is_active() {
            self.subjects.push(Subject {
                name: token.text().to_owned(),
                offset: self.offset(token.start()),
                scope,
            });
        }
    }

    /// A subject that its module neither declares nor imports is most likely the macro's work.
    pub(super) fn declare_subjects(&mut self) {
        if self.subjects.is_empty() {
            return;
        }
        let unreachable = self.unreachable_scope();
        for Subject { name, offset, scope } in std::mem::take(&mut self.subjects) {
            let word = self.builder.intern(&name);
            let is_bound = [scope, unreachable].iter().any(|&it| self.builder.binding(it, word).is_some());
            if !is_bound && !self.scopes_with_globs.contains(&scope) {
                let id = self.builder.define_in(unreachable, &name, Kind::TypeAlias, offset);
                self.builder[id].namespaces = Namespaces::TYPE | PATH_VALUE;
                self.builder[id].flags |= Flags::TENTATIVE;
            }
        }
    }

    pub(super) fn tentative_names(&mut self, tree: Node<'_>, tokens: Tokens) {
        let scope = self.unreachable_scope();
        self.tentative_names_in(tree, tokens, scope);
    }

    /// Defines each name that the body of a macro declares, for the expansions in other files to stand for.
    pub(super) fn templates(&mut self, body: Node<'_>) {
        self.templates_in(body, None);
    }

    /// `entries` is what the entries of the tree are, if it is the body of a struct or an enum.
    fn templates_in(&mut self, tree: Node<'_>, entries: Option<Kind>) {
        for token in tree.children() {
            let before = text_before(tree, token);
            let kind = match token.kind() {
                Syntax::TokenTree | Syntax::TokenRepetition => {
                    let header =
                        || before.rsplit([';', '}', '{']).next().unwrap_or_default().split_whitespace();
                    let inner = match token.text().starts_with('{') {
                        true if header().any(|it| it == "struct" || it == "union") => Some(Kind::Field),
                        true if header().any(|it| it == "enum") => Some(Kind::Variant),
                        _ => None,
                    };
                    deeper(|| self.templates_in(token, inner));
                    None
                }
                Syntax::Identifier if entries == Some(Kind::Field) => {
                    entries.filter(|_| starts_entry(tree, token))
                }
                Syntax::Identifier if entries.is_some() => {
                    entries.filter(|_| !before.ends_with(['=', ':', '$']))
                }
                Syntax::Identifier => declared_kind(before).or(match before.split_whitespace().next_back() {
                    Some("trait") => Some(Kind::Trait),
                    Some("type") => Some(Kind::TypeAlias),
                    Some("mod") => Some(Kind::Module),
                    _ => None,
                }),
                _ => None,
            };
            if let Some(kind) = kind {
                let scope = self.unreachable_scope();
                self.define_tentatively(scope, token, kind);
            }
        }
    }

    fn unreachable_scope(&mut self) -> ScopeId {
        let outer = std::mem::replace(&mut self.builder.scope, ScopeId::ROOT);
        let unreachable = self.builder.enter(ScopeKind::Module, None);
        self.builder.scope = outer;
        unreachable
    }

    fn tentative_names_in(&mut self, tree: Node<'_>, tokens: Tokens, scope: ScopeId) {
        for token in tree.children() {
            if matches!(token.kind(), Syntax::TokenTree | Syntax::TokenRepetition) {
                deeper(|| self.tentative_names_in(token, tokens, scope));
                continue;
            }
            let kind = match tokens {
                _ if token.kind() != Syntax::Identifier => None,
                Tokens::Body => declared_kind(text_before(tree, token)),
                Tokens::Arguments => starts_entry(tree, token).then_some(Kind::Field),
            };
            if let Some(kind) = kind {
                self.define_tentatively(scope, token, kind);
            }
        }
    }

    fn define_tentatively(&mut self, scope: ScopeId, token: Node<'_>, kind: Kind) {
        let namespaces = match kind {
            Kind::Field => PATH_VALUE | Namespaces::FIELD | Namespaces::TYPE,
            _ if kind.is_class() => Namespaces::TYPE | Namespaces::VALUE,
            Kind::Module | Kind::TypeAlias | Kind::Variant => Namespaces::TYPE | PATH_VALUE,
            _ => PATH_VALUE,
        };
        let id = self.define(scope, token, kind, namespaces);
        self.builder[id].flags |= Flags::TENTATIVE;
    }
}

/// Whether a name is the label of one entry of a block, after any attributes, comments and `pub`.
fn starts_entry(tree: Node<'_>, token: Node<'_>) -> bool {
    let (before, after) = (text_before(tree, token), text_after(tree, token));
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let is_first = before.ends_with(['{', ',', ';', ']', '}'])
        || ["pub", "pub(crate)"].iter().any(|it| before.ends_with(it))
        || line.contains("//");
    let is_label = after.starts_with(':') && !after.starts_with("::") || after.starts_with("->");
    tree.text().starts_with('{') && is_first && is_label
}
