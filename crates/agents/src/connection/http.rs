//! Streamable HTTP. The library keeps the session; requests are sent and read here, so that replies can be mended
//! and a token renewed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Context;
use futures::stream::{self, BoxStream, StreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, WWW_AUTHENTICATE};
use reqwest::{RequestBuilder, Response, StatusCode, Url};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::common::http_header::{
    EVENT_STREAM_MIME_TYPE, HEADER_LAST_EVENT_ID, HEADER_SESSION_ID, JSON_MIME_TYPE,
};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse,
};
use sse_stream::{Sse, SseStream};

use super::{Class, Failure};
use crate::wire::{self, Found, MOST_MESSAGE_BYTES};

type Error = StreamableHttpError<Failure>;
type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;

#[derive(Clone)]
pub(super) struct Http {
    client: reqwest::Client,
    url: Url,
}

impl Http {
    pub(super) fn new(url: &str, headers: &BTreeMap<String, String>) -> anyhow::Result<Self> {
        let url = Url::parse(url).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let url = url.context("its url is not valid. It must begin with http:// or https://")?;
        let header = |(name, value): (&String, &String)| {
            let pair = name.parse::<HeaderName>().ok().zip(value.trim().parse::<HeaderValue>().ok());
            pair.with_context(|| format!("its header {name} is not valid"))
        };
        // The headers must not reach another host.
        let origin = url.origin();
        let redirects = reqwest::redirect::Policy::custom(move |attempt| {
            let keeps_body = matches!(attempt.status().as_u16(), 307 | 308);
            let is_safe = keeps_body && attempt.url().origin() == origin && attempt.previous().len() < 5;
            if is_safe { attempt.follow() } else { attempt.stop() }
        });
        // It fails only if one is installed already.
        #[expect(deprecated, reason = "the successor needs minutes of C to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder()
            .default_headers(headers.iter().map(header).collect::<anyhow::Result<HeaderMap>>()?)
            .redirect(redirects)
            // A request that breaks on a kept connection cannot be told from one that was carried out.
            .pool_max_idle_per_host(0);
        Ok(Self { client: client.build()?, url })
    }

    pub(super) fn transport(self) -> StreamableHttpClientTransport<Self> {
        // The library would send a call again after it has renewed a session.
        let mut config =
            StreamableHttpClientTransportConfig::with_uri(self.url.as_str()).reinit_on_expired_session(false);
        let mut resumption = ExponentialBackoff::default();
        resumption.max_times = Some(5);
        config.retry_config = Arc::new(resumption);
        StreamableHttpClientTransport::with_client(self, config)
    }

    /// A response that refuses the credentials or the session is an error.
    async fn send(
        &self,
        mut request: RequestBuilder,
        session: Option<&str>,
        headers: Headers,
    ) -> Result<Response, Error> {
        request = request.header(ACCEPT, format!("{JSON_MIME_TYPE}, {EVENT_STREAM_MIME_TYPE}"));
        if let Some(session) = session {
            request = request.header(HEADER_SESSION_ID, session);
        }
        let response =
            request.headers(headers.into_iter().collect()).send().await.map_err(Failure::of_http)?;
        match response.status() {
            StatusCode::UNAUTHORIZED
                if header(&response, WWW_AUTHENTICATE).to_lowercase().contains("bearer") =>
            {
                Err(Failure::new(Class::SignIn, "it needs an OAuth sign-in (HTTP 401 Unauthorized)").into())
            }
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Err(refusal(&response)),
            StatusCode::NOT_FOUND if session.is_some() => Err(Error::SessionExpired),
            _ => Ok(response),
        }
    }
}

impl StreamableHttpClient for Http {
    type Error = Failure;

