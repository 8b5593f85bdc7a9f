//! Brings one agent's folder in line with the shelf.

use super::SyncRequest;
use super::sharing::{Placing, Sharing};
use crate::env::{leaf, parent};
use crate::features::plan::draft::Draft;
use crate::shelf::Row;
use crate::shelf::survey::PlannedCopy;
use crate::skill::candidate::Fault;
use crate::source::agents::{Holding, SyncTarget, Synced, Target};
use crate::store::decisions::Topic;
use crate::store::step::{Content, Step};
use crate::words::{count, some_of};
use anyhow::{Context, Result};
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// What became of the shelf's skills in one folder.
#[derive(Default)]
struct FolderResult {
    added: usize,
    removed: Vec<String>,
    /// How many stay because their sources cannot be read.
    spared: usize,
    /// How many the agent finds in another folder.
    found: usize,
    /// Whether some of those are not among the chosen.
    finds_unchosen: bool,
    /// The skills that are not synced, by the reason.
    obstacles: IndexMap<Sharing, Vec<String>>,
}

impl FolderResult {
    fn add_obstacle(&mut self, row: &Row, sharing: Sharing) {
        let names = self.obstacles.entry(sharing).or_default();
        names.push(row.name().to_owned());
    }
}

impl<'a> Draft<'a> {
    /// What is no longer wanted goes first, so that its names are free for the others.
    pub(super) fn sync_folder(
        &mut self,
        agent: &SyncTarget,
        request: &SyncRequest,
        contents: &mut FolderContents,
    ) -> Result<()> {
        let mut choice = self.update_choice(agent, request)?;
        if let (Some(selectors), None) = (&choice.only, &request.single) {
            let agent = &agent.name;
            self.note(format!(
                "{agent} is given only {}, until `skillshelf sync {agent} --all`.",
                some_of(selectors)
            ));
        }
        let placing = Placing::new(self.shelf, agent, choice.clone());
        self.switch_found(agent, &placing, request, contents, &mut choice)?;
        if choice != self.shelf.sync_choice(agent) {
            self.record_choice(agent, &choice)?;
        }
        let mut result = FolderResult::default();
        let mut wanted = Vec::new();
        for row in self.shelf.skills() {
            if request.single.as_ref().is_some_and(|key| *key != row.key) || self.has_left(row) {
                continue;
            }
            match self.update_hold(row, &placing, request, contents) {
                Some(Sharing::Missing | Sharing::Synced) => wanted.push(row),
                Some(Sharing::Through(_)) => {
                    result.found += 1;
                    result.finds_unchosen |= !placing.is_chosen(row);
                }
                Some(Sharing::Held | Sharing::NotChosen | Sharing::Off) | None => {}
                Some(obstacle) => result.add_obstacle(row, obstacle),
            }
        }
        let paths = wanted.iter().map(|row| placing.path(row)).collect();
        for path in self.unwanted(agent, request, &paths) {
            self.withdraw(agent, path, contents, &mut result);
        }

        for row in wanted {
            let path = placing.path(row);
            if let Some(duplicate) = placing.duplicate(row, contents) {
                result.add_obstacle(row, duplicate);
                self.withdraw(agent, &path, contents, &mut result);
                continue;
            }
            if self.shelf.survey.placements[&path].target == Target::Free {
                result.added += 1;
            }
            self.place(agent, row, &path)?;
            for holding in placing.arrivals(row) {
                contents.add(holding);
            }
        }
        self.note_result(agent, request, result);
        Ok(())
    }

    /// Holds the skill back or releases it, as requested, and returns how the agent then stands
    /// with it.
    fn update_hold(
        &mut self,
        row: &Row,
        placing: &Placing<'_>,
        request: &SyncRequest,
        contents: &FolderContents,
    ) -> Option<Sharing> {
        let key = placing.path(row).to_string_lossy().into_owned();
        let recorded = self.recorded(Topic::Hold, &key);
        let was_held = recorded.unwrap_or_else(|| self.shelf.survey.holds.contains(&key));
        let is_to_hold = request.hold.contains(&row.key);
        let is_held = is_to_hold || (was_held && !request.release.contains(&row.key));
        let sharing = placing.standing(row, is_held, contents)?;
        if is_held != was_held {
            self.set_record(Topic::Hold, key, is_held.then_some(true.into()));
        }
        Some(sharing)
    }

    /// Links or copies the skill to `path`, unless it is there as it should be.
    fn place(&mut self, agent: &SyncTarget, row: &Row, path: &Path) -> Result<()> {
        if self.is_filled(path) {
            return Ok(());
        }
        let placement = &self.shelf.survey.placements[path];
        let source = row.candidate.entry.clone().context("it has no file")?;
        let record = Synced {
            source: source.clone(),
            hash: placement.copy.as_ref().and_then(|copy| copy.hash.clone()),
            former_source: None,
        };
        if let Target::Ours(current) = &placement.target
            && !self.is_vacated(path)
        {
            if *current == record {
                return Ok(());
            }
            self.trash(path);
        }
        let content = match &placement.copy {
            Some(copy) => {
                self.note_copy(agent, row, copy);
                Content::Copy {
                    from: source,
                    files: copy.bundle.paths(),
                }
            }
            None => Content::Link {
                target: placement.link.clone(),
            },
        };
        self.push(Step::Create {
            path: path.to_owned(),
            content,
        });
        let record = serde_json::to_value(record)?;
        self.record(Topic::Sync, path.to_string_lossy(), record);
        Ok(())
    }

