//! Finds the skill that a use belongs to: by its folder first, then by name, alias and project.

use crate::agent::transcript::Who;
use crate::env::{leaf, parent};
use crate::shelf::Inputs;
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::{Identity, Owner};
use crate::skill::name::{SUBAGENT_PREFIX, subagent_name};
use crate::usage::history::Use;
use crate::usage::places::Place;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// Every skill that a use could belong to: here, in other projects, and in the archive.
pub(super) struct OwnerIndex<'a> {
    pub inputs: &'a Inputs,
    pub by_folder: FxHashMap<&'a Path, &'a Candidate>,
    by_name: FxHashMap<String, Copies<'a>>,
    identities: FxHashSet<Identity>,
}

/// The skills of one name. Hundreds of projects may each have one, so those are found by folder.
#[derive(Default)]
struct Copies<'a> {
    /// Those that load only in their project's folder and below it.
    by_project: FxHashMap<&'a Path, Vec<Named<'a>>>,
    others: Vec<Named<'a>>,
}

impl<'a> Copies<'a> {
    fn add(&mut self, named: Named<'a>) {
        let candidate = named.candidate;
        match candidate.main_checkout() {
            Some(project) if candidate.scope != Scope::Added && candidate.nested().is_none() => {
                self.by_project.entry(project).or_default().push(named);
            }
            _ => self.others.push(named),
        }
    }

    /// Those that a session in that place could have loaded.
    fn loaded_in(&self, place: Option<&Place>) -> Vec<&Named<'a>> {
        let folders = place.into_iter().flat_map(|place| place.folder.ancestors());
        let of_projects = folders.filter_map(|folder| self.by_project.get(folder));
        let others = self
            .others
            .iter()
            .filter(|named| loads_in(named.candidate, place));
        of_projects.flatten().chain(others).collect()
    }
}

/// A skill under one of its names.
struct Named<'a> {
    candidate: &'a Candidate,
    name_match: NameMatch,
    availability: Availability,
}

/// How well a recorded name fits a candidate, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    Name,
    Alias,
    /// A plugin's skill without its prefix.
    Short,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Availability {
    Loads,
    ArchivedOrBroken,
}

/// Of several copies of a name, the one with the least rank ran. Earlier fields weigh more, and
/// `false` is less than `true`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CopyRank {
    name_match: NameMatch,
    /// A skill's body always names its folder. A use that names none was a command's, or a bundled
    /// skill's.
    is_wrong_kind: bool,
    availability: Availability,
    /// The model called, and this copy is hidden from it.
    would_refuse: bool,
    /// It is in no `.claude` folder, as a plugin's or a bundled skill is.
    is_rootless: bool,
    kind: Kind,
    /// Unlike a skill, it gives way to a project's.
    is_users_subagent: bool,
    scope: Scope,
    /// The innermost project wins.
    depth: Reverse<usize>,
}

impl<'a> OwnerIndex<'a> {
    pub fn new(inputs: &'a Inputs) -> OwnerIndex<'a> {
        let mut index = OwnerIndex {
            inputs,
            by_folder: FxHashMap::default(),
            by_name: FxHashMap::default(),
            identities: FxHashSet::default(),
        };
        if inputs.history.uses.is_empty() && inputs.history.failures.is_empty() {
            return index;
        }
        for candidate in inputs
            .setup
            .candidates
            .iter()
            .chain(&inputs.setup.subagents)
            .chain(inputs.elsewhere.iter())
        {
            let availability = match candidate.fault {
                None => Availability::Loads,
                Some(_) => Availability::ArchivedOrBroken,
            };
            index.add(candidate, candidate.folder(), availability);
        }
        for item in inputs.archive.iter() {
            index.add(
                &item.candidate,
                Some(&item.origin),
                Availability::ArchivedOrBroken,
            );
        }
        index
    }

    fn add(
        &mut self,
        candidate: &'a Candidate,
        folder: Option<&'a Path>,
        availability: Availability,
    ) {
        if let Some(folder) = folder {
            self.by_folder.entry(folder).or_insert(candidate);
        }
        self.identities.insert(Identity::of(candidate));
        let mut add_name = |name: &str, name_match| {
            let copies = self.by_name.entry(name.to_owned()).or_default();
            copies.add(Named {
                candidate,
                name_match,
                availability,
            });
        };
        let alias = candidate.wanted_alias();
        add_name(&candidate.name, NameMatch::Name);
        if candidate.scope == Scope::Plugin && candidate.is_subagent() {
            add_name(&subagent_name(candidate.bare_name()), NameMatch::Short);
        } else if candidate.scope == Scope::Plugin {
            add_name(candidate.name.short(), NameMatch::Short);
            if let Some(alias) = &alias {
                add_name(candidate.name.without_prefix(alias), NameMatch::Short);
            }
        }
        if let Some(alias) = &alias {
            add_name(alias, NameMatch::Alias);
        }
    }

    /// The skills that have this name, alias or short name, but for the projects' own.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &'a Candidate> {
        let copies = self
            .by_name
            .get(name)
            .into_iter()
            .flat_map(|copies| &copies.others);
        copies.map(|named| named.candidate)
    }

    /// Whether this skill still exists, if only in the archive.
    pub fn has(&self, identity: &Identity) -> bool {
        self.identities.contains(identity)
    }

