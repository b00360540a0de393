//! Which files a tree has and what each says, never out of date.
//!
//! [`Index::refresh`] compares the tree with what is known and gives a [`Snapshot`], which the
//! resolver reads as a [`Project`](crowfly_resolve::Project). The store only saves work: whatever it lacks,
//! has lost to another process or cannot take is made again from the file. Nothing here resolves a name.

mod attributes;
mod blob;
mod caches;
mod checked_file;
mod control;
mod credentials;
mod error;
mod exclusions;
mod expansions;
mod ignore_file;
mod index;
mod installed;
mod keys;
mod listings;
mod loaded;
mod minified;
mod omitted;
mod original;
mod patience;
mod probes;
mod reader;
mod record;
mod repository;
mod restless;
mod revision;
mod rewrite;
mod root;
mod roots;
mod skip;
mod snapshot;
mod spelling;
mod stamp;
mod store;
mod stubs;
mod terms;
mod tree;
mod unread;
mod update;
mod walk;
mod watch;
mod words;

pub use caches::Cache;
#[doc(hidden)]
pub use control::Control;
pub use crowfly_text::{for_each_word, parts_of};
pub use error::Error;
pub use exclusions::Exclusion;
pub use index::{Index, Options, Progress, STACK_BYTES};
pub use original::{LineEnds, Original};
pub use record::Trouble;
pub use revision::{Comparison, Revision, RevisionError};
pub use rewrite::{Draft, Rewrite, RewriteError};
pub use root::{find_root, main_worktree, same_repository};
pub use skip::Skip;
pub use snapshot::Snapshot;
#[doc(hidden)]
pub use spelling::folded;
pub use terms::{Frequency, Term, Terms, for_each_term};
pub use unread::{Obstacle, Unread};
pub use watch::Listener;
