//! The impact of a change, as JSON.

use crowfly_analysis::Site;
use crowfly_analysis::impact::{
    Affected, Check, DanglingKind, Distance, Lost, Reason, Status, Test, TestFile, Unfollowed,
};
use crowfly_resolve::FileId;
use serde_json::{Value, json};

use super::{Report, label, todo};
use crate::caveats;
use crate::estimates;
use crate::excerpt::source_line;
use crate::inquiry::Inquiry;
use crate::outline::{describe, resolution, window};
use crate::page::Page;

pub(super) fn page(report: &Report<'_, '_>) -> Page {
    let (after, offset) = (report.after, report.after.request.offset);
    let changed = report.impact.changes.iter().filter_map(|change| {
        let (tree, symbol) = report.latest(change)?;
        let mut value = describe(tree, symbol);
        value["change"] = label(change.kind).into();
        let was = change.old.map(|old| report.before.analysis.resolver.qualified_name(old));
        if let Some(was) = was.filter(|was| value["qualified_name"] != **was) {
            value["was"] = was.into();
        }
        Some(value)
    });
    let top_levels = report
        .impact
        .top_levels
        .iter()
        .chain(&report.impact.mappers)
        .map(|&file| with(whole_file(after, file), json!({"change": "body"})));
    let dangling = report.impact.dangling.iter().map(|it| {
        let resolution = match it.kind {
            DanglingKind::Exact => "exact",
            DanglingKind::Override => "override",
            DanglingKind::Possible => "possible",
            DanglingKind::Mention => "mention",
        };
        let of = match it.lost {
            Lost::Symbol(symbol) => report.before.analysis.resolver.qualified_name(symbol),
            Lost::File(file) => report.before.view.path(file).to_owned(),
        };
        with(place(after, it.site), json!({"of": of, "resolution": resolution}))
    });
    let affected = report.impact.affected.iter().map(|&Affected { usage, of, link, .. }| {
        let resolver = &after.analysis.resolver;
        let mut value = json!({"of": resolver.qualified_name(of), "resolution": resolution(usage.verdict)});
        estimates::mark(resolver, usage.estimate, &mut value);
        link.into_iter().for_each(|id| crate::link::mark(after, id, &mut value));
        with(place(after, usage.site), value)
    });
    // Every file comes once before any comes again, so that the first page names the most files.
    let mut tests: Vec<(usize, Value)> =
        report.impact.tests.items.iter().flat_map(|it| tests(after, it).into_iter().enumerate()).collect();
    tests.sort_by_key(|&(rank, _)| rank > 0);
    let checks = &report.impact.checks;
    let open =
        |status| checks.open.iter().filter(|it| it.status == status).map(|it| check(after, it)).collect();
    // An item takes more than eight tokens, and describing one takes a while.
    let most = offset.saturating_add(after.budget.open_ended() / 8);
    let lists: [(&str, Vec<Value>); 7] = [
        ("changed", changed.chain(top_levels).take(most).collect()),
        ("affected", affected.take(most).collect()),
        ("dangling", dangling.take(most).collect()),
        ("tests", tests.into_iter().map(|(_, it)| it).collect()),
        ("to_edit", open(Status::ToEdit)),
        ("cannot_tell", open(Status::Unsure)),
        ("not_source", report.impact.other_paths.iter().map(|it| it.as_str().into()).collect()),
    ];
    let undecided = Vec::from_iter(report.impact.undecided.iter().map(|it| it.site));
    let left = lists.iter().map(|(_, list)| list.len()).max().unwrap_or(0).saturating_sub(offset);
    after.budget.longest(left, |count| {
        let mut value = Value::from_iter(
            lists.iter().map(|(key, list)| (*key, Value::from(window(list, offset, count)))),
        );
        value["tests_complete"] = (!report.impact.tests.is_truncated).into();
        value["dangling_complete"] = report.is_dangling_complete().into();
        if !checks.leaders.is_empty() {
            let declarations = checks.done.iter().filter(|it| it.is_declaration()).count();
            value["done"] = json!({"declarations": declarations, "uses": checks.done.len() - declarations});
            value["none_left"] = report.is_none_left().into();
        }
        if !checks.mentions.is_empty() {
            value["not_checked"] = caveats::places_json(after, &checks.mentions);
        }
        let Unfollowed { entries, requests } = &report.impact.unfollowed;
        if !entries.is_empty() || !requests.is_empty() {
            let entries = Vec::from_iter(entries.iter().map(|&it| after.view.site_of(it)));
            value["not_followed"] = json!({"entries": caveats::places_json(after, &entries), "requests": caveats::places_json(after, requests)});
        }
        if !report.impact.unsearched.is_empty() {
            let sites = Vec::from_iter(report.impact.unsearched.iter().map(|&it| after.view.site_of(it)));
            value["uses_not_searched"] = caveats::places_json(after, &sites);
        }
        if !undecided.is_empty() {
            value["undecided"] = caveats::places_json(after, &undecided);
        }
        if !report.uncompared.is_empty() {
            value["not_compared"] = caveats::unread_json(&report.uncompared);
        }
        value["next_offset"] = (count < left).then_some(offset + count).into();
        after.json_page(value)
    })
}

