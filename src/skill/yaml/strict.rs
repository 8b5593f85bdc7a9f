//! The readings of agents that are stricter than Claude Code.

use super::{Error, Yaml, limits, parse_at_any_indent, reader};
use serde::de::DeserializeOwned;

/// As Codex reads it: straight into a struct, with the parser that is used here.
pub fn typed<T: DeserializeOwned>(source: &str) -> Result<T, Error> {
    limits::check(source).map_err(Error::Limit)?;
    serde_yaml::from_str(source).map_err(|error| reader::classify(&error))
}

/// As Copilot CLI reads it: with the parser that is used here, and no key may come twice.
pub fn parse_as_libyaml(source: &str) -> Result<Yaml, Error> {
    limits::check(source).map_err(Error::Limit)?;
    // First, because it bounds what aliases expand to.
    let value = reader::read(source)?;
    typed::<serde_yaml::Value>(source)?;
    Ok(value)
}

/// As Gemini CLI and opencode read it. The last line is taken to have an end, and no key may come
/// twice.
pub fn parse_as_js_yaml(source: &str) -> Result<Yaml, Error> {
    let value = parse_at_any_indent(&format!("{source}\n"))?;
    // All else that serde_yaml refuses has been made up for.
    match typed::<serde_yaml::Value>(source) {
        Err(Error::Syntax(flaw)) if flaw.message.contains("duplicate entry") => {
            Err(Error::Syntax(flaw))
        }
        _ => Ok(value),
    }
}
