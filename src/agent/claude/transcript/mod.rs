//! Reads what is new in one of Claude Code's transcripts.
//!
//! Only the few lines that matter are parsed (`records`). The `tracker` follows them, and pairs
//! them up into `uses`.

pub mod opening;
pub mod records;
mod reply;
mod tracker;
mod uses;

use crate::agent::transcript::jsonl::{self, JsonLinesReader};
use crate::agent::transcript::parser::{Line, Markers};
use crate::agent::transcript::{Cursor, Format, Reader};
use crate::env::leaf;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tracker::Tracker;

#[derive(Debug)]
pub struct ClaudeTranscripts;

impl Format for ClaudeTranscripts {
    fn agent(&self) -> &'static str {
        "claude"
    }

    fn reader_version(&self) -> u32 {
        3
    }

    fn is_transcript(&self, path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending == "jsonl")
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<JsonLinesReader<Tracker>>::default()
    }

    fn still_holds(&self, path: &Path, cursor: &Cursor) -> bool {
        jsonl::still_holds(path, cursor)
    }
}

/// `<project>/<session>`, both for `<project>/<session>.jsonl` and for `<project>/<session>/subagents/…`.
pub fn session_id(folder: &Path, transcript: &Path) -> String {
    let relative = transcript.strip_prefix(folder).unwrap_or(transcript);
    let parts: Vec<_> = relative
        .iter()
        .map(|part| part.to_string_lossy())
        .take_while(|part| part != "subagents")
        .collect();
    let last_two = &parts[parts.len().saturating_sub(2)..];
    last_two.join("/").trim_end_matches(".jsonl").to_owned()
}

pub fn is_subagent_file(transcript: &Path) -> bool {
    leaf(transcript).starts_with("agent-")
}

/// The same folder in the main checkout, if `cwd` is in one of the worktrees that Claude Code makes and
/// removes again: `app/.claude/worktrees/fix/src` gives `app/src`.
pub fn outside_worktree(cwd: &Path) -> Option<PathBuf> {
    let worktree = cwd.ancestors().find(|folder| is_worktree(folder))?;
    let checkout = worktree.ancestors().nth(3)?;
    let inside = cwd.strip_prefix(worktree).ok()?;
    Some(checkout.components().chain(inside.components()).collect())
}

fn is_worktree(folder: &Path) -> bool {
    folder
        .parent()
        .is_some_and(|parent| parent.ends_with(".claude/worktrees"))
}

/// A line may matter if it holds one of these.
///
/// Nearly all start with the quote that opens a string. The search tests four bytes at a time and mixes up those
/// of different markers, so a rare byte in the same place in each keeps it from stopping all over a tool's output.
pub const MARKER_TEXTS: [&str; 27] = [
    r#""Skill""#,
    r#""SlashCommand""#,
    r#""Workflow""#,
    r#""<command-message>"#,
    r#""\u003ccommand-message"#,
    r#""Base directory for"#,
    r#""sourceToolUseID""#,
    r#""skill_listing""#,
    r#""modelId""#,
    SLASH,
    SPACED_SLASH,
    // Refusals of what the user typed.
    r#""Unknown "#,
    r#""Skill \""#,
    r#""<local-command-stdout>Skill "#,
    r#""unknown_command_fallback""#,
    // Subagents, and a plugin's servers.
    r#""subagent_type""#,
    r#""agentSetting""#,
    r#""agent_"#,
    SERVER_TOOL,
    SERVER,
    // What hooks gave the model to read.
    r#""SessionStart""#,
    r#""UserPromptSubmit""#,
    r#""hook_additional_context""#,
    READ,
    GREP,
    BASH,
    POWERSHELL,
];

/// A `text` or `content` that starts with a slash.
const SLASH: &str = r#"t":"/"#;
const SPACED_SLASH: &str = r#"t": "/"#;
const SERVER_TOOL: &str = r#""mcp__plugin_"#;
const SERVER: &str = r#""plugin:"#;
// The tools that can open a skill's files.
const READ: &str = r#""Read""#;
const GREP: &str = r#""Grep""#;
const BASH: &str = r#""Bash""#;
const POWERSHELL: &str = r#""PowerShell""#;

static MARKERS: LazyLock<Markers> = LazyLock::new(|| Markers::new(&MARKER_TEXTS));

/// Like `MARKERS.find`, but it may pass over those inside a string.
///
/// Most of a transcript is long strings, in which every quote is escaped. Each marker has a quote that is not, in
/// its first two bytes, and to look for such a quote is three times as fast.
fn find_marker(bytes: &[u8], mut from: usize) -> Option<(usize, &'static str)> {
    const SEARCHED: usize = 512;
    const SKIPPED: usize = 64;
    const LONGEST_MARKER: usize = 32;
    while from < bytes.len() {
        let end = bytes.len().min(from + SEARCHED + LONGEST_MARKER);
        if let Some(hit) = MARKERS.find(&bytes[..end], from) {
            return Some(hit);
        }
        from += SEARCHED;
        while let Some(block) = bytes.get(from..=from + SKIPPED)
            && !has_unescaped_quote(block)
        {
            from += SKIPPED;
        }
    }
    None
}

/// After the first byte. With no early exit, the compiler vectorises the loop.
fn has_unescaped_quote(bytes: &[u8]) -> bool {
    let mut found = false;
    for (before, byte) in bytes.iter().zip(&bytes[1..]) {
        found |= (*before != b'\\') & (*byte == b'"');
    }
    found
}

/// The ends of `skills/`, `commands/` and `SKILL.md`.
static SKILL_PATHS: LazyLock<Markers> =
    LazyLock::new(|| Markers::new(&["lls/", r"lls\\", "nds/", "LL.md"]));

/// Passes over the many lines that only mention a server or a path, or open a file that is no skill's.
fn is_worth_parsing(line: Line<'_>) -> bool {
    let mut opens_files = false;
    let mut from = 0;
    while let Some((start, marker)) = find_marker(line.bytes, from) {
        from = start + marker.len();
        let before = line.bytes[..start].trim_ascii_end();
        let is_enough = match marker {
            // The quote is inside a string.
            _ if marker.starts_with('"') && before.ends_with(b"\\") => false,
            SERVER_TOOL => before.ends_with(br#""name":"#),
            SERVER => before.ends_with(br#""server":"#),
            SLASH | SPACED_SLASH => is_slash_command(&line.bytes[from..]),
            READ | GREP | BASH | POWERSHELL => {
                opens_files |= before.ends_with(br#""name":"#);
                false
            }
            _ => true,
        };
        if is_enough {
            return true;
        }
    }
    opens_files && SKILL_PATHS.find(line.bytes, 0).is_some()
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
    use super::{MARKER_TEXTS, find_marker, is_slash_command};

    #[test]
    fn each_marker_is_found_after_a_string_of_any_length() {
        for marker in MARKER_TEXTS {
            for length in 440..700 {
                let text = format!("{}{marker}{}", "x".repeat(length), "x".repeat(200));
                assert_eq!(find_marker(text.as_bytes(), 0), Some((length, marker)));
            }
        }
    }

    #[test]
    fn a_marker_does_not_look_past_the_end_of_its_line() {
        assert!(is_slash_command(b"deploy\"}"));
        assert!(!is_slash_command(b"\n{\"type\":"));
    }
}
