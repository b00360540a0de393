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

fn unused_names(fixture: &str) -> Vec<String> {
    let answer = Project::new(fixture).json(&["unused", "--all"]);
    items(&answer["symbols"]).iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn what_django_finds_by_path_name_or_base_is_left_out() {
    let names = unused_names(
        r#"
-- pond/settings.py --
ROOT_URLCONF = "pond.urls"
BACKENDS = ["pond.backends.Gate"]
def forgotten_setting(): ...
-- pond/urls.py --
urlpatterns = []
-- pond/lookalike.py --
urlpatterns = []
-- pond/backends.py --
class Gate:
    def open_for(self, user): ...
-- pond/apps.py --
from django.apps import AppConfig
from django import forms
import plugins
class PondConfig(AppConfig): ...
class OldForm(forms.Form): ...
class Extension(plugins.Base): ...
class OldError(Exception): ...
import unittest
class Smoke(unittest.TestCase): ...
-- pond/migrations/0001_initial.py --
def forwards(): ...
"#,
    );
    assert_eq!(names, ["OldForm", "OldError", "urlpatterns", "forgotten_setting"]);
}

#[test]
fn exports_count_by_their_path_only_where_the_framework_is_used() {
    let files = "-- app/kites/page.tsx --
export const revalidate = 60;
export function helper() {}
export default function Kites() {}
-- pages/old/index.tsx --
export function getStaticProps() {}
";
    let with_next = format!("-- package.json --\n{{\"dependencies\": {{\"next\": \"15\"}}}}\n{files}");
    assert_eq!(unused_names(&with_next), ["helper"]);
    assert_eq!(unused_names(files), ["revalidate", "helper", "Kites", "getStaticProps"]);
}

#[test]
fn variants_are_listed_unless_their_enum_is_taken_as_a_whole() {
    let names = unused_names(
        "-- a.ts --
enum Suit { Cups, Swords }
enum Tide { High, Low }
console.log(Object.values(Suit), Tide.High);
-- moon.py --
from enum import Enum
class Moon(Enum):
    WAXING = 1
class Sun(Enum):
    UP = 1
    DOWN = 2
print(Moon(1), Sun.UP)
-- Wind.java --
enum Wind { NORTH }
enum Rain { LIGHT, HEAVY }
class App { public static void main(String[] a) { Wind.valueOf(a[0]); Rain it = Rain.LIGHT; } }
",
    );
    assert_eq!(names, ["HEAVY", "Low", "DOWN"]);
}

#[test]
fn modules_that_a_pattern_loads_are_used_and_have_an_importer() {
    let fixture = r#"
-- src/main.ts --
import * as tools from "./tools";
console.log(import.meta.glob(["./games/*.ts", "!**/o*.ts"]), tools);
require.context("./icons", false, /\.js$/).keys();
import(`./locales/${navigator.language}.ts`);
console.log(function namedInPlace() {});
-- src/tools.ts --
export function hammer() {}
-- src/games/darts.ts --
export function playDarts() {}
function hiddenInDarts() {}
-- src/games/old.ts --
export function playOld() {}
-- src/icons/star.js --
export function drawStar() {}
-- src/icons/deep/moon.js --
export function drawMoon() {}
-- src/locales/de.ts --
export function greet() {}
"#;
    assert_eq!(unused_names(fixture), ["hiddenInDarts", "playOld", "drawMoon"]);
    let project = Project::new(fixture);
    for (file, is_loaded) in
        [("src/games/darts.ts", true), ("src/icons/star.js", true), ("src/games/old.ts", false)]
    {
        assert_eq!(project.text(&["symbol", file]).contains("main.ts"), is_loaded, "{file}");
    }
}

#[test]
fn bound_data_extension_classes_and_scanned_handlers_are_left_out() {
    let names = unused_names(
        "-- App.cs --
using MediatR;
class Paid { public int Total { get; set; } private int _spare; public void Forgotten() {} }
class PaidHandler : INotificationHandler<Paid> {}
static class Words { public static int Twice(this int it) => it; }
class Orphan {}
class Program { static void Main() { 1.Twice(); } }
-- go.mod --
module p
-- a.go --
package p
type Inner struct{}
func (Inner) Run() {}
type Outer struct {
    Inner
    Spare int
}
type Row struct {
    Name string `json:\"name\"`
    Age int
}
func main() { Outer{}.Run(); _ = Row{} }
",
    );
    assert_eq!(names, ["_spare", "Forgotten", "Orphan", "Spare"]);
}

#[test]
fn what_a_macro_declares_or_a_generated_mapper_may_call_is_left_out() {
    let names = unused_names(
        "-- Cargo.toml --
[package]
name = \"p\"
-- src/main.rs --
macro_rules! settings { ($($name:ident),*) => { struct Settings { $($name: u8),* } }; }
settings! { timeout }
impl missing::Reader for Settings { fn advance(&self) {} }
fn forgotten() {}
fn main() { let _: Option<Settings> = None; }
-- Rows.java --
import org.mapstruct.Mapper;
@Mapper interface Rows { String one(int row); }
interface Plain { String other(int row); }
enum State { PAID(2); final int code; State(int code) { this.code = code; } }
class App { public static void main(String[] a) { Rows rows; Plain plain; State state; } }
",
    );
    assert_eq!(names, ["other", "forgotten"]);
}

#[test]
fn a_use_of_an_override_stands_for_what_it_overrides() {
    let names = unused_names(
        "-- src/main/java/App.java --
interface Port { void open(); void probe(); void spare(); }
class Socket implements Port {
    @Override public void open() {}
    @Override public void probe() {}
    @Override public void spare() {}
}
class App { public static void main(String[] a) { new Socket().open(); } }
-- src/test/java/PortTest.java --
abstract class Fake implements Port { public void probe() {} }
class PortTest { void check(Fake fake) { fake.probe(); } }
",
    );
    assert_eq!(names, ["spare"]);
}
