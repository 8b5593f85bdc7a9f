//! What there is to say of a move: in one line, beside its steps, or in its place.

use super::Route;
use crate::agent::AgentId;
use crate::env::Env;
use crate::features::plan::Rejection;
use crate::words::some_of;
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

impl MoveSummary {
    /// The verb as an order, and in the past tense.
    pub fn verbs(&self) -> (&'static str, &'static str) {
        match self.kind {
            MoveKind::Move => ("move", "moved"),
            MoveKind::RenameTo(_) => ("rename", "renamed"),
            MoveKind::CommandToSkill => ("turn", "turned"),
        }
    }

    pub fn object(&self, env: &Env) -> String {
        let name = &self.name;
        let entry = env.show(&self.entry);
        match &self.kind {
            MoveKind::Move => format!("{name} to {entry}"),
            MoveKind::RenameTo(new_name) => format!("{name} to {new_name}"),
            MoveKind::CommandToSkill => format!("the command {name} into the skill {entry}"),
        }
    }
}

impl MoveNote {
    /// `name` is the one that the skill had before.
    pub fn text(&self, env: &Env, name: &str) -> String {
        use MoveNote::*;
        let show = |path: &PathBuf| env.show(path);
        let show_all = |paths: &[PathBuf]| some_of(paths.iter().map(show));
        match self {
            LinkedFileStays { stated, file } => format!(
                "Only the link is renamed. Others may share {}, so its name field still says {stated}.",
                show(file)
            ),
            NameFieldStays(stated) => format!(
                "Its name field still says {stated}: it is written in a way that cannot be changed safely."
            ),
            NowCalled(new) => {
                format!("A folder's name should have no colon, so /{name} is now /{new}.")
            }
            LeavesLinkedFolder(folder) => format!(
                "{name} really lies in {}, and is taken out of there.",
                show(folder)
            ),
            IsCommandName(new) => format!(
                "/{new} is one of Claude Code's own commands, and only one of the two will run."
            ),
            ReplacesState { name, file } => format!(
                "{} has a state for {name}, perhaps for another project's skill. That state is dropped.",
                show(file)
            ),
            StillOutOfFocus => format!(
                "{name} is still user-only by this project's focus, until you run that again."
            ),
            LinkLeavesProject(folder) => format!(
                "{name} is a link to {}, outside the project, so a clone will not have it.",
                show(folder)
            ),
            ClashesElsewhere(projects) => format!(
                "There is a skill of that name in {} too, and only one of them will run there.",
                show_all(projects)
            ),
            UsedElsewhere(projects) => format!(
                "{name} was also used in {}, where it will not load.",
                show_all(projects)
            ),
            HidesMainCheckout(hidden) => format!(
                "With a folder of its own, this worktree no longer gets the main checkout's {}.",
                some_of(hidden)
            ),
            RefersOutside(path) => format!("{name} refers to {path}, which does not move with it."),
            Source(note) => note.text(env, name),
            TrackedByGit => format!("Git tracks {name}, so there is a change to commit."),
            SharedFolder(sharers) => format!(
                "Its folder is the same as {}, so other agents see this change too.",
                show_all(sharers)
            ),
            ManagedState(file) => format!(
                "An administrator has set the state of {name}, in {}, which will not reach the new name.",
                show(file)
            ),
            UnreadSettings(file) => format!(
                "{} cannot be read, so a state that it gives {name} does not follow.",
                show(file)
            ),
            DenialLapses { rule, file } => format!(
                "The deny rule {rule} in {} will no longer stop the model from calling it.",
                show(file)
            ),
            RankStartsOver => "Claude Code counts uses by name, and the listing is over budget, \
                 so its description may be dropped until it is used again."
                .to_owned(),
            ChangedCopyStays(path) => format!(
                "{} was changed after it was synced, and stays as it is.",
                show(path)
            ),
            AgentLoses(agent) => format!("{agent} loses {name}: nothing is synced to it there."),
            SwitchLapses(agent) => format!(
                "{name} is off in {}, and may be on there afterwards.",
                agent.title()
            ),
            StaleLine { file, line } => format!(
                "{name} is still mentioned as it was by a file of its own ({}:{line}).",
                show(file)
            ),
        }
    }
}

impl SourceNote {
    fn text(&self, env: &Env, name: &str) -> String {
        use SourceNote::*;
        match self {
            LockHasSecret(lock) => format!(
                "Its entry in {} holds credentials, and is left as it is. Change that by hand.",
                env.show(lock)
            ),
            InstallerCopyStays(folder) => format!(
                "The link still leads to {}, which keeps its name and place. \
                 `skillshelf update` keeps it current.",
                env.show(folder)
            ),
            SourceForgotten => {
                format!(
                    "As a skill, {name} is no longer updated from the plugin that it came from."
                )
            }
            ChangesLock(lock) => format!("Its lock entry moves to {}.", env.show(lock)),
        }
    }
}

impl MoveRefusal {
    pub fn message(&self, env: &Env) -> String {
        use MoveRefusal::*;
        match self {
            NoDestination(name) => format!("nothing says where {name} should go"),
            Nameless(file) => format!("{} has no name to give its folder", env.show(file)),
            NotInOwnFolder(name) => {
                format!("cannot move {name}: it is in none of your own skills folders")
            }
            BadName(name) => format!("\"{name}\" is no plain name for a skill"),
            Clash { name, rival, entry } => {
                let place = match entry {
                    Some(entry) => format!(" ({})", env.show(entry)),
                    None => String::new(),
                };
                format!("{name} would clash with {rival}{place}, which is there already")
            }
            LockHasName { name, lock } => {
                format!("{} has an entry for another {name} already", env.show(lock))
            }
            NotALockName { name, folder } => {
                format!("its lock entry would look for {name} in a folder named {folder}")
            }
        }
    }

    pub fn hint(&self) -> &'static str {
        use MoveRefusal::*;
        match self {
            NoDestination(_) => "Add --to user or --to project, or --as-skill for a command.",
            Nameless(_) => "Give it one: skillshelf rename PATH NAME",
            NotInOwnFolder(_) => "Nothing was changed.",
            BadName(_) | NotALockName { .. } => "Use lower-case letters, digits and hyphens.",
            Clash { entry: None, .. } => "Nothing was changed. Give it another name.",
            Clash { .. } => "Nothing was changed. Give it another name, or archive that one first.",
            LockHasName { .. } => {
                "Nothing was changed. Give it another name, or remove that entry."
            }
        }
    }
}
