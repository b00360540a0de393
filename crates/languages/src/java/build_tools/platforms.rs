//! The source sets of Kotlin Multiplatform: <https://kotlinlang.org/docs/multiplatform-hierarchy.html>.

use super::Modules;
use super::source_sets::SourceSet;
use crate::paths;

/// The default hierarchy: how the name of each platform starts, with the platform that it is a part of.
const PARENTS: [(&str, &str); 15] = [
    ("androidNative", "native"),
    ("android", "common"),
    ("apple", "native"),
    ("ios", "apple"),
    ("js", "web"),
    ("jvm", "common"),
    ("linux", "native"),
    ("macos", "apple"),
    ("mingw", "native"),
    ("native", "common"),
    ("tvos", "apple"),
    ("wasmJs", "web"),
    ("wasmWasi", "common"),
    ("watchos", "apple"),
    ("web", "common"),
];

const COMMON: &str = "common";

/// What a source set is compiled for.
#[derive(Clone, Copy)]
pub(super) struct Platform<'n> {
    name: &'n str,
    pub(super) is_test: bool,
}

impl<'n> Platform<'n> {
    pub(super) const JVM: Self = Self { name: "jvm", is_test: false };

    pub(super) fn of(source_set: &'n str) -> Option<Self> {
        let tested = || {
            ["UnitTest", "HostTest", "DeviceTest", "InstrumentedTest", "Test"]
                .iter()
                .find_map(|it| source_set.strip_suffix(it))
        };
        let main = source_set.strip_suffix("Main");
        // Android's own `androidTest` tests `main`, with any flavours.
        let name = main
            .or_else(tested)
            .filter(|it| !it.is_empty() && !it.contains('/') && source_set != "androidTest")?;
        Some(Self { name, is_test: main.is_none() })
    }

    /// It and those that it is a part of. Empty if it is a build's own, which may be anywhere.
    fn lineage(self) -> Vec<&'n str> {
        let is_target = |rest: &str| rest.is_empty() || rest.contains(char::is_numeric);
        let Some(&(group, _)) = PARENTS.iter().find(|it| self.name.strip_prefix(it.0).is_some_and(is_target))
        else {
            return Vec::from_iter((self.name == COMMON).then_some(COMMON));
        };
        let groups =
            std::iter::successors(Some(group), |&inner| Some(PARENTS.iter().find(|it| it.0 == inner)?.1));
        [self.name].into_iter().chain(groups).collect()
    }

    /// Whether its code sees all of the other's, in one module.
    pub(super) fn includes(self, other: Self) -> bool {
        (self.is_test || !other.is_test)
            && (other.name == self.name || other.name == COMMON || self.lineage().contains(&other.name))
    }

    /// Whether its code sees none of the other's. Android's builds often share the JVM's.
    pub(super) fn is_apart_from(self, other: Self) -> bool {
        let (ours, theirs) = (self.lineage(), other.lineage());
        let is_jvm = |names: &[&str]| names.contains(&"jvm") || names.contains(&"android");
        let is_known = self.name == COMMON || !ours.is_empty() && !theirs.is_empty();
        is_known
            && other.name != COMMON
            && !other.name.starts_with(COMMON)
            && !ours.contains(&other.name)
            && !(is_jvm(&ours) && is_jvm(&theirs))
    }
}

/// The source set of a file in the short layout, `<module>/<platform>/src` and `<module>/<platform>/test`.
pub(super) fn by_folder(modules: &Modules, path: &str) -> Option<SourceSet> {
    let module = paths::ancestors(path)
        .find(|&it| modules.by_folder.contains_key(it))
        .filter(|_| path.ends_with(".kt"))?;
    let mut folders = path[module.len()..].trim_start_matches('/').split('/');
    let (platform, ending) = match (folders.next()?, folders.next()?) {
        (platform, "src") => (platform, "Main"),
        (platform, "test") => (platform, "Test"),
        _ => return None,
    };
    Some(SourceSet::new(module, &format!("{platform}{ending}")))
}
