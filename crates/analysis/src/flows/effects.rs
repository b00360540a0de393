//! Where a flow goes to the database, and which effects lie behind each hop.

use crowfly_facts::{LinkKind, Reference, Role};
use crowfly_resolve::FileId;

use super::{Access, Effect, Hop};
use crate::links::{self, Medium, Message, MessageId};
use crate::{Analysis, calls, database};

/// A hop keeps no more effects than this.
const MOST_EFFECTS: usize = 4;

/// What a token does outside the code, given the message that it sends.
pub(super) fn of(
    analysis: &Analysis<'_>,
    file: FileId,
    reference: &Reference,
    sent: Option<MessageId>,
) -> Option<Effect> {
    let facts = analysis.view.facts(file);
    if [LinkKind::Table, LinkKind::Entity].into_iter().any(|it| calls::is_in_query(facts, reference, it)) {
        let access = if reference.role == Role::Write { Access::Write } else { Access::Read };
        return Some(Effect::Database(access, Some(facts[reference.name].to_owned())));
    }
    if let Some(id) = sent
        && let Message { medium, key, receivers, .. } = links::message(analysis, id)
        && medium != Medium::Sql
    {
        let is_request = matches!(medium, Medium::Http | Medium::Rpc)
            && (!receivers.is_empty() || key.starts_with("GET "));
        return Some(if is_request { Effect::Request(id) } else { Effect::Message(id) });
    }
    let access = database::access(analysis, file, reference)?;
    let declared = || {
        let method = analysis.proven_target(file, reference)?;
        links::sent_within(analysis, method.file, analysis.view.definition(method).span).pop()
    };
    Some(Effect::Database(access, sent.or_else(declared).map(|it| links::message(analysis, it).key)))
}

/// Gives each hop its own effects and those of the hops that it leads to.
pub(super) fn spread(hops: &mut [Hop]) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        // Callees mostly come after their callers.
        for position in (0..hops.len()).rev() {
            let steps = hops[position].steps.iter();
            let own = steps.clone().filter_map(|it| it.effect.as_ref());
            let further = steps.flat_map(|it| &it.targets).flat_map(|it| &hops[it.hop].effects);
            let mut effects = Vec::from_iter(own.chain(further).cloned());
            effects.sort_unstable();
            effects.dedup();
            effects.truncate(MOST_EFFECTS);
            has_changed |= effects != hops[position].effects;
            hops[position].effects = effects;
        }
    }
}
