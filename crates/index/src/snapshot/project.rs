//! A snapshot as the resolver reads it.

use std::sync::Arc;

use crowfly_facts::{FileFacts, KeyKind};
use crowfly_resolve::installed::Installed;
use crowfly_resolve::{FileId, Project, RootKind, Rules, SourceRoot};
use rustc_hash::FxHashMap;

use super::Snapshot;
use crate::installed::Dependencies;
use crate::{blob, keys};

impl Snapshot {
    #[cold]
    fn load_facts(&self, file: FileId) -> &FileFacts {
        let record = self.record(file);
        if let Some(own) = record.own.as_ref().filter(|_| Dependencies::owns(file)) {
            return &own.facts;
        }
        let stored = || {
            let place = record.place.as_ref()?;
            blob::unpack_facts(&place.segment.facts(place.row).ok()?)
        };
        let load = || stored().or_else(|| record.lower(&self.text(file)?).ok()?);
        self.pins.pin(file, || match &record.own {
            Some(own) => Arc::clone(&own.facts),
            None if record.family.is_none() => Arc::clone(&self.state.no_facts),
            None => self.state.shared.loaded.get(record.version, load).unwrap_or_default(),
        })
    }
}

impl Project for Snapshot {
    fn facts(&self, file: FileId) -> &FileFacts {
        self.checkpoint();
        self.pins.get(file).unwrap_or_else(|| self.load_facts(file))
    }

    fn path(&self, file: FileId) -> &str {
        &self.record(file).path
    }

    fn source_root(&self, file: FileId) -> SourceRoot {
        if Dependencies::owns(file) {
            SourceRoot::complete(RootKind::Dependency)
        } else {
            self.record(file).root
        }
    }

    fn is_prelude(&self, file: FileId) -> bool {
        self.source_root(file).is_stub
    }

    fn dependency_file(&self, path: &str) -> Option<FileId> {
        self.file(path).or_else(|| {
            let path = self.dependencies().locate(path)?.path;
            self.file(&path).or_else(|| self.dependencies().join(&path))
        })
    }

    fn other_roots(&self) -> &[String] {
        self.roots().others()
    }

    fn installed(&self) -> &dyn Installed {
        self.dependencies()
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.checkpoint();
        let position = self.state.records.binary_search_by(|record| record.path.as_str().cmp(path));
        position.ok().map(|position| FileId(position as u32))
    }

    fn respelled_file(&self, path: &str) -> Option<FileId> {
        self.find_respelled(path)
    }

    fn ignores_case(&self) -> bool {
        self.roots().ignores_case()
    }

    fn files_under(&self, prefix: &str) -> Vec<FileId> {
        let records = &self.state.records;
        let start = records.partition_point(|record| record.path.as_str() < prefix);
        let count = records[start..].partition_point(|record| record.path.starts_with(prefix));
        (start as u32..(start + count) as u32).map(FileId).collect()
    }

    fn files_with_key(&self, kind: KeyKind, key: &str) -> Arc<[FileId]> {
        self.intact(self.state.lookup.files_with_key(keys::hash(kind as usize, key)))
    }

    fn keys(&self, kind: KeyKind) -> Vec<(String, Vec<FileId>)> {
        let all = self.state.keys[kind as usize].get_or_init(|| {
            let mut files_by_key: FxHashMap<String, Vec<FileId>> = FxHashMap::default();
            for part in 0..self.state.lookup.parts() {
                self.intact(self.state.lookup.scan_keys(part, kind as usize, |file, key| {
                    match files_by_key.get_mut(key) {
                        Some(files) => files.push(file),
                        None => _ = files_by_key.insert(key.to_owned(), vec![file]),
                    }
                }));
            }
            let mut all = Vec::from_iter(files_by_key);
            all.iter_mut().for_each(|(_, files)| files.sort());
            all.sort_unstable();
            all
        });
        all.clone()
    }

    fn keys_of(&self, file: FileId, kind: KeyKind) -> Vec<&str> {
        keys::unpack(self.intact(self.record(file).keys(kind as usize))).collect()
    }

    fn text(&self, file: FileId) -> Option<String> {
        self.text_of(self.record(file))
    }

    fn rules(&self, file: FileId) -> Option<&dyn Rules> {
        Some(self.rules_of(self.record(file).family?))
    }

    fn manifest(&self, path: &str) -> Option<String> {
        if let Some(file) = self.file(path) {
            return self.text(file);
        }
        let destination = self.state.probes.follow(path)?;
        match self.file(&destination.path) {
            Some(file) => self.text(file),
            None => self.state.probes.text(&destination),
        }
    }

    fn subfolders(&self, folder: &str) -> Vec<String> {
        self.state.probes.subfolders(folder)
    }

    fn link_target(&self, path: &str) -> Option<String> {
        let destination = self.state.probes.follow(path)?;
        destination.is_through_link.then_some(destination.path)
    }
}
