//! Routers within routers, and the routes that their entries come to.

use std::rc::Rc;
use std::sync::Arc;

use crowfly_facts::ExprId;
use crowfly_frameworks::routes::{Action, Declaration, RouteStyle};
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Route;
use super::handlers::Handler;
use super::pattern::{Pattern, Piece};
use crate::{Analysis, Site};

const DEEPEST_MOUNT: usize = 32;
/// A router that is mounted twice in one that is mounted twice has four places, and so on.
const MOST_PLACES: usize = 64;

/// What routes are added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Router {
    /// What a call gives.
    Made(FileId, ExprId),
    /// What a parameter, a field or a list holds, or a function stands for.
    Held(Symbol),
}

impl Router {
    pub(super) fn file(self) -> FileId {
        match self {
            Self::Made(file, _) | Self::Held(Symbol { file, .. }) => file,
        }
    }
}

/// A route as it is declared, without the prefixes of its router.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) style: &'static RouteStyle,
    pub(super) site: Site,
    pub(super) methods: Vec<&'static str>,
    pub(super) path: Vec<Piece>,
    pub(super) handler: Handler,
    pub(super) name: Option<String>,
    /// Its place among the entries of one site.
    pub(super) position: u32,
}

/// One router put into another.
#[derive(Clone)]
pub(super) struct Mount {
    pub(super) outer: Router,
    pub(super) site: Site,
    /// Each gives the router a place of its own. Empty if there is none.
    pub(super) prefixes: Vec<Piece>,
    pub(super) namespace: Option<String>,
    /// Whether its prefix and namespace take the place of the router's own.
    pub(super) replaces: bool,
}

/// What a router is made with.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) action: Action,
    pub(super) outer: Option<Router>,
    pub(super) site: Site,
    pub(super) prefixes: Vec<Piece>,
    pub(super) namespace: Option<String>,
}

/// One way from an outermost router to another.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) prefix: Vec<Piece>,
    pub(super) is_loose: bool,
    pub(super) application: Option<Site>,
    pub(super) order: Vec<Site>,
    pub(super) namespaces: Vec<String>,
}

/// The routers of one family of languages.
#[derive(Default)]
pub(super) struct Tree {
    pub(super) entries: Vec<(Router, Entry)>,
    pub(super) mounts: FxHashMap<Router, Vec<Mount>>,
    pub(super) groups: FxHashMap<Router, Group>,
    /// The routers that are no whole application. If nothing mounts one, its prefix is not known.
    pub(super) parts: FxHashSet<Router>,
    /// The routers of which it is known whether they are parts.
    pub(super) settled: FxHashSet<Router>,
    /// The handlers that may be routers themselves, by the sites of their entries.
    pub(super) delegates: FxHashMap<Site, Router>,
}

impl Mount {
    pub(super) fn new(outer: Router, site: Site) -> Self {
        Self { outer, site, prefixes: Vec::new(), namespace: None, replaces: false }
    }
}

impl Entry {
    pub(super) fn new(style: &'static RouteStyle, site: Site, handler: Handler) -> Self {
        Self { style, site, methods: Vec::new(), path: Vec::new(), handler, name: None, position: 0 }
    }

    pub(super) fn at(&self, analysis: &Analysis<'_>, place: &Place) -> Route {
        let (style, site) = (self.style, self.site);
        let pattern = Pattern::new(&[&place.prefix[..], &self.path].concat(), style.joint, place.is_loose);
        let qualified = |name: &String| {
            [&place.namespaces[..], std::slice::from_ref(name)].concat().join(style.name_separator)
        };
        Route {
            site,
            handler: self.handler.named,
            function: self.handler.function,
            class: self.handler.class,
            name: self.name.as_ref().map(qualified),
            methods: self.methods.clone(),
            pattern: Arc::new(pattern),
            style,
            application: place.application,
            order: place
                .order
                .iter()
                .copied()
                .chain([site, Site { offset: self.position, ..site }])
                .collect(),
            // A folder called `test` is only a segment where files are routes.
            is_test: !matches!(style.declaration, Declaration::Files(_))
                && analysis.view.is_test_file(site.file),
        }
    }
}

impl Tree {
    /// A test that mounts a router of the product gives it no place.
    pub(super) fn mount(&mut self, analysis: &Analysis<'_>, router: Router, mount: Mount) {
        let is_trial =
            analysis.view.is_test_file(mount.site.file) && !analysis.view.is_test_file(router.file());
        if router != mount.outer && !is_trial {
            self.mounts.entry(router).or_default().push(mount);
        }
    }

    /// The routers that one is directly within.
    pub(super) fn outers(&self, router: Router) -> impl Iterator<Item = Router> {
        let mounts = self.mounts.get(&router).into_iter().flatten().map(|it| it.outer);
        mounts.chain(self.groups.get(&router).and_then(|it| it.outer))
    }

