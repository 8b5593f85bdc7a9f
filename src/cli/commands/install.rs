//! `install`: copies skills from a source, or restores those in the project's lock.

use crate::app::catalog::InstallOrder;
use crate::cli::args::{OwnScope, WriteOptions};
use crate::cli::choose;
use crate::cli::output::{Output, warn};
use crate::cli::progress::fetching;
use crate::cli::session::Session;
use crate::plan::Package;
use crate::present::sources::skipped_notes;
use anyhow::Result;
use std::io::{self, IsTerminal};

#[derive(clap::Args)]
pub struct Args {
    /// owner/repo, owner/repo/path, …@skill, …#ref, github:…, gitlab:…, a git URL or a folder
    source: Option<String>,
    /// Only this skill. By default all, or those that you choose on a terminal
    #[arg(long, value_name = "NAME")]
    skill: Vec<String>,
    /// Whose skills they are. By default the user's
    #[arg(long)]
    to: Option<OwnScope>,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let scope = args.to.map(Into::into);
    let order = InstallOrder::new(args.source.as_deref(), &args.skill, scope)?;
    let (app, shelf) = session.load_for_change(args.write)?;
    let mut picked = fetching(&app, |control| app.fetch_order(&order, control))??;
    if may_choose(session, &args) && picked.packages.len() >= choose::MANY {
        let notes = skipped_notes(&picked.skipped);
        let names = choose::skills(&shelf, &picked.packages, order.scope, &notes)?;
        picked = app.fetcher().narrow(&picked, &names);
    }
    for entry in app.passed_over(&order)? {
        let name = entry.name();
        let kind = entry.foreign_type().unwrap_or_default();
        warn(format!(
            "{name} is passed over: only `skills` can fetch a source of type {kind}"
        ));
    }

    let mut out = Output::default();
    let is_flawed = |package: &Package| package.defect().is_some();
    out.failed = !args.write.dry_run && picked.packages.iter().any(is_flawed);

    let request = app.install_request(picked.packages, order.scope)?;
    let mut preview = app.preview(&shelf, &request)?;
    preview.plan.notes.extend(skipped_notes(&picked.skipped));
    let change = session.carry_out(&app, &preview, args.write, &mut out)?;
    out.with_json(change)
}

/// Whether there is someone to ask, who has not said which skills or that nothing is to be asked.
fn may_choose(session: &Session, args: &Args) -> bool {
    let has_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
    let is_open = args.source.is_some() && args.skill.is_empty();
    has_terminal && is_open && !session.json && !args.write.yes && !args.write.dry_run
}
