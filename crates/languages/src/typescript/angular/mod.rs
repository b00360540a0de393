//! Angular's templates.

use crowfly_facts::FileFacts;

use crate::formats::{Format, Layer};

pub(crate) static FORMAT: Format = Format {
    name: "angular",
    layer: Layer::Template,
    host: "typescript",
    extensions: &["html"],
    claims: |_, _| false,
    lower: |_, _| FileFacts::default(),
};
