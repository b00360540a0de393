//! The SQLite file that carries records from one process to the next.
//!
//! Each row is true of the file version that it names, whoever wrote it and whenever. So processes
//! need no agreement beyond SQLite's own locks, and a failure here loses time, never an answer.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crowfly_facts::FileFacts;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior, params};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::record::Record;
use crate::stamp::Stamp;

const PATIENCE: Duration = Duration::from_secs(10);

const SCHEMA: &str = "
    PRAGMA page_size = 8192;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    PRAGMA journal_size_limit = 8388608;
    CREATE TABLE IF NOT EXISTS files (
        path TEXT PRIMARY KEY, stamp INTEGER, summary BLOB NOT NULL, words BLOB NOT NULL, checksum INTEGER NOT NULL,
        terms BLOB NOT NULL
    );
    CREATE TABLE IF NOT EXISTS facts (path TEXT PRIMARY KEY, checksum INTEGER NOT NULL, facts BLOB NOT NULL);
";

/// A record with the stamp that its file had when it was last compared.
#[derive(Clone)]
pub(crate) struct Known {
    pub(crate) stamp: Option<Stamp>,
    pub(crate) record: Arc<Record>,
}

/// One change to the store.
pub(crate) enum Change {
    /// A file's record, with its encoded facts if they are new.
    Put(Known, Option<Vec<u8>>),
    Remove(String),
}

/// Where a store goes.
pub(crate) struct Place {
    pub(crate) folder: PathBuf,
    /// The folders of the stores that a new one may start from.
    pub(crate) siblings: Vec<PathBuf>,
}

pub(crate) struct Store {
    path: Option<PathBuf>,
    connection: Mutex<Option<Connection>>,
    /// Why the store could not be opened, or the last write to it failed.
    failure: Mutex<Option<String>>,
}

impl Store {
    /// Opens the store and reads its records. A damaged one is started afresh.
    pub(crate) fn open(place: Result<Place, String>, encoding: &str) -> (Self, Vec<Known>) {
        let writer = xxh3_64([env!("CROWFLY_CODE_STAMP"), encoding].concat().as_bytes());
        let name = format!("index-{writer:016x}.db");
        let path = place.as_ref().ok().map(|place| place.folder.join(&name));
        let opened = place.and_then(|Place { folder, siblings }| {
            let path = folder.join(&name);
            if !path.exists() {
                remove_stores(&path, false);
                // Without a start, every file is indexed as usual.
                let _ = start_from_newest(&path, siblings.iter().map(|folder| folder.join(&name)));
            }
            open_or_replace(&path).map_err(|error| error.to_string())
        });
        let failure = opened.as_ref().err().cloned();
        let opened = opened.ok().or_else(|| load(open_read_only(path.as_deref()?).ok()?).ok());
        let (connection, known) = opened.unzip();
        (
            Self { path, connection: Mutex::new(connection), failure: Mutex::new(failure) },
            known.unwrap_or_default(),
        )
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Why nothing is being saved, if so.
    pub(crate) fn failure(&self) -> Option<String> {
        lock(&self.failure).clone()
    }

    /// The facts of exactly this version of the file, if they are here and intact.
    pub(crate) fn facts(&self, record: &Record) -> Option<FileFacts> {
        let (checksum, encoded): (i64, Vec<u8>) = self
            .with(|connection| {
                let mut select =
                    connection.prepare_cached("SELECT checksum, facts FROM facts WHERE path = ?")?;
                select.query_row([&record.path], |row| Ok((row.get(0)?, row.get(1)?))).optional()
            })?
            .ok()??;
        (checksum == facts_checksum(record, &encoded)).then(|| postcard::from_bytes(&encoded).ok())?
    }

    /// Applies all of the changes or none.
    pub(crate) fn write(&self, changes: &[Change]) {
        let outcome = self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            changes.iter().try_for_each(|change| apply(&transaction, change))?;
            transaction.commit()
        });
        match outcome {
            Some(Ok(())) => *lock(&self.failure) = None,
            Some(Err(error)) if !is_busy(&error) && !is_damage(&error) => {
                *lock(&self.failure) = Some(error.to_string());
            }
            _ => {}
        }
    }

    /// Runs `work` on the connection, if there is one, and starts afresh if it finds damage.
    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Option<rusqlite::Result<T>> {
        let mut connection = lock(&self.connection);
        let outcome = work(connection.as_mut()?);
        if let Some(path) = self.path.as_deref().filter(|_| outcome.as_ref().is_err_and(is_damage)) {
            *connection = None;
            remove_stores(path, true);
            match open_or_replace(path) {
                Ok((fresh, _)) => *connection = Some(fresh),
                Err(error) => *lock(&self.failure) = Some(error.to_string()),
            }
        }
        Some(outcome)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Copies the newest of `stores` to `path`. Its stamps fit no file here, so each is compared by content.
fn start_from_newest(path: &Path, stores: impl Iterator<Item = PathBuf>) -> Option<()> {
    let (_, newest) =
        stores.filter_map(|store| Some((store.metadata().ok()?.modified().ok()?, store))).max()?;
    let copy =
        tempfile::Builder::new().prefix("index-copy").tempfile_in(path.parent()?).ok()?.into_temp_path();
    let source = Connection::open_with_flags(newest, OpenFlags::SQLITE_OPEN_READ_WRITE).ok()?;
    source.execute_batch("PRAGMA synchronous = OFF").ok()?;
    source.execute("VACUUM INTO ?", [copy.to_str()?]).ok()?;
    copy.persist_noclobber(path).ok()
}

fn open_or_replace(path: &Path) -> rusqlite::Result<(Connection, Vec<Known>)> {
    let started = Instant::now();
    let mut replaced = false;
    loop {
        match open(path).and_then(load) {
            // SQLite does not wait by itself while another process turns the journal on.
            Err(error) if is_busy(&error) && started.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(5));
            }
            Err(error) if is_damage(&error) && !replaced => {
                remove_stores(path, true);
                replaced = true;
            }
            outcome => return outcome,
        }
    }
}

