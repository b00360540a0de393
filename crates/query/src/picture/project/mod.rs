//! The services, folders, files or symbols of one level, with weighted arrows for what uses what.

mod choice;
mod words;

use crowfly_analysis::links;
use crowfly_analysis::structure::{self, Arrow, Level, Neighbour, Part, Sample, Scope};
use crowfly_resolve::{FileId, Project};

use self::choice::Drawn;
use self::words::{amount, scope_path};
use super::canvas::Canvas;
use super::code::{Code, trail};
use super::way::{Means, Way};
use super::{Action, Address, Edge, Key, Node, Panel, Picture, Row, Scene, Section, search};
use crate::inquiry::Inquiry;
use crate::page::counted;

pub(super) fn picture(inquiry: &Inquiry<'_>, address: &Address, path: &str) -> Picture {
    let Some(scope) = scope(inquiry, path) else {
        let mut picture = search::results(inquiry, address, path);
        picture.summary =
            vec![format!("No indexed file or folder is called {path}. It may have been moved or removed.")];
        return picture;
    };
    let level = structure::level(&inquiry.analysis, scope);
    let mut trail = trail(inquiry, &scope_path(inquiry, scope));
    let title = trail.pop().map(|it| it.text).unwrap_or_default();
    let nodes = words::nodes(inquiry, scope, &level.parts);
    let report = Report { inquiry, address, scope, level: &level, nodes };
    let mut canvas =
        Canvas::new(inquiry, address, if title == "*" { "Its own files".to_owned() } else { title });
    report.draw(&mut canvas);
    let picture = &mut canvas.picture;
    picture.trail = trail;
    picture.summary.push(words::summary(scope, &level).to_owned());
    picture.hint = match (level.parts.is_empty(), level.arrows.is_empty()) {
        (true, _) => "",
        (_, true) => "Choose a box to go down.",
        _ => "Choose a box to go down, or an arrow to see its places.",
    };
    if level.left_out > 0 {
        let files = counted(level.left_out, "file");
        picture.caveats.push(format!("Left out: {files} of tests, examples, migrations or vendored code. Search for their folder to see them."));
    }
    if let Some(Sample { read, total }) = level.sample {
        picture.caveats.push(format!("Uses were counted in {read} of {total} files, so light arrows may be missing. A smaller folder is counted whole."));
    }
    canvas.finish(|canvas| report.overview(&canvas.picture.title))
}

/// None if the tree has nothing there.
fn scope<'a>(inquiry: &Inquiry<'a>, path: &str) -> Option<Scope<'a>> {
    let snapshot = inquiry.view.snapshot;
    if let Some(file) = snapshot.file(path) {
        return Some(Scope::File(file));
    }
    let folder = match path.trim_end_matches('*').trim_end_matches('/') {
        "" => "",
        name => snapshot.files().find_map(|it| {
            snapshot.path(it).get(..=name.len()).filter(|it| it.strip_prefix(name) == Some("/"))
        })?,
    };
    Some(if path.ends_with('*') { Scope::Loose(folder) } else { Scope::Folder(folder) })
}

struct Report<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    address: &'i Address,
    scope: Scope<'a>,
    level: &'i Level<'a>,
    /// One for each part, drawn or not.
    nodes: Vec<Node>,
}

impl Report<'_, '_> {
    fn draw(&self, canvas: &mut Canvas<'_, '_>) {
        let Level { parts, arrows, .. } = self.level;
        let selected = arrows.iter().position(|it| canvas.is_selected(self.key(it)));
        let drawn = Drawn::of(self.level, self.address.limit(choice::LIMITS), selected);
        let positions = Vec::from_iter(
            (0..parts.len()).map(|it| drawn.parts.contains(&it).then(|| canvas.add(self.nodes[it].clone()))),
        );
        for &position in &drawn.arrows {
            let arrow = &arrows[position];
            let (Some(from), Some(to)) = (positions[arrow.from], positions[arrow.to]) else { continue };
            canvas.push(Edge {
                from,
                to,
                label: self.label(arrow),
                description: format!(
                    "{}: {}{}",
                    self.title(arrow),
                    amount(arrow),
                    if arrow.cycle.is_empty() { "" } else { ", closes a cycle" }
                ),
                weight: arrow.weight.total(),
                is_possible: arrow.weight.proven == 0,
                is_link: arrow.medium.is_some(),
                is_alarming: !arrow.cycle.is_empty(),
                is_backward: arrow.is_backward,
                is_tether: false,
                action: Some(Action::Select(Some(self.key(arrow)))),
                is_selected: selected == Some(position),
            });
        }
        let folded = Vec::from_iter((0..parts.len()).filter(|&it| positions[it].is_none()));
        if !folded.is_empty() {
            canvas.add_fold(
                Key::of("parts"),
                words::noun(folded.iter().map(|&it| &parts[it])),
                &folded,
                |&it| self.part_row(it),
            );
        }
        if arrows.len() > drawn.arrows.len() {
            let (hidden, all) = (arrows.len() - drawn.arrows.len(), counted(arrows.len(), "arrow"));
            canvas.picture.caveats.push(format!("Not drawn: {hidden} of {all}. The panel lists them."));
        }
        if let Some(position) = selected {
            canvas.picture.panel = Some(self.arrow_panel(&arrows[position]));
        }
    }

