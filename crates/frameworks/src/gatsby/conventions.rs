//! What Gatsby reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["gatsby"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(LIBRARIES, "gatsby-*.*", "*"),
    Convention::exports(LIBRARIES, "{pages,templates,api}/**", "{default,Head,*uery,getServerData,config}"),
];
