//! The parts of a Gemini CLI chat that matter here.

use crate::agent::transcript::parser::LineKind;
use crate::agent::transcript::{Call, Finding, Who};
use crate::time::Time;
use serde::Deserialize;
use serde::de::{Error, IgnoredAny};
use serde_json::Value;
use serde_json::value::RawValue;

const TOOL: &str = "activate_skill";
/// Each status of a call but `success`.
const NOT_RUN: [&str; 6] = [
    "validating",
    "awaiting_approval",
    "scheduled",
    "executing",
    "error",
    "cancelled",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub session_id: Option<String>,
    pub start_time: Option<String>,
    pub kind: Option<String>,
}

#[derive(Deserialize)]
pub struct WholeChat {
    #[serde(flatten)]
    pub header: Header,
    pub messages: Vec<Message>,
}

/// The keys that tell a line's kind.
#[derive(Deserialize)]
pub struct Outline {
    #[serde(rename = "sessionId")]
    session_id: Option<IgnoredAny>,
    #[serde(rename = "type")]
    author: Option<String>,
    #[serde(rename = "$set", alias = "$patch", alias = "$rewindTo")]
    edit: Option<IgnoredAny>,
}

impl Outline {
    pub fn kind(&self) -> LineKind {
        match self.author.as_deref() {
            Some("user" | "gemini" | "info" | "warning" | "error") => LineKind::Known,
            None if self.session_id.is_some() || self.edit.is_some() => LineKind::Header,
            _ => LineKind::Unknown,
        }
    }
}

/// A message is written again, whole, whenever it changes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub timestamp: Option<String>,
    tool_calls: Option<Vec<ToolCall>>,
}

/// Of any tool. The raw parts are parsed only for a skill's.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolCall {
    name: Option<String>,
    status: Option<String>,
    /// The same in every copy of the call.
    id: Option<String>,
    timestamp: Option<String>,
    args: Option<Box<RawValue>>,
    result_display: Option<Box<RawValue>>,
}

impl Message {
    /// A use with no date gets the time at which the file was `modified`.
    pub fn add_uses(&self, modified: Time, findings: &mut Vec<Finding>) -> serde_json::Result<()> {
        for call in self.tool_calls.iter().flatten() {
            if call.name.as_ref().ok_or(Error::missing_field("name"))? != TOOL {
                continue;
            }
            match (call.status.as_deref(), self.activation(call, modified)) {
                (Some("success"), Some(call)) => findings.push(Finding::Use(call)),
                (Some("error"), Some(call)) => {
                    findings.push(Finding::Failure(Call { base: None, ..call }))
                }
                (Some(status), _) if NOT_RUN.contains(&status) => {}
                _ => return Err(Error::custom("a new status or shape")),
            }
        }
        Ok(())
    }

    /// `None` if it names no skill, which may be why it failed.
    fn activation(&self, call: &ToolCall, modified: Time) -> Option<Call> {
        let id = call.id.as_deref()?;
        let arguments: Value = serde_json::from_str(call.args.as_ref()?.get()).ok()?;
        let name = arguments["name"].as_str().filter(|name| !name.is_empty())?;
        let timestamp = call.timestamp.as_deref().or(self.timestamp.as_deref());
        let at = timestamp.and_then(Time::parse).unwrap_or(modified);
        let mut activation = Call::new(id, name, caller(id), at);
        activation.base = call.result_display.as_deref().and_then(folder_in);
        Some(activation)
    }
}

/// The first path in backticks.
fn folder_in(display: &RawValue) -> Option<String> {
    let display: String = serde_json::from_str(display.get()).ok()?;
    let mut quoted = display.split('`').skip(1).step_by(2);
    let folder = quoted.find(|text| text.contains(['/', '\\']))?;
    Some(folder.to_owned())
}

/// Only its id tells a typed call from the model's: `activate_skill-MILLISECONDS-HEX`.
fn caller(id: &str) -> Who {
    let parts: Vec<&str> = id.split('-').collect();
    match parts[..] {
        [TOOL, time, random] if is_in_base(time, 10) && is_in_base(random, 16) => Who::User,
        _ => Who::Model,
    }
}

fn is_in_base(number: &str, base: u32) -> bool {
    !number.is_empty() && number.chars().all(|digit| digit.is_digit(base))
}
