//! What a sync has to say about one agent.

use super::Sharing;
use crate::skill::candidate::Fault;
use crate::source::bundle::Omission;

#[derive(Clone, Debug)]
pub enum SyncNote {
    GetsCopies(usize),
    GetsLinks(usize),
    /// Claude Code lacks this many of the project's `.agents/skills` too.
    MoreInProject(usize),
    WouldNotLoad {
        skill: String,
        fault: Fault,
    },
    /// The links and copies of these skills are taken back.
    Loses(Vec<String>),
    /// Of those, it has used these lately.
    LosesUsed(Vec<String>),
    Omitted {
        skill: String,
        omission: Omission,
    },
    /// Git ignores this skill, and may see its copy.
    CopyInSight(String),
    FindsByItself(usize),
    /// It finds this many by itself, which the choice of skills does not reach.
    FindsDespiteChoice(usize),
    /// This many stay, because the skills that they were made from cannot be read.
    KeepsUnseen(usize),
    /// This skill is released, but it was not the hold that turned it off.
    StaysOff(String),
    /// The selectors that the agent's skills are limited to.
    Only(Vec<String>),
    /// These skills are not synced, all for one reason.
    Obstacle {
        skills: Vec<String>,
        sharing: Sharing,
    },
}
