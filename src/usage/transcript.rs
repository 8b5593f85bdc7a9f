//! Reads what is new in one transcript: one pass finds the few lines that matter, and only those are parsed.

use crate::agent::claude::records::lossy;
use crate::agent::claude::uses::{Call, Found, MARKERS, Recent, Tracker, is_slash_command};
use crate::disk::Stamp;
use crate::time::Time;
use aho_corasick::{AhoCorasick, Input, MatchKind};
use memchr::{memchr, memmem, memrchr};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::LazyLock;

/// Small enough to stay in the processor's cache between the read and the search.
const CHUNK: usize = 128 << 10;
const MAX_LINE: usize = 64 << 20;
const ANCHOR: u64 = 1024;

static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(MARKERS)
        .expect("the markers are valid")
});

/// Where a read ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The end of the last whole line.
    offset: u64,
    /// A hash of the file's first bytes and of those before `offset`, to tell an append from a rewrite.
    /// A build that hashes differently only reads the file again.
    anchor: String,
    tracker: Tracker,
    last: Option<Time>,
}

pub struct Reading {
    pub stamp: Stamp,
    pub progress: Progress,
    pub found: Vec<Found>,
    /// The tracker after a last line with no line end, too.
    pub seen: Tracker,
    pub last: Option<Time>,
    /// What the user should hear of it.
    pub flaw: Option<&'static str>,
}

/// What a thread keeps from one file to the next.
#[derive(Default)]
pub struct Scratch {
    buffer: Vec<u8>,
    recent: Recent,
}

/// `advance` hears of each chunk, and stops the read by returning false.
pub fn read(
    path: &Path,
    earlier: Option<(Stamp, Progress)>,
    scratch: &mut Scratch,
    advance: &dyn Fn(u64) -> bool,
) -> io::Result<Reading> {
    let mut file = File::open(path)?;
    let meta = file.metadata()?;
    let stamp = Stamp::from(&meta);
    let written = meta.modified().ok().map(Time::from);
    // A tool's result can hold any date, but no record is much later than the file's last write.
    let latest = written.map_or(Time(i64::MAX), |written| written.plus_days(1));
    let last_time = |lines: &[u8]| last_time(lines).filter(|time| *time <= latest);
    let mut progress = match earlier {
        Some((was, progress))
            if was.identity == stamp.identity
                && was.size < stamp.size
                && anchor(&mut file, progress.offset)? == progress.anchor =>
        {
            progress
        }
        _ => Progress::default(),
    };
    file.seek(SeekFrom::Start(progress.offset))?;
    advance(progress.offset);
    let Scratch { buffer, recent } = scratch;
    // The room that one very long line took is given back.
    buffer.truncate(8 * CHUNK);
    buffer.shrink_to(8 * CHUNK);
    let (mut found, mut held, mut flaw) = (Vec::new(), 0, None);
    // The bytes thrown away so far of a line that is over the limit.
    let mut skipped = 0;
    loop {
        if held > MAX_LINE {
            flaw = Some("a line is over the limit of 64 MB, and was skipped");
            (skipped, held) = (skipped + held as u64, 0);
        }
        if buffer.len() - held < CHUNK / 2 {
            buffer.resize(held + CHUNK, 0);
        }
        let end = buffer.len().min(held + CHUNK);
        let count = file.read(&mut buffer[held..end])?;
        if count == 0 {
            break;
        }
        if !advance(count as u64) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let filled = held + count;
        if progress.offset + skipped == 0 && held == 0 {
            flaw = is_foreign(&buffer[..filled]).then_some("it does not start with a line of JSON");
        }
        let Some(whole) = memrchr(b'\n', &buffer[held..filled]).map(|at| held + at + 1) else {
            held = filled;
            continue;
        };
        let start = if skipped > 0 {
            memchr(b'\n', &buffer[..whole]).map_or(0, |at| at + 1)
        } else {
            0
        };
        search(
            &buffer[start..whole],
            &mut progress.tracker,
            recent,
            &mut found,
        );
        progress.last = progress.last.max(last_time(&buffer[start..whole]));
        progress.offset += std::mem::take(&mut skipped) + whole as u64;
        buffer.copy_within(whole..filled, 0);
        held = filled - whole;
    }
    let flaw = flaw.or(found
        .contains(&Found::Damage)
        .then_some("a line is not JSON, and was skipped"));
    // A last line with no line end may be whole. It is read now, and again when its end comes.
    let mut seen = progress.tracker.clone();
    if skipped == 0 {
        search(&buffer[..held], &mut seen, recent, &mut found);
    }
    // A use with no date must not look old.
    for found in &mut found {
        if let Found::Use(Call {
            at: at @ Time(0), ..
        }) = found
        {
            *at = written.unwrap_or_default();
        }
    }
    progress.anchor = anchor(&mut file, progress.offset)?;
    Ok(Reading {
        stamp,
        last: progress.last.max(last_time(&buffer[..held])),
        progress,
        found,
        seen,
        flaw,
    })
}

/// Whether a file that starts so is something other than lines of JSON objects.
fn is_foreign(start: &[u8]) -> bool {
    let start = lossy(&start[..start.len().min(ANCHOR as usize)]);
    !(start.trim().is_empty() || start.trim_start().starts_with('{')) || start.contains("}\r{")
}

fn anchor(file: &mut File, offset: u64) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(2 * ANCHOR as usize);
    for start in [0, offset.saturating_sub(ANCHOR)] {
        file.seek(SeekFrom::Start(start))?;
        file.by_ref()
            .take(ANCHOR.min(offset))
            .read_to_end(&mut bytes)?;
    }
    Ok(format!("{:x}", FxBuildHasher.hash_one(bytes)))
}

fn search(lines: &[u8], tracker: &mut Tracker, recent: &mut Recent, found: &mut Vec<Found>) {
    let (mut from, mut marker) = (0, next_marker(lines, 0));
    while from < lines.len() {
        if marker < from {
            marker = next_marker(lines, from);
        }
        let nearer = |hit: usize, awaited: &str| {
            memmem::find(&lines[from..hit], awaited.as_bytes()).map_or(hit, |at| from + at)
        };
        let hit = tracker.awaited().fold(marker, nearer);
        if hit == lines.len() {
            return;
        }
        let start = memrchr(b'\n', &lines[from..hit]).map_or(from, |at| from + at + 1);
        let end = memchr(b'\n', &lines[hit..]).map_or(lines.len(), |at| hit + at);
        tracker.feed(&lossy(&lines[start..end]), recent, found);
        from = end + 1;
    }
}

fn next_marker(lines: &[u8], from: usize) -> usize {
    let counts = |hit: &aho_corasick::Match| {
        lines[hit.end() - 1] != b'/' || is_slash_command(&lines[hit.end()..])
    };
    FINDER
        .find_iter(Input::new(lines).span(from..lines.len()))
        .find(counts)
        .map_or(lines.len(), |hit| hit.start())
}

/// The last timestamp near the end of `lines`. The file's own time would do, but a copy changes it.
fn last_time(lines: &[u8]) -> Option<Time> {
    const KEY: &[u8] = b"\"timestamp\":";
    let value = lines[memmem::rfind(lines, KEY)? + KEY.len()..]
        .trim_ascii_start()
        .strip_prefix(b"\"")?;
    Time::parse(str::from_utf8(&value[..memchr(b'"', value)?]).ok()?)
}
