//! The answer about a symbol, as JSON.

use std::cell::{OnceCell, RefCell};

use crowfly_analysis::family::Tie;
use crowfly_analysis::links::Link;
use crowfly_analysis::other_names::OtherName;
use crowfly_analysis::usages::{Estimate, MentionKind, Other, RelatedUse, Usages, Use};
use crowfly_analysis::{Site, Verdict};
use crowfly_facts::Role;
use serde_json::{Value, json};

use super::accounting::{other_name, other_owners};
use super::definition::{Head, Relation};
use super::{Part, find, finder};
use crate::budget::{Cursor, estimate};
use crate::excerpt::{line_at, signature, summary};
use crate::inquiry::Inquiry;
use crate::outline::{Outline, describe, resolution, window};
use crate::page::Page;
use crate::{Shown, estimates, layers, link, suggest};

const PLACES: &str = "places";

/// A symbol's items are its references, then its mentions. One without any is an item itself.
pub(super) fn page(inquiry: &Inquiry<'_>, parts: &[Part], shown: Option<Shown>) -> Page {
    let (mut symbols, mut outlines, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        match part {
            Part::Symbols { symbols: matches, .. } => {
                symbols.extend(matches.iter().map(|&it| (it, OnceCell::new(), OnceCell::new())))
            }
            Part::File(outline) => outlines.push(outline),
            Part::Unknown(it) => unknown.push(it),
        }
    }
    let finder = RefCell::new(finder(inquiry, shown));
    // Symbols are searched as the page reaches them.
    inquiry.budget.longest(inquiry.budget.open_ended(), |count| {
        let mut cursor = Cursor::new(inquiry.request.offset, count);
        let mut listed = Vec::new();
        for (symbol, usage, head) in &symbols {
            let usage: &Usages =
                usage.get_or_init(|| find(inquiry, &mut finder.borrow_mut(), &[*symbol], shown));
            let range = cursor.take(reference_count(usage) + usage.mentions.len());
            let head =
                || head.get_or_init(|| Head::new(inquiry, *symbol).with_family(inquiry, &usage.relatives));
            listed.extend(range.map(|(offset, count)| entry(inquiry, head(), usage, offset, count)));
            if cursor.next_offset().is_some() {
                break;
            }
        }
        let file =
            |it: &&Outline| cursor.take(it.len()).map(|(offset, count)| it.json(inquiry, offset, count));
        let files: Vec<Value> = outlines.iter().filter_map(file).collect();
        inquiry.json_page(json!({
            "symbols": listed,
            "files": files,
            "unknown": suggest::json(unknown.iter().copied()),
            "next_offset": cursor.next_offset(),
        }))
    })
}

/// How long the lists of a symbol's places and relatives may be. They come on every page, so together they get half of it.
fn most_relatives(inquiry: &Inquiry<'_>, head: &Head) -> usize {
    let Some(tokens) = inquiry.budget.0 else { return usize::MAX };
    let cost = |position: usize| {
        let relatives =
            head.relatives.iter().filter_map(|it| Some(describe(inquiry, *it.symbols.get(position)?)));
        let all = relatives.chain(head.places.get(position).map(|&it| json!(inquiry.view.place_of(it))));
        all.map(|it| estimate(&it.to_string())).sum::<usize>()
    };
    let mut spent = 0;
    let fitting = (0..).map(cost).take_while(|&cost| {
        spent += cost;
        cost > 0 && spent <= tokens / 2
    });
    fitting.count().max(1)
}

