//! From what a lookup found to the findings for a reference.

pub(crate) mod candidates;
pub(crate) mod dispatch;
pub(crate) mod expansions;

use crate::evidence::Findings;
use crate::explanation::Traced;
use std::sync::Arc;

use crowfly_facts::{Expr, Flags, Kind, Namespaces, Reference, Role};

use crate::calls::Callee;
use crate::calls::overloads::{Call, prefer};
use crate::context::{Evaluator, Program};
use crate::hierarchy::{Hierarchy, add_new};
use crate::meaning::{Hit, Meaning};
use crate::references::candidates::{Doubt, Reach};
use crate::types::{Site, Type};
use crate::{Evidence, FileId, Symbol, Verdict, narrow_context};

/// A list of targets that is longer than this is not searched for repeats.
const MAX_COMPARED: usize = 64;
const LEAST_REMEMBERED: usize = 8;

/// The answer for one reference.
pub(crate) struct Judged {
    pub(crate) verdict: Verdict,
    /// Its token uses a symbol. It does not if it names a module, or is a key that fills nothing.
    pub(crate) is_use: bool,
    pub(crate) is_cut_short: bool,
}

/// The definitions that a reference leads to.
struct Targets {
    symbols: Vec<Symbol>,
    /// They are overloads that could not be told apart.
    is_tie: bool,
}

pub(crate) struct Judge<'e, 'p> {
    pub(crate) cx: &'e Evaluator<'e, 'p>,
}

narrow_context!(Judge: Evaluator);

impl Program<'_, '_> {
    /// The expression that is looked up for a reference whose own is at `site`.
    pub(crate) fn looked_up(&self, site: Site) -> Site {
        match self.expression(site) {
            Expr::Qualifier { name, .. } | Expr::IfFound(name) => site.with(name),
            _ => site,
        }
    }
}

