//! Comparing a list of files with what is known of them, and indexing those that differ.

use std::sync::{Arc, mpsc};
use std::{io, thread};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::attributes::Attributes;
use crate::loaded::Loaded;
use crate::reader::Reader;
use crate::record::Record;
use crate::restless::Restless;
use crate::stamp::{Glance, Stamp, glance};
use crate::store::{Batch, Content, Known, Store};
use crate::{Progress, Skip};

/// How many files the readers may get ahead while a batch is being saved.
const MOST_WAITING: usize = 2048;

pub(crate) struct Update<'u> {
    pub(crate) reader: &'u Reader,
    pub(crate) loaded: &'u Loaded,
    pub(crate) store: &'u mut Store,
    pub(crate) restless: &'u mut Restless,
    /// The paths whose stamps prove nothing.
    pub(crate) doubted: FxHashSet<String>,
    /// Takes the files that cannot be read.
    pub(crate) skipped: &'u mut Vec<(String, Skip)>,
}

/// A file that has to be read.
struct Suspect {
    path: String,
    stamp: Option<Stamp>,
    /// Its `linguist-language`.
    attribute: Option<String>,
    /// What is known of it under that attribute.
    old: Option<Known>,
}

enum Outcome {
    Same(Known),
    /// The same content under another stamp.
    Touched(Known),
    New(Option<Stamp>, Box<(Record, Content)>),
    Failed(String, io::Error),
}

/// The version of a record, its text, and how its file looked just before it was read.
type Kept = (u64, String, Glance);

impl Update<'_> {
    /// What is known of `files` once they are up to date. Both that and `old` are by path.
    pub(crate) fn run(
        &mut self,
        old: Vec<Known>,
        mut files: Vec<(String, Option<Stamp>)>,
        attributes: &Attributes,
        progress: &mut dyn FnMut(Progress),
    ) -> Vec<Known> {
        files.sort_by(|left, right| left.0.cmp(&right.0));
        let (mut known, mut suspects) = (Vec::with_capacity(files.len()), Vec::new());
        let mut old = old.into_iter().peekable();
        for (path, stamp) in files {
            while old.next_if(|it| *it.path() < *path).is_some() {}
            let attribute = attributes.language(&path);
            let old = old.next_if(|it| it.path() == path);
            match old.filter(|it| it.record.summary.attribute.as_deref() == attribute) {
                Some(old) if stamp.is_some() && old.stamp == stamp && !self.doubted.contains(&path) => {
                    known.push(old)
                }
                old => suspects.push(Suspect { attribute: attribute.map(str::to_owned), path, stamp, old }),
            }
        }
        if !suspects.is_empty() {
            self.read(suspects, &mut known, progress);
            known.sort_by(|left, right| left.path().cmp(right.path()));
        }
        known
    }

    /// Reads files in parallel while this thread saves them.
    fn read(&mut self, files: Vec<Suspect>, known: &mut Vec<Known>, progress: &mut dyn FnMut(Progress)) {
        let mut state = Progress { done: 0, total: files.len(), indexed: 0 };
        let (sender, receiver) = mpsc::sync_channel(MOST_WAITING.min(files.len()));
        let (reader, loaded) = (self.reader, self.loaded);
        let (is_holding, mut batch) = (self.restless.is_holding(), Batch::default());
        thread::scope(|scope| {
            scope.spawn(move || {
                files.into_par_iter().with_max_len(16).for_each_with(sender, |sender, file| {
                    let seen = is_holding.then(|| glance(&reader.root().join(&file.path)));
                    // The receiver outlives this thread.
                    let _ = sender.send(examine(reader, loaded, file, seen));
                });
            });
            for (outcome, kept) in receiver {
                state.done += 1;
                if let Some((version, text, seen)) = kept {
                    self.restless.hold(version, text, seen);
                }
                match outcome {
                    Outcome::Same(same) => known.push(same),
                    Outcome::Touched(touched) => {
                        self.store.has_news = true;
                        known.push(touched);
                    }
                    Outcome::New(stamp, indexed) => {
                        let (record, content) = *indexed;
                        state.indexed +=
                            usize::from(record.root.is_workspace() && record.summary.skip.is_none());
                        batch.push(stamp, record, content);
                    }
                    Outcome::Failed(_, error) if error.kind() == io::ErrorKind::NotFound => {}
                    Outcome::Failed(path, error) => {
                        self.skipped.push((path, Skip::Unreadable(error.kind().to_string())))
                    }
                }
                if batch.is_full() && state.done < state.total {
                    known.extend(self.store.add(&mut batch));
                    self.store.save_overlay(known);
                }
                progress(state);
            }
        });
        known.extend(self.store.add(&mut batch));
    }
}

/// The text is kept if the file has been `seen`.
fn examine(
    reader: &Reader,
    loaded: &Loaded,
    Suspect { path, stamp, attribute, old }: Suspect,
    seen: Option<Glance>,
) -> (Outcome, Option<Kept>) {
    let text = match reader.read(&path) {
        Ok(text) => text,
        Err(error) => return (Outcome::Failed(path, error), None),
    };
    let (version, outcome) = match old {
        Some(old) if old.record.summary.hash == text.hash => match old.stamp == stamp {
            true => (old.record.version, Outcome::Same(old)),
            false => (old.record.version, Outcome::Touched(Known::new(stamp, Arc::clone(&old.record)))),
        },
        outdated => {
            outdated.inspect(|it| loaded.forget(it.record.version));
            let indexed = Record::of_text(path, &text, attribute.as_deref());
            (indexed.0.version, Outcome::New(stamp, Box::new(indexed)))
        }
    };
    (outcome, seen.map(|seen| (version, text.text, seen)))
}
