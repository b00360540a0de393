//! SQLModel, whose models are both pydantic's and SQLAlchemy's.

use crate::{Framework, Stub};

pub(crate) const FRAMEWORK: Framework = Framework {
    stubs: &[
        Stub { path: "python/libraries/sqlmodel.pyi", text: include_str!("sqlmodel.pyi") },
        Stub { path: "python/libraries/sqlmodel/ext/asyncio/session.pyi", text: include_str!("session.pyi") },
    ],
    ..Framework::EMPTY
};
