//! The names under which Claude Code refuses to load a skill or command.

use crate::agent::claude::cleaning::clean;
use crate::agent::claude::facts::FACTS;
use crate::skill::candidate::{Candidate, Kind, NameRefusal, Scope};
use crate::skill::text::{is_space, trim};

/// The folder in the personal `skills` that holds the skills from claude.ai.
pub const SYNCED_FOLDER: &str = "synced";
/// What the names of those skills start with.
pub const SYNCED_PREFIX: &str = "anthropic-skills";

/// Why Claude Code would not load a skill or command of this name.
pub fn name_refusal(name: &str, kind: Kind, scope: Scope) -> Option<NameRefusal> {
    let is_synced_folder = kind == Kind::Skill && name.eq_ignore_ascii_case(SYNCED_FOLDER);
    if is_synced_folder || has_synced_prefix(name) {
        return Some(NameRefusal::Reserved(name.to_owned()));
    }
    if let Some(bundled) = FACTS.bundled(name)
        && bundled.reserved.contains(&scope)
    {
        return Some(NameRefusal::PersonalOnly(name.to_owned()));
    }
    if kind == Kind::Workflow && scope == Scope::Project && is_built_in(name) {
        return Some(NameRefusal::PersonalOnly(name.to_owned()));
    }
    // A workflow's name is listed as it is written.
    if kind == Kind::Workflow {
        return None;
    }
    if name.contains(char::REPLACEMENT_CHARACTER) {
        return Some(NameRefusal::NotUtf8);
    }
    if clean(name) != name {
        return Some(NameRefusal::HiddenCharacter);
    }
    if name.is_empty() || has_odd_space(name) {
        return Some(NameRefusal::OddSpace);
    }
    None
}

/// Why Claude Code does not load a candidate, for its name or the one in its frontmatter.
pub fn refusal(candidate: &Candidate) -> Option<NameRefusal> {
    if let Some(refusal) = name_refusal(&candidate.name, candidate.kind, candidate.scope) {
        return Some(refusal);
    }
    let stated = candidate.doc.as_ref()?.name.as_ref()?;
    if candidate.kind == Kind::Skill && has_synced_prefix(stated) {
        return Some(NameRefusal::Reserved(stated.clone()));
    }
    None
}

/// `init` counts among Claude Code's own commands. `review` is only a bundled skill's alias.
fn is_built_in(name: &str) -> bool {
    let is_alias = FACTS
        .bundled
        .iter()
        .any(|bundled| bundled.alias.as_deref() == Some(name));
    (FACTS.is_command(name) && !is_alias)
        || FACTS.bundled(name).is_some_and(|bundled| bundled.droppable)
}

fn has_odd_space(name: &str) -> bool {
    trim(name) != name || name.contains("  ") || name.contains(|c| is_space(c) && c != ' ')
}

fn has_synced_prefix(name: &str) -> bool {
    let first_part = name.split(':').next().unwrap_or(name);
    first_part.eq_ignore_ascii_case(SYNCED_PREFIX)
}
