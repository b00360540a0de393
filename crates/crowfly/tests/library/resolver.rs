//! Opening an index, and asking a resolver.

use std::fmt::Debug;
use std::fs;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use crowfly_facts::{DefId, FileFacts, KeyKind, Reference};
use crowfly_index::{Error, Index, Listener, Options, Progress, Snapshot};
use crowfly_resolve::{Certainty, FileId, PRELUDE_ROOT, Project, Resolution, Resolver, Symbol};

use crate::{MAIN, SHAPES, implements, project};

fn snapshot(root: &Path) -> Arc<Snapshot> {
    Index::open(root, &Options::default()).unwrap().refresh(&mut |_| {}).unwrap()
}

fn class(project: &dyn Project, name: &str) -> Symbol {
    let file: FileId = project.file("shapes.py").unwrap();
    let facts: &FileFacts = project.facts(file);
    let id: DefId = facts.named(name)[0];
    Symbol { file, id }
}

#[test]
fn types_keep_their_traits() {
    implements!(FileId: Copy + Debug + Ord + Hash + Send + Sync);
    implements!(Symbol: Copy + Debug + Ord + Hash + Send + Sync);
    implements!(Certainty: Copy + Debug + Ord + Send + Sync);
    implements!(Resolution: Clone + Debug + Eq + Send + Sync);
    implements!(Options: Clone + Debug + Default + Send + Sync);
    implements!(Progress: Copy + Debug + Eq);
    implements!(Index: Send);
    implements!(Snapshot: Project + Send + Sync);
    implements!(Error: std::error::Error + Send + Sync + 'static);

    for certainty in [Certainty::Exact, Certainty::Local, Certainty::Possible, Certainty::External] {
        let expected = match certainty {
            Certainty::Exact => ("exact", true),
            Certainty::Local => ("local", true),
            Certainty::Possible => ("possible", false),
            Certainty::External => ("external", false),
        };
        assert_eq!((certainty.label(), certainty.is_proven()), expected);
    }
    assert!([Certainty::Exact, Certainty::Local, Certainty::Possible, Certainty::External].is_sorted());
}

#[test]
fn an_index_follows_its_tree() {
    let _: fn() -> Options = Options::from_environment;
    let _: fn(&mut Index, Listener) = Index::watch;

    let (root, cache) = (project(), tempfile::tempdir().unwrap());
    let options = Options { cache: Some(cache.path().to_owned()), encoding: None };
    let opened: Result<Index, Error> = Index::open(root.path(), &options);
    let mut index = opened.unwrap();
    assert!(options.has_index(index.root()) && !index.is_watched());
    let mut last = None;
    let before: Arc<Snapshot> = index.refresh(&mut |progress: Progress| last = Some(progress)).unwrap();
    let Progress { done, total, indexed } = last.unwrap();
    assert!(done == total && indexed >= 3);

    fs::write(root.path().join("more.py"), "").unwrap();
    index.catch_up(&mut |_| {}).unwrap();
    let after = index.refresh(&mut |_| {}).unwrap();
    assert_eq!((before.files().count(), after.files().count()), (3, 4));
    assert_eq!(after.file_count(), before.file_count() + 1);
    assert_eq!(after.root(), index.root());

    match Index::open(&root.path().join("absent"), &options).err().unwrap() {
        Error::Root { path, cause } => {
            assert!(path.ends_with("absent") && cause.kind() == std::io::ErrorKind::NotFound);
        }
        other @ (Error::NoProject(_) | Error::Removal { path: _, cause: _ } | Error::Encoding(_)) => {
            panic!("{other}")
        }
    }
}

#[test]
fn a_project_has_files_keys_and_preludes() {
    let root = project();
    let snapshot = snapshot(root.path());
    let project: &dyn Project = &*snapshot;
    let files: Vec<FileId> = snapshot.files().collect();
    let paths: Vec<&str> = files.iter().map(|&file| project.path(file)).collect();
    assert_eq!(paths, ["main.py", "notes.md", "shapes.py"]);
    let [main, notes, shapes] = files[..] else { unreachable!() };
    let number: u32 = main.0;
    assert!(FileId(number) == main && main < shapes);

    assert_eq!((project.file("main.py"), project.file("absent.py")), (Some(main), None));
    assert_eq!(project.files_under("sha"), vec![shapes]);
    assert_eq!(project.text(shapes), Some(SHAPES.to_owned()));
    assert_eq!((snapshot.language(main), snapshot.language(notes)), (Some("python"), None));

    let definers: Arc<[FileId]> = project.files_with_key(KeyKind::Defines, "Square");
    assert_eq!(*definers, [shapes]);
    assert!(project.keys(KeyKind::Defines).contains(&("measure".to_owned(), vec![main])));
    assert!(project.keys_of(main, KeyKind::Defines).contains(&"report"));
    assert_eq!(project.package_definers("absent", "Square"), Vec::new());

    let prelude_root: &str = PRELUDE_ROOT;
    let preludes = project.files_under(prelude_root);
    assert!(!preludes.is_empty() && preludes.iter().all(|&file| project.is_prelude(file)));
    assert!(!files.iter().any(|&file| project.is_prelude(file)));
}

#[test]
fn references_are_resolved() {
    let root = project();
    let snapshot = snapshot(root.path());
    let resolver: Resolver<'_> = Resolver::new(&*snapshot);
    let main = snapshot.file("main.py").unwrap();
    let resolved: Vec<(&Reference, Resolution)> = resolver.resolve_file(main);
    // The resolution of the token that follows `before`.
    let after = |before: &str| {
        let offset = MAIN.find(before).unwrap() + before.len();
        let (reference, resolution) = resolved.iter().find(|(it, _)| it.offset as usize == offset).unwrap();
        assert_eq!(resolver.resolve(main, reference), *resolution);
        resolution.clone()
    };
    let area = |owner| resolver.member(class(&*snapshot, owner), "area")[0];

    let exact = Resolution {
        certainty: Certainty::Exact,
        targets: Arc::<[Symbol]>::from([area("Square")]),
        also_possible: Arc::<[Symbol]>::from([]),
        defines: false,
    };
    assert_eq!(after("tile."), exact);
    assert_eq!(after("len(").certainty, Certainty::Local);
    let possible = after("unknown.");
    assert_eq!(possible.certainty, Certainty::Possible);
    assert_eq!(*possible.targets, [area("Shape"), area("Square")]);
    let external = after("return ");
    assert_eq!(external.certainty, Certainty::External);
    let Symbol { file, id: _ } = external.targets[0];
    assert!(snapshot.is_prelude(file) && snapshot.path(file).starts_with(PRELUDE_ROOT));
}

#[test]
fn symbols_have_names_and_a_hierarchy() {
    let root = project();
    let snapshot = snapshot(root.path());
    let resolver = Resolver::new(&*snapshot);
    let [shape, square, failure] = ["Shape", "Square", "Failure"].map(|name| class(&*snapshot, name));
    let member = |owner, name| -> Vec<Symbol> { resolver.member(owner, name) };
    let (base, area) = (member(shape, "area")[0], member(square, "area")[0]);

    let names: [String; 2] = [resolver.display_name(area), resolver.qualified_name(area)];
    assert_eq!(names, ["Square.area", "shapes.Square.area"]);
    let spellings: Vec<String> = resolver.spellings(square);
    assert_eq!(spellings, ["Square", "Tile"]);
    assert_eq!((resolver.owner(area), resolver.owner(square)), (Some(square), None));
    let related: [Vec<Symbol>; 5] = [
        resolver.places(area),
        resolver.supertypes(square),
        resolver.subtypes(shape),
        resolver.overridden(area),
        resolver.overriders(base),
    ];
    assert_eq!(related, [[area], [shape], [square], [base], [area]]);
    assert!(resolver.has_foreign_base(member(failure, "explain")[0]) && !resolver.has_foreign_base(area));
    let importers: Vec<FileId> = resolver.importers(square.file);
    assert_eq!(importers, [snapshot.file("main.py").unwrap()]);
}
