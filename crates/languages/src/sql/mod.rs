//! SQL: its files, and the queries that mappers and strings hold. Internal: it may change in any release.
//!
//! Much SQL is no whole statement: a mapper's tags and a program's concatenations leave holes, spare commas
//! and alternatives in it. So a statement is cut at its clauses, and `sqlparser` parses each expression
//! alone. What does not parse costs only itself.
//!
//! Every name in a query is a use only if it [is found](crowfly_facts::Expr::IfFound). The rest stay mentions.

mod clauses;
mod expressions;
mod plain;
mod queries;
mod rules;
mod schema;
mod sources;
mod statements;
mod strings;
mod text;
mod tokens;

use crowfly_facts::{Builder, ExprId, FileFacts};

pub use self::sources::{Output, OutputColumn};
pub use self::statements::{Lowered, Vocabulary, lower_queries};
pub use self::strings::{Query, Strings};
pub use self::text::Text;
use crate::formats::{Format, Layer};
use crate::{Family, Language};

pub(crate) static FORMAT: Format = Format {
    name: "sql",
    layer: Layer::Schema,
    host: "sql",
    extensions: &["sql", "ddl"],
    claims: |_, _| true,
    lower,
};

/// It has no extension, as its files are a format's and no source.
pub(crate) static FAMILY: Family = Family {
    languages: &[Language::typed("sql", &[])],
    lower,
    lower_declarations: None,
    rules: || Box::new(rules::SqlRules),
    naming: None,
    preludes: &[],
};

/// An element of a collection or an array of Java's.
pub fn element_of(out: &mut Builder, collection: ExprId) -> ExprId {
    let iterator = out.call_member(collection, "iterator", &[]);
    out.call_member(iterator, "next", &[])
}

fn lower(_path: &str, source: &str) -> FileFacts {
    let (mut out, mut text) = (Builder::default(), Text::default());
    text.push(source, 0);
    statements::lower_script(&mut out, &text);
    out.finish()
}
