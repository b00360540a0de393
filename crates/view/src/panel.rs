//! The side panel, and the lists that it shares with the results of a search.

use crowfly_query::picture::{Action, Excerpt, Line, LineKind, Panel, Place, Row, Section};
use maud::{Markup, html};

use crate::links::{Links, breakable};

pub(crate) fn of(links: Links<'_>, panel: &Panel) -> Markup {
    let close = links.href(Some(&Action::Select(None))).filter(|_| links.picture.address.has_selection());
    html! {
        aside #panel tabindex="0" aria-label="Details" {
            div.subject {
                p.kind { (panel.kind) }
                @if let Some(href) = close { a #close href=(href) title="Select nothing (Esc)" aria-label="Select nothing" { "×" } }
                h2 { (breakable(&panel.title)) }
                @if let Some(place) = &panel.place { (links.place(place)) }
                @for remark in &panel.remarks { p { (remark) } }
                @if links.is_live() {
                    p.choices {
                        @for it in &panel.choices { a.button href=[links.href(Some(&it.action))] { (it.text) } }
                        @if let Some(place) = &panel.place { a.button href=[links.in_editor(place)] { "Open in editor" } }
                    }
                }
            }
            @for it in &panel.excerpts { (excerpt(links, it)) }
            @for it in &panel.sections { (section(links, it, html! { h3 { (heading(it)) } })) }
        }
    }
}

/// A list that stands in place of a drawing.
pub(crate) fn list(links: Links<'_>, list: &Section) -> Markup {
    section(links, list, html! { h2 { (heading(list)) } })
}

fn heading(section: &Section) -> Markup {
    html! { (section.heading) " " span.count { (section.total) } }
}

fn section(links: Links<'_>, section: &Section, heading: Markup) -> Markup {
    html! {
        details.list open {
            summary { (heading) }
            ul { @for it in &section.rows { (row(links, it)) } }
            (more(links, section.total.saturating_sub(section.rows.len()), "more"))
        }
    }
}

fn more(links: Links<'_>, count: usize, what: &str) -> Markup {
    let action = links.picture.address.can_grow().then_some(&Action::More);
    html! { @if count > 0 { p.more { a href=[links.href(action)] { "and " (count) " " (what) } } } }
}

fn row(links: Links<'_>, row: &Row) -> Markup {
    html! {
        li {
            span.name { (links.text(&row.text, row.action.as_ref())) }
            @if row.is_possible { " " span.doubt { "possible" } }
            @if !row.tag.is_empty() { " " span.tag { (row.tag) } }
            @if let Some(place) = &row.place { (links.place(place)) }
            @if !row.source.is_empty() { code { (row.source) } }
        }
    }
}

fn excerpt(links: Links<'_>, excerpt: &Excerpt) -> Markup {
    let indent = |it: &Line| it.text.len() - it.text.trim_start_matches([' ', '\t']).len();
    let least = excerpt.lines.iter().filter(|it| !it.text.trim().is_empty()).map(indent).min().unwrap_or(0);
    let is_compact = excerpt.lines.iter().any(|it| it.text.starts_with(' ') && indent(it) == least + 2);
    let mut previous = None;
    let lines = excerpt.lines.iter().map(|line| {
        let is_present = line.kind != LineKind::Removed;
        let follows_gap = is_present && previous.replace(line.number).is_some_and(|it| it + 1 < line.number);
        let place = excerpt.path.clone().filter(|_| is_present).map(|path| Place { path, line: line.number, column: 1 });
        let (class, sign) = match line.kind {
            LineKind::Plain => ("", ""),
            LineKind::Comment => ("comment", ""),
            LineKind::Marked => ("marked", ""),
            LineKind::Added => ("added", "+"),
            LineKind::Removed => ("removed", "−"),
        };
        html! {
            div.(class).after-gap[follows_gap] {
                a.number href=[place.and_then(|it| links.in_editor(&it))] tabindex="-1" { (sign) (line.number) }
                code.indent { (line.text.get(least..indent(line)).unwrap_or_default()) }
                code.words { (line.text[indent(line)..]) }
            }
        }
    });
    let lines = Vec::from_iter(lines);
    html! {
        details.list open {
            summary { h3 { "Source" } }
            div.source.wide-indents[!is_compact] tabindex="0" role="group" aria-label="Source" { @for line in lines { (line) } }
            (more(links, excerpt.left_out, "more lines"))
        }
    }
}
