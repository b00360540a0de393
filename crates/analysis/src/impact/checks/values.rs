//! Whether the code around a value suits the type that it has now.
//!
//! Facts keep no operators and no statements, so only plain surroundings are judged: a whole argument, a
//! whole initialiser, a member, a `return`. Any other is unsure.

use crowfly_facts::{Expr, Flags, Kind, Reference, Role, Span};
use crowfly_resolve::fitting::{MemberType, Operand};
use crowfly_resolve::semantics::{self, Assignable};
use crowfly_resolve::{FileId, Symbol};

use super::contract::{Declared, function_of};
use super::members::Member;
use super::tokens::{ACCESSES, before_word, chain_start, code_after, code_before, is_word};
use super::uses::{extent, reference_at};
use super::{Check, Checker, Finding, Reason, Status};
use crate::Site;

/// How many variables that take their type from a value are followed.
const MAX_FOLLOWED: usize = 200;
/// How many calls around a value are searched for the one that it is an argument of.
const MAX_CALLS: usize = 256;

/// Something that is passed, stored or returned.
pub(super) enum Value {
    /// A name or a call whose declaration writes its type.
    Declared(Declared),
    Other(Operand),
}

/// A type in the earlier tree, and the one that takes its place in the present tree.
#[derive(Clone, Copy)]
pub(super) struct Retyped<'d> {
    pub(super) was: &'d Declared,
    pub(super) is: &'d Declared,
}

