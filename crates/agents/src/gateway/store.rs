//! What a gateway keeps in the cache folder: each server's catalogue, and its own state for `status`.
//! Whatever cannot be read or written costs only a server's start.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::Settings;
use super::status::Row;
use crate::config::write_atomically;
use crate::connection::Catalogue;
use crate::servers::Launch;

/// A server that nobody calls is asked again after this long.
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 3600);

/// The place of one server's catalogue.
pub(super) struct CatalogueCache(Option<PathBuf>);

impl CatalogueCache {
    /// The file's name is a hash, since a launch may hold secrets.
    pub(super) fn of(settings: &Settings, launch: Option<&Launch>) -> Self {
        let file = launch.zip(settings.cache.as_ref()).map(|(launch, cache)| {
            let is_relative = |word: &String| Path::new(word).is_relative() && Path::new(word).exists();
            let is_local = matches!(launch, Launch::Stdio { command, args, cwd, .. } if args.iter().chain([command]).chain(cwd).any(is_relative));
            let folder = std::env::current_dir().ok().filter(|_| is_local);
            cache.join("gateway").join(format!("{:016x}.json", xxh3_64(format!("{launch:?} {folder:?}").as_bytes())))
        });
        Self(file)
    }

    pub(super) fn catalogue(&self) -> Option<Catalogue> {
        read(self.0.as_ref()?)
    }

    pub(super) fn is_old(&self) -> bool {
        let age = self.0.as_ref().and_then(|it| it.metadata().ok()?.modified().ok()?.elapsed().ok());
        age.is_some_and(|age| age > MAX_AGE)
    }

    /// Whether the last attempt to start the server failed.
    pub(super) fn has_failed(&self) -> bool {
        self.0.as_ref().is_some_and(|it| it.with_extension("failed").exists())
    }

    pub(super) fn keep(&self, catalogue: &Catalogue) {
        if let Some(path) = &self.0 {
            write(path, catalogue);
            let _ = fs::remove_file(path.with_extension("failed"));
        }
    }

    pub(super) fn note_failure(&self) {
        if let Some(path) = self.0.as_ref().filter(|it| it.exists()) {
            let _ = File::create(path.with_extension("failed"));
        }
    }
}

/// Where a running gateway shows its state. A lock beside it proves that it still runs.
pub(super) struct Board {
    path: PathBuf,
    _lock: File,
}

impl Board {
    pub(super) fn put_up(settings: &Settings) -> Option<Self> {
        // This clears away the boards of gateways that were killed.
        Self::all(settings);
        let folder = boards(settings)?;
        fs::create_dir_all(&folder).ok()?;
        let path = folder.join(format!("{}.json", std::process::id()));
        let lock = File::create(path.with_extension("lock")).ok()?;
        lock.lock().ok()?;
        Some(Self { path, _lock: lock })
    }

    pub(super) fn show(&self, rows: &[Row]) {
        write(&self.path, &rows);
    }

    /// What each running gateway on this file shows.
    pub(super) fn all(settings: &Settings) -> Vec<Vec<Row>> {
        let files = boards(settings).and_then(|it| fs::read_dir(it).ok()).into_iter().flatten().flatten();
        let paths = files.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "json"));
        let shown = |path: PathBuf| {
            if File::open(path.with_extension("lock")).is_ok_and(|it| it.try_lock_shared().is_err()) {
                return read(&path);
            }
            take_down(&path);
            None
        };
        paths.filter_map(shown).collect()
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        take_down(&self.path);
    }
}

fn take_down(board: &Path) {
    let _ = (fs::remove_file(board), fs::remove_file(board.with_extension("lock")));
}

fn boards(settings: &Settings) -> Option<PathBuf> {
    Some(settings.cache.as_ref()?.join("gateway").join(settings.key()))
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write(path: &Path, value: &impl Serialize) {
    if let Ok(text) = serde_json::to_string(value) {
        let _ = write_atomically(path, &text, true);
    }
}
