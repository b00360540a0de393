//! What Expo Router reaches by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["expo-router"];

pub(super) const CONVENTIONS: &[Convention] = &[Convention::exports(
    LIBRARIES,
    "app/**",
    "{default,ErrorBoundary,unstable_settings,generateStaticParams,GET,HEAD,POST,PUT,PATCH,DELETE,\
         OPTIONS}",
)];
