//! What a config file in TOML, or in JSON with comments, means.

use super::json::{self, Node};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const NO_OBJECT: &str = "it holds no JSON object";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrailingCommas {
    Allowed,
    Refused,
}

pub fn parse_toml(text: &str) -> Result<Map<String, Value>, String> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let above = text.get(..offset).unwrap_or_default();
        syntax_error(above.matches('\n').count() + 1)
    })
}

/// A file with no value in it is an empty object.
pub fn parse_jsonc(text: &str, commas: TrailingCommas) -> Result<Map<String, Value>, String> {
    match jsonc_root(&plain_json(text, commas))?.to_value() {
        Value::Object(object) => Ok(object),
        _ => Err(NO_OBJECT.to_owned()),
    }
}

/// The text with spaces in place of what plain JSON lacks.
pub fn plain_json(text: &str, commas: TrailingCommas) -> String {
    let plain = json::without_comments(text);
    match commas {
        TrailingCommas::Allowed => json::without_trailing_commas(&plain),
        TrailingCommas::Refused => plain,
    }
}

/// The object in a text that `plain_json` gave.
pub fn jsonc_root(plain: &str) -> Result<Node<'_>, String> {
    if plain.trim().is_empty() {
        return Ok(Node::EMPTY_OBJECT);
    }
    match Node::parse(plain) {
        Ok(root) if root.is_object() => Ok(root),
        Ok(_) => Err(NO_OBJECT.to_owned()),
        Err(error) => Err(syntax_error(error.line())),
    }
}

/// It never quotes the file, which may hold secrets.
fn syntax_error(line: usize) -> String {
    format!("a syntax error at line {line}")
}

/// The kinds of file that are edited. The journal stores these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// One of Claude Code's settings files.
    Settings,
    /// The installer's `skills-lock.json`.
    ProjectLock,
    /// The installer's `.skill-lock.json`.
    GlobalLock,
    /// skillshelf's own `config.toml`.
    Config,
    CodexConfig,
    CopilotSettings,
    GeminiSettings,
    OpencodeConfig,
    /// Any file, of which only lines are replaced.
    Text,
}
