//! `purge`: empties the trash.

use crate::change::trash;
use crate::cli::apply::confirm;
use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::present::history::purge_question;
use crate::present::json::PathJson;
use crate::present::json::change::PurgeJson;
use crate::words::count;
use anyhow::Result;

pub fn run(session: &Session, write: WriteOptions) -> Result<Output> {
    // Recovery comes first, because an unfinished change may need what is in the trash.
    session.recover(write)?;
    let items = trash::items(&session.env);

    let mut out = Output::default();
    let mut origins = Vec::new();
    for item in &items {
        let origin = item.origin.as_deref().unwrap_or(&item.path);
        out.line(format!("  {}", session.env.show(origin)));
        origins.push(PathJson(origin));
    }
    let amount = count(items.len(), "item");
    if items.is_empty() {
        out.line("The trash is empty.");
    } else if write.dry_run {
        out.line(format!("Would delete {amount} for good."));
    } else {
        if !write.yes {
            confirm(&purge_question(items.len()), &mut out)?;
        }
        session.writer()?.purge(&items)?;
        out.line(format!("Deleted {amount} for good. This cannot be undone."));
    }
    out.with_json(PurgeJson {
        dry_run: write.dry_run,
        items: origins,
    })
}
