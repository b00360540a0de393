//! What the code graph says, as typed values: usages, calls, hierarchy, impact and search.
//!
//! **This is not a released API.** It is shared by crowfly's own crates and may change in any version.
//! Programs should ask their questions through `crowfly-query`.
//!
//! Nothing here knows of requests, budgets, wording or JSON. A search that stops at a limit says so in
//! its result, as a [`Bounded`] list. One that the resolver cuts short is noted in the [`View`].
//!
//! ```no_run
//! use crowfly_analysis::{Analysis, View, usages};
//! use crowfly_index::{Index, Options};
//!
//! let snapshot = Index::open("shop".as_ref(), &Options::default())?.refresh(&mut |_| {})?;
//! let view = View::new(&snapshot);
//! let symbols = view.symbols_named("total");
//! for it in usages::find(&Analysis::new(&view), &symbols, usages::Options::default()).uses() {
//!     println!("{} {:?} {:?}", view.place(it.site), it.role, it.verdict);
//! }
//! # Ok::<(), crowfly_index::Error>(())
//! ```
//!
//! Files are read as they are needed, so a result counts only if the snapshot is not
//! [outdated](crowfly_index::Snapshot::is_outdated) afterwards.

mod analysis;
mod bodies;
mod bounded;
pub mod calls;
mod category;
pub mod constants;
mod database;
pub mod explore;
pub mod family;
pub mod flows;
mod gaps;
pub mod hierarchy;
pub mod impact;
mod imports;
pub mod libraries;
pub mod links;
mod origins;
pub mod other_names;
mod path_filter;
mod pattern_imports;
pub mod protobuf;
pub mod recall;
pub mod rename;
pub mod routes;
mod searches;
mod secrets;
pub mod services;
mod source;
pub mod structure;
mod trail;
pub mod unused;
pub mod usages;
mod view;
pub mod wire_names;
mod workers;

pub use analysis::{Analysis, canonical};
pub use bounded::Bounded;
pub use category::Category;
pub use gaps::{Gaps, UnfollowedImport};
pub use path_filter::{FilterError, PathFilter};
pub use searches::{CutShort, Sought};
pub use secrets::HIDDEN;
pub use source::Source;
pub use usages::Verdict;
pub use view::{LineSpan, Place, Site, View};
