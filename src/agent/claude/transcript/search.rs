//! Finds the few lines of a transcript that are worth parsing.

use super::tracker::{Output, Tracker};
use crate::agent::transcript::lines::{Chunk, lossy};

use aho_corasick::{AhoCorasick, Input, MatchKind};
use memchr::{memchr, memmem, memrchr};
use std::sync::LazyLock;

/// A line matters if it holds one of these, or a text that the tracker awaits.
///
/// The search is fast only while the first four bytes of each are rare, so `<command-message>`,
/// `sourceToolUseID`, `skill_listing` and `modelId` are cut short. A closing quote cannot match inside a string,
/// where it is escaped. Some count only if `is_wanted` agrees.
pub const MARKERS: [&str; 28] = [
    "\"Skill\"",
    "SlashCommand\"",
    "d-message",
    "Base directory for",
    "ceToolUseID\"",
    "l_listing\"",
    "delId\"",
    "t\":\"/",
    "t\": \"/",
    // Refusals of what the user typed.
    "t\":\"Unknown ",
    "t\": \"Unknown ",
    "Overrides. Re",
    "d_fallback\"",
    // Workflows, and a plugin's subagents and servers.
    "\"Workflow\"",
    "t_type\":\"",
    "t_type\": \"",
    "tSetting\"",
    SERVER_TOOL,
    SERVER,
    // The listing of subagents, and the user's mention of one.
    "g_delta\"",
    "_mention\"",
    // What hooks gave the model to read.
    "nStart\"",
    "ptSubmit\"",
    "k_additional_",
    PATH_MARKERS[0],
    PATH_MARKERS[1],
    PATH_MARKERS[2],
    PATH_MARKERS[3],
];

/// A path into a folder of skills or commands, or to a skill's file.
const PATH_MARKERS: [&str; 4] = ["lls/", "lls\\\\", "nds/", "LL.md"];

const SERVER_TOOL: &str = "p__plugin_";
const SERVER: &str = "\"plugin:";

static MARKER_FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(MARKERS)
        .expect("the markers are valid")
});

/// Gives the tracker each line of `chunk` that matters, in order.
pub(super) fn feed_matching_lines(
    chunk: Chunk<'_>,
    tracker: &mut Tracker,
    output: &mut Output<'_>,
) {
    let bytes = chunk.bytes;
    let mut from = 0;
    let mut marker = next_marker(bytes, 0);
    while from < bytes.len() {
        if marker < from {
            marker = next_marker(bytes, from);
        }
        // What is awaited changes with every line that is fed, so it is searched for only up to the marker.
        let mut hit = marker;
        for awaited in tracker.awaited() {
            if let Some(distance) = memmem::find(&bytes[from..hit], awaited.as_bytes()) {
                hit = from + distance;
            }
        }
        if hit == bytes.len() {
            return;
        }
        let start = memrchr(b'\n', &bytes[from..hit]).map_or(from, |newline| from + newline + 1);
        let end = memchr(b'\n', &bytes[hit..]).map_or(bytes.len(), |newline| hit + newline);
        let line_offset = chunk.offset + start as u64;
        tracker.feed(&lossy(&bytes[start..end]), line_offset, output);
        from = end + 1;
    }
}

/// Where the first marker after `from` starts, or the length of `bytes` if there is none.
fn next_marker(bytes: &[u8], from: usize) -> usize {
    // A line can hold thousands of paths, so whether it is a tool call is asked once.
    let mut asked_until = 0;
    for hit in MARKER_FINDER.find_iter(Input::new(bytes).span(from..bytes.len())) {
        let marker = MARKERS[hit.pattern().as_usize()];
        let before = &bytes[..hit.start()];
        let after = &bytes[hit.end()..];
        if !PATH_MARKERS.contains(&marker) {
            if is_wanted(before, marker, after) {
                return hit.start();
            }
        } else if hit.start() >= asked_until {
            let line_start = memrchr(b'\n', before).unwrap_or(0);
            asked_until = hit.end() + memchr(b'\n', after).unwrap_or(after.len());
            if memmem::find(&bytes[line_start..asked_until], b"\"tool_use\"").is_some() {
                return hit.start();
            }
        }
    }
    bytes.len()
}

/// Passes over the many lines that only mention a server or a path.
fn is_wanted(before: &[u8], marker: &str, after: &[u8]) -> bool {
    match marker {
        SERVER_TOOL => {
            let before_value = before.strip_suffix(b"\"mc");
            before_value.is_some_and(|text| text.trim_ascii_end().ends_with(b"\"name\":"))
        }
        SERVER => before.trim_ascii_end().ends_with(b"\"server\":"),
        _ if marker.ends_with('/') => is_slash_command(after),
        _ => true,
    }
}

/// Whether the bytes after a slash are a command's name, and not the rest of a path.
fn is_slash_command(rest: &[u8]) -> bool {
    let Some(end) = rest.iter().position(|byte| b"/\n \"\\".contains(byte)) else {
        return false;
    };
    end > 0 && !matches!(rest[end], b'/' | b'\n')
}

#[cfg(test)]
mod tests {
    use super::is_slash_command;

    #[test]
    fn a_marker_does_not_look_past_the_end_of_its_line() {
        assert!(is_slash_command(b"deploy\"}"));
        assert!(!is_slash_command(b"\n{\"type\":"));
    }
}
