//! Arguments as models really send them, and what is plainly wrong with those meant for a server's tool.

use anyhow::{Result, bail};
use rmcp::model::JsonObject;
use serde_json::Value;

use crate::config::items;

pub(super) struct Arguments(pub(super) JsonObject);

impl Arguments {
    /// Takes out the first of `names` that is there. A list is joined; null and blank text count as absent.
    pub(super) fn text(&mut self, names: &[&str]) -> Option<String> {
        let scalar = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let text = match self.take(names)? {
            Value::Array(items) => items.iter().map(scalar).collect::<Vec<_>>().join(" "),
            value => scalar(&value),
        };
        Some(text).filter(|it| !it.trim().is_empty())
    }

    pub(super) fn name(&mut self, names: &[&str]) -> Option<String> {
        self.text(names).map(|it| it.trim().to_owned())
    }

    pub(super) fn number(&mut self, name: &str) -> Result<Option<usize>> {
        let Some(text) = self.name(&[name]) else { return Ok(None) };
        match text.parse::<f64>() {
            Ok(number) if number >= 0.0 && number.fract() == 0.0 => Ok(Some(number as usize)),
            _ => bail!("{name} must be a whole number that is not negative"),
        }
    }

    /// Those for the server's tool: an object, the same as JSON text, or else all that has not been taken.
    pub(super) fn inner(mut self) -> Result<JsonObject, String> {
        let inner = match self.take(&["arguments", "args", "parameters", "params"]) {
            None => return Ok(self.0),
            Some(Value::String(text)) if text.trim().is_empty() => return Ok(self.0),
            Some(Value::String(text)) => serde_json::from_str(&text).unwrap_or(Value::Null),
            Some(value) => value,
        };
        match inner {
            Value::Object(object) => Ok(object),
            Value::Array(items) if items.is_empty() => Ok(JsonObject::new()),
            _ => Err("arguments must be a JSON object".to_owned()),
        }
    }

    fn take(&mut self, names: &[&str]) -> Option<Value> {
        names.iter().find_map(|name| self.0.shift_remove(*name).filter(|it| !it.is_null()))
    }
}

/// Only what no server could mean to accept. The rest of a schema is for the server to judge.
pub(super) fn faults(schema: &JsonObject, arguments: &JsonObject) -> Vec<String> {
    let part = |key: &str| schema.get(key).unwrap_or(&Value::Null);
    let is_missing =
        |name: &&str| !arguments.contains_key(*name) && part("properties")[name].get("default").is_none();
    let missing = items(part("required")).iter().filter_map(Value::as_str).filter(is_missing);
    let mut faults: Vec<String> = missing.map(|name| format!("{name} is missing")).collect();
    let is_closed = part("additionalProperties") == false && part("patternProperties").is_null();
    for (name, value) in arguments.iter().filter(|(_, value)| !value.is_null()) {
        let Some(property) = part("properties").get(name) else {
            faults.extend(is_closed.then(|| format!("{name} is unknown")));
            continue;
        };
        let types = &property["type"];
        let types: Vec<&str> = items(types).iter().chain([types]).filter_map(Value::as_str).collect();
        if !types.is_empty() && !types.iter().any(|it| has_type(value, it)) {
            faults.push(format!("{name} must be of type {}", types.join(" or ")));
        } else if value.is_string() && property["enum"].as_array().is_some_and(|it| !it.contains(value)) {
            faults.push(format!("{name} must be a value of its enum"));
        } else if let (Some(schema), Some(inner)) = (property.as_object(), value.as_object()) {
            faults.extend(self::faults(schema, inner).iter().map(|it| format!("{name}.{it}")));
        }
    }
    faults
}

fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|it| it.fract() == 0.0),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        other => other != "null",
    }
}
