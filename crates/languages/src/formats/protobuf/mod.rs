//! Protocol Buffers: messages, enums and services.
//!
//! A message is a struct, a service an interface and an `rpc` its method. An option of an `rpc` is kept as a
//! decorator. Copies of a file declare the same symbols, as the full name is what identifies one on the wire.

mod lower;
mod rules;

use crowfly_facts::FileFacts;

use crate::formats::{Format, Layer};
use crate::{Family, Language};

/// Its name as a format and as a language.
pub const NAME: &str = "protobuf";
/// Starts the key of a package, as Java and C# often have one of the same name.
const PACKAGE_PREFIX: &str = "proto:";
/// The most packages around a file's own in which its names are looked up.
const MOST_PACKAGES: usize = 32;

pub(crate) static FORMAT: Format = Format {
    name: NAME,
    layer: Layer::Schema,
    host: NAME,
    extensions: &["proto"],
    claims: |_, _| true,
    lower: lower::lower,
};

/// It has no extension, as its files are a format's and no source.
pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed(NAME, &[])],
    lower: lower::lower,
    lower_declarations: None,
    rules: || Box::<rules::ProtobufRules>::default(),
    naming: None,
    preludes: &[],
};

/// The package that a `.proto` file declares; empty if it declares none.
pub fn package(facts: &FileFacts) -> &str {
    facts.package.and_then(|it| facts[it].strip_prefix(PACKAGE_PREFIX)).unwrap_or_default()
}

/// A package and those around it, down to the unnamed one.
fn outwards(package: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(package), |it| {
        (!it.is_empty()).then(|| it.rsplit_once('.').map_or("", |(outer, _)| outer))
    })
    .take(MOST_PACKAGES)
}
