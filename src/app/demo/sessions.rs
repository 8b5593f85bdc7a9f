//! The demo's made-up sessions, and the transcripts and counters that Claude Code would have written for them.

use super::Sample;
use crate::agent::claude::facts::FACTS;
use crate::disk;
use crate::shelf::{Row, Shelf};
use crate::time::{HOUR, MINUTE, Time};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const DAYS: i64 = 92;
const SESSIONS_A_DAY: i64 = 2;
const PERCENT_SKIPPED: u64 = 25;
const PERCENT_IN_FIRST_PROJECT: u64 = 70;

pub struct DemoSession<'a> {
    /// Counts back from now.
    number: i64,
    /// An index into the demo's projects.
    pub project: usize,
    at: Time,
    uses: Vec<DemoUse<'a>>,
    /// The skills that the model called although they are off.
    refused: Vec<&'a Row>,
}

struct DemoUse<'a> {
    row: &'a Row,
    is_typed: bool,
}

/// The sessions, oldest first. `shelves` has one shelf for each project.
pub fn invent<'a>(sample: &Sample, shelves: &'a [Shelf], now: Time) -> Vec<DemoSession<'a>> {
    let mut sessions = Vec::new();
    for number in (0..DAYS * SESSIONS_A_DAY).rev() {
        if roll("skip", number) >= PERCENT_SKIPPED {
            sessions.push(DemoSession::new(sample, shelves, number, now));
        }
    }
    sessions
}

/// The text of `.claude.json` after these sessions.
pub fn profile(sessions: &[DemoSession<'_>], now: Time) -> String {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    let mut counters = BTreeMap::new();
    for session in sessions {
        for used in &session.uses {
            let count = counts.entry(used.row.name()).or_default();
            *count += 1;
            let counter = json!({ "usageCount": count, "lastUsedAt": session.at.0 });
            counters.insert(used.row.name(), counter);
        }
    }
    let first_start = now.plus_days(-DAYS).rfc3339();
    json!({ "firstStartTime": first_start, "skillUsage": counters }).to_string()
}

impl<'a> DemoSession<'a> {
    fn new(sample: &Sample, shelves: &'a [Shelf], number: i64, now: Time) -> DemoSession<'a> {
        let in_first_project = roll("project", number) < PERCENT_IN_FIRST_PROJECT;
        let hours_ago = 3 + number * 24 / SESSIONS_A_DAY;
        let minutes_ago = roll("minute", number) as i64;
        let mut session = DemoSession {
            number,
            project: if in_first_project { 0 } else { 1 },
            at: Time(now.0 - hours_ago * HOUR - minutes_ago * MINUTE),
            uses: Vec::new(),
            refused: Vec::new(),
        };
        for row in shelves[session.project].skills() {
            let Some(skill) = sample.skill_of(row) else {
                continue;
            };
            let rolled = roll(row.name(), number);
            if !row.outcome.status.is_live() && rolled < skill.refused {
                session.refused.push(row);
            }
            if !row.outcome.status.is_live() || session.days_ago() < skill.idle {
                continue;
            }
            if rolled < skill.typed + skill.called {
                let is_typed = rolled < skill.typed;
                session.uses.push(DemoUse { row, is_typed });
            }
        }
        session
    }

    /// Of its transcript, from the home.
    pub fn path(&self) -> String {
        format!(
            ".claude/projects/{}/session-{}.jsonl",
            self.project, self.number
        )
    }

    pub fn transcript(&self, sample: &Sample, shelf: &Shelf) -> String {
        let mut records = vec![self.listing_record(sample, shelf), subagents_record(shelf)];
        for used in &self.uses {
            records.extend(used.records(self.number));
        }
        for row in &self.refused {
            records.extend(call_records(row.name(), self.number, true));
        }
        let mut text = String::new();
        for mut record in records {
            record["cwd"] = json!(shelf.env().cwd);
            record["timestamp"] = json!(self.at.rfc3339());
            record["version"] = json!(FACTS.version);
            text += &format!("{record}\n");
        }
        text
    }

    /// Today's listing, without the skills that were not there yet.
    fn listing_record(&self, sample: &Sample, shelf: &Shelf) -> Value {
        let mut names = Vec::new();
        let mut lines = Vec::new();
        for entry in &shelf.listing.entries {
            let row = &shelf.rows[entry.candidate];
            let age = sample.skill_of(row).and_then(|skill| skill.age);
            if age.is_some_and(|age| age < self.days_ago()) {
                continue;
            }
            let text = shelf.entry_text(entry);
            names.push(row.name());
            lines.push(text.unwrap_or_else(|| filler_line(row)));
        }
        let listing =
            json!({ "type": "skill_listing", "content": lines.join("\n"), "names": names });
        json!({ "type": "attachment", "attachment": listing })
    }

    fn days_ago(&self) -> i64 {
        self.number / SESSIONS_A_DAY
    }
}

impl DemoUse<'_> {
    fn records(&self, session_number: i64) -> Vec<Value> {
        let name = self.row.name();
        let id = record_id(name, session_number);
        let mut records = Vec::new();
        if self.is_typed {
            let tags = format!(
                "<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
            );
            records.push(json!({ "type": "user", "uuid": id, "message": { "content": tags } }));
        } else {
            records.extend(call_records(name, session_number, false));
        }
        let body = match self.row.candidate.folder() {
            Some(folder) => format!("Base directory for this skill: {}\n\n…", folder.display()),
            None => "…".to_owned(),
        };
        let message = json!({ "content": body });
        records
            .push(json!({ "type": "user", "parentUuid": id, "isMeta": true, "message": message }));
        records
    }
}

fn subagents_record(shelf: &Shelf) -> Value {
    let names: Vec<&str> = shelf.subagents().iter().map(Row::called_name).collect();
    let listing = json!({ "type": "agent_listing_delta", "addedTypes": names });
    json!({ "type": "attachment", "attachment": listing })
}

/// The model's call of a skill, and the answer to it.
fn call_records(name: &str, session_number: i64, is_error: bool) -> [Value; 2] {
    let id = record_id(name, session_number);
    let call = json!({ "type": "tool_use", "id": id, "name": "Skill", "input": { "skill": name } });
    let result = json!({ "type": "tool_result", "tool_use_id": id, "is_error": is_error });
    [
        json!({ "type": "assistant", "message": { "content": [call] } }),
        json!({ "type": "user", "uuid": id, "message": { "content": [result] } }),
    ]
}

fn record_id(name: &str, session_number: i64) -> String {
    format!("{name}-{session_number}")
}

/// A bundled skill's text is not known, only its width.
fn filler_line(row: &Row) -> String {
    let start = format!("- {}: ", row.name());
    format!("{start:.<width$}", width = row.cost.width)
}

/// From 0 to 99, and the same in every run.
fn roll(subject: &str, session_number: i64) -> u64 {
    let digest = disk::digest(format!("{subject} {session_number}").as_bytes());
    let number = u64::from_str_radix(&digest[..8], 16).expect("a digest is hexadecimal");
    number % 100
}
