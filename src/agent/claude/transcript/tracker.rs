//! Follows one transcript record by record: its session, the listing that it was sent, and its uses.

use super::opening;
use super::plugin_calls;
use super::records::Block;
use super::records::{Attachment, Record};
use super::uses::{Origin, UseTracker};
use crate::agent::claude::recorded_listing;
use crate::agent::transcript::activity::last_timestamp;
use crate::agent::transcript::listing::RecordedListing;
use crate::agent::transcript::{Finding, SessionMode, SessionStart};
use crate::agent::transcript::{HookText, Touch};
use crate::disk;
use crate::time::Time;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_CACHED_LISTINGS: usize = 64;

/// What has to be remembered between two lines, and so between two scans.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tracker {
    pub start: Option<SessionStart>,
    pub version: Option<String>,
    pub model: Option<String>,
    pub session_id: Option<String>,
    pub mode: Option<SessionMode>,
    /// The agent that the whole session runs as, if it is not the usual one.
    pub main_agent: Option<String>,
    /// Whether this is a subagent's transcript.
    pub is_sidechain: bool,
    has_listing: bool,
    has_subagents: bool,
    hook_text: HookText,
    has_reply: bool,
    pub uses: UseTracker,
}

/// Where the tracker puts what it finds in one file.
pub struct Output<'a> {
    pub findings: Vec<Finding>,
    /// A line that is not JSON may have held a use.
    pub saw_damaged_line: bool,
    listings: &'a mut ListingCache,
}

impl Output<'_> {
    pub fn new(listings: &mut ListingCache) -> Output<'_> {
        Output {
            findings: Vec::new(),
            saw_damaged_line: false,
            listings,
        }
    }
}

impl Tracker {
    /// Texts that make a line matter for now: the ids of the open calls, the key that gives the start, and then a
    /// subagent's first reply, which says what subagent it is.
    pub fn awaited(&self) -> impl Iterator<Item = &str> {
        let start_key = match self.start {
            None => Some("\"cwd\""),
            Some(_) if self.is_sidechain && !self.has_reply => Some("\"assistant\""),
            Some(_) => None,
        };
        self.uses.awaited_ids().chain(start_key)
    }

    pub fn feed(&mut self, line: &str, line_offset: u64, output: &mut Output<'_>) {
        let record = match serde_json::from_str::<Record<'_>>(line) {
            Ok(record) => record,
            Err(error) => {
                // JSON of another shape is some other kind of record, unless it holds a call.
                output.saw_damaged_line |= !error.is_data();
                output.findings.extend(self.unreadable_call(line));
                return;
            }
        };
        let timestamp = record.timestamp.as_deref().and_then(Time::parse);
        self.note_session(&record, timestamp);
        let started = self.start.as_ref().map(|start| start.at);
        let at = timestamp.or(started).unwrap_or_default();

