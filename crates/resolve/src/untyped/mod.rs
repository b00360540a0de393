//! Which candidates of a possible reference are likely, in code that declares no types.
//!
//! This is a second pass over finished results. No evaluation depends on it, and it proves nothing: an
//! [`Estimate`] orders the uses of a symbol, and never adds or removes one.
//!
//! For `cart.total()` and the candidate `Cart.total` it asks, in this order:
//!
//! | Question | Module |
//! |---|---|
//! | Can the candidate take the arguments? | `shortlist` |
//! | What reaches `cart`: what do callers pass, and what is assigned or put in? | `values`, `calls`, `containers`, `sources` |
//! | Which candidates have the other members that are used on `cart`, and a name like it? | `shortlist`, `places` |
//!
//! `weighing` turns the answers into the estimate. A **hierarchy** is the candidates that override one member,
//! with that member.

mod calls;
mod classes;
mod containers;
mod places;
mod shortlist;
mod sources;
mod values;
mod weighing;

use std::rc::Rc;

use crowfly_facts::Reference;

use self::places::{Place, Store, Usage};
use self::shortlist::{Question, Rival, Shortlist};
use self::sources::Caller;
use self::values::{Point, Values};
use crate::context::{Evaluator, State};
use crate::memo::Memo;
use crate::{FileId, Symbol, narrow_context};

/// What the pass knows of a language. Internal: it may change in any release.
#[derive(Debug)]
pub struct Untyped {
    /// Whether the file at a path may leave types out.
    pub applies_to: fn(&str) -> bool,
    /// The methods by which builtin containers take items.
    pub adders: &'static [Adder],
    /// The members that the standard library's common objects have, with a space between them.
    pub library_members: &'static str,
    /// The name under which a function sees the arguments that it has no parameters for.
    pub surplus_arguments: Option<&'static str>,
}

/// A method that puts something into a container.
#[derive(Debug)]
pub struct Adder {
    /// Its name.
    pub name: &'static str,
    /// The position of the argument that goes in.
    pub argument: usize,
    /// The argument is a container too, whose items go in.
    pub takes_many: bool,
}

/// What the pass needs to know of the files, besides their facts.
pub trait Survey {
    /// Every file of the workspace that may contain a word, ascending.
    fn files_with_word(&self, word: &str) -> Vec<FileId>;

    /// Whether a file is a test or an example, whose classes the product does not mean.
    fn is_aside(&self, file: FileId) -> bool;
}

/// What speaks for or against one candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Estimate {
    /// The reference probably means it.
    Likely(Reason),
    /// Nothing tells.
    Open,
    /// The reference probably means something else.
    Unlikely(Reason),
}

impl Estimate {
    /// Whether it speaks for the candidate.
    pub fn is_likely(self) -> bool {
        matches!(self, Self::Likely(_))
    }

    /// Whether it speaks against the candidate.
    pub fn is_unlikely(self) -> bool {
        matches!(self, Self::Unlikely(_))
    }

    /// Sorts the likely first and the unlikely last, whatever their reasons.
    pub fn order(self) -> u8 {
        match self {
            Self::Likely(_) => 0,
            Self::Open => 1,
            Self::Unlikely(_) => 2,
        }
    }
}

/// What an [`Estimate`] rests on. A class is left out if it has no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Reason {
    /// The lookup itself leads there, but rests on something unchecked.
    Lookup,
    /// An instance of this class reaches the receiver.
    Flow(Origin, Option<Symbol>),
    /// The members that are used on the receiver fit this class.
    Members(Option<Symbol>),
    /// The receiver is named like this class.
    Name(Symbol),
    /// Nothing outside the candidate's hierarchy has the name.
    OnlyName,
    /// The arguments fit no other candidate, or do not fit this one.
    Arguments,
}

/// How a value reaches a receiver. Where it takes several of these ways, the last one counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// It is assigned or returned.
    #[default]
    Assigned,
    /// A class that inherits the code is or supplies it.
    Subclass,
    /// A caller passes it.
    Passed,
    /// It is put into a container.
    Contained,
    /// It is what a name suggests.
    Named,
    /// It comes from a member whose own receiver is only estimated.
    Estimated,
}

/// Estimates candidates. Its resolver remembers what it works out, and no answer depends on the order of questions.
pub struct Estimator<'r, 'p> {
    state: &'r State<'p>,
    survey: &'r dyn Survey,
}

#[derive(Default)]
pub(crate) struct Memos<'p> {
    values: Memo<Point, Values<'p>>,
    callers: Memo<Symbol, Rc<[Caller]>>,
    writes: Memo<&'p str, Rc<[Store]>>,
    additions: Memo<FileId, Rc<[Store]>>,
    usages: Memo<Place, Rc<Usage<'p>>>,
    subclasses: Memo<Symbol, Rc<[Symbol]>>,
    nearest: Memo<(Symbol, &'p str), Option<Symbol>>,
    common_names: Memo<&'p str, bool>,
    rivals: Memo<(&'static str, &'p str), Rc<[Rival]>>,
    shortlists: Memo<Question<'p>, Rc<Shortlist>>,
    holders: Memo<Symbol, Rc<[Symbol]>>,
    library_members: Memo<(&'static str, &'p str), bool>,
    asides: Memo<FileId, bool>,
    identities: Memo<Symbol, Option<Symbol>>,
}

/// The context of the pass.
struct Pass<'e, 'p> {
    cx: &'e Evaluator<'e, 'p>,
    language: &'static Untyped,
    survey: &'e dyn Survey,
    memos: &'e Memos<'p>,
}

narrow_context!(Pass: Evaluator);

impl<'r, 'p> Estimator<'r, 'p> {
    pub(crate) fn new(state: &'r State<'p>, survey: &'r dyn Survey) -> Self {
        Self { state, survey }
    }

    /// Whether a reference of `file` that is only possible is likely to mean `candidate`.
    pub fn estimate(&self, file: FileId, reference: &Reference, candidate: Symbol) -> Estimate {
        let Some(cx) = self.state.evaluator(file) else { return Estimate::Open };
        let applies = |it: &&Untyped| {
            [file, candidate.file]
                .iter()
                .all(|&file| cx.is_in_family(file) && (it.applies_to)(cx.project.path(file)))
        };
        let Some(language) = cx.dialect.untyped.filter(applies) else { return Estimate::Open };
        let pass = Pass { cx: &cx, language, survey: self.survey, memos: &self.state.memos.untyped };
        cx.ask(|| pass.weigh(file, reference, candidate)).unwrap_or(Estimate::Open)
    }
}
