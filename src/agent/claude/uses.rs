//! What counts as a use: pairs a transcript's records, line by line.
//!
//! Only lines that hold one of `MARKERS`, or a text in `Tracker::awaited`, need to be fed to it.

use super::recorded_listing::RecordedListing;
use super::records::{Block, Record, Text, open};
use crate::time::Time;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const BASE: &str = "Base directory for this skill: ";
const FORK_REFUSED: &str = "can only be invoked by Claude";
/// The starts of the notes that stand in for a body that is loaded already.
const REPEATS: [&str; 2] = ["Skill /", "(Re-invocation"];
/// Calls that never get an answer are forgotten, oldest first, past this many.
const MAX_WAITING: usize = 256;
const MAX_RECENT: usize = 64;

/// The search is fast only while the first four bytes of each are rare, so `<command-message>`, `sourceToolUseID`,
/// `skill_listing` and `modelId` are cut short. A closing quote cannot match inside a string, where it is escaped.
/// The last two end where a prompt starts with a slash, and count only if `is_slash_command` agrees.
pub const MARKERS: [&str; 9] = [
    "\"Skill\"",
    "SlashCommand\"",
    "d-message",
    "Base directory for",
    "ceToolUseID\"",
    "l_listing\"",
    "delId\"",
    "t\":\"/",
    "t\": \"/",
];

