//! Prisma's schemas, and the code that is generated from them.
//!
//! Models, fields and enums are the symbols. What the generators would declare is added as definitions that
//! stand for those, typed by Prisma's stub. So a use leads to the schema whether or not anything was generated.

mod client;
mod models;
mod syntax;

use crowfly_facts::{Anchor, Builder, ExprId};

use crate::formats::{Format, Layer};

pub(crate) static FORMAT: Format = Format {
    name: "prisma",
    layer: Layer::Schema,
    host: "typescript",
    extensions: &["prisma"],
    claims: |_, _| true,
    lower: |_, text| models::lower(text),
};

/// The stub that has the generic types of the client.
pub(crate) const STUB: &str = ".prisma/client";
/// The names of which a schema has one, however many files it has.
pub(crate) const SINGLE_NAMES: [&str; 4] =
    [client::CLASS, client::NAMESPACE, client::ENUMS, client::TRANSACTION];

/// A module that is generated from a schema. Each file of the schema has some of its names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// The client's class, the models and the enums. These are the files' exports.
    Client,
    /// The namespace `Prisma`.
    Namespace,
    /// The schemas of `zod-prisma-types`.
    Zod,
}

impl Part {
    /// Its name in a schema's own imports, and the package of its scope.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Client => "client",
            Self::Namespace => "Prisma",
            Self::Zod => "zod",
        }
    }

    pub(crate) fn labelled(label: &str) -> Option<Self> {
        [Self::Client, Self::Namespace, Self::Zod].into_iter().find(|it| it.label() == label)
    }

    /// The module, for the schema that is being lowered.
    fn import(self, builder: &mut Builder) -> ExprId {
        builder.import(Anchor::Top.at(self.label()))
    }
}

/// What one file says about generating code.
pub(crate) struct Settings {
    pub(crate) has_data_source: bool,
    /// The generators that are understood, each with the `output` that it names.
    pub(crate) generators: Vec<(Part, Option<String>)>,
}

impl Settings {
    pub(crate) fn read(text: &str) -> Self {
        let blocks = syntax::parse(text).blocks;
        let generators = blocks.iter().filter(|it| it.keyword == "generator").filter_map(|block| {
            let part = match block.setting("provider")? {
                "prisma-client" | "prisma-client-js" => Part::Client,
                "zod-prisma-types" => Part::Zod,
                _ => return None,
            };
            Some((part, block.setting("output").map(str::to_owned)))
        });
        Self {
            generators: generators.collect(),
            has_data_source: blocks.iter().any(|it| it.keyword == "datasource"),
        }
    }
}
