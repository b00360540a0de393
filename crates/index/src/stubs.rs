//! The files that crowfly brings along: each language's prelude, and each framework's stubs.

use crowfly_languages::{FAMILIES, language_of};
use crowfly_resolve::{PRELUDE_ROOT, RootKind};

/// One of those files.
pub(crate) struct Stub {
    /// Its path below [`PRELUDE_ROOT`].
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
    /// The position of its family in `FAMILIES`.
    pub(crate) family: usize,
    pub(crate) kind: RootKind,
}

impl Stub {
    /// Those of the languages that this build has.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let preludes = FAMILIES.iter().enumerate().flat_map(|(family, it)| {
            it.preludes.iter().map(move |&(name, text)| Self { name, text, family, kind: RootKind::Builtin })
        });
        preludes.chain(crowfly_frameworks::stubs().filter_map(|stub| {
            let (family, _) = language_of(stub.path)?;
            Some(Self { name: stub.path, text: stub.text, family, kind: RootKind::Dependency })
        }))
    }

    /// Whether it can wait until an import leads to it. That holds where a module is found by its path, so that
    /// no key need find the file. A project then pays nothing for the frameworks that it does not use.
    pub(crate) fn is_lowered_on_demand(&self) -> bool {
        self.kind == RootKind::Dependency
            && [".pyi", ".d.ts", ".php"].iter().any(|it| self.name.ends_with(it))
    }

    pub(crate) fn at(path: &str) -> Option<Self> {
        let name = path.strip_prefix(PRELUDE_ROOT)?;
        Self::all().find(|stub| stub.name == name)
    }
}
