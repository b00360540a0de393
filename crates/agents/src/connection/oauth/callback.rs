//! The page on loopback that the browser is sent back to.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::connection::MOMENT;

const PATH: &str = "/callback";

pub(super) type Parameters = HashMap<String, String>;

pub(super) struct Callback {
    listener: TcpListener,
    pub(super) address: String,
}

impl Callback {
    /// A client that is registered by hand has a fixed `port`, and by custom the name `localhost`.
    pub(super) async fn listen(port: Option<u16>) -> Result<Self> {
        let (host, number) = port.map_or(("127.0.0.1", 0), |it| ("localhost", it));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, number)).await;
        let listener = listener.map_err(|why| {
            anyhow!("cannot listen on port {number}: {why}. Free it, or change oauth.callbackPort")
        })?;
        Ok(Self { address: format!("http://{host}:{}{PATH}", listener.local_addr()?.port()), listener })
    }

    /// Waits for the visit that has this `state`, and shows the browser how `finish` went. Any page can send a
    /// browser here, so other visits change nothing.
    pub(super) async fn receive(
        self,
        state: String,
        patience: Duration,
        finish: impl AsyncFnOnce(Parameters) -> Result<()>,
    ) -> Result<()> {
        let (visitor, mut visits) = mpsc::channel(1);
        let page = move |uri: Uri| async move {
            let query = uri.query().unwrap_or_default().as_bytes();
            let parameters: Parameters = url::form_urlencoded::parse(query).into_owned().collect();
            let (verdict, outcome) = oneshot::channel();
            if parameters.get("state") != Some(&state) || visitor.send((parameters, verdict)).await.is_err() {
                return (StatusCode::BAD_REQUEST, "This is not the sign-in that crowfly is waiting for.\n");
            }
            match outcome.await {
                Ok(true) => (StatusCode::OK, "You are signed in, and can close this page.\n"),
                _ => (StatusCode::BAD_REQUEST, "The sign-in failed. crowfly says why in the terminal.\n"),
            }
        };
        let (running, ended) = oneshot::channel::<()>();
        let server = axum::serve(self.listener, Router::new().route(PATH, get(page)));
        let server = tokio::spawn(server.with_graceful_shutdown(async { drop(ended.await) }).into_future());
        let (parameters, verdict) =
            timeout(patience, visits.recv()).await.ok().flatten().with_context(|| {
                format!("the browser did not come back within {} s. Try again", patience.as_secs_f64())
            })?;
        let outcome = finish(parameters).await;
        // The browser need not wait for its page.
        let _ = verdict.send(outcome.is_ok());
        drop((running, visits));
        let _ = timeout(MOMENT, server).await;
        outcome
    }
}
