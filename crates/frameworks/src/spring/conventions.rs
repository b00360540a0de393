//! What Spring reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["org.springframework"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::passive(LIBRARIES, "{Autowired,Qualifier,Value,Lazy,Nullable,NonNull}"),
    Convention::passive(&["jakarta", "javax"], "{Inject,Named,Resource}"),
    Convention::members(LIBRARIES, "*.{java,kt}", "{close,shutdown}"),
];
