//! Follows one rollout, and reports what each turn does with a skill.

use super::records::{
    Envelope, Item, Message, Record, SessionMeta, ToolCall, payload_of, required,
};
use super::shell::Shell;
use super::{Command, LISTING, RealPaths, Surroundings};
use crate::agent::codex::log;
use crate::agent::transcript::lines::line_at;
use crate::agent::transcript::parser::{self, Line, LineKind, Markers, Parser};
use crate::agent::transcript::{
    Act, ActKind, Call, Finding, ReadRequest, SessionInfo, SessionStart, Who,
};
use crate::env::{leaf, parent};
use crate::skill::candidate::{SKILL_FILE, folder_or_file};
use crate::skill::pattern;
use crate::time::Time;
use memchr::memmem::Finder;
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Result, from_str};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

// The ends of the records' types. A closing quote cannot match inside a string, where it is escaped.
const META: &str = "n_meta\"";
const TASK_STARTED: &str = "k_started\"";
const TURN_CONTEXT: &str = "rn_context\"";
const TOOL_OUTPUT: &str = "ll_output\"";
const EXECUTION: &str = "dExecution\"";
const MENTION: &str = "<skill>";
const MENTION_START: &str = "\"<skill>";
/// The end of `user.text`, the kind of a block that the user wrote.
const PROMPT: &str = "r.text\"";
const FRONTMATTER: &str = "description:";
const MARKER_TEXTS: [&str; 11] = [
    PROMPT,
    META,
    TASK_STARTED,
    TURN_CONTEXT,
    TOOL_OUTPUT,
    MENTION_START,
    LISTING,
    "n_call\"",
    "l_call\"",
    EXECUTION,
    "eChange\"",
];
const META_KEYS: [&str; 4] = ["\"id\":", "\"cwd\":", "\"cli_version\":", "\"source\":"];
const CONTEXT_KEYS: [&str; 2] = ["\"turn_id\":", "\"cwd\":"];
static MARKERS: LazyLock<Markers> = LazyLock::new(|| Markers::new(&MARKER_TEXTS));
static OUTPUT_KEYS: LazyLock<Markers> =
    LazyLock::new(|| Markers::new(&["stdout\":", "aggregated_output\":"]));
static SKILL_PARTS: LazyLock<Markers> = LazyLock::new(|| Markers::new(&[SKILL_FILE, "scripts"]));

static COMMAND_KEY: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\"command\":"));
static CWD_KEY: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\"cwd\":"));

// `$name`, wherever it stands in a prompt.
pattern!(TYPED_NAME, r"\$([0-9A-Za-z_:-]+)");

type Context<'a> = parser::Context<'a, RolloutParser>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RolloutParser {
    id: Option<String>,
    is_subagent: bool,
    start: Option<SessionStart>,
    version: Option<String>,
    /// A session can be resumed in another folder.
    cwd: Option<PathBuf>,
    turn: String,
    /// By call id, the acts that count once the output shows that they took place. A call that
    /// names a `SKILL.md` and could not be followed has none.
    awaited: BTreeMap<String, Vec<Act>>,
    listing_offset: Option<u64>,
    /// The line at that offset.
    #[serde(skip)]
    listing: Arc<[u8]>,
}

/// The turn and time of a record.
struct Moment {
    turn: String,
    at: Time,
}

impl Parser for RolloutParser {
    type Cache = RealPaths;

    fn find_marker(bytes: &[u8], from: usize) -> Option<(usize, &'static str)> {
        MARKERS.find(bytes, from)
    }

    fn has_met_known_record(&self) -> bool {
        !self.turn.is_empty()
    }

    fn classify(line: &str) -> Result<LineKind> {
        Ok(match from_str::<Record<'_, IgnoredAny>>(line)?.kind {
            "session_meta" => LineKind::Header,
            "event_msg" | "response_item" | "turn_context" | "compacted" => LineKind::Known,
            _ => LineKind::Unknown,
        })
    }

    fn feed(&mut self, line: Line<'_>, context: &mut Context<'_>) -> Result<()> {
        if line.marker == LISTING {
            self.listing_offset = Some(line.offset);
            self.listing = line.bytes.into();
            return Ok(());
        }
        if !self.is_worth_parsing(line) {
            return Ok(());
        }
        let text = match line.marker {
            META => shortened(line, ",\"base_instructions\":", &META_KEYS),
            TURN_CONTEXT => shortened(line, ",\"model\":", &CONTEXT_KEYS),
            _ => line.text(),
        };
        if line.marker == META {
            let record: Record<'_, SessionMeta> = from_str(&text)?;
            if record.kind == "session_meta" {
                self.open(record.payload, context.time(record.timestamp));
                return Ok(());
            }
        }
        let record: Record<'_, Envelope<'_>> = from_str(&text)?;
        match record.kind {
            "turn_context" | "event_msg" | "response_item" => self.follow(record, &text, context),
            _ => Ok(()),
        }
    }

    fn resume(&mut self, file: &mut File) -> io::Result<()> {
        if let Some(offset) = self.listing_offset {
            self.listing = line_at(file, offset)?.into();
        }
        Ok(())
    }

    fn session(self, request: &ReadRequest<'_>, _: &mut RealPaths) -> SessionInfo {
        SessionInfo {
            id: self.id.unwrap_or_else(|| leaf(request.path)),
            is_subagent: self.is_subagent,
            start: self.start,
            version: self.version,
            ..SessionInfo::default()
        }
    }
}

