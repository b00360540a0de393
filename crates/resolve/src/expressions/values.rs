//! Reading expressions as values.

use super::narrowing::Narrowing;
use crowfly_facts::{Expr, ExprId, List};

use crate::Symbol;
use crate::context::Evaluator;
use crate::explanation::Traced;
use crate::types::{Site, Type};

impl<'p> Evaluator<'_, 'p> {
    /// The type of the value at `site`.
    pub fn value(&self, site: Site) -> Type<'p> {
        match site.id {
            ExprId::UNKNOWN => Type::Unknown,
            ExprId::NULL => Type::Null,
            _ => self.memoise(
                &self.state.memos.values,
                site,
                || Type::Never,
                || {
                    let cx = self.in_language_of(site.file);
                    cx.semantics().value(&cx, site)
                },
            ),
        }
    }

    /// The default of [`TypeRules::value`](crate::semantics::TypeRules::value).
    pub fn plain_value(&self, site: Site) -> Type<'p> {
        let facts = self.facts(site.file);
        let value = |id| self.value(site.with(id));
        let values = |list: List<ExprId>| facts[list].iter().map(|&id| value(id));
        match facts[site.id] {
            Expr::Unknown | Expr::SuperAfter { .. } => Type::Unknown,
            Expr::Null => Type::Null,
            Expr::Name { .. }
            | Expr::Member { .. }
            | Expr::Key { .. }
            | Expr::Keyword { .. }
            | Expr::Link { .. }
            | Expr::Column { .. }
            | Expr::Builtin(_)
            | Expr::Definition(_) => self.value_of(&self.meaning(site)),
            Expr::Constructor(class) => Type::class(self.annotation(site.with(class))),
            Expr::Module(specifier) => self.value_of(&self.import(site.file, specifier)),
            Expr::This(id) => Type::Parameter(Symbol { file: site.file, id }),
            Expr::Super(id) => {
                self.bases(Symbol { file: site.file, id }).next().map_or(Type::Unknown, Type::class)
            }
            Expr::Literal { class, text } => self.literal(&facts[class], &facts[text]),
            Expr::Call { .. } | Expr::New { .. } => {
                let result = self.call_result(site);
                self.trace(site, || Traced::Call(self.callees(site)));
                result
            }
            Expr::Apply { base, .. } => self.applied_value(site, &value(base)),
            Expr::Instance(annotation) => self.annotation(site.with(annotation)),
            Expr::TypeOf(inner)
            | Expr::IfFound(inner)
            | Expr::BlockThis { outer: inner, .. }
            | Expr::Entry { otherwise: inner, .. }
            | Expr::Extensible { member: inner, .. }
            | Expr::Qualifier { name: inner, .. } => value(inner),
            Expr::ClassOf(annotation) => Type::class(self.annotation(site.with(annotation))),
            Expr::Union(parts) => Type::union(values(parts)),
            Expr::Intersection(parts) => Type::intersection(values(parts)),
            Expr::Tuple(parts) => Type::tuple(values(parts)),
            Expr::Part { base, index, otherwise } => self.part(&value(base), index, site.with(otherwise)),
            Expr::FirstKnown(parts) => {
                values(parts).find(|it| !self.expand(it).is_vague()).unwrap_or(Type::Unknown)
            }
            Expr::Flow { current, .. } => value(current),
            Expr::Assigned { target, value } => {
                Narrowing { cx: self }.assigned(site.with(target), site.with(value))
            }
            Expr::Narrow { base, test, holds } => {
                Narrowing { cx: self }.narrow(&value(base), site.file, test, holds)
            }
            Expr::ArgumentType { call, index } => self.argument_type(site.with(call), index.into()),
            Expr::ParameterType { function, index } => self.parameter_type_of(&value(function), index.into()),
            Expr::ReturnType(function) => self.result_without_arguments(&value(function)),
            // Only a language that has type operators can say what they give.
            Expr::Indexed { .. }
            | Expr::KeyOf(_)
            | Expr::Conditional(_)
            | Expr::Mapped { .. }
            | Expr::Spread(_)
            | Expr::Template(_) => Type::Unknown,
        }
    }

    /// For each arm of a type its class, and then the classes of its type arguments.
    pub(crate) fn classes_in(&self, subject: &Type<'p>) -> Vec<Vec<Symbol>> {
        let class =
            |it: &Type<'p>| if let Type::Instance(class, _) = self.expand(it) { Some(class) } else { None };
        let arm = |it: &Type<'p>| match self.expand(if let Type::Class(inner) = it { inner } else { it }) {
            Type::Instance(own, bindings) => {
                Some([own].into_iter().chain(bindings.iter().filter_map(|it| class(&it.1))).collect())
            }
            _ => None,
        };
        match self.expand(subject) {
            Type::Union(arms) => arms.iter().filter_map(arm).collect(),
            only => Vec::from_iter(arm(&only)),
        }
    }

    fn part(&self, whole: &Type<'p>, index: i16, otherwise: Site) -> Type<'p> {
        let part = |arm: &Type<'p>| match arm {
            Type::Tuple(parts) => {
                let position = if index < 0 {
                    parts.len().checked_add_signed(index.into())
                } else {
                    Some(index as usize)
                };
                position
                    .and_then(|position| parts.get(position))
                    .cloned()
                    .unwrap_or_else(|| self.value(otherwise))
            }
            Type::Never => Type::Never,
            Type::Foreign(foreign) => self.foreign_result(foreign.carries),
            _ => match self.tuple_base(arm) {
                Some(tuple) => self.part(&tuple, index, otherwise),
                None => self.value(otherwise),
            },
        };
        Type::union(self.expand(whole).arms().iter().map(part))
    }

    /// The tuple that a type is declared as, as a named tuple is.
    fn tuple_base(&self, subject: &Type<'p>) -> Option<Type<'p>> {
        let Type::Instance(class, bindings) = self.apparent(subject) else { return None };
        let mro = self.mro(class);
        mro.ancestors.iter().find_map(|ancestor| {
            let tuple = self.bases(ancestor.holder).find(|base| matches!(base, Type::Tuple(_)))?;
            Some(self.substitute(&tuple, &self.rebind(ancestor, &self.complete(class, &bindings))))
        })
    }
}
