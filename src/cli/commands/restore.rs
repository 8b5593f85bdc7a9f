//! `restore`: brings skills back from the archive or the trash.

use crate::cli::args::{Skills, WriteOptions};
use crate::cli::output::Output;
use crate::cli::session::Session;
use anyhow::Result;

pub fn run(session: &Session, skills: Skills) -> Result<Output> {
    // Nothing is lost by a restore, so it never asks.
    let write = WriteOptions {
        yes: true,
        ..skills.write
    };
    let (app, shelf) = session.load_for_change(write)?;
    let preview = app.preview(&shelf, &app.restore_request(&shelf, &skills.names)?)?;
    let mut out = Output::default();
    let change = session.carry_out(&app, &preview, write, &mut out)?;
    out.with_json(change)
}
