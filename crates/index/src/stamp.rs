//! Telling from a file's metadata that it has not changed.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::Xxh3Default;

/// The coarsest tick of file times in use, that of FAT.
const TICK: Duration = Duration::from_secs(2);

/// A digest of a file's size, times and identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(pub(crate) i64);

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
        let mut hasher = Xxh3Default::new();
        for part in [metadata.len().into(), modified.as_nanos(), changed.as_nanos(), identity] {
            hasher.update(&part.to_le_bytes());
        }
        Some(Self(hasher.digest().cast_signed()))
    }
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
