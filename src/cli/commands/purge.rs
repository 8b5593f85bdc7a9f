//! `purge`: empties the trash.

use crate::change::{journal, purge, read_decisions, trash};
use crate::cli::apply::confirm;
use crate::cli::args::WriteOptions;
use crate::cli::output::{Output, warn};
use crate::cli::session::Session;
use crate::error::refuse;
use crate::present::history::purge_question;
use crate::present::json::PathJson;
use crate::present::json::change::PurgeJson;
use crate::words::{count, inert};
use anyhow::Result;

pub fn run(session: &Session, write: WriteOptions) -> Result<Output> {
    // Recovery comes first, because an unfinished change may need what is in the trash.
    // It fails on a full disk, which is when a purge is wanted most.
    if let Err(error) = session.recover(write) {
        warn(inert(&format!("{error:#}")));
    }
    let journal = journal::entries(&mut read_decisions(&session.env)?)?;
    let trash = trash::read(&session.env, &journal);
    if let Some(cause) = trash.unreadable(&session.env) {
        if trash.items.is_empty() {
            return Err(refuse(cause, "Fix the cause and purge again."));
        }
        for line in cause.lines() {
            warn(inert(line));
        }
    }
    let items = trash.items;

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
        let purged = purge::purge(&session.env, &items)?;
        if let Some(error) = purged.failure(&session.env) {
            return Err(error);
        }
        out.line(format!("{}. This cannot be undone.", purged.outcome()));
    }
    out.with_json(PurgeJson {
        dry_run: write.dry_run,
        items: origins,
    })
}
