//! The candidates that suit the way a receiver is used, where nothing is known of its values.
//!
//! The **rivals** of a name are the members that have it. Each test keeps those that do best: they take the
//! arguments, their classes have the other members that are used on the receiver, and the receiver is named
//! like them. A choice is made only if one hierarchy is left.

use std::rc::Rc;

use crowfly_facts::{Expr, ExprId, Flags, KeyKind, Kind, Span};
use crowfly_text::parts_of;

use super::{Pass, Reason};
use crate::calls::{Argument, Slot};
use crate::references::candidates::Reach;
use crate::types::{Signature, Site};
use crate::{FileId, Symbol};

/// A name that more files define says too little to be worth comparing its members.
const MAX_DEFINING_FILES: usize = 400;
const MAX_USED_MEMBERS: usize = 12;

/// A member of the workspace that a name after a dot may mean.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub(super) member: Symbol,
    pub(super) class: Symbol,
    /// The furthest class that has the member, which stands for the hierarchy.
    pub(super) root: Symbol,
}

/// All that a shortlist depends on. Many references of a file ask the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question<'p> {
    file: FileId,
    name: &'p str,
    receiver: &'p str,
    others: Vec<&'p str>,
    is_called: bool,
    /// The keyword of each argument, if it has one. None if there is no call, or a spread.
    keywords: Option<Vec<Option<&'p str>>>,
}

#[derive(Default)]
pub(super) struct Shortlist {
    /// The one hierarchy that is left, if any.
    pub(super) chosen: Vec<Rival>,
    /// The test that chose it.
    pub(super) reason: Option<Reason>,
    /// Nothing but a common word speaks for it, which a library's object may have as well.
    pub(super) is_weak: bool,
    /// The classes that clearly lack members which `best` has.
    pub(super) unfit: Vec<Symbol>,
    pub(super) best: Option<Symbol>,
}

/// The root of the rivals' hierarchy, if they have only one.
fn sole_root(rivals: &[Rival]) -> Option<Symbol> {
    let root = rivals.first()?.root;
    rivals.iter().all(|it| it.root == root).then_some(root)
}

