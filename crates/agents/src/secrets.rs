//! Finding the secrets in a server's entry, and keeping them out of messages.

use std::path::Path;

use crate::servers::Launch;

pub(crate) const MASK: &str = "***";

macro_rules! pattern {
    ($name:ident, $($part:literal),+) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(concat!($($part),+)).expect("the pattern is valid"));
    };
}
pub(crate) use pattern;

pattern!(
    SECRET_NAME,
    "(?i)(token|secret|passw(or)?d|passphrase|credentials?|(api|access|private|secret)[-_]?key|authorization|cookie",
    "|(^|[-_])(key|pat|pwd|pass|auth))(_[0-9]+|_value)?$"
);
pattern!(
    ISSUED_TOKEN,
    r"(?-u)\b((gh[pousr]|github_pat|[sr]k_live|[sr]k_test|ntn|hf|npm)_\w{16,}|(sk|glpat|xox[a-z])-[\w-]{16,}",
    r"|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{10,}\.[\w-]+\.[\w-]+)"
);
pattern!(URL_PASSWORD, r"://[^/\s:@]*:([^/\s]+)@");
pattern!(
    ASSIGNMENT,
    r#"([A-Za-z][A-Za-z0-9_-]*)"?(?:=|:\s|":)\s*"?(?:Bearer |Basic |token )?([^\s&?"',;]+)"#
);
pattern!(VARIABLE, r"\$?\{(?:[^}]*?:-([^}]*)|(?:env:|input:|file:)?[^}\x22]*)\}|\$[A-Z_][A-Z0-9_]*");
pattern!(
    PLACEHOLDER,
    r"(?i)^(<.*>|your[-_ ].*|.*[-_]here|x+|\*+|\.+|changeme|true|false|none|null|oauth|[0-9]{1,5})$"
);
pattern!(OPAQUE_WORD, "[A-Za-z0-9+_-]{24,}");

pub(crate) fn is_secret_name(name: &str) -> bool {
    SECRET_NAME.is_match(name) && !matches!(name, "PWD" | "OLDPWD")
}

/// Where an entry, as it is written, spells out a secret: `env.API_KEY`, `args`, `url`.
pub(crate) fn places_in(launch: &Launch) -> Vec<String> {
    let is_plain = |(_, name, text): &(String, &str, &str)| is_plain_secret(name, text);
    let mut places: Vec<String> =
        values(launch).into_iter().filter(is_plain).map(|(place, ..)| place).collect();
    places.dedup();
    places
}

/// A variable is no secret, but its default may be.
pub(crate) fn is_plain_secret(name: &str, text: &str) -> bool {
    let literal = VARIABLE.replace_all(text, "$1");
    secrets_in(name, &literal).iter().any(|it| it.len() >= 6 && !PLACEHOLDER.is_match(it) && !is_path(it))
}

/// The text without anything that the server was given in confidence, or that looks like a secret.
pub(crate) fn redacted(text: &str, launch: &Launch) -> String {
    let inherited: Vec<(String, String)> = std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
        .collect();
    let mut hidden = secrets_in("", text);
    hidden.extend(
        inherited.iter().flat_map(|(name, value)| secrets_in(name, value)).filter(|it| it.len() >= 6),
    );
    for (place, name, value) in values(launch) {
        hidden.extend(secrets_in(name, value));
        // A secret need not be named like one.
        hidden
            .extend((place.contains('.') && value.len() >= 8 && !Path::new(value).exists()).then_some(value));
    }
    let is_opaque = |word: &&str| word.bytes().filter(u8::is_ascii_digit).count() >= 4;
    hidden.extend(OPAQUE_WORD.find_iter(text).map(|it| it.as_str()).filter(is_opaque));
    hidden.sort_by_key(|it| std::cmp::Reverse(it.len()));
    hidden.iter().filter(|it| it.len() >= 4).fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
}

/// Each value with its place and its name. An argument is named by the option before it.
fn values(launch: &Launch) -> Vec<(String, &str, &str)> {
    let (mut values, table, pairs) = match launch {
        Launch::Stdio { command, args, env, .. } => {
            let before = std::iter::once("").chain(args.iter().map(String::as_str));
            let arguments = before.zip(args).map(|(before, it)| {
                let is_value = before.starts_with('-') && !before.contains('=') && !it.starts_with('-');
                ("args".to_owned(), if is_value { before } else { "" }, it.as_str())
            });
            (arguments.chain([("command".to_owned(), "", command.as_str())]).collect(), "env", env)
        }
        Launch::Http { url, headers } => (vec![("url".to_owned(), "", url.as_str())], "headers", headers),
    };
    values
        .extend(pairs.iter().map(|(name, value)| (format!("{table}.{name}"), name.as_str(), value.as_str())));
    values
}

fn secrets_in<'t>(name: &str, text: &'t str) -> Vec<&'t str> {
    let mut found: Vec<&str> = ISSUED_TOKEN.find_iter(text).map(|it| it.as_str()).collect();
    found.extend(URL_PASSWORD.captures_iter(text).filter_map(|it| Some(it.get(1)?.as_str())));
    // In a message, `API_KEY: missing` is no assignment.
    let assignments = ASSIGNMENT.captures_iter(text).filter(|it| is_secret_name(&it[1]));
    let assignments =
        assignments.filter(|it| !it[0].contains(": ") || !it[2].bytes().all(|it| it.is_ascii_alphabetic()));
    found.extend(assignments.filter_map(|it| Some(it.get(2)?.as_str())));
    if is_secret_name(name) {
        let schemes = ["Bearer ", "Basic ", "token ", "Token "];
        found.push(schemes.iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text).trim());
    }
    found
}

fn is_path(text: &str) -> bool {
    ["/", "./", "../", "~/"].iter().any(|it| text.starts_with(it)) || text.ends_with(".json")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_secrets_that_are_spelled_out_are_found() {
        let places = |entry| places_in(&Launch::of_entry(&entry).unwrap()).join(" ");
        let env = json!({
            "A_TOKEN": "${A_TOKEN}", "B_TOKEN": "${B:-abc123def}", "C_KEY": "<your key>", "MAX_TOKENS": "100000",
            "DATABASE": "postgres://me:hunter22@db/x", "KEY_FILE": "key.pem", "OTHER": "postgres://me:${PASS}@db/x",
            "GOOGLE_CREDENTIALS": "/etc/google.json", "TOKEN_URL": "https://example.test/token",
        });
        assert_eq!(places(json!({"command": "x", "env": env})), "env.B_TOKEN env.DATABASE");
        assert_eq!(places(json!({"command": "x", "args": ["--api-key", "abc123def"]})), "args");
        assert_eq!(
            places(json!({"command": "x", "args": ["--header", "Authorization: Bearer abc123def"]})),
            "args"
        );
        assert_eq!(places(json!({"command": "x", "args": ["-e", "API_KEY", "some/image"]})), "");
        assert_eq!(places(json!({"url": "http://h/?a=1&api_key=abc123def"})), "url");
        assert_eq!(places(json!({"url": "http://h/", "headers": {"Authorization": "Bearer ${T}"}})), "");
    }
}
