//! What the diff touches, what it leaves dangling, and the tests that reach it.

mod diff;
mod entries;

use crowfly_analysis::impact::{Distance, Impact, Node as Origin, TestFile};
use crowfly_analysis::recall;

use self::entries::{Harm, Touched, User};
use super::canvas::Canvas;
use super::code::{Code, last_names};
use super::{Action, Address, Edge, Key, Look, Node, Panel, Picture, Row, Section, panel};
use crate::Error;
use crate::impact::{self, Report};
use crate::inquiry::Inquiry;
use crate::page::{Page, counted};

/// With the pinned boxes and the folds, these fill a picture.
const MOST_TOUCHED: [usize; 3] = [10, 8, 6];
const MOST_USERS: [usize; 3] = [9, 7, 5];
const MOST_TESTS: [usize; 3] = [5, 4, 3];

pub(super) fn picture(inquiry: &Inquiry<'_>, address: &Address, base: &str) -> Result<Picture, Error> {
    with_report(inquiry, base, |report| {
        let (touched, users) = entries::of(report);
        let mut drawing = Drawing {
            report,
            address,
            touched: &touched,
            users: &users,
            canvas: Canvas::new(report.after, address, "The change"),
        };
        drawing.canvas.picture.runs_across = true;
        drawing.canvas.picture.summary = summary(report, &users);
        drawing.canvas.picture.caveats = caveats(report);
        if report.impact.file_count == 0 {
            return drawing.canvas.picture;
        }
        let fold = drawing.add_touched();
        drawing.add_users();
        drawing.add_tests(fold);
        let overview = drawing.overview();
        drawing.describe_selection();
        drawing.canvas.finish(|_| overview)
    })
}

/// An empty base is `HEAD`.
pub(super) fn with_report<T>(
    inquiry: &Inquiry<'_>,
    base: &str,
    work: impl FnOnce(&Report<'_, '_>) -> T,
) -> Result<T, Error> {
    let find = |before: &Inquiry<'_>, after: &Inquiry<'_>, changed: &[String]| {
        Impact::clone(&recall::impact(before.view.snapshot, after.view, changed))
    };
    impact::with_report(inquiry, (!base.is_empty()).then_some(base), find, work)
}

struct Drawing<'r, 'i, 'a> {
    report: &'r Report<'i, 'a>,
    address: &'r Address,
    touched: &'r [Touched<'i, 'a>],
    users: &'r [User],
    canvas: Canvas<'i, 'a>,
}

