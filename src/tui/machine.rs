//! The menu's actions on the machine as a whole: export, import and setup.

use super::command::Command;
use super::overlay::prompt::Prompt;
use super::worker::jobs::{Job, MachineJob};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MachineAction {
    Export,
    Import,
    Setup,
    RemoveSetup,
}

const USUAL_FILE: &str = "~/skillshelf.toml";

impl MachineAction {
    pub fn command(self) -> Command {
        match self {
            MachineAction::Export => ask_for_file("Export to", |file| {
                Command::submit(Job::Machine(MachineJob::Export(file.into())))
            }),
            MachineAction::Import => ask_for_file("Import from", |file| {
                Command::Fetch(Job::Machine(MachineJob::Import(file.into())))
            }),
            MachineAction::Setup => Command::submit(Job::Machine(MachineJob::Setup)),
            MachineAction::RemoveSetup => Command::submit(Job::Machine(MachineJob::RemoveSetup)),
        }
    }
}

fn ask_for_file(label: &str, submit: fn(&str) -> Command) -> Command {
    Command::prompt(Prompt::new(label, submit).starting_with(USUAL_FILE))
}
