//! `Module#ancestors`: the order in which an object's methods are looked for.
//!
//! ```text
//! an instance of C     prepended modules, C, included modules (last first), its table, the superclass's order
//! C itself             C's singleton, modules that extend it, what its modules pass on, the superclass's order
//! ```
//!
//! `Object`, `Class` and `Module` are left out, since they come after everything else that may have a method.

use std::rc::Rc;

use crowfly_facts::{Expr, Flags, KeyKind, Kind};
use crowfly_resolve::Symbol;
use crowfly_resolve::semantics::{Bindings, Site, Type};
use rustc_hash::FxHashSet;

use super::super::{CONSTANT, Mixing, READER};
use super::Ruby;

/// The singleton method of the classes whose instances have the columns of a table.
const TABLE_NAME: &str = "table_name";

/// A class, or any of its instances.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Object {
    /// Its first part.
    pub(super) class: Symbol,
    pub(super) is_static: bool,
}

/// Which of a class's members an object has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Members {
    Instance,
    Singleton,
    /// The singleton methods that a module gives the classes which include it.
    PassedOn,
}

impl Members {
    pub(super) fn include(self, flags: Flags) -> bool {
        match self {
            Self::Instance => !flags.contains(Flags::STATIC),
            Self::Singleton => flags.contains(Flags::STATIC),
            Self::PassedOn => flags.contains(Flags::STATIC | Flags::VIRTUAL),
        }
    }
}

/// One ancestor.
#[derive(Clone)]
pub(super) struct Link<'p> {
    pub(super) class: Symbol,
    pub(super) members: Members,
    /// Its type arguments, in terms of the type parameters of the object's class.
    pub(super) arguments: Vec<Type<'p>>,
    /// Something that cannot be seen comes before it.
    pub(super) is_shadowed: bool,
}

impl Link<'_> {
    pub(super) fn is(&self, object: Object) -> bool {
        self.class == object.class && (self.members != Members::Instance) == object.is_static
    }
}

/// What is known of the ancestors that have no facts, from the most to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unseen {
    #[default]
    None,
    Library,
    Anything,
}

#[derive(Default)]
pub(super) struct Ancestors<'p> {
    pub(super) links: Vec<Link<'p>>,
    pub(super) unseen: Unseen,
}

impl<'p> Ancestors<'p> {
    fn push(&mut self, class: Symbol, members: Members, arguments: Vec<Type<'p>>) {
        self.links.push(Link { class, members, arguments, is_shadowed: self.unseen != Unseen::None });
    }

    fn append(&mut self, more: &Self, bind: impl Fn(&Type<'p>) -> Type<'p>) {
        let is_shadowed = self.unseen != Unseen::None;
        self.links.extend(more.links.iter().map(|it| Link {
            arguments: it.arguments.iter().map(&bind).collect(),
            is_shadowed: is_shadowed || it.is_shadowed,
            ..*it
        }));
        self.unseen = self.unseen.max(more.unseen);
    }

    /// Including a module does nothing if a superclass has it.
    fn without_repeats(mut self) -> Self {
        let mut seen = FxHashSet::default();
        self.links.reverse();
        self.links.retain(|it| seen.insert((it.class, it.members)));
        self.links.reverse();
        self
    }
}

impl<'p> Ruby<'_, 'p> {
    pub(super) fn root(&self) -> Option<Symbol> {
        self.builtin_class(self.dialect.root_class)
    }

    pub(super) fn object(&self, value: &Type<'p>) -> Option<Object> {
        let (instance, is_static) =
            if let Type::Class(inner) = value { (&**inner, true) } else { (value, false) };
        let Type::Instance(class, _) = self.apparent(instance) else { return None };
        Some(Object { class: self.first_part(class), is_static })
    }

    /// The parts of a class, and the extensions that give it methods or modules.
    pub(super) fn holders(&self, class: Symbol) -> Rc<[Symbol]> {
        let parts = || self.paths().parts(class).unwrap_or_else(|| Rc::new([class]));
        if self.definition(class).namespaces != CONSTANT {
            return parts();
        }
        self.memoise(&self.memos.holders, class, parts, || {
            let (name, mut all) = (self.name(class), parts().to_vec());
            let named = self
                .files_with_key(KeyKind::Extends, name)
                .into_iter()
                .flat_map(|file| self.named(file, name));
            let adds_something = |&it: &Symbol| {
                let (facts, definition) = (self.facts(it.file), self.definition(it));
                let mut members = definition.members.iter().flat_map(|&it| facts.definitions_in(it));
                definition.kind == Kind::Extension
                    && (!definition.bases.is_empty() || members.any(|&id| facts[id].namespaces != CONSTANT))
            };
            all.extend(
                named
                    .filter(adds_something)
                    .filter(|&it| self.object(&self.self_type(it)).is_some_and(|it| it.class == class)),
            );
            all.into()
        })
    }

