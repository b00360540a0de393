//! Clients that are only declared: a call of a method of a Feign interface sends the request that it is
//! annotated with.

use crowfly_facts::Role;
use crowfly_resolve::{FileId, Symbol};
use rustc_hash::FxHashSet;

use super::requests::Request;
use crate::routes::{self, Route};
use crate::{Analysis, Site};

/// A file that declares a client has one of these words.
const MARKERS: [&str; 6] =
    ["FeignClient", "HttpExchange", "GetExchange", "PostExchange", "PutExchange", "DeleteExchange"];

/// The methods of all declared clients, each as a route.
struct Methods {
    all: Vec<Route>,
    names: FxHashSet<String>,
}

/// The requests that a file sends through declared clients, each with its method.
pub(super) fn in_file(analysis: &Analysis<'_>, file: FileId) -> Vec<(Request, Symbol)> {
    let (view, facts) = (analysis.view, analysis.view.facts(file));
    let methods = analysis.memo(|| {
        let files = view.files_with_any(MARKERS);
        let all = Vec::from_iter(files.into_iter().flat_map(|it| routes::declared_requests(analysis, it)));
        let names = all.iter().filter_map(|it| Some(view.name(it.handler?).to_owned())).collect();
        Methods { all, names }
    });
    if methods.all.is_empty() {
        return Vec::new();
    }
    let calls =
        facts.references.iter().filter(|it| it.role == Role::Call && methods.names.contains(&facts[it.name]));
    let request = |reference| {
        let target = analysis.sole_target(file, reference)?;
        let route = methods.all.iter().find(|it| it.handler == Some(target.symbol))?;
        let request = Request {
            site: Site { file, offset: reference.offset },
            method: route.methods().first().copied(),
            url: format!("/{}", route.path().trim_start_matches('/')),
            is_proven: target.is_proven,
            is_forwarded: false,
            follows_redirects: false,
        };
        Some((request, target.symbol))
    };
    calls.filter_map(request).collect()
}
