//! `remove`: moves skills to the trash.

use crate::app::lookup::lookup;
use crate::cli::args::Skills;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use anyhow::Result;

pub fn run(session: &Session, skills: Skills) -> Result<Output> {
    session.change(skills.write, |shelf| {
        let keys = lookup(shelf).removable_keys(&skills.names)?;
        Ok(Request::Remove(keys))
    })
}
