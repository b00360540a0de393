//! One pass forwards over every reference of the tree.

use crowfly_facts::{Kind, Reference, Role};
use crowfly_resolve::{FileId, Resolver, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{holder, is_within, modules};
use crate::{Site, View};

/// What the tree's references lead to, or may.
#[derive(Default)]
pub(super) struct Survey {
    used: FxHashSet<Symbol>,
    used_outside_owner: FxHashSet<Symbol>,
    taken_whole: FxHashSet<Symbol>,
    loaded_whole: FxHashSet<FileId>,
}

impl Survey {
    pub(super) fn of(view: &View<'_>) -> Self {
        let files = Vec::from_iter(view.source_files());
        let parts =
            files.par_iter().map_init(|| view.resolver(), |resolver, &it| Self::of_file(view, resolver, it));
        parts.reduce(Self::default, |mut all, part| {
            all.used.extend(part.used);
            all.used_outside_owner.extend(part.used_outside_owner);
            all.taken_whole.extend(part.taken_whole);
            all.loaded_whole.extend(part.loaded_whole);
            all
        })
    }

    fn of_file(view: &View<'_>, resolver: &Resolver<'_>, file: FileId) -> Self {
        let mut survey = Self { loaded_whole: modules::loaded_whole(view, file), ..Self::default() };
        for (reference, resolution) in resolver.resolve_file(file) {
            let site = Site { file, offset: reference.offset };
            for &target in resolution.targets.iter().filter(|&&it| view.is_ours(it)) {
                if view.definition(target).kind.is_class() && takes_whole(view, file, reference, target) {
                    survey.taken_whole.insert(target);
                }
                if !is_within(view, site, target) {
                    survey.used.insert(target);
                }
                if holder(view, target).is_some_and(|owner| !is_within(view, site, owner)) {
                    survey.used_outside_owner.insert(target);
                }
            }
        }
        survey
    }

    pub(super) fn is_used(&self, place: Symbol) -> bool {
        self.used.contains(&place)
    }

    pub(super) fn is_used_outside_owner(&self, member: Symbol) -> bool {
        self.used_outside_owner.contains(&member)
    }

    /// Whether code has the type itself in hand, and so may go through its members or its subtypes.
    pub(super) fn is_taken_whole(&self, class: Symbol) -> bool {
        self.taken_whole.contains(&class)
    }

    /// Whether code has the module itself in hand, and so may go through its exports.
    pub(super) fn is_loaded_whole(&self, file: FileId) -> bool {
        self.loaded_whole.contains(&file)
    }
}

/// `Object.values(Suit)`, `Suit.values()`, `typeof(Suit)`, `Parse<Suit>(…)`, but not `Suit.Cups`.
fn takes_whole(view: &View<'_>, file: FileId, reference: &Reference, class: Symbol) -> bool {
    if matches!(reference.role, Role::Import | Role::Inherit) {
        return false;
    }
    let (source, facts) = (view.source(file), view.facts(class.file));
    let before = source.slice(0..reference.offset as usize).trim_end();
    let after = source.slice(reference.end() as usize..source.text.len()).trim_start();
    let has_member = |name: &str| {
        let named = facts[class.id].members.zip(facts.find_name(name));
        named.is_some_and(|(scope, name)| !facts.named_in(scope, name).is_empty())
    };
    let is_enum = || super::data::is_enum(view, class);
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
