//! The requests that a gateway turns into calls, by the option `google.api.http`.

use crowfly_frameworks::routes::method_named;
use crowfly_resolve::Symbol;

use super::services::Services;
use crate::{Analysis, Site};

/// One request for an `rpc`.
pub(crate) struct HttpRule<'a> {
    pub(crate) method: &'a str,
    /// With one parameter in braces for each wildcard.
    pub(crate) path: String,
    /// Where the path is written.
    pub(crate) site: Site,
    pub(crate) rpc: Symbol,
}

/// Those of the workspace, by place.
pub(crate) fn rules<'a>(analysis: &Analysis<'a>) -> Vec<HttpRule<'a>> {
    let services = Services::of(analysis);
    let rpcs = services.all.iter().flat_map(|it| it.rpcs.values());
    let mut rules = Vec::from_iter(rpcs.flat_map(|&it| rules_of(analysis, it)));
    rules.sort_by_key(|it| it.site);
    rules
}

pub(crate) fn rules_of<'a>(analysis: &Analysis<'a>, rpc: Symbol) -> Vec<HttpRule<'a>> {
    let facts = analysis.view.facts(rpc.file);
    let options = facts.decorators(rpc.id).filter(|it| &facts[it.name] == "http");
    let rules = options.flat_map(|it| &facts[it.arguments]).filter_map(|it| {
        let method = facts.key(it).filter(|it| method_named(it).is_some())?;
        let site = Site { file: rpc.file, offset: it.span.start };
        Some(HttpRule { method, path: plain(facts.string(it)?), site, rpc })
    });
    rules.collect()
}

/// `/v1/{name=shelves/*}` is `/v1/shelves/{name}`.
fn plain(template: &str) -> String {
    let mut pieces = template.split('{');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (variable, after) = piece.split_once('}').unwrap_or((piece, ""));
        let (name, pattern) = variable.split_once('=').unwrap_or((variable, "*"));
        let segments = pattern.split('/').map(|it| match it {
            "*" => format!("{{{name}}}"),
            "**" => format!("{{*{name}}}"),
            _ => it.to_owned(),
        });
        path += &(Vec::from_iter(segments).join("/") + after);
    }
    path
}
