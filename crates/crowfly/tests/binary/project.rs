//! A project in a temporary folder, with a cache of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) use crate::common::{columns_of, items, path_and_line, sections, site};

pub(crate) struct Project {
    pub(crate) scratch: TempDir,
    pub(crate) root: PathBuf,
}

impl Project {
    /// A project with the files of `fixture`, each under a line `-- path --`.
    pub(crate) fn new(fixture: &str) -> Self {
        Self::of_files(&sections(fixture))
    }

    /// The same as a repository with one commit.
    pub(crate) fn committed(fixture: &str) -> Self {
        let project = Self::new(fixture);
        project.run_git(&["init", "-q", "-b", "main"]);
        project.commit();
        project
    }

    pub(crate) fn of_files(files: &[(&str, String)]) -> Self {
        let scratch = TempDir::new().unwrap();
        let project = Self { root: scratch.path().join("project"), scratch };
        fs::create_dir(&project.root).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// The example project, to be read only.
    pub(crate) fn shop() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop");
        Self { scratch: TempDir::new().unwrap(), root }
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces every `old` in a file, which must have one.
    pub(crate) fn replace(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root.join(path)).unwrap();
        assert!(text.contains(old), "{path} has no {old}");
        self.write(path, text.replace(old, new));
    }

    pub(crate) fn commit(&self) {
        self.run_git(&["add", "--all"]);
        self.run_git(&["commit", "--quiet", "--message", "Change"]);
    }

    /// The binary with a home and a cache of its own, and none of the environment.
    pub(crate) fn bare_command(&self) -> Command {
        self.isolated(env!("CARGO_BIN_EXE_crowfly"))
    }

    fn isolated(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let needed = std::env::vars_os()
            .filter(|(name, _)| ["PATH", "SYSTEMROOT"].iter().any(|it| name.eq_ignore_ascii_case(it)));
        command.env_clear().envs(needed).envs(["HOME", "USERPROFILE"].map(|it| (it, self.scratch.path())));
        command.env("CROWFLY_CACHE_DIR", self.scratch.path().join("cache"));
        command
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.bare_command();
        command.arg("--root").arg(&self.root).args(arguments);
        command
    }

    /// A shell `script` that gets the whole command as its arguments.
    #[cfg(unix)]
    pub(crate) fn wrapped(&self, script: &str, arguments: &[&str]) -> Command {
        let (mut shell, inner) = (self.isolated("sh"), self.command(arguments));
        shell.args(["-c", script, "sh"]).arg(inner.get_program()).args(inner.get_args());
        shell
    }

    /// A command that permissions bind, even if the tests run as root.
    #[cfg(unix)]
    pub(crate) fn unprivileged(&self, arguments: &[&str]) -> Command {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        const NOBODY: u32 = 65534;
        let inner = self.command(arguments);
        if self.root.metadata().unwrap().uid() != 0 {
            return inner;
        }
        fs::set_permissions(&self.scratch, fs::Permissions::from_mode(0o755)).unwrap();
        // Another process copies, since a file that a fork of this one holds open for writing cannot run.
        let copy = self.scratch.path().join("crowfly");
        assert!(Command::new("cp").arg(inner.get_program()).arg(&copy).status().unwrap().success());
        let mut command = self.isolated(copy);
        std::os::unix::process::CommandExt::uid(command.args(inner.get_args()), NOBODY);
        command
    }

    pub(crate) fn run_git(&self, arguments: &[&str]) {
        self.git_text(arguments);
    }

    pub(crate) fn git_text(&self, arguments: &[&str]) -> String {
        let mut git = self.isolated("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@localhost"]).args(arguments);
        let output = git.current_dir(&self.root).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// The output of a command that must not fail.
    pub(crate) fn text(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 1)) && errors.is_empty(), "{arguments:?}: {errors}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// Everything about the symbols that a selector matches.
    pub(crate) fn symbols(&self, selector: &str) -> Vec<Value> {
        items(&self.json(&["symbol", selector, "--all"])["symbols"]).to_vec()
    }

    /// The `path:line` of each symbol that a selector matches.
    pub(crate) fn places(&self, selector: &str) -> Vec<String> {
        self.symbols(selector).iter().map(path_and_line).collect()
    }
}
