//! What Astro reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["astro"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(
        LIBRARIES,
        "pages/**",
        "{default,getStaticPaths,prerender,partial,ALL,GET,HEAD,POST,PUT,PATCH,DELETE,OPTIONS}",
    ),
    Convention::exports(LIBRARIES, "{middleware.*,middleware/index.*}", "onRequest"),
    Convention::exports(LIBRARIES, "actions/index.*", "server"),
    Convention::exports(LIBRARIES, "content/config.*", "collections"),
    Convention::exports(LIBRARIES, "*.astro", "Props"),
];
