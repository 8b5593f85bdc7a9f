//! What Gemini CLI does with skills.

mod discovery;
mod extensions;
pub mod header;
pub(super) mod settings;

use crate::agent::inventory::search::{Search, by_name, paths_of};
use crate::agent::inventory::{AgentListing, AgentSkill, AgentStatus, EntryCost, xml};
use crate::env::parent;
use settings::Settings;
use std::path::Path;
use std::sync::Arc;

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let settings = Settings::load(search);
    let mut skills = discovery::discover(search, &settings);
    let mut entries = Vec::new();
    for group in by_name(&skills, AgentSkill::is_listed) {
        let Some((&winner, others)) = group.split_last() else {
            continue;
        };
        let contenders = shadow(&mut skills, winner, others);
        if let Some(switch) = settings.turning_off(&skills[winner].name) {
            for position in contenders {
                skills[position].status = AgentStatus::Off(switch.clone());
            }
            continue;
        }
        let paths: Arc<[_]> = paths_of(&skills, &contenders).into();
        if paths.len() > 1 {
            for &position in &contenders {
                skills[position].status = AgentStatus::Race(paths.clone());
            }
        }
        for position in contenders {
            write_entry(&mut skills[position]);
        }
        skills[winner].cost = skills[winner].wanted;
        entries.push(winner);
    }
    let listing = AgentListing::of(&skills, entries);
    (skills, listing)
}

/// A later folder's skill replaces an earlier one's. Within one folder the order is not fixed, so
/// this returns the skills that may come out on top.
fn shadow(skills: &mut [AgentSkill], winner: usize, others: &[usize]) -> Vec<usize> {
    let winner_path = skills[winner].path.clone().unwrap_or_default();
    let mut contenders = vec![winner];
    for &position in others {
        let skill = &mut skills[position];
        if skill.paths().any(|path| in_one_folder(path, &winner_path)) {
            contenders.push(position);
        } else {
            skill.status = AgentStatus::Shadowed(winner_path.clone());
        }
    }
    contenders
}

/// Either file may lie in the skills folder itself, or one folder down.
fn in_one_folder(a: &Path, b: &Path) -> bool {
    let (a, b) = (parent(a), parent(b));
    parent(a) == parent(b) || parent(a) == b || a == parent(b)
}

fn write_entry(skill: &mut AgentSkill) {
    let location = skill.path.clone().unwrap_or_default();
    let description = skill.description_or_filler();
    let text = xml::element("  ", &skill.name, &description, &location.to_string_lossy());
    xml::offer(skill, text);
    // The tool that loads a skill names each twice more.
    let repeats = EntryCost::in_characters(&format!("'{0}', \"{0}\",", skill.name));
    skill.wanted.tokens += repeats.tokens;
}
