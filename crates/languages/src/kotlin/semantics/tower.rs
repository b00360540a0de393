//! The search for what a name means, through sets of candidates of falling priority. §11.2.
//!
//! | For | The levels are |
//! |---|---|
//! | `order.pay()` | members; local extensions; those that are members of each implicit receiver; top-level ones |
//! | `pay()` | locals; all of the above for each implicit receiver; top-level functions |
//!
//! The search ends at the first level with a candidate that surely applies. One that only may apply, as an
//! argument's type is not known, is kept beside whatever the later levels have.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use crowfly_facts::{ArgumentKind, Expr, ExprId, Flags, Namespaces, ScopeId};
use crowfly_resolve::semantics::{Assignable, Defined, Site, Type};
use crowfly_resolve::{Evidence, Module, Symbol, narrow_context};

use super::applicability::{Misfit, Passed};
use super::callables::Candidate;
use super::members::Lookup;
use super::outcome::Resolved;
use super::packages::Level;
use super::receivers::{Receiver, ReceiverKind};
use super::{Kotlin, receiver_of};

/// A level with more declarations than this is not searched, and the name is unknown.
const MAX_DECLARATIONS: usize = 256;

/// A name that is looked up.
#[derive(Clone, Copy)]
pub(super) struct Query<'p> {
    pub(super) site: Site,
    pub(super) scope: ScopeId,
    pub(super) name: &'p str,
    pub(super) namespaces: Namespaces,
    /// What stands before its dot.
    pub(super) base: Option<Site>,
    pub(super) usage: Usage,
}

/// What is done with a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Read,
    Call(Site),
    /// `::name`, whose call forwards the parameters of the expected type.
    Reference(Site),
}

/// What the search has passed that may have the name without facts showing it.
#[derive(Clone, Copy, Default)]
pub(super) struct Passage {
    /// A receiver whose type, or a base of it, is a library's.
    pub(super) library: bool,
    /// A receiver of unknown type.
    pub(super) unknown: bool,
    /// An explicit import from a library.
    pub(super) import: bool,
}

pub(super) struct Tower<'e, 'p> {
    pub(super) cx: &'e Kotlin<'e, 'p>,
    pub(super) query: Query<'p>,
    /// None where they are not known, so that any will do.
    pub(super) arguments: Option<Vec<Passed<'p>>>,
    pub(super) applicable: Vec<Candidate<'p>>,
    /// Those that are ruled out, each with the reason.
    pub(super) rejected: Vec<(Candidate<'p>, Misfit)>,
    pub(super) passed: Passage,
    extensions: OnceCell<Rc<[Level<'p>]>>,
}

narrow_context!(Tower: Kotlin);

impl<'p> Kotlin<'_, 'p> {
    /// The query of a bare name, or of a member that the source spells.
    pub(super) fn query(&self, site: Site) -> Option<Query<'p>> {
        let facts = self.facts(site.file);
        let (name, namespaces, scope, base) = match facts[site.id] {
            Expr::Name { name, scope, namespaces } if namespaces != Namespaces::TYPE => {
                (name, namespaces, scope, None)
            }
            Expr::Member { base, name, namespaces } => match facts[ExprId::new(site.id.index() - 1)] {
                Expr::Extensible { member, scope } if member == site.id => {
                    (name, namespaces, scope, Some(site.with(base)))
                }
                _ => return None,
            },
            _ => return None,
        };
        let call = namespaces.contains(Namespaces::METHOD).then(|| self.call_after(site)).flatten();
        let usage = match call.map(|it| (it, facts[it.id])) {
            Some((call, Expr::Call { arguments, .. }))
                if facts[arguments].first().is_some_and(|it| it.kind == ArgumentKind::Forwarded) =>
            {
                Usage::Reference(call)
            }
            Some((call, _)) => Usage::Call(call),
            None => Usage::Read,
        };
        Some(Query { site, scope, name: &facts[name], namespaces, base, usage })
    }

    /// The call of a callee, with or without type arguments.
    pub(super) fn call_after(&self, callee: Site) -> Option<Site> {
        let facts = self.facts(callee.file);
        let id = ExprId::new(callee.id.index() + 1);
        let Expr::Call { callee: called, .. } =
            (id.index() < facts.expressions().size_hint().0).then(|| facts[id])?
        else {
            return None;
        };
        let is_applied = matches!(facts[called], Expr::Apply { base, .. } if base == callee.id);
        (called == callee.id || is_applied).then_some(callee.with(id))
    }

