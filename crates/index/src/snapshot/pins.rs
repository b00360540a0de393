//! The facts that one user of a snapshot has asked for, which must live as long as it does.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use crowfly_facts::FileFacts;
use crowfly_resolve::FileId;

const PAGE: usize = 64;

type Page = Box<[OnceLock<Arc<FileFacts>>; PAGE]>;

/// In pages, so that a question about few files costs the same in a huge tree.
pub(super) struct Pins {
    pages: Vec<OnceLock<Page>>,
    bytes: AtomicUsize,
}

impl Pins {
    pub(super) fn new(files: usize) -> Self {
        Self {
            pages: (0..files.div_ceil(PAGE)).map(|_| OnceLock::new()).collect(),
            bytes: AtomicUsize::new(0),
        }
    }

    #[inline]
    pub(super) fn get(&self, file: FileId) -> Option<&FileFacts> {
        Some(self.pages.get(file.0 as usize / PAGE)?.get()?[file.0 as usize % PAGE].get()?)
    }

    pub(super) fn pin(&self, file: FileId, load: impl FnOnce() -> Arc<FileFacts>) -> &FileFacts {
        let page =
            self.pages[file.0 as usize / PAGE].get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]));
        page[file.0 as usize % PAGE].get_or_init(|| {
            let facts = load();
            self.bytes.fetch_add(facts.bytes(), Ordering::Relaxed);
            facts
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }
}
