//! An impact as two lists: what was touched, and what uses that.

use crowfly_analysis::Site;
use crowfly_analysis::impact::{Change, ChangeKind, DanglingKind, Lost, Reason, Status};
use crowfly_facts::Role;
use crowfly_resolve::{Project, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::diff;
use crate::impact::{self, Report};
use crate::inquiry::Inquiry;
use crate::picture::code::{Code, located, locator};
use crate::picture::way::{Means, Way};
use crate::picture::{Action, Address, Key, Look, Node, Panel, Row, panel};

/// A symbol or file that the diff has changed, or that must follow one.
pub(super) struct Touched<'i, 'a> {
    /// The present tree, unless it is gone from that.
    tree: &'i Inquiry<'a>,
    pub(super) code: Code,
    pub(super) key: Key,
    /// None if it has not changed itself, or only with its owner.
    kind: Option<ChangeKind>,
    /// In the earlier tree.
    old: Option<Code>,
}

/// One place that uses what was touched.
pub(super) struct User {
    pub(super) code: Code,
    pub(super) way: Way,
    /// The position of what it uses.
    pub(super) of: usize,
    pub(super) harm: Harm,
    /// What is wrong with it, if more can be said.
    pub(super) reason: String,
}

/// What the change does to a place, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Harm {
    Dangling,
    ToEdit,
    MayDangle,
    ToLookAt,
    None,
}

impl User {
    pub(super) fn row(&self, report: &Report<'_, '_>, touched: &[Touched<'_, '_>]) -> Row {
        let (row, of) = (self.way.row(report.after), &touched[self.of]);
        // What dangles still has the name that is gone.
        let old = of.old.filter(|_| matches!(self.harm, Harm::Dangling | Harm::MayDangle));
        let name = old.map_or_else(|| of.name(), |it| it.name(report.before));
        let tag = if self.reason.is_empty() {
            format!("{} of {name}", row.tag)
        } else {
            format!("{name}: {}", self.reason)
        };
        Row { tag, ..row }
    }
}

impl Harm {
    pub(super) const ALL: [Self; 5] =
        [Self::Dangling, Self::ToEdit, Self::MayDangle, Self::ToLookAt, Self::None];

    pub(super) fn label(self) -> &'static str {
        self.words().0
    }

    pub(super) fn heading(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Dangling => ("dangling", "Dangling"),
            Self::ToEdit => ("to edit", "To edit"),
            Self::MayDangle => ("possibly dangling", "Possibly dangling"),
            Self::ToLookAt => ("to look at", "To look at"),
            Self::None => ("", "Uses of what changed"),
        }
    }
}

/// Both lists, the worst first.
pub(super) fn of<'i, 'a>(report: &Report<'i, 'a>) -> (Vec<Touched<'i, 'a>>, Vec<User>) {
    let (after, impact) = (report.after, &report.impact);
    let mut lists = Lists { report, touched: Vec::new(), users: Vec::new() };
    lists.touched.extend(impact.changes.iter().filter_map(|it| Touched::of(report, it)));
    for &file in impact.top_levels.iter().chain(&impact.mappers) {
        let old = report.before.view.snapshot.file(after.view.path(file)).map(Code::File);
        let kind = if old.is_some() { ChangeKind::Body } else { ChangeKind::Added };
        lists.touched.push(Touched::new(after, Code::File(file), Some(kind), old));
    }
    for it in impact.dangling.iter().chain(&impact.undecided) {
        let (harm, reason) = match it.kind {
            DanglingKind::Exact => (Harm::Dangling, ""),
            DanglingKind::Override => (Harm::Dangling, "overrides nothing now"),
            DanglingKind::Possible => (Harm::MayDangle, ""),
            DanglingKind::Mention => (Harm::MayDangle, "spells its name"),
        };
        let (of, means) = (lists.lost(it.lost), it.role.map_or(Means::Use(Role::Call), Means::Use));
        lists.add(Way::new(it.site, harm == Harm::Dangling, means), of, harm, reason.to_owned());
    }
    for check in &impact.checks.open {
        let harm = if check.status == Status::ToEdit { Harm::ToEdit } else { Harm::ToLookAt };
        let is_proven = check.reason != Reason::Unproven;
        let means = if check.is_declaration() { Means::Other("must match") } else { Means::Use(Role::Call) };
        let of = lists.present(check.of);
        lists.add(Way::new(check.site, is_proven, means), of, harm, impact::reason(report, check));
    }
    let harmed: FxHashSet<Site> = lists.users.iter().map(|it| it.way.site).collect();
    for it in impact.affected.iter().filter(|it| !harmed.contains(&it.usage.site)) {
        let (of, verdict) = (lists.present(it.of), it.usage.verdict);
        let way =
            Way { estimate: it.usage.estimate, ..Way::of(it.usage.site, it.usage.role, verdict, it.link) };
        lists.add(way, of, Harm::None, String::new());
    }
    lists.sorted()
}

struct Lists<'r, 'i, 'a> {
    report: &'r Report<'i, 'a>,
    touched: Vec<Touched<'i, 'a>>,
    users: Vec<User>,
}

