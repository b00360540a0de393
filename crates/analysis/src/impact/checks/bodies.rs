//! Whether the body of a function suits its own new declaration.

use std::collections::BTreeSet;

use crowfly_facts::{Expr, Flags, Kind, Reference, Span};
use crowfly_resolve::Certainty;
use crowfly_resolve::fitting::Operand;
use crowfly_resolve::semantics::Assignable;

use super::contract::header;
use super::edits::Fate;
use super::members::Member;
use super::tokens::{code_after, code_before, tokens};
use super::uses::reference_at;
use super::values::{Retyped, Value};
use super::{Check, Checker, Finding, Reason};
use crate::Site;

impl Checker<'_, '_> {
    pub(super) fn check_body(&self, member: &Member, checks: &mut Vec<Check>) {
        let function = self.after.view.definition(member.is.result.symbol);
        self.check_initialisers(member, checks);
        let code = || tokens(self.after.view, member.new.file, function.span);
        let is_getter = function.kind == Kind::Property && code().iter().any(|it| it.text == "return");
        let is_generated = function.stands_for.is_some();
        if !function.kind.is_function() && !is_getter
            || is_generated
            || function.flags.intersects(Flags::WITHOUT_BODY)
        {
            return;
        }
        let mut found = Vec::new();
        for position in 0..member.was.parameters().len().min(member.from.parameters().len()) {
            self.check_parameter_uses(member, position, &mut found);
        }
        let (was, is) = (&member.was.result, &member.to.result);
        if member.from.result != *is && !is.arms.is_empty() && !is.includes(was) {
            self.check_returns(member, &mut found);
        }
        checks.extend(found.into_iter().map(|it| Check {
            status: it.status.min(member.certainty),
            of: member.leader,
            ..it
        }));
    }

    /// The uses of an earlier parameter that are as they were.
    fn check_parameter_uses(&self, member: &Member, position: usize, found: &mut Vec<Check>) {
        let (before, after) = (self.before, self.after);
        let parameter = &member.was.parameters()[position];
        let successor = member.to.successor(&member.from, position).map(|it| &member.to.parameters()[it]);
        let is_gone = match member.has_changed() {
            true => member.is.parameters().iter().all(|it| it.name != parameter.name),
            false => successor.is_none(),
        };
        let retyped = successor.filter(|it| {
            it.declared != member.from.parameters()[position].declared
                && !it.declared.arms.is_empty()
                && !parameter.declared.arms.is_empty()
        });
        if !is_gone && retyped.is_none() {
            return;
        }
        if is_gone && member.has_changed() {
            let (file, facts) = (member.new.file, after.view.facts(member.new.file));
            let is_unbound = |it: &&Reference| {
                facts[it.name] == parameter.name
                    && matches!(facts[it.expression], Expr::Name { .. })
                    && after.resolver.resolve(file, it).certainty == Certainty::Possible
            };
            let unbound =
                facts.references_in(facts[member.is.result.symbol.id].span).iter().filter(is_unbound);
            found.extend(
                unbound.map(|it| Finding::to_edit(Reason::LostParameter).at(file, it.span(), member.leader)),
            );
        }
        let (old, facts) = (parameter.declared.symbol, before.view.facts(member.old.file));
        let named = facts
            .references_in(facts[member.was.result.symbol.id].span)
            .iter()
            .filter(|it| it.name == facts[old.id].name);
        let mut sites = BTreeSet::new();
        for earlier in named.filter(|it| before.resolver.resolve(old.file, it).targets.contains(&old)) {
            match self.edits.fate(Site { file: old.file, offset: earlier.offset }) {
                Fate::Kept(site) => _ = sites.insert(site),
                // A body on the line of its signature may be as it was.
                Fate::Replaced(file, lines) => {
                    let (facts, body) =
                        (after.view.facts(file), after.view.definition(member.is.result.symbol).span);
                    let alike = facts.references_in(lines).iter().filter(|it| {
                        facts[it.name] == parameter.name
                            && body.contains(it.offset)
                            && matches!(facts[it.expression], Expr::Name { .. })
                    });
                    sites.extend(
                        alike
                            .map(|it| Site { file, offset: it.offset })
                            .filter(|&it| !self.edits.is_line_edited(it)),
                    );
                }
                Fate::Gone => {}
            }
        }
        for site in sites {
            let Some(reference) = reference_at(after.view, site) else { continue };
            let finding = match retyped {
                Some(it) if !is_gone => {
                    let retyped = Retyped { was: &parameter.declared, is: &it.declared };
                    let finding = self.check_access(retyped, site.file, reference, found);
                    if it.flags.contains(Flags::VARIADIC) { Finding::unsure(finding.reason) } else { finding }
                }
                // A variable or a field may have taken its place.
                _ => match after.proven_target(site.file, reference).filter(|_| member.has_changed()) {
                    Some(it) if after.view.facts(it.file).is_local(it.id) => {
                        Finding::done(Reason::LostParameter)
                    }
                    Some(_) => Finding::unsure(Reason::LostParameter),
                    None => Finding::to_edit(Reason::LostParameter),
                },
            };
            found.push(finding.at(site.file, reference.span(), member.leader));
        }
    }

