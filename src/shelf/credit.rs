//! Credits each use to the copy that ran: by its folder first, then by name, alias and project.

use super::inputs::Inputs;
use crate::agent::claude::precedence::{Outcome, Status};
use crate::agent::claude::uses::Who;
use crate::env::{leaf, parent};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::{Identity, Owner};
use crate::time::{MINUTE, Time};
use crate::usage::history::Use;
use crate::usage::places::Place;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const WEEKS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub user: usize,
    pub model: usize,
    pub preloaded: usize,
    pub first: Option<Time>,
    pub last: Option<Time>,
    /// The oldest week first.
    pub weeks: [usize; WEEKS],
    pub projects: BTreeMap<Arc<Path>, usize>,
    /// Calls that were refused or failed since the last use.
    pub failures: usize,
    pub last_failure: Option<Time>,
}

impl Tally {
    pub fn total(&self) -> usize {
        self.user + self.model + self.preloaded
    }
}

#[derive(Debug, Default)]
pub struct Credits {
    pub tallies: FxHashMap<Identity, Arc<Tally>>,
    /// For each name, the last use by a copy that is gone.
    orphans: FxHashMap<String, Time>,
    /// The names in `skillUsage` whose last counted use is in a transcript.
    recorded: FxHashSet<String>,
    nothing: Arc<Tally>,
}

impl Credits {
    pub fn of(inputs: &Inputs) -> Credits {
        let (index, history) = (Index::new(inputs), &inputs.history);
        let projects: Vec<Arc<Path>> = history
            .places
            .iter()
            .map(|place| place.project.as_path().into())
            .collect();
        let mut tallies: indexmap::IndexMap<Identity, Tally, rustc_hash::FxBuildHasher> =
            Default::default();
        let mut credits = Credits::default();
        let mut known = FxHashMap::default();
        for (used, ok) in history
            .uses
            .iter()
            .map(|used| (used, true))
            .chain(history.failures.iter().map(|failed| (failed, false)))
        {
            let at = *known
                .entry((&used.name, &used.base, used.place, used.who == Who::Model))
                .or_insert_with(|| {
                    let entry = tallies.entry(index.owner(used));
                    let at = entry.index();
                    entry.or_default();
                    at
                });
            let Some((identity, tally)) = tallies.get_index_mut(at) else {
                continue;
            };
            if !ok {
                tally.failures += usize::from(Some(used.at) > tally.last);
                tally.last_failure = tally.last_failure.max(Some(used.at));
                continue;
            }
            *match used.who {
                Who::User => &mut tally.user,
                Who::Model => &mut tally.model,
                Who::Preloaded => &mut tally.preloaded,
            } += 1;
            tally.first = Some(tally.first.map_or(used.at, |first| first.min(used.at)));
            tally.last = tally.last.max(Some(used.at));
            if let Some(week) =
                (WEEKS - 1).checked_sub((used.at.days_until(inputs.now) / 7) as usize)
            {
                tally.weeks[week] += 1;
            }
            if let Some(place) = used.place {
                *tally.projects.entry(projects[place].clone()).or_default() += 1;
            }
            let counted = inputs.setup.profile.counters.get(&identity.name);
            if counted.is_some_and(|counter| counter.last.0.abs_diff(used.at.0) < 2 * MINUTE as u64)
            {
                credits.recorded.insert(identity.name.clone());
            }
        }
        for (identity, last) in tallies
            .iter()
            .filter(|(identity, _)| !index.has(identity))
            .filter_map(|(identity, tally)| Some((identity, tally.last?)))
        {
            credits
                .orphans
                .entry(identity.name.clone())
                .and_modify(|at| *at = last.max(*at))
                .or_insert(last);
        }
        credits.tallies = tallies
            .into_iter()
            .map(|(identity, tally)| (identity, Arc::new(tally)))
            .collect();
        credits
    }

    pub fn tally(&self, identity: &Identity) -> Arc<Tally> {
        self.tallies.get(identity).unwrap_or(&self.nothing).clone()
    }

