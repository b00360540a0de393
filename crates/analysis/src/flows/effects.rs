//! Where a flow goes to the database, and which effects lie behind each hop.

use crowfly_facts::{Flags, Reference, Role};
use crowfly_frameworks::stores::{self, Access};
use crowfly_resolve::{FileId, Project, Symbol};

use super::{Effect, Hop};
use crate::{Analysis, calls, origins};

/// A hop keeps no more effects than this.
const MOST_EFFECTS: usize = 4;

/// What a token does in the database: it names a table in SQL, or calls a method of an ORM or a repository.
pub(super) fn in_database(analysis: &Analysis<'_>, file: FileId, reference: &Reference) -> Option<Effect> {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    let name = &facts[reference.name];
    if calls::is_table(facts, reference) {
        let access = if reference.role == Role::Write { Access::Write } else { Access::Read };
        return Some(Effect::Database(access, Some(name.to_owned())));
    }
    let language = view.snapshot.language(file).filter(|_| reference.role == Role::Call)?;
    stores::of(language).find_map(|(framework, store)| {
        let access = store.access(name)?;
        let resolution = analysis.resolver.resolve(file, reference);
        let is_store = match resolution.targets.first().copied().filter(|_| resolution.certainty.is_proven())
        {
            // A repository's method has no body, and its interface extends the library's.
            Some(own) if view.is_ours(own) => {
                let is_declared = view.definition(own).flags.intersects(Flags::ABSTRACT | Flags::UNSPELLED);
                let owner = analysis.resolver.owner(own).filter(|_| is_declared);
                owner.is_some_and(|it| origins::of_symbol(analysis, it).is_from(store.libraries))
            }
            _ => {
                let is_stub = |it: &Symbol| {
                    framework.stubs.iter().any(|stub| view.snapshot.path(it.file).ends_with(stub.path))
                };
                match resolution.targets.first().filter(|it| !view.is_ours(**it) && !view.is_installed(**it))
                {
                    Some(known) => is_stub(known),
                    None => origins::of(analysis, file, reference.expression).is_from(store.libraries),
                }
            }
        };
        is_store.then_some(Effect::Database(access, None))
    })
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
