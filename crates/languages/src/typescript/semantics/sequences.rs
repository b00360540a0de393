//! The types that are made of parts in a row: "Variadic Tuple Types" and "Template Literal Types".

use crowfly_facts::{Expr, ExprId};
use crowfly_resolve::semantics::{Bindings, Site, Type};

use super::operators::Operators;

/// A tuple with one stretch of any length: `[A, ...Rest, Z]`.
pub(super) struct Variadic<'p> {
    pub(super) before: Vec<Type<'p>>,
    pub(super) rest: Type<'p>,
    pub(super) after: Vec<Type<'p>>,
}

impl<'p> Variadic<'p> {
    /// Each of its types with what that takes of a tuple; none if the tuple is too short.
    pub(super) fn pairs(&self, parts: &[Type<'p>]) -> Option<Vec<(Type<'p>, Type<'p>)>> {
        let (before, others) = parts.split_at_checked(self.before.len())?;
        let (rest, after) = others.split_at(others.len().checked_sub(self.after.len())?);
        let ours = self.before.iter().chain([&self.rest]).chain(&self.after).cloned();
        let theirs = before.iter().cloned().chain([Type::tuple(rest.to_vec())]).chain(after.to_vec());
        Some(ours.zip(theirs).collect())
    }
}

impl<'p> Operators<'_, 'p> {
    /// A tuple with spreads: a tuple if they all are, else an array.
    pub(super) fn spread_tuple(&self, site: Site, parts: &[ExprId], bindings: &Bindings<'p>) -> Type<'p> {
        let (mut all, mut is_fixed) = (Vec::new(), true);
        for part in parts.iter().map(|&id| site.with(id)) {
            let Expr::Spread(inner) = self.expression(part) else {
                all.push(self.operand(part, bindings));
                continue;
            };
            match self.expand(&self.operand(site.with(inner), bindings)) {
                Type::Tuple(more) => all.extend(more.iter().cloned()),
                other => {
                    is_fixed = false;
                    all.push(self.element(&other));
                }
            }
        }
        if is_fixed { Type::tuple(all) } else { self.array_of(Type::union(all)) }
    }

    /// The parts of a tuple type that is written with one spread.
    pub(super) fn variadic(&self, subject: &Type<'p>) -> Option<Variadic<'p>> {
        let Type::Deferred(site, bindings) = subject else { return None };
        let Expr::Tuple(parts) = self.expression(*site) else { return None };
        let (mut before, mut rest, mut after) = (Vec::new(), None, Vec::new());
        for part in self.facts(site.file)[parts].iter().map(|&id| site.with(id)) {
            match (self.expression(part), &rest) {
                (Expr::Spread(inner), None) => rest = Some(self.operand(site.with(inner), bindings)),
                (Expr::Spread(_), Some(_)) => return None,
                (_, None) => before.push(self.operand(part, bindings)),
                (_, Some(_)) => after.push(self.operand(part, bindings)),
            }
        }
        Some(Variadic { before, rest: rest?, after })
    }

    /// The type at a position of a list of `length` values, if that is known.
    pub(super) fn element_at(&self, list: &Type<'p>, position: usize, length: Option<usize>) -> Type<'p> {
        let list = self.unfold(list, |it| self.variadic(it).is_some());
        if let Some(Variadic { before, after, .. }) = self.variadic(&list) {
            let from_end = length.and_then(|length| (position + after.len()).checked_sub(length));
            if let Some(part) = before.get(position).or_else(|| after.get(from_end?)) {
                return part.clone();
            }
        }
        let of_arm = |arm: &Type<'p>| match arm {
            Type::Tuple(parts) => parts.get(position).cloned().unwrap_or(Type::Never),
            _ => self.element(arm),
        };
        Type::union(self.expand(&list).arms().iter().map(of_arm))
    }

    pub(super) fn element(&self, list: &Type<'p>) -> Type<'p> {
        self.indexed(list, &self.literal("Number", ""))
    }

    pub(super) fn array_of(&self, element: Type<'p>) -> Type<'p> {
        let Some(class) = self.builtin_class(self.dialect.tuple_class) else { return Type::Unknown };
        Type::Instance(class, self.type_parameters(class).iter().map(|&it| (it, element.clone())).collect())
    }

    /// The texts and holes of a template literal type.
    pub(super) fn template(&self, subject: &Type<'p>) -> Option<Vec<Type<'p>>> {
        let Type::Deferred(site, bindings) = subject else { return None };
        let Expr::Template(parts) = self.expression(*site) else { return None };
        let parts = self.facts(site.file)[parts].iter();
        Some(parts.map(|&id| self.expand(&self.operand(site.with(id), bindings))).collect())
    }
}

/// What each part of a template takes of `text`. A hole ends where the text after it first occurs.
pub(super) fn split_by_template<'p>(parts: &[Type<'p>], mut text: &'p str) -> Option<Vec<&'p str>> {
    let mut taken = Vec::with_capacity(parts.len());
    for (position, part) in parts.iter().enumerate() {
        let length = match (part, &parts[position + 1..]) {
            (Type::Literal(_, own), _) => text.starts_with(own).then_some(own.len())?,
            (_, []) => text.len(),
            (_, [Type::Literal(_, last)]) => text.strip_suffix(last)?.len(),
            (_, [Type::Literal(_, next), ..]) => text.find(next)?,
            _ => text.chars().next()?.len_utf8(),
        };
        let (own, rest) = text.split_at(length);
        taken.push(own);
        text = rest;
    }
    text.is_empty().then_some(taken)
}
