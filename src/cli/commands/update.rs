//! `update`: brings installed skills up to what their sources hold now.

use crate::app::updates::{is_any_held_back, plugins_behind};
use crate::cli::args::WriteOptions;
use crate::cli::output::{Output, to_stderr};
use crate::cli::progress::fetching;
use crate::cli::session::Session;
use crate::plan::{Request, Update};
use crate::present::json::sources::{InstalledJson, UpdateJson};
use crate::words::some_of;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// By default all
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// Replace skills that you have edited too
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let force = args.force;
    let (app, shelf) = session.load_for_change(args.write)?;
    let installed = app.installed(&shelf.survey, &args.skills)?;
    let (updates, failures) = fetching(&app, |control| app.fetcher().updates(installed, control))?;
    for failure in &failures {
        to_stderr("error", failure);
    }
    let plugins = if args.skills.is_empty() {
        plugins_behind(&shelf.survey)
    } else {
        Vec::new()
    };

    let mut out = Output::default();
    for update in &updates {
        show_update(update, &mut out);
    }
    for id in &plugins {
        out.line(format!(
            "The plugin {id} is behind. Claude Code updates it: claude plugin update {id}"
        ));
    }
    if updates.is_empty() && failures.is_empty() {
        out.line("No skill here was installed by skillshelf or by `skills`.");
    }
    let is_incomplete = !args.write.dry_run && is_any_held_back(&updates, force);
    out.failed = is_incomplete || !failures.is_empty();

    let skills = updates.iter().map(InstalledJson::new).collect();
    let preview = app.preview(&shelf, &Request::Update { updates, force })?;
    let change = session.carry_out(&app, &preview, args.write, &mut out)?;
    out.with_json(UpdateJson {
        skills,
        plugins,
        failures,
        change,
    })
}

fn show_update(update: &Update, out: &mut Output) {
    let source = update.package.source_label();
    out.line(format!(
        "{}: {} ({source})",
        update.name,
        update.state().label()
    ));
    let added = update.added();
    if !added.is_empty() {
        out.line(format!("    added by you, and kept: {}", some_of(added)));
    }
    out.block(&update.diff, "    ");
}
