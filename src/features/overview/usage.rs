//! `usage`: which skills were used, where, and by whom.

use crate::agent::claude::facts::FACTS;
use crate::agent::{AGENTS, AgentId};
use crate::env::parent;
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::json::{PathJson, TimeJson};
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::Output;
use crate::shelf::credit::Tally;
use crate::shelf::credit::others::Original;
use crate::shelf::regrets::Regret;
use crate::shelf::{Row, Shelf};
use crate::skill::candidate::{Kind, Scope};
use crate::skill::identity::{Identity, Owner};
use crate::time::Time;
use crate::usage::coverage::Span;
use crate::usage::history::Use;
use crate::words::count;
use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Count uses, also of skills that are gone, and name calls that keep failing
#[derive(clap::Args)]
#[command(after_help = example!("usage --json"))]
pub struct Args;

pub fn run(session: &Session, _: Args) -> Result<Output> {
    let shelf = session.scan()?.shelf();
    let report = match session.agent() {
        Some(agent) => UsageReport::of_other_agent(&shelf, agent),
        None => UsageReport::of_claude(&shelf),
    };

    let columns = [
        Left("Name"),
        Left("From"),
        Right("You"),
        Right("Model"),
        Right("Preloaded"),
        Right("Here"),
        Left("Last used"),
        Left(""),
    ];
    let mut out = Output::default();
    let lines = report.skills.iter().map(|skill| skill.cells(&shelf));
    out.table(columns, lines);
    out.line("");
    out.line(extent_of_history(&shelf, &report));
    if let Some(gaps) = shelf.spans(&report.gaps) {
        out.line(format!("Deleted before skillshelf could read it: {gaps}."));
    }
    for Failing { name, calls, last } in &report.failing {
        let is_regret = shelf.regrets.iter().any(|regret| regret.name == *name);
        // One failed call may be a slip.
        if *calls > 1 && !is_regret {
            let calls = count(*calls, "call");
            let last = last.0.ago(shelf.now());
            out.line(format!("Keeps failing: {name}, {calls}, last {last}."));
        }
    }
    for regret in &shelf.regrets {
        out.line(regret.sentence(shelf.now()));
    }
    out.with_json(report)
}

fn extent_of_history(shelf: &Shelf, report: &UsageReport<'_>) -> String {
    let Some(TimeJson(since)) = report.since else {
        if report.is_incomplete {
            return "No session could be read.".to_owned();
        }
        return "No session has been recorded yet.".to_owned();
    };
    let sessions = count(report.sessions, "session");
    format!("{sessions} since {}.", since.day(shelf.now()))
}

#[derive(Serialize)]
pub struct UsesJson {
    user: usize,
    model: usize,
    preloaded: usize,
    total: usize,
    here: usize,
    last: Option<TimeJson>,
}

impl UsesJson {
    /// `last` can be later than the tally's, by Claude Code's own counter.
    pub fn new(tally: &Tally, last: Option<Time>) -> UsesJson {
        UsesJson {
            user: tally.user,
            model: tally.model,
            preloaded: tally.preloaded,
            total: tally.total(),
            here: tally.here,
            last: last.map(TimeJson),
        }
    }
}

#[derive(Serialize)]
pub struct AskedForJson {
    name: String,
    calls: usize,
    last: TimeJson,
    fix: String,
}

impl AskedForJson {
    pub fn new(regret: &Regret) -> AskedForJson {
        AskedForJson {
            name: regret.name.clone(),
            calls: regret.calls,
            last: TimeJson(regret.last),
            fix: regret.command(),
        }
    }
}

/// Both lists have the most used skill first.
#[derive(Default, Serialize)]
struct UsageReport<'a> {
    /// The time of the oldest record.
    since: Option<TimeJson>,
    skills: Vec<UsedSkill<'a>>,
    /// The moment since which no session was missed.
    covered_since: Option<TimeJson>,
    #[serde(serialize_with = "gaps_as_json")]
    gaps: Vec<Span>,
    sessions: usize,
    failing: Vec<Failing<'a>>,
    asked_for: Vec<AskedForJson>,
    /// Some of another agent's logs could not be read.
    #[serde(skip)]
    is_incomplete: bool,
}

