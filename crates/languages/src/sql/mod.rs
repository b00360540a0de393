//! SQL.

use crowfly_facts::FileFacts;

use crate::formats::{Format, Layer};

pub(crate) static FORMAT: Format = Format {
    name: "sql",
    layer: Layer::Schema,
    host: "sql",
    extensions: &["sql"],
    claims: |_, _| false,
    lower: |_, _| FileFacts::default(),
};