/// Whether the bytes after a slash are a command's name, and not the rest of a path.
pub fn is_slash_command(rest: &[u8]) -> bool {
    let end = rest.iter().position(|byte| b"/\n \"\\".contains(byte));
    end.is_some_and(|end| end > 0 && !b"/\n".contains(&rest[end]))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Who {
    User,
    Model,
    Preloaded,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The same in every copy of the record: the tool id, or the record's uuid.
    pub key: String,
    pub name: String,
    pub who: Who,
    pub at: Time,
    /// The skill's folder. Empty if the body came without one, as a command's does.
    pub base: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Found {
    Use(Call),
    Failure(Call),
    /// The folder of a use that was found earlier.
    Base {
        key: String,
        base: String,
    },
    /// The folder of a skill that ran in this file's subagent.
    Fork(String),
    /// A line that is no JSON, and may have held a use.
    Damage,
    Listing {
        sent: std::sync::Arc<RecordedListing>,
        at: Time,
        version: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Awaits {
    Result,
    /// A meta child, which shows that the tags were not pasted.
    Body,
    ForkOutput,
}

/// What has to be remembered between two lines, and so between two scans. It holds no prompt text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tracker {
    /// The folder that the session started in, and when.
    pub start: Option<(String, Time)>,
    pub version: Option<String>,
    pub model: Option<String>,
    pub sidechain: bool,
    listed: bool,
    waiting: Vec<(Awaits, Call)>,
    /// A record whose child may hold the body of the model's latest use, and that use.
    chain: Option<(String, Call)>,
    /// The folder last seen for each name, because a repeat names none.
    bases: BTreeMap<String, String>,
}

/// Listings that were read lately, by their raw text. Most sessions repeat one.
#[derive(Default)]
pub struct Recent(FxHashMap<String, Option<std::sync::Arc<RecordedListing>>>);

impl Tracker {
    /// Texts that the lines answering the open calls must hold.
    pub fn awaited(&self) -> impl Iterator<Item = &str> {
        self.waiting
            .iter()
            .map(|(_, call)| call.key.as_str())
            .chain(self.start.is_none().then_some("\"cwd\""))
    }

    pub fn feed(&mut self, line: &str, recent: &mut Recent, found: &mut Vec<Found>) {
        let record = match serde_json::from_str::<Record<'_>>(line) {
            Ok(record) => record,
            // JSON of another shape is some other kind of record.
            Err(error) => return found.extend((!error.is_data()).then_some(Found::Damage)),
        };
        let stated = record.timestamp.as_deref().and_then(Time::parse);
        if let (None, Some(cwd), Some(at)) = (&self.start, record.cwd.as_deref(), stated) {
            self.start = Some((cwd.to_owned(), at));
            self.sidechain = record.is_sidechain == Some(true);
        }
        self.version = record
            .version
            .as_deref()
            .map(str::to_owned)
            .or(self.version.take());
        let at = stated
            .or(self.start.as_ref().map(|(_, at)| *at))
            .unwrap_or_default();
        match record.kind.as_deref() {
            Some("assistant") => {
                // What the model answers was a prompt, however much it looked like a command.
                self.waiting
                    .retain(|(_, call)| Some(call.key.as_str()) != record.parent_uuid.as_deref());
                record
                    .blocks()
                    .iter()
                    .for_each(|block| self.call(block, at));
            }
            Some("user" | "system") if record.is_compact_summary != Some(true) => {
                self.reply(&record, at, found)
            }
            Some("attachment") => self.attachment(&record, at, recent, found),
            _ => {}
        }
    }

    fn wait(&mut self, awaits: Awaits, key: &str, name: &str, who: Who, at: Time) {
        // Whatever is no name, such as the rest of a prompt, must not be kept.
        if key.is_empty()
            || name.is_empty()
            || name.len() > 256
            || self.waiting.iter().any(|(_, call)| call.key == key)
        {
            return;
        }
        if self.waiting.len() == MAX_WAITING {
            self.waiting.remove(0);
        }
        self.waiting.push((
            awaits,
            Call {
                key: key.to_owned(),
                name: name.to_owned(),
                who,
                at,
                base: None,
            },
        ));
    }

    fn take(&mut self, key: Option<&str>) -> Option<(Awaits, Call)> {
        let at = self
            .waiting
            .iter()
            .position(|(_, call)| Some(call.key.as_str()) == key)?;
        Some(self.waiting.remove(at))
    }

    fn call(&mut self, block: &Block<'_>, at: Time) {
        #[derive(Deserialize)]
        #[serde(bound = "'de: 'a")]
        struct Input<'a> {
            skill: Option<Text<'a>>,
            command: Option<Text<'a>>,
        }
        if block.kind.as_deref() != Some("tool_use")
            || !matches!(block.name.as_deref(), Some("Skill" | "SlashCommand"))
        {
            return;
        }
        let (Some(id), Some(input)) = (block.id.as_deref(), open::<Input<'_>>(block.input)) else {
            return;
        };
        let name = input.skill.as_deref().or(input
            .command
            .as_deref()
            .and_then(|line| line.split_whitespace().next()));
        self.wait(
            Awaits::Result,
            id,
            name.unwrap_or_default().trim().trim_start_matches('/'),
            Who::Model,
            at,
        );
    }

    fn reply(&mut self, record: &Record<'_>, at: Time, found: &mut Vec<Found>) {
        let blocks = record.blocks();
        let (uuid, parent) = (
            record.uuid.as_deref().unwrap_or_default(),
            record.parent_uuid.as_deref(),
        );
        for block in blocks
            .iter()
            .filter(|block| block.kind.as_deref() == Some("tool_result"))
        {
            let Some((_, mut call)) = self.take(block.tool_use_id.as_deref()) else {
                continue;
            };
            if block.is_error == Some(true) {
                found.push(Found::Failure(call));
                continue;
            }
            call.base = self.bases.get(&call.name).cloned();
            self.chain = Some((uuid.to_owned(), call.clone()));
            found.push(Found::Use(call));
        }
        let mut texts = blocks.iter().filter_map(|block| block.text.as_deref());
        let Some(text) = texts.next() else { return };
        let base = [text]
            .into_iter()
            .chain(texts)
            .find_map(|text| text.strip_prefix(BASE)?.lines().next())
            .map(str::trim_end);
        let (is_user, is_meta) = (
            record.kind.as_deref() == Some("user"),
            record.is_meta == Some(true),
        );
        let tagged = text
            .starts_with("<command-message>")
            .then(|| between(text, "<command-name>", "</command-name>"))
            .flatten();
        let tagged = tagged
            .map(|name| name.trim().trim_start_matches('/'))
            .filter(|_| is_user);

        match self.take(parent) {
            Some((Awaits::Body, call))
                if is_user && is_meta && !text.starts_with("<local-command-") =>
            {
                found.push(Found::Use(Call {
                    base: Some(base.unwrap_or_default().to_owned()),
                    ..call.clone()
                }));
                return self.remember(call.name, base);
            }
            Some((Awaits::ForkOutput, call)) if text.starts_with("<local-command-stdout>") => {
                let name = between(text, "\"skillName\":\"", "\"").map_or(call.name, str::to_owned);
                return found.extend(
                    (!text.contains(FORK_REFUSED)).then_some(Found::Use(Call { name, ..call })),
                );
            }
            _ => {}
        }
        let chained = self
            .chain
            .take_if(|(last, _)| Some(last.as_str()) == parent)
            .map(|(_, call)| call);
        match (tagged, chained) {
            // The first Skill tool echoed the command's tags. That is the same use.
            (Some(name), Some(call)) if call.name == name => {
                self.chain = Some((uuid.to_owned(), call))
            }
            (Some(name), _) if is_meta => {
                let call = Call {
                    key: uuid.to_owned(),
                    name: name.to_owned(),
                    who: Who::Preloaded,
                    at,
                    base: base.map(str::to_owned),
                };
                found.extend(
                    (text.contains("<skill-format>") && !uuid.is_empty())
                        .then_some(Found::Use(call)),
                );
            }
            (Some(name), _) => self.wait(Awaits::Body, uuid, name, Who::User, at),
            (None, chained)
                if is_meta && (chained.is_some() || record.source_tool_use_id.is_some()) =>
            {
                let source = record.source_tool_use_id.as_deref();
                let call = chained.filter(|call| source.is_none_or(|source| source == call.key));
                let key = source
                    .or(call.as_ref().map(|call| call.key.as_str()))
                    .unwrap_or_default()
                    .to_owned();
                if !REPEATS.iter().any(|start| text.starts_with(start)) {
                    found.push(Found::Base {
                        key,
                        base: base.unwrap_or_default().to_owned(),
                    });
                }
                if let Some(call) = call {
                    self.remember(call.name.clone(), base);
                    self.chain = base.is_none().then(|| (uuid.to_owned(), call));
                }
            }
            _ if parent.is_none() && record.agent_id.is_some() => {
                found.extend(base.map(|base| Found::Fork(base.to_owned())))
            }
            _ if is_user && !is_meta && !self.sidechain => {
                let name = text
                    .strip_prefix('/')
                    .and_then(|rest| rest.split(char::is_whitespace).next())
                    .filter(|name| !name.contains('/'));
                self.wait(
                    Awaits::ForkOutput,
                    uuid,
                    name.unwrap_or_default(),
                    Who::User,
                    at,
                );
            }
            _ => {}
        }
    }

    fn remember(&mut self, name: String, base: Option<&str>) {
        self.bases.extend(base.map(|base| (name, base.to_owned())));
    }

    fn attachment(
        &mut self,
        record: &Record<'_>,
        at: Time,
        recent: &mut Recent,
        found: &mut Vec<Found>,
    ) {
        // A prompt that only looks like a command is followed by attachments, and never by a command's output.
        self.waiting.retain(|(awaits, call)| {
            *awaits != Awaits::ForkOutput
                || Some(call.key.as_str()) != record.parent_uuid.as_deref()
        });
        let Some(attachment) = record
            .attachment
            .as_ref()
            .filter(|_| !self.sidechain && !self.listed)
        else {
            return;
        };
        self.model = attachment
            .identity
            .as_ref()
            .and_then(|identity| identity.model_id.as_deref())
            .map(str::to_owned)
            .or(self.model.take());
        let is_listing = attachment.kind.as_deref() == Some("skill_listing")
            && attachment.is_initial != Some(false);
        let Some(raw) = attachment
            .content
            .filter(|_| is_listing)
            .map(|raw| raw.get())
        else {
            return;
        };
        let sent = recent.0.get(raw).cloned().unwrap_or_else(|| {
            let sent = RecordedListing::read(attachment).map(std::sync::Arc::new);
            if recent.0.len() == MAX_RECENT {
                recent.0.clear();
            }
            recent.0.insert(raw.to_owned(), sent.clone());
            sent
        });
        // What is cached was judged by another record's count.
        let sent = sent.filter(|sent| {
            attachment
                .skill_count
                .is_none_or(|count| count == sent.count())
        });
        self.listed = sent.is_some();
        found.extend(sent.map(|sent| Found::Listing {
            sent,
            at,
            version: self.version.clone(),
        }));
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
