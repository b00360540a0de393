//! Who may read the source: the page that was opened with the secret address, and nobody else.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

/// The page loads nothing from elsewhere, runs no inline script, and tells no one its address.
const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// The first name of every path that is served.
#[derive(Clone)]
pub(super) struct Token(pub(super) Arc<str>);

impl Token {
    pub(super) fn random() -> Result<Self, getrandom::Error> {
        Ok(Self(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?).into()))
    }
}

pub(super) async fn admit(State(token): State<Token>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&token, &request) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn refusal(Token(token): &Token, request: &Request) -> Option<&'static str> {
    let host = request.headers().get(header::HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
    // A site can have its own name resolve to this machine. The port may differ, as it does through a tunnel.
    let name = host.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    if !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        return Some("crowfly answers only at 127.0.0.1 or localhost. Use the address that it printed.\n");
    }
    if request.headers().get_all(header::ORIGIN).iter().any(|it| *it != format!("http://{host}")) {
        return Some("crowfly answers only its own page.\n");
    }
    let given = request.uri().path().split('/').nth(1).unwrap_or_default();
    if !bool::from(token.as_bytes().ct_eq(given.as_bytes())) {
        return Some(
            "This address lacks the token. Use the one that crowfly view printed, which is new each time.\n",
        );
    }
    None
}
