//! What is still to be edited after a signature or a type changes.
//!
//! A line of a fixture that ends in `EDIT` must be listed as one to edit, and one that ends in `LOOK` as one
//! that cannot be told. No other line may be listed.

use std::collections::BTreeSet;

use insta::assert_snapshot;

use crate::project::{Project, items, path_and_line};

/// Commits a fixture, replaces a text in one file, and holds the answer to the marks.
#[track_caller]
pub(crate) fn check(fixture: &str, path: &str, old: &str, new: &str) -> Project {
    let project = Project::committed(fixture);
    project.replace(path, old, new);
    let answer = project.json(&["impact"]);
    let (mut file, mut number, mut marked) = ("", 0, BTreeSet::new());
    for line in fixture.lines() {
        number += 1;
        if let Some(name) = line.strip_prefix("-- ").and_then(|it| it.strip_suffix(" --")) {
            (file, number) = (name, 0);
        } else if let Some(mark) = ["EDIT", "LOOK"].into_iter().find(|it| line.ends_with(it)) {
            marked.insert(format!("{file}:{number} {mark}"));
        }
    }
    let of = |list: &str, mark: &str| {
        Vec::from_iter(items(&answer[list]).iter().map(|it| format!("{} {mark}", path_and_line(it))))
    };
    let listed = BTreeSet::from_iter([of("to_edit", "EDIT"), of("cannot_tell", "LOOK")].concat());
    assert_eq!(listed, marked, "\n{}", project.text(&["impact"]));
    assert_eq!(answer["none_left"], marked.is_empty());
    project
}

#[track_caller]
pub(crate) fn assert_none_left(project: &Project) {
    let text = project.text(&["impact"]);
    assert!(text.starts_with("None is left") && text.len() < 500, "{text}");
}

const CARRIERS: &str = "
-- Carrier.java --
interface Carrier {
    int quote(int grams);
}
-- Barge.java --
class Barge implements Carrier {
    @Override
    public int quote(int grams) { return 1; } // EDIT
}
-- Poet.java --
class Poet {
    int quote(int line) { return line; }
}
-- Desk.java --
class Desk {
    Carrier free = grams -> 0; // EDIT
    int run(Carrier carrier, Barge barge, Poet poet) {
        poet.quote(1);
        barge.quote(2); // EDIT
        java.util.function.IntUnaryOperator price = carrier::quote; // EDIT
        return carrier.quote( // EDIT
            3);
    }
}";

#[test]
fn an_added_parameter_is_followed_until_none_is_left() {
    let project = check(CARRIERS, "Carrier.java", "int grams", "int grams, boolean urgent");
    assert_snapshot!(project.text(&["impact"]));
    project.replace("Barge.java", "int grams", "int grams, boolean urgent");
    project.replace("Desk.java", "grams ->", "(grams, urgent) ->");
    project.replace("Desk.java", "carrier::quote", "it -> carrier.quote(it, false)");
    project.replace("Desk.java", "3);", "3, true);");
    project.replace("Desk.java", "quote(2)", "quote(2, \"no\")");
    let answer = project.json(&["impact"]);
    assert_eq!(crate::impact::listed(&answer, "to_edit", "reason"), ["Desk.java:5 argument_type"]);
    project.replace("Desk.java", "\"no\"", "false");
    assert_snapshot!("none_is_left", project.text(&["impact"]));
}

#[test]
fn an_edited_implementation_leaves_its_base_and_its_siblings_behind() {
    let fixture = "
-- A.cs --
interface IShape { double Area(int scale); } // EDIT
class Disc : IShape { public double Area(int scale) => 1; }
class Square : IShape { public double Area(int size) => 2; } // EDIT
class User {
    void Run(IShape shape, Disc disc) {
        shape.Area(1); // EDIT
        disc.Area(scale: 1); // EDIT
    }
}";
    check(fixture, "A.cs", "Area(int scale) =>", "Area(int scale, bool round) =>");
}

