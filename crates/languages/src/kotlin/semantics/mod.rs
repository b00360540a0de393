//! Kotlin's rules of lookup and typing. Sections are those of its specification, <https://kotlinlang.org/spec>.
//!
//! What a name means depends on the call that it makes and on the receivers around it, so one search, the
//! [tower], finds both the meaning of a name and what it calls.

mod applicability;
mod callables;
mod candidates;
mod classifiers;
mod inference;
mod members;
mod multiplatform;
mod outcome;
mod packages;
mod receivers;
mod subtyping;
mod tower;
mod values;

use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Definition, Flags, Kind, Reference, ScopeId};
use crowfly_resolve::semantics::{
    Access, Assignable, CallRules, Callee, Defined, Doubt, Evaluator, Hierarchy, Meaning, MemberLookup,
    MemberQuery, Memo, NameLookup, Overriding, Program, Signature, Site, SymbolIdentity, Type, TypeRules,
    Types, add_new,
};
use crowfly_resolve::{FileId, Symbol, narrow_context};

use self::outcome::Resolved;
use self::packages::Level;
use self::receivers::Receiver;
use crate::java::{JavaRules, function_type};

pub(super) struct KotlinSemantics<'p> {
    jvm: &'p JavaRules,
    resolved: Memo<Site, Rc<Resolved<'p>>>,
    receivers: Memo<(FileId, ScopeId), Rc<[Receiver<'p>]>>,
    levels: Memo<(FileId, &'p str), Rc<[Level<'p>]>>,
    parts: Memo<Symbol, Rc<[Symbol]>>,
}

/// Evaluates Kotlin code.
#[derive(Clone, Copy)]
struct Kotlin<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
    own: &'e KotlinSemantics<'p>,
}

narrow_context!(Kotlin: Evaluator);

impl<'p> KotlinSemantics<'p> {
    pub(super) fn new(jvm: &'p JavaRules) -> Self {
        let (resolved, receivers, levels, parts) = Default::default();
        Self { jvm, resolved, receivers, levels, parts }
    }

    fn with<'e>(&'e self, cx: &'e Evaluator<'e, 'p>) -> Kotlin<'e, 'p> {
        Kotlin { cx, own: self }
    }
}

/// The parameter that is the receiver of an extension.
fn receiver_of(cx: &Program<'_, '_>, callable: Symbol) -> Option<Symbol> {
    let first = *cx.facts(callable.file)[cx.definition(callable).parameters].first()?;
    Some(callable.with(first)).filter(|&it| cx.has_flag(it, Flags::RECEIVER))
}

/// The other parameters.
fn value_parameters<'p>(
    cx: &Program<'_, 'p>,
    callable: Symbol,
) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<'p> {
    let all = &cx.facts(callable.file)[cx.definition(callable).parameters];
    all[usize::from(receiver_of(cx, callable).is_some())..].iter().map(move |&id| callable.with(id))
}

fn is_kotlin(cx: &Program<'_, '_>, file: FileId) -> bool {
    cx.project.rules(file).is_some_and(|it| std::ptr::eq(it.dialect(), cx.dialect))
}

fn is_classifier(definition: &Definition) -> bool {
    definition.kind.is_class() || matches!(definition.kind, Kind::TypeAlias | Kind::TypeParameter)
}

impl<'p> NameLookup<'p> for KotlinSemantics<'p> {
    fn meaning(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Meaning<'p> {
        self.with(cx).meaning_at(site)
    }

    fn refine(
        &self,
        cx: &Evaluator<'_, 'p>,
        file: FileId,
        reference: &Reference,
        meaning: Meaning<'p>,
    ) -> Meaning<'p> {
        self.with(cx).with_setter(file, reference, meaning)
    }

    fn candidates(&self, cx: &Evaluator<'_, 'p>, doubt: Doubt<'_, 'p>) -> Option<Arc<[Symbol]>> {
        self.with(cx).left_open(doubt)
    }
}

impl<'p> SymbolIdentity<'p> for KotlinSemantics<'p> {
    fn places(&self, cx: &Evaluator<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        self.counterparts(cx, symbol)
    }

    /// Two properties of one scope may differ only in their receivers.
    fn stands_alone(&self, _definition: &Definition) -> bool {
        true
    }

    fn parts(&self, cx: &Types<'_, 'p>, symbol: Symbol) -> Option<Rc<[Symbol]>> {
        self.class_parts(cx, symbol)
    }
}

