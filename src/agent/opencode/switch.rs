//! opencode's switch: `"deny"` for a name in `permission.skill`, where the last pattern that
//! matches counts.

use super::skills::config::Config;
use super::skills::permission::{Action, PERMISSION, Rule, TOOL};
use crate::agent::inventory::{AgentSkill, ConfigOrigin};
use crate::agent::opencode::OPENCODE;
use crate::agent::switch::Switching;
use crate::disk::View;
use crate::env::{Env, parent};
use crate::error::refuse;
use crate::store::step::Step;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Each rule of each config, whether or not a stronger config replaces it.
type WrittenRules<'a> = Vec<(&'a ConfigOrigin, Rule)>;

pub fn edits(switching: &Switching<'_>) -> Result<Vec<Step>> {
    let mut written = WrittenRules::new();
    for (origin, layer) in &switching.configs.opencode.layers {
        let rules = Rule::all_in(&layer[PERMISSION]).into_iter();
        written.extend(rules.map(|rule| (origin, rule)));
    }
    let mut edits = Vec::new();
    let mut spelled_out = HashSet::new();
    for skill in switching.skills {
        let name = skill.name.as_str();
        if name.contains(['*', '?']) {
            let message = format!("opencode would take {name} for a pattern");
            return Err(refuse(message, "Rename the skill. Nothing was changed."));
        }
        let (key, action) = if !switching.on {
            (key_for_denial(&written, name), "deny")
        } else if let Some(action) = lift_denials(switching, &written, name, &mut edits) {
            (name.to_owned(), action)
        } else {
            continue;
        };
        let file = file_for(switching, skill);
        if spelled_out.insert(file.clone()) {
            edits.extend(spelling_out(switching, &file));
        }
        let keys = [PERMISSION, TOOL, &key];
        edits.push(switching.key(&file, &keys, Some(action.into())));
    }
    Ok(edits)
}

/// To opencode, `deploy *` matches a plain `deploy`. So a name has a second key.
fn second_key(name: &str) -> String {
    format!("{name} *")
}

/// An `"ask"` or `"allow"` for the name stays in the file, to count again once the skill is on.
fn key_for_denial(written: &WrittenRules<'_>, name: &str) -> String {
    let mut rules = written.iter().map(|(_, rule)| rule);
    if rules.any(|rule| rule.pattern.as_deref() == Some(name) && rule.action != Action::Deny) {
        second_key(name)
    } else {
        name.to_owned()
    }
}

/// Removes the keys that deny this name alone. If another rule may deny it still, returns the
/// action that must then follow that rule: `ask`, if any rule asks about this name.
fn lift_denials(
    switching: &Switching<'_>,
    written: &WrittenRules<'_>,
    name: &str,
    edits: &mut Vec<Step>,
) -> Option<&'static str> {
    let mut is_denied = false;
    let mut action = "allow";
    for (origin, rule) in written.iter().filter(|(_, rule)| rule.matches(name)) {
        if rule.action == Action::Ask {
            action = "ask";
        }
        if rule.action != Action::Deny {
            continue;
        }
        let key = rule.pattern.as_deref().unwrap_or("*");
        let is_own = rule.tool == TOOL && (key == name || key == second_key(name));
        match editable(switching, origin) {
            Some(file) if is_own => edits.push(switching.key(file, &[PERMISSION, TOOL, key], None)),
            _ => is_denied = true,
        }
    }
    is_denied.then_some(action)
}

/// The file of `origin`, if it is a JSON file within the reach of this switch.
fn editable<'a>(switching: &Switching<'_>, origin: &'a ConfigOrigin) -> Option<&'a Path> {
    let ConfigOrigin::File(file) = origin else {
        return None;
    };
    let is_in_reach = match switching.project {
        Some(project) => file.starts_with(project),
        None => !file.starts_with(OPENCODE.admin_folder(switching.env)),
    };
    (is_in_reach && switching.configs.files.contains_key(file)).then_some(file)
}

/// The file that turns the skill off now, or else the strongest of the user's or the project's.
fn file_for(switching: &Switching<'_>, skill: &AgentSkill) -> PathBuf {
    if let Some(switch) = &skill.switch
        && let Some(file) = editable(switching, &switch.origin)
    {
        return file.to_owned();
    }
    let folder = match switching.project {
        Some(project) => project.to_owned(),
        None => OPENCODE.folder(switching.env),
    };
    let mut files = switching.configs.files.keys();
    let strongest =
        files.rfind(|file| parent(file) == folder || parent(file) == folder.join(".opencode"));
    strongest
        .cloned()
        .unwrap_or_else(|| folder.join("opencode.json"))
}

/// Only a map takes a name, and a map in `file` replaces a plain `"skill": "ask"` there or in a
/// weaker config. So that action goes into the map first, as `"*"`.
fn spelling_out(switching: &Switching<'_>, file: &Path) -> Vec<Step> {
    let mut edits = Vec::new();
    let mut spell_out = |keys: &[&str], value: Option<&Value>| {
        if let Some(action @ Value::String(_)) = value {
            edits.push(switching.key(file, keys, Some(json!({"*": action}))));
        }
    };
    spell_out(&[PERMISSION], switching.configs.get(file, &[PERMISSION]));
    let layers = switching.configs.opencode.layers.iter().rev();
    let origin = ConfigOrigin::File(file.to_owned());
    let mut from_file_down = layers.skip_while(|(other, _)| *other != origin);
    let replaced = from_file_down.find_map(|(_, layer)| layer[PERMISSION].get(TOOL));
    spell_out(&[PERMISSION, TOOL], replaced);
    edits
}

/// A name or pattern that is more permitted `after` than `before`, but for a deny of `lifted`.
///
/// The merge keeps each key at its first place, so a key that is added to one file can move the
/// rules of another. Besides `names`, every pattern is tried as a name, and stands for the skills
/// that it matches. The rules of opencode's agents come after these, and no switch changes them.
pub fn widened(env: &Env, views: [&View; 2], names: &[&str], lifted: &[&str]) -> Option<String> {
    let [before, after] =
        views.map(|view| Rule::all_in(&Config::in_view(env, view).merged[PERMISSION]));
    let action = |rules: &[Rule], name: &str| {
        let deciding = rules.iter().rfind(|rule| rule.matches(name));
        deciding.map_or(Action::Allow, |rule| rule.action)
    };
    let is_widened = |name: &&str| {
        let was = action(&before, name);
        let is_lifted = lifted.contains(&name.trim_end_matches(" *"));
        action(&after, name) > was && !(is_lifted && was == Action::Deny)
    };
    let patterns = before
        .iter()
        .chain(&after)
        .filter_map(|rule| rule.pattern.as_deref());
    let mut tried = names.iter().copied().chain(patterns).chain(["*"]);
    tried.find(is_widened).map(str::to_owned)
}
