//! Reading a file's calls, strings and class attributes as a framework's rules speak of them.

use crowfly_facts::{CallSite, DefId, Expr, ExprId, FileFacts, Kind, Shape, Span, Written};

pub(crate) use crowfly_languages::lists;

use crate::imports;

/// A string that the source spells byte for byte, so that a part of it can be a reference.
#[derive(Clone, Copy)]
pub(crate) struct Quoted<'f> {
    pub(crate) text: &'f str,
    pub(crate) offset: u32,
}

pub(crate) fn quoted<'f>(facts: &'f FileFacts, value: &Written) -> Option<Quoted<'f>> {
    let Shape::String(string) = value.shape else { return None };
    Some(Quoted { text: facts.string(value)?, offset: value.span.start + u32::from(string.verbatim_from?) })
}

/// The strings of a value that is one, or a list or a sum of them at any depth.
pub(crate) fn strings<'f>(facts: &'f FileFacts, value: &'f Written) -> Vec<Quoted<'f>> {
    let (mut found, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        match value.shape {
            Shape::List(items) => pending.extend(&facts[items]),
            Shape::Joined(items) => {
                pending.extend(facts[items].iter().filter(|it| matches!(it.shape, Shape::List(_))));
            }
            _ => found.extend(quoted(facts, value)),
        }
    }
    found
}

/// A [`Quoted`] that is kept while the facts are reopened.
pub(crate) struct Spelled {
    pub(crate) text: String,
    pub(crate) offset: u32,
}

/// The [`strings`] of a value, in the order of the source.
pub(crate) fn spelled_strings<'f>(facts: &'f FileFacts, value: &'f Written) -> impl Iterator<Item = Spelled> {
    strings(facts, value).into_iter().rev().map(|it| Spelled { text: it.text.to_owned(), offset: it.offset })
}

/// The keys of an object, or the keywords of a call, each with its value.
pub(crate) fn entries<'f>(
    facts: &'f FileFacts,
    items: &'f [Written],
) -> impl Iterator<Item = (Quoted<'f>, &'f Written)> {
    items.iter().filter_map(|item| Some((quoted(facts, &facts[item.key?])?, item)))
}

/// The argument at a position, or else the one with a keyword.
pub(crate) fn argument<'f>(
    facts: &'f FileFacts,
    call: &CallSite,
    position: usize,
    keyword: &str,
) -> Option<&'f Written> {
    let positional = facts[call.arguments].get(position).filter(|it| it.key.is_none());
    positional.or_else(|| facts.keyed(call.arguments, keyword))
}

pub(crate) fn callee(facts: &FileFacts, call: &CallSite) -> ExprId {
    match facts[call.expression] {
        Expr::Call { callee, .. } | Expr::New { class: callee, .. } => callee,
        _ => ExprId::UNKNOWN,
    }
}

/// The last word of what a call calls. None for `new`.
pub(crate) fn called<'f>(facts: &'f FileFacts, call: &CallSite) -> Option<&'f str> {
    let Expr::Call { callee, .. } = facts[call.expression] else { return None };
    Some(&facts[facts.last_name(callee)?])
}

/// The receiver and the name of a method's call.
pub(crate) fn method_call<'f>(facts: &'f FileFacts, call: &CallSite) -> Option<(ExprId, &'f str)> {
    let Expr::Call { callee, .. } = facts[call.expression] else { return None };
    let Expr::Member { base, name, .. } = facts[callee] else { return None };
    Some((base, &facts[name]))
}

/// The last word of an expression, or nothing.
pub(crate) fn word(facts: &FileFacts, expression: ExprId) -> &str {
    facts.last_name(expression).map_or("", |it| &facts[it])
}

/// The name that something has in the module that it is imported from.
pub(crate) fn original_word(facts: &FileFacts, expression: ExprId) -> &str {
    let alias = bindings(facts, expression).first().map(|&it| &facts[it]).filter(|it| it.kind == Kind::Alias);
    word(facts, alias.and_then(|it| it.value).unwrap_or(expression))
}

/// What stands before the dot of a method's call.
pub(crate) fn receiver(facts: &FileFacts, call: &CallSite) -> Option<ExprId> {
    match facts[callee(facts, call)] {
        Expr::Member { base, .. } => Some(base),
        _ => None,
    }
}

/// The expression of a value that is a call, or a name with any members after it.
pub(crate) fn expression(facts: &FileFacts, value: &Written) -> Option<ExprId> {
    if let Some(call) = facts.call_in(value) {
        return Some(call.expression);
    }
    let names = facts.references_in(value.span);
    let first = names.first().filter(|it| it.offset == value.span.start)?;
    let last = names.last().filter(|it| it.end() == value.span.end)?;
    let mut chain = std::iter::successors(Some(last.expression), |&it| match facts[it] {
        Expr::Member { base, .. } | Expr::Call { callee: base, .. } | Expr::Flow { declared: base, .. } => {
            Some(base)
        }
        _ => None,
    });
    chain.any(|it| it == first.expression).then_some(last.expression)
}

/// The variable of this file that a value is the bare name of, with each place that binds it.
pub(crate) fn variable<'f>(facts: &'f FileFacts, value: &Written) -> &'f [DefId] {
    expression(facts, value).map_or(&[], |it| bindings(facts, it))
}

/// The places that bind a bare name.
pub(crate) fn bindings(facts: &FileFacts, expression: ExprId) -> &[DefId] {
    let named = if let Expr::Flow { declared, .. } = facts[expression] { declared } else { expression };
    let Expr::Name { name, scope, .. } = facts[named] else { return &[] };
    facts.scope_chain(scope).map(|it| facts.named_in(it, name)).find(|it| !it.is_empty()).unwrap_or_default()
}

/// The body of the function that has a variable, or else the whole file.
pub(crate) fn extent(facts: &FileFacts, variable: DefId) -> Span {
    let owner = facts.scope_chain(facts[variable].scope).find_map(|it| facts[it].owner);
    owner.map_or(Span::new(0, u32::MAX), |it| facts[it].span)
}

/// Whether a name is imported from a package, or from a module within it.
pub(crate) fn is_from(facts: &FileFacts, expression: ExprId, package: &str) -> bool {
    imports::possible(facts, expression).into_iter().any(|it| imports::is_within(it, package))
}

pub(crate) fn members(facts: &FileFacts, class: DefId) -> &[DefId] {
    facts[class].members.map_or(&[], |scope| facts.definitions_in(scope))
}

/// A member that the class itself declares.
pub(crate) fn member(facts: &FileFacts, class: DefId, name: &str) -> Option<DefId> {
    facts.named_in(facts[class].members?, facts.find_name(name)?).first().copied()
}

/// The value that the class itself gives an attribute.
pub(crate) fn attribute<'f>(facts: &'f FileFacts, class: DefId, name: &str) -> Option<&'f Written> {
    facts.initialiser(member(facts, class, name)?)
}

/// The call that a definition is initialised with.
pub(crate) fn initial_call(facts: &FileFacts, id: DefId) -> Option<&CallSite> {
    facts.call_in(facts.initialiser(id)?)
}

pub(crate) fn classes(facts: &FileFacts) -> impl Iterator<Item = DefId> {
    facts.definitions().filter(|(_, it)| it.kind == Kind::Class).map(|(id, _)| id)
}
