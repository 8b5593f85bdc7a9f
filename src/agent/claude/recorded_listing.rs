//! Reads a listing that Claude Code really sent, and learns a newer release's bundled skills from it.

use super::facts::FACTS;
use super::transcript::records::{Attachment, Record, Text, parse_raw};
use crate::agent::transcript::{RecordedEntry, RecordedListing};
use crate::skill::candidate::Bundled;
use crate::skill::text::width;
use std::collections::HashSet;

/// `None` if the record is cut or does not add up.
pub(super) fn parse(record: &Record<'_>, attachment: &Attachment<'_>) -> Option<RecordedListing> {
    let stated: Text<'_> = parse_raw(attachment.content)?;
    let rewritten = record.rewritten_text();
    let content = rewritten.as_deref().map_or(&*stated, entries_of_message);
    let stated_names: Option<Vec<Text<'_>>> = parse_raw(attachment.names);
    let mut names: Vec<&str> = match &stated_names {
        Some(names) => names.iter().map(|name| &**name).collect(),
        // Older releases record no names.
        None => content.lines().filter_map(guess_name).collect(),
    };
    if names.is_empty() || !attachment.count_agrees_with(names.len()) {
        return None;
    }

    // The names still hold those whose lines a mod has dropped.
    if record.text_rewritten == Some(true) {
        let heads = content.lines().filter_map(guess_name);
        let sent: HashSet<&str> = heads.filter_map(|head| head.split(" (").next()).collect();
        names.retain(|name| sent.contains(name));
    }

    let mut lines = content.split('\n').peekable();
    let mut listing = RecordedListing::default();
    for (index, name) in names.iter().enumerate() {
        let first_line = lines.next()?;
        let mut entry = RecordedEntry {
            name,
            width: width(first_line),
            described: after_name(first_line, name)?.contains(": "),
            capped: first_line.ends_with('…'),
        };
        // A description can span lines, so an entry ends only where the next name starts.
        let next_name = names.get(index + 1);
        let continues = |line: &&str| next_name.is_none_or(|next| after_name(line, next).is_none());
        while let Some(line) = lines.next_if(continues) {
            entry.width += width(line);
            entry.capped = line.ends_with('…');
        }
        listing.push(entry);
    }
    Some(listing)
}

/// Without the heading, and the tags around it all.
fn entries_of_message(message: &str) -> &str {
    let start = message.find("\n- ").map_or(0, |line_end| line_end + 1);
    message[start..].trim_end_matches("\n</system-reminder>")
}

fn guess_name(line: &str) -> Option<&str> {
    line.strip_prefix("- ")?.split(": ").next()
}

/// The rest of `line`, if it starts the entry of `name`: `- name`, `- name: text` or `- name (alias): text`.
fn after_name<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let rest = line.strip_prefix("- ")?.strip_prefix(name)?;
    if rest.is_empty() || rest.starts_with(": ") || rest.starts_with(" (") {
        Some(rest)
    } else {
        None
    }
}

/// The bundled skills, with the names and widths in `newer` listings, oldest first.
/// None is removed, since one that a listing lacks may only be off.
pub fn learn<'a>(
    newer: impl Iterator<Item = &'a RecordedListing>,
    is_on_disk: &dyn Fn(&str) -> bool,
) -> Vec<Bundled> {
    let mut known = FACTS.bundled.clone();
    for listing in newer {
        // A new name goes after the entry that came before it in the listing.
        let mut insert_at = 0;
        for entry in bundled_tail(listing, is_on_disk) {
            let position = known.iter().position(|skill| skill.name == entry.name);
            if position.is_none() {
                known.insert(insert_at, learned_skill(entry));
            }
            let index = position.unwrap_or(insert_at);
            if entry.described && !entry.capped {
                known[index].width = Some(entry.width);
            }
            insert_at = index + 1;
        }
    }
    known
}

fn learned_skill(entry: RecordedEntry<'_>) -> Bundled {
    Bundled {
        name: entry.name.to_owned(),
        width: Some(entry.width),
        learned: true,
        ..Bundled::default()
    }
}

/// The entries that can only be bundled skills.
fn bundled_tail<'a>(
    listing: &'a RecordedListing,
    is_on_disk: &dyn Fn(&str) -> bool,
) -> Vec<RecordedEntry<'a>> {
    let tail = listing.entries().skip(tail_start(listing, is_on_disk));
    tail.filter(|entry| !entry.name.contains(':') && !is_on_disk(entry.name))
        .collect()
}

/// The position of the first bundled skill. Those come last and in a fixed order, so the search goes
/// backwards for as long as the names that are known keep to that order.
pub fn tail_start(listing: &RecordedListing, is_on_disk: &dyn Fn(&str) -> bool) -> usize {
    let entries: Vec<RecordedEntry<'_>> = listing.entries().collect();
    let mut start = entries.len();
    let mut next_rank = usize::MAX;
    for (index, entry) in entries.iter().enumerate().rev() {
        // Only a skill that has been seen in a listing has a known place in the order.
        let has_place = |skill: &Bundled| skill.name == entry.name && skill.width.is_some();
        let Some(rank) = FACTS.bundled.iter().position(has_place) else {
            continue;
        };
        if rank > next_rank {
            // Out of order, it is a user's skill that shadowed the bundled one.
            break;
        }
        if !is_on_disk(entry.name) {
            start = index;
            next_rank = rank;
        }
    }
    start
}
