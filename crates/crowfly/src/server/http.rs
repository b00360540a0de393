//! Streamable HTTP. It keeps no sessions, so a client carries on across a restart.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::Server;

const TOKEN_VARIABLE: &str = "CROWFLY_HTTP_TOKEN";
const MOST_REQUEST_BYTES: usize = 1 << 20;

pub(super) async fn serve(server: Server, address: &str) -> Result<()> {
    let address = parse_address(address)?;
    let token = std::env::var(TOKEN_VARIABLE).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
    let is_loopback = address.ip().is_loopback();
    ensure!(
        is_loopback || token.is_some(),
        "{address} would let other machines read the source. Set {TOKEN_VARIABLE} to a long random bearer token, or use 127.0.0.1"
    );
    let listener = TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}. Choose another port"))?;
    let address = listener.local_addr()?;
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MOST_REQUEST_BYTES)
        .with_allowed_origins(
            ["localhost", "127.0.0.1", "[::1]"].map(|host| format!("http://{host}:{}", address.port())),
        );
    // Other machines know this one by names that we cannot know; there the token keeps strangers out.
    let config = if is_loopback {
        config.with_allowed_hosts(["localhost", "127.0.0.1", "::1", &address.ip().to_string()])
    } else {
        config.disable_allowed_hosts()
    };
    eprintln!("crowfly: serving http://{address}/mcp");
    server.projects.warm_up(&[]);
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let router = Router::new().route_service("/mcp", service.clone()).route_service("/", service);
    Ok(axum::serve(listener, router.layer(middleware::from_fn_with_state(token, authorise))).await?)
}

/// A port alone is on loopback.
fn parse_address(text: &str) -> Result<SocketAddr> {
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let address = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    address.with_context(|| format!("{text} is no address. Give a port, or HOST:PORT such as 127.0.0.1:7345"))
}

async fn authorise(State(token): State<Option<String>>, request: Request, next: Next) -> Response {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
    let given = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, it)| it.trim());
    if token.is_none_or(|token| token.as_bytes().ct_eq(given.as_bytes()).into()) {
        return next.run(request).await;
    }
    let advice = format!("Send the header Authorization: Bearer, with the server's {TOKEN_VARIABLE}.\n");
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], advice).into_response()
}
