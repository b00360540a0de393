//! An `expect` declaration and its `actual` ones, which are the places of one symbol:
//! <https://kotlinlang.org/docs/multiplatform-expect-actual.html>.

use std::rc::Rc;

use crowfly_facts::{Flags, Kind};
use crowfly_resolve::semantics::{Defined, Program, Types};
use crowfly_resolve::{FileId, Rules, Symbol};

use super::{Kotlin, KotlinSemantics, is_classifier};
use crate::visibility::Visibility;

/// More namesakes than this are not compared with each other.
const MAX_NAMESAKES: usize = 256;

impl<'p> KotlinSemantics<'p> {
    /// The places of a symbol, the `expect` one first.
    pub(super) fn counterparts(&self, cx: &Types<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        if !cx.has_flag(symbol, Flags::PARTIAL) {
            return vec![symbol];
        }
        let find = || {
            let mut all = self.namesakes(cx, symbol);
            all.retain(|&it| cx.has_flag(it, Flags::PARTIAL) && are_alike(cx, symbol, it));
            let sees = |actual: Symbol, expected: Symbol| {
                self.jvm.visibility(cx.project, actual.file, expected.file)
            };
            let expected = all.iter().copied().filter(|&it| cx.has_flag(it, Flags::FORWARD));
            let is_only = expected.clone().count() == 1;
            let Some(expected) = expected.max_by_key(|&it| {
                (it == symbol, self.jvm.share_module(cx.project, symbol.file, it.file), sees(symbol, it))
            }) else {
                return all.into();
            };
            all.retain(|&it| {
                !cx.has_flag(it, Flags::FORWARD)
                    && (is_only || self.jvm.share_module(cx.project, it.file, expected.file))
            });
            if expected != symbol && !all.contains(&symbol) {
                Rc::from([symbol])
            } else {
                [expected].into_iter().chain(all).collect()
            }
        };
        let places = cx.memoise(&self.parts, symbol, Rc::default, find);
        if places.is_empty() { vec![symbol] } else { places.to_vec() }
    }

    fn namesakes(&self, cx: &Types<'_, 'p>, symbol: Symbol) -> Vec<Symbol> {
        let (facts, name) = (cx.facts(symbol.file), cx.name(symbol));
        let mut all = match cx.member_of(symbol) {
            Some(class) => {
                let members = |part: Symbol| cx.facts(part.file)[part.id].members.map(|it| (part.file, it));
                Vec::from_iter(self.counterparts(cx, class).into_iter().filter_map(members))
            }
            None if facts.is_local(symbol.id) => Vec::new(),
            None => {
                let files =
                    self.jvm.own_definers(cx.project, facts.package.map_or("", |it| &facts[it]), name);
                files.into_iter().map(|it| (it, cx.facts(it).exports)).collect()
            }
        };
        all.truncate(MAX_NAMESAKES);
        let named = |(file, scope)| {
            let facts = cx.facts(file);
            facts
                .find_name(name)
                .map_or(&[][..], |it| facts.named_in(scope, it))
                .iter()
                .map(move |&id| Symbol { file, id })
        };
        all.into_iter().flat_map(named).take(MAX_NAMESAKES).collect()
    }

    /// The same for a class, without any `actual typealias`. The parts of a multifile facade count too.
    pub(super) fn class_parts(&self, cx: &Types<'_, 'p>, class: Symbol) -> Option<Rc<[Symbol]>> {
        (cx.has_flag(class, Flags::PARTIAL) && cx.definition(class).kind.is_class()).then(|| {
            self.counterparts(cx, class).into_iter().filter(|&it| cx.definition(it).kind.is_class()).collect()
        })
    }
}

/// Whether two namesakes are of one sort, and spell their parameters alike.
fn are_alike<'p>(cx: &Program<'_, 'p>, ours: Symbol, theirs: Symbol) -> bool {
    let sort = |it: Symbol| (is_classifier(cx.definition(it)), cx.definition(it).kind.is_function());
    let parameters = |it: Symbol| {
        let facts = cx.facts(it.file);
        facts[facts[it.id].parameters].iter().map(move |&id| {
            let class = facts[id].declared.and_then(|it| facts.last_name(it)).map(|it| &facts[it]);
            (&facts[facts[id].name], class)
        })
    };
    sort(ours) == sort(theirs) && parameters(ours).eq(parameters(theirs))
}

impl<'p> Kotlin<'_, 'p> {
    /// Joins the places of one symbol. The first is the one that the file is compiled against: the `actual`
    /// one of its platform, if it has just one.
    pub(super) fn collapsed(&self, mut all: Vec<Defined<'p>>, from: FileId) -> Vec<Defined<'p>> {
        if all.len() > MAX_NAMESAKES || !all.iter().any(|it| self.has_flag(it.symbol(), Flags::PARTIAL)) {
            return all;
        }
        let mut joined = Vec::new();
        while let Some(first) = all.first().map(Defined::symbol) {
            let places = self.own.counterparts(self, first);
            let group = Vec::from_iter(
                all.extract_if(.., |it| it.symbol() == first || places.contains(&it.symbol())),
            );
            let rank = |it: &&Defined<'p>| {
                let visibility = self.visibility(from, it.symbol());
                let is_actual = !self.has_flag(it.symbol(), Flags::FORWARD);
                (is_actual && visibility >= Visibility::Dependency, !is_actual, visibility)
            };
            let Some(mut chosen) = group.iter().max_by_key(rank).cloned() else { break };
            // A class and an alias are different types, whatever they have in common.
            let is_kin = |it: &Symbol| {
                let is_alias = |it: Symbol| self.definition(it).kind == Kind::TypeAlias;
                *it != chosen.symbol() && !is_alias(*it)
            };
            let others = Vec::from_iter(places.iter().copied().filter(is_kin));
            chosen.places.extend(others);
            joined.push(chosen);
        }
        joined
    }
}
