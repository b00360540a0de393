//! The source sets that one is compiled against.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::platforms::Platform;
use super::source_sets::{MAIN, SourceSet, TEST, TEST_FIXTURES};
use super::{Dependency, Gap, Modules, Scope};
use crate::visibility::Visibility;

pub(super) struct ClassPath {
    user: SourceSet,
    entries: FxHashMap<SourceSet, Visibility>,
    /// The widest of those of the modules on it.
    gap: Gap,
}

/// A source set that a chain of dependencies leads to.
struct Step<'m> {
    target: SourceSet,
    visibility: Visibility,
    exclusions: Vec<&'m str>,
}

impl<'m> Step<'m> {
    fn then(&self, dependency: &'m Dependency) -> Self {
        let more = dependency.exclusions.iter().map(String::as_str);
        Self {
            target: dependency.target.clone(),
            visibility: self.visibility.min(dependency.visibility),
            exclusions: self.exclusions.iter().copied().chain(more).collect(),
        }
    }
}

impl ClassPath {
    pub(super) fn of(modules: &Modules, user: &SourceSet) -> Self {
        let mut class_path = Self { user: user.clone(), entries: FxHashMap::default(), gap: Gap::Computed };
        let Some(module) = modules.by_folder.get(&user.module) else { return class_path };
        class_path.gap = module.gap;
        let start = |target, visibility| Step { target, visibility, exclusions: Vec::new() };
        let mut pending: VecDeque<Step> = VecDeque::new();
        for dependency in &module.dependencies {
            pending.extend(share(user, dependency).map(|it| start(user.clone(), it).then(dependency)));
        }
        if user.name == TEST {
            pending.push_back(start(SourceSet::new(&user.module, TEST_FIXTURES), Visibility::Dependency));
        }
        while let Some(step) = pending.pop_front() {
            if class_path.entries.get(&step.target).is_some_and(|&known| known >= step.visibility) {
                continue;
            }
            class_path.entries.insert(step.target.clone(), step.visibility);
            let Some(module) = modules.by_folder.get(&step.target.module) else { continue };
            class_path.gap = class_path.gap.max(module.gap);
            if step.target.name == TEST_FIXTURES {
                pending.push_back(start(SourceSet::new(&step.target.module, MAIN), step.visibility));
            }
            let is_brought = |it: &&Dependency| {
                let name = modules.by_folder.get(&it.target.module).map_or("", |it| &it.name);
                it.scope == Scope::Api
                    && (it.user == step.target.name || it.user == MAIN && step.target.name == TEST)
                    && !step.exclusions.iter().any(|&excluded| excluded == "*" || excluded == name)
            };
            pending.extend(module.dependencies.iter().filter(is_brought).map(|it| step.then(it)));
        }
        class_path
    }

    pub(super) fn visibility(&self, modules: &Modules, declarer: &SourceSet) -> Visibility {
        let is_sibling = declarer.module == self.user.module;
        if *declarer == self.user {
            return Visibility::Own;
        }
        if is_sibling && declarer.is_main() {
            return Visibility::Tested;
        }
        if let Some((user, theirs)) = self.user.platform().zip(declarer.platform()) {
            if self.user.excludes(declarer) {
                return Visibility::Hidden;
            } else if is_sibling && user.includes(theirs) {
                return Visibility::Dependency;
            }
        }
        if let Some(&listed) = self.entries.get(declarer) {
            return listed;
        }
        if !declarer.may_be_main() && (self.user.is_main() || declarer.name.contains('/')) {
            return Visibility::Hidden;
        }
        let main = self.entries.get(&SourceSet::new(&declarer.module, MAIN));
        // The platform that a module is used on decides which of its source sets count.
        let user = self.user.platform().unwrap_or(Platform::JVM);
        match (main, declarer.platform().filter(|it| !it.is_test)) {
            (Some(_), Some(theirs)) if user.is_apart_from(theirs) => return Visibility::Hidden,
            (Some(&listed), Some(theirs)) if user.includes(theirs) => return listed,
            _ => {}
        }
        if is_sibling || declarer.may_be_main() && main.is_some() {
            return Visibility::Assumed;
        }
        // Nothing can be seen to depend on a module whose name could not be read.
        let is_unread = modules.by_folder.get(&declarer.module).is_some_and(|it| it.name.is_empty());
        match self.gap {
            Gap::None if !is_unread => Visibility::Hidden,
            Gap::Computed => Visibility::Assumed,
            _ => Visibility::Doubtful,
        }
    }
}

/// How surely a source set has one of its module's dependencies.
fn share(user: &SourceSet, dependency: &Dependency) -> Option<Visibility> {
    let is_inherited = dependency.scope != Scope::CompileOnly;
    match (&*user.name, &*dependency.user) {
        (own, theirs) if own == theirs => Some(Visibility::Dependency),
        (TEST, MAIN) => is_inherited.then_some(Visibility::Dependency),
        (MAIN, _) => SourceSet::new("", &dependency.user).may_be_main().then_some(Visibility::Assumed),
        (TEST, _) => None,
        // The script of any other source set says what it inherits, and most inherit all.
        _ => Some(Visibility::Assumed),
    }
}
