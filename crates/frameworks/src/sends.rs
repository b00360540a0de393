//! Ruby's calls, as the rules of its frameworks speak of them.
//! They are copied out, so that the facts can be reopened.

use crowfly_facts::{
    Builder, DefId, Expr, ExprId, FileFacts, Flags, Kind, Namespaces, ScopeId, Shape, Span, Written,
};

use crate::chains::Step;
use crate::spelled::{Spelled, callee, quoted, spelled_strings};

/// What the top level of a Ruby file runs on.
pub(crate) const MAIN: DefId = DefId::new(0);
/// The namespaces of a method and its setter.
pub(crate) const ACCESSOR: Namespaces = Namespaces::METHOD.union(Namespaces::VALUE);

/// One call.
pub(crate) struct Send {
    pub(crate) call: ExprId,
    pub(crate) name: String,
    pub(crate) receiver: ExprId,
    /// If its receiver is `self`, the class around it.
    pub(crate) class: Option<DefId>,
    /// Without its block.
    pub(crate) span: Span,
    pub(crate) block: Option<Span>,
    pub(crate) arguments: Vec<Value>,
}

/// An argument, or an entry of a hash.
pub(crate) struct Value {
    pub(crate) key: Option<Spelled>,
    /// The string or symbol that it is, or those of the array that it is.
    pub(crate) texts: Vec<Spelled>,
    pub(crate) entries: Vec<Value>,
    pub(crate) is_true: bool,
    pub(crate) expression: ExprId,
}

impl Send {
    /// The calls of some methods, in the order of the source.
    pub(crate) fn all(facts: &FileFacts, is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let is_setter = |it: &Step| {
            matches!(facts[callee(facts, it.site)], Expr::Member { namespaces: Namespaces::VALUE, .. })
        };
        let mut all = Vec::from_iter(
            Step::all(facts)
                .filter(|it| is_wanted(it.method) && !is_setter(it))
                .map(|it| Self::new(facts, it)),
        );
        all.sort_by_key(|it| it.span.start);
        all
    }

    fn new(facts: &FileFacts, step: Step<'_>) -> Self {
        let last = if let Expr::Call { arguments, .. } = facts[step.site.expression] {
            facts[arguments].last()
        } else {
            None
        };
        let block = last.and_then(|it| match facts[it.value] {
            Expr::Definition(id) if facts[id].kind == Kind::Function => Some(facts[id].span),
            _ => None,
        });
        Self {
            call: step.site.expression,
            name: step.method.to_owned(),
            receiver: step.receiver,
            class: class_of_self(facts, step.receiver),
            span: step.site.span,
            block,
            arguments: step.arguments(facts).iter().map(|it| Value::new(facts, it)).collect(),
        }
    }

    /// The strings and symbols that it is given by position.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Spelled> {
        self.arguments.iter().filter(|it| it.key.is_none()).flat_map(|it| &it.texts)
    }

    /// Its first argument, if that is a string or a symbol.
    pub(crate) fn first(&self) -> Option<&Spelled> {
        self.arguments.first().filter(|it| it.key.is_none())?.texts.first()
    }

    /// A keyword argument, or an entry of the hash that is its last.
    pub(crate) fn option(&self, key: &str) -> Option<&Value> {
        let hash = self.arguments.last().filter(|it| it.key.is_none()).into_iter().flat_map(|it| &it.entries);
        self.arguments.iter().chain(hash).find(|it| it.key.as_ref().is_some_and(|it| it.text == key))
    }

    pub(crate) fn spelled(&self, key: &str) -> Option<&Spelled> {
        self.option(key)?.texts.first()
    }

    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        Some(&self.spelled(key)?.text)
    }

    pub(crate) fn is_set(&self, key: &str) -> bool {
        self.option(key).is_some_and(|it| it.is_true)
    }

    /// Those of some later calls that are in its block.
    pub(crate) fn within<'s>(&self, later: &'s [Self]) -> &'s [Self] {
        &later[..later.partition_point(|it| it.span.start < self.block.unwrap_or(self.span).end)]
    }

    /// Makes the call give what `other` does, if its own method is not found.
    pub(crate) fn fall_back_on(&self, out: &mut Builder, other: ExprId) {
        if let Expr::Call { callee, arguments } = out.facts()[self.call] {
            let callee = out.first_known([callee, other]);
            out.fill(self.call, Expr::Call { callee, arguments });
        }
    }
}

