//! Calling a tool.

use std::time::Duration;

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CallToolResult, ClientRequest, ContentBlock, JsonObject,
    ServerResult,
};
use rmcp::service::{PeerRequestOptions, RequestContext, ServiceError};
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde_json::Value;

use super::{Class, Connection, Failure};
use crate::wire::UNREADABLE_REPLY;

/// How often a modern server may ask for a call to be repeated.
const MOST_ROUNDS: usize = 10;
/// A server that asks for nothing but the repetition is busy.
const ROUND_DELAY: Duration = Duration::from_millis(250);

/// Why a call has no result.
pub(crate) enum Miss {
    NotSent(Failure),
    /// It may have been carried out.
    Lost(Failure),
    Rejected(ErrorData),
}

/// The request on whose behalf a call is made. It gets the progress, and may cancel.
type Caller<'c> = Option<&'c RequestContext<RoleServer>>;

impl Connection {
    /// Sends the call once, and again only when the server asks for that to get its roots.
    pub(crate) async fn call(
        &self,
        tool: &str,
        arguments: &JsonObject,
        caller: Caller<'_>,
    ) -> Result<CallToolResult, Miss> {
        let odd = |why: &str| Miss::Lost(Failure::new(Class::Other, why));
        let mut call = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments.clone());
        if self.is_legacy() {
            self.listener().roots.catch_up(self.peer()).await;
        }
        for _ in 0..MOST_ROUNDS {
            let wanted = match self.round(call.clone(), caller).await? {
                ServerResult::InputRequiredResult(wanted) => wanted,
                ServerResult::CallToolResult(result) => return Ok(result),
                ServerResult::EmptyResult(_) | ServerResult::TaskAckResult(_) => {
                    return Ok(CallToolResult::success(Vec::new()));
                }
                ServerResult::CustomResult(result) => return Ok(understood(result.0)),
                _ => return Err(odd("its answer is not a tool's result")),
            };
            let answers = self.listener().roots.answers(wanted.input_requests.unwrap_or_default());
            let answers =
                answers.ok_or_else(|| odd("it asks the user for input, which crowfly cannot pass on"))?;
            if answers.is_empty() {
                tokio::time::sleep(ROUND_DELAY).await;
            }
            call.input_responses = (!answers.is_empty()).then_some(answers);
            call.request_state = wanted.request_state;
        }
        Err(odd("it keeps asking for the call to be repeated"))
    }

    /// A call on nobody's behalf, which gets `patience`.
    pub(crate) async fn call_within(
        &self,
        tool: &str,
        arguments: &JsonObject,
        patience: Duration,
    ) -> Result<CallToolResult, Failure> {
        match tokio::time::timeout(patience, self.call(tool, arguments, None)).await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(Miss::NotSent(failure) | Miss::Lost(failure))) => Err(failure),
            Ok(Err(Miss::Rejected(error))) => Err(self.failure(ServiceError::McpError(error)).await),
            Err(_) => Err(Failure::timed_out(patience)),
        }
    }

    async fn round(&self, call: CallToolRequestParams, caller: Caller<'_>) -> Result<ServerResult, Miss> {
        if caller.is_some_and(|it| it.ct.is_cancelled()) {
            return Err(Miss::NotSent(Failure::cancelled()));
        }
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(call));
        let mut progress = self.listener().progress.subscribe();
        let mut call =
            match self.peer().send_request_with_option(request, PeerRequestOptions::no_options()).await {
                Ok(call) => call,
                Err(error) => return Err(Miss::NotSent(self.failure(error).await)),
            };
        let cancellation = caller.map(|it| it.ct.clone()).unwrap_or_default();
        // A client or server that has gone needs no telling.
        let answer = loop {
            tokio::select! {
                biased;
                () = cancellation.cancelled() => {
                    let _ = call.cancel(None).await;
                    return Err(Miss::Lost(Failure::cancelled()));
                }
                notice = progress.recv() => {
                    if let (Ok(mut notice), Some(caller)) = (notice, caller)
                        && let Some(token) = caller.meta.get_progress_token()
                        && notice.progress_token == call.progress_token
                    {
                        notice.progress_token = token;
                        let _ = caller.peer.notify_progress(notice).await;
                    }
                }
                answer = &mut call.rx => break answer.unwrap_or(Err(ServiceError::TransportClosed)),
            }
        };
        match answer {
            Ok(result) => Ok(result),
            Err(ServiceError::McpError(error)) if !error.message.starts_with(UNREADABLE_REPLY) => {
                Err(Miss::Rejected(error))
            }
            Err(error) => match self.failure(error).await {
                failure if failure.class == Class::Unreachable || failure.needs_sign_in() => {
                    Err(Miss::NotSent(failure))
                }
                failure => Err(Miss::Lost(failure)),
            },
        }
    }
}

/// A result that the library does not know as a whole. Each part that it does not know becomes text.
fn understood(mut whole: Value) -> CallToolResult {
    let block = |it: &Value| match ContentBlock::deserialize(it) {
        Ok(block) => block,
        Err(_) => ContentBlock::text(it.as_str().map_or_else(|| it.to_string(), str::to_owned)),
    };
    let mut result = CallToolResult::success(match &whole["content"] {
        Value::Array(blocks) => blocks.iter().map(block).collect(),
        Value::Null => vec![block(&whole)],
        only => vec![block(only)],
    });
    result.is_error = Some(whole["isError"] == true || whole["isError"] == "true" || whole["isError"] == 1);
    result.structured_content = whole.get_mut("structuredContent").map(Value::take);
    result
}
