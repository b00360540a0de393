//! From what a lookup found to the answer for a reference.

use std::sync::Arc;

use crowfly_facts::{DEFAULT_EXPORT, Expr, Flags, Kind, Reference, Role, Spaces};

use crate::calls::Callee;
use crate::candidates::Reach;
use crate::evaluator::Evaluator;
use crate::meaning::{Defined, Hit, Meaning};
use crate::types::{Foreign, Site, Type};
use crate::{Certainty, FileId, Resolution, Symbol};

impl<'p> Evaluator<'p> {
    /// The resolution of a reference, and whether its token uses a symbol at all: it does not if it
    /// names a module, or is a key that fills nothing.
    pub(crate) fn resolve(&self, file: FileId, reference: &Reference) -> (Resolution, bool) {
        let mut site = Site { file, id: reference.expression };
        let mut qualified = None;
        if let Expr::Qualifier { name, member } = self.expression(site) {
            (site, qualified) = (site.with(name), Some(&self.facts(file)[member]));
        }
        let attempt = self.tracker.ask(|| {
            let meaning = match qualified {
                Some(member) => self.qualifier(self.meaning(site), member),
                None => self.meaning(site),
            };
            let meaning = reference
                .call
                .map(|call| site.with(call))
                .and_then(|call| self.implementation(&meaning, call).or_else(|| self.extension_meaning(call)))
                .unwrap_or(meaning);
            let is_nothing = |hit: &Hit| match hit {
                Hit::Unnamed(Type::Null) => matches!(self.expression(site), Expr::Key { .. }),
                hit => matches!(hit, Hit::Unnamed(Type::Module(..))),
            };
            let is_use = meaning.hits.is_empty() || !meaning.hits.iter().all(is_nothing);
            (self.judge(site, reference, &meaning), is_use)
        });
        attempt.unwrap_or_else(|| (self.judge(site, reference, &Meaning::default()), true))
    }

