//! opencode's switch: `"deny"` for a name in `permission.skill`, where the last pattern that
//! matches counts.

use crate::agent::inventory::{AgentSkill, AgentStatus, Origin, SwitchRule};
use crate::agent::other::OtherAgent;
use crate::agent::switch::{ConfigEdit, SwitchObstacle, Switching};
use crate::env::parent;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const PERMISSION: &str = "permission";
const TOOL: &str = "skill";

pub(in crate::agent) fn edits(
    switching: &Switching<'_>,
) -> Result<Vec<ConfigEdit>, SwitchObstacle> {
    let mut edits = Vec::new();
    let mut spelled_out = HashSet::new();
    for skill in switching.skills {
        if skill.name.contains(['*', '?']) {
            return Err(SwitchObstacle::NameIsPattern(skill.name.clone()));
        }
        let file = file_for(switching, skill);
        if switching.on && switching.project.is_none() && is_only_denial(switching, &file, skill) {
            edits.push(ConfigEdit::key(
                &file,
                &[PERMISSION, TOOL, &skill.name],
                None,
            ));
            continue;
        }
        if spelled_out.insert(file.clone()) {
            edits.extend(spelling_out(switching, &file));
        }
        let action = if switching.on { "allow" } else { "deny" };
        edits.push(ConfigEdit::key(
            &file,
            &[PERMISSION, TOOL, &skill.name],
            Some(action.into()),
        ));
    }
    Ok(edits)
}

/// The file that turns the skill off now, or else the strongest of the user's or the project's.
fn file_for(switching: &Switching<'_>, skill: &AgentSkill) -> PathBuf {
    if let (AgentStatus::Off(switch), true, None) = (&skill.status, switching.on, switching.project)
        && let Origin::File(file) = &switch.origin
    {
        return file.clone();
    }
    let folder = match switching.project {
        Some(project) => project.to_owned(),
        None => OtherAgent::Opencode.folder(switching.env),
    };
    let mut files = switching.configs.files.keys();
    let strongest =
        files.rfind(|file| parent(file) == folder || parent(file) == folder.join(".opencode"));
    strongest
        .cloned()
        .unwrap_or_else(|| folder.join("opencode.json"))
}

/// Whether the skill is on once its own key is taken out of `file`. If any other rule might deny
/// it, the answer is no.
fn is_only_denial(switching: &Switching<'_>, file: &Path, skill: &AgentSkill) -> bool {
    let AgentStatus::Off(switch) = &skill.status else {
        return false;
    };
    if switch.rule != SwitchRule::Pattern(skill.name.clone()) {
        return false;
    }
    for (other_file, config) in &switching.configs.files {
        let permission = &config[PERMISSION];
        let is_denied_wholly =
            [permission, &permission["*"], &permission[TOOL]].contains(&&json!("deny"));
        let mut patterns = permission[TOOL].as_object().into_iter().flatten();
        let may_match = |pattern: &str| {
            pattern.contains(['*', '?']) || (pattern == skill.name && other_file != file)
        };
        if is_denied_wholly
            || patterns.any(|(pattern, action)| action == "deny" && may_match(pattern))
        {
            return false;
        }
    }
    true
}

/// `"skill": "ask"` is short for `"skill": {"*": "ask"}`, and only the long form takes a name.
fn spelling_out(switching: &Switching<'_>, file: &Path) -> Option<ConfigEdit> {
    for keys in [&[PERMISSION][..], &[PERMISSION, TOOL]] {
        if let Some(action @ Value::String(_)) = switching.configs.get(file, keys) {
            return Some(ConfigEdit::key(file, keys, Some(json!({"*": action}))));
        }
    }
    None
}
