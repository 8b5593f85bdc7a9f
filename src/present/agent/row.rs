//! The cells of a row on another agent's shelf.

use crate::agent::inventory::AgentStatus;
use crate::shelf::agent::{AgentRow, AgentShelf};
use crate::shelf::sort::Sort;
use crate::shelf::verdict::Verdict;
use crate::words::tokens;

impl AgentRow {
    /// The `State` cell.
    pub fn standing(&self) -> &'static str {
        match &self.skill.status {
            AgentStatus::Listed => "on",
            status => status.as_str(),
        }
    }

    /// The size that `sort` goes by, so that no row looks out of order.
    pub fn tokens(&self, sort: Sort) -> String {
        match sort.agent_tokens(self) {
            0 => "–".to_owned(),
            size => tokens(size),
        }
    }

    /// `Claude Code, opencode`. Empty if no other agent has used it within the window.
    pub fn other_users(&self) -> String {
        let users = &self.used_elsewhere;
        let mut titles = Vec::from_iter(users.claude.then_some("Claude Code"));
        titles.extend(users.agents.iter().map(|agent| agent.title()));
        titles.join(", ")
    }
}

impl AgentShelf {
    /// "never" is left for where the logs have been read.
    pub fn ago(&self, row: &AgentRow) -> String {
        match row.uses.last {
            Some(last) => last.ago(self.shelf.now()),
            None if self.shelf.log_state(self.agent()).is_complete() => "never".to_owned(),
            None => "unknown".to_owned(),
        }
    }

    /// What the other cells do not show: why it does not load as written, or else the verdict.
    pub fn remark(&self, row: &AgentRow) -> String {
        // The line below the list says what the budget has done.
        if (!row.skill.status.is_over_budget() || row.skill.shared_name.is_some())
            && let Some(reason) = row.skill.reason(self.env())
        {
            return reason;
        }
        if !row.used_elsewhere.is_empty() {
            return format!("used in {}", row.other_users());
        }
        let remark = match row.verdict {
            _ if row.kept => "kept",
            Verdict::Used | Verdict::NotLoaded => "",
            // Its last use reads "never".
            Verdict::Unused if row.uses.last.is_none() => "",
            verdict => verdict.label(),
        };
        remark.to_owned()
    }
}
