//! What is still to be edited after the fields or the required members of a type change.
//! The fixtures are marked as those of [`crate::impact_checks`] are.

use crate::impact_checks::{assert_none_left, check};

/// Changes a file of one line.
#[track_caller]
fn check_line(path: &str, line: &str, old: &str, new: &str) {
    check(&format!("\n-- {path} --\n{line}"), path, old, new);
}

#[test]
fn a_java_initialiser_must_suit_its_field() {
    check_line("A.java", "class A { private int n = 1; } // EDIT", "int n", "String n");
    check_line("A.java", "class A { private int n = 1; }", "int n", "long n");
    check_line("A.java", "class A { private int n = 1; }", "int n = 1", "String n = \"1\"");
    check_line("A.java", "class A { int m = size(); int size() { return 1; } } // EDIT", "int m", "String m");
    check_line("A.java", "class A { int m = 1 << 4; } // LOOK", "int m", "String m");
    check_line("A.java", "class A { boolean on = false; } // LOOK", "boolean on", "int on");
}

#[test]
fn a_csharp_initialiser_default_or_getter_must_suit_its_type() {
    check_line("A.cs", "class A { int n = 1; } // EDIT", "int n", "string n");
    check_line("A.cs", "class A { int N { get; set; } = 1; } // EDIT", "int N", "string N");
    check_line("A.cs", "class A { int N => 1; } // EDIT", "int N", "string N");
    check_line("A.cs", "class A { int N { get { return 1 + 1; } } } // LOOK", "int N", "string N");
    check_line("A.cs", "class A { void F(int n = 1, int m = 2) {} } // EDIT", "int n", "string n");
}

#[test]
fn a_native_initialiser_must_suit_its_type() {
    check_line("a.cpp", "struct B {}; struct A { int n = 1; }; // LOOK", "int n", "B n");
    check_line("a.cpp", "struct B {}; struct A { int n{1}; }; // LOOK", "int n", "B n");
    check_line("a.cpp", "struct B {}; void f(int n = 1); // LOOK", "int n", "B n");
    check_line("a.go", "package a; var N int = 1 // EDIT", "N int", "N string");
    check_line("a.go", "package a; const N int = 1", "N int", "N int64");
    check_line("lib.rs", "const N: u32 = 1; // LOOK", "u32", "&str");
    check_line("lib.rs", "static N: u32 = 1;", "u32", "u64");
}

#[test]
fn a_dynamic_initialiser_or_default_must_suit_its_type() {
    check_line("a.ts", "export class A { n: number = 1; } // EDIT", "number", "string");
    check_line("a.ts", "export function f(n: number = 1, m = 2) {} // EDIT", "number", "string");
    check_line("a.py", "N: int = 1  # EDIT", "int", "str");
    check_line("a.py", "def f(n: int = 1): pass  # EDIT", "int", "str");
    check_line("a.py", "def f(n: int = 1): pass", "int = 1", "str = 'a'");
}

#[test]
fn a_body_on_the_line_of_its_signature_is_not_taken_for_edited() {
    check_line("A.java", "class A { int size() { return 1 + 1; } } // LOOK", "int size", "String size");
    check_line("A.java", "class A { int twice(int n) { return n * 2; } } // LOOK", "int n", "String n");
}

#[test]
fn a_lambda_without_parameters_follows_its_interface() {
    let fixture = "
-- Job.java --
interface Job { void run(); }
class Use {
    Job first = () -> {}; // EDIT
    Runnable other = () -> {};
    void reset() { first = () -> {}; } // EDIT
}";
    check(fixture, "Job.java", "run()", "run(int times)");
}

#[test]
fn a_type_guard_must_suit_its_parameter() {
    let guard = "export function isText(it: unknown): it is string { return true; } // LOOK";
    check_line("a.ts", guard, "unknown", "number");
}

const LOMBOK: &str = "
-- Box.java --
import lombok.*;
@Builder @NoArgsConstructor @AllArgsConstructor
class Box {
    int width;
    int depth;
}
-- Use.java --
class Use {
    Box none = new Box();
    Box both = new Box(1, 2); // EDIT
    Box built = Box.builder().width(1).build();
    Class<Box> type = Box.class;
}";

