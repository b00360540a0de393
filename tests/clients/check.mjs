// The official MCP clients, one of each protocol generation, list and call every tool. The server starts
// in the home folder, and learns the project from their roots.
// Usage: npm install --no-save && node check.mjs PATH_TO_BINARY

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [binary] = process.argv.slice(2);
assert(binary, "usage: node check.mjs PATH_TO_BINARY");
const identity = { name: "check", version: "1.0.0" };
const capabilities = { roots: {} };

async function check(label, client, Transport, rootsRequest, checkProtocol = () => {}) {
  const scratch = mkdtempSync(join(tmpdir(), "crowfly-"));
  const root = join(scratch, "the shop");
  const env = { HOME: scratch, PATH: process.env.PATH, CROWFLY_CACHE_DIR: join(scratch, "cache") };
  const git = (...args) => execFileSync("git", ["-c", "user.name=check", "-c", "user.email=check@localhost", ...args], { cwd: root, env });
  const call = async (name, input, isError = false) => {
    const result = await client.callTool({ name, arguments: input });
    assert.equal(result.isError ?? false, isError, result.content[0].text);
    return result.content[0].text;
  };
  try {
    cpSync(fileURLToPath(new URL("../../examples/shop", import.meta.url)), root, { recursive: true });
    git("init", "-q");
    git("add", "--all");
    git("commit", "-qm", "Shop");
    client.setRequestHandler(rootsRequest, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
    await client.connect(new Transport({ command: resolve(binary), args: ["serve"], cwd: scratch, env }));
    checkProtocol();
    assert.match(client.getInstructions(), /query_symbol/);
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name), ["query_symbol", "graph_callers", "explore_code", "change_impact", "rename_symbol"]);

    const uses = await call("query_symbol", { symbol: "Order.amount" });
    assert.match(uses, /OrderConverter\.toDto: int cents = order\.getAmount\(\);/);
    assert.doesNotMatch(uses, /dto\.amount/);
    assert.match(await call("graph_callers", { symbol: "Order.reprice" }), /Checkout\.redeem/);
    assert.match(await call("explore_code", { query: "how is a voucher redeemed" }), /order\.reprice\(order\.getAmount\(\) - voucher\.amount\);/);
    rmSync(join(root, "src/main/java/shop/billing/Voucher.java"));
    assert.match(await call("change_impact", {}), /dangling uses of Voucher/);
    assert.match(await call("query_symbol", { symbol: "amount", role: "use" }, true), /call, read, write/);
    console.log(`${label} client: ok`);
  } finally {
    await client.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

const modern = new ModernClient(identity, { capabilities, versionNegotiation: { mode: "auto" } });
await check("modern", modern, ModernTransport, "roots/list", () => assert.equal(modern.getNegotiatedProtocolVersion(), "2026-07-28"));
await check("legacy", new LegacyClient(identity, { capabilities }), LegacyTransport, ListRootsRequestSchema);
