//! What stands before the routers that no mount was found for: nothing, or a prefix that is not known.

use crowfly_facts::ExprId;
use crowfly_frameworks::routes::Action;
use crowfly_resolve::FileId;
use rustc_hash::FxHashSet;

use super::code::Call;
use super::pattern::Piece;
use super::routers::Tracer;
use super::tree::{Group, Mount, Router};
use crate::{Site, origins};

impl Tracer<'_, '_, '_> {
    /// Mounts each parameter or field that has entries in the routers that it is given, and notes which
    /// outermost routers are only parts.
    pub(super) fn settle(&mut self, mut waiting: Vec<Router>) {
        while let Some(router) = waiting.pop() {
            if !self.tree.settled.insert(router) {
                continue;
            }
            let is_part = match router {
                Router::Held(holder) => {
                    if !self.tree.mounts.contains_key(&router) {
                        for (site, outer) in self.given_to(holder) {
                            self.tree.mount(self.analysis, router, Mount::new(outer, site));
                        }
                    }
                    let is_value = !self.analysis.view.is_callable(holder);
                    !(is_value && origins::of_symbol(self.analysis, holder).passes(self.rules.applications))
                }
                Router::Made(file, call) => self.is_part(file, call),
            };
            if is_part {
                self.tree.parts.insert(router);
            }
            waiting.extend(self.tree.outers(router));
        }
    }

    fn is_part(&self, file: FileId, expression: ExprId) -> bool {
        let Some(call) = Call::of(self.analysis, file, expression) else { return false };
        let origin = origins::of(self.analysis, file, call.callee());
        let is_unread = call.target(self.analysis).is_some_and(|it| self.is_function(it));
        self.rules.parts.contains(&call.name())
            || origin.passes(self.rules.parts)
            || is_unread && !origin.passes(self.rules.applications)
    }

    /// Where parts look like applications, any of them may be what an unfollowed mount mounts. `routers` are
    /// those with routes, and each mount comes with what it was found to mount.
    pub(super) fn doubt(&mut self, routers: &FxHashSet<Router>, mounts: &[(Mount, Vec<Router>)]) {
        let analysis = self.analysis;
        let is_own_and_empty = |router: &Router| match *router {
            _ if routers.contains(router) => false,
            Router::Made(file, call) => {
                Call::of(analysis, file, call).is_some_and(|it| it.target(analysis).is_some())
            }
            Router::Held(_) => true,
        };
        let unfollowed = mounts.iter().filter(|it| it.1.is_empty() || it.1.iter().any(is_own_and_empty));
        let unfollowed = Vec::from_iter(unfollowed.filter(|_| self.rules.parts.is_empty()));
        let around = self.tree.with_outers(unfollowed.iter().map(|it| it.0.outer));
        let folder = |file| analysis.view.path(file).rsplit_once('/').map(|it| it.0);
        // A value of the workspace may hold any router. One that is not known at all must be in sight.
        let may_mount = |(mount, found): &(Mount, Vec<Router>), file| {
            !found.is_empty()
                || folder(file) == folder(mount.site.file)
                || analysis.importers(file).contains(&mount.site.file)
        };
        let outermost = routers.difference(&around).filter(|&&it| self.tree.outers(it).next().is_none());
        let doubted =
            Vec::from_iter(outermost.filter(|it| unfollowed.iter().any(|mount| may_mount(mount, it.file()))));
        self.tree.parts.extend(doubted);
    }

    /// Gives the plugins that a library loads from a folder the prefixes that it derives from their paths.
    pub(super) fn load(&mut self, routers: &FxHashSet<Router>) {
        let view = self.analysis.view;
        let is_used = |it: &(&str, &str)| !view.snapshot.files_that_may_contain(it.0).is_empty();
        let Some((_, folder)) = self.rules.loader.filter(is_used) else { return };
        for &router in routers.iter().filter(|it| matches!(it, Router::Held(_))) {
            let path = format!("/{}", view.path(router.file()));
            let Some((_, below)) = path.split_once(&format!("/{folder}/")) else { continue };
            if self.tree.outers(router).next().is_none() {
                // A folder `_id` is a parameter.
                let folders =
                    format!("/{}", below.rsplit_once('/').map_or("", |it| it.0)).replace("/_", "/:");
                let prefixes = vec![Piece::new(folders, self.style.syntax)];
                let site = Site { file: router.file(), offset: 0 };
                self.tree.groups.insert(
                    router,
                    Group { action: Action::Group, outer: None, site, prefixes, namespace: None },
                );
            }
        }
    }
}
