//! Looking a method or an instance variable up on an object.
//!
//! Each ancestor is followed by the objects that its globs pass lookups on to, as a view's do to its helpers. Then
//! comes a delegator's target and, for a module, the classes that include it. `Object` is last.

use crowfly_facts::{Flags, Kind, Namespaces};
use crowfly_resolve::semantics::{Access, Bindings, Defined, Hit, Meaning, MemberQuery, Type};
use crowfly_resolve::{Evidence, Symbol};

use super::super::{CONSTANT, READER, VARIABLE, WRITER};
use super::Ruby;
use super::ancestors::{Link, Members, Object, Unseen};

/// The method whose result gets the calls that its own object has no method for, as in `Delegator`.
const DELEGATE: &str = "__getobj__";
/// A module that more classes include says too little of `self`.
const MAX_HOSTS: usize = 64;

impl<'p> Ruby<'_, 'p> {
    pub(super) fn search(&self, instance: &Type<'p>, query: MemberQuery<'_, 'p>) -> Meaning<'p> {
        let own = if self.object(query.receiver).is_some_and(|it| !it.is_static) {
            query.receiver
        } else {
            instance
        };
        let receiver = if query.access == Access::Class { Type::class(own.clone()) } else { own.clone() };
        let Some(object) = self.object(&receiver).filter(|it| it.is_static || Some(it.class) != self.root())
        else {
            return Meaning::unknown(query.name);
        };
        if object.is_static
            && query.namespaces.contains(CONSTANT)
            && let Some(places) = self.paths().table(query.name).get(&self.paths().of(object.class))
        {
            return Meaning::of([places[0]]);
        }
        let namespaces = [READER, WRITER, VARIABLE].into_iter().filter(|&it| query.namespaces.contains(it));
        let declared =
            namespaces.map(|it| self.declared(&receiver, query.name, it)).find_map(Meaning::if_any);
        match declared {
            Some(found) if found.is_found() => found,
            open => self
                .universal(&receiver, query.name, query.namespaces)
                .or(open)
                .unwrap_or_else(|| self.missing(object, query.name)),
        }
    }

    pub(super) fn missing(&self, object: Object, name: &'p str) -> Meaning<'p> {
        let ancestors = self.ancestors(object);
        let has_foreign_base =
            ancestors.unseen == Unseen::Library || ancestors.links.iter().any(|it| !self.is_ours(it.class));
        match ancestors.unseen {
            Unseen::Anything => Meaning::unknown(name),
            _ => Hit::Missing { class: object.class, name, has_foreign_base }.into(),
        }
    }

    /// A method that every object, or every class, has.
    pub(super) fn universal(
        &self,
        receiver: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let (object, root) = (self.object(receiver)?, self.root()?);
        let of_classes = [(Some(root), true), (self.builtin_class(Some("Class")), false)];
        let roots = of_classes.into_iter().filter(|_| object.is_static).chain([(Some(root), false)]);
        let mut roots =
            roots.filter_map(|(class, is_static)| Some(self.ancestors(Object { class: class?, is_static })));
        let found = roots.find_map(|it| self.among(&it.links, receiver, name, namespaces - VARIABLE))?;
        // A library may have a method of that name before the workspace's addition to `Object`.
        Some(if self.ancestors(object).unseen == Unseen::None {
            found
        } else {
            self.unproven(found, Evidence::Inferred)
        })
    }

    /// What a value has besides the methods of every object. It has no hits if there is none.
    pub(super) fn declared(&self, receiver: &Type<'p>, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let Some(object) = self.object(receiver) else { return Meaning::default() };
        self.memoise(&self.memos.members, (receiver.clone(), name, namespaces), Meaning::default, || {
            let links = &self.ancestors(object).links;
            let mut nearer = links.iter().take_while(|it| self.defined_by(it, name, namespaces).is_empty());
            let passed_on = nearer.find_map(|it| self.through_globs(it, name, namespaces));
            let own = || self.among(links, receiver, name, namespaces);
            let delegated = || self.delegated(links, receiver, name, namespaces);
            passed_on
                .or_else(own)
                .or_else(delegated)
                .unwrap_or_else(|| self.of_hosts(receiver, object, name, namespaces))
        })
    }

    /// The members that one ancestor defines. The workspace's replace those of a stub.
    pub(super) fn defined_by(&self, link: &Link<'p>, name: &str, namespaces: Namespaces) -> Vec<Symbol> {
        let holders = self.holders(link.class);
        let mut places =
            Vec::from_iter(holders.iter().flat_map(|&it| self.own_members(it, name, namespaces)));
        // A stub has no other way to say that a module extends its includers.
        let passed_on = if self.is_stub(link.class) { Flags::VIRTUAL } else { Flags::empty() };
        places.retain(|&it| link.members.include(self.definition(it).flags | passed_on));
        if places.iter().any(|&it| self.is_ours(it)) {
            places.retain(|&it| self.is_ours(it));
        }
        places.sort_by_key(|&it| {
            let it = self.definition(it);
            (
                it.flags.contains(Flags::ASSIGNED),
                it.flags.contains(Flags::FORWARD),
                it.kind == Kind::Alias,
                !it.namespaces.contains(READER),
            )
        });
        places
    }

    /// The member of the first of some ancestors that has one.
    pub(super) fn among(
        &self,
        links: &[Link<'p>],
        receiver: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let (position, mut places) = links
            .iter()
            .map(|it| self.defined_by(it, name, namespaces))
            .enumerate()
            .find(|it| !it.1.is_empty())?;
        let (link, first) = (&links[position], self.definition(places[0]));
        if first.kind == Kind::Alias {
            let (facts, original) = (self.facts(places[0].file), first.value?);
            // An alias in RBS is another name on the same object. Any other leads to another object.
            return match first.flags.contains(Flags::FORWARD) {
                true => self.nested(|| {
                    self.among(&links[position..], receiver, &facts[facts.last_name(original)?], namespaces)
                })?,
                false => self.meaning(places[0].site(original)).if_found(),
            };
        }
        if namespaces == VARIABLE {
            places = self.variable_places(&links[position..], name);
            places.sort_by_key(|&it| self.definition(it).kind != Kind::Field);
        } else if first.kind == Kind::Field && first.namespaces.contains(VARIABLE) {
            let variables = self.variable_places(&links[position..], name).into_iter();
            crowfly_resolve::semantics::add_new(&mut places, variables);
        }
        places.retain(|&it| self.definition(it).kind != Kind::Alias);
        let bindings = places
            .iter()
            .take(MAX_HOSTS)
            .filter_map(|&it| self.member_of(it))
            .fold(Bindings::default(), |all, holder| all.and(self.bindings(link, holder, receiver)));
        // No library knows a table's columns, or a class's own variables.
        let may_be_hidden = link.is_shadowed && namespaces != VARIABLE && first.kind != Kind::Column;
        let access = if matches!(receiver, Type::Class(_)) { Access::Class } else { Access::Instance };
        let found = Hit::Defined(Defined { places: places.into(), bindings, access }).into();
        Some(if may_be_hidden { self.unproven(found, Evidence::Inferred) } else { found })
    }

    /// What `self` and the type parameters stand for in one holder of an ancestor's members.
    fn bindings(&self, link: &Link<'p>, holder: Symbol, receiver: &Type<'p>) -> Vec<(Symbol, Type<'p>)> {
        let this = match receiver {
            Type::Class(instance) if link.members != Members::Instance => self.forget_variables(instance),
            _ => self.forget_variables(receiver),
        };
        let given = match self.apparent(receiver) {
            Type::Instance(class, bindings) if !link.arguments.is_empty() => self.complete(class, &bindings),
            _ => Bindings::default(),
        };
        let arguments = link
            .arguments
            .iter()
            .map(|it| self.substitute(it, &given))
            .chain(std::iter::repeat(Type::Unknown));
        [(holder, this)].into_iter().chain(self.type_parameters(holder).into_iter().zip(arguments)).collect()
    }

    fn through_globs(&self, link: &Link<'p>, name: &'p str, namespaces: Namespaces) -> Option<Meaning<'p>> {
        let holders = (link.members == Members::Instance).then(|| self.holders(link.class))?;
        holders.iter().find_map(|&holder| {
            let mut globs = self.facts(holder.file).globs_of(self.definition(holder).members?);
            globs.find_map(|glob| {
                let source =
                    glob.namespaces.intersects(namespaces).then(|| self.meaning(holder.site(glob.source)))?;
                // The type of many offers would be too large a union.
                let values = source.hits.into_iter().map(|it| self.value_of(&it.into()));
                let found = values.flat_map(|it| {
                    Vec::from_iter(it.arms().iter().filter_map(|it| self.offered(it, name, namespaces)))
                });
                found.collect::<Meaning>().if_found()
            })
        })
    }

    /// A class with a name passes nothing on from here, or each of a view's helpers would ask all the others.
    fn offered(&self, source: &Type<'p>, name: &'p str, namespaces: Namespaces) -> Option<Meaning<'p>> {
        let object = self.object(source)?;
        match self.name(object.class) {
            "" => Some(self.declared(source, name, namespaces)),
            _ => self.among(&self.ancestors(object).links, source, name, namespaces),
        }
    }

    fn delegated(
        &self,
        links: &[Link<'p>],
        receiver: &Type<'p>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Option<Meaning<'p>> {
        let method = (namespaces != VARIABLE).then(|| self.among(links, receiver, DELEGATE, READER))??;
        let target = self.result_with(&self.value_of(&method), &[]);
        // Two objects may pass calls to each other, so the target passes on none.
        let Some(object) = self.object(&target) else { return Some(Meaning::unknown(name)) };
        let found = self.among(&self.ancestors(object).links, &target, name, namespaces);
        found.or_else(|| {
            (!matches!(receiver, Type::Class(_)) && self.is_ours(object.class))
                .then(|| self.missing(object, name))
        })
    }

    /// Code may include a module where that cannot be seen, so what its known hosts have is not proven.
    fn of_hosts(
        &self,
        receiver: &Type<'p>,
        object: Object,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let is_the_module = matches!(receiver, Type::Class(it) if !matches!(**it, Type::Parameter(_)));
        let hosts = if is_the_module { Vec::new() } else { self.hosts_of(object) };
        if hosts.len() > MAX_HOSTS {
            return Meaning::default();
        }
        let found: Meaning = hosts
            .into_iter()
            .filter_map(|it| self.declared(&this_of(it), name, namespaces).if_found())
            .collect();
        self.unproven(found, Evidence::Inferred)
    }
}

/// `self` in the methods of an object.
pub(super) fn this_of<'p>(object: Object) -> Type<'p> {
    let instance = Type::Parameter(object.class);
    if object.is_static { Type::class(instance) } else { instance }
}
