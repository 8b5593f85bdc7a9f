//! What Codex does with skills.

mod budget;
mod config;
mod discovery;
pub mod header;
mod listing;
mod plugins;
mod policy;
mod release;

pub use listing::root_lines;

use crate::agent::inventory::search::{Search, by_name, paths_of};
use crate::agent::inventory::{AgentListing, AgentSkill, AgentStatus, Hiding, Switch, SwitchRule};
use crate::skill::candidate::Scope;
use config::Config;
use std::sync::Arc;

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let config = Config::load(search);
    let (mut skills, roots) = discovery::discover(search, &config);
    for skill in skills.iter_mut().filter(|skill| skill.is_listed()) {
        skill.status = status(search, &config, skill);
    }
    note_shared_names(&mut skills);
    let settings = budget::Settings::new(search.env, &config);
    let listing = listing::fill(&mut skills, &roots, settings);
    (skills, listing)
}

/// Of a skill that loads, before the budget has its say.
fn status(search: &Search<'_>, config: &Config, skill: &AgentSkill) -> AgentStatus {
    if let Some(file) = &config.bundled_off
        && skill.scope == Scope::Bundled
    {
        return AgentStatus::Off(Switch::in_file(file, SwitchRule::Bundled));
    }
    if let Some(switch) = config.switches.turning_off(skill) {
        return AgentStatus::Off(switch);
    }
    if let Some(status) = policy::status(search.view, skill) {
        return status;
    }
    match &config.listing_off {
        Some(file) => AgentStatus::Hidden(Hiding::NoListing(file.clone())),
        None => AgentStatus::Listed,
    }
}

fn note_shared_names(skills: &mut [AgentSkill]) {
    for group in by_name(skills, |skill| skill.status.is_live()) {
        if group.len() > 1 {
            let paths: Arc<[_]> = paths_of(skills, &group).into();
            for position in group {
                skills[position].shared_name = Some(paths.clone());
            }
        }
    }
}
