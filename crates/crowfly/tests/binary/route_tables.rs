//! Each framework's whole table of routes, and which of them answers a request.

use crate::project::{Project, items};

/// `routes` has a line `route -> handler` for every route, with a `?` after one whose prefix is not known.
/// `requests` has a line `request -> handler`, with nothing after the arrow if no route may answer.
fn check(fixture: &str, routes: &str, requests: &str) {
    let project = Project::new(fixture);
    let describe = |route: &serde_json::Value| {
        let handler = route["handler"].as_str().unwrap_or("-").rsplit(['.', ':']).next().unwrap();
        let doubt = if route["incomplete"] == true { " ?" } else { "" };
        format!("{} -> {handler}{doubt}", route["route"].as_str().unwrap())
    };
    let map = project.json(&["explore", "--all"]);
    let mut found = Vec::from_iter(items(&map["routes"]).iter().map(describe));
    let mut expected = Vec::from_iter(routes.trim().lines().map(str::trim));
    found.sort();
    expected.sort_unstable();
    assert_eq!(found, expected);
    for line in requests.trim().lines() {
        let (request, handler) = line.trim().split_once(" ->").unwrap();
        let answer = project.json(&["symbol", request]);
        let names = Vec::from_iter(items(&answer["symbols"]).iter().map(|it| it["name"].as_str().unwrap()));
        assert_eq!(names.join(" "), handler.trim(), "{request}");
    }
}

#[test]
fn flask() {
    check(
        r#"
-- shop/__init__.py --
from flask import Flask
from shop import hives, legacy
def create_app():
    app = Flask(__name__)
    app.register_blueprint(hives.bp, url_prefix="/v2/hives")
    legacy.attach(app)
    return app
-- shop/hives.py --
import flask
from flask.views import MethodView
from unittest import mock
bp = flask.Blueprint("hives", __name__, url_prefix="/hives")
frames = flask.Blueprint("frames", __name__, url_prefix="/frames")
spare = flask.Blueprint("spare", __name__)
bp.register_blueprint(frames)
NEW = "/new"
@bp.route("/<name>")
def by_name(name): ...
@bp.route("/<int:id>", methods=["GET", "PUT"])
def show(id): ...
@bp.get(NEW)
def form(): ...
@frames.post("/")
def add(): ...
@spare.get("/spare")
def unmounted(): ...
@mock.patch("/no/route")
def patched(): ...
class Queen(MethodView):
    def get(self): ...
    def delete(self): ...
bp.add_url_rule("/queen/one", view_func=Queen.as_view("queen"))
-- shop/legacy.py --
def attach(site):
    @site.route("/files/<path:rest>")
    def files(rest): ...
"#,
        "GET /v2/hives/<name> -> by_name
         GET|PUT /v2/hives/<int:id> -> show
         GET /v2/hives/new -> form
         POST /v2/hives/frames/ -> add
         GET /spare -> unmounted ?
         GET /v2/hives/queen/one -> get
         DELETE /v2/hives/queen/one -> delete
         GET /files/<path:rest> -> files",
        "GET /v2/hives/7 -> show
         GET /v2/hives/oak -> by_name
         GET /v2/hives/new -> form
         GET /hives/7 ->
         GET /files/a/b -> files
         hives.frames.add -> add",
    );
}

#[test]
fn fastapi() {
    check(
        r#"
-- config.py --
class Settings:
    API: str = "/api/v1"
settings = Settings()
-- users.py --
from fastapi import APIRouter
router = APIRouter(prefix="/users")
@router.get("/{id}")
def show(id): ...
@router.get("/me")
def hidden(): ...
def ping(): ...
router.add_api_route("/all/ping", ping, methods=["POST"])
-- main.py --
from fastapi import FastAPI
from config import settings
from users import router as users
app = FastAPI()
admin = FastAPI()
@admin.get("/stats")
def stats(): ...
app.mount("/admin", admin)
app.include_router(users, prefix=f"{settings.API}")
-- tests/test_users.py --
from fastapi import FastAPI
from users import router
FastAPI().include_router(router, prefix="/trial")
"#,
        "GET /api/v1/users/{id} -> show
         GET /api/v1/users/me -> hidden
         POST /api/v1/users/all/ping -> ping
         GET /admin/stats -> stats",
        "GET /api/v1/users/me -> show
         GET /stats ->",
    );
}

