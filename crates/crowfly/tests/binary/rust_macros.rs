//! Macros that one file defines and another expands.

use serde_json::json;

use crate::project::Project;
use crate::server::Client;

const TABLES: &str = "
-- src/lib.rs --
#[macro_use]
mod macros;
table!(Order: total);
-- src/macros.rs --
macro_rules! table { ($name:ident: $column:ident) => { pub struct $name { $column: u8 } }; }
";

fn make_method(project: &Project) {
    project.replace("src/macros.rs", "{ $column: u8 }", "; impl $name { fn $column() {} }");
}

#[test]
fn an_edit_of_the_macro_shows_in_the_next_process() {
    let project = Project::new(TABLES);
    let kind = || project.symbols("Order::total")[0]["kind"].clone();
    assert_eq!([kind(), kind()], ["field"; 2]);
    make_method(&project);
    assert_eq!(kind(), "method");
}

#[test]
fn an_edit_of_the_macro_shows_in_the_servers_next_answer() {
    let project = Project::new(TABLES);
    let mut client = Client::start(&project, &[]);
    let mut answer = || client.call("query_symbol", json!({"symbol": "Order::total"})).unwrap();
    assert!(answer().starts_with("field Order::total"));
    make_method(&project);
    assert!(answer().starts_with("method Order::total"));
}
