//! Whose code a file is, and how much of that code it shows.

/// Paths of stubs start with this. No real file's path does.
pub const PRELUDE_ROOT: &str = "/prelude/";

/// What is known of the tree that a file belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceRoot {
    /// Whose code it is.
    pub kind: RootKind,
    /// It declares only some of what the real code has, so a name that it lacks may still exist.
    pub is_stub: bool,
}

/// Whose code a [`SourceRoot`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootKind {
    /// The user's own. Only these files are searched for uses, and only their symbols are `exact`.
    Workspace,
    /// A library that the workspace uses.
    Dependency,
    /// The language's standard library.
    Builtin,
}

impl SourceRoot {
    /// The user's own code.
    pub const WORKSPACE: Self = Self::complete(RootKind::Workspace);

    /// A root that has all of its code's declarations.
    pub const fn complete(kind: RootKind) -> Self {
        Self { kind, is_stub: false }
    }

    /// A root that has only some.
    pub const fn stub(kind: RootKind) -> Self {
        Self { kind, is_stub: true }
    }

    /// Whether it is a library's real code, as it is installed.
    pub fn is_installed(self) -> bool {
        self.kind == RootKind::Dependency && !self.is_stub
    }

    /// Whether it is the user's own code.
    pub fn is_workspace(self) -> bool {
        self.kind == RootKind::Workspace
    }
}
