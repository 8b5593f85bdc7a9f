//! A skill's uses and the verdict on them, in words.

use super::facts::Fact;
use crate::agent::AgentId;
use crate::shelf::verdict::{MIN_SESSIONS, Verdict};
use crate::shelf::{Row, Shelf};
use crate::usage::coverage::Span;
use crate::words::{count, some_of, thousands};
use std::cmp::Reverse;

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Verdict::Used => "used",
            Verdict::Unused => "unused",
            Verdict::NotLoaded => "not loaded",
            Verdict::ShortHistory => "short history",
            Verdict::TooNew => "too new",
            Verdict::FewSessions => "too few sessions",
            Verdict::Moved => "a namesake ran",
            Verdict::LogsUnread => "logs unread",
        }
    }
}

impl Row {
    /// `remark`, for a narrow column.
    pub fn short_remark(&self) -> String {
        let remark = match self.verdict {
            Verdict::LogsUnread if !self.kept => "unknown",
            Verdict::ShortHistory | Verdict::FewSessions if !self.kept => "too early",
            Verdict::Moved if !self.kept => "moved?",
            _ => return self.remark(),
        };
        remark.to_owned()
    }

    /// `Codex and opencode`.
    pub fn other_users(&self) -> String {
        some_of(self.used_in().map(|agent| agent.title()))
    }

    /// `other_users`, for a column of nine.
    pub fn other_users_in_brief(&self) -> String {
        let agents: Vec<AgentId> = self.used_in().collect();
        match agents[..] {
            [agent] => {
                let name = agent.title().trim_end_matches(" CLI");
                if name.len() + "in ".len() > 9 {
                    name.to_owned()
                } else {
                    format!("in {name}")
                }
            }
            _ => count(agents.len(), "agent"),
        }
    }
}

impl Shelf {
    /// All that the history says of the skill.
    pub fn usage(&self, row: &Row) -> Vec<Fact> {
        let uses = &row.uses;
        let mut last_used = self.last_used(row);
        if row.last > uses.last {
            last_used += " (by Claude Code's counter; no transcript holds it)";
        }
        let by_caller = format!(
            "{} by you, {} by the model, {} preloaded",
            uses.user, uses.model, uses.preloaded
        );
        let mut facts = vec![
            ("Verdict", self.verdict_in_words(row)),
            ("Last used", last_used),
            ("Uses", by_caller),
            ("Offered", self.offered(row)),
        ];
        for (position, other) in row.other_uses.iter().enumerate() {
            let label = if position == 0 { "Used in" } else { "" };
            let tally = &other.tally;
            let last = tally.last.unwrap_or_default().ago(self.now());
            let agent = other.agent.title();
            facts.push((
                label,
                format!(
                    "{agent}: {} by you, {} by the model, last {last}",
                    tally.user, tally.model
                ),
            ));
        }
        if uses.failures > 0 {
            let calls = count(uses.failures, "call");
            facts.push(("Failed", format!("{calls} since its last use")));
        }

        let mut projects: Vec<_> = uses.projects.iter().collect();
        projects.sort_by_key(|(_, uses)| Reverse(**uses));
        for (position, (project, uses)) in projects.into_iter().enumerate() {
            let label = if position == 0 { "Projects" } else { "" };
            facts.push((label, format!("{uses} in {}", self.env().show(project))));
        }
        if let Some(gaps) = self.gaps() {
            facts.push(("Not seen", gaps));
        }
        facts
    }

    /// `usage` in one line.
    pub(super) fn usage_in_brief(&self, row: &Row) -> String {
        let mut text = match (row.verdict, row.uses.total()) {
            _ if row.is_used_only_by_others() => self.verdict_in_words(row),
            (Verdict::Used | Verdict::NotLoaded, 0) => self.last_used(row),
            (Verdict::Used | Verdict::NotLoaded, uses) => {
                let here = thousands(row.uses.here);
                format!(
                    "{}, {here} here, last {}",
                    count(uses, "time"),
                    self.last_used(row)
                )
            }
            _ => self.verdict_in_words(row),
        };
        if row.used_in().next().is_some() && !row.is_used_only_by_others() {
            text += &format!("; also used in {}", row.other_users());
        }
        if row.kept {
            text += "; kept";
        }
        text
    }

