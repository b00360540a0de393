//! What happens from a route or a function on, down to the tables and the messages that leave.

use std::collections::BTreeMap;

use crowfly_analysis::flows::{self, Access, Effect, Flow, Step};
use crowfly_analysis::routes::{self, Route};
use crowfly_analysis::{Category, Verdict, links};
use crowfly_facts::Role;
use crowfly_resolve::Symbol;

use super::canvas::Canvas;
use super::code::{Code, located, locator, trail};
use super::way::{Means, Way};
use super::{Action, Address, Edge, Key, Look, Node, Panel, Picture, Row, Scene, Section, panel, search};
use crate::callers::subjects;
use crate::excerpt::statement;
use crate::flow::{MOST_LAYERS, Numbered, effects};
use crate::inquiry::Inquiry;
use crate::page::counted;
use crate::route;

/// With the pinned boxes, the folds and the route, these fill a picture.
const MOST_HOPS: usize = 12;
const MOST_EFFECTS: usize = 8;
const MOST_CALLERS: usize = 3;

/// What a selector means where a flow or a path starts or ends.
pub(super) fn ends(inquiry: &Inquiry<'_>, selector: &str) -> Vec<Symbol> {
    located(inquiry, selector).map_or_else(|| subjects(inquiry, selector), |it| vec![it])
}

pub(super) fn picture(inquiry: &Inquiry<'_>, address: &Address, selector: &str) -> Picture {
    let (analysis, symbols) = (&inquiry.analysis, ends(inquiry, selector));
    let Some(flow) = (symbols.len() <= MOST_LAYERS).then(|| flows::through_all(analysis, &symbols)).flatten()
    else {
        return search::choose(inquiry, address, selector, &symbols, Scene::flow);
    };
    let start = flow.hops[0].symbol;
    let routes = routes::of_handler(analysis, start);
    let asked = routes::matching(analysis, selector).first().map(Route::to_string);
    let mut canvas = Canvas::new(inquiry, address, asked.unwrap_or_else(|| inquiry.name(start)));
    let drawn = add_hops(&mut canvas, &flow);
    add_routes(&mut canvas, &routes, 0);
    add_callers(&mut canvas, start);
    add_steps(&mut canvas, &flow, &drawn);
    let picture = &mut canvas.picture;
    picture.trail = trail(inquiry, inquiry.view.path(start.file));
    picture.start = Some(locator(inquiry, start));
    picture.summary.push(
        match flow.hops[0].steps.is_empty() {
            true => "It calls nothing of this project but accessors and logging. Its callers may say more.",
            false => "What happens from here on, numbered in the order of the code.",
        }
        .to_owned(),
    );
    if flow.is_truncated {
        picture.caveats.push(
            "The flow is too long to be read whole. Start from one of its boxes to see further.".to_owned(),
        );
    }
    let selected = canvas
        .selected_code()
        .and_then(|code| drawn.keys().find(|&&it| Code::Symbol(flow.hops[it].symbol) == code));
    canvas.picture.panel = selected.map(|&it| hop_panel(&canvas, &flow, it)).or(canvas.picture.panel.take());
    canvas.finish(|canvas| hop_panel(canvas, &flow, 0))
}

/// Gives the position of the box of each hop that has one.
fn add_hops(canvas: &mut Canvas<'_, '_>, flow: &Flow) -> BTreeMap<usize, usize> {
    let (inquiry, mut drawn) = (canvas.inquiry, BTreeMap::new());
    let code = |hop: usize| Code::Symbol(flow.hops[hop].symbol);
    for (position, hop) in Numbered::new(flow, MOST_HOPS).0.into_iter().enumerate() {
        let mut node = Node { badge: Some((position + 1).to_string()), ..code(hop).node(inquiry) };
        node.look = if hop == 0 { Look::Subject } else { node.look };
        drawn.insert(hop, canvas.add_as(code(hop), node));
    }
    for key in canvas.picture.address.pinned.clone() {
        if let Some((hop, _)) =
            beside(flow, &drawn).into_iter().find(|&(hop, _)| code(hop).key(inquiry) == key)
        {
            drawn.insert(hop, canvas.add_code(code(hop)));
        }
    }
    drawn
}

