//! The names under which Claude Code refuses to load a skill or command.

use crate::agent::claude::facts::FACTS;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::text::name_flaw;

/// The folder in the personal `skills` that holds the skills from claude.ai.
pub const SYNCED_FOLDER: &str = "synced";
/// What the names of those skills start with.
pub const SYNCED_PREFIX: &str = "anthropic-skills";

/// Why Claude Code would not load a skill or command of this name.
pub fn name_refusal(name: &str, kind: Kind, scope: Scope) -> Option<String> {
    let is_synced_folder = kind == Kind::Skill && name.eq_ignore_ascii_case(SYNCED_FOLDER);
    if is_synced_folder || has_synced_prefix(name) {
        return Some(format!("the name {name} is reserved by Claude Code"));
    }
    if let Some(bundled) = FACTS.bundled(name)
        && bundled.reserved.contains(&scope)
    {
        return Some(format!(
            "only a personal or managed skill may take the name {name}"
        ));
    }
    if name.contains(char::REPLACEMENT_CHARACTER) {
        return Some("its name is not UTF-8".to_owned());
    }
    name_flaw(name).map(str::to_owned)
}

/// Why Claude Code does not load a candidate, for its name or the one in its frontmatter.
pub fn refusal(candidate: &Candidate) -> Option<String> {
    if let Some(refusal) = name_refusal(&candidate.name, candidate.kind, candidate.scope) {
        return Some(refusal);
    }
    let stated = candidate.doc.as_ref()?.name.as_ref()?;
    if candidate.kind == Kind::Skill && has_synced_prefix(stated) {
        return Some(format!("the name {stated} is reserved by Claude Code"));
    }
    None
}

fn has_synced_prefix(name: &str) -> bool {
    let first_part = name.split(':').next().unwrap_or(name);
    first_part.eq_ignore_ascii_case(SYNCED_PREFIX)
}
