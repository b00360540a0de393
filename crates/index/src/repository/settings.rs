//! What git's configuration says about ignoring files (git-config(1)).

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use crowfly_git::Git;
use gix_ignore::glob::pattern::Case;

use crate::stamp::Witness;

#[derive(Default)]
pub(super) struct Settings {
    /// `core.excludesFile`.
    pub(super) excludes_file: Option<PathBuf>,
    /// `core.ignoreCase`.
    pub(super) case: Case,
    /// `core.precomposeUnicode`, with which git on macOS turns each name that it finds on disk into NFC.
    pub(super) precomposes: bool,
    /// The files that have settings, or would once they exist.
    pub(super) witnesses: Vec<Witness>,
}

impl Settings {
    /// The settings of the worktree at `top`, whose own git folder is `own`. Git's defaults if it fails.
    pub(super) fn read(git: &Git<'_>, top: &Path, own: &Path) -> Self {
        let user_folder = variable("XDG_CONFIG_HOME").or_else(|| Some(home()?.join(".config")));
        let usual = [
            variable("GIT_CONFIG_SYSTEM").or_else(|| Some("/etc/gitconfig".into())),
            variable("GIT_CONFIG_GLOBAL").or_else(|| Some(home()?.join(".gitconfig"))),
            user_folder.as_ref().map(|it| it.join("git/config")),
        ];
        let mut files: BTreeSet<PathBuf> = usual.into_iter().flatten().collect();
        let mut settings =
            Self { excludes_file: user_folder.map(|it| it.join("git/ignore")), ..Self::default() };
        let fields = git.list(&["config", "-z", "--show-origin", "--list"]).unwrap_or_default();
        for [origin, setting] in fields.as_chunks().0 {
            // A key without a value is true.
            let (key, value) = setting.split_once('\n').unwrap_or((setting, "true"));
            let file = origin.strip_prefix("file:").map(|it| top.join(it));
            match key {
                "core.excludesfile" if value.is_empty() => settings.excludes_file = None,
                "core.excludesfile" => settings.excludes_file = expand(git, value).map(|it| top.join(it)),
                "core.ignorecase" if is_true(value) => settings.case = Case::Fold,
                "core.ignorecase" => settings.case = Case::Sensitive,
                "core.precomposeunicode" => settings.precomposes = is_true(value),
                _ if key.starts_with("include") && key.ends_with(".path") => {
                    let folder = file.as_deref().and_then(Path::parent).unwrap_or(top);
                    files.extend(expand(git, value).map(|it| folder.join(it)));
                    files.extend(key.starts_with("includeif.onbranch:").then(|| own.join("HEAD")));
                }
                _ => {}
            }
            files.extend(file);
        }
        Self { witnesses: files.into_iter().map(Witness::of).collect(), ..settings }
    }
}

/// A path as git reads it. Only git knows `~user/` and `%(prefix)/`.
fn expand(git: &Git<'_>, path: &str) -> Option<PathBuf> {
    match path.strip_prefix("~/") {
        Some(rest) => Some(home()?.join(rest)),
        None if path.starts_with(['~', '%']) => git
            .text(&["config", "--path", "--default", path, "--get", "crowfly.unset"])
            .ok()
            .map(PathBuf::from),
        None => Some(path.into()),
    }
}

fn is_true(value: &str) -> bool {
    !["", "false", "no", "off", "0"].iter().any(|it| value.eq_ignore_ascii_case(it))
}

/// Git prefers `HOME` on Windows too.
fn home() -> Option<PathBuf> {
    variable("HOME").or_else(env::home_dir)
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
