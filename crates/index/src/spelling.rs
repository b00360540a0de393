//! One file name spelled in several ways.
//!
//! Windows and macOS take `Cart.ts` and `cart.ts` for one name. macOS also does so for two Unicode forms, such as
//! `é` as one character (NFC) or as a letter and an accent (NFD). A file is always known by its *listed* spelling,
//! the one that its folder has. Two spellings that could be one name have the same *folded* form.

use std::fs;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

/// A path without its case and its Unicode form.
#[doc(hidden)]
pub fn folded(path: &str) -> String {
    Folding { case: true, form: true }.apply(path)
}

/// What is to make no difference between two names.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Folding {
    pub(crate) case: bool,
    pub(crate) form: bool,
}

impl Folding {
    pub(crate) fn apply(self, path: &str) -> String {
        if path.is_ascii() {
            return if self.case { path.to_ascii_lowercase() } else { path.to_owned() };
        }
        let path = if self.form { path.nfc().collect() } else { path.to_owned() };
        if self.case { without_case(&path) } else { path }
    }
}

/// Letter by letter, as file systems do it: `str::to_lowercase` has a rule for the end of a word.
pub(crate) fn without_case(path: &str) -> String {
    path.chars().flat_map(char::to_lowercase).collect()
}

/// Whether a path leads to something whose listed spelling is another.
pub(crate) fn is_respelled(root: &Path, path: &str) -> bool {
    let is_listed = |step: &Path| {
        let entries = fs::read_dir(root.join(step.parent()?)).ok()?;
        Some(entries.flatten().any(|it| Some(&*it.file_name()) == step.file_name()))
    };
    root.join(path).symlink_metadata().is_ok()
        && Path::new(path).ancestors().any(|it| is_listed(it) == Some(false))
}

/// Whether a folder ignores case. Each system has disks of both kinds, so one of its names is tried.
pub(crate) fn ignores_case(folder: &Path) -> bool {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = Vec::from_iter(entries.map(|it| it.file_name()));
    let mut others = names.iter().flat_map(|it| [it.to_ascii_uppercase(), it.to_ascii_lowercase()]);
    match others.find(|other| !names.contains(other)) {
        Some(unlisted) => folder.join(unlisted).symlink_metadata().is_ok(),
        None => cfg!(any(windows, target_os = "macos")),
    }
}
