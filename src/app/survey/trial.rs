//! Finds out what an agent would make of each skill that `sync` could give it.
//!
//! The skills are all put into its folder on a view of the disk, and its real discovery is run
//! there. So the answer covers where a skill lies too, and the skills nested inside it.

use crate::agent::inventory::{AgentStatus, Inventory};
use crate::disk::View;
use crate::env::{Env, leaf, parent};
use crate::shelf::survey::{Placement, Reception};
use crate::skill::candidate::{Candidate, SKILL_FILE};
use crate::source::agents::{Agent, AgentRefusal, Target};
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

/// Fills in the `reception` of each skill's placement.
pub(super) fn try_skills(
    env: &Env,
    agent: &Agent,
    skills: &[&Candidate],
    placements: &mut BTreeMap<PathBuf, Placement>,
) {
    let mut found = HashMap::new();
    if let Some(rules) = agent.rules
        && !skills.is_empty()
    {
        let mut view = View::default();
        for skill in skills {
            let path = agent.folder.join(skill.name.as_str());
            let target = placements.get(&path).map(|placement| &placement.target);
            if matches!(target, Some(Target::Free | Target::Ours(_))) {
                // One that cannot be put there is judged by the config alone, and the sync says why not.
                let _ = put(&mut view, agent, skill, &path);
            }
        }
        if let Some(inventory) = Inventory::load(rules, env, &view) {
            found = receptions(agent, &inventory);
        }
    }
    for skill in skills {
        let Some(placement) = placements.get_mut(&agent.folder.join(skill.name.as_str())) else {
            continue;
        };
        let mut reception = found.remove(skill.name.as_str()).unwrap_or_default();
        if reception.name.is_empty() {
            reception.name = skill.name.to_string();
        }
        reception.refusal = agent.refusal(skill).or(reception.refusal);
        let ignores_user_only = agent.rules.is_some_and(|rules| !rules.honours_user_only());
        reception.opens_to_model &= ignores_user_only && skill.hidden_from_model();
        placement.reception = reception;
    }
}

fn put(view: &mut View, agent: &Agent, skill: &Candidate, path: &Path) -> io::Result<()> {
    let (Some(entry), Some(file)) = (&skill.entry, &skill.path) else {
        return Ok(());
    };
    if view.taken(path) {
        view.remove(path)?;
    }
    if agent.copies {
        view.copy_file(file, &path.join(SKILL_FILE))
    } else {
        view.link(path, entry)
    }
}

/// By the name of each entry of the agent's folder.
fn receptions(agent: &Agent, inventory: &Inventory) -> HashMap<String, Reception> {
    let is_own_folder = |folder: &Path| folder == agent.folder || folder == agent.real_folder;
    let mut receptions: HashMap<String, Reception> = HashMap::new();
    for skill in &inventory.skills {
        for path in skill.paths() {
            let Some(entry) = path.ancestors().find(|entry| is_own_folder(parent(entry))) else {
                continue;
            };
            let reception = receptions.entry(leaf(entry)).or_default();
            if parent(path) != entry {
                if !skill.is_refused() {
                    let file = skill.real.clone().unwrap_or_default();
                    reception.nested.push((skill.name.clone(), file));
                }
                continue;
            }
            reception.name.clone_from(&skill.name);
            reception.opens_to_model = !matches!(skill.status, AgentStatus::Hidden(_));
            if let AgentStatus::Refused(refusal) = &skill.status {
                reception.refusal = Some(AgentRefusal::Known(refusal.clone()));
            }
        }
    }
    receptions
}
