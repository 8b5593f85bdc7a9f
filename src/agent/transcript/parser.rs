//! What a reader of JSON lines must know of an agent's records. `jsonl` does the rest.

use super::lines::{last_timestamp, lossy};
use super::{Finding, ReadRequest, SessionInfo};
use crate::disk;
use crate::time::Time;
use aho_corasick::{AhoCorasick, Input, MatchKind, packed};
use memchr::memmem;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::{io, iter};

/// Follows the records of one log. It is stored in the cursor, so it must hold no text of a prompt, a command or
/// an output.
pub trait Parser: Clone + Default + Serialize + DeserializeOwned + 'static {
    /// What a thread keeps from one file to the next.
    type Cache: Default;

    /// The first marker from the index `from` on, and where it starts. A line is fed if it holds one.
    fn find_marker(bytes: &[u8], from: usize) -> Option<(usize, &'static str)>;

    /// Texts that make a line matter for now, such as the id of a call that has no result yet.
    fn awaited(&self) -> impl Iterator<Item = &str> {
        iter::empty()
    }

    /// Whether a line that was fed has shown the format to be understood, which spares `classify`.
    fn has_met_known_record(&self) -> bool {
        false
    }

    /// Only asked until a file has shown a known record.
    fn classify(_line: &str) -> serde_json::Result<LineKind> {
        Ok(LineKind::Known)
    }

    /// Fails for a record that matters and has a new shape.
    fn feed(&mut self, line: Line<'_>, context: &mut Context<'_, Self>) -> serde_json::Result<()>;

    /// Reads again what the cursor could not hold.
    fn resume(&mut self, _file: &mut File) -> io::Result<()> {
        Ok(())
    }

    /// What follows from the log as a whole, as far as it has been read.
    fn conclusions(&self, _last_active: Option<Time>) -> Vec<Finding> {
        Vec::new()
    }

    /// All but `last_active`.
    fn session(self, request: &ReadRequest<'_>, cache: &mut Self::Cache) -> SessionInfo;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// It opens a log, and does not show that the rest can be understood.
    Header,
    Known,
    Unknown,
}

/// A line that holds a marker or an awaited text.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub bytes: &'a [u8],
    pub offset: u64,
    /// The first marker in it. Empty if it has none.
    pub marker: &'static str,
}

impl<'a> Line<'a> {
    pub fn text(&self) -> std::borrow::Cow<'a, str> {
        lossy(self.bytes)
    }

    /// A line with no end may still be being written.
    pub fn is_finished(&self) -> bool {
        self.bytes.ends_with(b"\n")
    }

    pub fn holds(&self, text: &str) -> bool {
        memmem::find(self.bytes, text.as_bytes()).is_some()
    }
}

pub struct Context<'a, P: Parser> {
    pub request: &'a ReadRequest<'a>,
    pub cache: &'a mut P::Cache,
    pub findings: Vec<Finding>,
    /// When the file was last written.
    pub modified: Time,
    /// A line that is not JSON may have held a use.
    pub has_damaged_line: bool,
}

impl<P: Parser> Context<'_, P> {
    /// A use with no date must not look old.
    pub fn time(&self, timestamp: Option<&str>) -> Time {
        timestamp.and_then(Time::parse).unwrap_or(self.modified)
    }

    /// Notes a record that may be a use and cannot be read.
    pub fn add_unreadable(&mut self, line: Line<'_>) {
        self.findings.push(Finding::Unreadable {
            key: disk::digest(line.bytes.trim_ascii_end()),
            at: last_timestamp(line.bytes).unwrap_or(self.modified),
        });
    }
}

/// Texts that are all searched for in one pass. That is fast only while the first four bytes of each are rare.
pub struct Markers {
    texts: &'static [&'static str],
    finder: Finder,
}

enum Finder {
    /// One text is found four times as fast as several.
    Single(Box<memmem::Finder<'static>>),
    /// It is asked for by name. `AhoCorasick` and `Regex` may look for one byte in its place, such as a
    /// quote that the texts share, which is far slower.
    Vectorised(packed::Searcher),
    /// For a processor that lacks the instructions.
    Plain(AhoCorasick),
}

impl Markers {
    pub fn new(texts: &'static [&'static str]) -> Markers {
        let finder = match packed::Searcher::new(texts) {
            _ if texts.len() == 1 => Finder::Single(Box::new(memmem::Finder::new(texts[0]))),
            Some(searcher) => Finder::Vectorised(searcher),
            None => {
                let mut builder = AhoCorasick::builder();
                builder.match_kind(MatchKind::LeftmostFirst);
                Finder::Plain(builder.build(texts).expect("the markers are valid"))
            }
        };
        Markers { texts, finder }
    }

    /// The first marker from the index `from` on, and where it starts.
    pub fn find(&self, bytes: &[u8], from: usize) -> Option<(usize, &'static str)> {
        let span = from..bytes.len();
        let hit = match &self.finder {
            Finder::Single(finder) => {
                return Some((from + finder.find(&bytes[span])?, self.texts[0]));
            }
            Finder::Vectorised(searcher) => searcher.find_in(bytes, span.into()),
            Finder::Plain(automaton) => automaton.find(Input::new(bytes).span(span)),
        }?;
        Some((hit.start(), self.texts[hit.pattern().as_usize()]))
    }
}
