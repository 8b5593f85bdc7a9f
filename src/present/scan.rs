//! Warnings from the scan of the transcripts.

use crate::agent::transcript::Flaw;
use crate::env::Env;
use crate::usage::scan::FolderReport;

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

/// For a ledger that cannot be written.
pub fn not_kept(error: &anyhow::Error) -> String {
    format!("{error:#}; usage is counted, but not kept")
}

fn flaw(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::NotJsonLines => "it does not start with a line of JSON",
        Flaw::LineTooLong => "a line is over the limit of 64 MB, and was skipped",
        Flaw::DamagedLine => "a line is not JSON, and was skipped",
    }
}
