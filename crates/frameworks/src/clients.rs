//! How a library sends HTTP requests. `crowfly-analysis` reads calls by these tables.
//!
//! Clients differ little. The method is in a name on the way to the call (`api.post`, `PostAsync`,
//! `client.post().uri`) or in an argument. The URL is the first argument that may be one.

use crate::FRAMEWORKS;

/// One library's client, or its client for tests.
pub struct Client {
    /// The modules that it comes from, or the global that it is.
    pub libraries: &'static [&'static str],
    /// The names that may stand just before the call on the way from the module. The empty one is the module.
    pub owners: &'static [&'static str],
    /// Whether a call whose name starts with an HTTP method sends a request.
    pub has_verbs: bool,
    /// The other calls that do. `default` is a module that is itself called.
    pub calls: &'static [&'static str],
    /// More owners: those that make an instance, which may have a base URL.
    pub factories: &'static [&'static str],
    /// An argument by which a request follows redirects, where it does not by default.
    pub follows_redirects: &'static [&'static str],
    /// The functions that give the URL of a route by its name.
    pub reversers: &'static [&'static str],
    /// The functions by which a handler redirects, to a URL or to the name of a route.
    pub redirects: &'static [&'static str],
}

impl Client {
    pub(crate) const WITH_VERBS: Self = Self {
        libraries: &[],
        owners: &["", "default"],
        has_verbs: true,
        calls: &[],
        factories: &[],
        follows_redirects: &[],
        reversers: &[],
        redirects: &[],
    };
}

/// The keys under which an argument or an option gives the URL.
pub const URL_KEYS: &[&str] = &["url", "path", "uri", "requestUri", "expected_url"];
/// The same for the method.
pub const METHOD_KEYS: &[&str] = &["method"];
/// The same for an instance's base URL.
pub const BASE_KEYS: &[&str] = &["baseURL", "baseUrl", "base_url", "prefixUrl"];

/// The modules whose decorators register code with pages that the library serves itself.
pub const WITH_OWN_PAGES: &[&str] = &["django.contrib.admin"];

/// The clients of the frameworks of a language.
pub fn of(language: &str) -> impl Iterator<Item = &'static Client> {
    FRAMEWORKS.iter().filter(move |it| it.languages.contains(&language)).flat_map(|it| it.clients)
}
