//! The shelf: each skill with its status, cost, uses and verdict. A pure function of `Inputs`.

mod agents;

pub mod callers;
pub mod compare;
pub mod credit;
pub mod focus;
mod index;
pub mod lookup;
pub mod mentions;
pub mod other_uses;
pub mod pack;
pub mod regrets;
mod row;
pub mod survey;
pub mod times_listed;
pub mod verdict;

use crate::agent::AgentId;
use crate::agent::inventory::Inventory;
use crate::agent::listing::{Cost, Listing};
use crate::agent::setup::Setup;
use crate::change::archive::Archived;
use crate::change::journal::RecentChanges;
use crate::config::Config;
use crate::env::Env;
use crate::skill::candidate::{Candidate, Kind};
use crate::skill::identity::{self, Identity, Lineage, SkillKey};
use crate::skill::name::SkillName;
use crate::time::Time;
use crate::usage::history::History;
use crate::usage::places::Originals;
use credit::Credits;
use focus::Focuses;
use pack::Origins;
pub use row::Row;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use times_listed::Offers;
use verdict::Evidence;

/// Every skill that one agent finds from one folder, whether it loads or not.
#[derive(Debug)]
pub struct Shelf {
    pub inputs: Inputs,
    pub listing: Listing,
    /// One for each candidate of the setup, in its order, and then one for each subagent.
    pub rows: Vec<Row>,
    pub credits: Arc<Credits>,
    /// The moment since which no session was missed.
    pub covered: Option<Time>,
    pub regrets: Vec<regrets::Regret>,
    by_key: FxHashMap<SkillKey, usize>,
    by_name: FxHashMap<SkillName, Vec<usize>>,
    tables: OnceLock<index::Index>,
    finders: OnceLock<agents::Finders>,
}

impl Shelf {
    pub fn build(inputs: Inputs) -> Shelf {
        let credits = Arc::new(Credits::of(&inputs));
        let history = inputs.history.clone();
        let mut offers = Offers::new(&history, inputs.window());
        let mut shelf = Shelf::assemble(inputs, credits, &mut offers);
        shelf.regrets = regrets::find(&shelf);
        shelf
    }

    /// The shelves of other projects with the same history. Its uses and sessions are counted once
    /// for them all.
    pub fn build_others(&self, others: Vec<Inputs>) -> Vec<Shelf> {
        let mut offers = Offers::new(&self.inputs.history, self.inputs.window());
        others
            .into_iter()
            .map(|inputs| Shelf::assemble(inputs, self.credits.clone(), &mut offers))
            .collect()
    }

    fn assemble(inputs: Inputs, credits: Arc<Credits>, offers: &mut Offers<'_>) -> Shelf {
        let listing = inputs.setup.listing(inputs.now);
        let covered = inputs.covered();
        let rows = build_rows(&inputs, &listing, &credits, offers, covered);

        let mut by_key = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
        let mut by_name: FxHashMap<SkillName, Vec<usize>> = FxHashMap::default();
        for (position, row) in rows.iter().enumerate() {
            by_key.insert(row.key.clone(), position);
            let name = row.candidate.name.clone();
            by_name.entry(name).or_default().push(position);
        }
        Shelf {
            inputs,
            listing,
            rows,
            credits,
            covered,
            by_key,
            by_name,
            tables: OnceLock::new(),
            finders: OnceLock::new(),
            regrets: Vec::new(),
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.inputs.setup
    }

    /// The rows of skills, commands and workflows.
    pub fn skills(&self) -> &[Row] {
        &self.rows[..self.listing.outcomes.len()]
    }

    pub fn subagents(&self) -> &[Row] {
        &self.rows[self.listing.outcomes.len()..]
    }

    pub fn env(&self) -> &Env {
        &self.inputs.setup.env
    }

    pub fn now(&self) -> Time {
        self.inputs.now
    }

    pub fn row(&self, key: &SkillKey) -> Option<&Row> {
        self.position(key).map(|position| &self.rows[position])
    }

    pub fn position(&self, key: &SkillKey) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    /// The copies that have this name before any clash qualifies it.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Row> {
        let positions = self.by_name.get(name).into_iter().flatten();
        positions.map(|&position| &self.rows[position])
    }

