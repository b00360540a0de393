//! What React Router and Remix reach by convention.

use crate::conventions::Convention;

const LIBRARIES: &[&str] = &["@react-router/dev", "@remix-run/react", "@remix-run/dev"];

pub(super) const CONVENTIONS: &[Convention] = &[Convention::exports(
    LIBRARIES,
    "{routes/**,root.*,routes.*,entry.client.*,entry.server.*}",
    "{default,loader,clientLoader,action,clientAction,meta,links,headers,handle*,shouldRevalidate,\
         ErrorBoundary,HydrateFallback,Layout,*iddleware,streamTimeout}",
)];