impl<'p> Judge<'_, 'p> {
    pub(crate) fn judge(&self, file: FileId, reference: &Reference) -> Judged {
        let site = self.looked_up(Site { file, id: reference.expression });
        let attempt = self.ask(|| {
            let meaning = self.semantics().refine(self, file, reference, self.meaning(site));
            let meaning = self.prefer_schema(meaning);
            let is_nothing = |hit: &Hit| match hit {
                Hit::Unnamed(Type::Null) => matches!(self.expression(site), Expr::Key { .. }),
                hit => matches!(hit, Hit::Unnamed(Type::Module(..))),
            };
            let is_use = meaning.hits.is_empty() || !meaning.hits.iter().all(is_nothing);
            self.trace(site, || Traced::Lookup(meaning.clone()));
            if self.facts(file).may_be_text(reference) && !meaning.places().any(|it| self.is_ours(it)) {
                let verdict = Verdict { is_text: true, ..Findings::default().verdict() };
                return Judged { verdict, is_use: false, is_cut_short: false };
            }
            Judged {
                verdict: self.findings(site, reference, &meaning).verdict(),
                is_use,
                is_cut_short: false,
            }
        });
        attempt.unwrap_or_else(|| {
            let by_name = self.ask(|| self.doubts(site, reference, &Meaning::default()));
            let evidence = if by_name.is_some() { Evidence::Proven } else { Evidence::Guessed };
            let findings =
                Findings { candidates: by_name.unwrap_or_default(), evidence, ..Findings::default() };
            Judged { verdict: findings.verdict(), is_use: true, is_cut_short: true }
        })
    }

    fn findings(&self, site: Site, reference: &Reference, meaning: &Meaning<'p>) -> Findings {
        let targets = self.targets(meaning, reference.call.map(|call| site.with(call)));
        let (mut ours, theirs): (Vec<Symbol>, Vec<Symbol>) =
            targets.symbols.into_iter().partition(|&it| self.is_ours(it));
        let mut candidates = self.doubts(site, reference, meaning);
        let is_constructor = |it: &Symbol| self.definition(*it).kind == Kind::Constructor;
        if self.dialect.overloads_are_symbols
            && let [class, .., rival, _] = &ours[..]
            && !is_constructor(class)
            && is_constructor(rival)
        {
            // The class is proven, but not which of its constructors runs.
            candidates = ours.split_off(ours.iter().position(is_constructor).unwrap_or(1)).into();
        }
        let is_here = |it: Symbol| it.file == site.file && self.definition(it).offset == reference.offset;
        // A literal's key is a definition too, and no use of itself.
        if matches!(self.expression(site), Expr::Key { .. }) && candidates.iter().any(|&it| is_here(it)) {
            candidates = candidates.iter().copied().filter(|&it| !is_here(it)).collect();
        }
        // Generated code or a macro may declare a name that no file of the project has.
        let is_unbound = matches!(meaning.hits[..], [Hit::Unknown(_)]) && self.is_top_level(site);
        Findings {
            // An import brings in every overload.
            is_tie: targets.is_tie && reference.role != Role::Import,
            is_local: ours.iter().all(|it| self.facts(it.file).is_local(it.id)),
            defines: ours.first().is_some_and(|&first| is_here(first) && is_here(self.places(first)[0])),
            variants: ours.last().map(|&last| self.semantics().variants(self, last)).unwrap_or_default(),
            evidence: if is_unbound { Evidence::Guessed } else { meaning.evidence },
            ours,
            theirs,
            candidates,
        }
    }

    /// Whether it is a bare name, or one that is imported.
    fn is_top_level(&self, site: Site) -> bool {
        match self.expression(site) {
            Expr::Member { base, .. } => matches!(self.expression(site.with(base)), Expr::Module(_)),
            expression => matches!(expression, Expr::Name { .. }),
        }
    }

    fn targets(&self, meaning: &Meaning<'p>, call: Option<Site>) -> Targets {
        let mut targets: Vec<Symbol> = meaning.places().collect();
        let is_class = |it: &Symbol| self.definition(*it).kind.is_class();
        let mut is_tie = meaning.are_rivals && meaning.defined().count() > 1;
        match call {
            Some(call) if is_tie => {
                let chosen = self.chosen(call);
                prefer(&mut targets, |it| chosen.contains(it));
                is_tie = targets.iter().any(|it| *it != targets[0]);
            }
            Some(call) if targets.iter().any(is_class) => {
                let constructors =
                    self.chosen(call).into_iter().filter(|it| !is_class(it) && self.is_ours(*it));
                targets.extend(constructors.flat_map(|it| self.siblings(it)));
            }
            _ => {}
        }
        if let (Some(call), [only]) = (call, &targets[..]) {
            is_tie |= self.may_call_unseen_overload(*only, call);
        }
        let mut symbols = Vec::with_capacity(targets.len());
        for target in targets.into_iter().map(|it| self.written(it)) {
            if self.has_place(target) && (symbols.len() > MAX_COMPARED || !symbols.contains(&target)) {
                symbols.push(target);
            }
        }
        Targets { symbols, is_tie }
    }

    /// Whether a call does not suit the only method that it could mean, whose class inherits from a
    /// library that may have another of the name.
    fn may_call_unseen_overload(&self, method: Symbol, call: Site) -> bool {
        let suits = |callee: &Callee<'p>| match callee {
            Callee::Known(overloads) => self.semantics().accepts(self, overloads, Call::Written(self, call)),
            Callee::Opaque(_) => true,
        };
        self.dialect.overloads_are_symbols
            && self.definition(method).kind == Kind::Method
            && self.is_ours(method)
            && Hierarchy { cx: self }.has_foreign_base(method)
            && !self.callees(call).iter().any(suits)
    }

    /// An anonymous default export has a place; an enum's generated `values()` has none of its own.
    fn has_place(&self, target: Symbol) -> bool {
        let definition = self.definition(target);
        !definition.flags.contains(Flags::UNSPELLED)
            || definition.namespaces.is_empty()
            || !self.is_ours(target)
            || self.member_of(target).is_none()
    }

    fn chosen(&self, call: Site) -> Vec<Symbol> {
        let callees = self.callees(call);
        let signatures = callees.iter().flat_map(|callee| match callee {
            Callee::Known(signatures) => signatures.as_slice(),
            Callee::Opaque(_) => &[],
        });
        signatures.map(|signature| signature.symbol).collect()
    }

    /// The symbols that the parts of a lookup that failed leave open.
    fn doubts(&self, site: Site, reference: &Reference, meaning: &Meaning<'p>) -> Arc<[Symbol]> {
        let facts = self.facts(site.file);
        let (namespaces, reach) = match facts[site.id] {
            Expr::Member { namespaces, .. } if self.is_top_level(site) => (namespaces, Reach::TopLevel),
            Expr::Member { namespaces, .. } => (namespaces, Reach::Member),
            Expr::Name { namespaces, .. } => (namespaces, Reach::TopLevel),
            Expr::Key { .. } | Expr::Entry { .. } => (Namespaces::VALUE, Reach::Field),
            Expr::Keyword { .. } => (Namespaces::VALUE, Reach::Keyword),
            Expr::FirstKnown(_) => (Namespaces::VALUE | Namespaces::METHOD | Namespaces::FIELD, Reach::Any),
            _ => (Namespaces::all(), Reach::TopLevel),
        };
        let token = &facts[reference.name];
        let nothing = [Hit::Unknown(token)];
        let hits = if meaning.hits.is_empty() { &nothing } else { &meaning.hits[..] };
        let open = hits.iter().filter_map(|hit| {
            self.semantics()
                .candidates(self, Doubt { site, token, hit, namespaces, reach, role: reference.role })
        });
        let open = open.reduce(joined).unwrap_or_default();
        if reference.call.is_some() && !open.is_empty() { self.with_constructors(open) } else { open }
    }

    /// Many calls have the same long list of candidates.
    fn with_constructors(&self, open: Arc<[Symbol]>) -> Arc<[Symbol]> {
        let add = || joined(open.clone(), open.iter().flat_map(|&it| self.own_constructors(it)).collect());
        if open.len() < LEAST_REMEMBERED {
            return add();
        }
        // It keeps the list alive, so that no other has its address.
        let mut known = self.language.with_constructors.borrow_mut();
        known.entry(open.as_ptr()).or_insert_with(|| [open.clone(), add()])[1].clone()
    }

    fn own_constructors(&self, class: Symbol) -> impl Iterator<Item = Symbol> {
        let names = if self.definition(class).kind.is_class() { self.dialect.constructors } else { &[] };
        let members = names.iter().flat_map(move |name| self.own_members(class, name, Namespaces::all()));
        members.filter(|&it| self.has_place(it))
    }
}

/// The symbols of both lists, each once.
fn joined(first: Arc<[Symbol]>, second: Arc<[Symbol]>) -> Arc<[Symbol]> {
    if second.is_empty() || Arc::ptr_eq(&first, &second) {
        return first;
    }
    let mut all = first.to_vec();
    add_new(&mut all, second.iter().copied());
    all.into()
}
