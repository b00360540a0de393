#!/usr/bin/env python3
"""A scripted stand-in for the OpenAI Responses API, for tests with the real Codex.

    mock_responses.py --script script.json --record requests.jsonl -- codex exec PROMPT

Listens on a free port of 127.0.0.1, runs the command with that as its model provider, and exits with its
status. The script maps a marker to the model's turns after the latest prompt that contains a marker. A turn is
one tool call: a string is JavaScript for Codex's exec tool, an object is a function call's name, namespace
and arguments. Past the last turn the reply is "done". Token counts are made up.
"""

import argparse
import json
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Script = dict[str, list[str | Json]]

USAGE = {
    "input_tokens": 400,
    "input_tokens_details": {"cached_tokens": 300},
    "output_tokens": 7,
    "output_tokens_details": {"reasoning_tokens": 2},
    "total_tokens": 407,
}


def next_item(script: Script, history: list[Json]) -> Json:
    turns: list[str | Json] = []
    for item in history:
        if item.get("type") in ("custom_tool_call", "function_call"):
            turns = turns[1:]
        elif item.get("role") == "user" or item.get("type") == "agent_message":
            turns = next((it for marker, it in script.items() if marker in json.dumps(item)), turns)
    if not turns:
        return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    turn, call_id = turns[0], f"call_{uuid.uuid4().hex}"
    if isinstance(turn, str):
        return {"type": "custom_tool_call", "call_id": call_id, "name": "exec", "input": turn}
    return {"type": "function_call", "call_id": call_id, **turn, "arguments": json.dumps(turn["arguments"])}


def handler(script: Script, record: Path) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with record.open("a", encoding="utf-8") as out:
                out.write(json.dumps(request) + "\n")
            response = {"id": f"resp_{uuid.uuid4().hex}"}
            events: list[Json] = [
                {"type": "response.created", "response": response},
                {"type": "response.output_item.done", "item": next_item(script, request["input"])},
                {"type": "response.completed", "response": {**response, "usage": USAGE}},
            ]
            body = "".join(f"event: {it['type']}\ndata: {json.dumps(it)}\n\n" for it in events).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """Leave stderr to the client under test."""

    return Handler


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--script", type=Path, required=True, help="turns to play (JSON)")
    parser.add_argument("--record", type=Path, required=True, help="request log to write (JSONL)")
    parser.add_argument("command", nargs="+", help="Codex and its arguments, after --")
    args = parser.parse_args()
    script = json.loads(args.script.read_text(encoding="utf-8"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler(script, args.record)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        provider = f'model_providers.mock={{name="mock",base_url="http://127.0.0.1:{server.server_port}/v1"}}'
        command = [*args.command, "-c", provider, "-c", "model_provider=mock"]
        try:
            return subprocess.call(command, stdin=subprocess.DEVNULL)
        finally:
            server.shutdown()


if __name__ == "__main__":
    sys.exit(main())
