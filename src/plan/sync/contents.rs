//! What the agents' folders hold while a sync is planned, one folder after another.

use crate::env::parent;
use crate::source::agents::{Agent, Holding};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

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
    pub fn named<'a>(&'a self, agent: &'a Agent, name: &str) -> Vec<&'a Holding> {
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
