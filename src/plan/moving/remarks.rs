//! What there is to say of a move: in one line, beside its steps, or in its place.

use super::Route;
use crate::agent::AgentId;
use crate::plan::Rejection;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct MoveSummary {
    /// The one that it had before.
    pub name: String,
    /// Where it is afterwards.
    pub entry: PathBuf,
    pub kind: MoveKind,
}

#[derive(Clone, Debug)]
pub enum MoveKind {
    Move,
    RenameTo(String),
    CommandToSkill,
}

impl MoveSummary {
    pub(super) fn of(route: &Route) -> MoveSummary {
        let kind = if route.before.kind != route.after.kind {
            MoveKind::CommandToSkill
        } else if route.is_name_given && route.row.is_some() {
            MoveKind::RenameTo(route.after.name.to_string())
        } else {
            MoveKind::Move
        };
        MoveSummary {
            name: route.before.name.to_string(),
            entry: route.new_entry().to_owned(),
            kind,
        }
    }
}

#[derive(Clone, Debug)]
pub enum MoveNote {
    /// It is a link to `file`, whose `name` field goes on saying `stated`.
    LinkedFileStays {
        stated: String,
        file: PathBuf,
    },
    /// Its `name` field says this in a way that cannot be rewritten safely.
    NameFieldStays(String),
    /// A command's name has become this, to suit a folder.
    NowCalled(String),
    /// It is taken out of this folder, which is only linked into the skills folder.
    LeavesLinkedFolder(PathBuf),
    /// Its new name is that of one of Claude Code's own commands.
    IsCommandName(String),
    /// This file gives its new name a state, which is dropped. It may be that of a skill not seen here.
    ReplacesState {
        name: String,
        file: PathBuf,
    },
    /// This project's focus had turned it down.
    StillOutOfFocus,
    /// It is a link to this folder outside the project.
    LinkLeavesProject(PathBuf),
    /// These projects have a skill of its new name.
    ClashesElsewhere(Vec<PathBuf>),
    /// It was used in these projects, which lose it.
    UsedElsewhere(Vec<PathBuf>),
    /// It makes a worktree's first folder of its kind, and so hides these.
    HidesMainCheckout(Vec<String>),
    /// It refers to this path, from its own folder.
    RefersOutside(String),
    TrackedByGit,
    Source(SourceNote),
    /// These folders of other agents are the same folder as the one that it is in.
    SharedFolder(Vec<PathBuf>),
    /// An administrator's file gives the old name a state.
    ManagedState(PathBuf),
    /// A settings file that cannot be read, and may give it a state.
    UnreadSettings(PathBuf),
    /// This rule in `permissions.deny` stops the old name, and not the new one.
    DenialLapses {
        rule: String,
        file: PathBuf,
    },
    /// Claude Code serves descriptions by the uses that it has counted under the old name.
    RankStartsOver,
    /// Someone has changed what `sync` put at this path.
    ChangedCopyStays(PathBuf),
    /// This agent has no folder in the skill's new scope.
    AgentLoses(String),
    /// It is off in this agent, by a setting that cannot be made to follow.
    SwitchLapses(AgentId),
    /// One of its own files has its old name or place on this line.
    StaleLine {
        file: PathBuf,
        line: usize,
    },
}

/// What becomes of the record of where it came from.
#[derive(Clone, Debug)]
pub enum SourceNote {
    /// Its entry in this lock holds credentials, which are never copied.
    LockHasSecret(PathBuf),
    /// The lock's entry has moved, and the installer's own copy in this folder has not.
    InstallerCopyStays(PathBuf),
    /// A plugin's command that becomes a skill has no original to be updated from.
    SourceForgotten,
    /// Its entry goes to this other lock.
    ChangesLock(PathBuf),
}

#[derive(Debug)]
pub enum MoveRefusal {
    NoDestination(String),
    /// A `SKILL.md` at this path, with no folder and no `name` field to name one.
    Nameless(PathBuf),
    /// It lies in `.agents/skills`, or in an administrator's folder.
    NotInOwnFolder(String),
    BadName(String),
    /// The row with the id `rival` has the name that this skill would have.
    Clash {
        name: String,
        rival: String,
        entry: Option<PathBuf>,
    },
    LockHasName {
        name: String,
        lock: PathBuf,
    },
    /// A lock's key would stand for the `folder`, and not for this name.
    NotALockName {
        name: String,
        folder: String,
    },
}

impl From<MoveRefusal> for Rejection {
    fn from(refusal: MoveRefusal) -> Rejection {
        Rejection::Move(refusal)
    }
}
