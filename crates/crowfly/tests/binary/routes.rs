//! In each framework a request finds its handler, and the handler's callers show the route.

use crate::project::{Project, items};

/// Each request comes with its handler's name and its route.
fn check(fixture: &str, expected: &[(&str, &str, &str)]) {
    let project = Project::new(fixture);
    for &(request, handler, route) in expected {
        let found = project.json(&["explore", request]);
        assert_eq!(
            items(&found["routes"]).iter().map(|it| &it["route"]).collect::<Vec<_>>(),
            [route],
            "{request}"
        );
        assert_eq!(found["symbols"][0]["name"], handler, "{request}");
        for selector in [handler, request] {
            let callers = project.text(&["callers", selector]);
            assert!(callers.contains(&format!("\nroute {route}  ")), "{callers}");
        }
    }
    assert!(items(&project.json(&["explore", "GET /invoices/7/lines"])["routes"]).is_empty());
}

#[test]
fn flask() {
    let fixture = r#"
-- orders.py --
from flask import Blueprint
bp = Blueprint("orders", __name__, url_prefix="/orders")

@bp.route("/<int:id>")
def show(id): ...

@bp.route("/<int:id>", methods=["PUT", "PATCH"])
def update(id): ...

@bp.get("/new")
def form(): ...
"#;
    check(
        fixture,
        &[
            ("GET /orders/{id}", "show", "GET /orders/<int:id>"),
            ("PATCH /orders/7", "update", "PUT|PATCH /orders/<int:id>"),
            ("https://shop.test/orders/new?from=cart", "form", "GET /orders/new"),
        ],
    );
}

#[test]
fn fastapi() {
    let fixture = r#"
-- orders.py --
from fastapi import APIRouter
router = APIRouter(prefix="/orders")

@router.get("/{id}", response_model=dict)
async def show(id: int): ...

@router.post("")
async def create(): ...
-- main.py --
from fastapi import FastAPI
import orders
app = FastAPI()
app.include_router(orders.router, prefix="/api")
"#;
    check(
        fixture,
        &[
            ("GET /api/orders/7", "show", "GET /api/orders/{id}"),
            ("POST /api/orders", "create", "POST /api/orders"),
        ],
    );
}

#[test]
fn django() {
    let fixture = r#"
-- site_urls.py --
from django.urls import include, path
urlpatterns = [path("orders/", include("orders.urls"))]
-- orders/__init__.py --
-- orders/urls.py --
from django.urls import path, re_path
from . import views
urlpatterns = [
    path("<int:id>/", views.show, name="order"),
    re_path(r"^(?P<id>[^/]+)/items/$", views.Items.as_view()),
]
-- orders/views.py --
def show(request, id): ...
class Items: ...
"#;
    check(
        fixture,
        &[
            ("GET /orders/7", "show", "/orders/<int:id>/"),
            ("/orders/7/items", "Items", "/orders/(?P<id>[^/]+)/items/"),
        ],
    );
}

#[test]
fn express() {
    let fixture = r#"
-- orders.js --
const router = require("express").Router();
function allow() {}
function show(request, response) {}
function update(request, response) {}
router.get("/:id", allow, show);
router.route("/:id").put(update);
module.exports = router;
-- app.js --
const app = require("express")();
app.use("/orders", require("./orders"));
"#;
    check(
        fixture,
        &[("GET /orders/{id}", "show", "GET /orders/:id"), ("PUT /orders/7", "update", "PUT /orders/:id")],
    );
}

#[test]
fn nestjs() {
    let fixture = r#"
-- orders.ts --
import { Controller, Get, Post } from "@nestjs/common";
@Controller("orders")
export class Orders {
  @Get(":id")
  show() {}
  @Post()
  create() {}
}
"#;
    check(
        fixture,
        &[("GET /orders/{id}", "show", "GET /orders/:id"), ("POST /orders", "create", "POST /orders")],
    );
}

#[test]
fn spring() {
    let fixture = r#"
-- Orders.java --
import org.springframework.web.bind.annotation.*;
@RestController
@RequestMapping("/orders")
class Orders {
    @GetMapping("/{id}")
    String show(@PathVariable long id) { return ""; }
    @RequestMapping(value = "/{id}", method = RequestMethod.PUT)
    void update() {}
    @PostMapping
    void create() {}
}
"#;
    check(
        fixture,
        &[
            ("GET /orders/{id}", "show", "GET /orders/{id}"),
            ("PUT /orders/7", "update", "PUT /orders/{id}"),
            ("POST /orders", "create", "POST /orders"),
        ],
    );
}

#[test]
fn spring_in_kotlin() {
    let fixture = r#"
-- Orders.kt --
import org.springframework.web.bind.annotation.*

@RestController
@RequestMapping("/orders")
class Orders {
    @GetMapping("/{id}")
    fun show(id: Long) = ""

    @RequestMapping(path = ["/{id}"], method = [RequestMethod.PUT])
    fun update() {}
}
"#;
    check(
        fixture,
        &[("GET /orders/7", "show", "GET /orders/{id}"), ("PUT /orders/7", "update", "PUT /orders/{id}")],
    );
}

