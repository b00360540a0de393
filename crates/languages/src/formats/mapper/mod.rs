//! The XML mappers of MyBatis.

use crowfly_facts::FileFacts;

use crate::formats::{Format, Layer};

pub(crate) static FORMAT: Format = Format {
    name: "mybatis",
    layer: Layer::Mapper,
    host: "java",
    extensions: &["xml"],
    claims: |_, _| false,
    lower: |_, _| FileFacts::default(),
};
