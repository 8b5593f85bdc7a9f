//! Credits each use to the copy that ran, and sums the uses of each copy.

mod index;
pub mod others;

use super::Inputs;
use crate::agent::AgentId;
use crate::agent::outcome::{Outcome, Status};
use crate::agent::transcript::{PluginPart, Who};
use crate::skill::candidate::Candidate;
use crate::skill::identity::{Identity, Owner, Predecessor};
use crate::time::{MINUTE, Time};
use crate::usage::history::Use;
use crate::usage::places::Place;
use index::OwnerIndex;
use indexmap::IndexMap;
use others::{AgentTallies, Original};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many weeks a skill's trend shows.
pub const WEEKS: usize = 12;

/// Claude Code's counter and a transcript stamp the same use within this time of each other.
const SAME_USE: u64 = 2 * MINUTE as u64;

/// The uses of one skill.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub user: usize,
    pub model: usize,
    pub preloaded: usize,
    /// Of all three, those in the current project and its worktrees.
    pub here: usize,
    pub first: Option<Time>,
    pub last: Option<Time>,
    /// The oldest week first.
    pub weeks: [usize; WEEKS],
    pub projects: BTreeMap<Arc<Path>, usize>,
    /// Calls that were refused or failed since the last use.
    pub failures: usize,
    pub last_failure: Option<Time>,
    /// Every call that was refused or failed.
    pub failed: Vec<Use>,
}

impl Tally {
    pub fn total(&self) -> usize {
        self.user + self.model + self.preloaded
    }

    fn add_use(&mut self, used: &Use, project: Option<&Arc<Path>>, now: Time) {
        match used.who {
            Who::User => self.user += 1,
            Who::Model => self.model += 1,
            Who::Preloaded => self.preloaded += 1,
        }
        self.first = Some(self.first.map_or(used.at, |first| first.min(used.at)));
        self.last = self.last.max(Some(used.at));
        let weeks_ago = (used.at.days_until(now) / 7) as usize;
        if weeks_ago < WEEKS {
            self.weeks[WEEKS - 1 - weeks_ago] += 1;
        }
        if let Some(project) = project {
            *self.projects.entry(project.clone()).or_default() += 1;
        }
    }

    /// Only right once every use has been added.
    fn count_here(&mut self, project: &Path) {
        self.here = self.projects.get(project).copied().unwrap_or(0);
    }

    /// Only right once every use has been added.
    fn add_failure(&mut self, time: Time) {
        if Some(time) > self.last {
            self.failures += 1;
        }
        self.last_failure = self.last_failure.max(Some(time));
    }
}

/// The whole history, shared out among the skills.
#[derive(Debug, Default)]
pub struct Credits {
    pub tallies: FxHashMap<Identity, Arc<Tally>>,
    pub others: Arc<BTreeMap<AgentId, AgentTallies>>,
    /// For each name, the last use by a copy that is gone.
    gone_copies: FxHashMap<String, Time>,
    /// The names in `skillUsage` whose last counted use is in a transcript.
    recorded: FxHashSet<String>,
    /// Shared by all skills that never ran.
    empty: Arc<Tally>,
}

impl Credits {
    pub(super) fn of(inputs: &Inputs) -> Credits {
        if let Some(claude) = &inputs.claude {
            return Credits {
                others: claude.credits.others.clone(),
                ..Credits::default()
            };
        }
        let history = &inputs.history;
        let index = OwnerIndex::new(inputs);
        let projects: Vec<Arc<Path>> = history
            .places
            .iter()
            .map(|place| place.project.as_path().into())
            .collect();
        let mut tallies = Tallies {
            heirs: Heirs::of(inputs),
            ..Tallies::default()
        };
        let mut credits = Credits {
            others: Arc::new(others::of(inputs, &projects)),
            ..Credits::default()
        };

        for used in &history.uses {
            let (identity, tally) = tallies.of_owner(used, &index);
            let project = used.place.map(|place| &projects[place]);
            tally.add_use(used, project, inputs.now);
            if let Some(counter) = inputs.setup.profile.counters.get(&identity.name)
                && counter.last.0.abs_diff(used.at.0) < SAME_USE
            {
                credits.recorded.insert(identity.name.clone());
            }
        }
        for failure in &history.failures {
            let (_, tally) = tallies.of_owner(failure, &index);
            tally.add_failure(failure.at);
            tally.failed.push(failure.clone());
        }

        let here = inputs.setup.main_checkout();
        for (identity, mut tally) in tallies.by_identity {
            tally.count_here(&here);
            if let Some(last) = tally.last
                && !index.has(&identity)
            {
                let latest = credits
                    .gone_copies
                    .entry(identity.name.clone())
                    .or_insert(last);
                *latest = last.max(*latest);
            }
            credits.tallies.insert(identity, Arc::new(tally));
        }
        credits
    }

    pub fn tally(&self, identity: &Identity) -> Arc<Tally> {
        self.tallies.get(identity).unwrap_or(&self.empty).clone()
    }

    /// Claude Code's uses are summed by identity, and the other agents' by real folder.
    pub(super) fn uses_of(
        &self,
        inputs: &Inputs,
        candidate: &Candidate,
        identity: &Identity,
    ) -> Arc<Tally> {
        if inputs.claude.is_none() {
            return self.tally(identity);
        }
        self.tally_in(inputs.setup.agent, &Original::or_name(inputs, candidate))
    }

    pub fn tally_in(&self, agent: AgentId, original: &Original) -> Arc<Tally> {
        let found = self
            .others
            .get(&agent)
            .and_then(|tallies| tallies.get(original));
        found.map_or(&self.empty, |found| &found.tally).clone()
    }

    pub(super) fn last_use_of_gone_copy(&self, name: &str) -> Option<Time> {
        self.gone_copies.get(name).copied()
    }