    pub(super) fn resolve(&self, query: Query<'p>) -> Rc<Resolved<'p>> {
        self.memoise(&self.own.resolved, query.site, Rc::default, || {
            let mut tower = Tower::new(self, query);
            if let Some(arithmetic) = tower.arithmetic() {
                return Rc::new(arithmetic);
            }
            _ = match query.base {
                Some(base) => tower.after_dot(base),
                None => tower.bare(),
            };
            Rc::new(tower.outcome())
        })
    }
}

impl<'e, 'p> Tower<'e, 'p> {
    pub(super) fn new(cx: &'e Kotlin<'e, 'p>, query: Query<'p>) -> Self {
        let arguments = match query.usage {
            Usage::Read => None,
            Usage::Call(call) => Some(cx.passed(call)),
            Usage::Reference(call) => cx.forwarded(call),
        };
        let (applicable, rejected, passed, extensions) = Default::default();
        Self { cx, query, arguments, applicable, rejected, passed, extensions }
    }

    fn bare(&mut self) -> ControlFlow<()> {
        let Query { site, scope, name, namespaces, .. } = self.query;
        for mut locals in self.locals(&self.query) {
            if matches!(self.query.usage, Usage::Reference(_)) {
                locals.retain(|it| {
                    self.definition(it.symbol()).namespaces != Namespaces::VALUE
                        || self.member_of(it.symbol()).is_some()
                });
            }
            self.level(&locals.into(), None, Evidence::Proven)?;
        }
        for receiver in self.receivers(site.file, scope).iter() {
            match receiver.kind {
                ReceiverKind::Static => {
                    let statics = self.statics(&receiver.value, name, namespaces, site.file);
                    self.level(&statics.into(), None, Evidence::Proven)?;
                }
                _ => self.on(receiver)?,
            }
        }
        self.top_level(site.file, name).iter().try_for_each(|it| self.level(it, None, Evidence::Proven))
    }

    fn after_dot(&mut self, base: Site) -> ControlFlow<()> {
        let (Query { site, name, namespaces, .. }, cx) = (self.query, self.cx);
        if let Expr::Super(id) = self.expression(base) {
            let members = self.named(&|name, namespaces| {
                cx.super_members(Symbol { file: base.file, id }, name, namespaces)
            });
            return self.level(&members.into(), None, Evidence::Proven);
        }
        let value = self.value(base);
        if let Type::Module(Module::Package(package), _) = &value {
            return self.level(&cx.in_package(package, name, site.file), None, Evidence::Proven);
        }
        let is_object = matches!(value, Type::Instance(class, _) if self.has_flag(class, Flags::SINGLETON));
        if is_object || matches!(value, Type::Class(_)) {
            self.level(&cx.statics(&value, name, namespaces, site.file).into(), None, Evidence::Proven)?;
        }
        if matches!(self.query.usage, Usage::Reference(_)) {
            self.unbound_reference(&value)?;
        }
        self.on_value(cx.as_operand(value))
    }

    /// `Order::total` takes its receiver as its first argument.
    fn unbound_reference(&mut self, qualifier: &Type<'p>) -> ControlFlow<()> {
        match qualifier {
            Type::Class(_) => {
                let all = self.arguments.clone();
                self.arguments = all.as_ref().map(|it| it.iter().skip(1).cloned().collect());
                self.on_value(self.static_side(qualifier))?;
                self.arguments = all;
            }
            Type::Foreign(foreign) if foreign.is_path => self.arguments = None,
            _ => {}
        }
        ControlFlow::Continue(())
    }

    pub(super) fn on_value(&mut self, value: Type<'p>) -> ControlFlow<()> {
        self.on(&Receiver { value, kind: ReceiverKind::Object })
    }

