//! Looking at the shelf. This file has its columns, for `list` and the screen alike. A new one is
//! one entry.

pub mod alert;
pub mod facts;
pub mod filter;
pub mod json;
pub mod list;
pub mod listing;
pub mod listing_json;
pub mod order;
mod pack;
pub mod show;
pub mod status;
mod status_line;
pub mod usage;

use crate::agent::AgentId;
use crate::agent::outcome::{State, Status};
use crate::agent::reason::Reason;
use crate::features::overview::order::{ListedRow, Sort};
use crate::shelf::pack::PackTotals;
use crate::shelf::verdict::Verdict;
use crate::shelf::{Row, Shelf};
use crate::time::Time;
use crate::words::{count, sparkline, tokens};

pub struct ShelfColumn {
    /// Its title in `list`, if it is there.
    pub in_list: Option<&'static str>,
    pub on_screen: Option<OnScreen>,
    pub kind: ColumnKind,
    /// The shelf is that of the current folder, which the row may not be on.
    pub of_row: fn(&Shelf, &ListedRow<'_>) -> String,
    pub of_pack: fn(&PackTotals) -> String,
}

#[derive(Clone, Copy)]
pub struct OnScreen {
    pub title: &'static str,
    pub width: usize,
    /// When there is too little room, the column with the lowest goes first.
    pub priority: u8,
}

/// `Text` and `Figure` are shown as they are. To the others the screen adds what only it knows,
/// such as folds, findings and unsaved states.
#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    Text,
    Figure,
    Name,
    Problem,
    Origin,
    State,
    LastUse,
    Trend,
}

const fn screen(title: &'static str, width: usize, priority: u8) -> Option<OnScreen> {
    Some(OnScreen {
        title,
        width,
        priority,
    })
}

pub const COLUMNS: &[ShelfColumn] = &[
    ShelfColumn {
        in_list: Some("Name"),
        on_screen: screen("Name", 24, 9),
        kind: ColumnKind::Name,
        of_row: |_, listed| listed.row.called_name().to_owned(),
        of_pack: |totals| totals.pack.name.clone(),
    },
    ShelfColumn {
        in_list: None,
        on_screen: screen("", 1, 5),
        kind: ColumnKind::Problem,
        of_row: |_, _| String::new(),
        of_pack: |_| String::new(),
    },
    ShelfColumn {
        in_list: Some("From"),
        on_screen: screen("From", 8, 2),
        kind: ColumnKind::Origin,
        of_row: |shelf, listed| match listed.other_project {
            Some(project) => shelf.env().show(project),
            None => listed.row.candidate.scope.as_str().to_owned(),
        },
        of_pack: |totals| {
            totals
                .scope
                .map_or("mixed", |scope| scope.as_str())
                .to_owned()
        },
    },
    ShelfColumn {
        in_list: Some("State"),
        on_screen: screen("State", 9, 8),
        kind: ColumnKind::State,
        of_row: |_, listed| listed.row.standing(),
        of_pack: |_| String::new(),
    },
    ShelfColumn {
        in_list: Some("Tokens"),
        on_screen: screen("Tokens", 6, 7),
        kind: ColumnKind::Figure,
        of_row: |_, listed| listed.row.tokens(),
        of_pack: |totals| match totals.tokens {
            0 => "–".to_owned(),
            size => tokens(size),
        },
    },
    ShelfColumn {
        in_list: Some("Here"),
        on_screen: screen("Here", 4, 3),
        kind: ColumnKind::Figure,
        of_row: |shelf, listed| match listed.other_project {
            // A row of another project's shelf has that project for its "here".
            Some(_) => uses(shelf.credits.tally(&listed.row.identity).here),
            None => uses(listed.row.uses.here),
        },
        of_pack: |totals| uses(totals.uses_here),
    },
    ShelfColumn {
        in_list: Some("Uses"),
        on_screen: screen("Uses", 4, 4),
        kind: ColumnKind::Figure,
        of_row: |_, listed| uses(listed.row.uses.total()),
        of_pack: |totals| uses(totals.uses),
    },
    ShelfColumn {
        in_list: Some("Last used"),
        on_screen: screen("Last", 9, 6),
        kind: ColumnKind::LastUse,
        of_row: |shelf, listed| listed.row.ago(shelf.now()),
        of_pack: |_| String::new(),
    },
    ShelfColumn {
        in_list: None,
        on_screen: screen("12 weeks", 12, 1),
        kind: ColumnKind::Trend,
        of_row: |_, listed| sparkline(&listed.row.uses.weeks),
        of_pack: |totals| sparkline(&totals.weeks),
    },
    ShelfColumn {
        in_list: Some(""),
        on_screen: None,
        kind: ColumnKind::Text,
        of_row: |shelf, listed| shelf.remark(listed.row),
        of_pack: |_| String::new(),
    },
];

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
        if self.kept {
            return self.remark();
        }
        if self.is_used_only_by_others() {
            return self.other_users_in_brief();
        }
        let remark = match self.verdict {
            Verdict::LogsUnread => "unknown",
            Verdict::ShortHistory | Verdict::FewSessions => "too early",
            Verdict::Moved => "moved?",
            _ => &self.remark(),
        };
        if self.last.is_none() && !remark.is_empty() {
            return remark.to_owned();
        }
        self.ago(now)
    }

    /// `other_users`, for a column of nine.
    fn other_users_in_brief(&self) -> String {
        let agents: Vec<AgentId> = self.used_in().collect();
        let [agent] = agents[..] else {
            return count(agents.len(), "agent");
        };
        let name = agent.title().split(' ').next().unwrap_or_default();
        if name.len() + "in ".len() > 9 {
            return name.to_owned();
        }
        format!("in {name}")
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
        if let Some(Reason::OfAgent(skill)) = &row.outcome.reason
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
