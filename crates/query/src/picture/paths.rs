//! The shortest paths from one symbol to another, or where the trail ends.

use crowfly_analysis::calls::{self, OpenEnd};
use crowfly_resolve::Symbol;

use super::canvas::Canvas;
use super::code::{Code, locator, trail};
use super::flow::ends;
use super::way::{Means, Way};
use super::{Address, Key, Look, MOST_BOXES, Node, Picture, Row, Scene, Section, panel, search};
use crate::callers::between;
use crate::inquiry::Inquiry;

/// Further paths are folded once there are this many boxes.
const ENOUGH_BOXES: usize = 18;

pub(super) fn picture(inquiry: &Inquiry<'_>, address: &Address, from: &str, to: &str) -> Picture {
    let (starts, goals) = (ends(inquiry, from), ends(inquiry, to));
    if starts.is_empty() {
        return search::choose(inquiry, address, from, &[], |from| Scene::Flow { from, to: to.to_owned() });
    }
    if goals.is_empty() {
        return search::choose(inquiry, address, to, &[], |to| Scene::Flow { from: from.to_owned(), to });
    }
    let name = |symbols: &[Symbol], selector: &str| match symbols {
        [only] => inquiry.name(*only),
        _ => selector.to_owned(),
    };
    let (from, to) = (name(&starts, from), name(&goals, to));
    let found = calls::paths(&inquiry.analysis, &starts, &goals);
    let mut canvas = Canvas::new(inquiry, address, format!("{from} → {to}"));
    let start = found.shortest.items.first().map_or(starts[0], |path| path[0].near);
    let picture = &mut canvas.picture;
    picture
        .summary
        .extend(between::heading(inquiry, &from, &to, &found, &goals).text().lines().map(str::to_owned));
    picture.trail = trail(inquiry, inquiry.view.path(start.file));
    picture.start = Some(locator(inquiry, start));
    if found.shortest.items.is_empty() {
        picture
            .summary
            .push("Try them the other way round, or look at the callers of the second.".to_owned());
        let heading = "The trail ends at calls whose target is known only at run time";
        picture
            .lists
            .extend(Section::of(address, heading, &found.open_ends.items, |it| open_end(inquiry, it)));
        let ends = starts.iter().chain(&goals).map(|&it| Code::Symbol(it));
        picture.lists.extend(Section::of(address, "The two ends", ends, |it| it.row(inquiry)));
        return canvas.picture;
    }
    if found.shortest.is_truncated {
        picture.caveats.push("There are more paths as short as these.".to_owned());
    }
    let mut folded = Vec::new();
    for path in &found.shortest.items {
        match canvas.picture.nodes.len() {
            0 => add_path(&mut canvas, path),
            count if count + path.len() <= ENOUGH_BOXES => add_path(&mut canvas, path),
            _ => folded.push(path),
        }
    }
    if !folded.is_empty() {
        let names =
            |path: &[calls::Edge]| Vec::from_iter(path.iter().map(|it| inquiry.name(it.near))).join(" → ");
        canvas.add_fold(Key::of("paths"), "path", &folded, |it| Row { text: names(it), ..Row::default() });
    }
    canvas.finish(|canvas| panel::of(canvas, Code::Symbol(start)))
}

/// The middle of a very long path is folded.
fn add_path(canvas: &mut Canvas<'_, '_>, path: &[calls::Edge]) {
    let (inquiry, kept) = (canvas.inquiry, MOST_BOXES / 2 - 2);
    let hidden = if path.len() > kept * 2 + 1 { kept..path.len() - kept } else { 0..0 };
    let add = |canvas: &mut Canvas<'_, '_>, symbol, is_end| {
        let node = Code::Symbol(symbol).node(inquiry);
        canvas.add_as(Code::Symbol(symbol), if is_end { Node { look: Look::Subject, ..node } } else { node })
    };
    for (position, edge) in path.iter().enumerate().filter(|(position, _)| !hidden.contains(position)) {
        let Some(far) = edge.far else { continue };
        let (from, to) =
            (add(canvas, edge.near, position == 0), add(canvas, far, position + 1 == path.len()));
        if from == to {
            canvas.picture.nodes[from].badge = Some("recursive".to_owned());
        } else {
            canvas.join(from, to, Way::of_call(edge));
        }
    }
    if !hidden.is_empty() {
        let fold = canvas
            .add_fold(Key::of("middle"), "call", &path[hidden.clone()], |it| Way::of_call(it).row(inquiry));
        let [before, after] = [hidden.start, hidden.end].map(|it| add(canvas, path[it].near, false));
        canvas.tether(before, fold);
        canvas.tether(fold, after);
    }
}

fn open_end(inquiry: &Inquiry<'_>, end: &OpenEnd) -> Row {
    Way::new(end.call.site, true, Means::Other(between::reason(end.call.kind))).row(inquiry)
}
