//! One skill on another agent's shelf.

use crate::agent::AgentId;
use crate::agent::inventory::AgentSkill;
use crate::shelf::credit::Tally;
use crate::shelf::pack::Pack;
use crate::shelf::verdict::Verdict;
use crate::skill::key::SkillKey;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct AgentRow {
    /// Tells it from the agent's other rows, across reloads too.
    pub key: SkillKey,
    pub skill: AgentSkill,
    /// Claude Code's row for the same file, or for the one that this is a synced copy of.
    pub claude_key: Option<SkillKey>,
    pub pack: Option<Arc<Pack>>,
    /// The names of the groups that hold it.
    pub groups: Vec<String>,
    /// In this agent.
    pub uses: Arc<Tally>,
    pub used_elsewhere: OtherUsers,
    pub verdict: Verdict,
    /// The user has said to keep it, used or not.
    pub kept: bool,
    /// Orders the names.
    pub(in crate::shelf) collation: Vec<u8>,
}

/// Who else has used a skill within the window.
#[derive(Clone, Debug, Default)]
pub struct OtherUsers {
    pub claude: bool,
    pub agents: Vec<AgentId>,
}

impl OtherUsers {
    pub fn is_empty(&self) -> bool {
        !self.claude && self.agents.is_empty()
    }
}

impl AgentRow {
    pub fn name(&self) -> &str {
        &self.skill.name
    }

    /// `scope/name`, which tells most copies of a name apart.
    pub fn id(&self) -> String {
        format!("{}/{}", self.skill.scope.as_str(), self.name())
    }

    pub fn is_unused(&self) -> bool {
        self.verdict == Verdict::Unused
    }

    /// Unused, and nothing has been done about it.
    pub fn is_waste(&self) -> bool {
        self.is_unused() && self.skill.status.is_offered() && !self.kept
    }
}
