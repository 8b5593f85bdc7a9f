//! `log`: the journal of changes.

use crate::change::journal::{self, JournalEntry};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::env::Env;
use crate::present::json::change::LogJson;
use anyhow::Result;

const STEPS_SHOWN: usize = 8;

pub fn run(session: &Session) -> Result<Output> {
    let app = session.open()?;
    let entries = journal::entries(&mut app.decisions()?)?;

    let mut out = Output::default();
    if entries.is_empty() {
        out.line("No change has been made yet.");
    }
    for entry in &entries {
        show_entry(entry, &session.env, &mut out);
    }
    out.with_json(LogJson::new(&entries, &session.env))
}

fn show_entry(entry: &JournalEntry, env: &Env, out: &mut Output) {
    let mut heading = format!("{:>4}  {}  {}", entry.id, entry.at.minute(), entry.summary);
    if !entry.stands() {
        heading += &format!(" ({})", entry.state());
    }
    out.line(heading);

    let steps = entry.steps(env);
    for step in steps.iter().take(STEPS_SHOWN) {
        out.line(format!("        {step}"));
    }
    if steps.len() > STEPS_SHOWN {
        let more = steps.len() - STEPS_SHOWN;
        out.line(format!("        and {more} more, which --json has"));
    }
}