fn gaps_as_json<S: serde::Serializer>(gaps: &[Span], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct GapJson {
        from: TimeJson,
        to: TimeJson,
    }

    serializer.collect_seq(gaps.iter().map(|gap| GapJson {
        from: TimeJson(gap.start),
        to: TimeJson(gap.end),
    }))
}

/// The calls to one skill that were refused or failed since its last use.
#[derive(Serialize)]
struct Failing<'a> {
    name: &'a str,
    calls: usize,
    last: TimeJson,
}

#[derive(Serialize)]
struct UsedSkill<'a> {
    name: &'a str,
    id: Option<String>,
    project: Option<PathJson<'a>>,
    uses: UsesJson,
    archived: bool,
    #[serde(skip)]
    whereabouts: Whereabouts<'a>,
}

/// Where a skill that was used is now.
#[derive(Clone, Copy)]
enum Whereabouts<'a> {
    OnShelf(&'a Row),
    OtherProject,
    /// Its files are there, and the agent no longer finds them.
    NotLoaded,
    Archived,
    Gone,
}

impl<'a> UsedSkill<'a> {
    fn new(
        name: &'a str,
        project: Option<&'a Path>,
        whereabouts: Whereabouts<'a>,
        uses: UsesJson,
    ) -> UsedSkill<'a> {
        let id = match whereabouts {
            Whereabouts::OnShelf(row) => Some(row.id()),
            Whereabouts::OtherProject => Some(format!("project/{name}")),
            Whereabouts::NotLoaded | Whereabouts::Archived | Whereabouts::Gone => None,
        };
        UsedSkill {
            name,
            id,
            project: project.map(PathJson),
            uses,
            archived: matches!(whereabouts, Whereabouts::Archived),
            whereabouts,
        }
    }

    fn cells(&self, shelf: &Shelf) -> [String; 8] {
        let (scope, fate) = match self.whereabouts {
            Whereabouts::OnShelf(row) => (row.candidate.scope.as_str(), ""),
            Whereabouts::OtherProject => ("project", ""),
            Whereabouts::NotLoaded => ("", "no longer found"),
            Whereabouts::Archived => ("", "archived"),
            Whereabouts::Gone => ("", "gone"),
        };
        let from = match self.project {
            Some(PathJson(project)) => shelf.env().show(project),
            None => scope.to_owned(),
        };
        let last = self.uses.last.map(|last| last.0.ago(shelf.now()));
        [
            self.name.to_owned(),
            from,
            self.uses.user.to_string(),
            self.uses.model.to_string(),
            self.uses.preloaded.to_string(),
            self.uses.here.to_string(),
            last.unwrap_or_default(),
            fate.to_owned(),
        ]
    }
}