impl RolloutParser {
    fn is_worth_parsing(&self, line: Line<'_>) -> bool {
        match line.marker {
            // A subagent's file also has a copy of its parent's.
            META => self.start.is_none(),
            TASK_STARTED | TURN_CONTEXT | MENTION_START => true,
            PROMPT => line.holds("$"),
            TOOL_OUTPUT => !self.awaited.is_empty(),
            EXECUTION => may_name_skill(without_output(line.bytes)),
            _ => may_name_skill(line.bytes),
        }
    }

    fn open(&mut self, meta: SessionMeta, at: Time) {
        self.is_subagent = meta.is_subagent();
        self.cwd = meta.cwd.as_ref().map(PathBuf::from);
        self.start = meta.cwd.map(|cwd| SessionStart { cwd, at });
        self.id = meta.id;
        self.version = meta.cli_version;
    }

    fn follow(
        &mut self,
        record: Record<'_, Envelope<'_>>,
        line: &str,
        context: &mut Context<'_>,
    ) -> Result<()> {
        let at = context.time(record.timestamp);
        let envelope = record.payload;
        let kind = envelope.kind.unwrap_or(record.kind);
        if kind == "task_started" || self.turn.is_empty() {
            // A turn with no id is known by its start.
            self.turn = envelope.turn().map_or(at.rfc3339(), str::to_owned);
        }
        let turn = envelope.turn().unwrap_or(&self.turn).to_owned();
        let moment = Moment { turn, at };
        match (kind, &envelope.item) {
            ("turn_context", _) => {
                self.turn = moment.turn;
                self.cwd = envelope.cwd.map(PathBuf::from).or(self.cwd.take());
            }
            ("message", _) => self.message(&payload_of(line)?, &envelope, &moment, context)?,
            ("function_call" | "custom_tool_call", _) => {
                self.call(payload_of(line)?, &moment, context);
            }
            ("function_call_output" | "custom_tool_call_output", _) => {
                let call_id = envelope.call_id.ok_or(Error::missing_field("call_id"))?;
                let output = envelope.output.ok_or(Error::missing_field("output"))?;
                let Some(acts) = self.awaited.remove(&call_id) else {
                    return Ok(());
                };
                if acts.is_empty() && output.get().contains(FRONTMATTER) {
                    return Err(Error::custom("a skill was read in a new way"));
                }
                report(acts, output.get(), context);
            }
            ("item_completed", Some(item)) => self.complete(item, &moment, context)?,
            _ => {}
        }
        Ok(())
    }

    /// Codex follows a prompt with a message for each skill that it mentions, and says nothing of one that is off or
    /// gone.
    fn message(
        &self,
        message: &Message,
        envelope: &Envelope<'_>,
        moment: &Moment,
        context: &mut Context<'_>,
    ) -> Result<()> {
        if message.role != "user" {
            return Ok(());
        }
        for (index, block) in message.content.iter().enumerate() {
            let text = block.text.as_deref().unwrap_or_default();
            let is_typed = envelope.is_typed(index);
            // A subagent's prompts are the model's, or copies of its parent's.
            if is_typed && !self.is_subagent {
                for typed in TYPED_NAME.captures_iter(text) {
                    let request = request(&moment.turn, &typed[1], Who::User, moment.at);
                    context.findings.push(request);
                }
            } else if !is_typed && text.starts_with(MENTION) {
                let (name, file) = block
                    .skill()
                    .ok_or(Error::custom("a new form of mention"))?;
                let act = moment.act(ActKind::Mention, name, folder_or_file(Path::new(file)));
                context.findings.push(Finding::Act(act));
            }
        }
        Ok(())
    }

