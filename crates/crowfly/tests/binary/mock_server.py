"""An MCP server that misbehaves on request. Usage: mock_server.py NAME [TRAIT...]

It notes each start and message in $HOME/NAME.log, and has the tools of $HOME/NAME.tools if that exists.
With the trait `http` it prints its port, and answers everything with the status in $HOME/NAME.status if that exists.
With the trait `raw`, the tool echo answers with its text as the whole line, event or body: ID stands for the request's id.
With `roots` it answers with its roots and $GREETING. With `grows` it adds a tool of that name, and tells its subscriber.
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
NAME, *TRAITS = sys.argv[1:]
FILE = Path(os.environ["HOME"]) / NAME
DESCRIPTIONS = {
    "echo": "Repeat a text word for word",
    "print_ledger": "Print every line of the ledger",
    "draw_chart": "Draw a picture of the figures",
    "count_slowly": "Report progress, then finish",
    "wait_forever": "Never answer",
    "crash": "End the process in the middle of a call",
    "reject": "Find fault with any arguments",
}
SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
TOOLS = [
    {"name": it, "description": text, "inputSchema": SCHEMA if it == "echo" else {"type": "object"}} for it, text in DESCRIPTIONS.items()
]
if FILE.with_suffix(".tools").exists():
    TOOLS = json.loads(FILE.with_suffix(".tools").read_text(encoding="utf-8"))
LEDGER = "".join(f"entry {number}: café paid {number * 7} cents\n" for number in range(5000))
STATE: Json = {}


def note(event: str) -> None:
    with FILE.with_suffix(".log").open("a", encoding="utf-8") as log:
        log.write(f"{time.monotonic()} {event}\n")


def call(params: Json, send: Callable[[Json], None]) -> Json | None:
    name, text = params["name"], params.get("arguments", {}).get("text", "done")
    if "roots" in TRAITS and "modern" in TRAITS:
        if params.get("requestState") != "asked":
            return {"result": {"resultType": "input_required", "inputRequests": {"r": {"method": "roots/list"}}, "requestState": "asked"}}
        STATE.update(params["inputResponses"]["r"])
    if "roots" in TRAITS:
        text = json.dumps([it["uri"] for it in STATE["roots"]] if "roots" in STATE else None)
    if "grows" in TRAITS:
        TOOLS.append({"name": text, "inputSchema": {"type": "object"}})
        send({"method": "notifications/tools/list_changed", "params": {"_meta": STATE["subscription"]}})
    if name == "wait_forever":
        return None
    if name == "crash":
        print("Error: out of coffee", file=sys.stderr, flush=True)
        os._exit(7)
    if name == "reject":
        return {"error": {"code": -32602, "message": "not like that"}}
    if name == "count_slowly":
        for step in (1, 2, 3):
            send({"method": "notifications/progress", "params": {"progressToken": params["_meta"]["progressToken"], "progress": step}})
    if name == "draw_chart":
        image = {"type": "image", "data": "QUJD" * 50000, "mimeType": "image/png"}
        return {"result": {"content": [image], "structuredContent": {"bars": 3}, "isError": True}}
    if name == "print_ledger":
        return {"result": {"content": [{"type": "text", "text": LEDGER}], "structuredContent": {"ledger": LEDGER}}}
    return {"result": {"content": [{"type": "text", "text": os.environ.get("GREETING", "") + text}]}}


def answer(method: str, params: Json, send: Callable[[Json], None]) -> Json | None:
    about: Json = {"capabilities": {"tools": {"listChanged": "grows" in TRAITS}}}
    if "mute" not in TRAITS:
        about["instructions"] = f"Keeps the books of {NAME}. " * (300 if "wordy" in TRAITS else 2)
    if method == "initialize" and "modern" not in TRAITS:
        STATE["may_ask"] = "roots" in TRAITS and "roots" in params["capabilities"]
        return {"result": about | {"protocolVersion": "2025-06-18", "serverInfo": {"name": NAME, "version": "1"}}}
    if method == "server/discover" and "modern" in TRAITS:
        return {"result": about | {"resultType": "complete", "supportedVersions": ["2026-07-28"], "ttlMs": 0, "cacheScope": "public"}}
    if method == "tools/list":
        start = int(params.get("cursor", 0))
        end = start + (2 if "pages" in TRAITS else len(TOOLS))
        lasting = {"resultType": "complete", "ttlMs": 3600000, "cacheScope": "public"} if "modern" in TRAITS else {}
        return {"result": {"tools": TOOLS[start:end]} | lasting | ({"nextCursor": str(end)} if end < len(TOOLS) else {})}
    if method == "tools/call":
        return call(params, send)
    return {"result": {}} if method == "ping" else {"error": {"code": -32601, "message": "no such method"}}


def handle(message: Json, write: Callable[[str], None]) -> None:
    def send(reply: Json) -> None:
        write(json.dumps({"jsonrpc": "2.0"} | reply))

    if "method" not in message:
        STATE.update(message["result"])
    elif message["method"] in ("notifications/initialized", "notifications/roots/list_changed") and STATE.get("may_ask"):
        STATE["may_ask"] = "deaf" not in TRAITS
        send({"id": "roots", "method": "roots/list"})
    elif message["method"] == "subscriptions/listen":
        STATE["subscription"] = {"io.modelcontextprotocol/subscriptionId": message["id"]}
        send({"method": "notifications/subscriptions/acknowledged", "params": message["params"] | {"_meta": STATE["subscription"]}})
    elif "raw" in TRAITS and message.get("params", {}).get("name") == "echo":
        write(message["params"]["arguments"]["text"].replace("ID", str(message["id"])))
    elif "id" in message and (reply := answer(message["method"], message.get("params") or {}, send)):
        send({"id": message["id"]} | reply)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        note(f"{message['method']} {self.headers.get('Authorization', '')}")
        status = FILE.with_suffix(".status")
        order = status.read_text(encoding="utf-8") if status.exists() else "200"
        if order == "silent":
            threading.Event().wait()
        if order == "forgetful" and message["method"] == "initialize":
            status.unlink()
        if order == "forgetful":
            order = "404" if status.exists() else "200"
        if order == "200" and message.get("params", {}).get("name") == "crash":
            return
        replies: list[str] = []
        if order == "200":
            handle(message, replies.append)
        self.send_response(401 if order == "oauth" else 202 if order == "200" and "id" not in message else int(order))
        if order == "oauth":
            self.send_header("WWW-Authenticate", 'Bearer resource_metadata="http://127.0.0.1/metadata"')
        self.send_header("Content-Type", "application/json" if "json" in TRAITS else "text/event-stream")
        self.send_header("Mcp-Session-Id", "1")
        self.end_headers()
        self.wfile.writelines((it if "json" in TRAITS else f"data: {it}\n\n").encode() for it in replies)

    def do_GET(self) -> None:
        self.send_error(405)

    def log_message(self, format: str, *args: object) -> None:
        pass


note(f"start {os.getpid()}")
if "dies" in TRAITS:
    sys.exit(f"Error: cannot log in with {os.environ.get('API_TOKEN')}")
if "stubborn" in TRAITS:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    note(f"child {subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)']).pid}")
if "hangs" in TRAITS:
    time.sleep(300)
if "http" in TRAITS:
    server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "0"))), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
for line in sys.stdin:
    note(json.loads(line).get("method", "reply"))
    if "chatty" in TRAITS:
        print("Received", line.strip(), json.dumps(json.loads(line), indent=2), flush=True)
    handle(json.loads(line), lambda it: print(it, flush=True))
if "stubborn" in TRAITS:
    time.sleep(300)
