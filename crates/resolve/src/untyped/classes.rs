//! The classes that a receiver may be an instance of, and what they have.

use std::rc::Rc;

use crowfly_facts::KeyKind;

use super::Pass;
use crate::types::Type;
use crate::{FileId, Symbol};

/// The subclasses of a class that more files than this extend are not looked at: it is a framework's base.
const MAX_INHERITING_FILES: usize = 24;
const MAX_SUBCLASSES: usize = 96;

impl<'p> Pass<'_, 'p> {
    /// Some of the subclasses of a class, nearest first.
    pub(super) fn subclasses(&self, class: Symbol) -> Rc<[Symbol]> {
        self.memoise(&self.memos.subclasses, class, Rc::default, || {
            let mut found = vec![class];
            let mut next = 0;
            while let Some(&base) = found.get(next).filter(|_| found.len() <= MAX_SUBCLASSES) {
                next += 1;
                for subclass in self.direct_subclasses(base) {
                    if !found.contains(&subclass) {
                        found.push(subclass);
                    }
                }
            }
            found.into_iter().skip(1).take(MAX_SUBCLASSES).collect()
        })
    }

    fn direct_subclasses(&self, base: Symbol) -> Vec<Symbol> {
        let name = self.name(base);
        if name.is_empty() || !self.is_ours(base) {
            return Vec::new();
        }
        let mut files = self.files_with_key(KeyKind::Inherits, name);
        if files.len() > MAX_INHERITING_FILES {
            files.retain(|&it| it == base.file);
        }
        let mut found = Vec::new();
        for file in files {
            let facts = self.facts(file);
            let naming = facts.definitions().filter(|(_, it)| {
                facts[it.bases].iter().any(|&base| facts.last_name(base).is_some_and(|it| &facts[it] == name))
            });
            found.extend(naming.map(|(id, _)| Symbol { file, id }).filter(|&it| self.inherits(it, base)));
        }
        found
    }

    /// The first place of the member that an instance of a class has under a name.
    pub(super) fn nearest(&self, class: Symbol, name: &'p str) -> Option<Symbol> {
        self.memoise(&self.memos.nearest, (class, name), Option::default, || {
            let own = |holder| self.own_members(holder, name, self.semantics().after_dot()).first().copied();
            self.mro(class).ancestors.iter().find_map(|it| own(it.holder))
        })
    }

    /// The class that a value is an instance of, or is.
    pub(super) fn class_of_value(&self, value: &Type<'p>) -> Option<Symbol> {
        match self.apparent(value) {
            Type::Instance(class, _) => Some(class),
            Type::Class(instance) => self.class_of_value(&instance),
            _ => None,
        }
    }

    /// Whether the value may be of a subclass as well, as `self` may.
    pub(super) fn is_polymorphic(&self, value: &Type<'p>) -> bool {
        match value {
            Type::Class(instance) => self.is_polymorphic(instance),
            _ => matches!(value, Type::Parameter(_)),
        }
    }

    pub(super) fn is_same_member(&self, left: Symbol, right: Symbol) -> bool {
        let identity =
            |it| self.memoise(&self.memos.identities, it, || None, || self.places(it).first().copied());
        left == right || identity(left) == identity(right)
    }

    pub(super) fn if_named(&self, class: Symbol) -> Option<Symbol> {
        (!self.name(class).is_empty()).then_some(class)
    }

    /// Whether a file is one of the workspace's tests or examples.
    pub(super) fn is_aside(&self, file: FileId) -> bool {
        self.memoise(&self.memos.asides, file, bool::default, || {
            self.project.source_root(file).is_workspace() && self.survey.is_aside(file)
        })
    }
}