    /// The skill that ran, which may be gone by now.
    pub fn owner(&self, used: &Use) -> Identity {
        let place = used.place.map(|place| &self.inputs.history.places[place]);
        let folder = recorded_folder(used);
        if let Some(folder) = &folder
            && let Some(identity) = self.owner_by_folder(folder, used, place)
        {
            return identity;
        }
        if let Some(candidate) = self.copy_that_ran(&used.name, used, place) {
            return Identity::of(candidate);
        }
        // The recorded name may be an alias that is gone, so the folder's name is tried too.
        if let Some(folder) = &folder
            && let Some(candidate) = self.copy_that_ran(&leaf(folder), used, place)
        {
            return Identity::of(candidate);
        }
        Identity {
            name: used.name.to_string(),
            owner: Owner::Unknown,
            kind: if used.name.starts_with(SUBAGENT_PREFIX) {
                Kind::Subagent
            } else {
                Kind::Skill
            },
        }
    }

    /// The copy that Claude Code would run for `name` in that place.
    fn copy_that_ran(
        &self,
        name: &str,
        used: &Use,
        place: Option<&Place>,
    ) -> Option<&'a Candidate> {
        let copies = self.by_name.get(name)?.loaded_in(place);
        let best = copies.into_iter().min_by_key(|named| rank(named, used))?;
        Some(best.candidate)
    }
}

/// The folder that the transcript names. One that is not absolute here was written on Windows.
fn recorded_folder(used: &Use) -> Option<PathBuf> {
    let folder = used.base.as_deref()?;
    if folder.is_empty() {
        None
    } else if Path::new(folder).is_absolute() {
        Some(folder.into())
    } else {
        Some(folder.replace('\\', "/").into())
    }
}

/// Whether a session in that place could have loaded the candidate.
fn loads_in(candidate: &Candidate, place: Option<&Place>) -> bool {
    if candidate.scope == Scope::Added {
        return true;
    }
    let Some(project) = candidate.main_checkout() else {
        return true;
    };
    let Some(place) = place else {
        return false;
    };
    let is_nested_below = candidate.nested().is_some() && project.starts_with(&place.folder);
    place.folder.starts_with(project) || is_nested_below
}

fn rank(named: &Named<'_>, used: &Use) -> CopyRank {
    let candidate = named.candidate;
    let project = candidate.main_checkout();
    CopyRank {
        name_match: named.name_match,
        is_wrong_kind: used.base.as_deref() == Some("") && candidate.folder().is_some(),
        availability: named.availability,
        would_refuse: used.who == Who::Model && candidate.hidden_from_model(),
        is_rootless: candidate.root.is_none(),
        kind: candidate.kind,
        is_users_subagent: candidate.is_subagent() && candidate.scope == Scope::User,
        scope: candidate.scope,
        depth: Reverse(project.map_or(0, |project| project.components().count())),
    }
}

impl OwnerIndex<'_> {
    /// `None` if the folder does not say whose skill it was.
    fn owner_by_folder(
        &self,
        folder: &Path,
        used: &Use,
        place: Option<&Place>,
    ) -> Option<Identity> {
        if let Some(candidate) = self.by_folder.get(folder) {
            return Some(Identity::of(candidate));
        }
        let name = leaf(folder);
        if let Some(plugin) = cached_plugin(folder) {
            return Some(self.plugin_skill(&plugin, &name, used));
        }
        let skills_folder = parent(folder);
        if !skills_folder.ends_with("skills") {
            return None;
        }
        self.skill_in_root(&name, parent(skills_folder), place)
    }

    /// The plugin's skill of that name, in whatever version is installed now.
    fn plugin_skill(&self, plugin: &str, folder_name: &str, used: &Use) -> Identity {
        let is_of_plugin = |candidate: &&Candidate| {
            let id = candidate.plugin.as_deref();
            id.is_some_and(|id| id.split('@').next() == Some(plugin))
        };
        let mut namesakes = self.named(folder_name).chain(self.named(&used.name));
        if let Some(candidate) = namesakes.find(is_of_plugin) {
            return Identity::of(candidate);
        }
        let owner = Owner::Scope(Scope::Plugin);
        if used.name.contains(':') {
            skill(&used.name, owner)
        } else {
            skill(&format!("{plugin}:{}", used.name), owner)
        }
    }

    /// The skill that was at `root/skills/name`.
    fn skill_in_root(&self, name: &str, root: &Path, place: Option<&Place>) -> Option<Identity> {
        let env = &self.inputs.setup.env;
        let personal = skill(name, Owner::Scope(Scope::User));
        if root == env.claude_dir || root == env.real_home.join(".claude") {
            return Some(personal);
        }

        // A worktree, or a project that has moved since.
        if root.ends_with(".claude")
            && let Some(place) = place
            && let Some(project) = place.counterpart(parent(root))
            && project != env.real_home
        {
            // Below this home, or within the session's project, the folder is a project. Anywhere
            // else it may be another machine's home, so it counts only if the skill is known there.
            let is_surely_project = project.starts_with(&env.real_home)
                || (place.exists && project.starts_with(&place.project));
            let in_project = skill(name, Owner::Project(project));
            if is_surely_project || self.has(&in_project) {
                return Some(in_project);
            }
        }

        // Another profile's folder, such as `.claude-work`, or the user's own on another machine.
        if leaf(root).starts_with(".claude") && self.has(&personal) {
            return Some(personal);
        }
        None
    }
}

/// The plugin in `plugins/cache/<marketplace>/<plugin>/<version>/…`. The version changes with each
/// update, so the folder as a whole soon matches nothing.
fn cached_plugin(folder: &Path) -> Option<String> {
    let plugin = folder
        .ancestors()
        .find(|plugin| parent(parent(plugin)).ends_with("plugins/cache"))?;
    Some(leaf(plugin))
}

fn skill(name: &str, owner: Owner) -> Identity {
    Identity {
        name: name.to_owned(),
        owner,
        kind: Kind::Skill,
    }
}
