//! How each client spells variables, and the same text in the gateway's spelling: `${NAME}`.

use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path};

use regex::Captures;

use super::Launch;
use crate::secrets::pattern;

pattern!(PREFIXED, r"\$?\{env:([A-Za-z_][A-Za-z0-9_]*)");
pattern!(BARE, r"\$([A-Za-z_][A-Za-z0-9_]*)|%([A-Za-z_][A-Za-z0-9_]*)%");
pattern!(BRACED, r"\$\{[A-Za-z_][A-Za-z0-9_]*(?::-[^}]*)?\}");
pattern!(SUPPLIED, r"\$\{(?:input|command|config|workspaceFolder):[^-]|\{file:");

/// The variables that a client expands in a server's entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Literal,
    /// `${NAME}`.
    Braced,
    /// `$NAME` too, and on Windows `%NAME%`.
    Shell,
    /// `${env:NAME}`, `${userHome}`, `${workspaceFolder}` and the like, and a leading `~`.
    Editor,
    /// `{env:NAME}`.
    Opencode,
}

impl Syntax {
    /// The same launch with each variable as `${NAME}`.
    pub(crate) fn respelled(self, launch: &Launch) -> Launch {
        let mut launch = launch.rewritten(&|text| self.respelled_text(text));
        if let Launch::Stdio { command, args, cwd, .. } = &mut launch {
            // As a program or a folder, `~` can mean nothing else. In an argument the server may want to see it.
            let args = args.iter_mut().filter(|_| self == Self::Editor);
            for text in args.chain([command]).chain(cwd) {
                if text == "~" || text.starts_with("~/") || text.starts_with("~\\") {
                    text.replace_range(..1, "${userHome}");
                }
            }
        }
        launch
    }

    pub(crate) fn respelled_text(self, text: &str) -> String {
        let text = PREFIXED.replace_all(text, "$${$1");
        let braced = |found: &Captures<'_>| {
            let name = found.get(1).or(found.get(2).filter(|_| cfg!(windows))).map(|it| it.as_str());
            // A client leaves an unset one as it is, so `pa$word` is a password.
            let name = name.filter(|it| env::var_os(it).is_some() || !it.contains(char::is_lowercase));
            name.map_or_else(|| found[0].to_owned(), |name| format!("${{{name}}}"))
        };
        match self {
            Self::Shell => BARE.replace_all(&text, braced).into_owned(),
            Self::Editor => text.replace("${/}", "${pathSeparator}"),
            Self::Literal | Self::Braced | Self::Opencode => text.into_owned(),
        }
    }

    /// How this client's files refer to an environment variable, if they can.
    pub(crate) fn reference(self, name: &str) -> Option<String> {
        match self {
            Self::Literal => None,
            Self::Braced | Self::Shell => Some(format!("${{{name}}}")),
            Self::Editor => Some(format!("${{env:{name}}}")),
            Self::Opencode => Some(format!("{{env:{name}}}")),
        }
    }

    /// Why an entry, as it is `written`, would get other values from the gateway than from its client.
    pub(crate) fn obstacle(self, written: &str) -> Option<&'static str> {
        if SUPPLIED.is_match(written) {
            return Some("the client supplies some of its values");
        }
        (matches!(self, Self::Literal | Self::Opencode) && BRACED.is_match(written))
            .then_some("the client passes its ${…} on as text, and the gateway would expand that")
    }
}

/// The value of a variable that editors define, for a client that has `workspace` open.
pub(crate) fn editor_variable(name: &str, workspace: Option<&Path>) -> Option<String> {
    match name {
        "workspaceFolder" => Some(workspace?.to_string_lossy().into_owned()),
        "workspaceFolderBasename" => Some(workspace?.file_name()?.to_string_lossy().into_owned()),
        "userHome" => Some(env::home_dir()?.to_string_lossy().into_owned()),
        "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.to_owned()),
        _ => None,
    }
}
