//! A symbol between its callers and its callees, each side opened one step at a time.

use std::collections::VecDeque;
use std::rc::Rc;

use crowfly_analysis::calls::Leads;
use crowfly_analysis::explore::Selected;
use crowfly_analysis::routes;
use crowfly_resolve::Symbol;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, room_for};
use super::code::{Code, located, locator, trail};
use super::neighbours::{self, Neighbour};
use super::{Action, Address, Handle, Key, Look, MOST_BOXES, Node, Picture, Row, Scene, Side, panel, search};
use crate::callers::{implicit_note, no_callers};
use crate::inquiry::Inquiry;
use crate::library::select_with_libraries;
use crate::select::Wanted;

/// How many boxes the subject, and each opened box, has on a side. The first pair that fits is taken.
const FANS: [Fan; 5] = [
    Fan { first: 8, further: 5 },
    Fan { first: 6, further: 4 },
    Fan { first: 4, further: 3 },
    Fan { first: 2, further: 2 },
    Fan { first: 0, further: 0 },
];

#[derive(Clone, Copy)]
struct Fan {
    first: usize,
    further: usize,
}

type Known = FxHashMap<(Symbol, Side), Rc<[Neighbour]>>;

pub(super) fn picture(inquiry: &Inquiry<'_>, address: &Address, selector: &str) -> Picture {
    let symbols = located(inquiry, selector).map_or_else(
        || match select_with_libraries(inquiry, selector, Wanted::Anything) {
            Selected::Symbols(symbols) => symbols,
            Selected::Files(_) | Selected::Nothing => Vec::new(),
        },
        |it| vec![it],
    );
    let [subject] = symbols[..] else {
        return search::choose(inquiry, address, selector, &symbols, Scene::symbol);
    };
    let mut address = address.clone();
    address.scene = Code::Symbol(subject).scene(inquiry);
    let mut known = Known::default();
    let mut grow =
        |fan| Tree::grow(Canvas::new(inquiry, &address, inquiry.name(subject)), subject, fan, &mut known);
    let fitting = FANS.iter().map(|&it| grow(it)).find(|it| it.picture.nodes.len() <= MOST_BOXES);
    let mut canvas = fitting.unwrap_or_else(|| grow(FANS[FANS.len() - 1]));
    let picture = &mut canvas.picture;
    picture.trail = trail(inquiry, inquiry.view.path(subject.file));
    picture.runs_across = true;
    picture.start = inquiry.view.runs_code(subject).then(|| locator(inquiry, subject));
    picture.summary.push(
        match inquiry.view.runs_code(subject) {
            true => "What calls it is on the left, and what it calls on the right.",
            false if inquiry.view.definition(subject).kind.is_class() => {
                "What uses it is on the left, and what its code calls on the right."
            }
            false => "What uses it is on the left.",
        }
        .to_owned(),
    );
    canvas.finish(|canvas| panel::of(canvas, Code::Symbol(subject)))
}

struct Tree<'i, 'a> {
    canvas: Canvas<'i, 'a>,
    /// The open handles that have been met. One behind a handle that was closed is forgotten.
    open: Vec<Key>,
    waiting: VecDeque<Branch>,
    /// How many steps each box is from the subject.
    depths: FxHashMap<usize, usize>,
}

/// One side of one box.
#[derive(Clone, Copy)]
struct Branch {
    position: usize,
    symbol: Symbol,
    side: Side,
}

impl<'i, 'a> Tree<'i, 'a> {
    fn grow(mut canvas: Canvas<'i, 'a>, subject: Symbol, fan: Fan, known: &mut Known) -> Canvas<'i, 'a> {
        let (inquiry, code) = (canvas.inquiry, Code::Symbol(subject));
        let position = canvas.add_as(code, Node { look: Look::Subject, ..code.node(inquiry) });
        let waiting =
            [Side::Callers, Side::Callees].map(|side| Branch { position, symbol: subject, side }).into();
        let mut tree =
            Self { canvas, open: Vec::new(), waiting, depths: FxHashMap::from_iter([(position, 0)]) };
        while let Some(branch @ Branch { symbol, side, .. }) = tree.waiting.pop_front() {
            let all =
                known.entry((symbol, side)).or_insert_with(|| neighbours::of(inquiry, symbol, side).into());
            tree.open(
                branch,
                subject,
                all,
                if branch.position == position { fan.first } else { fan.further },
            );
        }
        let Self { mut canvas, open, .. } = tree;
        canvas.picture.address.open.retain(|it| open.contains(it));
        if !canvas.picture.address.can_open_more() {
            canvas.declare_full();
        }
        canvas
    }