impl<'i, 'a> Lists<'_, 'i, 'a> {
    fn add(&mut self, way: Way, of: usize, harm: Harm, reason: String) {
        self.users.push(User { code: Code::around(self.report.after, way.site), way, of, harm, reason });
    }

    /// The position of a symbol of the present tree. The member of a type that changed whole is added.
    fn present(&mut self, symbol: Symbol) -> usize {
        let (after, code) = (self.report.after, Code::Symbol(symbol));
        self.position(|it| !it.is_gone() && it.code == code, || Touched::new(after, code, None, None))
    }

    /// The same for what some code has lost. It may still be there, if that code has lost only its import.
    fn lost(&mut self, lost: Lost) -> usize {
        let Report { before, after, .. } = *self.report;
        let old = match lost {
            Lost::Symbol(symbol) => Code::Symbol(symbol),
            Lost::File(file) => Code::File(file),
        };
        let kept = || match old {
            Code::Symbol(symbol) => located(after, &locator(before, symbol)).map(Code::Symbol),
            Code::File(file) => after.view.snapshot.file(before.view.path(file)).map(Code::File),
        };
        let make = || match kept() {
            Some(code) => Touched::new(after, code, None, Some(old)),
            None => Touched::new(before, old, Some(ChangeKind::Removed), Some(old)),
        };
        self.position(|it| it.old == Some(old), make)
    }

    fn position(
        &mut self,
        is_it: impl Fn(&Touched<'_, '_>) -> bool,
        make: impl FnOnce() -> Touched<'i, 'a>,
    ) -> usize {
        self.touched.iter().position(is_it).unwrap_or_else(|| {
            self.touched.push(make());
            self.touched.len() - 1
        })
    }

    fn sorted(self) -> (Vec<Touched<'i, 'a>>, Vec<User>) {
        let mut worst = vec![Harm::None; self.touched.len()];
        self.users.iter().for_each(|it| worst[it.of] = worst[it.of].min(it.harm));
        let mut touched = Vec::from_iter(self.touched.into_iter().enumerate());
        touched.sort_by_key(|(position, it)| (worst[*position], it.tree.view.is_test_file(it.code.file())));
        let mut moved = vec![0; touched.len()];
        touched.iter().enumerate().for_each(|(now, (was, _))| moved[*was] = now);
        // Each change gets a user before any gets a second. An import says less than the use that follows it.
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        let mut ranked = Vec::from_iter(self.users.into_iter().map(|user| {
            let class =
                (user.way.doubt() > 1, user.harm == Harm::None, user.way.means == Means::Use(Role::Import));
            let count = counts.entry((user.of, class)).or_default();
            *count += 1;
            ((class, *count, user.harm), User { of: moved[user.of], ..user })
        }));
        ranked.sort_by_key(|it| it.0);
        (touched.into_iter().map(|it| it.1).collect(), ranked.into_iter().map(|it| it.1).collect())
    }
}

impl<'i, 'a> Touched<'i, 'a> {
    fn new(tree: &'i Inquiry<'a>, code: Code, kind: Option<ChangeKind>, old: Option<Code>) -> Self {
        let key = if kind == Some(ChangeKind::Removed) {
            Key::of((code.key(tree), "gone"))
        } else {
            code.key(tree)
        };
        Self { tree, code, key, kind, old }
    }

    fn of(report: &Report<'i, 'a>, change: &Change) -> Option<Self> {
        let (tree, symbol) = report.latest(change)?;
        Some(Self::new(tree, Code::Symbol(symbol), Some(change.kind), change.old.map(Code::Symbol)))
    }

    pub(super) fn is_gone(&self) -> bool {
        self.kind == Some(ChangeKind::Removed)
    }

    pub(super) fn name(&self) -> String {
        self.code.name(self.tree)
    }

    fn label(&self) -> &'static str {
        match (self.kind, self.code) {
            (Some(ChangeKind::Body), Code::File(_)) => "edited",
            (Some(kind), _) => impact::label(kind),
            (None, _) => "affected",
        }
    }

    pub(super) fn node(&self, report: &Report<'_, '_>) -> Node {
        let mut node = self.code.node(self.tree);
        if let (Some(ChangeKind::Renamed), Some(old)) = (self.kind, self.old) {
            node.detail = format!("was {}", old.node(report.before).title);
        }
        let look = match self.kind {
            Some(ChangeKind::Removed) => Look::Removed,
            Some(ChangeKind::Added) => Look::Added,
            Some(_) => Look::Changed,
            None => node.look,
        };
        let (badge, action) = (Some(self.label().to_owned()), Some(Action::Select(Some(self.key))));
        Node { key: self.key, look, badge, action, ..node }
    }

    pub(super) fn row(&self) -> Row {
        let row = self.code.row(self.tree);
        let place = row.place.clone().filter(|_| !self.is_gone());
        Row { action: Some(Action::Pin(self.key)), tag: self.label().to_owned(), place, ..row }
    }

    /// With its diff in place of its source.
    pub(super) fn panel(&self, report: &Report<'_, '_>, address: &Address) -> Panel {
        let mut panel = match self.is_gone() {
            true => Panel::new(self.code.kind(self.tree), self.name()),
            false => panel::head(self.tree, address, self.code),
        };
        if let Some(old) = self.old.filter(|_| self.kind.is_some_and(|it| it <= ChangeKind::Moved)) {
            let (name, place) = (old.name(report.before), old.place(report.before));
            panel.remarks.push(format!("It was {name} at {}:{}.", place.path, place.line));
        }
        let new = (!self.is_gone()).then_some((report.after.view, self.code));
        let old = self.old.map(|it| (report.before.view, it)).or(new.filter(|_| self.kind.is_none()));
        panel.excerpts.push(diff::excerpt(address, old, new));
        panel
    }
}
