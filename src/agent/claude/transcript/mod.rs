//! Reads what is new in one of Claude Code's transcripts.
//!
//! Only the few lines that matter (`search`) are parsed (`records`). The `tracker` follows them, and pairs
//! them up into `uses`.

pub mod layout;
mod opening;
pub mod plugin_calls;
pub(super) mod records;
mod refusals;
mod reply;
pub mod search;
mod tracker;
mod uses;

use crate::agent::transcript::jsonl::{self, JsonLinesReader};
use crate::agent::transcript::{Cursor, Format, Reader};
use std::path::Path;
use tracker::Tracker;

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
        Box::<JsonLinesReader<Tracker>>::default()
    }

    fn still_holds(&self, path: &Path, cursor: &Cursor) -> bool {
        jsonl::still_holds(path, cursor)
    }
}