impl<'p> MemberLookup<'p> for KotlinSemantics<'p> {
    /// To Java, the top level of a file is the members of its facade.
    fn implied_member(
        &self,
        cx: &Types<'_, 'p>,
        subject: &Type<'p>,
        query: MemberQuery<'_, 'p>,
    ) -> Option<Meaning<'p>> {
        let &Type::Instance(class, _) = subject else { return None };
        if cx.definition(class).stands_for != Some(class.id) {
            return None;
        }
        let parts = self.class_parts(cx, class).unwrap_or_else(|| Rc::new([class]));
        let is_member = |it: &Symbol| {
            let definition = cx.definition(*it);
            definition.scope == cx.facts(it.file).exports
                && definition.namespaces.intersects(query.namespaces)
                && !is_classifier(definition)
        };
        let named = parts.iter().flat_map(|it| cx.named(it.file, query.name)).filter(is_member);
        cx.split_overloads(named.collect(), &Default::default(), Access::Plain)
    }
}

impl<'p> TypeRules<'p> for KotlinSemantics<'p> {
    fn value(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        self.with(cx).value_at(site)
    }

    /// No value is a `Nothing`, so like null it suits every type and adds nothing to a union.
    fn annotation(&self, cx: &Evaluator<'_, 'p>, site: Site) -> Type<'p> {
        match cx.expand(&cx.plain_annotation(site)) {
            Type::Instance(class, _) if cx.is_builtin(class) && cx.name(class) == "Nothing" => Type::Null,
            other => other,
        }
    }

    fn symbol_value(&self, cx: &Evaluator<'_, 'p>, defined: &Defined<'p>) -> Type<'p> {
        match cx.plain_symbol_value(defined) {
            value if !is_classifier(cx.definition(defined.symbol())) => self.with(cx).as_operand(value),
            Type::Class(object) if cx.has_flag(defined.symbol(), Flags::SINGLETON) => (*object).clone(),
            class => class,
        }
    }

    fn assignable(&self, cx: &Evaluator<'_, 'p>, actual: &Type<'p>, declared: &Type<'p>) -> Assignable {
        self.with(cx).is_subtype(actual, declared)
    }

    fn is_same_type(&self, cx: &Types<'_, 'p>, ours: &Type<'p>, theirs: &Type<'p>) -> bool {
        subtyping::is_same_type(cx, ours, theirs)
    }
}

impl<'p> CallRules<'p> for KotlinSemantics<'p> {
    fn callees(&self, cx: &Evaluator<'_, 'p>, call: Site) -> Rc<[Callee<'p>]> {
        self.with(cx).callees_of(call)
    }

    /// Java passes an extension its receiver as the first argument.
    fn is_bound(&self, cx: &Program<'_, 'p>, function: Symbol, access: Access) -> bool {
        receiver_of(cx, function).is_none()
            && (access != Access::Class || cx.has_flag(function, Flags::STATIC))
    }

    fn callback_signatures(&self, cx: &Types<'_, 'p>, expected: &Type<'p>) -> Vec<Signature<'p>> {
        function_type(cx, expected)
    }
}

impl<'p> Overriding<'p> for KotlinSemantics<'p> {
    /// §5.4. A method may override what Java declares in place of a Kotlin property, or the other way round.
    fn overridden(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        cx.plain_overridden(member).into_iter().map(|it| cx.written(it)).filter(|&it| it != member).collect()
    }

    /// Java overrides a property by its accessors.
    fn overriders(&self, cx: &Hierarchy<'_, 'p>, member: Symbol) -> Vec<Symbol> {
        let mut found = cx.plain_overriders(member);
        let siblings = cx.member_of(member).into_iter().flat_map(|it| cx.members_of(it));
        for accessor in siblings.filter(|&it| cx.definition(it).stands_for == Some(member.id)) {
            add_new(
                &mut found,
                cx.overriders_in_subtypes(accessor).into_iter().filter(|it| !is_kotlin(cx, it.file)),
            );
        }
        found
    }

    fn keep_overridden(
        &self,
        cx: &Program<'_, 'p>,
        member: Symbol,
        mut inherited: Vec<Symbol>,
    ) -> Vec<Symbol> {
        let receiver = |it: Symbol| {
            let facts = cx.facts(it.file);
            Some(&facts[facts.last_name(cx.definition(receiver_of(cx, it)?).declared?)?])
        };
        // A receiver that is a type parameter has another name in each subtype.
        let are_alike = |ours: Option<&str>, theirs: Option<&str>, base: Symbol| {
            ours == theirs
                || ours.is_some()
                    && theirs.is_some_and(|it| {
                        cx.named(base.file, it).any(|it| cx.definition(it).kind == Kind::TypeParameter)
                    })
        };
        if is_kotlin(cx, member.file) {
            inherited.retain(|&it| {
                cx.has_flag(member, Flags::OVERRIDE) && are_alike(receiver(member), receiver(it), it)
            });
        }
        inherited
    }
}
