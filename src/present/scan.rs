//! Warnings from the scan of the transcripts.

use crate::agent::transcript::Flaw;
use crate::env::Env;
use crate::shelf::inputs::Inputs;
use crate::usage::history::others::AgentHistory;
use crate::usage::scan::FolderReport;
use crate::words::count;

/// How many flawed transcripts of one folder are named.
const MAX_NAMED: usize = 3;

pub fn warnings(env: &Env, report: &FolderReport) -> Vec<String> {
    let mut warnings = Vec::new();
    for file in report.flawed.iter().take(MAX_NAMED) {
        warnings.push(format!("{}: {}", env.show(&file.path), flaw(file.flaw)));
    }
    if report.flawed.len() > MAX_NAMED {
        let more = report.flawed.len() - MAX_NAMED;
        warnings.push(format!("{more} more transcripts have such lines"));
    }
    for file in &report.unreadable {
        warnings.push(format!(
            "cannot read {}: {}",
            env.show(&file.path),
            file.error
        ));
    }
    warnings
}

/// `None` if Claude Code's transcripts have none within the window.
pub fn unreadable_records(inputs: &Inputs) -> Option<String> {
    let times = inputs.history.unreadable.iter().copied();
    let recent: Vec<_> = times.filter(|at| *at >= inputs.window()).collect();
    let last = recent.iter().max()?;
    let records = match recent.len() {
        1 => "1 record that looks like a use".to_owned(),
        number => format!("{number} records that look like uses"),
    };
    Some(format!(
        "Claude Code's transcripts have {records} and cannot be read, the last on {}. \
         Nothing is called unused on the strength of the time until then",
        last.day(inputs.now)
    ))
}

/// `None` if all of the agent's logs were read.
pub fn unread_logs(env: &Env, history: &AgentHistory) -> Option<String> {
    let (first, others) = history.unread.split_first()?;
    let path = env.show(&first.path);
    let mut cause = match &first.error {
        Some(error) => format!("cannot read {path}: {error}"),
        None => format!("{path}: {}", flaw(Flaw::NotUnderstood)),
    };
    if !others.is_empty() {
        cause += &format!(" (and {})", count(others.len(), "more log"));
    }
    let agent = history.agent.title();
    Some(format!(
        "{cause}. What {agent} uses is unknown, so no skill that it finds is called unused"
    ))
}

/// For so many `records` within the window.
pub fn unreadable_in(history: &AgentHistory, records: usize) -> String {
    format!(
        "the recent logs of {} have {} that may be a use and cannot be read, \
         so no skill that it finds is called unused",
        history.agent.title(),
        count(records, "record")
    )
}

/// For an agent that keeps its logs for less than the `window`, in days.
pub fn deleted_logs(history: &AgentHistory, window: i64) -> String {
    let agent = history.agent.title();
    let kept = match history.keeps_days {
        0 => "does not keep its logs".to_owned(),
        days => format!("keeps its logs for only {}", count(days as usize, "day")),
    };
    format!(
        "{agent} {kept}. Until skillshelf has seen {window} days of them in a row, \
         no skill that it finds is called unused"
    )
}

/// For a ledger that cannot be written.
pub fn not_kept(error: &anyhow::Error) -> String {
    format!("{error:#}; usage is counted, but not kept")
}

fn flaw(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::NotJsonLines => "it does not start with a line of JSON",
        Flaw::LineTooLong => "a line is over the limit of 64 MB, and was skipped",
        Flaw::NotUnderstood => "its format is not understood",
        Flaw::DamagedLine => "a line is not JSON, and was skipped",
    }
}
