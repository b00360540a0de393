//! Why files were not rewritten.

use std::io;

/// Why files were not rewritten. Paths are from the root.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RewriteError {
    /// A file no longer has the bytes that the edits were made for.
    #[error("{path} changed since it was read. Try again")]
    Changed {
        /// The file.
        path: String,
    },
    /// A file may not be written.
    #[error("{path} is read-only. Make it writable and try again")]
    ReadOnly {
        /// The file.
        path: String,
    },
    /// A path is not one of the project's own.
    #[error("{path} is outside the project, or behind a symbolic link. Change it by hand")]
    Outside {
        /// The file, or where it would move.
        path: String,
    },
    /// A move would replace something.
    #[error("cannot move {path} to {target}, which is taken. Move that away, or choose another name")]
    Exists {
        /// The file.
        path: String,
        /// Where it would move.
        target: String,
    },
    /// A move would break a symbolic link.
    #[error(
        "moving {path} would break the symbolic link {link}. Remove the link, and make it again afterwards"
    )]
    Linked {
        /// The file.
        path: String,
        /// What leads to it.
        link: String,
    },
    /// Edits overlap or miss the text, or a file has two rewrites.
    #[error("the edits to {path} do not fit together. This is a bug in crowfly: make the change by hand")]
    Conflict {
        /// The file.
        path: String,
    },
    /// The new text cannot be put in the file's encoding.
    #[error("{path} is in {encoding}, which cannot hold the new text. Keep to ASCII, or convert the file")]
    Encoding {
        /// The file.
        path: String,
        /// The name of its encoding.
        encoding: &'static str,
    },
    /// The new file cannot be given the owner or the access list of the old one.
    #[error("cannot keep the owner and permissions of {path}: {cause}. Run crowfly as the file's owner")]
    Owner {
        /// The file.
        path: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The system refused a step.
    #[error("cannot write {path}: {cause}. Check that its folder is writable and its disk has room")]
    Write {
        /// The file.
        path: String,
        /// What the system said.
        cause: io::Error,
    },
    /// A step failed, and so did taking back an earlier one. Only this error leaves files changed.
    #[error("{cause}. Some files could not be put back, so restore them by hand: {}", left.join("; "))]
    NotUndone {
        /// Why the write stopped.
        cause: Box<RewriteError>,
        /// Each such file, with where its old text is.
        left: Vec<String>,
    },
}
