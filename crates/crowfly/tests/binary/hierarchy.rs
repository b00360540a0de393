//! Subtypes and overrides, where signatures rather than names decide.

use crate::project::{Project, items, path_and_line};

const GO: &str = "-- go.mod --
module example.test/a
-- a.go --
package a
type Store interface {
	Get(key string) int
	Put(value int)
}
type Memory struct{}
func (*Memory) Get(key string) int
func (*Memory) Put(value int)
type Reader struct{}
func (Reader) Get(key string) int
type Joined struct{ Reader }
func (Joined) Put(int)
type Numbered struct{}
func (Numbered) Get(key int) int
func (Numbered) Put(int)
type Half struct{}
func (Half) Get(key string) int
";

const JAVA: &str = "-- A.java --
interface Sink<T> {
    void put(T item);
    void put(int number);
}
class Own implements Sink<Long> {
    public void put(Long item) {}
    public void put(String other) {}
    public void put(int number) {}
}
class Plain {
    public void put(String item) {}
    public void put(int number) {}
}
class Joined extends Plain implements Sink<String> {}
class Made {
    Made(int size) {}
    Made(String name) {}
    Object unclear = new Made(org.library.Settings.value());
}
";

#[test]
fn a_search_that_is_cut_short_is_named() {
    // The last class finds its base through more aliases than one question may follow.
    let aliases: String = (1..=2000).map(|it| format!("B{it} = B{}\n", it - 1)).collect();
    let deep = format!("class Base: ...\nclass Near(Base): ...\nB0 = Base\n{aliases}class Far(B2000): ...\n");
    let project = Project::of_files(&[("deep.py", deep)]);
    let text = project.text(&["symbol", "Far"]);
    assert!(text.ends_with("so some may be missing: supertypes of Far.\n"), "{text}");
    assert_eq!(project.json(&["symbol", "Far"])["cut_short"]["searches"][0], "supertypes of Far");
    assert_eq!(project.json(&["symbol", "Near"]).get("cut_short"), None);
}

/// The lines of one of the lists in the answer about the symbol at `place`.
fn related(project: &Project, place: &str, list: &str) -> Vec<u32> {
    let symbols = project.symbols(place);
    let line = |it| path_and_line(it).rsplit(':').next().unwrap().parse().unwrap();
    let mut lines: Vec<u32> = items(&symbols[0][list]).iter().map(line).collect();
    lines.sort_unstable();
    lines
}

#[test]
fn a_go_type_implements_the_interfaces_whose_methods_it_has() {
    let project = Project::new(GO);
    assert_eq!(related(&project, "Store", "subtypes"), [6, 11]);
    assert_eq!(related(&project, "Memory", "supertypes"), [2]);
    assert_eq!(related(&project, "Half", "supertypes"), [0; 0]);
    assert_eq!(related(&project, "Store.Get", "overridden_by"), [7, 10]);
    assert_eq!(related(&project, "Reader.Get", "overrides"), [3]);
    assert_eq!(related(&project, "Numbered.Put", "overrides"), [0; 0]);
}

#[test]
fn a_java_method_overrides_the_one_with_its_parameters() {
    let project = Project::new(JAVA);
    assert_eq!(related(&project, "A.java:2", "overridden_by"), [6, 11]);
    assert_eq!(related(&project, "A.java:3", "overridden_by"), [8, 12]);
    assert_eq!(related(&project, "A.java:7", "overrides"), [0; 0]);
    assert_eq!(related(&project, "A.java:11", "overrides"), [2]);
}

#[test]
fn a_constructor_that_the_arguments_do_not_settle_is_only_possible() {
    let project = Project::new(JAVA);
    for (place, resolution) in [("A.java:15", "exact"), ("A.java:16", "possible"), ("A.java:17", "possible")]
    {
        assert_eq!(project.symbols(place)[0]["references"][0]["resolution"], resolution, "{place}");
    }
}
