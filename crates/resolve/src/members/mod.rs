//! Looking members up on types.

mod foreign;
pub(crate) mod mro;
pub(crate) mod subtypes;

use crowfly_facts::{ANY_MEMBER, Flags, Kind, Namespaces};
use smallvec::SmallVec;

use crate::calls::signatures::Invocation;
use crate::context::Types;
use crate::meaning::{Access, Hit, Meaning};
use crate::members::mro::Ancestor;
use crate::types::{Bindings, Foreign, Type};
use crate::{Symbol, narrow_context};

/// One member being looked up.
#[derive(Clone, Copy)]
pub struct MemberQuery<'a, 'p> {
    /// Its name.
    pub name: &'p str,
    /// The namespaces to search.
    pub namespaces: Namespaces,
    /// What stood before the dot.
    pub access: Access,
    /// What `Self` stands for in the member's type.
    pub receiver: &'a Type<'p>,
}

struct MemberSearch<'e, 'p> {
    cx: &'e Types<'e, 'p>,
}

narrow_context!(MemberSearch: Types);

impl<'p> Types<'_, 'p> {
    /// What `name` means after a value of type `receiver` and a dot.
    pub fn member(&self, receiver: &Type<'p>, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let query = MemberQuery { name, namespaces, access: Access::Instance, receiver };
        MemberSearch { cx: self }.search(receiver, query)
    }

    /// A bare name inside the type `owner`.
    pub fn implicit_member(&self, owner: Symbol, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let mut found = self.member(&Type::Parameter(owner), name, namespaces);
        found.hits.retain(|hit| hit.is_found());
        found
    }

    /// A member of the bases of `owner`. The search starts behind the ancestor `after`, if that is given.
    pub(crate) fn super_member(
        &self,
        owner: Symbol,
        after: Option<&Type<'p>>,
        name: &'p str,
        namespaces: Namespaces,
    ) -> Meaning<'p> {
        let Type::Instance(class, bindings) = self.expand(&self.self_type(owner)) else {
            return Meaning::unknown(name);
        };
        let mro = self.mro(class);
        let after = match after {
            None => class,
            Some(Type::Instance(after, _)) => *after,
            Some(_) => return Meaning::unknown(name),
        };
        let Some(last) = mro.ancestors.iter().rposition(|it| it.class == after) else {
            return Meaning::unknown(name);
        };
        let inherited = &mro.ancestors[last + 1..];
        let query =
            MemberQuery { name, namespaces, access: Access::Instance, receiver: &Type::Parameter(owner) };
        match (MemberSearch { cx: self }).search_ancestors(inherited, &bindings, query) {
            Some(found) => found,
            None if mro.has_foreign_base && !mro.has_unknown_base => {
                Hit::Unnamed(self.inherited_foreign_result(class)).into()
            }
            None => Meaning::unknown(name),
        }
    }

    /// The member that the key of a literal fills in.
    pub fn key(&self, expected: &Type<'p>, name: &'p str) -> Meaning<'p> {
        if let Type::Foreign(Foreign { carries: false, .. }) = self.expand(expected) {
            return Hit::Unnamed(self.foreign_result(false)).into();
        }
        let mut found = self.member(expected, name, Namespaces::VALUE);
        found.hits.retain(|hit| !matches!(hit, Hit::Missing { .. }));
        if found.hits.is_empty() { Hit::Unnamed(Type::Null).into() } else { found }
    }

    /// What a smart pointer points at.
    pub fn dereferenced(&self, pointer: &Type<'p>) -> Option<Type<'p>> {
        let name = self.dialect.dereference?;
        let Type::Instance(class, bindings) = self.apparent(pointer) else { return None };
        let query =
            MemberQuery { name, namespaces: Namespaces::all(), access: Access::Instance, receiver: pointer };
        let method = MemberSearch { cx: self }.search_ancestors(
            &self.mro(class).ancestors,
            &self.complete(class, &bindings),
            query,
        )?;
        let method = self.value_of(&method);
        // In a parameter's type, `Expression<Func<T, R>>`, the variables are yet to be inferred.
        let open =
            pointer.has_variables().then(|| self.signatures_of(&method, Invocation::Call).into_iter().next());
        Some(match open.flatten() {
            Some(signature) => self.return_type(&signature, &signature.bindings),
            None => self.result_without_arguments(&method),
        })
    }
}

