//! What the agents' folders hold while a sync is planned, one folder after another.

use crate::source::agents::Agent;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// The skills that the sync so far puts into folders or takes out of them. For any other name,
/// the survey is still true.
#[derive(Default)]
pub struct FolderContents {
    /// By real folder and then by name, whether the skill will be there.
    changed: HashMap<PathBuf, HashMap<String, bool>>,
}

impl FolderContents {
    pub fn add(&mut self, agent: &Agent, name: String) {
        self.folder_of(agent).insert(name, true);
    }

    pub fn remove(&mut self, agent: &Agent, name: String) {
        self.folder_of(agent).insert(name, false);
    }

    fn folder_of(&mut self, agent: &Agent) -> &mut HashMap<String, bool> {
        self.changed.entry(agent.real_folder.clone()).or_default()
    }

    fn planned(&self, real_folder: &Path, name: &str) -> Option<bool> {
        self.changed.get(real_folder)?.get(name).copied()
    }

    /// The folder, other than its own, in which the agent will meet a skill of this name.
    pub fn seen_through<'a>(&self, agent: &'a Agent, name: &str) -> Option<&'a PathBuf> {
        for other in &agent.others {
            let planned = self.planned(&other.real_folder, name);
            if planned.unwrap_or_else(|| other.names.contains(name)) {
                return Some(&other.folder);
            }
        }
        None
    }

    /// How many skills the agent will see, in all its folders.
    pub fn count_seen(&self, agent: &Agent) -> usize {
        let changed = self.changed.values().flat_map(HashMap::keys);
        let names: BTreeSet<&String> = agent.sees.iter().chain(changed).collect();
        names
            .iter()
            .filter(|name| self.will_see(agent, name))
            .count()
    }

    fn will_see(&self, agent: &Agent, name: &str) -> bool {
        let in_own_folder = match self.planned(&agent.real_folder, name) {
            Some(planned) => planned,
            None => agent.sees.contains(name) && agent.sees_through(name).is_none(),
        };
        in_own_folder || self.seen_through(agent, name).is_some()
    }
}
