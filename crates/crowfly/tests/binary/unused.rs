//! Symbols that nothing uses.

use crate::project::{Project, items};

const FIXTURE: &str = r#"
-- lib.py --
import framework

def dead(): ...
def only_itself(): only_itself()
def called(): ...
def in_a_string(): ...
def in_config(): ...

@framework.handler
def registered(): ...

class Base:
    def hook(self): ...
class Derived(Base):
    def hook(self): ...
    def perhaps(self): ...
    def forgotten(self): ...
    def __len__(self): ...
class View(framework.View):
    def render(self): ...

def main(thing, base: Base):
    called(), Derived(), View(), base.hook(), thing.perhaps(), getattr(thing, "in_a_string")
-- jobs.yml --
run: in_config
-- tests/test_lib.py --
def test_nothing(): ...
"#;

#[test]
fn only_what_has_no_use_no_mention_and_no_hidden_caller_is_listed() {
    let project = Project::new(FIXTURE);
    let answer = project.json(&["unused"]);
    assert_eq!(
        Vec::from_iter(items(&answer["symbols"]).iter().map(|it| &it["name"])),
        ["dead", "only_itself", "forgotten"]
    );
    assert!(
        project
            .text(&["unused"])
            .starts_with("3 symbols with no use and no mention\nlib.py\n  3 function dead\n")
    );
    assert_eq!(project.run(&["unused", "--path", "tests"]).status.code(), Some(1));
}

#[test]
fn a_method_that_may_implement_an_interface_of_a_library_is_left_out() {
    let project = Project::new(
        "-- go.mod --\nmodule p\n-- a.go --\npackage p
type files struct{}
func (files) Open() {}
type Store struct{}
func (Store) Forgotten() {}
func main() { _, _ = files{}, Store{} }",
    );
    assert_eq!(
        Vec::from_iter(items(&project.json(&["unused"])["symbols"]).iter().map(|it| &it["name"])),
        ["Forgotten"]
    );
}
