//! A client's entry in the gateway's spelling, or why there can be none.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::clients::{CLAUDE_CODE, Scope};
use crate::machine::Machine;
use crate::servers::{Choice, Launch, Registration, Rules, runs_crowfly};

const WORKSPACE: &str = "${workspaceFolder";

/// A server that can go behind the gateway.
pub(super) struct Copy {
    entry: Value,
    rules: Rules,
}

impl Copy {
    /// Variables stay variables. The error ends the sentence "left with the client, because".
    pub(super) fn of(it: &Registration, machine: &Machine) -> Result<Self, String> {
        let launch = it.respelled().map_err(|why| why.to_string())?;
        let rules = Rules::of(it, machine).map_err(|why| format!("its rules are not known: {why:#}"))?;
        if let Some(why) = obstacle(it, &launch, &rules) {
            return Err(why);
        }
        let mut entry = match launch {
            Launch::Stdio { command, args, env, cwd } => {
                json!({"command": command, "args": args, "env": env, "cwd": working_folder(it, cwd, machine)})
            }
            Launch::Http { url, headers } => {
                json!({"type": "http", "url": url, "headers": headers, "oauth": oauth(it)})
            }
        };
        let Choice { allowed, denied, .. } = Choice::of_entry(&it.entry);
        entry["deny"] = json!(denied);
        entry["description"] = it.entry["description"].clone();
        entry["alwaysLoad"] = it.entry["alwaysLoad"].clone();
        let is_empty = |value: &Value| [Value::Null, json!([]), json!({})].contains(value);
        entry.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !is_empty(value)));
        if allowed != ["*"] {
            entry["allow"] = json!(allowed);
        }
        Ok(Self { entry, rules })
    }

    /// The entry with the client's denials, for a server that is known to have these tools.
    pub(super) fn entry(&self, tools: &[&str]) -> Value {
        let (mut entry, mut denied) = (self.entry.clone(), Choice::of_entry(&self.entry).denied);
        for name in self.rules.denied(tools) {
            denied.extend((!denied.contains(&name)).then_some(name));
        }
        if !denied.is_empty() {
            entry["deny"] = json!(denied);
        }
        entry
    }
}

fn obstacle(it: &Registration, launch: &Launch, rules: &Rules) -> Option<String> {
    let written = it.entry.to_string();
    let why = match launch {
        Launch::Stdio { command, args, .. } if runs_crowfly(command, args, "gateway") => "it is the gateway",
        _ if it.plugin.is_some() => "its plugin installs and updates it",
        _ if let Some(why) = it.client.syntax.obstacle(&written) => why,
        _ if ["headersHelper", "envFile", "authProviderType"].iter().any(|key| !it.entry[key].is_null()) => {
            "the client supplies some of its values"
        }
        // Elsewhere it would run another project's files, which nobody has approved.
        _ if it.scope != Scope::User && written.contains(WORKSPACE) => {
            "it is this project's and uses ${workspaceFolder}, while the gateway's file serves every project"
        }
        _ if rules.denied(&[]).iter().any(|it| it == "*") => "a rule of the client denies all its tools",
        _ => {
            return rules
                .guard()
                .map(|rule| format!("the gateway cannot ask you first, as the rule for {rule} does"));
        }
    };
    Some(why.to_owned())
}

/// The gateway's file serves every project. So a project's server keeps its folder, and a user's follows the project.
fn working_folder(it: &Registration, own: Option<String>, machine: &Machine) -> Option<String> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    match own.filter(|_| it.client != CLAUDE_CODE) {
        Some(folder) if folder.starts_with("${") || Path::new(&folder).is_absolute() => Some(folder),
        Some(folder) if it.scope == Scope::User => Some(format!("{WORKSPACE}}}/{folder}")),
        Some(folder) => Some(text(&machine.project.join(folder))),
        None => (it.scope != Scope::User).then(|| text(&machine.working_folder)),
    }
}

/// How the client is registered with the authorization server. Tokens that it keeps in the entry stay its own.
fn oauth(it: &Registration) -> Map<String, Value> {
    let spellings = [
        ("clientId", ["clientId", "CLIENT_ID", "client_id"]),
        ("clientSecret", ["clientSecret", "CLIENT_SECRET", "client_secret"]),
        ("scopes", ["scopes", "scope", "SCOPES"]),
        ("callbackPort", ["callbackPort", "callback_port", "CALLBACK_PORT"]),
    ];
    let holders = ["oauth", "oauthClient", "auth"].map(|key| &it.entry[key]);
    let find = |(key, names): (&str, [&str; 3])| {
        let value =
            holders.iter().flat_map(|holder| names.map(|name| &holder[name])).find(|it| !it.is_null())?;
        Some((
            key.to_owned(),
            value.as_str().map_or_else(|| value.clone(), |text| it.client.syntax.respelled_text(text).into()),
        ))
    };
    spellings.into_iter().filter_map(find).collect()
}
