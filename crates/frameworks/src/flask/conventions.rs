//! What Flask reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["flask"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(LIBRARIES, "*.py", "{create_app,make_app}"),
    Convention::exports(LIBRARIES, "{app,wsgi}.py", "{app,application}"),
    Convention::members(LIBRARIES, "{config,settings}*.py", "[A-Z]*"),
    Convention::exports(LIBRARIES, "{config,settings}*.py", "[A-Z]*"),
    Convention::members(&["flask_login"], "*.py", "{is_authenticated,is_active,is_anonymous,get_id}"),
];
