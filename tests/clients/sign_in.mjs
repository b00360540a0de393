// The gateway's OAuth sign-in, against an authorization server of the official SDK.
// Usage: npm install --no-save && node sign_in.mjs PATH_TO_BINARY

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { guardedServer } from "./guarded_server.mjs";

assert(process.argv[2], "usage: node sign_in.mjs PATH_TO_BINARY");
const binary = resolve(process.argv[2]);
const SIGN_IN = /The call was not sent\. To sign in, run `crowfly gateway login books`$/;

/** A home folder whose gateway has one guarded server. Nothing that crowfly says there may hold a secret. */
class User {
  #said = "";
  #clients = [];

  static async of(context, { client, entry } = {}) {
    const user = new User();
    user.server = await guardedServer(client);
    user.home = mkdtempSync(join(tmpdir(), "crowfly-"));
    user.env = { HOME: user.home, PATH: "/usr/bin:/bin" };
    user.write(".config/crowfly/gateway.json", { books: { url: user.server.url, ...entry } });
    context.after(async () => {
      await Promise.all(user.#clients.map((it) => it.close()));
      user.server.close();
      rmSync(user.home, { recursive: true });
      for (const secret of [...user.server.provider.secrets, client?.client_secret ?? []].flat()) {
        assert(!user.#said.includes(secret), user.#said);
      }
    });
    return user;
  }

  write(path, mcpServers) {
    const file = join(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, JSON.stringify({ mcpServers }));
    return file;
  }

  /** All that it printed. `browser` gets the address that it prints. */
  async run(words, { status = 0, browser } = {}) {
    const command = spawn(binary, words.split(" "), { env: this.env, cwd: this.home });
    let [text, visit] = ["", undefined];
    for (const stream of [command.stdout, command.stderr]) {
      stream.on("data", (chunk) => {
        const address = (text += chunk).match(/^(http\S+)\n/m)?.[1];
        if (address) visit ??= browser?.(new URL(address));
      });
    }
    assert.equal((await once(command, "close"))[0], status, text);
    await visit;
    this.#said += text;
    return text;
  }

  login(options) {
    return this.run("gateway login books --no-browser", { browser: fetch, ...options });
  }

  async status() {
    const { status, sign_in } = JSON.parse(await this.run("gateway status --json")).servers[0];
    return `${status}, ${sign_in}`;
  }

  /** Starts a gateway, and returns a function that calls a tool of its server. */
  async gateway({ retryDelay = "10", config } = {}) {
    const client = new Client({ name: "check", version: "1" });
    const args = ["gateway", "--retry-delay", retryDelay, ...(config ? ["--config", config] : [])];
    const transport = new StdioClientTransport({ command: binary, args, env: this.env, cwd: this.home, stderr: "pipe" });
    transport.stderr.on("data", (chunk) => (this.#said += chunk));
    await client.connect(transport);
    this.#clients.push(client);
    const ask = async (name, input) => {
      const text = (await client.callTool({ name, arguments: input })).content.map((it) => it.text).join("\n");
      this.#said += text;
      return text;
    };
    return Object.assign((tool = "peek") => ask("call_tool", { server: "books", tool }), { search: (query) => ask("search_tools", { query }) });
  }
}

test("a running gateway follows a sign-in and a sign-out", async (context) => {
  const user = await User.of(context);
  const call = await user.gateway();
  assert.match(await call(), SIGN_IN);
  assert.match(await call.search("peek"), /Not searched: books .*`crowfly gateway login books`/);
  assert.equal(await user.status(), "failed, needed");

  assert.match(await user.login(), /Signed in to books, which has 2 tools/);
  assert.equal(await user.status(), "idle, valid");
  assert.match(await call.search("peek"), /"name":"peek"/);
  const folder = join(user.home, ".local/state/crowfly/sign-ins");
  const modes = [".", ...readdirSync(folder)].map((it) => statSync(join(folder, it)).mode & 0o777);
  assert.deepEqual(modes, [0o700, 0o600, 0o600]);
  await user.run("clean --all");
  assert.equal(await call(), "read with ***");
  assert.match(await user.run("gateway status"), /connected.*signed in/);

  assert.match(await user.run("gateway logout books"), /revoked and deleted/);
  assert.equal(user.server.provider.access.size + user.server.provider.refresh.size, 0);
  assert.match(await call(), SIGN_IN);
  assert.match(await user.run("gateway logout books"), /not signed in/);
});

test("a token goes only to the url that it is for", async (context) => {
  const user = await User.of(context);
  await user.login();
  const file = user.write("my servers.json", { books: { url: user.server.url.replace("/mcp", "/other") } });
  const call = await user.gateway({ config: file });
  assert((await call()).endsWith(`\`crowfly gateway login books --config '${file}'\``));
});

test("gateways renew an expired token once between them", async (context) => {
  const user = await User.of(context);
  const { server, server: { provider } } = user;
  provider.lifetime = 2;
  await user.login();
  const calls = await Promise.all([1, 2, 3].map(() => user.gateway()));
  await sleep(2000);
  Object.assign(provider, { lifetime: 3600, renewals: 0 });
  server.refusals = 0;
  const callAll = () => Promise.all([...calls, ...calls].map((call) => call()));
  assert.deepEqual(await callAll(), Array(6).fill("read with ***"));
  assert.deepEqual([provider.renewals, server.refusals], [1, 0]);

  // The same if it is refused before its time.
  provider.access.clear();
  assert.deepEqual(await callAll(), Array(6).fill("read with ***"));
  assert.deepEqual([provider.renewals, server.calls], [2, 12]);
});

test("a sign-in that is lost or refused says which command to run", async (context) => {
  const user = await User.of(context);
  const { server, server: { provider } } = user;
  await user.login();
  const call = await user.gateway();
  assert.equal(await call(), "read with ***");
  provider.forget();
  assert.match(await call(), /expired or was revoked/);
  assert.match(await (await user.gateway())(), SIGN_IN);
  assert.deepEqual([await user.status(), provider.renewals], ["failed, needed", 1]);

  await user.login();
  assert.equal(await call(), "read with ***");
  server.refusesAll = true;
  assert.match(await call(), SIGN_IN);
  assert.equal(provider.renewals, 2);
});

test("an authorization server that is down does not cost the sign-in", async (context) => {
  const user = await User.of(context);
  await user.login();
  user.server.provider.access.clear();
  user.server.provider.isDown = true;
  const call = await user.gateway({ retryDelay: "0.01" });
  assert.match(await call(), /did not renew the sign-in: HTTP 500.*not sent$/);
  user.server.provider.isDown = false;
  assert.equal(await call(), "read with ***");
});

test("the next sign-in asks for a scope that was missed", async (context) => {
  const user = await User.of(context);
  await user.login();
  const call = await user.gateway();
  const refusal = await call("erase");
  assert.match(refusal, /the scope write/);
  assert.match(refusal, SIGN_IN);
  assert.equal(await call(), "read with ***");
  await user.login();
  assert.equal(await call("erase"), "read write with ***");
});

test("a refused or doubtful answer leaves the earlier sign-in as it was", async (context) => {
  const user = await User.of(context);
  const { provider } = user.server;
  await user.login({
    browser: async (address) => {
      const stray = await fetch(`${address.searchParams.get("redirect_uri")}?state=other&error=access_denied`);
      const page = await fetch(address);
      assert.deepEqual([stray.status, await page.text()], [400, "You are signed in, and can close this page.\n"]);
    },
  });
  for (const [answer, metadata, cause] of [
    [{ error: "access_denied", error_description: "Not today" }, {}, /refused \(access_denied: Not today\)/],
    [{ iss: `${provider.issuer}other` }, {}, /does not name the issuer/],
    [{}, { issuer: `${provider.issuer}other` }, /issuer mismatch/],
    [{}, { code_challenge_methods_supported: undefined }, /PKCE/],
    [{}, { authorization_endpoint: "http://books.invalid/authorize" }, /does not use https/],
  ]) {
    Object.assign(provider, { answer, metadata });
    const browser = (address) => address.origin === new URL(provider.issuer).origin && fetch(address);
    assert.match(await user.login({ status: 2, browser }), cause);
  }
  provider.metadata = {};
  assert.match(await user.run("gateway login books --no-browser --timeout 0.1", { status: 2 }), /did not come back/);
  assert.equal(provider.access.size, 1);
  assert.equal(await (await user.gateway())(), "read with ***");
});

test("a client that was registered by hand signs in through the browser", async (context) => {
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const callbackPort = spare.address().port;
  const client = { client_id: "mine", client_secret: "open+sesame", redirect_uris: [`http://localhost:${callbackPort}/callback`] };
  const user = await User.of(context, { client });
  context.after(() => spare.close());
  assert.match(await user.login({ status: 2 }), /does not register clients.*"clientId"/);

  const oauth = { clientId: "mine", clientSecret: "${SECRET}", scopes: ["read", "write"], callbackPort };
  user.write(".config/crowfly/gateway.json", { books: { url: user.server.url, oauth } });
  assert.match(await user.login({ status: 2 }), /SECRET in its oauth is not set/);
  user.env.SECRET = client.client_secret;
  assert.match(await user.login({ status: 2 }), /cannot listen on port/);
  await once(spare.close(), "close");
  user.env.BROWSER = `'${process.execPath}' -e 'fetch(process.argv[1])'`;
  assert.match(await user.run("gateway login books"), /^http.*\nSigned in/m);

  delete user.env.SECRET;
  user.server.provider.access.clear();
  assert.equal(await (await user.gateway())("erase"), "read write with ***");
});

test("an entry that cannot have a sign-in says why", async (context) => {
  const user = await User.of(context);
  const keyed = { url: user.server.url, headers: { Authorization: "Bearer mine" } };
  user.write(".config/crowfly/gateway.json", { local: { command: "true" }, keyed });
  for (const [name, cause] of [["local", /only a server with a url/], ["keyed", /Authorization header/], ["cooks", /The servers: local, keyed/]]) {
    assert.match(await user.run(`gateway login ${name} --no-browser`, { status: 2 }), cause);
  }
});