    fn key(&self, arrow: &Arrow) -> Key {
        Key::of((self.nodes[arrow.from].key, self.nodes[arrow.to].key, arrow.medium))
    }

    fn title(&self, arrow: &Arrow) -> String {
        format!("{} → {}", self.nodes[arrow.from].title, self.nodes[arrow.to].title)
    }

    /// Its weight, or the route or topic of its only message.
    fn label(&self, arrow: &Arrow) -> String {
        let (analysis, total) = (&self.inquiry.analysis, arrow.weight.total());
        let Some(medium) = arrow.medium else {
            let is_one_call = total == 1 && matches!(self.scope, Scope::File(_));
            return if is_one_call { String::new() } else { total.to_string() };
        };
        let only =
            (total == 1).then(|| structure::behind(analysis, self.level, arrow, 1).pop()?.link).flatten();
        only.map_or_else(
            || format!("{total} {}", medium.label()),
            |it| links::message(analysis, it).to_string(),
        )
    }

    fn cycle(&self, arrow: &Arrow) -> String {
        let way = [arrow.from].into_iter().chain(arrow.cycle.iter().copied());
        Vec::from_iter(way.map(|it| self.nodes[it].title.as_str())).join(" → ")
    }

    fn part_row(&self, position: usize) -> Row {
        let Node { title, detail, action, .. } = self.nodes[position].clone();
        Row { text: title, tag: detail, action, ..Row::default() }
    }

    fn arrow_row(&self, arrow: &Arrow) -> Row {
        Row {
            text: self.title(arrow),
            action: Some(Action::Select(Some(self.key(arrow)))),
            tag: amount(arrow),
            ..Row::default()
        }
    }

    fn arrow_panel(&self, arrow: &Arrow) -> Panel {
        let inquiry = self.inquiry;
        let mut panel = Panel::new("arrow", self.title(arrow));
        if !arrow.cycle.is_empty() {
            panel.remarks.push(format!("It is the lightest arrow of the cycle {}.", self.cycle(arrow)));
        }
        let places = structure::behind(&inquiry.analysis, self.level, arrow, self.address.rows());
        let section = Section::of(self.address, "Places", places, |it| {
            let way = Way::new(it.site, it.is_proven, it.link.map_or(Means::Other(""), Means::Link));
            let row = way.row(inquiry);
            Row {
                tag: if way.is_link() {
                    row.tag.clone()
                } else {
                    format!("uses {}", inquiry.name(it.target))
                },
                ..row
            }
        });
        panel.sections.extend(section.map(|it| Section { total: arrow.weight.total(), ..it }));
        panel
    }

    fn overview(&self, title: &str) -> Panel {
        let (inquiry, address, level) = (self.inquiry, self.address, self.level);
        let mut panel = match self.scope {
            Scope::File(file) => {
                Panel { place: Some(Code::File(file).place(inquiry)), ..Panel::new("file", title) }
            }
            Scope::Folder("") => Panel::new("project", title),
            Scope::Folder(_) | Scope::Loose(_) => Panel::new("folder", title),
        };
        if let Scope::File(file) = self.scope {
            panel.sections.extend(self.outline(file));
        } else {
            let files = level.parts.iter().flat_map(Part::files).count();
            panel.remarks.push(format!(
                "{} in {}.",
                counted(files, "source file"),
                counted(level.parts.len(), "part")
            ));
        }
        let closing = level.arrows.iter().filter(|it| !it.cycle.is_empty());
        let neighbour = |it: &Neighbour<'_>| Row {
            text: it.path.to_owned(),
            action: Some(Action::Go(Scene::project(it.path))),
            tag: counted(it.weight.total(), "place"),
            is_possible: it.weight.proven == 0,
            ..Row::default()
        };
        let sections = [
            Section::of(address, "Cycles, by their lightest arrow", closing, |it| Row {
                source: self.cycle(it),
                ..self.arrow_row(it)
            }),
            Section::of(address, "Arrows", &level.arrows, |it| self.arrow_row(it)),
            Section::of(address, "Uses outside", &level.used, neighbour),
            Section::of(address, "Used from outside", level.users.iter().flatten(), neighbour),
        ];
        panel.sections.extend(sections.into_iter().flatten());
        if level.users.is_none() && self.scope != Scope::Folder("") {
            panel.remarks.push(
                "With this many files, what uses it from outside is shown only for a symbol.".to_owned(),
            );
        }
        panel
    }

    fn outline(&self, file: FileId) -> Option<Section> {
        let symbols = self.inquiry.view.symbols_in(file);
        Section::of(self.address, "Symbols", symbols, |it| Row {
            place: None,
            ..Code::Symbol(it).row(self.inquiry)
        })
    }
}
