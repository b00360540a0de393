//! The sweep: every file of a tree that git tracks or does not ignore, with its stamp.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crowfly_languages::language_of;
use rayon::prelude::*;

use crate::ignore_file::{Base, IGNORE_FILES, IgnoreFile, Rule, ignoring_rule};
use crate::listings::{Listings, Met};
use crate::omitted::Omitted;
use crate::repository::{Repositories, Repository, is_top, marker_witness};
use crate::root::is_added_worktree;
use crate::skip::{MAX_FILE_BYTES, is_manifest};
use crate::spelling::is_respelled;
use crate::stamp::{self, Stamp, Witness, is_hard_linked};
use crate::{Error, Obstacle, Skip, Unread};

const COMPILATION_DATABASE: &str = "compile_commands.json";

/// What a sweep saw, by path.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<(String, Option<Stamp>)>,
    pub(crate) omitted: Omitted,
    /// The folders whose files are listed.
    pub(crate) folders: Vec<PathBuf>,
    /// What else the listing depends on.
    pub(crate) witnesses: Vec<Witness>,
    /// The folders whose stamps prove their names.
    pub(crate) met: Vec<Met>,
    /// Empty unless it was asked for.
    reasons: Vec<Ignored>,
}

/// A file or folder that a line of an ignore file names.
pub(crate) struct Ignored {
    pub(crate) path: String,
    pub(crate) pattern: String,
    pub(crate) file: PathBuf,
}

impl Listing {
    pub(crate) fn merge(mut self, mut other: Self) -> Self {
        self.files.append(&mut other.files);
        self.omitted.append(other.omitted);
        self.folders.append(&mut other.folders);
        self.witnesses.append(&mut other.witnesses);
        self.met.append(&mut other.met);
        self.reasons.append(&mut other.reasons);
        self
    }

    fn skip_folder(&mut self, path: String, skip: Skip, scope: &Scope<'_>) {
        let is_tracked = scope.repository.is_some_and(|it| it.tracked.has_source_under(&path));
        // What Go vendors is meant to be committed, and is none of the project's source.
        if is_tracked && !(skip == Skip::Dependencies && path.ends_with("vendor/")) {
            self.omitted.unread.push(Unread::skipped(&path, &skip));
        }
        self.omitted.skipped.push((path, skip));
    }

    /// Adds what the repository of the listed folder says besides which files to list.
    fn with_repository(mut self, root: &Path, prefix: &str, repository: &Repository) -> Self {
        self.witnesses.extend(repository.witnesses.iter().cloned());
        let absent = repository.tracked.absent_sources(root).into_iter();
        self.omitted.unread.extend(absent.map(|path| Unread { path, reason: Obstacle::Sparse }));
        for path in repository.tracked.clashes().into_iter().filter(|it| language_of(it).is_some()) {
            if is_respelled(root, &path) {
                self.omitted.unread.push(Unread { path, reason: Obstacle::NameClash });
            }
        }
        if let Some(why) = &repository.failure
            && self.omitted.ignored.iter().any(|it| it.ends_with('/') || language_of(it).is_some())
        {
            let path = if prefix.is_empty() { "./" } else { prefix }.to_owned();
            self.omitted.unread.push(Unread { path, reason: Obstacle::TrackedUnknown(why.clone()) });
        }
        self
    }
}

/// Lists the tree at `root`, leaving out the folder `cache` if it lies within.
pub(crate) fn sweep(
    root: &Path,
    cache: Option<&Path>,
    repositories: &Repositories,
    listings: &Listings,
) -> Result<Listing, Error> {
    let within = cache.and_then(|it| it.strip_prefix(root).ok());
    let cache = within.map(|it| it.iter().map(|name| name.to_string_lossy() + "/").collect());
    Walk { root, cache, repositories, listings, started: SystemTime::now(), lists_reasons: false }.run()
}

pub(crate) fn ignored_by_rules(root: &Path) -> Result<Vec<Ignored>, Error> {
    let (repositories, listings) = (&Repositories::default(), &Listings::default());
    Ok(Walk { root, cache: None, repositories, listings, started: SystemTime::now(), lists_reasons: true }
        .run()?
        .reasons)
}