#[test]
fn django() {
    check(
        r#"
-- site_settings.py --
ROOT_URLCONF = "site_urls"
-- site_urls.py --
from django.conf.urls.i18n import i18n_patterns
from django.contrib import admin
from django.urls import include, path, re_path
from django.views.decorators.cache import cache_page
from loans import urls as loan_urls, views
extra = [path("log/", views.log, {"full": True}, "log")]
urlpatterns = [
    path("admin/", admin.site.urls),
    path("loans/", include(loan_urls)),
    path("desk/", include([path("<uuid:code>/", include(extra)), path("open/", cache_page(9)(views.open))])),
]
urlpatterns += [re_path(r"^years/(?P<year>[0-9]{4})/$", views.Years.as_view())]
urlpatterns += i18n_patterns(path("about/", views.open))
urlpatterns.append(re_path(r".*", views.index))
-- loans/__init__.py --
-- loans/urls.py --
from django.urls import path
from . import views
app_name = "loans"
urlpatterns = [path("<int:n>/", views.Loan.as_view(), name="one")]
-- loans/views.py --
from django.views import View, generic
def log(request): ...
def open(request): ...
def index(request): ...
class Base(View):
    def get(self, request): ...
class Loan(Base):
    def post(self, request): ...
class Years(generic.ListView):
    def get_queryset(self): ...
"#,
        "/admin/.* -> -
         GET /loans/<int:n>/ -> get
         POST /loans/<int:n>/ -> post
         /desk/<uuid:code>/log/ -> log
         /desk/open/ -> open
         GET /years/(?P<year>[0-9]{4})/ -> Years
         /(?P<language>[a-z]{2,3}(?:-[a-z]+)?)/about/ -> open
         /.* -> index",
        "GET /loans/7/ -> get
         GET /de/about/ -> open
         GET /loans/seven/ -> index
         DELETE /loans/7/ ->
         GET /admin/users/ ->
         GET /desk/{code}/log/ -> log
         GET /years/2020/ -> Years
         loans:one -> get post",
    );
}

#[test]
fn rest_framework() {
    check(
        r#"
-- views.py --
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
class Tag: ...
class Tags(viewsets.ReadOnlyModelViewSet):
    queryset = Tag.objects.all()
    lookup_field = "slug"
    def list(self, request): ...
    @action(detail=False, url_path="most-used")
    def popular(self, request): ...
    @action(["post"], detail=True)
    def pin(self, request, slug): ...
    @pin.mapping.delete
    def unpin(self, request, slug): ...
@extend_schema_view(create=documented)
class Notes(mixins.CreateModelMixin, viewsets.GenericViewSet):
    def recent(self, request): ...
-- urls.py --
from django.contrib import admin
from django.urls import include, path
from rest_framework import routers
from views import Notes, Tag, Tags
router = routers.DefaultRouter()
router.register("tags", Tags)
plain = routers.SimpleRouter(trailing_slash=False)
plain.register("notes", Notes, "note")
admin.site.register("tags", Tag)
urlpatterns = [path("api/", include([*router.urls])), path("recent/", Notes.as_view({"get": "recent"}))]
urlpatterns += plain.urls
"#,
        "GET /api/tags/ -> list
         GET /api/tags/most-used/ -> popular
         GET /api/tags/(?P<slug>[^/.]+)/ -> Tags
         POST /api/tags/(?P<slug>[^/.]+)/pin/ -> pin
         DELETE /api/tags/(?P<slug>[^/.]+)/pin/ -> unpin
         POST /notes -> Notes
         GET /recent/ -> recent",
        "GET /api/tags/most-used/ -> popular
         GET /api/tags/oak/ -> Tags
         PUT /api/tags/oak/ ->
         tag-pin -> pin unpin",
    );
}

