//! What a server's author could say in fewer tokens, or more usefully.

use std::collections::BTreeSet;

use rmcp::model::{JsonObject, Tool};
use serde_json::Value;

use super::cost::CUT_OFF;
use super::report::{Advice, Weight, listed};
use super::survey::Server;
use crate::secrets::pattern;
use crate::table::grouped;
use crate::{tokens, words};

/// Where Claude Code cut instructions until version 2.1.84 at least.
const EARLIER_CUT_OFF: usize = 2048;
const MOST_ENUM_VALUES: usize = 30;

pattern!(
    FILLER,
    r"(?i-u)\b(this (tool|function|endpoint|method) (allows|lets|enables|helps|provides|will|can|is (used|designed|an?))( you)?( to)?",
    r"|(allows|enables) (you|users|the user) to|can be used to|is designed to|in order to|please note( that)?",
    r"|it is important to note( that)?|feel free to|a wide (range|variety) of|state-of-the-art|cutting-edge",
    r"|powerful|comprehensive|seamless(ly)?|robust|versatile|amazing|effortless(ly)?|easily|simply|basically",
    r"|essentially|really|extremely|incredibly|convenient(ly)?|leverages?|utili[sz]es?)\b"
);
pattern!(
    OCCASION,
    r"(?i-u)\b(when(ever)?|(use|call) (this|it|for|to|only|if|first)|useful|prefer(red)?|instead of|rather than|before|after",
    r"|if you|if the user|(best|ideal|perfect|good|essential|great) for)\b"
);
/// Words that say nothing in a tool's name, and verbs that say nothing by themselves.
const VAGUE: &str = "do run exec execute process handle handler manage manager perform action operation op task tool \
    helper util utils utility misc data info item items thing things stuff it main func function generic get set \
    my the a foo bar test";
const BARE_VERBS: &str =
    "call query search find list fetch read write create update delete send request invoke go";
/// Words that a description can add to a parameter's name without adding anything.
const EMPTY: &str = "string str text number numeric integer int float boolean bool flag array list object value \
    parameter param argument field input type optional required use specify provide given";

/// One tool's fault: how to point at it, and the tokens that mending it saves.
type Fault = (String, u64);

struct Rule {
    name: &'static str,
    complaint: &'static str,
    remedy: &'static str,
    faults: fn(&Tool) -> Vec<Fault>,
}

const RULES: [Rule; 6] = [
    Rule {
        name: "filler-words",
        complaint: "Filler words in descriptions",
        remedy: "Delete them, and begin with what the tool does",
        faults: filler,
    },
    Rule {
        name: "redundant-parameter-description",
        complaint: "Parameter descriptions that only repeat the name or type",
        remedy: "Delete them, or give the format, unit or an example",
        faults: |tool| in_parameters(tool, repetition),
    },
    Rule {
        name: "huge-enum",
        complaint: "Huge enums",
        remedy: "Take a string, give a few examples, and name the valid values in the error",
        faults: |tool| in_parameters(tool, huge_enum),
    },
    Rule {
        name: "vague-name",
        complaint: "Vague tool names",
        remedy: "Name the action and its object, as in search_issues: a deferred tool is chosen by its name alone",
        faults: |tool| whole(tool, is_vague(&tool.name)),
    },
    Rule {
        name: "no-when-to-use",
        complaint: "No word on when to use the tool",
        remedy: "Add a sentence such as \"Use when …\" or \"Prefer to … for …\"",
        faults: |tool| whole(tool, !OCCASION.is_match(description(tool))),
    },
    Rule {
        name: "description-too-long",
        complaint: "Descriptions past the client's cut-off of 4,096 characters",
        remedy: "Shorten them: the model does not see the rest",
        faults: |tool| whole(tool, description(tool).chars().count() > CUT_OFF),
    },
];

pub(super) fn lint(server: &Server) -> Vec<Advice> {
    let catalogue = &server.catalogue;
    let mut findings = Vec::from_iter(instructions(&catalogue.instructions));
    if catalogue.declares_tools && catalogue.tools.is_empty() {
        let message = "It declares the tools capability, but has no tools";
        findings.push(Advice::new("no-tools", message, "Register its tools, or drop the capability"));
    }
    for Rule { name, complaint, remedy, faults } in RULES {
        let mut faults: Vec<Fault> = catalogue.tools.iter().flat_map(faults).collect();
        faults.sort_by_key(|&(_, saved)| std::cmp::Reverse(saved));
        let (places, savings): (Vec<String>, Vec<u64>) = faults.into_iter().unzip();
        if !places.is_empty() {
            let message = format!("{complaint}: {}", listed(&places));
            findings.push(Advice::new(name, message, remedy).saving(savings.iter().sum()));
        }
    }
    findings
}

