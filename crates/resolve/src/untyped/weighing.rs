//! From what is known of a receiver to the estimate for one candidate.

use crowfly_facts::{Expr, Namespaces, Reference};

use super::shortlist::{Rival, Shortlist};
use super::values::Values;
use super::{Estimate, Origin, Pass, Reason};
use crate::types::{Signature, Site, Type};
use crate::{FileId, Symbol};

/// A call that may run more members than this is not likely to run any particular one.
const MAX_DISPATCHED: usize = 8;
/// Unless at least this many classes have that one.
const MIN_HOLDERS: usize = 3;

/// What one value of a receiver has under the name, in relation to the candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    /// The candidate.
    Candidate,
    /// Nothing, but a subclass brings in the candidate, as for `self` in a mixin.
    Supplied,
    /// A member that the candidate overrides in a subclass, which the value may be of.
    Overridden,
    /// Another member of the candidate's hierarchy.
    Relative,
    /// A member of another hierarchy, or a library's.
    Stranger,
    /// Nothing that is known, as the value is a library's.
    Foreign,
    Nothing,
}

/// The leads of a receiver's values, each with the class of the value.
struct Leads {
    all: Vec<(Lead, Option<Symbol>)>,
    origin: Origin,
    /// No value is unknown or only estimated.
    is_firm: bool,
}

impl Leads {
    fn count(&self, lead: Lead) -> usize {
        self.all.iter().filter(|(it, _)| *it == lead).count()
    }

    fn has(&self, lead: Lead) -> bool {
        self.count(lead) > 0
    }

    fn reason(&self, lead: Lead) -> Option<Reason> {
        let &(_, class) = self.all.iter().find(|(it, _)| *it == lead)?;
        let origin = if lead == Lead::Supplied { self.origin.max(Origin::Subclass) } else { self.origin };
        Some(Reason::Flow(origin, class))
    }
}

