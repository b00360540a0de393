//! Where a name comes from, as far as its own file says. A framework tells its names from others by this.
//!
//! ```text
//! from django import urls as u       u.path      django.urls.path
//! import { Get } from "@nestjs/a"    Get         @nestjs/a.Get
//! import lombok.*;                   Data        lombok.Data, among others
//! ```

use crowfly_facts::{Anchor, Expr, ExprId, FileFacts, Kind, NameId, ScopeId, Specifier, SpecifierId};

/// No real name has more words and aliases. Aliases may form a cycle.
const MAX_STEPS: usize = 32;

/// A name that an import brings into a file.
#[derive(Debug)]
pub struct Import<'f> {
    /// The module.
    pub module: Specifier<'f>,
    /// The words that lead from the module to the name.
    pub members: Vec<&'f str>,
}

impl Import<'_> {
    /// Whether the module is `package` or lies within it.
    pub fn is_from(&self, package: &str) -> bool {
        let is_within = |rest: &str| rest.is_empty() || rest.starts_with(['.', '/']);
        self.module.anchor == Anchor::SearchPath
            && self.module.path.strip_prefix(package).is_some_and(is_within)
    }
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

/// The import that binds a name such as `a` or `a.b`. None if a wildcard or the file itself provides it.
pub fn explicit(facts: &FileFacts, expression: ExprId) -> Option<Import<'_>> {
    let mut members = Vec::new();
    match root(facts, expression, &mut members)? {
        Root::Module(module) => Some(Import { module: facts.specifier(module), members }),
        Root::Unbound { .. } => None,
    }
}

/// Each import that may provide a name: the [`explicit`] one, or else each wildcard in sight. An unbound
/// first word also counts as a package, as in Java's `lombok.Data`.
pub(crate) fn possible(facts: &FileFacts, expression: ExprId) -> Vec<Import<'_>> {
    let mut members = Vec::new();
    match root(facts, expression, &mut members) {
        None => Vec::new(),
        Some(Root::Module(module)) => vec![Import { module: facts.specifier(module), members }],
        Some(Root::Unbound { name, scope }) => {
            let wildcards = facts.scope_chain(scope).flat_map(|it| facts.globs_of(it));
            let mut imports = Vec::from_iter(wildcards.filter_map(|it| explicit(facts, it.source)));
            for import in &mut imports {
                import.members.push(&facts[name]);
                import.members.extend(&members);
            }
            imports.push(Import { module: Anchor::SearchPath.at(&facts[name]), members });
            imports
        }
    }
}

/// Follows a name through the file's aliases, and puts the words after its root into `members`.
fn root<'f>(facts: &'f FileFacts, mut expression: ExprId, members: &mut Vec<&'f str>) -> Option<Root> {
    for _ in 0..MAX_STEPS {
        expression = match facts[expression] {
            Expr::Module(module) => return Some(Root::Module(module)),
            Expr::Member { base, name, .. } => {
                members.insert(0, &facts[name]);
                base
            }
            Expr::Apply { base, .. } | Expr::Flow { declared: base, .. } => base,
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
