//! Razor's views and components.

use crowfly_facts::FileFacts;

use crate::formats::{Format, Layer};

pub(crate) static FORMAT: Format = Format {
    name: "razor",
    layer: Layer::Template,
    host: "c#",
    extensions: &["cshtml", "razor"],
    claims: |_, _| false,
    lower: |_, _| FileFacts::default(),
};
