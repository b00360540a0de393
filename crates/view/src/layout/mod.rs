//! Where boxes and arrows go.
//!
//! Dagre's algorithm puts the boxes in *ranks* and leads the arrows between them. All is worked out for ranks that
//! run from left to right. For a picture that runs down, sizes are transposed before and positions after.

mod ranks;
mod routing;
#[cfg(test)]
mod tests;

pub use dugong::LayoutError;

const MARGIN: f64 = 20.0;
/// Between boxes side by side. Their badges need some of it.
const BOX_GAP: f64 = 18.0;
/// The room that a picture has in a usual window.
const WINDOW: Size = Size { width: 1000.0, height: 680.0 };
/// Boxes without arrows stand in rows below the others, at least this wide.
const LEAST_ROW: f64 = 760.0;

/// With more room between ranks, arrows bend gently and are easier to follow.
const STYLES: [Style; 4] = [
    Style { runs_across: true, gap: 140.0 },
    Style { runs_across: true, gap: 80.0 },
    Style { runs_across: false, gap: 90.0 },
    Style { runs_across: false, gap: 46.0 },
];

#[derive(Clone, Copy)]
struct Style {
    runs_across: bool,
    /// Between two ranks of boxes.
    gap: f64,
}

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

/// A box that is to be placed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(crate) size: Size,
    /// Whether it belongs in the last rank, with arrows or without.
    pub(crate) is_last: bool,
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
    /// The first of the [styles](STYLES) that fits the window, else the one that needs the least shrinking.
    pub(crate) fn of(boxes: &[Block], arrows: &[Arrow], must_run_across: bool) -> Result<Self, LayoutError> {
        let mut best = Self::in_style(STYLES[0], boxes, arrows)?;
        for &style in STYLES[1..].iter().filter(|it| it.runs_across || !must_run_across) {
            if best.scale() < 1.0 {
                let other = Self::in_style(style, boxes, arrows)?;
                best = if other.scale() > best.scale() { other } else { best };
            }
        }
        Ok(best)
    }

    /// At which it would fit a usual window.
    pub(crate) fn scale(&self) -> f64 {
        (WINDOW.width / self.size.width).min(WINDOW.height / self.size.height)
    }

    fn in_style(
        Style { runs_across, gap }: Style,
        boxes: &[Block],
        arrows: &[Arrow],
    ) -> Result<Self, LayoutError> {
        let turned = |it: Size| if runs_across { it } else { it.transposed() };
        let blocks = Vec::from_iter(boxes.iter().enumerate().map(|(position, &block)| {
            let Size { width, height } = turned(block.size);
            Block {
                size: Size { width, height: height.max(routing::least_height(position, arrows)) },
                ..block
            }
        }));
        let turned_arrows = Vec::from_iter(arrows.iter().map(|&it| Arrow { label: turned(it.label), ..it }));
        let mut layout = ranks::of(&blocks, &turned_arrows, gap)?;
        if !runs_across {
            layout.transpose();
        }
        let ranked = ranks::members(boxes, arrows);
        layout.put_below((0..boxes.len()).filter(|it| !ranked.contains(it)));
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

    /// Sets the size, and moves all that has a place to within the margins.
    fn enclose(&mut self, ranked: &[usize]) {
        let ends = ranked.iter().map(|&it| self.boxes[it]);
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
