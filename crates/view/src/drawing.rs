//! The boxes and arrows as SVG.

use std::fmt::Write;

use crowfly_query::picture::{Edge, Handle, Look, Node, Side};
use maud::{Markup, html};

use crate::layout::{Arrow, Block, Layout, LayoutError, Point, Rectangle, Route, Size};
use crate::links::Links;
use crate::measure::{DETAIL, LABEL, TITLE};

const PADDING: f64 = 12.0;
const LABEL_LINE: f64 = 13.0;
const HEAD_LENGTH: f64 = 8.0;
/// A handle takes this much of its box, at one end.
const HANDLE_WIDTH: f64 = 26.0;
/// A picture shrinks with its window, but only so far that it can be read.
pub(crate) const LEAST_SCALE: f64 = 0.75;

pub(crate) fn layout(links: Links<'_>) -> Result<Layout, LayoutError> {
    let picture = links.picture;
    let block = |it: &Node| Block {
        size: size(links, it),
        is_last: matches!(it.look, Look::Changed | Look::Added | Look::Removed),
    };
    let arrow = |it: &Edge| Arrow {
        from: it.from,
        to: it.to,
        label: label_size(&it.label),
        is_backward: it.is_backward,
    };
    let (blocks, arrows) =
        (Vec::from_iter(picture.nodes.iter().map(block)), Vec::from_iter(picture.edges.iter().map(arrow)));
    Layout::of(&blocks, &arrows, picture.runs_across)
}

pub(crate) fn of(links: Links<'_>) -> Result<Markup, LayoutError> {
    let (picture, layout) = (links.picture, layout(links)?);
    let (width, height) = (layout.size.width.ceil(), layout.size.height.ceil());
    let least_width = (!links.is_live()).then(|| format!("min-width: {:.0}px", width * LEAST_SCALE));
    Ok(html! {
        svg.drawing viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height) style=[least_width]
            role="group" aria-label=(picture.title) {
            @for (it, route) in picture.edges.iter().zip(&layout.routes) { (edge(links, it, route, layout.runs_across)) }
            @for (it, &place) in picture.nodes.iter().zip(&layout.boxes) { (node(links, it, place)) }
        }
    })
}

fn handle<'n>(links: Links<'_>, node: &'n Node) -> Option<&'n Handle> {
    node.handle.as_ref().filter(|_| links.is_live())
}

fn size(links: Links<'_>, node: &Node) -> Size {
    let badge = node.badge.as_deref().map_or(0.0, |it| label_size(it).width);
    let words = TITLE.fit(&node.title).width.max(DETAIL.fit(&node.detail).width).max(badge);
    let width = words + 2.0 * PADDING + handle(links, node).map_or(0.0, |_| HANDLE_WIDTH);
    Size { width, height: if node.detail.is_empty() { 32.0 } else { 46.0 } }
}

fn label_size(label: &str) -> Size {
    if label.is_empty() {
        return Size::default();
    }
    let lines = LABEL.wrap(label);
    let width = lines.iter().map(|it| it.width).fold(0.0, f64::max);
    Size { width: width + 10.0, height: lines.len() as f64 * LABEL_LINE + 4.0 }
}

fn class(look: Look) -> &'static str {
    match look {
        Look::Service => "service",
        Look::Folder => "folder",
        Look::File => "file",
        Look::Symbol => "symbol",
        Look::Subject => "subject",
        Look::Test => "test",
        Look::Message => "message",
        Look::Table => "table",
        Look::Changed => "changed",
        Look::Added => "added",
        Look::Removed => "removed",
        Look::Broken => "broken",
        Look::Fold => "fold",
        Look::Remark => "remark",
    }
}

