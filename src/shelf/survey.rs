//! What lies around the skills: their other files, who points at them, git, locks and other agents.

use super::{Row, Shelf};
use crate::agent::claude::discovery::Stray;
use crate::agent::claude::plugins::Plugin;
use crate::agent::claude::referrers::Referrer;
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::document::Document;
use crate::skill::key::SkillKey;
use crate::skill::references::{Reference, References};
use crate::source::agents::{Agent, Target};
use crate::source::bundle::Bundle;
use crate::source::git::GitStatus;
use crate::source::installs::{InstallLock, LockEntry};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug)]
pub struct Survey {
    /// By row key, for archived skills too.
    pub analyses: HashMap<SkillKey, SkillAnalysis>,
    /// For each name on the shelf, the keys of the rows that mention it.
    pub mentioned: HashMap<String, Vec<SkillKey>>,
    /// Each with the words in it that may be names.
    pub referrers: Vec<(Referrer, HashSet<String>)>,
    /// The same, of the other projects in the history.
    pub referrers_elsewhere: Vec<(Referrer, HashSet<String>)>,
    pub strays: Vec<(Stray, Candidate)>,
    pub git: HashMap<PathBuf, GitStatus>,
    /// Links in skills folders, other agents' too, each with the paths that it passes through.
    pub links: Vec<(PathBuf, Vec<PathBuf>)>,
    /// Each own skill's entry, with links above it resolved.
    pub settled: HashMap<PathBuf, PathBuf>,
    /// For a skills folder, the other agents' folders that are the same folder.
    pub sharers: HashMap<PathBuf, Vec<PathBuf>>,
    /// The skills and commands folders that exist.
    pub folders: HashSet<PathBuf>,
    pub agents: Vec<Agent>,
    /// By the path in an agent's folder.
    pub placements: BTreeMap<PathBuf, Placement>,
    pub holds: BTreeSet<String>,
    /// The folders of which skillshelf knows where they were installed from.
    pub installs: BTreeSet<String>,
    pub drifts: Vec<Drift>,
}

/// One skill, looked at closely.
#[derive(Clone, Debug, Default)]
pub struct SkillAnalysis {
    /// What `references` were taken from.
    pub doc: Option<Arc<Document>>,
    pub references: Arc<References>,
    pub bundle: Arc<Bundle>,
    /// The files that it links to and that are not there.
    pub missing: Vec<Reference>,
    /// A file that uses the plugin's own folder.
    pub plugin_bound: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub target: Target,
    /// The hash that a copy would have now.
    pub hash: Option<String>,
    /// What a link would hold.
    pub link: PathBuf,
}

/// A way in which the shelf has parted from where it came from.
#[derive(Clone, Debug)]
pub enum Drift {
    Behind {
        id: String,
        copy: Box<Plugin>,
        lacks: Vec<String>,
        updated: Option<crate::time::Time>,
    },
    /// The row with this key differs from its namesake in a source folder.
    Differs {
        key: SkillKey,
        source: PathBuf,
        diff: String,
    },
    NotInstalled {
        source: PathBuf,
        names: Vec<String>,
    },
    Edited {
        key: SkillKey,
        lock: PathBuf,
    },
    Orphan {
        lock: Arc<InstallLock>,
        entry: LockEntry,
        scope: Scope,
    },
    Unreadable {
        file: Option<PathBuf>,
        error: String,
    },
}

#[derive(Clone, Debug)]
pub struct Pointer {
    pub label: String,
    /// Whether something in use would break without the skill.
    pub binding: bool,
}

/// A shelf together with its survey.
///
/// The list is shown before the survey is read. Whatever needs to know what lies around a skill
/// takes this type, so that a survey that is still loading cannot pass for one that found nothing.
#[derive(Clone, Debug)]
pub struct SurveyedShelf {
    pub shelf: Arc<Shelf>,
    pub survey: Arc<Survey>,
}

impl Deref for SurveyedShelf {
    type Target = Shelf;

    fn deref(&self) -> &Shelf {
        &self.shelf
    }
}

impl SurveyedShelf {
    pub fn analysis(&self, key: &SkillKey) -> Option<&SkillAnalysis> {
        self.survey.analyses.get(key)
    }

    pub fn is_tracked(&self, row: &Row) -> bool {
        row.candidate
            .entry
            .as_ref()
            .and_then(|entry| self.survey.git.get(entry))
            == Some(&GitStatus::Tracked)
    }

    /// The hooks, subagents and memory files that load wherever this skill does.
    pub fn referrers(&self, row: &Row) -> impl Iterator<Item = &(Referrer, HashSet<String>)> {
        let (survey, is_everywhere) = (&self.survey, row.candidate.project().is_none());
        survey.referrers.iter().chain(
            survey
                .referrers_elsewhere
                .iter()
                .filter(move |_| is_everywhere),
        )
    }

    /// The hooks, subagents, memory files and other skills that name this one.
    pub fn pointers(&self, row: &Row) -> Vec<Pointer> {
        let survey = &self.survey;
        let short = row
            .name()
            .split_once(':')
            .map(|(_, short)| short)
            .filter(|short| row.candidate.scope == Scope::Plugin && short.contains('-'));
        let names: Vec<&str> = [Some(row.name()), row.outcome.alias.as_deref(), short]
            .into_iter()
            .flatten()
            .collect();
        let referrers = self
            .referrers(row)
            .filter(|(_, words)| names.iter().any(|name| words.contains(*name)));
        let mut found: Vec<Pointer> = referrers
            .map(|(referrer, _)| Pointer {
                label: referrer.label.clone(),
                binding: true,
            })
            .collect();
        let keys: BTreeSet<&SkillKey> = names
            .iter()
            .filter_map(|name| survey.mentioned.get(*name))
            .flatten()
            .collect();
        let others = keys
            .into_iter()
            .filter_map(|key| self.row(key))
            .filter(|other| other.outcome.status.is_live() && other.name() != row.name());
        found.extend(others.map(|other| Pointer {
            label: format!("the skill {}", other.name()),
            binding: other.kept || (other.last.is_some() && !other.is_unused()),
        }));
        found.sort_by_key(|pointer| !pointer.binding);
        found.dedup_by(|a, b| a.label == b.label);
        found
    }
}