impl Drawing<'_, '_, '_> {
    /// Gives the position of their fold, if there is one.
    fn add_touched(&mut self) -> Option<usize> {
        let mut folded = Vec::new();
        for (rank, it) in self.touched.iter().enumerate() {
            if rank < self.address.limit(MOST_TOUCHED) || self.address.pinned.contains(&it.key) {
                let node = it.node(self.report);
                if it.is_gone() {
                    self.canvas.add(node)
                } else {
                    self.canvas.add_as(it.code, node)
                };
            } else {
                folded.push(it);
            }
        }
        (!folded.is_empty())
            .then(|| self.canvas.add_fold(Key::of("changes"), "change", &folded, |it| it.row()))
    }

    fn add_users(&mut self) {
        let (after, mut room, mut folded) = (self.report.after, self.address.limit(MOST_USERS), Vec::new());
        for user in self.users {
            // A test that is not broken is there as its file.
            if user.harm == Harm::None && after.view.is_test_file(user.code.file()) {
                continue;
            }
            let Some(to) = self.canvas.position(self.touched[user.of].key) else {
                folded.push(user);
                continue;
            };
            let key = user.code.key(after);
            if self.canvas.position(key).is_none() && !self.address.pinned.contains(&key) {
                if room == 0 || user.way.estimate.is_unlikely() {
                    folded.push(user);
                    continue;
                }
                room -= 1;
            }
            let mut node = user.code.node(after);
            if user.harm != Harm::None {
                (node.look, node.badge) = (Look::Broken, Some(user.harm.label().to_owned()));
            }
            let from = self.canvas.add_as(user.code, node);
            if from != to {
                self.canvas.join(from, to, user.way).is_alarming |= user.harm != Harm::None;
            }
        }
        if folded.is_empty() {
            return;
        }
        let drawn = Vec::from_iter(self.touched.iter().map(|it| self.canvas.position(it.key)));
        let (report, touched) = (self.report, self.touched);
        let fold = self.canvas.add_fold(Key::of("users"), "use", &folded, |it| {
            let (row, pin) = (it.row(report, touched), drawn[it.of].map(|_| Action::Pin(it.code.key(after))));
            Row { action: pin.or(row.action.clone()), ..row }
        });
        let harmed = folded.iter().filter(|it| it.harm != Harm::None).count();
        self.canvas.picture.nodes[fold].badge = (harmed > 0).then(|| format!("{harmed} at risk"));
        if let Some(to) = drawn[folded[0].of].filter(|_| folded.iter().all(|it| it.of == folded[0].of)) {
            self.canvas.tether(fold, to);
        }
    }

    /// A test whose origin is not drawn points at `fold`.
    fn add_tests(&mut self, fold: Option<usize>) {
        let (after, mut folded) = (self.report.after, Vec::new());
        for (rank, test) in self.report.impact.tests.items.iter().enumerate() {
            let code = Code::File(test.file);
            if rank >= self.address.limit(MOST_TESTS) && !self.address.pinned.contains(&code.key(after)) {
                folded.push(test);
                continue;
            }
            let mut node = code.node(after);
            if !test.tests.is_empty() {
                let (tests, folder) = (counted(test.tests.len(), "test"), last_names(&node.detail, 1));
                node.detail = if folder.is_empty() { tests } else { format!("{tests} in {folder}") };
            }
            let is_changed = test.distance.steps == 0;
            let badge = is_changed.then(|| distance(test.distance));
            let from = self.canvas.add_as(code, Node { look: Look::Test, badge, ..node });
            if is_changed {
                continue;
            }
            let Some(to) = self.origin(test, from).or(fold) else { continue };
            let label = distance(test.distance);
            let description =
                format!("{} reaches {}: {label}", code.name(after), self.canvas.picture.nodes[to].title);
            self.canvas.push(Edge {
                from,
                to,
                label,
                description,
                weight: 1,
                is_possible: test.distance.is_possible,
                ..Edge::default()
            });
        }
        if !folded.is_empty() {
            let row = |it: &&TestFile| Row {
                action: Some(Action::Pin(Code::File(it.file).key(after))),
                ..test_row(after, it)
            };
            self.canvas.add_fold(Key::of("tests"), "test file", &folded, row);
        }
    }

    /// The box of the code that a test reaches, or of the type that changed as a whole with it. For broken code
    /// without a box it is that of the change.
    fn origin(&self, test: &TestFile, own: usize) -> Option<usize> {
        let after = self.report.after;
        let codes = match test.origin {
            Origin::File(file) => vec![Code::File(file)],
            Origin::Symbol(symbol) => {
                let owners =
                    std::iter::successors(Some(symbol), |&it| after.analysis.resolver.owner(it)).take(8);
                owners.flat_map(|it| [it, after.analysis.canonical(it)]).map(Code::Symbol).collect()
            }
        };
        let causes = self.users.iter().filter(|it| it.harm != Harm::None && codes.contains(&it.code));
        let mut keys = codes.iter().map(|it| it.key(after)).chain(causes.map(|it| self.touched[it.of].key));
        keys.find_map(|it| self.canvas.position(it).filter(|&it| it != own))
    }

    fn user_sections<'u>(&self, users: impl Iterator<Item = &'u User> + Clone) -> Vec<Section> {
        let section = |harm: Harm| {
            Section::of(self.address, harm.heading(), users.clone().filter(|it| it.harm == harm), |it| {
                it.row(self.report, self.touched)
            })
        };
        Harm::ALL.into_iter().filter_map(section).collect()
    }

    fn overview(&self) -> Panel {
        let (after, address, impact) = (self.report.after, self.address, &self.report.impact);
        let mut panel = Panel::new("change", format!("Against {}", self.report.base));
        panel.sections = self.user_sections(self.users.iter().filter(|it| it.harm != Harm::None));
        let path = |path: &String| Row { text: path.clone(), ..Row::default() };
        let sections = [
            Section::of(address, "Changed", self.touched, Touched::row),
            Section::of(address, "Tests that reach it, nearest first", &impact.tests.items, |it| {
                test_row(after, it)
            }),
            Section::of(address, "Changed, but not source", &impact.other_paths, path),
        ];
        panel.sections.extend(sections.into_iter().flatten());
        panel.sections.extend(self.user_sections(self.users.iter().filter(|it| it.harm == Harm::None)));
        panel
    }

    /// Writes the panel of a selected change, test file or user.
    fn describe_selection(&mut self) {
        let (after, address) = (self.report.after, self.address);
        let code = self.canvas.selected_code();
        let own = self.users.iter().filter(|it| Some(it.code) == code && it.harm != Harm::None);
        let panel = if let Some(position) = self.touched.iter().position(|it| self.canvas.is_selected(it.key))
        {
            let mut panel = self.touched[position].panel(self.report, address);
            panel
                .sections
                .extend(self.user_sections(own.chain(self.users.iter().filter(|it| it.of == position))));
            panel
        } else if let Some(code) = code {
            let mut panel = panel::of(&self.canvas, code);
            let tests = self
                .report
                .impact
                .tests
                .items
                .iter()
                .filter(|it| Code::File(it.file) == code)
                .flat_map(|it| &it.tests);
            let tests = Section::of(address, "Tests that reach the change", tests, |it| Row {
                tag: distance(it.distance),
                is_possible: it.distance.is_possible,
                ..Code::Symbol(it.symbol).row(after)
            });
            panel.sections.splice(0..0, self.user_sections(own).into_iter().chain(tests));
            panel
        } else {
            return;
        };
        self.canvas.picture.panel = Some(panel);
    }
}

