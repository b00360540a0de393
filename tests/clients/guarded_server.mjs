// An MCP server and its authorization server, both built on the official SDK, on two ports of loopback.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import * as errors from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { createOAuthMetadata, mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

/** It signs everyone in without a question. A refresh token is good for one use, and a second ends the sign-in. */
class Provider {
  // What a check may change.
  lifetime = 3600;
  answer = {};
  metadata = {};
  isDown = false;
  // What a check may look at.
  secrets = [];
  renewals = 0;
  access = new Map();
  refresh = new Map();

  #codes = new Map();

  constructor(issuer, resource, client) {
    Object.assign(this, { issuer, resource });
    const clients = new Map(client ? [[client.client_id, client]] : []);
    this.clientsStore = { getClient: (id) => clients.get(id) };
    if (!client) this.clientsStore.registerClient = (it) => clients.set(it.client_id, it).get(it.client_id);
  }

  async authorize(_, request, response) {
    const code = this.#secret();
    this.#codes.set(code, request);
    response.redirect(`${request.redirectUri}?${new URLSearchParams({ code, state: request.state, iss: this.issuer, ...this.answer })}`);
  }

  async challengeForAuthorizationCode(_, code) {
    return this.#codes.get(code).codeChallenge;
  }

  async exchangeAuthorizationCode(_, code, __, redirect, resource) {
    const request = this.#codes.get(code);
    this.#codes.delete(code);
    if (redirect !== request.redirectUri || `${request.resource}` !== this.resource) throw new errors.InvalidGrantError("Another request");
    return this.#issue(request.scopes, resource);
  }

  async exchangeRefreshToken(_, token, __, resource) {
    if (this.isDown) throw new errors.ServerError(`Cannot look up ${token}`);
    this.renewals += 1;
    const scopes = this.refresh.get(token);
    if (!this.refresh.delete(token)) {
      this.forget();
      throw new errors.InvalidGrantError(`${token} is not known`);
    }
    // Time for another gateway to try the same token.
    await sleep(200);
    return this.#issue(scopes, resource);
  }

  async verifyAccessToken(token) {
    if (!this.access.has(token)) throw new errors.InvalidTokenError(`${token} is not known`);
    return this.access.get(token);
  }

  async revokeToken(_, { token }) {
    this.access.delete(token);
    this.refresh.delete(token);
  }

  forget() {
    this.access.clear();
    this.refresh.clear();
  }

  #issue(scopes, resource) {
    if (`${resource}` !== this.resource) throw new errors.InvalidTargetError("Another resource");
    const [token, refresh] = [this.#secret(), this.#secret()];
    // Only the client goes by `lifetime`, so that a slow machine changes nothing.
    this.access.set(token, { token, scopes, resource, expiresAt: Date.now() / 1000 + 3600 });
    this.refresh.set(refresh, scopes);
    return { access_token: token, token_type: "bearer", expires_in: this.lifetime, refresh_token: refresh };
  }

  /** Letters only, so that nothing masks it for its looks. */
  #secret() {
    this.secrets.push(randomUUID().replace(/[0-9-]/g, (it) => "ghijklmnop"[it] ?? ""));
    return this.secrets.at(-1);
  }
}

/** With a `client`, that is the only one, and no other can register. */
export async function guardedServer(client) {
  const [authority, app] = [createMcpExpressApp(), createMcpExpressApp()];
  const listeners = [authority, app].map((it) => it.listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((it) => once(it, "listening")));
  const [issuer, origin] = listeners.map((it) => `http://127.0.0.1:${it.address().port}/`);
  const provider = new Provider(issuer, `${origin}mcp`, client);
  const server = { provider, url: provider.resource, calls: 0, refusals: 0, refusesAll: false };

  const options = { provider, issuerUrl: new URL(issuer), scopesSupported: ["read", "write"] };
  authority.get("/.well-known/oauth-authorization-server", (_, response) => response.json({ ...createOAuthMetadata(options), ...provider.metadata }));
  authority.use(mcpAuthRouter(options));
  // Not the well-known path, so that only the challenge leads there.
  app.get("/about", (_, response) => response.json({ resource: server.url, authorization_servers: [issuer] }));

  const guard = (request, response, next) => {
    response.on("finish", () => (server.refusals += response.statusCode === 401));
    if (server.refusesAll) provider.access.clear();
    const requiredScopes = request.body?.params?.name === "erase" ? ["write"] : ["read"];
    requireBearerAuth({ verifier: provider, requiredScopes, resourceMetadataUrl: `${origin}about` })(request, response, next);
  };
  app.post(["/mcp", "/other"], guard, async (request, response) => {
    const tools = new McpServer({ name: "guarded", version: "1" });
    for (const name of ["peek", "erase"]) {
      tools.registerTool(name, {}, ({ authInfo }) => {
        server.calls += 1;
        return { content: [{ type: "text", text: `${authInfo.scopes.join(" ")} with ${authInfo.token}` }] };
      });
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await tools.connect(transport);
    await transport.handleRequest(request, response, request.body);
  });
  server.close = () => listeners.forEach((it) => it.close().closeAllConnections());
  return server;
}
