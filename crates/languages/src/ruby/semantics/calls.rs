//! Calls: their receiver, their method, and the members that their symbols and keywords name.
//!
//! Two types in the stubs say what RBS cannot. A symbol that is passed as `Crowfly::MemberName[T]` names a method of
//! `T`, and so does each keyword that `**Crowfly::Attributes[T]` takes.

use std::rc::Rc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces, Reference};
use crowfly_resolve::semantics::{
    Call, Callee, Defined, Foreign, Hit, Invocation, Meaning, Reach, Signature, Site, Slot, Type, Types,
};
use crowfly_resolve::{Evidence, FileId, Symbol};

use super::super::{BLOCK, CONSTRUCTOR, READER, VARIABLE, WRITER};
use super::Ruby;
use super::ancestors::{Object, Unseen};
use super::members::this_of;

impl<'p> Ruby<'_, 'p> {
    pub(super) fn is_self(&self, receiver: Site) -> bool {
        match self.expression(receiver) {
            Expr::ClassOf(inner) => matches!(self.expression(receiver.with(inner)), Expr::This(_)),
            other => matches!(other, Expr::This(_) | Expr::BlockThis { .. } | Expr::SuperAfter { .. }),
        }
    }

    /// The type of a receiver, and how that is known. A block mostly runs on the `self` around it.
    pub(super) fn receiver(&self, site: Site) -> (Type<'p>, Evidence) {
        let Expr::BlockThis { expected, outer } = self.expression(site) else {
            return (self.value(site), Evidence::Proven);
        };
        self.memoise(
            &self.memos.block_receivers,
            site,
            || (Type::Unknown, Evidence::Proven),
            || {
                let of_arm = |arm: &Type<'p>| {
                    let signature =
                        if let Type::Function(signatures) = arm { signatures.first() } else { None };
                    let bound = signature.and_then(|it| {
                        let first =
                            *self.facts(it.symbol.file)[self.definition(it.symbol).parameters].first()?;
                        let first =
                            Some(it.symbol.with(first)).filter(|&it| self.has_flag(it, Flags::RECEIVER))?;
                        Some((
                            self.forget_variables(&self.parameter_type(first, &it.bindings)),
                            Evidence::Proven,
                        ))
                    });
                    bound.unwrap_or_else(|| {
                        let (outer, evidence) = self.receiver(site.with(outer));
                        let is_sure = signature.is_some() || self.is_iteration(site.with(expected));
                        (outer, if is_sure { evidence } else { Evidence::Inferred })
                    })
                };
                let mut arms = self.expand(&self.value(site.with(expected))).arms().to_vec();
                // A parameter may take a method's name instead of a lambda.
                if arms.iter().any(|it| matches!(it, Type::Function(_))) {
                    arms.retain(|it| !matches!(it, Type::Instance(..)));
                }
                let all = Vec::from_iter(arms.iter().map(of_arm));
                let evidence = all.iter().map(|it| it.1).min().unwrap_or_default();
                (Type::union(all.into_iter().map(|it| it.0)), evidence)
            },
        )
    }

    /// Whether a block is given to a method that is named like one of the core's that only yield, such as `each`.
    fn is_iteration(&self, expected: Site) -> bool {
        let facts = self.facts(expected.file);
        let Expr::ArgumentType { call, .. } = facts[expected.id] else { return false };
        let Expr::Call { callee, .. } = facts[call] else { return false };
        let Some(name) = facts.last_name(callee).map(|it| &facts[it]) else { return false };
        let collections = ["Enumerable", "Enumerator", "Array", "Hash", "String", "Integer"].into_iter();
        let mut collections = collections.filter_map(|it| self.builtin_class(Some(it)));
        name == "tap" || collections.any(|it| !self.own_members(it, name, READER).is_empty())
    }

    /// The method or the instance variable `name` of the value at `base`.
    pub(super) fn sent(&self, base: Site, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        if let Expr::SuperAfter { after, .. } = self.expression(base) {
            return self.inherited(&self.value(base.with(after)), name, namespaces);
        }
        let (receiver, evidence) = self.receiver(base);
        let mut found = self.member(&receiver, name, namespaces);
        found.hits.iter_mut().for_each(|hit| self.settle_foreign(hit, &receiver, name));
        if self.is_self(base) && namespaces == READER && !found.is_found() {
            found = self.function(base.file, name, &found).unwrap_or(found);
        }
        if evidence != Evidence::Proven && !found.places().any(|it| self.is_ours(it)) {
            found.push(Hit::Unknown(name));
        }
        self.weighed(found, evidence)
    }

    /// One symbol is proven only if the receiver can have no other.
    fn weighed(&self, found: Meaning<'p>, evidence: Evidence) -> Meaning<'p> {
        let identity = |it: &Defined| it.places.iter().copied().min();
        let first = found.defined().next().and_then(identity);
        let is_sole = found.hits.iter().all(|hit| matches!(hit, Hit::Defined(it) if identity(it) == first));
        self.unproven(found, if is_sole { evidence } else { Evidence::Inferred })
    }

    /// A library's class has its own methods, unless the workspace extends it. They may give anything.
    fn settle_foreign(&self, hit: &mut Hit<'p>, receiver: &Type<'p>, name: &'p str) {
        if let Hit::Unnamed(Type::Foreign(found)) = *hit {
            *hit = match receiver {
                Type::Foreign(class) if self.extensions_named(class.name).is_empty() => {
                    let instance = Type::Foreign(Foreign { is_path: false, is_attribute: false, ..found });
                    Hit::Unnamed(if name == "new" { instance } else { Type::Unknown })
                }
                _ => Hit::Unknown(name),
            };
        }
    }

    /// A method that is defined at the top level, which every object has once its file is loaded.
    fn function(&self, file: FileId, name: &'p str, otherwise: &Meaning<'p>) -> Option<Meaning<'p>> {
        let mut all = self.candidates(name, READER, Reach::TopLevel).to_vec();
        let is_own = all.iter().any(|it| it.file == file);
        all.retain(|it| !is_own || it.file == file);
        let first = all.first()?.file;
        let is_closed = matches!(otherwise.hits[..], [Hit::Missing { has_foreign_base: false, .. }]);
        let evidence = if is_closed { Evidence::Proven } else { Evidence::Inferred };
        all.iter().all(|it| it.file == first).then(|| self.unproven(Meaning::of(all), evidence))
    }

    /// What `super` calls in a method of `this`. After a module, that depends on what includes it.
    fn inherited(&self, this: &Type<'p>, name: &'p str, namespaces: Namespaces) -> Meaning<'p> {
        let Some(owner) = self.object(this) else { return Meaning::unknown(name) };
        let after = |object: Object| {
            let links = &self.ancestors(object).links;
            let later = &links[links.iter().position(|it| it.is(owner))? + 1..];
            self.among(later, &if object == owner { this.clone() } else { this_of(object) }, name, namespaces)
        };
        let of_hosts = || {
            self.unproven(self.takers(owner).into_iter().filter_map(after).collect(), Evidence::Inferred)
                .if_any()
        };
        let otherwise = || match self.definition(owner.class).kind {
            Kind::Class if name == CONSTRUCTOR && self.ancestors(owner).unseen != Unseen::Anything => {
                Hit::Unnamed(Type::Unknown).into()
            }
            Kind::Class => self.missing(owner, name),
            _ => Meaning::unknown(name),
        };
        after(owner)
            .or_else(of_hosts)
            .or_else(|| self.universal(this, name, namespaces))
            .unwrap_or_else(otherwise)
    }

    /// The workspace's `initialize` that a call of `new` runs.
    pub(super) fn constructors(&self, call: Site) -> Option<Rc<[Callee<'p>]>> {
        let facts = self.facts(call.file);
        let Expr::Call { callee, .. } = facts[call.id] else { return None };
        let Expr::Member { base, name, .. } = facts[callee] else { return None };
        let class @ Type::Class(_) = (&facts[name] == "new").then(|| self.value(call.with(base)))? else {
            return None;
        };
        let signatures = self.signatures_of(&class, Invocation::New);
        let is_written =
            |it: &Signature| self.definition(it.symbol).kind == Kind::Constructor && self.is_ours(it.symbol);
        let runs = signatures.first().is_some_and(is_written)
            && !self.meaning(call.with(callee)).places().any(|it| self.is_ours(it));
        runs.then(|| Rc::from([Callee::Known(signatures)]))
    }

    /// The constructor that the token `new` stands for, where no constant before it does.
    pub(super) fn constructor_at(&self, file: FileId, reference: &Reference) -> Option<Meaning<'p>> {
        let site = Site { file, id: reference.expression };
        let Expr::Member { base, namespaces: READER, .. } = self.expression(site) else { return None };
        let callees = self.constructors(site.with(reference.call?))?;
        let is_named = self.paths().spelling(site.with(base)).is_some();
        (!is_named).then(|| {
            self.unproven(
                Meaning::of(signatures(&callees).map(|it| it.symbol)),
                self.receiver(site.with(base)).1,
            )
        })
    }

    /// The keyword parameter, or else the attribute, that a keyword names.
    pub(super) fn keyword(&self, call: Site, name: &'p str) -> Meaning<'p> {
        let is_keyword = |&it: &Symbol| {
            self.name(it) == name
                && self.definition(it).flags & (Flags::KEYWORD | Flags::VARIADIC) == Flags::KEYWORD
        };
        let (callees, mut found) = (self.callees(call), Meaning::default());
        for signature in signatures(&callees) {
            let methods = if self.is_ours(signature.symbol) {
                self.places(signature.symbol)
            } else {
                vec![signature.symbol]
            };
            let parameters = Vec::from_iter(
                methods.into_iter().flat_map(|it| self.parameters(&Signature::of(it))).filter(is_keyword),
            );
            found.extend(if parameters.is_empty() { Meaning::default() } else { Meaning::of(parameters) });
        }
        if found.hits.is_empty() {
            for signature in signatures(&self.plain_callees(call)) {
                let rest = self
                    .parameter_for(signature, Slot::Name(name))
                    .map(|it| self.parameter_type(it, &signature.bindings));
                found.extend(self.marked_members(&rest.unwrap_or(Type::Unknown), "Attributes", name));
            }
        }
        let is_sure = callees.iter().all(|it| matches!(it, Callee::Known(_)));
        self.weighed(found, if is_sure { Evidence::Proven } else { Evidence::Inferred })
    }

    pub(super) fn named_by_symbol(&self, expected: &Type<'p>, name: &'p str) -> Meaning<'p> {
        let is_sure = !expected.arms().contains(&Type::Unknown);
        self.weighed(
            self.marked_members(expected, "MemberName", name),
            if is_sure { Evidence::Proven } else { Evidence::Inferred },
        )
    }

    /// The members `name` of the types that a marker is given.
    fn marked_members(&self, marked: &Type<'p>, marker: &str, name: &'p str) -> Meaning<'p> {
        let subject = |arm: &Type<'p>| match arm {
            Type::Instance(class, bindings) if self.is_stub(*class) && self.name(*class) == marker => {
                bindings.iter().next().map(|it| it.1.clone())
            }
            _ => None,
        };
        let marked = self.expand(marked);
        let members =
            marked.arms().iter().filter_map(subject).map(|it| self.member(&it, name, READER | WRITER));
        let mut found: Meaning = members.collect();
        found.hits.retain(
            |hit| matches!(hit, Hit::Defined(it) if self.definition(it.symbol()).namespaces != VARIABLE),
        );
        found
    }
}

