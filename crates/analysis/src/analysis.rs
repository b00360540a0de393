//! What every search works with.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use crowfly_facts::Reference;
use crowfly_resolve::{Certainty, FileId, Resolver, Symbol};
use rustc_hash::FxHashMap;

use crate::{PathFilter, Sought, View};

/// A view, the files of it that are searched, and a resolver that remembers what it has worked out.
/// It is cheap to make and belongs to one thread.
pub struct Analysis<'a> {
    /// The tree.
    pub view: &'a View<'a>,
    /// Shared by the searches of this analysis.
    pub resolver: Resolver<'a>,
    /// The files in which results are wanted. Names are resolved in the whole tree all the same.
    pub filter: PathFilter,
    /// The results of the searches that each member of a family makes for all the others.
    pub(crate) overrides: RefCell<FxHashMap<(Sought, Symbol), Vec<Symbol>>>,
    canonical: RefCell<FxHashMap<Symbol, Symbol>>,
    memos: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
}

impl<'a> Analysis<'a> {
    /// Searches the whole tree.
    pub fn new(view: &'a View<'a>) -> Self {
        Self::within(view, PathFilter::Everything)
    }

    /// Searches some files.
    pub fn within(view: &'a View<'a>, filter: PathFilter) -> Self {
        Self {
            view,
            resolver: view.resolver(),
            filter,
            overrides: RefCell::default(),
            canonical: RefCell::default(),
            memos: RefCell::default(),
        }
    }

    /// The analysis's one value of a type, such as a table of routes, which `make` works out the first time.
    pub(crate) fn memo<T: 'static>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        let known = self.memos.borrow().get(&TypeId::of::<T>()).cloned();
        known.and_then(|it| it.downcast().ok()).unwrap_or_else(|| {
            let made = Rc::new(make());
            self.memos.borrow_mut().insert(TypeId::of::<T>(), made.clone());
            made
        })
    }

    /// Whether the filter lets the file through.
    pub fn includes(&self, file: FileId) -> bool {
        self.filter.matches(self.view.path(file))
    }

    /// The place that stands for the whole symbol: see [`canonical`].
    pub fn canonical(&self, symbol: Symbol) -> Symbol {
        if let Some(&known) = self.canonical.borrow().get(&symbol) {
            return known;
        }
        let found = canonical(self.view, &self.resolver, symbol);
        self.canonical.borrow_mut().insert(symbol, found);
        found
    }

    pub(crate) fn sole_target(&self, file: FileId, reference: &Reference) -> Option<Target> {
        sole_target(self.view, &self.resolver, file, reference)
    }

    /// The symbol of the tree that a reference is proven to mean.
    pub(crate) fn proven_target(&self, file: FileId, reference: &Reference) -> Option<Symbol> {
        let target = self.sole_target(file, reference)?;
        target.is_proven.then_some(target.symbol)
    }
}

/// The place that stands for the whole symbol. A prototype and its body have the same one, and so have a
/// generated accessor and its field.
pub fn canonical(view: &View<'_>, resolver: &Resolver<'_>, symbol: Symbol) -> Symbol {
    let written = view.definition(symbol).stands_for.map_or(symbol, |id| Symbol { id, ..symbol });
    resolver.places(written).into_iter().find(|&it| view.is_ours(it)).unwrap_or(written)
}

/// What a reference means, or may mean.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(crate) symbol: Symbol,
    pub(crate) is_proven: bool,
}

/// The target of a reference, if it is a symbol of the tree and there is no other candidate.
pub(crate) fn sole_target(
    view: &View<'_>,
    resolver: &Resolver<'_>,
    file: FileId,
    reference: &Reference,
) -> Option<Target> {
    let resolution = resolver.resolve(file, reference);
    let mut targets = resolution.targets.iter().take(8).map(|&it| canonical(view, resolver, it));
    let symbol = targets.next().filter(|&it| view.is_ours(it))?;
    let is_proven = resolution.certainty.is_proven();
    (is_proven || resolution.certainty == Certainty::Possible && targets.all(|it| it == symbol))
        .then_some(Target { symbol, is_proven })
}
