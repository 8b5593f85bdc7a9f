//! `usage`: the uses of every skill that has one, and the calls that keep failing.

use crate::cli::output::Column::{Left, Right};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::present::json::usage::UsageJson;
use crate::shelf::Shelf;
use crate::shelf::usage_report::{UsageReport, UsedSkill, Whereabouts};
use crate::words::count;
use anyhow::Result;

pub fn run(session: &Session) -> Result<Output> {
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
