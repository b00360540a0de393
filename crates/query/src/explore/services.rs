//! The part of the map that says which services and modules call which.

use crowfly_analysis::services::{Arrow, Graph, LinkCount};
use serde_json::{Value, json};

use crate::page::{Page, Style, counted};

/// Puts the first arrows, a line for each service that they start from.
pub(super) fn put(graph: &Graph<'_>, count: usize, page: &mut Page) {
    let mut shown = Vec::from_iter(graph.arrows.iter().take(count));
    if shown.is_empty() {
        return;
    }
    let among = if graph.is_sampled { ", in a sample of the files" } else { "" };
    page.line(
        Style::Heading,
        format!("What calls what, with the links sent and the files that use it{among}"),
    );
    shown.sort_by_key(|arrow| graph.arrows.iter().position(|it| it.from == arrow.from));
    for arrows in shown.chunk_by(|left, right| left.from == right.from) {
        page.plain("  ").put(Style::Path, folder(graph, arrows[0].from)).plain(" ->");
        for (position, arrow) in arrows.iter().enumerate() {
            page.plain(if position == 0 { " " } else { ", " }).put(Style::Path, folder(graph, arrow.to));
            page.plain(format!(" ({})", counts(arrow)));
        }
        page.end_line();
    }
    if graph.arrows.len() > count {
        page.line(
            Style::Note,
            format!("  and {} lighter arrows: narrow with path", graph.arrows.len() - count),
        );
    }
}

fn folder<'a>(graph: &Graph<'a>, position: usize) -> &'a str {
    let folder = graph.services[position].folder;
    if folder.is_empty() { "./" } else { folder }
}

/// `12 http, 1 possible event, 3 files`.
fn counts(arrow: &Arrow) -> String {
    let of_medium = |it: &LinkCount| {
        let parts = [(it.proven, ""), (it.possible, "possible ")].into_iter().filter(|(count, _)| *count > 0);
        Vec::from_iter(parts.map(|(count, doubt)| format!("{count} {doubt}{}", it.medium.label())))
    };
    let files = (arrow.files > 0).then(|| counted(arrow.files, "file"));
    Vec::from_iter(arrow.links.iter().flat_map(of_medium).chain(files)).join(", ")
}

pub(super) fn services_json(graph: &Graph<'_>, count: usize) -> Value {
    let services = graph.services.iter().take(count);
    services.map(|it| json!({"path": it.folder, "kind": it.kind.label(), "files": it.files.len()})).collect()
}

pub(super) fn arrows_json(graph: &Graph<'_>, count: usize) -> Value {
    let link =
        |it: &LinkCount| json!({"kind": it.medium.label(), "exact": it.proven, "possible": it.possible});
    let arrow = |it: &Arrow| {
        json!({
            "from": graph.services[it.from].folder,
            "to": graph.services[it.to].folder,
            "files": it.files,
            "links": it.links.iter().map(link).collect::<Value>(),
        })
    };
    graph.arrows.iter().take(count).map(arrow).collect()
}
