//! The project's methods that a call of a library's method may arrive at, where types are static.

use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces};

use crate::Symbol;
use crate::context::Types;
use crate::hierarchy::Hierarchy;
use crate::meaning::Hit;
use crate::references::candidates::{Doubt, Reach};
use crate::types::{Foreign, Type};

/// The declared type of a receiver.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Receiver<'p> {
    /// A class that lacks the method, as far as is known.
    Class(Symbol),
    /// A library's type, by its name.
    Foreign(&'p str),
}

/// A method whose class has bases that are a library's.
pub(crate) struct Heir<'p> {
    method: Symbol,
    /// The names of those. None if it may be reached through any.
    bases: Option<Rc<[&'p str]>>,
}

impl<'p> Types<'_, 'p> {
    /// A library without facts does not say what its methods are, so no override of one is known as such.
    pub(super) fn unseen_overrides(&self, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        let Doubt { token: name, namespaces, .. } = doubt;
        let Expr::Member { base, .. } = self.expression(doubt.site) else { return None };
        let base = doubt.site.with(base);
        if matches!(self.expression(base), Expr::Super(_)) {
            return None;
        }
        let receiver = match (doubt.hit, self.expand(&self.evaluator().value(base))) {
            (&Hit::Missing { class, .. }, _) => Receiver::Class(class),
            (_, Type::Foreign(Foreign { name, is_path: false, .. })) => Receiver::Foreign(name),
            _ => return None,
        };
        let find = || match receiver {
            Receiver::Class(declared) => {
                let methods = self.dispatched(name, namespaces).into_iter();
                let may_be_receiver =
                    |&(_, class): &_| self.ask(|| self.inherits(class, declared)).unwrap_or(true);
                methods.filter(may_be_receiver).map(|(method, _)| method).collect()
            }
            Receiver::Foreign(declared) => {
                let heirs = self.heirs(name, namespaces);
                heirs
                    .iter()
                    .filter(|it| it.bases.as_ref().is_none_or(|it| it.contains(&declared)))
                    .map(|it| it.method)
                    .collect()
            }
        };
        Some(self.memoise(&self.language.unseen_overrides, (name, namespaces, receiver), Arc::default, find))
    }

    /// The methods of a name that a subtype's instance may run, each with its class.
    fn dispatched(&self, name: &'p str, namespaces: Namespaces) -> Vec<(Symbol, Symbol)> {
        let is_dispatched = |&it: &Symbol| {
            self.definition(it).kind == Kind::Method && !self.has_flag(it, Flags::STATIC | Flags::PRIVATE)
        };
        let named = self.candidates(name, namespaces, Reach::Member);
        named.iter().copied().filter(is_dispatched).filter_map(|it| Some((it, self.class_of(it)?))).collect()
    }

    fn heirs(&self, name: &'p str, namespaces: Namespaces) -> Rc<[Heir<'p>]> {
        let bases = |method, class| {
            let names = self.foreign_names(class);
            (names.is_empty() || !self.overrides_unseen(method)).then_some(names)
        };
        let heir = |(method, class)| Heir { method, bases: self.ask(|| bases(method, class)).flatten() };
        self.memoise(&self.language.heirs, (name, namespaces), Rc::default, || {
            let all = self.dispatched(name, namespaces).into_iter().map(heir);
            all.filter(|it| it.bases.as_ref().is_none_or(|it| !it.is_empty())).collect()
        })
    }

    /// The names of the libraries' types that a class inherits from.
    fn foreign_names(&self, class: Symbol) -> Rc<[&'p str]> {
        let name = |base| if let Type::Foreign(Foreign { name, .. }) = base { Some(name) } else { None };
        self.memoise(&self.state.memos.foreign_names, class, Rc::default, || {
            self.foreign_bases(class).filter_map(name).collect()
        })
    }

    /// Whether a method says that it overrides one, which no base with facts has.
    fn overrides_unseen(&self, method: Symbol) -> bool {
        self.has_flag(method, Flags::OVERRIDE)
            && Hierarchy { cx: &self.evaluator() }.overridden_in_bases(method).is_empty()
    }
}
