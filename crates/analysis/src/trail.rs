//! The names that a value is made from, nearest first.
//!
//! Where an [origin](crate::origins) says only how the way back ends, a trail has every name on it: the
//! variable that holds a queue, the call that made it, the base of its class.
//!
//! ```text
//! const mail = new Queue("mail");    mail.add(…)    the trail of `mail`: mail, Queue with its call
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use crowfly_facts::{
    CallSite, DEFAULT_EXPORT, DefId, Expr, ExprId, FileFacts, Flags, Kind, NameId, Reference, ScopeId, Shape,
    Span, Written,
};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Analysis;
use crate::constants::Value;

/// The most expressions that are looked at for one value.
const MOST_EXPRESSIONS: usize = 128;
/// The most places of one variable whose values are followed.
const MOST_PLACES: usize = 4;

/// One name on a trail.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) file: FileId,
    pub(crate) expression: ExprId,
    /// That of its symbol, if it has one. Empty for a lambda or a literal.
    pub(crate) name: &'a str,
    /// What it is proven to name in the workspace.
    pub(crate) symbol: Option<Symbol>,
    /// The call or construction of which it is the callee.
    pub(crate) call: Option<&'a CallSite>,
    /// The value is this, or what this makes. Else it is only a part, a type argument or a callback's parameter.
    pub(crate) is_direct: bool,
}

/// An expression that is still to be looked at.
#[derive(Clone, Copy)]
struct Lead<'a> {
    file: FileId,
    expression: ExprId,
    call: Option<&'a CallSite>,
    is_called: bool,
    is_direct: bool,
}

/// The whole trail of an expression.
pub(crate) fn of<'a>(analysis: &Analysis<'a>, file: FileId, expression: ExprId) -> Vec<Step<'a>> {
    until(analysis, file, expression, |_| false)
}

/// The trail of an expression, without what lies behind the steps that are `is_last`.
pub(crate) fn until<'a>(
    analysis: &Analysis<'a>,
    file: FileId,
    expression: ExprId,
    is_last: impl Fn(&Step<'a>) -> bool,
) -> Vec<Step<'a>> {
    follow(analysis, vec![Lead::new(file, expression)], is_last)
}

/// The trail of what a class or an extension inherits.
pub(crate) fn of_bases<'a>(analysis: &Analysis<'a>, class: Symbol) -> Vec<Step<'a>> {
    let parts = analysis.resolver.places(class).into_iter().take(MOST_PLACES);
    let bases = parts.flat_map(|Symbol { file, id }| {
        let facts = analysis.view.facts(file);
        facts[facts[id].bases].iter().map(move |&it| Lead::new(file, it))
    });
    follow(analysis, bases.collect(), |_| false)
}

/// The trail of a written value.
pub(crate) fn of_value<'a>(analysis: &Analysis<'a>, Value { file, written }: Value<'_>) -> Vec<Step<'a>> {
    expression_of(analysis.view.facts(file), written).map(|it| of(analysis, file, it)).unwrap_or_default()
}

/// The expression of a value that is a call, or ends in a name.
pub(crate) fn expression_of(facts: &FileFacts, written: &Written) -> Option<ExprId> {
    match written.shape {
        Shape::Call => facts.call_in(written).map(|it| it.expression),
        // Java's `Paid.class` and C#'s `typeof(Paid)` go on after their names.
        Shape::Other => {
            let mut references = facts.references_in(written.span).iter();
            references.rfind(|it| !matches!(facts[it.expression], Expr::Key { .. })).map(|it| it.expression)
        }
        _ => None,
    }
}

/// The token that a call names.
pub(crate) fn callee_token<'f>(facts: &'f FileFacts, call: &CallSite) -> Option<&'f Reference> {
    let end = facts[call.arguments].first().map_or(call.span.end, |it| it.span.start);
    facts.references_in(Span::new(call.span.start, end)).iter().rfind(|it| it.call == Some(call.expression))
}

/// What stands before the dot of a member.
pub(crate) fn receiver_of(facts: &FileFacts, mut callee: ExprId) -> Option<ExprId> {
    loop {
        match facts[callee] {
            Expr::Member { base, .. } => return Some(base),
            Expr::Extensible { member: inner, .. }
            | Expr::Apply { base: inner, .. }
            | Expr::Flow { declared: inner, .. }
            | Expr::IfFound(inner) => callee = inner,
            _ => return None,
        }
    }
}