impl<'a> UsageReport<'a> {
    fn of_claude(shelf: &'a Shelf) -> UsageReport<'a> {
        let known = known_whereabouts(shelf);
        let history = &shelf.inputs.history;
        let mut report = UsageReport {
            since: history.since().map(TimeJson),
            covered_since: shelf.covered.map(TimeJson),
            gaps: history.coverage.gaps(),
            sessions: history.sessions.len(),
            asked_for: shelf.regrets.iter().map(AskedForJson::new).collect(),
            ..UsageReport::default()
        };

        for identity in called_skills(shelf) {
            let name = &identity.name;
            let tally = shelf.credits.tally(identity);
            if let (calls @ 1.., Some(last)) = (tally.failures, tally.last_failure) {
                let last = TimeJson(last);
                report.failing.push(Failing { name, calls, last });
            }

            let whereabouts = known.get(identity).copied().unwrap_or(Whereabouts::Gone);
            let last = match whereabouts {
                // A row also knows what Claude Code's own counter says.
                Whereabouts::OnShelf(row) => row.last,
                _ => tally.last,
            };
            let project = match &identity.owner {
                Owner::Project(folder) => Some(folder.as_path()),
                _ => None,
            };
            if last.is_some() {
                let skill = UsedSkill::new(name, project, whereabouts, UsesJson::new(&tally, last));
                report.skills.push(skill);
            }
        }
        report
    }

    fn of_other_agent(shelf: &'a Shelf, agent: AgentId) -> UsageReport<'a> {
        let Some(history) = shelf.history_of(agent) else {
            return UsageReport::default();
        };
        let known = whereabouts_in_agent(shelf);
        let mut skills = Vec::new();
        for (original, found) in shelf.credits.others.get(&agent).into_iter().flatten() {
            let mut project = project_of(shelf, original);
            let (name, whereabouts) = match known.get(original) {
                Some(&known) => known,
                None if !found.is_on_disk => (&*found.name, Whereabouts::Gone),
                None if project.is_some() => (&*found.name, Whereabouts::OtherProject),
                None => (&*found.name, Whereabouts::NotLoaded),
            };
            if let Whereabouts::OnShelf(row) = whereabouts
                && row.candidate.scope != Scope::Project
            {
                project = None;
            }
            let uses = UsesJson::new(&found.tally, found.tally.last);
            skills.push(UsedSkill::new(name, project, whereabouts, uses));
        }
        skills.sort_by_key(|skill| (Reverse(skill.uses.total), skill.name));

        UsageReport {
            since: history.since.map(TimeJson),
            failing: failing_by_name(&history.failures, &skills),
            skills,
            covered_since: history.covered(shelf.now()).map(TimeJson),
            gaps: history.coverage.gaps(),
            sessions: history.starts.len(),
            asked_for: shelf.regrets.iter().map(AskedForJson::new).collect(),
            is_incomplete: !history.state().is_complete(),
        }
    }
}

/// The most used first.
fn called_skills(shelf: &Shelf) -> impl Iterator<Item = &Identity> {
    let mut identities = BTreeSet::new();
    for identity in shelf.credits.tallies.keys() {
        let is_built_in = identity.owner == Owner::Unknown && FACTS.is_command(&identity.name);
        if !is_built_in && identity.kind != Kind::Subagent {
            identities.insert(identity);
        }
    }
    let used = shelf.skills().iter().filter(|row| row.last.is_some());
    identities.extend(used.map(|row| &row.identity));
    let most_used = |identity: &&Identity| Reverse(shelf.credits.tally(identity).total());
    identities.into_iter().sorted_by_cached_key(most_used)
}

/// Where a skill is in several places, its first row wins, then another project, then the archive.
fn known_whereabouts(shelf: &Shelf) -> FxHashMap<Identity, Whereabouts<'_>> {
    let mut known = FxHashMap::default();
    for item in shelf.inputs.archive.iter() {
        known.insert(Identity::of(&item.candidate), Whereabouts::Archived);
    }
    for other in shelf.inputs.elsewhere.iter() {
        known.insert(Identity::of(other), Whereabouts::OtherProject);
    }
    for row in shelf.rows.iter().rev() {
        known.insert(row.identity.clone(), Whereabouts::OnShelf(row));
    }
    known
}

/// Each skill's name and place. What the agent finds wins over the archive, and a copy that loads
/// over any other.
fn whereabouts_in_agent(shelf: &Shelf) -> FxHashMap<Original, (&str, Whereabouts<'_>)> {
    let inputs = &shelf.inputs;
    let mut known = FxHashMap::default();
    let of_claude = shelf.claude().inputs.archive.iter();
    for item in of_claude.chain(inputs.archive.iter()) {
        if let Some(original) = Original::of_archived(inputs, item) {
            let name = item.candidate.name.as_str();
            known.insert(original, (name, Whereabouts::Archived));
        }
    }
    let rows = shelf.rows.iter();
    for row in rows.sorted_by_key(|row| row.outcome.status.is_live()) {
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
        let mut names = AGENTS.iter().map(|agent| agent.project_folder());
        above.ends_with(".agents") || names.any(|name| above.ends_with(name))
    };
    let project = parent(folder.ancestors().find(is_root)?);
    (project != shelf.env().real_home).then_some(project)
}

/// Another agent's failed calls name no folder, so a use of any skill of that name ends them.
fn failing_by_name<'a>(failures: &'a [Use], used: &[UsedSkill<'_>]) -> Vec<Failing<'a>> {
    let mut times: BTreeMap<&str, Vec<Time>> = BTreeMap::new();
    for call in failures {
        times.entry(&call.name).or_default().push(call.at);
    }
    for skill in used {
        if let (Some(times), Some(TimeJson(last))) = (times.get_mut(skill.name), skill.uses.last) {
            times.retain(|at| *at > last);
        }
    }
    let mut failing = Vec::new();
    for (name, times) in times {
        if let Some(&last) = times.iter().max() {
            failing.push(Failing {
                name,
                calls: times.len(),
                last: TimeJson(last),
            });
        }
    }
    failing
}
