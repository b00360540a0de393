//! Which references use a member: those that do now, and those that did and have come loose.

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::{Expr, Flags, Kind, Reference, Role, Span};
use crowfly_resolve::{FileId, Symbol};

use super::constructors::{Construction, is_generated, written};
use super::contract::Contract;
use super::edits::{Fate, squeezed};
use super::members::Member;
use super::{Check, Checker, Finding, Reason, Status};
use crate::usages::{self, Finder, Usages};
use crate::{Site, Verdict, View};

/// What is known of whether a reference of the present tree uses a member.
#[derive(Clone, Copy, Default)]
struct Evidence {
    was: Option<Verdict>,
    is: Option<Verdict>,
}

impl<'a> Checker<'_, 'a> {
    /// Adds a check for each use, and gives the mentions of the `leaders`.
    pub(super) fn check_uses(
        &self,
        members: &[Member],
        leaders: &[Symbol],
        checks: &mut Vec<Check>,
    ) -> Vec<Site> {
        let view = self.after.view;
        let mut earlier = Finder::new(self.before, usages::Options::default());
        let mut present = Finder::new(self.after, usages::Options::ACCOUNTING);
        let named = || members.iter().filter(|it| !view.name(it.new).is_empty());
        earlier.prefetch(&Vec::from_iter(named().map(|it| it.old)));
        present.prefetch(&Vec::from_iter(named().map(|it| it.new)));
        let mut mentions = Vec::new();
        let declarations: BTreeSet<Site> = checks.iter().map(|it| it.site).collect();
        for member in named() {
            let found = present.find(&[written(self.after, member.new)]);
            if leaders.contains(&member.new) {
                let (name, kind) = (view.spelled_name(member.new), view.definition(member.new).kind);
                let telling = found.mentions.iter().filter(|it| it.may_use(view, name, kind));
                mentions.extend(telling.map(|it| it.site).filter(|&it| !self.edits.is_line_edited(it)));
            }
            let mut uses = self.evidence(&earlier.find(&[written(self.before, member.old)]), &found);
            let proven = Evidence { was: Some(Verdict::Exact), is: Some(Verdict::Exact) };
            uses.extend(self.delegations(member).into_iter().map(|it| (it, proven)));
            for (site, evidence) in uses {
                if let Some(reference) = reference_at(view, site).filter(|_| !declarations.contains(&site)) {
                    self.check_use(member, site.file, reference, evidence, checks);
                }
            }
            self.check_implied_calls(member, &found, checks);
            if member.has_changed() {
                self.check_positional_literals(member.new, member.leader, &mut present, checks);
                self.check_method_references(member, &mut earlier, checks);
            }
            self.check_calls_of_values(member, &found, &mut earlier, checks);
            self.check_class_uses(member, &mut present, checks);
            self.check_self_literals(member, &found, checks);
            self.check_alias_literals(member, &found, &mut present, checks);
            self.check_numbered_fields(member, &mut earlier, checks);
            self.check_variants(member, checks);
        }
        mentions.sort();
        mentions.dedup();
        mentions
    }

    fn evidence(&self, earlier: &Usages, present: &Usages) -> BTreeMap<Site, Evidence> {
        let mut all: BTreeMap<Site, Evidence> = BTreeMap::new();
        // A use through a base is checked against the base.
        let is_direct = |it: &&usages::Use| it.verdict.via().is_none() && it.role != Role::Import;
        for usage in present.uses().filter(is_direct) {
            all.entry(usage.site).or_default().is = Some(usage.verdict);
        }
        for usage in earlier.uses().filter(is_direct) {
            for site in self.sites_now(usage.site) {
                let was = &mut all.entry(site).or_default().was;
                *was = Some(was.map_or(usage.verdict, |it| it.min(usage.verdict)));
            }
        }
        all
    }

    /// Where an earlier reference is now. On an edited line those are the ones with its name and receiver,
    /// unless they are other calls that have stayed as they were.
    fn sites_now(&self, old: Site) -> Vec<Site> {
        let (before, after) = (self.before.view, self.after.view);
        let (file, lines, earlier) = match (self.edits.fate(old), reference_at(before, old)) {
            (Fate::Kept(site), _) => return vec![site],
            (Fate::Replaced(file, lines), Some(earlier)) => (file, lines, earlier),
            _ => return Vec::new(),
        };
        let text = |view: &View<'_>, file, it: &Reference| {
            squeezed(view.source(file).slice(extent(view, file, it).range()))
        };
        let is_alike = |it: &&Reference| {
            after.facts(file)[it.name] == before.facts(old.file)[earlier.name]
                && after.receiver_at(Site { file, offset: it.offset }) == before.receiver_at(old)
                && it.call.is_some()
                && (text(after, file, it) == text(before, old.file, earlier)
                    || self.edits.is_edited(file, extent(after, file, it)))
        };
        after
            .facts(file)
            .references_in(lines)
            .iter()
            .filter(is_alike)
            .map(|it| Site { file, offset: it.offset })
            .collect()
    }

    fn check_use(
        &self,
        member: &Member,
        file: FileId,
        reference: &'a Reference,
        evidence: Evidence,
        checks: &mut Vec<Check>,
    ) {
        let (view, span) = (self.after.view, extent(self.after.view, file, reference));
        let is_edited = self.edits.is_edited(file, span);
        let is_proven =
            evidence.is == Some(Verdict::Exact) || evidence.was == Some(Verdict::Exact) && !is_edited;
        let is_callable = member.was.parameters.is_some() || member.to.parameters.is_some();
        let is_type = matches!(view.definition(member.new).kind, Kind::TypeAlias | Kind::Variant)
            || view.definition(member.new).kind.is_class();
        if is_type && reference.call.is_none() {
            checks.extend(self.check_pattern(member, file, reference));
            return checks.extend(self.check_keyed_literal(member, file, reference.span(), reference.role));
        }
        let mut further = Vec::new();
        let other = if is_generated(view, member.new) {
            match self.construction(member, file, reference) {
                Construction::Call(other) => other,
                Construction::Pattern => return checks.extend(self.check_pattern(member, file, reference)),
                Construction::Unrelated => return,
            }
        } else if evidence.is.is_none() {
            self.other_target(file, reference)
        } else {
            None
        };
        let mut finding = match other {
            _ if evidence.is.is_none() && evidence.was != Some(Verdict::Exact) => return,
            Some(other) if self.takes(&Contract::of(self.after, other), file, reference) => {
                if is_edited {
                    Finding::done(Reason::Rebound(other))
                } else {
                    Finding::unsure(Reason::Rebound(other))
                }
            }

            _ if is_callable => {
                if !is_proven && !is_edited && self.is_ruled_out(member, file, reference) {
                    return;
                }
                self.check_function_use(member, file, reference, &mut further)
            }
            _ => self.check_data_use(member, file, reference, &mut further),
        };
        let has_overloads = self.after.resolver.fitting().dialect(file).overloads_are_symbols;
        let is_old_code = !self.edits.is_line_edited(Site { file, offset: reference.offset });
        if is_callable
            && has_overloads
            && is_proven
            && is_old_code
            && evidence.was.is_none()
            && member.has_changed()
        {
            finding = finding.or_worse(Finding::unsure(Reason::Rebound(member.new)));
        }
        let mut certainty = member.certainty;
        if !is_proven && other.is_none() {
            certainty = Status::Unsure;
            finding = Finding { reason: Reason::Unproven, ..finding };
        }
        let places = self.after.resolver.places(member.new);
        if places.iter().any(|&it| view.definition(it).flags.contains(Flags::OVERLOAD)) {
            certainty = Status::Unsure;
        }
        checks.push(finding.at_most(certainty).at(file, span, member.leader));
        checks.extend(further.into_iter().map(|it| Check {
            status: it.status.min(certainty),
            of: member.leader,
            ..it
        }));
    }

    /// The function that a call runs, which is not the member that it ran.
    fn other_target(&self, file: FileId, reference: &Reference) -> Option<Symbol> {
        reference.call?;
        let targets = self.after.resolver.resolve(file, reference).targets;
        targets.iter().copied().find(|&it| self.after.view.definition(it).kind.is_function())
    }
}

/// The reference at a site. Of a shorthand's two, the key.
pub(super) fn reference_at<'v>(view: &View<'v>, site: Site) -> Option<&'v Reference> {
    let all = view.references_in(site.file, site.offset as usize..site.offset as usize + 1);
    all.iter().find(|it| !matches!(view.facts(site.file)[it.expression], Expr::Name { .. })).or(all.first())
}

/// A token, with its arguments if it is called.
pub(super) fn extent(view: &View<'_>, file: FileId, reference: &Reference) -> Span {
    let call = reference.call.and_then(|it| view.facts(file).call(it));
    Span::new(reference.offset, call.map_or(0, |it| it.span.end).max(reference.end()))
}
