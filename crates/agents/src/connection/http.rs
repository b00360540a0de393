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
use rmcp::transport::auth::WWWAuthenticateParams;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::common::http_header::{
    EVENT_STREAM_MIME_TYPE, HEADER_LAST_EVENT_ID, HEADER_SESSION_ID, JSON_MIME_TYPE,
};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse,
};
use serde_json::json;
use sse_stream::{Sse, SseStream};

use super::oauth::{Account, Bearer};
use super::{Class, Failure};
use crate::secrets;
use crate::wire::{self, Found, MOST_MESSAGE_BYTES};

type Error = StreamableHttpError<Failure>;
type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;

/// Anything shorter may be in a reply by chance.
const SHORTEST_TOKEN: usize = 8;

#[derive(Clone)]
pub(super) struct Http {
    client: reqwest::Client,
    pub(super) url: Url,
    account: Option<Account>,
    /// Whether the entry has credentials among its headers.
    has_key: bool,
}

/// Takes the token out of what a server says.
#[derive(Clone)]
struct Censor(Option<String>);

impl Http {
    pub(super) fn new(
        url: &str,
        headers: &BTreeMap<String, String>,
        account: Option<Account>,
    ) -> anyhow::Result<Self> {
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
        let client = client_builder()
            .default_headers(headers.iter().map(header).collect::<anyhow::Result<HeaderMap>>()?)
            .redirect(redirects)
            // A request that breaks on a kept connection cannot be told from one that was carried out.
            .pool_max_idle_per_host(0);
        Ok(Self {
            client: client.build()?,
            url,
            account,
            has_key: headers.keys().any(|name| secrets::is_secret_name(name)),
        })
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

    /// What the server says of a request without a token, if it refuses that.
    pub(super) async fn challenge(&self) -> Result<Option<String>, Failure> {
        let request =
            self.client.post(self.url.clone()).json(&json!({"jsonrpc": "2.0", "id": 0, "method": "ping"}));
        let response = request.header(ACCEPT, accepted()).send().await.map_err(Failure::of_http)?;
        Ok(Some(header(&response, WWW_AUTHENTICATE)).filter(|it| !it.is_empty()))
    }

    /// A response that refuses the credentials or the session is an error. A request whose token is refused was
    /// not carried out, so it is sent once more with a renewed one.
    async fn send(
        &self,
        mut request: RequestBuilder,
        session: Option<&str>,
        headers: Headers,
    ) -> Result<(Response, Censor), Error> {
        request = request.header(ACCEPT, accepted()).headers(headers.into_iter().collect());
        if let Some(session) = session {
            request = request.header(HEADER_SESSION_ID, session);
        }
        let mut bearer = self.bearer().await?;
        loop {
            let mut attempt =
                request.try_clone().ok_or_else(|| Failure::new(Class::Other, "the request is not valid"))?;
            if let Some(Bearer { token, .. }) = &bearer {
                attempt = attempt.bearer_auth(token);
            }
            let response = attempt.send().await.map_err(Failure::of_http)?;
            match (response.status(), &self.account, bearer) {
                (StatusCode::UNAUTHORIZED, Some(account), Some(Bearer { token, is_fresh: false })) => {
                    bearer = Some(Bearer { token: account.renewed(&token).await?, is_fresh: true });
                }
                (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, _, bearer) => {
                    return Err(self.denial(&response, bearer.is_some()).await.into());
                }
                (StatusCode::NOT_FOUND, ..) if session.is_some() => return Err(Error::SessionExpired),
                (.., bearer) => return Ok((response, Censor(bearer.map(|it| it.token)))),
            }
        }
    }

    async fn bearer(&self) -> Result<Option<Bearer>, Failure> {
        match &self.account {
            Some(account) => account.bearer().await,
            None => Ok(None),
        }
    }

    /// Why the server has answered 401 or 403.
    async fn denial(&self, response: &Response, had_token: bool) -> Failure {
        let challenge = header(response, WWW_AUTHENTICATE);
        let named = WWWAuthenticateParams::parse(&challenge, &self.url);
        let account = self.account.as_ref();
        if let Some(account) = account.filter(|_| had_token && named.is_insufficient_scope()) {
            let scopes = named.scope.unwrap_or_default();
            let wanted = if scopes.is_empty() { "more".to_owned() } else { format!("the scope {scopes}") };
            let lack = Failure::new(
                Class::Scope,
                format!("it needs an OAuth sign-in with {wanted} (HTTP 403 insufficient_scope)"),
            );
            return account.want(&scopes).await.err().unwrap_or(lack);
        }
        let sign_in = |why: &str| Failure::new(Class::SignIn, format!("{why} (HTTP 401 Unauthorized)"));
        match response.status() {
            StatusCode::UNAUTHORIZED if had_token => {
                sign_in("it refuses the OAuth sign-in, even with a new token")
            }
            StatusCode::UNAUTHORIZED if account.is_some_and(|it| it.stamp().is_some()) => {
                super::oauth::lapsed()
            }
            StatusCode::UNAUTHORIZED if !self.has_key && challenge.to_lowercase().contains("bearer") => {
                sign_in("it needs an OAuth sign-in")
            }
            status => Failure::of_status(status.as_u16()),
        }
    }
}

impl Censor {
    fn applied(&self, bytes: Vec<u8>) -> Vec<u8> {
        let text = String::from_utf8_lossy(&bytes);
        match self.0.as_deref().filter(|token| token.len() >= SHORTEST_TOKEN && text.contains(token)) {
            Some(token) => text.replace(token, secrets::MASK).into_bytes(),
            None => bytes,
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
        let (response, censor) = self.send(request, session.as_deref(), headers).await?;
        let (status, kind) = (response.status(), header(&response, CONTENT_TYPE).to_lowercase());
        let session = Some(header(&response, HEADER_SESSION_ID)).filter(|it| !it.is_empty());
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
            return match serde_json::from_slice(&censor.applied(body)) {
                Ok(ServerJsonRpcMessage::Error(it)) => {
                    Ok(StreamableHttpPostResponse::Json(JsonRpcMessage::error(it.error, Some(id)), session))
                }
                _ => Err(refusal),
            };
        }
        if kind.starts_with(EVENT_STREAM_MIME_TYPE) {
            return Ok(StreamableHttpPostResponse::Sse(events(response, censor, Some(id)), session));
        }
        if !kind.starts_with(JSON_MIME_TYPE) {
            return Err(Failure::new(Class::Other, "its answer is not MCP. Check the url").into());
        }
        let reply = messages(&censor.applied(body(response).await?), Some(&id)).into_iter().find(is_reply);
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
        let (response, censor) = match self.send(request, session.as_deref(), headers).await {
            // The library would try again, and have a token renewed each time.
            Err(Error::Client(it)) if it.needs_sign_in() || it.class == Class::Denied => {
                return Err(Error::ServerDoesNotSupportSse);
            }
            outcome => outcome?,
        };
        match response.status() {
            StatusCode::METHOD_NOT_ALLOWED => Err(Error::ServerDoesNotSupportSse),
            status if !status.is_success() => Err(refusal(&response)),
            _ if header(&response, CONTENT_TYPE).to_lowercase().starts_with(EVENT_STREAM_MIME_TYPE) => {
                Ok(events(response, censor, None))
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
        // If the token is refused, this is not worth a renewal.
        let mut request = self.client.delete(self.url.clone()).header(HEADER_SESSION_ID, &*session);
        if let Some(Bearer { token, .. }) = self.bearer().await? {
            request = request.bearer_auth(token);
        }
        request.headers(headers.into_iter().collect()).send().await.map_err(Failure::of_http)?;
        Ok(())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Client(failure)
    }
}

pub(super) fn client_builder() -> reqwest::ClientBuilder {
    // It fails only if one is installed already.
    #[expect(deprecated, reason = "the successor needs minutes of C to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
}

fn accepted() -> String {
    format!("{JSON_MIME_TYPE}, {EVENT_STREAM_MIME_TYPE}")
}

fn header(response: &Response, name: impl reqwest::header::AsHeaderName) -> String {
    let values = response.headers().get_all(name).into_iter().filter_map(|it| it.to_str().ok());
    values.collect::<Vec<_>>().join(", ")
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
fn events(response: Response, censor: Censor, request: Option<RequestId>) -> Events {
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
        let with = |event: &Sse, message| Ok(event.clone().data(json!(message).to_string()));
        stream::iter(match event {
            Some(Ok(mut event)) if matches!(event.event.as_deref(), None | Some("" | "message")) => {
                let data = censor.applied(event.data.take().unwrap_or_default().into_bytes());
                let messages = messages(&data, request.as_ref());
                is_owed |= messages.is_empty() && !data.trim_ascii().is_empty();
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
