//! `plugin`: turns a whole plugin on or off.

use crate::cli::args::{SettingsFile, WriteOptions};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use anyhow::Result;
use clap::ValueEnum;

#[derive(clap::Args)]
pub struct Args {
    /// Its new state
    switch: Switch,
    /// Its name, or name@marketplace
    plugin: String,
    /// The settings file. By default local where the project decides now, else user
    #[arg(long)]
    to: Option<SettingsFile>,

    #[command(flatten)]
    write: WriteOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

pub fn run(session: &Session, args: Args) -> Result<Output> {
    let on = args.switch == Switch::On;
    session.change(args.write, |shelf| {
        let id = shelf.find_plugin(&args.plugin)?;

        let to = args.to.map(Into::into);
        Ok(Request::Plugin { id, on, to })
    })
}
