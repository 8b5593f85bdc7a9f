//! Why a card suggests what it does. The suggestion follows from the reason alone.

use super::Choice;
use crate::agent::claude::plugins::Plugin;
use crate::plan::{DetachObstacle, Tie};
use crate::shelf::pointers::Pointer;

#[derive(Clone, Debug)]
pub enum CardReason {
    UsedOnlyElsewhere,
    /// The user types it, and the model never calls it.
    OnlyTyped,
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
    /// Hooks, subagents or servers would go with it.
    PluginHasExtras(Box<Plugin>),
    /// The plugins with these ids are on, and depend on it.
    PluginDependedOn(Vec<String>),
    PluginPartlyUsed,
    /// It is partly used, and the used part would not work as copies.
    PluginIndivisible(DetachObstacle),
    PluginNeverDescribed,
    PluginUnused,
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
            UsedOnlyElsewhere => Some(Choice::OffHere),
            OnlyTyped => Some(Choice::UserOnly),
            OtherCopyWorks | SafeToArchive => Some(Choice::Archive),
            Needed(_) | NeverDescribed | NotArchivable => Some(Choice::NameOnly),
            Tied(_) => Some(Choice::Off),
            PluginUnused => Some(Choice::PluginOff),
            StateLocked(_) | ThinEvidence | PluginNeeded(_) | PluginHasExtras(_)
            | PluginDependedOn(_) | PluginPartlyUsed | PluginIndivisible(_)
            | PluginNeverDescribed => None,
        }
    }
}
