//! `archive`: moves skills out of the agent's sight.

use crate::app::lookup::targets;
use crate::cli::args::Skills;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use crate::plan::targets::Operation;
use anyhow::Result;

pub fn run(session: &Session, skills: Skills) -> Result<Output> {
    session.change_with_notes(skills.write, |_, shelf| {
        let targets = targets(shelf, &skills.names, Operation::Archive)?;
        let notes = targets.left_out_notes()?;
        Ok((Request::Archive(targets.keys), notes))
    })
}
