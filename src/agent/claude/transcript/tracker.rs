//! Follows one transcript record by record: its session, the listing that it was sent, and its uses.

use super::opening;
use super::records::{Attachment, Block, Record};
use super::uses::{Origin, UseTracker};
use crate::agent::claude::{recorded_listing, transcript};
use crate::agent::transcript::lines::{line_at, lossy};
use crate::agent::transcript::parser::{self, Line, Parser};
use crate::agent::transcript::{
    Call, Finding, HookText, ReadRequest, RecordedListing, SessionInfo, SessionMode, SessionStart,
    Touch, Who,
};
use crate::skill::name::subagent_name;
use crate::time::Time;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io;
use std::sync::Arc;

const MAX_CACHED_LISTINGS: usize = 64;

type Context<'a> = parser::Context<'a, Tracker>;

/// What has to be remembered between two lines, and so between two scans.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tracker {
    start: Option<SessionStart>,
    version: Option<String>,
    model: Option<String>,
    session_id: Option<String>,
    mode: Option<SessionMode>,
    /// The agent that the whole session runs as, if it is not the usual one.
    main_agent: Option<String>,
    /// Whether this is a subagent's transcript.
    is_sidechain: bool,
    has_listing: bool,
    has_subagents: bool,
    hook_text: HookText,
    has_reply: bool,
    uses: UseTracker,
}

impl Parser for Tracker {
    type Cache = ListingCache;

    fn find_marker(bytes: &[u8], from: usize) -> Option<(usize, &'static str)> {
        transcript::find_marker(bytes, from)
    }

    /// The ids of the open calls, the key that gives the start, and then a subagent's first reply, which says
    /// what subagent it is.
    fn awaited(&self) -> impl Iterator<Item = &str> {
        let start_key = match self.start {
            None => Some("\"cwd\""),
            Some(_) if self.is_sidechain && !self.has_reply => Some("\"assistant\""),
            Some(_) => None,
        };
        self.uses.awaited_ids().chain(start_key)
    }

    fn feed(&mut self, line: Line<'_>, context: &mut Context<'_>) -> serde_json::Result<()> {
        if !transcript::is_worth_parsing(line) && !self.awaited().any(|text| line.holds(text)) {
            return Ok(());
        }
        match serde_json::from_str(&line.text()) {
            Ok(record) => self.follow(&record, line, context),
            // JSON of another shape is some other kind of record, unless it holds a call.
            Err(error) if error.is_data() => note_if_call(line, context),
            Err(_) if line.is_finished() => {
                context.has_damaged_line = true;
                note_if_call(line, context);
            }
            Err(_) => {}
        }
        Ok(())
    }

    fn resume(&mut self, file: &mut File) -> io::Result<()> {
        for command in &mut self.uses.commands {
            let line = line_at(file, command.line_offset)?;
            command.recall_name(&lossy(&line));
        }
        Ok(())
    }

    /// The record that names the session's own agent has no time, and holds for all of the session.
    fn conclusions(&self, last_active: Option<Time>) -> Vec<Finding> {
        let (Some(name), Some(start)) = (&self.main_agent, &self.start) else {
            return Vec::new();
        };
        let key = format!("agent-setting {} {}", start.at.0, start.cwd);
        let call = Call::new(&key, &subagent_name(name), Who::User, start.at);
        let last_call = opening::subagent(name, last_active.unwrap_or(start.at));
        vec![Finding::Use(call), last_call]
    }

    fn session(self, request: &ReadRequest<'_>, _: &mut ListingCache) -> SessionInfo {
        SessionInfo {
            id: transcript::session_id(request.folder, request.path),
            recorded_id: self.session_id,
            mode: self.mode,
            is_subagent: self.is_sidechain || transcript::is_subagent_file(request.path),
            start: self.start,
            last_active: None,
            version: self.version,
            model: self.model,
        }
    }
}

impl Tracker {
    fn follow(&mut self, record: &Record<'_>, line: Line<'_>, context: &mut Context<'_>) {
        let timestamp = record.timestamp.as_deref().and_then(Time::parse);
        self.note_session(record, timestamp);
        let started = self.start.as_ref().map(|start| start.at);
        // A use with no date must not look old.
        let at = timestamp.or(started).unwrap_or(context.modified);

        match record.kind.as_deref() {
            Some("assistant") => {
                let blocks = record.blocks();
                if blocks.is_empty() {
                    note_if_call(line, context);
                }
                self.on_assistant(record, &blocks, at, &mut context.findings);
            }
            Some("agent-setting") => {
                self.main_agent = record.agent_setting.as_deref().map(str::to_owned);
            }
            // A summary quotes earlier turns, tags and all.
            Some("user" | "system") if record.is_compact_summary != Some(true) => {
                let origin = Origin {
                    at,
                    line_offset: line.offset,
                    in_subagent: self.is_sidechain,
                };
                self.uses.on_reply(record, origin, &mut context.findings);
            }
            Some("attachment") => {
                self.uses.on_attachment(record, at, &mut context.findings);
                if let Some(attachment) = &record.attachment {
                    self.note_hooks_and_subagents(record, attachment, at, &mut context.findings);
                    self.note_model_and_listing(record, attachment, at, context);
                }
            }
            _ => {}
        }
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
            findings.push(opening::subagent(name, at));
        }
        self.has_reply = true;

        for block in blocks {
            findings.extend(opening::plugin_call_in(block, at));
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
        context: &mut Context<'_>,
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
        let Some(listing) = context.cache.read(record, attachment) else {
            return;
        };
        self.has_listing = true;
        context.findings.push(Finding::Listing {
            listing,
            at,
            version: self.version.clone(),
        });
    }
}

/// For a line that could not be parsed. Inside a string these quotes would be escaped.
fn note_if_call(line: Line<'_>, context: &mut Context<'_>) {
    let names_tool = line.holds("\"Skill\"") || line.holds("\"subagent_type\"");
    if names_tool && line.holds("\"tool_use\"") {
        context.add_unreadable(line);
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
        let listing = recorded_listing::parse(record, attachment).map(Arc::new);
        self.0.insert(raw.to_owned(), listing.clone());
        listing
    }
}
