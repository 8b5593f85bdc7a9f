//! What one row of opencode's `part` table says about a skill.

use crate::agent::transcript::lines::lossy;
use crate::agent::transcript::{Call, Who};
use crate::disk;
use crate::env::leaf;
use crate::time::Time;
use memchr::memmem;
use serde::Deserialize;
use serde::de::Error;
use serde_json::{Result, Value};
use std::path::Path;

const KINDS: [&str; 5] = ["text", "tool", "reasoning", "step-start", "step-finish"];
const FOLDER_LINE: &str = "Base directory for this skill: ";
/// What follows it when the skill was typed. A tool's output has `reference/`.
const NEXT_LINE: &str = "Relative paths in this skill (e.g., scripts/, references/)";

pub enum Part {
    Called(Call),
    /// It was denied, or names no skill that is there.
    Failed(Call),
    /// A call whose row will be written again.
    Running,
    /// The text of the skill in this folder. It is a use if its message is the user's.
    Inserted {
        folder: String,
    },
    Other,
}

#[derive(Deserialize)]
struct Outline {
    #[serde(rename = "type")]
    kind: String,
    tool: Option<String>,
    #[serde(default)]
    synthetic: bool,
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

pub fn is_known(data: &[u8]) -> bool {
    let outline = serde_json::from_str::<Outline>(&lossy(data));
    outline.is_ok_and(|outline| KINDS.contains(&outline.kind.as_str()))
}

pub fn parse(data: &[u8]) -> Result<Part> {
    let holds = |text: &str| memmem::find(data, text.as_bytes()).is_some();
    if !holds("\"skill\"") && !holds(FOLDER_LINE) {
        return Ok(Part::Other);
    }
    let data = lossy(data);
    let outline: Outline = serde_json::from_str(&data)?;
    if outline.tool.as_deref() == Some("skill") {
        return parse_call(&data);
    }
    if outline.kind == "text" && !outline.synthetic {
        let Text { text } = serde_json::from_str(&data)?;
        if let Some(folder) = inserted_folder(&text) {
            let folder = folder.to_owned();
            return Ok(Part::Inserted { folder });
        }
    }
    Ok(Part::Other)
}

#[derive(Deserialize)]
struct ToolPart {
    #[serde(rename = "callID")]
    call_id: String,
    state: State,
}

/// All but the output. What it holds depends on the status.
#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    status: String,
    input: Value,
    metadata: Value,
    time: Value,
}

fn parse_call(data: &str) -> Result<Part> {
    let part: ToolPart = serde_json::from_str(data)?;
    match (part.state.status.as_str(), ended_call(&part)) {
        ("completed", Some(call)) => Ok(Part::Called(call)),
        ("error", Some(call)) => Ok(Part::Failed(call)),
        // It may have failed because it names no skill.
        ("error", None) => Ok(Part::Other),
        ("pending" | "running", _) => Ok(Part::Running),
        _ => Err(Error::custom("a new status or shape")),
    }
}

fn ended_call(ToolPart { call_id, state }: &ToolPart) -> Option<Call> {
    let name = state.input["name"]
        .as_str()
        .filter(|name| !name.is_empty())?;
    let start = state.time["start"].as_i64()?;
    // A fork copies both, under a new row id.
    let key = format!("{call_id} {start}");
    let mut call = Call::new(&key, name, Who::Model, Time(start));
    call.base = state.metadata["dir"].as_str().map(str::to_owned);
    Some(call)
}

fn inserted_folder(text: &str) -> Option<&str> {
    let mut pairs = text.lines().zip(text.lines().skip(1));
    let (line, _) =
        pairs.find(|(line, next)| line.starts_with(FOLDER_LINE) && next.starts_with(NEXT_LINE))?;
    line.strip_prefix(FOLDER_LINE)
}

/// The use that a message of the user's makes by holding the skill in `folder`. A fork keeps the message's time.
pub fn typed_use(folder: String, sent: Time) -> Call {
    let key = format!("{} {}", disk::digest(folder.as_bytes()), sent.0);
    let mut call = Call::new(&key, &leaf(Path::new(&folder)), Who::User, sent);
    call.base = Some(folder);
    call
}
