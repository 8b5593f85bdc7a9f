//! The agents that skills can be synced to: where each one reads them, and what it has there.

mod holdings;

use super::bundle::Bundle;
use crate::agent::AgentId;
use crate::config::{AgentConfig, Config};
use crate::env::{Env, parent, real};
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::text::units;
use crate::{disk, platform};
pub use holdings::{Holding, Holdings};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// One agent's folders for one scope.
#[derive(Clone, Debug)]
pub struct SyncTarget {
    pub name: String,
    /// `None` for an agent that was never run, and is known only by the keys of the config.
    pub rules: Option<AgentId>,
    pub scope: Scope,
    /// Whether it seems to be installed.
    pub found: bool,
    /// Where a sync puts its skills.
    pub folder: PathBuf,
    /// `folder`, with links resolved.
    pub real_folder: PathBuf,
    pub also_reads: Vec<PathBuf>,
    /// The number of skills past which the user wants a warning.
    pub budget: Option<usize>,
    /// Whether it is given copies, and not links.
    pub copies: bool,
    /// Read only for an agent that is installed or was asked for.
    pub holdings: Holdings,
    limits: AgentConfig,
}

/// Every known agent, once for each scope in which it has a folder.
pub fn all(env: &Env, config: &Config, project: &Path) -> Vec<SyncTarget> {
    let mut agents = Vec::new();
    for (name, facts) in known_agents(config) {
        for scope in [Scope::User, Scope::Project] {
            agents.extend(SyncTarget::new(env, &name, &facts, scope, project));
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

impl SyncTarget {
    /// `None` if the agent has no folder in this scope.
    fn new(
        env: &Env,
        name: &str,
        facts: &AgentConfig,
        scope: Scope,
        project: &Path,
    ) -> Option<SyncTarget> {
        let rules = AgentId::other_named(name);
        let (base, configured) = match scope {
            Scope::User => (env.home.as_path(), &facts.user),
            _ => (project, &facts.project),
        };
        let folder = match configured {
            Some(folder) => env.locate_from(base, folder),
            None if scope == Scope::User => rules?.user_skills(env),
            None => rules?.project_skills(project),
        };
        let mut also_reads = Vec::new();
        for path in facts.also_reads.iter().flatten() {
            if scope_of(path) == scope {
                also_reads.push(env.locate_from(base, path));
            }
        }
        let found = match &facts.detect {
            Some(marker) => env.locate_from(&env.home, marker).exists(),
            None => rules.is_none_or(|agent| agent.is_installed(env)),
        };
        Some(SyncTarget {
            name: name.to_owned(),
            rules,
            scope,
            found,
            real_folder: real(&folder),
            folder,
            also_reads,
            budget: facts.budget,
            copies: facts.copy == Some(true),
            holdings: Holdings::default(),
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

    /// Why it would not load this skill, by the limits in the config.
    pub fn refusal(&self, skill: &Candidate) -> Option<String> {
        let doc = skill.doc.as_ref()?;
        if self.limits.needs_name == Some(true) && doc.name.is_none() {
            return Some("it has no name field".to_owned());
        }
        let name = doc.name.as_deref().unwrap_or(&skill.name);
        if let Some(limit) = self.limits.max_name
            && units(name) > limit
        {
            return Some(format!("its name is over {limit} characters"));
        }
        if let Some(limit) = self.limits.max_description
            && units(&doc.description) > limit
        {
            return Some(format!("its description is over {limit} characters"));
        }
        None
    }

    /// Whether a skill of this `other` scope gets in the way of one of its name in the agent's
    /// folder. It does not where the agent has a fixed rule for which of them wins.
    pub fn collides_with(&self, other: Scope) -> bool {
        match self.rules.and_then(|agent| agent.inventory_rules()) {
            Some(rules) => (rules.collides)(self.scope, other),
            None => other == self.scope,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncChoice {
    /// Selectors, so that a group or a glob takes in skills that come later. `None` is every skill.
    pub only: Option<Vec<String>>,
    /// The skills that are closed to the model, and that the user has asked for by name.
    pub named: BTreeSet<String>,
    /// The skills that a hold has turned off with the agent's switch. A release lifts no other block.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub switched_off: BTreeSet<String>,
}

impl SyncChoice {
    /// `None` if there is nothing to remember.
    pub fn to_record(&self) -> serde_json::Result<Option<serde_json::Value>> {
        if *self == SyncChoice::default() {
            return Ok(None);
        }
        serde_json::to_value(self).map(Some)
    }
}

/// The record of what skillshelf put into an agent's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Synced {
    pub source: PathBuf,
    /// Of a copy. A link has none.
    pub hash: Option<String>,
    /// Where the source was when the link was made, if the home has moved since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_source: Option<PathBuf>,
}

/// What is at a path in an agent's folder. A sync writes only where it is `Free` or `Ours`.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Nothing is there.
    Free,
    /// skillshelf put it there, and it is as it was.
    Ours(Synced),
    /// skillshelf put it there, and someone has changed it.
    Changed,
    /// It resolves to the skill itself.
    Source,
    /// Someone else put it there.
    Foreign,
}

impl Target {
    /// What is at `path`, where `source` would go, given skillshelf's record of that path.
    pub fn inspect(path: &Path, source: Option<&Path>, record: Option<&Synced>) -> Target {
        if !disk::taken(path) {
            return Target::Free;
        }
        let Some(record) = record else {
            if source.is_some_and(|source| real(path) == real(source)) {
                return Target::Source;
            }
            return Target::Foreign;
        };
        // The agent's folder has since become a link to the shelf, or the shelf's entry a link to
        // this.
        if !path.is_symlink() && real(path) == real(&record.source) {
            return Target::Source;
        }
        if record.still_describes(path) {
            return Target::Ours(Synced {
                former_source: None,
                ..record.clone()
            });
        }
        // This record differs from the one that a sync would write, so the link is made anew.
        if record.former_source.is_some() && fs::read_link(path).ok() == record.former_source {
            return Target::Ours(record.clone());
        }
        Target::Changed
    }
}

impl Synced {
    fn still_describes(&self, path: &Path) -> bool {
        match (&self.hash, fs::read_link(path)) {
            (None, Ok(target)) => {
                target == self.source || target == relative_link_target(&self.source, path)
            }
            (Some(hash), Err(_)) => is_unchanged_copy(path, hash),
            // A link has become a folder, or a copy a link.
            _ => false,
        }
    }
}

fn is_unchanged_copy(folder: &Path, hash: &str) -> bool {
    let copy = Bundle::read(folder);
    // The hash does not cover a `.git`, nor what could not be listed.
    if copy.flaw.is_some() || copy.has_git || !copy.dead_links.is_empty() {
        return false;
    }
    copy.contents()
        .is_ok_and(|contents| contents.matches(hash, None))
}

/// What a link at `path` to `source` holds. In a project it is relative, so that it works in every
/// clone, unless such a link needs a privilege.
pub fn link_target(source: &Path, path: &Path, scope: Scope) -> PathBuf {
    if scope == Scope::Project && platform::HAS_RELATIVE_LINKS {
        relative_link_target(source, path)
    } else {
        source.to_owned()
    }
}

fn relative_link_target(source: &Path, path: &Path) -> PathBuf {
    pathdiff::diff_paths(source, real(parent(path))).unwrap_or_else(|| source.to_owned())
}
