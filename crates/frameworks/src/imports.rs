//! The module that a name comes from, as far as its own file says. A framework tells its names from
//! others by this.
//!
//! ```text
//! from django import urls as u       u.path      django
//! import { Get } from "@nestjs/a"    Get         @nestjs/a
//! import lombok.*;                   Data        lombok, among others
//! ```

use crowfly_facts::{Anchor, Expr, ExprId, FileFacts, Kind, NameId, ScopeId, Specifier, SpecifierId};

/// No real name has more words and aliases. Aliases may form a cycle.
const MAX_STEPS: usize = 32;

/// Whether a module is `package` or lies within it.
pub(crate) fn is_within(module: Specifier<'_>, package: &str) -> bool {
    let is_boundary = |rest: &str| rest.is_empty() || rest.starts_with(['.', '/']);
    module.anchor == Anchor::SearchPath && module.path.strip_prefix(package).is_some_and(is_boundary)
}

/// What the first word of a dotted name is.
enum Root {
    Module(SpecifierId),
    /// No definition of the file has it, so it is a builtin, a package, or comes by a wildcard.
    Unbound {
        name: NameId,
        scope: ScopeId,
    },
}

/// The module whose import binds a name such as `a` or `a.b`. None if a wildcard or the file itself provides it.
pub(crate) fn explicit(facts: &FileFacts, expression: ExprId) -> Option<Specifier<'_>> {
    match root(facts, expression)? {
        Root::Module(module) => Some(facts.specifier(module)),
        Root::Unbound { .. } => None,
    }
}

/// Each module that may provide a name: the [`explicit`] one, or else each wildcard in sight. An unbound
/// first word also counts as a package, as in Java's `lombok.Data`.
pub(crate) fn possible(facts: &FileFacts, expression: ExprId) -> Vec<Specifier<'_>> {
    match root(facts, expression) {
        None => Vec::new(),
        Some(Root::Module(module)) => vec![facts.specifier(module)],
        Some(Root::Unbound { name, scope }) => {
            let wildcards = facts.scope_chain(scope).flat_map(|it| facts.globs_of(it));
            let modules = wildcards.filter_map(|it| explicit(facts, it.source));
            modules.chain([Anchor::SearchPath.at(&facts[name])]).collect()
        }
    }
}

/// Follows a name through the file's aliases.
fn root(facts: &FileFacts, mut expression: ExprId) -> Option<Root> {
    for _ in 0..MAX_STEPS {
        expression = match facts[expression] {
            Expr::Module(module) => return Some(Root::Module(module)),
            Expr::Member { base, .. } | Expr::Apply { base, .. } | Expr::Flow { declared: base, .. } => base,
            Expr::Name { name, scope, namespaces } => {
                let mut bindings = facts.scope_chain(scope).flat_map(|it| facts.named_in(it, name));
                match bindings.find(|&&id| facts[id].namespaces.intersects(namespaces)).map(|&id| &facts[id])
                {
                    Some(binding) if binding.kind == Kind::Alias => binding.value?,
                    Some(_) => return None,
                    None => return Some(Root::Unbound { name, scope }),
                }
            }
            _ => return None,
        };
    }
    None
}
