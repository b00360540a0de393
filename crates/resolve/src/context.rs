//! The state of one resolver, and the three contexts through which all code reaches it.
//!
//! | Context | Can |
//! |---|---|
//! | [`Program`] | read facts |
//! | [`Types`] | also work with declared types: their members, bases, signatures and assignability |
//! | [`Evaluator`] | also evaluate code: names, values and calls |
//!
//! Each dereferences to the one above it. A function takes the narrowest that it needs, and a
//! language sees only their public methods.
//!
//! A context speaks one **language** at a time. It changes to that of a file when it starts on one
//! of the file's expressions or declarations, so one evaluation may cross languages.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::{NameId, Namespaces, ScopeId, SpecifierId};
use elsa::FrozenVec;
use rustc_hash::FxHashMap;

use crate::calls::Callee;
use crate::explanation::Trace;
use crate::hierarchy::{Derived, Overriders};
use crate::meaning::Meaning;
use crate::members::mro::Mro;
use crate::members::subtypes::Descendants;
use crate::memo::{Memo, Tracker};
use crate::names::barrels::Barrel;
use crate::references::candidates::Reach;
use crate::references::dispatch::{Heir, Receiver};
use crate::semantics::Semantics;
use crate::spellings::Renamers;
use crate::types::{Site, Type};
use crate::{Dialect, FileId, Imported, Project, Rules, Symbol, untyped};

const MOST_KEPT_RESULTS: usize = 1 << 13;

/// All that one resolver has worked out.
pub(crate) struct State<'p> {
    pub(crate) project: &'p dyn Project,
    pub(crate) tracker: Tracker,
    pub(crate) memos: Memos<'p>,
    /// How deep the running walk over types is; see [`Program::nested`].
    pub(crate) nesting: Cell<u32>,
    /// The steps so far, if a reference is being explained.
    pub(crate) trace: Option<Trace<'p>>,
    languages: FrozenVec<Box<Language<'p>>>,
}

/// The results that belong to a place, whichever language asks for them.
#[derive(Default)]
pub(crate) struct Memos<'p> {
    pub(crate) values: Memo<Site, Type<'p>>,
    pub(crate) annotations: Memo<Site, Type<'p>>,
    pub(crate) meanings: Memo<Site, Meaning<'p>>,
    pub(crate) callees: Memo<Site, Rc<[Callee<'p>]>>,
    pub(crate) imported_names: Memo<(FileId, ScopeId, NameId, Namespaces), Meaning<'p>>,
    pub(crate) mros: Memo<Symbol, Rc<Mro<'p>>>,
    pub(crate) descendants: Memo<Symbol, Rc<Descendants>>,
    pub(crate) imports: RefCell<FxHashMap<(FileId, SpecifierId), Imported>>,
    pub(crate) barrels: RefCell<FxHashMap<(FileId, ScopeId), Barrel<'p>>>,
    pub(crate) renamers: RefCell<FxHashMap<FileId, Rc<Renamers<'p>>>>,
    pub(crate) foreign_names: Memo<Symbol, Rc<[&'p str]>>,
    pub(crate) parameter_classes: Memo<Symbol, Option<Rc<[Symbol]>>>,
    pub(crate) untyped: untyped::Memos<'p>,
}

/// One language, with the results that hold for it alone.
pub(crate) struct Language<'p> {
    pub(crate) rules: &'p dyn Rules,
    dialect: &'static Dialect,
    semantics: Box<dyn Semantics<'p> + 'p>,
    pub(crate) builtins: RefCell<FxHashMap<&'p str, Meaning<'p>>>,
    pub(crate) extensions: Memo<&'p str, Rc<[(Symbol, Type<'p>)]>>,
    pub(crate) candidates: RefCell<FxHashMap<Sought<'p>, Arc<[Symbol]>>>,
    /// By the address of a list of candidates: that list, and the same with their constructors.
    pub(crate) with_constructors: RefCell<FxHashMap<*const Symbol, [Arc<[Symbol]>; 2]>>,
    pub(crate) derived: Memo<&'p str, Rc<[Derived]>>,
    pub(crate) overriders: Memo<(&'p str, Namespaces), Rc<Overriders>>,
    pub(crate) heirs: Memo<(&'p str, Namespaces), Rc<[Heir<'p>]>>,
    pub(crate) unseen_overrides: Memo<(&'p str, Namespaces, Receiver<'p>), Arc<[Symbol]>>,
}

