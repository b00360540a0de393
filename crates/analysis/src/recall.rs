//! Results that are kept for as long as the tree stays as it is.
//!
//! A person who looks at a picture asks the same thing again with each click in it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crowfly_facts::Flags;
use crowfly_index::Snapshot;
use crowfly_resolve::{Project, Symbol};

use crate::calls::Edge;
use crate::flows::{self, Flow};
use crate::impact::{self, Impact};
use crate::usages::{Finder, Options, Usages};
use crate::{Analysis, View};

/// Every use and mention of a symbol and its family, and the links to it.
pub fn usages(view: &View<'_>, symbol: Symbol) -> Arc<Usages> {
    view.remembered(&format!("{symbol:?}"), |analysis| {
        let options = Options { likeliest_first: true, ..Options::ACCOUNTING };
        let is_named = !analysis.view.definition(symbol).flags.contains(Flags::UNSPELLED);
        let mut usages = Usages::default();
        if is_named {
            usages = Finder::new(analysis, options).find_with_families(&[symbol]);
        }
        usages.add_links(analysis, &[symbol]);
        usages
    })
}

/// See [`flows::through_all`].
pub fn flow(view: &View<'_>, symbols: &[Symbol]) -> Arc<Option<Flow>> {
    view.remembered(&format!("{symbols:?}"), |analysis| flows::through_all(analysis, symbols))
}

/// See [`flows::leading_to`].
pub fn leading_to(view: &View<'_>, start: Symbol) -> Arc<Vec<Edge>> {
    view.remembered(&format!("leading to {start:?}"), |analysis| flows::leading_to(analysis, start))
}

/// See [`impact::find`]. What git says may differ while the tree does not, so the earlier texts are the key.
pub fn impact(before: &Snapshot, after: &View<'_>, changed: &[String]) -> Arc<Impact> {
    let mut hasher = DefaultHasher::new();
    changed
        .iter()
        .for_each(|path| (path, before.file(path).and_then(|it| before.text(it))).hash(&mut hasher));
    after.shared(&hasher.finish().to_string(), |Analysis { view, .. }| {
        let old_view = view.of(before);
        impact::find(&Analysis::new(&old_view), &Analysis::new(view), changed, &impact::Options::default())
    })
}