    fn call(&mut self, call: ToolCall, moment: &Moment, context: &mut Context<'_>) {
        let request = context.request;
        let shells = log::follow_commands(&call.name, &call.input, || self.shell(None, request));
        let mut acts = Vec::new();
        for shell in &shells {
            acts.extend(self.acts(shell, moment, context));
        }
        // Only a read depends on its output, and an interrupted call has none.
        let (reads, others): (Vec<Act>, Vec<Act>) =
            acts.into_iter().partition(|act| act.kind == ActKind::Read);
        report(others, "", context);
        // What a script puts together is known from its `CommandExecution`.
        let is_unknown =
            shells.is_empty() && call.name != "exec" && call.input.contains(SKILL_FILE);
        if !reads.is_empty() || is_unknown {
            self.awaited.insert(call.call_id, reads);
        }
    }

    fn complete(&self, item: &Item<'_>, moment: &Moment, context: &mut Context<'_>) -> Result<()> {
        let mut shell = self.shell(item.cwd(), context.request);
        if item.kind == "CommandExecution" && item.status != Some("declined") {
            required::<Command>(item.command)?.run_in(&mut shell);
        } else if item.kind == "FileChange" {
            let by_path: BTreeMap<String, IgnoredAny> = required(item.changes)?;
            for file in by_path.keys() {
                shell.touch(ActKind::Edit, file);
            }
        }
        let output = item.aggregated_output.map_or("", RawValue::get);
        report(self.acts(&shell, moment, context), output, context);
        Ok(())
    }

    fn shell(&self, cwd: Option<PathBuf>, request: &ReadRequest<'_>) -> Shell {
        let cwd = cwd.or_else(|| self.cwd.clone());
        Shell::new(cwd, request.home, parent(request.folder))
    }

    /// What `shell` has done to skills.
    fn acts(&self, shell: &Shell, moment: &Moment, context: &mut Context<'_>) -> Vec<Act> {
        let mut surroundings = Surroundings {
            home: context.request.home,
            codex_home: parent(context.request.folder),
            cwd: self.cwd.as_deref(),
            listing: &self.listing,
            real_paths: context.cache,
        };
        let mut acts = Vec::new();
        for touch in &shell.touches {
            if let Some(folder) = surroundings.skill_of(touch) {
                acts.push(moment.act(touch.kind, &leaf(folder), folder));
            }
        }
        acts
    }
}

impl Moment {
    fn act(&self, kind: ActKind, name: &str, folder: &Path) -> Act {
        Act {
            turn: self.turn.clone(),
            kind,
            name: name.to_owned(),
            folder: folder.display().to_string(),
            at: self.at,
        }
    }
}

fn may_name_skill(text: &[u8]) -> bool {
    SKILL_PARTS.find(text, 0).is_some()
}

/// A record that is mostly instructions, without its payload from `cut` on, if all of `keys` come before that.
fn shortened<'a>(line: Line<'a>, cut: &str, keys: &[&str]) -> Cow<'a, str> {
    let text = line.text();
    if let Some((head, _)) = text.split_once(cut)
        && keys.iter().all(|key| head.contains(key))
    {
        let head = head.to_owned() + "}}";
        if from_str::<Record<'_, IgnoredAny>>(&head).is_ok_and(|record| record.timestamp.is_some())
        {
            return head.into();
        }
    }
    text
}

/// Most of an execution's record is its output, which often has those words too. Where the command
/// and its folder come first, the rest need not be looked at.
fn without_output(line: &[u8]) -> &[u8] {
    let Some((output, _)) = OUTPUT_KEYS.find(line, 0) else {
        return line;
    };
    let head = &line[..output];
    if COMMAND_KEY.find(head).is_some() && CWD_KEY.find(head).is_some() {
        head
    } else {
        line
    }
}

/// A turn asks for a skill. That is a failed call unless the same turn has an act on the skill, which may come in a
/// later scan.
fn request(turn: &str, name: &str, who: Who, at: Time) -> Finding {
    Finding::UnknownName(Call::new(&Act::request_key(turn, name), name, who, at))
}

/// A read counts only if `output` shows the skill's frontmatter: it did not fail, and was not of a later page.
fn report(acts: Vec<Act>, output: &str, context: &mut Context<'_>) {
    for act in acts {
        if act.kind != ActKind::Read {
            context.findings.push(Finding::Act(act));
        } else if output.contains(&format!("/{}/{SKILL_FILE}: No such file", act.name)) {
            context
                .findings
                .push(request(&act.turn, &act.name, Who::Model, act.at));
        } else if output.contains(FRONTMATTER) {
            context.findings.push(Finding::Act(act));
        }
    }
}
