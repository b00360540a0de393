//! How clients' files name this program.

use std::path::Path;

use anyhow::{Context, Result};

use crate::clients::Scope;

pub(crate) struct Program {
    pub(crate) command: String,
    /// Why clients may not find it.
    pub(super) caveat: Option<&'static str>,
}

impl Program {
    pub(crate) fn for_scope(scope: Scope) -> Result<Self> {
        let on_path = which::which("crowfly").ok();
        if scope == Scope::Project {
            let caveat =
                "A project's files name the program as crowfly, which is not on your PATH. Add it there.";
            return Ok(Self { command: "crowfly".to_owned(), caveat: on_path.is_none().then_some(caveat) });
        }
        // Clients that start from a desktop do not get the shell's PATH. A link on it outlasts upgrades.
        let own = std::env::current_exe()
            .and_then(dunce::canonicalize)
            .context("cannot find this program's own file")?;
        let path = on_path.filter(|it| it.is_absolute() && is_same_file(it, &own)).unwrap_or(own);
        let is_transient = path.iter().any(|name| name == "_npx" || name == "archive-v0");
        let caveat = "This program is in a package runner's cache, which may be emptied. Install crowfly, then run setup again.";
        let command =
            path.to_str().with_context(|| format!("{} is not Unicode. Move the program", path.display()))?;
        Ok(Self { command: command.to_owned(), caveat: is_transient.then_some(caveat) })
    }

    /// The command for an entry that setup once wrote with `old`. Another copy may be an earlier release.
    pub(super) fn in_place_of<'a>(&'a self, old: &'a str) -> &'a str {
        let (own, other) = (Path::new(&self.command), Path::new(old));
        let is_other_copy = own.is_absolute() && other.is_absolute() && !is_same_file(own, other);
        if is_gone(old) || is_other_copy && self.caveat.is_none() { &self.command } else { old }
    }
}

/// Whether a command names a program that has been moved or deleted.
pub(super) fn is_gone(command: &str) -> bool {
    Path::new(command).is_absolute() && !Path::new(command).exists()
}

fn is_same_file(left: &Path, right: &Path) -> bool {
    dunce::canonicalize(left).is_ok_and(|it| dunce::canonicalize(right).is_ok_and(|other| it == other))
}
