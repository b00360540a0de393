//! Why a question cannot be answered. Finding nothing is an answer, not an error.

use std::io;

/// Why a question cannot be answered, with what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The tree cannot be indexed.
    #[error(transparent)]
    Index(#[from] crowfly_index::Error),
    /// The tree cannot be compared with a revision.
    #[error(transparent)]
    Revision(#[from] crowfly_index::RevisionError),
    /// An argument makes no sense.
    #[error("{0}")]
    Argument(String),
    /// Files changed under every attempt.
    #[error("files kept changing while the answer was being made. Ask again")]
    Unsettled,
    /// A fault of crowfly's own.
    #[error("crowfly failed on this question ({0}). Use grep for it, and please report this")]
    Fault(String),
    /// The output cannot be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}
