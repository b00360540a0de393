// The official MCP clients, one of each protocol generation, carry on over HTTP after the server restarts.
// agents.py runs this in a copy of examples/shop, with crowfly on the PATH.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { Client as ModernClient, StreamableHTTPClientTransport as ModernTransport } from "@modelcontextprotocol/client";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const token = "made-up";
const identity = { name: "check", version: "1.0.0" };
const options = { requestInit: { headers: { Authorization: `Bearer ${token}` } } };

async function withServer(port, work) {
  const server = spawn("crowfly", ["serve", "--http", port], { env: { ...process.env, CROWFLY_HTTP_TOKEN: token } });
  const exited = once(server, "exit");
  try {
    const [line] = await once(createInterface(server.stderr), "line");
    return await work(new URL(line.match(/http:\S+/)[0]));
  } finally {
    server.kill("SIGKILL");
    await exited;
  }
}

async function ask(client) {
  const result = await client.callTool({ name: "query_symbol", arguments: { symbol: "Order.amount" } });
  assert.match(result.content[0].text, /OrderConverter\.toDto/);
}

const modern = new ModernClient(identity, { versionNegotiation: { mode: "auto" } });
const legacy = new LegacyClient(identity);
const port = await withServer("0", async (url) => {
  await modern.connect(new ModernTransport(url, options));
  await legacy.connect(new LegacyTransport(url, options));
  assert.equal(modern.getNegotiatedProtocolVersion(), "2026-07-28");
  await Promise.all([modern, legacy].map(ask));
  return url.port;
});
await withServer(port, () => Promise.all([modern, legacy].map(ask)));
await Promise.all([modern.close(), legacy.close()]);