    /// The other rows that go by this row's name.
    pub fn namesakes<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Row> {
        self.named(&row.candidate.name)
            .filter(move |other| other.key != row.key)
    }

    /// What the skill costs when it runs. `None` if it has no file that can be read.
    pub fn body_tokens(&self, candidate: &Candidate) -> Option<usize> {
        let doc = candidate.doc.as_ref()?;
        Some(self.listing.budget.tokenizer.estimate(doc.body_counts()))
    }
}

fn build_rows(
    inputs: &Inputs,
    listing: &Listing,
    credits: &Credits,
    offers: &mut Offers<'_>,
    covered: Option<Time>,
) -> Vec<Row> {
    let setup = &inputs.setup;

    let mut rows = Vec::with_capacity(setup.candidates.len());
    let packs = pack::of_candidates(inputs);
    let unread = other_uses::UnreadAgents::of(inputs);
    let mut own_logs = inputs
        .history
        .others
        .iter()
        .filter(|history| history.agent == setup.agent);
    let are_uses_known = own_logs.all(|history| history.state().is_complete());
    let skills = setup.candidates.iter().zip(&listing.outcomes);
    let subagent_outcomes = listing.subagents.all.iter().map(|listed| &listed.outcome);
    let found = skills.chain(setup.subagents.iter().zip(subagent_outcomes));
    for ((candidate, outcome), pack) in found.zip(packs) {
        // A keep holds for a file in every agent.
        let identity = match inputs.claude_row(candidate) {
            Some(row) => row.identity.clone(),
            None => Identity::of(candidate),
        };
        let stored_identity = identity.to_string();
        let uses = credits.uses_of(inputs, candidate, &identity);
        let former_selves = identity::former_selves(&inputs.lineage, &stored_identity);
        let last_before = former_selves.iter().filter_map(|former| former.last).max();
        let last = uses
            .last
            .max(last_before)
            .max(credits.unrecorded_use(inputs, candidate, outcome));
        let exposure = offers.exposure(setup, candidate, outcome, &former_selves);
        let evidence = Evidence {
            since: verdict::there_since(
                inputs,
                candidate,
                &stored_identity,
                &uses,
                &exposure.offered,
            ),
            sessions: exposure.chances,
            last,
            gone_copy_used: credits.last_use_of_gone_copy(&candidate.name),
        };
        let mut covered = covered;
        if candidate.is_subagent() && covered.is_some() {
            covered = covered.max(inputs.history.subagent_calls_unread);
        }
        let own_verdict = evidence.judge(outcome.status, covered, inputs.window());
        let other_uses = other_uses::of(inputs, credits, candidate);
        let is_used_by_others = other_uses.iter().any(|uses| uses.is_recent);
        let unread_agent = unread.finding(candidate);
        rows.push(Row {
            key: SkillKey::of(candidate),
            identity,
            agent: setup.agent,
            candidate: candidate.clone(),
            outcome: outcome.clone(),
            pack,
            cost: Cost::default(),
            full: Cost::default(),
            uses,
            other_uses,
            last,
            offer: exposure.offered,
            evidence,
            verdict: own_verdict.with_other_agents(is_used_by_others, unread_agent.is_some()),
            own_verdict,
            unread_agent,
            are_uses_known,
            kept: inputs.keeps.contains(&stored_identity),
            is_new: inputs.is_new(evidence.since),
            collation: OnceLock::new(),
        });
    }
    let (skills, subagents) = rows.split_at_mut(setup.candidates.len());
    for (row, full) in skills.iter_mut().zip(&listing.full_costs) {
        row.full = *full;
    }
    for (row, listed) in subagents.iter_mut().zip(&listing.subagents.all) {
        row.cost = listed.cost;
        row.full = listed.full;
    }
    // Only what is in the listing costs anything.
    for entry in &listing.entries {
        rows[entry.candidate].cost = entry.cost();
    }
    rows
}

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