fn node(links: Links<'_>, node: &Node, place: Rectangle) -> Markup {
    let (corner, Size { width, height }) = (place.corner(-1.0), place.size);
    let handle = handle(links, node);
    let left = PADDING + if handle.is_some_and(|it| it.side == Side::Callers) { HANDLE_WIDTH } else { 0.0 };
    let href = links.href(node.action.as_ref());
    let badge = |text: &str| {
        let size = label_size(text);
        pill("badge", text, Rectangle { centre: Point { x: width - 8.0 - size.width / 2.0, y: -2.5 }, size })
    };
    let description =
        node.badge.as_ref().map_or(node.description.clone(), |it| format!("{}, {it}", node.description));
    html! {
        g.node.(class(node.look)).selected[node.is_selected] transform=(format!("translate({:.1} {:.1})", corner.x, corner.y)) {
            a.box href=[&href] role=[href.is_none().then_some("img")] data-key=(node.key)
                aria-current=[node.is_selected.then_some("true")] {
                title { (description) }
                rect width=(width) height=(height) rx=(if matches!(node.look, Look::Message | Look::Fold) { 16 } else { 6 }) {}
                text.title x=(left) y=(height / 2.0 + if node.detail.is_empty() { 4.5 } else { -2.5 }) { (TITLE.fit(&node.title).shown) }
                @if !node.detail.is_empty() { text.detail x=(left) y=(height / 2.0 + 13.0) { (DETAIL.fit(&node.detail).shown) } }
            }
            @if let Some(it) = handle {
                @let x = if it.side == Side::Callers { HANDLE_WIDTH / 2.0 + 4.0 } else { width - HANDLE_WIDTH / 2.0 - 4.0 };
                a.handle href=[links.href(Some(&it.action))] data-key={ (node.key) "+" }
                    aria-expanded=(it.is_open) transform=(format!("translate({x:.1} {:.1})", height / 2.0)) {
                    title { (it.description) }
                    circle r="11" {}
                    path d=(if it.is_open { "M-5 0H5" } else { "M-5 0H5M0 -5V5" }) {}
                }
            }
            @if let Some(it) = &node.badge { (badge(it)) }
        }
    }
}

fn pill(class: &str, text: &str, place: Rectangle) -> Markup {
    let (corner, Size { width, height }) = (place.corner(-1.0), place.size);
    html! {
        g.(class) transform=(format!("translate({:.1} {:.1})", corner.x, corner.y)) {
            rect width=(width) height=(height) rx="8" {}
            @for (position, line) in LABEL.wrap(text).iter().enumerate() {
                text x=(width / 2.0) y=((position + 1) as f64 * LABEL_LINE - 0.5) { (line.shown) }
            }
        }
    }
}

fn edge(links: Links<'_>, edge: &Edge, route: &Route, runs_across: bool) -> Markup {
    let (nodes, href) = (&links.picture.nodes, links.href(edge.action.as_ref()));
    let (line, head) = curve(&route.points, runs_across, !edge.is_tether);
    let thickness = (1.2 + (edge.weight.max(1) as f64).log10() * 0.8).min(3.6);
    html! {
        // The panel lists what the arrows say, so they are no stops for the Tab key.
        a.edge.possible[edge.is_possible].link[edge.is_link].alarming[edge.is_alarming].tether[edge.is_tether]
            .selected[edge.is_selected] href=[&href] tabindex=[href.as_ref().map(|_| -1)]
            data-from=(nodes[edge.from].key) data-to=(nodes[edge.to].key) {
            @if !edge.description.is_empty() { title { (edge.description) } }
            path.reach d=(line) {}
            path.line d=(line) stroke-width=(format!("{thickness:.1}")) {}
            @if !edge.is_tether { path.head d=(head) {} }
            @if !edge.label.is_empty() { (pill("label", &edge.label, route.label)) }
        }
    }
}

/// The paths of a line through some points, and of the head at its end.
fn curve(points: &[Point], runs_across: bool, has_head: bool) -> (String, String) {
    let ([first, ..], [.., before, tip]) = (points, points) else { return Default::default() };
    let (first, tip) = (*first, *tip);
    let sign = if runs_across { tip.x - before.x } else { tip.y - before.y }.signum();
    let from_tip = |back: f64, aside: f64| match runs_across {
        true => Point { x: tip.x - sign * back, y: tip.y + aside },
        false => Point { x: tip.x + aside, y: tip.y - sign * back },
    };
    let spell = |it: Point| format!("{:.1} {:.1}", it.x, it.y);
    let end = if has_head { from_tip(HEAD_LENGTH, 0.0) } else { tip };
    let (mut line, mut from) = (format!("M{}", spell(first)), first);
    for to in points[1..points.len() - 1].iter().copied().chain([end]) {
        let (x, y) = ((from.x + to.x) / 2.0, (from.y + to.y) / 2.0);
        let [out, into] =
            [from, to].map(|it| spell(if runs_across { Point { x, ..it } } else { Point { y, ..it } }));
        let _ = write!(line, "C{out} {into} {}", spell(to));
        from = to;
    }
    let [left, right] = [-4.5, 4.5].map(|aside| spell(from_tip(HEAD_LENGTH + 0.5, aside)));
    (line, format!("M{}L{left}L{right}Z", spell(tip)))
}