impl<'p> Pass<'_, 'p> {
    /// The shortlist for the member expression at a site, which `call` may call.
    pub(super) fn shortlist(&self, site: Site, call: Option<Site>) -> Rc<Shortlist> {
        let facts = self.facts(site.file);
        let Expr::Member { base, name, .. } = facts[site.id] else { return Rc::default() };
        let (name, usage) = (&facts[name], self.usage(site.with(base)));
        let arguments = call.map(|it| self.some_arguments(it, |_| false));
        let keyword = |it: &Argument<'p>| match it.slot {
            Slot::Position(_) | Slot::Last => Some(None),
            Slot::Name(keyword) => Some(Some(keyword)),
            Slot::Anywhere => None,
        };
        let question = Question {
            file: site.file,
            name,
            receiver: facts.last_name(base).map_or("", |it| &facts[it]),
            others: usage.iter().copied().filter(|&it| it != name).take(MAX_USED_MEMBERS).collect(),
            is_called: call.is_some(),
            keywords: arguments.as_ref().and_then(|it| it.iter().map(keyword).collect()),
        };
        let narrow = || Rc::new(self.narrow(&question, arguments.as_deref()));
        self.memoise(&self.memos.shortlists, question.clone(), Rc::default, narrow)
    }

    fn narrow(&self, question: &Question<'p>, arguments: Option<&[Argument<'p>]>) -> Shortlist {
        let Question { file, name, receiver, ref others, .. } = *question;
        let mut left = self.rivals(name).to_vec();
        // A test's class is a rival only where it is named.
        left.retain(|it| {
            it.member.file == file
                || !self.is_aside(it.member.file)
                || !self.name(it.class).is_empty()
                    && self.facts(file).find_name(self.name(it.class)).is_some()
        });
        let mut reason = sole_root(&left).map(|_| Reason::OnlyName);
        left.retain(|it| arguments.is_none_or(|arguments| self.takes(it.member, arguments)));
        reason = sole_root(&left).and(reason.or(Some(Reason::Arguments)));

        let misses = Vec::from_iter(left.iter().map(|it| self.misses(it, others)));
        let least = misses.iter().copied().min().unwrap_or(0);
        let with_misses = || left.iter().copied().zip(misses.iter().copied());
        let margin = usize::from(least > 0);
        let fitting = Vec::from_iter(with_misses().filter(|&(_, it)| it == least).map(|(it, _)| it));
        // Code that serves a whole hierarchy uses what only some of it has.
        let is_unfit = |(rival, misses): &(Rival, usize)| {
            *misses > least + margin && fitting.iter().all(|it| it.root != rival.root)
        };
        let unfit = with_misses().filter(is_unfit).map(|(it, _)| it.class).collect();
        let mut left = fitting;
        let best = left.first().map(|it| it.class);
        let by_members = sole_root(&left).map(|root| Reason::Members(self.if_named(root)));
        let own_members = others.iter().filter(|it| !self.is_library_member(it)).count();
        let is_backed = own_members > least;
        reason = match self.is_library_member(name) {
            true => by_members.filter(|_| is_backed),
            false => reason.or(by_members),
        };

        if reason.is_none() {
            let likeness = Vec::from_iter(left.iter().map(|it| self.likeness(it, receiver)));
            let closest = likeness.iter().copied().max().unwrap_or(Likeness::None);
            left =
                left.into_iter().zip(likeness).filter(|&(_, it)| it == closest).map(|(it, _)| it).collect();
            let is_enough = closest == Likeness::LastWord
                || closest == Likeness::SomeWord && least == 0 && !self.is_library_member(name);
            reason = sole_root(&left).filter(|_| is_enough).map(|_| Reason::Name(left[0].class));
        }
        let is_weak = !is_backed && parts_of(name).nth(1).is_none();
        // Data is often copied to plain objects, which have no class that could be a rival.
        let is_contradicted = is_weak && least > 0 || !question.is_called && least * 4 > others.len();
        reason = reason.filter(|_| !is_contradicted);
        Shortlist { chosen: if reason.is_some() { left } else { Vec::new() }, reason, is_weak, unfit, best }
    }

    /// The rival that a symbol is, whichever of its places is given.
    pub(super) fn rival(&self, name: &'p str, member: Symbol) -> Option<Rival> {
        let (rivals, class) = (self.rivals(name), self.class_of(member)?);
        rivals.iter().copied().find(|it| it.class == class)
    }

    fn rivals(&self, name: &'p str) -> Rc<[Rival]> {
        self.memoise(&self.memos.rivals, (self.dialect.family, name), Rc::default, || {
            if self.project.files_with_key(KeyKind::Defines, name).len() > MAX_DEFINING_FILES {
                return Rc::default();
            }
            let rival = |&member: &Symbol| {
                let is_untyped = (self.language.applies_to)(self.project.path(member.file));
                let class = self
                    .class_of(member)
                    .filter(|&it| is_untyped && self.nearest(it, name) == Some(member))?;
                let mro = self.mro(class);
                let mut ours = mro.ancestors.iter().filter(|it| self.is_ours(it.holder));
                let root = ours
                    .rfind(|it| !self.own_members(it.holder, name, self.semantics().after_dot()).is_empty())?
                    .class;
                Some(Rival { member, class, root })
            };
            let mut all = Vec::from_iter(
                self.candidates(name, self.semantics().after_dot(), Reach::Member).iter().filter_map(rival),
            );
            // An interface that nothing extends describes its rivals, and is none of them.
            let working =
                Vec::from_iter(all.iter().filter(|it| !self.is_placeholder(it.member)).map(|it| it.root));
            all.retain(|it| working.is_empty() || working.contains(&it.root));
            all.into()
        })
    }

    /// Whether it is a method that does nothing.
    fn is_placeholder(&self, member: Symbol) -> bool {
        let definition = self.definition(member);
        let body = Span::new(definition.signature.end.max(definition.offset), definition.span.end);
        definition.kind == Kind::Method
            && definition.value.is_none_or(|it| it == ExprId::UNKNOWN)
            && self.facts(member.file).references_in(body).is_empty()
    }

    /// Whether a member may be what a call with these arguments runs. Where a function may ignore arguments, it
    /// may be given those of any member of its hierarchy.
    pub(super) fn takes(&self, member: Symbol, arguments: &[Argument<'p>]) -> bool {
        let relative_declares = || {
            let name = self.name(member);
            let root = self.rival(name, member).map(|it| it.root);
            self.rivals(name).iter().any(|it| Some(it.root) == root && self.declares(it.member, arguments))
        };
        // In Ruby a method and its setter are places of one symbol.
        let other_place_declares = || {
            let is_method = |&it: &Symbol| it != member && self.definition(it).kind == Kind::Method;
            self.semantics().reads_by_calling()
                && self.places(member).into_iter().filter(is_method).any(|it| self.declares(it, arguments))
        };
        self.declares(member, arguments)
            || other_place_declares()
            || self.dialect.surplus_arguments && relative_declares()
    }

    fn declares(&self, member: Symbol, arguments: &[Argument<'p>]) -> bool {
        let definition = self.definition(member);
        // A decorator may give a function any other parameters.
        if definition.kind != Kind::Method
            || self.has_flag(member, Flags::CALLED_IMPLICITLY | Flags::OVERLOAD)
        {
            return true;
        }
        let facts = self.facts(member.file);
        let sees_surplus = || {
            let name = self.language.surplus_arguments.and_then(|it| facts.find_name(it));
            name.is_some_and(|name| facts.references_in(definition.span).iter().any(|it| it.name == name))
        };
        self.takes_count(&Signature::of(member), arguments) || sees_surplus()
    }

    /// The classes whose instances have this very member.
    pub(super) fn holders(&self, rival: &Rival) -> Rc<[Symbol]> {
        self.memoise(&self.memos.holders, rival.member, Rc::default, || {
            let (name, subclasses) = (self.name(rival.member), self.subclasses(rival.class));
            let heirs = subclasses.iter().copied().filter(|&it| self.nearest(it, name) == Some(rival.member));
            [rival.class].into_iter().chain(heirs).collect()
        })
    }

    /// How many of some members the best of its holders lacks.
    fn misses(&self, rival: &Rival, members: &[&'p str]) -> usize {
        let misses =
            |&class: &Symbol| members.iter().filter(|name| self.nearest(class, name).is_none()).count();
        match misses(&rival.class) {
            0 => 0,
            own => self.holders(rival).iter().map(misses).min().unwrap_or(own),
        }
    }

    /// How the last word of a receiver's name occurs in the name of the class or of one of its bases.
    fn likeness(&self, rival: &Rival, receiver: &str) -> Likeness {
        // A capital starts the name of a class or a namespace, not that of an instance.
        let word =
            parts_of(receiver).last().filter(|it| it.len() > 2 && !receiver.starts_with(char::is_uppercase));
        let Some(word) = word else { return Likeness::None };
        let of_class = |class: Symbol| {
            let is_word = |it: &str| it.eq_ignore_ascii_case(word);
            match parts_of(self.name(class)).last() {
                Some(last) if is_word(last) => Likeness::LastWord,
                _ if parts_of(self.name(class)).any(is_word) => Likeness::SomeWord,
                _ => Likeness::None,
            }
        };
        let mro = self.mro(rival.class);
        let classes = mro.ancestors.iter().filter(|it| self.is_ours(it.holder));
        classes.map(|it| of_class(it.class)).max().unwrap_or(Likeness::None)
    }

    fn is_library_member(&self, name: &'p str) -> bool {
        self.memoise(&self.memos.library_members, (self.dialect.family, name), bool::default, || {
            let is_stub =
                |&file: &_| !self.project.source_root(file).is_workspace() && self.is_in_family(file);
            self.language.library_members.split(' ').any(|it| it == name)
                || self.project.files_with_key(KeyKind::Defines, name).iter().any(is_stub)
        })
    }
}

/// `form` is the last word of `BaseForm`, and some word of `FormSet`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    SomeWord,
    LastWord,
}