    pub fn orphaned(&self, name: &str) -> Option<Time> {
        self.orphans.get(name).copied()
    }

    /// A use that Claude Code's counter knows and no transcript holds. The counter merges copies, so any that could have run gets it.
    pub fn unrecorded(&self, inputs: &Inputs, outcome: &Outcome) -> Option<Time> {
        let names = [Some(&outcome.name), outcome.alias.as_ref()]
            .into_iter()
            .flatten();
        let unseen = names
            .filter(|name| outcome.status != Status::Shadowed && !self.recorded.contains(*name));
        unseen
            .filter_map(|name| inputs.setup.profile.counters.get(name))
            .map(|counter| counter.last)
            .max()
    }
}

/// How well a recorded name fits a candidate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    Name,
    Alias,
    /// A plugin's skill, or a qualified one, without its prefix.
    Short,
}

/// Every skill that a use could belong to: here, in other projects, and in the archive.
struct Index<'a> {
    inputs: &'a Inputs,
    by_folder: FxHashMap<&'a Path, &'a Candidate>,
    by_name: FxHashMap<String, Vec<(NameMatch, bool, &'a Candidate)>>,
}

impl<'a> Index<'a> {
    fn new(inputs: &'a Inputs) -> Index<'a> {
        let mut index = Index {
            inputs,
            by_folder: Default::default(),
            by_name: Default::default(),
        };
        if inputs.history.uses.is_empty() && inputs.history.failures.is_empty() {
            return index;
        }
        let live = inputs
            .setup
            .candidates
            .iter()
            .chain(inputs.elsewhere.iter())
            .map(|candidate| (&**candidate, candidate.folder()));
        let archived = inputs
            .archive
            .iter()
            .map(|item| (&*item.candidate, Some(item.origin.as_path())));
        let first_archived = inputs.setup.candidates.len() + inputs.elsewhere.len();
        for (at, (candidate, folder)) in live.chain(archived).enumerate() {
            if let Some(folder) = folder {
                index.by_folder.entry(folder).or_insert(candidate);
            }
            let alias = candidate.wanted_alias();
            let short = |name: &str| {
                name.split_once(':')
                    .filter(|_| candidate.scope == Scope::Plugin)
                    .map(|(_, rest)| (NameMatch::Short, rest.to_owned()))
            };
            let names = [
                Some((NameMatch::Name, candidate.name.to_string())),
                short(&candidate.name),
                alias.as_deref().and_then(short),
                alias.map(|alias| (NameMatch::Alias, alias)),
            ];
            for (fit, name) in names.into_iter().flatten() {
                index.by_name.entry(name).or_default().push((
                    fit,
                    at >= first_archived || candidate.fault.is_some(),
                    candidate,
                ));
            }
        }
        index
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &(NameMatch, bool, &'a Candidate)> {
        self.by_name.get(name).into_iter().flatten()
    }

    fn has(&self, identity: &Identity) -> bool {
        self.named(&identity.name)
            .any(|(_, _, candidate)| Identity::of(candidate) == *identity)
    }

    fn owner(&self, used: &Use) -> Identity {
        let place = used.place.map(|place| &self.inputs.history.places[place]);
        let base =
            used.base
                .as_deref()
                .filter(|base| !base.is_empty())
                .map(|base| match Path::new(base).is_absolute() {
                    true => PathBuf::from(base),
                    false => base.replace('\\', "/").into(),
                });
        let by_folder = base
            .as_deref()
            .and_then(|base| self.by_base(base, used, place));
        let unknown = || Identity {
            name: used.name.to_string(),
            owner: Owner::Unknown,
            kind: Kind::Skill,
        };
        // The recorded name is not the identity, so the folder's name is tried too.
        let by_leaf = || self.best(&leaf(base.as_deref()?), used, place);
        by_folder
            .or_else(|| {
                self.best(&used.name, used, place)
                    .or_else(by_leaf)
                    .map(Identity::of)
            })
            .unwrap_or_else(unknown)
    }

    fn by_base(&self, base: &Path, used: &Use, place: Option<&Place>) -> Option<Identity> {
        let (env, name) = (&self.inputs.setup.env, leaf(base));
        if let Some(candidate) = self.by_folder.get(base) {
            return Some(Identity::of(candidate));
        }
        let skill = |owner: Owner| Identity {
            name: name.clone(),
            owner,
            kind: Kind::Skill,
        };
        // `plugins/cache/<marketplace>/<plugin>/<version>/…`: the version changes with each update.
        if let Some(plugin) = base
            .ancestors()
            .find(|folder| parent(parent(folder)).ends_with("plugins/cache"))
        {
            let of_plugin = |candidate: &&Candidate| {
                candidate
                    .plugin
                    .as_ref()
                    .is_some_and(|id| id.split('@').next() == Some(&leaf(plugin)))
            };
            let found = self
                .named(&name)
                .chain(self.named(&used.name))
                .map(|(_, _, candidate)| *candidate)
                .find(of_plugin);
            let full = if used.name.contains(':') {
                used.name.to_string()
            } else {
                format!("{}:{}", leaf(plugin), used.name)
            };
            return Some(found.map_or(
                Identity {
                    name: full,
                    ..skill(Owner::Scope(Scope::Plugin))
                },
                Identity::of,
            ));
        }
        let root = Some(parent(base))
            .filter(|folder| folder.ends_with("skills"))
            .map(parent)?;
        if root == env.claude_dir || root == env.real_home.join(".claude") {
            return Some(skill(Owner::Scope(Scope::User)));
        }
        // A worktree, or a project that has moved since.
        let carried = place
            .filter(|_| root.ends_with(".claude"))
            .and_then(|place| Some((place, place.carry(parent(root))?)));
        if let Some((place, holder)) = carried.filter(|(_, holder)| *holder != env.real_home) {
            let is_project = holder.starts_with(&env.real_home)
                || (place.exists && holder.starts_with(&place.project));
            return Some(skill(Owner::Project(holder)))
                .filter(|own| is_project || self.has(own))
                .or_else(|| self.personal(&name));
        }
        self.personal(&name)
            .filter(|_| leaf(root).starts_with(".claude"))
    }

    fn personal(&self, name: &str) -> Option<Identity> {
        Some(Identity {
            name: name.to_owned(),
            owner: Owner::Scope(Scope::User),
            kind: Kind::Skill,
        })
        .filter(|own| self.has(own))
    }

    /// The copy that Claude Code would run for `name` in that place.
    fn best(&self, name: &str, used: &Use, place: Option<&Place>) -> Option<&'a Candidate> {
        let in_reach = |candidate: &Candidate| {
            let near = |main_checkout: &Path| {
                place.is_some_and(|place| {
                    place.folder.starts_with(main_checkout)
                        || (candidate.nested().is_some()
                            && main_checkout.starts_with(&place.folder))
                })
            };
            candidate.scope == Scope::Added || candidate.main_checkout().is_none_or(near)
        };
        let rank = |(fit, absent, candidate): &&(NameMatch, bool, &Candidate)| {
            // A skill's body always names its folder. One that names none was a command's, or a bundled skill's.
            let wrong_kind = used.base.as_deref() == Some("") && candidate.folder().is_some();
            let refused = used.who == Who::Model && candidate.hidden_from_model();
            let depth = candidate
                .main_checkout()
                .map_or(0, |main_checkout| main_checkout.components().count());
            (
                *fit,
                wrong_kind,
                *absent,
                refused,
                candidate.root.is_none(),
                candidate.kind,
                candidate.scope,
                std::cmp::Reverse(depth),
            )
        };
        self.named(name)
            .filter(|(_, _, candidate)| in_reach(candidate))
            .min_by_key(rank)
            .map(|(_, _, candidate)| *candidate)
    }
}
