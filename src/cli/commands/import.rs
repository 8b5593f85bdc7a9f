//! `import`: brings an exported shelf to this machine.

use crate::cli::args::WriteOptions;
use crate::cli::output::Output;
use crate::cli::progress::fetching;
use crate::cli::session::Session;
use crate::plan::{MachineRequest, Request};
use crate::present::json::machine::ImportJson;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    /// What `skillshelf export` printed
    file: PathBuf,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let (app, shelf) = session.load_for_change(args.write)?;
    let order = app.order_import(session.env.locate(&args.file))?;
    let import = fetching(&app, |control| app.fetcher().fetch_import(order, control))?;
    let import = Arc::new(import);

    let request = Request::Machine(MachineRequest::Import(import.clone()));
    let preview = app.preview(&shelf, &request)?;
    let mut out = Output {
        failed: !args.write.dry_run && import.has_failure(),
        ..Output::default()
    };
    let change = session.carry_out(&app, &preview, args.write, &mut out)?;
    out.with_json(ImportJson::new(change, &import, &session.env))
}