#[test]
fn express() {
    check(
        r#"
-- app.js --
const express = require("express");
const axios = require("axios");
const { show, list, index, guard } = require("./handlers");
const app = express();
const cache = new Map();
app.all("*", guard);
app.use(["/v1", "/v2"], guard, require("./loads"));
require("./extra")(app);
app.get(["/a", "/b"], [guard, list]);
app.get("/files{/:name}", show);
app.get("/report{.:format}", list);
app.get(/^\/old\/\d+$/, show);
app.get("/*rest", index);
app.get("env");
axios.get("/partner", list);
cache.get("/key", list);
-- handlers.js --
const wrap = (run) => (request, response) => run(request, response);
exports.show = wrap(async (request, response) => {});
exports.list = function (request, response) {};
exports.index = (request, response) => {};
exports.guard = (request, response, next) => next();
-- loads.js --
const { Router } = require("express");
const handlers = require("./handlers");
const loads = Router();
loads.route("/loads/:id(\\d+)/:part?").get(handlers.show).put((request, response) => {});
module.exports = loads;
-- extra.js --
function health() {}
module.exports = function (server) { server.get("/health", health); };
"#,
        r"/* -> guard
         GET /v1/loads/:id(\d+)/:part? -> show
         GET /v2/loads/:id(\d+)/:part? -> show
         PUT /v1/loads/:id(\d+)/:part? -> -
         PUT /v2/loads/:id(\d+)/:part? -> -
         GET /health -> health
         GET /a -> list
         GET /b -> list
         GET /files{/:name} -> show
         GET /report{.:format} -> list
         GET /old/\d+ -> show
         GET /*rest -> index",
        "GET /v2/loads/7 -> show
         GET /v2/loads/7/top -> show
         GET /v2/loads/seven -> index
         GET /files -> show
         GET /report -> list
         GET /report.csv -> list
         GET /old/3 -> show
         GET /B -> list",
    );
}

#[test]
fn hono_and_fastify() {
    check(
        r#"
-- edge/app.ts --
import { Hono } from "hono";
import books from "./books";
const app = new Hono().basePath("/api");
app.route("/books", books);
-- edge/books.ts --
import { Hono } from "hono";
function show() {}
function update() {}
export default new Hono().get("/:id{[0-9]+}", show).put(update).on(["POST", "PATCH"], "/all", update);
-- core/server.js --
import Fastify from "fastify";
import users from "./users.js";
const server = Fastify();
server.register(users, { prefix: "/users" });
server.register(import("./teams.js"), { prefix: "/teams" });
-- core/users.js --
function one() {}
function drop() {}
export default async function (scope) {
  scope.get("/:id", { schema: {} }, one);
  scope.register(async (inner) => { inner.route({ method: "DELETE", url: "/:id", handler: drop }); }, { prefix: "/old" });
}
-- core/teams.js --
export default async (scope) => { scope.post("/", { handler: async () => {} }); };
"#,
        "GET /api/books/:id{[0-9]+} -> show
         PUT /api/books/:id{[0-9]+} -> update
         POST|PATCH /api/books/all -> update
         GET /users/:id -> one
         DELETE /users/old/:id -> drop
         POST /teams -> handler",
        "GET /api/books/7 -> show
         GET /api/books/seven ->",
    );
}

#[test]
fn nestjs() {
    check(
        r#"
-- src/main.ts --
import { RequestMethod, VersioningType } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
const app = await NestFactory.create(class {});
app.setGlobalPrefix("api", { exclude: [{ path: "health", method: RequestMethod.GET }] });
app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
-- src/a-seed.ts --
import { NestFactory } from "@nestjs/core";
await NestFactory.create(class {});
-- src/owls.ts --
import { Controller, Get, Module, Post, Version, VERSION_NEUTRAL } from "@nestjs/common";
import { RouterModule } from "@nestjs/core";
enum Paths { Owls = "owls" }
abstract class Listing { @Get() all() {} }
@Controller({ path: Paths.Owls, version: ["2", "3"] })
export class Owls extends Listing {
  @Version("4") @Post([":id/feed", ":id/water"]) feed() {}
}
@Controller({ version: VERSION_NEUTRAL })
export class Health { @Get("health") check() {} }
@Controller("keys")
export class Keys { @Get() keys() {} }
@Module({ controllers: [Keys] })
class Admin {}
RouterModule.register([{ path: "admin", module: Admin }]);
-- src/other.ts --
import { Get } from "some-client";
class Remote { @Get("remote") remote() {} }
"#,
        "GET /api/v2/owls -> all
         GET /api/v3/owls -> all
         POST /api/v4/owls/:id/feed -> feed
         POST /api/v4/owls/:id/water -> feed
         GET /health -> check
         GET /api/v1/admin/keys -> keys",
        "GET /api/v3/owls -> all
         GET /owls ->",
    );
}

#[test]
fn routes_by_file() {
    check(
        r#"
-- web/package.json --
{"dependencies": {"next": "15.1.0"}}
-- web/next.config.js --
module.exports = { basePath: "/shop" };
-- web/app/(staff)/beds/[id]/route.ts --
async function change() {}
export const GET = async () => {};
export { change as PUT };
-- web/app/help/[[...rest]]/page.tsx --
export default function Help() {}
-- web/app/_drafts/route.ts --
export function GET() {}
-- web/pages/api/seeds/index.ts --
export default function seeds() {}
-- web/lib/app/route.ts --
export function GET() {}
-- site/package.json --
{"devDependencies": {"nuxt": "4.0.0"}}
-- site/server/api/bees/[id].delete.ts --
function drop() {}
export default defineEventHandler(drop);
-- site/server/routes/feed.xml.ts --
export default defineEventHandler(() => "");
-- kit/package.json --
{"devDependencies": {"@sveltejs/kit": "2.0.0"}}
-- kit/src/routes/[[lang]]/cart/+server.ts --
export function POST() {}
-- kit/src/routes/(app)/login/+page.server.ts --
export const load = () => {};
export const actions = { enter: async () => {} };
"#,
        "GET /shop/beds/[id] -> GET
         PUT /shop/beds/[id] -> change
         GET /shop/help/[[...rest]] -> Help
         /shop/api/seeds -> seeds
         DELETE /api/bees/[id] -> drop
         /feed.xml -> default
         POST /[[lang]]/cart -> POST
         GET /login -> load
         POST /login -> enter",
        "PUT /shop/beds/7 -> change
         GET /shop/help -> Help
         GET /shop/help/a/b -> Help
         POST /cart -> POST
         POST /de/cart -> POST
         GET /api/bees/7 ->",
    );
}

#[test]
fn trpc() {
    check(
        r#"
-- package.json --
{"dependencies": {"next": "15.1.0", "@trpc/server": "11.0.0"}}
-- app/api/trpc/[trpc]/route.ts --
export function GET() {}
-- trpc.ts --
import { initTRPC } from "@trpc/server";
const t = initTRPC.create();
export const createTRPCRouter = t.router;
export const open = t.procedure;
-- posts.ts --
import { createTRPCRouter, open } from "./trpc";
const addPost = open.input({}).mutation(() => 1);
export const posts = createTRPCRouter({ byId: open.query(() => 1), drafts: { add: addPost } });
-- root.ts --
import { createTRPCRouter } from "./trpc";
import { posts } from "./posts";
export const root = createTRPCRouter({ post: posts });
"#,
        "GET /api/trpc/[trpc] -> GET
         GET /post.byId -> byId ?
         POST /post.drafts.add -> addPost ?",
        "GET /api/trpc/post.byId?batch=1 -> byId
         post.drafts.add -> addPost",
    );
}

#[test]
fn spring() {
    check(
        r#"
-- src/main/resources/application.yml --
server:
  servlet:
    context-path: /zoo
-- src/main/java/Cages.java --
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.*;
@RequestMapping("/keepers")
interface KeeperApi { String ALL = "/all"; @GetMapping(ALL) String all(); }
@RestController
class Keepers implements KeeperApi { public String all() { return ""; } }
@FeignClient(name = "vet", path = "/vet")
interface Vet { @GetMapping("/visits") String visits(); }
class NoVet implements Vet { public String visits() { return ""; } }
@RestController
@RequestMapping({"/cages", "${pens:/pens}"})
class Cages {
    @RequestMapping(path = "/{id:[0-9]+}" + KeeperApi.ALL, method = {RequestMethod.GET, RequestMethod.PUT})
    void one() {}
    @GetMapping("/**") void rest() {}
}
"#,
        "GET /zoo/keepers/all -> all
         GET|PUT /zoo/cages/{id:[0-9]+}/all -> one
         GET|PUT /zoo/pens/{id:[0-9]+}/all -> one
         GET /zoo/cages/** -> rest
         GET /zoo/pens/** -> rest",
        "GET /zoo/pens/7/all -> one
         GET /cages/7/all -> one
         GET /zoo/pens/x/all -> rest
         GET /vet/visits ->",
    );
}

#[test]
fn go_routers() {
    check(
        r#"
-- go.mod --
module shop
-- a/gin.go --
package a
import "github.com/gin-gonic/gin"
const version = "/v1"
type Users struct{}
func (u *Users) show(c *gin.Context) {}
func (u *Users) Attach(r *gin.RouterGroup) { r.Group("users").Use(nil).GET(":id", u.show) }
func Run(u *Users) {
	api := gin.New().Group("/api").Group(version)
	u.Attach(api)
}
-- b/chi.go --
package b
import (
	"net/http"
	"github.com/go-chi/chi/v5"
)
func article(w http.ResponseWriter, r *http.Request) {}
func purge(w http.ResponseWriter, r *http.Request) {}
func admin() http.Handler {
	r := chi.NewRouter()
	r.With(nil).Delete("/cache", purge)
	return r
}
func Run() {
	r := chi.NewRouter()
	r.Route("/articles", func(r chi.Router) {
		r.Group(func(r chi.Router) { r.Get("/{id}", article) })
	})
	r.Mount("/admin", admin())
	http.Get("/articles/7")
}
-- c/echo.go --
package c
import "github.com/labstack/echo/v4"
type Server struct{ files *echo.Group }
func file(c echo.Context) error { return nil }
func guard(next echo.HandlerFunc) echo.HandlerFunc { return next }
func New(e *echo.Echo) *Server { return &Server{files: e.Group("/files")} }
func (s *Server) routes() { s.files.GET("/*", file, guard) }
-- d/mux.go --
package d
import (
	"net/http"
	"github.com/gorilla/mux"
)
type assets struct{}
func (a *assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
func pay(w http.ResponseWriter, r *http.Request) {}
func job(w http.ResponseWriter, r *http.Request) {}
func Run() {
	r := mux.NewRouter()
	till := r.PathPrefix("/till").Subrouter()
	till.Handle("/pay", http.HandlerFunc(pay)).Methods(http.MethodPost, "PUT")
	r.PathPrefix("/assets/").Handler(&assets{})
	jobs := http.NewServeMux()
	jobs.HandleFunc("GET /jobs/{id}", job)
	http.Handle("/work/", http.StripPrefix("/work", jobs))
}
"#,
        "GET /api/v1/users/:id -> show
         GET /articles/{id} -> article
         DELETE /admin/cache -> purge
         GET /files/* -> file
         POST|PUT /till/pay -> pay
         /assets/* -> ServeHTTP
         GET /work/jobs/{id} -> job",
        "GET /api/v1/users/7 -> show
         GET /till/pay ->
         GET /work/none ->",
    );
}

#[test]
fn rust_routers() {
    check(
        r#"
-- Cargo.toml --
[package]
name = "shop"
[dependencies]
axum = "0.8"
actix-web = "4"
rocket = "0.5"
-- src/main.rs --
#[macro_use]
extern crate rocket;
mod a;
mod b;
mod c;
fn main() { rocket::build().mount("/sky", c::routes()); }
-- src/a.rs --
use axum::{Router, http::HeaderMap, routing::{get, post}};
async fn show(headers: HeaderMap) { headers.get("x"); }
async fn add() {}
fn app() -> Router {
    let users = Router::new().route("/{id}", get(show).delete(|| async {}));
    let mut api = Router::new().nest("/users", users);
    api = api.merge(Router::new().route("/teams", post(add)));
    Router::new().nest("/api", api)
}
-- src/b.rs --
use actix_web::{App, get, web};
#[get("/{id}")]
async fn order() {}
async fn pay() {}
async fn refund() {}
fn till(config: &mut web::ServiceConfig) {
    config.service(web::resource("/pay").route(web::post().to(pay)));
}
fn app() {
    App::new().service(web::scope("/orders").configure(till).service(order)).route("/refund", web::put().to(refund));
}
-- src/c.rs --
#[get("/stars/<id>?<page>")]
fn star() {}
#[post("/stars/<rest..>", data = "<body>")]
fn name() {}
pub fn routes() -> Vec<rocket::Route> {
    let mut all = routes![star];
    all.append(&mut routes![name]);
    all
}
"#,
        "GET /api/users/{id} -> show
         DELETE /api/users/{id} -> -
         POST /api/teams -> add
         GET /orders/{id} -> order
         POST /orders/pay -> pay
         PUT /refund -> refund
         GET /sky/stars/<id>?<page> -> star
         POST /sky/stars/<rest..> -> name",
        "GET /sky/stars/7 -> star
         GET /users/7 ->",
    );
}

#[test]
fn asp_net() {
    check(
        r#"
-- Controllers.cs --
using Microsoft.AspNetCore.Mvc;
[Route("api/[controller]")]
public abstract class Api : ControllerBase { [HttpGet("ping")] public void Ping() {} }
public class OrdersController : Api {
    [HttpGet("{id:int}")] public void Show(int id) {}
    [HttpPost("[action]")] public void CancelAsync() {}
    [HttpGet("/status")] public void Status() {}
    [HttpPut] [Route("~/all/{page?}")] public void All() {}
}
public class HomeController : Controller {
    public IActionResult Index() => View();
    [NonAction] public void Help() {}
    private void Hidden() {}
}
-- Program.cs --
var app = WebApplication.CreateBuilder(args).Build();
app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
app.MapGroup("/v1").MapTodos().RequireAuthorization();
-- Todos.cs --
static class Todos {
    public static RouteGroupBuilder MapTodos(this IEndpointRouteBuilder outer) {
        var group = outer.MapGroup("todos").WithTags("a");
        group.MapGet("/", List);
        return group;
    }
    static void List() {}
}
"#,
        "GET /api/orders/ping -> Ping
         GET /api/orders/{id:int} -> Show
         POST /api/orders/Cancel -> CancelAsync
         GET /status -> Status
         PUT /all/{page?} -> All
         /home/Index/{id?} -> Index
         /home -> Index
         / -> Index
         GET /v1/todos -> List",
        "GET /API/Orders/7 -> Show
         GET /api/orders/seven ->
         PUT /all -> All",
    );
}

#[test]
fn loops_over_written_lists() {
    check(
        r#"
-- app.js --
const express = require("express");
const app = express();
const keys = express.Router();
function open() {}
keys.post("/open", open);
const all = [{ path: "/keys", router: keys }];
all.forEach((it) => app.use(it.path, it.router));
for (const it of all) app.use("/v2" + "/all", it.router);
-- app.py --
from fastapi import APIRouter, FastAPI
bells = APIRouter()
@bells.get("/ring")
def ring(): ...
ROUTERS = [bells]
app = FastAPI()
for router in ROUTERS:
    app.include_router(router, prefix="/api")
-- go.mod --
module shop
-- main.go --
package main
import "net/http"
type route struct { Path string; Run http.HandlerFunc }
var routes = []route{{Path: "GET /a", Run: a}, {Path: "GET /b", Run: b}}
func a(w http.ResponseWriter, r *http.Request) {}
func b(w http.ResponseWriter, r *http.Request) {}
func main() {
	for _, it := range routes { http.HandleFunc(it.Path, it.Run) }
}
"#,
        "POST /keys/open -> open
         POST /v2/all/open -> open
         GET /api/ring -> ring
         GET /a -> a
         GET /b -> b",
        "GET /b -> b",
    );
}

#[test]
fn routers_in_a_cycle_or_a_long_chain_are_read() {
    let chain = String::from_iter((0..200).map(|it| format!(".get('/p{it}', show)")));
    let doubled =
        String::from_iter((0..40).map(|it| {
            format!("const r{} = Router(); r{0}.use('/a', r{it}); r{0}.use('/b', r{it});\n", it + 1)
        }));
    let project = Project::new(&format!(
        "-- app.js --\nconst {{ Router }} = require('express');\nfunction show() {{}}\n\
         const r0 = Router();\n{doubled}r0.use('/c', r40); r0.get('/deep', show);\nRouter(){chain};"
    ));
    assert_eq!(project.json(&["symbol", "GET /p199"])["symbols"][0]["name"], "show");
}

#[test]
fn an_unknown_url_says_so_with_the_nearest_routes() {
    let project = Project::new(
        r#"
-- app.py --
from flask import Flask
app = Flask(__name__)
@app.get("/dogs/<int:id>/walks")
def walks(id): ...
"#,
    );
    for question in ["symbol", "callers", "explore"] {
        let output = project.run(&[question, "DELETE /dogs/7/walks"]);
        let text = String::from_utf8_lossy(&output.stdout);
        let expected = "No route matches DELETE /dogs/7/walks. Nearest, but no match: GET /dogs/<int:id>/walks (app.py:3).";
        assert!(text.starts_with(expected), "{question}: {text}");
    }
}

#[test]
fn a_route_says_when_its_prefix_was_not_followed() {
    let project = Project::new(
        r#"
-- go.mod --
module shop
-- main.go --
package main
import ("net/http"; "os"; "github.com/go-chi/chi/v5")
type API struct{ http.Handler }
func show(w http.ResponseWriter, r *http.Request) {}
func ping(w http.ResponseWriter, r *http.Request) {}
func list(w http.ResponseWriter, r *http.Request) {}
func NewAPI() *API {
	inner := chi.NewRouter()
	inner.Get("/items/{id}", show)
	api := &API{}
	api.Handler = inner
	return api
}
func main() {
	r := chi.NewRouter()
	r.Get("/ping", ping)
	r.Get(os.Getenv("BASE")+"/list", list)
	r.Mount("/api", NewAPI())
}
"#,
    );
    for (request, is_doubted) in [("GET /api/items/7", true), ("GET /any/list", true), ("GET /ping", false)] {
        for question in ["symbol", "callers", "explore"] {
            let text = project.text(&[question, request]);
            assert_eq!(text.contains("(prefix not followed)"), is_doubted, "{question}: {text}");
        }
    }
}

#[test]
fn a_method_that_a_base_class_calls_has_the_routes_of_its_view() {
    let project = Project::new(
        r#"
-- urls.py --
from django.urls import path
from views import Years
urlpatterns = [path("years/", Years.as_view())]
-- views.py --
from django.views.generic import ListView
class Owned:
    def get_queryset(self): ...
    def tidy(self): ...
class Years(Owned, ListView): ...
"#,
    );
    assert!(project.text(&["callers", "get_queryset"]).contains("route GET /years/  urls.py:3 -> Years"));
    assert!(!project.text(&["callers", "tidy"]).contains("/years/"));
}