fn instructions(text: &str) -> Option<Advice> {
    let length = text.trim().chars().count();
    let too_long = |whose: &str, most: usize| {
        let (length, most) = (grouped(length as u64), grouped(most as u64));
        let message = format!("Its instructions have {length} characters, past {whose} cut-off of {most}");
        Advice::new(
            "instructions-too-long",
            message,
            "Shorten them, and put what matters first: the rest is truncated",
        )
    };
    match length {
        0 => Some(Advice::new(
            "instructions-missing",
            "Its instructions are missing, so with deferred tools the model sees only their names",
            "Say in a few sentences what the server is for and when to use it",
        )),
        _ if length > CUT_OFF => Some(too_long("Claude Code's", CUT_OFF)),
        _ if length > EARLIER_CUT_OFF => {
            Some(too_long("an older Claude Code's", EARLIER_CUT_OFF).weighing(Weight::Note))
        }
        _ => None,
    }
}

fn description(tool: &Tool) -> &str {
    tool.description.as_deref().unwrap_or_default()
}

fn whole(tool: &Tool, is_faulty: bool) -> Vec<Fault> {
    Vec::from_iter(is_faulty.then(|| (tool.name.to_string(), 0)))
}

fn filler(tool: &Tool) -> Vec<Fault> {
    let of_parameters =
        parameters(&tool.input_schema).into_iter().filter_map(|(_, it)| it["description"].as_str());
    let texts = of_parameters.chain([description(tool)]);
    let found: Vec<String> =
        texts.flat_map(|text| FILLER.find_iter(text)).map(|it| it.as_str().to_lowercase()).collect();
    let quoted: BTreeSet<String> = found.iter().map(|it| format!("\"{it}\"")).collect();
    let place = format!("{} ({})", tool.name, Vec::from_iter(quoted).join(", "));
    Vec::from_iter((!found.is_empty()).then(|| (place, tokens::estimate(&found.join(" ")))))
}

fn is_vague(name: &str) -> bool {
    let parts = words::parts(name);
    let is_empty = |part: &String| {
        let word = part.trim_end_matches(|it: char| it.is_ascii_digit());
        word.is_empty() || words::is_among(word, VAGUE)
    };
    parts.iter().all(is_empty)
        || matches!(&parts[..], [only] if only.len() < 3 || words::is_among(only, BARE_VERBS))
}

fn repetition(name: &str, schema: &Value) -> Option<u64> {
    let text = schema["description"].as_str()?;
    let known = [words::stems(name), words::stems(EMPTY)].concat();
    let says_nothing = words::stems(text).iter().all(|it| known.contains(it));
    says_nothing.then(|| tokens::estimate(&format!("description\":\"{text}\",\"")))
}

fn huge_enum(_: &str, schema: &Value) -> Option<u64> {
    let values = schema["enum"].as_array().filter(|it| it.len() > MOST_ENUM_VALUES);
    values.map(|_| tokens::estimate(&schema["enum"].to_string()))
}

fn in_parameters(tool: &Tool, saving: fn(&str, &Value) -> Option<u64>) -> Vec<Fault> {
    let fault = |(name, schema)| Some((format!("{}.{name}", tool.name), saving(name, schema)?));
    parameters(&tool.input_schema).into_iter().filter_map(fault).collect()
}

/// Every schema within, at any depth, with the name of the parameter that it describes.
fn parameters(root: &JsonObject) -> Vec<(&str, &Value)> {
    fn within<'s>(name: &'s str, schema: &'s JsonObject) -> Vec<(&'s str, &'s Value)> {
        let inner = schema.iter().flat_map(|(key, value)| match (key.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                named.iter().map(|(name, it)| (name.as_str(), it)).collect()
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(options)) => {
                options.iter().map(|it| (name, it)).collect()
            }
            ("items" | "additionalProperties", _) => vec![(name, value)],
            _ => Vec::new(),
        });
        let with_own = |(name, it): (&'s str, &'s Value)| {
            std::iter::once((name, it)).chain(it.as_object().into_iter().flat_map(move |it| within(name, it)))
        };
        inner.flat_map(with_own).collect()
    }
    within("", root)
}
