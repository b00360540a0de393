//! On real source, a real tokenizer finds every answer within its budget, and every `Next:` call succeeds.
//!
//! The source is one of our own crates. `CROWFLY_TEST_ROOTS` names other folders, as `PATH` does.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};

use crate::budgets::next_call;
use crate::project::{Project, items};
use crate::server::Client;

const SAMPLED_FUNCTIONS: usize = 4;
const FOLLOWED_CALLS: usize = 3;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|it| it.file_name() != ".git") {
        match entry.file_type().unwrap() {
            kind if kind.is_dir() => copy(&entry.path(), &to.join(entry.file_name())),
            kind if kind.is_file() => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
            _ => {}
        }
    }
}

/// The most used symbols make the longest answers.
fn calls_about(symbols: &[Value]) -> Vec<(&'static str, Value)> {
    let mut calls = vec![("explore_code", json!({}))];
    let place = crate::project::path_and_line;
    for (symbol, other) in symbols.iter().zip(symbols.iter().rev()) {
        calls.extend([
            ("query_symbol", json!({"symbol": symbol["name"]})),
            ("query_symbol", json!({"symbol": symbol["path"]})),
            ("graph_callers", json!({"symbol": place(symbol)})),
            ("graph_callers", json!({"symbol": place(symbol), "to": place(other)})),
            ("explore_code", json!({"query": format!("how errors are handled in {}", symbol["name"])})),
        ]);
    }
    calls
}

/// Returns how many answers were counted, and the largest share of its budget that one took.
fn check(source: &Path) -> (usize, f64) {
    let project = Project::new("");
    copy(source, &project.root);
    project.run_git(&["init", "-q"]);
    project.commit();
    let map = project.json(&["explore", "--all"]);
    let symbols: Vec<Value> =
        items(&map["symbols"]).iter().step_by(3).take(SAMPLED_FUNCTIONS).cloned().collect();
    assert!(!symbols.is_empty());
    let (mut client, mut shares) = (Client::start(&project, &[]), Vec::new());
    let mut ask = |tool: &str, arguments: &Value| {
        for budget in [json!(300), Value::Null, json!(9000)] {
            let mut arguments = arguments.clone();
            arguments["max_tokens"] = budget;
            let mut call = Some((tool.to_owned(), arguments));
            for _ in 0..FOLLOWED_CALLS {
                let Some((tool, arguments)) = call else { break };
                let answer = client.call(&tool, arguments.clone()).unwrap();
                assert!(!answer.starts_with("No symbol"), "{tool} {arguments}: {answer}");
                let budget = arguments["max_tokens"].as_f64().unwrap_or(if tool == "explore_code" {
                    4000.0
                } else {
                    2000.0
                });
                for tokenizer in [tiktoken_rs::o200k_base_singleton(), tiktoken_rs::cl100k_base_singleton()] {
                    let tokens = tokenizer.encode_ordinary(&answer).len() as f64;
                    assert!(tokens <= budget, "{tokens} tokens for {tool} {arguments}:\n{answer}");
                    shares.push(tokens / budget);
                }
                call = next_call(&answer);
            }
        }
    };
    calls_about(&symbols).iter().for_each(|(tool, arguments)| ask(tool, arguments));
    for symbol in &symbols {
        let name = symbol["name"].as_str().unwrap();
        project.replace(symbol["path"].as_str().unwrap(), name, &format!("{name}2"));
    }
    ask("change_impact", &json!({}));
    (shares.len() / 2, shares.into_iter().fold(0.0, f64::max))
}

#[test]
fn answers_fit_their_budget_and_next_calls_succeed() {
    let roots: Vec<PathBuf> = match env::var_os("CROWFLY_TEST_ROOTS") {
        Some(roots) => env::split_paths(&roots).collect(),
        None => vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../facts")],
    };
    for root in roots {
        let (answers, share) = check(&root);
        println!("{}: {answers} answers, the fullest at {:.0}% of its budget", root.display(), share * 100.0);
    }
}
