//! "The Python 2.3 Method Resolution Order": C3, in which a library's class has its place too.

use std::rc::Rc;

use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Memo, Type, Types};

/// One entry of a method resolution order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Base<'p> {
    Class(Symbol),
    /// A library's class of which only this name is known. It stands for its own bases too.
    Library(&'p str),
    /// A base of this class that could not be worked out, or that varies.
    Unknown(Symbol),
}

#[derive(Default)]
pub(super) struct Orders<'p>(Memo<Symbol, Rc<[Base<'p>]>>);

impl<'p> Orders<'p> {
    /// The class and its ancestors in the order of search, without `object`.
    pub(super) fn of(&self, cx: &Types<'_, 'p>, class: Symbol) -> Rc<[Base<'p>]> {
        cx.memoise(
            &self.0,
            class,
            || Rc::new([Base::Class(class)]),
            || {
                let mut orders: Vec<Vec<Base>> =
                    cx.bases(class).map(|base| self.of_base(cx, class, &cx.expand(&base))).collect();
                orders.push(orders.iter().filter_map(|it| it.first().copied()).collect());
                std::iter::once(Base::Class(class)).chain(merge(&orders)).collect()
            },
        )
    }

    fn of_base(&self, cx: &Types<'_, 'p>, class: Symbol, base: &Type<'p>) -> Vec<Base<'p>> {
        match base {
            Type::Instance(base, _) if Some(*base) == cx.builtin_class(cx.dialect.root_class) => Vec::new(),
            Type::Instance(base, _) => self.of(cx, *base).to_vec(),
            Type::Foreign(foreign) => vec![Base::Library(foreign.name)],
            Type::Tuple(_) => Vec::new(),
            Type::Unknown if cx.is_installed(class) => vec![Base::Library(cx.name(class))],
            Type::Union(arms) => {
                let arms = arms.iter().flat_map(|arm| self.of_base(cx, class, arm));
                std::iter::once(Base::Unknown(class)).chain(arms).collect()
            }
            _ => vec![Base::Unknown(class)],
        }
    }
}

/// Takes the first head that is in no tail, again and again. Where there is none, which Python refuses
/// but a library's hidden bases can make it seem, the first head will do.
fn merge<'p>(orders: &[Vec<Base<'p>>]) -> Vec<Base<'p>> {
    let mut pending: Vec<&[Base]> = orders.iter().map(Vec::as_slice).collect();
    let mut merged = Vec::new();
    loop {
        pending.retain(|order| !order.is_empty());
        let mut heads = pending.iter().map(|order| order[0]);
        let Some(first) = heads.clone().next() else { return merged };
        let next = heads.find(|head| pending.iter().all(|order| !order[1..].contains(head))).unwrap_or(first);
        if !merged.contains(&next) {
            merged.push(next);
        }
        for order in &mut pending {
            *order = order.strip_prefix(&[next]).unwrap_or(order);
        }
    }
}
