//! What SvelteKit reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["@sveltejs/kit"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(
        LIBRARIES,
        "+*",
        "{default,load,actions,prerender,ssr,csr,trailingSlash,entries,config,snapshot,fallback,GET,\
         HEAD,POST,PUT,PATCH,DELETE,OPTIONS}",
    ),
    Convention::exports(
        LIBRARIES,
        "{hooks,hooks.server,hooks.client}.{js,ts}",
        "{handle*,init,reroute,transport}",
    ),
    Convention::exports(LIBRARIES, "params/*", "match"),
];
