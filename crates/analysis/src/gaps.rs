//! What one question could not see, so that its answer can say so.
//!
//! Each search notes what it was after. That decides which of the tree's gaps matter: a broken
//! `tsconfig.json` takes nothing from an answer about Python, and a minified file nothing from one
//! about a name that it does not spell.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crowfly_index::{Skip, Unread};
use crowfly_languages::language_of;
use crowfly_resolve::{FileId, Symbol, UnreadManifest};
use elsa::sync::FrozenMap;
use serde::Serialize;

use crate::imports::DEFAULT_EXPORT;
use crate::usages::has_whole_word;
use crate::{Analysis, CutShort, Place, View};

/// What may be missing from the results so far.
#[derive(Debug)]
pub struct Gaps<'s> {
    /// The source that was not searched, by path.
    pub unread: Vec<Unread>,
    /// The manifests that could not be followed, of the languages whose uses were sought.
    pub manifests: Vec<&'s UnreadManifest>,
    /// The imports that may bring in a symbol that was sought under a name of their own.
    pub imports: BTreeSet<UnfollowedImport>,
    /// The searches that ran into the resolver's limits.
    pub cut_short: BTreeSet<CutShort>,
    /// What was left unsearched once the question was [late](View::is_late).
    pub past_limit: BTreeSet<String>,
}

/// Where an import is that could not be followed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct UnfollowedImport {
    /// Relative to the root.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// From 1, in Unicode scalar values.
    pub column: u32,
}

impl Gaps<'_> {
    /// Whether everything was seen, so that finding nothing proves that there is nothing.
    pub fn is_empty(&self) -> bool {
        self.unread.is_empty()
            && self.manifests.is_empty()
            && self.imports.is_empty()
            && self.cut_short.is_empty()
            && self.past_limit.is_empty()
    }
}

/// What the searches of one question have noted, in any snapshot.
#[derive(Default)]
pub(crate) struct Log {
    notes: Mutex<Notes>,
    minified_texts: FrozenMap<String, String>,
}

#[derive(Clone, Default)]
struct Notes {
    past_limit: BTreeSet<String>,
    cut_short: BTreeSet<CutShort>,
    /// By their position in `FAMILIES`.
    families: BTreeSet<usize>,
    /// The minified files that spell a name that was sought.
    minified: BTreeSet<String>,
    imports: BTreeSet<UnfollowedImport>,
}

impl Notes {
    fn add(&mut self, Self { past_limit, cut_short, families, minified, imports }: Self) {
        self.past_limit.extend(past_limit);
        self.cut_short.extend(cut_short);
        self.families.extend(families);
        self.minified.extend(minified);
        self.imports.extend(imports);
    }
}

impl<'s> View<'s> {
    /// What the searches so far could not see.
    pub fn gaps(&self) -> Gaps<'s> {
        let Notes { past_limit, cut_short, families, minified, imports } = self.notes().clone();
        let mut unread = Vec::from_iter(minified.iter().map(|path| Unread::skipped(path, &Skip::Minified)));
        unread.extend(self.snapshot.unread().iter().cloned());
        unread.sort_by(|left, right| left.path.cmp(&right.path));
        Gaps { unread, manifests: self.snapshot.unread_manifests(families), imports, cut_short, past_limit }
    }

    /// Whether the question is past its limit. If so it notes what is `left`, which must then not be searched.
    pub(crate) fn is_late(&self, left: impl FnOnce() -> String) -> bool {
        self.snapshot.is_late() && {
            let left = left();
            self.notes().past_limit.insert(left);
            true
        }
    }

    /// What `make` gives, worked out once for all questions about this state of the tree. Each gets its gaps too.
    pub(crate) fn remembered<T: Send + Sync + 'static>(
        &self,
        key: &str,
        make: impl FnOnce(&Analysis<'_>) -> T,
    ) -> Arc<T> {
        let found = self.snapshot.remembered(key, || self.apart(make));
        let (value, notes) = &*found;
        self.notes().add(notes.clone());
        Arc::clone(value)
    }

    /// The same for long work: a question that needs it while another is at it waits for that.
    pub(crate) fn shared<T: Send + Sync + 'static>(
        &self,
        key: &str,
        make: impl FnOnce(&Analysis<'_>) -> T,
    ) -> Arc<T> {
        let cell = self.snapshot.remembered(key, || Mutex::new(None));
        // A question that is cancelled unwinds, and leaves the cell empty.
        let mut known = cell.lock().unwrap_or_else(PoisonError::into_inner);
        let (value, notes) = known.clone().unwrap_or_else(|| self.apart(make));
        if !self.snapshot.is_late() {
            *known = Some((Arc::clone(&value), notes.clone()));
        }
        self.notes().add(notes);
        value
    }

    /// What `make` gives, with the gaps that it alone met.
    fn apart<T>(&self, make: impl FnOnce(&Analysis<'_>) -> T) -> (Arc<T>, Notes) {
        let view = View::new(self.snapshot);
        (Arc::new(make(&Analysis::new(&view))), view.notes().clone())
    }

    pub(crate) fn note(&self, search: CutShort) {
        self.notes().cut_short.insert(search);
    }

    /// Notes that the answer depends on where imports lead in the language of a file.
    pub(crate) fn note_language_of(&self, file: FileId) {
        self.notes().families.extend(self.snapshot.language(file).and(self.snapshot.family(file)));
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.log.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Analysis<'_> {
    /// Notes what may hide uses of a symbol with these spellings. Returns whether any of it points at the symbol.
    pub(crate) fn note_gaps(&self, symbol: Symbol, spellings: &[String]) -> bool {
        let view = self.view;
        let is_default_export = spellings.iter().any(|it| it == DEFAULT_EXPORT);
        if view.facts(symbol.file).is_local(symbol.id) {
            return false;
        }
        view.note_language_of(symbol.file);
        let mut imports =
            if is_default_export { view.unfollowed_default_imports(symbol.file) } else { Vec::new() };
        imports.retain(|it| self.includes(it.file));
        for Place { path, line, column } in imports.iter().map(|&it| view.place(it)) {
            view.notes().imports.insert(UnfollowedImport { path: path.to_owned(), line, column });
        }
        self.note_minified(view.spelled_name(symbol), Some(symbol.file)) || !imports.is_empty()
    }

    /// Notes the minified files that spell a name, and returns whether there are any. Given the file that
    /// defines the name, only those count that are in its language.
    pub(crate) fn note_minified(&self, name: &str, definer: Option<FileId>) -> bool {
        let (view, texts) = (self.view, &self.view.log.minified_texts);
        let is_in_reach = |path: &&str| {
            self.filter.matches(path) && definer.is_none_or(|it| family_of(view.path(it)) == family_of(path))
        };
        let spells_it = |path: &&str| {
            let read = || view.snapshot.minified_text(path).unwrap_or_default();
            let text = texts.get(*path).unwrap_or_else(|| texts.insert((*path).to_owned(), read()));
            !name.is_empty() && has_whole_word(text, name)
        };
        let found = Vec::from_iter(
            view.snapshot.minified_that_may_contain(name).filter(is_in_reach).filter(spells_it),
        );
        view.notes().minified.extend(found.iter().map(|&it| it.to_owned()));
        !found.is_empty()
    }
}

fn family_of(path: &str) -> Option<usize> {
    language_of(path).map(|(family, _)| family)
}
