//! `remove`: moves skills to the trash.

use crate::app::lookup::removable;
use crate::cli::args::Skills;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use anyhow::Result;

pub fn run(session: &Session, skills: Skills) -> Result<Output> {
    session.change_with_notes(skills.write, |_, shelf| {
        let targets = removable(shelf, &skills.names)?;
        let notes = targets.left_out_notes()?;
        Ok((Request::Remove(targets.keys), notes))
    })
}
