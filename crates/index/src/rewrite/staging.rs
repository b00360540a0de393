//! The new and the old version of a file, side by side with it until the swap.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

use super::RewriteError;
use super::change::Change;

/// So much of a file's name goes into those of its versions, which must stay within 255 bytes.
const NAME_LETTERS: usize = 48;

/// Both versions of a file, on its own file system. Dropping them removes them.
pub(super) struct Versions {
    pub(super) new: TempPath,
    /// A second name for the file, so that putting it back needs no room and restores its times and links.
    /// A copy where there are no hard links.
    pub(super) old: TempPath,
}

impl Versions {
    pub(super) fn stage(root: &Path, change: &Change) -> Result<Self, RewriteError> {
        let file = root.join(&change.path);
        let folder = file.parent().unwrap_or(root);
        let name = change.path.rsplit('/').next().unwrap_or_default();
        let prefix = format!(".{}.crowfly-", String::from_iter(name.chars().take(NAME_LETTERS)));
        let write = |suffix: &str, bytes: &[u8]| {
            let failure = |cause| change.failure(cause);
            let mut copy =
                Builder::new().prefix(&prefix).suffix(suffix).tempfile_in(folder).map_err(failure)?;
            copy.as_file_mut().write_all(bytes).map_err(failure)?;
            copy_access(&file, copy.as_file())
                .map_err(|cause| RewriteError::Owner { path: change.path.clone(), cause })?;
            copy.as_file().sync_all().map_err(failure)?;
            Ok::<_, RewriteError>(copy.into_temp_path())
        };
        let new = write(".new", &change.after)?;
        let old = match Builder::new()
            .prefix(&prefix)
            .suffix(".old")
            .make_in(folder, |it| fs::hard_link(&file, it))
        {
            Ok(link) => link.into_temp_path(),
            Err(_) => write(".old", &change.before)?,
        };
        Ok(Self { new, old })
    }
}

/// Only what differs is set, as some mounts give all files the same and refuse any change.
fn copy_access(from: &Path, to: &File) -> io::Result<()> {
    let wanted = from.symlink_metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let given = to.metadata()?;
        if (given.uid(), given.gid()) != (wanted.uid(), wanted.gid()) {
            fchown(to, Some(wanted.uid()), Some(wanted.gid()))?;
        }
        copy_attributes(from, to)?;
    }
    // This comes last, because a change of owner clears the set-user-ID bit.
    if to.metadata()?.permissions() != wanted.permissions() {
        to.set_permissions(wanted.permissions())?;
    }
    Ok(())
}

/// Copies the extended attributes. The system keeps some to itself, so only the access list must succeed.
#[cfg(unix)]
fn copy_attributes(from: &Path, to: &File) -> io::Result<()> {
    use xattr::FileExt;
    const ACCESS_LIST: &str = "system.posix_acl_access";

    // A new file inherits its folder's default list, which the old one may not have.
    _ = to.remove_xattr(ACCESS_LIST);
    for name in xattr::list(from).into_iter().flatten() {
        let copied =
            xattr::get(from, &name).and_then(|value| to.set_xattr(&name, &value.unwrap_or_default()));
        if name == ACCESS_LIST {
            copied?;
        }
    }
    Ok(())
}