    async fn post_message(
        &self,
        _: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, Error> {
        let request = self.client.post(self.url.clone()).json(&message);
        let response = self.send(request, session.as_deref(), headers).await?;
        let (status, kind) = (response.status(), header(&response, CONTENT_TYPE).to_lowercase());
        let session = Some(header(&response, HEADER_SESSION_ID).to_owned()).filter(|it| !it.is_empty());
        let id = match message {
            JsonRpcMessage::Request(it)
                if !matches!(status, StatusCode::ACCEPTED | StatusCode::NO_CONTENT) =>
            {
                it.id
            }
            _ if status.is_success() => return Ok(StreamableHttpPostResponse::Accepted),
            _ => return Err(refusal(&response)),
        };
        if !status.is_success() {
            // An error of JSON-RPC says more than the status, and may come with any.
            let refusal = refusal(&response);
            let may_say_more = kind.starts_with(JSON_MIME_TYPE) && status != StatusCode::TOO_MANY_REQUESTS;
            let body = if may_say_more { body(response).await.unwrap_or_default() } else { Vec::new() };
            return match serde_json::from_slice(&body) {
                Ok(ServerJsonRpcMessage::Error(it)) => {
                    Ok(StreamableHttpPostResponse::Json(JsonRpcMessage::error(it.error, Some(id)), session))
                }
                _ => Err(refusal),
            };
        }
        if kind.starts_with(EVENT_STREAM_MIME_TYPE) {
            return Ok(StreamableHttpPostResponse::Sse(events(response, Some(id)), session));
        }
        if !kind.starts_with(JSON_MIME_TYPE) {
            return Err(Failure::new(Class::Other, "its answer is not MCP. Check the url").into());
        }
        let reply = messages(&body(response).await?, Some(&id)).into_iter().find(is_reply);
        Ok(StreamableHttpPostResponse::Json(reply.unwrap_or_else(|| no_reply(id)), session))
    }

    async fn get_stream(
        &self,
        _: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<Events, Error> {
        let mut request = self.client.get(self.url.clone());
        if let Some(last_event) = last_event {
            request = request.header(HEADER_LAST_EVENT_ID, last_event);
        }
        let response = self.send(request, session.as_deref(), headers).await?;
        match response.status() {
            StatusCode::METHOD_NOT_ALLOWED => Err(Error::ServerDoesNotSupportSse),
            status if !status.is_success() => Err(refusal(&response)),
            _ if header(&response, CONTENT_TYPE).to_lowercase().starts_with(EVENT_STREAM_MIME_TYPE) => {
                Ok(events(response, None))
            }
            _ => Err(Error::ServerDoesNotSupportSse),
        }
    }

    async fn delete_session(
        &self,
        _: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Result<(), Error> {
        self.send(self.client.delete(self.url.clone()), Some(&session), headers).await.map(drop)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Client(failure)
    }
}

fn header(response: &Response, name: impl reqwest::header::AsHeaderName) -> &str {
    response.headers().get(name).and_then(|it| it.to_str().ok()).unwrap_or_default()
}

/// The body is not quoted, since it may hold secrets.
fn refusal(response: &Response) -> Error {
    Failure::of_status(response.status().as_u16()).into()
}

fn too_long() -> Failure {
    Failure::new(Class::Other, format!("its reply is longer than {} MiB", MOST_MESSAGE_BYTES >> 20))
}

async fn body(mut response: Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(Failure::of_http)? {
        if body.len() + chunk.len() > MOST_MESSAGE_BYTES {
            return Err(too_long());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The response's events, each with a message that parses or with none.
fn events(response: Response, request: Option<RequestId>) -> Events {
    let unread = Arc::new(AtomicUsize::new(0));
    let counter = unread.clone();
    let chunks = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(Failure::of_http)?;
        let is_too_long = counter.fetch_add(chunk.len(), Ordering::Relaxed) > MOST_MESSAGE_BYTES;
        if is_too_long { Err(too_long()) } else { Ok(chunk) }
    });
    // The end is marked, because only there does it show that an event without a message stood for the reply.
    let events = SseStream::from_bytes_stream(chunks).map(Some).chain(stream::iter([None]));
    let mut is_owed = false;
    let mended = events.flat_map(move |event| {
        unread.store(0, Ordering::Relaxed);
        let with = |event: &Sse, message| Ok(event.clone().data(serde_json::json!(message).to_string()));
        stream::iter(match event {
            Some(Ok(mut event)) if matches!(event.event.as_deref(), None | Some("" | "message")) => {
                let data = event.data.take().unwrap_or_default();
                let messages = messages(data.as_bytes(), request.as_ref());
                is_owed |= messages.is_empty() && !data.trim().is_empty();
                is_owed &= !messages.iter().any(is_reply);
                if messages.is_empty() {
                    vec![Ok(event)]
                } else {
                    messages.into_iter().map(|it| with(&event, it)).collect()
                }
            }
            Some(Err(why)) if !matches!(why, SseError::Body(_)) && request.is_some() => {
                vec![with(&Sse::default(), JsonRpcMessage::error(wire::unreadable(why), request.clone()))]
            }
            Some(other) => vec![other],
            None => request
                .iter()
                .filter(|_| is_owed)
                .map(|it| with(&Sse::default(), no_reply(it.clone())))
                .collect(),
        })
    });
    mended.boxed()
}

/// A reply in the response to a request is that request's, whatever id it has.
fn messages(bytes: &[u8], request: Option<&RequestId>) -> Vec<ServerJsonRpcMessage> {
    let message = |found: Found<RoleClient>| {
        let message = match found {
            Found::Message(message) => message,
            Found::BadReply(id, error) => JsonRpcMessage::error(error, id),
            Found::BadRequest(..) => return None,
        };
        Some(match (message, request.cloned()) {
            (JsonRpcMessage::Response(it), Some(id)) => JsonRpcMessage::response(it.result, id),
            (JsonRpcMessage::Error(it), Some(id)) => JsonRpcMessage::error(it.error, Some(id)),
            (message, _) => message,
        })
    };
    wire::read(bytes).into_iter().filter_map(message).collect()
}

fn is_reply(message: &ServerJsonRpcMessage) -> bool {
    matches!(message, JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_))
}

fn no_reply(request: RequestId) -> ServerJsonRpcMessage {
    JsonRpcMessage::error(wire::unreadable("it is not JSON-RPC"), Some(request))
}
