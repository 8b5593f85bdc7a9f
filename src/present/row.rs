//! A row's cells and the names of the orders, for the list on the screen and from `list`.

use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::State;
use crate::shelf::Row;
use crate::shelf::Shelf;
use crate::shelf::sort::Sort;
use crate::shelf::verdict::Verdict;
use crate::time::Time;
use crate::words::tokens;

impl Row {
    /// Its state, or what has become of it in spite of that.
    pub fn standing(&self) -> String {
        let word = match (self.outcome.status, self.outcome.state) {
            (Status::Listed, _) => "on",
            (Status::Manual, State::UserInvocableOnly) => State::UserInvocableOnly.label(),
            (status, _) => status.as_str(),
        };
        word.to_owned()
    }

    /// Below its plugin's line, it need not repeat the plugin's name.
    pub fn name_in_pack(&self) -> &str {
        match self.called_name().split_once(':') {
            Some((_, own_name)) if self.is_from_plugin() => own_name,
            _ => self.called_name(),
        }
    }

    pub fn origin(&self) -> &'static str {
        if self.is_subagent() {
            return "subagent";
        }
        self.candidate.scope.as_str()
    }

    /// What is really sent for it, so that the rows add up to the header.
    pub fn tokens(&self) -> String {
        if self.outcome.status.in_listing() {
            tokens(self.cost.tokens)
        } else {
            "–".to_owned()
        }
    }

    pub fn ago(&self, now: Time) -> String {
        match self.last {
            Some(last) => last.ago(now),
            None if self.are_uses_known => "never".to_owned(),
            None => "unknown".to_owned(),
        }
    }

    /// `ago` and `remark` in one narrow cell. "never" is left for where it proves something.
    pub fn last_use_or_remark(&self, now: Time) -> String {
        if self.is_used_only_by_others() && !self.kept {
            return self.other_users_in_brief();
        }
        let remark = self.short_remark();
        if self.kept || (self.last.is_none() && !remark.is_empty()) {
            return remark;
        }
        self.ago(now)
    }

    /// The verdict, where the other cells do not show it.
    pub fn remark(&self) -> String {
        if self.kept {
            return "kept".to_owned();
        }
        if self.used_in().next().is_some() {
            let also = if self.is_used_only_by_others() {
                ""
            } else {
                "also "
            };
            return format!("{also}used in {}", self.other_users());
        }
        let remark = match self.verdict {
            Verdict::Used | Verdict::NotLoaded => "",
            // Its last use reads "never".
            Verdict::Unused if self.last.is_none() => "",
            verdict => verdict.label(),
        };
        remark.to_owned()
    }
}

impl Shelf {
    /// The last cell of `list`: why another agent does not load the skill as written, or else the verdict.
    pub fn remark(&self, row: &Row) -> String {
        // The line below the list says what the budget has done.
        if let Some(skill) = self.agent_skill(row)
            && (!skill.status.is_over_budget() || skill.shared_name.is_some())
            && let Some(reason) = skill.reason(self.env())
        {
            return reason;
        }
        row.remark()
    }
}

/// A number of uses. None is a dot, so that the figures stand out.
pub fn uses(number: usize) -> String {
    match number {
        0 => "·".to_owned(),
        _ => number.to_string(),
    }
}

impl Sort {
    pub fn label(self) -> &'static str {
        match self {
            Sort::Waste => "waste",
            Sort::Cost => "cost",
            Sort::Least => "least used",
            Sort::Most => "most used",
            Sort::Never => "never used",
            Sort::Recent => "recently used",
            Sort::Arrival => "arrival",
            Sort::Name => "name",
        }
    }
}
