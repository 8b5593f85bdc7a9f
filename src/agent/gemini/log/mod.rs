//! Reads Gemini CLI's chats, in `tmp/PROJECT/chats/`. A use is a call of `activate_skill` that succeeded.

mod records;

use super::skills::settings::Settings;
use crate::agent::gemini::GEMINI;
use crate::agent::inventory::search::Search;
use crate::agent::transcript::jsonl::JsonLinesReader;
use crate::agent::transcript::parser::{Context, Line, LineKind, Markers, Parser};
use crate::agent::transcript::{
    Finding, Flaw, Format, ReadRequest, Reader, Reading, SessionInfo, SessionStart,
};
use crate::disk::{self, Stamp, View};
use crate::env::{Env, leaf, parent};
use crate::platform::Platform;
use crate::time::{DAY, Time};
use records::{Header, Message, Outline, WholeChat};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How long Gemini CLI keeps a chat, unless its settings say otherwise.
const KEEPS_DAYS: i64 = 30;

const CHATS: &str = "chats";
const HEADER: &str = "nId\"";

static MARKERS: LazyLock<Markers> = LazyLock::new(|| Markers::new(&["e_skill\""]));

pub fn paths(env: &Env) -> Vec<PathBuf> {
    let own = GEMINI.folder(env);
    let mut paths = vec![own.join("tmp")];
    // Under the sandbox of macOS it cannot write to its own folder.
    let sandboxed = parent(&own).join(".cache/.gemini/tmp");
    if sandboxed.exists() {
        paths.push(sandboxed);
    }
    paths
}

/// For how many days back all chats are sure to be there. Each project's settings may differ, so
/// the shortest retention counts, and none counts as longer than the default.
pub fn keeps_days(env: &Env) -> i64 {
    let settings = Settings::load(&mut Search::new(GEMINI, env, &View::default()));
    if runs_in_container(env, &settings.sandbox) {
        return 0;
    }
    let mut limits = Vec::new();
    for retention in &settings.retentions {
        if retention["enabled"] == false {
            continue;
        }
        limits.extend(retention["maxAge"].as_str().and_then(in_days));
        if let Some(count) = retention["maxCount"].as_u64() {
            limits.extend(days_within(count as usize, env));
        }
    }
    limits.into_iter().fold(KEEPS_DAYS, i64::min)
}

/// There its chats go to a folder that is deleted when it exits.
fn runs_in_container(env: &Env, setting: &Value) -> bool {
    let chosen = match env.var("GEMINI_SANDBOX") {
        Some(name) => name.trim().to_lowercase().into(),
        None if setting["enabled"] == true => {
            setting.get("command").cloned().unwrap_or(true.into())
        }
        None => setting.clone(),
    };
    if chosen == true || chosen == "true" || chosen == "1" {
        return env.platform != Platform::MacOs;
    }
    chosen == "docker" || chosen == "podman" || chosen == "runsc"
}

/// `36h`, `7d`, `2w` or `1m`, rounded down.
fn in_days(age: &str) -> Option<i64> {
    let (number, unit) = age.split_at_checked(age.len().checked_sub(1)?)?;
    let number = i64::from(number.parse::<u32>().ok()?);
    match unit {
        "h" => Some(number / 24),
        "d" => Some(number),
        "w" => Some(number * 7),
        "m" => Some(number * 30),
        _ => None,
    }
}

/// How far back the chats reach in the projects that have as many as they may keep.
fn days_within(max_count: usize, env: &Env) -> Option<i64> {
    let mut oldest_chats = Vec::new();
    for project in paths(env).iter().flat_map(|folder| disk::children(folder)) {
        let mut chats = disk::children(&project.join(CHATS));
        chats.retain(|chat| leaf(chat).starts_with("session-"));
        // The session that deleted the others counted too, and leaves no file if it was empty.
        if chats.len() + 1 >= max_count {
            let times = chats.iter().filter_map(|chat| disk::modified(chat));
            oldest_chats.extend(times.min());
        }
    }
    let latest = oldest_chats.into_iter().max()?;
    Some(((env.now().0 - latest.0) / DAY).max(0))
}

#[derive(Debug)]
pub struct GeminiChats;

impl Format for GeminiChats {
    fn agent(&self) -> &'static str {
        GEMINI.name()
    }

    fn reader_version(&self) -> u32 {
        3
    }

    /// A session's file may have any ending, so that a new format is noticed. A subagent's is one folder deeper.
    fn is_transcript(&self, path: &Path) -> bool {
        let name = leaf(path);
        let is_passing = name.ends_with(".lock") || name.contains(".tmp");
        let is_json = name.ends_with(".jsonl") || name.ends_with(".json");
        let mut above = path.ancestors().skip(1).take(2);
        let is_in_chats = above.any(|folder| folder.ends_with(CHATS));
        is_in_chats && !is_passing && (is_json || name.starts_with("session-"))
    }

    fn may_hold_transcripts(&self, subfolder: &Path) -> bool {
        subfolder.iter().nth(1).is_none_or(|name| name == CHATS)
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<ChatReader>::default()
    }
}

