//! The skills that an agent loads, by name and by file, so that a sync adds none a second time.

use super::SyncTarget;
use crate::agent::claude::discovery::Reader;
use crate::agent::inventory::Inventory;
use crate::env::{leaf, real};
use crate::skill::candidate::Scope;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Holdings {
    /// The folders that the agent reads: with links resolved, and as it names them.
    pub folders: IndexMap<PathBuf, PathBuf>,
    all: Vec<Holding>,
    by_name: HashMap<String, Vec<usize>>,
    by_file: HashMap<PathBuf, Vec<usize>>,
    /// By name, the real files that it loads in other projects.
    elsewhere: HashMap<String, Vec<PathBuf>>,
}

/// One way by which the agent reaches a skill.
#[derive(Clone, Debug)]
pub struct Holding {
    pub name: String,
    pub scope: Scope,
    /// Its `SKILL.md`, with links resolved. Empty if it has none.
    pub file: PathBuf,
    /// The entry of a real skills folder that it is, or lies in. Empty if it is in none.
    pub place: PathBuf,
    pub is_off: bool,
    /// Among the skills of the agent's inventory, if it has one.
    pub position: Option<usize>,
}

impl Holdings {
    pub fn of_inventory(inventory: &Inventory) -> Holdings {
        let mut holdings = Holdings::default();
        // An agent may name a folder either way.
        let mut real_folders = HashMap::new();
        for folder in &inventory.folders {
            let resolved = real(folder);
            real_folders.insert(folder.clone(), resolved.clone());
            real_folders.insert(resolved.clone(), resolved.clone());
            holdings.folders.entry(resolved).or_insert(folder.clone());
        }
        for (position, skill) in inventory.skills.iter().enumerate() {
            if skill.is_refused() {
                continue;
            }
            let mut places: Vec<PathBuf> = skill
                .paths()
                .map(|path| place_of(path, &real_folders))
                .collect();
            if places.is_empty() {
                places.push(PathBuf::new());
            }
            for place in places {
                holdings.add(Holding {
                    name: skill.name.clone(),
                    scope: skill.scope,
                    file: skill.real.clone().unwrap_or_default(),
                    place,
                    is_off: skill.is_off(),
                    position: Some(position),
                });
            }
        }
        holdings
    }

    /// For an agent that was never run: the skills one level down, under their folders' names.
    pub fn of_folders(agent: &SyncTarget, reader: &Reader) -> Holdings {
        let mut holdings = Holdings::default();
        for folder in [&agent.folder].into_iter().chain(&agent.also_reads) {
            let real_folder = reader.view().real(folder);
            if holdings.folders.contains_key(&real_folder) {
                continue;
            }
            // The survey reports a folder that cannot be read.
            for entry in reader.view().children(folder).unwrap_or_default() {
                let name = leaf(&entry);
                let Some(mut skill) = reader.skill(&entry) else {
                    continue;
                };
                skill.name = name.as_str().into();
                if skill.fault.is_none() && agent.refusal(&skill).is_none() {
                    holdings.add(Holding {
                        place: real_folder.join(&name),
                        name,
                        scope: agent.scope,
                        file: skill.real.unwrap_or_default(),
                        is_off: false,
                        position: None,
                    });
                }
            }
            holdings.folders.insert(real_folder, folder.clone());
        }
        holdings
    }

    fn add(&mut self, holding: Holding) {
        let of_name = self.by_name.entry(holding.name.clone()).or_default();
        let of_file = self.by_file.entry(holding.file.clone()).or_default();
        of_name.push(self.all.len());
        of_file.push(self.all.len());
        self.all.push(holding);
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Holding> {
        let positions = self.by_name.get(name).into_iter().flatten();
        positions.map(|&position| &self.all[position])
    }

    pub fn add_other_project(&mut self, inventory: Inventory) {
        for skill in inventory.skills {
            if skill.scope == Scope::Project && skill.status.is_live() {
                let files = self.elsewhere.entry(skill.name).or_default();
                files.extend(skill.real);
            }
        }
    }

    pub fn named_elsewhere(&self, name: &str) -> impl Iterator<Item = &PathBuf> {
        self.elsewhere.get(name).into_iter().flatten()
    }

    pub fn of_file(&self, file: &Path) -> impl Iterator<Item = &Holding> {
        let positions = self.by_file.get(file).into_iter().flatten();
        positions.map(|&position| &self.all[position])
    }

    pub fn count_names(&self) -> usize {
        self.by_name.len()
    }
}

fn place_of(file: &Path, real_folders: &HashMap<PathBuf, PathBuf>) -> PathBuf {
    let mut below = file;
    for folder in file.ancestors().skip(1) {
        if let Some(real_folder) = real_folders.get(folder) {
            return real_folder.join(leaf(below));
        }
        below = folder;
    }
    PathBuf::new()
}
