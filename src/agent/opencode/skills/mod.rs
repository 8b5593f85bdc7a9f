//! What opencode does with skills.

pub(in crate::agent) mod config;
mod discovery;
pub mod header;
pub(super) mod permission;

use crate::agent::inventory::search::{Search, by_name, paths_of};
use crate::agent::inventory::{AgentListing, AgentSkill, AgentStatus, Hiding, xml};
use crate::skill::candidate::Scope;
use crate::skill::text::collate;
use config::Config;
use permission::Permissions;
use std::sync::Arc;

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let config = Config::load(search);
    let permissions = Permissions::of(&config);
    let mut skills = discovery::discover(search, &config);
    let mut entries = Vec::new();
    for mut group in by_name(&skills, AgentSkill::is_listed) {
        // The bundled skill comes first, and any file replaces it.
        if group.len() > 1 && skills[group[0]].scope == Scope::Bundled {
            let file = skills[group[1]].path.clone().unwrap_or_default();
            skills[group.remove(0)].status = AgentStatus::Shadowed(file);
        }
        if let Some(switch) = permissions.denying(&skills[group[0]].name) {
            for position in group {
                skills[position].status = AgentStatus::Off(switch.clone());
            }
            continue;
        }
        entries.extend(choose(&mut skills, &group));
    }
    entries.sort_by(|&a, &b| collate(&skills[a].name, &skills[b].name));
    let listing = AgentListing::of(&skills, entries);
    (skills, listing)
}

/// The one of the skills of one name whose entry is counted. Their files are read all at once, and
/// the last to be done wins. Most often that is the last to be found.
fn choose(skills: &mut [AgentSkill], group: &[usize]) -> Option<usize> {
    let paths: Arc<[_]> = paths_of(skills, group).into();
    let mut chosen = None;
    for &position in group {
        let skill = &mut skills[position];
        if has_description(skill) {
            write_entry(skill);
            chosen = Some(position);
        } else {
            skill.status = AgentStatus::Hidden(Hiding::NoDescription);
        }
        if group.len() > 1 {
            skill.status = AgentStatus::Race(paths.clone());
        }
    }
    let skill = &mut skills[chosen?];
    skill.cost = skill.wanted;
    chosen
}

fn has_description(skill: &AgentSkill) -> bool {
    skill.description().is_some() || skill.scope == Scope::Bundled
}

fn write_entry(skill: &mut AgentSkill) {
    let location = match &skill.path {
        Some(path) => path.to_string_lossy(),
        None => "<built-in>".into(),
    };
    let location = xml::escape(&location, "&#39;");
    let text = xml::element("  ", &skill.name, &skill.description_or_filler(), &location);
    xml::offer(skill, text);
}
