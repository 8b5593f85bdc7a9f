//! Reads what is new in one of Claude Code's transcripts.
//!
//! One pass finds the few lines that matter (`search`). Only those are parsed (`records`) and given to the
//! `tracker`, which pairs them up into `uses`.

pub mod layout;
mod opening;
pub mod plugin_calls;
pub(super) mod records;
mod refusals;
mod reply;
pub mod search;
mod tracker;
mod uses;

use crate::agent::transcript::activity::last_activity;
use crate::agent::transcript::lines::{self, ChunkReader, Position};
use crate::agent::transcript::{
    Bookmark, Cursor, Finding, Flaw, Format, ReadRequest, Reader, Reading, SessionInfo,
};
use crate::agent::transcript::{Call, Who};
use crate::disk::Stamp;
use crate::skill::name::subagent_name;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io;
use std::path::Path;
use tracker::{ListingCache, Output, Tracker};

#[derive(Debug)]
pub struct ClaudeTranscripts;

impl Format for ClaudeTranscripts {
    fn agent(&self) -> &'static str {
        "claude"
    }

    fn reader_version(&self) -> u32 {
        3
    }

    fn is_transcript(&self, path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending == "jsonl")
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<ClaudeReader>::default()
    }

    fn still_holds(&self, path: &Path, cursor: &Cursor) -> bool {
        /// The part of `ReadState` that every version has.
        #[derive(Deserialize)]
        struct AnyVersion {
            position: Position,
        }
        let Ok(AnyVersion { position }) = serde_json::from_str(&cursor.0) else {
            return false;
        };
        let is_valid = File::open(path).and_then(|mut file| position.is_valid_in(&mut file));
        matches!(is_valid, Ok(true))
    }
}

/// What the cursor holds, as JSON.
#[derive(Default, Serialize, Deserialize)]
struct ReadState {
    position: Position,
    tracker: Tracker,
    last_active: Option<Time>,
}

impl ReadState {
    /// The state at `bookmark`, if the file has only been appended to since.
    fn resume(file: &mut File, stamp: Stamp, bookmark: &Bookmark) -> io::Result<Option<ReadState>> {
        if !bookmark.may_have_grown_to(stamp) {
            return Ok(None);
        }
        let Ok(mut state) = serde_json::from_str::<ReadState>(&bookmark.cursor.0) else {
            return Ok(None);
        };
        if !state.position.is_valid_in(file)? {
            return Ok(None);
        }
        for command in state.tracker.uses.unconfirmed_commands() {
            let line = lines::line_at(file, command.line_offset)?;
            command.recall_name(&lines::lossy(&line));
        }
        Ok(Some(state))
    }
}

#[derive(Default)]
struct ClaudeReader {
    buffer: Vec<u8>,
    listings: ListingCache,
}

impl Reader for ClaudeReader {
    fn read(&mut self, request: &ReadRequest<'_>) -> io::Result<Reading> {
        let mut file = File::open(request.path)?;
        let metadata = file.metadata()?;
        let stamp = Stamp::from(&metadata);
        let modified = metadata.modified().ok().map(Time::from);
        let earlier = match request.resume_from {
            Some(bookmark) => ReadState::resume(&mut file, stamp, bookmark)?,
            None => None,
        };
        let resumed = earlier.is_some();
        let mut state = earlier.unwrap_or_default();

        let start = state.position.offset;
        let mut chunks = ChunkReader::new(&mut file, start, &mut self.buffer, request.progress)?;
        let mut output = Output::new(&mut self.listings);
        while let Some(chunk) = chunks.next_chunk()? {
            search::feed_matching_lines(chunk, &mut state.tracker, &mut output);
            state.last_active = state.last_active.max(last_activity(chunk, modified));
        }
        let mut flaw = chunks.flaw();
        if flaw.is_none() && output.saw_damaged_line {
            flaw = Some(Flaw::DamagedLine);
        }

        // A last line with no line end may be whole. It is read now, and again when its end comes,
        // so it must leave no trace in the cursor. Nor is it damaged: it may be half written.
        let unfinished = chunks.unfinished_line();
        let mut tracker = state.tracker.clone();
        search::feed_matching_lines(unfinished, &mut tracker, &mut output);
        let last_active = state.last_active.max(last_activity(unfinished, modified));

        let end = unfinished.offset;
        state.position = Position::new(&mut file, end)?;
        let cursor = Cursor(serde_json::to_string(&state)?);
        let mut findings = output.findings;
        // The record that names the session's own agent has no time, and holds for all of the session.
        if let Some(name) = &tracker.main_agent
            && let Some(start) = &tracker.start
        {
            findings.push(Finding::Use(Call {
                key: format!("agent-setting {} {}", start.at.0, start.cwd),
                name: subagent_name(name),
                who: Who::User,
                at: start.at,
                base: None,
            }));
            findings.push(plugin_calls::subagent(
                name,
                last_active.unwrap_or(start.at),
            ));
        }
        date_undated_uses(&mut findings, modified.unwrap_or_default());
        Ok(Reading {
            bookmark: Bookmark { stamp, cursor },
            resumed,
            session: session_info(request, tracker, last_active),
            findings,
            flaw,
        })
    }
}

fn session_info(
    request: &ReadRequest<'_>,
    tracker: Tracker,
    last_active: Option<Time>,
) -> SessionInfo {
    SessionInfo {
        id: layout::session_id(request.folder, request.path),
        recorded_id: tracker.session_id,
        mode: tracker.mode,
        is_subagent: tracker.is_sidechain || layout::is_subagent_file(request.path),
        start: tracker.start,
        last_active,
        version: tracker.version,
        model: tracker.model,
    }
}

/// A use with no date must not look old.
fn date_undated_uses(findings: &mut [Finding], modified: Time) {
    for finding in findings {
        if let Finding::Use(Call { at, .. }) | Finding::Unreadable { at, .. } = finding
            && *at == Time::default()
        {
            *at = modified;
        }
    }
}
