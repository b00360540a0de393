//! The answer to a rename, as JSON.

use crowfly_analysis::rename::{Cause, Edit, Group};
use serde_json::json;

use super::{Outcome, summary, undecided};
use crate::caveats;
use crate::estimates;
use crate::excerpt::line_at;
use crate::inquiry::Inquiry;
use crate::outline::{describe, window};
use crate::page::Page;

/// The items are the places that are left, then the edits. Places are those before the rename.
pub(super) fn page(inquiry: &Inquiry<'_>, outcome: &Outcome<'_>) -> Page {
    let (view, plan, offset) = (inquiry.view, &outcome.plan, outcome.request.offset);
    let left =
        Vec::from_iter(plan.left.iter().flat_map(|group| group.edits.iter().map(move |it| (group, it))));
    let left_place = |&(group, edit): &(&Group, &Edit)| {
        let mut value = json!(view.place(edit.site));
        value["group"] = group.id.as_str().into();
        value["kind"] = undecided::label(group.doubt).into();
        value["source"] = line_at(view, edit.site).into();
        estimates::mark(&inquiry.analysis.resolver, group.estimate_at(edit.site), &mut value);
        value
    };
    let edit_place = |edit: &Edit| {
        let mut value = json!(view.place(edit.site));
        value["kind"] = match edit.cause {
            Cause::Definition => "definition",
            Cause::Use(role) => role.label(),
            Cause::Comment => "comment",
            Cause::Included => "included",
        }
        .into();
        value["text"] = edit.text.as_str().into();
        value
    };
    let symbols = plan.subjects.iter().map(|it| {
        let mut value = describe(inquiry, it.symbol);
        let places = inquiry.analysis.resolver.places(it.symbol).into_iter().filter(|&it| view.is_ours(it));
        value["places"] = places.map(|it| json!(view.place_of(it))).collect();
        value["to"] = it.new.as_str().into();
        value
    });
    let (symbols, total) = (Vec::from_iter(symbols), left.len() + plan.edits.len());
    let moves =
        Vec::from_iter(plan.moves.iter().map(|(&file, to)| json!({"from": view.path(file), "to": to})));
    inquiry.budget.longest(total.saturating_sub(offset), |count| {
        let shown_left = window(&left, offset, count);
        let edits = window(&plan.edits, offset.saturating_sub(left.len()), count - shown_left.len());
        let most = if inquiry.budget.0.is_some() { 1 } else { usize::MAX };
        inquiry.json_page(json!({
            "written": outcome.request.write,
            "symbols": window(&symbols, 0, most),
            "edits": Vec::from_iter(edits.iter().map(edit_place)),
            "left": Vec::from_iter(shown_left.iter().map(left_place)),
            "moves": moves,
            "kept": Vec::from_iter(plan.kept.iter().take(most).map(|&it| describe(inquiry, it))),
            "warnings": Vec::from_iter(plan.hazards.iter().take(most.max(4)).map(|it| summary::describe(inquiry, it))),
            "unconfirmed": caveats::places_json(inquiry, &outcome.unconfirmed),
            "totals": {
                "symbols": symbols.len(),
                "edits": plan.edits.len(),
                "left": left.len(),
                "kept": plan.kept.len(),
                "warnings": plan.hazards.len(),
                "others": plan.others.len(),
            },
            "next_offset": (offset + count < total).then_some(offset + count),
        }))
    })
}
