//! What arrays and iterators hold, and the contexts of templates, which are arrays of variables.

use crowfly_facts::{Expr, KeyKind, Namespaces};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Bindings, Invocation, Site, Type};

use super::Php;
use crate::php::arrays::Operation;

/// The positions of the prelude's type parameters.
const KEY: usize = 0;
const VALUE: usize = 1;

impl<'p> Php<'_, 'p> {
    /// The value of a call that stands for an [`Operation`]. None for any other call.
    pub(super) fn operation(&self, call: Site) -> Option<Type<'p>> {
        let facts = self.facts(call.file);
        let Expr::Call { callee, arguments } = facts[call.id] else { return None };
        let Expr::Builtin(name) = facts[callee] else { return None };
        let site = |position: usize| Some(call.with(facts[arguments].get(position)?.value));
        let value = |position| site(position).map_or(Type::Unknown, |it| self.value(it));
        Some(match Operation::named(&facts[name])? {
            Operation::Item => match value(1) {
                Type::Literal(_, key) => self.entry(site(0)?, key).unwrap_or(Type::Unknown),
                _ => self.item(&value(0), None).unwrap_or(Type::Unknown),
            },
            Operation::Values => self.iterated(&value(0), VALUE),
            Operation::Keys => self.iterated(&value(0), KEY),
            Operation::ArrayOf => self.array_of(&value(0)),
            Operation::With => self.with(value(0), value(1)),
        })
    }

    fn array_of(&self, element: &Type<'p>) -> Type<'p> {
        let Some(array) = self.builtin_class(Some("array")) else { return Type::Unknown };
        let widened = |it: &Type<'p>| if let Type::Literal(..) = it { self.apparent(it) } else { it.clone() };
        let element = Type::union(element.arms().iter().map(widened));
        Type::Instance(array, Bindings::from_iter([(self.type_parameters(array)[VALUE], element)]))
    }

    fn with(&self, held: Type<'p>, added: Type<'p>) -> Type<'p> {
        match (&held, &added) {
            (Type::Null | Type::Never, _) => added,
            _ if !self.is_scalar(&held) => held,
            (_, &Type::Instance(shape, _)) if self.is_shape(shape) => Type::intersection([added, held]),
            _ => self.array_of(&Type::union([self.iterated(&held, VALUE), self.iterated(&added, VALUE)])),
        }
    }

    /// What the array at a site has under a key. None if it is known to lack it.
    ///
    /// A link stands for all the arrays that are offered to it, and a `FirstKnown` for the first that has the key.
    fn entry(&self, array: Site, key: &'p str) -> Option<Type<'p>> {
        let facts = self.facts(array.file);
        let search = || match facts[array.id] {
            Expr::Link { key: link, .. } => {
                let files = self.project.files_with_key(KeyKind::Offers, &facts[link]);
                let offers = files.iter().flat_map(|&file| {
                    self.facts(file).offered(&facts[link]).map(move |id| Site { file, id })
                });
                any_of(offers.map(|it| self.entry(it, key)))
            }
            Expr::FirstKnown(parts) => facts[parts].iter().find_map(|&it| self.entry(array.with(it), key)),
            // A component or a mail gives its view its public properties.
            Expr::This(_)
                if self
                    .nearest(self.class_behind(&self.value(array))?, "offsetGet", Namespaces::METHOD)
                    .is_none() =>
            {
                Some(self.value_of(&self.member(&self.value(array), key, Namespaces::FIELD).if_found()?))
            }
            _ => self.item(&self.value(array), Some(key)),
        };
        self.memoise(&self.own.entries, (array, key), || None, search)
    }

    /// What a value has under a key, or under any.
    fn item(&self, array: &Type<'p>, key: Option<&'p str>) -> Option<Type<'p>> {
        self.nested(|| match (array, key) {
            (Type::Null, _) => None,
            (Type::Never, _) => Some(Type::Never),
            (Type::Union(arms), _) => any_of(arms.iter().map(|it| self.item(it, key))),
            (Type::Intersection(parts), Some(_)) => parts.iter().find_map(|it| self.item(it, key)),
            (Type::Tuple(parts), Some(key)) => parts.get(key.parse::<usize>().ok()?).cloned(),
            (&Type::Instance(shape, _), Some(key)) if self.is_shape(shape) => {
                Some(self.value_of(&self.member(array, key, Namespaces::LABEL).if_found()?))
            }
            _ if self.is_scalar(array) => Some(self.iterated(array, VALUE)).filter(|it| *it != Type::Null),
            _ => Some(self.called(array, "offsetGet")),
        })
        .unwrap_or(Some(Type::Unknown))
    }

    /// The keys or the values that `foreach` gives.
    pub(super) fn iterated(&self, subject: &Type<'p>, part: usize) -> Type<'p> {
        let has_array = subject.arms().iter().any(|it| self.is_scalar(it));
        let of_arm =
            |arm: &Type<'p>| match self.nested(|| self.iterated_arm(arm, part)).unwrap_or(Type::Unknown) {
                // In `Collection|Order[]` the array says what the collection holds.
                Type::Unknown
                    if has_array
                        && matches!(arm, Type::Instance(..) | Type::Foreign(_))
                        && !self.is_scalar(arm) =>
                {
                    Type::Never
                }
                found => found,
            };
        Type::union(subject.arms().iter().map(of_arm))
    }

    fn iterated_arm(&self, arm: &Type<'p>, part: usize) -> Type<'p> {
        let traversable = self.builtin_class(Some("Traversable"));
        let declared =
            |class: Symbol| self.upcast(arm, class)?.get(self.type_parameters(class)[part]).cloned();
        match arm {
            Type::Never | Type::Null => arm.clone(),
            Type::Intersection(parts) if self.is_scalar(arm) => {
                Type::union(parts.iter().map(|it| self.iterated(it, part)))
            }
            &Type::Instance(shape, ref bindings) if self.is_shape(shape) && part == VALUE => {
                let values = self
                    .members_of(shape)
                    .filter_map(|it| Some(self.value(it.site(self.definition(it).value?))));
                self.substitute(&Type::union(values), bindings)
            }
            _ => match traversable.and_then(declared) {
                None if self.is_scalar(arm) => Type::Never,
                Some(known) if known != Type::Unknown || self.is_scalar(arm) => known,
                _ => match self.called(arm, "getIterator") {
                    Type::Unknown => self.called(arm, if part == KEY { "key" } else { "current" }),
                    iterator => self.iterated(&iterator, part),
                },
            },
        }
    }

    /// What a method gives, whatever it is passed.
    pub(super) fn called(&self, receiver: &Type<'p>, method: &'p str) -> Type<'p> {
        let method = self.value_of(&self.member(receiver, method, Namespaces::METHOD));
        match Type::union(self.signatures_of(&method, Invocation::Call).iter().map(|it| self.result_of(it))) {
            Type::Never => Type::Unknown,
            result => result,
        }
    }
}

/// The union of those that there are.
fn any_of<'p>(types: impl Iterator<Item = Option<Type<'p>>>) -> Option<Type<'p>> {
    let mut found = types.flatten().peekable();
    found.peek().is_some().then(|| Type::union(found))
}