fn entry(inquiry: &Inquiry<'_>, head: &Head, usage: &Usages, offset: usize, count: usize) -> Value {
    let (view, symbol) = (inquiry.view, head.symbol);
    let place = |site: Site| json!(view.place(site));
    let mut value = describe(inquiry, symbol);
    value["signature"] = signature(view, head.places[0]).into();
    value["doc"] = summary(view, head.places[0]).into();
    let lists = head.relatives.iter().map(|it| (it.key, &it.symbols)).chain([(PLACES, &head.places)]);
    let most = most_relatives(inquiry, head);
    value[PLACES] = json!(head.places.iter().take(most).map(|&it| view.place_of(it)).collect::<Vec<_>>());
    for Relation { key, symbols, .. } in &head.relatives {
        value[key] = symbols.iter().take(most).map(|&it| describe(inquiry, it)).collect();
    }
    for (key, symbols) in lists.filter(|(_, it)| it.len() > most) {
        value["not_listed"][key] = (symbols.len() - most).into();
    }

    if !head.other_names.is_empty() {
        let name = |it: &OtherName| json!({"name": it.name, "kind": it.kind.label(), "origin": it.origin, "follows_field": it.follows_field});
        value["other_names"] = head.other_names.iter().map(name).collect();
    }
    // It is the relative that such a use is proven to name, so it is not exact.
    let related = usage.related.iter().map(|&RelatedUse { site, role, relative }| {
        (
            Use { site, role, verdict: Verdict::Via(relative.symbol), estimate: Estimate::Open },
            Some(relative.tie),
        )
    });
    let own = |it: &Use| (*it, None);
    let uses = usage.exact[0].iter().map(own).chain(related).chain(usage.possible.iter().map(own));
    let mut references: Vec<Value> =
        uses.skip(offset).take(count).map(|(it, tie)| reference(inquiry, &it, tie)).collect();
    let before_links = reference_count(usage) - usage.links.len();
    let links = window(&usage.links, offset.saturating_sub(before_links), count - references.len());
    references.extend(links.iter().map(|it| linked(inquiry, it)));
    let mentions =
        window(&usage.mentions, offset.saturating_sub(reference_count(usage)), count - references.len());
    value["references"] = references.into();
    value["mentions"] =
        mentions.iter().map(|it| with(place(it.site), "kind", mention_label(it.kind))).collect();
    value["totals"] = json!({
        "definitions": usage.definitions.len() + usage.related_definitions.len(),
        "exact": usage.exact[0].len(),
        "possible": usage.possible.len() + usage.related.len() + usage.links.len(),
        "mentions": usage.mentions.len(),
        "others": usage.others.len(),
    });
    if inquiry.budget.0.is_none() {
        let related = usage.related_definitions.iter().map(|it| {
            with(place(it.site), "via", inquiry.analysis.resolver.qualified_name(it.relative.symbol))
        });
        value["definitions"] = usage.definitions.iter().map(|&site| place(site)).chain(related).collect();
        let other =
            |&Other { site, owner }| with(place(site), "belongs_to", other_name(inquiry, owner, &[symbol]));
        value["others"] = usage.others.iter().map(other).collect();
    } else {
        value["other_owners"] = other_owners(inquiry, &usage.others, &[symbol]).into_iter().take(8).collect();
    }
    value
}

fn reference_count(usage: &Usages) -> usize {
    usage.exact[0].len() + usage.related.len() + usage.possible.len() + usage.links.len()
}

/// The token of a link names something else, so it is not exact.
fn linked(inquiry: &Inquiry<'_>, it: &Link) -> Value {
    let usage = Use { site: it.site, role: Role::Call, verdict: Verdict::Possible, estimate: Estimate::Open };
    let mut value = with(reference(inquiry, &usage, None), "proven", it.receiver.is_proven);
    link::mark(inquiry, it.message, &mut value);
    value
}

fn reference(inquiry: &Inquiry<'_>, it: &Use, tie: Option<Tie>) -> Value {
    let view = inquiry.view;
    let mut value = json!(view.place(it.site));
    value["role"] = it.role.label().into();
    value["resolution"] = resolution(it.verdict).into();
    estimates::mark(&inquiry.analysis.resolver, it.estimate, &mut value);
    if let Some(via) = it.verdict.via() {
        value["via"] = inquiry.analysis.resolver.qualified_name(via).into();
    }
    if let Some(tie) = tie {
        value["tie"] = tie_label(tie).into();
    }
    if let Some(layer) = layers::of(view, it.site) {
        value["layer"] = layers::key(layer).into();
    }
    value["enclosing"] = view.enclosing(it.site).map(|it| inquiry.name(it)).into();
    with(value, "source", line_at(view, it.site))
}

fn tie_label(tie: Tie) -> &'static str {
    match tie {
        Tie::Itself | Tie::Override => "override",
        Tie::Accessor => "accessor",
        Tie::Parameter => "parameter",
        Tie::Constructor => "constructor",
        Tie::Query => "query",
        Tie::Copy => "copy",
        Tie::Column => "column",
        Tie::Stored => "stored",
        Tie::Server => "server",
        Tie::Generated => "generated",
        Tie::Embedding => "embedding",
    }
}

fn mention_label(kind: MentionKind) -> &'static str {
    match kind {
        MentionKind::Text => "text",
        MentionKind::Prose => "docs",
        MentionKind::Migration => "migration",
        MentionKind::Comment => "comment",
        MentionKind::LongerName => "longer_name",
    }
}

fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}
