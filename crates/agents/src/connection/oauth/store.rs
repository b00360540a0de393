//! The file of one sign-in.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use reqwest::Url;
use xxhash_rust::xxh3::xxh3_128;

use super::PATIENCE;
use super::grant::Grant;
use crate::config::write_atomically;
use crate::connection::{Class, Failure};

/// In the home folder. No variable moves it, since a client may not pass that on to the gateway.
const FOLDER: [&str; 4] = [".local", "state", "crowfly", "sign-ins"];
const LOCK_POLL: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub(super) struct Store {
    /// The server's, in one spelling.
    pub(super) url: String,
    file: PathBuf,
}

/// The right to change a sign-in, which one process has at a time.
pub(super) struct Lock<'s> {
    store: &'s Store,
    _held: File,
}

impl Store {
    pub(super) fn of(url: &Url) -> Option<Self> {
        let url = url.as_str().trim_end_matches('/').to_owned();
        let mut file = std::env::home_dir()?;
        file.extend(FOLDER);
        file.push(format!("{:032x}.json", xxh3_128(url.as_bytes())));
        Some(Self { url, file })
    }

    pub(super) fn exists(&self) -> bool {
        self.file.exists()
    }

    /// A damaged file counts as none, so that signing in again mends it.
    pub(super) fn read(&self) -> Option<Grant> {
        let grant: Grant = serde_json::from_slice(&fs::read(&self.file).ok()?).ok()?;
        (grant.url == self.url).then_some(grant)
    }

    pub(super) async fn lock(&self) -> Result<Lock<'_>, Failure> {
        let open = || {
            fs::create_dir_all(self.folder())?;
            restrict(self.folder(), 0o700)?;
            let path = self.file.with_extension("lock");
            let file = File::options().create(true).truncate(false).write(true).open(&path)?;
            restrict(&path, 0o600).map(|()| file)
        };
        let (file, started) = (open().map_err(|why| self.failure(why))?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Lock { store: self, _held: file }),
                Err(TryLockError::Error(why)) => return Err(self.failure(why)),
                Err(TryLockError::WouldBlock) if started.elapsed() > PATIENCE * 2 => {
                    return Err(Failure::new(
                        Class::Other,
                        "another crowfly has been changing its sign-in for too long. Try again",
                    ));
                }
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
            }
        }
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    fn failure(&self, why: io::Error) -> Failure {
        Failure::new(
            Class::Other,
            format!("cannot change its sign-in in {}: {why}. Check that folder", self.folder().display()),
        )
    }
}

impl Lock<'_> {
    pub(super) fn write(&self, grant: &Grant) -> Result<(), Failure> {
        let file = &self.store.file;
        let write = || {
            write_atomically(file, &serde_json::to_string(grant)?, true)?;
            restrict(file, 0o600)
        };
        write().map_err(|why| self.store.failure(why))
    }

    pub(super) fn delete(self) -> Result<(), Failure> {
        match fs::remove_file(&self.store.file) {
            Err(why) if why.kind() != io::ErrorKind::NotFound => Err(self.store.failure(why)),
            _ => Ok(()),
        }
    }
}

#[cfg(unix)]
fn restrict(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// What is in a user's profile inherits an access list that keeps other users out.
#[cfg(not(unix))]
fn restrict(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
