//! Arguments as models really send them: numbers as strings, lists for text, null for nothing.

use anyhow::{Result, anyhow, bail, ensure};
use rmcp::model::JsonObject;
use serde_json::Value;

/// Room for a long stack trace.
const MAX_BYTES: usize = 32 * 1024;

pub(super) struct Arguments<'a>(pub(super) &'a JsonObject);

impl Arguments<'_> {
    /// Text, or a list of texts joined by commas. Null and blank text count as absent.
    pub(super) fn text(&self, name: &str) -> Result<Option<String>> {
        let scalar = |value: &Value| match value {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(anyhow!("{name} must be a string")),
        };
        let text = match self.0.get(name) {
            None => return Ok(None),
            Some(Value::Array(items)) => items.iter().map(scalar).collect::<Result<Vec<_>>>()?.join(","),
            Some(value) => scalar(value)?,
        };
        ensure!(
            text.len() <= MAX_BYTES,
            "{name} is longer than {MAX_BYTES} bytes. Send only the part that matters"
        );
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<u32>> {
        let Some(text) = self.text(name).map_err(|_| anyhow!("{name} must be a whole number"))? else {
            return Ok(None);
        };
        match text.parse::<f64>() {
            Ok(number) if number >= 0.0 && number.fract() == 0.0 => Ok(Some(number as u32)),
            _ => bail!("{name} must be a whole number that is not negative, not {text:?}"),
        }
    }

    /// Absent counts as false.
    pub(super) fn flag(&self, name: &str) -> Result<bool> {
        match self.0.get(name) {
            None | Some(Value::Null) => Ok(false),
            Some(Value::Bool(value)) => Ok(*value),
            Some(Value::String(text)) if let Ok(value) = text.to_lowercase().parse() => Ok(value),
            Some(_) => bail!("{name} must be true or false"),
        }
    }

    /// The selector: `symbol` or a name that models give it, narrowed or replaced by `file` and `line`.
    pub(super) fn selector(&self) -> Result<String> {
        let mut symbol = None;
        for name in ["symbol", "symbols", "name", "query", "function"] {
            symbol = symbol.or(self.text(name)?);
        }
        Ok(match (symbol, self.text("file")?, self.number("line")?) {
            (None, Some(file), Some(line)) => format!("{file}:{line}"),
            (Some(symbol), Some(file), _) if !symbol.contains([',', '/']) => format!("{file}:{symbol}"),
            (Some(selector), ..) | (None, Some(selector), None) => selector,
            (None, None, _) => bail!("symbol is missing. Give a name such as Order.amount, or path:line"),
        })
    }
}