/// The hops that a drawn one calls and that are not drawn, each with the first step that does. Those that matter
/// come first.
fn beside<'f>(flow: &'f Flow, drawn: &BTreeMap<usize, usize>) -> Vec<(usize, &'f Step)> {
    let steps = drawn.keys().flat_map(|&it| &flow.hops[it].steps);
    let mut all = Vec::from_iter(steps.flat_map(|step| step.targets.iter().map(move |it| (it.hop, step))));
    all.retain(|(hop, _)| !drawn.contains_key(hop));
    all.sort_by_key(|&(hop, _)| (!flow.order.contains(&hop), flow.hops[hop].effects.is_empty(), hop));
    all.dedup_by_key(|it| it.0);
    all
}

fn add_steps(canvas: &mut Canvas<'_, '_>, flow: &Flow, drawn: &BTreeMap<usize, usize>) {
    let (inquiry, mut outward) = (canvas.inquiry, Vec::new());
    for (&hop, &from) in drawn {
        for step in &flow.hops[hop].steps {
            let link = step.effect.as_ref().and_then(Effect::message);
            for target in &step.targets {
                if let Some(&to) = drawn.get(&target.hop).filter(|&&to| to != from) {
                    canvas.join(from, to, Way::of(step.site, Role::Call, target.verdict, link));
                }
            }
            let is_followed = step.targets.iter().any(|it| link.is_some() || drawn.contains_key(&it.hop));
            outward.extend(step.effect.as_ref().filter(|_| !is_followed).map(|it| (it, from, step)));
        }
    }
    outward.sort_by_key(|it| it.0);
    let (mut room, mut folded) = (MOST_EFFECTS, Vec::new());
    for (effect, from, step) in outward {
        let (node, means) = effect_node(inquiry, effect);
        let way = Way::new(step.site, true, means);
        if canvas.position(node.key).is_none() {
            if room == 0 {
                folded.push((effect, way));
                continue;
            }
            room -= 1;
        }
        let to = canvas.add(node);
        canvas.join(from, to, way);
    }
    if !folded.is_empty() {
        let row = |&(effect, way): &(&Effect, Way)| Row {
            tag: effects(inquiry, [effect]).concat(),
            ..way.row(inquiry)
        };
        canvas.add_fold(Key::of("effects"), "effect", &folded, row);
    }
    let others = beside(flow, drawn);
    if !others.is_empty() {
        canvas.add_fold(Key::of("calls"), "function", &others, |&(hop, step)| {
            let code = Code::Symbol(flow.hops[hop].symbol);
            Row {
                text: code.name(inquiry),
                action: Some(Action::Pin(code.key(inquiry))),
                tag: effects(inquiry, &flow.hops[hop].effects).join("; "),
                is_possible: step.targets.iter().all(|it| it.hop != hop || it.verdict == Verdict::Possible),
                ..step_row(inquiry, step)
            }
        });
    }
}

fn effect_node(inquiry: &Inquiry<'_>, effect: &Effect) -> (Node, Means) {
    let (node, means) = match effect {
        Effect::Database(access, table) => {
            let (title, detail) = table.as_deref().map_or(("the database", ""), |it| (it, "table"));
            let node = Node::new(Key::of(("table", title.to_lowercase())), Look::Table, title, detail);
            (node, Means::Other(if *access == Access::Write { "writes" } else { "reads" }))
        }
        Effect::Message(id) | Effect::Request(id) => {
            let title = links::message(&inquiry.analysis, *id).to_string();
            (
                Node::new(Key::of(("message", &title)), Look::Message, title, "no known receiver here"),
                Means::Other("sends"),
            )
        }
    };
    (Node { action: None, ..node }, means)
}

