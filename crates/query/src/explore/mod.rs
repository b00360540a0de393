//! How does this work? From words to the code that matters.

mod map;
mod services;
mod story;
mod text;
mod wide;

use crowfly_analysis::Site;
use crowfly_analysis::explore::{self, Findings, Hop};
use serde_json::{Value, json};

use crate::excerpt::line_at;
use crate::inquiry::Inquiry;
use crate::outline::{describe, resolution, window};
use crate::page::Page;
use crate::select::{Wanted, select};
use crate::{Answer, Error, Format, route};

const MAX_BYTES: usize = 16 << 10;

pub(crate) fn answer(inquiry: &Inquiry<'_>, text: &str) -> Result<Answer, Error> {
    if text.trim().is_empty() {
        return Ok(map::answer(inquiry));
    }
    if text.len() > MAX_BYTES {
        return Err(Error::Argument(format!(
            "query is longer than {MAX_BYTES} bytes. Give the sentence or names that matter"
        )));
    }
    let findings =
        explore::search(&inquiry.analysis, text, |selector| select(inquiry, selector, Wanted::Function));
    let unmatched = route::unmatched(inquiry, text);
    let page = match inquiry.request.format {
        Format::Json => json_page(inquiry, &findings, unmatched.as_deref()),
        _ => inquiry.compose(&[()], |(), budget| {
            let mut page = unmatched.as_ref().map(Page::of_line).unwrap_or_default();
            let budget = budget.after(&page);
            page.append(
                &story::page(inquiry, &findings, budget)
                    .unwrap_or_else(|| text::page(inquiry, &findings, budget)),
            );
            page
        }),
    };
    let found = !(findings.ranked.items.is_empty()
        && findings.literals.items.is_empty()
        && findings.routes.items.is_empty());
    Ok(Answer::new(page, found))
}

fn json_page(inquiry: &Inquiry<'_>, findings: &Findings, unmatched: Option<&str>) -> Page {
    let (view, offset) = (inquiry.view, inquiry.request.offset);
    let left = findings.ranked.items.len().saturating_sub(offset);
    let with_source = |site: Site| {
        let mut value = json!(view.place(site));
        value["source"] = line_at(view, site).into();
        value
    };
    let calls = findings.calls(&inquiry.analysis, offset).items;
    let call = |hop: &Hop| {
        let mut value = json!(view.place(hop.site));
        (value["from"], value["to"]) = (inquiry.name(hop.from).into(), inquiry.name(hop.to).into());
        value["resolution"] = resolution(hop.verdict).into();
        value
    };
    inquiry.budget.longest(left, |count| {
        // On a page with few symbols the other lists are short too.
        let few = count.div_ceil(4).max(usize::from(left == 0) * 2);
        let few = if count == left && left > 0 { usize::MAX } else { few };
        inquiry.json_page(json!({
            "symbols": window(&findings.ranked.items, offset, count).iter().map(|it| describe(inquiry, it.symbol)).collect::<Value>(),
            "calls": calls.iter().take(few - usize::from(count == 1 && left > 1)).map(call).collect::<Value>(),
            "routes": findings.routes.items.iter().take(few).map(|it| route::json(inquiry, it)).collect::<Value>(),
            "unmatched_url": unmatched,
            "literals": findings.literals.items.iter().take(few).map(|&it| with_source(it)).collect::<Value>(),
            "next_offset": (count < left).then_some(offset + count),
        }))
    })
}
