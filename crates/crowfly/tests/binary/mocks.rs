//! Starting `mock_server.py`, and reading what it has seen.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::{Value, json};

use crate::setup::Home;

pub(crate) const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/binary/mock_server.py");

/// The program itself, since a version manager's shim needs the real home folder.
pub(crate) static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let output = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
});

/// The entry of a server, from its name and traits.
pub(crate) fn stdio(words: &str) -> Value {
    json!({"command": *PYTHON, "args": Vec::from_iter([SCRIPT].into_iter().chain(words.split(' ')))})
}

pub(crate) fn with(mut entry: Value, more: Value) -> Value {
    entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    entry
}

/// A server on loopback, which is killed when this is dropped.
pub(crate) struct Http {
    process: Child,
    pub(crate) port: u16,
}

impl Http {
    pub(crate) fn start(home: &Home, words: &str, port: u16) -> Self {
        let mut command = Command::new(&*PYTHON);
        command
            .arg(SCRIPT)
            .args(words.split(' '))
            .arg("http")
            .env("HOME", home.path(""))
            .env("PORT", port.to_string());
        let (mut process, mut line) = (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { process, port: line.trim().parse().unwrap() }
    }

    pub(crate) fn answering(home: &Home, name: &str, status: &str) -> Self {
        home.write(&format!("{name}.status"), status);
        Self::start(home, name, 0)
    }

    pub(crate) fn entry(&self) -> Value {
        json!({"type": "http", "url": format!("http://127.0.0.1:{}/mcp", self.port)})
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// The time of each such event at a server, with what the log adds.
pub(crate) fn seen(home: &Home, name: &str, event: &str) -> Vec<(f64, String)> {
    let log = fs::read_to_string(home.path(&format!("{name}.log"))).unwrap_or_default();
    let lines = log.lines().filter_map(|line| line.split_once(' '));
    lines
        .filter_map(|(time, it)| Some((time.parse().ok()?, it.strip_prefix(event)?.trim().to_owned())))
        .collect()
}

/// Whether the server or its child still runs. A zombie does not.
#[cfg(target_os = "linux")]
pub(crate) fn is_running(home: &Home, name: &str) -> bool {
    let ids = [seen(home, name, "start"), seen(home, name, "child")].concat();
    assert!(!ids.is_empty());
    ids.iter().any(|(_, id)| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|it| !it.is_empty()))
}

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never came about");
        thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub(crate) fn expect(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
