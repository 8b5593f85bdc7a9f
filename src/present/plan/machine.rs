//! What `export`, `import` and `setup` do, and what the user should know about it.

use crate::env::Env;
use crate::plan::{ImportCounts, MachineNote, MachineSummary, RestoreObstacle, SetupParts};
use crate::words::{count, some_of};

impl MachineSummary {
    /// Its verb, as an order and in the past tense.
    pub(super) fn verbs(&self) -> (&'static str, &'static str) {
        match self {
            MachineSummary::Export(_) => ("export", "exported"),
            MachineSummary::Import(_) => ("import", "imported"),
            MachineSummary::Setup(_) => ("set up", "set up"),
            MachineSummary::RemoveSetup(_) => ("take out", "took out"),
        }
    }

    pub(super) fn object(&self, env: &Env) -> String {
        match self {
            MachineSummary::Export(file) => format!("your shelf to {}", env.show(file)),
            MachineSummary::Import(counts) => counts.text(),
            MachineSummary::Setup(parts) | MachineSummary::RemoveSetup(parts) => {
                format!("skillshelf's {}", setup_parts(*parts))
            }
        }
    }
}

impl ImportCounts {
    pub(super) fn text(self) -> String {
        let mut parts = Vec::new();
        for (number, noun) in [
            (self.skills, "skill"),
            (self.states, "state"),
            (self.plugins, "plugin setting"),
            (self.keeps, "keep"),
            (self.groups, "group"),
        ] {
            if number > 0 {
                parts.push(count(number, noun));
            }
        }
        match parts.split_last() {
            None => "nothing".to_owned(),
            Some((only, [])) => only.clone(),
            Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        }
    }
}

fn setup_parts(parts: SetupParts) -> String {
    let mut names = Vec::new();
    for (is_touched, name) in [
        (parts.hook, "hook"),
        (parts.status_line, "status line"),
        (parts.states_mod, "mod"),
    ] {
        if is_touched {
            names.push(name);
        }
    }
    if names.is_empty() {
        return "hook and status line".to_owned();
    }
    some_of(names)
}

impl MachineNote {
    pub fn text(&self, env: &Env) -> String {
        match self {
            MachineNote::ExportedWithoutSource(names) => format!(
                "No source is known of {}, so an import cannot restore that. \
                 Copy what the file lists under no_source yourself.",
                some_of(names)
            ),
            MachineNote::ExportedWithoutEdits(names) => format!(
                "If you have edited {}, the edits are not in the file.",
                some_of(names)
            ),
            MachineNote::Present(names) => {
                format!("Here already, and left untouched: {}.", some_of(names))
            }
            MachineNote::OtherVersion(names) => format!(
                "Not the version that was exported, which the source no longer has: {}.",
                names.join(", ")
            ),
            MachineNote::WithoutEdits(names) => format!(
                "Without any edits that were made on the other machine: {}.",
                names.join(", ")
            ),
            MachineNote::NotRestored(obstacle, names) => format!(
                "Cannot restore {} ({}): {}.",
                count(names.len(), "skill"),
                obstacle.text(env),
                names.join(", ")
            ),
            MachineNote::PluginsMissing(ids) => format!(
                "Switched on, but not installed here: {}. `claude plugin install NAME` installs one.",
                ids.join(", ")
            ),
            MachineNote::HookPurpose => {
                "As each session ends, the hook saves which skills were used, \
                 before Claude Code deletes the transcript."
                    .to_owned()
            }
            MachineNote::OwnStatusLine { file, command } => format!(
                "Your status line in {} stays. To show the shelf in it, \
                 have it pass its input to: {command}",
                env.show(file)
            ),
            MachineNote::ExtendedCommandStays(file) => format!(
                "You have changed a command that setup wrote in {}, so it stays. \
                 Take skillshelf's part out by hand.",
                env.show(file)
            ),
            MachineNote::HooksDisabled { key, file } => format!(
                "Claude Code will not run the hook while {key} is set in {}.",
                env.show(file)
            ),
        }
    }
}

impl RestoreObstacle {
    pub fn text(&self, env: &Env) -> String {
        match self {
            RestoreObstacle::NoSource => {
                "no source is known, so copy the files yourself".to_owned()
            }
            RestoreObstacle::Archived => {
                "archived here; `skillshelf restore` undoes that".to_owned()
            }
            RestoreObstacle::PathTaken(path) => format!("{} is in the way", env.show(path)),
            RestoreObstacle::SourceFailed(cause) | RestoreObstacle::Defect(cause) => cause.clone(),
            RestoreObstacle::VersionGone(source) => format!(
                "{} does not have the exported version; `skillshelf install` takes its latest",
                env.show(source.as_ref())
            ),
        }
    }
}
