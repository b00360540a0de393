//! What SQLAlchemy, with Alembic, reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["alembic"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(LIBRARIES, "versions/*.py", "*"),
    Convention::exports(LIBRARIES, "env.py", "{config,target_metadata}"),
];
