//! A listing that an agent really sent, reduced to names and widths.

use std::fmt::Write;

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
