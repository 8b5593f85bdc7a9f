//! Why an operation cannot act on a row: as a command's refusal, and as a line on the screen.

use crate::error::refuse;
use crate::plan::targets::{Cause, Ineligible, Operation, Targets};
use crate::words::{capital, some_of};
use indexmap::IndexMap;

const RECORDED_HINT: &str =
    "It may come from your account, a server or a flag. Look for it with /skills in Claude Code.";

impl Ineligible {
    /// Why not, and the key to press in its place.
    pub fn screen_line(&self) -> String {
        let name = &self.name;
        match (&self.cause, self.operation) {
            (Cause::BuiltInSubagent | Cause::Subagent, _) => self.explained(""),
            (Cause::Recorded, _) => self.explained(&format!(" {RECORDED_HINT}")),
            (Cause::Synced, Operation::SetState) => {
                format!("{}. {}", self.message(), self.hint())
            }
            (Cause::Shadowed, _) => format!(
                "A state belongs to a name, so it would change the {name} that runs too. \
                 Press a to archive this copy."
            ),
            (Cause::Broken(_), _) => {
                format!("{}. Press e to edit it, or d to remove it.", self.message())
            }

            (Cause::InPlugin(_), _) => {
                self.explained(" Space turns it down, and leaves the plugin on.")
            }
            (Cause::Synced, _) => self.explained(" Change it there."),

            (Cause::Bundled | Cause::Managed | Cause::NoFile | Cause::Workflow, _) => {
                self.explained(" Press o to turn it off.")
            }
        }
    }

    fn explained(&self, instead: &str) -> String {
        format!("{}.{instead}", capital(&self.message()))
    }

    pub(super) fn message(&self) -> String {
        let name = &self.name;
        let cannot = |why: &str| format!("cannot {} {name}: {why}", verb(self.operation));
        match (&self.cause, self.operation) {
            (Cause::BuiltInSubagent, _) => cannot("Claude Code's own subagents are left alone"),
            (Cause::Subagent, _) => cannot("a subagent goes by the name in its file"),
            (Cause::Synced, Operation::SetState) => format!("{name} is synced from claude.ai"),
            (Cause::InPlugin(_), _) => cannot("it belongs to a plugin"),
            (Cause::Synced, _) => cannot("it is synced from claude.ai"),
            (Cause::Workflow, _) => cannot("it is a workflow script, not a skill"),
            (Cause::Recorded, _) => cannot("your sessions list it, but no file here provides it"),
            (Cause::Bundled, _) => cannot(&format!("it ships inside {}", self.agent.title())),
            (Cause::Managed, _) => cannot("an administrator installed it"),
            (Cause::Shadowed, _) => cannot("another copy runs in its place"),
            (Cause::Broken(fault), _) => format!("{name} does not load: {}", fault.reason()),

            (Cause::NoFile, _) => "it has no file".to_owned(),
        }
    }

    fn turn_off_hint(&self) -> String {
        format!(
            "Turn it off: skillshelf set off {}{}",
            self.name,
            self.agent.flag()
        )
    }

    /// The command to run in its place.
    pub(super) fn hint(&self) -> String {
        match (&self.cause, self.operation) {
            (Cause::InPlugin(_), _) if self.agent.inventory_rules().is_some() => {
                self.turn_off_hint()
            }
            (Cause::InPlugin(id), _) => format!(
                "Turn it off with `skillshelf set off {}`, or its whole plugin with `skillshelf plugin off {id}`.",
                self.name
            ),
            (Cause::Synced, Operation::SetState) => "Turn it off there.".to_owned(),
            (Cause::Synced, _) => "Change it there.".to_owned(),
            (Cause::Recorded, _) => RECORDED_HINT.to_owned(),
            (Cause::Bundled | Cause::Managed | Cause::Workflow, _) => self.turn_off_hint(),
            _ => "Nothing was changed.".to_owned(),
        }
    }
}

impl From<Ineligible> for anyhow::Error {
    fn from(ineligible: Ineligible) -> anyhow::Error {
        refuse(ineligible.message(), ineligible.hint())
    }
}

impl Targets {
    /// Which rows a bulk action leaves out, why, and what works for them: one line for each cause.
    pub fn reasons(&self) -> Vec<String> {
        let mut names_by_reason: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for row in &self.left_out {
            let names = names_by_reason.entry(bulk_reason(row)).or_default();
            names.push(&row.name);
        }
        let lines = names_by_reason.into_iter();
        lines
            .map(|(reason, names)| format!("{}. {reason}", some_of(names)))
            .collect()
    }
}

/// Holds for one row or many.
fn bulk_reason(row: &Ineligible) -> &'static str {
    match row.cause {
        Cause::InPlugin(_) => "A plugin's files stay with it, but space turns its skills down.",
        Cause::BuiltInSubagent => "Claude Code's own subagents are left alone.",
        Cause::Subagent => "A subagent goes by the name in its file.",

        Cause::Bundled => "What ships inside the agent has no file to move, but o turns it off.",
        Cause::Managed => {
            "What an administrator installed is not yours to move, but o turns it off."
        }
        Cause::Synced => "What is synced from claude.ai can only be changed there.",
        Cause::Workflow => {
            "A workflow is a script that skillshelf leaves where it is, but o turns it off."
        }
        Cause::Recorded => "What only your sessions show has no file here to change.",
        Cause::NoFile => "There is no file to move, but o turns a skill off.",
        Cause::Shadowed => {
            "A state would also reach the copy of that name that runs. Press a to archive the spare copy."
        }
        Cause::Broken(_) => {
            "A skill that does not load has no state. Press e to edit it, or d to remove it."
        }
    }
}

fn verb(operation: Operation) -> &'static str {
    match operation {
        Operation::SetState => "set",
        Operation::Archive => "archive",
        Operation::Remove => "remove",
        Operation::Edit => "edit",
        Operation::Move => "move",
        Operation::Rename => "rename",
    }
}
