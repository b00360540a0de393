//! What Nuxt reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["nuxt", "nitropack", "nitro"];

pub(super) const CONVENTIONS: &[Convention] = &[
    Convention::exports(LIBRARIES, "{pages,layouts,middleware,plugins,modules}/**", "default"),
    Convention::exports(
        LIBRARIES,
        "{server/**,routes/**,app.vue,error.vue,router.options.*,*.global.vue,components/global/**,components/content/**}",
        "default",
    ),
    // A template spells the directive `vFocus` as `v-focus`.
    Convention::exports(&[], "*.vue", "v[A-Z]*"),
];
