//! Old migrations, which speak of a field as it once was and must stay as they are.

use crowfly_resolve::Symbol;

use super::{Mention, MentionKind, Usages};
use crate::View;
use crate::category::is_migration;
use crate::family::relations;

/// Makes mentions of all that migrations have of some fields, except what is proven to be the fields themselves.
pub(super) fn set_aside(view: &View<'_>, subjects: &[Symbol], usages: &mut Usages) {
    let is_field =
        |&it: &Symbol| relations::is_field(view.definition(it).kind) && !is_migration(view, it.file);
    if !subjects.iter().any(is_field) {
        return;
    }
    for mention in usages.mentions.iter_mut().filter(|it| is_migration(view, it.site.file)) {
        mention.kind = MentionKind::Migration;
    }
    let possible = usages.possible.extract_if(.., |it| is_migration(view, it.site.file)).map(|it| it.site);
    let related = usages.related.extract_if(.., |it| is_migration(view, it.site.file)).map(|it| it.site);
    usages
        .mentions
        .extend(possible.chain(related).map(|site| Mention { site, kind: MentionKind::Migration }));
}
