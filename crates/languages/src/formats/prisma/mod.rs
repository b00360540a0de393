//! Prisma's schemas.

use crowfly_facts::FileFacts;

use crate::formats::{Format, Layer};

pub(crate) static FORMAT: Format = Format {
    name: "prisma",
    layer: Layer::Schema,
    host: "typescript",
    extensions: &["prisma"],
    claims: |_, _| false,
    lower: |_, _| FileFacts::default(),
};
