//! Tells whether a hook's or the status line's shell command runs one of a skill's files.

use crate::skill::candidate::Candidate;
use std::path::Path;

/// Whether `command` names a path in the skill's `entry`, which is `resolved` without links.
///
/// Commands seldom spell out the whole path, so its end counts too, if it could be this copy:
///
/// ```text
/// $DIR/skills/lint/run.sh           any copy, since the variable is unknown
/// .claude/skills/lint/run.sh        the project's copy, since commands start in the project
/// /other/skills/lint/run.sh         neither
/// ```
pub fn runs_file_in(command: &str, skill: &Candidate, entry: &Path, resolved: &Path) -> bool {
    if !prefixes_of(command, entry).is_empty() || !prefixes_of(command, resolved).is_empty() {
        return true;
    }
    let Some(root) = &skill.root else {
        return false;
    };
    let Ok(tail) = entry.strip_prefix(&root.dir) else {
        return false;
    };
    prefixes_of(command, tail).into_iter().any(|prefix| {
        let is_expanded = prefix.contains(['$', ')', '}', '`']);
        let is_relative = matches!(prefix, ".claude/" | "./.claude/");
        is_expanded || (is_relative && skill.project().is_some())
    })
}

/// For each mention of `path` in `command`, what comes before it in the same shell word.
fn prefixes_of<'a>(command: &'a str, path: &Path) -> Vec<&'a str> {
    let path = path.to_string_lossy();
    let mut prefixes = Vec::new();
    for (start, _) in command.match_indices(&*path) {
        // `skills/lint-all` is no mention of `skills/lint`.
        if command[start + path.len()..].starts_with(continues_name) {
            continue;
        }
        let prefix = command[..start].rsplit(separates_words).next();
        prefixes.push(prefix.unwrap_or_default());
    }
    prefixes
}

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || "-_.".contains(c)
}

fn separates_words(c: char) -> bool {
    c.is_whitespace() || ";&|(<>=".contains(c)
}
