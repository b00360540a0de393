//! The namesakes that pass a subject's value on: `const total = cart.total`, or the parameter that sets it.
//!
//! They are other symbols, and the code is right if they keep their names. But whoever renames the one often
//! wants the other renamed too, so each is offered whole.

use crowfly_resolve::Symbol;

use super::subjects::Subjects;
use super::tokens::Token;
use super::{Cause, Edit, Plan, collisions, refusal};
use crate::usages::Finder;
use crate::{Analysis, Site};

/// Each one costs a search.
const MOST_OFFERED: usize = 20;

/// A namesake, with the edits that would rename it as well.
pub(super) struct Namesake {
    pub(super) symbol: Symbol,
    pub(super) edits: Vec<Edit>,
}

pub(super) fn of<'a>(
    analysis: &Analysis<'a>,
    finder: &mut Finder<'_, 'a>,
    subjects: &Subjects,
    plan: &Plan,
) -> Vec<Namesake> {
    let view = analysis.view;
    let mut symbols = Vec::from_iter(plan.kept.iter().copied().filter(|&it| !view.has_calls(it)));
    for &Edit { site: Site { file, offset }, cause, .. } in &plan.edits {
        let (facts, source) = (view.facts(file), view.source(file));
        let line = source.line_range(source.line(offset));
        let named = facts.named(Token::word_at(view, Site { file, offset })).iter().filter(|&&id| {
            matches!(cause, Cause::Use(_))
                && facts.is_symbol(id)
                && line.contains(&(facts[id].offset as usize))
                && (facts[id].offset <= offset && !facts[id].kind.is_function() && !facts.is_local(id))
        });
        symbols
            .extend(named.map(|&id| analysis.canonical(Symbol { file, id })).filter(|&it| !subjects.has(it)));
    }
    symbols.sort_unstable();
    symbols.dedup();
    let offer = |symbol: Symbol| {
        let (both, usages) = subjects.with(analysis, finder, symbol)?;
        let edits = both
            .sites(view, &usages)
            .into_iter()
            .filter_map(|it| Token::at(analysis, it).proven_edit(view, &both));
        let is_new = |edit: &Edit| {
            !plan
                .edits
                .binary_search_by_key(&edit.site, |it| it.site)
                .is_ok_and(|it| plan.edits[it].text == edit.text)
        };
        let edits = Vec::from_iter(edits.filter(is_new).map(|it| Edit { cause: Cause::Included, ..it }));
        let is_free = refusal::admit(analysis, &both, &usages).is_ok()
            && collisions::admit(analysis, &edits, &both).is_ok();
        (is_free && !edits.is_empty()).then_some(Namesake { symbol, edits })
    };
    symbols.into_iter().take(MOST_OFFERED).filter_map(offer).collect()
}
