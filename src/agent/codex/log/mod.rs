//! Reads Codex's rollouts.
//!
//! A use is one skill in one turn. What the turn did with the skill may be spread over many records and files, so
//! the `rollout` parser only reports each act, and the ledger puts them together.

mod calls;
mod records;
mod rollout;
mod shell;
mod skills;
mod words;

#[cfg(test)]
mod tests;

use crate::agent::codex::CODEX;
use crate::agent::transcript::jsonl::JsonLinesReader;
use crate::agent::transcript::{Format, Reader};
use crate::env::{Env, leaf};
use rollout::RolloutParser;
use std::path::{Path, PathBuf};

pub fn paths(env: &Env) -> Vec<PathBuf> {
    let home = CODEX.folder(env);
    vec![home.join("sessions"), home.join("archived_sessions")]
}

#[derive(Debug)]
pub struct CodexRollouts;

impl Format for CodexRollouts {
    fn agent(&self) -> &'static str {
        CODEX.name()
    }

    fn reader_version(&self) -> u32 {
        3
    }

    /// A rollout may have any ending, so that a new format is noticed.
    fn is_transcript(&self, path: &Path) -> bool {
        let name = leaf(path);
        let is_passing = name.ends_with(".lock") || name.contains(".tmp");
        let is_json = name.ends_with(".jsonl") || name.ends_with(".jsonl.zst");
        (is_json || name.starts_with("rollout-")) && !is_passing
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<JsonLinesReader<RolloutParser>>::default()
    }
}
