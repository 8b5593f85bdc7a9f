//! `log`: the journal of changes, and the listing's size week by week.

use crate::change::journal::{self, JournalEntry};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::env::Env;
use crate::present::history::weekly_chart;
use crate::present::json::change::LogJson;
use crate::present::steps::abridged;
use crate::words::capital;
use anyhow::Result;

const CHART_WIDTH: usize = 80;

pub fn run(session: &Session) -> Result<Output> {
    let app = session.scan()?;
    let weeks = app.shelf().weekly_listings();
    let entries = journal::entries(&mut app.decisions()?)?;

    let mut out = Output::default();
    if !weeks.is_empty() {
        out.lines(weekly_chart(&weeks, CHART_WIDTH));
        out.line("");
    }
    if entries.is_empty() {
        out.line("No change has been made yet.");
    }
    for entry in &entries {
        show_entry(entry, &session.env, &mut out);
    }
    out.with_json(LogJson::new(&entries, &weeks, &session.env))
}

fn show_entry(entry: &JournalEntry, env: &Env, out: &mut Output) {
    let mut heading = format!("{:>4}  {}  {}", entry.id, entry.at.minute(), entry.summary);
    if !entry.stands() {
        heading += &format!(" ({})", entry.state());
    }
    out.line(heading);

    if let Some(saving) = entry.saving.and_then(|saving| saving.sentence()) {
        out.line(format!("        {}", capital(&saving)));
    }
    for step in abridged(&entry.visible_steps(env)) {
        out.line(format!("        {step}"));
    }
}