impl Value {
    fn new(facts: &FileFacts, written: &Written) -> Self {
        let key = written.key.and_then(|it| quoted(facts, &facts[it]));
        let entries = if let Shape::Object(entries) = written.shape { &facts[entries] } else { &[] };
        let names = facts.references_in(written.span);
        let variable = names.last().filter(|it| {
            written.shape != Shape::Call
                && it.offset <= written.span.start + 1
                && it.end() + 1 >= written.span.end
        });
        let shorthand = || names.last().filter(|it| it.offset == written.span.start)?.call;
        let expression = facts
            .call_in(written)
            .map(|it| it.expression)
            .or_else(shorthand)
            .or(variable.map(|it| it.expression));
        Self {
            key: key.map(|it| Spelled { text: it.text.to_owned(), offset: it.offset }),
            texts: spelled_strings(facts, written).collect(),
            entries: entries.iter().map(|it| Self::new(facts, it)).collect(),
            is_true: written.shape == Shape::Boolean(true),
            expression: expression
                .filter(|&it| !matches!(facts[it], Expr::IfFound(_)))
                .unwrap_or(ExprId::UNKNOWN),
        }
    }
}

fn class_of_self(facts: &FileFacts, mut receiver: ExprId) -> Option<DefId> {
    loop {
        match facts[receiver] {
            Expr::This(class) => return Some(class),
            Expr::ClassOf(inner) | Expr::BlockThis { outer: inner, .. } => receiver = inner,
            _ => return None,
        }
    }
}

/// A constant such as `Shop::Order`, as it is seen from a scope.
pub(crate) fn constant(out: &mut Builder, scope: ScopeId, path: &str) -> ExprId {
    let (scope, path) = path.strip_prefix("::").map_or((scope, path), |it| (ScopeId::ROOT, it));
    let mut names = path.split("::");
    let name = out.intern(names.next().unwrap_or_default());
    let first = out.add(Expr::Name { name, scope, namespaces: Namespaces::TYPE });
    names.fold(first, |base, name| out.member(base, name, Namespaces::TYPE))
}

/// An instance of a class at the top level.
pub(crate) fn instance(out: &mut Builder, path: &str) -> ExprId {
    let class = constant(out, ScopeId::ROOT, path);
    out.add(Expr::Instance(class))
}

/// An object that only has the members which are then put in its scope.
pub(crate) fn object(out: &mut Builder) -> (ExprId, ScopeId) {
    let id = out.define_unnamed("", Kind::Object, Span::default());
    (out.add(Expr::This(id)), out.members(id))
}

/// Defines a further method that is reported as `original`, and gives the type `declared`.
pub(crate) fn generate(out: &mut Builder, original: DefId, name: &str, declared: ExprId) -> DefId {
    let id = out.define_in(out[original].scope, name, Kind::Property, out[original].offset);
    out[id].flags = Flags::UNSPELLED | (out[original].flags & (Flags::STATIC | Flags::VIRTUAL));
    (out[id].namespaces, out[id].stands_for, out[id].declared) = (ACCESSOR, Some(original), Some(declared));
    id
}

/// Lets a method take any arguments.
pub(crate) fn take_anything(out: &mut Builder, method: DefId) {
    let parameters = [Flags::VARIADIC, Flags::VARIADIC | Flags::KEYWORD].map(|flags| {
        let id = out.define_unnamed("", Kind::Parameter, Span::default());
        out[id].flags |= flags;
        id
    });
    out[method].parameters = out.definitions(parameters);
}

/// Whether a file is in a folder of tests.
pub(crate) fn is_test(path: &str) -> bool {
    path.rsplit('/').skip(1).any(|it| matches!(it, "spec" | "test" | "features"))
}
