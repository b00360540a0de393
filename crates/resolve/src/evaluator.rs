//! The state that all evaluation for one family of languages shares.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{Definition, Expr, FileFacts, Flags, KeyKind, NameId, ScopeId, Spaces};
use rustc_hash::FxHashMap;

use crate::calls::Callee;
use crate::candidates::Reach;
use crate::extension_methods::ExtensionCall;
use crate::lineage::Lineage;
use crate::meaning::Meaning;
use crate::memo::{Memo, Tracker};
use crate::types::{Bindings, Site, Type};
use crate::{Dialect, FileId, Imported, PRELUDE_ROOT, Project, Rules, Symbol};

/// How deep walks over types may go where no memo guards them against recursive types.
const MAX_NESTING: u32 = 48;

/// Evaluates the expressions of one family of languages. Its methods are spread over this crate's
/// modules by subject.
pub(crate) struct Evaluator<'p> {
    pub(crate) project: &'p dyn Project,
    pub(crate) rules: &'p dyn Rules,
    pub(crate) dialect: &'static Dialect,
    pub(crate) tracker: Tracker,
    pub(crate) memos: Memos<'p>,
    nesting: Cell<u32>,
}

type Sought<'p> = (&'p str, Spaces, Reach);

#[derive(Default)]
pub(crate) struct Memos<'p> {
    pub(crate) values: Memo<Site, Type<'p>>,
    pub(crate) annotations: Memo<Site, Type<'p>>,
    pub(crate) meanings: Memo<Site, Meaning<'p>>,
    pub(crate) callees: Memo<Site, Rc<[Callee<'p>]>>,
    pub(crate) imported_names: Memo<(FileId, ScopeId, NameId, Spaces), Meaning<'p>>,
    pub(crate) lineages: Memo<Symbol, Rc<Lineage<'p>>>,
    pub(crate) extensions: Memo<&'p str, Rc<[(Symbol, Type<'p>)]>>,
    pub(crate) declarations: crate::linkage::Declarations<'p>,
    pub(crate) free_parameters: Memo<Symbol, Rc<[Symbol]>>,
    pub(crate) parts: Memo<Symbol, Rc<[Symbol]>>,
    pub(crate) extension_calls: Memo<Site, Option<ExtensionCall<'p>>>,
    pub(crate) extension_methods: Memo<(FileId, ScopeId, NameId, Spaces), Meaning<'p>>,
    pub(crate) imports: RefCell<FxHashMap<(FileId, NameId), Imported>>,
    pub(crate) builtins: RefCell<FxHashMap<&'p str, Meaning<'p>>>,
    pub(crate) candidates: RefCell<FxHashMap<Sought<'p>, Arc<[Symbol]>>>,
}

impl<'p> Evaluator<'p> {
    pub(crate) fn new(project: &'p dyn Project, rules: &'p dyn Rules) -> Self {
        let (tracker, memos, nesting) = Default::default();
        Self { project, rules, dialect: rules.dialect(), tracker, memos, nesting }
    }

    pub(crate) fn facts(&self, file: FileId) -> &'p FileFacts {
        self.project.facts(file)
    }

    pub(crate) fn definition(&self, symbol: Symbol) -> &'p Definition {
        &self.facts(symbol.file)[symbol.id]
    }

    pub(crate) fn expression(&self, site: Site) -> Expr {
        self.facts(site.file)[site.id]
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &'p str {
        &self.facts(symbol.file)[self.definition(symbol).name]
    }

    pub(crate) fn has_flag(&self, symbol: Symbol, flags: Flags) -> bool {
        self.definition(symbol).flags.intersects(flags)
    }

    pub(crate) fn is_prelude(&self, symbol: Symbol) -> bool {
        self.project.is_prelude(symbol.file)
    }

    /// The type, object or extension that has `symbol` as a member.
    pub(crate) fn member_of(&self, symbol: Symbol) -> Option<Symbol> {
        self.facts(symbol.file).member_of(symbol.id).map(|id| symbol.with(id))
    }

    /// The files of this family that have a key.
    pub(crate) fn files_with_key(&self, kind: KeyKind, key: &str) -> Vec<FileId> {
        let files = self.project.files_with_key(kind, key);
        files.iter().copied().filter(|&file| self.is_in_family(file)).collect()
    }

    pub(crate) fn is_in_family(&self, file: FileId) -> bool {
        self.project.rules(file).is_some_and(|rules| rules.dialect().family == self.dialect.family)
    }

    /// A top-level name of the prelude.
    pub(crate) fn builtin(&self, name: &'p str) -> Meaning<'p> {
        if let Some(known) = self.memos.builtins.borrow().get(name) {
            return known.clone();
        }
        let files = self.dialect.builtins.iter();
        let found =
            files.filter_map(|path| self.project.file(&format!("{PRELUDE_ROOT}{path}"))).find_map(|file| {
                let facts = self.facts(file);
                let places = facts.named_in(facts.exports, facts.find_name(name)?);
                let places = places.iter().map(|&id| Symbol { file, id });
                self.split_overloads(places.collect(), &Bindings::default(), crate::meaning::Access::Plain)
            });
        let meaning = found.unwrap_or_else(|| Meaning::foreign(name));
        self.memos.builtins.borrow_mut().insert(name, meaning.clone());
        meaning
    }

    /// The prelude's class of this name.
    pub(crate) fn builtin_class(&self, name: Option<&'p str>) -> Option<Symbol> {
        let meaning = self.builtin(name?);
        let mut places = meaning.defined().flat_map(|defined| defined.places.iter().copied());
        places.find(|&place| self.definition(place).kind.is_class())
    }

    /// Runs one step of a walk over types that may be recursive; none once it is too deep or long.
    pub(crate) fn nested<T>(&self, step: impl FnOnce() -> T) -> Option<T> {
        let outer = self.nesting.get();
        if outer >= MAX_NESTING || !self.tracker.step() {
            return None;
        }
        self.nesting.set(outer + 1);
        let result = stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, step);
        self.nesting.set(outer);
        Some(result)
    }

    /// See [`Tracker::memoise`]. Nesting starts anew, so that a result is the same whoever asks.
    pub(crate) fn memoise<K: std::hash::Hash + Eq + Clone, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        fallback: impl FnOnce() -> V,
        compute: impl FnOnce() -> V,
    ) -> V {
        let outer = self.nesting.replace(0);
        let value = self.tracker.memoise(memo, key, fallback, compute);
        self.nesting.set(outer);
        value
    }
}
