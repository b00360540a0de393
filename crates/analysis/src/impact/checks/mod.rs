//! After a signature or a type has changed: what is still to be edited?
//!
//! The code is taken to have been right before, so only what differs is checked. A *member* is a
//! declaration whose [contract](contract::Contract) has changed, or is *pending*: it has yet to follow one
//! that has. Uses of a pending member are held to the contract that it will have, so that one answer
//! lists all the work.

mod accessors;
mod bodies;
mod calls;
mod constructors;
mod contract;
mod counterparts;
mod creations;
mod declared;
mod edits;
mod implementers;
mod implied;
mod initialisers;
mod lambdas;
mod matching;
mod members;
mod positions;
mod requirements;
mod surroundings;
mod tokens;
mod uses;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use crowfly_facts::Span;
use crowfly_resolve::semantics::Assignable;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashMap;

use self::declared::Declared;
use self::edits::Edits;
use super::FilePair;
use crate::usages::{self, Finder};
use crate::{Analysis, Site};

/// Whether a place suits the change, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It is proven to, or it was edited and is not proven wrong.
    Done,
    /// Too little is known to say.
    Unsure,
    /// It is proven not to.
    ToEdit,
}

/// What is, or may be, wrong with a place. Those of declarations come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// An override, a base, a prototype or a lambda whose signature differs.
    Signature,
    /// An implementation that takes fewer parameters, where the language lets it.
    IgnoresParameter,
    /// A changed method that overrode one of a library.
    LibraryBase,
    /// An implementation, a literal or a constructor without a member that its type newly requires.
    MissingMember,
    /// An accessor or a constructor that has the field's earlier type.
    Accessor,
    /// A call with too few arguments.
    MissingArgument,
    /// A call with too many.
    SurplusArgument,
    /// A call with a keyword that names no parameter, or one that is filled already.
    Keyword,
    /// An argument for a parameter that has another type now.
    ArgumentType,
    /// An argument that fills another parameter than it did.
    Displaced,
    /// A call whose arguments cannot be counted.
    Spread,
    /// A call that runs another overload than it did: this one, of the present tree.
    Rebound(Symbol),
    /// A function that is passed on, not called.
    Callback,
    /// A use of a function whose modifiers, receiver or bounds differ.
    Modifiers,
    /// A use of a parameter that is gone.
    LostParameter,
    /// A use of a result, a field or a parameter that has another type now.
    Read,
    /// A value that is stored in what has another type now.
    Write,
    /// A value that is returned as a result that has another type now.
    Return,
    /// It would need an edit, but may use something else of that name.
    Unproven,
    /// A changed file has a syntax error that it did not have, which may hide what is to be checked.
    Syntax,
}

/// One place of the present tree that the change concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    /// Its token.
    pub site: Site,
    /// The code that an edit would touch: a whole call, or a signature.
    pub span: Span,
    /// The changed declaration that it must suit, in the present tree.
    pub of: Symbol,
    /// Whether it does.
    pub status: Status,
    /// Why not. For one that is done, what was checked.
    pub reason: Reason,
}

impl Check {
    /// Whether it is a declaration, rather than a use.
    pub fn is_declaration(&self) -> bool {
        self.reason <= Reason::Accessor
    }
}

/// What was checked.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// The declarations that the others must follow, in the present tree.
    pub leaders: Vec<Symbol>,
    /// Every changed or pending declaration whose uses were checked, in the present tree.
    pub covered: BTreeSet<Symbol>,
    /// What is not done: the worst first, then by reason and place.
    pub open: Vec<Check>,
    /// By place.
    pub done: Vec<Check>,
    /// The strings and other files that spell the name of a leader, which no rule can check.
    pub mentions: Vec<Site>,
}

/// The outcome of checking one thing about a place.
#[derive(Clone, Copy, Debug)]
struct Finding {
    status: Status,
    reason: Reason,
}

impl Finding {
    fn done(reason: Reason) -> Self {
        Self { status: Status::Done, reason }
    }

    fn unsure(reason: Reason) -> Self {
        Self { status: Status::Unsure, reason }
    }

    fn to_edit(reason: Reason) -> Self {
        Self { status: Status::ToEdit, reason }
    }

    fn of(fits: Assignable, reason: Reason) -> Self {
        match fits {
            Assignable::No => Self::to_edit(reason),
            Assignable::Maybe => Self::unsure(reason),
            Assignable::Converted | Assignable::Yes => Self::done(reason),
        }
    }

    fn or_worse(self, other: Self) -> Self {
        if other.status > self.status { other } else { self }
    }

    fn at_most(self, status: Status) -> Self {
        Self { status: self.status.min(status), ..self }
    }

