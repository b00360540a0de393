//! The old and new bytes of one file, and what must hold on disk for it to be written.

use std::fs;
use std::io;
use std::path::{Component, Path};

use super::RewriteError;
use crate::{reader, spelling};

/// The old and new bytes of one file.
pub(super) struct Change {
    pub(super) path: String,
    pub(super) before: Vec<u8>,
    pub(super) after: Vec<u8>,
    pub(super) moved_to: Option<String>,
}

impl Change {
    pub(super) fn is_edit(&self) -> bool {
        self.before != self.after
    }

    pub(super) fn final_path(&self) -> &str {
        self.moved_to.as_ref().unwrap_or(&self.path)
    }

    /// Whether it can be made to the tree as that is now.
    pub(super) fn check(&self, root: &Path) -> Result<(), RewriteError> {
        check_way(root, &self.path)?;
        let (path, file) = (self.path.clone(), root.join(&self.path));
        if !holds(&file, &self.before) {
            return Err(RewriteError::Changed { path });
        }
        if !is_writable(&file) {
            return Err(RewriteError::ReadOnly { path });
        }
        let Some(target) = &self.moved_to else { return Ok(()) };
        let destination = root.join(target);
        check_way(root, target)?;
        if destination.symlink_metadata().is_ok() && !is_respelling(&file, &destination) {
            return Err(RewriteError::Exists { path, target: target.clone() });
        }
        Ok(())
    }

    pub(super) fn failure(&self, cause: io::Error) -> RewriteError {
        RewriteError::Write { path: self.path.clone(), cause }
    }
}

/// Refuses a path that enters git's folder, or has a link among its folders. The sweep follows no link, so a
/// file of the tree has none on its way unless one was put there since. It may start with `..`, as the way to
/// another root does.
pub(super) fn check_way(root: &Path, path: &str) -> Result<(), RewriteError> {
    let is_plain = |name: &str| {
        Path::new(name).components().eq([Component::Normal(name.as_ref())])
            && !name.eq_ignore_ascii_case(".git")
            && !(cfg!(windows) && is_special_on_windows(name))
    };
    let mut folders = path.match_indices('/').map(|(end, _)| root.join(&path[..end]));
    if path.split('/').skip_while(|it| *it == "..").all(is_plain) && !folders.any(|it| it.is_symlink()) {
        Ok(())
    } else {
        Err(RewriteError::Outside { path: path.to_owned() })
    }
}

/// A colon starts one of a file's streams, and `Aux.java` is a device.
fn is_special_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_port =
        matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    name.contains(':') || is_port || matches!(stem.as_str(), "AUX" | "CON" | "NUL" | "PRN")
}

/// Whether a regular file is there, with just these bytes.
pub(super) fn holds(file: &Path, bytes: &[u8]) -> bool {
    file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() == bytes.len() as u64)
        && reader::read_bytes(file).is_ok_and(|it| it == bytes)
}

/// A swap needs only the folder to be writable, so the file's own permissions are asked for.
fn is_writable(file: &Path) -> bool {
    #[cfg(unix)]
    if rustix::fs::access(file, rustix::fs::Access::WRITE_OK).is_err() {
        return false;
    }
    file.metadata().is_ok_and(|it| !it.permissions().readonly())
}

/// Whether `to` is the name of `from` in another case or Unicode form, and no other entry has it. Where the
/// file system ignores those, it then seems to exist.
pub(super) fn is_respelling(from: &Path, to: &Path) -> bool {
    let folded = |path: &Path| path.file_name().map(|name| spelling::folded(&name.to_string_lossy()));
    let Some(folder) = from.parent() else { return false };
    to.parent() == Some(folder)
        && folded(from) == folded(to)
        && fs::read_dir(folder).is_ok_and(|mut entries| {
            entries.all(|entry| entry.is_ok_and(|it| Some(&*it.file_name()) != to.file_name()))
        })
}
