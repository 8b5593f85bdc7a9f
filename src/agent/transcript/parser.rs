//! What a reader of JSON lines must know of an agent's records. `jsonl` does the rest.

use super::lines::lossy;
use super::{Finding, ReadRequest, SessionInfo};
use crate::time::Time;
use regex::bytes::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io;

/// Follows the records of one log. It is stored in the cursor, so it must hold no text of a prompt, a command or
/// an output.
pub trait Parser: Clone + Default + Serialize + DeserializeOwned + 'static {
    /// What a thread keeps from one file to the next.
    type Cache: Default;

    /// A line is fed only if it holds one of these.
    fn markers() -> &'static Markers;

    /// Only asked until a file has shown a known record.
    fn classify(line: &str) -> serde_json::Result<LineKind>;

    /// Fails for a record that matters and has a new shape.
    fn feed(&mut self, line: Line<'_>, context: &mut Context<'_, Self>) -> serde_json::Result<()>;

    /// Reads again what the cursor could not hold.
    fn resume(&mut self, _file: &mut File) -> io::Result<()> {
        Ok(())
    }

    /// All but `last_active`.
    fn session(self, request: &ReadRequest<'_>) -> SessionInfo;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// It opens a log, and does not show that the rest can be understood.
    Header,
    Known,
    Unknown,
}

/// A line that holds a marker.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub bytes: &'a [u8],
    pub offset: u64,
    /// The first marker in it.
    pub marker: &'static str,
}

impl<'a> Line<'a> {
    pub fn text(&self) -> std::borrow::Cow<'a, str> {
        lossy(self.bytes)
    }

    pub fn holds(&self, text: &str) -> bool {
        memchr::memmem::find(self.bytes, text.as_bytes()).is_some()
    }
}

pub struct Context<'a, P: Parser> {
    pub request: &'a ReadRequest<'a>,
    pub cache: &'a mut P::Cache,
    pub findings: Vec<Finding>,
    /// When the file was last written.
    pub modified: Time,
}

impl<P: Parser> Context<'_, P> {
    /// A use with no date must not look old.
    pub fn time(&self, timestamp: Option<&str>) -> Time {
        timestamp.and_then(Time::parse).unwrap_or(self.modified)
    }
}

/// Texts that are all searched for in one pass. That is fast only while the first four bytes of each are rare.
pub struct Markers {
    texts: &'static [&'static str],
    /// A regex always picks the vectorised search for a few literals. `AhoCorasick` may look for their
    /// rarest bytes in its place, which is far slower on source code.
    finder: Regex,
}

impl Markers {
    pub fn new(texts: &'static [&'static str]) -> Markers {
        let literals: Vec<String> = texts.iter().map(|text| regex::escape(text)).collect();
        let finder = Regex::new(&literals.join("|")).expect("the markers are valid");
        Markers { texts, finder }
    }

    /// The first marker from the index `from` on, and where it starts.
    pub fn find(&self, bytes: &[u8], from: usize) -> Option<(usize, &'static str)> {
        let hit = self.finder.find_at(bytes, from)?;
        let text = self
            .texts
            .iter()
            .find(|text| text.as_bytes() == hit.as_bytes())?;
        Some((hit.start(), text))
    }
}
