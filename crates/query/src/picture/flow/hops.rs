//! The functions of a flow that get a box: those that matter most, and those that the viewer has asked for.

use std::collections::BTreeMap;

use crowfly_analysis::Verdict;
use crowfly_analysis::flows::{Effect, Flow, Step};
use crowfly_facts::Role;

use super::step_row;
use crate::flow::{Numbered, effects};
use crate::picture::canvas::Canvas;
use crate::picture::code::Code;
use crate::picture::way::Way;
use crate::picture::{Action, Handle, Key, Look, Node, Row, Side};

/// How many get a box unasked, how many more in all, and how many behind one handle.
const MOST_UNASKED: [usize; 3] = [14, 12, 10];
const MOST_ASKED: usize = 8;
const MOST_BEHIND_HANDLE: usize = 3;

/// The position of the box of each hop that has one.
pub(super) type Drawn = BTreeMap<usize, usize>;

/// Adds them with their arrows, and a fold for the others that they call.
pub(super) fn add(canvas: &mut Canvas<'_, '_>, flow: &Flow) -> Drawn {
    let mut drawn = Drawn::new();
    for (position, hop) in
        Numbered::new(flow, canvas.picture.address.limit(MOST_UNASKED)).0.into_iter().enumerate()
    {
        let code = code(flow, hop);
        let mut node = Node { badge: Some((position + 1).to_string()), ..code.node(canvas.inquiry) };
        node.look = if hop == 0 { Look::Subject } else { node.look };
        // Beside its caller a function needs no owner, and long owners would make the flow too wide to read.
        let calls_it =
            |caller: usize| flow.hops[caller].steps.iter().flat_map(|it| &it.targets).any(|it| it.hop == hop);
        let mut callers = drawn.keys().filter(|&&it| calls_it(it)).map(|&it| flow.hops[it].symbol);
        let owner = |it| canvas.inquiry.analysis.resolver.owner(it);
        if callers
            .next()
            .is_some_and(|it| it.file == code.file() && owner(it) == owner(flow.hops[hop].symbol))
        {
            node.detail = format!("line {}", code.place(canvas.inquiry).line);
        }
        drawn.insert(hop, canvas.add_as(code, node));
    }
    add_asked(canvas, flow, &mut drawn);
    for (&hop, &from) in &drawn {
        for step in &flow.hops[hop].steps {
            let link = step.effect.as_ref().and_then(Effect::message);
            for target in &step.targets {
                if let Some(&to) = drawn.get(&target.hop).filter(|&&to| to != from) {
                    canvas.join(from, to, Way::of(step.site, Role::Call, target.verdict, link));
                }
            }
        }
    }
    add_fold(canvas, flow, &drawn);
    drawn
}

fn code(flow: &Flow, hop: usize) -> Code {
    Code::Symbol(flow.hops[hop].symbol)
}

/// Adds what is pinned or behind an open handle, and then the handles.
fn add_asked(canvas: &mut Canvas<'_, '_>, flow: &Flow, drawn: &mut Drawn) {
    let (inquiry, address, most) = (canvas.inquiry, canvas.picture.address.clone(), drawn.len() + MOST_ASKED);
    let (key, mut open) = (|hop| code(flow, hop).key(inquiry), Vec::new());
    loop {
        let all = if address.pinned.is_empty() { Vec::new() } else { undrawn(flow, drawn.keys(), drawn) };
        let mut next =
            Vec::from_iter(all.iter().map(|it| it.0).filter(|&it| address.pinned.contains(&key(it))));
        if next.is_empty() {
            let unopened = address.open.iter().filter(|it| !open.contains(*it));
            let mut owners =
                unopened.filter_map(|&wanted| drawn.keys().copied().find(|&it| key(it) == wanted));
            let Some(owner) = owners.next() else { break };
            open.push(key(owner));
            next.extend(undrawn(flow, [&owner], drawn).iter().take(MOST_BEHIND_HANDLE).map(|it| it.0));
        }
        if drawn.len() == most {
            break;
        }
        for hop in next.into_iter().take(most - drawn.len()) {
            drawn.insert(hop, canvas.add_code(code(flow, hop)));
        }
    }
    canvas.picture.address.open.retain(|it| open.contains(it));
    for (&hop, &position) in &*drawn {
        let is_open = open.contains(&key(hop));
        if is_open || !undrawn(flow, [&hop], drawn).is_empty() {
            let verb = if is_open { "Hide the further steps" } else { "Show more steps" };
            let description = format!("{verb} of {}", code(flow, hop).name(inquiry));
            let handle =
                Handle { side: Side::Callees, is_open, description, action: Action::Toggle(key(hop)) };
            canvas.picture.nodes[position].handle = Some(handle);
        }
    }
    if drawn.len() == most || !canvas.picture.address.can_open_more() {
        canvas.declare_full();
    }
}

/// What some hops call that has no box, each with the first step that does. Those that matter come first.
fn undrawn<'f, 'h>(
    flow: &'f Flow,
    callers: impl IntoIterator<Item = &'h usize>,
    drawn: &Drawn,
) -> Vec<(usize, &'f Step)> {
    let steps = callers.into_iter().flat_map(|&it| &flow.hops[it].steps);
    let mut all = Vec::from_iter(steps.flat_map(|step| step.targets.iter().map(move |it| (it.hop, step))));
    all.retain(|(hop, _)| !drawn.contains_key(hop));
    all.sort_by_key(|&(hop, _)| (!flow.order.contains(&hop), flow.hops[hop].effects.is_empty(), hop));
    all.dedup_by_key(|it| it.0);
    all
}

fn add_fold(canvas: &mut Canvas<'_, '_>, flow: &Flow, drawn: &Drawn) {
    let (inquiry, others) = (canvas.inquiry, undrawn(flow, drawn.keys(), drawn));
    let row = |&(hop, step): &(usize, &Step)| Row {
        text: code(flow, hop).name(inquiry),
        action: Some(Action::Pin(code(flow, hop).key(inquiry))),
        tag: effects(inquiry, &flow.hops[hop].effects).join("; "),
        is_possible: step.targets.iter().all(|it| it.hop != hop || it.verdict != Verdict::Exact),
        ..step_row(inquiry, step)
    };
    if !others.is_empty() {
        canvas.add_fold(Key::of("calls"), "function", &others, row);
    }
}
