//! Reading the facts of a PHP file as a framework's rules speak of them.

use crowfly_facts::{Builder, CallSite, Expr, ExprId, FileFacts, Namespaces, Role, Written};

use crate::spelled::{self, Quoted};

/// The namespace, with dots, and the name of the class or function that an expression names.
pub(crate) fn full_name(facts: &FileFacts, expression: ExprId) -> Option<(&str, &str)> {
    let expression = if let Expr::Apply { base, .. } = facts[expression] { base } else { expression };
    let Expr::Member { base, name, .. } = facts[expression] else { return None };
    let Expr::Module(module) = facts[base] else { return None };
    Some((facts.specifier(module).path, &facts[name]))
}

/// The class of a full name that has backslashes.
pub(crate) fn class(out: &mut Builder, name: &str) -> ExprId {
    let parts = Vec::from_iter(name.split('\\').filter(|it| !it.is_empty()));
    let Some((name, namespace)) = parts.split_last() else { return ExprId::UNKNOWN };
    let namespace = out.module(&namespace.join("."));
    out.member(namespace, name, Namespaces::TYPE)
}

/// Whether the file names anything in a namespace, or in one within it.
pub(crate) fn uses_namespace(facts: &FileFacts, namespace: &str) -> bool {
    facts
        .expressions()
        .any(|(_, it)| matches!(*it, Expr::Module(it) if facts.specifier(it).path.starts_with(namespace)))
}

/// A call of a method, a function or a constructor.
#[derive(Clone, Copy)]
pub(crate) struct Call<'f> {
    pub(crate) facts: &'f FileFacts,
    pub(crate) site: &'f CallSite,
    pub(crate) name: &'f str,
    /// The object or class before the name.
    pub(crate) receiver: Option<ExprId>,
}

impl<'f> Call<'f> {
    pub(crate) fn all(facts: &'f FileFacts) -> impl Iterator<Item = Self> {
        facts.calls().iter().map(|it| Self::new(facts, it))
    }

    pub(crate) fn new(facts: &'f FileFacts, site: &'f CallSite) -> Self {
        let callee = spelled::callee(facts, site);
        let receiver = spelled::receiver(facts, site).filter(|_| full_name(facts, callee).is_none());
        Self { facts, site, name: spelled::word(facts, callee), receiver }
    }

    /// The call whose result is its receiver.
    pub(crate) fn previous(self) -> Option<Self> {
        Some(Self::new(self.facts, self.facts.call(self.receiver?)?))
    }

    /// Itself and the calls before it in its chain, as far back as anyone writes them.
    pub(crate) fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.previous()).take(64)
    }

    pub(crate) fn arguments(self) -> &'f [Written] {
        &self.facts[self.site.arguments]
    }

    pub(crate) fn argument(self, position: usize, keyword: &str) -> Option<&'f Written> {
        spelled::argument(self.facts, self.site, position, keyword)
    }

    pub(crate) fn string(self, position: usize) -> Option<Quoted<'f>> {
        spelled::quoted(self.facts, self.arguments().get(position)?)
    }

    /// The expression of one of its [arguments](Self::arguments).
    pub(crate) fn value(self, argument: &Written) -> Option<ExprId> {
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = self.facts[self.site.expression]
        else {
            return None;
        };
        let position = self.arguments().iter().position(|it| it.span == argument.span)?;
        Some(self.facts[arguments].get(position)?.value)
    }
}

/// A string that names a method, if `owner` has one.
pub(crate) struct QuotedMethod {
    pub(crate) owner: ExprId,
    pub(crate) name: String,
    pub(crate) offset: u32,
}

impl QuotedMethod {
    pub(crate) fn new(owner: ExprId, name: Quoted<'_>) -> Self {
        Self { owner, name: name.text.to_owned(), offset: name.offset }
    }

    pub(crate) fn write(&self, out: &mut Builder) {
        let method = out.member(self.owner, &self.name, Namespaces::METHOD);
        out.refer_if_found(&self.name, self.offset, Role::Read, method);
    }
}