/// The references that are called under one of some names, each with its call.
pub(crate) fn calls_of(
    facts: &FileFacts,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&Reference, &CallSite)> {
    let named = facts.references.iter().filter(move |it| it.call.is_some() && is_wanted(&facts[it.name]));
    named.filter_map(|it| Some((it, facts.call(it.call?)?)))
}

/// The function that a value is: a lambda, or what a name stands for. That may be bound, as in `f.bind(this)`.
pub(crate) fn function(analysis: &Analysis<'_>, value: Value<'_>) -> Option<Symbol> {
    if let Some(&id) = functions_by_end(analysis, value.file).get(&value.written.span.end)
        && analysis.view.facts(value.file)[id].span.end == value.written.span.end
        && value.written.shape == Shape::Other
    {
        return Some(Symbol { file: value.file, id });
    }
    first_function(analysis, &of_value(analysis, value))
}

/// The function that a trail starts with, or reaches through variables alone.
pub(crate) fn first_function(analysis: &Analysis<'_>, trail: &[Step<'_>]) -> Option<Symbol> {
    let mut steps = trail.iter().filter(|it| it.name != "bind" || it.symbol.is_some());
    let is_variable =
        |it: Symbol| !analysis.view.is_callable(it) && !analysis.view.definition(it).kind.is_class();
    let step = steps.find(|it| !it.symbol.is_some_and(is_variable))?;
    step.symbol.filter(|&it| step.call.is_none() && analysis.view.is_callable(it))
}

#[derive(Default)]
struct Functions(RefCell<FxHashMap<FileId, Rc<FxHashMap<u32, DefId>>>>);

/// The functions of a file, by where they end. A lambda is given as the variable or key that holds it.
fn functions_by_end(analysis: &Analysis<'_>, file: FileId) -> Rc<FxHashMap<u32, DefId>> {
    let find = || {
        let facts = analysis.view.facts(file);
        let mut all = Vec::from_iter(
            facts.definitions().filter(|it| analysis.view.is_callable(Symbol { file, id: it.0 })),
        );
        // Of those that end together the last wins: the outermost, and then the one with a name.
        all.sort_by_key(|(_, it)| (std::cmp::Reverse(it.span.start), !it.flags.contains(Flags::UNSPELLED)));
        Rc::new(all.into_iter().map(|(id, it)| (it.span.end, id)).collect())
    };
    Rc::clone(analysis.memo(Functions::default).0.borrow_mut().entry(file).or_insert_with(find))
}

fn follow<'a>(
    analysis: &Analysis<'a>,
    mut leads: Vec<Lead<'a>>,
    is_last: impl Fn(&Step<'a>) -> bool,
) -> Vec<Step<'a>> {
    let (mut steps, mut seen) = (Vec::new(), FxHashSet::default());
    leads.reverse();
    while let Some(lead) = leads.pop().filter(|_| seen.len() < MOST_EXPRESSIONS) {
        if !seen.insert((lead.file, lead.expression)) {
            continue;
        }
        let facts = analysis.view.facts(lead.file);
        let places = lead.places(analysis);
        let step = lead.step(analysis, places.first().copied());
        steps.extend(step);
        if step.as_ref().is_some_and(&is_last) {
            continue;
        }
        let next = match places.is_empty() {
            true => lead.parts(facts),
            false => places.into_iter().flat_map(|it| lead.values(analysis, it)).collect(),
        };
        leads.extend(next.into_iter().rev());
    }
    steps
}

/// The original of a name that an import chooses: `Queue` in `import { Queue as Jobs }`.
fn imported_as(facts: &FileFacts, name: NameId, scope: ScopeId) -> Option<NameId> {
    let alias = &facts[*facts.scope_chain(scope).find_map(|it| facts.named_in(it, name).first())?];
    let original = facts.last_name(alias.value.filter(|_| alias.kind == Kind::Alias)?)?;
    (&facts[original] != DEFAULT_EXPORT).then_some(original)
}

impl<'a> Lead<'a> {
    fn new(file: FileId, expression: ExprId) -> Self {
        Self { file, expression, call: None, is_called: false, is_direct: true }
    }

