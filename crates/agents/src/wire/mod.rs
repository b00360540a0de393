//! Reading JSON-RPC as peers really write it. The MCP library drops what it cannot parse, and whoever waits
//! for that message then waits for ever. Here a message is mended if its meaning is plain, and otherwise
//! becomes an error for the request that it belongs to.

mod lines;
mod mend;
mod waiting;

use std::fmt::Display;

use rmcp::ErrorData;
use rmcp::model::{JsonRpcMessage, RequestId};
use rmcp::service::{RxJsonRpcMessage, ServiceRole};
use serde::Deserialize;
use serde_json::Value;

pub use self::lines::LineTransport;
use self::mend::NonFinite;
use crate::secrets::pattern;

pub(crate) const MOST_MESSAGE_BYTES: usize = 256 << 20;
/// How the message of an error begins that stands for a reply.
pub(crate) const UNREADABLE_REPLY: &str = "its reply cannot be read";
/// Each of them may cost a pass over the rest of the text.
const MOST_FALSE_STARTS: usize = 16;

pattern!(START, r#"\{\s*["']"#);
pattern!(VERSION, r#"["']jsonrpc\\?["']\s*:"#);
pattern!(KIND, r#"["'](?:(method|params)|result|error)["']\s*:"#);
// Only plain members may stand between an id and the message's own brace, or it could be that of something within.
pattern!(LEADING_ID, r#"^\{(?:\s*["']\w+["']\s*:[^{\[,]*,)*?\s*["']id["']\s*:\s*(-?[0-9]+|"[^"]*")\s*[,}]"#);
pattern!(
    TRAILING_ID,
    r#",\s*["']id["']\s*:\s*(-?[0-9]+|"[^"]*")\s*(?:,\s*["']\w+["']\s*:[^{}\[\],]*)*\}\s*$"#
);

/// What was found in a line, an event or a body.
pub(crate) enum Found<Role: ServiceRole> {
    Message(RxJsonRpcMessage<Role>),
    BadRequest(Option<RequestId>, ErrorData),
    BadReply(Option<RequestId>, ErrorData),
}

/// The messages in `bytes`, whatever text stands around them.
pub(crate) fn read<Role: ServiceRole>(bytes: &[u8]) -> Vec<Found<Role>> {
    let why = match serde_json::from_slice(bytes) {
        // The library takes a request for a notification if its id is of the wrong type.
        Ok(JsonRpcMessage::Notification(_)) if !Role::IS_CLIENT && has_id(bytes) => {
            return vec![Found::BadRequest(None, bad_shape())];
        }
        Ok(message) => return vec![Found::Message(message)],
        Err(why) => why,
    };
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}').trim();
    let mut found = match serde_json::from_str(text) {
        Ok(Value::Array(batch)) => batch.into_iter().filter(is_message).map(typed).collect(),
        _ => within(text),
    };
    // Servers print logs among their messages. Clients have nothing else to say.
    if found.is_empty() && !Role::IS_CLIENT && !text.is_empty() {
        found.push(Found::BadRequest(id_in(text), if why.is_data() { bad_shape() } else { bad_json(why) }));
    }
    found
}

fn within<Role: ServiceRole>(text: &str) -> Vec<Found<Role>> {
    let (mut found, mut done, mut false_starts) = (Vec::new(), 0, 0);
    while let Some(start) = START.find_at(text, done).filter(|_| false_starts < MOST_FALSE_STARTS) {
        let rest = &text[start.start()..];
        // A tool must not be run with other arguments than it was given.
        let non_finite = if is_request::<Role>(rest) { NonFinite::Kept } else { NonFinite::Null };
        let (json, length) = mend::first_value(rest, non_finite);
        match serde_json::from_str::<Value>(&json) {
            Ok(value) => {
                if is_message(&value) || length == text.len() && lacks_only_the_version(&value) {
                    found.push(typed(value));
                }
                done = start.start() + length;
            }
            Err(why) => {
                // What follows a broken message's start is most likely within it.
                if found.last().is_none_or(|it| matches!(it, Found::Message(_))) {
                    found.extend(broken(&rest[..length], why));
                }
                // An open quote or brace in a log may have swallowed a message.
                if VERSION.is_match(&rest[..length]) {
                    (done, false_starts) = (start.end(), false_starts + 1);
                } else {
                    done = start.start() + length;
                }
            }
        }
    }
    if found.iter().any(|it| matches!(it, Found::Message(_))) {
        found.retain(|it| !matches!(it, Found::BadRequest(None, _) | Found::BadReply(None, _)));
    }
    found
}

/// What can be told of a message that does not parse, if `text` looks like one at all.
fn broken<Role: ServiceRole>(text: &str, why: impl Display) -> Option<Found<Role>> {
    let id = id_in(text);
    let starts_as_reply = ["{\"result\":", "{\"error\":{\"code\""].iter().any(|it| text.starts_with(it));
    if !(VERSION.is_match(text) || starts_as_reply || id.is_some() && KIND.is_match(text)) {
        return None;
    }
    Some(if is_request::<Role>(text) {
        Found::BadRequest(id, bad_json(why))
    } else {
        Found::BadReply(id, unreadable(why))
    })
}

fn id_in(text: &str) -> Option<RequestId> {
    serde_json::from_str(&LEADING_ID.captures(text).or_else(|| TRAILING_ID.captures(text))?[1]).ok()
}

/// If the text does not tell, it is what such a peer mostly sends.
fn is_request<Role: ServiceRole>(text: &str) -> bool {
    KIND.captures(text).map_or(!Role::IS_CLIENT, |it| it.get(1).is_some())
}

fn has_id(message: &[u8]) -> bool {
    serde_json::from_slice::<Value>(message).is_ok_and(|it| !it["id"].is_null())
}

fn is_message(value: &Value) -> bool {
    value.get("jsonrpc").is_some()
}

/// A line of a structured log has other keys too.
fn lacks_only_the_version(value: &Value) -> bool {
    let is_known = |key: &String| ["id", "method", "params", "result", "error"].contains(&key.as_str());
    value.as_object().is_some_and(|it| it.len() > 1 && it.contains_key("id") && it.keys().all(is_known))
}

fn typed<Role: ServiceRole>(mut value: Value) -> Found<Role> {
    if let Some(members) = value.as_object_mut() {
        members.insert("jsonrpc".to_owned(), "2.0".into());
        // JSON-RPC 1.0 has both a result and an error, and one of them is null.
        members.retain(|key, it| !(it.is_null() && ["result", "error", "params"].contains(&key.as_str())));
    }
    if let Ok(message) = RxJsonRpcMessage::<Role>::deserialize(&value) {
        return Found::Message(message);
    }
    let id = RequestId::deserialize(&value["id"]).ok();
    match value.get("error") {
        _ if is_request::<Role>(&value.to_string()) => Found::BadRequest(id, bad_shape()),
        Some(error) => Found::BadReply(id, unreadable(format!("its error is not one of JSON-RPC: {error}"))),
        None => Found::BadReply(id, unreadable("it has no result, or no id")),
    }
}

/// The error that stands for a reply.
pub(crate) fn unreadable(why: impl Display) -> ErrorData {
    ErrorData::parse_error(format!("{UNREADABLE_REPLY}: {why}"), None)
}

fn bad_json(why: impl Display) -> ErrorData {
    ErrorData::parse_error(format!("the request cannot be read: {why}. Send it again as valid JSON"), None)
}

fn bad_shape() -> ErrorData {
    let advice = "a request needs an id that is a string or an integer, a method that is a string, and params that are an object";
    ErrorData::invalid_request(advice, None)
}
