//! Programs in other languages, which may read a field under its serialised key.

use crowfly_resolve::Symbol;

use super::{Likelihood, Mention, MentionKind, Other, Owner, Ranking, Usages};
use crate::Analysis;
use crate::other_names::{self, OtherKind};

/// Makes a mention of each namesake in another language whose surroundings name the field's type. It is another
/// symbol, but only the key may join the two.
pub(super) fn doubt_namesakes(analysis: &Analysis<'_>, subjects: &[Symbol], usages: &mut Usages) {
    let (view, Some(&field)) = (analysis.view, subjects.first()) else { return };
    let is_foreign = |it: &Other| {
        it.owner != Owner::Local
            && view.snapshot.language(it.site.file).is_some()
            && view.snapshot.family(it.site.file) != view.snapshot.family(field.file)
    };
    let is_key = || {
        other_names::of(analysis, field)
            .iter()
            .any(|it| it.kind == OtherKind::Key && it.name == view.name(field))
    };
    if !usages.others.iter().any(is_foreign) || !is_key() {
        return;
    }
    let mut ranking = Ranking::new(analysis, &[field]);
    let readers = usages
        .others
        .extract_if(.., |it| is_foreign(it) && ranking.rank(it.site).likelihood == Likelihood::Likely);
    usages.mentions.extend(readers.map(|it| Mention { site: it.site, kind: MentionKind::Text }));
}
