//! Remembered looks into folders, by absolute paths with `/`.
//!
//! Adding, removing or relinking an entry changes its folder's stamp. So however many names were tried
//! in a folder, one look at the folder shows that all still hold.

use std::fs;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Arc, Mutex};

use crowfly_resolve::installed::Location;
use rustc_hash::FxHashMap;

use super::lock;
use crate::probes::MOST_LINKS;
use crate::reader::Reader;
use crate::skip::MAX_FILE_BYTES;
use crate::spelling::folded;
use crate::stamp::Witness;

pub(super) struct Folders {
    reader: Arc<Reader>,
    by_path: Mutex<FxHashMap<String, Folder>>,
}

struct Folder {
    witness: Witness,
    entries: FxHashMap<String, Entry>,
    names: Option<Arc<[String]>>,
}

#[derive(Clone, PartialEq, Eq)]
enum Entry {
    Folder,
    File,
    Link(PathBuf),
    /// Nothing, or nothing that may be opened.
    Other,
}

impl Folders {
    pub(super) fn new(reader: Arc<Reader>) -> Self {
        Self { reader, by_path: Mutex::default() }
    }

    /// Where `path` leads from the folder `start`, which has no links. Names come out as their folders spell them.
    pub(super) fn follow(&self, start: &str, path: &str) -> Option<Location> {
        self.follow_within(start, Path::new(path), &mut 0)
    }

    fn follow_within(&self, start: &str, path: &Path, links: &mut usize) -> Option<Location> {
        let mut at = Location::new(start.to_owned(), true);
        let mut drive = String::new();
        for component in path.components() {
            if !at.is_folder {
                return None;
            }
            match component {
                Component::Prefix(prefix) => {
                    drive = match prefix.kind() {
                        // This is the letter in upper case, as the root has it.
                        Prefix::Disk(letter) => format!("{}:", char::from(letter)),
                        _ => slashed(Path::new(prefix.as_os_str())),
                    };
                }
                Component::RootDir => at.path = format!("{drive}/"),
                Component::CurDir => {}
                Component::ParentDir => at.path = slashed(Path::new(&at.path).parent()?),
                Component::Normal(name) => {
                    let name = name.to_str()?;
                    at = match self.entry(&at.path, name) {
                        Entry::Folder => Location::new(self.listed(&at.path, name), true),
                        Entry::File => Location::new(self.listed(&at.path, name), false),
                        Entry::Link(target) if *links < MOST_LINKS => {
                            *links += 1;
                            self.follow_within(&at.path, dunce::simplified(&target), links)?
                        }
                        Entry::Link(_) | Entry::Other => return None,
                    };
                }
            }
        }
        Some(at)
    }

    /// The path of something that is in a folder. With two spellings, one file would join twice.
    fn listed(&self, folder: &str, name: &str) -> String {
        if name.is_ascii() && !self.reader.roots.ignores_case() {
            return child(folder, name);
        }
        let names = self.names(folder);
        if names.binary_search_by_key(&name, String::as_str).is_ok() {
            return child(folder, name);
        }
        let wanted = folded(name);
        child(folder, names.iter().find(|it| folded(it) == wanted).map_or(name, String::as_str))
    }

    /// The names in a folder, ascending.
    pub(super) fn names(&self, path: &str) -> Arc<[String]> {
        self.with(path, |folder| Arc::clone(folder.names.get_or_insert_with(|| names_in(path))))
    }

    /// Whether the folders that are `chosen` have the stamps that they had.
    pub(super) fn are_untouched(&self, chosen: impl Fn(&str) -> bool) -> bool {
        lock(&self.by_path).iter().all(|(path, folder)| !chosen(path) || folder.witness.is_unchanged())
    }

    /// Whether each look would find the same again.
    pub(super) fn are_unchanged(&self) -> bool {
        lock(&self.by_path).iter_mut().filter(|(_, it)| !it.witness.is_unchanged()).all(|(path, folder)| {
            folder.witness = Witness::of(path.into());
            folder.entries.iter().all(|(name, entry)| *entry == Entry::at(path, name))
                && folder.names.as_ref().is_none_or(|names| *names == names_in(path))
        })
    }

    fn entry(&self, path: &str, name: &str) -> Entry {
        self.with(path, |folder| match folder.entries.get(name) {
            Some(entry) => entry.clone(),
            None => folder.entries.entry(name.to_owned()).or_insert(Entry::at(path, name)).clone(),
        })
    }

    fn with<T>(&self, path: &str, look: impl FnOnce(&mut Folder) -> T) -> T {
        let mut all = lock(&self.by_path);
        if let Some(folder) = all.get_mut(path) {
            return look(folder);
        }
        let folder = Folder { witness: Witness::of(path.into()), entries: FxHashMap::default(), names: None };
        look(all.entry(path.to_owned()).or_insert(folder))
    }
}

impl Entry {
    fn at(folder: &str, name: &str) -> Self {
        let path = child(folder, name);
        match fs::symlink_metadata(&path) {
            Ok(it) if it.is_symlink() => fs::read_link(&path).map_or(Self::Other, Self::Link),
            Ok(it) if it.is_dir() => Self::Folder,
            Ok(it) if it.is_file() && it.len() <= MAX_FILE_BYTES => Self::File,
            _ => Self::Other,
        }
    }
}

fn names_in(folder: &str) -> Arc<[String]> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort_unstable();
    names.into()
}

/// The path of `name` in a folder.
pub(super) fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() || folder.ends_with('/') {
        [folder, name].concat()
    } else {
        [folder, "/", name].concat()
    }
}

/// A path with `/` on every system.
pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
