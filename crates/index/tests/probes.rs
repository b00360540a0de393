//! Manifests, folders and links that the sweep leaves out.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use crowfly_index::{Index, Options, Snapshot};
use crowfly_resolve::Project;
use tempfile::TempDir;

/// A watched tree in the folder `app`, which ignores `out` and `*.local`.
struct Tree {
    /// It is dropped first, since Windows may not remove a folder that is being watched.
    index: Index,
    folder: TempDir,
}

impl Tree {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("app")).unwrap();
        let options = Options { cache: Some(folder.path().join("cache")), encoding: None };
        let mut index = Index::open(&folder.path().join("app"), &options).unwrap();
        index.watch(Arc::new(|| {}));
        let tree = Self { folder, index };
        tree.write(".gitignore", "out\n*.local\n");
        tree
    }

    fn path(&self, path: &str) -> PathBuf {
        let path = self.folder.path().join("app").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.path(path), text).unwrap();
    }

    #[cfg(unix)]
    fn link(&self, path: &str, target: impl AsRef<std::path::Path>) {
        let _ = fs::remove_file(self.path(path));
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    fn now(&mut self) -> Arc<Snapshot> {
        self.index.refresh(&mut |_| {}).unwrap()
    }
}

#[test]
fn an_ignored_manifest_is_read_as_it_is_now() {
    let mut tree = Tree::new();
    for path in ["out/debug/a.json", "out/debug/b.json", "a.local"] {
        assert_eq!(tree.now().manifest(path), None);
        for text in ["1", "2"] {
            tree.write(path, text);
            assert_eq!(tree.now().manifest(path).as_deref(), Some(text));
        }
        assert!(Arc::ptr_eq(&tree.now(), &tree.now()));
        fs::remove_file(tree.path(path)).unwrap();
        assert_eq!(tree.now().manifest(path), None);
    }
}

#[test]
fn ignored_folders_are_listed_as_they_are_now() {
    let mut tree = Tree::new();
    assert!(tree.now().subfolders("out").is_empty());
    tree.write("out/debug/a.json", "");
    tree.write("out/notes", "");
    assert_eq!(tree.now().subfolders(""), ["out"]);
    assert_eq!(tree.now().subfolders("out"), ["debug"]);
    fs::rename(tree.path("out/debug"), tree.path("out/release")).unwrap();
    assert_eq!(tree.now().subfolders("out/"), ["release"]);
}

#[test]
#[cfg(unix)]
fn links_are_followed_within_the_root() {
    let mut tree = Tree::new();
    tree.write("lib/a.json", "1");
    tree.link("web/shared", "../lib");
    tree.link("node_modules/@shop/lib", tree.path("web/shared"));
    tree.link("top", ".");
    let now = tree.now();
    assert_eq!(now.link_target("node_modules/@shop/lib/absent").as_deref(), Some("lib/absent"));
    assert_eq!(now.manifest("top/web/shared/a.json").as_deref(), Some("1"));
    assert_eq!(now.subfolders("node_modules/@shop"), ["lib"]);
    assert_eq!(now.link_target("lib/a.json"), None);
    tree.link("web/shared", "../unbuilt");
    assert_eq!(tree.now().link_target("node_modules/@shop/lib/a").as_deref(), Some("unbuilt/a"));
}

#[test]
#[cfg(unix)]
fn nothing_outside_the_root_and_no_pipe_is_read() {
    let mut tree = Tree::new();
    tree.write("../beside/inner/a.json", "1");
    tree.link("out/up", "../../beside");
    tree.link("up", "../beside");
    tree.link("loop", "loop");
    assert!(std::process::Command::new("mkfifo").arg(tree.path("out/pipe")).status().unwrap().success());
    let (now, absolute) = (tree.now(), tree.path("../beside").display().to_string());
    for folder in ["../beside", "out/../../beside", "out/up", "up", "loop", &absolute] {
        assert_eq!(now.manifest(&format!("{folder}/inner/a.json")), None, "{folder}");
        assert_eq!(now.link_target(folder), None, "{folder}");
        assert!(now.subfolders(folder).is_empty(), "{folder}");
    }
    assert_eq!(now.manifest("out/pipe"), None);
}
