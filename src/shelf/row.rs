//! One skill on the shelf.

use super::credit::Tally;
use super::other_uses::OtherUses;
use super::pack::Pack;
use super::times_listed::Offered;
use super::verdict::{Evidence, Verdict};
use crate::agent::AgentId;
use crate::agent::listing::Cost;
use crate::agent::outcome::{Outcome, State};
use crate::skill::candidate::{Candidate, Scope};
use crate::skill::identity::{Identity, SkillKey};
use crate::skill::text::collation_key;
use crate::time::Time;
use std::sync::{Arc, OnceLock};

/// One copy of a skill, with what its agent makes of it and what the history says of it.
#[derive(Clone, Debug)]
pub struct Row {
    /// Tells it from every other row, across reloads too.
    pub key: SkillKey,
    pub identity: Identity,
    /// Whose shelf it is on.
    pub agent: AgentId,
    pub candidate: Arc<Candidate>,
    pub outcome: Outcome,
    /// The skills that it came with.
    pub pack: Option<Arc<Pack>>,
    /// What its entry costs now.
    pub cost: Cost,
    /// What its entry would cost with its description.
    pub full: Cost,
    /// In this shelf's agent.
    pub uses: Arc<Tally>,
    /// False while some of that agent's logs have not been read.
    pub are_uses_known: bool,
    pub other_uses: Vec<OtherUses>,
    /// The last use, by the ledger or else by Claude Code's counter.
    pub last: Option<Time>,
    pub offer: Offered,
    pub evidence: Evidence,
    /// By the logs of all agents.
    pub verdict: Verdict,
    /// By the logs of this shelf's agent alone, which decide what its model needs.
    pub own_verdict: Verdict,
    /// An agent that finds it, and whose logs have not all been read.
    pub unread_agent: Option<AgentId>,
    /// The user has said to keep it, used or not.
    pub kept: bool,
    /// It has arrived since the last review.
    pub is_new: bool,
    /// Made when a sort first needs it.
    pub(super) collation: OnceLock<Vec<u8>>,
}

impl Row {
    /// Orders the names.
    pub fn collation(&self) -> &[u8] {
        self.collation.get_or_init(|| collation_key(self.name()))
    }

    /// The name that it answers to.
    pub fn name(&self) -> &str {
        &self.outcome.name
    }

    /// Its name as Claude Code spells it, which for a subagent is without `subagent/`.
    pub fn called_name(&self) -> &str {
        if self.is_subagent() {
            return self.candidate.called_name();
        }
        self.name()
    }

    /// `scope/name`, which tells most copies of a name apart.
    pub fn id(&self) -> String {
        format!("{}/{}", self.candidate.scope.as_str(), self.name())
    }

    /// Whether `name` is its name or its alias.
    pub fn answers_to(&self, name: &str) -> bool {
        self.name() == name || self.outcome.alias.as_deref() == Some(name)
    }

    pub fn is_from_plugin(&self) -> bool {
        self.candidate.scope == Scope::Plugin
    }

    pub fn is_subagent(&self) -> bool {
        self.candidate.is_subagent()
    }

    /// Claude Code's own subagents are shown, and left alone.
    fn is_built_in_subagent(&self) -> bool {
        self.is_subagent() && self.candidate.scope == Scope::Bundled
    }

    /// Whether it takes our mod for Claude Code to obey this state.
    pub fn needs_mod_for(&self, state: State) -> bool {
        match state {
            State::On => false,
            State::Off if self.is_subagent() => false,
            _ => self.is_subagent() || self.is_from_plugin(),
        }
    }

    /// By the history alone. What users are told is unused is `is_waste`.
    pub fn is_unused(&self) -> bool {
        self.verdict == Verdict::Unused
    }

    pub fn is_in_use(&self) -> bool {
        self.verdict == Verdict::Used
    }

    pub fn is_unused_in_agent(&self) -> bool {
        self.own_verdict == Verdict::Unused
    }

    pub fn is_used_only_by_others(&self) -> bool {
        self.is_in_use() && self.own_verdict != Verdict::Used
    }

    /// Whether its description is in the listing, or would be if the budget had room.
    pub fn wants_description(&self) -> bool {
        self.outcome.status.wants_description()
    }

    /// What its entry would cost if no description were dropped.
    pub fn wanted_tokens(&self) -> usize {
        if self.wants_description() {
            self.full.tokens
        } else {
            self.cost.tokens
        }
    }

    /// Whether the user has neither turned it down nor said to keep it. There is nothing to decide
    /// about an entry that is only recorded.
    pub fn is_undecided(&self) -> bool {
        self.wants_description()
            && !self.kept
            && self.candidate.scope != Scope::Recorded
            && !self.is_built_in_subagent()
    }

    /// Unused, and nothing has been done about it.
    pub fn is_waste(&self) -> bool {
        self.is_unused() && self.is_undecided()
    }
}