    fn note_copy(&mut self, agent: &SyncTarget, row: &Row, copy: &PlannedCopy) {
        let agent = &agent.name;
        let skill = row.name();
        for omission in copy.bundle.omissions() {
            self.note(format!("{agent}, {skill}: {omission}."));
        }
        if copy.exposes_skill {
            self.note(format!(
                "{agent}, {skill}: git ignores the skill, but will see its copy. \
                 Add the copy to .gitignore."
            ));
            self.ask(format!("Copy {skill} all the same?"));
        }
    }

    /// The places in the agent's folder that this sync is about, but for the `wanted` ones.
    fn unwanted(
        &self,
        agent: &SyncTarget,
        request: &SyncRequest,
        wanted: &HashSet<PathBuf>,
    ) -> Vec<&'a Path> {
        let shelf = self.shelf;
        let is_selected = |path: &Path| match &request.single {
            Some(key) => shelf
                .row(key)
                .is_some_and(|row| row.candidate.name == leaf(path)),
            None => true,
        };
        let mut paths = Vec::new();
        for path in shelf.survey.placements.keys() {
            if parent(path) == agent.folder && !wanted.contains(path) && is_selected(path) {
                paths.push(path.as_path());
            }
        }
        paths
    }

    /// Takes away what is at `path`, if skillshelf put it there.
    fn withdraw(
        &mut self,
        agent: &SyncTarget,
        path: &Path,
        contents: &mut FolderContents,
        result: &mut FolderResult,
    ) {
        let target = &self.shelf.survey.placements[path].target;
        if !self.is_taken(path, matches!(target, Target::Ours(_))) {
            return;
        }
        if self.is_source_unseen(target) {
            result.spared += 1;
            return;
        }
        self.trash(path);
        self.forget(Topic::Sync, path.to_string_lossy());
        contents.remove(agent.real_folder.join(leaf(path)));
        result.removed.push(leaf(path));
    }

    /// Whether what it was made from could not be read, and so may still be there.
    fn is_source_unseen(&self, target: &Target) -> bool {
        let Target::Ours(Synced { source, .. }) = target else {
            return false;
        };
        let blind_spots = &self.shelf.setup().blind_spots;
        if blind_spots
            .iter()
            .any(|blind_spot| source.starts_with(&blind_spot.path))
        {
            return true;
        }
        self.shelf.named(&leaf(source)).any(|row| {
            let candidate = &row.candidate;
            candidate.entry.as_ref() == Some(source)
                && candidate.fault.as_ref().is_some_and(Fault::hides_skill)
                && !self.has_left(row)
        })
    }

    fn note_losses(&mut self, agent: &SyncTarget, names: Vec<String>) {
        let is_used_there = |row: &Row| row.used_in().any(|user| Some(user) == agent.rules);
        let mut used = names.clone();
        used.retain(|name| self.shelf.named(name).any(is_used_there));
        let agent = &agent.name;
        if !names.is_empty() {
            self.note(format!(
                "{agent} loses {} that an earlier sync gave it: {}.",
                count(names.len(), "skill"),
                some_of(names)
            ));
        }
        if !used.is_empty() {
            self.note(format!("{agent} has used {} lately.", some_of(used)));
        }
    }

    fn note_result(&mut self, agent: &SyncTarget, request: &SyncRequest, result: FolderResult) {
        let name = &agent.name;
        if request.single.is_none() {
            if result.added > 0 {
                let skills = count(result.added, "more skill");
                let form = if agent.copies { "copies" } else { "links" };
                self.note(format!("{name} gets {skills}, as {form}."));
            }
            self.note_losses(agent, result.removed);
            let found = count(result.found, "skill");
            if result.finds_unchosen {
                self.note(format!("{name} still finds {found} by itself, chosen or not. `--hold` turns one off there."));
            } else if result.found > 0 {
                self.note(format!(
                    "{name} finds {found} by itself, in a folder that it reads."
                ));
            }
        }
        if result.spared > 0 {
            self.note(format!(
                "{name} keeps {} that cannot be read just now. `skillshelf check` says why.",
                count(result.spared, "skill")
            ));
        }
        for (sharing, skills) in result.obstacles {
            let each = match skills.as_slice() {
                [skill] => skill.clone(),
                _ => format!("each of {}", skills.join(", ")),
            };
            let mut note = format!("{name}, {each}: {}.", sharing.text(self.shelf.env()));
            if sharing == Sharing::UserOnly {
                note += &format!(" To give it all the same, add `--release {}`.", skills[0]);
            }
            self.note(note);
        }
    }
}

/// What the sync so far puts into folders or takes out of them. For all else the survey is true.
#[derive(Default)]
pub struct FolderContents {
    /// By name.
    added: HashMap<String, Vec<Holding>>,
    removed_places: HashSet<PathBuf>,
}

impl FolderContents {
    pub fn add(&mut self, holding: Holding) {
        let namesakes = self.added.entry(holding.name.clone()).or_default();
        namesakes.push(holding);
    }

    pub fn remove(&mut self, place: PathBuf) {
        self.removed_places.insert(place);
    }

    pub fn stays(&self, holding: &Holding) -> bool {
        !self.removed_places.contains(&holding.place)
    }

    /// The skills of this name that the agent will load.
    pub fn named<'a>(&'a self, agent: &'a SyncTarget, name: &str) -> Vec<&'a Holding> {
        let mut holdings: Vec<&Holding> = agent.holdings.named(name).collect();
        holdings.retain(|holding| self.stays(holding));
        for holding in self.added.get(name).into_iter().flatten() {
            let folder = parent(&holding.place);
            if folder == agent.real_folder || agent.holdings.folders.contains_key(folder) {
                holdings.push(holding);
            }
        }
        holdings
    }
}
