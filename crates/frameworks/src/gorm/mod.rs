//! GORM: the tables and columns of models, and the names of fields within the strings of queries.
//! See <https://gorm.io/docs/conventions.html>.
//!
//! Most projects have no schema but their models, so a column in a string is a use of its field. Each field of a
//! model has a generated member for each name that a string may call it by: `column UserID`, `column user_id`.

mod conventions;
mod models;
mod queries;

use crowfly_facts::{FileFacts, Namespaces};

use crate::Framework;
use crate::stores::Store;

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["go"],
    extend,
    conventions: conventions::CONVENTIONS,
    store: Some(Store {
        libraries: &["gorm.io/gorm"],
        writes: "Create* Save Update* Delete FirstOrCreate Exec",
        reads: "First Find Take Last Count Scan Pluck",
    }),
    ..Framework::EMPTY
};

/// What a lookup of a generated member searches.
const COLUMNS: Namespaces = Namespaces::ATTRIBUTE.union(Namespaces::VALUE);

fn generated_name(word: &str) -> String {
    format!("column {word}")
}

fn extend(_path: &str, facts: FileFacts) -> FileFacts {
    let has_models = ["gorm", "TableName"].iter().any(|it| facts.has_name(it));
    // A query needs no import, as a connection may come from another package.
    let has_queries = facts.calls().iter().any(|it| queries::may_be_one(&facts, it));
    if !has_models && !has_queries {
        return facts;
    }
    let models = if has_models { models::read(&facts) } else { Vec::new() };
    let paths = queries::read(&facts);
    let mut out = facts.reopen();
    models.into_iter().for_each(|it| it.generate(&mut out));
    paths.into_iter().for_each(|it| it.refer(&mut out));
    out.finish()
}
