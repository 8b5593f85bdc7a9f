//! `restore`: brings skills back from the archive or the trash.

use crate::cli::args::{Skills, WriteOptions};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::words::some_of;
use anyhow::Result;

pub fn run(session: &Session, skills: Skills) -> Result<Output> {
    // Nothing is lost by a restore, so it never asks.
    let write = WriteOptions {
        yes: true,
        ..skills.write
    };
    session.change_with_notes(write, |app, shelf| {
        let (request, left_out) = app.restore_request(shelf, &skills.names)?;
        let mut notes = Vec::new();
        if !left_out.is_empty() {
            notes.push(format!(
                "Left out, since something else has its place: {}.",
                some_of(left_out)
            ));
        }
        Ok((request, notes))
    })
}