    /// A use that Claude Code's counter knows and no transcript holds. The counter merges copies,
    /// so any that could have run gets it.
    ///
    /// A subagent has no counter. But a workflow can start it with no call that names it.
    pub(super) fn unrecorded_use(
        &self,
        inputs: &Inputs,
        candidate: &Candidate,
        outcome: &Outcome,
    ) -> Option<Time> {
        if outcome.status == Status::Shadowed {
            return None;
        }
        if candidate.is_subagent() {
            let names = [candidate.called_name(), candidate.bare_name()];
            let calls = inputs.history.plugin_calls.iter();
            return calls
                .filter(|call| call.part == PluginPart::Subagent && names.contains(&&*call.name))
                .map(|call| call.at)
                .max();
        }
        std::iter::once(&outcome.name)
            .chain(&outcome.alias)
            .filter(|name| !self.recorded.contains(*name))
            .filter_map(|name| inputs.setup.profile.counters.get(name))
            .map(|counter| counter.last)
            .max()
    }
}

/// All that decides which skill a use belongs to.
#[derive(PartialEq, Eq, Hash)]
struct Call<'a> {
    name: &'a str,
    folder: Option<&'a str>,
    place: Option<usize>,
    by_model: bool,
}

/// The tallies while they are summed. A history repeats the same few calls, so the owner of each
/// is looked for only once.
#[derive(Default)]
struct Tallies<'a> {
    by_identity: IndexMap<Identity, Tally, FxBuildHasher>,
    /// For each kind of call: until when it goes to which position in `by_identity`, the earliest first.
    owners: FxHashMap<Call<'a>, Vec<(Time, usize)>>,
    heirs: Heirs,
}

impl<'a> Tallies<'a> {
    fn of_owner(&mut self, used: &'a Use, index: &OwnerIndex<'_>) -> (&Identity, &mut Tally) {
        let call = Call {
            name: &used.name,
            folder: used.base.as_deref(),
            place: used.place,
            by_model: used.who == Who::Model,
        };
        let owners = self.owners.entry(call).or_insert_with(|| {
            let identity = index.owner(used);
            let place = used.place.map(|place| &index.inputs.history.places[place]);
            let mut owners = self.heirs.of_use(used, place, &identity);
            owners.push(Heir {
                identity,
                until: Time(i64::MAX),
            });
            let mut positions = Vec::new();
            for owner in owners {
                let entry = self.by_identity.entry(owner.identity);
                positions.push((owner.until, entry.index()));
                entry.or_default();
            }
            positions
        });
        let (_, position) = owners[owners.partition_point(|(until, _)| *until < used.at)];
        self.by_identity
            .get_index_mut(position)
            .expect("tallies are never removed")
    }
}

/// Each heir, and until when the uses are the heir's.
#[derive(Default)]
pub struct Heirs {
    /// By the predecessor's stored identity.
    by_identity: FxHashMap<String, Vec<Heir>>,
    /// By a name that the heir had before it moved, with the project that it was in then.
    by_name: FxHashMap<String, Vec<(Option<PathBuf>, Heir)>>,
}

#[derive(Clone)]
pub struct Heir {
    pub identity: Identity,
    pub until: Time,
}

impl Heirs {
    /// Only a skill that is still there inherits, if only in the archive or in another project.
    pub fn of(inputs: &Inputs) -> Heirs {
        let mut heirs = Heirs::default();
        if inputs.lineage.is_empty() {
            return heirs;
        }
        let archived = inputs.archive.iter().map(|item| &item.candidate);
        let present = inputs
            .setup
            .candidates
            .iter()
            .chain(inputs.elsewhere.iter());
        for candidate in present.chain(archived) {
            let identity = Identity::of(candidate);
            for predecessor in inputs
                .lineage
                .get(&identity.to_string())
                .into_iter()
                .flatten()
            {
                heirs.add(predecessor, &identity);
            }
        }
        heirs
    }

    fn add(&mut self, predecessor: &Predecessor, identity: &Identity) {
        let heir = Heir {
            identity: identity.clone(),
            until: predecessor.until,
        };
        if let Some(former) = &predecessor.former_self {
            for name in &former.names {
                let of_name = self.by_name.entry(name.clone()).or_default();
                of_name.push((former.project.clone(), heir.clone()));
            }
        }
        let of_predecessor = self
            .by_identity
            .entry(predecessor.identity.clone())
            .or_default();
        of_predecessor.push(heir);
        of_predecessor.sort_by_key(|heir| heir.until);
    }

    /// The earliest first. A use belongs to the first whose `until` it is not after.
    pub fn of_skill(&self, identity: &Identity) -> &[Heir] {
        if self.by_identity.is_empty() {
            return &[];
        }
        self.by_identity
            .get(&identity.to_string())
            .map_or(&[], Vec::as_slice)
    }

    /// The heirs of a use that would otherwise be `owner`'s, in the same order.
    ///
    /// A command's use names no folder. Once the command has moved, only its name leads to it.
    fn of_use(&self, used: &Use, place: Option<&Place>, owner: &Identity) -> Vec<Heir> {
        let mut heirs = Vec::new();

        let names_no_folder = used.base.as_deref().is_none_or(str::is_empty);
        if names_no_folder || owner.owner == Owner::Unknown {
            for (project, heir) in self.by_name.get(&*used.name).into_iter().flatten() {
                let ran_in = |project: &PathBuf| {
                    place.is_some_and(|place| place.folder.starts_with(project))
                };
                if project.as_ref().is_none_or(ran_in) {
                    heirs.push(heir.clone());
                }
            }
        }
        heirs.extend_from_slice(self.of_skill(owner));
        heirs.sort_by_key(|heir| heir.until);
        heirs
    }
}
