//! Which assemblies a file is compiled into, and what those can see of each other.
//!
//! A linked file is in several. The files that no project has count as one more, of which nothing is known.

use std::sync::OnceLock;

use crowfly_facts::{Flags, KeyKind};
use crowfly_resolve::{FileId, Project, UnreadManifest};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::msbuild::{Listing, MsBuild};
use super::project_file::{ANY_FRIEND, ProjectFile, Tree, Using};
use super::{FRIEND, GLOBAL_USINGS, TOP_LEVEL_STATEMENTS, razor};
use crate::paths;
use crate::visibility::Visibility;

/// The position of the assembly for the files that no project has.
const LOOSE: usize = 0;

/// The assemblies of one state of a project.
pub(super) struct Assemblies {
    all: Vec<Assembly>,
    by_project_file: FxHashMap<FileId, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// The assemblies that have each source file or, if none does, those of the projects around it.
    by_source: FxHashMap<FileId, SmallVec<[usize; 1]>>,
}

struct Assembly {
    manifest: ProjectFile,
    /// Its files with a `global using`.
    global_usings: Vec<FileId>,
    has_top_level_statements: bool,
    referenced: OnceLock<Referenced>,
}

/// All that an assembly is compiled against.
#[derive(Default)]
struct Referenced {
    assemblies: FxHashMap<usize, Visibility>,
    /// One of their manifests could not be followed, so there may be more.
    is_incomplete: bool,
}

impl Assembly {
    fn new(manifest: ProjectFile) -> Self {
        Self {
            manifest,
            global_usings: Vec::new(),
            has_top_level_statements: false,
            referenced: OnceLock::new(),
        }
    }
}

impl Assemblies {
    pub(super) fn read(project: &dyn Project) -> Self {
        let (by_project_file, by_name, by_source) = Default::default();
        let mut assemblies =
            Self { all: vec![Assembly::new(ProjectFile::implied())], by_project_file, by_name, by_source };
        let tree =
            Tree { sources: Listing::of(project, &[".cs"]), projects: Listing::of(project, &[".csproj"]) };
        let (mut msbuild, mut by_folder) = (MsBuild::new(project), FxHashMap::<_, SmallVec<_>>::default());
        for file in tree.projects.all() {
            let (path, position) = (project.path(file), assemblies.all.len());
            let manifest = ProjectFile::new(path, msbuild.evaluate(path), &tree);
            manifest
                .sources
                .iter()
                .for_each(|&it| assemblies.by_source.entry(it).or_default().push(position));
            assemblies.by_name.entry(manifest.name.clone().unwrap_or_default()).or_default().push(position);
            assemblies.by_project_file.insert(file, position);
            by_folder.entry(paths::folder(path)).or_default().push(position);
            assemblies.all.push(Assembly::new(manifest));
        }
        for file in tree.sources.all() {
            if let Some(around) = paths::ancestors(project.path(file)).find_map(|it| by_folder.get(it)) {
                assemblies.by_source.entry(file).or_insert_with(|| around.clone());
            }
        }
        for &file in project.files_with_key(KeyKind::Package, razor::OWN).iter() {
            if let Some(around) = paths::ancestors(project.path(file)).find_map(|it| by_folder.get(it)) {
                around.iter().for_each(|&it| _ = assemblies.all[it].manifest.sources.insert(file));
                assemblies.by_source.insert(file, around.clone());
            }
        }
        assemblies.read_sources(project);
        assemblies
    }

    /// Adds what source files say of their whole assembly.
    fn read_sources(&mut self, project: &dyn Project) {
        for (key, files) in project.keys(KeyKind::Package).into_iter().filter(|(key, _)| key.starts_with(':'))
        {
            for file in files {
                for position in self.declaring(file).collect::<Vec<_>>() {
                    let assembly = &mut self.all[position];
                    assembly.global_usings.extend((key == GLOBAL_USINGS).then_some(file));
                    assembly.has_top_level_statements |= key == TOP_LEVEL_STATEMENTS;
                    assembly.manifest.friends.extend(key.strip_prefix(FRIEND).map(str::to_owned));
                }
            }
        }
    }

