//! What is left out of an index even where no ignore rule says so.

use std::fmt;

use crowfly_languages::Refusal;
use serde::{Deserialize, Serialize};

/// The size of the largest file that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;

/// Why a file or folder is not indexed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    /// A `node_modules` folder.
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
    /// An environment file or private key.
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
    /// Whether it may be code that someone wrote, so that an answer without it can be incomplete.
    pub(crate) fn may_hide_code(&self) -> bool {
        matches!(self, Self::TooLarge | Self::TooDeep | Self::TooSlow | Self::Fault | Self::Unreadable(_))
    }

    pub(crate) fn by_file_name(name: &str) -> Option<Self> {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_key = matches!(name, "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519")
            || matches!(extension, "pem" | "key" | "p12" | "pfx" | "jks" | "keystore" | "ppk");
        let is_credentials = matches!(name, ".netrc" | ".npmrc" | ".pypirc" | ".git-credentials");
        if name.starts_with(".env") || extension == "env" || is_key || is_credentials {
            Some(Self::Secret)
        } else if matches!(extension, "lock" | "lockb" | "lockfile") || LOCK_FILES.contains(&name) {
            Some(Self::LockFile)
        } else if MINIFIED_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            Some(Self::Minified)
        } else {
            None
        }
    }

    pub(crate) fn by_text(path: &str, text: &str) -> Option<Self> {
        let first_line = text.lines().next().unwrap_or_default();
        if memchr::memchr(0, &text.as_bytes()[..text.len().min(8192)]).is_some() {
            Some(Self::Binary)
        } else if first_line.starts_with("-----BEGIN ") && first_line.contains("PRIVATE KEY") {
            Some(Self::Secret)
        } else {
            is_minified(path, text).then_some(Self::Minified)
        }
    }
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
const MINIFIED_ENDINGS: [&str; 8] =
    [".min.js", ".min.mjs", ".min.css", ".js.map", ".mjs.map", ".cjs.map", ".ts.map", ".css.map"];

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

/// Minifiers leave long lines with hardly a space; written code with one long string has more lines.
fn is_minified(path: &str, text: &str) -> bool {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count() + 1;
    [".js", ".mjs", ".cjs", ".css"].iter().any(|ending| path.ends_with(ending))
        && text.len() / count(b'\n') > 1000
        && text.len() / count(b' ') > 12
}
