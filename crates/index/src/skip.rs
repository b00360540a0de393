//! What is left out of an index even where no ignore rule says so.

use std::fmt;

use crowfly_languages::{Refusal, language_of};
use serde::{Deserialize, Serialize};

use crate::credentials::{has_credential_path, has_credential_text};
use crate::minified::{has_minified_name, is_minified};

/// The size of the largest file that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;

/// Why a file or folder is not indexed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    /// A `node_modules` folder, or the `vendor` folder that `go mod vendor` writes.
    Dependencies,
    /// A Python or conda environment.
    VirtualEnvironment,
    /// A folder with a `CACHEDIR.TAG`.
    Cache,
    /// Another checkout of a repository.
    Worktree,
    /// An untracked `dist`, `build`, `target` or `out` beside a manifest.
    BuildOutput,
    /// A symbolic link. What it points at within the root is indexed under its own path.
    Link,
    /// A pipe, socket or device.
    Special,
    /// Not text.
    Binary,
    /// A package manager's lock file.
    LockFile,
    /// Minified code or a source map.
    Minified,
    /// An environment file, a private key or a credential file.
    Secret,
    /// Past the size limit.
    TooLarge,
    /// Past the limit on nesting.
    TooDeep,
    /// Past the limit on parse time.
    TooSlow,
    /// crowfly failed on it.
    Fault,
    /// It could not be read, for this reason.
    Unreadable(String),
}

impl Skip {
    /// Why a file is not even opened. Minified source is, to learn which words it has.
    pub(crate) fn by_path(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next().unwrap_or_default();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if has_credential_path(path) {
            Some(Self::Secret)
        } else if matches!(extension, "lock" | "lockb" | "lockfile") || LOCK_FILES.contains(&name) {
            Some(Self::LockFile)
        } else {
            (has_minified_name(name) && language_of(name).is_none()).then_some(Self::Minified)
        }
    }

    pub(crate) fn by_text(path: &str, text: &str) -> Option<Self> {
        if is_binary(path, text) {
            Some(Self::Binary)
        } else if has_credential_text(path, text) {
            Some(Self::Secret)
        } else {
            (has_minified_name(path) || is_minified(path, text)).then_some(Self::Minified)
        }
    }
}

/// A NUL near the start makes a file binary, as for git. Source may have a few in its strings.
fn is_binary(path: &str, text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(8192)];
    let is_odd = |it: &char| it.is_control() && !it.is_whitespace() || *it == char::REPLACEMENT_CHARACTER;
    memchr::memchr(0, head.as_bytes()).is_some()
        && (language_of(path).is_none() || head.chars().filter(is_odd).count() * 4 > head.chars().count())
}

impl From<Refusal> for Skip {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::TooDeep => Self::TooDeep,
            Refusal::TooSlow => Self::TooSlow,
            Refusal::Fault => Self::Fault,
        }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Dependencies => "installed dependencies",
            Self::VirtualEnvironment => "virtual environment",
            Self::Cache => "cache folder",
            Self::Worktree => "nested worktree",
            Self::BuildOutput => "build output",
            Self::Link => "symbolic link",
            Self::Special => "not a regular file",
            Self::Binary => "binary",
            Self::LockFile => "lock file",
            Self::Minified => "minified",
            Self::Secret => "may hold secrets",
            Self::TooDeep => "nested too deeply to parse",
            Self::TooSlow => "took too long to parse",
            Self::Fault => "crowfly failed on it; please report this",
            Self::TooLarge => return write!(formatter, "larger than {} MB", MAX_FILE_BYTES >> 20),
            Self::Unreadable(cause) => return write!(formatter, "unreadable: {cause}"),
        })
    }
}

const LOCK_FILES: [&str; 6] = [
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "packages.lock.json",
    "go.sum",
    "go.work.sum",
];

/// Whether a file of this name marks the top of a package.
pub(crate) fn is_manifest(name: &str) -> bool {
    const MANIFESTS: [&str; 16] = [
        "package.json",
        "tsconfig.json",
        "deno.json",
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "requirements.txt",
        "Cargo.toml",
        "go.mod",
        "go.work",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "CMakeLists.txt",
        "composer.json",
        "Gemfile",
    ];
    MANIFESTS.contains(&name) || name.ends_with(".csproj") || name.ends_with(".sln")
}
