//! Drafting and writing changes to a tree.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use crowfly_facts::Span;
use crowfly_index::{Draft, Index, Options, Rewrite, RewriteError, Snapshot};
use crowfly_resolve::Project;
use tempfile::TempDir;

/// A tree in the folder `app`, beside the folder `outside`.
struct Tree {
    folder: TempDir,
    encoding: Option<String>,
}

impl Tree {
    fn new() -> Self {
        let tree = Self { folder: TempDir::new().unwrap(), encoding: None };
        tree.write("a.py", b"def old(): pass\n");
        tree.write("lib/b.py", b"from a import old\nold()\n");
        tree.write("../outside/b.py", b"from a import old\nold()\n");
        tree
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join("app").join(path)
    }

    fn write(&self, path: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    fn now(&self) -> Arc<Snapshot> {
        let options =
            Options { cache: Some(self.folder.path().join("cache")), encoding: self.encoding.clone() };
        Index::open(&self.path(""), &options).unwrap().refresh(&mut |_| {}).unwrap()
    }

    /// Renames `old` in both files, and moves `lib/b.py`.
    fn draft(&self, moved_to: Option<&str>) -> Result<Draft, RewriteError> {
        let snapshot = self.now();
        let moved =
            Rewrite { moved_to: moved_to.map(str::to_owned), ..renaming(&snapshot, "lib/b.py", "newer") };
        snapshot.draft(&[renaming(&snapshot, "a.py", "newer"), moved])
    }

    /// Everything in both folders.
    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = ["", "../outside"].into_iter().flat_map(|it| walkdir::WalkDir::new(self.path(it)));
        entries.flatten().map(|it| (it.path().to_owned(), fs::read(it.path()).ok())).collect()
    }

    /// The message of a refusal, which must leave everything as it is.
    fn refusal<T>(&self, attempt: impl FnOnce() -> Result<T, RewriteError>) -> String {
        let before = self.contents();
        let message = attempt().err().expect("it is refused").to_string();
        assert_eq!(self.contents(), before);
        message
    }
}

/// The edits come last first, as their order must not matter.
fn renaming(snapshot: &Snapshot, path: &str, new: &str) -> Rewrite {
    let file = snapshot.file(path).unwrap();
    let text = snapshot.text(file).unwrap();
    let edits = text.rmatch_indices("old").map(|(at, _)| (Span::from(at..at + 3), new.to_owned()));
    Rewrite { file, edits: edits.collect(), moved_to: None }
}

#[test]
fn a_draft_is_in_memory_until_it_is_written() {
    let tree = Tree::new();
    let before = tree.contents();
    let draft = tree.draft(Some("pkg/deep/c.py")).unwrap();
    let after = draft.snapshot();
    assert_eq!(Vec::from_iter(after.files().map(|it| after.path(it))), ["a.py", "pkg/deep/c.py"]);
    assert_eq!(Vec::from_iter(after.defined_names(after.file("a.py").unwrap())), ["newer"]);
    assert_eq!(after.files_that_may_contain("newer").len(), 2);
    assert_eq!(tree.contents(), before);

    draft.write().unwrap();
    assert_eq!(tree.read("a.py"), b"def newer(): pass\n");
    assert_eq!(tree.read("pkg/deep/c.py"), b"from a import newer\nnewer()\n");
    assert!(!tree.path("lib").exists());
    assert_eq!(tree.contents().values().flatten().count(), 3, "no staged file is left");
}

#[test]
fn encodings_and_line_ends_are_kept() {
    let mut tree = Tree::new();
    tree.encoding = Some("latin1".to_owned());
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    tree.write("a.py", b"# caf\xe9\r\ndef old(): pass\n# end");
    tree.write("lib/b.py", &utf16("\u{feff}old()\r\n"));
    let snapshot = tree.now();
    let message = tree.refusal(|| snapshot.draft(&[renaming(&snapshot, "a.py", "名")]));
    assert!(message.starts_with("a.py is in windows-1252"), "{message}");

    tree.draft(None).unwrap().write().unwrap();
    assert_eq!(tree.read("a.py"), b"# caf\xe9\r\ndef newer(): pass\n# end");
    assert_eq!(tree.read("lib/b.py"), utf16("\u{feff}newer()\r\n"));
}

