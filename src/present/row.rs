//! A row's cells and the names of the orders, for the list on the screen and from `list`.

use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::State;
use crate::shelf::Row;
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
            None => "never".to_owned(),
        }
    }

    /// The verdict, where the other cells do not show it.
    pub fn remark(&self) -> &'static str {
        if self.kept {
            return "kept";
        }
        match self.verdict {
            Verdict::Used | Verdict::NotLoaded => "",
            verdict => verdict.label(),
        }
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
            Sort::Name => "name",
        }
    }
}
