//! Other agents: where each one reads skills, what it sees there, and what it would not load.

mod target;

pub use target::{Synced, Target, link_target};

use crate::config::{AgentConfig, Config};
use crate::disk;
use crate::env::{Env, leaf, real};
use crate::skill::candidate::{Candidate, SKILL_FILE, Scope};
use crate::skill::text::units;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const DEFAULT_BUDGET: usize = 50;

/// One agent's folders for one scope.
#[derive(Clone, Debug)]
pub struct Agent {
    pub name: String,
    pub scope: Scope,
    /// Whether it seems to be installed.
    pub found: bool,
    /// Where a sync puts its skills.
    pub folder: PathBuf,
    pub also_reads: Vec<PathBuf>,
    pub budget: usize,
    /// Whether it is given copies, and not links.
    pub copies: bool,
    /// The names that it sees now, in any of its folders.
    pub sees: BTreeSet<String>,
    /// `folder`, with links resolved.
    pub real_folder: PathBuf,
    /// Those of `also_reads` that are not `folder` under another name.
    pub others: Vec<Shared>,
    limits: AgentConfig,
}

/// A folder that an agent reads beside its own.
#[derive(Clone, Debug)]
pub struct Shared {
    pub folder: PathBuf,
    pub real_folder: PathBuf,
    pub names: BTreeSet<String>,
}

/// Why an agent would not load a skill. The limits are in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentRefusal {
    NoName,
    LongName { limit: usize },
    LongDescription { limit: usize },
}

/// Every known agent, once for each scope in which it has a folder.
pub fn all(env: &Env, config: &Config, project: &Path) -> Vec<Agent> {
    let mut agents = Vec::new();
    for (name, facts) in known_agents(config) {
        for scope in [Scope::User, Scope::Project] {
            if let Some(agent) = Agent::read(env, &name, &facts, scope, project) {
                agents.push(agent);
            }
        }
    }
    agents
}

/// The built-in agents, with the user's config laid over them field by field.
pub fn known_agents(config: &Config) -> BTreeMap<String, AgentConfig> {
    let mut known: BTreeMap<String, AgentConfig> =
        toml::from_str(include_str!("../../../assets/agents.toml"))
            .expect("assets/agents.toml is valid");
    for (name, configured) in config.agents.clone() {
        let built_in = known.remove(&name).unwrap_or_default();
        let merged = AgentConfig {
            user: configured.user.or(built_in.user),
            project: configured.project.or(built_in.project),
            detect: configured.detect.or(built_in.detect),
            also_reads: configured.also_reads.or(built_in.also_reads),
            copy: configured.copy.or(built_in.copy),
            needs_name: configured.needs_name.or(built_in.needs_name),
            max_name: configured.max_name.or(built_in.max_name),
            max_description: configured.max_description.or(built_in.max_description),
            budget: configured.budget.or(built_in.budget),
        };
        known.insert(name, merged);
    }
    known
}

impl Agent {
    /// `None` if the agent has no folder in this scope.
    fn read(
        env: &Env,
        name: &str,
        facts: &AgentConfig,
        scope: Scope,
        project: &Path,
    ) -> Option<Agent> {
        let (base, folder) = match scope {
            Scope::User => (env.home.as_path(), facts.user.as_ref()?),
            _ => (project, facts.project.as_ref()?),
        };
        let folder = env.locate_from(base, folder);
        let real_folder = real(&folder);

        let mut also_reads = Vec::new();
        for path in facts.also_reads.iter().flatten() {
            if scope_of(path) == scope {
                also_reads.push(env.locate_from(base, path));
            }
        }
        let mut others: Vec<Shared> = also_reads.iter().map(|path| Shared::read(path)).collect();
        others.retain(|other| other.real_folder != real_folder);

        let mut sees = skill_names_in(&folder);
        for other in &others {
            sees.extend(other.names.iter().cloned());
        }
        let found = match &facts.detect {
            Some(marker) => env.locate_from(&env.home, marker).exists(),
            None => true,
        };
        Some(Agent {
            name: name.to_owned(),
            scope,
            found,
            folder,
            also_reads,
            budget: facts.budget.unwrap_or(DEFAULT_BUDGET),
            copies: facts.copy == Some(true),
            sees,
            real_folder,
            others,
            limits: facts.clone(),
        })
    }

    /// Whether it is one of `names`, or was found if none is named.
    pub fn is_selected(&self, names: &[String]) -> bool {
        if names.is_empty() {
            self.found
        } else {
            names.contains(&self.name)
        }
    }

    /// The other folder through which it meets a skill of this name already.
    pub fn sees_through(&self, name: &str) -> Option<&PathBuf> {
        let other = self
            .others
            .iter()
            .find(|other| other.names.contains(name))?;
        Some(&other.folder)
    }

    /// Why it would not load this skill.
    pub fn refusal(&self, skill: &Candidate) -> Option<AgentRefusal> {
        let doc = skill.doc.as_ref()?;
        if self.limits.needs_name == Some(true) && doc.name.is_none() {
            return Some(AgentRefusal::NoName);
        }
        let name = doc.name.as_deref().unwrap_or(&skill.name);
        if let Some(limit) = self.limits.max_name
            && units(name) > limit
        {
            return Some(AgentRefusal::LongName { limit });
        }
        if let Some(limit) = self.limits.max_description
            && units(&doc.description) > limit
        {
            return Some(AgentRefusal::LongDescription { limit });
        }
        None
    }
}

impl Shared {
    fn read(folder: &Path) -> Shared {
        Shared {
            folder: folder.to_owned(),
            real_folder: real(folder),
            names: skill_names_in(folder),
        }
    }
}

/// In `also_reads`, a relative path lies in the project, and any other is the user's.
fn scope_of(path: &Path) -> Scope {
    if path.starts_with("~") || path.is_absolute() {
        Scope::User
    } else {
        Scope::Project
    }
}

fn skill_names_in(folder: &Path) -> BTreeSet<String> {
    disk::children(folder)
        .iter()
        .filter(|entry| entry.join(SKILL_FILE).exists())
        .map(|entry| leaf(entry))
        .collect()
}
