//! Imports that leave the workspace, or the language.

use std::fs;
use std::sync::Arc;

use crowfly_facts::{FileFacts, KeyKind, Specifier};
use crowfly_index::{Index, Options, Snapshot};
use crowfly_resolve::semantics::Semantics;
use crowfly_resolve::{
    Certainty, Dialect, FileId, Imported, Module, Project, Resolver, RootKind, Rules, SourceRoot,
};
use tempfile::TempDir;

/// A snapshot in which the file `main.ts` may import a file by its name, in any language, from the
/// workspace or from the `node_modules` above it.
struct Linked {
    snapshot: Arc<Snapshot>,
    rules: ByPath,
}

struct ByPath(Arc<Snapshot>);

impl ByPath {
    fn typescript(&self) -> &dyn Rules {
        self.0.rules(self.0.file("main.ts").unwrap()).unwrap()
    }
}

impl Rules for ByPath {
    fn dialect(&self) -> &'static Dialect {
        self.typescript().dialect()
    }

    fn semantics<'p>(&'p self) -> Box<dyn Semantics<'p> + 'p> {
        self.typescript().semantics()
    }

    fn import(&self, project: &dyn Project, from: FileId, specifier: Specifier<'_>) -> Imported {
        match project
            .file(specifier.path)
            .or_else(|| project.dependency_file(&format!("../node_modules/{}", specifier.path)))
        {
            Some(file) => Imported::Module(Module::File(file)),
            None => self.typescript().import(project, from, specifier),
        }
    }

    fn module_name(&self, _project: &dyn Project, _file: FileId) -> String {
        String::new()
    }
}

impl Project for Linked {
    fn facts(&self, file: FileId) -> &FileFacts {
        self.snapshot.facts(file)
    }
    fn path(&self, file: FileId) -> &str {
        self.snapshot.path(file)
    }
    fn file(&self, path: &str) -> Option<FileId> {
        self.snapshot.file(path)
    }
    fn files_under(&self, prefix: &str) -> Vec<FileId> {
        self.snapshot.files_under(prefix)
    }
    fn files_with_key(&self, kind: KeyKind, key: &str) -> Arc<[FileId]> {
        self.snapshot.files_with_key(kind, key)
    }
    fn keys(&self, kind: KeyKind) -> Vec<(String, Vec<FileId>)> {
        self.snapshot.keys(kind)
    }
    fn text(&self, file: FileId) -> Option<String> {
        self.snapshot.text(file)
    }
    fn dependency_file(&self, path: &str) -> Option<FileId> {
        self.snapshot.dependency_file(path)
    }
    fn source_root(&self, file: FileId) -> SourceRoot {
        self.snapshot.source_root(file)
    }
    fn rules(&self, file: FileId) -> Option<&dyn Rules> {
        if self.path(file) == "main.ts" { Some(&self.rules) } else { self.snapshot.rules(file) }
    }
}

/// A folder with a workspace in `app`.
struct Machine {
    folder: TempDir,
    index: Index,
}

impl Machine {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("app")).unwrap();
        fs::create_dir(folder.path().join("node_modules")).unwrap();
        let index = Index::open(&folder.path().join("app"), &Options::default()).unwrap();
        let machine = Self { folder, index };
        files.iter().for_each(|(path, text)| machine.write(path, text));
        machine
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.folder.path().join(path), text).unwrap();
    }

    fn snapshot(&mut self) -> Arc<Snapshot> {
        self.index.refresh(&mut |_| {}).unwrap()
    }

    /// The last use of `name` in `main.ts`, with the name of its first target.
    fn resolve(&mut self, name: &str) -> (Certainty, String) {
        let snapshot = self.snapshot();
        let project = Linked { rules: ByPath(Arc::clone(&snapshot)), snapshot };
        let (resolver, main) = (Resolver::new(&project), project.file("main.ts").unwrap());
        let facts = project.facts(main);
        let resolution =
            resolver.resolve(main, facts.references.iter().rfind(|it| &facts[it.name] == name).unwrap());
        let target = resolution.targets.first().map(|&it| resolver.display_name(it));
        (resolution.certainty, target.unwrap_or_default())
    }
}