    /// For a place that was edited, whose author has seen what cannot be checked.
    fn trusted(self) -> Self {
        if self.status == Status::Unsure { Self::done(self.reason) } else { self }
    }

    fn at(self, file: FileId, span: Span, of: Symbol) -> Check {
        Check { site: Site { file, offset: span.start }, span, of, status: self.status, reason: self.reason }
    }
}

struct Checker<'i, 'a> {
    before: &'i Analysis<'a>,
    after: &'i Analysis<'a>,
    edits: Edits<'a>,
    /// The types that pending results, properties and parameters will have.
    future: FxHashMap<Symbol, Declared>,
}

impl Checker<'_, '_> {
    /// Whether a class, or that of a generated constructor, has changed in more than what is checked.
    fn has_other_bases(&self, member: &members::Member) -> bool {
        let bases = |tree: &Analysis<'_>, it: Symbol| {
            let (it, view) = (tree.canonical(it), tree.view);
            let written = view.facts(it.file)[view.definition(it).bases].iter();
            Vec::from_iter(written.map(|&id| declared::spelling(view, it, id)))
        };
        bases(self.before, member.old) != bases(self.after, member.new)
    }

    fn check_syntax(&self, files: &[FilePair], leaders: &[Symbol]) -> Vec<Check> {
        let first_problem = |pair: &FilePair| {
            let (file, &leader) = (pair.new?, leaders.first()?);
            let earlier = pair.old.map_or(0, |it| self.before.view.facts(it).problems.len());
            let problems = &self.after.view.facts(file).problems;
            let mut sites = problems
                .iter()
                .filter(|_| problems.len() > earlier)
                .map(|it| Site { file, offset: it.offset });
            let site = sites.clone().find(|&it| self.edits.is_line_edited(it)).or_else(|| sites.next())?;
            Some(Finding::unsure(Reason::Syntax).at(file, Span::new(site.offset, site.offset), leader))
        };
        files.iter().filter_map(first_problem).collect()
    }
}

/// `files` are all that differ, and `asked` those that the question is about.
pub(super) fn find<'a>(
    before: &Analysis<'a>,
    after: &Analysis<'a>,
    asked: &[FilePair],
    files: &[FilePair],
) -> Checks {
    let edits = Edits::new(before.view, after.view, files);
    let mut checker = Checker { before, after, edits, future: FxHashMap::default() };
    let members::Found { members, mut leaders, mut checks } = members::find(&checker, asked);
    checker.future = members.iter().flat_map(members::Member::future).collect();
    let end = |it: Symbol| Site { file: it.file, offset: contract::header(after.view, it).end };
    checker.edits.signature_ends =
        members.iter().filter(|it| it.has_changed()).map(|it| end(it.new)).collect();
    let mentions = checker.check_uses(&members, &leaders, &mut checks);
    members.iter().for_each(|it| checker.check_body(it, &mut checks));
    let requirements = checker.requirements(asked);
    let [mut earlier, mut present] = [before, after].map(|it| Finder::new(it, usages::Options::default()));
    for requirement in &requirements {
        if !after.view.is_late(|| format!("what must implement {}", after.view.name(requirement.new))) {
            checker.check_requirement(requirement, &mut earlier, &mut present, &mut checks);
        }
    }
    let gained = BTreeSet::from_iter(requirements.into_iter().flat_map(|it| it.gained));
    let has_leader = |it: Symbol| {
        leaders.contains(&it) || after.resolver.owner(it).is_some_and(|it| leaders.contains(&it))
    };
    // One that concerns no place is an addition like any other.
    let concerning =
        gained.iter().filter(|&&it| !has_leader(it) && checks.iter().any(|check| check.of == it));
    let concerning = Vec::from_iter(concerning.copied());
    leaders.extend(&concerning);
    checks.extend(checker.check_syntax(asked, &leaders));

    let mut worst: BTreeMap<Site, Check> = BTreeMap::new();
    for check in checks {
        let known = worst.entry(check.site).or_insert(check);
        if check.status > known.status {
            *known = check;
        }
    }
    let (done, mut open): (Vec<Check>, Vec<Check>) =
        worst.into_values().partition(|it| it.status == Status::Done);
    open.sort_by_key(|it| (std::cmp::Reverse(it.status), it.reason, it.site));
    // The values of a type can go anywhere, so what was found of them is not all.
    let covered = members
        .iter()
        .filter(|it| !checker.is_function_type(it.new) && !checker.has_other_bases(it))
        .flat_map(|it| [it.new, after.canonical(it.new)])
        .chain(concerning)
        .collect();
    Checks { leaders, covered, open, done, mentions }
}