#[test]
fn a_file_that_changed_is_refused() {
    for bytes in [&b"from a import old\nodd()\n"[..], b"from a import old\r\nold()\r\n"] {
        let tree = Tree::new();
        let (snapshot, draft) = (tree.now(), tree.draft(None).unwrap());
        let rewrites = [renaming(&snapshot, "lib/b.py", "newer")];
        tree.write("lib/b.py", bytes);
        assert_eq!(tree.refusal(|| draft.write()), "lib/b.py changed since it was read. Try again");
        assert_eq!(
            tree.refusal(|| snapshot.draft(&rewrites)),
            "lib/b.py changed since it was read. Try again"
        );
    }
}

#[test]
fn a_read_only_file_is_refused() {
    let tree = Tree::new();
    let draft = tree.draft(None).unwrap();
    let mut permissions = tree.path("lib/b.py").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(tree.path("lib/b.py"), permissions).unwrap();
    assert!(tree.refusal(|| draft.write()).starts_with("lib/b.py is read-only"));
    assert!(tree.refusal(|| tree.draft(None)).starts_with("lib/b.py is read-only"));
}

#[test]
fn edits_that_do_not_fit_together_are_refused() {
    let tree = Tree::new();
    let snapshot = tree.now();
    let rewrite = renaming(&snapshot, "a.py", "newer");
    let with =
        |span| Rewrite { edits: [&rewrite.edits[..], &[(span, "x".to_owned())]].concat(), ..rewrite.clone() };
    for rewrites in [vec![with(Span::new(5, 9))], vec![with(Span::new(90, 91))], vec![rewrite.clone(); 2]] {
        assert!(tree.refusal(|| snapshot.draft(&rewrites)).starts_with("the edits to a.py do not fit"));
    }
}

#[test]
fn a_move_replaces_nothing_and_stays_within_the_root() {
    let tree = Tree::new();
    for target in ["a.py", "lib"] {
        assert!(tree.refusal(|| tree.draft(Some(target))).contains("which is taken"), "{target}");
    }
    let absolute = tree.path("../outside/c.py");
    for target in
        ["../outside/c.py", "lib/../../c.py", &absolute.to_string_lossy(), ".git/c.py", "", "lib//c.py"]
    {
        assert!(tree.refusal(|| tree.draft(Some(target))).contains("is outside the project"), "{target}");
    }
    let snapshot = tree.now();
    let moved =
        |path, target: &str| Rewrite { moved_to: Some(target.to_owned()), ..renaming(&snapshot, path, "x") };
    let both = [moved("a.py", "c.py"), moved("lib/b.py", "C.py")];
    assert!(tree.refusal(|| snapshot.draft(&both)).contains("which is taken"));
    // A file is in the way of the folder, which shows only after the edits are swapped in.
    let draft = tree.draft(Some("a.py/b.py")).unwrap();
    assert!(tree.refusal(|| draft.write()).starts_with("cannot write lib/b.py"));
}

