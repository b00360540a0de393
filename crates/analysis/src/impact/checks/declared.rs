//! Types as declarations write them. The resolver looks through pointers, references and null, and a
//! change of those must be seen too.

use crowfly_facts::{Expr, ExprId, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::fitting::Operand;

use super::contract::{Contract, header};
use super::edits::squeezed;
use super::tokens::{Token, tokens};
use crate::{Analysis, View, family};

/// The marks that let a type take more values.
const WIDENING_MARKS: [&str; 6] = ["?", "null", "undefined", "None", "Optional", "const"];
/// With those, the parts of a type that the resolver looks through.
const OTHER_MARKS: [&str; 7] = ["*", "&", "[", "<-", "mut", "ref", "out"];
/// How deep a type is spelled out.
const MAX_DEPTH: usize = 12;

/// A type as one declaration writes it.
#[derive(Clone, Debug)]
pub(super) struct Declared {
    /// The variable, field or parameter, or the function whose result it is.
    pub(super) symbol: Symbol,
    /// Those of a union, else just the type. None if no type is written.
    pub(super) arms: Vec<String>,
    pub(super) marks: Vec<String>,
    /// How many values it is: none for no result, several for a tuple.
    pub(super) values: usize,
}

impl PartialEq for Declared {
    fn eq(&self, other: &Self) -> bool {
        self.arms == other.arms && self.marks == other.marks
    }
}

impl Declared {
    /// The type of a variable, field or parameter, or the result of a function.
    pub(super) fn of(analysis: &Analysis<'_>, symbol: Symbol) -> Self {
        let is_parameter = analysis.view.definition(symbol).kind == Kind::Parameter;
        let function = is_parameter.then(|| family::function_of(analysis, symbol)).flatten();
        let listed =
            function.and_then(|it| Contract::of_place(analysis.view, it).parameters).unwrap_or_default();
        match listed.into_iter().find(|it| it.declared.symbol == symbol) {
            Some(parameter) => parameter.declared,
            None if analysis.view.definition(symbol).kind.is_function() => {
                Contract::of_place(analysis.view, symbol).result
            }
            None => Self::of_data(analysis.view, symbol),
        }
    }

    pub(super) fn of_data(view: &View<'_>, symbol: Symbol) -> Self {
        let (all, offset) = (tokens(view, symbol.file, header(view, symbol)), view.definition(symbol).offset);
        let depth = all.iter().find(|it| it.offset == offset).map_or(0, |it| it.depth);
        let mut statements = all.split(|it| it.text == ";" || it.depth < depth);
        let own = statements.find(|it| it.iter().any(|it| it.offset == offset)).unwrap_or_default();
        Self::new(view, symbol, own.iter().take_while(|it| !matches!(it.text, "=" | "`" | "=>")))
    }

    pub(super) fn new<'t>(
        view: &View<'_>,
        symbol: Symbol,
        text: impl Iterator<Item = &'t Token<'t>>,
    ) -> Self {
        let (facts, definition) = (view.facts(symbol.file), view.definition(symbol));
        let Some(declared) = definition.declared.filter(|_| !definition.kind.is_class()) else {
            return Self { symbol, arms: Vec::new(), marks: Vec::new(), values: 1 };
        };
        let (parts, values) = match facts[declared] {
            Expr::Union(parts) => {
                (facts[parts].iter().copied().filter(|&it| it != ExprId::NULL).collect(), 1)
            }
            Expr::Tuple(parts) => (vec![declared], facts[parts].len()),
            expression => (vec![declared], usize::from(expression != Expr::Null)),
        };
        let is_mark = |it: &&str| WIDENING_MARKS.contains(it) || OTHER_MARKS.contains(it);
        let mut marks: Vec<String> = text.map(|it| it.text).filter(is_mark).map(str::to_owned).collect();
        let mut arms: Vec<String> = parts.iter().map(|&it| spelled(view, symbol, it, MAX_DEPTH)).collect();
        marks.sort();
        arms.sort();
        Self { symbol, arms, marks, values }
    }

    pub(super) fn operand(&self) -> Operand {
        Operand::Declared(self.symbol)
    }

    /// Whether the way that both are written shows that it takes every value of `other`.
    pub(super) fn includes(&self, other: &Self) -> bool {
        !other.arms.is_empty()
            && other.arms.iter().all(|it| self.arms.contains(it))
            && self.has_marks_of(&other.marks)
    }

    /// Whether it has these marks, and besides them only such as let it take more.
    pub(super) fn has_marks_of(&self, marks: &[String]) -> bool {
        let firm = |marks: &[String]| {
            Vec::from_iter(marks.iter().filter(|it| !WIDENING_MARKS.contains(&it.as_str())).cloned())
        };
        firm(&self.marks) == firm(marks) && marks.iter().all(|it| self.marks.contains(it))
    }

    /// Whether one is a pointer to what the other is.
    pub(super) fn differs_by_pointer(&self, other: &Self) -> bool {
        let rest = |it: &Self| Vec::from_iter(it.marks.iter().filter(|it| *it != "*").cloned());
        self.arms == other.arms && self.marks != other.marks && rest(self) == rest(other)
    }
}

/// A type by the last names that it is written with, so that a qualifier makes no difference.
fn spelled(view: &View<'_>, owner: Symbol, id: ExprId, depth: usize) -> String {
    let facts = view.facts(owner.file);
    let Some(depth) = depth.checked_sub(1) else { return String::new() };
    let all = |ids: &[ExprId], sign: &str| {
        let parts: Vec<String> = ids.iter().map(|&it| spelled(view, owner, it, depth)).collect();
        format!("({})", parts.join(sign))
    };
    match facts[id] {
        Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) => facts[name].to_owned(),
        Expr::Literal { class, text } => format!("{}'{}'", &facts[class], &facts[text]),
        Expr::Apply { base, arguments } => {
            all(&Vec::from_iter([base].into_iter().chain(facts[arguments].iter().map(|it| it.value))), " ")
        }
        Expr::Union(parts) => all(&facts[parts], "|"),
        Expr::Intersection(parts) => all(&facts[parts], "&"),
        Expr::Tuple(parts) | Expr::FirstKnown(parts) | Expr::Conditional(parts) | Expr::Template(parts) => {
            all(&facts[parts], ",")
        }
        Expr::Indexed { object, key } => all(&[object, key], "["),
        Expr::Mapped { keys, value, .. } => all(&[keys, value], ":"),
        Expr::Instance(inner) | Expr::Qualifier { name: inner, .. } => spelled(view, owner, inner, depth),
        Expr::TypeOf(inner) | Expr::ClassOf(inner) | Expr::KeyOf(inner) | Expr::Spread(inner) => {
            all(&[inner], "")
        }
        Expr::Definition(id) => squeezed(view.source(owner.file).slice(facts[id].span.range())),
        Expr::This(_) => "Self".to_owned(),
        Expr::Null => "()".to_owned(),
        _ => "?".to_owned(),
    }
}

/// How a type expression in the file of `owner` is written.
pub(super) fn spelling(view: &View<'_>, owner: Symbol, id: ExprId) -> String {
    spelled(view, owner, id, MAX_DEPTH)
}
