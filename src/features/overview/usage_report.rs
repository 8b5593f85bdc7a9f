//! The reports on use: by skill for each agent, and the listing's size week by week.

use crate::agent::AGENTS;
use crate::agent::claude::facts::FACTS;
use crate::agent::listing::Cost;
use crate::agent::transcript::RecordedEntry;
use crate::env::parent;
use crate::shelf::credit::others::Original;
use crate::shelf::credit::{Tally, WEEKS};
use crate::shelf::regrets::Regret;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Candidate, Kind, Scope};
use crate::skill::identity::{Identity, Owner};
use crate::time::Time;
use crate::usage::coverage::Span;
use crate::usage::history::{Listed, Session};
use rustc_hash::FxHashMap;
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
        if !shelf.agent().is_main() {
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

impl<'a> UsageReport<'a> {
    pub(super) fn of_other_agent(shelf: &'a Shelf) -> UsageReport<'a> {
        let agent = shelf.agent();
        let Some(history) = shelf.history_of(agent) else {
            return UsageReport::default();
        };
        let known = whereabouts_in_agent(shelf);
        let mut used = Vec::new();
        for (original, found) in shelf.credits.others.get(&agent).into_iter().flatten() {
            let project = project_of(shelf, original);
            let (name, whereabouts) = match known.get(original) {
                Some(&known) => known,
                None if found.is_on_disk && project.is_some() => {
                    (&*found.name, Whereabouts::InAgentElsewhere)
                }
                None if found.is_on_disk => (&*found.name, Whereabouts::NotLoaded),
                None => (&*found.name, Whereabouts::Gone),
            };
            let is_shared = matches!(whereabouts, Whereabouts::OnShelf(row) if row.candidate.scope != Scope::Project);
            used.push(UsedSkill {
                name,
                project: if is_shared { None } else { project },
                whereabouts,
                tally: found.tally.clone(),
                last: found.tally.last.unwrap_or_default(),
            });
        }
        used.sort_by_key(|skill| (Reverse(skill.tally.total()), skill.name));

        UsageReport {
            used,
            asked_for: &shelf.regrets,
            sessions: history.starts.len(),
            since: history.since,
            covered: history.covered(shelf.now()),
            is_incomplete: !history.state().is_complete(),
            gaps: history.coverage.gaps(),
            ..UsageReport::default()
        }
    }
}

/// Each skill's name and place. What the agent finds wins over the archive, and a copy that loads over any other.
fn whereabouts_in_agent(shelf: &Shelf) -> FxHashMap<Original, (&str, Whereabouts<'_>)> {
    let inputs = &shelf.inputs;
    let mut rows: Vec<_> = shelf.rows.iter().collect();
    rows.sort_by_key(|row| row.outcome.status.is_live());

    let mut known = FxHashMap::default();
    for item in shelf
        .claude()
        .inputs
        .archive
        .iter()
        .chain(inputs.archive.iter())
    {
        if let Some(original) = Original::of_archived(inputs, item) {
            known.insert(
                original,
                (item.candidate.name.as_str(), Whereabouts::Archived),
            );
        }
    }
    for row in rows {
        let original = Original::or_name(inputs, &row.candidate);
        // A link that an archived skill has left behind does not bring it back.
        if !row.outcome.status.is_broken() || !known.contains_key(&original) {
            known.insert(original, (row.name(), Whereabouts::OnShelf(row)));
        }
    }
    known
}

/// The folder that holds the skill's `.agents/skills` or the like, unless it is the home.
fn project_of<'a>(shelf: &Shelf, original: &'a Original) -> Option<&'a Path> {
    let Original::Folder(folder) = original else {
        return None;
    };
    let is_root = |above: &&Path| {
        above.ends_with(".agents")
            || AGENTS
                .iter()
                .any(|agent| above.ends_with(agent.project_folder()))
    };
    let project = parent(folder.ancestors().find(is_root)?);
    if project == shelf.env().real_home {
        return None;
    }
    Some(project)
}

/// The last listing that was sent in one week, so that a clean-up shows in the week that it is made.
pub struct Week {
    pub sent: Time,
    pub entries: usize,
    pub width: usize,
    /// Of the skills.
    pub tokens: usize,
    subagent_tokens: usize,
}

impl Week {
    pub fn session_tokens(&self) -> usize {
        self.tokens + self.subagent_tokens
    }
}

impl Shelf {
    /// For this project, the oldest week first. Weeks with no recorded listing are left out.
    pub fn weekly_listings(&self) -> Vec<Week> {
        let history = &self.inputs.history;
        let project = self.setup().main_checkout();
        let places = history.places.iter();
        let is_here: Vec<bool> = places.map(|place| place.project == project).collect();

        let mut by_age: [Option<(&Session, &Listed)>; WEEKS] = [None; WEEKS];
        for session in &history.sessions {
            if let Some(listed) = &session.listed
                && session.in_profile
                && is_here[session.place]
            {
                let weeks_ago = (listed.at.days_until(self.now()) / 7) as usize;
                if let Some(last) = by_age.get_mut(weeks_ago)
                    && last.is_none_or(|(_, last)| last.at < listed.at)
                {
                    *last = Some((session, listed));
                }
            }
        }
        let weeks = by_age.into_iter().rev().flatten();
        weeks
            .map(|(session, listed)| self.week(session, listed))
            .collect()
    }

    fn week(&self, session: &Session, listed: &Listed) -> Week {
        let listings = &self.inputs.history.listings;
        let listing = &listings[listed.listing];
        let entries = listing.count();
        let lines: usize = listing.entries().map(|entry| entry.width).sum();
        let tokens_of = |index: usize| listings[index].entries().map(|it| self.tokens_of(it)).sum();
        Week {
            sent: listed.at,
            entries,
            width: lines + entries.saturating_sub(1),
            tokens: tokens_of(listed.listing),
            subagent_tokens: session.subagents.map_or(0, tokens_of),
        }
    }

    /// The ledger has no text to count, so an entry is taken for today's text of the same width.
    fn tokens_of(&self, entry: RecordedEntry<'_>) -> usize {
        let tokenizer = self.listing.budget.tokenizer;
        let costs_of = |row: &Row| {
            [
                row.cost,
                row.full,
                Cost::of(&format!("- {}", row.called_name()), tokenizer),
            ]
        };
        let mut costs = self.named(entry.name).flat_map(costs_of);
        let same = costs.find(|cost| cost.width == entry.width);
        same.unwrap_or_else(|| Cost::of_width(entry.width, tokenizer))
            .tokens
    }
}
