//! What `->` and `::` reach. A member that a class lacks may still be answered by a magic method:
//! <https://www.php.net/manual/en/language.oop5.overloading.php>.

use std::rc::Rc;

use crowfly_facts::{Flags, KeyKind, Kind, Namespaces};
use crowfly_resolve::semantics::{Bindings, Hit, Meaning, Type};
use crowfly_resolve::{Evidence, Symbol};

use super::{MIXIN, Php};

/// What a trait's `$this` has is not worked out from more of its users than this.
const MOST_USERS: usize = 24;

impl<'p> Php<'_, 'p> {
    pub(super) fn lookup(&self, receiver: &Type<'p>, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        self.nested(|| self.lookup_in_arms(receiver, name, namespaces))
            .flatten()
            .unwrap_or_else(|| Meaning::unknown(name))
    }

    fn lookup_in_arms(
        &self,
        receiver: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let objects = Vec::from_iter(receiver.arms().iter().filter(|it| !self.is_scalar(it)));
        let mut all: Meaning = objects.iter().map(|it| self.lookup_in(it, name, namespaces)).collect();
        if objects.len() > 1 && all.is_found() {
            // Beside one of its subtypes, a class that lacks the member stands for its other subtypes.
            let has_heir = |class: Symbol| {
                objects
                    .iter()
                    .filter_map(|it| self.class_behind(it))
                    .any(|it| it != class && self.inherits(it, class))
            };
            all.hits.retain(|hit| !matches!(hit, Hit::Missing { class, .. } if !has_heir(*class)));
        }
        all.if_any()
    }

    fn lookup_in(&self, receiver: &Type<'p>, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let instance = if let Type::Class(instance) = receiver { instance } else { receiver };
        match self.apparent(instance) {
            Type::Instance(class, _) => self.class_member(receiver, instance, class, name, namespaces),
            Type::Intersection(parts) => {
                // A type parameter stays the receiver of what its bounds have.
                let mut all: Meaning = parts.iter().map(|it| self.lookup(it, name, namespaces)).collect();
                if all.is_found() {
                    all.hits.retain(|it| matches!(it, Hit::Defined(_)));
                }
                all
            }
            bound @ Type::Union(_) => self.lookup(&bound, name, namespaces),
            // The candidates are the members of the classes that may extend it.
            Type::Foreign(foreign) if !foreign.name.is_empty() => Hit::Unnamed(Type::Unknown).into(),
            _ => Meaning::unknown(name),
        }
    }

    fn class_member(
        &self,
        receiver: &Type<'p>,
        instance: &Type<'p>,
        class: Symbol,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let declared = self.in_any_case(receiver, class, name, namespaces);
        let is_documented = declared.is_found()
            && declared.places().all(|it| self.has_flag(it, Flags::FORWARD) && self.is_ours(it));
        if declared.is_found() && !is_documented || namespaces == Namespaces::VALUE {
            return declared;
        }
        let magic = self.magic_member(instance, class, name, namespaces);
        if is_documented {
            return self.with_documented(magic, declared);
        }
        if magic.is_found() {
            return magic;
        }
        let further = || {
            self.installed_twin(instance, class, name, namespaces)
                .or_else(|| self.of_users(class, name, namespaces))
        };
        if let Some(found) = further() {
            return found;
        }
        let answerers: &[&str] =
            if namespaces == Namespaces::FIELD { &["__get", "__set"] } else { &["__call", "__callStatic"] };
        let is_answered = answerers.iter().any(|it| self.nearest(class, it, Namespaces::METHOD).is_some());
        if is_answered && magic.hits.is_empty() {
            Meaning::unknown(name)
        } else {
            [declared, magic].into_iter().collect()
        }
    }

    /// The nearest method under any spelling that the workspace has for its name.
    fn in_any_case(
        &self,
        receiver: &Type<'p>,
        class: Symbol,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let others = match namespaces {
            Namespaces::METHOD => self.own.rules.spellings(self.project).others(name, false),
            _ => Vec::new(),
        };
        let declared_by = |holder: Symbol| {
            [name]
                .into_iter()
                .chain(others.iter().copied())
                .find(|it| !self.own_members(holder, it, namespaces).is_empty())
        };
        let nearest = (!others.is_empty())
            .then(|| self.mro(class).ancestors.iter().find_map(|it| declared_by(it.holder)));
        self.member(receiver, nearest.flatten().unwrap_or(name), namespaces)
    }

    /// The member of this name in the nearest ancestor that has one.
    pub(super) fn nearest(&self, class: Symbol, name: &str, namespaces: Namespaces) -> Option<Symbol> {
        self.mro(class)
            .ancestors
            .iter()
            .find_map(|it| self.own_members(it.holder, name, namespaces).first().copied())
    }

    /// What a framework's rule or a `@mixin` gives. It has no hits if the class has neither.
    fn magic_member(
        &self,
        instance: &Type<'p>,
        class: Symbol,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        if let Some(found) = self.eloquent_member(instance, class, name, namespaces) {
            return found;
        }
        let mut all = Meaning::default();
        for target in [self.mixin(instance), self.facade_root(class)].into_iter().flatten() {
            let found = self.lookup(&target, name, namespaces);
            if found.is_found() {
                return found;
            }
            all.extend(found);
        }
        all
    }

    pub(super) fn mixin(&self, instance: &Type<'p>) -> Option<Type<'p>> {
        let tags = self.member(instance, MIXIN, Namespaces::LABEL).if_found()?;
        Some(self.value_of(&tags))
    }

    /// A docblock's member describes what magic does, so a use of one is a use of both.
    fn with_documented(&self, mut magic: Meaning<'p>, documented: Meaning<'p>) -> Meaning<'p> {
        let ([Hit::Defined(real)], Evidence::Proven) = (&mut magic.hits[..], magic.evidence) else {
            return documented;
        };
        if !self.is_ours(real.symbol()) {
            return documented;
        }
        // Where a column came first, the core would take the token for SQL.
        let position = real.places.iter().take_while(|&&it| !self.definition(it).kind.is_schema()).count();
        real.places.insert_many(position, documented.places());
        real.bindings = real.bindings.and(documented.defined().flat_map(|it| it.bindings.iter().cloned()));
        magic
    }

    /// The member of an installed class that its stub leaves out.
    fn installed_twin(
        &self,
        instance: &Type<'p>,
        class: Symbol,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let mro = self.mro(class);
        mro.ancestors
            .iter()
            .map(|it| it.holder)
            .filter(|&it| self.is_stub(it) && !self.is_builtin(it))
            .find_map(|stub| {
                let (namespace, _) = self.facts(stub.file).package_of(stub.id)?;
                let twin = self.installed((namespace, self.name(stub), Namespaces::TYPE))?[0];
                let given = self.upcast(instance, stub).unwrap_or_default();
                let pairs = self.type_parameters(twin).into_iter().zip(self.type_parameters(stub));
                let bindings = pairs.filter_map(|(theirs, ours)| Some((theirs, given.get(ours)?.clone())));
                let found =
                    self.member(&Type::Instance(twin, bindings.collect()), name, namespaces).if_found()?;
                Some(self.received_by(found, instance))
            })
    }

    /// What the classes that use a trait have. It is only inferred, as code elsewhere may use the trait too.
    fn of_users(&self, class: Symbol, name: &'p str, namespaces: Namespaces) -> Option<Meaning<'p>> {
        if self.definition(class).kind != Kind::Trait || !self.is_ours(class) {
            return None;
        }
        let users = self.memoise(&self.own.users, class, Rc::default, || {
            let files = self.files_with_key(KeyKind::Inherits, self.name(class)).into_iter();
            let classes = files.flat_map(|file| {
                self.facts(file)
                    .definitions()
                    .filter(|it| !it.1.bases.is_empty())
                    .map(move |it| Symbol { file, id: it.0 })
            });
            let uses_it = |&it: &Symbol| {
                self.bases(it).any(|base| matches!(base, Type::Instance(base, _) if base == class))
            };
            classes.filter(uses_it).take(MOST_USERS + 1).collect()
        });
        if users.len() > MOST_USERS {
            return None;
        }
        let found: Meaning =
            users.iter().map(|&it| self.lookup(&Type::Parameter(it), name, namespaces)).collect();
        Some(self.unproven(found.if_found()?, Evidence::Inferred))
    }

    /// `parent::` skips the class's own traits too.
    pub(super) fn parent_member(&self, class: Symbol, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let is_parent =
            |it: &Type<'p>| self.class_behind(it).is_none_or(|it| self.definition(it).kind == Kind::Class);
        let mut bases = Vec::from_iter(self.bases(class).filter(is_parent));
        // A library's trait cannot be told from a class that has no facts.
        bases.sort_by_key(|it| self.class_behind(it).is_none());
        match bases.first() {
            Some(Type::Foreign(_)) => Meaning::foreign(name),
            Some(parent) => {
                let mut found =
                    self.received_by(self.lookup(parent, name, namespaces), &Type::Parameter(class));
                for hit in found.hits.iter_mut().filter(|it| matches!(it, Hit::Missing { .. })) {
                    *hit = Hit::Unnamed(Type::Unknown);
                }
                found
            }
            None => Meaning::unknown(name),
        }
    }

    /// Makes `static` stand for `receiver` in the types of the members that were found.
    pub(super) fn received_by(&self, mut found: Meaning<'p>, receiver: &Type<'p>) -> Meaning<'p> {
        for hit in &mut found.hits {
            if let Hit::Defined(defined) = hit
                && let Some(holder) = self.member_of(defined.symbol())
            {
                defined.bindings =
                    Bindings::from_iter([(holder, receiver.clone())]).and(defined.bindings.iter().cloned());
            }
        }
        found
    }

    /// The class of an instance, or the class that a value is.
    pub(super) fn class_behind(&self, subject: &Type<'p>) -> Option<Symbol> {
        let instance = if let Type::Class(instance) = subject { instance } else { subject };
        if let Type::Instance(class, _) = self.apparent(instance) { Some(class) } else { None }
    }

    /// The ancestor of a class that a stub declares under this name.
    pub(super) fn stubbed_ancestor(&self, class: Symbol, namespace: &str, name: &str) -> Option<Symbol> {
        let is_it = |&it: &Symbol| {
            self.name(it) == name
                && self.is_stub(it)
                && self.facts(it.file).package_of(it.id).is_some_and(|it| it.0 == namespace)
        };
        self.mro(class).ancestors.iter().map(|it| it.holder).find(is_it)
    }
}
