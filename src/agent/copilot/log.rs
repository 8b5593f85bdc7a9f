//! Reads Copilot CLI's events, in `session-state/ID/events.jsonl`. Each use is one event, and so is each call of
//! the model's that failed. A typed `/name` that is off or unknown leaves none.

use super::COPILOT;
use crate::agent::transcript::jsonl::JsonLinesReader;
use crate::agent::transcript::parser::{Context, Line, LineKind, Markers, Parser};
use crate::agent::transcript::{
    Call, Finding, Format, ReadRequest, Reader, SessionInfo, SessionStart, Who,
};
use crate::env::{leaf, parent};
use crate::skill::candidate::folder_or_file;
use serde::de::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Each event's type starts with one of these and a dot.
const FAMILIES: [&str; 6] = ["session", "system", "user", "assistant", "tool", "skill"];
const START: &str = "session.start";

/// The error of the `skill` tool, for a skill that is off as for one that is gone. The name follows.
const NOT_FOUND: &str = "Skill not found: ";

static MARKERS: LazyLock<Markers> =
    LazyLock::new(|| Markers::new(&["n.start\"", "l.invoked", "\"Skill not found: "]));

#[derive(Debug)]
pub struct CopilotEvents;

impl Format for CopilotEvents {
    fn agent(&self) -> &'static str {
        COPILOT.name()
    }

    fn reader_version(&self) -> u32 {
        3
    }

    /// With any ending, so that a new format is noticed.
    fn is_transcript(&self, path: &Path) -> bool {
        let name = leaf(path);
        let is_passing = name.ends_with(".lock") || name.ends_with(".tmp");
        name.starts_with("events.") && !is_passing
    }

    /// A session's folder also has the files that the model made.
    fn may_hold_transcripts(&self, subfolder: &Path) -> bool {
        subfolder.iter().count() <= 1
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<JsonLinesReader<EventParser>>::default()
    }
}

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(rename = "type")]
    kind: String,
    id: Option<String>,
    timestamp: Option<String>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Start {
    context: Option<Workplace>,
    #[serde(rename = "copilotVersion")]
    version: Option<String>,
}

#[derive(Deserialize)]
struct Workplace {
    cwd: String,
}

#[derive(Deserialize)]
struct Invocation {
    name: String,
    path: Option<PathBuf>,
    trigger: Option<String>,
}

/// The name of the skill that a tool's result says was not found.
fn missing_skill(result: &Value) -> Option<&str> {
    let name = result["error"]["message"]
        .as_str()?
        .strip_prefix(NOT_FOUND)?;
    name.lines().next().filter(|name| !name.is_empty())
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct EventParser {
    start: Option<SessionStart>,
    version: Option<String>,
}

impl Parser for EventParser {
    type Cache = ();

    fn markers() -> &'static Markers {
        &MARKERS
    }

    fn classify(line: &str) -> serde_json::Result<LineKind> {
        let event: Event<'_> = serde_json::from_str(line)?;
        if event.kind == START {
            return Ok(LineKind::Header);
        }
        match event.kind.split_once('.') {
            Some((family, _)) if FAMILIES.contains(&family) => Ok(LineKind::Known),
            _ => Ok(LineKind::Unknown),
        }
    }

    fn feed(&mut self, line: Line<'_>, context: &mut Context<'_, Self>) -> serde_json::Result<()> {
        let text = line.text();
        let event: Event<'_> = serde_json::from_str(&text)?;
        let data = event.data.map_or("{}", RawValue::get);
        let at = context.time(event.timestamp.as_deref());
        match event.kind.as_str() {
            START if self.start.is_none() => {
                let start: Start = serde_json::from_str(data)?;
                self.start = start
                    .context
                    .map(|place| SessionStart { cwd: place.cwd, at });
                self.version = start.version;
            }
            // The second is a repeat in the same session.
            "skill.invoked" | "skill.invoked_ref" => {
                let invocation: Invocation = serde_json::from_str(data)?;
                // A fork copies every event, with its id.
                let key = event.id.ok_or(Error::missing_field("id"))?;
                let who = match invocation.trigger.as_deref() {
                    Some("user-invoked") => Who::User,
                    Some("context-load") => Who::Preloaded,
                    _ => Who::Model,
                };
                let folder = invocation.path.as_deref().map(folder_or_file);
                context.findings.push(Finding::Use(Call {
                    key,
                    name: invocation.name,
                    who,
                    at,
                    base: folder.map(|folder| folder.display().to_string()),
                }));
            }
            "tool.execution_complete" => {
                if let Ok(result) = serde_json::from_str(data)
                    && let Some(name) = missing_skill(&result)
                    && let Some(key) = event.id
                {
                    let call = Call::new(&key, name, Who::Model, at);
                    context.findings.push(Finding::Failure(call));
                }
            }
            kind if kind.starts_with("skill.invoked") => {
                return Err(Error::custom("a new kind of use"));
            }
            _ => {}
        }
        Ok(())
    }

    fn session(self, request: &ReadRequest<'_>) -> SessionInfo {
        SessionInfo {
            id: leaf(parent(request.path)),
            start: self.start,
            version: self.version,
            ..SessionInfo::default()
        }
    }
}