#[test]
fn ktor() {
    let fixture = r#"
-- Server.kt --
import io.ktor.server.application.*
import io.ktor.server.routing.*

fun Application.module() {
    routing {
        route("/api") { authenticate("user") { orders() } }
        route("/health", HttpMethod.Head) { handle { } }
    }
}
-- Orders.kt --
import io.ktor.resources.Resource
import io.ktor.server.resources.delete
import io.ktor.server.routing.Route
import io.ktor.server.routing.get
import io.ktor.server.routing.post
import io.ktor.server.routing.route

const val ORDERS = "/orders"
@Resource("/carts") class Carts { @Resource("{id}") class One(val parent: Carts, val id: Long) }

fun Route.orders() {
    route(ORDERS) {
        get("{id}") { cache.get("/orders/7") { } }
        post { }
        route("old/{...}") { handle { } }
    }
    delete<Carts.One> { }
}
"#;
    let project = Project::new(fixture);
    for (request, route) in [
        ("GET /api/orders/7", "GET /api/orders/{id}"),
        ("POST /api/orders", "POST /api/orders"),
        ("DELETE /api/carts/7", "DELETE /api/carts/{id}"),
        ("HEAD /health", "HEAD /health"),
        ("PUT /api/orders/old/7/lines", "/api/orders/old/{...}"),
    ] {
        let found = project.json(&["explore", request]);
        assert_eq!(Vec::from_iter(items(&found["routes"]).iter().map(|it| &it["route"])), [route]);
    }
}

#[test]
fn a_word_of_a_path_is_no_method() {
    let fixture = r#"
-- urls.py --
from django.urls import path
def remove(request): ...
urlpatterns = [path("delete/", remove, name="post")]
"#;
    check(fixture, &[("GET /delete", "remove", "/delete/")]);
}

#[test]
fn a_name_from_another_library_declares_no_route() {
    let fixture = r#"
-- server.js --
const express = require("express");
module.exports = { app: express() };
-- orders.js --
const client = require("request");
const { app } = require("./server");
function show() {}
function print() {}
app.get("/orders/:id", show);
client.get("/invoices/7/lines", print);
"#;
    check(fixture, &[("GET /orders/7", "show", "GET /orders/:id")]);
}

#[test]
fn gin_and_net_http() {
    let fixture = r#"
-- go.mod --
module shop
-- main.go --
package main
import (
	"net/http"
	"github.com/gin-gonic/gin"
)
func show(c *gin.Context) {}
func health(w http.ResponseWriter, r *http.Request) {}
func main() {
	orders := gin.Default().Group("/orders")
	orders.GET("/:id", show)
	http.HandleFunc("GET /health/{part}", health)
}
"#;
    check(
        fixture,
        &[
            ("GET /orders/{id}", "show", "GET /orders/:id"),
            ("GET /health/db", "health", "GET /health/{part}"),
        ],
    );
}

#[test]
fn axum() {
    let fixture = r#"
-- Cargo.toml --
[package]
name = "shop"
-- src/main.rs --
use axum::{Router, routing::get};
async fn show() {}
async fn update() {}
fn orders() -> Router {
    Router::new().route("/{id}", get(show).put(update))
}
fn main() {
    Router::new().nest("/orders", orders());
}
"#;
    check(
        fixture,
        &[("GET /orders/7", "show", "GET /orders/{id}"), ("PUT /orders/7", "update", "PUT /orders/{id}")],
    );
}

#[test]
fn asp_net() {
    let fixture = r#"
-- OrdersController.cs --
[ApiController]
[Route("api/[controller]")]
public class OrdersController : ControllerBase {
    [HttpGet("{id}")]
    public string Show(int id) => "";
    [HttpPost]
    public void Create() {}
}
-- Program.cs --
var app = WebApplication.Create();
var health = app.MapGroup("/health");
health.MapGet("/{part}", Checks.Run);
static class Checks { public static void Run() {} }
"#;
    check(
        fixture,
        &[
            ("GET /api/orders/7", "Show", "GET /api/orders/{id}"),
            ("POST /api/orders", "Create", "POST /api/orders"),
            ("GET /health/db", "Run", "GET /health/{part}"),
        ],
    );
}

#[test]
fn what_a_lambda_calls_is_not_the_handler() {
    let project = Project::new(
        r#"
-- Program.cs --
var app = WebApplication.Create();
app.MapPost("/hooks", async Task<Results<Created, BadRequest<string>>> (Request request, Store store) => {
    return Users.Id(request);
});
static class Users { public static string Id(Request request) => ""; }
"#,
    );
    let found = project.json(&["explore", "POST /hooks"]);
    assert_eq!(found["routes"][0]["route"], "POST /hooks");
    assert!(found["routes"][0]["handler"].is_null(), "{found}");
}
