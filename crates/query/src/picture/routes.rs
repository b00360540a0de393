//! Routes, as a box before their handler and as the list of where flows start.

use crowfly_analysis::routes::{self, Route};

use super::canvas::Canvas;
use super::code::locator;
use super::{Action, Address, Edge, Key, Look, Node, Panel, Picture, Row, Scene, Section};
use crate::inquiry::Inquiry;
use crate::page::counted;
use crate::route;

/// Adds one box for the routes that lead to another.
pub(super) fn add(canvas: &mut Canvas<'_, '_>, routes: &[Route], to: usize) {
    let (inquiry, Some(first)) = (canvas.inquiry, routes.first()) else { return };
    let key = Key::of(("routes", canvas.picture.nodes[to].key));
    let detail = match routes.len() {
        1 if first.is_complete() => "route".to_owned(),
        1 => "route, prefix not followed".to_owned(),
        count => format!("and {}", counted(count - 1, "more route")),
    };
    if canvas.is_selected(key) {
        let sections = Section::of(&canvas.picture.address, "Routes", routes, |it| row(inquiry, it));
        canvas.picture.panel =
            Some(Panel { sections: Vec::from_iter(sections), ..Panel::new("route", first.to_string()) });
    }
    let from = canvas.add(Node::new(key, Look::Message, first.to_string(), detail));
    let description = format!("{first} is handled by {}", canvas.picture.nodes[to].title);
    canvas.push(Edge { from, to, description, weight: 1, is_link: true, ..Edge::default() });
}

pub(super) fn row(inquiry: &Inquiry<'_>, it: &Route) -> Row {
    let handler = it.handler.or(it.function);
    let name = it.handler.map(|it| inquiry.name(it)).unwrap_or_default();
    Row {
        text: it.to_string(),
        action: handler.map(|it| Action::Go(Scene::flow(locator(inquiry, it)))),
        tag: name + route::caveat(std::slice::from_ref(it)),
        place: Some(inquiry.view.place(it.site).into()),
        ..Row::default()
    }
}

/// The routes, as the places where a flow may start.
pub(super) fn list(inquiry: &Inquiry<'_>, address: &Address) -> Picture {
    let (mut picture, table) = (Picture::new(address, "Flows"), routes::table(&inquiry.analysis));
    let (mut own, mut others): (Vec<&Route>, Vec<&Route>) =
        table.iter().partition(|it| !inquiry.view.is_test_file(it.site.file));
    for (heading, routes) in [("Routes", &mut own), ("Routes of tests", &mut others)] {
        routes.sort_by_key(|it| (!it.is_complete(), it.path()));
        picture.lists.extend(Section::of(address, heading, &*routes, |it| row(inquiry, it)));
    }
    let lead = if table.is_empty() { "No routes were found. Search" } else { "Choose a route, or search" };
    picture.summary.push(format!(
        "{lead} for a function and choose “Flow from here”. For the paths between two, search for “first -> second”."
    ));
    picture
}
