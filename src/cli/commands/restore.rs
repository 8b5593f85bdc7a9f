//! `restore`: brings skills back from the archive.

use crate::app::lookup::lookup;
use crate::cli::args::{Skills, WriteOptions};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use anyhow::Result;

pub fn run(session: &Session, skills: Skills) -> Result<Output> {
    // Nothing is lost by a restore, so it never asks.
    let write = WriteOptions {
        yes: true,
        ..skills.write
    };
    session.change(write, |shelf| {
        let keys = lookup(shelf).archived_keys(&skills.names)?;
        Ok(Request::Restore(keys))
    })
}
