//! What the user should know about a change, beside its steps.

use crate::agent::AgentId;
use crate::agent::claude::plugins::{Plugin, PluginFault};
use crate::agent::claude::reason::Reason;
use crate::agent::claude::settings::State;
use crate::agent::claude::states_mod::ModObstacle;
use crate::features::archive::dependents::Exposure;
use crate::features::arrange::ArrangeNote;
use crate::features::check::Finding;
use crate::features::machines::MachineNote;
use crate::features::machines::import::ImportCounts;
use crate::features::moving::MoveNote;
use crate::features::sources::package::PackageDefect;
use crate::features::sources::update::UpdateObstacle;
use crate::features::sync::SyncNote;
use crate::shelf::Row;
use crate::shelf::callers::Power;
use crate::shelf::mentions::Guard;
use crate::skill::candidate::{Kind, Scope};
use crate::source::bundle::Omission;
use indexmap::IndexSet;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    /// What else the change affects.
    pub notes: Vec<Note>,
    /// What the user must agree to first.
    pub question: Option<Question>,
    pub advice: IndexSet<Advice>,
}

/// Each holds the names of the skills that it asks about.
#[derive(Clone, Debug)]
pub enum Question {
    /// Something that works would break.
    MoveAnyway(String),
    /// Git would see what it ignores now.
    CopyAnyway(String),
    /// A new folder would hide other skills.
    CreateAnyway,
    InstallMod,
    /// The state will not be obeyed.
    SaveAnyway,
    /// Something outside the plugin with this name needs a part of it.
    TurnOffAnyway(String),
    Trash(Vec<String>),
    Install(Vec<String>),
    Update(Vec<String>),
    Import(ImportCounts),
}

/// What to run so that a running Claude Code notices a change, or when it will.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Advice {
    ReloadSkills,
    ReloadPlugins,
    /// The listing that a session was sent stays in its context.
    TokensLater,
}

#[derive(Clone, Debug)]
pub enum Note {
    Setting(SettingNote),
    Plugin(PluginNote),
    /// About the skill of this name, whose files go away.
    Departure(String, DepartureNote),
    /// About the skill of this name, which is new or restored.
    Arrival(String, ArrivalNote),
    /// About the skill of this name, which is installed or updated.
    Package(String, PackageNote),
    /// About the agent of this name.
    Sync(String, SyncNote),
    /// About the skill that had this name before it was moved or renamed.
    Move(String, MoveNote),
    NoOtherAgent,
    Machine(MachineNote),
    Arrange(ArrangeNote),
    /// A copy that was shadowed runs from now on.
    TakesOver {
        scope: Scope,
        name: String,
    },
}

#[derive(Clone, Debug)]
pub enum SettingNote {
    /// The state also reaches the rows with these `ids`, and the copies in these `projects`.
    SharedState {
        name: String,
        ids: Vec<String>,
        projects: Vec<PathBuf>,
    },
    StaysUnlisted {
        name: String,
        reason: Reason,
    },
    /// The state closes this skill to the model, and its frontmatter closes it to the user.
    NobodyCanCall(String),
    LocalFileNotIgnored(PathBuf),
    /// Our mod goes into this folder.
    InstallsMod(PathBuf),
    ModCannotRun(ModObstacle),
    /// Subagents were to be user-only, which they cannot be.
    SubagentsNameOnly,
}

#[derive(Clone, Debug)]
pub enum PluginNote {
    Cost {
        name: String,
        skills: usize,
        tokens: usize,
    },
    UsedSkillsGo(Vec<Row>),
    /// Its hooks, subagents and servers are switched with it.
    Extras {
        plugin: Box<Plugin>,
        on: bool,
    },

    /// These plugins cannot load without it.
    Dependents {
        name: String,
        ids: Vec<String>,
    },
    /// It is turned on, and that is not enough.
    WillNotLoad {
        id: String,
        fault: PluginFault,
    },
}

#[derive(Clone, Debug)]
pub enum DepartureNote {
    Guarded(Vec<Guard>),
    /// This folder of another agent cannot be read, and may hold a link to it.
    LinksUnknown(PathBuf),
    /// Its folder is a link, through which profiles that cannot be found may load it too.
    LinkedFolder,
    LinkWillDangle(PathBuf),
    /// Other agents' folders, the `sharers`, are the same folder as the one that holds it.
    SharedFolder {
        folder: PathBuf,
        sharers: Vec<PathBuf>,
    },
    TrackedByGit,
    UsedIn(AgentId),
    /// These other agents load it from the same place.
    FoundBy(Vec<AgentId>),
    /// This agent finds it, and may be using it.
    LogsUnread(AgentId),
    /// Its folder is also the plugin with this id.
    AlsoPlugin(String),
    /// Git may see more of it in this archive folder.
    ExposedToGit {
        folder: PathBuf,
        exposure: Exposure,
    },
}

#[derive(Clone, Debug)]
pub enum ArrivalNote {
    /// The rows with these ids have its name.
    Rivals(Vec<String>),
    HasState {
        state: State,
        file: PathBuf,
    },
    /// Its folder is a worktree's first of this kind, and hides the main checkout's skills.
    HidesMainCheckout {
        kind: Kind,
        hidden: Vec<String>,
    },
}

#[derive(Clone, Debug)]
pub enum PackageNote {
    /// The shelf loads it from the source itself.
    SameFolder,
    Cost {
        listing_tokens: usize,
        body_tokens: usize,
    },
    /// The lock now has it from the source with this label.
    LockSourceReplaced(String),
    ChangedSinceLock,
    Power(Power),
    LoadsAsPlugin,
    /// Something of it is not in the copy.
    Omitted(Omission),
    /// It calls these skills of its source, which are not installed.
    Companions(Vec<String>),
    NotInstalled(PackageDefect),
    Finding(Box<Finding>),
    NotUpdated(UpdateObstacle),
    BodyTokens {
        before: usize,
        after: usize,
    },
}
