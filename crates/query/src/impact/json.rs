//! The impact of a change, as JSON.

use crowfly_resolve::FileId;
use serde_json::{Value, json};

use super::dangling::Evidence;
use super::reach::{Distance, Tests};
use super::{Affected, Report};
use crate::inquiry::Inquiry;
use crate::outline::{describe, window};
use crate::page::Page;
use crate::usage::Site;

pub(super) fn page(report: &Report<'_, '_>) -> Page {
    let (after, offset) = (report.after, report.after.request.offset);
    let changed = report.changes.iter().filter_map(|change| {
        let (tree, symbol) = report.latest(change)?;
        let mut value = describe(tree, symbol);
        value["change"] = change.how.label().into();
        let was = change.old.map(|old| report.before.resolver.qualified_name(old));
        if let Some(was) = was.filter(|was| value["qualified_name"] != **was) {
            value["was"] = was.into();
        }
        Some(value)
    });
    let top_levels =
        report.top_levels.iter().map(|&file| with(whole_file(after, file), json!({"change": "body"})));
    let dangling = report.dangling.iter().map(|it| {
        let resolution = match it.evidence {
            Evidence::Exact => "exact",
            Evidence::Override => "override",
            Evidence::Possible => "possible",
            Evidence::Mention => "mention",
        };
        with(
            place(after, it.site),
            json!({"of": report.before.resolver.qualified_name(it.lost), "resolution": resolution}),
        )
    });
    let affected = report.affected.iter().map(|&Affected { usage, of, is_exact, .. }| {
        with(
            place(after, usage.site),
            json!({"of": after.resolver.qualified_name(of), "resolution": resolution(!is_exact)}),
        )
    });
    // Every file comes once before any comes again, so that the first page names the most files.
    let mut tests: Vec<(usize, Value)> =
        report.tests.iter().flat_map(|it| tests(after, it).into_iter().enumerate()).collect();
    tests.sort_by_key(|&(rank, _)| rank > 0);
    let lists: [(&str, Vec<Value>); 4] = [
        ("changed", changed.chain(top_levels).collect()),
        ("affected", affected.collect()),
        ("dangling", dangling.collect()),
        ("tests", tests.into_iter().map(|(_, it)| it).collect()),
    ];
    let left = lists.iter().map(|(_, list)| list.len()).max().unwrap_or(0).saturating_sub(offset);
    after.budget.longest(left, |count| {
        let mut value = Value::from_iter(
            lists.iter().map(|(key, list)| (*key, Value::from(window(list, offset, count)))),
        );
        value["tests_complete"] = (!report.is_capped).into();
        value["next_offset"] = (count < left).then_some(offset + count).into();
        after.json_page(value)
    })
}

fn tests(after: &Inquiry<'_>, tests: &Tests) -> Vec<Value> {
    let far = |value, it: Distance| {
        with(value, json!({"depth": it.steps, "resolution": resolution(it.is_possible)}))
    };
    let test = |&(symbol, distance)| {
        far(place(after, Site { file: tests.file, offset: after.view.definition(symbol).offset }), distance)
    };
    if tests.symbols.is_empty() {
        vec![far(whole_file(after, tests.file), tests.distance)]
    } else {
        tests.symbols.iter().map(test).collect()
    }
}

fn resolution(is_possible: bool) -> &'static str {
    if is_possible { "possible" } else { "exact" }
}

/// A site with the name of the symbol around it, else with that of its file.
fn place(inquiry: &Inquiry<'_>, Site { file, offset }: Site) -> Value {
    let view = inquiry.view;
    let name = view
        .enclosing(file, offset)
        .map_or_else(|| view.path(file).to_owned(), |it| inquiry.resolver.qualified_name(it));
    with(json!(view.place(file, offset)), json!({"qualified_name": name}))
}

fn whole_file(inquiry: &Inquiry<'_>, file: FileId) -> Value {
    with(json!(inquiry.view.place(file, 0)), json!({"qualified_name": inquiry.view.path(file)}))
}

fn with(mut value: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut value, more) {
        object.extend(more);
    }
    value
}
