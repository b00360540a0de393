//! The members of a type, as Kotlin sees them: <https://kotlinlang.org/docs/java-interop.html>.

use crowfly_facts::{Expr, Flags, Kind, Namespaces, Reference, Role};
use crowfly_resolve::semantics::{
    Access, Ancestor, Bindings, Defined, Hit, MAX_CANDIDATES, Meaning, Signature, Site, Type,
};
use crowfly_resolve::{FileId, Symbol};

use super::subtyping::{boxed, unboxed};
use super::{Kotlin, is_classifier, is_kotlin, receiver_of, value_parameters};
use crate::neighbours::{getter_names, without_is};
use crate::unbound::enclosing_types;
use crate::visibility::Visibility;
use crate::words::lists;

/// The methods of Java's library that are properties of Kotlin's.
const MAPPED: [(&str, &str); 7] = [
    ("entries", "entrySet"),
    ("keys", "keySet"),
    ("length", "length"),
    ("name", "name"),
    ("ordinal", "ordinal"),
    ("size", "size"),
    ("values", "values"),
];

/// The classes of Java's library of which Kotlin sees only some methods, with those.
const CURTAILED: [(&str, &str); 2] = [("Object", "equals hashCode toString"), ("String", "")];

/// Gives the members of one receiver that have a name.
pub(super) type Lookup<'a, 'p> = &'a dyn Fn(&str, Namespaces) -> Vec<Defined<'p>>;

/// A member with the class that has it.
struct Found<'p> {
    defined: Defined<'p>,
    class: Symbol,
}

