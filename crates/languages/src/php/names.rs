//! Namespaces, imports, and the full names that they give:
//! <https://www.php.net/manual/en/language.namespaces.rules.php>.

use crowfly_facts::{Anchor, Expr, ExprId, Form, Kind, Namespaces, Role, ScopeId, Span};
use php_ast::{NamespaceBody, NamespaceDecl, UseDecl, UseKind};
use rustc_hash::FxHashMap;

use super::lowering::Lowering;
use super::{Name, spellings};

/// The namespace that code is in, with what it has imported so far.
#[derive(Default)]
pub(super) struct Namespace<'a> {
    path: String,
    scope: Option<ScopeId>,
    /// By [`import_key`].
    imports: FxHashMap<(Namespaces, String), Import<'a>>,
}

struct Import<'a> {
    namespace: String,
    name: &'a str,
    is_renamed: bool,
}

/// Only the names of constants have case.
fn import_key(name: &str, namespaces: Namespaces) -> (Namespaces, String) {
    (namespaces, if namespaces == Namespaces::VALUE { name.to_owned() } else { name.to_ascii_lowercase() })
}

fn joined<'t>(parts: impl IntoIterator<Item = &'t str>) -> String {
    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(".")
}

/// A name as code or a docblock writes it.
#[derive(Clone, Copy)]
pub(super) struct Path<'p, 'a> {
    pub(super) parts: &'p [&'a str],
    pub(super) kind: php_ast::NameKind,
}

impl<'p, 'a> Path<'p, 'a> {
    pub(super) fn of(name: &'p Name<'a>) -> Self {
        Self { parts: name.parts_slice(), kind: name.kind() }
    }

