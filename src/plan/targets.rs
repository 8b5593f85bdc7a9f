//! Which rows an operation can act on, and why not the others.

use crate::agent::AgentId;
use crate::agent::claude::precedence::Status;
use crate::shelf::Row;
use crate::skill::candidate::{Fault, Kind, Scope};
use crate::skill::key::SkillKey;
use std::path::Path;

/// Something that the user can ask to have done to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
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
pub(super) fn require_own_entry(row: &Row, operation: Operation) -> Result<&Path, Ineligible> {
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
pub(super) fn require_obeys_states(row: &Row) -> Result<(), Ineligible> {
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
