//! A flow as JSON.

use crowfly_analysis::flows::{Effect, Step, Target};
use serde_json::{Value, json};

use super::{MOST_NAMED, Numbered, Part, Story};
use crate::callers::json_edge;
use crate::excerpt::statement;
use crate::inquiry::Inquiry;
use crate::outline::{describe, resolution};
use crate::page::Page;
use crate::{link, suggest};

pub(super) fn page(inquiry: &Inquiry<'_>, parts: &[Part<'_, '_>]) -> Page {
    let (mut stories, mut choices, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        match part {
            Part::Story(story) => stories.push(story),
            Part::Choice(_, symbols) => choices.extend(symbols),
            Part::Unknown(it) => unknown.push(it),
        }
    }
    let longest = stories.iter().map(|it| it.flow.order.len()).chain([choices.len()]).max().unwrap_or(0);
    inquiry.budget.longest(longest, |count| {
        inquiry.json_page(json!({
            "flows": stories.iter().map(|it| it.json(count)).collect::<Value>(),
            "ambiguous": choices.iter().take(count).map(|&&it| describe(inquiry, it)).collect::<Value>(),
            "unknown": suggest::json(unknown.iter().copied()),
        }))
    })
}

impl Story<'_, '_> {
    fn json(&self, count: usize) -> Value {
        let (inquiry, numbered) = (self.inquiry, Numbered::new(&self.flow, count));
        let target = |it: &Target| {
            let hop = &self.flow.hops[it.hop];
            json!({
                "qualified_name": inquiry.qualified_name(hop.symbol),
                "definition": inquiry.view.place_of(hop.symbol),
                "resolution": resolution(it.verdict),
                "hop": numbered.number(it.hop),
                "effects": super::effects(self.inquiry, &hop.effects),
            })
        };
        let step = |it: &Step| {
            let mut value = json!(inquiry.view.place(it.site));
            value["source"] = statement(inquiry.view, it.site.file, it.span).into();
            value["targets"] = it.targets.iter().map(target).collect();
            value["effect"] = super::effects(self.inquiry, &it.effect).pop().into();
            if let Some(id) = it.effect.as_ref().and_then(Effect::message) {
                link::mark(inquiry, id, &mut value);
            }
            value
        };
        let hop = |&position: &usize| {
            let hop = &self.flow.hops[position];
            let mut value = describe(inquiry, hop.symbol);
            value["steps"] = hop.steps.iter().filter(|it| self.matters(it, &numbered)).map(step).collect();
            value
        };
        json!({
            "reached_from": self.callers.iter().take(MOST_NAMED).map(|it| json_edge(inquiry, it)).collect::<Value>(),
            "hops": numbered.0.iter().map(hop).collect::<Value>(),
            "complete": count >= self.flow.order.len() && !self.flow.is_truncated,
        })
    }
}
