// Prints the routes that Express has for a NestJS application, as `../routes.py` reads them.
//
//     SETTINGS='{"app": {"apiPrefix": "api"}}' node routes.cjs dist/main.js
//
// Run it in the application's folder, after building it. The application's own `main` sets the prefix and the
// versions. No provider is made, so that no database is needed, and nothing listens. A `ConfigService`
// that `main` asks for has the values of SETTINGS.
const path = require("node:path");
const load = require("node:module").createRequire(path.resolve("package.json"));
const { NestFactory, NestApplication } = load("@nestjs/core");
const { RouterExplorer } = load("@nestjs/core/router/router-explorer");

// Express only sees a proxy of each handler, so the proxy is told the method's name.
let handler;
const apply = RouterExplorer.prototype.applyCallbackToRouter;
RouterExplorer.prototype.applyCallbackToRouter = function (router, definition, ...rest) {
  handler = definition.methodName;
  return apply.call(this, router, definition, ...rest);
};

const create = NestFactory.create.bind(NestFactory);
NestFactory.create = async (module, options) => {
  const app = await create(module, { ...options, preview: true, logger: false });
  const rows = [];
  const express = app.getHttpAdapter().getInstance();
  for (const method of ["get", "post", "put", "patch", "delete", "all"]) {
    express[method] = (route) => {
      if (handler) rows.push({ method: method === "all" ? "" : method.toUpperCase(), path: route, handler: [handler], own: true });
    };
  }
  NestApplication.prototype.listen = async function () {
    await this.registerRouter();
    console.log(JSON.stringify(rows, null, 1));
    process.exit(0);
  };
  return new Proxy(app, { get: (target, key) => (key === "get" ? (type) => new type(settings()) : target[key]) });
};

function settings() {
  return JSON.parse(process.env.SETTINGS ?? "{}");
}

load(path.resolve(process.argv[2]));
