//! Django: `urlpatterns = [path("x/", show)]`.

use crate::Framework;
use crate::routes::{Keywords, RouteStyle};

const PATTERNS: &[&str] = &["path", "re_path", "url"];

pub(crate) const FRAMEWORK: Framework = Framework {
    languages: &["python"],
    routes: &[RouteStyle {
        markers: &["urlpatterns"],
        libraries: &["django"],
        by_arguments: PATTERNS,
        is_rooted: false,
        keywords: Keywords { handler: &["view"], ..Keywords::NONE },
        adapters: &["as_view", "include"],
        mounts: PATTERNS,
        ..RouteStyle::CALLED
    }],
    ..Framework::EMPTY
};
