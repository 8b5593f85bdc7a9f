//! What the usage scan asks of an agent: a reader for its transcripts, and what such a reader yields.

pub mod jsonl;
pub mod lines;
pub mod parser;

use crate::disk::Stamp;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use strum::{EnumString, IntoStaticStr};

/// An agent's transcript format.
pub trait Format: Debug + Sync {
    /// The agent's name in the ledger. It never changes.
    fn agent(&self) -> &'static str;

    /// Starts at 1. Raise it whenever the reader would find something else in the same file, or its cursor
    /// changes shape: every transcript is then read again, and the older records are corrected.
    fn reader_version(&self) -> u32;

    fn is_transcript(&self, path: &Path) -> bool;

    /// Whether to look into this folder, which is given from the top of the transcript folder.
    fn may_hold_transcripts(&self, _subfolder: &Path) -> bool {
        true
    }

    /// A second file that is part of the transcript at `path`, as a database's write-ahead log is.
    fn companion(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Changes whenever the transcript does.
    fn stamp(&self, path: &Path, metadata: &Metadata) -> Stamp {
        let mut stamp = Stamp::from(metadata);
        if let Some(companion) = self.companion(path).and_then(|file| Stamp::of(&file)) {
            stamp.size += companion.size;
            stamp.revision = stamp.revision.wrapping_add(companion.revision);
        }
        stamp
    }

    /// A reader for one thread. It may keep buffers and caches from one file to the next.
    fn reader(&self) -> Box<dyn Reader>;

    /// Whether the file still holds all that was read up to `cursor`, which may be another version's.
    /// When in doubt the answer is no, and no record is withdrawn.
    fn still_holds(&self, _path: &Path, _cursor: &Cursor) -> bool {
        false
    }
}

pub trait Reader {
    fn read(&mut self, request: &ReadRequest<'_>) -> io::Result<Reading>;
}

pub struct ReadRequest<'a> {
    /// The transcript folder that `path` is in.
    pub folder: &'a Path,
    pub path: &'a Path,
    /// What `~` stood for.
    pub home: &'a Path,
    /// Where this same version of the reader stopped. The reader starts again if the file was rewritten since.
    pub resume_from: Option<&'a Bookmark>,
    pub progress: &'a ScanProgress,
}

/// How far a scan is, in bytes.
#[derive(Debug, Default)]
pub struct ScanProgress {
    pub done: AtomicU64,
    pub total: AtomicU64,
    pub cancelled: AtomicBool,
    /// How many cores the scan leaves to others.
    pub spare_cores: usize,
}

impl ScanProgress {
    pub fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

/// How far a file was read, and what the file was like then.
#[derive(Clone, Debug)]
pub struct Bookmark {
    pub stamp: Stamp,
    pub cursor: Cursor,
}

/// What a reader needs to go on where it stopped. Only that reader understands it.
/// It is stored, so it must hold no prompt text.
#[derive(Clone, Debug)]
pub struct Cursor(pub String);

/// The result of reading one file.
pub struct Reading {
    pub bookmark: Bookmark,
    /// Whether the read went on from the request's bookmark, so that `findings` has only what is new.
    pub resumed: bool,
    pub session: SessionInfo,
    pub findings: Vec<Finding>,
    pub flaw: Option<Flaw>,
}

impl Reading {
    /// Nothing has been found yet in the file with this stamp.
    pub fn empty(stamp: Stamp) -> Reading {
        let cursor = Cursor(String::new());
        Reading {
            bookmark: Bookmark { stamp, cursor },
            resumed: false,
            session: SessionInfo::default(),
            findings: Vec::new(),
            flaw: None,
        }
    }
}

/// What a file says about its session, as far as it has been read.
#[derive(Debug, Default)]
pub struct SessionInfo {
    /// The same for a session's own file and for those of its subagents.
    pub id: String,
    /// The id that the records give, which a file keeps when it is moved, copied or renamed.
    pub recorded_id: Option<String>,
    pub is_subagent: bool,
    pub mode: Option<SessionMode>,
    pub start: Option<SessionStart>,
    pub last_active: Option<Time>,
    /// The agent's release.
    pub version: Option<String>,
    pub model: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum SessionMode {
    Interactive,
    /// Started by a script or another program.
    Headless,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SessionStart {
    pub cwd: String,
    pub at: Time,
}

#[derive(Debug)]
pub enum Finding {
    Use(Call),
    /// A call that was refused or failed.
    Failure(Call),
    /// A refused call of a word that the user typed and the agent did not know. It may be a skill that was put
    /// away, or any text at all, so it must not be stored unless it turns out to be a skill's name.
    UnknownName(Call),
    /// A record that looks like a use, in a shape that the reader does not know. It may be any skill's.
    Unreadable {
        key: String,
        at: Time,
    },
    /// A path or a hook's output, in which a skill's name may stand. Only such names may be stored.
    Touch {
        how: Touch,
        text: String,
        at: Time,
    },
    PluginCall(PluginCall),
    Act(Act),
    /// In a file that holds many sessions, the one that the next findings are from.
    Session(SessionInfo),
    /// The skill's folder, for a use that was found earlier.
    Base {
        key: String,
        base: String,
    },
    /// The folder of the skill that this file's subagent was forked to run.
    Fork {
        base: String,
    },
    /// The listing that the session started with.
    Listing {
        listing: Arc<RecordedListing>,
        at: Time,
        version: Option<String>,
    },
    /// The subagents that the session started with.
    Subagents(Arc<RecordedListing>),
    HookText(HookText),
}

/// A way in which a session reaches a skill without calling it. It is too weak a sign to count as a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Touch {
    /// It read one of the skill's files, or ran one.
    Opened,
    /// A hook named the skill to the model.
    Handed,
}

/// How much text hooks added to a session's start, in columns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HookText {
    pub total: usize,
    /// By the digest of each hook's command, which may hold a secret.
    pub by_hook: BTreeMap<String, usize>,
}

/// One attempt to run a skill.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// The same in every copy of the record, so that a copied or branched session counts it once.
    pub key: String,
    pub name: String,
    pub who: Who,
    pub at: Time,
    /// The skill's folder: empty if it ran without one, as a command does, and `None` if that is not known.
    pub base: Option<String>,
}

impl Call {
    /// One whose folder is not known.
    pub fn new(key: &str, name: &str, who: Who, at: Time) -> Call {
        Call {
            key: key.to_owned(),
            name: name.to_owned(),
            who,
            at,
            base: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Who {
    User,
    Model,
    /// A subagent's definition names the skill.
    Preloaded,
}

/// Something that a turn did with a skill, for an agent that has no calls. Together, a turn's acts on one skill are
/// one use or none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Act {
    /// The same in every copy of the record.
    pub turn: String,
    pub kind: ActKind,
    pub name: String,
    /// The skill's folder, as the log has it.
    pub folder: String,
    pub at: Time,
}

impl Act {
    /// The key of the call in which a turn asks for a skill.
    pub fn request_key(turn: &str, name: &str) -> String {
        format!("{turn} {name}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ActKind {
    /// The user named it in the prompt.
    Mention,
    Read,
    /// One of its scripts was run.
    Run,
    Edit,
}

/// A call of something that a plugin brings besides skills.
#[derive(Clone, Debug)]
pub struct PluginCall {
    pub part: PluginPart,
    /// As the agent spells it, with the plugin's name in it.
    pub name: String,
    pub at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum PluginPart {
    Subagent,
    Server,
}

/// Something wrong with a file, which may have hidden a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    NotJsonLines,
    LineTooLong,
    DamagedLine,
    /// Its records are in a format that the reader does not know.
    NotUnderstood,
}

/// The form in the ledger: a line for each entry, with a mark, the width and the name, as in `+42 deploy`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RecordedListing(pub String);

const WHOLE: &str = "+";
const CAPPED: &str = "~";
const NAME_ONLY: &str = "-";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordedEntry<'a> {
    pub name: &'a str,
    pub width: usize,
    pub described: bool,
    /// Whether the description was cut short.
    pub capped: bool,
}

impl RecordedListing {
    pub fn push(&mut self, entry: RecordedEntry<'_>) {
        let mark = if !entry.described {
            NAME_ONLY
        } else if entry.capped {
            CAPPED
        } else {
            WHOLE
        };
        writeln!(self.0, "{mark}{} {}", entry.width, entry.name).expect("a string can grow");
    }

    pub fn count(&self) -> usize {
        memchr::memchr_iter(b'\n', self.0.as_bytes()).count()
    }

    pub fn entries(&self) -> impl Iterator<Item = RecordedEntry<'_>> {
        self.0.lines().filter_map(parse_entry)
    }
}

fn parse_entry(line: &str) -> Option<RecordedEntry<'_>> {
    let (mark, rest) = line.split_at_checked(1)?;
    let (width, name) = rest.split_once(' ')?;
    Some(RecordedEntry {
        name,
        width: width.parse().ok()?,
        described: mark != NAME_ONLY,
        capped: mark == CAPPED,
    })
}