impl<'p> Pass<'_, 'p> {
    pub(super) fn weigh(&self, file: FileId, reference: &Reference, candidate: Symbol) -> Estimate {
        let facts = self.facts(file);
        let site = self.looked_up(Site { file, id: reference.expression });
        let Expr::Member { base, name, .. } = facts[site.id] else { return Estimate::Open };
        let (name, call) = (&facts[name], reference.call.map(|it| site.with(it)));
        let receivers = || self.receivers(site.with(base), name);
        if let Some(call) = call.filter(|&it| !self.takes(candidate, &self.some_arguments(it, |_| false)))
            && !self.may_take_instance(call, candidate, &receivers)
        {
            return Estimate::Unlikely(Reason::Arguments);
        }
        if matches!(facts[base], Expr::Super(_) | Expr::SuperAfter { .. }) {
            return Estimate::Open;
        }
        let rival = self.rival(name, candidate);
        let leads = self.leads(site, &receivers(), candidate, rival);
        let others = leads.count(Lead::Relative) + leads.count(Lead::Stranger);
        let is_common = || rival.is_some_and(|it| self.holders(&it).len() >= MIN_HOLDERS);
        if let Some(reason) = leads.reason(Lead::Candidate).or(leads.reason(Lead::Supplied)) {
            let stands_out = others < MAX_DISPATCHED * leads.count(Lead::Candidate).max(1) || is_common();
            return if stands_out { Estimate::Likely(reason) } else { Estimate::Open };
        }
        let shortlist = self.shortlist(site, call);
        let chosen = rival.filter(|rival| shortlist.chosen.iter().any(|it| it.member == rival.member));
        if let Some(reason) = self.objection(&leads, &shortlist, rival, chosen.is_some()) {
            return Estimate::Unlikely(reason);
        }
        // A wrapper hands a call on to an object that has the same members, so they are no sign of itself.
        let is_forwarding = shortlist.chosen.len() == 1
            && file == candidate.file
            && self.definition(candidate).span.contains(reference.offset);
        let is_doubted =
            is_forwarding || leads.has(Lead::Relative) || shortlist.is_weak && leads.has(Lead::Foreign);
        // A test mostly has one class of a hierarchy in mind, and the product all of them.
        let is_dispatched = |rival: Rival| {
            let is_small = shortlist.chosen.len() <= MAX_DISPATCHED && rival.class != rival.root;
            let is_backed = !matches!(shortlist.reason, Some(Reason::Name(_))) && !self.is_aside(file);
            shortlist.chosen.len() == 1 || is_backed && (is_small || is_common())
        };
        match shortlist.reason {
            Some(reason) if !is_doubted && chosen.is_some_and(is_dispatched) => Estimate::Likely(reason),
            _ => Estimate::Open,
        }
    }

    /// What speaks against a candidate that no value leads to.
    fn objection(
        &self,
        leads: &Leads,
        shortlist: &Shortlist,
        rival: Option<Rival>,
        is_chosen: bool,
    ) -> Option<Reason> {
        if rival.is_some_and(|it| shortlist.unfit.contains(&it.class)) {
            return Some(Reason::Members(shortlist.best.and_then(|it| self.if_named(it))));
        }
        match (leads.has(Lead::Overridden), leads.reason(Lead::Relative)) {
            (true, _) => None,
            (false, Some(relative)) => leads.is_firm.then_some(relative),
            (false, None) => {
                let is_enough = leads.is_firm || !is_chosen && leads.origin != Origin::Estimated;
                // A plural's name suggests a list, which any class may act as.
                let is_loose = |it: &Reason| matches!(it, Reason::Flow(Origin::Named, Some(class)) if !self.is_ours(*class));
                leads.reason(Lead::Stranger).filter(|it| is_enough && !is_loose(it))
            }
        }
    }

    /// Whether the call may go through a class, and give the instance as its first argument.
    fn may_take_instance(&self, call: Site, method: Symbol, receivers: &dyn Fn() -> Values<'p>) -> bool {
        let unbound = Signature { is_bound: false, ..Signature::of(method) };
        self.takes_count(&unbound, &self.some_arguments(call, |_| false))
            && receivers().known().any(|it| matches!(it, Type::Class(_)))
    }

    fn leads(&self, site: Site, receivers: &Values<'p>, candidate: Symbol, rival: Option<Rival>) -> Leads {
        let name = self.name(candidate);
        let of_value = |value: &Type<'p>| {
            let (found, class) = (self.member(value, name, Namespaces::all()), self.class_of_value(value));
            let heir = || {
                let class = class.filter(|_| self.is_polymorphic(value))?;
                let own = self.class_of(candidate).filter(|&it| self.inherits(it, class));
                let has_it = |&it: &Symbol| {
                    self.nearest(it, name).is_some_and(|it| self.is_same_member(it, candidate))
                };
                own.or_else(|| self.subclasses(class).iter().copied().find(has_it))
            };
            let is_relative = |member| {
                self.class_of(member).zip(rival).is_some_and(|(class, it)| self.inherits(class, it.root))
            };
            let lead = match found.first() {
                _ if found.places().any(|it| it == candidate) => Lead::Candidate,
                None if let Some(heir) = heir() => return (Lead::Supplied, self.if_named(heir)),
                Some(_) if heir().is_some() => Lead::Overridden,
                // What a test passes to the product stands in for what the product is given otherwise.
                Some(_) if !self.is_aside(site.file) && class.is_some_and(|it| self.is_aside(it.file)) => {
                    Lead::Nothing
                }
                Some(member) if is_relative(member) => Lead::Relative,
                Some(_) => Lead::Stranger,
                None if matches!(value, Type::Foreign(_)) || class.is_some_and(|it| !self.is_ours(it)) => {
                    Lead::Foreign
                }
                None => Lead::Nothing,
            };
            (lead, class.and_then(|it| self.if_named(it)))
        };
        let all = Vec::from_iter(receivers.known().map(of_value));
        let is_firm = receivers.origin != Origin::Estimated
            && !receivers.types.arms().contains(&Type::Unknown)
            && all.iter().all(|(it, _)| !matches!(it, Lead::Foreign | Lead::Nothing));
        Leads { all, origin: receivers.origin, is_firm }
    }
}
