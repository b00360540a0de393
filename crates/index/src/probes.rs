//! Looking at what the sweep leaves out: links, and manifests that are ignored.
//!
//! No watcher covers these, so each look is remembered with what it found, and repeated before the
//! snapshot answers again. A path that passes through nothing [omitted](Omitted) costs no look at all.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::credentials::has_credential_path;
use crate::omitted::Omitted;
use crate::reader::Reader;
use crate::roots::Roots;
use crate::skip::MAX_FILE_BYTES;
use crate::stamp::Witness;

/// More links than this in one path are taken for a loop, as Linux does.
pub(crate) const MOST_LINKS: usize = 40;

/// The looks that one snapshot has taken.
pub(crate) struct Probes {
    reader: Arc<Reader>,
    pub(crate) omitted: Arc<Omitted>,
    /// Every import asks about each folder of several paths, and nearly none is omitted.
    omitted_hashes: OnceLock<FxHashSet<u64>>,
    entries: Mutex<FxHashMap<String, Entry>>,
    texts: Contents<Option<String>>,
    names: Contents<Vec<String>>,
}

/// What is at a path that has no link before its last name.
#[derive(Clone, PartialEq, Eq)]
enum Entry {
    Folder,
    File,
    /// With its target, if that is within the root.
    Link(Option<String>),
    /// Nothing, or nothing that may be opened.
    Other,
}

/// Where a path leads.
pub(crate) struct Destination {
    /// Within the root, and without links.
    pub(crate) path: String,
    pub(crate) is_through_link: bool,
    is_omitted: bool,
}

impl Probes {
    pub(crate) fn new(reader: Arc<Reader>, omitted: Arc<Omitted>) -> Self {
        let (texts, names) = (Contents::new(read_text), Contents::new(read_names));
        Self { reader, omitted, omitted_hashes: OnceLock::new(), entries: Mutex::default(), texts, names }
    }

    /// Follows the links in a path. None if it leaves the root.
    pub(crate) fn follow(&self, path: &str) -> Option<Destination> {
        let mut rest = self.normalized(path)?;
        for links in 0..MOST_LINKS {
            let mut is_omitted = false;
            let ends = rest.match_indices('/').map(|(end, _)| end).chain([rest.len()]);
            let mut link = None;
            for end in ends {
                is_omitted = is_omitted || self.is_omitted(&rest[..end]);
                match is_omitted.then(|| self.entry(&rest[..end])) {
                    None | Some(Entry::Folder) => continue,
                    Some(Entry::Link(target)) => link = Some([&target?, &rest[end..]].concat()),
                    Some(Entry::File) if end == rest.len() => {}
                    Some(Entry::File | Entry::Other) => is_omitted = false,
                }
                break;
            }
            match link {
                Some(target) => rest = target.trim_start_matches('/').to_owned(),
                None => return Some(Destination { path: rest, is_through_link: links > 0, is_omitted }),
            }
        }
        None
    }

    /// Whether a file or a folder has this path.
    fn is_omitted(&self, path: &str) -> bool {
        let hashes = self.omitted_hashes.get_or_init(|| {
            let paths = self.omitted.skipped.iter().map(|(path, _)| path).chain(&self.omitted.ignored);
            paths.map(|it| FxBuildHasher.hash_one(it.trim_end_matches('/'))).collect()
        });
        hashes.contains(&FxBuildHasher.hash_one(path))
            && (self.omitted.contains(path) || self.omitted.contains(&[path, "/"].concat()))
    }

    /// A relative path without `.` and `..`. None if it leads into none of the roots.
    fn normalized(&self, path: &str) -> Option<String> {
        let is_plain = |name: &str| !matches!(name, "" | "." | "..") && !name.contains([':', '\\']);
        if path.split('/').all(is_plain) {
            return Some(path.to_owned());
        }
        (!Path::new(path).has_root()).then(|| self.reader.roots.path_of(Path::new(path)))?
    }