impl<'p> Kotlin<'_, 'p> {
    /// The types that a value has all of. A type parameter has its bounds.
    pub(super) fn parts_of(&self, subject: &Type<'p>) -> Vec<Type<'p>> {
        match self.apparent(subject) {
            Type::Intersection(parts) => {
                parts.iter().flat_map(|it| self.nested(|| self.parts_of(it)).unwrap_or_default()).collect()
            }
            other => vec![unboxed(self, other)],
        }
    }

    /// The members that an instance has, nearest first and without those that are overridden.
    pub(super) fn members(
        &self,
        subject: &Type<'p>,
        name: &str,
        namespaces: Namespaces,
        from: FileId,
    ) -> Vec<Defined<'p>> {
        let mut found = Vec::new();
        for part in self.parts_of(subject) {
            if let Type::Instance(class, bindings) = part {
                let bindings = self.complete(class, &bindings);
                found.extend(self.inherited(&self.mro(class).ancestors, &bindings, name, namespaces, from));
            }
        }
        found.retain(|it| !self.has_flag(it.defined.symbol(), Flags::STATIC));
        self.without_overridden(found, from)
    }

    /// The members that `super` has. An implementation comes before what it implements.
    pub(super) fn super_members(
        &self,
        class: Symbol,
        name: &str,
        namespaces: Namespaces,
    ) -> Vec<Defined<'p>> {
        let Type::Instance(_, bindings) = self.self_type(class) else { return Vec::new() };
        let mut found = self.inherited(&self.mro(class).ancestors, &bindings, name, namespaces, class.file);
        found.retain(|it| it.class != class);
        found.sort_by_key(|it| self.has_flag(it.defined.symbol(), Flags::ABSTRACT));
        self.without_overridden(found, class.file)
    }

    /// The class that a qualifier names.
    pub(super) fn static_side(&self, qualifier: &Type<'p>) -> Type<'p> {
        match qualifier {
            Type::Class(inner) => self.expand(&self.forget_variables(inner)),
            other => other.clone(),
        }
    }

    /// What is reached through the name of a class: its classes, its entries, and Java's static members.
    pub(super) fn statics(
        &self,
        qualifier: &Type<'p>,
        name: &str,
        namespaces: Namespaces,
        from: FileId,
    ) -> Vec<Defined<'p>> {
        let Type::Instance(class, bindings) = boxed(self, self.static_side(qualifier)) else {
            return Vec::new();
        };
        let mut found = self.inherited(&self.mro(class).ancestors, &bindings, name, namespaces, from);
        found.retain(|Found { defined, class: owner }| {
            let definition = self.definition(defined.symbol());
            let is_inherited = *owner == class
                || self.definition(*owner).kind != Kind::Interface
                || !definition.kind.is_function()
                    && !is_kotlin(self, owner.file)
                    && !is_kotlin(self, class.file);
            is_inherited && (definition.flags.contains(Flags::STATIC) || is_classifier(definition))
        });
        self.without_overridden(found, from).into_iter().map(|it| self.through_alias(it)).collect()
    }

    fn inherited(
        &self,
        ancestors: &[Ancestor<'p>],
        bindings: &Bindings<'p>,
        name: &str,
        namespaces: Namespaces,
        from: FileId,
    ) -> Vec<Found<'p>> {
        let mut found = Vec::new();
        for ancestor in ancestors {
            for member in self.own_members(ancestor.holder, name, namespaces) {
                if self.is_accessible(member, from) {
                    let (places, bindings) =
                        ([member].into_iter().collect(), self.rebind(ancestor, bindings));
                    found.push(Found {
                        defined: Defined { places, bindings, access: Access::Instance },
                        class: ancestor.class,
                    });
                }
            }
        }
        found
    }

    pub(super) fn is_accessible(&self, member: Symbol, from: FileId) -> bool {
        let Some(class) = self.member_of(member) else {
            return member.file == from || !self.has_flag(member, Flags::PRIVATE);
        };
        let is_curtailed = |&(name, seen): &(&str, &str)| {
            self.name(class) == name
                && !self.has_flag(member, Flags::STATIC)
                && !lists(seen, self.name(member))
        };
        let is_on_other_platform = || {
            self.has_flag(class, Flags::PARTIAL)
                && !self.has_flag(class, Flags::FORWARD)
                && self.own.jvm.is_out_of_reach(self.project, from, member.file)
                && self.visibility(from, member) == Visibility::Hidden
        };
        let is_hidden = member.file != from && self.has_flag(member, Flags::PRIVATE)
            || self.is_for_java(member)
            || self.is_builtin(class) && CURTAILED.iter().any(is_curtailed)
            || is_on_other_platform();
        !is_hidden
    }

    fn without_overridden(&self, found: Vec<Found<'p>>, from: FileId) -> Vec<Defined<'p>> {
        let mut kept: Vec<Found<'p>> = Vec::new();
        let is_few = found.len() <= MAX_CANDIDATES;
        for further in found {
            let hides = |nearer: &Found<'p>| {
                nearer.defined.symbol() == further.defined.symbol()
                    || nearer.class != further.class && self.overrides(&nearer.defined, &further.defined)
            };
            if !is_few || !kept.iter().any(hides) {
                kept.push(further);
            }
        }
        self.collapsed(kept.into_iter().map(|it| it.defined).collect(), from)
    }

    fn overrides(&self, nearer: &Defined<'p>, further: &Defined<'p>) -> bool {
        let signature = |it: &Defined<'p>| Signature::new(it.symbol(), it.bindings.clone());
        let receiver =
            |it: &Defined<'p>| Some(self.parameter_type(receiver_of(self, it.symbol())?, &it.bindings));
        let sort = |it: &Defined<'p>| self.definition(it.symbol()).namespaces;
        let have_same_receiver = match (receiver(nearer), receiver(further)) {
            (Some(ours), Some(theirs)) => self.is_same_type(&ours, &theirs),
            (ours, theirs) => ours == theirs,
        };
        sort(nearer).intersects(sort(further))
            && have_same_receiver
            && self.has_same_parameters(&signature(nearer), &signature(further))
    }

    /// What is read under a name: a property, a field, or a getter that Java declares. Facts do not say whether
    /// a field of Java's is public, but one that has a getter seldom is.
    pub(super) fn properties(&self, members: Lookup<'_, 'p>, name: &'p str, site: Site) -> Vec<Defined<'p>> {
        let found = members(name, Namespaces::VALUE);
        let package = |file| self.facts(file).package.map(|it| &self.facts(file)[it]);
        let is_in_sight = |it: &Defined<'p>| {
            let file = it.symbol().file;
            receiver_of(self, it.symbol()).is_none()
                && (is_kotlin(self, file)
                    || package(file) == package(site.file)
                    || self.is_in_heir(site, it.symbol()))
        };
        let plain = found.iter().find(|it| is_in_sight(it)).map(Defined::symbol);
        if plain.is_some_and(|it| self.definition(it).kind != Kind::Property) {
            return found;
        }
        // A class of Java's may override a property.
        let overrides = |getter: Symbol, property: Symbol| {
            let classes = self.member_of(getter).zip(self.member_of(property));
            !is_kotlin(self, getter.file) && classes.is_some_and(|(ours, theirs)| self.inherits(ours, theirs))
        };
        let mut getters = self.getters(members, name);
        getters.retain(|it| plain.is_none_or(|property| overrides(it.symbol(), property)));
        if getters.is_empty() { found } else { getters }
    }

    /// Whether the name at `site` is a bare one, in a class that inherits a member.
    fn is_in_heir(&self, site: Site, member: Symbol) -> bool {
        let inherits = |class| self.member_of(member).is_some_and(|owner| self.inherits(class, owner));
        enclosing_types(self, site).any(inherits)
    }

    fn getters(&self, members: Lookup<'_, 'p>, name: &'p str) -> Vec<Defined<'p>> {
        let mapped = MAPPED.iter().find(|it| it.0 == name).map(|it| it.1);
        let is_element = |it: Symbol| {
            let bases = self.member_of(it).into_iter().flat_map(|it| self.bases(it));
            bases
                .into_iter()
                .any(|it| matches!(it, Type::Instance(base, _) if self.name(base) == "$Annotation"))
        };
        let mut found = members(mapped.unwrap_or(name), Namespaces::METHOD);
        found.retain(|it| {
            let is_mapped = mapped
                .zip(self.member_of(it.symbol()))
                .is_some_and(|(name, class)| self.is_mapped(class, name));
            is_mapped || without_is(name).is_some() || is_element(it.symbol())
        });
        for getter in getter_names(name) {
            found.extend(members(&getter, Namespaces::METHOD));
        }
        found.retain(|it| self.is_java_accessor(it.symbol(), 0));
        found.truncate(1);
        found
    }

    /// Whether a class has a method of this name from Java's library.
    fn is_mapped(&self, class: Symbol, name: &str) -> bool {
        let mro = self.mro(class);
        mro.ancestors.iter().any(|it| {
            self.is_builtin(it.holder) && !self.own_members(it.holder, name, Namespaces::METHOD).is_empty()
        })
    }

    /// Whether a method has this many parameters, and Java declares it or what it overrides.
    pub(super) fn is_java_accessor(&self, method: Symbol, parameters: usize) -> bool {
        self.definition(method).kind == Kind::Method
            && value_parameters(self, method).len() == parameters
            && receiver_of(self, method).is_none()
            && (!is_kotlin(self, method.file) || self.has_flag(method, Flags::OVERRIDE))
    }

    /// Assigning to what is read by a getter calls the setter.
    pub(super) fn with_setter(
        &self,
        file: FileId,
        reference: &Reference,
        mut meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        let is_variable =
            matches!(self.facts(file)[reference.expression], Expr::Name { .. } | Expr::Member { .. });
        if reference.role == Role::Write
            && is_variable
            && let Some(Hit::Defined(getter)) = meaning.hits.first_mut()
            && let Some(setter) = self.setter(getter.symbol())
        {
            getter.places.insert(0, setter);
        }
        meaning
    }

    fn setter(&self, getter: Symbol) -> Option<Symbol> {
        let (class, name) = (self.member_of(getter)?, self.name(getter));
        let name = format!("set{}", name.strip_prefix("get").or_else(|| without_is(name))?);
        let mro = self.is_java_accessor(getter, 0).then(|| self.mro(class))?;
        let mut named =
            mro.ancestors.iter().flat_map(|it| self.own_members(it.holder, &name, Namespaces::METHOD));
        let result = self.plain_result(&Signature::of(getter));
        named.find(|&it| {
            let takes = |it| self.is_same_type(&self.parameter_type(it, &Bindings::default()), &result);
            self.is_java_accessor(it, 1) && value_parameters(self, it).all(takes)
        })
    }

    pub(super) fn companion(&self, class: Symbol) -> Option<Symbol> {
        let own = |part: Symbol| match self.expression(part.site(self.definition(part).value?)) {
            Expr::Definition(id) => Some(part.with(id)),
            _ => None,
        };
        let parts = || self.own.class_parts(self, class)?.iter().copied().find_map(own);
        self.definition(class).kind.is_class().then(|| own(class).or_else(parts))?
    }

    /// `Companion` leads to the companion that has no name.
    pub(super) fn through_alias(&self, member: Defined<'p>) -> Defined<'p> {
        let is_alias = self.definition(member.symbol()).kind == Kind::Alias;
        let companion =
            self.member_of(member.symbol()).filter(|_| is_alias).and_then(|it| self.companion(it));
        companion.map_or(member, |it| Defined::plain([it]))
    }

    /// A class, its other parts and the classes that it inherits from.
    pub(super) fn superclasses(&self, class: Symbol) -> Vec<Symbol> {
        let mro = self.mro(class);
        let classes = mro
            .ancestors
            .iter()
            .filter(|it| it.class == class || self.definition(it.holder).kind != Kind::Interface);
        classes.map(|it| it.holder).collect()
    }
}
