//! Where a viewer is: what the picture is of, what has been opened in it, and what is selected.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::Error;

/// With these, all that an address holds open still fits in a picture.
const MOST_OPEN: usize = 8;
const MOST_PINNED: usize = 4;
/// How many rows a list has at first, and how often it can grow tenfold.
const FIRST_ROWS: usize = 30;
const MOST_GROWTH: u32 = 3;
/// How many sizes a picture comes in.
const FOLDINGS: usize = 3;
const MOST_BYTES: usize = 4096;

/// What a picture is of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scene {
    /// The parts of a folder or file.
    Project {
        /// Empty for the root. `folder/*` is a folder without its subfolders.
        path: String,
    },
    /// What calls a symbol, and what it calls.
    Symbol {
        /// As in any question.
        selector: String,
    },
    /// What happens from a route or function on.
    Flow {
        /// A selector. Empty for the list of routes.
        from: String,
        /// Unless it is empty, only the shortest paths to this selector are shown.
        to: String,
    },
    /// What the diff touches.
    Change {
        /// A revision. Empty for `HEAD`.
        base: String,
    },
    /// The picture that a text means, or else what it may mean.
    Search {
        /// A selector, a path, a route or words.
        text: String,
    },
}

/// What a box or an arrow is known by. It comes from names, not lines, so it outlasts an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u32);

/// A scene with what a viewer has done in it. As text it is the query of a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// What the picture is of.
    pub scene: Scene,
    pub(super) selected: Option<Key>,
    /// The handles that are open.
    pub(super) open: Vec<Key>,
    /// The boxes that were taken out of a fold.
    pub(super) pinned: Vec<Key>,
    growth: u32,
    /// How much more than usual is folded, so that the picture fits a window.
    folding: usize,
}

/// What a click does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Leads to another picture.
    Go(Scene),
    /// Has the panel be about a box or an arrow, or about the whole picture again.
    Select(Option<Key>),
    /// Opens or closes a handle.
    Toggle(Key),
    /// Takes a box out of its fold, and selects it.
    Pin(Key),
    /// Makes the lists longer.
    More,
}

impl Key {
    pub(super) fn of(identity: impl Hash) -> Self {
        Self((FxBuildHasher.hash_one(identity) >> 16) as u32)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:x}", self.0)
    }
}

impl Scene {
    pub(super) fn project(path: &str) -> Self {
        Self::Project { path: path.to_owned() }
    }

    pub(super) fn symbol(selector: String) -> Self {
        Self::Symbol { selector }
    }

    /// All that happens from a selector on.
    pub fn flow(from: String) -> Self {
        Self::Flow { from, to: String::new() }
    }
}

impl From<Scene> for Address {
    fn from(scene: Scene) -> Self {
        Self { scene, selected: None, open: Vec::new(), pinned: Vec::new(), growth: 0, folding: 0 }
    }
}

impl Address {
    /// Reads the query of a URL. What it does not know is left out.
    pub fn parse(query: &str) -> Self {
        let pairs = Vec::from_iter(form_urlencoded::parse(query.as_bytes()));
        let value = |name: &str| pairs.iter().find(|it| it.0 == name).map(|it| it.1.trim().to_owned());
        let keys = |name, most| {
            let list = value(name).unwrap_or_default();
            Vec::from_iter(
                list.split('.').filter_map(|it| u32::from_str_radix(it, 16).ok()).map(Key).take(most),
            )
        };
        let scene = (value("q").map(|text| Scene::Search { text }))
            .or_else(|| value("symbol").map(Scene::symbol))
            .or_else(|| Some(Scene::Flow { from: value("flow")?, to: value("to").unwrap_or_default() }))
            .or_else(|| value("change").map(|base| Scene::Change { base }))
            .unwrap_or_else(|| Scene::Project { path: value("in").unwrap_or_default() });
        Self {
            scene,
            selected: keys("at", 1).pop(),
            open: keys("open", MOST_OPEN),
            pinned: keys("pin", MOST_PINNED),
            growth: value("more").and_then(|it| it.parse().ok()).unwrap_or(0).min(MOST_GROWTH),
            folding: value("fold").and_then(|it| it.parse().ok()).unwrap_or(0).min(FOLDINGS - 1),
        }
    }

