//! `usage`: which skills were used, where, and by whom.

use super::usage_report::{Failing, UsageReport, UsedSkill, Whereabouts};
use crate::features::command::Session;
use crate::features::command::args::example;
use crate::features::command::json::{PathJson, TimeJson};
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::Output;
use crate::shelf::Shelf;
use crate::shelf::credit::Tally;
use crate::shelf::regrets::Regret;
use crate::time::Time;
use crate::words::count;
use anyhow::Result;
use serde::Serialize;

/// Count uses, also of skills that are gone, and name calls that keep failing
#[derive(clap::Args)]
#[command(after_help = example!("usage --json"))]
pub struct Args;

pub fn run(session: &Session, _: Args) -> Result<Output> {
    let shelf = session.scan()?.shelf();
    let report = UsageReport::of(&shelf);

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
    out.table(
        columns,
        report.used.iter().map(|skill| cells(&shelf, skill)),
    );
    out.line("");
    out.line(extent_of_history(&shelf, &report));
    if let Some(gaps) = shelf.spans(&report.gaps) {
        out.line(format!("Deleted before skillshelf could read it: {gaps}."));
    }
    for failing in &report.failing {
        let is_regret = shelf
            .regrets
            .iter()
            .any(|regret| regret.name == failing.name);
        if failing.is_repeated() && !is_regret {
            let name = failing.name;
            let calls = count(failing.calls, "call");
            let last = failing.last.unwrap_or_default().ago(shelf.now());
            out.line(format!("Keeps failing: {name}, {calls}, last {last}."));
        }
    }
    for regret in report.asked_for {
        out.line(regret.sentence(shelf.now()));
    }
    out.with_json(UsageJson::new(&report))
}

fn cells(shelf: &Shelf, skill: &UsedSkill<'_>) -> [String; 8] {
    let (scope, fate) = match skill.whereabouts {
        Whereabouts::OnShelf(row) => (row.candidate.scope.as_str(), ""),

        Whereabouts::OtherProject(_) | Whereabouts::InAgentElsewhere => ("project", ""),
        Whereabouts::NotLoaded => ("", "no longer found"),
        Whereabouts::Archived => ("", "archived"),
        Whereabouts::Gone => ("", "gone"),
    };
    let from = match skill.project {
        Some(project) => shelf.env().show(project),
        None => scope.to_owned(),
    };
    [
        skill.name.to_owned(),
        from,
        skill.tally.user.to_string(),
        skill.tally.model.to_string(),
        skill.tally.preloaded.to_string(),
        skill.tally.here.to_string(),
        skill.last.ago(shelf.now()),
        fate.to_owned(),
    ]
}

fn extent_of_history(shelf: &Shelf, report: &UsageReport<'_>) -> String {
    let Some(since) = report.since else {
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
pub struct UsageJson<'a> {
    since: Option<TimeJson>,
    skills: Vec<UsedSkillJson<'a>>,
    covered_since: Option<TimeJson>,
    gaps: Vec<GapJson>,
    sessions: usize,
    failing: Vec<FailingJson<'a>>,
    asked_for: Vec<AskedForJson>,
}

#[derive(Serialize)]
struct GapJson {
    from: TimeJson,
    to: TimeJson,
}

impl<'a> UsageJson<'a> {
    pub fn new(report: &UsageReport<'a>) -> UsageJson<'a> {
        let mut gaps = Vec::new();
        for gap in &report.gaps {
            gaps.push(GapJson {
                from: TimeJson(gap.start),
                to: TimeJson(gap.end),
            });
        }
        UsageJson {
            since: report.since.map(TimeJson),
            skills: report.used.iter().map(UsedSkillJson::new).collect(),
            covered_since: report.covered.map(TimeJson),
            gaps,
            sessions: report.sessions,
            asked_for: report.asked_for.iter().map(AskedForJson::new).collect(),
            failing: report.failing.iter().map(FailingJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct UsedSkillJson<'a> {
    name: &'a str,
    id: Option<String>,
    project: Option<PathJson<'a>>,
    uses: UsesJson,
    archived: bool,
}

impl<'a> UsedSkillJson<'a> {
    fn new(skill: &UsedSkill<'a>) -> UsedSkillJson<'a> {
        let id = match skill.whereabouts {
            Whereabouts::OnShelf(row) => Some(row.id()),
            Whereabouts::OtherProject(other) => Some(format!("project/{}", other.name)),
            Whereabouts::InAgentElsewhere => Some(format!("project/{}", skill.name)),
            Whereabouts::NotLoaded | Whereabouts::Archived | Whereabouts::Gone => None,
        };
        UsedSkillJson {
            name: skill.name,
            id,
            project: skill.project.map(PathJson),
            uses: UsesJson::new(&skill.tally, Some(skill.last)),
            archived: matches!(skill.whereabouts, Whereabouts::Archived),
        }
    }
}

#[derive(Serialize)]
struct FailingJson<'a> {
    name: &'a str,
    calls: usize,
    last: Option<TimeJson>,
}

impl<'a> FailingJson<'a> {
    fn new(failing: &Failing<'a>) -> FailingJson<'a> {
        FailingJson {
            name: failing.name,
            calls: failing.calls,
            last: failing.last.map(TimeJson),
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
    pub fn all(shelf: &Shelf) -> Vec<AskedForJson> {
        shelf.regrets.iter().map(AskedForJson::new).collect()
    }

    fn new(regret: &Regret) -> AskedForJson {
        AskedForJson {
            name: regret.name.clone(),
            calls: regret.calls,
            last: TimeJson(regret.last),
            fix: regret.command(),
        }
    }
}
