//! What lies around the skills: their other files, who points at them, git, locks and other agents.

use super::mentions::Mentions;
use super::{Row, Shelf};
use crate::agent::AgentId;
use crate::agent::claude::discovery::{Stray, is_skill_file, name_refusal};
use crate::agent::claude::memory::MemoryFile;
use crate::agent::claude::plugins::Plugin;
use crate::agent::switch::Configs;
use crate::disk::BlindSpot;
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Kind, Root, Scope};
use crate::skill::identity::SkillKey;
use crate::skill::references::{Reference, References};
use crate::source::agents::{SyncChoice, SyncTarget, Target};
use crate::source::bundle::Bundle;
use crate::source::git::{GitError, GitStatus};
use crate::source::installs::{InstallLock, LockEntry};
use crate::source::repository::folder_name;
use crate::time::Time;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

/// What takes too long to read before the list is shown. A command reads only the parts that it asks for.
#[derive(Debug)]
pub struct Survey {
    pub analyses: OnDemand<Analyses>,
    pub mentions: OnDemand<Mentions>,
    /// Those that a session here starts with.
    pub memory: OnDemand<Vec<MemoryFile>>,
    pub plugin_copies: OnDemand<Vec<PluginCopy>>,
    /// Files that look like skills, in places where Claude Code does not look.
    pub strays: OnDemand<Vec<(Stray, Candidate)>>,
    /// The folders of the skills that lie too deep, in folders that hold nothing else.
    pub lone_strays: OnDemand<HashSet<PathBuf>>,
    /// By a skill's entry.
    pub git: OnDemand<HashMap<PathBuf, GitStatus>>,
    /// By a skill's entry, what git ignores in it now and would see in the archive.
    pub exposed: OnDemand<HashMap<PathBuf, Result<Vec<String>, GitError>>>,
    /// Links in skills folders, other agents' too.
    pub links: OnDemand<Links>,
    /// Each own skill's entry, with links above it resolved.
    pub resolved_entries: OnDemand<HashMap<PathBuf, PathBuf>>,
    /// For a skills folder, the other agents' folders that are the same folder.
    pub sharers: OnDemand<HashMap<PathBuf, Vec<PathBuf>>>,
    /// The personal folders that are links to a place which unknown profiles may share.
    pub open_to_profiles: HashSet<PathBuf>,
    /// The skills and commands folders that exist.
    pub folders: HashSet<PathBuf>,
    pub agents: OnDemand<Vec<SyncTarget>>,
    /// What is now at each path where `sync` has put a skill.
    pub synced: OnDemand<BTreeMap<PathBuf, Target>>,
    /// By the path in an agent's folder.
    pub placements: OnDemand<BTreeMap<PathBuf, Placement>>,
    pub holds: BTreeSet<String>,
    /// By an agent's folder.
    pub sync_choices: BTreeMap<String, SyncChoice>,
    /// Of the agents that are installed or were asked for.
    pub agent_configs: OnDemand<BTreeMap<AgentId, Configs>>,
    /// The folders of which skillshelf knows where they were installed from.
    pub installs: BTreeSet<String>,
    pub project_locks: OnDemand<Vec<InstallLock>>,
    pub drifts: OnDemand<Vec<Drift>>,
    /// Other agents' folders that could not be read. They may link to any skill.
    pub unread_agent_folders: OnDemand<Vec<BlindSpot>>,
    pub unread_archives: OnDemand<Vec<BlindSpot>>,
}

/// By row key, for archived skills too.
pub type Analyses = HashMap<SkillKey, OnDemand<SkillAnalysis>>;

/// A part of the survey that is read when it is first asked for, since few commands need it.
///
/// Most parts are read in parallel, so only the analyses may be first asked for from a parallel
/// iterator: a thread that waits for a part could otherwise be the one that has to finish it.
pub struct OnDemand<T>(Arc<LazyLock<T, Read<T>>>);

type Read<T> = Box<dyn FnOnce() -> T + Send>;

