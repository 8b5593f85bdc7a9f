//! The parts of a rollout's records that matter here.

use super::shell::is_windows_path;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use std::path::PathBuf;

/// `P` is as much of the payload as is wanted. Each reading of it passes over all its text.
#[derive(Deserialize)]
pub struct Record<'a, P> {
    pub timestamp: Option<&'a str>,
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub payload: P,
}

pub fn payload_of<'a, P: Deserialize<'a>>(line: &'a str) -> serde_json::Result<P> {
    let record: Record<'a, P> = serde_json::from_str(line)?;
    Ok(record.payload)
}

/// Parses a part that was left raw.
pub fn required<T: DeserializeOwned>(part: Option<&RawValue>) -> serde_json::Result<T> {
    serde_json::from_str(part.map_or("null", RawValue::get))
}

#[derive(Deserialize)]
pub struct SessionMeta {
    pub id: Option<String>,
    pub cwd: Option<String>,
    pub cli_version: Option<String>,
    #[serde(default)]
    source: serde_json::Value,
}

impl SessionMeta {
    pub fn is_subagent(&self) -> bool {
        self.source.get("subagent").is_some()
    }
}

/// What any payload may have.
#[derive(Deserialize)]
pub struct Envelope<'a> {
    #[serde(rename = "type")]
    pub kind: Option<&'a str>,
    turn_id: Option<String>,
    #[serde(rename = "internal_chat_message_metadata_passthrough")]
    passthrough: Option<Passthrough>,
    #[serde(borrow)]
    pub item: Option<Item<'a>>,
    pub cwd: Option<String>,
    pub call_id: Option<String>,
    /// A tool's: a text, or a list of blocks.
    pub output: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Passthrough {
    turn_id: Option<String>,
    content_item_kinds: Option<Vec<String>>,
}

impl Envelope<'_> {
    pub fn turn(&self) -> Option<&str> {
        let passed_through = || self.passthrough.as_ref()?.turn_id.as_deref();
        self.turn_id.as_deref().or_else(passed_through)
    }

    /// Whether the user wrote or pasted this block of a message, and Codex did not add it.
    pub fn is_typed(&self, block: usize) -> bool {
        let kinds = self
            .passthrough
            .iter()
            .flat_map(|it| &it.content_item_kinds);
        kinds
            .flatten()
            .nth(block)
            .is_some_and(|kind| kind == "user.text")
    }
}

#[derive(Deserialize)]
pub struct Message {
    pub role: String,
    pub content: Vec<Block>,
}

#[derive(Deserialize)]
pub struct Block {
    pub text: Option<String>,
}

impl Block {
    /// The name and file of the skill that this block brings.
    pub fn skill(&self) -> Option<(&str, &str)> {
        let rest = self.text.as_ref()?.strip_prefix("<skill>\n<name>")?;
        let (name, rest) = rest.split_once("</name>\n<path>")?;
        let (path, _) = rest.split_once("</path>")?;
        if name.contains('\n') || path.contains('\n') {
            return None;
        }
        Some((name, path))
    }
}

#[derive(Deserialize)]
pub struct ToolCall {
    pub name: String,
    pub call_id: String,
    #[serde(alias = "arguments")]
    pub input: String,
}

/// A command that was run, or a change to files.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Item<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub status: Option<&'a str>,
    pub command: Option<&'a RawValue>,
    cwd: Option<String>,
    pub aggregated_output: Option<&'a RawValue>,
    pub changes: Option<&'a RawValue>,
}

impl Item<'_> {
    pub fn cwd(&self) -> Option<PathBuf> {
        let cwd = self.cwd.as_deref()?;
        let Some(encoded) = cwd.strip_prefix("file://") else {
            return Some(cwd.into());
        };
        let path = percent_decode_str(encoded).decode_utf8_lossy();
        // `file:///C:/app`.
        match path.strip_prefix('/') {
            Some(rest) if is_windows_path(rest) => Some(rest.into()),
            _ => Some(path.as_ref().into()),
        }
    }
}
