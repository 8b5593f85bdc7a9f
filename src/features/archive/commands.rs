//! `archive`, `restore`, `remove` and `purge`.

use super::trash::purge_question;
use crate::change::{journal, read_decisions, trash};
use crate::error::refuse;
use crate::features::command::Session;
use crate::features::command::apply::confirm;
use crate::features::command::args::{Skills, WriteOptions, example};
use crate::features::command::json::PathJson;
use crate::features::command::lookup::{removable, targets};
use crate::features::command::output::{Output, warn};
use crate::features::plan::targets::Operation;
use crate::words::{count, inert};
use anyhow::Result;
use serde::Serialize;

/// Put skills away in skills.disabled, until you restore them
#[derive(clap::Args)]
#[command(after_help = example!("archive canary-overlay"))]
pub struct ArchiveArgs {
    #[command(flatten)]
    skills: Skills,
}

pub fn archive(session: &Session, ArchiveArgs { skills }: ArchiveArgs) -> Result<Output> {
    session.change(skills.write, |_, shelf| {
        let targets = targets(shelf, &skills.names, Operation::Archive)?;
        targets.request(|draft, keys| draft.archive(keys))
    })
}

/// Bring skills back from the archive or the trash
#[derive(clap::Args)]
#[command(after_help = example!("restore canary-overlay"))]
pub struct RestoreArgs {
    #[command(flatten)]
    skills: Skills,
}

pub fn restore(session: &Session, RestoreArgs { skills }: RestoreArgs) -> Result<Output> {
    // Nothing is lost by a restore, so it never asks.
    let write = WriteOptions {
        yes: true,
        ..skills.write
    };
    session.change(write, |app, shelf| {
        app.restore_request(shelf, &skills.names)
    })
}

/// Move skills to skillshelf's trash
#[derive(clap::Args)]
#[command(after_help = example!("remove podcast-notes --yes"))]
pub struct RemoveArgs {
    #[command(flatten)]
    skills: Skills,
}

pub fn remove(session: &Session, RemoveArgs { skills }: RemoveArgs) -> Result<Output> {
    session.change(skills.write, |_, shelf| {
        removable(shelf, &skills.names)?.request(|draft, keys| draft.remove(keys))
    })
}

/// Empty the trash. This cannot be undone
#[derive(clap::Args)]
#[command(after_help = example!("purge --dry-run"))]
pub struct PurgeArgs {
    #[command(flatten)]
    write: WriteOptions,
}

pub fn purge(session: &Session, PurgeArgs { write }: PurgeArgs) -> Result<Output> {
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
        let purged = trash::purge(&session.env, &items)?;
        if let Some(error) = purged.failure() {
            return Err(error);
        }
        out.line(format!("{}. This cannot be undone.", purged.outcome()));
    }
    out.with_json(PurgeJson {
        dry_run: write.dry_run,
        items: origins,
    })
}

#[derive(Serialize)]
struct PurgeJson<'a> {
    dry_run: bool,
    items: Vec<PathJson<'a>>,
}
