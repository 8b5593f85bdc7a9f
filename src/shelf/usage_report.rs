//! The uses of every skill that has one, whether or not the skill is still there.

use super::credit::Tally;
use super::regrets::Regret;
use super::{Row, Shelf};
use crate::agent::claude::facts::FACTS;

use crate::skill::candidate::Candidate;
use crate::skill::candidate::Kind;
use crate::skill::identity::{Identity, Owner};
use crate::time::Time;
use crate::usage::coverage::Span;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

/// Both lists have the most used skill first.
#[derive(Default)]
pub struct UsageReport<'a> {
    pub used: Vec<UsedSkill<'a>>,
    pub failing: Vec<Failing<'a>>,
    pub asked_for: &'a [Regret],
    pub sessions: usize,
    /// The time of the oldest record.
    pub since: Option<Time>,
    /// The moment since which no session was missed.
    pub covered: Option<Time>,
    pub gaps: Vec<Span>,
    /// Some of another agent's logs could not be read.
    pub is_incomplete: bool,
}

pub struct UsedSkill<'a> {
    pub name: &'a str,
    pub project: Option<&'a Path>,
    pub whereabouts: Whereabouts<'a>,
    pub tally: Arc<Tally>,
    pub last: Time,
}

/// Where a skill that was used is now.
#[derive(Clone, Copy)]
pub enum Whereabouts<'a> {
    OnShelf(&'a Row),
    OtherProject(&'a Candidate),

    /// It is another agent's, in a project other than this one.
    InAgentElsewhere,
    /// Its files are there, and that agent no longer finds them.
    NotLoaded,
    Archived,
    Gone,
}

/// The calls to one skill that were refused or failed since its last use.
pub struct Failing<'a> {
    pub name: &'a str,
    pub calls: usize,
    pub last: Option<Time>,
}

impl Failing<'_> {
    /// One failed call may be a slip.
    pub fn is_repeated(&self) -> bool {
        self.calls > 1
    }
}

impl<'a> UsageReport<'a> {
    pub fn of(shelf: &'a Shelf) -> UsageReport<'a> {
        if shelf.inventory().is_some() {
            return UsageReport::of_other_agent(shelf);
        }
        let known = known_whereabouts(shelf);
        let history = &shelf.inputs.history;
        let mut report = UsageReport {
            asked_for: &shelf.regrets,
            sessions: history.sessions.len(),
            since: history.since(),
            covered: shelf.covered,
            gaps: history.coverage.gaps(),
            ..UsageReport::default()
        };
        for (identity, tally) in tallies(shelf) {
            if tally.failures > 0 {
                report.failing.push(Failing {
                    name: &identity.name,
                    calls: tally.failures,
                    last: tally.last_failure,
                });
            }
            let whereabouts = known.get(identity).copied().unwrap_or(Whereabouts::Gone);
            let last = match whereabouts {
                // A row also knows what Claude Code's own counter says.
                Whereabouts::OnShelf(row) => row.last,
                _ => tally.last,
            };
            let Some(last) = last else {
                continue;
            };
            let project = match &identity.owner {
                Owner::Project(folder) => Some(folder.as_path()),
                _ => None,
            };
            report.used.push(UsedSkill {
                name: &identity.name,
                project,
                whereabouts,
                tally,
                last,
            });
        }
        report
    }
}

/// The tally of every skill that was called, the most used first.
fn tallies(shelf: &Shelf) -> Vec<(&Identity, Arc<Tally>)> {
    let mut identities = BTreeSet::new();
    for identity in shelf.credits.tallies.keys() {
        let is_built_in = identity.owner == Owner::Unknown && FACTS.is_command(&identity.name);
        if !is_built_in && identity.kind != Kind::Subagent {
            identities.insert(identity);
        }
    }
    for row in shelf.skills() {
        if row.last.is_some() {
            identities.insert(&row.identity);
        }
    }
    let mut tallies: Vec<_> = identities
        .into_iter()
        .map(|identity| (identity, shelf.credits.tally(identity)))
        .collect();
    tallies.sort_by_key(|(_, tally)| Reverse(tally.total()));
    tallies
}

/// Where a skill is in several places, its first row wins, then another project, then the archive.
fn known_whereabouts(shelf: &Shelf) -> HashMap<Identity, Whereabouts<'_>> {
    let mut known = HashMap::new();
    for item in shelf.inputs.archive.iter() {
        known.insert(Identity::of(&item.candidate), Whereabouts::Archived);
    }
    for other in shelf.inputs.elsewhere.iter() {
        known.insert(Identity::of(other), Whereabouts::OtherProject(other));
    }
    for row in shelf.rows.iter().rev() {
        known.insert(row.identity.clone(), Whereabouts::OnShelf(row));
    }
    known
}
