//! `archive`: moves skills out of Claude Code's sight.

use crate::app::lookup::lookup;
use crate::cli::args::Skills;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use crate::shelf::lookup::Copies;
use anyhow::Result;

pub fn run(session: &Session, skills: Skills) -> Result<Output> {
    session.change(skills.write, |shelf| {
        let keys = lookup(shelf).keys(&skills.names, Copies::Distinguish)?;
        Ok(Request::Archive(keys))
    })
}
