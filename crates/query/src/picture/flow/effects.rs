//! The tables and the outgoing messages at the ends of a flow.

use crowfly_analysis::flows::{Access, Effect, Flow};
use crowfly_analysis::links;

use super::hops::Drawn;
use crate::flow::effects;
use crate::inquiry::Inquiry;
use crate::picture::canvas::Canvas;
use crate::picture::way::{Means, Way};
use crate::picture::{Key, Look, MOST_BOXES, Node, Row};

const MOST_EFFECTS: usize = 8;

/// Adds those of the drawn hops, the weightiest first. They come last, and take the room that is left.
pub(super) fn add(canvas: &mut Canvas<'_, '_>, flow: &Flow, drawn: &Drawn) {
    let (inquiry, mut outward) = (canvas.inquiry, Vec::new());
    for (&hop, &from) in drawn {
        for step in &flow.hops[hop].steps {
            let is_sent = step.effect.as_ref().and_then(Effect::message).is_some();
            let is_followed = step.targets.iter().any(|it| is_sent || drawn.contains_key(&it.hop));
            outward.extend(step.effect.as_ref().filter(|_| !is_followed).map(|it| (it, from, step)));
        }
    }
    outward.sort_by_key(|it| it.0);
    let (mut room, mut folded) = (MOST_EFFECTS.min(MOST_BOXES - canvas.picture.nodes.len() - 1), Vec::new());
    for (effect, from, step) in outward {
        let (node, means) = effect_node(inquiry, effect, canvas.picture.nodes[from].key);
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
}

fn effect_node(inquiry: &Inquiry<'_>, effect: &Effect, hop: Key) -> (Node, Means) {
    let (node, means) = match effect {
        Effect::Database(access, table) => {
            let (title, detail) = table.as_deref().map_or(("database", ""), |it| (it, "table"));
            // Tables that have no name need not be the same.
            let key =
                table.as_ref().map_or(Key::of(("database", hop)), |it| Key::of(("table", it.to_lowercase())));
            let node = Node::new(key, Look::Table, title, detail);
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
