use super::{Arrow, Block, Layout, Point, Rectangle, STYLES, Size};

fn overlap(left: Rectangle, right: Rectangle) -> bool {
    let apart = |distance: f64, sizes: f64| distance.abs() >= sizes / 2.0 - 0.01;
    !apart(left.centre.x - right.centre.x, left.size.width + right.size.width)
        && !apart(left.centre.y - right.centre.y, left.size.height + right.size.height)
}

/// A curve stays within the rectangle that its two ends span.
fn between(from: Point, to: Point) -> Rectangle {
    Rectangle {
        centre: Point { x: (from.x + to.x) / 2.0, y: (from.y + to.y) / 2.0 },
        size: Size { width: (from.x - to.x).abs(), height: (from.y - to.y).abs() },
    }
}

#[test]
fn nothing_overlaps_or_is_cut_off_in_random_graphs() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(2..16);
        let boxes = Vec::from_iter((0..count).map(|_| Block {
            size: Size { width: f64::from(random.u32(50..280)), height: [32.0, 46.0][random.usize(..2)] },
            is_last: random.u8(..8) == 0,
        }));
        let arrows = Vec::from_iter((0..random.usize(..count * 2)).map(|_| {
            let from = random.usize(..count);
            let label = Size { width: f64::from(random.u32(10..200)), height: 18.0 };
            let label = if random.bool() { label } else { Size::default() };
            Arrow {
                from,
                to: (from + random.usize(1..count)) % count,
                label,
                is_backward: random.u8(..5) == 0,
            }
        }));
        let layout = Layout::in_style(STYLES[seed as usize % STYLES.len()], &boxes, &arrows).unwrap();
        let labels = layout.routes.iter().map(|it| it.label).filter(|it| it.size.width > 0.0);
        let solids = Vec::from_iter(layout.boxes.iter().copied().chain(labels));
        let is_within =
            |it: Point| it.x > 0.0 && it.y > 0.0 && it.x < layout.size.width && it.y < layout.size.height;
        for (position, &solid) in solids.iter().enumerate() {
            assert!(is_within(solid.corner(-1.0)) && is_within(solid.corner(1.0)), "seed {seed}");
            assert!(solids[..position].iter().all(|&it| !overlap(it, solid)), "seed {seed}");
        }
        for (arrow, route) in arrows.iter().zip(&layout.routes) {
            assert!(route.points.iter().all(|&it| is_within(it)), "seed {seed}");
            for stretch in route.points.windows(2).map(|it| between(it[0], it[1])) {
                assert!(layout.boxes.iter().all(|&it| !overlap(it, stretch)), "seed {seed}");
            }
            let touches = |point: Point, owner: usize| {
                overlap(
                    layout.boxes[owner],
                    Rectangle { centre: point, size: Size { width: 1.0, height: 1.0 } },
                )
            };
            assert!(touches(route.points[0], arrow.from), "seed {seed}");
            assert!(touches(route.points[route.points.len() - 1], arrow.to), "seed {seed}");
        }
    }
}
