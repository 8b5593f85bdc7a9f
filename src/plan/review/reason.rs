//! Why a card suggests what it does. The suggestion follows from the reason alone.

use super::Choice;
use crate::plan::{DetachObstacle, Tie};
use crate::shelf::extras::ExtrasUse;
use crate::shelf::pointers::Pointer;

#[derive(Clone, Debug)]
pub enum CardReason {
    UsedOnlyElsewhere,
    /// The user types it, and the model never calls it.
    OnlyTyped,
    /// Claude Code does not use it, and another agent does.
    UsedOnlyByOthers,
    /// Its state is shared with a copy that is in use, but its files can go.
    OtherCopyWorks,
    StateLocked(StateLock),
    /// Something in use names it.
    Needed(Pointer),
    /// It was mostly offered without its description, so the model could hardly pick it.
    NeverDescribed,
    NotArchivable,
    Tied(Tie),
    SafeToArchive,
    ThinEvidence,

    PluginNeeded(Pointer),
    PluginProtected(Protection),
    PluginPartlyUsed,
    /// It is partly used and switched on by this project, and copies would load in every project.
    PluginOfProject,
    /// It is partly used, and the used part would not work as copies.
    PluginIndivisible(DetachObstacle),
    PluginUnused,
}

/// What else would be lost with a plugin, however idle its skills are.
#[derive(Clone, Debug)]
pub enum Protection {
    /// The plugins with these names are on, and depend on it.
    Dependents(Vec<String>),
    /// It has hooks for these events. Nothing records whether they matter.
    Hooks(Vec<String>),
    /// A subagent, server or workflow is in use, or may be.
    Extras(ExtrasUse),
}

/// Why a skill's state must stay as it is.
#[derive(Clone, Debug)]
pub enum StateLock {
    /// The copy with this id is in use, and a state belongs to the name that both have.
    SharedWith(String),
    Managed,
}

impl CardReason {
    pub fn suggestion(&self) -> Option<Choice> {
        use CardReason::*;
        match self {
            UsedOnlyElsewhere => Some(Choice::UserOnlyHere),
            OnlyTyped | UsedOnlyByOthers | Tied(_) => Some(Choice::UserOnly),
            OtherCopyWorks | SafeToArchive => Some(Choice::Archive),
            Needed(_) | NeverDescribed | NotArchivable => Some(Choice::NameOnly),
            PluginUnused => Some(Choice::PluginOff),
            PluginPartlyUsed => Some(Choice::CopyUsed),
            StateLocked(_) | ThinEvidence | PluginNeeded(_) | PluginProtected(_)
            | PluginOfProject | PluginIndivisible(_) => None,
        }
    }
}
