//! Which rows an operation can act on, and why not the others.

use super::UNCHANGED;
use crate::agent::AgentId;
use crate::agent::outcome::Status;
use crate::error::refuse;
use crate::shelf::Row;
use crate::skill::candidate::{Fault, Kind, Scope};
use crate::skill::identity::SkillKey;
use crate::words::{capital, some_of};
use indexmap::IndexMap;
use std::path::Path;

/// Something that the user can ask to have done to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    #[strum(to_string = "set")]
    SetState,
    Archive,
    Remove,
    Edit,
    Move,
    Rename,
}

/// A row that an operation cannot act on.
#[derive(Clone, Debug)]
pub struct Ineligible {
    pub agent: AgentId,
    pub name: String,
    pub operation: Operation,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// Its files are those of the plugin with this id.
    InPlugin(String),
    Bundled,
    BuiltInSubagent,
    Managed,
    /// It comes from claude.ai, and can only be changed there.
    Synced,
    /// Only the transcripts show it, so what would change it is not known.
    Recorded,
    NoFile,
    /// A workflow is a program, whose file is not moved, copied or edited as a skill's.
    Workflow,
    /// A subagent is not moved or renamed as a skill is.
    Subagent,
    /// A state belongs to a name, so it would reach the copy that runs too.
    Shadowed,
    /// It does not load, for this reason.
    Broken(Fault),
}

/// The rows that the user chose, split by whether the operation can act on them.
#[derive(Debug, Default)]
pub struct Targets {
    pub keys: Vec<SkillKey>,
    pub left_out: Vec<Ineligible>,
}

impl Operation {
    /// Whether this is worth offering for `row`.
    ///
    /// For a state it is stricter than planning: a command that names a shadowed or broken skill
    /// does set the state of that name.
    pub fn check(self, row: &Row) -> Result<(), Ineligible> {
        match self {
            Operation::SetState => {
                require_obeys_states(row)?;
                if row.outcome.status == Status::Shadowed {
                    return Err(self.ruled_out(row, Cause::Shadowed));
                }
                match &row.candidate.fault {
                    Some(fault) => Err(self.ruled_out(row, Cause::Broken(fault.clone()))),
                    None => Ok(()),
                }
            }
            Operation::Edit => file_to_edit(row).map(drop),
            Operation::Archive | Operation::Remove | Operation::Move | Operation::Rename => {
                require_own_entry(row, self)?;
                Ok(())
            }
        }
    }

    pub fn partition(self, rows: &[&Row]) -> Targets {
        let mut targets = Targets::default();
        for row in rows {
            match self.check(row) {
                Ok(()) => targets.keys.push(row.key.clone()),
                Err(ineligible) => targets.left_out.push(ineligible),
            }
        }
        targets
    }

    fn ruled_out(self, row: &Row, cause: Cause) -> Ineligible {
        Ineligible {
            agent: row.agent,
            name: row.name().to_owned(),
            operation: self,
            cause,
        }
    }
}

/// The file to open in the editor, and the line on which its body starts.
pub fn file_to_edit(row: &Row) -> Result<(&Path, Option<usize>), Ineligible> {
    let skill = &row.candidate;
    let file = match &skill.path {
        Some(file) if skill.is_in_own_plugin && skill.kind != Kind::Workflow => file,
        file => {
            let entry = require_own_entry(row, Operation::Edit)?;
            file.as_deref().unwrap_or(entry)
        }
    };
    let doc = row.candidate.doc.as_ref();
    Ok((file, doc.map(|doc| doc.line_at(doc.front.body_start))))
}

/// The row's folder, file or link, if it is the user's to move and edit.
pub fn require_own_entry(row: &Row, operation: Operation) -> Result<&Path, Ineligible> {
    let cause = match row.candidate.scope {
        Scope::Plugin => in_plugin(row),
        Scope::Bundled if row.is_subagent() => Cause::BuiltInSubagent,
        Scope::Bundled => Cause::Bundled,
        Scope::Managed => Cause::Managed,
        Scope::Recorded => Cause::Recorded,
        Scope::Synced => Cause::Synced,
        _ if row.candidate.kind == Kind::Workflow => Cause::Workflow,
        _ if row.is_subagent() && matches!(operation, Operation::Move | Operation::Rename) => {
            Cause::Subagent
        }
        Scope::User | Scope::Project | Scope::Added => match &row.candidate.entry {
            Some(entry) => return Ok(entry),
            None => Cause::NoFile,
        },
    };
    Err(operation.ruled_out(row, cause))
}

/// Claude Code ignores `skillOverrides` for synced skills, and its own subagents are left alone.
pub fn require_obeys_states(row: &Row) -> Result<(), Ineligible> {
    let cause = match row.candidate.scope {
        Scope::Bundled if row.is_subagent() => Cause::BuiltInSubagent,
        Scope::Synced => Cause::Synced,
        Scope::Recorded => Cause::Recorded,
        _ => return Ok(()),
    };
    Err(Operation::SetState.ruled_out(row, cause))
}

fn in_plugin(row: &Row) -> Cause {
    Cause::InPlugin(row.candidate.plugin.clone().unwrap_or_default())
}

const RECORDED_HINT: &str =
    "It may come from your account, a server or a flag. Look for it with /skills in Claude Code.";

impl Ineligible {
    /// Why not, and the key to press in its place.
    pub fn screen_line(&self) -> String {
        let name = &self.name;
        let message = self.message();
        let instead = match self.cause {
            Cause::Shadowed => {
                return format!(
                    "A state belongs to a name, so it would change the {name} that runs too. \
                 Press a to archive this copy."
                );
            }
            // These two start with the skill's name, which gets no capital.
            Cause::Broken(_) => {
                return format!("{message}. Press e to edit it, or d to remove it.");
            }
            Cause::Synced if self.operation == Operation::SetState => {
                return format!("{message}. {}", self.hint());
            }
            Cause::BuiltInSubagent | Cause::Subagent => return format!("{}.", capital(&message)),
            Cause::Recorded | Cause::Synced => &self.hint(),
            Cause::InPlugin(_) => "Space turns it down, and leaves the plugin on.",
            Cause::Bundled | Cause::Managed | Cause::NoFile | Cause::Workflow => {
                "Press o to turn it off."
            }
        };
        format!("{}. {instead}", capital(&message))
    }

    pub fn message(&self) -> String {
        let name = &self.name;
        let cannot = |why: &str| format!("cannot {} {name}: {why}", self.operation);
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

    /// The command to run in its place.
    pub fn hint(&self) -> String {
        let name = &self.name;
        let hint = match &self.cause {
            Cause::InPlugin(id) if self.agent.is_main() => &format!(
                "Turn it off with `skillshelf set off {name}`, or its whole plugin with `skillshelf plugin off {id}`."
            ),
            Cause::InPlugin(_) | Cause::Bundled | Cause::Managed | Cause::Workflow => &format!(
                "Turn it off: skillshelf set off {name}{}",
                self.agent.flag()
            ),
            Cause::Synced if self.operation == Operation::SetState => "Turn it off there.",
            Cause::Synced => "Change it there.",
            Cause::Recorded => RECORDED_HINT,
            _ => UNCHANGED,
        };
        hint.to_owned()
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
