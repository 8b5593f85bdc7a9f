//! Looks at each place in another agent's folder where `sync` has put a skill, or would.
//!
//! The skills are all put into its folder on a view of the disk, and its real discovery is run
//! there. So the answer covers where a skill lies too, and the skills nested inside it.

use super::links::with_real_parent;
use crate::agent::AgentId;
use crate::agent::inventory::Inventory;
use crate::agent::outcome::Status;
use crate::agent::switch::Configs;
use crate::app::App;
use crate::disk::View;
use crate::env::{Env, leaf, parent};
use crate::shelf::survey::{Analyses, Placement, PlannedCopy, Reception};
use crate::skill::candidate::{Candidate, Kind, SKILL_FILE, Scope};
use crate::skill::identity::SkillKey;
use crate::source::agents::{self, Holding, Holdings, SyncTarget, Synced, Target};
use crate::source::bundle::Bundle;
use crate::source::git::{self, GitStatus, Ignored};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

/// What is now at each path that `sync` has a record of.
pub(super) fn inspect_synced(records: &BTreeMap<String, Synced>) -> BTreeMap<PathBuf, Target> {
    let inspect = |(path, record): (&String, &Synced)| {
        let target = Target::inspect(path.as_ref(), None, Some(record));
        (PathBuf::from(path), target)
    };
    records.par_iter().map(inspect).collect()
}

impl App {
    pub(super) fn placements(
        &self,
        agents: &[SyncTarget],
        analyses: &Analyses,
        synced: &BTreeMap<PathBuf, Target>,
    ) -> BTreeMap<PathBuf, Placement> {
        let mut placements = recorded_placements(synced);
        let synced_places = resolved_places(synced);
        let mut to_copy = Vec::new();
        for agent in agents {
            if !self.looks_into(agent) {
                continue;
            }
            let skills: Vec<&Candidate> = self.skills_to_share(agent.scope).collect();
            for &skill in &skills {
                let Some(entry) = &skill.entry else {
                    continue;
                };
                let path = agent.folder.join(skill.name.as_str());
                let target = match placements.remove(&path) {
                    Some(recorded) => recorded.target,
                    None => Target::inspect(&path, Some(entry), None),
                };
                // Hashing reads every file of the skill, so it is done only where it may be used.
                if may_need_copy(agent, skill, &synced_places) {
                    to_copy.push((path.clone(), skill));
                }
                let placement = Placement {
                    target,
                    copy: None,
                    link: agents::link_target(entry, &path, agent.scope),
                    reception: Reception::default(),
                };
                placements.insert(path, placement);
            }
            try_skills(&self.env, agent, &skills, &mut placements);
        }
        for (path, copy) in self.planned_copies(&to_copy, analyses) {
            if let Some(placement) = placements.get_mut(&path) {
                placement.copy = Some(copy);
            }
        }
        placements
    }

    /// What a copy of each skill would hold at the path that comes with it.
    fn planned_copies(
        &self,
        to_copy: &[(PathBuf, &Candidate)],
        analyses: &Analyses,
    ) -> HashMap<PathBuf, PlannedCopy> {
        let entries: Vec<PathBuf> = to_copy
            .iter()
            .filter_map(|(_, skill)| skill.entry.clone())
            .collect();
        let ignored = git::ignored_within(&self.env, &entries);

        let mut copies = HashMap::new();
        let mut of_ignored_skills = Vec::new();
        for (path, skill) in to_copy {
            let Some(analysis) = analyses.get(&SkillKey::of(skill)) else {
                continue;
            };
            let mut bundle = analysis.bundle.clone();
            if let Some(ignored) = ignored.get(&bundle.folder) {
                bundle = Bundle::for_copy(&bundle.folder, Some(ignored)).into();
                if matches!(ignored, Ok(Ignored::Whole)) {
                    of_ignored_skills.push(path.join(SKILL_FILE));
                }
            }
            let copy = PlannedCopy {
                hash: bundle.contents().ok().map(|contents| contents.copy_hash()),
                bundle,
                exposes_skill: false,
            };
            copies.insert(path.clone(), copy);
        }
        for (file, status) in git::statuses(&self.env, &of_ignored_skills) {
            if let Some(copy) = copies.get_mut(parent(&file)) {
                copy.exposes_skill = !matches!(status, GitStatus::Ignored | GitStatus::Tracked);
            }
        }
        copies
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
fn recorded_placements(synced: &BTreeMap<PathBuf, Target>) -> BTreeMap<PathBuf, Placement> {
    let mut placements = BTreeMap::new();
    for (path, target) in synced {
        let placement = Placement {
            target: target.clone(),
            copy: None,
            link: PathBuf::new(),
            reception: Reception::default(),
        };
        placements.insert(path.clone(), placement);
    }
    placements
}

/// Where `sync` has put skills, with the links above each resolved.
fn resolved_places(synced: &BTreeMap<PathBuf, Target>) -> HashSet<PathBuf> {
    synced.keys().map(|path| with_real_parent(path)).collect()
}

/// Whether `sync` may have to give this agent a copy of the skill.
///
/// An agent that already meets the skill in another agent's folder needs none, unless `sync` put
/// it there: then the same sync may take it away.
fn may_need_copy(agent: &SyncTarget, skill: &Candidate, synced_places: &HashSet<PathBuf>) -> bool {
    if !agent.copies {
        return false;
    }
    let is_lasting =
        |holding: &Holding| holding.scope == agent.scope && !synced_places.contains(&holding.place);
    let mut holdings = skill
        .real
        .iter()
        .flat_map(|file| agent.holdings.of_file(file));
    !holdings.any(is_lasting)
}

/// Fills in the `reception` of each skill's placement.
fn try_skills(
    env: &Env,
    agent: &SyncTarget,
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

fn put(view: &mut View, agent: &SyncTarget, skill: &Candidate, path: &Path) -> io::Result<()> {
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
fn receptions(agent: &SyncTarget, inventory: &Inventory) -> HashMap<String, Reception> {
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
            reception.opens_to_model = skill.status != Status::Manual;
            if skill.is_refused() {
                reception.refusal.clone_from(&skill.cause);
            }
        }
    }
    receptions
}

impl App {
    pub(super) fn other_agents(&self) -> Vec<SyncTarget> {
        let mut agents = agents::all(&self.env, &self.inputs.config, self.inputs.setup.project());
        for agent in agents.iter_mut().filter(|agent| self.looks_into(agent)) {
            let inventory = agent.rules.and_then(|rules| self.inputs.inventory(rules));
            agent.holdings = match inventory {
                Some(inventory) => Holdings::of_inventory(inventory),
                None => Holdings::of_folders(agent, &self.reader),
            };
            if agent.scope == Scope::User
                && agent.collides_with(Scope::Project)
                && let Some(here) = inventory
            {
                let view = self.reader.view();
                let starts = self.starts_elsewhere().into_par_iter();
                let found: Vec<_> = starts.map(|env| here.load_elsewhere(&env, view)).collect();
                for inventory in found {
                    agent.holdings.add_other_project(inventory);
                }
            }
        }
        agents
    }

    fn looks_into(&self, agent: &SyncTarget) -> bool {
        agent.found || self.agents.contains(&agent.name)
    }

    pub(super) fn agent_configs(&self) -> BTreeMap<AgentId, Configs> {
        let mut configs = BTreeMap::new();
        for inventory in &self.inputs.inventories {
            let loaded = Configs::load(inventory, &self.env, self.reader.view());
            configs.insert(inventory.agent, loaded);
        }
        configs
    }
}