#[test]
fn a_move_may_change_only_the_case() {
    let tree = Tree::new();
    tree.draft(Some("lib/B.py")).unwrap().write().unwrap();
    let names = fs::read_dir(tree.path("lib")).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(Vec::from_iter(names), ["B.py"]);

    let tells_case_apart = !tree.path("lib/b.py").exists();
    if tells_case_apart {
        tree.write("lib/b.py", b"old()\n");
        assert!(tree.refusal(|| tree.draft(Some("lib/B.py"))).contains("which is taken"));
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    use super::*;

    #[test]
    fn permissions_owners_and_attributes_are_kept() {
        let tree = Tree::new();
        let file = tree.path("lib/b.py");
        // Only root may give a file away, and not every file system has attributes.
        _ = chown(&file, Some(1234), Some(4321));
        _ = xattr::set(&file, "user.note", b"kept");
        fs::set_permissions(&file, fs::Permissions::from_mode(0o2750)).unwrap();
        let access = |path| {
            let metadata = tree.path(path).metadata().unwrap();
            (metadata.mode(), metadata.uid(), metadata.gid(), xattr::get(tree.path(path), "user.note").ok())
        };
        let before = [access("a.py"), access("lib/b.py")];
        tree.draft(Some("c.py")).unwrap().write().unwrap();
        assert_eq!([access("a.py"), access("c.py")], before);
    }

    /// A limit on the size of files stands in for the disk. It binds a whole process, so the test runs itself.
    #[test]
    fn a_full_disk_changes_nothing_and_leaves_nothing() {
        const ROOT: &str = "CROWFLY_TEST_FULL_ROOT";
        if let Some(root) = std::env::var_os(ROOT) {
            let options = Options { cache: None, encoding: None };
            let snapshot = Index::open(root.as_ref(), &options).unwrap().refresh(&mut |_| {}).unwrap();
            let rewrites = ["a.py", "lib/b.py"].map(|path| renaming(&snapshot, path, "newer"));
            let message = snapshot.draft(&rewrites).unwrap().write().unwrap_err().to_string();
            return assert!(message.starts_with("cannot write lib/b.py"), "{message}");
        }
        let tree = Tree::new();
        tree.write("lib/b.py", "old()\n".repeat(1000).as_bytes());
        let before = tree.contents();
        let output = std::process::Command::new("sh")
            .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" a_full_disk"])
            .arg(std::env::current_exe().unwrap())
            .env(ROOT, tree.path(""))
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(" 1 passed"), "{printed}");
        assert_eq!(tree.contents(), before);
    }

    #[test]
    fn a_hard_link_outside_the_root_keeps_the_old_text() {
        let tree = Tree::new();
        fs::hard_link(tree.path("a.py"), tree.path("../outside/a.py")).unwrap();
        tree.draft(None).unwrap().write().unwrap();
        assert_eq!(tree.read("a.py"), b"def newer(): pass\n");
        assert_eq!(tree.read("../outside/a.py"), b"def old(): pass\n");
    }

    #[test]
    fn a_link_within_the_root_stays_a_link_that_works() {
        let tree = Tree::new();
        symlink("lib/b.py", tree.path("link.py")).unwrap();
        assert!(tree.refusal(|| tree.draft(Some("c.py"))).contains("would break the symbolic link link.py"));
        tree.draft(None).unwrap().write().unwrap();
        assert!(tree.path("link.py").is_symlink());
        assert_eq!(tree.read("link.py"), b"from a import newer\nnewer()\n");
    }

    #[test]
    fn nothing_is_written_through_a_link() {
        let tree = Tree::new();
        symlink("../outside", tree.path("away")).unwrap();
        symlink("../outside/missing.py", tree.path("dangling.py")).unwrap();
        assert!(tree.refusal(|| tree.draft(Some("away/c.py"))).contains("behind a symbolic link"));
        assert!(tree.refusal(|| tree.draft(Some("dangling.py"))).contains("which is taken"));

        // A link to the same bytes takes the place of the file, and then of its folder.
        let (first, second) = (tree.draft(None).unwrap(), tree.draft(None).unwrap());
        fs::remove_file(tree.path("lib/b.py")).unwrap();
        symlink("../../outside/b.py", tree.path("lib/b.py")).unwrap();
        assert!(tree.refusal(|| first.write()).starts_with("lib/b.py changed"));
        fs::remove_dir_all(tree.path("lib")).unwrap();
        symlink("../outside", tree.path("lib")).unwrap();
        assert!(tree.refusal(|| second.write()).contains("behind a symbolic link"));
    }
}

/// Windows refuses to replace a file that a program has open in this way, as a virus scanner may.
#[test]
#[cfg(windows)]
fn a_file_that_is_open_for_a_moment_is_waited_for() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let tree = Tree::new();
    let draft = tree.draft(None).unwrap();
    let open =
        fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(tree.path("lib/b.py")).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(400));
            drop(open);
        });
        draft.write().unwrap();
    });
    assert_eq!(tree.read("lib/b.py"), b"from a import newer\nnewer()\n");
}