#[derive(Default)]
struct ChatReader(JsonLinesReader<ChatParser>);

impl Reader for ChatReader {
    fn read(&mut self, request: &ReadRequest<'_>) -> io::Result<Reading> {
        if request.path.extension().is_some_and(|end| end == "json") {
            return read_whole_chat(request);
        }
        self.0.read(request)
    }
}

/// Older releases wrote a chat as one JSON object.
fn read_whole_chat(request: &ReadRequest<'_>) -> io::Result<Reading> {
    let file = disk::open(request.path)?;
    let metadata = file.metadata()?;
    let modified = Time::from(metadata.modified()?);
    let mut reading = Reading::empty(Stamp::from(&metadata));
    request.progress.advance(metadata.len());
    let chat: WholeChat = match serde_json::from_reader(BufReader::new(file)) {
        Ok(chat) => chat,
        Err(error) if error.is_io() => return Err(error.into()),
        Err(_) => {
            reading.flaw = Some(Flaw::NotUnderstood);
            return Ok(reading);
        }
    };
    let mut parser = ChatParser::default();
    parser.open(chat.header, modified);
    reading.session = parser.session(request, &mut BTreeMap::new());
    for (index, message) in chat.messages.iter().enumerate() {
        let at = message.timestamp.as_deref().and_then(Time::parse);
        reading.session.last_active = reading.session.last_active.max(at);
        if message.add_uses(modified, &mut reading.findings).is_err() {
            reading.findings.push(Finding::Unreadable {
                key: format!("{} {index}", reading.session.id),
                at: at.unwrap_or(modified),
            });
        }
    }
    Ok(reading)
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct ChatParser {
    id: Option<String>,
    started: Option<Time>,
    is_subagent: bool,
}

impl ChatParser {
    fn open(&mut self, header: Header, modified: Time) {
        let started = header.start_time.as_deref().and_then(Time::parse);
        self.started = Some(started.unwrap_or(modified));
        self.is_subagent = header.kind.as_deref() == Some("subagent");
        self.id = header.session_id;
    }
}

impl Parser for ChatParser {
    /// Each project's path, by the name of its folder in `tmp`.
    type Cache = BTreeMap<OsString, Option<String>>;

    fn find_marker(bytes: &[u8], from: usize) -> Option<(usize, &'static str)> {
        MARKERS.find(bytes, from)
    }

    fn awaited(&self) -> impl Iterator<Item = &str> {
        self.id.is_none().then_some(HEADER).into_iter()
    }

    fn classify(line: &str) -> serde_json::Result<LineKind> {
        Ok(serde_json::from_str::<Outline>(line)?.kind())
    }

    fn feed(&mut self, line: Line<'_>, context: &mut Context<'_, Self>) -> serde_json::Result<()> {
        let text = line.text();
        if self.id.is_none() && line.holds(HEADER) {
            self.open(serde_json::from_str(&text)?, context.modified);
        }
        // The lines that edit the history have their messages one level down, and so give nothing.
        let message: Message = serde_json::from_str(&text)?;
        message.add_uses(context.modified, &mut context.findings)
    }

    fn session(self, request: &ReadRequest<'_>, projects: &mut Self::Cache) -> SessionInfo {
        let slug = request
            .path
            .iter()
            .nth(request.folder.iter().count())
            .unwrap_or_default();
        let known = projects.entry(slug.to_owned());
        let cwd = known
            .or_insert_with(|| start_folder(request.folder, slug))
            .clone();
        SessionInfo {
            id: self.id.unwrap_or_else(|| leaf(request.path)),
            is_subagent: self.is_subagent,
            start: cwd
                .zip(self.started)
                .map(|(cwd, at)| SessionStart { cwd, at }),
            ..SessionInfo::default()
        }
    }
}

/// A chat does not name its project. Where that cannot be found out, its uses count all the same, in no project.
fn start_folder(tmp: &Path, slug: &OsStr) -> Option<String> {
    #[derive(Deserialize)]
    struct Registry {
        /// The name of each project's folder in `tmp`, by the project's path.
        projects: BTreeMap<String, String>,
    }
    const MAX_BYTES: u64 = 4096;

    let marker = tmp.join(slug).join(".project_root");
    if let Ok(Some(root)) = disk::text(&marker, MAX_BYTES) {
        return Some(root.trim_end_matches(['\r', '\n']).to_owned());
    }
    let registry = parent(tmp).join("projects.json");
    let registry: Registry = disk::json(&registry).ok()??;
    let mut projects = registry.projects.into_iter();
    let (root, _) = projects.find(|(_, name)| name.as_str() == slug)?;
    Some(root)
}