    /// Where an action leads from here.
    pub fn after(&self, action: &Action) -> Self {
        let mut next = self.clone();
        match *action {
            Action::Go(ref scene) => return scene.clone().into(),
            Action::Select(key) => (next.selected, next.growth) = (key, 0),
            Action::Toggle(key) if self.open.contains(&key) => next.open.retain(|&it| it != key),
            Action::Toggle(key) => next.open.push(key),
            Action::Pin(key) => {
                next.pinned.retain(|&it| it != key);
                next.pinned.push(key);
                next.pinned.drain(..next.pinned.len().saturating_sub(MOST_PINNED));
                (next.selected, next.growth) = (Some(key), 0);
            }
            Action::More => next.growth = MOST_GROWTH.min(self.growth + 1),
        }
        next
    }

    /// Whether the viewer has selected something.
    pub fn has_selection(&self) -> bool {
        self.selected.is_some()
    }

    /// Whether [`Action::More`] would do anything.
    pub fn can_grow(&self) -> bool {
        self.growth < MOST_GROWTH
    }

    /// The same with more folded, if there is such a picture. None once the viewer has done something in it, as
    /// boxes must not vanish under a click.
    pub fn folded_more(&self) -> Option<Self> {
        let can_fold = !matches!(self.scene, Scene::Symbol { .. }) && self.folding + 1 < FOLDINGS;
        (can_fold && self.is_untouched()).then(|| Self { folding: self.folding + 1, ..self.clone() })
    }

    fn is_untouched(&self) -> bool {
        self.selected.is_none() && self.open.is_empty() && self.pinned.is_empty() && self.growth == 0
    }

    /// The limit that applies, of some that go from the largest picture to the smallest.
    pub(super) fn limit<T: Copy>(&self, limits: [T; FOLDINGS]) -> T {
        limits[self.folding]
    }

    pub(super) fn can_open_more(&self) -> bool {
        self.open.len() < MOST_OPEN
    }

    /// How many rows a list may have.
    pub(super) fn rows(&self) -> usize {
        FIRST_ROWS * 10_usize.pow(self.growth)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.scene_pairs().iter().all(|(_, value)| value.len() <= MOST_BYTES) {
            return Ok(());
        }
        Err(Error::Argument(format!(
            "the text is longer than {MOST_BYTES} bytes. Give a name, a path or a few words"
        )))
    }

    fn scene_pairs(&self) -> Vec<(&'static str, &str)> {
        match &self.scene {
            Scene::Project { path } if path.is_empty() => Vec::new(),
            Scene::Project { path } => vec![("in", path)],
            Scene::Symbol { selector } => vec![("symbol", selector)],
            Scene::Flow { from, to } if to.is_empty() => vec![("flow", from)],
            Scene::Flow { from, to } => vec![("flow", from), ("to", to)],
            Scene::Change { base } => vec![("change", base)],
            Scene::Search { text } => vec![("q", text)],
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.scene_pairs());
        for (name, keys) in
            [("open", &self.open[..]), ("pin", &self.pinned), ("at", self.selected.as_slice())]
        {
            if !keys.is_empty() {
                query.append_pair(name, &Vec::from_iter(keys.iter().map(Key::to_string)).join("."));
            }
        }
        if self.growth > 0 {
            query.append_pair("more", &self.growth.to_string());
        }
        if self.folding > 0 && !self.is_untouched() {
            query.append_pair("fold", &self.folding.to_string());
        }
        // A query may have these two as they are, and a path is then easier to read.
        formatter.write_str(&query.finish().replace("%2F", "/").replace("%3A", ":"))
    }
}
