//! Calls that a loop makes once for each row of a written list.
//!
//! ```text
//! const all = [{ path: "/users", router: users }];
//! all.forEach((it) => app.use(it.path, it.router));        app.use("/users", users)
//! ```

use crowfly_facts::{Expr, ExprId, Shape};
use crowfly_resolve::Symbol;

use super::arguments;
use super::code::{self, Call};
use crate::Analysis;
use crate::constants::{self, Value};

/// The most expressions between a loop's variable and its list.
const MOST_STEPS: usize = 16;

/// What a loop's variable holds in one round.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    variable: Symbol,
    value: Value<'a>,
}

/// The call once for each round of the loop whose variable it is given, or else the call itself.
pub(super) fn rounds<'a>(analysis: &Analysis<'a>, call: Call<'a>) -> Vec<Call<'a>> {
    let mut given = call.facts[call.spelled.arguments].iter();
    let rows = given.find_map(|written| {
        let variable = variable_in(analysis, Value { file: call.file, written })?;
        let values = arguments::items(analysis, list_of(analysis, variable)?).into_iter();
        Some(values.map(|value| Call { row: Some(Row { variable, value }), ..call }).collect())
    });
    rows.unwrap_or_else(|| vec![call])
}

impl<'a> Row<'a> {
    /// The row for the variable, its entry for `variable.key`, and any other value as it is.
    pub(super) fn fill(self, analysis: &Analysis<'a>, value: Value<'a>) -> Value<'a> {
        if variable_in(analysis, value) != Some(self.variable) {
            return value;
        }
        match arguments::source(analysis, value).split_once('.') {
            Some((_, key)) => arguments::entry(analysis, self.value, key).unwrap_or(value),
            None => self.value,
        }
    }
}

/// The variable without a written value that a name such as `it` or `it.path` starts with.
fn variable_in<'a>(analysis: &Analysis<'a>, Value { file, written }: Value<'a>) -> Option<Symbol> {
    constants::name(analysis, file, written)?;
    let facts = analysis.view.facts(file);
    let variable = code::symbol(analysis, file, facts.references_in(written.span).first()?.expression)?;
    let is_loose = variable.file == file && facts.initialiser(variable.id).is_none();
    (is_loose && !analysis.view.is_callable(variable)).then_some(variable)
}

/// The written list that a variable gets its values from.
fn list_of<'a>(analysis: &Analysis<'a>, Symbol { file, id }: Symbol) -> Option<Value<'a>> {
    let facts = analysis.view.facts(file);
    let source = |&expression: &ExprId| match facts[expression] {
        Expr::Call { callee, arguments } if matches!(facts[callee], Expr::Builtin(_)) => {
            Some(facts[arguments].first()?.value)
        }
        Expr::FirstKnown(parts) => facts[parts].first().copied(),
        Expr::Call { callee, .. } => code::receiver_of(facts, callee),
        Expr::ParameterType { function: inner, .. }
        | Expr::ArgumentType { call: inner, .. }
        | Expr::Part { base: inner, .. }
        | Expr::Flow { declared: inner, .. } => Some(inner),
        _ => None,
    };
    let list = std::iter::successors(facts[id].value, source).take(MOST_STEPS).last()?;
    let Symbol { file, id } = code::symbol(analysis, file, list)?;
    let written = analysis.view.facts(file).initialiser(id)?;
    matches!(written.shape, Shape::List(items) if !items.is_empty()).then_some(Value { file, written })
}