    pub(super) fn unread(&self) -> Vec<UnreadManifest> {
        let mut all: Vec<_> = self.all.iter().flat_map(|it| it.manifest.unread.clone()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Whether a file may have global usings that are not known.
    pub(super) fn has_unknown_usings(&self, file: FileId) -> bool {
        self.using(file).iter().any(|&it| !self.all[it].manifest.unread.is_empty())
    }

    /// The folder of a file's project, and its root namespace.
    pub(super) fn root_namespace(&self, file: FileId) -> Option<(&str, &str)> {
        let (folder, namespace) = self.all[*self.using(file).first()?].manifest.root_namespace.as_ref()?;
        Some((folder, namespace))
    }

    pub(super) fn is_loose(&self, file: FileId) -> bool {
        self.using(file) == [LOOSE]
    }

    /// The `<Using>` items that hold in a file.
    pub(super) fn usings(&self, file: FileId) -> impl Iterator<Item = &Using> {
        self.using(file).iter().flat_map(|&it| &self.all[it].manifest.usings)
    }

    pub(super) fn all_usings(&self) -> impl Iterator<Item = &Using> {
        self.all.iter().flat_map(|it| &it.manifest.usings)
    }

    /// The files whose `global using` directives hold in a file.
    pub(super) fn global_usings(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.using(file).iter().flat_map(|&it| self.all[it].global_usings.iter().copied())
    }

    /// Whether a project that has the file declares `Program` by top-level statements.
    pub(super) fn has_implicit_program(&self, file: FileId) -> bool {
        self.using(file).iter().all(|&it| it != LOOSE && self.all[it].has_top_level_statements)
    }

    /// What the build says, for the file `from`, of a declaration with these flags in `file`.
    pub(super) fn visibility(&self, from: FileId, file: FileId, flags: Flags) -> Visibility {
        let for_user = |&user: &usize| {
            let each = self.declaring(file).map(|declarer| match self.between(user, declarer) {
                seen if flags.contains(Flags::ASSEMBLY_PRIVATE) => seen.min(self.friendship(user, declarer)),
                seen => seen,
            });
            // A file that its project leaves out may still be used by others like it.
            let is_left_out = || self.declaring(from).next().is_none() && self.using(file).contains(&user);
            each.max().unwrap_or_else(|| if is_left_out() { Visibility::Assumed } else { Visibility::Hidden })
        };
        Visibility::in_any(self.using(from).iter().map(for_user))
    }

    fn between(&self, user: usize, declarer: usize) -> Visibility {
        if user == LOOSE {
            return Visibility::Assumed;
        }
        if user == declarer {
            return Visibility::Own;
        }
        let referenced = self.all[user].referenced.get_or_init(|| self.follow_references(user));
        let otherwise = if referenced.is_incomplete { Visibility::Doubtful } else { Visibility::Hidden };
        referenced.assemblies.get(&declarer).copied().unwrap_or(otherwise)
    }

    /// The most that `user` can see of what is `internal` to `declarer`.
    fn friendship(&self, user: usize, declarer: usize) -> Visibility {
        let (name, theirs) = (&self.all[user].manifest.name, &self.all[declarer].manifest);
        let is_named = |friend: &String| name.as_ref() == Some(friend);
        let may_be_named = |friend: &String| name.is_none() || friend == ANY_FRIEND;
        if user == declarer || theirs.friends.iter().any(is_named) {
            Visibility::Own
        } else if theirs.friends.iter().any(may_be_named) {
            Visibility::Assumed
        } else if declarer == LOOSE
            || user == LOOSE
            || !theirs.unread.is_empty()
            || !self.all[user].manifest.unread.is_empty()
        {
            Visibility::Doubtful
        } else {
            Visibility::Hidden
        }
    }

    fn follow_references(&self, user: usize) -> Referenced {
        let (mut referenced, mut pending) = (Referenced::default(), vec![(user, Visibility::Dependency)]);
        while let Some((position, visibility)) = pending.pop() {
            let manifest = &self.all[position].manifest;
            referenced.is_incomplete |= !manifest.unread.is_empty();
            let projects = manifest.references.iter().filter(|it| position == user || !it.is_private);
            let projects =
                projects.map(|it| (self.by_project_file[&it.target], it.visibility.min(visibility)));
            // A package or a library of a project's name may be a release of it.
            let releases = manifest.libraries.iter().filter_map(|it| self.by_name.get(it)).flatten();
            for (target, visibility) in projects.chain(releases.map(|&it| (it, Visibility::Doubtful))) {
                if referenced.assemblies.get(&target).is_none_or(|&known| known < visibility) {
                    referenced.assemblies.insert(target, visibility);
                    pending.extend(self.all[user].manifest.is_transitive.then_some((target, visibility)));
                }
            }
        }
        referenced
    }

    /// The assemblies as a part of which a file is read.
    fn using(&self, file: FileId) -> &[usize] {
        self.by_source.get(&file).map_or(&[LOOSE], |it| it)
    }

    /// The assemblies that may have a file's declarations.
    fn declaring(&self, file: FileId) -> impl Iterator<Item = usize> {
        self.using(file).iter().copied().filter(move |&it| {
            let manifest = &self.all[it].manifest;
            it == LOOSE || manifest.sources.contains(&file) || !manifest.unread.is_empty()
        })
    }
}
