//! The files of an application that no compiler reads: schemas, mappers and templates.
//!
//! Their extensions say little, so a [`Format`] claims a file by its text. It lowers the file to ordinary
//! facts, which are resolved by the rules of its *host*: a mapper's by Java's, a Jinja template's by Python's.
//! A file that no format claims stays plain text.

mod jinja;
pub mod mapper;
pub(crate) mod prisma;
pub mod protobuf;

use crowfly_facts::FileFacts;

use crate::limits::{Refusal, isolated};
use crate::{FAMILIES, paths};

/// Every format. The first that claims a file has it.
pub static FORMATS: &[&Format] = &[
    &crate::typescript::ANGULAR,
    #[cfg(feature = "php")]
    &crate::php::BLADE,
    &jinja::FORMAT,
    #[cfg(feature = "java")]
    &mapper::FORMAT,
    &prisma::FORMAT,
    &protobuf::FORMAT,
    #[cfg(feature = "csharp")]
    &crate::csharp::RAZOR,
    &crate::sql::FORMAT,
];

/// One kind of file.
pub struct Format {
    /// Its name in answers.
    pub name: &'static str,
    /// The part of an application that its files are.
    pub layer: Layer,
    /// The name of the language whose rules resolve it.
    pub(crate) host: &'static str,
    /// The endings that its files may have, without the dot.
    pub(crate) extensions: &'static [&'static str],
    /// Whether a file with one of those is its own. It sees many that are not, so it must be quick.
    pub(crate) claims: fn(path: &str, text: &str) -> bool,
    /// Turns a file into facts. It steps over what it cannot read.
    pub(crate) lower: fn(path: &str, text: &str) -> FileFacts,
}

/// A part of an application, in the order in which answers list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// Schemas and SQL.
    Schema,
    /// Mappers between objects and rows.
    Mapper,
    /// Templates.
    Template,
}

impl Format {
    /// The position of its host in [`FAMILIES`].
    pub fn family(&self) -> Option<usize> {
        FAMILIES.iter().position(|family| family.languages.iter().any(|it| it.name == self.host))
    }

    /// The facts of a file. Whatever it holds, it costs no more than itself.
    pub fn facts(&self, path: &str, text: &str) -> Result<FileFacts, Refusal> {
        isolated(self.lower, path, text)
    }
}

/// The position in [`FORMATS`] of the format of a file that is not source.
pub fn format_of(path: &str, text: &str) -> Option<usize> {
    let (_, extension) = paths::file_name(path).rsplit_once('.')?;
    FORMATS.iter().position(|it| it.extensions.contains(&extension) && (it.claims)(path, text))
}
