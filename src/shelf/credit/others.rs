//! Credits the other agents' uses by real folder, so that a skill has one tally for each agent whatever it is
//! called there, and whether or not Claude Code has it.

use super::{Heirs, Tally};
use crate::agent::AgentId;
use crate::change::archive::Archived;
use crate::env::{leaf, parent};
use crate::shelf::Inputs;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::{Identity, Owner};
use crate::time::Time;
use crate::usage::history::Use;
use crate::usage::history::others::AgentHistory;
use crate::usage::places::{Place, replace_start};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What an agent's uses are summed under.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Original {
    /// Its real folder, in the main checkout. An archived skill has the one that a restore gives it.
    Folder(PathBuf),
    /// The log names no folder, as for a skill that is built in.
    Named(Arc<str>),
}

impl Original {
    /// Of the skill with this real folder or file.
    pub fn at(inputs: &Inputs, real_path: &Path) -> Original {
        let folder = inputs.originals.of_real(real_path);
        match &inputs.setup.repo {
            Some(repo) => Original::Folder(repo.in_main(&folder)),
            None => Original::Folder(folder),
        }
    }

    pub fn of(inputs: &Inputs, candidate: &Candidate) -> Option<Original> {
        Some(Original::at(inputs, candidate.real.as_deref()?))
    }

    /// A skill with no file goes by its name.
    pub fn or_name(inputs: &Inputs, candidate: &Candidate) -> Original {
        let by_name = || Original::Named(candidate.name.as_str().into());
        Original::of(inputs, candidate).unwrap_or_else(by_name)
    }

    /// An archived link still leads to its skill, and any other is known by the place that it left.
    pub fn of_archived(inputs: &Inputs, archived: &Archived) -> Option<Original> {
        if archived.candidate.link.is_some() {
            return Original::of(inputs, &archived.candidate);
        }
        let mut origin = archived.origin.clone();
        if archived.candidate.scope == Scope::User && archived.candidate.kind == Kind::Skill {
            origin = inputs.originals.personal_skills.join(leaf(&origin));
        }
        Some(Original::at(inputs, &origin))
    }
}

/// One agent's uses of one skill.
#[derive(Debug)]
pub struct AgentTally {
    /// What the agent called it last.
    pub name: Arc<str>,
    pub tally: Arc<Tally>,
    /// Whether the folder of its last use is still there.
    pub is_on_disk: bool,
}

pub type AgentTallies = BTreeMap<Original, AgentTally>;

pub(super) fn of(inputs: &Inputs, projects: &[Arc<Path>]) -> BTreeMap<AgentId, AgentTallies> {
    let others = &inputs.history.others;
    if others.iter().all(|history| history.uses.is_empty()) {
        return BTreeMap::new();
    }
    let finder = Finder::new(inputs);
    let sum = |history: &AgentHistory| (history.agent, finder.sum(history, projects));
    others.iter().map(sum).collect()
}

struct Finder<'a> {
    inputs: &'a Inputs,
    heirs: Heirs,
    /// Of the skills that have taken another's place.
    originals: FxHashMap<Identity, Original>,
}