struct Walk<'a> {
    root: &'a Path,
    /// Its path within the root, with a last `/`.
    cache: Option<String>,
    repositories: &'a Repositories,
    listings: &'a Listings,
    started: SystemTime,
    lists_reasons: bool,
}

/// What decides about the entries of a folder.
#[derive(Clone, Default)]
struct Scope<'a> {
    repository: Option<&'a Repository>,
    /// Weakest first.
    rules: Vec<&'a IgnoreFile>,
    /// Set in a folder that git ignores, which is entered only for what git tracks in it.
    ignored_by: Option<Rule<'a>>,
}

impl<'a> Scope<'a> {
    /// Git's rules end where another repository starts. Those of a `.crowflyignore` go on.
    fn within(&self, repository: &'a Repository) -> Self {
        let rules = repository.excludes.iter().chain(self.own_rules()).collect();
        Self { repository: Some(repository), rules, ignored_by: None }
    }

    fn own_rules(&self) -> impl DoubleEndedIterator<Item = &'a IgnoreFile> {
        self.rules.iter().copied().filter(|it| it.is_own)
    }

    fn is_tracked(&self, path: &str) -> bool {
        self.repository.is_some_and(|it| it.tracked.contains(path))
    }

    /// The rule that leaves a path out.
    fn excluding_rule(&self, path: &str) -> Option<Rule<'a>> {
        let (if_tracked, if_untracked) =
            (ignoring_rule(self.own_rules(), path), self.rule_if_untracked(path));
        // Most paths match no rule, and then it does not matter what git tracks.
        if_tracked.or(if_untracked)?;
        if self.is_tracked(path) { if_tracked } else { if_untracked }
    }

    fn rule_if_untracked(&self, path: &str) -> Option<Rule<'a>> {
        self.ignored_by.or_else(|| ignoring_rule(self.rules.iter().copied(), path))
    }
}

