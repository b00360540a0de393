//! `crowfly rename`.

use anyhow::Result;
use clap::Args;
use crowfly_query::{Notation, RENAME_TOKENS, Rename, Workspace};
use serde_json::Value;

use crate::cli::Paging;
use crate::terminal;

#[derive(Args)]
pub(crate) struct RenameOptions {
    /// name, Owner.name, Owner.function.local, path:name, path:line or path:line:column
    #[arg(value_name = "SELECTOR")]
    selector: String,
    /// The new name
    #[arg(value_name = "NEW")]
    to: String,
    /// Change the files. Without this, only say what would change
    #[arg(long)]
    write: bool,
    /// Edit these undecided places too: ids of groups, paths, globs or path:line, with commas between them.
    /// One that starts with - is taken out again
    #[arg(long, value_name = "PLACES")]
    include: Vec<String>,
    #[command(flatten)]
    paging: Paging,
}

/// Spells the rename that an answer suggests as a command, which can be pasted.
struct Commands;

impl Notation for Commands {
    fn rename(&self, rename: &Rename) -> String {
        let mut words = vec!["crowfly rename".to_owned()];
        for (name, value) in rename.arguments() {
            words.extend((!matches!(name, "symbol" | "to")).then(|| format!("--{}", name.replace('_', "-"))));
            words.extend(match value {
                Value::Bool(_) => None,
                Value::String(text) => Some(shlex::try_quote(&text).unwrap_or_default().into_owned()),
                number => Some(number.to_string()),
            });
        }
        words.join(" ")
    }
}

pub(crate) fn run(mut workspace: Workspace, options: RenameOptions) -> Result<()> {
    let RenameOptions { selector, to, write, include, paging } = options;
    workspace.set_notation(Commands);
    let mut request = Rename::new(selector, to);
    (request.write, request.include) = (write, include);
    (request.offset, request.max_tokens, request.format) =
        (paging.offset, paging.max_tokens(RENAME_TOKENS), paging.format());
    Ok(terminal::print(&workspace.rename(&request)?.page)?)
}