    /// Some routers and all that they are within.
    pub(super) fn with_outers(&self, routers: impl Iterator<Item = Router>) -> FxHashSet<Router> {
        let (mut all, mut waiting) = (FxHashSet::default(), Vec::from_iter(routers));
        while let Some(router) = waiting.pop() {
            if all.insert(router) {
                waiting.extend(self.outers(router));
            }
        }
        all
    }

    pub(super) fn routes(&self, analysis: &Analysis<'_>) -> Vec<Route> {
        let filled = self.with_outers(self.entries.iter().map(|it| it.0));
        let mut placer = Placer {
            tree: self,
            known: FxHashMap::default(),
            open: Vec::new(),
            looped: FxHashSet::default(),
        };
        let mut routes = Vec::new();
        for (router, entry) in &self.entries {
            if !self.delegates.get(&entry.site).is_some_and(|it| it != router && filled.contains(it)) {
                routes.extend(placer.places(*router).iter().map(|it| entry.at(analysis, it)));
            }
        }
        routes
    }
}

struct Placer<'t> {
    tree: &'t Tree,
    known: FxHashMap<Router, Rc<[Place]>>,
    /// The routers whose places are being worked out.
    open: Vec<Router>,
    /// Those that were met again on their own way out.
    looped: FxHashSet<Router>,
}

impl Placer<'_> {
    fn places(&mut self, router: Router) -> Rc<[Place]> {
        if let Some(places) = self.known.get(&router) {
            return Rc::clone(places);
        }
        if self.open.contains(&router) || self.open.len() > DEEPEST_MOUNT {
            self.looped.insert(router);
            return Rc::new([]);
        }
        self.open.push(router);
        let mut places = self.within_others(router);
        self.open.pop();
        let is_outermost = self.tree.outers(router).next().is_none();
        if places.is_empty() && (is_outermost || self.open.is_empty() || self.looped.contains(&router)) {
            let offset = match router {
                Router::Made(_, call) => call.index(),
                Router::Held(symbol) => symbol.id.index(),
            };
            let outermost = Place {
                is_loose: !is_outermost || self.tree.parts.contains(&router),
                application: Some(Site { file: router.file(), offset: offset as u32 }),
                ..Place::default()
            };
            places = within(&outermost, None, self.tree.groups.get(&router));
        }
        // What a cycle has left without a place is loose when it is asked about itself.
        let places: Rc<[Place]> = places.into();
        let kept = if places.is_empty() {
            Rc::new([Place { is_loose: true, ..Place::default() }])
        } else {
            Rc::clone(&places)
        };
        self.known.insert(router, kept);
        places
    }

    fn within_others(&mut self, router: Router) -> Vec<Place> {
        let (group, mounts) = (self.tree.groups.get(&router), self.tree.mounts.get(&router));
        let ways = match (mounts, group.and_then(|it| it.outer)) {
            (Some(mounts), _) => Vec::from_iter(mounts.iter().map(|it| (it.outer, Some(it)))),
            (None, outer) => Vec::from_iter(outer.map(|it| (it, None))),
        };
        let mut places = Vec::new();
        for (outer, mount) in ways {
            let around = self.places(outer);
            let room = MOST_PLACES - places.len();
            places.extend(around.iter().flat_map(|it| within(it, mount, group)).take(room));
        }
        places
    }
}

/// The places of a router that is mounted or made at a place.
fn within(outer: &Place, mount: Option<&Mount>, group: Option<&Group>) -> Vec<Place> {
    let (given, given_name) = mount.map_or((&[][..], None), |it| (&it.prefixes[..], it.namespace.as_ref()));
    let replaces = mount.is_some_and(|it| it.replaces);
    let own = group.filter(|_| !replaces || given.is_empty()).map_or(&[][..], |it| &it.prefixes);
    let own_name = group.and_then(|it| it.namespace.as_ref()).filter(|_| given_name.is_none());
    let mut place = outer.clone();
    place.order.extend(mount.map(|it| it.site).or(group.map(|it| it.site)));
    place.namespaces.extend(given_name.or(own_name).cloned());
    under(under(vec![place], given), own)
}

/// Each place with each of some prefixes after its own.
pub(super) fn under(places: Vec<Place>, prefixes: &[Piece]) -> Vec<Place> {
    if prefixes.is_empty() {
        return places;
    }
    let pairs = places.iter().flat_map(|place| prefixes.iter().map(move |prefix| (place, prefix)));
    let extended = |(place, prefix): (&Place, &Piece)| {
        let mut place = place.clone();
        place.prefix.push(prefix.clone());
        place
    };
    pairs.take(MOST_PLACES).map(extended).collect()
}
