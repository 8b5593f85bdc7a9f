//! Everything that was read from the disk. A copy is cheap.

use super::Shelf;
use super::focus::Focuses;
use super::pack::Origins;
use crate::agent::AgentId;
use crate::agent::claude::setup::Setup;
use crate::agent::inventory::Inventory;
use crate::change::archive::Archived;
use crate::change::recent::RecentChanges;
use crate::config::Config;
use crate::skill::candidate::Candidate;
use crate::skill::candidate::Kind;
use crate::skill::lineage::Lineage;
use crate::time::Time;
use crate::usage::history::History;
use crate::usage::originals::Originals;
use std::collections::HashSet;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Inputs {
    pub setup: Setup,
    /// Claude Code's shelf, if the setup is another agent's.
    pub claude: Option<Arc<Shelf>>,
    /// Of the other agents that are installed or named. Empty until they have been read.
    pub inventories: Vec<Arc<Inventory>>,
    pub config: Arc<Config>,
    pub now: Time,
    pub history: Arc<History>,
    /// The skills and commands of the other projects in the history.
    pub elsewhere: Arc<[Arc<Candidate>]>,
    pub archive: Arc<[Archived]>,
    /// False if one of its folders could not be read, so that it may hold more.
    pub is_archive_known: bool,
    /// The identities of the skills that the user said to keep.
    pub keeps: Arc<BTreeSet<String>>,
    pub lineage: Arc<Lineage>,
    /// By identity, the last refused call that the user has chosen to let pass.
    pub left_down: Arc<BTreeMap<String, Time>>,
    /// When the last review was applied, by each agent's folder.
    pub reviews: Arc<BTreeMap<String, Time>>,
    /// The plugins, by their ids, of which the ledger has seen rows of this kind.
    pub watched_plugins: Arc<HashSet<(String, Kind)>>,
    /// skillshelf's own changes in the window.
    pub recent_changes: Arc<RecentChanges>,
    /// The last time that a skills folder or a settings file was written.
    pub changed: Option<Time>,
    /// When the `skills` installer installed each of the user's skills, by name.
    pub install_dates: Arc<HashMap<String, Time>>,
    pub origins: Arc<Origins>,
    pub focuses: Arc<Focuses>,
    /// What the other agents' links and copies count for.
    pub originals: Arc<Originals>,
}

impl Inputs {
    pub fn inventory(&self, agent: AgentId) -> Option<&Arc<Inventory>> {
        self.inventories
            .iter()
            .find(|inventory| inventory.agent == agent)
    }

    /// The start of the days in which a skill must have been used.
    pub fn window(&self) -> Time {
        self.now.plus_days(-self.config.days())
    }
}
