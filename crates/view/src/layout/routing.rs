//! From the points where arrows cross ranks to whole routes.
//!
//! An arrow goes straight through each rank and bends only in the gaps, so it touches no box or label on its way.

use std::collections::BTreeMap;

use super::{Arrow, Point, Rectangle, Route};

/// The room between two arrows on one side of a box, and the room that is kept free at its corners.
const MOST_PORT_GAP: f64 = 14.0;
const LEAST_PORT_GAP: f64 = 9.0;
const CORNER: f64 = 7.0;

/// How high a box must be to keep the heads of its arrows apart.
pub(super) fn least_height(position: usize, arrows: &[Arrow]) -> f64 {
    let count = |side: usize| arrows.iter().filter(|it| it.ends()[side] == position).count();
    count(0).max(count(1)).saturating_sub(1) as f64 * LEAST_PORT_GAP + 2.0 * CORNER
}

/// Makes the boxes of a rank equally wide, and gives the routes their ends and their straight stretches.
pub(super) fn complete(boxes: &mut [Rectangle], ranked: &[usize], arrows: &[Arrow], routes: &mut [Route]) {
    let rank = |point: Point| point.x.round() as i64;
    let ends = || ranked.iter().copied();
    let mut widths: BTreeMap<i64, f64> = BTreeMap::new();
    for it in
        ends().map(|it| boxes[it]).chain(routes.iter().map(|it| it.label)).filter(|it| it.size.width > 0.0)
    {
        let width = widths.entry(rank(it.centre)).or_default();
        *width = width.max(it.size.width);
    }
    ends().for_each(|it| boxes[it].size.width = widths[&rank(boxes[it].centre)]);
    for (arrow, route) in arrows.iter().zip(&mut *routes) {
        let (tail, head) = (boxes[arrow.from], boxes[arrow.to]);
        let sign = (head.centre.x - tail.centre.x).signum();
        let stretch =
            |it: &Point| [-0.5, 0.5].map(|side| Point { x: it.x + side * sign * widths[&rank(*it)], ..*it });
        let crossed = route.points.iter().filter(|it| widths.contains_key(&rank(**it))).flat_map(stretch);
        let side = |it: Rectangle, sign| Point { x: it.corner(sign).x, ..it.centre };
        route.points = [side(tail, sign)].into_iter().chain(crossed).chain([side(head, -sign)]).collect();
    }
    spread(boxes, arrows, routes);
}

/// Moves apart the ends that share a side of a box, in the order in which they come.
fn spread(boxes: &[Rectangle], arrows: &[Arrow], routes: &mut [Route]) {
    let mut sides: BTreeMap<(usize, bool), Vec<End>> = BTreeMap::new();
    for (route, (arrow, Route { points, .. })) in arrows.iter().zip(&*routes).enumerate() {
        let last = points.len() - 1;
        for (owner, point, next) in [(arrow.from, 0, 1), (arrow.to, last, last - 1)] {
            let is_right = points[point].x > boxes[owner].centre.x;
            sides.entry((owner, is_right)).or_default().push(End { route, point, towards: points[next].y });
        }
    }
    for ((owner, _), mut ends) in sides {
        ends.sort_by(|left, right| left.towards.total_cmp(&right.towards));
        let gaps = (ends.len() - 1) as f64;
        let gap = MOST_PORT_GAP.min((boxes[owner].size.height - 2.0 * CORNER) / gaps.max(1.0));
        for (position, end) in ends.iter().enumerate() {
            routes[end.route].points[end.point].y += (position as f64 - gaps / 2.0) * gap;
        }
    }
}

struct End {
    route: usize,
    point: usize,
    /// How far down the route is when it leaves the gap beside the box.
    towards: f64,
}
