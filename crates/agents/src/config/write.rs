//! Replacing a file so that a reader sees all of the old one or all of the new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const MOST_LINKS: usize = 40;

/// Writes through links. An existing file keeps its permissions and owner; a new one that `is_private`
/// is its owner's alone.
pub(crate) fn write_atomically(path: &Path, text: &str, is_private: bool) -> io::Result<()> {
    let target = behind_links(path);
    let folder = target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let old = fs::metadata(&target).ok();
    let mut builder = tempfile::Builder::new();
    builder.prefix(".crowfly-");
    #[cfg(unix)]
    if old.is_none() && !is_private {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    #[cfg(not(unix))]
    let _ = is_private;
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away, and only root needs to.
            let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}

/// Unlike a canonical path, this exists for a link whose target does not.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}