    /// `2d ago`, or `never since 3 Sep` where that is all that is known.
    pub fn last_used(&self, row: &Row) -> String {
        let when = match (row.last, self.covered) {
            (Some(last), _) => last.ago(self.now()),
            (None, Some(since)) => format!("never since {}", since.day(self.now())),
            (None, None) => "not in the history so far".to_owned(),
        };
        when + &self.in_this_agent(row)
    }

    /// What the history says for or against calling it unused.
    pub fn verdict_in_words(&self, row: &Row) -> String {
        match row.verdict {
            Verdict::Used if row.is_used_only_by_others() => {
                let tallies = row.other_uses.iter();
                let last = tallies
                    .filter_map(|uses| uses.tally.last)
                    .max()
                    .unwrap_or_default();
                format!(
                    "in use in {}, last {}",
                    row.other_users(),
                    last.ago(self.now())
                )
            }
            Verdict::Used => format!("in use, last {}", self.last_used(row)),
            Verdict::LogsUnread => format!(
                "not judged: {}",
                some_of(row.unread_agent.map(unread_clause))
            ),
            Verdict::NotLoaded => format!("not judged while it is {}", row.outcome.status.as_str()),
            Verdict::Moved => "not judged: a copy of this name that is gone ran lately".to_owned(),
            Verdict::FewSessions => format!(
                "too few sessions to judge ({} could have used it, and {MIN_SESSIONS} are needed): {}",
                row.evidence.sessions,
                self.idle_time(row)
            ),
            Verdict::Unused | Verdict::ShortHistory | Verdict::TooNew => {
                format!("{}: {}", row.verdict.label(), self.idle_time(row))
            }
        }
    }

    /// Follows what is said of this agent alone, where that could be taken for all agents.
    fn in_this_agent(&self, row: &Row) -> String {
        if row.other_uses.is_empty() && row.verdict != Verdict::LogsUnread {
            return String::new();
        }
        format!(" in {}", self.agent().title())
    }

    fn idle_time(&self, row: &Row) -> String {
        let since = row.evidence.idle_since(self.covered.unwrap_or(self.now()));
        let days = since.days_until(self.now()) as usize;
        if days == 0 {
            return "no use yet".to_owned();
        }
        let sessions = count(self.sessions_since(row, since), "session");
        format!(
            "no use in {}, {sessions}{}",
            count(days, "day"),
            self.in_this_agent(row)
        )
    }

    pub fn offered(&self, row: &Row) -> String {
        let Some(first) = row.offer.first else {
            return "in no recorded listing".to_owned();
        };
        let sessions = count(row.offer.sessions, "session");
        let mut text = format!("in {sessions} since {}", first.day(self.now()));
        let undescribed = row.offer.sessions - row.offer.described;
        if undescribed > 0 {
            text += &format!(
                ", {} of them without its description",
                thousands(undescribed)
            );
        }
        text
    }

    /// The spans whose transcripts were deleted unread, the latest first.
    pub fn gaps(&self) -> Option<String> {
        self.spans(&self.inputs.history.coverage.gaps())
    }

    pub fn spans(&self, gaps: &[Span]) -> Option<String> {
        if gaps.is_empty() {
            return None;
        }
        let now = self.now();
        let spans = gaps
            .iter()
            .rev()
            .map(|gap| format!("{} to {}", gap.start.day(now), gap.end.day(now)));
        Some(some_of(spans))
    }
}

/// Why a skill that this agent finds is not called unused.
pub(super) fn unread_clause(agent: AgentId) -> String {
    format!(
        "{} finds it, and its logs have not all been read",
        agent.title()
    )
}