impl Walk<'_> {
    fn run(&self) -> Result<Listing, Error> {
        let witnesses = self.root.ancestors().take_while(|it| !is_top(it)).map(marker_witness).collect();
        let top = self.root.ancestors().find(|it| is_top(it));
        let repository = top.map(|top| self.repositories.get(self.root, top, ""));
        let scope = repository.as_deref().map(|it| Scope::default().within(it)).unwrap_or_default();
        let listing =
            self.folder("", &scope).map_err(|cause| Error::Root { path: self.root.to_owned(), cause })?;
        let listing = listing.merge(Listing { witnesses, ..Listing::default() });
        Ok(match &repository {
            Some(repository) => listing.with_repository(self.root, "", repository),
            None => listing,
        })
    }

    /// `prefix` is empty or ends in `/`.
    fn folder(&self, prefix: &str, scope: &Scope<'_>) -> io::Result<Listing> {
        let mut folder = PathBuf::with_capacity(self.root.as_os_str().len() + prefix.len() + 1);
        folder.push(self.root);
        folder.extend(prefix.split_terminator('/'));
        let key = self.listings.key(&folder, self.started);
        if let Some((key, names)) = key.and_then(|key| Some((key, self.listings.names(key)?))) {
            let mut listing = self.listed(prefix, Contents::new(folder, names, Vec::new()), scope);
            listing.met.push((key, None));
            return Ok(listing);
        }
        let (names, entries) = read_folder(&folder)?;
        let mut listing = self.listed(prefix, Contents::new(folder, &names, entries), scope);
        // Only its entry can tell whether such a name is Unicode.
        listing
            .met
            .extend(key.filter(|_| !names.contains(char::REPLACEMENT_CHARACTER)).map(|it| (it, Some(names))));
        Ok(listing)
    }

    fn listed(&self, prefix: &str, contents: Contents<'_>, scope: &Scope<'_>) -> Listing {
        if prefix.is_empty() {
            return self.entries(prefix, contents, scope);
        }
        let mut listing = Listing::default();
        if let Some(skip) = contents.skip_by_marker() {
            listing.witnesses.push(Witness::of(contents.folder));
            listing.skip_folder(prefix.to_owned(), skip, scope);
            return listing;
        }
        if contents.has(".git") && is_top(&contents.folder) {
            let repository = self.repositories.get(self.root, &contents.folder, prefix);
            listing = self.entries(prefix, contents, &scope.within(&repository));
            listing.omitted.repositories.push(prefix.to_owned());
            return listing.with_repository(self.root, prefix, &repository);
        }
        if contents.has(".git") {
            listing.witnesses.push(marker_witness(&contents.folder));
        }
        if contents.names.is_empty() && scope.repository.is_some_and(|it| it.tracked.has_entry(prefix)) {
            listing.omitted.unread.push(Unread { path: prefix.to_owned(), reason: Obstacle::EmptySubmodule });
        }
        self.entries(prefix, contents, scope).merge(listing)
    }

    fn entries(&self, prefix: &str, contents: Contents<'_>, outer: &Scope<'_>) -> Listing {
        let case = outer.repository.map(|it| it.case).unwrap_or_default();
        let read = |name| IgnoreFile::read(contents.folder.join(name), Base::Within(prefix.len()), case);
        let rules: Vec<IgnoreFile> =
            IGNORE_FILES.into_iter().filter(|it| contents.has(it)).map(read).collect();
        let scope = Scope { rules: outer.rules.iter().copied().chain(&rules).collect(), ..*outer };

        let (mut listing, mut folders) = (Listing::default(), Vec::new());
        for (position, &marked) in contents.names.iter().enumerate() {
            let (name, path) = (marked.trim_end_matches('/'), [prefix, marked].concat());
            if matches!(name, ".git" | ".hg" | ".svn" | ".jj") || Some(&path) == self.cache.as_ref() {
                continue;
            }
            if let Some(rule) = scope.excluding_rule(&path) {
                self.ignore(path, name, rule, &mut listing);
            } else if !marked.ends_with('/') {
                self.file(path, &contents, position, &mut listing);
            } else if let Some(skip) = contents.skip_by_name(name, || scope.is_tracked(&path)) {
                self.compilation_database(&path, name, &mut listing);
                listing.skip_folder(path, skip, &scope);
            } else {
                folders.push((listing.files.len(), path));
            }
        }
        // Entries keep their folder open, and a deep tree would run out of handles.
        drop(contents.entries);
        listing.folders.push(contents.folder);
        if folders.is_empty() {
            return listing;
        }
        let below: Vec<_> = folders
            .into_par_iter()
            .map(|(position, path)| (position, self.subfolder(path, &scope)))
            .collect();
        // The files of each folder go between their neighbours, so that all come out by path.
        let count = listing.files.len() + below.iter().map(|(_, it)| it.files.len()).sum::<usize>();
        let (mut own, mut taken) =
            (std::mem::replace(&mut listing.files, Vec::with_capacity(count)).into_iter(), 0);
        for (position, inner) in below {
            listing.files.extend(own.by_ref().take(position - std::mem::replace(&mut taken, position)));
            listing = listing.merge(inner);
        }
        listing.files.extend(own);
        listing
    }

    fn subfolder(&self, path: String, outer: &Scope<'_>) -> Listing {
        let scope = Scope { ignored_by: outer.rule_if_untracked(&path), ..outer.clone() };
        self.folder(&path, &scope).unwrap_or_else(|error| {
            let mut listing = Listing::default();
            if error.kind() != io::ErrorKind::NotFound {
                listing.omitted.skipped.push((path, Skip::Unreadable(error.kind().to_string())));
            }
            listing
        })
    }

    fn ignore(&self, path: String, name: &str, rule: Rule<'_>, listing: &mut Listing) {
        if !rule.file.is_own {
            self.compilation_database(&path, name, listing);
        }
        if self.lists_reasons {
            let (pattern, file) = (rule.pattern.to_string(), rule.file.path.clone());
            listing.reasons.push(Ignored { path: path.clone(), pattern, file });
        }
        listing.omitted.ignored.push(path);
    }

    /// Lists the one build product that resolution reads, if a left-out entry is it or a build folder with it.
    fn compilation_database(&self, path: &str, name: &str, listing: &mut Listing) {
        let path = match name {
            COMPILATION_DATABASE => path.to_owned(),
            _ if path.ends_with('/') && name.contains("build") => [path, COMPILATION_DATABASE].concat(),
            _ => return,
        };
        let absolute = self.root.join(&path);
        listing.witnesses.push(Witness::of(absolute.clone()));
        if let Some(metadata) =
            fs::symlink_metadata(absolute).ok().filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)
        {
            listing.files.push((path, Stamp::of(&metadata, self.started)));
        }
    }

    fn file(&self, path: String, contents: &Contents<'_>, position: usize, listing: &mut Listing) {
        let entry = contents.entries.get(position);
        let absolute = || {
            let name = contents.names[position];
            let mut absolute = PathBuf::with_capacity(contents.folder.as_os_str().len() + name.len() + 1);
            absolute.extend([&*contents.folder, name.as_ref()]);
            absolute
        };
        // A file that has vanished since the folder was listed is no longer part of the tree.
        let Ok((metadata, stamp)) = stamp::of_listed(entry, absolute, self.started) else { return };
        let skip = if metadata.is_symlink() {
            Some(Skip::Link)
        } else if !metadata.is_file() {
            Some(Skip::Special)
        } else if entry.is_some_and(|it| !path.is_ascii() && it.file_name().to_str().is_none()) {
            Some(Skip::Unreadable("its name is not Unicode".to_owned()))
        } else {
            Skip::by_path(&path).or((metadata.len() > MAX_FILE_BYTES).then_some(Skip::TooLarge))
        };
        if metadata.is_file() && is_hard_linked(&metadata) {
            listing.witnesses.push(Witness::of(absolute()));
        }
        match skip {
            Some(skip) => listing.omitted.skipped.push((path, skip)),
            None => listing.files.push((path, stamp)),
        }
    }
}

