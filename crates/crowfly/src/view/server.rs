//! The server behind the page. It only reads.

use std::net::Ipv4Addr;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{Path, RawQuery, State};
use axum::http::{StatusCode, header};
use axum::middleware;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use crowfly_query::picture::{Address, Picture, Scene};
use crowfly_query::{Cancellation, Workspace};
use crowfly_view::{Asset, Editor, LayoutError};
use tokio::net::TcpListener;

use super::guard::{self, Token};
use crate::backend::Backend;
use crate::{browser, lifetime, terminal};

pub(super) struct Options {
    /// Of the first picture.
    pub(super) address: Address,
    /// 0 for any.
    pub(super) port: u16,
    pub(super) editor: Editor,
    pub(super) opens_browser: bool,
}

#[derive(Clone)]
struct Viewer {
    backend: Backend,
    editor: Editor,
    /// Set once the first picture is made. Until then, work for later ones would only hold it up.
    has_begun: Arc<OnceLock<()>>,
}

/// Serves until a signal comes.
pub(super) fn serve(workspace: Workspace, options: Options) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let signalled = lifetime::signalled()?;
        let Options { address, port, editor, opens_browser } = options;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener
            .with_context(|| format!("cannot listen on port {port}. Choose another, or leave --port out"))?;
        let token = Token::random()?;
        let url = format!("http://{}/{}/?{address}", listener.local_addr()?, token.0);
        let url = url.trim_end_matches('?');
        terminal::say(url)?;
        eprintln!("crowfly: serving until Ctrl-C");
        if opens_browser && browser::open(url).is_err() {
            eprintln!("crowfly: no browser could be started. Open that address in one");
        }
        let viewer = Viewer::start(workspace, editor);
        tokio::select! {
            served = axum::serve(listener, router(viewer, token)).into_future() => Ok(served?),
            () = signalled => Ok(()),
        }
    });
    // A question that is under way has nobody left to answer.
    runtime.shutdown_background();
    outcome
}

impl Viewer {
    fn start(workspace: Workspace, editor: Editor) -> Self {
        let has_begun = Arc::new(OnceLock::new());
        let beginning = Arc::clone(&has_begun);
        let prepare = move |workspace: &Workspace| {
            beginning.wait();
            workspace.prepare_pictures()
        };
        Self { backend: Backend::start_with(workspace, prepare), editor, has_begun }
    }
}

fn router(viewer: Viewer, token: Token) -> Router {
    let home = format!("/{}/", token.0);
    Router::new()
        .route("/{token}", get(Redirect::temporary(&home)))
        .route("/{token}/", get(Html(crowfly_view::shell())))
        .route("/{token}/picture", get(picture))
        .route("/{token}/saved.html", get(saved))
        .route("/{token}/names", get(names))
        .route("/{token}/{name}", get(asset))
        .with_state(viewer)
        .layer(middleware::from_fn_with_state(token, guard::admit))
}

async fn picture(State(Viewer { backend, editor, has_begun }): State<Viewer>, query: RawQuery) -> Response {
    let address = address(query);
    let outcome = written(&backend, address.clone(), move |it| crowfly_view::content(it, &editor)).await;
    has_begun.get_or_init(|| ());
    match outcome {
        Ok(markup) => Html(markup).into_response(),
        Err(error) => {
            (StatusCode::UNPROCESSABLE_ENTITY, Html(crowfly_view::failure(&address, &error.to_string())))
                .into_response()
        }
    }
}

async fn saved(State(viewer): State<Viewer>, query: RawQuery) -> Response {
    match written(&viewer.backend, address(query), crowfly_view::saved).await {
        Ok(page) => ([(header::CONTENT_DISPOSITION, "attachment")], Html(page)).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
    }
}

async fn names(State(viewer): State<Viewer>, query: RawQuery) -> Response {
    let Scene::Search { text } = address(query).scene else { return StatusCode::BAD_REQUEST.into_response() };
    let names =
        viewer.backend.run(move |workspace, it| Ok(workspace.completions(&text, it)?), |_| async {}).await;
    let list = serde_json::Value::from(names.unwrap_or_default());
    ([(header::CONTENT_TYPE, "application/json")], list.to_string()).into_response()
}

async fn asset(Path((_, name)): Path<(String, String)>) -> Response {
    match crowfly_view::asset(&name) {
        Some(Asset { media_type, text }) => ([(header::CONTENT_TYPE, media_type)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

fn address(RawQuery(query): RawQuery) -> Address {
    Address::parse(&query.unwrap_or_default())
}

async fn written(
    backend: &Backend,
    address: Address,
    write: impl FnOnce(&Picture) -> Result<String, LayoutError> + Send + 'static,
) -> Result<String> {
    let work = move |workspace: &Workspace, cancellation: &Cancellation| {
        Ok(write(&crowfly_view::fitting(&address, |it| workspace.picture(it, cancellation))?)?)
    };
    backend.run(work, |_| async {}).await
}
