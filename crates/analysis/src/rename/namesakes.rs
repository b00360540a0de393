//! The namesakes that are declared in terms of a subject: `const total = cart.total`, `func Stats() Stats`.
//!
//! They are other symbols, and the code is right if they keep their names. But whoever renames the one often
//! wants the other renamed too, so each is offered whole.

use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use super::subjects::Subjects;
use super::tokens::Token;
use super::{Cause, Edit, Plan, collisions, refusal};
use crate::usages::Finder;
use crate::{Analysis, Site};

/// A namesake, with the edits that would rename it as well.
pub(super) struct Namesake {
    pub(super) symbol: Symbol,
    pub(super) edits: Vec<Edit>,
}

pub(super) fn of(analysis: &Analysis<'_>, subjects: &Subjects, plan: &Plan) -> Vec<Symbol> {
    let view = analysis.view;
    let mut symbols = Vec::new();
    for &Edit { site: Site { file, offset }, cause, .. } in &plan.edits {
        let (facts, source) = (view.facts(file), view.source(file));
        let line = source.line_range(source.line(offset));
        let Cause::Use(role) = cause else { continue };
        let named = facts.named(Token::word_at(view, Site { file, offset })).iter().filter(|&&id| {
            let takes_value = facts[id].offset <= offset && !facts[id].kind.is_function();
            facts.is_symbol(id)
                && !facts.is_local(id)
                && line.contains(&(facts[id].offset as usize))
                && (takes_value || role == Role::Type)
        });
        symbols
            .extend(named.map(|&id| analysis.canonical(Symbol { file, id })).filter(|&it| !subjects.has(it)));
    }
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}

/// None if the symbol could not be renamed along.
pub(super) fn offer<'a>(
    analysis: &Analysis<'a>,
    finder: &mut Finder<'_, 'a>,
    subjects: &Subjects,
    plan: &Plan,
    symbol: Symbol,
) -> Option<Namesake> {
    let view = analysis.view;
    let (own, usages) = subjects.beside(analysis, finder, symbol)?;
    let both = subjects.and(&own);
    let is_planned = |edit: &Edit| {
        plan.edits
            .binary_search_by_key(&edit.site, |it| it.site)
            .is_ok_and(|it| plan.edits[it].text == edit.text)
    };
    let edits = own
        .sites(view, &usages)
        .into_iter()
        .filter_map(|it| Token::at(analysis, it).proven_edit(view, &both));
    let edits =
        Vec::from_iter(edits.filter(|it| !is_planned(it)).map(|it| Edit { cause: Cause::Included, ..it }));
    let is_free =
        refusal::admit(analysis, &own, &usages).is_ok() && collisions::admit(analysis, &edits, &own).is_ok();
    (is_free && !edits.is_empty()).then_some(Namesake { symbol, edits })
}