impl<T> OnDemand<T> {
    pub fn new(read: impl FnOnce() -> T + Send + 'static) -> OnDemand<T> {
        OnDemand(Arc::new(LazyLock::new(Box::new(read))))
    }

    pub fn if_read(&self) -> Option<&T> {
        LazyLock::get(&self.0)
    }
}

impl<T> Deref for OnDemand<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Clone for OnDemand<T> {
    fn clone(&self) -> OnDemand<T> {
        OnDemand(self.0.clone())
    }
}

impl<T: Default> Default for OnDemand<T> {
    fn default() -> OnDemand<T> {
        OnDemand(Arc::new(LazyLock::new(Box::new(|| T::default()))))
    }
}

impl<T> fmt::Debug for OnDemand<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("OnDemand")
    }
}

/// A skill that release 0.2 copied out of a plugin.
#[derive(Clone, Debug)]
pub struct PluginCopy {
    pub key: SkillKey,
    /// The plugin's id, and the name in it without the prefix.
    pub plugin: String,
    pub name: String,
    /// True too if that cannot be told.
    pub is_edited: bool,
}

/// Links, by each path that they pass through.
#[derive(Debug, Default)]
pub struct Links(BTreeMap<PathBuf, Vec<PathBuf>>);

impl Links {
    pub fn add(&mut self, link: &Path, hops: Vec<PathBuf>) {
        for hop in hops {
            self.0.entry(hop).or_default().push(link.to_owned());
        }
    }

    /// The links that pass through `folder` or anything in it. One may come more than once.
    pub fn leading_into<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        // Paths sort part by part, so those below a folder follow it.
        self.0
            .range(folder.to_owned()..)
            .take_while(move |(hop, _)| hop.starts_with(folder))
            .flat_map(|(_, links)| links)
            .map(PathBuf::as_path)
    }
}

/// One skill, looked at closely.
#[derive(Clone, Debug, Default)]
pub struct SkillAnalysis {
    pub references: Arc<References>,
    pub bundle: Arc<Bundle>,
    /// The files that it links to and that are not there.
    pub missing: Vec<Reference>,
    /// The targets of those that git ignores or that the set-up generates.
    pub made_later: HashSet<String>,
    /// A file that uses the plugin's own folder.
    pub plugin_bound: OnDemand<Option<String>>,
}

/// A place in another agent's folder where a skill is, or could be, synced.
#[derive(Clone, Debug)]
pub struct Placement {
    pub target: Target,
    /// `None` if no copy can be needed there.
    pub copy: Option<PlannedCopy>,
    /// What a link would hold.
    pub link: PathBuf,
    pub reception: Reception,
}

/// What an agent would make of a skill that was put into its folder.
#[derive(Clone, Debug, Default)]
pub struct Reception {
    pub name: String,
    pub refusal: Option<String>,
    /// Only the user may call the skill, and the agent would offer it to its model all the same.
    pub opens_to_model: bool,
    /// The names and real files of the skills inside it, which the agent would load too.
    pub nested: Vec<(String, PathBuf)>,
}

/// The copy of a skill that `sync` would make now.
#[derive(Clone, Debug)]
pub struct PlannedCopy {
    /// Without what git ignores in the skill.
    pub bundle: Arc<Bundle>,
    pub hash: Option<String>,
    /// Git ignores the whole skill, and would not ignore the copy.
    pub exposes_skill: bool,
}

/// A way in which the shelf has parted from where it came from.
#[derive(Clone, Debug)]
pub enum Drift {
    /// The marketplace has a newer `copy` of this plugin, with skills that the installed one `lacks`.
    Behind {
        id: String,
        copy: Box<Plugin>,
        lacks: Vec<String>,
        updated: Option<Time>,
    },
    /// The row with this key differs from its namesake in a source folder.
    Differs {
        key: SkillKey,
        source: PathBuf,
        diff: String,
    },
    /// A source folder has skills that are not on the shelf.
    NotInstalled { source: PathBuf, names: Vec<String> },
    /// The row with this key no longer has the hash in the lock.
    Edited { key: SkillKey, lock: PathBuf },
    /// A lock names a skill that is not there.
    Orphan {
        lock: Arc<InstallLock>,
        entry: LockEntry,
        scope: Scope,
    },
    /// A lock or a source folder cannot be read.
    Unreadable {
        file: Option<PathBuf>,
        error: String,
    },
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
    /// Claude Code's shelf, which may be this one.
    pub fn of_claude(&self) -> SurveyedShelf {
        let shelf = self.inputs.claude.as_ref().unwrap_or(&self.shelf);
        SurveyedShelf {
            shelf: shelf.clone(),
            survey: self.survey.clone(),
        }
    }

