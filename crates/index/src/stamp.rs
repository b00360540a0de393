//! Telling from a file's metadata that it has not changed.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The coarsest tick of file times in use, that of FAT.
const TICK: Duration = Duration::from_secs(2);

/// A digest of a file's size, times and identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp(#[serde(with = "postcard::fixint::le")] pub(crate) u64);

impl Stamp {
    /// The stamp of something that never changes.
    pub(crate) const FIXED: Self = Self(0);

    /// None if the file changed so shortly before `now` that another write could leave its metadata
    /// as it is. Such a file is compared by content until it has settled.
    pub(crate) fn of(metadata: &Metadata, now: SystemTime) -> Option<Self> {
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        let (changed, identity) = change_and_identity(metadata, modified);
        if changed.saturating_add(TICK) >= now.duration_since(UNIX_EPOCH).ok()? {
            return None;
        }
        let parts = [metadata.len().into(), modified.as_nanos(), changed.as_nanos(), identity];
        Some(Self(xxh3_64(parts.map(u128::to_le_bytes).as_flattened())))
    }
}

/// The metadata and the stamp of what a folder lists. A link is not followed.
#[cfg(not(windows))]
pub(crate) fn of_listed(
    entry: Option<&DirEntry>,
    path: impl FnOnce() -> PathBuf,
    now: SystemTime,
) -> io::Result<(Metadata, Option<Stamp>)> {
    let metadata = entry.map_or_else(|| path().symlink_metadata(), DirEntry::metadata)?;
    let stamp = Stamp::of(&metadata, now);
    Ok((metadata, stamp))
}

/// NTFS copies a file's size and times into its folder's entry only when the file is closed, and only for the
/// hard link that it was opened by. So the file itself is asked, which also gives its number on the disk.
#[cfg(windows)]
pub(crate) fn of_listed(
    _: Option<&DirEntry>,
    path: impl FnOnce() -> PathBuf,
    now: SystemTime,
) -> io::Result<(Metadata, Option<Stamp>)> {
    use std::os::windows::fs::OpenOptionsExt;
    const OPEN_REPARSE_POINT: u32 = 0x0020_0000;
    const BACKUP_SEMANTICS: u32 = 0x0200_0000;

    let (path, flags) = (path(), OPEN_REPARSE_POINT | BACKUP_SEMANTICS);
    // With no access asked for, it opens even while another program has the file to itself.
    let Ok(file) = fs::File::options().access_mode(0).custom_flags(flags).open(&path) else {
        // This falls back on the folder's entry, which proves nothing.
        return Ok((path.symlink_metadata()?, None));
    };
    let metadata = file.metadata()?;
    let number = winapi_util::file::information(&file).map_or(0, |it| it.file_index());
    let stamp = Stamp::of(&metadata, now).map(|it| Stamp(it.0 ^ xxh3_64(&number.to_le_bytes())));
    Ok((metadata, stamp))
}

/// Something that a sweep depended on and that can change without an event in a watched folder.
#[derive(Clone)]
pub(crate) struct Witness {
    path: PathBuf,
    /// None if it did not exist.
    stamp: Option<Option<Stamp>>,
}

impl Witness {
    /// To be called before the thing is read.
    pub(crate) fn of(path: PathBuf) -> Self {
        Self { stamp: stamp_at(&path), path }
    }

    /// None unless it exists and has settled.
    pub(crate) fn stamp(&self) -> Option<Stamp> {
        self.stamp.flatten()
    }

    pub(crate) fn is_unchanged(&self) -> bool {
        self.stamp != Some(None) && self.stamp == stamp_at(&self.path)
    }
}

fn stamp_at(path: &Path) -> Option<Option<Stamp>> {
    let now = SystemTime::now();
    fs::metadata(path).ok().map(|metadata| Stamp::of(&metadata, now))
}

/// The size of a file and when it was written. Enough to tell that it has changed, but not that it has not.
pub(crate) type Glance = Option<(u64, SystemTime)>;

pub(crate) fn glance(path: &Path) -> Glance {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// The device and inode at a path.
pub(crate) fn identity(path: &Path) -> Option<(u64, u64)> {
    identity_of(&fs::metadata(path).ok()?)
}

#[cfg(unix)]
pub(crate) fn identity_of(metadata: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub(crate) fn identity_of(_: &Metadata) -> Option<(u64, u64)> {
    None
}

/// Whether the file has a second name, through which it can be written unseen.
#[cfg(unix)]
pub(crate) fn is_hard_linked(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
pub(crate) fn is_hard_linked(_: &Metadata) -> bool {
    false
}

/// The change time cannot be set back, and the inode tells a file from one renamed over it.
#[cfg(unix)]
fn change_and_identity(metadata: &Metadata, _modified: Duration) -> (Duration, u128) {
    use std::os::unix::fs::MetadataExt;
    (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino().into())
}

#[cfg(not(unix))]
fn change_and_identity(metadata: &Metadata, modified: Duration) -> (Duration, u128) {
    let created = metadata.created().ok().and_then(|created| created.duration_since(UNIX_EPOCH).ok());
    (modified, created.unwrap_or_default().as_nanos())
}
