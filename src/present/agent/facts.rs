//! A skill as another agent has it, for `show` and the detail pane alike.

use crate::agent::inventory::{AgentSkill, AgentStatus, Unit};
use crate::present::facts::Fact;
use crate::shelf::agent::{AgentRow, AgentShelf};
use crate::shelf::verdict::Verdict;
use crate::words::{thousands, tokens};

impl AgentShelf {
    pub fn facts(&self, row: &AgentRow) -> Vec<Fact> {
        let skill = &row.skill;
        let mut facts = vec![
            ("Status", skill.status_and_reason(self.env())),
            ("Always", self.listing_cost(skill)),
        ];
        if let Some(header) = &skill.header {
            facts.push(("When run", format!("{} tokens", tokens(header.body_tokens))));
        }
        facts.extend(self.usage(row));
        facts.push(("Also in", self.other_agents(row)));
        if let Some(plugin) = &skill.plugin {
            facts.push(("Plugin", plugin.clone()));
        }
        facts.extend(self.whereabouts(skill));
        facts
    }

    fn listing_cost(&self, skill: &AgentSkill) -> String {
        let (now, wanted) = (tokens(skill.cost.tokens), tokens(skill.wanted.tokens));
        match skill.status {
            AgentStatus::LeftOut => format!("nothing; {wanted} tokens if there were room"),
            AgentStatus::Cut { .. } | AgentStatus::NameOnly => {
                format!("{now} tokens; {wanted} with its whole description")
            }
            AgentStatus::Race(_) => format!("{wanted} tokens, if it is the one that loads"),
            AgentStatus::Listed => match self.inventory.listing.unit {
                Unit::Tokens => format!("{now} tokens"),
                Unit::Characters => format!("{now} tokens, {} chars", thousands(skill.cost.size)),
            },
            _ => "nothing".to_owned(),
        }
    }

    fn usage(&self, row: &AgentRow) -> Vec<Fact> {
        let uses = &row.uses;
        let verdict = match row.verdict {
            Verdict::Used if row.used_elsewhere.is_empty() => "in use".to_owned(),
            Verdict::Used => format!("in use; used in {}", row.other_users()),
            verdict => verdict.label().to_owned(),
        };
        let by_caller = format!("{} by you, {} by the model", uses.user, uses.model);
        vec![
            ("Verdict", verdict),
            ("Last used", self.ago(row)),
            ("Uses", by_caller),
        ]
    }

    /// `Claude Code (listed), opencode (off)`.
    fn other_agents(&self, row: &AgentRow) -> String {
        let mut agents = Vec::new();
        if let Some(claude) = self.claude_row(row) {
            agents.push(format!("Claude Code ({})", claude.outcome.status.as_str()));
        }
        for (agent, skill) in self.other_finders(row) {
            agents.push(format!("{} ({})", agent.title(), skill.status.as_str()));
        }
        if agents.is_empty() {
            return "no other agent".to_owned();
        }
        agents.join(", ")
    }

    fn whereabouts(&self, skill: &AgentSkill) -> Vec<Fact> {
        let env = self.env();
        let mut facts = Vec::new();
        if let Some(path) = &skill.path {
            facts.push(("Path", env.show(path)));
        }
        if let Some(target) = &skill.link {
            facts.push(("Link to", env.show(target)));
        }
        for path in &skill.also_at {
            let mut text = env.show(path);
            if !self.inventory.rules().sends_first_path() {
                text += " (any of these paths may be the one that is sent)";
            }
            facts.push(("Also at", text));
        }
        facts
    }
}
