//! The steps by which one reference was resolved.

use crate::context::State;
use crate::evidence::Findings;
use crate::references::Judge;
use std::cell::RefCell;
use std::rc::Rc;

use crowfly_facts::{Expr, Reference};

use crate::calls::Callee;
use crate::context::{Evaluator, Program};
use crate::meaning::{Hit, Meaning};
use crate::types::{Site, Type};
use crate::{Evidence, FileId, Project, Symbol, Verdict, narrow_context};

/// How one reference was resolved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The lookups and calls that it needed, outside stubs. Each comes after those that it
    /// rests on, and the last is the reference itself.
    pub steps: Vec<Step>,
    /// The answer.
    pub verdict: Verdict,
    /// It ran into the limits on depth or work, so the verdict rests on the name alone.
    pub is_cut_short: bool,
}

/// One lookup or call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The file that has the token.
    pub file: FileId,
    /// The token's first byte.
    pub offset: u32,
    /// The token's text.
    pub name: String,
    /// How it was looked up.
    pub kind: StepKind,
    /// What was found: one for each arm of a union, or for each overload.
    pub outcomes: Vec<Outcome>,
    /// How that is known; none if some part of the lookup could not be made.
    pub evidence: Option<Evidence>,
}

/// How a [`Step`] looked its token up. Types are written as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// In the scopes around it.
    Name,
    /// Among the members of this type or module.
    Member(String),
    /// As the key of a literal that should have this type.
    Key(String),
    /// Among the parameters of its call.
    Keyword,
    /// Among the constructors of a type.
    Constructor,
    /// As an import specifier.
    Module,
    /// Among the signatures of its callee, by arguments of these types.
    Call(Vec<String>),
}

/// One thing that a [`Step`] found. Types are written as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// A definition, with the type that it has here or, for a call, returns.
    Defined(Symbol, String),
    /// Something of this type that has no definition: a module, a library's name, a computed member.
    Unnamed(String),
    /// This class lacks the member.
    Missing(Symbol),
    /// The lookup could not be made.
    Unknown,
}

/// The results of evaluations, in the order that they finished.
#[derive(Default)]
pub(crate) struct Trace<'p>(RefCell<Vec<(Site, Traced<'p>)>>);

pub(crate) enum Traced<'p> {
    Lookup(Meaning<'p>),
    Call(Rc<[Callee<'p>]>),
}

impl<'p> Program<'_, 'p> {
    pub(crate) fn trace(&self, site: Site, result: impl FnOnce() -> Traced<'p>) {
        if let Some(Trace(steps)) = &self.state.trace {
            let result = result();
            steps.borrow_mut().push((site, result));
        }
    }
}

/// A fresh state has nothing memoised, so no step is skipped.
pub(crate) fn explain(project: &dyn Project, file: FileId, reference: &Reference) -> Explanation {
    let mut state = State::new(project);
    state.trace = Some(Trace::default());
    let (Some(cx), Some(Trace(traced))) = (state.evaluator(file), &state.trace) else {
        return Explanation {
            steps: Vec::new(),
            verdict: Findings::default().verdict(),
            is_cut_short: false,
        };
    };
    let judged = Judge { cx: &cx }.judge(file, reference);
    let narrator = Narrator { cx: &cx };
    let mut steps: Vec<Step> = Vec::new();
    for (site, traced) in traced.take() {
        let step = cx.ask(|| narrator.step(site, &traced)).flatten();
        // A token is traced again when its meaning is refined, its call has a result, or inside a cycle.
        if let Some(step) = step {
            steps.retain(|it| (it.file, it.offset, &it.kind) != (step.file, step.offset, &step.kind));
            steps.push(step);
        }
    }
    Explanation { steps, verdict: judged.verdict, is_cut_short: judged.is_cut_short }
}

struct Narrator<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(Narrator: Evaluator);

impl<'p> Narrator<'_, 'p> {
    /// None within stubs, and for what no token spells, such as the calls that a loop is lowered to.
    fn step(&self, site: Site, traced: &Traced<'p>) -> Option<Step> {
        if self.project.source_root(site.file).is_stub {
            return None;
        }
        let facts = self.facts(site.file);
        let token = facts.references.iter().find(|it| match traced {
            Traced::Lookup(_) => self.looked_up(site.with(it.expression)) == site,
            Traced::Call(_) => it.call == Some(site.id),
        })?;
        let (kind, outcomes, evidence) = match traced {
            Traced::Lookup(meaning) => (self.kind(site), self.lookup_outcomes(meaning), meaning.evidence),
            Traced::Call(callees) => {
                let arguments = self.arguments(site).iter().map(|it| self.describe(&it.value)).collect();
                (StepKind::Call(arguments), self.call_outcomes(site, callees), Evidence::Proven)
            }
        };
        let is_known = outcomes.iter().all(|it| !matches!(it, Outcome::Unknown | Outcome::Missing(_)));
        let name = facts[token.name].to_owned();
        Some(Step {
            file: site.file,
            offset: token.offset,
            name,
            kind,
            outcomes,
            evidence: is_known.then_some(evidence),
        })
    }

    fn kind(&self, site: Site) -> StepKind {
        let described = |id| self.describe(&self.value(site.with(id)));
        match self.expression(site) {
            Expr::Member { base, .. } => StepKind::Member(described(base)),
            Expr::Key { expected, .. } => StepKind::Key(described(expected)),
            Expr::Keyword { .. } => StepKind::Keyword,
            Expr::Constructor(_) => StepKind::Constructor,
            Expr::Module(_) => StepKind::Module,
            _ => StepKind::Name,
        }
    }

    fn lookup_outcomes(&self, meaning: &Meaning<'p>) -> Vec<Outcome> {
        let outcome = |hit: &Hit<'p>| match hit {
            Hit::Defined(defined) => {
                Outcome::Defined(defined.symbol(), self.describe(&self.value_of(&hit.clone().into())))
            }
            Hit::Unnamed(unnamed) => Outcome::Unnamed(self.describe(unnamed)),
            Hit::Missing { class, .. } => Outcome::Missing(*class),
            Hit::Unknown(_) => Outcome::Unknown,
        };
        if meaning.hits.is_empty() {
            vec![Outcome::Unknown]
        } else {
            meaning.hits.iter().map(outcome).collect()
        }
    }

    fn call_outcomes(&self, call: Site, callees: &[Callee<'p>]) -> Vec<Outcome> {
        let result = self.describe(&self.value(call));
        let outcomes = |callee: &Callee<'p>| match callee {
            Callee::Known(all) => all.iter().map(|it| Outcome::Defined(it.symbol, result.clone())).collect(),
            Callee::Opaque(Type::Unknown | Type::Never) => vec![Outcome::Unknown],
            Callee::Opaque(result) => vec![Outcome::Unnamed(self.describe(result))],
        };
        callees.iter().flat_map(outcomes).collect()
    }
}
