//! An HTTP client's call reaches the handler of its route, and a look-alike reaches nothing.

use crate::events::check;
use crate::project::{Project, items};

const HIVES: &str = r#"
-- api/main.py --
from fastapi import FastAPI

app = FastAPI()

@app.get("/api/hives")
def list_hives(): ...

@app.post("/api/hives")
def add_hive(): ...

@app.get("/api/hives/{hive}/honey")
def read_honey(hive: int): ...

@app.get("/hives")
def show_page(): ...
"#;

fn with_hives(clients: &str) -> Project {
    Project::new(&format!("{HIVES}{}", clients.trim_start()))
}

#[test]
fn browsers_clients() {
    let project = with_hives(
        r#"
-- web/package.json --
{"dependencies": {"axios": "1", "@angular/common": "20", "@angular/core": "20", "react": "19", "redis": "5"}}
-- web/api.ts --
import axios from "axios";
export const api = axios.create({ baseURL: "/api" });
export const ROOT = "/api/hives";
export function load(path: string, method = "GET") { return fetch(`/api${path}`, { method }); }
export function honeyUrl(hive: number) { return `${ROOT}/${hive}/honey`; }
-- web/calls.ts --
import axios from "axios";
import { useCallback } from "react";
import { createClient } from "redis";
import { HttpClient } from "@angular/common/http";
import { inject } from "@angular/core";
import { api, honeyUrl, load, ROOT } from "./api";

export function plain() { return fetch("/api/hives?page=2"); }
export function posted() { return fetch(ROOT, { method: "POST", body: "{}" }); }
export function built(hive: number) { return fetch(honeyUrl(hive)); }
export function based() { return api.get("/hives"); }
export function configured() { return api({ url: "/hives", method: "post" }); }
export function wrapped() { return load("/hives", "POST"); }
export function elsewhere(base: string) { return axios.get(`${base}/hives/4/honey`); }
export function generated(client: any) { return client.get({ url: "/api/hives/{hive}/honey" }); }
export function hooked() { const get = useCallback((path: string) => load(path), []); return get("/hives/4/honey"); }
export function partner() { return axios.get("https://partner.example.org/api/hives"); }
export function cached() { return createClient().get("/api/hives"); }
export async function header() { return (await axios.get("/other")).headers.get("/api/hives"); }
export class Hives {
  private http = inject(HttpClient);
  injected() { return this.http.post<number>(ROOT, {}); }
}
"#,
    );
    check(
        &project,
        &[
            ("list_hives", "plain based"),
            ("add_hive", "posted configured wrapped injected"),
            ("read_honey", "built elsewhere? generated? hooked?"),
            ("show_page", ""),
        ],
    );
}

#[test]
fn servers_and_tests_clients() {
    let project = with_hives(
        r#"
-- tools/sync.py --
import httpx, requests
from fastapi.testclient import TestClient

def local(hive):
    return requests.get("http://localhost:8000/api/hives/%d/honey" % hive)

def service():
    return requests.request("POST", "http://apiary/api/hives")

def based():
    client = httpx.Client(base_url="http://localhost/api")
    return client.get("/hives")

def typed(client: TestClient):
    url = "/hives"
    url = "/api/hives"
    return client.post(url)

def untyped(client):
    return client.get("/hives")

def data():
    return requests.get("/other").json().get("/api/hives")
-- agent/go.mod --
module example.test/agent
-- agent/main.go --
package main

import (
	"fmt"
	"net/http"
)

func formatted(hive int) { http.Get(fmt.Sprintf("/api/hives/%d/honey", hive)) }
func made() { http.NewRequest(http.MethodPost, "/api/hives", nil) }
func header(r *http.Request) { r.Header.Get("/api/hives") }
-- desk/Desk.java --
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;

class Desk {
    RestTemplate rest;
    WebClient web;
    void template() { rest.getForObject("/api/hives/{id}/honey", String.class, 4); }
    void fluent() { web.post().uri("/api/hives").retrieve(); }
}
-- till/Till.cs --
class Till(HttpClient http) {
    void Listed() { http.GetFromJsonAsync<int>("/api/hives"); }
}
"#,
    );
    check(
        &project,
        &[
            ("list_hives", "based Listed"),
            ("add_hive", "service? typed made fluent"),
            ("read_honey", "local formatted template"),
            ("show_page", "untyped?"),
        ],
    );
}

#[test]
fn a_call_of_a_feign_client_is_a_use_of_the_controller() {
    let project = Project::new(
        r#"
-- Seats.java --
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.*;

@FeignClient(name = "seats", path = "/seats")
interface SeatClient { @PutMapping("/{row}/hold") boolean hold(int row); }

@RestController
class Seats { @PutMapping("/seats/{number}/hold") boolean reserve(int number) { return true; } }

class Sale {
    SeatClient seats;
    boolean close() { return seats.hold(4); }
}
"#,
    );
    let symbols = project.symbols("reserve");
    let [link] = items(&symbols[0]["references"]) else { panic!("{symbols:?}") };
    assert_eq!((&link["line"], &link["link"], &link["proven"]), (&12.into(), &"http".into(), &true.into()));
    assert_eq!(link["via"], "PUT /seats/{number}/hold");
    let text = project.text(&["symbol", "reserve"]);
    assert!(text.contains("1 call via PUT /seats/{number}/hold (Seats.java:5)"), "{text}");

    // Within one service, the same path is more likely another service's too.
    let text = std::fs::read_to_string(project.root.join("Seats.java")).unwrap();
    check(&Project::of_files(&[("src/main/java/Seats.java", text)]), &[("reserve", "close?")]);
}

#[test]
fn a_path_leads_through_an_inline_handler() {
    let project = Project::new(
        r#"
-- package.json --
{"dependencies": {"express": "5"}}
-- server.js --
import express from "express";
const app = express();
function weigh() {}
function count() {}
app.get("/honey", (request, response) => weigh());
app.get("/bees", (request, response) => count());
-- page.js --
export function onClick() { return fetch("/honey"); }
"#,
    );
    let text = project.text(&["callers", "onClick", "--to", "weigh"]);
    assert!(
        text.contains("(via GET /honey)") && text.contains("handler of GET /honey  server.js:5"),
        "{text}"
    );
    assert!(project.text(&["callers", "onClick", "--to", "count"]).starts_with("No path"));
    assert!(project.text(&["callers", "weigh", "--depth", "2"]).contains("onClick"));
    assert!(project.text(&["callers", "GET /honey", "--flow"]).contains("weigh"));
}
