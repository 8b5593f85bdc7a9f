//! The shelf: each skill with its status, cost, uses and verdict. A pure function of `Inputs`.

pub mod alert;
pub mod compare;
pub mod credit;
pub mod facts;
pub mod filter;
pub mod inputs;
pub mod lookup;
pub mod offers;
pub mod powers;
pub mod sort;
pub mod survey;
pub mod verdict;

use crate::agent::claude::listing::{self, Cost, Listing};
use crate::agent::claude::precedence::Outcome;
use crate::agent::claude::setup::Setup;
use crate::env::Env;
use crate::skill::candidate::Candidate;
use crate::skill::identity::Identity;
use crate::skill::key::SkillKey;
use crate::skill::text::collation_key;
use crate::time::Time;
use credit::{Credits, Tally};
use inputs::Inputs;
use offers::{Offered, Offers};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use verdict::{Evidence, Verdict};

#[derive(Debug)]
pub struct Shelf {
    pub inputs: Inputs,
    pub listing: Listing,
    /// One for each candidate of the setup, in its order.
    pub rows: Vec<Row>,
    pub credits: Credits,
    /// The moment since which no session was missed.
    pub covered: Option<Time>,
    by_key: FxHashMap<SkillKey, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// Tells it from every other row, across reloads too.
    pub key: SkillKey,
    pub identity: Identity,
    pub candidate: Arc<Candidate>,
    pub outcome: Outcome,
    /// What its entry costs now.
    pub cost: Cost,
    /// What its entry would cost with its description.
    pub full: Cost,
    pub uses: Arc<Tally>,
    /// The last use, by the ledger or else by Claude Code's counter.
    pub last: Option<Time>,
    pub offer: Offered,
    pub evidence: Evidence,
    pub verdict: Verdict,
    pub kept: bool,
    /// Orders the names.
    collation: Vec<u8>,
}

impl Shelf {
    pub fn build(inputs: Inputs) -> Shelf {
        let setup = &inputs.setup;
        let listing = Listing::of(setup, inputs.now);
        let credits = Credits::of(&inputs);
        let covered = inputs.history.coverage.since(inputs.now);
        let mut offers = Offers::new(&inputs);
        let mut costs = vec![Cost::default(); setup.candidates.len()];
        for entry in &listing.entries {
            costs[entry.candidate] = entry.cost();
        }
        let row = |((candidate, outcome), cost): ((&Arc<Candidate>, &Outcome), Cost)| {
            let identity = Identity::of(candidate);
            let (uses, label) = (credits.tally(&identity), identity.to_string());
            let (offer, sessions) = offers.of(candidate, outcome);
            let last = uses.last.max(credits.unrecorded(&inputs, outcome));
            let since = verdict::there_since(&inputs, candidate, &label, &uses, &offer);
            let evidence = Evidence {
                since,
                sessions,
                last,
                namesake: credits.orphaned(&candidate.name),
            };
            Row {
                key: SkillKey::of(candidate),
                full: listing::full_cost(setup, &listing.budget, candidate, outcome),
                verdict: evidence.judge(outcome.status, covered, inputs.window()),
                kept: inputs.keeps.contains(&label),
                collation: collation_key(&outcome.name),
                candidate: candidate.clone(),
                outcome: outcome.clone(),
                identity,
                cost,
                uses,
                last,
                offer,
                evidence,
            }
        };
        let rows: Vec<Row> = setup
            .candidates
            .iter()
            .zip(&listing.outcomes)
            .zip(costs)
            .map(row)
            .collect();
        let by_key = rows
            .iter()
            .enumerate()
            .map(|(at, row)| (row.key.clone(), at))
            .collect();
        let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (at, row) in rows.iter().enumerate() {
            by_name
                .entry(row.candidate.name.to_string())
                .or_default()
                .push(at);
        }
        Shelf {
            inputs,
            listing,
            rows,
            credits,
            covered,
            by_key,
            by_name,
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.inputs.setup
    }

    pub fn env(&self) -> &Env {
        &self.inputs.setup.env
    }

    pub fn now(&self) -> Time {
        self.inputs.now
    }

    pub fn row(&self, key: &SkillKey) -> Option<&Row> {
        self.position(key).map(|at| &self.rows[at])
    }

    pub fn position(&self, key: &SkillKey) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Row> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|at| &self.rows[*at])
    }

    /// The other rows that go by this row's name.
    pub fn namesakes<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Row> {
        self.named(&row.candidate.name)
            .filter(move |other| other.key != row.key)
    }

    pub fn plugin_rows<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Row> {
        self.rows
            .iter()
            .filter(move |row| row.candidate.plugin.as_deref() == Some(id))
    }

    pub fn body_tokens(&self, candidate: &Candidate) -> Option<usize> {
        Some(
            self.listing
                .budget
                .tokenizer
                .estimate(candidate.doc.as_ref()?.body_counts()),
        )
    }
}

impl Row {
    pub fn name(&self) -> &str {
        &self.outcome.name
    }

    pub fn id(&self) -> String {
        format!("{}/{}", self.candidate.scope.as_str(), self.name())
    }

    pub fn is_unused(&self) -> bool {
        self.verdict == Verdict::Unused
    }

    pub fn is_in_use(&self) -> bool {
        self.verdict == Verdict::Used
    }

    /// Whether its description is in the listing or wants to be, and the user has not said to keep it.
    pub fn is_undecided(&self) -> bool {
        use crate::agent::claude::precedence::Status::{Dropped, Listed};
        matches!(self.outcome.status, Listed | Dropped) && !self.kept
    }

    /// Unused, and nothing has been done about it.
    pub fn is_waste(&self) -> bool {
        self.is_unused() && self.is_undecided()
    }
}