impl<'a> Finder<'a> {
    fn new(inputs: &'a Inputs) -> Finder<'a> {
        let mut originals = FxHashMap::default();
        if !inputs.lineage.is_empty() {
            for item in inputs.archive.iter() {
                let original = Original::of_archived(inputs, item);
                originals.extend(original.map(|it| (Identity::of(&item.candidate), it)));
            }
            for candidate in inputs.elsewhere.iter().chain(&inputs.setup.candidates) {
                let original = Original::of(inputs, candidate);
                originals.extend(original.map(|it| (Identity::of(candidate), it)));
            }
        }
        Finder {
            inputs,
            heirs: Heirs::of(inputs),
            originals,
        }
    }

    fn sum(&self, history: &AgentHistory, projects: &[Arc<Path>]) -> AgentTallies {
        // A history repeats the same few calls, so each is looked up once.
        let mut owners = FxHashMap::default();
        let mut sums: FxHashMap<Original, (&Use, Tally)> = FxHashMap::default();
        for used in &history.uses {
            let call = (&used.name, &used.base, used.place);
            let owners = owners
                .entry(call)
                .or_insert_with(|| self.owners(history.agent, used));
            let (_, original) = &owners[owners.partition_point(|(until, _)| *until < used.at)];
            let (latest, tally) = sums
                .entry(original.clone())
                .or_insert((used, Tally::default()));
            if used.at > latest.at {
                *latest = used;
            }
            let project = used.place.map(|place| &projects[place]);
            tally.add_use(used, project, self.inputs.now);
        }

        let here = self.inputs.setup.main_checkout();
        let mut tallies = AgentTallies::new();
        for (original, (latest, mut tally)) in sums {
            tally.count_here(&here);
            let name = latest.name.clone();
            let tally = Arc::new(tally);
            let is_on_disk = latest
                .base
                .as_ref()
                .is_some_and(|base| history.existing.contains(base));
            tallies.insert(
                original,
                AgentTally {
                    name,
                    tally,
                    is_on_disk,
                },
            );
        }
        tallies
    }

    /// Until when such a use goes to which skill, the earliest first. A skill that was renamed or moved takes the
    /// uses that its old folder had until then.
    fn owners(&self, agent: AgentId, used: &Use) -> Vec<(Time, Original)> {
        let forever = Time(i64::MAX);
        let logged = used.base.as_deref().map(Path::new);
        let Some(logged) = logged.filter(|folder| folder.has_root()) else {
            return vec![(forever, self.by_name(agent, &used.name))];
        };
        let place = used.place.map(|place| &self.inputs.history.places[place]);
        let folder = place
            .and_then(|place| self.counterpart(logged, place))
            .unwrap_or_else(|| logged.to_owned());

        let mut owners = Vec::new();
        if let Some(identity) = self.identity_at(&folder) {
            for heir in self.heirs.of_skill(&identity) {
                let original = self.originals.get(&heir.identity);
                owners.extend(original.map(|original| (heir.until, original.clone())));
            }
        }
        owners.push((forever, Original::at(self.inputs, &folder)));
        owners
    }

    /// For a use whose folder is not on record: the skill that answers to its name in the agent today.
    fn by_name(&self, agent: AgentId, name: &Arc<str>) -> Original {
        let inventory = self.inputs.inventory(agent).into_iter();
        let skills = inventory.flat_map(|inventory| &inventory.skills);
        let namesakes = skills.filter(|skill| skill.name == **name);
        let best = namesakes.min_by_key(|skill| !skill.status.is_live());
        match best.and_then(|skill| skill.real.as_deref()) {
            Some(file) => Original::at(self.inputs, file),
            None => Original::Named(name.clone()),
        }
    }

    /// Today's place of a skill that was in a worktree, or in a project or home that has moved since.
    fn counterpart(&self, folder: &Path, place: &Place) -> Option<PathBuf> {
        let home = &self.inputs.setup.env.real_home;
        let shared = folder.ancestors().find(|top| place.cwd.starts_with(top))?;
        let today = place.counterpart(shared)?;
        let keeps_layout = place.cwd.strip_prefix(shared) == place.folder.strip_prefix(home);
        let is_moved_home = today == *home && keeps_layout;
        if shared == home || !(is_moved_home || today.starts_with(&place.project)) {
            return None;
        }
        Some(replace_start(folder, shared, &today))
    }

    /// What Claude Code's skill in this folder is or was.
    fn identity_at(&self, folder: &Path) -> Option<Identity> {
        let holder = parent(folder);
        let owner = if holder == self.inputs.originals.personal_skills {
            Owner::Scope(Scope::User)
        } else if holder.ends_with(".claude/skills") {
            Owner::Project(parent(parent(holder)).to_owned())
        } else {
            return None;
        };
        Some(Identity {
            name: leaf(folder),
            owner,
            kind: Kind::Skill,
        })
    }
}