    fn open(&mut self, branch: Branch, subject: Symbol, all: &[Neighbour], room: usize) {
        let (inquiry, Branch { position, symbol, side }) = (self.canvas.inquiry, branch);
        let key = |it: &Neighbour| {
            if it.code == Code::Symbol(subject) { it.code.key(inquiry) } else { it.key(inquiry, side) }
        };
        let Address { pinned, open, .. } = &self.canvas.picture.address;
        let held = [&pinned[..], open].concat();
        let own_key = self.canvas.picture.nodes[position].key;
        let routes =
            if side == Side::Callers { routes::of_handler(&inquiry.analysis, symbol) } else { Vec::new() };
        super::routes::add(&mut self.canvas, &routes, position);
        let room = room_for(all.len(), room);
        let (mut drawn, mut folded) = (Vec::new(), Vec::new());
        for (rank, neighbour) in all.iter().enumerate() {
            let Neighbour { code, ways, .. } = neighbour;
            if *code == Code::Symbol(symbol) {
                self.canvas.picture.nodes[position].badge = Some("recursive".to_owned());
            } else if rank < room && !ways[0].estimate.is_unlikely()
                || !held.is_empty() && held.contains(&key(neighbour))
            {
                drawn.push(neighbour);
            } else {
                folded.push(neighbour);
            }
        }
        if side == Side::Callees {
            drawn.sort_by_key(|it| it.ways[0].site);
        }
        drawn.into_iter().for_each(|it| self.add(branch, key(it), it));
        let tied = if !folded.is_empty() {
            let row = |it: &&Neighbour| Row {
                text: it.code.name(inquiry),
                action: Some(Action::Pin(key(it))),
                ..it.ways[0].row(inquiry)
            };
            self.canvas.add_fold(Key::of((own_key, side, "fold")), noun(inquiry, symbol, side), &folded, row)
        } else if all.is_empty()
            && routes.is_empty()
            && (side == Side::Callers || inquiry.view.runs_code(symbol))
        {
            self.canvas.add(remark(inquiry, Key::of((own_key, side, "none")), symbol, side))
        } else {
            return;
        };
        let (from, to) = branch.towards(tied);
        self.canvas.tether(from, to);
    }

    fn add(&mut self, branch: Branch, key: Key, Neighbour { code, ways, .. }: &Neighbour) {
        let (inquiry, side) = (self.canvas.inquiry, branch.side);
        let depth = self.depths[&branch.position] + 1;
        let position = self.canvas.position(key).unwrap_or_else(|| {
            let mut node = Node { key, action: Some(Action::Select(Some(key))), ..code.node(inquiry) };
            let position = self.canvas.picture.nodes.len();
            if let Code::Symbol(symbol) = *code
                && (side == Side::Callers || inquiry.view.runs_code(symbol))
            {
                let is_open = self.canvas.picture.address.open.contains(&key);
                let verb = if is_open { "Hide" } else { "Show" };
                let description =
                    format!("{verb} the {}s of {}", noun(inquiry, symbol, side), code.name(inquiry));
                node.handle = Some(Handle { side, is_open, description, action: Action::Toggle(key) });
                self.open.extend(is_open.then_some(key));
                self.waiting.extend(is_open.then_some(Branch { position, symbol, side }));
            }
            self.depths.insert(position, depth);
            self.canvas.add_as(*code, node)
        });
        let is_backward = (self.depths[&position], position) < (depth - 1, branch.position);
        let (from, to) = branch.towards(position);
        ways.iter().for_each(|&way| self.canvas.join(from, to, way).is_backward = is_backward);
    }
}

impl Branch {
    /// The ends of an arrow between its box and one on its side.
    fn towards(self, other: usize) -> (usize, usize) {
        match self.side {
            Side::Callers => (other, self.position),
            Side::Callees => (self.position, other),
        }
    }
}

fn noun(inquiry: &Inquiry<'_>, symbol: Symbol, side: Side) -> &'static str {
    match side {
        Side::Callers if inquiry.view.runs_code(symbol) => "caller",
        Side::Callers => "user",
        Side::Callees => "callee",
    }
}

/// What stands on a side that has nothing.
fn remark(inquiry: &Inquiry<'_>, key: Key, symbol: Symbol, side: Side) -> Node {
    let (title, why) = match side {
        Side::Callees => ("No known callees".to_owned(), " Calls of libraries are not drawn."),
        Side::Callers if !inquiry.view.runs_code(symbol) => ("No known users".to_owned(), ""),
        Side::Callers => match implicit_note(inquiry, symbol) {
            "" => (format!("No {}", no_callers(inquiry, &Leads::to(&inquiry.analysis, symbol))), ""),
            why => ("Called from outside".to_owned(), why),
        },
    };
    Node { action: None, description: format!("{title}.{why}"), ..Node::new(key, Look::Remark, title, "") }
}
