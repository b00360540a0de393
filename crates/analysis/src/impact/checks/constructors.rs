//! The constructors that no source spells, and the classes that are constructed out of sight.

use crowfly_facts::{Expr, Flags, Kind, Reference, Role};
use crowfly_resolve::{FileId, Symbol, semantics};

use super::contract::Contract;
use super::members::Member;
use super::tokens::{ACCESSES, before_word, chain_start, code_after, code_before};
use super::uses::{extent, reference_at};
use super::{Check, Checker, Finding, Reason};
use crate::usages::Finder;
use crate::{Analysis, Site, View};

/// The words after which a class is only tested for or exported.
const TESTING_WORDS: [&str; 4] = ["instanceof", "except", "default", "typeof"];
/// The functions that only test for a class.
const TESTING_CALLS: [&str; 5] = ["isinstance", "issubclass", "raises", "toBeInstanceOf", "super"];

/// Whether it is a constructor or a factory that is generated from the fields of its class.
pub(super) fn is_generated(view: &View<'_>, symbol: Symbol) -> bool {
    let definition = view.definition(symbol);
    definition.kind.is_function()
        && definition.stands_for.is_some_and(|id| view.definition(symbol.with(id)).kind.is_class())
}

/// Whether a constructor has the fields of its class for parameters, as a record's compact one does.
pub(super) fn takes_fields(view: &View<'_>, symbol: Symbol) -> bool {
    let (facts, definition) = (view.facts(symbol.file), view.definition(symbol));
    definition.kind == Kind::Constructor
        && facts[definition.parameters].iter().any(|&id| facts[id].offset < definition.span.start)
}

/// The symbol whose uses include those of a member.
pub(super) fn written(analysis: &Analysis<'_>, symbol: Symbol) -> Symbol {
    if is_generated(analysis.view, symbol) { analysis.canonical(symbol) } else { symbol }
}

/// What a use of a class has to do with one of its generated constructors.
pub(super) enum Construction {
    Unrelated,
    /// It takes the class apart by position.
    Pattern,
    /// It calls the constructor, or did and now suits this other one.
    Call(Option<Symbol>),
}

impl Checker<'_, '_> {
    pub(super) fn construction(&self, member: &Member, file: FileId, reference: &Reference) -> Construction {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        let (own, definition) = (view.facts(member.new.file), view.definition(member.new));
        let is_constructor = definition.kind == Kind::Constructor;
        let Some(id) = reference.call else {
            let is_pattern = is_constructor && code_after(view, file, reference.end()).starts_with('(');
            return if is_pattern { Construction::Pattern } else { Construction::Unrelated };
        };
        let constructs = matches!(facts[id], Expr::New { .. })
            || matches!(facts[reference.expression], Expr::Constructor(_))
            || view.snapshot.language(file) == Some("kotlin");
        let is_called =
            if is_constructor { constructs } else { facts[reference.name] == own[definition.name] };
        let mut overloads =
            own.named_in(definition.scope, definition.name).iter().map(|&it| member.new.with(it));
        let other = overloads
            .find(|&it| it != member.new && self.takes(&Contract::of(self.after, it), file, reference));
        let slots = self.after.resolver.fitting().slots(semantics::Site { file, id });
        match is_called && (other.is_none() || member.was.bind(&slots).is_ok()) {
            true => Construction::Call(other),
            false => Construction::Unrelated,
        }
    }

    /// Where `this(…)` or `super(…)` may run a generated constructor. They are no uses of its class.
    pub(super) fn delegations(&self, member: &Member) -> Vec<Site> {
        let (after, view, mut found) = (self.after, self.after.view, Vec::new());
        if !is_generated(view, member.new) {
            return found;
        }
        let class = after.canonical(member.new);
        for user in after.subtypes(class).into_iter().chain([class]) {
            let (file, facts) = (user.file, view.facts(user.file));
            let is_of_class = |&it: &Symbol| it == class || after.resolver.owner(it) == Some(class);
            let calls = facts.references_in(facts[user.id].span).iter().filter(|it| {
                matches!(facts[it.expression], Expr::Constructor(_))
                    && after.resolver.resolve(file, it).targets.iter().any(is_of_class)
            });
            found.extend(calls.map(|it| Site { file, offset: it.offset }));
        }
        found
    }

    /// Whoever is given a class may call it, and a subclass of a record takes the fields of its base too.
    /// The `finder` is of the present tree.
    pub(super) fn check_class_uses(
        &self,
        member: &Member,
        finder: &mut Finder<'_, '_>,
        checks: &mut Vec<Check>,
    ) {
        let (after, view) = (self.after, self.after.view);
        let (definition, name) = (view.definition(member.new), view.name(member.new));
        let class = match definition.kind {
            Kind::Constructor => after.resolver.owner(member.new),
            Kind::Class | Kind::Struct | Kind::Variant => Some(member.new),
            _ => None,
        };
        let is_value = !after.resolver.fitting().dialect(member.new.file).overloads_are_symbols;
        let Some(class) = class.filter(|_| is_value && member.from != member.to) else { return };
        let is_record = definition.flags.contains(Flags::RECORD);
        let suits_as_before = member.to.takes_all_of(&member.from);
        let mut classes = after.subtypes(class);
        classes.retain(|&it| is_record || after.member(it, name).contains(&member.new));
        for used in classes.into_iter().chain([class]) {
            for usage in finder.find(&[used]).uses().filter(|it| !self.edits.is_line_edited(it.site)) {
                let (file, Some(reference)) = (usage.site.file, reference_at(view, usage.site)) else {
                    continue;
                };
                let span = extent(view, file, reference);
                // Even a field with a default moves those of a subclass along.
                let reason = match reference.call {
                    Some(_) if is_record && used != class && !self.edits.is_edited(file, span) => {
                        Reason::MissingArgument
                    }
                    None if !suits_as_before && is_passed_on(view, file, reference) => Reason::Callback,
                    _ => continue,
                };
                checks.push(Finding::unsure(reason).at(file, span, member.leader));
            }
        }
    }
}

pub(super) fn is_passed_on(view: &View<'_>, file: FileId, class: &Reference) -> bool {
    let (facts, rest) = (view.facts(file), code_after(view, file, class.end()));
    let before = code_before(view, file, chain_start(view, file, class.offset));
    let is_tested = |it: &Reference| {
        let is_around = |call| facts.call(call).is_some_and(|it| it.span.contains(class.offset));
        it.call.is_some_and(is_around) && TESTING_CALLS.contains(&&facts[it.name])
    };
    let line = view.source(file).line_range(view.source(file).line(class.offset));
    class.role == Role::Read
        && !ACCESSES.iter().any(|it| rest.starts_with(it))
        && !rest.starts_with(['{', '('])
        && TESTING_WORDS.iter().all(|it| before_word(before, it).is_none())
        && !view.references_in(file, line).iter().any(is_tested)
}
