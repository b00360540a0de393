//! Call paths, and what runs without being called by name.

use insta::assert_snapshot;
use serde_json::json;

use crate::project::{Project, items, path_and_line};
use crate::server::Client;

const APP: &str = "
-- app.ts --
interface Store { save(): void }
class Disk implements Store {
  save() {
    [1].forEach(flush);
  }
}
function flush() {}
function detour(store: Store) {
  persist(store);
}
function persist(store: Store) {
  store.save();
}
function submit(store: Store) {
  detour(store);
  persist(store);
}
const handlers: Record<string, () => void> = { flush };
function dispatch(name: string) {
  handlers[name]();
}
function serve() {
  dispatch('flush');
}
";

#[test]
fn the_shortest_path_goes_through_interfaces_and_values() {
    let project = Project::new(APP);
    let answer = project.text(&["callers", "submit", "--to", "flush"]);
    assert_snapshot!(answer);
    let arguments = json!({"symbol": "submit", "to": "flush"});
    assert_eq!(Client::start(&project, &[]).call("graph_callers", arguments).unwrap(), answer);
    let object = project.json(&["callers", "submit", "--to", "flush"]);
    let hops: Vec<String> = items(&object["paths"][0]).iter().map(path_and_line).collect();
    assert_eq!(hops, ["app.ts:16", "app.ts:12", "app.ts:4"]);
}

#[test]
fn without_a_path_the_end_of_the_trail_is_shown() {
    let project = Project::new(APP);
    assert_snapshot!(project.text(&["callers", "serve", "--to", "flush"]));
    assert_eq!(project.run(&["callers", "serve", "--to", "flush"]).status.code(), Some(1));
    assert!(project.text(&["callers", "serve", "--to", "flsh"]).contains("Did you mean: flush"));
}

#[test]
fn an_unproven_path_says_so() {
    let project = Project::new(
        "-- a.py --\nclass Disk:\n    def persist(self): ...\ndef submit(store):\n    store.persist()",
    );
    assert!(
        project
            .text(&["callers", "submit", "--to", "persist"])
            .starts_with("No path is proven. 1 possible path")
    );
}

const BOAT: &str = "
-- Boat.java --
class Boat extends org.sea.Vessel implements Runnable {
    Boat(int masts) {}
    public void run() {}
    @Override void drift() {}
    void paint() {}
    private void sink() {}
    static Boat build() { return new Boat(2); }
}";

#[test]
fn a_constructor_is_selected_as_it_is_spelled() {
    assert_eq!(Project::new(BOAT).places("Boat.Boat"), ["Boat.java:2"]);
}

#[test]
fn no_callers_says_when_a_library_calls() {
    let project = Project::new(BOAT);
    for (method, note) in [
        ("run", " It overrides a method of a library, which calls it."),
        ("drift", " It overrides a method of a library, which calls it."),
        ("paint", " Its type inherits from a library, which may call it."),
        ("sink", ""),
    ] {
        let answer = project.text(&["callers", method]);
        assert!(answer.contains(&format!("No callers.{note}\n")), "{answer}");
    }
}

const FRAMEWORK: &str = "
-- web.py --
class App:
    def __init__(self):
        self.views = {}
        self.hooks = []

    def route(self, path):
        def register(view):
            self.views[path] = view
        return register

    def serve(self, path):
        self.hooks[0]()
        return self.guard(path)

    def guard(self, path):
        self.authenticate()
        return self.dispatch(path)

    def authenticate(self): ...

    def dispatch(self, path):
        return self.views[path]()
-- site.py --
from web import App
app = App()

@app.route('/')
def home(): ...
";

#[test]
fn the_end_that_reads_where_the_goal_is_kept_comes_first() {
    let answer = Project::new(FRAMEWORK).json(&["callers", "serve", "--to", "home"]);
    assert_eq!(Vec::from_iter(items(&answer["ends"]).iter().map(path_and_line)), ["web.py:22", "web.py:12"]);
}

#[test]
fn asking_how_shows_the_way_in_and_the_handover() {
    assert_snapshot!(Project::new(FRAMEWORK).text(&["explore", "how is a visitor authenticated"]));
}