impl<'p> MemberSearch<'_, 'p> {
    fn search(&self, subject: &Type<'p>, query: MemberQuery<'_, 'p>) -> Meaning<'p> {
        self.nested(|| self.search_expanded(&self.expand(subject), query))
            .unwrap_or_else(|| Meaning::unknown(query.name))
    }

    fn search_expanded(&self, subject: &Type<'p>, query: MemberQuery<'_, 'p>) -> Meaning<'p> {
        let MemberQuery { name, namespaces, .. } = query;
        match subject {
            Type::Never => Meaning::default(),
            Type::Foreign(foreign) => self.foreign_member(*foreign, query),
            Type::Module(module, from) => self.evaluator().export(module, *from, name, namespaces),
            Type::Class(inner) => {
                self.search(inner, MemberQuery { access: Access::Class, receiver: inner, ..query })
            }
            Type::Union(arms) => {
                let is_receiver = query.receiver == subject;
                let of_arm = |arm| {
                    self.search(
                        arm,
                        MemberQuery { receiver: if is_receiver { arm } else { query.receiver }, ..query },
                    )
                };
                let mut all: Meaning = arms.iter().map(of_arm).collect();
                if all.is_found() {
                    all.hits.retain(|hit| !matches!(hit, Hit::Missing { .. }));
                }
                all
            }
            Type::Intersection(parts) => {
                let mut all: Meaning = parts.iter().map(|part| self.search(part, query)).collect();
                if all.is_found() {
                    all.hits.retain(|hit| hit.is_found());
                }
                all
            }
            Type::Instance(namespace, _) if self.definition(*namespace).kind == Kind::Module => {
                self.evaluator().namespace_member(*namespace, name, namespaces)
            }
            Type::Instance(class, bindings) => {
                let cx = self.in_language_of(class.file);
                let own = cx.semantics().own_search(&cx, subject, query);
                own.unwrap_or_else(|| MemberSearch { cx: &cx }.instance_member(*class, bindings, query))
            }
            Type::Function(signatures) => {
                let statics = MemberQuery { access: Access::Class, ..query };
                let own = signatures.iter().find_map(|it| {
                    self.search_ancestors(&self.mro(it.symbol).ancestors, &it.bindings, statics)
                });
                own.unwrap_or_else(|| self.function_member(query))
            }
            Type::Parameter(_) | Type::Literal(..) | Type::Tuple(_) => {
                let found = self.search(&self.apparent(subject), query);
                if found.is_found() {
                    found
                } else {
                    self.semantics().implied_member(self, subject, query).unwrap_or(found)
                }
            }
            _ => Meaning::unknown(name),
        }
    }

    fn function_member(&self, query: MemberQuery<'_, 'p>) -> Meaning<'p> {
        let class = self.builtin_class(self.dialect.function_class);
        let query = MemberQuery { access: Access::Instance, ..query };
        class
            .and_then(|class| self.search_ancestors(&self.mro(class).ancestors, &Bindings::default(), query))
            .unwrap_or_else(|| Meaning::unknown(query.name))
    }

    fn instance_member(
        &self,
        class: Symbol,
        bindings: &Bindings<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Meaning<'p> {
        let mro = self.mro(class);
        let bindings = self.complete(class, bindings);
        let own = |name| {
            self.search_ancestors(
                &mro.ancestors,
                &bindings,
                MemberQuery { name, namespaces: Namespaces::all(), ..query },
            )
        };
        if let Some(found) = self.search_ancestors(&mro.ancestors, &bindings, query) {
            return found;
        }
        let instance = Type::Instance(class, bindings.clone());
        if let Some(implied) = self.semantics().implied_member(self, &instance, query) {
            return implied;
        }
        if query.access == Access::Instance
            && let Some(target) = self.dereferenced(&instance)
        {
            return self.search(&target, MemberQuery { receiver: &target, ..query });
        }
        if let Some(unseen) = self.semantics().unseen_member(self, &instance, query) {
            return unseen;
        }
        if let Some(any) = own(ANY_MEMBER) {
            return self.indexed_member(&self.value_of(&any), query.name);
        }
        if query.access == Access::Class && self.dialect.dynamic {
            let inherited = self.function_member(query);
            if inherited.is_found() {
                return inherited;
            }
        }
        if mro.has_unknown_base {
            return Meaning::unknown(query.name);
        }
        let has_foreign_base = self.semantics().may_have_foreign_members(self, class, &mro);
        Hit::Missing { class, name: query.name, has_foreign_base }.into()
    }

    /// A member that only an index signature provides. One of unknown values may be any object.
    fn indexed_member(&self, value: &Type<'p>, name: &'p str) -> Meaning<'p> {
        if value.is_vague() { Meaning::unknown(name) } else { Hit::Unnamed(value.clone()).into() }
    }

    fn search_ancestors(
        &self,
        ancestors: &[Ancestor<'p>],
        bindings: &Bindings<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        let mut found = Meaning::default();
        let mut nearest: Option<&Ancestor> = None;
        for ancestor in ancestors {
            let mut places = self.own_members(ancestor.holder, query.name, query.namespaces);
            // No code of an installed package is evaluated, so nothing can reach what it keeps to itself.
            places.retain(|it| !(self.has_flag(*it, Flags::ASSEMBLY_PRIVATE) && self.is_installed(*it)));
            self.keep_preferred(&mut places, query);
            if places.is_empty()
                || !self.extension_applies(ancestor, bindings)
                || !self.semantics().inherits_members(self, ancestor, ancestors)
            {
                continue;
            }
            let member_bindings = self.member_bindings(ancestor, bindings, query.receiver);
            if self.definition(places[0]).kind == Kind::Alias {
                let ids = places.iter().map(|place| place.id).collect();
                return Some(self.evaluator().follow_aliases(ancestor.holder.file, ids, query.namespaces));
            }
            let mut more = self.split_overloads(places, &member_bindings, query.access)?;
            more.are_rivals |= self.semantics().has_rival_members(self, ancestor.holder);
            match nearest {
                None => (found, nearest) = (more, Some(ancestor)),
                Some(nearest) => self.add_further(&mut found, more, nearest, ancestor),
            }
        }
        nearest.map(|_| found)
    }

    /// An extension of `Parser<Json>` gives nothing to a `Parser<Yaml>`.
    fn extension_applies(&self, ancestor: &Ancestor<'p>, bindings: &Bindings<'p>) -> bool {
        if ancestor.distance > 0 || self.definition(ancestor.holder).kind != Kind::Extension {
            return true;
        }
        let Type::Instance(_, wanted) = self.expand(&self.self_type(ancestor.holder)) else { return true };
        wanted.iter().all(|(parameter, wanted)| {
            match (self.expand(wanted), bindings.get(*parameter).map(|it| self.expand(it))) {
                (Type::Instance(wanted, _), Some(Type::Instance(actual, _))) => {
                    self.is_same_class(wanted, actual)
                }
                _ => true,
            }
        })
    }

    /// Where a name has both static and instance members, keeps those that suit `access`.
    fn keep_preferred(&self, places: &mut SmallVec<[Symbol; 2]>, query: MemberQuery<'_, 'p>) {
        let suits = |place: Symbol| self.has_flag(place, Flags::STATIC) == (query.access == Access::Class);
        // Overloads compete whether static or not, except in an import, which searches every namespace.
        let compete = self.dialect.overloads_are_symbols && !query.namespaces.contains(Namespaces::VALUE);
        if places.len() > 1 && !compete && places.iter().any(|&place| suits(place)) {
            places.retain(|place| suits(*place));
        }
        places.sort_by_key(|&place| self.has_flag(place, Flags::ASSIGNED));
    }

    fn member_bindings(
        &self,
        ancestor: &Ancestor<'p>,
        bindings: &Bindings<'p>,
        receiver: &Type<'p>,
    ) -> Bindings<'p> {
        let holder = ancestor.holder;
        let own = if self.definition(holder).kind == Kind::Extension && ancestor.distance == 0 {
            self.extension_bindings(holder, &Type::Instance(ancestor.class, bindings.clone()))
        } else {
            self.rebind(ancestor, bindings)
        };
        let receiver = self.semantics().self_in(ancestor, &own, receiver);
        Bindings::from_iter([(holder, receiver)]).and(own.iter().cloned())
    }

    /// Decides what a definition further up the MRO adds to the nearest one, which usually hides it.
    fn add_further(
        &self,
        found: &mut Meaning<'p>,
        more: Meaning<'p>,
        near: &Ancestor<'p>,
        far: &Ancestor<'p>,
    ) {
        let same_class = near.class == far.class;
        if found.are_rivals {
            if more.are_rivals && (same_class || self.dialect.overloads_are_symbols) {
                found.extend(more);
            }
            return;
        }
        let (Some(Hit::Defined(nearest)), Some(further)) = (found.hits.first_mut(), more.defined().next())
        else {
            return;
        };

        if self.semantics().is_out_of_reach(self, further) {
            return;
        }
        let is_assigned = nearest.places.iter().all(|&place| self.has_flag(place, Flags::ASSIGNED));
        if self.semantics().is_out_of_reach(self, nearest) {
            *nearest = further.clone();
        } else if self.semantics().prefers_inherited(self, further, nearest) {
            let overridden = std::mem::replace(nearest, further.clone());
            nearest.places.extend(overridden.places);
        } else if is_assigned && self.is_ours(further.symbol()) || same_class && !more.are_rivals {
            nearest.places.extend(further.places.iter().copied());
            nearest.bindings = nearest.bindings.and(further.bindings.iter().cloned());
        }
    }
}
