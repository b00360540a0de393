//! The address that opens a place in the user's editor. The browser hands it to the editor, so the server starts
//! nothing.

use std::path::Path;
use std::str::FromStr;

use crowfly_query::picture::Place;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const BY_PATH: &str = "://file/{path}:{line}:{column}";
const BY_QUERY: &str = "://open?file={path}&line={line}";

/// Each editor's command, its scheme, and the rest of its addresses. The first is the default.
const EDITORS: [(&str, &str, &str); 13] = [
    ("code", "vscode", BY_PATH),
    ("code-insiders", "vscode-insiders", BY_PATH),
    ("codium", "vscodium", BY_PATH),
    ("cursor", "cursor", BY_PATH),
    ("windsurf", "windsurf", BY_PATH),
    ("zed", "zed", BY_PATH),
    ("idea", "idea", BY_QUERY),
    ("goland", "goland", BY_QUERY),
    ("phpstorm", "phpstorm", BY_QUERY),
    ("pycharm", "pycharm", BY_QUERY),
    ("rubymine", "rubymine", BY_QUERY),
    ("webstorm", "webstorm", BY_QUERY),
    ("mate", "txmt", "://open?url=file:///{path}&line={line}&column={column}"),
];

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// An editor that has a scheme of addresses.
#[derive(Clone, Debug)]
pub struct Editor {
    template: String,
}

/// A text that is neither an editor's name nor an address.
#[derive(Debug, thiserror::Error)]
#[error("give one of {}, or an address such as myeditor://open?file={{path}}&line={{line}}", EDITORS.map(|it| it.1).join(", "))]
pub struct UnknownEditor;

impl Editor {
    /// The first that one of some command lines starts, such as the value of `EDITOR`. Else VS Code.
    pub fn guess(commands: impl IntoIterator<Item = String>) -> Self {
        let named = |command: String| {
            let program = command.split(" -").next()?.trim_matches(['"', '\'']);
            Self::named(&Path::new(program).file_stem()?.to_str()?.to_lowercase())
        };
        commands.into_iter().find_map(named).unwrap_or_else(|| Self::of(&EDITORS[0]))
    }

    fn named(name: &str) -> Option<Self> {
        EDITORS.iter().find(|(command, scheme, _)| [command, scheme].contains(&&name)).map(Self::of)
    }

    fn of((_, scheme, rest): &(&str, &str, &str)) -> Self {
        Self { template: format!("{scheme}{rest}") }
    }

    pub(crate) fn address(&self, root: &Path, place: &Place) -> String {
        let path = root.join(&place.path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let path = utf8_percent_encode(&path, ESCAPED).to_string();
        self.template
            .replace("/{path}", &format!("/{}", path.strip_prefix('/').unwrap_or(&path)))
            .replace("{path}", &path)
            .replace("{line}", &place.line.to_string())
            .replace("{column}", &place.column.to_string())
    }
}

impl FromStr for Editor {
    type Err = UnknownEditor;

    fn from_str(text: &str) -> Result<Self, UnknownEditor> {
        let is_address = text.contains("://") && text.contains("{path}");
        Self::named(text).or(is_address.then(|| Self { template: text.to_owned() })).ok_or(UnknownEditor)
    }
}
