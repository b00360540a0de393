//! What a change to the routes does to the requests that are sent to them.

use crowfly_facts::{Role, Span};
use crowfly_resolve::{Project, Symbol};
use rustc_hash::FxHashSet;

use super::dangling::{Dangling, DanglingKind, Lost};
use crate::links::{self, Link, Medium};
use crate::routes::{self, Route};
use crate::{Analysis, PathFilter, Site};

/// The effects of the routes that differ.
#[derive(Default)]
pub(super) struct Outcome {
    /// The requests that a handler answered, and none does now.
    pub(super) dangling: Vec<Dangling>,
    /// The other requests to such a route, and those to a new one.
    pub(super) redirected: Vec<Site>,
}

pub(super) fn compare(before: &Analysis<'_>, after: &Analysis<'_>, changes_in: &PathFilter) -> Outcome {
    let mut outcome = Outcome::default();
    for (handler, link) in links_to_own_routes(before, after, changes_in) {
        let Some(site) = in_present(before, after, link.site) else { continue };
        if links::from(after, site.file, Span::new(site.offset, site.offset + 1)).is_empty() {
            let kind = if link.receiver.is_proven { DanglingKind::Exact } else { DanglingKind::Possible };
            outcome.dangling.push(Dangling {
                kind,
                site,
                role: Some(Role::Call),
                lost: Lost::Symbol(handler),
            });
        } else {
            outcome.redirected.push(site);
        }
    }
    outcome
        .redirected
        .extend(links_to_own_routes(after, before, changes_in).into_iter().map(|(_, it)| it.site));
    outcome
}

/// The requests to the handlers of those routes that one tree has and the other lacks.
fn links_to_own_routes(
    tree: &Analysis<'_>,
    other: &Analysis<'_>,
    changes_in: &PathFilter,
) -> Vec<(Symbol, Link)> {
    let identity = |analysis: &Analysis<'_>, route: &Route| {
        (route.to_string(), route.name.clone(), route.handler.map(|it| analysis.view.name(it).to_owned()))
    };
    let shared = FxHashSet::from_iter(routes::table(other).iter().map(|it| identity(other, it)));
    let table = routes::table(tree);
    let own = table.iter().filter(|it| {
        changes_in.matches(tree.view.path(it.site.file)) && !shared.contains(&identity(tree, it))
    });
    let mut handlers = Vec::from_iter(own.filter_map(|it| it.function.or(it.handler)));
    handlers.sort_unstable();
    handlers.dedup();
    let links = handlers
        .into_iter()
        .flat_map(|handler| links::to(tree, handler).into_iter().map(move |it| (handler, it)));
    links.filter(|(_, it)| links::message(tree, it.message).medium == Medium::Http).collect()
}

/// Where a token is now, if its line is as it was. Of several such lines it is the nearest.
fn in_present(before: &Analysis<'_>, after: &Analysis<'_>, site: Site) -> Option<Site> {
    let file = after.view.snapshot.file(before.view.path(site.file))?;
    let (old, new) = (before.view.source(site.file), after.view.source(file));
    let (line, range) = (old.line(site.offset), old.line_range(old.line(site.offset)));
    let alike =
        (1..=new.line_count()).filter(|&it| new.slice(new.line_range(it)) == old.slice(range.clone()));
    let start = new.line_range(alike.min_by_key(|it| it.abs_diff(line))?).start;
    Some(Site { file, offset: (start + site.offset as usize - range.start) as u32 })
}