        match record.kind.as_deref() {
            Some("assistant") => {
                let blocks = record.blocks();
                if blocks.is_empty() {
                    output.findings.extend(self.unreadable_call(line));
                }
                self.on_assistant(&record, &blocks, at, &mut output.findings);
            }
            Some("agent-setting") => {
                self.main_agent = record.agent_setting.as_deref().map(str::to_owned);
            }
            // A summary quotes earlier turns, tags and all.
            Some("user" | "system") if record.is_compact_summary != Some(true) => {
                let origin = Origin {
                    at,
                    line_offset,
                    in_subagent: self.is_sidechain,
                };
                self.uses.on_reply(&record, origin, &mut output.findings);
            }
            Some("attachment") => {
                self.uses.on_attachment(&record, at, &mut output.findings);
                if let Some(attachment) = &record.attachment {
                    self.note_hooks_and_subagents(&record, attachment, at, &mut output.findings);
                    self.note_model_and_listing(&record, attachment, at, output);
                }
            }
            _ => {}
        }
    }

    /// For a line that could not be parsed. Inside a string these quotes would be escaped.
    fn unreadable_call(&self, line: &str) -> Option<Finding> {
        let names_tool = line.contains("\"Skill\"") || line.contains("\"subagent_type\"");
        if !names_tool || !line.contains("\"tool_use\"") {
            return None;
        }
        Some(Finding::Unreadable {
            key: disk::digest(line.as_bytes()),
            at: last_timestamp(line.as_bytes()).unwrap_or_default(),
        })
    }

    fn on_assistant(
        &mut self,
        record: &Record<'_>,
        blocks: &[Block<'_>],
        at: Time,
        findings: &mut Vec<Finding>,
    ) {
        // A workflow or a forked skill starts a subagent with no tool call that names it.
        if !self.has_reply
            && let Some(name) = record.attribution_agent.as_deref()
        {
            findings.push(plugin_calls::subagent(name, at));
        }
        self.has_reply = true;

        for block in blocks {
            findings.extend(plugin_calls::in_block(block, at));
            if matches!(block.tool(), Some("Read" | "Grep" | "Bash" | "PowerShell"))
                && let Some(input) = block.input
            {
                let text = paths_into_skills(input.get());
                let how = Touch::Opened;
                findings.push(Finding::Touch { how, text, at });
            }
        }
        self.uses.on_assistant(record, blocks, at);
    }

    fn note_hooks_and_subagents(
        &mut self,
        record: &Record<'_>,
        attachment: &Attachment<'_>,
        at: Time,
        findings: &mut Vec<Finding>,
    ) {
        for output in opening::hook_output(attachment) {
            let text = output.to_string();
            let how = Touch::Handed;
            findings.push(Finding::Touch { how, text, at });
        }
        if self.is_sidechain {
            return;
        }
        // The hooks run again after each compaction, which is not the session's start.
        if !self.has_listing && opening::add_hook_text(&mut self.hook_text, attachment) {
            findings.push(Finding::HookText(self.hook_text.clone()));
        }
        if !self.has_subagents
            && let Some(listing) = opening::subagents(record, attachment)
        {
            self.has_subagents = true;
            findings.push(Finding::Subagents(Arc::new(listing)));
        }
    }

    fn note_session(&mut self, record: &Record<'_>, timestamp: Option<Time>) {
        if self.start.is_none()
            && let Some(cwd) = record.cwd.as_deref()
            && let Some(at) = timestamp
        {
            let cwd = cwd.to_owned();
            self.start = Some(SessionStart { cwd, at });
            self.is_sidechain = record.is_sidechain == Some(true);
            self.session_id = record.session_id.as_deref().map(str::to_owned);
            self.mode = record.entrypoint.as_deref().map(mode_of);
        }
        if let Some(version) = record.version.as_deref() {
            self.version = Some(version.to_owned());
        }
    }

    /// Only a session's first listing is kept, with the model that it was made for.
    fn note_model_and_listing(
        &mut self,
        record: &Record<'_>,
        attachment: &Attachment<'_>,
        at: Time,
        output: &mut Output<'_>,
    ) {
        if self.is_sidechain || self.has_listing {
            return;
        }
        if let Some(model) = attachment.model() {
            self.model = Some(model.to_owned());
        }
        if !attachment.is_initial_listing() {
            return;
        }
        let Some(listing) = output.listings.read(record, attachment) else {
            return;
        };
        self.has_listing = true;
        output.findings.push(Finding::Listing {
            listing,
            at,
            version: self.version.clone(),
        });
    }
}

/// Of a tool's input, the parts of its paths that may name a skill or a command.
fn paths_into_skills(input: &str) -> String {
    let mut parts = String::new();
    for word in input.replace("\\\\", "/").split([' ', '"', '\\']) {
        let below_folder = word.split_once("skills/").or(word.split_once("commands/"));
        if let Some((_, rest)) = below_folder {
            parts.push_str(rest);
        } else if let Some((folder, _)) = word.split_once("/SKILL.md") {
            parts.push_str(folder.rsplit('/').next().unwrap_or(folder));
        }
        if !parts.is_empty() && !parts.ends_with(' ') {
            parts.push(' ');
        }
    }
    parts
}

/// Editors and the desktop app have entry points of their own, with a person in front of each.
fn mode_of(entrypoint: &str) -> SessionMode {
    if entrypoint.starts_with("sdk") || entrypoint == "mcp" || entrypoint.ends_with("-action") {
        SessionMode::Headless
    } else {
        SessionMode::Interactive
    }
}

/// Listings that were read lately, by their raw text. Most sessions repeat one.
#[derive(Default)]
pub struct ListingCache(FxHashMap<String, Option<Arc<RecordedListing>>>);

impl ListingCache {
    fn read(
        &mut self,
        record: &Record<'_>,
        attachment: &Attachment<'_>,
    ) -> Option<Arc<RecordedListing>> {
        let is_rewritten = record.text_rewritten == Some(true);
        let raw = attachment.content?.get();
        if let Some(cached) = self.0.get(raw) {
            let listing = cached.as_ref()?;
            // What is cached was checked against another record's count.
            if !is_rewritten && !attachment.count_agrees_with(listing.count()) {
                return None;
            }
            return Some(Arc::clone(listing));
        }
        if self.0.len() == MAX_CACHED_LISTINGS {
            self.0.clear();
        }
        let listing = recorded_listing::read(record, attachment).map(Arc::new);
        self.0.insert(raw.to_owned(), listing.clone());
        listing
    }
}
