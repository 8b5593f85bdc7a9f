//! Makes up for the places where libyaml, the parser under serde_yaml, departs from YAML 1.2 as
//! JavaScript parsers read it.

use super::{Error, reader};
use crate::skill::text::is_printable_ascii;
use regex::Captures;
use std::borrow::Cow;

const PRIVATE_PLANE: u32 = 0x10_0000;

/// libyaml refuses control characters and takes some others for line ends, where an agent sees
/// plain text. They cross the parser as characters of a private-use plane.
pub fn disguise(text: &str) -> Cow<'_, str> {
    if text.split('\n').all(is_printable_ascii) {
        return text.into();
    }
    text.chars().map(disguise_char).collect()
}

pub fn undisguise(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    text.chars().map(undisguise_char).collect()
}

fn disguise_char(c: char) -> char {
    let upsets_libyaml = (c.is_control() && !"\n\r\t".contains(c))
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    if !upsets_libyaml {
        return c;
    }
    char::from_u32(PRIVATE_PLANE + u32::from(c)).unwrap_or(c)
}

fn undisguise_char(c: char) -> char {
    let code = u32::from(c).checked_sub(PRIVATE_PLANE);
    match code.and_then(char::from_u32) {
        Some(original) if disguise_char(original) == c => original,
        _ => c,
    }
}

/// Rewrites JSON's `\ud83d\ude00`, which libyaml refuses, as the character that it stands for.
/// `None` if there is no such escape to try.
pub fn join_surrogates(source: &str) -> Option<String> {
    pattern!(
        PAIR,
        r"\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})"
    );
    if !source.contains("\\u") {
        return None;
    }
    let joined = PAIR.replace_all(source, |pair: &Captures<'_>| {
        let high = u16::from_str_radix(&pair[1], 16).unwrap_or(0);
        let low = u16::from_str_radix(&pair[2], 16).unwrap_or(0);
        String::from_utf16_lossy(&[high, low])
    });
    Some(joined.into_owned())
}

/// The line, from 1, on which a quoted or bracketed value goes on at column 0. libyaml allows
/// that, and YAML 1.2 does not:
///
/// ```text
/// description: "one
/// two"
/// ```
pub fn unindented_continuation(source: &str) -> Option<usize> {
    let lines: Vec<&str> = source.lines().collect();
    for (start, line) in lines.iter().enumerate() {
        if !leaves_value_open(line) {
            continue;
        }
        let below = &lines[start + 1..];
        let end = start + 1 + below.iter().take_while(|line| may_continue(line)).count();
        // If the field does not parse without the later lines, it needs one of them.
        if let Err(Error::Syntax(_)) = reader::read(&lines[start..end].join("\n")) {
            return Some(end + 1);
        }
    }
    None
}

/// Whether this is a top-level field whose value opens a quote or bracket and does not end by
/// closing it.
fn leaves_value_open(line: &str) -> bool {
    let Some((key, value)) = line.split_once(": ") else {
        return false;
    };
    let mut value = value.trim().chars();
    let closer = match value.next() {
        Some(quote @ ('"' | '\'')) => quote,
        Some('[') => ']',
        Some('{') => '}',
        _ => return false,
    };
    key.starts_with(char::is_alphanumeric) && value.next_back() != Some(closer)
}

fn may_continue(line: &str) -> bool {
    line.is_empty() || line.starts_with([' ', '\t', ']', '}', '#'])
}
