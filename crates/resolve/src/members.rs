//! Looking members up on types.

use crowfly_facts::{ANY_MEMBER, Flags, Kind, Spaces};
use smallvec::SmallVec;

use crate::Symbol;
use crate::evaluator::Evaluator;
use crate::lineage::Ancestor;
use crate::meaning::{Access, Defined, Hit, Meaning};
use crate::overloads::Fit;
use crate::types::{Bindings, Foreign, Type};

/// One member being looked up.
#[derive(Clone, Copy)]
struct Request<'a, 'p> {
    name: &'p str,
    spaces: Spaces,
    access: Access,
    /// What `Self` stands for in the member's type.
    receiver: &'a Type<'p>,
}

impl<'p> Evaluator<'p> {
    /// What `name` means after a value of type `receiver` and a dot.
    pub(crate) fn member(&self, receiver: &Type<'p>, name: &'p str, spaces: Spaces) -> Meaning<'p> {
        let request = Request { name, spaces, access: Access::Instance, receiver };
        self.search(receiver, request)
    }

    /// A bare name inside the type `owner`.
    pub(crate) fn implicit_member(&self, owner: Symbol, name: &'p str, spaces: Spaces) -> Meaning<'p> {
        let mut found = self.member(&Type::Parameter(owner), name, spaces);
        found.hits.retain(|hit| hit.is_found());
        found
    }

    /// A member of the bases of `owner`.
    pub(crate) fn super_member(&self, owner: Symbol, name: &'p str, spaces: Spaces) -> Meaning<'p> {
        let Type::Instance(class, bindings) = self.expand(&self.self_type(owner)) else {
            return Meaning::unknown(name);
        };
        let lineage = self.lineage(class);
        let inherited = &lineage.ancestors[lineage.ancestors.partition_point(|it| it.class == class)..];
        let request = Request { name, spaces, access: Access::Instance, receiver: &Type::Parameter(owner) };
        match self.search_ancestors(inherited, &bindings, request) {
            Some(found) => found,
            None if lineage.has_foreign_base && !lineage.has_unknown_base => {
                Hit::Unnamed(self.foreign_result(false)).into()
            }
            None => Meaning::unknown(name),
        }
    }

    /// The member that the key of a literal fills in.
    pub(crate) fn key(&self, expected: &Type<'p>, name: &'p str) -> Meaning<'p> {
        let mut found = self.member(expected, name, Spaces::VALUE);
        found.hits.retain(|hit| !matches!(hit, Hit::Missing { .. }));
        if found.hits.is_empty() { Hit::Unnamed(Type::Null).into() } else { found }
    }

    fn search(&self, subject: &Type<'p>, request: Request<'_, 'p>) -> Meaning<'p> {
        self.nested(|| self.search_expanded(&self.expand(subject), request))
            .unwrap_or_else(|| Meaning::unknown(request.name))
    }

    fn search_expanded(&self, subject: &Type<'p>, request: Request<'_, 'p>) -> Meaning<'p> {
        let Request { name, spaces, .. } = request;
        match subject {
            Type::Never => Meaning::default(),
            Type::Foreign(foreign) => self.foreign_member(*foreign, request),
            Type::Module(module, from) => self.export(module, *from, name, spaces),
            Type::Class(inner) => {
                self.search(inner, Request { access: Access::Class, receiver: inner, ..request })
            }
            Type::Union(arms) => {
                let is_receiver = request.receiver == subject;
                let of_arm = |arm| {
                    self.search(
                        arm,
                        Request { receiver: if is_receiver { arm } else { request.receiver }, ..request },
                    )
                };
                let mut all: Meaning = arms.iter().map(of_arm).collect();
                if all.is_found() {
                    all.hits.retain(|hit| !matches!(hit, Hit::Missing { .. }));
                }
                all
            }
            Type::Intersection(parts) => {
                let mut all: Meaning = parts.iter().map(|part| self.search(part, request)).collect();
                if all.is_found() {
                    all.hits.retain(|hit| hit.is_found());
                }
                all
            }
            Type::Instance(namespace, _) if self.definition(*namespace).kind == Kind::Module => {
                self.namespace_member(*namespace, name, spaces)
            }
            Type::Instance(class, bindings) => self.instance_member(*class, bindings, request),
            Type::Function(signatures) => {
                let statics = Request { access: Access::Class, ..request };
                let own = signatures.iter().find_map(|it| {
                    self.search_ancestors(&self.lineage(it.symbol).ancestors, &it.bindings, statics)
                });
                own.unwrap_or_else(|| self.function_member(request))
            }
            Type::Parameter(_) | Type::Literal(..) | Type::Tuple(_) => {
                let found = self.search(&self.apparent(subject), request);
                if found.is_found() { found } else { self.blanket_member(request).unwrap_or(found) }
            }
            _ => Meaning::unknown(name),
        }
    }

    /// The type whose members a parameter, literal or tuple has.
    pub(crate) fn apparent(&self, subject: &Type<'p>) -> Type<'p> {
        match self.expand(subject) {
            Type::Parameter(parameter) => {
                let bound = match self.definition(parameter).kind {
                    Kind::TypeParameter => self.bound(parameter),
                    _ => self.self_type(parameter),
                };
                self.nested(|| self.apparent(&bound)).unwrap_or(Type::Unknown)
            }
            Type::Literal(class, _) => Type::Instance(class, Bindings::default()),
            Type::Tuple(parts) => match self.builtin_class(self.dialect.tuple_class) {
                Some(class) => {
                    let element = Type::union(parts.iter().cloned());
                    Type::Instance(
                        class,
                        self.type_parameters(class).iter().map(|&it| (it, element.clone())).collect(),
                    )
                }
                None => Foreign::instance("", true),
            },
            other => other,
        }
    }

    /// All that is known of a type parameter.
    pub(crate) fn bound(&self, parameter: Symbol) -> Type<'p> {
        let root = self.builtin_class(self.dialect.root_class).filter(|_| !self.dialect.dynamic);
        match root {
            _ if !self.definition(parameter).bases.is_empty() => Type::intersection(self.bases(parameter)),
            Some(root) => Type::Instance(root, Bindings::default()),
            None => self.mirrored(parameter).map_or(Type::Unknown, |it| Type::intersection(self.bases(it))),
        }
    }

    /// The type parameter of a class that one of its extension's stands for.
    fn mirrored(&self, parameter: Symbol) -> Option<Symbol> {
        let facts = self.facts(parameter.file);
        let owner = facts[facts[parameter.id].scope].owner.filter(|&id| facts[id].kind == Kind::Extension)?;
        let Type::Instance(_, bindings) = self.self_type(parameter.with(owner)) else { return None };
        bindings.iter().find(|(_, bound)| *bound == Type::Parameter(parameter)).map(|(theirs, _)| *theirs)
    }

    fn function_member(&self, request: Request<'_, 'p>) -> Meaning<'p> {
        let class = self.builtin_class(self.dialect.function_class);
        let request = Request { access: Access::Instance, ..request };
        class
            .and_then(|class| {
                self.search_ancestors(&self.lineage(class).ancestors, &Bindings::default(), request)
            })
            .unwrap_or_else(|| Meaning::unknown(request.name))
    }

    fn instance_member(
        &self,
        class: Symbol,
        bindings: &Bindings<'p>,
        request: Request<'_, 'p>,
    ) -> Meaning<'p> {
        let lineage = self.lineage(class);
        let bindings = self.complete(class, bindings);
        let own = |name| {
            self.search_ancestors(
                &lineage.ancestors,
                &bindings,
                Request { name, spaces: Spaces::all(), ..request },
            )
        };
        if let Some(found) = self.search_ancestors(&lineage.ancestors, &bindings, request) {
            return found;
        }
        if let Some(mapped) = self.mapped_member(class, &bindings, request.name, request.spaces) {
            return mapped;
        }
        if let Some(blanket) = self.blanket_member(request) {
            return blanket;
        }
        if request.access == Access::Instance
            && let Some(target) = self.dereferenced(&Type::Instance(class, bindings.clone()))
        {
            return self.search(&target, Request { receiver: &target, ..request });
        }
        if let Some(any) = own(ANY_MEMBER) {
            return self.indexed_member(&self.value_of(&any), request.name);
        }
        if request.access == Access::Class && self.dialect.dynamic {
            let inherited = self.function_member(request);
            if inherited.is_found() {
                return inherited;
            }
        }
        if lineage.has_unknown_base {
            return Meaning::unknown(request.name);
        }
        // A library's trait adds too few members to explain one that a type of ours lacks.
        let has_foreign_base =
            lineage.has_foreign_base && (!self.dialect.bases_are_traits || self.is_prelude(class));
        Hit::Missing { class, name: request.name, has_foreign_base }.into()
    }

    /// What a smart pointer points at.
    pub(crate) fn dereferenced(&self, pointer: &Type<'p>) -> Option<Type<'p>> {
        let name = self.dialect.dereference?;
        let Type::Instance(class, bindings) = self.apparent(pointer) else { return None };
        let request = Request { name, spaces: Spaces::all(), access: Access::Instance, receiver: pointer };
        let method =
            self.search_ancestors(&self.lineage(class).ancestors, &self.complete(class, &bindings), request)?;
        let method = self.value_of(&method);
        // In a parameter's type, `Expression<Func<T, R>>`, the variables are yet to be inferred.
        let open = pointer.has_variables().then(|| self.signatures_of(&method, false).into_iter().next());
        Some(match open.flatten() {
            Some(signature) => self.return_type(&signature, &signature.bindings),
            None => self.result_without_arguments(&method),
        })
    }

    /// A member that only an index signature provides. One of unknown values may be any object.
    fn indexed_member(&self, value: &Type<'p>, name: &'p str) -> Meaning<'p> {
        if value.is_vague() { Meaning::unknown(name) } else { Hit::Unnamed(value.clone()).into() }
    }

    /// The definitions of `name` in the holder's own member scope.
    pub(crate) fn own_members(&self, holder: Symbol, name: &str, spaces: Spaces) -> SmallVec<[Symbol; 2]> {
        let facts = self.facts(holder.file);
        let Some((scope, name)) =
            self.definition(holder).members.and_then(|scope| Some((scope, facts.find_name(name)?)))
        else {
            return SmallVec::new();
        };
        let spaces = if spaces.intersects(Spaces::DORMANT) { spaces.in_any_build() } else { spaces };
        let named = facts.named_in(scope, name).iter().filter(|&&id| facts[id].spaces.intersects(spaces));
        named.map(|&id| holder.with(id)).collect()
    }

    fn search_ancestors(
        &self,
        ancestors: &[Ancestor<'p>],
        bindings: &Bindings<'p>,
        request: Request<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        let mut found = Meaning::default();
        let mut nearest: Option<&Ancestor> = None;
        for ancestor in ancestors {
            let mut places = self.own_members(ancestor.holder, request.name, request.spaces);
            self.keep_preferred(&mut places, request);
            if places.is_empty()
                || !self.extension_applies(ancestor, bindings)
                || !self.lends(ancestor, ancestors)
            {
                continue;
            }
            let member_bindings = self.member_bindings(ancestor, bindings, request.receiver);
            if self.definition(places[0]).kind == Kind::Alias {
                let ids = places.iter().map(|place| place.id).collect();
                return Some(self.follow_aliases(ancestor.holder.file, ids, request.spaces));
            }
            let mut more = self.split_overloads(places, &member_bindings, request.access)?;
            more.are_rivals |= self.implements_trait(ancestor.holder);
            match nearest {
                None => (found, nearest) = (more, Some(ancestor)),
                Some(nearest) => self.add_further(&mut found, more, nearest.class == ancestor.class),
            }
        }
        nearest.map(|_| found)
    }

    /// Whether an ancestor's members are the type's own. A prelude's classes leave theirs to their interfaces.
    fn lends(&self, ancestor: &Ancestor<'p>, all: &[Ancestor<'p>]) -> bool {
        let is_interface = |it: &Ancestor| self.definition(it.holder).kind == Kind::Interface;
        let is_builtin_class =
            |it: &Ancestor| self.is_prelude(it.holder) && !is_interface(it) && it.distance < u32::MAX / 2;
        !self.dialect.redeclares_interfaces
            || !is_interface(ancestor)
            || is_interface(&all[0])
            || self.is_prelude(ancestor.holder) && all.iter().any(is_builtin_class)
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

    fn implements_trait(&self, holder: Symbol) -> bool {
        let definition = self.definition(holder);
        definition.kind == Kind::Extension && !definition.bases.is_empty() && !self.dialect.dynamic
    }

    /// Where a name has both static and instance members, keeps those that suit `access`.
    fn keep_preferred(&self, places: &mut SmallVec<[Symbol; 2]>, request: Request<'_, 'p>) {
        let suits = |place: Symbol| self.has_flag(place, Flags::STATIC) == (request.access == Access::Class);
        // Overloads compete whether static or not, except in an import, which searches every space.
        let compete = self.dialect.overloads_are_symbols && !request.spaces.contains(Spaces::VALUE);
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
        let is_embedded = ancestor.distance > 0 && self.dialect.inheritance == crate::Inheritance::Embedding;
        let receiver =
            if is_embedded { Type::Instance(ancestor.class, own.clone()) } else { receiver.clone() };
        Bindings::from_iter([(holder, receiver)]).and(own.iter().cloned())
    }

    /// Decides what a definition further up the lineage adds to the nearest one, which usually hides it.
    fn add_further(&self, found: &mut Meaning<'p>, more: Meaning<'p>, same_class: bool) {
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
        let is_typed = |defined: &Defined| defined.places.iter().any(|&place| self.is_typed(place));
        let is_assigned = nearest.places.iter().all(|&place| self.has_flag(place, Flags::ASSIGNED));
        let governs = self.dialect.declarations_govern_subtypes && is_typed(further) && !is_typed(nearest);
        if governs {
            let overridden = std::mem::replace(nearest, further.clone());
            nearest.places.extend(overridden.places);
        } else if is_assigned && !self.is_prelude(further.symbol()) || same_class && !more.are_rivals {
            nearest.places.extend(further.places.iter().copied());
            nearest.bindings = nearest.bindings.and(further.bindings.iter().cloned());
        }
    }

    fn is_typed(&self, symbol: Symbol) -> bool {
        let definition = self.definition(symbol);
        definition.declared.is_some() || !matches!(definition.kind, Kind::Field | Kind::Variant)
    }

    /// A member that an extension gives to every type within its bounds.
    fn blanket_member(&self, request: Request<'_, 'p>) -> Option<Meaning<'p>> {
        let all = self.blanket_extensions();
        let (builtin, own): (Vec<_>, Vec<_>) =
            all.iter().partition(|(extension, _)| self.is_prelude(*extension));
        own.into_iter().chain(builtin).find_map(|(extension, _)| {
            self.extension_member(*extension, request)
                .filter(|_| self.blanket_applies(*extension, request.receiver))
        })
    }

    pub(crate) fn blanket_applies(&self, extension: Symbol, subject: &Type<'p>) -> bool {
        let Type::Parameter(parameter) = self.self_type(extension) else { return false };
        self.bases(parameter).all(|bound| match bound {
            Type::Instance(contract, _) if self.is_prelude(contract) && self.is_prelude(extension) => {
                self.upcast(subject, contract).is_some()
            }
            _ => self.fit(subject, &bound) > Fit::No,
        })
    }

    /// A member of an extension or of the trait that it implements.
    fn extension_member(&self, extension: Symbol, request: Request<'_, 'p>) -> Option<Meaning<'p>> {
        let lineage = self.lineage(extension);
        let has_member =
            |it: &Ancestor| !self.own_members(it.holder, request.name, request.spaces).is_empty();
        let ancestor = lineage.ancestors.iter().find(|it| has_member(it) && it.distance <= 1)?;
        let bindings = self.rebind(ancestor, &self.extension_bindings(extension, request.receiver));
        let bindings =
            Bindings::from_iter([(ancestor.holder, request.receiver.clone())]).and(bindings.iter().cloned());
        self.split_overloads(
            self.own_members(ancestor.holder, request.name, request.spaces),
            &bindings,
            request.access,
        )
    }

    fn foreign_member(&self, foreign: Foreign<'p>, request: Request<'_, 'p>) -> Meaning<'p> {
        let extensions = self.extensions_named(foreign.name);
        let on_foreign = extensions.iter().filter(|(_, target)| matches!(target, Type::Foreign(_)));
        let mut added: Meaning =
            on_foreign.filter_map(|(extension, _)| self.extension_member(*extension, request)).collect();
        added.hits.retain(|hit| matches!(hit, Hit::Defined(defined) if !self.is_prelude(defined.symbol())));
        if added.is_found() {
            return Meaning { are_rivals: !self.dialect.dynamic, ..added };
        }
        let name = if foreign.is_path || request.access == Access::Class { request.name } else { "" };
        let value = match foreign.is_path || request.access == Access::Class {
            true => Type::Foreign(Foreign { name, is_path: true, carries: foreign.carries }),
            false => self.foreign_result(foreign.carries),
        };
        Hit::Unnamed(value).into()
    }

    /// What comes out of a library's object. Without dynamic typing it can only be one of the
    /// project's types if one went in.
    pub(crate) fn foreign_result(&self, carries: bool) -> Type<'p> {
        if carries || self.dialect.dynamic { Type::Unknown } else { Foreign::instance("", false) }
    }

    /// What a member gives that a class can only have from a library, or from a part of a builtin
    /// that the prelude leaves out.
    pub(crate) fn inherited_foreign_result(&self, class: Symbol) -> Type<'p> {
        let lineage = self.lineage(class);
        let builtins = lineage.ancestors.iter().filter(|it| self.is_prelude(it.holder));
        let arguments = builtins.flat_map(|it| it.bindings.iter()).map(|(_, bound)| bound.clone());
        self.foreign_result(arguments.chain(self.foreign_bases(class)).any(|it| self.carries_project(&it)))
    }

    /// Whether a library that is handed this type could hand one of the project's back.
    pub(crate) fn carries_project(&self, subject: &Type<'p>) -> bool {
        subject.any(&mut |inner| match inner {
            Type::Instance(symbol, _) | Type::Alias(symbol, _) => !self.is_prelude(*symbol),
            Type::Foreign(foreign) => foreign.carries,
            Type::Unknown | Type::Parameter(_) | Type::Function(_) | Type::Deferred(..) => true,
            _ => false,
        })
    }
}
