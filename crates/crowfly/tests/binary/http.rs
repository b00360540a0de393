//! `serve --http`, spoken to over a plain socket.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::json;

use crate::project::Project;

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(project: &Project, arguments: &[&str], token: &str) -> Self {
        let mut command = project.command(&[&["serve", "--http"], arguments].concat());
        let mut process = command
            .env("CROWFLY_HTTP_TOKEN", token)
            .stdin(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stderr.take().unwrap()).read_line(&mut line).unwrap();
        Self { process, address: line.split('/').nth(2).expect(&line).to_owned() }
    }

    /// The whole response to a call of `query_symbol`.
    fn ask(&self, headers: &[&str], arguments: &serde_json::Value) -> String {
        self.call("query_symbol", headers, arguments)
    }

    fn call(&self, tool: &str, headers: &[&str], arguments: &serde_json::Value) -> String {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
        let host = format!("Host: {}", self.address);
        let mut lines = vec!["POST /mcp HTTP/1.1", "Connection: close", "Content-Type: application/json"];
        lines.extend(["Accept: application/json, text/event-stream", "MCP-Protocol-Version: 2025-11-25"]);
        lines.extend((!headers.iter().any(|it| it.starts_with("Host"))).then_some(host.as_str()));
        lines.extend(headers);
        let mut socket = TcpStream::connect(&self.address).unwrap();
        let request =
            format!("{}\r\nContent-Length: {}\r\n\r\n{call}", lines.join("\r\n"), call.to_string().len());
        let mut response = Vec::new();
        // A refusal may close the connection before the request is all sent or read.
        let _ = (socket.write_all(request.as_bytes()), socket.read_to_end(&mut response));
        String::from_utf8(response).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn strangers_are_refused() {
    let project = Project::new("-- a.py --\ndef total(): ...");
    let (server, total) = (Server::start(&project, &["0"], "sesame"), json!({"symbol": "total"}));
    assert!(server.address.starts_with("127.0.0.1:"));
    let key = "Authorization: Bearer sesame";
    let cases: [(&[&str], &str); 5] = [
        (&[key], "200"),
        (&[], "401"),
        (&["Authorization: Bearer sesamo"], "401"),
        (&[key, "Origin: http://other.example"], "403"),
        (&[key, "Host: other.example"], "403"),
    ];
    for (headers, status) in cases {
        let response = server.ask(headers, &total);
        assert_eq!((&response[9..12], response.contains("a.py:1")), (status, status == "200"), "{response}");
    }
    assert!(server.ask(&[key], &json!({"symbol": "x".repeat(1 << 20)})).starts_with("HTTP/1.1 413"));
    let refusal = project.run(&["serve", "--http", "0.0.0.0:0"]);
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("Set CROWFLY_HTTP_TOKEN"));
}

#[test]
fn nothing_is_written_unless_the_server_was_told_to_allow_it() {
    let project = Project::new("-- a.py --\ndef total(): ...");
    let rename = json!({"symbol": "total", "to": "whole", "write": true});
    assert!(
        Server::start(&project, &["0"], "").call("rename_symbol", &[], &rename).contains("no tool is called")
    );
    assert_eq!(project.places("total"), ["a.py:1"]);
    assert!(
        Server::start(&project, &["0", "--allow-write"], "")
            .call("rename_symbol", &[], &rename)
            .contains("Renamed")
    );
    assert_eq!(project.places("whole"), ["a.py:1"]);
}

#[test]
fn several_roots_are_served_and_a_restart_needs_no_new_handshake() {
    let (project, other) =
        (Project::new("-- a.py --\ndef total(): ..."), Project::new("-- b.py --\ndef total(): ..."));
    let other = other.root.to_str().unwrap();
    let address = Server::start(&project, &["127.0.0.1:0"], "").address.clone();
    let server = Server::start(&project, &[&address, "--root", other], "");
    assert!(server.ask(&[], &json!({"symbol": "total"})).contains("a.py:1"));
    assert!(server.ask(&[], &json!({"symbol": "total", "root": other})).contains("b.py:1"));
}
