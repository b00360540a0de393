//! Lists that a limit may have cut short.

/// What a search with a limit found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounded<T> {
    /// What it found.
    pub items: Vec<T>,
    /// Whether it stopped at the limit, so that there may be more.
    pub is_truncated: bool,
}

impl<T> Bounded<T> {
    /// The first `limit` of `items`.
    pub(crate) fn first(limit: usize, mut items: Vec<T>) -> Self {
        let is_truncated = items.len() > limit;
        items.truncate(limit);
        Self { items, is_truncated }
    }
}

impl<T> Default for Bounded<T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_truncated: false }
    }
}