    /// What a word means before `.member`; see [`Expr::Qualifier`].
    fn qualifier(&self, variable: Meaning<'p>, member: &'p str) -> Meaning<'p> {
        let Some(name) = variable.defined().next().map(|it| self.name(it.symbol())) else { return variable };
        match self.expand(&self.value_of(&variable)) {
            instance @ Type::Instance(class, _) if self.name(class) == name => {
                let found = self.member(&instance, member, Spaces::all());
                let is_static = |it: &Defined| self.has_flag(it.symbol(), Flags::STATIC);
                if found.is_found() && found.defined().all(is_static) {
                    return Hit::Defined(Defined::plain([class])).into();
                }
                let is_open = found.defined().any(is_static) || !found.is_found() && self.is_prelude(class);
                Meaning { is_optional: is_open, ..variable }
            }
            Type::Foreign(foreign) if foreign.name == name && !foreign.is_path => {
                Meaning { is_optional: true, ..variable }
            }
            _ => variable,
        }
    }

    fn judge(&self, site: Site, reference: &Reference, meaning: &Meaning<'p>) -> Resolution {
        let (found, is_ambiguous) = self.targets(meaning, reference.call.map(|call| site.with(call)));
        let (builtin, mut own): (Vec<Symbol>, Vec<Symbol>) =
            found.into_iter().partition(|&it| self.is_prelude(it));
        let mut doubts = self.doubts(site, reference, meaning);
        let is_constructor = |it: &Symbol| self.definition(*it).kind == Kind::Constructor;
        if self.dialect.overloads_are_symbols
            && own.len() > 2
            && !is_constructor(&own[0])
            && is_constructor(&own[own.len() - 2])
        {
            // The class is proven, but not which of its constructors runs.
            doubts = own.split_off(own.iter().position(is_constructor).unwrap_or(1)).into();
        }
        let answer = |certainty, targets, also_possible| Resolution {
            certainty,
            targets,
            also_possible,
            defines: false,
        };
        let Some(&first) = own.first() else {
            return match doubts.is_empty() && !self.dialect.matches_by_name {
                true => answer(Certainty::External, builtin.into(), doubts),
                false => answer(Certainty::Possible, doubts, Arc::default()),
            };
        };
        // An import brings in every overload.
        if is_ambiguous && reference.role != Role::Import || meaning.is_optional {
            return answer(Certainty::Possible, own.into(), Arc::default());
        }
        let is_local = own.iter().all(|it| self.facts(it.file).is_local(it.id));
        let is_here = |it: Symbol| it.file == site.file && self.definition(it).offset == reference.offset;
        let defines = is_here(first) && is_here(self.places(first)[0]);
        let variants = self.dormant_variants(own[own.len() - 1]);
        let also_possible = doubts.iter().copied().chain(variants).filter(|it| !own.contains(it)).collect();
        Resolution {
            defines,
            ..answer(if is_local { Certainty::Local } else { Certainty::Exact }, own.into(), also_possible)
        }
    }

    /// The definitions that were found, and whether they are overloads that could not be told apart.
    fn targets(&self, meaning: &Meaning<'p>, call: Option<Site>) -> (Vec<Symbol>, bool) {
        let mut targets: Vec<Symbol> = meaning.defined().flat_map(|it| it.places.iter().copied()).collect();
        let is_class = |it: &Symbol| self.definition(*it).kind.is_class();
        let mut is_ambiguous = meaning.are_rivals && meaning.defined().count() > 1;
        match call {
            Some(call) if is_ambiguous => {
                let chosen = self.chosen(call);
                if targets.iter().any(|it| chosen.contains(it)) {
                    targets.retain(|it| chosen.contains(it));
                }
                is_ambiguous = targets.iter().any(|it| *it != targets[0]);
            }
            Some(call) if targets.iter().any(is_class) => {
                let constructors =
                    self.chosen(call).into_iter().filter(|it| !is_class(it) && !self.is_prelude(*it));
                targets.extend(constructors.flat_map(|it| self.siblings(it)));
            }
            _ => {}
        }
        if let (Some(call), [only]) = (call, &targets[..]) {
            is_ambiguous |= match self.dialect.ranking {
                Some(_) => self.misses_only_overload(*only, call),
                None => self.may_call_unseen_overload(*only, call),
            };
        }
        let mut written = Vec::with_capacity(targets.len());
        for target in targets.into_iter().map(|it| self.written(it)) {
            if self.has_place(target) && (written.len() > 64 || !written.contains(&target)) {
                written.push(target);
            }
        }
        (written, is_ambiguous)
    }

    /// An anonymous default export has a place; an enum's generated `values()` has none of its own.
    fn has_place(&self, target: Symbol) -> bool {
        let definition = self.definition(target);
        !definition.flags.contains(Flags::UNSPELLED)
            || definition.spaces.is_empty()
            || self.is_prelude(target)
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
        let (spaces, reach) = match facts[site.id] {
            Expr::Member { base, spaces, .. } if matches!(facts[base], Expr::Module(_)) => {
                (spaces, Reach::TopLevel)
            }
            Expr::Member { spaces, .. } => (spaces, Reach::Member),
            Expr::Name { spaces, .. } if self.is_in_unknown_class(site) => (spaces, Reach::Any),
            Expr::Name { spaces, .. } => (spaces, Reach::TopLevel),
            Expr::Key { .. } | Expr::Keyword { .. } => (Spaces::VALUE, Reach::Field),
            Expr::FirstKnown(_) if self.dialect.has_linkage => (Spaces::all(), Reach::Any),
            Expr::FirstKnown(_) => (Spaces::VALUE | Spaces::METHOD | Spaces::FIELD, Reach::Any),
            _ => (Spaces::all(), Reach::TopLevel),
        };
        let own_name = &facts[reference.name];
        let open =
            |name: &'p str| self.candidates(if name.is_empty() { own_name } else { name }, spaces, reach);
        let of_hit = |hit: &Hit<'p>| match *hit {
            // What a module exports as its default is mostly imported under its own name.
            Hit::Unknown(DEFAULT_EXPORT) if own_name != DEFAULT_EXPORT => {
                Some([open(DEFAULT_EXPORT), open(own_name)].concat().into())
            }
            Hit::Unknown(name) | Hit::Missing { name, has_foreign_base: false, .. } => Some(open(name)),
            Hit::Unnamed(Type::Foreign(Foreign { is_path: false, .. }) | Type::Unknown)
                if self.dialect.bases_are_traits && reach == Reach::Member =>
            {
                Some(open(own_name).iter().copied().filter(|&it| self.may_extend_library(it)).collect())
            }
            // Where types are static, a subtype's members are out of reach.
            Hit::Missing { .. } if !self.dialect.dynamic => None,
            Hit::Missing { class, name, .. } => {
                Some(open(name).iter().copied().filter(|&it| self.is_member_of_subtype(it, class)).collect())
            }
            Hit::Defined(_) | Hit::Unnamed(_) => None,
        };
        match meaning.hits.is_empty() {
            true => open(own_name),
            false => meaning.hits.iter().filter_map(of_hit).max_by_key(|it| it.len()).unwrap_or_default(),
        }
    }
}
