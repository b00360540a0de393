//! What happens from a route or a function on, down to the tables and the messages that leave.

mod effects;
mod hops;

use crowfly_analysis::flows::{Flow, Step};
use crowfly_analysis::recall;
use crowfly_analysis::routes::{self, Route};
use crowfly_resolve::Symbol;

use super::canvas::{Canvas, room_for};
use super::code::{Code, located, locator, trail};
use super::way::Way;
use super::{Action, Address, Key, Panel, Picture, Row, Scene, Section, panel, search};
use crate::callers::subjects;
use crate::excerpt::statement;
use crate::flow::MOST_LAYERS;
use crate::inquiry::Inquiry;

/// How many of those that lead to the start get a box.
const MOST_CALLERS: [usize; 3] = [3, 2, 1];

/// What a selector means where a flow or a path starts or ends.
pub(super) fn ends(inquiry: &Inquiry<'_>, selector: &str) -> Vec<Symbol> {
    located(inquiry, selector).map_or_else(|| subjects(inquiry, selector), |it| vec![it])
}

pub(super) fn picture(inquiry: &Inquiry<'_>, address: &Address, selector: &str) -> Picture {
    let (analysis, symbols) = (&inquiry.analysis, ends(inquiry, selector));
    let view = inquiry.view;
    let found = (1..=MOST_LAYERS).contains(&symbols.len()).then(|| {
        // The searches backwards need the start, which is known at once if there is only one.
        let backwards = || {
            if let [start] = symbols[..] {
                recall::leading_to(view, start);
                recall::usages(view, start);
            }
        };
        rayon::join(|| recall::flow(view, &symbols), backwards).0
    });
    let Some(flow) = found.as_deref().and_then(Option::as_ref) else {
        return search::choose(inquiry, address, selector, &symbols, Scene::flow);
    };
    let start = flow.hops[0].symbol;
    let routes = routes::of_handler(analysis, start);
    let asked = routes::matching(analysis, selector).first().map(Route::to_string);
    let mut canvas = Canvas::new(inquiry, address, asked.unwrap_or_else(|| inquiry.name(start)));
    let drawn = hops::add(&mut canvas, flow);
    super::routes::add(&mut canvas, &routes, 0);
    add_callers(&mut canvas, start);
    effects::add(&mut canvas, flow, &drawn);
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
    canvas.picture.panel = selected.map(|&it| hop_panel(&canvas, flow, it)).or(canvas.picture.panel.take());
    canvas.finish(|canvas| hop_panel(canvas, flow, 0))
}

fn add_callers(canvas: &mut Canvas<'_, '_>, start: Symbol) {
    let (inquiry, edges) = (canvas.inquiry, recall::leading_to(canvas.inquiry.view, start));
    let most = room_for(edges.len(), canvas.picture.address.limit(MOST_CALLERS));
    for (edge, caller) in edges.iter().filter_map(|it| Some((it, it.far?))).take(most) {
        let (to, from) = (canvas.add_code(Code::Symbol(edge.near)), canvas.add_code(Code::Symbol(caller)));
        canvas.join(from, to, Way::of_call(edge));
    }
    if let Some(rest) = edges.get(most..).filter(|it| !it.is_empty()) {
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
        crate::flow::effects(inquiry, step.effect.iter().chain(further)).join("; ")
    };
    let steps = flow.hops[hop].steps.iter().map(|it| (it, behind(it))).filter(|it| !it.1.is_empty());
    let row = |(step, text)| Row { text, ..step_row(inquiry, step) };
    let mut panel = panel::of(canvas, Code::Symbol(flow.hops[hop].symbol));
    panel.choices.retain(|it| hop > 0 || !matches!(it.action, Action::Go(Scene::Flow { .. })));
    panel.sections.splice(0..0, Section::of(&canvas.picture.address, "Steps with an effect", steps, row));
    panel
}

fn step_row(inquiry: &Inquiry<'_>, step: &Step) -> Row {
    let source = statement(inquiry.view, step.site.file, step.span);
    Row { place: Some(inquiry.view.place(step.site).into()), source, ..Row::default() }
}