type Sought<'p> = (&'p str, Namespaces, Reach);

impl<'p> State<'p> {
    pub(crate) fn new(project: &'p dyn Project) -> Self {
        let (tracker, memos, nesting, languages) = Default::default();
        Self { project, tracker, memos, nesting, trace: None, languages }
    }

    /// Lets go of the results for single expressions once they are many. Few are asked for again after their file is
    /// done, and small tables are quick. No evaluation may be running.
    pub(crate) fn trim(&self) {
        let Memos { values, annotations, meanings, callees, imported_names, .. } = &self.memos;
        if meanings.len() > MOST_KEPT_RESULTS {
            values.clear();
            meanings.clear();
            callees.clear();
            imported_names.clear();
            self.languages.iter().for_each(|it| it.with_constructors.borrow_mut().clear());
        }
        if annotations.len() > MOST_KEPT_RESULTS * 16 {
            annotations.clear();
        }
    }

    /// A context in the language of `file`, if that is source.
    pub(crate) fn evaluator(&self, file: FileId) -> Option<Evaluator<'_, 'p>> {
        let language = self.language(self.project.rules(file)?);
        Some(Program { project: self.project, dialect: language.dialect, state: self, language }.evaluator())
    }

    fn language(&self, rules: &'p dyn Rules) -> &Language<'p> {
        let dialect = rules.dialect();
        self.languages.iter().find(|it| std::ptr::eq(it.dialect, dialect)).unwrap_or_else(|| {
            let (
                builtins,
                extensions,
                candidates,
                with_constructors,
                heirs,
                unseen_overrides,
                derived,
                overriders,
            ) = Default::default();
            let semantics = rules.semantics();
            self.languages.push_get(Box::new(Language {
                rules,
                dialect,
                semantics,
                builtins,
                extensions,
                candidates,
                with_constructors,
                derived,
                overriders,
                heirs,
                unseen_overrides,
            }))
        })
    }
}

/// Reads the facts of a project, and evaluates nothing.
#[derive(Clone, Copy)]
pub struct Program<'e, 'p> {
    /// The files.
    pub project: &'p dyn Project,
    /// The traits of the current language.
    pub dialect: &'static Dialect,
    pub(crate) state: &'e State<'p>,
    pub(crate) language: &'e Language<'p>,
}

/// Works with declared types: their members, bases, signatures and assignability.
#[derive(Clone, Copy)]
pub struct Types<'e, 'p>(Program<'e, 'p>);

/// Evaluates code: names, values and calls.
#[derive(Clone, Copy)]
pub struct Evaluator<'e, 'p>(Types<'e, 'p>);

impl<'e, 'p> Program<'e, 'p> {
    pub(crate) fn semantics(&self) -> &'e dyn Semantics<'p> {
        &*self.language.semantics
    }

    /// The widest context. Only the core can widen one.
    pub(crate) fn evaluator(&self) -> Evaluator<'e, 'p> {
        Evaluator(Types(*self))
    }

    pub(crate) fn in_language_of(&self, file: FileId) -> Evaluator<'e, 'p> {
        match self.project.rules(file) {
            Some(rules) if !std::ptr::eq(rules.dialect(), self.dialect) => {
                let language = self.state.language(rules);
                Self { dialect: language.dialect, language, ..*self }.evaluator()
            }
            _ => self.evaluator(),
        }
    }
}

impl<'e, 'p> Deref for Types<'e, 'p> {
    type Target = Program<'e, 'p>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'e, 'p> Deref for Evaluator<'e, 'p> {
    type Target = Types<'e, 'p>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// Lets a struct whose field `cx` is a context call that context's methods as its own. An algorithm
/// keeps its private steps on such a struct, so that the contexts hold only what others need.
#[doc(hidden)]
#[macro_export]
macro_rules! narrow_context {
    ($algorithm:ident: $context:ident) => {
        impl<'e, 'p> std::ops::Deref for $algorithm<'e, 'p> {
            type Target = $context<'e, 'p>;

            fn deref(&self) -> &Self::Target {
                &self.cx
            }
        }
    };
}