    pub(super) fn last(self) -> &'a str {
        self.parts.last().copied().unwrap_or_default()
    }

    /// Whether it is this one word, in any case.
    pub(super) fn is(self, word: &str) -> bool {
        matches!(self.parts, [only] if only.eq_ignore_ascii_case(word))
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn enter_namespace(&mut self, declaration: &'a NamespaceDecl<'a, 'a>) {
        let path = joined(declaration.name.iter().flat_map(|it| it.parts_slice()).copied());
        self.namespace = Namespace { path, ..Namespace::default() };
        if let NamespaceBody::Braced(block) = &declaration.body {
            self.statements(&block.stmts);
        }
    }

    /// Where classes, functions and constants go, however deep in other code they are declared.
    pub(super) fn namespace_scope(&mut self) -> ScopeId {
        if let Some(scope) = self.namespace.scope {
            return scope;
        }
        let scope = self.out.package_scope(&self.namespace.path);
        if self.out.facts().package.is_none() {
            self.out.set_package(&self.namespace.path);
            self.out.set_exports(scope);
        }
        *self.namespace.scope.insert(scope)
    }

    pub(super) fn imports(&mut self, declaration: &'a UseDecl<'a, 'a>) {
        for item in declaration.uses.iter() {
            let namespaces = match item.kind.unwrap_or(declaration.kind) {
                UseKind::Function => Namespaces::METHOD,
                UseKind::Const => Namespaces::VALUE,
                _ => Namespaces::TYPE,
            };
            let Some((&name, outer)) = item.name.parts_slice().split_last() else { continue };
            let namespace = joined(outer.iter().copied());
            let original = self.global(&namespace, name, namespaces);
            self.refer(name, item.name.span(), Role::Import, original, None);
            let alias = item.alias.and_then(|it| Some((it.as_str()?, it.span)));
            if let Some((alias, span)) = alias {
                let id = self.define(ScopeId::ROOT, alias, Kind::Alias, span);
                (self.out[id].namespaces, self.out[id].value) = (namespaces, Some(original));
            }
            let key = import_key(alias.map_or(name, |it| it.0), namespaces);
            self.namespace.imports.insert(key, Import { namespace, name, is_renamed: alias.is_some() });
        }
    }

    /// The class, function or constant that a namespace has under a name.
    pub(super) fn global(&mut self, namespace: &str, name: &'a str, namespaces: Namespaces) -> ExprId {
        self.global_from(Anchor::SearchPath, namespace, name, namespaces)
    }

    /// From [`Anchor::Implicit`] the search goes on to the global namespace.
    fn global_from(
        &mut self,
        anchor: Anchor,
        namespace: &str,
        name: &'a str,
        namespaces: Namespaces,
    ) -> ExprId {
        let specifier = anchor.at(namespace);
        let known = self.modules.get(&*specifier.key()).copied();
        let module = known.unwrap_or_else(|| {
            let module = self.out.import(specifier);
            self.modules.insert(specifier.key().into_owned(), module);
            module
        });
        self.note_spelling(name, namespaces);
        self.out.member(module, name, namespaces)
    }

    /// What a name stands for, and whether an import has chosen its spelling.
    pub(super) fn resolve(&mut self, path: Path<'_, 'a>, namespaces: Namespaces) -> (ExprId, bool) {
        let Some((&name, outer)) = path.parts.split_last() else { return (ExprId::UNKNOWN, false) };
        let (imports, own) = (&self.namespace.imports, self.namespace.path.as_str());
        let within = |start: &[&str], rest: &[&str]| joined(start.iter().chain(rest).copied());
        let namespace = match (path.kind, outer) {
            (php_ast::NameKind::FullyQualified, _) => within(&[], outer),
            (php_ast::NameKind::Relative, _) => within(&[own], outer),
            (_, [first, rest @ ..]) => match imports.get(&import_key(first, Namespaces::TYPE)) {
                Some(import) => within(&[&import.namespace, import.name], rest),
                None => within(&[own], outer),
            },
            (_, []) => {
                let (anchor, namespace, original, is_renamed) = match imports
                    .get(&import_key(name, namespaces))
                {
                    Some(it) if it.is_renamed => (Anchor::SearchPath, it.namespace.clone(), it.name, true),
                    Some(it) => (Anchor::SearchPath, it.namespace.clone(), name, false),
                    None if namespaces == Namespaces::TYPE || own.is_empty() => {
                        (Anchor::SearchPath, own.to_owned(), name, false)
                    }
                    None => (Anchor::Implicit, own.to_owned(), name, false),
                };
                return (self.global_from(anchor, &namespace, original, namespaces), is_renamed);
            }
        };
        (self.global(&namespace, name, namespaces), false)
    }

    /// Lowers a name, whose last part is its token.
    pub(super) fn named(
        &mut self,
        name: &Name<'a>,
        namespaces: Namespaces,
        role: Role,
        call: Option<ExprId>,
    ) -> ExprId {
        let path = Path::of(name);
        let (lookup, is_renamed) = self.resolve(path, namespaces);
        if let Some(offset) = self.token(path.last(), name.span()) {
            self.out.refer(path.last(), offset, role, lookup, call);
            self.note_alias(path.last(), offset, is_renamed);
        }
        lookup
    }

    pub(super) fn note_alias(&mut self, name: &str, offset: u32, is_renamed: bool) {
        if is_renamed {
            self.out.spell(Span::new(offset, offset + name.len() as u32), Form::Alias);
        }
    }

    /// The type that `self`, `static` or `parent` stands for. None for any other name.
    pub(super) fn relative_class(&mut self, path: Path<'_, 'a>) -> Option<ExprId> {
        let word = ["self", "static", "parent"].into_iter().find(|it| path.is(it))?;
        let Some(class) = &self.class else { return Some(ExprId::UNKNOWN) };
        Some(match word {
            "parent" => class.parent.unwrap_or(ExprId::UNKNOWN),
            // In a trait, `self` is the class that uses it.
            "self" if self.out[class.id].kind != Kind::Trait => self.out.add(Expr::Definition(class.id)),
            _ => class.this,
        })
    }

    /// Lets a search for a class, function or method find this file's way of writing its name.
    pub(super) fn note_spelling(&mut self, name: &'a str, namespaces: Namespaces) {
        let is_class = namespaces == Namespaces::TYPE;
        if (is_class || namespaces == Namespaces::METHOD) && self.spellings.insert((name, is_class)) {
            spellings::offer(&mut self.out, name, is_class);
        }
    }
}