    fn check_returns(&self, member: &Member, found: &mut Vec<Check>) {
        let (view, function) = (self.after.view, member.is.result.symbol);
        let (file, definition) = (function.file, view.definition(function));
        let retyped = Retyped { was: &member.was.result, is: &member.to.result };
        let body = Span::new(header(view, member.new).end.min(definition.span.end), definition.span.end);
        let inner = view.facts(file).definitions().filter(|&(id, it)| {
            id != function.id
                && it.kind.is_function()
                && it.kind != Kind::Macro
                && body.contains(it.span.start)
        });
        let inner: Vec<Span> = inner.map(|(_, it)| it.span).collect();
        let all = tokens(view, file, body);
        let returns =
            all.iter().filter(|it| it.text == "return" && !inner.iter().any(|span| span.contains(it.offset)));
        let mut starts: Vec<Span> =
            returns.map(|it| Span::new(it.offset, it.offset + it.text.len() as u32)).collect();
        let is_single = starts.len() == 1 && self.function_around(file, starts[0].start) == Some(function);
        // A body may end in its value, or lack one.
        let end = code_before(view, file, body.end.saturating_sub(1));
        let ends_in_value =
            !self.after.resolver.fitting().dialect(file).line_ends_statement && !end.ends_with([';', '}']);
        if !body.is_empty() && (starts.is_empty() && retyped.is.values > 0 || ends_in_value) {
            let last = end.len().saturating_sub(1) as u32;
            starts.push(Span::new(last, last));
        }
        for keyword in starts {
            let start = self.offset_of(file, code_after(view, file, keyword.end));
            let is_listed = view
                .source(file)
                .slice(start as usize..body.end as usize)
                .lines()
                .next()
                .is_some_and(|it| it.contains(','));
            let kept = definition
                .value
                .filter(|_| is_single)
                .map(|it| Value::Other(Operand::Value(function.site(it))));
            let is_plain = !keyword.is_empty()
                && self.function_around(file, start) == Some(function)
                && retyped.is.values == 1
                && retyped.was.values == 1
                && !is_listed;
            let value = is_plain.then(|| self.whole_value(file, start).or(kept)).flatten();
            let mut finding =
                Finding::of(value.map_or(Assignable::Maybe, |it| self.stores(retyped, &it)), Reason::Return);
            let is_rewritten = if keyword.is_empty() {
                self.edits.is_edited(file, body)
            } else {
                self.edits.is_line_edited(Site { file, offset: keyword.start })
            };
            if is_rewritten {
                finding = finding.trusted();
            }
            found.push(finding.at(file, keyword, member.leader));
        }
    }
}