    pub fn analysis(&self, key: &SkillKey) -> Option<&SkillAnalysis> {
        self.survey.analyses.get(key).map(Deref::deref)
    }

    pub fn sync_choice(&self, agent: &SyncTarget) -> SyncChoice {
        let choice = self
            .survey
            .sync_choices
            .get(&*agent.folder.to_string_lossy());
        choice.cloned().unwrap_or_default()
    }

    /// Whether git tracks the skill, so that moving it changes a repository.
    pub fn is_tracked(&self, row: &Row) -> bool {
        let Some(entry) = &row.candidate.entry else {
            return false;
        };
        self.survey.git.get(entry) == Some(&GitStatus::Tracked)
    }
}

impl SurveyedShelf {
    pub fn stray(&self, key: &SkillKey) -> Option<&(Stray, Candidate)> {
        let mut strays = self.survey.strays.iter();
        strays.find(|(_, candidate)| SkillKey::of(candidate) == *key)
    }
}

impl Shelf {
    /// The root whose skills folder a stray lies in, if that is the user's to change.
    pub fn own_root_of(&self, stray: &Stray) -> Option<&Arc<Root>> {
        let (Stray::Loose(file) | Stray::TooDeep(file)) = stray else {
            return None;
        };
        let mut roots = self.setup().roots.iter();
        roots.find(|root| {
            root.scope.is_own() && file.starts_with(root.dir.join(Kind::Skill.folder()))
        })
    }

    /// The shortest of its name, its id and its path that no other row answers to.
    pub fn sole_selector(&self, row: &Row) -> String {
        let mut rivals = self.rows_going_by(&[row.name()]);
        rivals.retain(|other| other.key != row.key && other.name() == row.name());
        let looks_like_more = row.name().starts_with(['-', '@']);
        let is_glob = row.name().contains(['*', '?', '[', '{']);
        if rivals.is_empty() && !looks_like_more && !is_glob {
            return row.name().to_owned();
        }
        let shares_id = rivals.iter().any(|other| other.id() == row.id());
        match &row.candidate.entry {
            Some(entry) if shares_id || is_glob => self.env().show(entry),
            _ => row.id(),
        }
    }

    /// A name for a skill in `root` to take in place of `name`, and that nothing has. `deploy` in
    /// the project `web` gets `web-deploy`.
    pub fn free_name(&self, name: &str, root: &Root) -> String {
        let is_free = |other: &String| {
            other != name
                && self.named(other).next().is_none()
                && self.elsewhere_named(other).next().is_none()
                && !self.has_archived(other)
                && name_refusal(other, Kind::Skill, root.scope).is_none()
        };
        let owner = root.project.as_deref().map_or("my".to_owned(), leaf);
        let owned = folder_name(&format!("{owner}-{name}"));
        let numbered = (2..).map(|number| format!("{owned}-{number}"));
        let mut names = [folder_name(name), owned.clone()]
            .into_iter()
            .chain(numbered);
        names.find(is_free).expect("the numbers do not end")
    }
}

impl Candidate {
    /// The name that a stray has once it is in its place. A `SKILL.md` that lies in the skills
    /// folder itself has only that of its `name` field.
    pub fn name_in_place(&self) -> Option<String> {
        let is_bare = |file: &Path| is_skill_file(file) && self.name != leaf(parent(file));
        if !self.path.as_deref().is_some_and(is_bare) {
            return Some(self.name.to_string());
        }
        Some(folder_name(self.doc.as_ref()?.name.as_ref()?))
    }
}
