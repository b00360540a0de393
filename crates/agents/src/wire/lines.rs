//! The stdio transport, for either end.

use std::collections::VecDeque;
use std::io;

use rmcp::model::{JsonRpcMessage, RequestId};
use rmcp::service::{RxJsonRpcMessage, ServiceRole, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader, Empty};
use tokio::task::JoinSet;

use super::waiting::Waiting;
use super::{Found, MOST_MESSAGE_BYTES};

/// Of a line that is too long, this much of the start is kept to find its id.
const HEAD_BYTES: usize = 4096;
const REMEMBERED_MESSAGES: usize = 64;

/// MCP over a pair of pipes. Unlike the library's transport, it leaves no request without an answer because a
/// message could not be parsed.
pub struct LineTransport<Role: ServiceRole, R, W: AsyncWrite> {
    input: Input<R>,
    /// The library's, for writing alone.
    output: AsyncRwTransport<Role, Empty, W>,
    arrived: VecDeque<RxJsonRpcMessage<Role>>,
    waiting: Waiting,
    /// A server may log what it gets, to its standard output. That must not pass for its own message.
    sent: VecDeque<Value>,
    refusals: JoinSet<io::Result<()>>,
}

impl<Role: ServiceRole, R, W> LineTransport<Role, R, W>
where
    R: AsyncRead + Send + Unpin,
    W: AsyncWrite + Send + Unpin + 'static,
{
    /// Reads the peer's messages from `input`, and writes ours to `output`.
    pub fn new(input: R, output: W) -> Self {
        Self {
            input: Input { reader: BufReader::new(input), text: Vec::new(), line_start: 0, is_cut: false },
            output: AsyncRwTransport::new(tokio::io::empty(), output),
            arrived: VecDeque::new(),
            waiting: Waiting::default(),
            sent: VecDeque::new(),
            refusals: JoinSet::new(),
        }
    }

    fn take_in(&mut self, Text { bytes, is_cut }: Text) {
        let too_long = || format!("it is longer than {} MiB", MOST_MESSAGE_BYTES >> 20);
        let found: Vec<Found<Role>> = if is_cut {
            super::broken(&String::from_utf8_lossy(&bytes), too_long()).into_iter().collect()
        } else {
            super::read(&bytes)
        };
        let is_behind_text = Role::IS_CLIENT && !bytes.starts_with(b"{\"");
        for found in found {
            match found {
                Found::Message(message) if is_behind_text && self.sent.contains(&outline(&message)) => {}
                Found::Message(JsonRpcMessage::Error(it)) if it.id.is_none() => {
                    self.waiting.lose(None, it.error)
                }
                Found::Message(message) => {
                    match &message {
                        JsonRpcMessage::Response(it) => self.waiting.remove(&it.id),
                        JsonRpcMessage::Error(it) => it.id.iter().for_each(|id| self.waiting.remove(id)),
                        JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => {}
                    }
                    self.arrived.push_back(message);
                }
                Found::BadReply(id, error) => self.waiting.lose(id, error),
                Found::BadRequest(id, _) if is_behind_text || Role::IS_CLIENT && id.is_none() => {}
                Found::BadRequest(id, error) => {
                    while self.refusals.try_join_next().is_some() {}
                    self.refusals.spawn(self.output.send(JsonRpcMessage::error(error, id)));
                }
            }
        }
    }
}

impl<Role: ServiceRole, R, W> Transport<Role> for LineTransport<Role, R, W>
where
    R: AsyncRead + Send + Unpin,
    W: AsyncWrite + Send + Unpin + 'static,
{
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<Role>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        match &message {
            // A subscription has no reply until it ends.
            JsonRpcMessage::Request(it) if json!(it.request)["method"] != "subscriptions/listen" => {
                self.waiting.add(it.id.clone());
            }
            JsonRpcMessage::Notification(it) => {
                if let Ok(cancelled) = RequestId::deserialize(&json!(it.notification)["params"]["requestId"])
                {
                    self.waiting.remove(&cancelled);
                }
            }
            _ => {}
        }
        if Role::IS_CLIENT {
            self.sent.truncate(REMEMBERED_MESSAGES);
            self.sent.push_front(outline(&message));
        }
        self.output.send(message)
    }

    /// The library drops this future whenever it has something to send, so all state is in `self`.
    async fn receive(&mut self) -> Option<RxJsonRpcMessage<Role>> {
        loop {
            if let Some(message) = self.arrived.pop_front() {
                return Some(message);
            }
            let text = tokio::select! {
                (id, error) = self.waiting.lost() => return Some(JsonRpcMessage::error(error, Some(id))),
                text = self.input.next() => text,
            };
            let Some(text) = text else {
                while self.refusals.join_next().await.is_some() {}
                return None;
            };
            self.take_in(text);
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

/// Enough to know a message again.
fn outline(message: &impl Serialize) -> Value {
    let message = json!(message);
    json!([message["id"], message["method"], message["result"], message["error"]])
}

struct Input<R> {
    reader: BufReader<R>,
    text: Vec<u8>,
    /// Where the last line of `text` starts.
    line_start: usize,
    is_cut: bool,
}

/// A line, or the lines of an object that was printed with indentation.
struct Text {
    bytes: Vec<u8>,
    /// Whether its middle is missing.
    is_cut: bool,
}

impl<R: AsyncRead + Unpin> Input<R> {
    async fn next(&mut self) -> Option<Text> {
        loop {
            // An object that is left open ends before the first line that is not indented.
            let is_between_lines = self.line_start > 0 && self.line_start == self.text.len();
            if is_between_lines
                && !matches!(self.reader.fill_buf().await.ok()?.first(), Some(b' ' | b'\t' | b'}'))
            {
                return Some(self.take());
            }
            let room = MOST_MESSAGE_BYTES.saturating_sub(self.text.len());
            if room == 0 {
                self.text.drain(HEAD_BYTES..self.text.len() - HEAD_BYTES);
                (self.line_start, self.is_cut) = (0, true);
                continue;
            }
            if (&mut self.reader).take(room as u64).read_until(b'\n', &mut self.text).await.ok()? == 0 {
                return (!self.text.is_empty()).then(|| self.take());
            }
            if self.text.ends_with(b"\n") {
                let line = self.text[self.line_start..].trim_ascii_end();
                let stays_open =
                    if self.line_start == 0 { opens_an_object(line) } else { !line.starts_with(b"}") };
                if !stays_open {
                    return Some(self.take());
                }
                self.line_start = self.text.len();
            }
        }
    }

    fn take(&mut self) -> Text {
        self.line_start = 0;
        Text { bytes: std::mem::take(&mut self.text), is_cut: std::mem::take(&mut self.is_cut) }
    }
}

/// A message that was cut short behind a brace has a quote before it.
fn opens_an_object(line: &[u8]) -> bool {
    line.ends_with(b"{") && !line.contains(&b'"')
}
