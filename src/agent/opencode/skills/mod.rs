//! What opencode does with skills.

mod config;
mod discovery;
pub mod header;
mod permission;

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
        let switch = permissions.denying(&skills[group[0]].name);
        let paths: Arc<[_]> = paths_of(&skills, &group).into();
        for &position in &group {
            let skill = &mut skills[position];
            if let Some(switch) = &switch {
                skill.status = AgentStatus::Off(switch.clone());
            } else if paths.len() > 1 {
                skill.status = AgentStatus::Race(paths.clone());
            } else if !has_description(skill) {
                skill.status = AgentStatus::Hidden(Hiding::NoDescription);
            }
        }
        // The files are read all at once, and the last to be done wins. Most often that is the
        // last to be found.
        let has_entry = |position: &usize| has_description(&skills[*position]);
        if let Some(position) = group.into_iter().rfind(has_entry)
            && switch.is_none()
        {
            send(&mut skills[position]);
            entries.push(position);
        }
    }
    entries.sort_by(|&a, &b| collate(&skills[a].name, &skills[b].name));
    let listing = AgentListing::of(&skills, entries);
    (skills, listing)
}

fn has_description(skill: &AgentSkill) -> bool {
    skill.description().is_some() || skill.scope == Scope::Bundled
}

fn send(skill: &mut AgentSkill) {
    let location = match &skill.path {
        Some(path) => path.to_string_lossy(),
        None => "<built-in>".into(),
    };
    let location = xml::escape(&location, "&#39;");
    let text = xml::element("  ", &skill.name, &skill.description_or_filler(), &location);
    xml::send(skill, text);
}