    pub(super) fn ancestors(&self, object: Object) -> Rc<Ancestors<'p>> {
        self.memoise(&self.memos.ancestors, object, Rc::default, || {
            let all = if object.is_static {
                self.singleton_ancestors(object.class)
            } else {
                self.instance_ancestors(object.class)
            };
            Rc::new(all.without_repeats())
        })
    }

    /// What a class takes in one way, in the order of search.
    fn mixins(&self, class: Symbol, mixing: Mixing) -> Vec<Site> {
        let of_holder = |&holder: &Symbol| {
            let facts = self.facts(holder.file);
            let labelled = facts[holder.id]
                .members
                .zip(facts.find_name(mixing.label()))
                .map(|(scope, label)| facts.named_in(scope, label));
            let definitions =
                if mixing == Mixing::Include { &[holder.id] } else { labelled.unwrap_or_default() };
            Vec::from_iter(
                definitions.iter().rev().flat_map(|&id| &facts[facts[id].bases]).map(|&it| holder.site(it)),
            )
        };
        self.holders(class).iter().rev().flat_map(of_holder).collect()
    }

    fn is_superclass(&self, base: Site) -> bool {
        self.object(&self.annotation(base)).is_some_and(|it| {
            !matches!(self.definition(it.class).kind, Kind::Mixin | Kind::Interface | Kind::Table)
        })
    }

    fn instance_ancestors(&self, class: Symbol) -> Ancestors<'p> {
        let (mut all, mut inherited) = (Ancestors::default(), Ancestors::default());
        self.mixins(class, Mixing::Prepend).into_iter().for_each(|it| self.take(&mut all, class, it));
        all.push(
            class,
            Members::Instance,
            self.type_parameters(class).into_iter().map(Type::Parameter).collect(),
        );
        let mut tables = Vec::new();
        for base in self.mixins(class, Mixing::Include) {
            match self.expression(base) {
                Expr::Link { key, .. } => tables.push(self.linked(&self.facts(base.file)[key])),
                _ if self.is_superclass(base) => self.take(&mut inherited, class, base),
                _ => self.take(&mut all, class, base),
            }
        }
        // A subclass of a class that has a table shares it.
        let is_record = all.unseen.max(inherited.unseen) != Unseen::None
            || inherited.links.iter().any(|it| !self.own_members(it.class, TABLE_NAME, READER).is_empty());
        if is_record && inherited.links.iter().all(|it| self.definition(it.class).kind != Kind::Table) {
            let places = tables
                .iter()
                .find(|it| it.is_found())
                .map(|it| Vec::from_iter(it.places()))
                .unwrap_or_default();
            self.paths()
                .seen_from(class.file, &places)
                .into_iter()
                .for_each(|it| all.push(it, Members::Instance, Vec::new()));
        }
        all.append(&inherited, Type::clone);
        all
    }

    /// Adds the ancestors that `class` gets from a base. Ruby refuses a cycle, so one says that something is misread.
    fn take(&self, all: &mut Ancestors<'p>, class: Symbol, base: Site) {
        match self.object(&self.annotation(base)) {
            Some(base) if self.is_above(class, base.class) => all.unseen = Unseen::Anything,
            _ => self.take_methods(all, base),
        }
    }

    /// Whether a chain of bases leads from `start` to `class`. It needs no ancestors, so it meets no cycle itself.
    fn is_above(&self, class: Symbol, start: Symbol) -> bool {
        let (mut pending, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        while let Some(next) = pending.pop().filter(|&it| it != class) {
            let bases = self.memoise(&self.memos.bases, next, Rc::default, || {
                let sites =
                    [Mixing::Prepend, Mixing::Include].into_iter().flat_map(|it| self.mixins(next, it));
                sites.filter_map(|it| Some(self.object(&self.annotation(it))?.class)).collect()
            });
            pending.extend(bases.iter().copied().filter(|&it| seen.insert(it)));
        }
        seen.contains(&class)
    }

    fn take_methods(&self, all: &mut Ancestors<'p>, base: Site) {
        match self.apparent(&self.annotation(base)) {
            Type::Instance(class, _) if Some(self.first_part(class)) == self.root() => {}
            Type::Instance(class, bindings) => {
                let bindings: Bindings = self.complete(class, &bindings);
                all.append(
                    &self.ancestors(Object { class: self.first_part(class), is_static: false }),
                    |it| self.substitute(it, &bindings),
                );
            }
            Type::Foreign(_) => all.unseen = all.unseen.max(Unseen::Library),
            _ => all.unseen = Unseen::Anything,
        }
    }

    fn singleton_ancestors(&self, class: Symbol) -> Ancestors<'p> {
        let (mut all, instance) = (Ancestors::default(), self.ancestors(Object { class, is_static: false }));
        all.push(class, Members::Singleton, Vec::new());
        self.mixins(class, Mixing::Extend).into_iter().for_each(|it| self.take_methods(&mut all, it));
        let is_superclass = |it: &&Link| {
            it.class != class && matches!(self.definition(it.class).kind, Kind::Class | Kind::Object)
        };
        let superclass = instance.links.iter().find(is_superclass).map(|it| it.class);
        for module in instance
            .links
            .iter()
            .map(|it| it.class)
            .take_while(|&it| Some(it) != superclass)
            .filter(|&it| it != class)
        {
            all.push(module, Members::PassedOn, Vec::new());
            self.mixins(module, Mixing::PassOn).into_iter().for_each(|it| self.take_methods(&mut all, it));
        }
        if let Some(class) = superclass {
            all.append(&self.ancestors(Object { class, is_static: true }), Type::clone);
        }
        all.unseen = all.unseen.max(instance.unseen);
        all
    }
}
