//! Where boxes and arrows go.
//!
//! Dagre's algorithm puts the boxes in *ranks* and leads the arrows between them. All is worked out for ranks that
//! run from left to right. For a picture that runs down, sizes are transposed before and positions after.

mod routing;
#[cfg(test)]
mod tests;

pub use dugong::LayoutError;
use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, RankDir};

const MARGIN: f64 = 20.0;
/// Between boxes side by side. Their badges need some of it.
const BOX_GAP: f64 = 18.0;
/// The room that a picture has in a usual window.
const WINDOW: Size = Size { width: 1000.0, height: 680.0 };
/// Boxes without arrows stand in rows below the others, at least this wide.
const LEAST_ROW: f64 = 760.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rectangle {
    pub(crate) centre: Point,
    pub(crate) size: Size,
}

/// An arrow between two different boxes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrow {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// Zero without one.
    pub(crate) label: Size,
    /// Whether it should run against the ranks.
    pub(crate) is_backward: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Route {
    /// From tail to head. The arrow passes each in the direction of the ranks, or against it.
    pub(crate) points: Vec<Point>,
    pub(crate) label: Rectangle,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) size: Size,
    pub(crate) runs_across: bool,
    /// At least as large as was asked.
    pub(crate) boxes: Vec<Rectangle>,
    pub(crate) routes: Vec<Route>,
}

impl Layout {
    /// Unless it must run across, it runs whichever way needs less shrinking.
    pub(crate) fn of(boxes: &[Size], arrows: &[Arrow], must_run_across: bool) -> Result<Self, LayoutError> {
        let across = Self::running(true, boxes, arrows)?;
        if must_run_across || across.scale() >= 1.0 {
            return Ok(across);
        }
        let down = Self::running(false, boxes, arrows)?;
        Ok(if down.scale() > across.scale() { down } else { across })
    }

    fn scale(&self) -> f64 {
        (WINDOW.width / self.size.width).min(WINDOW.height / self.size.height)
    }

    fn running(runs_across: bool, boxes: &[Size], arrows: &[Arrow]) -> Result<Self, LayoutError> {
        let turned = |it: Size| if runs_across { it } else { it.transposed() };
        let sizes = Vec::from_iter(boxes.iter().copied().map(turned));
        let turned_arrows = Vec::from_iter(arrows.iter().map(|&it| Arrow { label: turned(it.label), ..it }));
        let mut layout = ranked(&sizes, &turned_arrows, if runs_across { 76.0 } else { 52.0 })?;
        if !runs_across {
            layout.transpose();
        }
        let is_alone = |&position: &usize| arrows.iter().all(|it| it.from != position && it.to != position);
        layout.put_below((0..boxes.len()).filter(is_alone));
        Ok(layout)
    }

    fn transpose(&mut self) {
        (self.runs_across, self.size) = (false, self.size.transposed());
        let labels = self.routes.iter_mut().map(|it| &mut it.label);
        for Rectangle { centre, size } in self.boxes.iter_mut().chain(labels) {
            (*centre, *size) = (centre.transposed(), size.transposed());
        }
        self.routes.iter_mut().flat_map(|it| &mut it.points).for_each(|it| *it = it.transposed());
    }

    fn put_below(&mut self, positions: impl Iterator<Item = usize>) {
        let right = self.size.width.max(LEAST_ROW) - MARGIN;
        let mut corner = Point { x: MARGIN, y: self.size.height.max(MARGIN) };
        for position in positions {
            let Rectangle { centre, size } = &mut self.boxes[position];
            if corner.x > MARGIN && corner.x + size.width > right {
                corner = Point { x: MARGIN, y: self.size.height - MARGIN + BOX_GAP };
            }
            *centre = Point { x: corner.x + size.width / 2.0, y: corner.y + size.height / 2.0 };
            self.size.width = self.size.width.max(corner.x + size.width + MARGIN);
            self.size.height = self.size.height.max(corner.y + size.height + MARGIN);
            corner.x += size.width + BOX_GAP;
        }
    }
}

/// Places the boxes that have arrows, with `gap` between two ranks.
fn ranked(sizes: &[Size], arrows: &[Arrow], gap: f64) -> Result<Layout, LayoutError> {
    let mut boxes = Vec::from_iter(sizes.iter().map(|&size| Rectangle { size, ..Rectangle::default() }));
    if arrows.is_empty() {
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
    let ends = |it: &Arrow| {
        if it.is_backward { [it.to, it.from] } else { [it.from, it.to] }.map(|it| it.to_string())
    };
    for (position, &Size { width, height }) in sizes.iter().enumerate() {
        if arrows.iter().any(|it| it.from == position || it.to == position) {
            graph.set_node(position.to_string(), NodeLabel { width, height, ..NodeLabel::default() });
        }
    }
    for (position, arrow) in arrows.iter().enumerate() {
        let ([tail, head], Size { width, height }) = (ends(arrow), arrow.label);
        let label = EdgeLabel { width, height, weight: 1.0, ..EdgeLabel::default() };
        graph.set_edge_named(tail, head, Some(position.to_string()), Some(label));
    }
    dugong::layout(&mut graph)?;
    let point = |x: Option<f64>, y: Option<f64>| Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0) };
    for (position, rectangle) in boxes.iter_mut().enumerate() {
        rectangle.centre = graph.node(&position.to_string()).map(|it| point(it.x, it.y)).unwrap_or_default();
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
    routing::complete(&mut boxes, arrows, &mut routes);
    // Dagre's own size leaves out the arrows that pass outside the boxes.
    let mut layout = Layout { size: Size::default(), runs_across: true, boxes, routes };
    layout.enclose(arrows);
    Ok(layout)
}

impl Layout {
    /// Sets the size, and moves all that has a place to within the margins.
    fn enclose(&mut self, arrows: &[Arrow]) {
        let ends = arrows.iter().flat_map(|it| [self.boxes[it.from], self.boxes[it.to]]);
        let labels = self.routes.iter().map(|it| it.label).filter(|it| it.size.width > 0.0);
        let corners = ends.chain(labels).flat_map(|it| [it.corner(-1.0), it.corner(1.0)]);
        let points =
            Vec::from_iter(corners.chain(self.routes.iter().flat_map(|it| it.points.iter().copied())));
        let extreme = |pick: fn(f64, f64) -> f64| {
            points
                .iter()
                .copied()
                .reduce(|left, right| Point { x: pick(left.x, right.x), y: pick(left.y, right.y) })
                .unwrap_or_default()
        };
        let (least, most) = (extreme(f64::min), extreme(f64::max));
        self.size = Size { width: most.x - least.x + 2.0 * MARGIN, height: most.y - least.y + 2.0 * MARGIN };
        let in_routes =
            self.routes.iter_mut().flat_map(|it| it.points.iter_mut().chain([&mut it.label.centre]));
        for point in self.boxes.iter_mut().map(|it| &mut it.centre).chain(in_routes) {
            *point = Point { x: point.x - least.x + MARGIN, y: point.y - least.y + MARGIN };
        }
    }
}

impl Size {
    fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }
}

impl Point {
    fn transposed(self) -> Self {
        Self { x: self.y, y: self.x }
    }
}

impl Rectangle {
    /// The top left one for -1, and the bottom right one for 1.
    pub(crate) fn corner(self, sign: f64) -> Point {
        Point {
            x: self.centre.x + sign * self.size.width / 2.0,
            y: self.centre.y + sign * self.size.height / 2.0,
        }
    }
}
