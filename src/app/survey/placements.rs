//! Looks at each place in another agent's folder where `sync` has put a skill, or would.

use super::Analyses;
use crate::app::App;
use crate::env::{leaf, parent, real};
use crate::shelf::survey::Placement;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::key::SkillKey;
use crate::source::agents::{self, Agent, Synced, Target};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// What `sync` has recorded, by the path in the agent's folder.
type SyncRecords = BTreeMap<String, Synced>;

impl App {
    pub(super) fn placements(
        &self,
        agents: &[Agent],
        analyses: &Analyses,
        synced: &SyncRecords,
    ) -> BTreeMap<PathBuf, Placement> {
        let mut placements = recorded_placements(synced);
        let synced_places = resolved_places(synced);
        for agent in agents {
            if !agent.found && !self.agents.contains(&agent.name) {
                continue;
            }
            for skill in self.skills_to_share(agent.scope) {
                let Some(entry) = &skill.entry else {
                    continue;
                };
                let path = agent.folder.join(skill.name.as_str());
                let target = match placements.remove(&path) {
                    Some(recorded) => recorded.target,
                    None => Target::inspect(&path, Some(entry), None),
                };
                // Hashing reads every file of the skill, so it is done only where it may be used.
                let hash = if may_need_copy(agent, skill, &synced_places) {
                    copy_hash(skill, analyses)
                } else {
                    None
                };
                let link = agents::link_target(entry, &path, agent.scope);
                placements.insert(path, Placement { target, hash, link });
            }
        }
        placements
    }

    fn skills_to_share(&self, scope: Scope) -> impl Iterator<Item = &Candidate> {
        let setup = &self.inputs.setup;
        let root = setup.root_for(scope);
        let candidates = setup.candidates.iter().map(AsRef::as_ref);
        candidates.filter(move |skill: &&Candidate| {
            skill.kind == Kind::Skill && skill.scope == scope && skill.root.as_ref() == root
        })
    }
}

/// What was synced before, also of skills that have since left the shelf.
fn recorded_placements(synced: &SyncRecords) -> BTreeMap<PathBuf, Placement> {
    let mut placements = BTreeMap::new();
    for (path, record) in synced {
        let placement = Placement {
            target: Target::inspect(path.as_ref(), None, Some(record)),
            hash: None,
            link: PathBuf::new(),
        };
        placements.insert(PathBuf::from(path), placement);
    }
    placements
}

/// Where `sync` has put skills, with the links above each resolved.
fn resolved_places(synced: &SyncRecords) -> HashSet<PathBuf> {
    let paths = synced.keys().map(Path::new);
    paths
        .map(|path| real(parent(path)).join(leaf(path)))
        .collect()
}

/// Whether `sync` may have to give this agent a copy of the skill.
///
/// An agent that already meets the skill in another agent's folder needs none, unless `sync` put
/// it there: then the same sync may take it away.
fn may_need_copy(agent: &Agent, skill: &Candidate, synced_places: &HashSet<PathBuf>) -> bool {
    if !agent.copies {
        return false;
    }
    let Some(other_folder) = agent.sees_through(&skill.name) else {
        return true;
    };
    synced_places.contains(&real(other_folder).join(skill.name.as_str()))
}

fn copy_hash(skill: &Candidate, analyses: &Analyses) -> Option<String> {
    let analysis = analyses.get(&SkillKey::of(skill))?;
    let contents = analysis.bundle.contents().ok()?;
    Some(contents.copy_hash())
}