impl<'a> Checker<'_, 'a> {
    /// A use of a field, a variable or a property, or a call of an accessor that was generated for it.
    pub(super) fn check_data_use(
        &self,
        member: &Member,
        file: FileId,
        reference: &'a Reference,
        further: &mut Vec<Check>,
    ) -> Finding {
        let retyped = Retyped { was: &member.was.result, is: &member.to.result };
        let stored = reference.call.and_then(|id| self.argument(semantics::Site { file, id }, 0));
        let is_accessor = self.after.view.facts(file)[reference.name] != *self.after.view.name(member.new)
            || self.after.resolver.fitting().dialect(file).overloads_are_symbols;
        let finding = match stored {
            Some(value) if is_accessor => Finding::of(self.stores(retyped, &value), Reason::Write),
            _ => self.check_access(retyped, file, reference, further),
        };
        if self.edits.is_line_edited(Site { file, offset: reference.offset }) {
            finding.trusted()
        } else {
            finding
        }
    }

    pub(super) fn check_access(
        &self,
        retyped: Retyped<'_>,
        file: FileId,
        reference: &Reference,
        further: &mut Vec<Check>,
    ) -> Finding {
        let view = self.after.view;
        let is_key =
            matches!(view.facts(file)[reference.expression], Expr::Key { .. } | Expr::Keyword { .. });
        if reference.role != Role::Write && !is_key {
            return self.check_read(retyped, file, extent(view, file, reference), further);
        }
        let rest = code_after(view, file, reference.end());
        let value = match rest.strip_prefix(['=', ':']) {
            Some(value) => self.whole_value(file, self.offset_of(file, value.trim_start())),
            None => None,
        };
        let fits = match value.or_else(|| self.assigned(file, reference)) {
            _ if retyped.is.includes(retyped.was) && (is_key || rest.starts_with('=')) => Assignable::Yes,
            Some(value) => self.stores(retyped, &value),
            None => Assignable::Maybe,
        };
        Finding::of(fits, Reason::Write)
    }

    pub(super) fn stores(&self, retyped: Retyped<'_>, value: &Value) -> Assignable {
        match self.passes(value, retyped.is) {
            _ if retyped.is.includes(retyped.was) => Assignable::Yes,
            Assignable::Yes
                if matches!(value, Value::Other(_)) && !retyped.is.has_marks_of(&retyped.was.marks) =>
            {
                Assignable::Maybe
            }
            answer => answer,
        }
    }

    /// The value that facts keep for a key, a keyword or a plain assignment.
    fn assigned(&self, file: FileId, reference: &Reference) -> Option<Value> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        let id = match facts[reference.expression] {
            Expr::Keyword { call, name } => {
                let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = facts[call] else {
                    return None;
                };
                facts[arguments].iter().find(|it| it.kind == crowfly_facts::ArgumentKind::Named(name))?.value
            }
            Expr::Key { .. } => {
                let named = facts.named(&facts[reference.name]).iter().map(|&id| &facts[id]);
                named.clone().find(|it| it.offset == reference.offset && it.kind == Kind::Field)?.value?
            }
            _ if !code_after(view, file, reference.end()).starts_with('=') => return None,
            _ => facts.expressions().find_map(|(_, it)| match *it {
                Expr::Assigned { target, value } if target == reference.expression => Some(value),
                _ => None,
            })?,
        };
        Some(Value::Other(Operand::Value(semantics::Site { file, id })))
    }

    /// Judges what is done with the value whose last token or call is at `span`.
    pub(super) fn check_read(
        &self,
        retyped: Retyped<'_>,
        file: FileId,
        span: Span,
        further: &mut Vec<Check>,
    ) -> Finding {
        let view = self.after.view;
        let start = chain_start(view, file, span.start);
        let fits = if retyped.was.includes(retyped.is) || self.is_discarded(file, Span::new(start, span.end))
        {
            Assignable::Yes
        } else if let Some(member) = self.member_after(file, span.end) {
            self.has_member(retyped, &view.facts(file)[member.name])
        } else if self.unpacks_otherwise(retyped, file, Span::new(start, span.end)) {
            Assignable::No
        } else {
            match &self.destinations(file, span)[..] {
                [] => Assignable::Maybe,
                [only] if only.arms.is_empty() => self.follow(retyped, only.symbol, further),
                _ if retyped.is.values == 0 && retyped.was.values > 0 => Assignable::No,
                all => {
                    let fits = Assignable::of_best(all.iter().map(|it| self.passes_declared(retyped.is, it)));
                    // A stub lists only some overloads, and a variadic parameter may take a collection.
                    let is_open = |it: &Declared| {
                        !view.is_ours(it.symbol) || view.definition(it.symbol).flags.contains(Flags::VARIADIC)
                    };
                    if all.iter().any(is_open) { fits.max(Assignable::Maybe) } else { fits }
                }
            }
        };
        let finding = Finding::of(fits, Reason::Read);
        if self.edits.is_line_edited(Site { file, offset: span.start }) { finding.trusted() } else { finding }
    }

    /// Checks the uses of a local variable that takes its type from the value. It is sure only if all of them are.
    fn follow(&self, retyped: Retyped<'_>, variable: Symbol, further: &mut Vec<Check>) -> Assignable {
        let (view, file) = (self.after.view, variable.file);
        let (facts, definition) = (view.facts(file), view.definition(variable));
        let is_followed = further.iter().any(|it| it.of == variable);
        let holder =
            facts.enclosing(definition.offset).filter(|_| facts.is_local(variable.id) && !is_followed);
        let Some(holder) = holder.filter(|_| {
            matches!(definition.kind, Kind::Variable | Kind::Constant) && further.len() < MAX_FOLLOWED
        }) else {
            return Assignable::Maybe;
        };
        let mut fits = Assignable::Yes;
        for reference in
            facts.references_in(facts[holder].span).iter().filter(|it| it.name == definition.name)
        {
            if reference.offset > definition.offset
                && self.after.resolver.resolve(file, reference).targets.contains(&variable)
            {
                let position = further.len();
                further.push(Finding::done(Reason::Read).at(file, reference.span(), variable));
                let mut finding = self.check_access(retyped, file, reference, further);
                if self.edits.is_line_edited(Site { file, offset: reference.offset }) {
                    finding = finding.trusted();
                }
                // Where types are dynamic, the variable may have been given another value since.
                if self.after.resolver.fitting().dialect(file).dynamic {
                    finding = finding.at_most(Status::Unsure);
                }
                further[position] = finding.at(file, reference.span(), variable);
                if finding.status > Status::Done {
                    fits = Assignable::Maybe;
                }
            }
        }
        fits
    }

    fn has_member(&self, retyped: Retyped<'_>, name: &'a str) -> Assignable {
        let was = self.before.resolver.fitting().member(retyped.was.operand(), name);
        match self.after.resolver.fitting().member(retyped.is.operand(), name) {
            MemberType::Missing if matches!(was, MemberType::Known(_)) => Assignable::No,
            is @ MemberType::Known(_) if is == was && retyped.was.has_marks_of(&retyped.is.marks) => {
                Assignable::Yes
            }
            _ => Assignable::Maybe,
        }
    }

    /// The types that may take the value whose last token or call is at `span`: that of a variable or a
    /// result, or that of a parameter in each overload.
    pub(super) fn destinations(&self, file: FileId, span: Span) -> Vec<Declared> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        let start = chain_start(view, file, span.start);
        let before = code_before(view, file, start);
        if !self.ends_value(file, span.end) {
            return Vec::new();
        }
        let calls = &facts.calls()[facts.calls().partition_point(|it| it.span.end <= span.end)..];
        let argument = calls.iter().take(MAX_CALLS).find_map(|call| {
            let index = facts[call.arguments].iter().position(|it| it.span == Span::new(start, span.end))?;
            Some(
                self.after
                    .resolver
                    .fitting()
                    .parameters_for(semantics::Site { file, id: call.expression }, index),
            )
        });
        let symbols = match argument {
            Some(parameters) if before.ends_with(['(', ',', '=', ':']) => parameters,
            Some(_) => Vec::new(),
            None if code_after(view, file, span.end).starts_with(',')
                && before_word(before, "return").is_some() =>
            {
                Vec::new()
            }
            None if before_word(before, "return").is_some() => {
                Vec::from_iter(self.function_around(file, start))
            }
            None => Vec::from_iter(self.assignee(file, before)),
        };
        symbols.into_iter().map(|it| self.declared(it)).collect()
    }

    /// What the code that ends in `before` assigns the next value to.
    fn assignee(&self, file: FileId, before: &str) -> Option<Symbol> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        let target = before.strip_suffix(":=").or_else(|| before.strip_suffix(['=', ':']))?.trim_end();
        let statement = target.rsplit(['\n', ';', '{', '(']).next().unwrap_or_default();
        let token = Site { file, offset: target.trim_end_matches(is_word).len() as u32 };
        let is_key = |it: &Reference| matches!(facts[it.expression], Expr::Key { .. });
        match reference_at(view, token).filter(|_| target.ends_with(is_word)) {
            Some(key) if is_key(key) => return self.after.proven_target(file, key),
            _ if before.ends_with(':')
                || target.ends_with(['=', '!', '+', '-', '*', '/', '|', '&', '^', '%', '<']) =>
            {
                return None;
            }
            _ => {}
        }
        let bytes = Span::new((target.len() - statement.len()) as u32, target.len() as u32);
        let is_data = |kind| matches!(kind, Kind::Variable | Kind::Constant | Kind::Field);
        let defined: Vec<_> = facts
            .definitions()
            .filter(|(_, it)| {
                bytes.contains(it.offset) && is_data(it.kind) && !it.flags.contains(Flags::ASSIGNED)
            })
            .collect();
        match defined[..] {
            [(id, definition)]
                if definition.declared.is_some() || !statement.contains([',', '[', '}', ')']) =>
            {
                Some(Symbol { file, id })
            }
            [] if !statement.contains(',') => {
                let reference = reference_at(view, token).filter(|it| it.role == Role::Write)?;
                let target = self.after.proven_target(file, reference)?;
                view.definition(target).declared.is_some().then_some(target)
            }
            _ => None,
        }
    }

    /// Whether an assignment unpacks as many values as there were, and there is another number of them now.
    fn unpacks_otherwise(&self, retyped: Retyped<'_>, file: FileId, span: Span) -> bool {
        let line = code_before(self.after.view, file, span.start)
            .rsplit(['\n', ';', '{'])
            .next()
            .unwrap_or_default();
        let count = line.matches(',').count() + 1;
        let is_unpacking = line.ends_with(":=") || line.ends_with(" =") && count > 1 && !line.contains('<');
        !self.after.resolver.fitting().dialect(file).dynamic
            && is_unpacking
            && self.ends_value(file, span.end)
            && !code_after(self.after.view, file, span.end).starts_with(',')
            && count == retyped.was.values
            && count != retyped.is.values
    }

    /// The innermost function around a byte, unless it declares no result or wraps what it returns.
    pub(super) fn function_around(&self, file: FileId, offset: u32) -> Option<Symbol> {
        let facts = self.after.view.facts(file);
        let around = facts.definitions().filter(|(_, it)| {
            it.span.contains(offset) && (it.kind.is_function() || it.kind == Kind::Property)
        });
        let (id, definition) = around.min_by_key(|(_, it)| it.span.range().len())?;
        let is_async = self
            .after
            .view
            .source(file)
            .slice(definition.span.start as usize..offset as usize)
            .contains("async ");
        (definition.declared.is_some() && !is_async).then_some(Symbol { file, id })
    }

    fn is_discarded(&self, file: FileId, span: Span) -> bool {
        let view = self.after.view;
        let mut before = code_before(view, file, span.start);
        for word in ["await", "defer", "go"] {
            before = before_word(before, word).map_or(before, |it| code_before(view, file, it.len() as u32));
        }
        let rest = code_after(view, file, span.end);
        if !view.source(file).slice(span.range()).ends_with(')')
            || !self.ends_value(file, span.end)
            || rest.starts_with([',', ')', ']'])
        {
            return false;
        }
        let is_on_new_line = view.source(file).slice(before.len()..span.start as usize).contains('\n');
        match self.after.resolver.fitting().dialect(file).line_ends_statement {
            true => {
                before.ends_with(';')
                    || is_on_new_line && !before.ends_with(|it| "(,[=+-*/&|?<>\\".contains(it))
            }
            false => {
                rest.starts_with(';')
                    && (before.ends_with([';', '{', '}'])
                        || before_word(before, "else").is_some()
                        || before.ends_with(')') && is_on_new_line)
            }
        }
    }

    /// Whether no operator or member follows the value that ends at a byte.
    fn ends_value(&self, file: FileId, end: u32) -> bool {
        let (view, rest) = (self.after.view, code_after(self.after.view, file, end));
        let is_on_new_line =
            view.source(file).slice(end as usize..self.offset_of(file, rest) as usize).contains('\n');
        let ends_with_line = self.after.resolver.fitting().dialect(file).line_ends_statement;
        let is_continued = rest.starts_with(|it| ".?:+-*/&|<>=".contains(it))
            || rest.starts_with("and ")
            || rest.starts_with("or ");
        rest.is_empty()
            || rest.starts_with([';', ',', ')', '}', ']'])
            || ends_with_line && is_on_new_line && !is_continued
    }

    fn member_after(&self, file: FileId, end: u32) -> Option<&'a Reference> {
        let rest = code_after(self.after.view, file, end);
        let name = ACCESSES.iter().find_map(|it| rest.strip_prefix(it))?.trim_start();
        reference_at(self.after.view, Site { file, offset: self.offset_of(file, name) })
    }

    /// The value that starts at a byte, if it is just a chain of names and calls.
    pub(super) fn whole_value(&self, file: FileId, start: u32) -> Option<Value> {
        let (view, facts) = (self.after.view, self.after.view.facts(file));
        if code_before(view, file, start).ends_with(['&', '*']) {
            return None;
        }
        let text = code_after(view, file, start);
        let mut last = match reference_at(view, Site { file, offset: start }) {
            Some(first) => first,
            None => self.member_after(file, self.offset_of(file, text.trim_start_matches(is_word)))?,
        };
        while let Some(next) = self.member_after(file, extent(view, file, last).end) {
            last = next;
        }
        if !self.ends_value(file, extent(view, file, last).end) {
            return None;
        }
        let target = self.after.proven_target(file, last).filter(|&it| {
            let definition = view.definition(it);
            let is_called = function_of(view, it) == Some(it) && definition.kind.is_function();
            definition.declared.is_some()
                && is_called == last.call.is_some()
                && !definition.kind.is_class()
                && definition.kind != Kind::TypeAlias
                && !definition.flags.contains(Flags::VARIADIC)
        });
        let id = last.call.unwrap_or(last.expression);
        let flows = facts
            .expressions()
            .nth(id.index() + 1)
            .filter(|(_, it)| matches!(**it, Expr::Flow { declared, .. } if declared == id));
        Some(match (target, flows) {
            (_, Some((id, _))) => Value::Other(Operand::Value(semantics::Site { file, id })),
            (Some(target), None) => Value::Declared(self.declared(target)),
            (None, None) => Value::Other(Operand::Value(semantics::Site { file, id })),
        })
    }

    /// The type that a symbol of the present tree has, or will have.
    fn declared(&self, symbol: Symbol) -> Declared {
        self.future.get(&symbol).cloned().unwrap_or_else(|| Declared::of(self.after, symbol))
    }

    pub(super) fn passes(&self, value: &Value, wanted: &Declared) -> Assignable {
        match value {
            _ if wanted.arms.is_empty() => Assignable::Yes,
            Value::Declared(given) => self.passes_declared(given, wanted),
            Value::Other(given) => match self.after.resolver.fitting().passes(*given, wanted.operand()) {
                Assignable::Yes if !wanted.has_marks_of(&[]) => Assignable::Maybe,
                answer => answer,
            },
        }
    }

    pub(super) fn passes_declared(&self, given: &Declared, wanted: &Declared) -> Assignable {
        let is_read_whole = |it: &Declared| self.after.view.definition(it.symbol).kind != Kind::Variable;
        match self.after.resolver.fitting().passes(given.operand(), wanted.operand()) {
            _ if wanted.includes(given) => Assignable::Yes,
            _ if given.differs_by_pointer(wanted) && is_read_whole(given) && is_read_whole(wanted) => {
                Assignable::No
            }
            Assignable::Yes if !wanted.has_marks_of(&given.marks) => Assignable::Maybe,
            answer => answer,
        }
    }

    /// Where a text begins that runs to the end of a file.
    pub(super) fn offset_of(&self, file: FileId, rest: &str) -> u32 {
        (self.after.view.source(file).text.len() - rest.len()) as u32
    }
}
