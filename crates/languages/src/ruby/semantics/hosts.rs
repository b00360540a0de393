//! The way back from a module to the classes that take its methods.

use std::rc::Rc;

use crowfly_facts::{KeyKind, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::Site;
use rustc_hash::FxHashSet;

use super::super::Mixing;
use super::Ruby;
use super::ancestors::Object;

impl Ruby<'_, '_> {
    /// The objects that take a module's instance methods themselves.
    pub(super) fn hosts(&self, module: Symbol) -> Rc<[Object]> {
        if self.definition(module).kind != Kind::Mixin
            || !self.is_ours(module)
            || self.name(module).is_empty()
        {
            return Rc::default();
        }
        self.memoise(&self.memos.hosts, module, Rc::default, || {
            let (name, mut found) = (self.name(module), Vec::new());
            for file in self.files_with_key(KeyKind::Inherits, name) {
                let facts = self.facts(file);
                let is_module = |&id: &_| {
                    facts.last_name(id).is_some_and(|it| &facts[it] == name)
                        && self
                            .object(&self.annotation(Site { file, id }))
                            .is_some_and(|it| it.class == module)
                };
                for (id, definition) in
                    facts.definitions().filter(|(_, it)| facts[it.bases].iter().any(is_module))
                {
                    let is_static = [Mixing::Extend, Mixing::PassOn]
                        .iter()
                        .any(|it| it.label() == &facts[definition.name]);
                    found.extend(
                        self.object(&self.self_type(Symbol { file, id }))
                            .map(|it| Object { is_static, ..it }),
                    );
                }
            }
            found.into()
        })
    }

    /// An object, and those that have its methods through a chain of modules.
    pub(super) fn takers(&self, first: Object) -> Vec<Object> {
        let (mut all, mut next) = (vec![first], 0);
        let mut seen = FxHashSet::from_iter([first]);
        while let Some(&object) = all.get(next) {
            all.extend(self.hosts_of(object).into_iter().filter(|&it| seen.insert(it)));
            next += 1;
        }
        all
    }

    /// What `self` may be where it seems to be a module, or an instance of one.
    pub(super) fn hosts_of(&self, object: Object) -> Vec<Object> {
        let hosts = self.hosts(object.class);
        let includers = hosts.iter().filter(|it| !it.is_static).map(|it| Object { is_static: true, ..*it });
        if object.is_static { includers.collect() } else { hosts.to_vec() }
    }
}
