//! Calls as a Mermaid or Graphviz diagram. Names only ever stand in quoted labels.

use std::collections::BTreeMap;

use crowfly_analysis::Verdict;
use crowfly_analysis::calls::{Direction, Edge};
use crowfly_resolve::{FileId, Symbol};

use crate::Diagram;
use crate::inquiry::Inquiry;
use crate::page::{Page, Style};

/// A symbol, or the code at the top level of a file.
type Node = (FileId, Option<Symbol>);

/// Calls that are not exact are dashed.
pub(super) fn page<'e>(
    inquiry: &Inquiry<'_>,
    syntax: Diagram,
    subjects: &[Symbol],
    edges: impl Iterator<Item = &'e Edge>,
) -> Page {
    let mut nodes: Vec<Node> = Vec::new();
    let mut numbers: BTreeMap<Node, usize> = BTreeMap::new();
    let mut number = |file, symbol: Option<Symbol>| {
        let node = (symbol.map_or(file, |it| it.file), symbol);
        *numbers.entry(node).or_insert_with(|| {
            nodes.push(node);
            nodes.len() - 1
        })
    };
    for &subject in subjects {
        number(subject.file, Some(subject));
    }
    let mut arrows: BTreeMap<(usize, usize), bool> = BTreeMap::new();
    for edge in edges {
        let (near, far) = (number(edge.site.file, Some(edge.near)), number(edge.site.file, edge.far));
        *arrows
            .entry(if edge.direction == Direction::Outgoing { (near, far) } else { (far, near) })
            .or_default() |= edge.verdict == Verdict::Exact;
    }
    let mut lines = Vec::new();
    for (number, &(file, symbol)) in nodes.iter().enumerate() {
        let label = symbol.map_or_else(|| inquiry.view.path(file).to_owned(), |it| inquiry.label(it));
        lines.push(match syntax {
            Diagram::Mermaid => format!("  n{number}[\"{}\"]", entities(&label, "#")),
            Diagram::Dot => {
                format!("  n{number} [label=\"{}\"];", entities(&label, "&#").replace("&#92;", "\\\\"))
            }
        });
    }
    lines.extend(arrows.iter().map(|((from, to), &is_exact)| match syntax {
        Diagram::Mermaid => format!("  n{from} {} n{to}", if is_exact { "-->" } else { "-.->" }),
        Diagram::Dot => format!("  n{from} -> n{to}{};", if is_exact { "" } else { " [style=dashed]" }),
    }));
    let (head, tail) = match syntax {
        Diagram::Mermaid => ("flowchart LR", None),
        Diagram::Dot => ("digraph calls { rankdir=LR; node [shape=box];", Some("}")),
    };
    let mut page = Page::default();
    for line in [head].into_iter().chain(lines.iter().map(String::as_str)).chain(tail) {
        page.line(Style::Plain, line);
    }
    page
}

/// Writes as a numeric entity whatever could be markup. In Mermaid that includes `__init__`.
fn entities(label: &str, lead: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || " .:/-".contains(it) || it == '_' && lead != "#";
    label
        .chars()
        .map(|it| if is_plain(it) { it.to_string() } else { format!("{lead}{};", it as u32) })
        .collect()
}
