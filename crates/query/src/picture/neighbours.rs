//! What stands on one side of a symbol, in the order in which it deserves a box.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crowfly_analysis::calls::{self, Depths};
use crowfly_analysis::{Category, flows, recall};
use crowfly_facts::{Flags, Role};
use crowfly_resolve::Symbol;

use super::code::Code;
use super::way::{Means, Way};
use super::{Key, Side};
use crate::inquiry::Inquiry;

/// Some code, with the places that lead from it to the symbol or back.
pub(super) struct Neighbour {
    pub(super) code: Code,
    /// The surest first.
    pub(super) ways: Vec<Way>,
    key: OnceCell<Key>,
}

impl Neighbour {
    /// That of its box on one side. A function may have one on each.
    pub(super) fn key(&self, inquiry: &Inquiry<'_>, side: Side) -> Key {
        *self.key.get_or_init(|| Key::of((self.code.key(inquiry), side)))
    }
}

pub(super) fn of(inquiry: &Inquiry<'_>, symbol: Symbol, side: Side) -> Vec<Neighbour> {
    let mut by_code: BTreeMap<Code, Vec<Way>> = BTreeMap::new();
    let ways = match side {
        Side::Callers if inquiry.view.runs_code(symbol) => callers(inquiry, symbol),
        Side::Callers => users(inquiry, symbol),
        Side::Callees => callees(inquiry, symbol),
    };
    ways.into_iter().for_each(|(code, way)| by_code.entry(code).or_default().push(way));
    let mut all = Vec::from_iter(by_code.into_iter().map(|(code, ways)| Neighbour {
        code,
        ways,
        key: OnceCell::new(),
    }));
    all.iter_mut().for_each(|it| it.ways.sort_by_key(|way| (way.doubt(), way.site)));
    all.sort_by_key(|it| (it.ways[0].doubt(), it.ways[0].site));
    let mut taken: BTreeMap<_, usize> = BTreeMap::new();
    let rank = |it: Neighbour| {
        // A few each from many files say more than many from one.
        let (way, is_aside) = (it.ways[0], is_aside(inquiry, symbol, &it, side));
        let count = taken.entry((it.code.file(), is_aside)).or_default();
        *count += 1;
        // The layers of one operation share its name.
        let is_layer =
            matches!(it.code, Code::Symbol(other) if inquiry.view.name(other) == inquiry.view.name(symbol));
        (
            (
                way.estimate.is_unlikely(),
                is_aside,
                way.doubt() > 1,
                !way.is_link() && !is_layer,
                way.doubt(),
                *count,
            ),
            it,
        )
    };
    let mut ranked = Vec::from_iter(all.into_iter().map(rank));
    ranked.sort_by_key(|it| it.0);
    ranked.into_iter().map(|it| it.1).collect()
}

/// Whether it is a test, generated or the symbol's own accessor, or as a callee only logs or makes data.
fn is_aside(inquiry: &Inquiry<'_>, symbol: Symbol, neighbour: &Neighbour, side: Side) -> bool {
    let view = inquiry.view;
    match neighbour.code {
        code if Category::of_path(view, code.file()) != Category::Product => true,
        Code::Symbol(callee) if side == Side::Callees => {
            let is_reached = neighbour.ways[0].is_link() || view.definition(callee).kind.is_schema();
            // What is only declared may be anything, whatever it is called.
            let is_declared = view.definition(callee).flags.intersects(Flags::WITHOUT_BODY);
            let does_something =
                view.runs_code(callee) && (is_declared || !flows::is_noise(&inquiry.analysis, callee));
            !is_reached && !does_something
        }
        Code::Symbol(user)
            if user.file == symbol.file
                && !view.runs_code(symbol)
                && flows::is_noise(&inquiry.analysis, user) =>
        {
            true
        }
        _ => Category::of_file(view, neighbour.ways[0].site.file) != Category::Product,
    }
}

fn callers(inquiry: &Inquiry<'_>, symbol: Symbol) -> Vec<(Code, Way)> {
    let edges = calls::callers_among(&inquiry.analysis, &recall::usages(inquiry.view, symbol), symbol);
    let way = |edge: &calls::Edge| match Way::of_call(edge) {
        way @ Way { means: Means::Use(Role::Read), .. } if inquiry.view.is_callable(symbol) => {
            Way { means: Means::Other("passed on"), ..way }
        }
        way => way,
    };
    edges.iter().map(|it| (it.far.map_or(Code::File(it.site.file), Code::Symbol), way(it))).collect()
}

/// Of a field or a type, all that uses it or its family, but for imports and its own declaration.
fn users(inquiry: &Inquiry<'_>, symbol: Symbol) -> Vec<(Code, Way)> {
    let usages = recall::usages(inquiry.view, symbol);
    let own = inquiry.view.definition(symbol).span;
    let is_outside = |it: &Way| it.site.file != symbol.file || !own.contains(it.site.offset);
    let ways =
        Way::all(&usages).into_iter().filter(|it| it.means != Means::Use(Role::Import) && is_outside(it));
    ways.map(|it| (Code::around(inquiry, it.site), it)).collect()
}

fn callees(inquiry: &Inquiry<'_>, symbol: Symbol) -> Vec<(Code, Way)> {
    let (view, analysis) = (inquiry.view, &inquiry.analysis);
    let edges = calls::graph(analysis, symbol, Depths { callers: 0, callees: 1 }).callees.edges;
    let own = view.definition(symbol);
    let is_member = |it: Symbol| {
        own.kind.is_class() && it.file == symbol.file && own.span.contains(view.definition(it).offset)
    };
    // What implements an abstract method is one step further, behind that method.
    let is_abstract = |base: Symbol| view.definition(base).flags.intersects(Flags::WITHOUT_BODY);
    let direct = edges.iter().filter(|it| !it.verdict.via().is_some_and(is_abstract));
    let called = direct.filter_map(|it| Some((it.far.filter(|&far| !is_member(far))?, Way::of_call(it))));
    let implementation = |it| (it, Way::new(view.site_of(it), false, Means::Other("implemented by")));
    let implemented = flows::implementations(analysis, symbol).into_iter().map(implementation);
    called.chain(implemented).map(|(callee, way)| (Code::Symbol(callee), way)).collect()
}
