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
    tool_calls: Option<Vec<Box<RawValue>>>,
}

#[derive(Deserialize)]
struct AnyCall {
    name: String,
    status: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Activation {
    /// The same in every copy of the call.
    id: String,
    args: Arguments,
    timestamp: Option<String>,
    #[serde(default)]
    result_display: Value,
}

#[derive(Deserialize)]
struct Arguments {
    name: String,
}

impl Message {
    /// A use with no date gets the time at which the file was `modified`.
    pub fn add_uses(&self, modified: Time, findings: &mut Vec<Finding>) -> serde_json::Result<()> {
        for call in self.tool_calls.iter().flatten() {
            let AnyCall { name, status } = serde_json::from_str(call.get())?;
            if name != TOOL {
                continue;
            }
            if status == "error" {
                findings.extend(self.failed_call(call, modified).map(Finding::Failure));
            }
            if NOT_RUN.contains(&status.as_str()) {
                continue;
            }
            if status != "success" {
                return Err(Error::custom("a new status"));
            }
            let call: Activation = serde_json::from_str(call.get())?;
            findings.push(Finding::Use(self.call(call, modified)));
        }
        Ok(())
    }

    /// `None` if it names no skill, which may be why it failed.
    fn failed_call(&self, call: &RawValue, modified: Time) -> Option<Call> {
        let call: Activation = serde_json::from_str(call.get()).ok()?;
        if call.args.name.is_empty() {
            return None;
        }
        Some(Call {
            base: None,
            ..self.call(call, modified)
        })
    }

    fn call(&self, call: Activation, modified: Time) -> Call {
        let timestamp = call.timestamp.as_ref().or(self.timestamp.as_ref());
        let at = timestamp.and_then(|timestamp| Time::parse(timestamp));
        Call {
            who: caller(&call.id),
            at: at.unwrap_or(modified),
            base: call.folder().map(str::to_owned),
            key: call.id,
            name: call.args.name,
        }
    }
}

impl Activation {
    /// The first path in backticks.
    fn folder(&self) -> Option<&str> {
        let mut quoted = self.result_display.as_str()?.split('`').skip(1).step_by(2);
        quoted.find(|text| text.contains(['/', '\\']))
    }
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