fn check(after: &Inquiry<'_>, check: &Check) -> Value {
    let reason = match check.reason {
        Reason::Signature => "signature",
        Reason::IgnoresParameter => "ignores_parameter",
        Reason::LibraryBase => "library_base",
        Reason::MissingMember => "missing_member",
        Reason::Accessor => "accessor",
        Reason::MissingArgument => "missing_argument",
        Reason::SurplusArgument => "surplus_argument",
        Reason::Keyword => "keyword",
        Reason::ArgumentType => "argument_type",
        Reason::Displaced => "displaced_argument",
        Reason::Spread => "spread",
        Reason::Rebound(_) => "other_overload",
        Reason::Callback => "callback",
        Reason::Modifiers => "modifiers",
        Reason::LostParameter => "lost_parameter",
        Reason::Read => "read",
        Reason::Write => "write",
        Reason::Return => "return",
        Reason::Unproven => "unproven",
        Reason::Syntax => "syntax",
    };
    let text = |line| json!({"line": line, "text": source_line(after.view, check.site.file, line)});
    let source = Vec::from_iter(todo::lines_of(after.view, check).map(text));
    let of = after.analysis.resolver.qualified_name(check.of);
    with(place(after, check.site), json!({"of": of, "reason": reason, "source": source}))
}

fn tests(after: &Inquiry<'_>, file: &TestFile) -> Vec<Value> {
    let far = |value, it: Distance| {
        let resolution = if it.is_possible { "possible" } else { "exact" };
        with(value, json!({"depth": it.steps, "resolution": resolution}))
    };
    let test = |&Test { symbol, distance }| far(place(after, after.view.site_of(symbol)), distance);
    if file.tests.is_empty() {
        vec![far(whole_file(after, file.file), file.distance)]
    } else {
        file.tests.iter().map(test).collect()
    }
}

/// A site with the name of the symbol around it, else with that of its file.
fn place(inquiry: &Inquiry<'_>, site: Site) -> Value {
    let view = inquiry.view;
    let name = view
        .enclosing(site)
        .map_or_else(|| view.path(site.file).to_owned(), |it| inquiry.analysis.resolver.qualified_name(it));
    with(json!(view.place(site)), json!({"qualified_name": name}))
}

fn whole_file(inquiry: &Inquiry<'_>, file: FileId) -> Value {
    with(
        json!(inquiry.view.place(Site { file, offset: 0 })),
        json!({"qualified_name": inquiry.view.path(file)}),
    )
}

fn with(mut value: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut value, more) {
        object.extend(more);
    }
    value
}
