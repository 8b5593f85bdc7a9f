//! A listing that Claude Code really sent, reduced to names and widths, and what it teaches about a newer release.

use super::facts::FACTS;
use super::records::{Attachment, Text, open};
use crate::skill::bundled::Bundled;
use crate::skill::text::width;
use std::fmt::Write;

/// One line for each entry: a mark, the width, a space and the name. This is the form in the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RecordedListing(pub String);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordedEntry<'a> {
    pub name: &'a str,
    pub width: usize,
    pub described: bool,
    pub capped: bool,
}

impl RecordedListing {
    /// `None` if the record is cut or does not add up.
    pub fn read(attachment: &Attachment<'_>) -> Option<RecordedListing> {
        let content: Text<'_> = open(attachment.content)?;
        let stated: Option<Vec<Text<'_>>> = open(attachment.names);
        let names: Vec<&str> = match &stated {
            Some(names) => names.iter().map(|name| &**name).collect(),
            // Older releases record no names.
            None => content
                .lines()
                .filter_map(|line| line.strip_prefix("- ")?.split(": ").next())
                .collect(),
        };
        if names.is_empty()
            || attachment
                .skill_count
                .is_some_and(|count| count != names.len())
        {
            return None;
        }
        // A description can span lines, so an entry ends only where the next name starts.
        let after = |line: &'_ str, name: &str| -> Option<usize> {
            let rest = line.strip_prefix("- ")?.strip_prefix(name)?;
            (rest.is_empty() || rest.starts_with(": ") || rest.starts_with(" ("))
                .then_some(line.len() - rest.len())
        };
        let mut lines = content.split('\n').peekable();
        let mut stored = String::new();
        for (at, name) in names.iter().enumerate() {
            let mut line = lines.next()?;
            let described = line[after(line, name)?..].contains(": ");
            let mut columns = width(line);
            while let Some(more) = lines.next_if(|next| {
                names
                    .get(at + 1)
                    .is_none_or(|name| after(next, name).is_none())
            }) {
                (line, columns) = (more, columns + width(more));
            }
            let mark = if !described {
                '-'
            } else if line.ends_with('…') {
                '~'
            } else {
                '+'
            };
            writeln!(stored, "{mark}{columns} {name}").ok()?;
        }
        Some(RecordedListing(stored))
    }

    pub fn count(&self) -> usize {
        memchr::memchr_iter(b'\n', self.0.as_bytes()).count()
    }

    pub fn entries(&self) -> impl Iterator<Item = RecordedEntry<'_>> {
        self.0.lines().filter_map(|line| {
            let (mark, rest) = line.split_at_checked(1)?;
            let (width, name) = rest.split_once(' ')?;
            Some(RecordedEntry {
                name,
                width: width.parse().ok()?,
                described: mark != "-",
                capped: mark == "~",
            })
        })
    }

    /// The entries at the end that can only be bundled skills. `is_own` knows the names found on disk.
    fn bundled_tail(&self, is_own: &dyn Fn(&str) -> bool) -> Vec<RecordedEntry<'_>> {
        let entries: Vec<RecordedEntry<'_>> = self.entries().collect();
        let (mut start, mut last_rank) = (entries.len(), usize::MAX);
        for (at, entry) in entries.iter().enumerate().rev() {
            match FACTS
                .bundled
                .iter()
                .position(|bundled| bundled.name == entry.name)
            {
                // Out of order, it is a user's skill that shadowed the bundled one.
                Some(rank) if rank > last_rank && FACTS.bundled[rank].width.is_some() => break,
                Some(rank) if !is_own(entry.name) => {
                    (start, last_rank) = (
                        at,
                        if FACTS.bundled[rank].width.is_some() {
                            rank
                        } else {
                            last_rank
                        },
                    )
                }
                _ => {}
            }
        }
        entries[start..]
            .iter()
            .copied()
            .filter(|entry| !entry.name.contains(':') && !is_own(entry.name))
            .collect()
    }
}

/// The bundled skills, with the names and widths in `newer` listings, oldest first. None is removed: it may only be off.
pub fn learn<'a>(
    newer: impl Iterator<Item = &'a RecordedListing>,
    is_own: &dyn Fn(&str) -> bool,
) -> Vec<Bundled> {
    let mut known = FACTS.bundled.clone();
    for sent in newer {
        let mut next = 0;
        for entry in sent.bundled_tail(is_own) {
            let at = known
                .iter()
                .position(|bundled| bundled.name == entry.name)
                .unwrap_or_else(|| {
                    known.insert(
                        next,
                        Bundled {
                            name: entry.name.to_owned(),
                            width: Some(entry.width),
                            learned: true,
                            ..Bundled::default()
                        },
                    );
                    next
                });
            if entry.described && !entry.capped {
                known[at].width = Some(entry.width);
            }
            next = at + 1;
        }
    }
    known
}
