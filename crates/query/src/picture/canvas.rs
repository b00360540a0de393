//! A picture of code while it is being drawn: each box once, and one arrow for all the ways between two.

use rustc_hash::FxHashMap;

use super::code::{Code, last_names};
use super::way::Way;
use super::{Action, Address, Edge, Key, Look, Node, Panel, Picture, Row, Section, panel};
use crate::inquiry::Inquiry;
use crate::page::counted;

/// The most names of a path that tell two boxes apart.
const MOST_NAMES: usize = 4;

/// How many of `count` items get a box, where there is room for `most` and a fold. A fold of one would save nothing.
pub(super) fn room_for(count: usize, most: usize) -> usize {
    if count == most + 1 { count } else { most }
}

pub(super) struct Canvas<'i, 'a> {
    pub(super) inquiry: &'i Inquiry<'a>,
    pub(super) picture: Picture,
    /// What each box stands for, if that is code of the present tree.
    codes: FxHashMap<usize, Code>,
    /// What each arrow stands for.
    ways: Vec<Vec<Way>>,
}

impl<'i, 'a> Canvas<'i, 'a> {
    pub(super) fn new(inquiry: &'i Inquiry<'a>, address: &Address, title: impl Into<String>) -> Self {
        Self { inquiry, picture: Picture::new(address, title), codes: FxHashMap::default(), ways: Vec::new() }
    }

    pub(super) fn position(&self, key: Key) -> Option<usize> {
        self.picture.nodes.iter().position(|it| it.key == key)
    }

    pub(super) fn is_selected(&self, key: Key) -> bool {
        self.picture.address.selected == Some(key)
    }

    /// Adds a box unless there is one with its key, and gives its position.
    pub(super) fn add(&mut self, node: Node) -> usize {
        self.position(node.key).unwrap_or_else(|| {
            self.picture.nodes.push(Node { is_selected: self.is_selected(node.key), ..node });
            self.picture.nodes.len() - 1
        })
    }

    /// The same for a box whose panel is about some code.
    pub(super) fn add_as(&mut self, code: Code, node: Node) -> usize {
        let position = self.add(node);
        self.codes.insert(position, code);
        position
    }

    pub(super) fn add_code(&mut self, code: Code) -> usize {
        self.add_as(code, code.node(self.inquiry))
    }

    /// Adds a box that stands for some items, and lists them when it is selected.
    pub(super) fn add_fold<T>(
        &mut self,
        key: Key,
        noun: &str,
        items: &[T],
        row: impl FnMut(&T) -> Row,
    ) -> usize {
        let title = counted(items.len(), &format!("more {noun}"));
        if self.is_selected(key) {
            let sections = Vec::from_iter(Section::of(&self.picture.address, "Not drawn", items, row));
            self.picture.panel = Some(Panel { sections, ..Panel::new("fold", &title) });
        }
        self.add(Node::new(key, Look::Fold, title, ""))
    }

    /// Ties a fold or a remark to a box.
    pub(super) fn tether(&mut self, from: usize, to: usize) {
        self.push(Edge { from, to, is_tether: true, ..Edge::default() });
    }

    /// Adds an arrow that is complete as it is.
    pub(super) fn push(&mut self, edge: Edge) {
        self.picture.edges.push(edge);
        self.ways.push(Vec::new());
    }

    /// Adds a way to the arrow between two boxes, and gives that. Links have an arrow of their own.
    pub(super) fn join(&mut self, from: usize, to: usize, way: Way) -> &mut Edge {
        let is_link = way.is_link();
        let is_same = |it: &Edge| (it.from, it.to, it.is_link, it.is_tether) == (from, to, is_link, false);
        let position = self.picture.edges.iter().position(is_same).unwrap_or_else(|| {
            self.push(Edge { from, to, is_link, ..Edge::default() });
            self.ways.len() - 1
        });
        if self.ways[position].iter().all(|it| it.site != way.site) {
            self.ways[position].push(way);
        }
        &mut self.picture.edges[position]
    }

