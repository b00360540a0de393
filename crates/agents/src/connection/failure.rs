//! Why a server could not be used, and whether trying again could help.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use reqwest::StatusCode;
use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use rmcp::service::{ClientInitializeError, ServiceError};
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use super::process::Ending;
use crate::wire::UNREADABLE_REPLY;

const ANSWER: &str = "it answered with error";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// No connection or no token came about, so nothing was sent.
    Unreachable,
    /// A 5xx status or a broken connection.
    Transient,
    TimedOut,
    /// It wants an OAuth sign-in.
    SignIn,
    /// It wants a sign-in that allows more, though perhaps only for one tool.
    Scope,
    /// 401, 403 or 404.
    Denied,
    /// It answered with a JSON-RPC error.
    Rejected,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) class: Class,
    pub(crate) message: String,
}

impl Failure {
    pub(crate) fn new(class: Class, message: impl fmt::Display) -> Self {
        Self { class, message: message.to_string() }
    }

    pub(crate) fn may_pass(&self) -> bool {
        matches!(self.class, Class::Unreachable | Class::Transient | Class::TimedOut)
    }

    pub(crate) fn needs_sign_in(&self) -> bool {
        matches!(self.class, Class::SignIn | Class::Scope)
    }

    /// Whether the server itself has said this.
    pub(super) fn is_answer(&self) -> bool {
        self.message.starts_with(ANSWER)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(Class::Other, "the call was cancelled")
    }

    pub(super) fn timed_out(patience: Duration) -> Self {
        Self::new(
            Class::TimedOut,
            format!("timed out: it did not answer within {} s", patience.as_secs_f64()),
        )
    }

    pub(super) fn of_handshake(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::TransportError { error, .. } => Self::of_transport(&error),
            ClientInitializeError::JsonRpcError(error) => Self::of_answer(&error),
            ClientInitializeError::ConnectionClosed(_) => Self::closed(),
            // The library's message quotes a request id, and hides that the server has said no.
            ClientInitializeError::UncorrelatedErrorResponse { .. } => {
                Self::new(Class::Rejected, "it rejected the handshake")
            }
            other => Self::new(Class::Other, format!("the handshake failed: {other}")),
        }
    }

    pub(super) fn of_request(error: ServiceError) -> Self {
        match error {
            ServiceError::TransportSend(error) => Self::of_transport(&error),
            ServiceError::McpError(error) => Self::of_answer(&error),
            ServiceError::TransportClosed => Self::closed(),
            other => Self::new(Class::Other, other),
        }
    }

    /// A stack trace ends with frames or a version, so the last line that speaks of an error is preferred.
    pub(super) fn of_ending(Ending { status, errors }: &Ending) -> Self {
        let lines =
            || errors.lines().rev().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("at "));
        let is_error =
            |line: &&str| ["error", "fatal", "panic"].iter().any(|it| line.to_lowercase().contains(it));
        let status = status.map(|it| format!(" ({it})")).unwrap_or_default();
        let cause = lines().find(is_error).or(lines().next()).map(|it| format!(": {it}")).unwrap_or_default();
        Self::new(Class::Other, format!("it exited{status}{cause}"))
    }

    fn closed() -> Self {
        Self::new(Class::Transient, "the connection was closed")
    }

    /// The status of a response with a JSON-RPC error in it is not known here, and the library reports a broken
    /// event stream as such an error too.
    fn of_answer(error: &ErrorData) -> Self {
        if error.message.starts_with(UNREADABLE_REPLY) {
            return Self::new(Class::Other, &error.message);
        }
        let class = if error.code == ErrorCode::INTERNAL_ERROR { Class::Transient } else { Class::Rejected };
        Self::new(class, format!("{ANSWER} {}: {}", error.code.0, error.message))
    }

    fn of_transport(error: &DynamicTransportError) -> Self {
        match error.error.downcast_ref::<StreamableHttpError<Self>>() {
            None => Self::closed(),
            Some(StreamableHttpError::Client(failure)) => failure.clone(),
            Some(StreamableHttpError::SessionExpired) => {
                Self::new(Class::Transient, "it has ended the session (HTTP 404)")
            }
            Some(StreamableHttpError::UnexpectedServerResponse(_)) => {
                Self::new(Class::Other, "its answer is not MCP")
            }
            Some(other) => Self::new(Class::Transient, other),
        }
    }

    /// The address is not quoted, since it may hold secrets.
    pub(super) fn of_http(error: reqwest::Error) -> Self {
        let causes = std::iter::successors(error.source(), |&it| it.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        if error.is_connect() {
            Self::new(Class::Unreachable, format!("cannot connect: {cause}"))
        } else {
            Self::new(Class::Transient, format!("the connection broke: {cause}"))
        }
    }

    pub(super) fn of_status(code: u16) -> Self {
        let (class, advice) = match code {
            401 => (Class::Denied, ": its credentials are missing or wrong. Check the headers"),
            403 => (Class::Denied, ": its credentials do not give access"),
            404 => (Class::Denied, ": there is no MCP server at that url"),
            300..400 => (Class::Other, ": it redirects elsewhere. Give that url"),
            400 => (Class::Rejected, ""),
            408 | 429 | 500.. => (Class::Transient, ""),
            _ => (Class::Other, ""),
        };
        let reason = StatusCode::from_u16(code).ok().and_then(|it| it.canonical_reason()).unwrap_or_default();
        Self::new(class, format!("HTTP {code} {reason}{advice}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Error for Failure {}
