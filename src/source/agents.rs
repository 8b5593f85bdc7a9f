//! Other agents, and how each one stands with a skill of this shelf.

use super::bundle::Bundle;
use crate::config::{AgentConfig, Config};
use crate::disk;
use crate::env::{Env, leaf, parent, real};
use crate::skill::candidate::{Candidate, SKILL_FILE, Scope};
use crate::skill::text::units;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const DEFAULT_BUDGET: usize = 50;

/// One agent's folders for one scope.
#[derive(Clone, Debug)]
pub struct Agent {
    pub name: String,
    pub scope: Scope,
    pub found: bool,
    pub folder: PathBuf,
    pub also_reads: Vec<PathBuf>,
    pub budget: usize,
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

/// What skillshelf put into an agent's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Synced {
    pub source: PathBuf,
    /// Of a copy. A link has none.
    pub hash: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Free,
    /// skillshelf put it there, and it is as it was.
    Ours(Synced),
    /// skillshelf put it there, and someone has changed it.
    Changed,
    /// It resolves to the skill itself.
    Source,
    Foreign,
}

pub fn all(env: &Env, config: &Config, project: &Path) -> Vec<Agent> {
    let mut known: BTreeMap<String, AgentConfig> =
        toml::from_str(include_str!("../../assets/agents.toml"))
            .expect("assets/agents.toml is valid");
    for (name, own) in config.agents.clone() {
        let base = known.remove(&name).unwrap_or_default();
        let merged = AgentConfig {
            user: own.user.or(base.user),
            project: own.project.or(base.project),
            detect: own.detect.or(base.detect),
            also_reads: own.also_reads.or(base.also_reads),
            copy: own.copy.or(base.copy),
            needs_name: own.needs_name.or(base.needs_name),
            max_name: own.max_name.or(base.max_name),
            max_description: own.max_description.or(base.max_description),
            budget: own.budget.or(base.budget),
        };
        known.insert(name, merged);
    }
    let agent = |name: &String, facts: &AgentConfig, scope: Scope| {
        let (base, folder) = if scope == Scope::User {
            (env.home.as_path(), &facts.user)
        } else {
            (project, &facts.project)
        };
        let folder = env.locate_from(base, folder.as_ref()?);
        let in_scope = |path: &&PathBuf| {
            (path.starts_with("~") || path.is_absolute()) == (scope == Scope::User)
        };
        let also_reads: Vec<PathBuf> = facts
            .also_reads
            .iter()
            .flatten()
            .filter(in_scope)
            .map(|path| env.locate_from(base, path))
            .collect();
        let found = facts
            .detect
            .as_ref()
            .is_none_or(|path| env.locate_from(&env.home, path).exists());
        let real_folder = real(&folder);
        let others: Vec<Shared> = also_reads
            .iter()
            .map(|folder| Shared {
                folder: folder.clone(),
                real_folder: real(folder),
                names: names_in(folder),
            })
            .filter(|other| other.real_folder != real_folder)
            .collect();
        let sees = others
            .iter()
            .flat_map(|other| other.names.clone())
            .chain(names_in(&folder))
            .collect();
        let (budget, copies) = (
            facts.budget.unwrap_or(DEFAULT_BUDGET),
            facts.copy == Some(true),
        );
        Some(Agent {
            name: name.clone(),
            scope,
            found,
            folder,
            also_reads,
            budget,
            copies,
            sees,
            real_folder,
            others,
            limits: facts.clone(),
        })
    };
    known
        .iter()
        .flat_map(|(name, facts)| {
            [Scope::User, Scope::Project].map(|scope| agent(name, facts, scope))
        })
        .flatten()
        .collect()
}

fn names_in(folder: &Path) -> BTreeSet<String> {
    disk::children(folder)
        .iter()
        .filter(|entry| entry.join(SKILL_FILE).exists())
        .map(|entry| leaf(entry))
        .collect()
}

impl Agent {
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
        self.others
            .iter()
            .find(|other| other.names.contains(name))
            .map(|other| &other.folder)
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

/// Why an agent would not load a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentRefusal {
    NoName,
    LongName { limit: usize },
    LongDescription { limit: usize },
}

impl Target {
    /// What is at `path`, where `source` would go, given skillshelf's record of that path.
    pub fn inspect(path: &Path, source: Option<&Path>, record: Option<&Synced>) -> Target {
        if !disk::taken(path) {
            return Target::Free;
        }
        let Some(record) = record else {
            return if source.is_some_and(|source| real(path) == real(source)) {
                Target::Source
            } else {
                Target::Foreign
            };
        };
        // The agent's folder has since become a link to the shelf, or the shelf's entry a link to this.
        if !path.is_symlink() && real(path) == real(&record.source) {
            return Target::Source;
        }
        let unchanged = match (&record.hash, std::fs::read_link(path)) {
            (None, Ok(target)) => {
                target == record.source
                    || target == link_target(&record.source, path, Scope::Project)
            }
            (Some(hash), Err(_)) => Some(Bundle::read(path))
                .filter(|copy| copy.flaw.is_none() && !copy.has_git)
                .and_then(|copy| copy.contents().ok())
                .is_some_and(|copy| copy.matches(hash, None)),
            _ => false,
        };
        if unchanged {
            Target::Ours(record.clone())
        } else {
            Target::Changed
        }
    }
}

/// What a link at `path` holds. In a project it is `relative`, so that it works in every clone.
pub fn link_target(source: &Path, path: &Path, scope: Scope) -> PathBuf {
    let way = pathdiff::diff_paths(source, real(parent(path))).filter(|_| scope == Scope::Project);
    way.unwrap_or_else(|| source.to_owned())
}
