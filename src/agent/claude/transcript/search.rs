//! Finds the few lines of a transcript that are worth parsing.

use crate::agent::transcript::parser::{Line, Markers};
use std::sync::LazyLock;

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

pub static MARKERS: LazyLock<Markers> = LazyLock::new(|| Markers::new(&MARKER_TEXTS));

/// The ends of `skills/`, `commands/` and `SKILL.md`.
static SKILL_PATHS: LazyLock<Markers> =
    LazyLock::new(|| Markers::new(&["lls/", r"lls\\", "nds/", "LL.md"]));

/// Passes over the many lines that only mention a server or a path, or open a file that is no skill's.
pub(super) fn is_worth_parsing(line: Line<'_>) -> bool {
    let mut opens_files = false;
    let mut from = 0;
    while let Some((start, marker)) = MARKERS.find(line.bytes, from) {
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
    use super::is_slash_command;

    #[test]
    fn a_marker_does_not_look_past_the_end_of_its_line() {
        assert!(is_slash_command(b"deploy\"}"));
        assert!(!is_slash_command(b"\n{\"type\":"));
    }
}
