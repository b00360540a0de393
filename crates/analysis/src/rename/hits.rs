//! Sorting each hit of the subjects' names: edited, left, or something else.

use super::comments::Comments;
use super::groups::{self, Doubt, Undecided};
use super::subjects::Subjects;
use super::tokens::Token;
use super::{Cause, Edit, Plan};
use crate::Analysis;
use crate::usages::{self, Mention, MentionKind, Usages};

pub(super) fn sort(analysis: &Analysis<'_>, subjects: &Subjects, usages: Usages) -> Plan {
    let view = analysis.view;
    let mut plan = Plan { subjects: subjects.all.clone(), kept: subjects.kept.clone(), ..Plan::default() };
    let mut left = Vec::new();
    for site in subjects.sites(view, &usages) {
        let token = Token::at(analysis, site);
        plan.edits.extend(token.proven_edit(view, subjects));
        left.extend(
            token.unproven_edit(view, subjects).map(|edit| Undecided { edit, doubt: Doubt::Unproven }),
        );
    }
    plan.others = usages.others;
    let keywords = plan.others.extract_if(.., |it| subjects.may_be_keyword(analysis, it.site));
    let keywords = Vec::from_iter(keywords.filter_map(|it| subjects.word_edit(view, it.site)));
    left.extend(keywords.into_iter().map(|edit| Undecided { edit, doubt: Doubt::Unproven }));
    plan.others.retain(|it| subjects.is_in_reach(it.site));
    sort_mentions(analysis, subjects, usages.mentions, &mut plan, &mut left);
    plan.edits.sort_by_key(|it| it.site);
    super::queries::keep_parts(&mut plan.edits);
    plan.left = groups::of(analysis, &plan, left);
    plan
}

fn sort_mentions(
    analysis: &Analysis<'_>,
    subjects: &Subjects,
    mut mentions: Vec<Mention>,
    plan: &mut Plan,
    left: &mut Vec<Undecided>,
) {
    let (view, comments) = (analysis.view, Comments::new(analysis, subjects, plan, left));
    let tokens = Vec::from_iter(plan.edits.iter().map(|it| (it.site, it.span)));
    for word in subjects.generated_words() {
        let files = view.snapshot.files_that_may_contain(word);
        mentions.extend(files.into_iter().flat_map(|file| usages::mentions_in(analysis, file, word)));
    }
    mentions.sort_unstable_by_key(|it| it.site);
    mentions.dedup_by_key(|it| it.site);
    for mention @ Mention { site, kind } in mentions.into_iter().filter(|it| subjects.is_in_reach(it.site)) {
        let Some(edit) = subjects.word_edit(view, site) else { continue };
        // `items` stands within `#items`, and `heat` within `set_heat`.
        let earlier = &tokens[..tokens.partition_point(|(it, _)| *it <= site)];
        if earlier.last().is_some_and(|(it, span)| it.file == site.file && span.contains(site.offset)) {
            continue;
        }
        let first = &subjects.all[0];
        let doubt = match kind {
            MentionKind::Comment if comments.plainly_names(&edit) => {
                plan.edits.push(Edit { cause: Cause::Comment, ..edit });
                continue;
            }
            MentionKind::Migration => {
                plan.in_migrations += 1;
                continue;
            }
            MentionKind::Comment => Doubt::Comment,
            MentionKind::Prose => Doubt::Prose,
            MentionKind::Text if view.is_in_specifier(site, &first.old) => continue,
            MentionKind::Text => Doubt::Text,
            MentionKind::LongerName
                if mention.may_use(view, &first.old, view.definition(first.symbol).kind) =>
            {
                Doubt::Text
            }
            MentionKind::LongerName => {
                plan.longer_names.push(site);
                continue;
            }
        };
        left.push(Undecided { edit, doubt });
    }
}