fn distance(it: Distance) -> String {
    if it.steps == 0 { "changed".to_owned() } else { counted(it.steps as usize, "step") }
}

fn test_row(after: &Inquiry<'_>, test: &TestFile) -> Row {
    Row {
        tag: distance(test.distance),
        is_possible: test.distance.is_possible,
        ..Code::File(test.file).row(after)
    }
}

fn summary(report: &Report<'_, '_>, users: &[User]) -> Vec<String> {
    let (impact, base) = (&report.impact, &report.base);
    if impact.file_count == 0 {
        let subject = if report.uncompared.is_empty() { "Nothing" } else { "No indexed file" };
        return vec![format!(
            "{subject} differs from {base}. For committed work give a base, such as HEAD~1 or main."
        )];
    }
    let (symbols, files) = (counted(impact.changes.len(), "symbol"), counted(impact.file_count, "file"));
    let count = |harm: Harm| users.iter().filter(|it| it.harm == harm).count();
    let harms = Harm::ALL.into_iter().filter(|&it| it != Harm::None && count(it) > 0);
    let harms = Vec::from_iter(harms.map(|it| format!("{} {}", counted(count(it), "place"), it.label())));
    let verdict = match report.is_dangling_complete() {
        _ if !harms.is_empty() => harms.join(", ") + ".",
        true => "No use is left dangling.".to_owned(),
        false => "No dangling use was found, but not everything could be checked.".to_owned(),
    };
    let possible = impact.tests.items.iter().filter(|it| it.distance.is_possible).count();
    let tests = match (impact.tests.items.len() - possible, possible) {
        (0, 0) => "No test is known to reach it.".to_owned(),
        (0, possible) => format!("It may be reached from {}.", counted(possible, "test file")),
        (proven, 0) => format!("It is reached from {}.", counted(proven, "test file")),
        (proven, possible) => {
            format!("It is reached from {}, and may be from {possible} more.", counted(proven, "test file"))
        }
    };
    let reading = if impact.tests.items.is_empty() {
        ""
    } else {
        " A test points only at the nearest code that it reaches."
    };
    vec![format!("{symbols} changed in {files}, against {base}. {verdict} {tests}{reading}")]
}

fn caveats(report: &Report<'_, '_>) -> Vec<String> {
    let (impact, mut page) = (&report.impact, Page::default());
    impact::put_uncompared(&report.uncompared, &mut page);
    impact::put_unfollowed(report.after, &impact.unfollowed, &mut page);
    let mut all = Vec::from_iter(page.text().lines().map(str::to_owned));
    if impact.tests.is_truncated {
        all.push(
            "More tests may reach it: the search stopped early. `crowfly impact --tests` lists all."
                .to_owned(),
        );
    }
    if !impact.unsearched.is_empty() {
        all.push("The uses of the changed bodies with the commonest names were not searched. `crowfly impact --all` lists them.".to_owned());
    }
    all
}
