//! The templates of Django and Jinja.

use crowfly_facts::FileFacts;

use crate::formats::{Format, Layer};

pub(crate) static FORMAT: Format = Format {
    name: "jinja",
    layer: Layer::Template,
    host: "python",
    extensions: &["html"],
    claims: |_, _| false,
    lower: |_, _| FileFacts::default(),
};