    /// Takes away the handles that would add boxes.
    pub(super) fn declare_full(&mut self) {
        self.picture.nodes.iter_mut().for_each(|it| _ = it.handle.take_if(|it| !it.is_open));
        self.picture
            .caveats
            .push("The picture is full. Close a box, or select one and go on from there.".to_owned());
    }

    /// The code that is selected, if it has no panel yet.
    pub(super) fn selected_code(&self) -> Option<Code> {
        let position = self.picture.nodes.iter().position(|it| it.is_selected)?;
        self.codes.get(&position).copied().filter(|_| self.picture.panel.is_none())
    }

    /// Where the arrows start.
    pub(super) fn marks(&self) -> Vec<crowfly_analysis::Site> {
        self.ways.iter().flatten().map(|it| it.site).collect()
    }

    /// Words the arrows, and writes the panel of what is selected. `overview` gives the one for the whole picture.
    pub(super) fn finish(mut self, overview: impl FnOnce(&Self) -> Panel) -> Picture {
        self.tell_apart();
        for position in 0..self.ways.len() {
            self.word(position);
        }
        if let Some(code) = self.selected_code() {
            self.picture.panel = Some(panel::of(&self, code));
        }
        if self.picture.panel.is_none() {
            self.picture.address.selected = None;
            self.picture.panel = Some(overview(&self));
        }
        self.picture
    }

    fn word(&mut self, position: usize) {
        let (inquiry, ways, Picture { nodes, edges, address, .. }) =
            (self.inquiry, &self.ways[position], &mut self.picture);
        let edge = &mut edges[position];
        let Some(least_doubt) = ways.iter().map(Way::doubt).min() else { return };
        let surest = ways.iter().filter(|it| it.doubt() == least_doubt);
        let mut labels = Vec::from_iter(surest.map(|it| it.label(inquiry)));
        labels.sort();
        labels.dedup();
        edge.label = match &labels[..] {
            [first, ..] if first.is_empty() => String::new(),
            [first, rest @ ..] if edge.is_link && !rest.is_empty() => format!("{first} +{}", rest.len()),
            _ => labels.join(", "),
        };
        let (from, to) = (&nodes[edge.from], &nodes[edge.to]);
        let (key, title) =
            (Key::of((from.key, to.key, edge.is_link)), format!("{} → {}", from.title, to.title));
        (edge.weight, edge.is_possible) = (ways.len(), least_doubt > 0);
        let words =
            [if edge.is_possible { "possible" } else { "exact" }, &edge.label, &counted(ways.len(), "place")];
        edge.description =
            format!("{title}: {}", Vec::from_iter(words.into_iter().filter(|it| !it.is_empty())).join(", "));
        (edge.action, edge.is_selected) = (Some(Action::Select(Some(key))), address.selected == Some(key));
        if edge.is_selected {
            let sections = Vec::from_iter(Section::of(address, "Places", ways, |it| it.row(inquiry)));
            self.picture.panel = Some(Panel { sections, ..Panel::new("arrow", title) });
        }
    }

    /// Gives the boxes of namesakes as much of their places as tells them apart.
    fn tell_apart(&mut self) {
        let mut alike: FxHashMap<(String, String), Vec<(usize, Code)>> = FxHashMap::default();
        for (&position, &code) in &self.codes {
            let Node { title, detail, .. } = &self.picture.nodes[position];
            alike.entry((title.clone(), detail.clone())).or_default().push((position, code));
        }
        for group in alike.into_values().filter(|group| group.iter().any(|it| it.1 != group[0].1)) {
            let places = Vec::from_iter(group.iter().map(|it| it.1.place(self.inquiry)));
            for ((position, _), place) in group.iter().zip(&places) {
                let mut others = places.iter().filter(|it| *it != place);
                let is_own =
                    |end: &&str| others.clone().all(|it| it.path == place.path || !it.path.ends_with(end));
                let end = (1..=MOST_NAMES)
                    .map(|it| last_names(&place.path, it))
                    .find(is_own)
                    .unwrap_or(&place.path);
                let needs_line = others.any(|it| it.path == place.path);
                self.picture.nodes[*position].detail =
                    if needs_line { format!("{end}:{}", place.line) } else { end.to_owned() };
            }
        }
    }
}