fn open(path: &Path) -> rusqlite::Result<Connection> {
    // SQLite would make the file readable by all. Its logs take the file's permissions.
    #[cfg(unix)]
    let _ = std::os::unix::fs::OpenOptionsExt::mode(fs::File::options().write(true).create_new(true), 0o600)
        .open(path);
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch(SCHEMA)?;
    Ok(connection)
}

/// Reads without locks or log, which a sandbox may forbid. What a writer tears fails its checksum.
fn open_read_only(path: &Path) -> rusqlite::Result<Connection> {
    let path = path.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{path}?immutable=1"), flags)
}

fn load(connection: Connection) -> rusqlite::Result<(Connection, Vec<Known>)> {
    let mut known = Vec::new();
    {
        let mut select =
            connection.prepare("SELECT path, stamp, summary, words, checksum, terms FROM files")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let (path, summary, words): (String, Vec<u8>, Vec<u8>) = (row.get(0)?, row.get(2)?, row.get(3)?);
            let terms: Vec<u8> = row.get(5)?;
            if row.get::<_, i64>(4)? == row_checksum([path.as_bytes(), &summary, &words, &terms])
                && let Ok(summary) = postcard::from_bytes(&summary)
            {
                let stamp = row.get::<_, Option<i64>>(1)?.map(Stamp);
                known.push(Known { stamp, record: Arc::new(Record::new(path, summary, words, terms)) });
            }
        }
    }
    Ok((connection, known))
}

fn apply(connection: &Connection, change: &Change) -> rusqlite::Result<()> {
    match change {
        Change::Put(Known { stamp, record }, facts) => {
            let summary = postcard::to_stdvec(&record.summary).unwrap_or_default();
            let checksum = row_checksum([record.path.as_bytes(), &summary, &record.words, &record.terms]);
            let mut insert = connection.prepare_cached("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)")?;
            let stamp = stamp.map(|it| it.0);
            insert.execute(params![record.path, stamp, summary, record.words, checksum, record.terms])?;
            if let Some(facts) = facts {
                let mut insert = connection.prepare_cached("REPLACE INTO facts VALUES (?, ?, ?)")?;
                insert.execute(params![record.path, facts_checksum(record, facts), facts])?;
            }
        }
        Change::Remove(path) => {
            connection.prepare_cached("DELETE FROM files WHERE path = ?")?.execute([path])?;
            connection.prepare_cached("DELETE FROM facts WHERE path = ?")?.execute([path])?;
        }
    }
    Ok(())
}

fn row_checksum(parts: [&[u8]; 4]) -> i64 {
    parts.iter().fold(0, |seed, part| xxh3_64_with_seed(part, seed)).cast_signed()
}

/// Seeded with the content hash and the language, so that the facts of another version fail it as damaged ones do.
fn facts_checksum(record: &Record, encoded: &[u8]) -> i64 {
    let read_as = record.summary.read_as.as_deref().unwrap_or_default();
    xxh3_64_with_seed(encoded, xxh3_64_with_seed(read_as.as_bytes(), record.summary.hash)).cast_signed()
}

fn is_busy(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
}

/// An error without a code comes from a value of the wrong type, and `Unknown` from a foreign schema.
fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
    )
}

/// Removes the stores that other builds left beside `path`, and if asked that one too, with their logs.
fn remove_stores(path: &Path, own_too: bool) {
    let own = path.file_name().unwrap_or_default().to_string_lossy();
    for entry in path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("index-") && (own_too || !name.starts_with(&*own)) {
            // One that is in use elsewhere may refuse; it goes next time.
            let _ = fs::remove_file(entry.path());
        }
    }
}
