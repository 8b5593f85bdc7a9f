//! `new`: starts a skill from a template.

use crate::app::editor;
use crate::cli::args::{OwnScope, WriteOptions};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use crate::present::json::PathJson;
use crate::present::json::change::NewJson;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The folder's name
    name: String,
    /// Whose skill it is
    #[arg(long, default_value = "user")]
    to: OwnScope,
    #[command(flatten)]
    write: WriteOptions,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let (app, shelf) = session.load_for_change(args.write)?;
    let request = Request::New {
        name: args.name,
        scope: args.to.into(),
    };
    let preview = app.preview(&shelf, &request)?;
    let mut out = Output::default();
    let change = session.carry_out(&app, &preview, args.write, &mut out)?;

    let file = preview.plan.draft.as_deref();
    if let Some(file) = file
        && session.is_interactive()
        && !args.write.dry_run
    {
        out.flush();
        editor::open(&session.env, file, None)?;
    }
    let path = file.map(PathJson);
    out.with_json(NewJson { change, path })
}
