//! The records of files that share macros with other files.
//!
//! A stored record follows from its file alone, so it lacks what another file's macro declares there. A
//! snapshot puts an *expanded* record in its place, which follows from the file and its [`Macros`]. Each is
//! saved beside the store with a hash of both, so an edit of a macro costs just the files that invoke it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crowfly_facts::FileFacts;
use crowfly_resolve::macros::Macros;
use crowfly_resolve::{FileId, Project};
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::record::{Own, Record};
use crate::{Snapshot, checked_file, terms};

/// What an expanded record was made from.
pub(crate) struct Expansion {
    pub(crate) stored: Arc<Record>,
    /// The hash of the file and its macros, and of the code that lowered it.
    inputs: u64,
}

/// Whether new expansions go to disk. Those of a draft or an old revision would only displace the tree's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saving {
    On,
    Off,
}

/// The expanded records of a snapshot that has only stored ones. Those of `earlier` serve again if they still hold.
pub(crate) fn records(
    snapshot: &Snapshot,
    earlier: Option<&Snapshot>,
    saving: Saving,
) -> Vec<(FileId, Arc<Record>)> {
    let families = snapshot.families().into_iter();
    let shared =
        Vec::from_iter(families.flat_map(|family| snapshot.rules_of(family).shared_macros(snapshot)));
    let expanded = |(file, macros): (FileId, Macros)| {
        let stored = snapshot.shared_record(file);
        let mut hasher = Xxh3::new();
        (env!("CROWFLY_CODE_STAMP"), snapshot.cache().ok(), stored.summary.hash, &macros).hash(&mut hasher);
        let expansion = Expansion { stored: Arc::clone(stored), inputs: hasher.finish() };
        let known = earlier.and_then(|it| Some(it.shared_record(it.file(&stored.path)?)));
        match known.filter(|it| it.expansion().is_some_and(|it| it.inputs == expansion.inputs)) {
            Some(known) => Some((file, Arc::clone(known))),
            None => Some((file, Arc::new(expansion.record(snapshot, file, &macros, saving)?))),
        }
    };
    shared.into_par_iter().filter_map(expanded).collect()
}

/// The facts of a file, and its packed terms.
type Lowered = (FileFacts, Vec<u8>);

impl Expansion {
    fn record(self, snapshot: &Snapshot, file: FileId, macros: &Macros, saving: Saving) -> Option<Record> {
        let Record { path, summary, place, .. } = &*self.stored;
        let entry = snapshot
            .cache()
            .ok()
            .filter(|it| it.file_name().is_some())
            .map(|it| it.with_file_name(format!("expanded-{:016x}", xxh3_64(path.as_bytes()))));
        let (facts, terms) =
            entry.as_ref().and_then(|it| checked_file::load::<Lowered>(it, self.inputs)).or_else(|| {
                let text = snapshot.text(file)?;
                let facts = snapshot.rules(file)?.lower_with_macros(path, &text, macros)?;
                let facts = crowfly_frameworks::extend(path, facts).ok()?;
                let terms = terms::pack(&text, &facts);
                let lowered = (facts, terms);
                if let Some(entry) = entry.as_ref().filter(|_| saving == Saving::On) {
                    // What is missing or torn is made again.
                    let _ = checked_file::save(entry, self.inputs, &lowered);
                }
                Some(lowered)
            })?;
        let record = Record { place: place.clone(), ..Record::new(path.clone(), summary.clone()) };
        Some(Record { own: Some(Own::new(facts, terms, Some(self))), ..record })
    }
}
