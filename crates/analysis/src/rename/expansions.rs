//! A token in a macro's body is proven if it is so at every place that expands the macro.

use crowfly_facts::{Reference, Span};
use crowfly_resolve::{Certainty, FileId, Resolution, Resolver, Verdict};

use super::subjects::Subjects;
use crate::usages::{self, Other, Owner, Usages, Use};
use crate::{Analysis, Site, View};

/// The verdict on a reference, with what the expansions of its macro add.
pub(super) fn judge(
    view: &View<'_>,
    resolver: &Resolver<'_>,
    file: FileId,
    reference: &Reference,
) -> Verdict {
    expanded(view, resolver, file, reference).unwrap_or_else(|| resolver.judge(file, reference))
}

/// Sorts the hits in macros anew. Expansions may rule every subject out, or lead to one that was no
/// candidate, as a function's variable never is.
pub(super) fn sort_anew(analysis: &Analysis<'_>, subjects: &Subjects, usages: &mut Usages) {
    let view = analysis.view;
    let at = |Site { file, offset }| {
        let [reference] = view.facts(file).references_in(Span::new(offset, offset + 1)) else { return None };
        Some((reference, expanded(view, &analysis.resolver, file, reference)?.resolution))
    };
    let has_subject = |it: &Resolution| it.targets.iter().any(|&it| subjects.has(it));
    let mut found = Vec::new();
    usages.others.retain(|&Other { site, .. }| {
        let Some((reference, _)) = at(site).filter(|(_, it)| has_subject(it)) else { return true };
        found.push(Use {
            site,
            role: reference.role,
            verdict: usages::Verdict::Possible,
            estimate: usages::Estimate::Open,
        });
        false
    });
    usages.possible.retain(|&Use { site, .. }| {
        let Some((_, other)) = at(site).filter(|(_, it)| !has_subject(it)) else { return true };
        let owner = match (other.certainty, other.targets.first()) {
            (Certainty::Exact, Some(&symbol)) => Owner::Symbol(symbol),
            (Certainty::Local, _) => Owner::Local,
            (Certainty::External, _) => Owner::External,
            _ => Owner::Unresolved,
        };
        usages.others.push(Other { site, owner });
        false
    });
    usages.possible.extend(found);
}

fn expanded(
    view: &View<'_>,
    resolver: &Resolver<'_>,
    file: FileId,
    reference: &Reference,
) -> Option<Verdict> {
    resolver.judge_expansions(file, reference, &|word| view.snapshot.files_that_may_contain(word))
}
