//! `plugin`: turns a whole plugin on or off.

use crate::app::lookup::lookup;
use crate::cli::args::{Cli, SettingsFile, WriteOptions};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::plan::Request;
use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, ValueEnum};

#[derive(clap::Args)]
pub struct Args {
    /// Its new state
    switch: Switch,
    /// Its name, or name@marketplace
    plugin: String,
    /// The settings file. By default local where the project decides now, else user
    #[arg(long)]
    to: Option<SettingsFile>,
    /// With off, copy this skill of the plugin to your own shelf
    #[arg(long, value_name = "SKILL")]
    keep: Vec<String>,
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
    // clap cannot make a flag conflict with one value of an argument.
    if on && !args.keep.is_empty() {
        let message = "--keep goes with `plugin off`";
        Cli::command()
            .error(ErrorKind::ArgumentConflict, message)
            .exit();
    }
    session.change(args.write, |shelf| {
        let id = shelf.find_plugin(&args.plugin)?;
        let keep = lookup(shelf).plugin_keys(&id, &args.keep)?;
        let to = args.to.map(Into::into);
        Ok(Request::Plugin { id, on, keep, to })
    })
}