/// Adds one box for the routes that lead to another.
pub(super) fn add_routes(canvas: &mut Canvas<'_, '_>, routes: &[Route], to: usize) {
    let (inquiry, Some(first)) = (canvas.inquiry, routes.first()) else { return };
    let key = Key::of(("routes", canvas.picture.nodes[to].key));
    let detail = match routes.len() {
        1 if first.is_complete() => "route".to_owned(),
        1 => "route, prefix not followed".to_owned(),
        count => format!("and {}", counted(count - 1, "more route")),
    };
    if canvas.is_selected(key) {
        let sections = Section::of(&canvas.picture.address, "Routes", routes, |it| route_row(inquiry, it));
        canvas.picture.panel =
            Some(Panel { sections: Vec::from_iter(sections), ..Panel::new("route", first.to_string()) });
    }
    let from = canvas.add(Node::new(key, Look::Message, first.to_string(), detail));
    let description = format!("{first} is handled by {}", canvas.picture.nodes[to].title);
    canvas.push(Edge { from, to, description, weight: 1, is_link: true, ..Edge::default() });
}

fn add_callers(canvas: &mut Canvas<'_, '_>, start: Symbol) {
    let (inquiry, edges) = (canvas.inquiry, flows::leading_to(&canvas.inquiry.analysis, start));
    for (edge, caller) in edges.iter().filter_map(|it| Some((it, it.far?))).take(MOST_CALLERS) {
        let (to, from) = (canvas.add_code(Code::Symbol(edge.near)), canvas.add_code(Code::Symbol(caller)));
        canvas.join(from, to, Way::of_call(edge));
    }
    if let Some(rest) = edges.get(MOST_CALLERS..).filter(|it| !it.is_empty()) {
        let fold = canvas.add_fold(Key::of("callers"), "caller", rest, |it| Way::of_call(it).row(inquiry));
        let to = canvas.position(Code::Symbol(rest[0].near).key(inquiry)).unwrap_or(0);
        canvas.tether(fold, to);
    }
}

/// The panel of its symbol, with what its steps do outside the code.
fn hop_panel(canvas: &Canvas<'_, '_>, flow: &Flow, hop: usize) -> Panel {
    let inquiry = canvas.inquiry;
    let behind = |step: &Step| {
        let further = step.targets.iter().flat_map(|it| &flow.hops[it.hop].effects);
        effects(inquiry, step.effect.iter().chain(further)).join("; ")
    };
    let steps = flow.hops[hop].steps.iter().map(|it| (it, behind(it))).filter(|it| !it.1.is_empty());
    let row = |(step, text)| Row { text, ..step_row(inquiry, step) };
    let mut panel = panel::of(canvas, Code::Symbol(flow.hops[hop].symbol));
    panel.sections.splice(0..0, Section::of(&canvas.picture.address, "Steps with an effect", steps, row));
    panel
}

fn step_row(inquiry: &Inquiry<'_>, step: &Step) -> Row {
    let source = statement(inquiry.view, step.site.file, step.span);
    Row { place: Some(inquiry.view.place(step.site).into()), source, ..Row::default() }
}

pub(super) fn route_row(inquiry: &Inquiry<'_>, it: &Route) -> Row {
    let handler = it.handler.or(it.function);
    let name = it.handler.map(|it| inquiry.name(it)).unwrap_or_default();
    Row {
        text: it.to_string(),
        action: handler.map(|it| Action::Go(Scene::flow(locator(inquiry, it)))),
        tag: name + route::caveat(std::slice::from_ref(it)),
        place: Some(inquiry.view.place(it.site).into()),
        ..Row::default()
    }
}

/// The routes, as the places where a flow may start.
pub(super) fn routes(inquiry: &Inquiry<'_>, address: &Address) -> Picture {
    let (mut picture, table) = (Picture::new(address, "Flows"), routes::table(&inquiry.analysis));
    let (mut own, mut others): (Vec<&Route>, Vec<&Route>) =
        table.iter().partition(|it| Category::of_path(inquiry.view, it.site.file) != Category::Test);
    for (heading, routes) in [("Routes", &mut own), ("Routes of tests", &mut others)] {
        routes.sort_by_key(|it| (!it.is_complete(), it.path()));
        picture.lists.extend(Section::of(address, heading, &*routes, |it| route_row(inquiry, it)));
    }
    let lead = if table.is_empty() { "No routes were found. Search" } else { "Choose a route, or search" };
    picture.summary.push(format!(
        "{lead} for a function and choose “Flow from here”. For the paths between two, search for “first -> second”."
    ));
    picture
}