/// The names in a folder, ascending and each before a NUL, and their entries. A folder's name ends in `/`.
fn read_folder(folder: &Path) -> io::Result<(String, Vec<DirEntry>)> {
    let named = |entry: io::Result<DirEntry>| {
        let entry = entry?;
        let mark = if entry.file_type().is_ok_and(|kind| kind.is_dir()) { "/\0" } else { "\0" };
        Ok(([&entry.file_name().to_string_lossy(), mark].concat(), entry))
    };
    let mut entries = fs::read_dir(folder)?.map(named).collect::<io::Result<Vec<(String, DirEntry)>>>()?;
    entries.sort_unstable_by(|left, right| left.0.cmp(&right.0));
    Ok(entries.into_iter().unzip())
}

/// The names in one folder, and their entries if it has just been read.
struct Contents<'c> {
    folder: PathBuf,
    names: Vec<&'c str>,
    entries: Vec<DirEntry>,
}

impl<'c> Contents<'c> {
    fn new(folder: PathBuf, names: &'c str, entries: Vec<DirEntry>) -> Self {
        Self { folder, names: names.split_terminator('\0').collect(), entries }
    }

    fn has(&self, wanted: &str) -> bool {
        self.names.iter().any(|name| name.strip_prefix(wanted).is_some_and(|rest| matches!(rest, "" | "/")))
    }

    /// Why the folder itself is skipped.
    fn skip_by_marker(&self) -> Option<Skip> {
        if self.has("pyvenv.cfg") || self.has("conda-meta") {
            Some(Skip::VirtualEnvironment)
        } else if self.has("modules.txt") && self.folder.ends_with("vendor") {
            Some(Skip::Dependencies)
        } else if self.has("CACHEDIR.TAG") {
            Some(Skip::Cache)
        } else {
            (self.has(".git") && is_added_worktree(&self.folder)).then_some(Skip::Worktree)
        }
    }

    /// Why a folder in it is skipped.
    fn skip_by_name(&self, name: &str, is_tracked: impl Fn() -> bool) -> Option<Skip> {
        match name {
            "node_modules" => Some(Skip::Dependencies),
            "__pycache__" | ".ipynb_checkpoints" => Some(Skip::Cache),
            "dist" | "build" | "target" | "out" => {
                let is_output = self.names.iter().any(|it| is_manifest(it)) && !is_tracked();
                is_output.then_some(Skip::BuildOutput)
            }
            _ => None,
        }
    }
}