    /// The places in the workspace of what it names.
    fn places(self, analysis: &Analysis<'a>) -> Vec<Symbol> {
        let (view, file) = (analysis.view, self.file);
        match view.facts(file)[self.expression] {
            Expr::Definition(id) | Expr::This(id) | Expr::Super(id) => vec![Symbol { file, id }],
            Expr::Name { .. } | Expr::Member { .. } => {
                let symbols = analysis.resolver.proven_symbols(file, self.expression).into_iter();
                let own = symbols.filter(|&it| view.is_ours(it) && view.definition(it).kind != Kind::Module);
                own.take(MOST_PLACES).collect()
            }
            _ => Vec::new(),
        }
    }

    fn step(self, analysis: &Analysis<'a>, symbol: Option<Symbol>) -> Option<Step<'a>> {
        let Self { file, expression, call, is_direct, .. } = self;
        let facts = analysis.view.facts(file);
        let name = match (symbol, facts[expression]) {
            (Some(symbol), _) => analysis.view.name(symbol),
            (None, Expr::Name { name, scope, .. }) => &facts[imported_as(facts, name, scope).unwrap_or(name)],
            (None, Expr::Member { name, .. }) => &facts[name],
            _ => return None,
        };
        Some(Step { file, expression, name, symbol, call, is_direct })
    }

    /// What a variable holds, a called function returns, or a class inherits.
    fn values(self, analysis: &Analysis<'a>, Symbol { file, id }: Symbol) -> Vec<Self> {
        let facts = analysis.view.facts(file);
        let (definition, lead) = (&facts[id], Self { file, call: None, ..self });
        let is_function = definition.kind.is_function();
        if is_function && !self.is_called {
            return Vec::new();
        }
        let bases = facts[definition.bases].iter().copied().filter(|_| self.is_direct);
        let parts = definition.declared.into_iter().chain(definition.value).chain(bases);
        parts
            .map(|expression| Self { expression, is_called: self.is_called && !is_function, ..lead })
            .collect()
    }

    /// The expressions that it is made of.
    fn parts(self, facts: &'a FileFacts) -> Vec<Self> {
        let same = |expression| Self { expression, ..self };
        let plain = |expression| Self { expression, call: None, is_called: false, ..self };
        let remote = |expression| Self { is_direct: false, ..plain(expression) };
        match facts[self.expression] {
            Expr::Member { base, .. } => vec![if self.is_called { plain(base) } else { remote(base) }],
            // The language's own wrappers, as for `await x`, hand on what they are given.
            Expr::Call { callee: inner, arguments } | Expr::Apply { base: inner, arguments }
                if matches!(facts[inner], Expr::Builtin(_)) =>
            {
                facts[arguments].iter().map(|it| plain(it.value)).collect()
            }
            Expr::Call { callee, .. } | Expr::New { class: callee, .. } => {
                vec![Self { call: facts.call(self.expression), is_called: true, ..same(callee) }]
            }
            Expr::Apply { base, arguments } => {
                [same(base)].into_iter().chain(facts[arguments].iter().map(|it| remote(it.value))).collect()
            }
            Expr::Flow { declared: first, current: second }
            | Expr::Assigned { target: first, value: second } => {
                vec![same(first), same(second)]
            }
            Expr::Union(parts) | Expr::Intersection(parts) | Expr::FirstKnown(parts) => {
                facts[parts].iter().copied().map(same).collect()
            }
            Expr::ParameterType { function: inner, .. } | Expr::ArgumentType { call: inner, .. } => {
                vec![remote(inner)]
            }
            Expr::Extensible { member: inner, .. }
            | Expr::Qualifier { name: inner, .. }
            | Expr::Narrow { base: inner, .. }
            | Expr::Part { base: inner, .. }
            | Expr::IfFound(inner)
            | Expr::Instance(inner)
            | Expr::TypeOf(inner)
            | Expr::ClassOf(inner) => vec![same(inner)],
            _ => Vec::new(),
        }
    }
}

/// The expression of the argument that a call spells at a position.
pub(crate) fn argument(facts: &FileFacts, call: &CallSite, position: usize) -> Option<ExprId> {
    match facts[call.expression] {
        Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
            Some(facts[arguments].get(position)?.value)
        }
        _ => None,
    }
}