    /// The text of a file that is not indexed.
    pub(crate) fn text(&self, Destination { path, is_omitted, .. }: &Destination) -> Option<String> {
        if !is_omitted || has_credential_path(path) || self.entry(path) != Entry::File {
            return None;
        }
        self.texts.get(&self.reader, path)
    }

    /// The names of the folders in a folder, and of the links to folders within the root, ascending.
    pub(crate) fn subfolders(&self, folder: &str) -> Vec<String> {
        let is_folder = |it: &Destination| self.entry(&it.path) == Entry::Folder;
        let Some(Destination { path, .. }) = self.follow(folder).filter(is_folder) else { return Vec::new() };
        let mut names = self.names.get(&self.reader, &path);
        names.retain(|name| self.follow(&format!("./{path}/{name}")).is_some_and(|it| is_folder(&it)));
        names
    }

    /// Whether each look would find the same again.
    pub(crate) fn are_unchanged(&self) -> bool {
        // The entries come first: only while they hold is no link on the way to a content.
        lock(&self.entries).iter().all(|(path, entry)| *entry == Entry::at(&self.reader.roots, path))
            && self.texts.are_unchanged(&self.reader)
            && self.names.are_unchanged(&self.reader)
    }

    fn entry(&self, path: &str) -> Entry {
        if let Some(entry) = lock(&self.entries).get(path) {
            return entry.clone();
        }
        let entry = Entry::at(&self.reader.roots, path);
        lock(&self.entries).entry(path.to_owned()).or_insert(entry).clone()
    }
}

impl Entry {
    fn at(roots: &Roots, path: &str) -> Self {
        let absolute = roots.root().join(path);
        match fs::symlink_metadata(&absolute) {
            Ok(it) if it.is_symlink() => Self::Link(target_of(roots, &absolute)),
            Ok(it) if it.is_dir() => Self::Folder,
            Ok(it) if it.is_file() && it.len() <= MAX_FILE_BYTES => Self::File,
            _ => Self::Other,
        }
    }
}

fn target_of(roots: &Roots, link: &Path) -> Option<String> {
    // The system follows no link whose target is missing.
    let dangling = || Some(link.parent()?.join(fs::read_link(link).ok()?));
    let target: PathBuf = dunce::canonicalize(link).ok().or_else(dangling)?;
    roots.path_of(&target)
}

/// What has been read of files or of folders.
struct Contents<T> {
    read: fn(&Reader, &str) -> T,
    by_path: Mutex<FxHashMap<String, Content<T>>>,
}

struct Content<T> {
    witness: Witness,
    value: T,
}

impl<T: Clone + PartialEq> Contents<T> {
    fn new(read: fn(&Reader, &str) -> T) -> Self {
        Self { read, by_path: Mutex::default() }
    }

    fn get(&self, reader: &Reader, path: &str) -> T {
        let mut all = lock(&self.by_path);
        all.entry(path.to_owned()).or_insert_with(|| self.look(reader, path)).value.clone()
    }

    fn are_unchanged(&self, reader: &Reader) -> bool {
        lock(&self.by_path).iter_mut().filter(|(_, it)| !it.witness.is_unchanged()).all(|(path, known)| {
            let now = self.look(reader, path);
            let is_same = now.value == known.value;
            if is_same {
                *known = now;
            }
            is_same
        })
    }

    fn look(&self, reader: &Reader, path: &str) -> Content<T> {
        Content { witness: Witness::of(reader.root().join(path)), value: (self.read)(reader, path) }
    }
}

fn read_text(reader: &Reader, path: &str) -> Option<String> {
    Some(reader.read(path).ok()?.text)
}

/// The names of what may be a folder.
fn read_names(reader: &Reader, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(reader.root().join(folder)).into_iter().flatten().flatten();
    let entries = entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink()));
    let mut names: Vec<String> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.retain(|name| name != ".git");
    names.sort_unstable();
    names
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
