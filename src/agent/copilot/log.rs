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
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;
use std::sync::LazyLock;

/// Each event's type starts with one of these and a dot.
const FAMILIES: [&str; 6] = ["session", "system", "user", "assistant", "tool", "skill"];
const START: &str = "session.start";

/// The error of the `skill` tool, for a skill that is off as for one that is gone. The name follows.
const NOT_FOUND: &str = "Skill not found: ";

static MARKERS: LazyLock<Markers> = LazyLock::new(|| Markers::new(&["l.invoked"]));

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
struct Event<D> {
    #[serde(rename = "type")]
    kind: String,
    id: Option<String>,
    timestamp: Option<String>,
    #[serde(default)]
    data: D,
}

/// The parts of the events that matter here. Other events may have the same keys, with other types.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Data {
    context: Value,
    copilot_version: Value,
    name: Value,
    path: Value,
    trigger: Value,
    error: Value,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct EventParser {
    start: Option<SessionStart>,
    version: Option<String>,
}

impl Parser for EventParser {
    type Cache = ();

    fn find_marker(bytes: &[u8], from: usize) -> Option<(usize, &'static str)> {
        MARKERS.find(bytes, from)
    }

    /// Two searches for one text each are faster than one for both.
    fn awaited(&self) -> impl Iterator<Item = &str> {
        let start = self.start.is_none().then_some(START);
        start.into_iter().chain([NOT_FOUND])
    }

    fn classify(line: &str) -> serde_json::Result<LineKind> {
        let event: Event<IgnoredAny> = serde_json::from_str(line)?;
        if event.kind == START {
            return Ok(LineKind::Header);
        }
        match event.kind.split_once('.') {
            Some((family, _)) if FAMILIES.contains(&family) => Ok(LineKind::Known),
            _ => Ok(LineKind::Unknown),
        }
    }

    fn feed(&mut self, line: Line<'_>, context: &mut Context<'_, Self>) -> serde_json::Result<()> {
        let event: Event<Data> = serde_json::from_str(&line.text())?;
        let data = event.data;
        let at = context.time(event.timestamp.as_deref());
        match event.kind.as_str() {
            START if self.start.is_none() => {
                let cwd = data.context["cwd"].as_str().map(str::to_owned);
                self.start = cwd.map(|cwd| SessionStart { cwd, at });
                self.version = data.copilot_version.as_str().map(str::to_owned);
            }
            // The second is a repeat in the same session.
            "skill.invoked" | "skill.invoked_ref" => {
                let name = data.name.as_str().ok_or(Error::missing_field("name"))?;
                // A fork copies every event, with its id.
                let key = event.id.ok_or(Error::missing_field("id"))?;
                let who = match data.trigger.as_str() {
                    Some("user-invoked") => Who::User,
                    Some("context-load") => Who::Preloaded,
                    _ => Who::Model,
                };
                let folder = data.path.as_str().map(Path::new).map(folder_or_file);
                let mut call = Call::new(&key, name, who, at);
                call.base = folder.map(|folder| folder.display().to_string());
                context.findings.push(Finding::Use(call));
            }
            "tool.execution_complete" => {
                if let Some(message) = data.error["message"].as_str()
                    && let Some(name) = message.strip_prefix(NOT_FOUND)
                    && !name.is_empty()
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

    fn session(self, request: &ReadRequest<'_>, (): &mut ()) -> SessionInfo {
        SessionInfo {
            id: leaf(parent(request.path)),
            start: self.start,
            version: self.version,
            ..SessionInfo::default()
        }
    }
}