fn signatures<'c, 'p>(callees: &'c [Callee<'p>]) -> impl Iterator<Item = &'c Signature<'p>> {
    callees.iter().flat_map(|callee| if let Callee::Known(all) = callee { all.as_slice() } else { &[] })
}

/// The first overload in RBS that takes the call's arguments and its block. Methods of Ruby that are defined several
/// times all stay, as any may be loaded last.
pub(super) fn choose_overloads<'p>(
    cx: &Types<'_, 'p>,
    all: Vec<Signature<'p>>,
    call: Call<'_, 'p>,
) -> Vec<Signature<'p>> {
    let mut shape = call.shape();
    // What follows keywords only says that they may be one hash.
    if let Some(last) = shape.iter().rposition(|it| matches!(it.slot, Slot::Name(name) if name != BLOCK))
        && shape.get(last + 1).is_some_and(|it| it.slot == Slot::Anywhere)
    {
        shape.remove(last + 1);
    }
    let has_block = shape.iter().any(|it| it.slot == Slot::Name(BLOCK));
    let suits = |signature: &&Signature<'p>| {
        let block = cx.parameter_for(signature, Slot::Name(BLOCK));
        let takes_block = block.is_some_and(|it| cx.definition(it).declared.is_some());
        let needs_block = block.is_some_and(|it| !cx.has_flag(it, Flags::OPTIONAL));
        cx.has_flag(signature.symbol, Flags::OVERLOAD)
            && if has_block { takes_block } else { !needs_block }
            && cx.takes_count(signature, &shape)
            && takes_first_argument(cx, signature, call)
    };
    all.iter().find(suits).cloned().map_or(all, |it| vec![it])
}

/// An overload that asks for a class first is only taken if it is known to get one.
fn takes_first_argument<'p>(cx: &Types<'_, 'p>, signature: &Signature<'p>, call: Call<'_, 'p>) -> bool {
    let first =
        cx.parameter_at(signature, 0).filter(|&it| !cx.has_flag(it, Flags::OPTIONAL | Flags::VARIADIC));
    let Some(Type::Instance(wanted, _)) = first.map(|it| cx.parameter_type(it, &Default::default())) else {
        return true;
    };
    let given = match call {
        Call::Written(cx, site) => cx.some_arguments(site, |index| index == 0),
        Call::Implied(arguments) => arguments.to_vec(),
    };
    given.first().is_some_and(
        |it| matches!(cx.apparent(&it.value), Type::Instance(class, _) if cx.inherits(class, wanted)),
    )
}
