//! The model of each chain of calls, and the fields that its strings name.

use crowfly_facts::{Builder, CallSite, Expr, ExprId, FileFacts, NameId, Namespaces, Role, Shape, Written};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{COLUMNS, generated_name};
use crate::chains::Step;
use crate::spelled::{Quoted, called, lists, quoted};

/// The methods whose first argument is of the model, unless `Model` names one.
const FINISHERS: &str = "Create Delete Find First FirstOrCreate FirstOrInit Last Save Take Updates";
/// Those of them that go on with a condition.
const WITH_CONDITION: &str = "Delete Find First Last Take";
/// The methods whose first argument names columns, and those of which all arguments do.
const FIRST: &str = "Group Having Not Or Order Pluck Update UpdateColumn UpdateColumns Updates Where";
const ALL: &str = "Distinct Omit Select";
const ASSOCIATIONS: &str = "Association InnerJoins Joins Preload";
const KEYWORDS: &str =
    "and as asc between case desc distinct else end false in is like not null or then true when";
/// No real chain is longer, and variables may form a cycle.
const MAX_STEPS: usize = 64;

/// A field of a model, and then any of what that leads to: `Lines.Product`.
pub(super) struct Path {
    text: String,
    offset: u32,
    role: Role,
    model: Model,
}

#[derive(Clone, Copy)]
enum Model {
    /// A model, a pointer to one or a slice of them.
    Value(ExprId),
    Type(ExprId),
}

pub(super) fn may_be_one(facts: &FileFacts, call: &CallSite) -> bool {
    called(facts, call).is_some_and(|name| matches!(name, "Model" | "G") || lists(FINISHERS, name))
}

pub(super) fn read(facts: &FileFacts) -> Vec<Path> {
    let next: FxHashMap<ExprId, Step<'_>> = Step::all(facts).map(|it| (it.receiver, it)).collect();
    let (reassigned, mut found) = (reassigned(facts), Vec::new());
    for step in Step::all(facts) {
        let strings = Vec::from_iter(strings(facts, step).filter_map(|it| quoted(facts, it)));
        if strings.is_empty() {
            continue;
        }
        let later = std::iter::successors(Some(step), |it| next.get(&it.site.expression).copied());
        let last = later.take(MAX_STEPS).last().unwrap_or(step);
        let Some(model) = model_of(facts, last, &reassigned) else { continue };
        let role = if step.method.starts_with("Update") { Role::Write } else { Role::Read };
        for Quoted { text, offset: start } in strings {
            let words = if lists(ASSOCIATIONS, step.method) { vec![(text, 0)] } else { columns(text) };
            found.extend(words.into_iter().map(|(it, at)| Path {
                text: it.to_owned(),
                offset: start + at,
                role,
                model,
            }));
        }
    }
    found
}

/// The arguments of a call, or the keys of a map among them, that may name fields.
fn strings<'f>(facts: &'f FileFacts, step: Step<'f>) -> impl Iterator<Item = &'f Written> {
    let arguments = step.arguments(facts);
    let naming = match step.method {
        method
            if lists(ALL, method)
                && !arguments.iter().any(|it| facts.string(it).is_some_and(|it| it.contains('?'))) =>
        {
            Some(arguments)
        }
        method if lists(ALL, method) || lists(FIRST, method) || lists(ASSOCIATIONS, method) => {
            arguments.get(..1)
        }
        method if lists(WITH_CONDITION, method) => arguments.get(1..2),
        _ => None,
    };
    naming.into_iter().flatten().flat_map(move |it| match it.shape {
        Shape::List(items) => Vec::from_iter(&facts[items]),
        // The key of a struct is a word, and has a reference already.
        Shape::Object(entries) => {
            let keys = facts[entries].iter().filter_map(|it| Some(&facts[it.key?]));
            keys.filter(|it| facts.references_in(it.span).is_empty()).collect()
        }
        _ => vec![it],
    })
}

/// The variables that are given anything but a longer chain of their own, as `query = query.Where(…)` is.
fn reassigned(facts: &FileFacts) -> FxHashSet<NameId> {
    let pairs =
        facts.references.windows(2).filter(|it| it[0].role == Role::Write && it[0].name != it[1].name);
    pairs.filter(|it| matches!(facts[it[0].expression], Expr::Name { .. })).map(|it| it[0].name).collect()
}

/// `last` ends a chain. One that starts at a variable goes on from the chain that made that.
fn model_of(facts: &FileFacts, last: Step<'_>, reassigned: &FxHashSet<NameId>) -> Option<Model> {
    let mut is_whole = true;
    let earlier = |step: &Step<'_>| {
        let Expr::Name { name, scope, .. } = facts[step.receiver] else {
            return Step::at(facts, step.receiver);
        };
        let variable = *facts.scope_chain(scope).find_map(|it| facts.named_in(it, name).first())?;
        let made = Step::at(facts, facts[variable].value?)?;
        is_whole &= !reassigned.contains(&name) && facts.named_in(facts[variable].scope, name).len() == 1;
        Some(made).filter(|_| is_whole)
    };
    let chain = Vec::from_iter(std::iter::successors(Some(last), earlier).take(MAX_STEPS));
    // These say which table is meant in words of their own.
    if chain.iter().any(|it| {
        matches!(it.method, "Table" | "Raw" | "Association") && it.site.expression != last.site.expression
    }) {
        return None;
    }
    let named = chain.iter().find_map(|it| match it.method {
        "Model" => it.first_value(facts).map(Model::Value),
        "G" => it.type_argument.map(Model::Type),
        _ => None,
    });
    let found = || chain.iter().find(|it| lists(FINISHERS, it.method))?.first_value(facts).map(Model::Value);
    named.or_else(|| found().filter(|_| is_whole))
}

/// The words of a piece of SQL that may be columns of its one table, each with its offset.
fn columns(sql: &str) -> Vec<(&str, u32)> {
    let words = sql.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    let words = Vec::from_iter(words.map(|it| (it, it.as_ptr().addr() - sql.as_ptr().addr())));
    if words.iter().any(|(it, _)| it.eq_ignore_ascii_case("select")) {
        return Vec::new();
    }
    let is_column = |&(word, at): &(&str, usize)| {
        let (before, after) =
            (sql[..at].trim_end_matches(['`', '"']), sql[at + word.len()..].trim_start_matches(['`', '"']));
        before.matches('\'').count() % 2 == 0
            && !before.ends_with(['.', '@', ':'])
            && !before.trim_end().to_ascii_lowercase().ends_with(" as")
            && !after.starts_with(['.', '('])
            && (before.len() < at || !lists(KEYWORDS, &word.to_ascii_lowercase()))
    };
    words.into_iter().filter(is_column).map(|(word, at)| (word, at as u32)).collect()
}

impl Path {
    pub(super) fn refer(self, out: &mut Builder) {
        let mut holder = match self.model {
            Model::Value(value) => value,
            Model::Type(written) => out.add(Expr::Instance(written)),
        };
        let mut offset = self.offset;
        for word in self.text.split('.').take_while(|it| !it.is_empty() && !it.contains(' ')) {
            let element = out.member(holder, "__element", Namespaces::all());
            let model = out.first_known([element, holder]);
            holder = out.member(model, &generated_name(word), COLUMNS);
            out.refer_if_found(word, offset, self.role, holder);
            offset += word.len() as u32 + 1;
        }
    }
}