#[test]
fn lomboks_constructor_follows_the_fields() {
    let project = check(LOMBOK, "Box.java", "int depth;", "int depth; int height;");
    project.replace("Use.java", "1, 2", "1, 2, 3");
    assert_none_left(&project);
    check(LOMBOK, "Box.java", "int depth;", "String depth;");
    check(LOMBOK, "Box.java", "int depth;", "");
    check(&LOMBOK.replace("build();", "build(); // EDIT"), "Box.java", "int width;", "String width;");
}

#[test]
fn lomboks_required_arguments_are_the_final_fields() {
    let fixture = "
-- Shop.java --
@lombok.RequiredArgsConstructor
class Shop {
    private final String name;
    private int visits;
}
-- Use.java --
class Use extends Shop {
    Use() { super(\"a\"); } // EDIT
    Shop shop = new Shop(\"a\"); // EDIT
}";
    check(fixture, "Shop.java", "private int", "private final int");
}

#[test]
fn a_records_constructor_follows_its_components() {
    for body in ["", "Point { }"] {
        let fixture = format!(
            "
-- Point.java --
record Point(
    int x,
    int y
) {{

    {body}
}}
-- Use.java --
class Use {{
    Point point = new Point(1, 2); // EDIT
}}"
        );
        check(&fixture, "Point.java", "int y", "int y, int z");
        check(&fixture, "Point.java", "int y", "String y");
        check(&fixture, "Point.java", "int x,", "");
    }
}

#[test]
fn a_final_field_must_be_assigned() {
    let fixture = "
-- A.java --
class A {
    final int n;
    A() { this(1); }
    A(int n) { this.n = n; } // LOOK
}";
    check(fixture, "A.java", "final int n;", "final int n; final int m;");
}

#[test]
fn java_implementations_need_a_new_method() {
    let fixture = "
-- Job.java --
interface Job { void run(); }
abstract class Base implements Job {}
class Plain extends Base { public void run() {} } // EDIT
class Ready implements Job { public void run() {} public void stop(int code) {} }
class Heir extends Ready {}
class Other implements Job { public void run() {} public void stop() {} } // EDIT
class Use {
    Job lambda = () -> {}; // LOOK
    Job anonymous = new Job() { public void run() {} }; // EDIT
}";
    check(fixture, "Job.java", "void run(); }", "void run(); void stop(int code); }");
}

#[test]
fn a_new_base_brings_its_required_members() {
    let fixture = "
-- A.cs --
interface INamed { string Name { get; } }
interface IShape { }
class Disc : IShape { } // EDIT
class Square : IShape { public string Name => \"a\"; }";
    let project = check(fixture, "A.cs", "interface IShape", "interface IShape : INamed");
    project.replace("A.cs", "Disc : IShape { }", "Disc : IShape { public string Name => \"b\"; }");
    assert_eq!(project.json(&["impact"])["to_edit"], serde_json::json!([]));
}

#[test]
fn a_pure_virtual_or_abstract_method_is_required() {
    let fixture = "
-- a.cpp --
struct Shape { virtual int area() = 0; };
struct Disc : Shape { int area() override { return 1; } }; // EDIT";
    check(fixture, "a.cpp", "= 0;", "= 0; virtual int sides() const = 0;");
    let fixture = "
-- a.py --
from abc import ABC, abstractmethod
class Shape(ABC):
    def sides(self): ...
-- b.py --
from a import Shape
class Disc(Shape): pass  # EDIT";
    check(fixture, "a.py", "    def sides", "    @abstractmethod\n    def sides");
}

#[test]
fn go_types_that_satisfied_an_interface_need_its_new_method() {
    let fixture = "
-- go.mod --
module a
-- a.go --
package a
type Store interface { Get() int }
type Disk struct{} // EDIT
func (Disk) Get() int { return 1 }
type Chance struct{} // LOOK
func (Chance) Get() int { return 1 }
type Wrapper struct{ Store }
var store Store = Disk{}";
    let project = check(fixture, "a.go", "Get() int }", "Get() int; Close() }");
    project.replace("a.go", "var store", "func (Disk) Close() {}\nfunc (Chance) Close() {}\nvar store");
    assert_eq!(project.json(&["impact"])["none_left"], true);
}

#[test]
fn rust_impls_need_a_new_item() {
    let fixture = "
-- lib.rs --
trait Store { fn get(&self); }
struct Disk;
impl Disk { fn close(&self) {} }
impl Store for Disk { fn get(&self) {} } // EDIT
impl Store for Vec<u8> { fn get(&self) {} } // EDIT";
    for item in ["fn close(&self);", "type Key;", "const SIZE: u32;"] {
        check(fixture, "lib.rs", "fn get(&self);", &format!("fn get(&self); {item}"));
    }
}

#[test]
fn rust_literals_and_patterns_need_a_new_field() {
    let fixture = "
-- lib.rs --
struct Point { x: u32 }
impl Point {
    fn new() -> Self { Self { x: 1 } } // EDIT
    fn copy(other: Point) -> Point { Point { ..other } }
}
fn make(x: u32) -> Point {
    let Point { x } = Point::new(); // EDIT
    Point { x } // EDIT
}";
    check(fixture, "lib.rs", "x: u32 }", "x: u32, y: u32 }");
}

#[test]
fn typescript_literals_need_a_new_field() {
    for declaration in ["interface User { name: string }", "type User = { name: string }"] {
        let fixture = format!(
            "
-- user.ts --
export {declaration}
export function save(user: User) {{}}
-- use.ts --
import {{ User, save }} from './user';
const one: User = {{ name: 'a' }}; // EDIT
save({{ name: 'b' }}); // EDIT
const loose = {{ name: 'c' }}; // LOOK
save(loose);
const copy: User = {{ ...one, name: 'd' }};
const many: User[] = [{{ name: 'e' }}]; // LOOK
class Admin implements User {{ name = 'f'; }} // EDIT
const unrelated = {{ name: 'g' }};"
        );
        check(&fixture, "user.ts", "name: string", "name: string; age: number");
    }
}

#[test]
fn python_records_need_a_new_field() {
    let fixture = "
-- a.py --
from dataclasses import dataclass
@dataclass
class Base:
    x: int
@dataclass
class Child(Base):
    z: int
Base(1)  # EDIT
Child(1, 2)  # LOOK";
    check(fixture, "a.py", "x: int", "x: int; y: int");
    let fixture = "
-- a.py --
from typing import TypedDict
class Row(TypedDict):
    x: int
row: Row = {'x': 1}  # LOOK";
    check(fixture, "a.py", "x: int", "x: int; y: int");
}

#[test]
fn a_class_that_is_passed_on_may_be_called() {
    let fixture = "
-- a.py --
class Job:
    def __init__(self, name): pass
    LIMIT = 1
class Heir(Job): pass
kinds = {'job': Job}  # LOOK
heirs = map(Heir, ['a'])  # LOOK
isinstance(kinds, Job)
Job.LIMIT
def run(job: Job): pass";
    check(fixture, "a.py", "self, name", "self, name, size");
    let fixture = "
-- a.ts --
class Job { constructor(name: string) {} }
const kinds = [Job]; // LOOK
const is = kinds[0] instanceof Job;";
    check(fixture, "a.ts", "name: string", "name: string, size: number");
}

#[test]
fn a_variant_is_built_and_matched_with_all_its_fields() {
    let fixture = "
-- lib.rs --
enum Fault {
    Deep {
        path: u8,

        depth: u8,
    },
}
fn deep() -> Fault { Fault::Deep { path: 1, depth: 1 } } // EDIT
fn is_deep(fault: Fault) -> bool { matches!(fault, Fault::Deep { .. }) }";
    check(fixture, "lib.rs", "depth: u8,", "depth: u8, limit: u8,");
    let fixture = "
-- lib.rs --
enum Fault { Code(u8) }
fn code(Fault::Code(code): Fault) {} // LOOK
fn wrap(code: Option<u8>) { code.map(Fault::Code); } // LOOK";
    check(fixture, "lib.rs", "Code(u8)", "Code(u8, u8)");
}

#[test]
fn a_numbered_field_is_used_without_a_name() {
    let fixture = "
-- lib.rs --
struct Id(u32);
struct Other(u32);
impl Id {
    fn new() -> Self { Self(1) } // LOOK
    fn get(&self) -> u32 { self.0 } // LOOK
}
impl Other { fn get(&self) -> f32 { self.0 as f32 * 1.0 } }
fn get(id: Id) -> u32 { id.0 } // LOOK";
    check(fixture, "lib.rs", "Id(u32)", "Id(String)");
}

#[test]
fn a_match_needs_an_arm_for_a_new_variant() {
    let fixture = "
-- lib.rs --
enum State { On, Off(u8) }
fn whole(state: State) -> u8 { match state { State::On => 1, State::Off(_) => 0 } } // LOOK
fn open(state: State) -> u8 { match state { State::On => 1, _ => 0 } }
fn make(code: u8) -> State { match code { 0 => State::On, other => State::Off(other) } }";
    check(fixture, "lib.rs", "{ On,", "{ On, Paused,");
}

#[test]
fn one_of_several_platforms_functions_can_change() {
    let fixture = "
-- lib.rs --
#[cfg(unix)]
fn hide(code: u8) {}
#[cfg(not(unix))]
fn hide(code: u8) {} // LOOK
fn run() { hide(1) } // EDIT";
    check(fixture, "lib.rs", "(unix)]\nfn hide(code: u8", "(unix)]\nfn hide(code: u8, all: bool");
}

#[test]
fn a_first_constructor_replaces_the_implied_one() {
    let fixture = "
-- Box.java --
class Box { int width; }
-- Use.java --
class Crate extends Box {} // LOOK
class Use { Box box = new Box(); } // LOOK";
    check(fixture, "Box.java", "int width;", "int width; Box(int width) {}");
    let fixture = "
-- a.py --
class Job:
    LIMIT = 1
-- b.py --
from a import Job
class Heir(Job): pass
Job()  # LOOK
Heir()  # LOOK
Job.LIMIT";
    check(fixture, "a.py", "LIMIT = 1", "LIMIT = 1\n    def __init__(self, name): pass");
}

#[test]
fn a_required_property_is_set_wherever_its_class_is_created() {
    let fixture = "
-- Box.cs --
class Box { public int Width { get; set; } }
-- Use.cs --
class Use { Box box = new Box { Width = 1 }; } // LOOK";
    let project = check(fixture, "Box.cs", "set; }", "set; } public required int Depth { get; init; }");
    project.replace("Use.cs", "Width = 1", "Width = 1, Depth = 2");
    assert_eq!(project.json(&["impact"])["none_left"], true);
}

#[test]
fn a_literal_without_keys_needs_a_new_field() {
    let fixture = "
-- go.mod --
module a
-- a.go --
package a
type Point struct { X int }
var bare = Point{1} // LOOK
var keyed = Point{X: 1}";
    check(fixture, "a.go", "X int }", "X int; Y int }");
}

#[test]
fn a_literal_of_an_alias_needs_a_new_field() {
    let fixture = "
-- lib.rs --
struct Point { x: u32 }
type Spot = Point;
fn make() -> Spot {
    Spot { x: 1 } // EDIT
}";
    check(fixture, "lib.rs", "x: u32 }", "x: u32, y: u32 }");
}

#[test]
fn a_method_reference_follows_its_interface() {
    let fixture = "
-- Job.java --
interface Job { void run(); }
class Use {
    Job job = this::work; // LOOK
    Runnable other = this::work;
    void work() {}
}";
    check(fixture, "Job.java", "run()", "run(int times)");
    check(fixture, "Job.java", "void run();", "void run(); void stop();");
}

#[test]
fn an_empty_literal_or_a_subclass_needs_a_new_field() {
    let fixture = "
-- a.ts --
interface Options { size?: number }
const none: Options = {}; // EDIT";
    check(fixture, "a.ts", "size?: number", "size?: number; name: string");
    let fixture = "
-- a.ts --
abstract class Shape { size = 1; }
class Disc extends Shape {} // EDIT";
    check(fixture, "a.ts", "size = 1;", "size = 1; abstract name: string;");
}

#[test]
fn a_lombok_builder_implies_a_constructor() {
    let fixture = "
-- Box.java --
@lombok.Builder
class Box {
    int width;
}
-- Use.java --
class Use { Box box = new Box(1); } // EDIT";
    check(fixture, "Box.java", "int width;", "int width; int depth;");
}
