//! What GitHub Copilot CLI does with skills.

mod discovery;
pub mod header;
mod plugins;
mod settings;

use crate::agent::copilot::COPILOT;
use crate::agent::inventory::facts::FACTS;
use crate::agent::inventory::search::{Search, by_name};
use crate::agent::inventory::{AgentListing, AgentSkill, AgentStatus, EntryCost, Hiding, xml};
use crate::env::Env;
use crate::skill::candidate::{Kind, Scope};
use settings::Settings;
use std::path::Path;

pub(in crate::agent) fn load(search: &mut Search<'_>) -> (Vec<AgentSkill>, AgentListing) {
    let settings = Settings::load(search);
    let mut skills = discovery::discover(search, &settings);
    let mut winners = Vec::new();
    for group in by_name(&skills, AgentSkill::is_listed) {
        let first_path = skills[group[0]].path.clone().unwrap_or_default();
        for &position in &group[1..] {
            skills[position].status = AgentStatus::Shadowed(first_path.clone());
        }
        winners.push(group[0]);
    }
    // Neighbours that come from one source are sorted by name, whichever folders they are in.
    let source = |position: &usize| source_of(search.env, &skills[*position]);
    for run in winners.chunk_by_mut(|a, b| source(a) == source(b)) {
        run.sort_by_key(|&position| &skills[position].name);
    }

    let mut entries = Vec::new();
    for position in winners {
        let skill = &mut skills[position];
        if let Some(switch) = settings.disabled.get(&skill.name) {
            skill.status = AgentStatus::Off(switch.clone());
        } else if skill.header.as_ref().is_some_and(|header| header.user_only) {
            skill.status = AgentStatus::Hidden(Hiding::Frontmatter);
        } else {
            entries.push(position);
        }
    }

    let budget = budget(search.env);
    fill(&mut skills, &entries, budget);
    leave_out_names(&mut skills, &entries);
    let mut listing = AgentListing::of(&skills, entries);
    let is_sent = |&position: &usize| skills[position].status != AgentStatus::LeftOut;
    listing.entries.retain(is_sent);
    listing.budget = Some(budget);
    (skills, listing)
}

/// The flag tells the start folder's skills from its parents', and `~/.copilot` from `~/.agents`.
fn source_of(env: &Env, skill: &AgentSkill) -> (Scope, Kind, bool) {
    let is_in = |folder: &Path| {
        skill
            .path
            .as_ref()
            .is_some_and(|path| path.starts_with(folder))
    };
    let is_near = match skill.scope {
        Scope::Project => is_in(&env.cwd) || env.add_dirs.iter().any(|folder| is_in(folder)),
        Scope::User => is_in(&COPILOT.folder(env)),
        _ => false,
    };
    (skill.scope, skill.kind, is_near)
}

fn budget(env: &Env) -> usize {
    let chosen = env.var("SKILL_CHAR_BUDGET").map(str::parse);
    match chosen {
        Some(Ok(budget)) if budget > 0 => budget,
        _ => FACTS.copilot.budget,
    }
}

/// The first entry that does not fit ends the full ones. It and all after it are sent as bare
/// names, which the budget does not count.
fn fill(skills: &mut [AgentSkill], entries: &[usize], budget: usize) {
    let mut wanted = 0;
    for &position in entries {
        let skill = &mut skills[position];
        let description = xml::escape(&skill.description_or_filler(), "&apos;");
        let text = xml::element("", &skill.name, &description, location(skill.scope));
        xml::offer(skill, text);
        skill.cost = skill.wanted;
        wanted += skill.wanted.size;
        if wanted > budget {
            skill.status = AgentStatus::NameOnly;
            skill.text = Some(skill.name.clone());
            skill.cost = EntryCost {
                size: 0,
                ..EntryCost::in_characters(&format!("{}, ", skill.name))
            };
        }
    }
}

/// The bare names have a limit of their own. The first that passes it ends the line.
fn leave_out_names(skills: &mut [AgentSkill], entries: &[usize]) {
    let separator = ", ".len();
    let mut length = 0;
    for &position in entries {
        let skill = &mut skills[position];
        if skill.status != AgentStatus::NameOnly {
            continue;
        }
        length += skill.name.encode_utf16().count();
        if length > FACTS.copilot.room_for_names {
            skill.status = AgentStatus::LeftOut;
            skill.text = None;
            skill.cost = EntryCost::default();
        }
        length += separator;
    }
}

fn location(scope: Scope) -> &'static str {
    match scope {
        Scope::Project => "project",
        Scope::Bundled => "builtin",
        Scope::Plugin => "plugin",
        Scope::Added => "custom",
        _ => "user",
    }
}
