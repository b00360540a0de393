//! One pass forwards over every reference of the tree.

use crowfly_facts::{Kind, Reference, Role};
use crowfly_resolve::{FileId, Resolver, Symbol, Verdict};
use rustc_hash::FxHashSet;

use super::open::{Open, Sign};
use super::{holder, is_within, modules};
use crate::{Analysis, Category, Site, View};

/// What the tree's references lead to, or may.
pub(super) struct Survey {
    signs: Open,
    loaded_whole: FxHashSet<FileId>,
}

impl Survey {
    pub(super) fn of(analysis: &Analysis<'_>) -> Self {
        let mut files = Vec::from_iter(analysis.view.source_files());
        let signs = Open::of(analysis, &files);
        // The product settles most names, and then little of its tests is left to resolve.
        files.sort_by_cached_key(|&it| Category::of_path(analysis.view, it));
        let loaded = analysis.map_files(
            &files,
            |&it| it,
            |view, resolver, &it| Self::of_file(view, resolver, it, &signs),
        );
        Self { signs, loaded_whole: loaded.into_iter().flatten().collect() }
    }

    /// Returns the modules that the file loads whole.
    fn of_file(view: &View<'_>, resolver: &Resolver<'_>, file: FileId, signs: &Open) -> FxHashSet<FileId> {
        if view.snapshot.is_late() {
            return FxHashSet::default();
        }
        let facts = view.facts(file);
        let is_wanted = |it: &Reference| signs.matters(view, file, it, &facts[it.name]);
        for (reference, Verdict { resolution, .. }) in resolver.judge_tokens(file, is_wanted) {
            let site = Site { file, offset: reference.offset };
            for &target in resolution.targets.iter().filter(|&&it| view.is_ours(it)) {
                if view.definition(target).kind.is_class() && takes_whole(view, file, reference, target) {
                    signs.see(target, Sign::TakenWhole);
                }
                if !is_within(view, site, target) {
                    signs.see(target, Sign::Used);
                }
                if holder(view, target).is_some_and(|owner| !is_within(view, site, owner)) {
                    signs.see(target, Sign::UsedOutsideOwner);
                }
            }
        }
        modules::loaded_whole(view, file)
    }

    pub(super) fn is_used(&self, place: Symbol) -> bool {
        self.signs.has_seen(place, Sign::Used)
    }

    pub(super) fn is_used_outside_owner(&self, member: Symbol) -> bool {
        self.signs.has_seen(member, Sign::UsedOutsideOwner)
    }

    /// Whether code has the type itself in hand, and so may go through its members or its subtypes.
    pub(super) fn is_taken_whole(&self, class: Symbol) -> bool {
        self.signs.has_seen(class, Sign::TakenWhole)
    }

    /// Whether code has the module itself in hand, and so may go through its exports.
    pub(super) fn is_loaded_whole(&self, file: FileId) -> bool {
        self.loaded_whole.contains(&file)
    }
}

/// Whether a reference may take a class whole that is no enum, going by its place alone.
pub(super) fn may_take_whole(view: &View<'_>, file: FileId, reference: &Reference) -> bool {
    taking(view, file, reference, |_| false, || false)
}

fn takes_whole(view: &View<'_>, file: FileId, reference: &Reference, class: Symbol) -> bool {
    let facts = view.facts(class.file);
    let has_member = |name: &str| {
        let named = facts[class.id].members.zip(facts.find_name(name));
        named.is_some_and(|(scope, name)| !facts.named_in(scope, name).is_empty())
    };
    taking(view, file, reference, has_member, || super::data::is_enum(view, class))
}

/// `Object.values(Suit)`, `Suit.values()`, `typeof(Suit)`, `Parse<Suit>(…)`, but not `Suit.Cups`.
fn taking(
    view: &View<'_>,
    file: FileId,
    reference: &Reference,
    has_member: impl Fn(&str) -> bool,
    is_enum: impl Fn() -> bool,
) -> bool {
    if matches!(reference.role, Role::Import | Role::Inherit) {
        return false;
    }
    let source = view.source(file);
    let before = source.slice(0..reference.offset as usize).trim_end();
    let after = source.slice(reference.end() as usize..source.text.len()).trim_start();
    if let Some(rest) = after.strip_prefix('.').or_else(|| after.strip_prefix("::")) {
        let name = rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
        return matches!(name, "class" | "__subclasses__") || !has_member(name) && is_enum();
    }
    // An enum's value may come from outside through a cast, a field or a handler's parameter.
    let is_parsed = || {
        let is_cast = before.ends_with(" as") || before.ends_with('(') && after.starts_with(')');
        let around = view.enclosing(Site { file, offset: reference.offset });
        let is_filled = around.is_some_and(|it| {
            matches!(view.definition(it).kind, Kind::Field | Kind::Property)
                || view.facts(file).decorators(it.id).next().is_some()
        });
        is_cast || is_filled || reference.role == Role::Call
    };
    reference.role == Role::Read
        || before.ends_with("typeof(")
        || before.ends_with("typeof")
        || after.trim_start_matches("<>").starts_with(">(")
        || is_enum() && is_parsed()
}
