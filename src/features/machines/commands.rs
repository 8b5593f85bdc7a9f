//! `export`, `import`, `setup` and `scan`.

use super::import::NotRestored;
use super::setup;
use crate::features::command::Session;
use crate::features::command::apply::ChangeJson;
use crate::features::command::args::{WriteOptions, example};
use crate::features::command::output::{Output, warn_all};
use crate::features::sources::fetcher::fetching;
use crate::words::count;
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

/// Print your personal shelf as one TOML file, for another machine
#[derive(clap::Args)]
#[command(after_help = example!("export > shelf.toml"))]
pub struct ExportArgs;

pub fn export(session: &Session, _: ExportArgs) -> Result<Output> {
    let file = session.open()?.export()?;
    warn_all(super::export::notes(&file));
    let text = file.text();
    let mut out = Output::default();
    out.block(&text, "");
    out.with_json(ExportJson {
        text: &text,
        no_source: &file.no_source,
    })
}

/// Install the skills of an export at their versions, and take over its states, keeps and groups
#[derive(clap::Args)]
#[command(after_help = example!("import shelf.toml --dry-run"))]
pub struct ImportArgs {
    /// What `skillshelf export` printed
    file: PathBuf,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn import(session: &Session, args: ImportArgs) -> Result<Output> {
    let (app, shelf) = session.load_for_change(args.write)?;
    let mut import = app.read_import(session.env.locate(&args.file))?;
    fetching(&app, |control| import.fetch(&app.fetcher(), control))?;
    let import = Arc::new(import);

    let preview = app.preview(&shelf, &import.clone().request())?;
    let mut out = Output {
        failed: !args.write.dry_run && import.has_failure,
        ..Output::default()
    };
    let change = session.carry_out(&preview, args.write, &mut out)?;
    let packages = import.packages.iter();
    out.with_json(ImportJson {
        change,
        installed: packages.map(|it| it.candidate.name.as_str()).collect(),
        present: &import.present,
        not_restored: &import.not_restored,
    })
}

/// Add a hook to Claude Code that saves the usage history as each session ends, and the status line
#[derive(clap::Args)]
#[command(after_help = example!("setup", "setup --remove"))]
pub struct SetupArgs {
    /// Take out what setup added, and nothing else
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn setup(session: &Session, args: SetupArgs) -> Result<Output> {
    session.change(args.write, |_, _| {
        if args.remove {
            return Ok(setup::removal_request());
        }
        setup::setup_request(&session.env)
    })
}

/// Save the usage history from the transcripts, as the hook of setup does
#[derive(clap::Args)]
#[command(after_help = example!("scan"))]
pub struct ScanArgs {
    /// Print nothing, and leave a long scan to finish in the background
    #[arg(long)]
    hook: bool,
}

pub fn scan(session: &Session, args: ScanArgs) -> Result<Output> {
    let mut out = Output::default();
    // The demo's folder is gone before a scan in the background could end.
    if args.hook && !session.env.demo {
        setup::scan_in_background(&session.env)?;
        return out.with_json(ScanJson { sessions: None });
    }
    let sessions = session.scan()?.inputs.history.sessions.len();
    out.line(format!("The ledger has {}.", count(sessions, "session")));
    out.with_json(ScanJson {
        sessions: Some(sessions),
    })
}

#[derive(Serialize)]
struct ExportJson<'a> {
    /// The TOML.
    text: &'a str,
    no_source: &'a BTreeSet<String>,
}

#[derive(Serialize)]
struct ImportJson<'a> {
    #[serde(flatten)]
    change: ChangeJson,
    installed: Vec<&'a str>,
    present: &'a [String],
    not_restored: &'a [NotRestored],
}

#[derive(Serialize)]
struct ScanJson {
    /// How many sessions the ledger has. `None` with `--hook`, which does not wait to learn it.
    sessions: Option<usize>,
}
