//! `crowfly view`: the graph in a browser, or one picture of it in a file.

mod guard;
mod server;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use crowfly_query::picture::{Address, Picture, Scene};
use crowfly_query::{Cancellation, Page, Workspace};
use crowfly_view::Editor;

/// How many of the choices are named when a selector has no picture.
const MOST_CHOICES: usize = 8;

#[derive(Args)]
pub(crate) struct ViewOptions {
    /// A symbol, a file, a folder, a route or words [default: the whole project]
    #[arg(value_name = "SELECTOR")]
    selector: Vec<String>,
    /// Show what happens from the selector on
    #[arg(long)]
    flow: bool,
    /// Show the shortest call paths from the selector to this
    #[arg(long, value_name = "SELECTOR", requires = "selector")]
    to: Option<String>,
    /// Show the uncommitted change
    #[arg(long, conflicts_with_all = ["selector", "flow"])]
    change: bool,
    /// Show the change since the merge base of HEAD and this revision
    #[arg(long, value_name = "REVISION", conflicts_with_all = ["selector", "flow"])]
    base: Option<String>,
    /// Save the picture as one page that needs no server, and end
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Listen on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, conflicts_with = "output")]
    port: Option<u16>,
    /// Where places open: vscode, cursor, zed, idea and others, or an address with {path} and {line} [default: that of
    /// VISUAL or EDITOR, else vscode]
    #[arg(long, env = "CROWFLY_EDITOR")]
    editor: Option<Editor>,
}

/// Returns whether there was a picture.
pub(crate) fn run(mut workspace: Workspace, options: ViewOptions) -> Result<bool> {
    let address = Address::from(options.scene());
    if let Some(path) = &options.output {
        return save(&workspace, &address, path);
    }
    // Here, where there is a progress bar and an error can end the command.
    workspace.refresh(None)?;
    let commands = ["VISUAL", "EDITOR", "TERM_PROGRAM"].into_iter().filter_map(|it| std::env::var(it).ok());
    let editor = options.editor.unwrap_or_else(|| Editor::guess(commands));
    let port = options.port.unwrap_or(0);
    server::serve(workspace, server::Options { address, port, editor, opens_browser: !options.no_open })?;
    Ok(true)
}

impl ViewOptions {
    fn scene(&self) -> Scene {
        let text = self.selector.join(" ");
        match &self.to {
            _ if self.change || self.base.is_some() => {
                Scene::Change { base: self.base.clone().unwrap_or_default() }
            }
            Some(to) => Scene::Flow { from: text, to: to.clone() },
            None if self.flow => Scene::flow(text),
            None if text.is_empty() => Scene::Project { path: text },
            None => Scene::Search { text },
        }
    }
}

fn save(workspace: &Workspace, address: &Address, path: &Path) -> Result<bool> {
    let picture = crowfly_view::fitting(address, |it| workspace.picture(it, &Cancellation::default()))?;
    if picture.nodes.is_empty() {
        why_none(&picture).iter().for_each(|it| eprint!("{}", Page::of_line(it).text()));
        return Ok(false);
    }
    std::fs::write(path, crowfly_view::saved(&picture)?)
        .map_err(|why| anyhow!("cannot write {}: {why}", path.display()))?;
    Ok(true)
}

fn why_none(picture: &Picture) -> Vec<String> {
    let mut lines = vec![format!("crowfly: there is no picture to save. {}", picture.summary.join(" "))];
    for row in picture.lists.iter().flat_map(|it| &it.rows).take(MOST_CHOICES) {
        let place = row.place.as_ref().map(|it| format!("  {}:{}", it.path, it.line));
        lines.push(format!("  {}{}", row.text, place.unwrap_or_default()));
    }
    lines
}
