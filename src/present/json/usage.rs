//! The JSON of `usage`.

use super::{PathJson, TimeJson};
use crate::shelf::Shelf;
use crate::shelf::credit::Tally;
use crate::shelf::regrets::Regret;
use crate::shelf::usage_report::{Failing, UsageReport, UsedSkill, Whereabouts};
use crate::time::Time;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct UsesJson {
    user: usize,
    model: usize,
    preloaded: usize,
    total: usize,
    here: usize,
    last: Option<TimeJson>,
}

impl UsesJson {
    /// `last` can be later than the tally's, by Claude Code's own counter.
    pub(super) fn new(tally: &Tally, last: Option<Time>) -> UsesJson {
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
pub(super) struct AskedForJson {
    name: String,
    calls: usize,
    last: TimeJson,
    fix: String,
}

impl AskedForJson {
    pub(super) fn all(shelf: &Shelf) -> Vec<AskedForJson> {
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
