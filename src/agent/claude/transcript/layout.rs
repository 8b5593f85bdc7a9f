//! What the paths of Claude Code's transcripts and worktrees say.

use crate::env::leaf;
use std::path::{Path, PathBuf};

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
