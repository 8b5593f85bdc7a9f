//! What one row of opencode's `part` table says about a skill.

use crate::agent::transcript::lines::lossy;
use crate::agent::transcript::{Call, Who};
use crate::disk;
use crate::env::leaf;
use crate::time::Time;
use memchr::memmem;
use serde::Deserialize;
use serde::de::Error;
use serde_json::Result;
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

#[derive(Deserialize)]
struct ToolPart<S> {
    #[serde(rename = "callID")]
    call_id: String,
    state: S,
}

#[derive(Deserialize)]
struct AnyState {
    status: String,
}

#[derive(Deserialize)]
struct Completed {
    input: Input,
    metadata: Option<Metadata>,
    time: Span,
}

#[derive(Deserialize)]
struct Input {
    name: String,
}

#[derive(Deserialize)]
struct Metadata {
    dir: Option<String>,
}

#[derive(Deserialize)]
struct Span {
    start: Time,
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

fn parse_call(data: &str) -> Result<Part> {
    let part: ToolPart<AnyState> = serde_json::from_str(data)?;
    match part.state.status.as_str() {
        "completed" => Ok(Part::Called(ended_call(data)?)),
        // It may have failed because it names no skill.
        "error" => match ended_call(data) {
            Ok(call) if !call.name.is_empty() => Ok(Part::Failed(call)),
            _ => Ok(Part::Other),
        },
        "pending" | "running" => Ok(Part::Running),
        _ => Err(Error::custom("a new status")),
    }
}

fn ended_call(data: &str) -> Result<Call> {
    let ToolPart::<Completed> { call_id, state } = serde_json::from_str(data)?;
    Ok(Call {
        // A fork copies both, under a new row id.
        key: format!("{call_id} {}", state.time.start.0),
        name: state.input.name,
        who: Who::Model,
        at: state.time.start,
        base: state.metadata.and_then(|metadata| metadata.dir),
    })
}

fn inserted_folder(text: &str) -> Option<&str> {
    let mut pairs = text.lines().zip(text.lines().skip(1));
    let (line, _) =
        pairs.find(|(line, next)| line.starts_with(FOLDER_LINE) && next.starts_with(NEXT_LINE))?;
    line.strip_prefix(FOLDER_LINE)
}

/// The use that a message of the user's makes by holding the skill in `folder`. A fork keeps the message's time.
pub fn typed_use(folder: String, sent: Time) -> Call {
    Call {
        key: format!("{} {}", disk::digest(folder.as_bytes()), sent.0),
        name: leaf(Path::new(&folder)),
        who: Who::User,
        at: sent,
        base: Some(folder),
    }
}