    /// The members and extensions of one receiver.
    fn on(&mut self, receiver: &Receiver<'p>) -> ControlFlow<()> {
        let (cx, file) = (self.cx, self.query.site.file);
        // What an inner receiver has from a library comes before the members of an outer one.
        let may_be_shadowed =
            receiver.kind == ReceiverKind::Instance && (self.passed.library || self.passed.unknown);
        let evidence = if may_be_shadowed { Evidence::Inferred } else { Evidence::Proven };
        if receiver.kind != ReceiverKind::Unseen {
            self.call_of_function(&receiver.value)?;
            let members = self.named(&|name, namespaces| cx.members(&receiver.value, name, namespaces, file));
            self.level(&members.into(), None, evidence)?;
            if self
                .parts_of(&receiver.value)
                .iter()
                .any(|it| matches!(it, Type::Instance(class, _) if self.is_builtin(*class)))
            {
                self.level(
                    &Level::of(cx.in_prelude("/members.kt", self.query.name, file)),
                    Some(receiver),
                    evidence,
                )?;
            }
            self.passed.unknown |= self.is_unknown(&receiver.value);
        }
        self.extensions().iter().try_for_each(|it| self.level(it, Some(receiver), evidence))?;
        self.passed.library |= receiver.kind != ReceiverKind::Unseen && self.is_opaque(&receiver.value);
        ControlFlow::Continue(())
    }

    fn named(&self, members: Lookup<'_, 'p>) -> Vec<Defined<'p>> {
        let Query { site, name, namespaces, usage, .. } = self.query;
        let found = if usage == Usage::Read { Vec::new() } else { members(name, namespaces) };
        if found.is_empty() && !matches!(usage, Usage::Call(_)) {
            self.properties(members, name, site)
        } else {
            found
        }
    }

    /// The levels that have extensions of the name, or variables that may hold one.
    fn extensions(&self) -> Rc<[Level<'p>]> {
        let Query { site, scope, name, namespaces, usage, .. } = self.query;
        let find = || {
            let receivers = self.receivers(site.file, scope);
            let dispatchers = receivers
                .iter()
                .filter(|it| matches!(it.kind, ReceiverKind::Instance | ReceiverKind::Object));
            let members = dispatchers.map(|it| self.members(&it.value, name, namespaces, site.file));
            let mut levels =
                Vec::from_iter(self.locals(&self.query).into_iter().chain(members).map(Level::from));
            levels.extend(self.top_level(site.file, name).iter().cloned());
            let may_extend = |it: &Defined<'p>| {
                let is_variable = self.definition(it.symbol()).namespaces == Namespaces::VALUE;
                receiver_of(self, it.symbol()).is_some()
                    || is_variable
                        && matches!(usage, Usage::Call(_))
                        && self.definition(it.symbol()).declared.is_some()
            };
            levels.iter_mut().for_each(|it| it.symbols.retain(may_extend));
            levels.retain(|it| !it.symbols.is_empty() || it.unseen.is_some());
            levels.into()
        };
        Rc::clone(self.extensions.get_or_init(find))
    }

    /// Tries the declarations of one level, as extensions of `receiver` if that is given. Functions come
    /// before variables that are invoked, and variables before classes that are read.
    pub(super) fn level(
        &mut self,
        level: &Level<'p>,
        receiver: Option<&Receiver<'p>>,
        evidence: Evidence,
    ) -> ControlFlow<()> {
        if level.symbols.len() > MAX_DECLARATIONS {
            self.applicable.clear();
            self.passed.unknown = true;
            return ControlFlow::Break(());
        }
        let evidence = if level.is_doubted { Evidence::Guessed } else { evidence };
        self.choose(
            |this| level.symbols.iter().flat_map(|it| this.first_choices(it, receiver)).collect(),
            evidence,
        )?;
        self.choose(
            |this| level.symbols.iter().flat_map(|it| this.second_choices(it, receiver)).collect(),
            evidence,
        )?;
        self.passed.import |= level.unseen.is_some();
        ControlFlow::Continue(())
    }

    /// Keeps the best of some candidates, and ends the search if one surely applies.
    pub(super) fn choose(
        &mut self,
        candidates: impl FnOnce(&Self) -> Vec<Candidate<'p>>,
        evidence: Evidence,
    ) -> ControlFlow<()> {
        let mut fitting = Vec::new();
        for mut candidate in candidates(self) {
            candidate.evidence = candidate.evidence.min(evidence);
            match candidate.fit.misfit {
                Some(misfit) => self.rejected.push((candidate, misfit)),
                None => fitting.push(candidate),
            }
        }
        let is_settled =
            fitting.iter().any(|it| it.fit.worst() > Assignable::Maybe && it.evidence > Evidence::Guessed);
        for best in self.most_specific(fitting) {
            // What may apply to one receiver may surely apply to the next.
            self.applicable.retain(|it| !it.is_same_as(&best));
            self.applicable.push(best);
        }
        if is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