#[test]
fn a_call_that_slips_to_another_overload_is_not_done() {
    let fixture = "
-- Log.java --
class Log {
    void put(int code) {}
    void put(long code) {}
    void put(String text) {}
    void run() {
        put(1); // LOOK
        put(2L);
        put(\"a\");
    }
}";
    let project = check(fixture, "Log.java", "int code", "int code, int level");
    assert!(project.text(&["impact"]).contains("now run another overload, void put(long code)"));
    let without_rival =
        fixture.replace("    void put(long code) {}\n", "").replace("put(2L);", "").replace("LOOK", "EDIT");
    check(&without_rival, "Log.java", "int code", "int code, int level");
}

#[test]
fn a_retyped_field_brings_its_accessors_and_their_uses() {
    let fixture = "
-- Coupon.java --
class Coupon {
    private int amount;
    Coupon(int amount) { // EDIT
        this.amount = amount;
    }
    int getAmount() { // EDIT
        return amount;
    }
    void setAmount(int amount) { // EDIT
        this.amount = amount;
    }
}
-- Money.java --
class Money {}
-- Till.java --
class Till {
    int run(Coupon coupon, Coupon other) {
        other.setAmount(coupon.getAmount());
        other.setAmount(3); // EDIT
        int off = coupon.getAmount(); // EDIT
        Object any = coupon.getAmount();
        new Coupon(off); // EDIT
        return 1 + coupon.getAmount(); // LOOK
    }
}";
    check(fixture, "Coupon.java", "private int", "private Money");
}

#[test]
fn go_types_follow_an_interface_that_they_never_name() {
    let fixture = "
-- go.mod --
module p
-- a.go --
package p
type Sink interface {
	Put(key, value string) int
}
type File struct{}
func (f *File) Put(key, value string) int { // EDIT
	return 0
}
type Other struct{}
func (Other) Put(n int) {}
func run(s Sink, f *File, o Other) {
	o.Put(1)
	s.Put(\"a\", \"b\") // EDIT
	f.Put(\"a\", \"b\") // EDIT
}";
    let project = check(fixture, "a.go", "\tPut(key, value string)", "\tPut(key, value string, ttl int64)");
    project.replace("a.go", "value string) int {", "value string, ttl int64) int {");
    project.replace("a.go", "\"b\")", "\"b\", 0)");
    assert_none_left(&project);
}

#[test]
fn a_second_result_and_a_pointer_are_changes() {
    let fixture = "
-- go.mod --
module p
-- a.go --
package p
func load() int {
	return 1 // LOOK
}
func run() int {
	load()
	n := load() // EDIT
	return n
}";
    check(fixture, "a.go", "load() int", "load() (int, error)");
    let fixture = "
-- go.mod --
module p
-- a.go --
package p
type Order struct{}
func save(n int, order Order) {}
func run(plain Order) {
	save(1, plain) // EDIT
	save(1, Order{}) // LOOK
}";
    check(fixture, "a.go", "order Order", "order *Order");
}

#[test]
fn rust_impls_follow_their_trait() {
    let fixture = "
-- Cargo.toml --
[package]
name = \"p\"
-- src/lib.rs --
trait Store {
    fn put(&self, key: u32);
}
struct Disk;
impl Store for Disk {
    fn put(&self, key: u32) {} // EDIT
}
fn run(store: &dyn Store, disk: Disk, key: u32) {
    store.put(key); // EDIT
    Store::put(&disk, key); // EDIT
    disk.put(7); // LOOK
}";
    check(fixture, "src/lib.rs", "key: u32);", "key: u64);");
}

#[test]
fn a_prototype_and_its_definition_must_agree() {
    let fixture = "
-- a.h --
int tally(int from);
-- a.c --
#include \"a.h\"
int tally(int from) { // EDIT
  return from; // EDIT
}
-- b.c --
#include \"a.h\"
int main(void) { return tally(1); } // EDIT";
    let project = check(fixture, "a.h", "int from", "void");
    project.replace("a.c", "int from", "void");
    project.replace("a.c", "return from", "return 0");
    project.replace("b.c", "tally(1)", "tally()");
    assert_none_left(&project);

    let fixture = "
-- a.h --
struct Base { virtual int size(int unit, int pad = 0); };
struct Box : Base { int size(int unit, int pad = 0) override; }; // EDIT
-- a.cc --
#include \"a.h\"
int Base::size(int unit, int pad) { return 0; } // EDIT
int Box::size(int unit, int pad) { // EDIT
  return Base::size(unit); // EDIT
}";
    check(fixture, "a.h", "virtual int size(int unit,", "virtual int size(int unit, int step,");
}

#[test]
fn python_calls_are_held_to_keywords_and_defaults() {
    let fixture = "
-- a.py --
class Base:
    def send(self, to, body):
        pass
class Mail(Base):
    def send(self, to, body):  # EDIT
        pass
def run(base: Base, thing, rest):
    base.send(1, 2)  # EDIT
    Base.send(base, 1, body=2)  # EDIT
    base.send(*rest)  # LOOK
    thing.send(1, 2)  # LOOK
    thing.send(1, 2, 3, 4, 5)";
    let (old, new) = ("Base:\n    def send(self, to, body", "Base:\n    def send(self, to, body, *, urgent");
    check(fixture, "a.py", old, new);
    let calls_fit = fixture.replace(")  # EDIT", ")").replace("# LOOK", "");
    check(&calls_fit, "a.py", old, &format!("{new}=False"));
}

#[test]
fn a_record_takes_its_fields_as_arguments() {
    let fixture = "
-- a.py --
from dataclasses import dataclass
@dataclass
class Line:
    count: int
Line(1)  # EDIT
Line(count=1)  # EDIT
line = Line(2)  # EDIT
line.count = 3  # EDIT";
    check(fixture, "a.py", "count: int", "count: str");
}

#[test]
fn typescript_literals_and_classes_follow_their_interface() {
    let fixture = "
-- a.ts --
export interface Store { put(key: string): void }
class Disk implements Store { put(key: string) {} } // EDIT
const memory: Store = { put(key: string) {} }; // EDIT
const loose: Store = { put: (key) => {} };
function run(store: Store, keys: string[]) {
  store.put('a'); // EDIT
  keys.forEach(store.put); // LOOK
}";
    check(fixture, "a.ts", "{ put(key: string): void", "{ put(key: number): void");
    let unmarked = fixture.replace("// EDIT", "").replace("// LOOK", "");
    let widened = unmarked.replace("(key: string) {}", "(key) {}");
    check(&widened, "a.ts", "{ put(key: string): void", "{ put(key: string | null): void");
}

#[test]
fn a_long_list_goes_on_where_it_stopped() {
    let calls: String = (0..200).map(|it| format!("send({it})\n")).collect();
    let project =
        Project::committed(&format!("-- a.py --\ndef send(to):\n    pass\n{calls}-- a.xml --\n<a/>"));
    project.replace("a.py", "(to)", "(to, body)");
    project.replace("a.xml", "a", "b");
    let first = project.text(&["impact", "--max-tokens", "400"]);
    let shown = first.matches("\tsend(").count();
    assert!(first.starts_with("200 places to edit") && first.contains(&format!("offset={shown}")), "{first}");
    let second = project.text(&["impact", "--max-tokens", "9000", "--offset", &shown.to_string()]);
    assert_eq!(second.matches("\tsend(").count(), 200 - shown);
    assert!(second.contains("not source, so not followed: a.xml"), "{second}");
    assert_eq!(project.json(&["impact"])["not_source"][0], "a.xml");
}

#[test]
fn a_mock_that_inherits_nothing_may_have_to_follow() {
    let fixture = "
-- mail.py --
class Mail:
    def send(self, to):
        pass
class Socket:
    def send(self, to):
        pass
-- tests/test_mail.py --
class FakeMail:
    def send(self, to):  # LOOK
        pass
class FakePipe:
    def send(self, data):
        pass";
    check(fixture, "mail.py", "Mail:\n    def send(self, to", "Mail:\n    def send(self, to, body");
}

#[test]
fn uses_that_do_not_spell_the_name_are_listed() {
    let fixture = "
-- go.mod --
module p
-- a.go --
package p
type Point struct {
	X int
}
var a = Point{1} // LOOK
var b = Point{X: 1} // LOOK
var c = Point{}";
    check(fixture, "a.go", "X int", "X string");
    let fixture = "
-- A.java --
class Base { Base() {} }
class Quiet extends Base {} // LOOK
class Loud extends Base {
    Loud() { super(); } // EDIT
}";
    check(fixture, "A.java", "Base() {}", "Base(int size) {}");
    let fixture = "
-- a.ts --
type Visit = (depth: number) => void;
const log: Visit = (depth: number) => {}; // LOOK
function walk(visit: Visit) {
  visit(1); // EDIT
}";
    check(fixture, "a.ts", "type Visit = (depth: number)", "type Visit = (depth: number, path: string)");
}

#[test]
fn a_field_whose_type_was_inferred_can_be_retyped() {
    let fixture = "
-- a.ts --
class Door {
  closed = false;
  shut() { this.closed = true; } // EDIT
}";
    check(fixture, "a.ts", "closed = false", "closed: number = 0");
    let project = Project::committed(fixture);
    project.replace("a.ts", "closed = false", "closed: boolean = false");
    assert_eq!(project.json(&["impact"])["cannot_tell"], serde_json::json!([]));
}

#[test]
fn a_new_syntax_error_is_no_all_clear() {
    let project = Project::committed("-- A.java --\nclass A {\n    void f() {}\n    void g() { f(); }\n}");
    project.replace("A.java", "f() {}", "f(int n) {}");
    project.replace("A.java", "f();", "f(1); int = ;");
    assert_eq!(
        crate::impact::listed(&project.json(&["impact"]), "cannot_tell", "reason"),
        ["A.java:3 syntax"]
    );
}

#[test]
fn constructors_run_without_their_name() {
    let fixture = "
-- a.py --
class Box:
    def __init__(self, size):
        pass
    @classmethod
    def small(cls):
        return cls(1)  # EDIT";
    check(fixture, "a.py", "size", "size, colour");
    let fixture = "
-- Size.java --
enum Size {
    SMALL(1); // LOOK
    Size(int litres) {}
}";
    let project = check(fixture, "Size.java", "int litres", "int litres, int grams");
    project.replace("Size.java", "(1)", "(1, 2)");
    assert_none_left(&project);
    let fixture = "
-- lib.rs --
struct Point { x: u32 }
impl Point {
    fn origin() -> Point {
        Point { x: 0 } // EDIT
    }
    fn moved(other: Point) -> Point {
        Point { x: 1, ..other }
    }
}";
    check(fixture, "lib.rs", "x: u32", "x: u32, y: u32");
}

#[test]
fn a_javascript_parameter_without_a_default_is_wanted() {
    let fixture = "
-- a.js --
function send(to) {}
send(1); // EDIT
send(); // LOOK";
    check(fixture, "a.js", "(to)", "(to, body)");
    check(&fixture.replace("// EDIT", "").replace("// LOOK", ""), "a.js", "(to)", "(to, body = '')");
}

#[test]
fn the_edited_line_is_checked_too() {
    let fixture = "-- a.ts --\nclass A {\n  open: boolean = false; // EDIT\n}";
    check(fixture, "a.ts", "boolean", "number");
    check("-- A.java --\nclass A {\n    private int size = 1;\n}", "A.java", "int", "byte");
    check("-- a.py --\ndef double(a): return a * 2  # EDIT", "a.py", "(a)", "(b)");
    let fixture =
        "-- a.py --\nclass A:\n    def __init__(self, n: int):  # EDIT\n        self.n: int = n  # EDIT";
    check(fixture, "a.py", "self.n: int", "self.n: str");
}

#[test]
fn a_string_that_spells_the_name_is_quoted_with_the_all_clear() {
    let project = Project::committed("-- A.java --\nclass A {\n  int size;\n  String key = \"size\";\n}");
    project.replace("A.java", "int size", "long size");
    let answer = project.text(&["impact"]);
    assert!(answer.starts_with("None is left to edit in the code, but strings"), "{answer}");
    assert!(answer.contains("A.java:3: String key = \"size\";"), "{answer}");
}