const MAIN: &str = "
import { wrap } from 'box.d.ts';
class Order { amount = 0 }
class Refund { amount = 0 }
wrap(new Order(), new Refund()).open().amount;
";

fn library(content: &str) -> String {
    format!("export class Box<T> {{ open(): T }}\nexport function wrap<A, B>(a: A, b: B): Box<{content}>;")
}

#[test]
fn a_type_is_followed_through_a_dependency() {
    let mut machine = Machine::new(&[("app/main.ts", MAIN), ("node_modules/box.d.ts", &library("A"))]);
    assert_eq!(machine.resolve("amount"), (Certainty::Exact, "Order.amount".to_owned()));
    assert_eq!(machine.resolve("open"), (Certainty::External, "Box.open".to_owned()));
}

#[test]
fn installing_upgrading_and_removing_show_in_the_next_answer() {
    let mut machine = Machine::new(&[("app/main.ts", MAIN)]);
    assert_eq!(machine.resolve("amount").0, Certainty::Possible);
    for (content, target) in [("A", "Order.amount"), ("B", "Refund.amount")] {
        machine.write("node_modules/box.d.ts", &library(content));
        assert_eq!(machine.resolve("amount"), (Certainty::Exact, target.to_owned()));
    }
    fs::remove_file(machine.folder.path().join("node_modules/box.d.ts")).unwrap();
    assert_eq!(machine.resolve("amount").0, Certainty::Possible);
}

#[test]
fn a_dependency_is_never_searched() {
    let mut machine = Machine::new(&[("app/main.ts", MAIN), ("node_modules/box.d.ts", &library("A"))]);
    let snapshot = machine.snapshot();
    let (main, joined) =
        (snapshot.file("main.ts").unwrap(), snapshot.dependency_file("../node_modules/box.d.ts").unwrap());
    assert_eq!(snapshot.source_root(joined), SourceRoot::complete(RootKind::Dependency));
    assert_eq!(snapshot.text(joined), Some(library("A")));
    assert_eq!(Vec::from_iter(snapshot.files()), [main]);
    assert_eq!(snapshot.files_that_may_contain("wrap"), [main]);
    assert!(!snapshot.files_with_key(KeyKind::Defines, "Box").contains(&joined));
    assert!(!snapshot.files_under("").contains(&joined));
}

#[test]
fn handles_do_not_depend_on_the_order_of_joining() {
    let mut machine = Machine::new(&[
        ("app/main.ts", ""),
        ("node_modules/a.ts", ""),
        ("node_modules/b.ts", ""),
        ("node_modules/notes.txt", ""),
    ]);
    let mut other = Index::open(machine.index.root(), &Options::default()).unwrap();
    let (first, second) = (machine.snapshot(), other.refresh(&mut |_| {}).unwrap());
    let [a, b] =
        ["../node_modules/a.ts", "../node_modules/b.ts"].map(|path| first.dependency_file(path).unwrap());
    assert_eq!(
        ["../node_modules/b.ts", "../node_modules/a.ts"].map(|path| second.dependency_file(path).unwrap()),
        [b, a]
    );
    assert_eq!(first.dependency_file("../node_modules/notes.txt"), None);
    assert_eq!(first.dependency_file("main.ts"), first.file("main.ts"));
}

#[test]
fn one_evaluation_follows_each_language_by_its_own_rules() {
    // Only Python's C3 order puts `Right` before `Base`, and only Python's rules know the type of `self`.
    let python = "
class Money:
    cents = 0
class Base:
    def price(self): return 0
class Left(Base): ...
class Right(Base):
    money: Money
    def price(self): return self.money
class Both(Left, Right): ...
def make(): return Both()
";
    let main = "import { make } from 'shop.py';\nmake().price().cents;";
    let mut machine = Machine::new(&[("app/main.ts", main), ("app/shop.py", python)]);
    assert_eq!(machine.resolve("price"), (Certainty::Exact, "Right.price".to_owned()));
    assert_eq!(machine.resolve("cents"), (Certainty::Exact, "Money.cents".to_owned()));
}
