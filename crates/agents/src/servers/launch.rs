//! How a server is reached, read from any client's spelling of it.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::config::items;
use crate::secrets::pattern;

pattern!(UNSET_VARIABLE, r"(?:\$\{(?:env:)?|\{env:)([A-Za-z_][A-Za-z0-9_]*)\}");

/// How to reach a server. Values are as the file has them until they are [expanded](Self::expanded).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Launch {
    Stdio { command: String, args: Vec<String>, env: BTreeMap<String, String>, cwd: Option<String> },
    Http { url: String, headers: BTreeMap<String, String> },
}

/// An entry that is fine for its client, and of no use to crowfly.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unsupported(String);

impl Launch {
    pub(crate) fn of_entry(entry: &Value) -> Result<Self> {
        // Cline's command line nests it.
        let entry = if entry["transport"].is_object() { &entry["transport"] } else { entry };
        if let Some(url) = first_text(entry, &["httpUrl", "url", "serverUrl"]) {
            if let Some(kind @ ("sse" | "ws")) = first_text(entry, &["type", "transport", "transportType"]) {
                bail!(Unsupported(format!("it uses the {kind} transport, which crowfly does not speak")));
            }
            let mut headers = pairs(&entry["headers"]);
            headers.extend(pairs(&entry["http_headers"]));
            headers.extend(
                pairs(&entry["env_http_headers"]).into_iter().map(|(name, it)| (name, format!("${{{it}}}"))),
            );
            let token = entry["bearer_token_env_var"].as_str();
            headers.extend(token.map(|it| ("Authorization".to_owned(), format!("Bearer ${{{it}}}"))));
            return Ok(Self::Http { url: url.to_owned(), headers });
        }
        // Zed once nested the command too.
        let (entry, key) =
            if entry["command"].is_object() { (&entry["command"], "path") } else { (entry, "command") };
        let program = entry[key].is_string().then_some(&entry[key]);
        let mut words = program.into_iter().chain(items(&entry[key])).chain(items(&entry["args"])).map(text);
        let Some(command) = words.next().filter(|_| !entry[key].is_null()) else {
            ensure!(
                entry["settings"].is_null(),
                Unsupported("an extension of its client starts it".to_owned())
            );
            bail!("it has neither a command nor a url")
        };
        let mut env = pairs(&entry["env"]);
        env.extend(pairs(&entry["environment"]));
        Ok(Self::Stdio { command, args: words.collect(), env, cwd: entry["cwd"].as_str().map(str::to_owned) })
    }

    /// With each `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `{env:NAME}` replaced by what `variable`
    /// gives. One that has no value stays as it is.
    pub(crate) fn expanded(&self, variable: &dyn Fn(&str) -> Option<String>) -> Self {
        self.rewritten(&|text| expand(text, variable))
    }

    /// With `change` made to every value.
    pub(crate) fn rewritten(&self, change: &dyn Fn(&str) -> String) -> Self {
        let one = |text: &String| change(text);
        let all =
            |map: &BTreeMap<String, String>| map.iter().map(|(key, it)| (key.clone(), one(it))).collect();
        match self {
            Self::Stdio { command, args, env, cwd } => Self::Stdio {
                command: one(command),
                args: args.iter().map(one).collect(),
                env: all(env),
                cwd: cwd.as_ref().map(one),
            },
            Self::Http { url, headers } => Self::Http { url: one(url), headers: all(headers) },
        }
    }

    /// The first variable that expansion left as it was. An argument with spaces may be a script with its own.
    pub(crate) fn unset_variable(&self) -> Option<String> {
        let texts: Vec<&String> = match self {
            Self::Stdio { command, args, env, cwd } => args
                .iter()
                .filter(|it| !it.contains(' '))
                .chain([command])
                .chain(env.values())
                .chain(cwd)
                .collect(),
            Self::Http { url, headers } => headers.values().chain([url]).collect(),
        };
        texts.iter().find_map(|text| UNSET_VARIABLE.captures(text)).map(|it| it[1].to_owned())
    }

    /// Whether the two reach the same server with the same credentials, however they are spelled.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let plain = |launch: &Self| {
            let mut launch = launch.clone();
            match &mut launch {
                Self::Stdio { command, args, .. } if command == "npx" => {
                    args.drain(..usize::from(args.first().is_some_and(|it| it == "-y" || it == "--yes")));
                }
                Self::Stdio { .. } => {}
                Self::Http { url, headers } => {
                    url.truncate(url.trim_end_matches('/').len());
                    *headers = headers.iter().map(|(name, it)| (name.to_lowercase(), it.clone())).collect();
                }
            }
            launch
        };
        plain(self) == plain(other)
    }

    /// Whether it is `crowfly serve`, directly or through a runner such as `npx`.
    pub(crate) fn is_crowfly(&self) -> bool {
        matches!(self, Self::Stdio { command, args, .. } if runs_crowfly(command, args, "serve"))
    }
}

/// Whether a command line runs this subcommand of crowfly.
pub(crate) fn runs_crowfly(command: &str, args: &[String], subcommand: &str) -> bool {
    let is_own = |word: &str| env::current_exe().is_ok_and(|own| own == Path::new(word));
    let is_crowfly = |word: &str| {
        let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
        name.split(['.', '@', '=', '-']).next() == Some("crowfly") || is_own(word)
    };
    let mut words = std::iter::once(command).chain(args.iter().map(String::as_str));
    words.any(is_crowfly) && words.any(|word| word == subcommand)
}

fn expand(mut text: &str, variable: &dyn Fn(&str) -> Option<String>) -> String {
    let mut result = String::new();
    while let Some(start) = [text.find("${"), text.find("{env:")].into_iter().flatten().min()
        && let Some(end) = text[start..].find('}').map(|length| start + length + 1)
    {
        let inside = text[start..end - 1].trim_start_matches(['$', '{']).trim_start_matches("env:");
        let value = match inside.split_once(":-") {
            Some((name, default)) => variable(name).filter(|it| !it.is_empty()).or(Some(default.to_owned())),
            None => variable(inside),
        };
        result.extend([&text[..start], value.as_deref().unwrap_or(&text[start..end])]);
        text = &text[end..];
    }
    result + text
}

fn first_text<'v>(entry: &'v Value, keys: &[&str]) -> Option<&'v str> {
    keys.iter().find_map(|key| entry[key].as_str())
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn pairs(object: &Value) -> BTreeMap<String, String> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), text(value))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn variables_expand_once_in_every_spelling() {
        let variable = |name: &str| (name == "A").then(|| "${A}!".to_owned());
        let expanded = super::expand("${A} ${env:A} {env:A} ${B:-b} ${B} {A} ${", &variable);
        assert_eq!(expanded, "${A}! ${A}! ${A}! b ${B} {A} ${");
    }
}
