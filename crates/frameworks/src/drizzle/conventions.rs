//! What Drizzle reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["drizzle-orm"];

pub(super) const CONVENTIONS: &[Convention] = &[
    // drizzle-kit makes migrations from whatever the schema exports.
    Convention::exports(LIBRARIES, "{*schema*.ts,schema*/**/*.ts}", "*"),
];
