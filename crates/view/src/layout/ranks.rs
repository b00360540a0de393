//! Dagre's part of a layout: the ranks, the order within each, and where arrows cross them.

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, LayoutError, NodeLabel, RankDir};

use super::{Arrow, BOX_GAP, Block, Layout, MARGIN, Point, Rectangle, Route, Size, routing};

/// It follows the last rank, and is not drawn.
const END: &str = "end";
/// How much more than an arrow it pulls.
const PULL: f64 = 100.0;

/// Places the [`members`], with `gap` between two ranks.
pub(super) fn of(blocks: &[Block], arrows: &[Arrow], gap: f64) -> Result<Layout, LayoutError> {
    let mut boxes =
        Vec::from_iter(blocks.iter().map(|it| Rectangle { size: it.size, ..Rectangle::default() }));
    let order = members(blocks, arrows);
    if order.is_empty() {
        return Ok(Layout { size: Size::default(), runs_across: true, boxes, routes: Vec::new() });
    }
    let mut graph = Graph::new(GraphOptions { multigraph: true, ..GraphOptions::default() });
    graph.set_graph(GraphLabel {
        rankdir: RankDir::LR,
        nodesep: BOX_GAP,
        ranksep: gap,
        edgesep: 10.0,
        marginx: MARGIN,
        marginy: MARGIN,
        ..GraphLabel::default()
    });
    let name = |position: usize| order.iter().position(|&it| it == position).map(|it| it.to_string());
    let ends = |it: &Arrow| it.ends().map(|it| name(it).unwrap_or_default());
    for (number, &position) in order.iter().enumerate() {
        let Size { width, height } = blocks[position].size;
        graph.set_node(number.to_string(), NodeLabel { width, height, ..NodeLabel::default() });
    }
    for (position, arrow) in arrows.iter().enumerate() {
        let ([tail, head], Size { width, height }) = (ends(arrow), arrow.label);
        let label = EdgeLabel { width, height, weight: 1.0, ..EdgeLabel::default() };
        graph.set_edge_named(tail, head, Some(position.to_string()), Some(label));
    }
    for last in (0..blocks.len()).filter(|&it| blocks[it].is_last).filter_map(name) {
        graph.set_node(END, NodeLabel::default());
        graph.set_edge_named(
            last,
            END,
            None::<String>,
            Some(EdgeLabel { weight: PULL, ..EdgeLabel::default() }),
        );
    }
    dugong::layout(&mut graph)?;
    let point = |x: Option<f64>, y: Option<f64>| Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0) };
    for (position, rectangle) in boxes.iter_mut().enumerate() {
        rectangle.centre =
            name(position).and_then(|it| graph.node(&it)).map(|it| point(it.x, it.y)).unwrap_or_default();
    }
    let route = |(position, arrow): (usize, &Arrow)| {
        let [tail, head] = ends(arrow);
        let Some(edge) = graph.edge(&tail, &head, Some(&position.to_string())) else {
            return Route::default();
        };
        // The first and the last are on the borders of the boxes.
        let inner = edge.points.get(1..edge.points.len().saturating_sub(1)).unwrap_or_default();
        let mut points = Vec::from_iter(inner.iter().map(|it| Point { x: it.x, y: it.y }));
        if arrow.is_backward {
            points.reverse();
        }
        Route { points, label: Rectangle { centre: point(edge.x, edge.y), size: arrow.label } }
    };
    let mut routes = Vec::from_iter(arrows.iter().enumerate().map(route));
    routing::complete(&mut boxes, &order, arrows, &mut routes);
    // Dagre's own size leaves out the arrows that pass outside the boxes.
    let mut layout = Layout { size: Size::default(), runs_across: true, boxes, routes };
    layout.enclose(&order);
    Ok(layout)
}

/// The boxes that get a rank, each before all that it leads to. Dagre leaves a box without successors where it was
/// given, so only this order keeps the steps of a flow in theirs.
pub(super) fn members(blocks: &[Block], arrows: &[Arrow]) -> Vec<usize> {
    let tails = (0..blocks.len())
        .filter(|&it| blocks[it].is_last || arrows.iter().any(|arrow| arrow.ends()[0] == it));
    let mut waiting = Vec::from_iter(tails.rev());
    waiting.sort_by_key(|&it| arrows.iter().all(|arrow| arrow.ends()[1] != it));
    let mut order = Vec::new();
    while let Some(position) = waiting.pop() {
        if !order.contains(&position) {
            order.push(position);
            waiting
                .extend(arrows.iter().rev().map(Arrow::ends).filter(|it| it[0] == position).map(|it| it[1]));
        }
    }
    order
}

impl Arrow {
    /// In the order of the ranks.
    pub(super) fn ends(&self) -> [usize; 2] {
        if self.is_backward { [self.to, self.from] } else { [self.from, self.to] }
    }
}
